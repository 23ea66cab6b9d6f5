/* The guest that the tests of patching share. */
#include "tests/unit/patch_guest.h"

#include "base/bytes.h"
#include "tests/unit/unit.h"

enum { LIMIT = 10000, CALLERS_FRAME = 1024, WINDOW_FP = 30, WINDOW_RETURN_OFFSET = 8 };

static uint8_t *view(const patch_guest *guest, tramp_addr address, size_t size)
{
    uint64_t offset = address - guest->base;
    if (offset <= GUEST_DATA - size)
        return guest->code + offset;
    return offset >= GUEST_DATA && offset <= GUEST_SIZE - size ? guest->data + (offset - GUEST_DATA) : NULL;
}

static bool read_bytes(void *context, tramp_addr address, uint8_t *bytes, size_t size)
{
    const uint8_t *from = view(context, address, size);
    return from && memcpy(bytes, from, size);
}

static bool store_bytes(void *context, tramp_addr address, const uint8_t *bytes, size_t size)
{
    patch_guest *guest = context;
    uint8_t *to = view(guest, address, size);
    guest->stores++;
    return to && memcpy(to, bytes, size);
}

/* Only a flush drops the engine's translations, so code that misses one stays stale here too. */
static void flush_bytes(void *context, tramp_addr address, size_t size)
{
    patch_guest *guest = context;
    guest->engine->operations->code_changed(guest->engine, address, size);
}

static void put_word(patch_guest *guest, tramp_addr address, uint64_t value)
{
    tramp_store(view(guest, address, sizeof value), guest->isa->word_size, guest->isa->big_endian, value);
}

void patch_guest_wipe(patch_guest *guest)
{
    for (size_t i = 0; i < GUEST_DATA; i += guest->isa->trap_size)
        memcpy(guest->code + i, guest->isa->trap, guest->isa->trap_size);
    flush_bytes(guest, guest->base, GUEST_DATA);
}

static void on_target(const char *name, void (*test)(patch_guest *guest))
{
    tramp_error error = {0};
    patch_guest guest = {.target = tramp_target_find(name), .isa = tramp_isa_find(name)};
    guest.engine = tramp_engine_open(NULL, guest.isa, TRAMP_ENGINE_STEPPING, &error);
    CHECK(guest.engine != NULL, "%s: %s", name, error.message);
    if (!guest.engine)
        return;
    const tramp_engine_operations *operations = guest.engine->operations;
    guest.base = guest.isa->word_size == 4 ? 0x42340000 : 0x2142340000;
    guest.code = operations->map(guest.engine, guest.base, GUEST_DATA, TRAMP_PAGE_READ | TRAMP_PAGE_EXECUTE);
    guest.data = operations->map(guest.engine, guest.base + GUEST_DATA, GUEST_SIZE - GUEST_DATA,
                                 TRAMP_PAGE_READ | TRAMP_PAGE_WRITE);
    guest.patcher = (tramp_patcher){guest.target, .memory = {read_bytes, store_bytes, flush_bytes, &guest}};
    if (CHECK(guest.code && guest.data, "%s: no memory", name)) {
        memset(guest.data, 0, GUEST_SIZE - GUEST_DATA);
        patch_guest_wipe(&guest);
        test(&guest);
    }
    operations->close(guest.engine);
}

void patch_guest_on_each_target(void (*test)(patch_guest *guest))
{
#define TARGET(name) on_target(#name, test);
#include "emit/targets.def"
#undef TARGET
}

tramp_site patch_guest_site(patch_guest *guest, size_t offset, size_t capacity)
{
    return (tramp_site){.target = guest->target,
                        .bytes = guest->code + offset,
                        .capacity = capacity,
                        .address = guest->base + offset,
                        .flush = flush_bytes,
                        .context = guest};
}

void patch_guest_load(patch_guest *guest, const tramp_stub *stub)
{
    for (size_t i = 0; i < stub->reference_count; i++)
        put_word(guest, stub->references[i].slot, stub->references[i].value);
}

tramp_function patch_guest_function(patch_guest *guest, tramp_addr entry, size_t descriptor)
{
    if (!guest->target->descriptors)
        return (tramp_function){entry, entry, 0};
    put_word(guest, guest->base + descriptor, entry);
    return (tramp_function){guest->base + descriptor, entry, 0};
}

uint64_t *patch_guest_register(patch_guest *guest, tramp_reg reg)
{
    return &guest->cpu.word[tramp_isa_register(guest->isa, tramp_register_name(guest->target, reg))->word];
}

static uint64_t return_offset(const patch_guest *guest)
{
    return guest->target->framed ? WINDOW_RETURN_OFFSET : 0;
}

void patch_guest_start(patch_guest *guest, tramp_addr pc, tramp_addr caller)
{
    const tramp_target *target = guest->target;
    tramp_state free_bits;
    tramp_isa_reset_state(guest->isa, &guest->cpu, &free_bits);
    uint64_t sp = guest->base + GUEST_STACK - target->stack_bias - target->pushed;
    guest->cpu.word[guest->isa->pc] = pc;
    guest->cpu.word[guest->isa->sp] = sp;
    if (target->pushed)
        put_word(guest, sp, caller);
    else
        *patch_guest_register(guest, target->link) = caller - return_offset(guest);
    if (target->framed)
        *patch_guest_register(guest, WINDOW_FP) = sp + CALLERS_FRAME;
    guest->engine->operations->start(guest->engine, &guest->cpu);
}

tramp_addr patch_guest_run(patch_guest *guest)
{
    guest->engine->operations->set_state(guest->engine, &guest->cpu);
    tramp_stop stop = guest->engine->operations->run(guest->engine, LIMIT, NULL);
    guest->engine->operations->get_state(guest->engine, &guest->cpu);
    return stop.kind == TRAMP_STOP_TRAP || stop.kind == TRAMP_STOP_FETCH_FAULT ? stop.pc : 0;
}

void patch_guest_return(patch_guest *guest, uint64_t result)
{
    const tramp_target *target = guest->target;
    uint64_t *sp = &guest->cpu.word[guest->isa->sp];
    uint64_t link = target->pushed ? tramp_load(view(guest, *sp, target->pushed), target->pushed, target->big_endian)
                                   : *patch_guest_register(guest, target->link);
    *sp += target->pushed;
    *patch_guest_register(guest, target->result) = result;
    guest->cpu.word[guest->isa->pc] = link + return_offset(guest);
}
