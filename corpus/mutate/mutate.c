/* Mutations from the targets' tables. */
#include "corpus/mutate/fields.h"

#include "base/bytes.h"

extern const tramp_mutator tramp_s390x_mutator, tramp_ppc_mutator, tramp_sparc_mutator, tramp_x86_64_mutator,
    tramp_aarch64_mutator, tramp_riscv64_mutator, tramp_loongarch64_mutator;

/* A table's no-op is in big-endian order. */
static const struct target {
    const char *name;
    const tramp_mutator *mutator;
    bool big_endian;
} targets[] = {
    {"s390x", &tramp_s390x_mutator, true},      {"ppc32", &tramp_ppc_mutator, true},
    {"ppc64", &tramp_ppc_mutator, true},        {"ppc64le", &tramp_ppc_mutator, false},
    {"sparc32", &tramp_sparc_mutator, true},    {"sparc64", &tramp_sparc_mutator, true},
    {"x86_64", &tramp_x86_64_mutator, false},   {"aarch64", &tramp_aarch64_mutator, false},
    {"riscv64", &tramp_riscv64_mutator, false}, {"loongarch64", &tramp_loongarch64_mutator, false},
};

static tramp_format_row fields_of(const struct target *target, const tramp_mutation *original)
{
    const tramp_mutator *mutator = target->mutator;
    if (mutator->find_fields)
        return mutator->find_fields(original->bytes, original->size);
    uint64_t value = tramp_load(original->bytes, mutator->span, target->big_endian);
    for (size_t i = 0; i < mutator->row_count; i++)
        if ((value & mutator->rows[i].mask) == mutator->rows[i].match)
            return mutator->rows[i];
    return (tramp_format_row){0};
}

size_t tramp_mutations(const char *target, const tramp_mutation *original, tramp_mutation out[TRAMP_MOST_MUTATIONS])
{
    const struct target *known = targets;
    while (known < targets + TRAMP_COUNT(targets) && strcmp(known->name, target) != 0)
        known++;
    if (known == targets + TRAMP_COUNT(targets))
        return 0;
    const tramp_mutator *mutator = known->mutator;
    out[0] = *original;
    out[0].change = "no-op";
    for (size_t at = 0; at + mutator->no_op_size <= original->size; at += mutator->no_op_size)
        tramp_store(out[0].bytes + at, mutator->no_op_size, known->big_endian,
                    tramp_load(mutator->no_op, mutator->no_op_size, true));
    if (memcmp(out[0].bytes, original->bytes, original->size) == 0)
        return 0;

    tramp_format_row row = fields_of(known, original);
    const struct {
        const char *change;
        uint64_t bits;
    } fields[] = {{"register", row.registers[0]}, {"register", row.registers[1]}, {"register", row.registers[2]},
                  {"offset", row.offset},         {"width", row.width},           {"condition", row.condition}};
    size_t count = 1;
    for (size_t i = 0; i < TRAMP_COUNT(fields); i++) {
        out[count] = *original;
        out[count].change = fields[i].change;
        tramp_store(out[count].bytes, mutator->span, known->big_endian,
                    tramp_load(original->bytes, mutator->span, known->big_endian) ^ fields[i].bits);
        count += memcmp(out[count].bytes, original->bytes, original->size) != 0;
    }
    return count;
}

void tramp_mutate(tramp_arena *arena, tramp_subject *subject, const tramp_mutation *mutation)
{
    tramp_segment *segments = tramp_copy(arena, subject->segments, subject->segment_count * sizeof *segments);
    for (tramp_segment *segment = segments; segment < segments + subject->segment_count; segment++) {
        uint64_t offset = mutation->address - segment->address;
        if (offset < segment->stored && mutation->size <= segment->stored - offset) {
            uint8_t *bytes = tramp_copy(arena, segment->bytes, segment->stored);
            memcpy(bytes + offset, mutation->bytes, mutation->size);
            segment->bytes = bytes;
        }
    }
    subject->segments = segments;
}
