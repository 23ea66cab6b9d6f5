/* The `patch-atomicity` rule: no thread can see half of a live patch. */
#include "oracles/rules/rule.h"

#include "base/bytes.h"
#include "oracles/spec/application.h"

#include <inttypes.h>

#define RULE "patch-atomicity"

/* The instructions that the architecture lets one CPU change while another runs them. None listed means any. */
typedef struct permitted {
    struct pattern {
        uint64_t mask, bits;
    } * patterns;
    size_t count;
    tramp_strings names;
} permitted;

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    tramp_scope *scope = round->mock->scope;
    tramp_arena *arena = round->world->arena;
    bool live = false;
    for (size_t i = 0; i < round->script->step_count; i++)
        live |= round->script->steps[i].application && round->script->steps[i].application->operation.live;
    if (!live)
        return TRAMP_RULE_IRRELEVANT;
    permitted *set = *data = TRAMP_NEW(arena, permitted, 1);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, tramp_view_entry(scope->view, "tables", "live-instructions")) {
        if (!tramp_json_get(row, "mask") || !tramp_json_get(row, "bits"))
            tramp_refuse(scope->context, row, "a live instruction needs a 'mask' and its 'bits'");
        *TRAMP_APPEND(arena, set->patterns, set->count) =
            (struct pattern){tramp_constant_of(scope, tramp_json_get(row, "mask")),
                             tramp_constant_of(scope, tramp_json_get(row, "bits"))};
        tramp_strings_add(arena, &set->names, row->string);
    }
    return TRAMP_RULE_APPLIED;
}

static bool is_permitted(const permitted *set, uint64_t instruction)
{
    for (size_t i = 0; i < set->count; i++)
        if ((instruction & set->patterns[i].mask) == set->patterns[i].bits)
            return true;
    return set->count == 0;
}

static void check_instruction(tramp_round *round, const permitted *set, const tramp_patch_store *store,
                              tramp_range instruction)
{
    uint8_t now[TRAMP_LONGEST_INSTRUCTION] = {0};
    uint8_t before[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_world_read(round->world, instruction.address, false, now, sizeof now);
    memcpy(before, now, sizeof before);
    for (size_t i = 0; i < store->change_count; i++)
        before[store->changes[i].address - instruction.address] = store->changes[i].before;
    bool big_endian = round->isa->big_endian;
    tramp_finding *finding = NULL;
    if (tramp_decode(round->decoder, now, size, instruction.address).length > instruction.size)
        finding = tramp_report(round, RULE, "length",
                               "a live store makes an instruction longer, over one that a thread may be about to run");
    else if (set->count && (!is_permitted(set, tramp_load(before, instruction.size, big_endian)) ||
                            !is_permitted(set, tramp_load(now, instruction.size, big_endian))))
        finding =
            tramp_report(round, RULE, "instruction",
                         "a live store changes an instruction, and on %s the old and the new must each be one of %s",
                         round->isa->name, tramp_strings_join(round->arena, &set->names, ", "));
    tramp_blame(round, finding, instruction.address);
}

static void live_store(tramp_round *round, void *data, const tramp_patch_store *store)
{
    const tramp_range *instruction = NULL;
    for (size_t i = 0; i < store->change_count && !instruction; i++)
        if (store->changes[i].had_run)
            instruction = tramp_patch_log_instruction(round->patches, store->changes[i].address);
    if (!instruction && !store->took_effect)
        return;
    uint64_t size = store->range.size;
    if (size & (size - 1) || size > round->isa->word_size || store->range.address % size)
        tramp_report(round, RULE, "alignment",
                     "a live store of %" PRIu64 " bytes at %s (0x%" PRIx64
                     ") is not one naturally aligned store, so another CPU may see a part of it",
                     size, tramp_address_text(round, store->range.address), store->range.address);
    else if (instruction &&
             (store->changes[0].address < instruction->address ||
              store->changes[store->change_count - 1].address - instruction->address >= instruction->size))
        tramp_blame(round,
                    tramp_report(round, RULE, "extent",
                                 "a live store changes more than one instruction, and a thread may be between them"),
                    instruction->address);
    else if (instruction)
        check_instruction(round, data, store, *instruction);
}

void tramp_report_race(tramp_round *round, const tramp_patch_store *store, size_t number, const tramp_finding *fault)
{
    if (!fault)
        return;
    const char *where = tramp_address_text(round, store->range.address);
    if (strcmp(fault->rule, tramp_rule_icache.name) == 0) {
        tramp_blame(round, tramp_report(round, fault->rule, fault->place, "%s", fault->message), fault->pc);
        return;
    }
    tramp_finding *finding =
        tramp_report(round, RULE, "race",
                     "after store %zu of a live patch, to %s, the code does neither the old thing nor the new: %s",
                     number, where, fault->message);
    const tramp_range *instruction = tramp_patch_log_instruction(round->patches, store->changes[0].address);
    if (instruction)
        tramp_blame(round, finding, instruction->address);
}

const tramp_rule tramp_rule_patch_atomicity = {
    .name = RULE,
    .about =
        "Each store of a live patch is aligned and changes one instruction or data word; after each, the code does "
        "the old thing or the new.",
    .prepare = prepare,
    .live_store = live_store,
};
