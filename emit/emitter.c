/* A stub's beginning and end, and its references to the world outside. */
#include "emit/emitter.h"

#include "emit/unfinished.h"

#include <inttypes.h>
#include <stdio.h>

enum { DESCRIPTOR_WORDS = 3 };

static void require_word(tramp_emitter *e, uint64_t value, const char *what)
{
    if (e->target->word_size == 4 && !fits_unsigned(value, 32))
        tramp_buffer_fail(&e->code, "%s 0x%" PRIx64 " does not fit a word of %s", what, value, e->target->name);
}

static void require_aligned(tramp_emitter *e, tramp_addr address, unsigned alignment, const char *what)
{
    require_word(e, address, what);
    if (address & (alignment - 1))
        tramp_buffer_fail(&e->code, "%s 0x%" PRIx64 " is not a multiple of %u", what, address, alignment);
}

static tramp_reg choose_scratch(const tramp_target *target, const tramp_layout *layout)
{
    tramp_reg first = target->scratch[0];
    bool taken = layout && (layout->rgctx_register == first || layout->vtable_register == first);
    return taken ? target->scratch[1] : first;
}

/* The entry, then a null TOC and environment: no stub needs either. */
static void put_descriptor(tramp_emitter *e)
{
    unsigned word = e->target->word_size;
    require_aligned(e, e->site->address, word, "the descriptor's address");
    e->stub->function.pointer = e->site->address;
    tramp_put_data(&e->code, e->site->address + (uint64_t)DESCRIPTOR_WORDS * word, word);
    for (unsigned i = 1; i < DESCRIPTOR_WORDS; i++)
        tramp_put_data(&e->code, 0, word);
}

bool tramp_begin(tramp_emitter *e, const tramp_site *site, const tramp_layout *layout, tramp_linkage linkage,
                 tramp_stub *stub)
{
    const tramp_target *target = site->target;
    stub->missing = NULL;
    if (!target) {
        (void)snprintf(stub->error, sizeof stub->error, "the site has no target");
        return false;
    }
    e->target = tramp_with_stand_ins(target, &e->patched_up);
    e->site = site;
    e->stub = stub;
    e->frame = (tramp_frame){0};
    e->scratch = choose_scratch(target, layout);
    e->slack = 0;
    stub->function = (tramp_function){0};
    stub->reference_count = 0;

    tramp_buffer_open(&e->code, site->bytes, site->capacity, site->address, target->big_endian);
    if (site->mark)
        tramp_buffer_watch(&e->code, site->mark, site->context);
    require_aligned(e, site->address, target->code_alignment, "the stub's address");
    require_aligned(e, site->got, target->word_size, "the GOT's address");
    if (linkage == TRAMP_C_FUNCTION && target->descriptors)
        put_descriptor(e);
    stub->code = tramp_here(&e->code);
    tramp_unwind_open(&e->unwind, &e->code, stub->unwind, &target->unwind, target->word_size, target->pushed);
    return true;
}

void tramp_enter(tramp_emitter *e)
{
    tramp_function *function = &e->stub->function;
    function->entry = tramp_here(&e->code);
    if (e->stub->code == e->site->address)
        function->pointer = function->entry;
    if (e->site->landing_pads && e->target->landing_pad)
        e->target->landing_pad(e);
}

bool tramp_finish(tramp_emitter *e)
{
    tramp_stub *stub = e->stub;
    stub->size = tramp_offset(&e->code);
    stub->reserved = stub->size + e->slack;
    stub->unwind_size = tramp_unwind_close(&e->unwind);
    if (tramp_buffer_failed(&e->unwind.data))
        tramp_buffer_fail(&e->code, "unwind data: %s", e->unwind.data.error);
    require_that(&e->code, e->code.open_fixups == 0, "a branch leads to a label that was never bound");
    require_word(e, tramp_here(&e->code) - 1, "the stub's last address");
    memcpy(stub->error, e->code.error, strlen(e->code.error) + 1);
    if (tramp_buffer_failed(&e->code))
        return false;
    if (e->site->flush)
        e->site->flush(e->site->context, e->site->address, stub->size);
    return true;
}

