/* The interpreter's call to native code: void stub(function, result, this, entries). */
#include "emit/frame.h"
#include "emit/passing.h"
#include "emit/unfinished.h"

enum { FUNCTION, RESULT, THIS, ENTRIES };
enum { HELD_INTEGER = 4, ENTRY_ALIGNMENT = 8, LARGEST_ENTRY = 256 };

typedef struct place {
    tramp_reg base;
    int64_t offset;
    unsigned alignment; /* of the base, without any stack bias */
} place;

typedef struct interp_call {
    tramp_emitter *e;
    const struct tramp_passing *passing;
    tramp_call_plan plan;
    unsigned entry_size;
    const tramp_value *pointed_at; /* the struct whose address is in the pointer register */
    int32_t staging;               /* a frame word, for a register that no single access can fill or empty */
    int32_t result_slot;
    tramp_saved borrowed; /* argument registers that a callee must preserve */
} interp_call;

static tramp_reg incoming(const interp_call *c, unsigned index)
{
    return tramp_framed(c->e, c->e->target->arguments[index]);
}

static place in_frame(const interp_call *c, int64_t offset)
{
    return (place){c->e->target->sp, offset, c->e->target->stack_alignment};
}

static bool is_result(const interp_call *c, const tramp_piece *piece)
{
    return piece->value == &c->plan.result;
}

static bool fills_word(const interp_call *c, const tramp_value *value)
{
    return tramp_is_integer(value) && value->size <= c->e->target->word_size;
}

static bool is_single(const tramp_value *value)
{
    return value->is_float && value->size == 4;
}

static bool holds_data(const tramp_value *value, unsigned offset, unsigned size)
{
    for (const tramp_scalar *field = value->fields; field < value->fields + value->field_count; field++)
        if (field->offset < offset + size && offset < (unsigned)field->offset + field->size)
            return true;
    return false;
}

static bool can_access(const interp_call *c, place at, unsigned size)
{
    int64_t offset = at.offset - (at.base == c->e->target->sp ? c->e->target->stack_bias : 0);
    return !c->passing->strict_alignment || (size <= at.alignment && offset % size == 0);
}

/* Touches no byte outside the piece, since a struct may end where a page does. Padding is skipped where it can be. */
static void copy(interp_call *c, const tramp_piece *piece, place to, place from, tramp_reg through)
{
    for (unsigned done = 0, size = 0; done < piece->size; done += size, to.offset += size, from.offset += size) {
        size = c->e->target->word_size;
        while (size > piece->size - done || !can_access(c, to, size) || !can_access(c, from, size))
            size /= 2;
        if (holds_data(piece->value, piece->offset + done, size)) {
            c->passing->load(AT(c->e), through, size, false, from.base, from.offset);
            c->passing->store(AT(c->e), through, size, to.base, to.offset);
        }
    }
}

static bool is_staged(const interp_call *c, const tramp_piece *piece)
{
    const tramp_value *value = piece->value;
    if (piece->reg == TRAMP_NO_REG || tramp_bank_of(piece->reg) == TRAMP_FLOAT)
        return false;
    if (!value->is_struct)
        return is_single(value);
    return __builtin_popcount(piece->size) != 1 || piece->above ||
           !can_access(c, (place){TRAMP_NO_REG, piece->offset, value->alignment}, piece->size);
}

/* Where the piece's bytes lie once its register is stored in the staging word. */
static place staged_place(const interp_call *c, const tramp_piece *piece)
{
    const tramp_target *target = c->e->target;
    unsigned offset = target->big_endian ? target->word_size - piece->above - piece->size : piece->above;
    return in_frame(c, c->staging + (int64_t)offset);
}

static place source_of(interp_call *c, const tramp_piece *piece)
{
    const tramp_value *value = piece->value;
    int64_t entry = (int64_t)value->entry * c->entry_size;
    if (!value->is_struct)
        return (place){incoming(c, ENTRIES), entry + piece->offset, ENTRY_ALIGNMENT};
    if (c->pointed_at != value)
        OP(c->e)->load(c->e, c->passing->pointer, incoming(c, ENTRIES), entry);
    c->pointed_at = value;
    return (place){c->passing->pointer, piece->offset, value->alignment};
}

