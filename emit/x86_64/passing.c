/* Argument passing on x86-64: System V psABI, 3.2.3. */
#include "emit/passing.h"
#include "emit/x86_64/encode.h"

enum { WORD = 8, LARGEST_IN_REGISTERS = 16, INTEGER_REGISTERS = 6, SSE_REGISTERS = 8 };

static bool is_sse(const tramp_value *value, unsigned offset)
{
    for (unsigned i = 0; i < value->field_count; i++)
        if (value->fields[i].offset / WORD == offset / WORD && !value->fields[i].is_float)
            return false;
    return true;
}

static void place_eightbytes(tramp_call_plan *plan, const tramp_value *value, const tramp_reg *registers,
                             unsigned *integers, unsigned *floats)
{
    for (unsigned offset = 0; offset < value->size; offset += WORD)
        tramp_pass_in(plan, value, offset, WORD,
                      is_sse(value, offset) ? TRAMP_FLOAT + (*floats)++ : registers[(*integers)++]);
}

static void place_argument(tramp_call_plan *plan, const tramp_value *value)
{
    static const tramp_reg registers[INTEGER_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};
    unsigned integers = plan->integers, floats = plan->floats;
    for (unsigned offset = 0; offset < value->size && offset < LARGEST_IN_REGISTERS; offset += WORD)
        ++*(is_sse(value, offset) ? &floats : &integers);
    if (value->size <= LARGEST_IN_REGISTERS && integers <= INTEGER_REGISTERS && floats <= SSE_REGISTERS) {
        place_eightbytes(plan, value, registers, &plan->integers, &plan->floats);
        return;
    }
    tramp_pass_on_stack(plan, value, 0, value->size, plan->outgoing);
    plan->outgoing += tramp_aligned(value->size, WORD);
}

static void place_result(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->size > LARGEST_IN_REGISTERS)
        place_argument(plan, tramp_return_in_memory(plan));
    else
        place_eightbytes(plan, value, (const tramp_reg[]){RAX, RDX}, &(unsigned){0}, &(unsigned){0});
}

/* The upper half of a register need not be an extension of the lower, so `is_signed` makes no difference. */
static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const enum x86_opcode integers[] = {X86_MOVZX_BYTE, X86_MOVZX_WORD, X86_MOV_LOAD32, X86_MOV_LOAD};
    (void)is_signed;
    enum x86_opcode op = tramp_bank_of(to) == TRAMP_INTEGER ? integers[__builtin_ctz(size)]
                         : size == 4                        ? X86_MOVSS_LOAD
                                                            : X86_MOVSD_LOAD;
    x86_rm(&e->code, op, tramp_number_of(to), base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const enum x86_opcode integers[] = {X86_MOV_STORE8, X86_MOV_STORE16, X86_MOV_STORE32, X86_MOV_STORE};
    require_that(&e->code, size > 1 || from < RSP || from > RDI, "this register's low byte needs a REX prefix");
    enum x86_opcode op = tramp_bank_of(from) == TRAMP_INTEGER ? integers[__builtin_ctz(size)]
                         : size == 4                          ? X86_MOVSS_STORE
                                                              : X86_MOVSD_STORE;
    x86_rm(&e->code, op, tramp_number_of(from), base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    x86_rm(&e->code, X86_CVTSD2SS, tramp_number_of(to), base, offset);
}

const struct tramp_passing tramp_x86_64_passing = {
    .place_result = place_result,
    .place_argument = place_argument,
    .callee = R11,
    .pointer = R10,
    .data = RAX,
    .float_temporary = TRAMP_FLOAT,
    .load = load,
    .store = store,
    .load_rounded = load_rounded,
};