bool tramp_finish_fragment(tramp_emitter *e)
{
    bool made = tramp_finish(e);
    e->stub->unwind_size = 0;
    return made;
}

bool tramp_require_role(tramp_emitter *e, tramp_reg reg, const char *role)
{
    const char *name = tramp_register_name(e->target, reg);
    if (!name || tramp_bank_of(reg) != TRAMP_INTEGER)
        tramp_buffer_fail(&e->code, "the %s register is no integer register of %s", role, e->target->name);
    else if (reg == e->scratch || reg == e->target->sp || reg == e->target->link || e->target->temporaries >> reg & 1)
        tramp_buffer_fail(&e->code, "%s cannot be the %s register: the stub needs it", name, role);
    return !tramp_buffer_failed(&e->code);
}

/* Accounts for the operation that began at `start`, whose length depends on an address or a constant. */
static void reserve(tramp_emitter *e, size_t start, unsigned longest)
{
    size_t size = tramp_offset(&e->code) - start;
    if (size > longest)
        tramp_buffer_fail(&e->code, "an operation took %zu bytes, but %s allows it %u", size, e->target->name, longest);
    else
        e->slack += longest - size;
}

void tramp_move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    if (to != from)
        e->target->move(e, to, from);
}

void tramp_constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    size_t start = tramp_offset(&e->code);
    require_word(e, value, "the constant");
    e->target->constant(e, to, value);
    reserve(e, start, e->target->longest.constant);
}

tramp_addr tramp_add_reference(tramp_emitter *e, const char *name, tramp_addr value)
{
    tramp_stub *stub = e->stub;
    tramp_addr slot = e->site->got + stub->reference_count * e->target->word_size;
    require_word(e, slot, "the GOT slot");
    if (stub->reference_count == TRAMP_MOST_REFERENCES)
        tramp_buffer_fail(&e->code, "the stub needs more than %d GOT slots", TRAMP_MOST_REFERENCES);
    else
        stub->references[stub->reference_count++] = (tramp_reference){name, slot, value};
    return slot;
}

void tramp_load_address(tramp_emitter *e, tramp_reg to, const char *name, tramp_addr address)
{
    if (!e->site->got) {
        tramp_constant(e, to, address);
        return;
    }
    size_t start = tramp_offset(&e->code);
    e->target->load_slot(e, to, tramp_add_reference(e, name, address));
    reserve(e, start, e->target->longest.load_slot);
}

static tramp_destination destination(tramp_emitter *e, const char *name, tramp_function function, bool bare)
{
    if (e->site->got)
        return (tramp_destination){
            .kind = TRAMP_TO_SLOT, .bare = bare, .slot = tramp_add_reference(e, name, function.pointer)};
    require_aligned(e, function.entry, e->target->code_alignment, name);
    return (tramp_destination){.kind = TRAMP_TO_ADDRESS, .bare = bare, .function = function};
}

void tramp_call(tramp_emitter *e, const char *name, tramp_function function)
{
    size_t start = tramp_offset(&e->code);
    tramp_destination to = destination(e, name, function, false);
    e->target->call(e, &to);
    reserve(e, start, e->target->longest.call);
}

void tramp_jump(tramp_emitter *e, const char *name, tramp_function function)
{
    size_t start = tramp_offset(&e->code);
    tramp_destination to = destination(e, name, function, false);
    e->target->jump(e, &to);
    reserve(e, start, e->target->longest.jump);
}

void tramp_hand_over(tramp_emitter *e, uint64_t argument, tramp_addr generic)
{
    size_t start = tramp_offset(&e->code);
    tramp_destination to = destination(e, "generic", (tramp_function){generic, generic, 0}, true);
    require_word(e, argument, "the argument");
    e->target->hand_over(e, argument, &to);
    reserve(e, start, e->target->longest.hand_over);
}
