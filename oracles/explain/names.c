/* Names for addresses and registers. */
#include "oracles/explain/explain.h"

#include <inttypes.h>

static const char *offset_from(tramp_arena *arena, const char *name, uint64_t offset)
{
    if (offset == 0)
        return name;
    bool below = (int64_t)offset < 0;
    return tramp_format(arena, "%s %c %" PRIu64, name, below ? '-' : '+', below ? 0 - offset : offset);
}

static const char *mock_text(const tramp_round *round, const tramp_region *region, uint64_t address)
{
    uint64_t offset = address - region->origin;
    if (region == round->world->stack)
        return offset_from(round->arena, "caller.sp", offset + round->abi->stack_bias);
    for (size_t i = 0; region->layout && i < region->layout->field_count; i++) {
        const tramp_field *field = &region->layout->fields[i];
        if (offset && offset - field->offset < field->size)
            return offset_from(round->arena, tramp_format(round->arena, "%s.%s", region->name, field->name),
                               offset - field->offset);
    }
    return offset_from(round->arena, region->name, offset);
}

const char *tramp_address_text(tramp_round *round, uint64_t address)
{
    enum { NEAR_A_MOCK = 32 };
    const tramp_symbol *stub = round->world->stub;
    const tramp_region *region = tramp_world_search(round->world, address);
    if (region && region->name)
        return mock_text(round, region, address);
    const tramp_callee *callee = tramp_mock_callee_at(round->mock, address);
    if (callee)
        return callee->name;
    const tramp_symbol *symbol =
        address - stub->start < stub->size ? stub : tramp_world_symbol_at(round->world, address);
    if (symbol && symbol->start == stub->start)
        return tramp_format(round->arena, "+0x%" PRIx64, address - stub->start);
    if (symbol)
        return address == symbol->start
                   ? symbol->name
                   : tramp_format(round->arena, "%s+0x%" PRIx64, symbol->name, address - symbol->start);
    for (size_t i = 0; i < round->mock->callee_count; i++) {
        callee = round->mock->callees[i];
        if (address - callee->function.entry + NEAR_A_MOCK < 2 * (uint64_t)NEAR_A_MOCK)
            return offset_from(round->arena, callee->name, address - callee->function.entry);
    }
    return tramp_format(round->arena, "0x%" PRIx64, address);
}

const char *tramp_word_text(const tramp_round *round, uint64_t word, uint64_t bits)
{
    const tramp_isa *isa = round->isa;
    tramp_state wanted = {{0}};
    wanted.word[word] = bits;
    const tramp_register *best = NULL;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++)
        if (tramp_set_meets(&wanted, reg) && (!best || (reg->bits < best->bits && reg->bits >= 64)))
            best = reg;
    if (!best || best->bits <= 64)
        return best ? best->name : "?";
    uint64_t first = 8 * (word - best->word);
    return tramp_format(round->arena, "%s[%" PRIu64 "..%" PRIu64 "]", best->name, first, first + 7);
}