/* Gives a register that holds an integer or a pointer: `spare`, unless another holds it already. */
static tramp_reg fetch_word(interp_call *c, const tramp_piece *piece, tramp_reg spare)
{
    tramp_emitter *e = c->e;
    const tramp_value *value = piece->value;
    if (value->origin == TRAMP_FROM_THIS)
        return incoming(c, THIS);
    if (value->origin == TRAMP_FROM_RESULT_BUFFER) {
        OP(e)->load(e, spare, incoming(c, RESULT), 0);
    } else if (value->origin == TRAMP_FROM_COPY) {
        OP(e)->add(e, spare, e->target->sp, value->copy);
    } else {
        place from = source_of(c, piece);
        unsigned size = value->size < HELD_INTEGER ? HELD_INTEGER : value->size;
        c->passing->load(AT(e), spare, size, value->is_signed, from.base, from.offset);
    }
    return spare;
}

static void put_in_memory(interp_call *c, const tramp_piece *piece, place to)
{
    const struct tramp_passing *passing = c->passing;
    if (fills_word(c, piece->value)) {
        tramp_reg holder = fetch_word(c, piece, passing->data);
        OP(c->e)->store(c->e, holder, to.base, to.offset);
    } else if (is_single(piece->value)) {
        place from = source_of(c, piece);
        passing->load_rounded(AT(c->e), passing->float_temporary, from.base, from.offset);
        passing->store(AT(c->e), passing->float_temporary, piece->size, to.base, to.offset);
    } else {
        copy(c, piece, to, source_of(c, piece), passing->data);
    }
}

static void put_in_register(interp_call *c, const tramp_piece *piece)
{
    tramp_emitter *e = c->e;
    if (fills_word(c, piece->value)) {
        tramp_reg holder = fetch_word(c, piece, piece->reg);
        tramp_move(AT(e), piece->reg, holder);
    } else if (is_staged(c, piece)) {
        put_in_memory(c, piece, staged_place(c, piece));
        OP(e)->load(e, piece->reg, e->target->sp, c->staging);
    } else if (is_single(piece->value)) {
        place from = source_of(c, piece);
        c->passing->load_rounded(AT(e), piece->reg, from.base, from.offset);
    } else {
        place from = source_of(c, piece);
        c->passing->load(AT(e), piece->reg, piece->size, false, from.base, from.offset);
    }
}

static void fill_stack(interp_call *c)
{
    const tramp_call_plan *plan = &c->plan;
    for (const tramp_value *address = plan->copies; address < plan->copies + plan->copy_count; address++)
        put_in_memory(c, &(tramp_piece){.value = address->original, .size = address->original->size},
                      in_frame(c, address->copy));
    for (const tramp_piece *piece = plan->pieces; piece < plan->pieces + plan->piece_count; piece++)
        if (piece->reg == TRAMP_NO_REG)
            put_in_memory(c, piece, in_frame(c, (int64_t)piece->stack + c->e->target->stack_bias));
}

static const tramp_piece *argument_in(const interp_call *c, tramp_reg reg)
{
    for (const tramp_piece *piece = c->plan.pieces; piece < c->plan.pieces + c->plan.piece_count; piece++)
        if (piece->reg == reg && !is_result(c, piece))
            return piece;
    return NULL;
}

/* The result's address and `this` come first, so only the register that holds the array has to wait. */
static void fill_registers(interp_call *c)
{
    const tramp_piece *last = argument_in(c, incoming(c, ENTRIES));
    for (const tramp_piece *piece = c->plan.pieces; piece < c->plan.pieces + c->plan.piece_count; piece++)
        if (piece->reg != TRAMP_NO_REG && !is_result(c, piece) && piece != last)
            put_in_register(c, piece);
    if (last)
        put_in_register(c, last);
}

static bool stores_result(const interp_call *c)
{
    return c->plan.result.size && !c->plan.result_in_memory;
}

/* For a struct, the result pointer leads to the address of its buffer. */
static void store_result(interp_call *c)
{
    tramp_emitter *e = c->e;
    const tramp_value *result = &c->plan.result;
    place to = {e->target->framed ? incoming(c, RESULT) : c->passing->pointer, 0, result->alignment};
    if (!e->target->framed)
        OP(e)->load(e, to.base, e->target->sp, c->result_slot);
    if (result->is_struct)
        OP(e)->load(e, to.base, to.base, 0);
    for (const tramp_piece *piece = c->plan.pieces; piece < c->plan.pieces + c->plan.piece_count; piece++) {
        if (!is_result(c, piece))
            continue;
        to.offset = piece->offset;
        if (is_staged(c, piece)) {
            OP(e)->store(e, piece->reg, e->target->sp, c->staging);
            copy(c, piece, to, staged_place(c, piece), c->passing->callee);
        } else {
            c->passing->store(AT(e), piece->reg, piece->size, to.base, to.offset);
        }
    }
}

static void lay_out_frame(interp_call *c)
{
    tramp_emitter *e = c->e;
    tramp_call_plan *plan = &c->plan;
    e->frame.outgoing = plan->outgoing;
    tramp_frame_slot(e, plan->outgoing, 1);
    for (tramp_value *address = plan->copies; address < plan->copies + plan->copy_count; address++)
        address->copy = tramp_frame_slot(e, address->original->size, address->original->alignment);
    bool stages = false;
    for (const tramp_piece *piece = plan->pieces; piece < plan->pieces + plan->piece_count; piece++) {
        stages |= is_staged(c, piece);
        if (!e->target->framed && piece->reg < TRAMP_FLOAT && e->target->kept >> piece->reg & 1)
            tramp_saved_add(e, &c->borrowed, piece->reg, tramp_frame_word(e));
    }
    c->staging = stages ? tramp_frame_word(e) : TRAMP_ABSENT;
    c->result_slot = stores_result(c) && !e->target->framed ? tramp_frame_word(e) : TRAMP_ABSENT;
    tramp_frame_seal(e, 0);
}

static void borrow_registers(interp_call *c)
{
    tramp_emitter *e = c->e;
    tramp_save(AT(e), &c->borrowed);
    for (const tramp_register_field *field = c->borrowed.fields; field < c->borrowed.fields + c->borrowed.count;
         field++)
        tramp_unwind_saved(&e->unwind, field->reg, field->offset - e->frame.size - e->target->unwind.cfa_offset);
}

static void give_registers_back(interp_call *c)
{
    tramp_restore(AT(c->e), &c->borrowed);
    for (size_t i = 0; i < c->borrowed.count; i++)
        tramp_unwind_restored(&c->e->unwind, c->borrowed.fields[i].reg);
}

static void make_call(interp_call *c)
{
    tramp_emitter *e = c->e;
    tramp_reg function = incoming(c, FUNCTION);
    if (argument_in(c, function)) {
        tramp_move(AT(e), c->passing->callee, function);
        function = c->passing->callee;
    }
    fill_stack(c);
    fill_registers(c);
    OP(e)->call(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .reg = function});
    if (c->plan.result_in_memory && c->passing->mark_struct_call)
        c->passing->mark_struct_call(AT(e), c->plan.result.size);
}

static bool accept(tramp_emitter *e, const char *text, unsigned entry_size, tramp_signature *signature)
{
    if (!tramp_signature_parse(text, signature))
        tramp_buffer_fail(&e->code, "signature, column %zu: %s", signature->error_column, signature->error);
    if (entry_size == 0 || entry_size % ENTRY_ALIGNMENT != 0 || entry_size > LARGEST_ENTRY)
        tramp_buffer_fail(&e->code, "an entry's size must be a multiple of %d, up to %d", ENTRY_ALIGNMENT,
                          LARGEST_ENTRY);
    tramp_require_part(e, e->target->passing != NULL, "passing");
    return !tramp_buffer_failed(&e->code);
}

bool tramp_emit_interp_call(const tramp_site *site, const char *signature, unsigned entry_size, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_signature parsed;
    tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub);
    if (!accept(e, signature, entry_size, &parsed))
        return tramp_finish(e);
    interp_call call, *c = &call;
    c->e = e;
    c->passing = e->target->passing;
    c->entry_size = entry_size;
    c->pointed_at = NULL;
    c->borrowed.count = 0;
    tramp_plan_call(&c->plan, e->target, &parsed);
    lay_out_frame(c);

    tramp_enter(AT(e));
    OP(e)->open_frame(e);
    borrow_registers(c);
    if (c->result_slot != TRAMP_ABSENT)
        OP(e)->store(e, incoming(c, RESULT), e->target->sp, c->result_slot);
    make_call(c);
    if (stores_result(c))
        store_result(c);
    give_registers_back(c);
    OP(e)->leave_and_return(e);
    return tramp_finish(e);
}
