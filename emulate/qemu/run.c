/* A run: qemu 7.2 cannot intercept a system call, so every instruction is screened and then stepped alone. */
#include "base/bytes.h"
#include "emulate/qemu/guest.h"

enum { FIRST_LANDMARK = 256 };

void tramp_guest_stop(tramp_guest *guest, tramp_stop stop)
{
    if (!guest->stopped)
        guest->stop = stop;
    guest->stopped = true;
}

static void raise_exception(tramp_guest *guest, uint64_t pc, const char *cause)
{
    tramp_guest_stop(guest, (tramp_stop){.kind = TRAMP_STOP_EXCEPTION, .pc = pc, .reason = cause});
}

/*
 * A signal does not say whether an access read or wrote. So the page is made readable, and the instruction tried again:
 * if it still faults there, it writes. False if there can be no such page.
 */
static bool find_direction(tramp_guest *guest, uint64_t address, bool *writes)
{
    tramp_engine *engine = &guest->engine;
    uint64_t page = address - address % TRAMP_PAGE_SIZE, again = 0;
    *writes = true;
    if (tramp_mappings_view(&guest->mappings, address, TRAMP_PAGE_READ))
        return true;
    tramp_guest_mapping *closed = tramp_mappings_at(&guest->mappings, address);
    if (closed)
        closed->access = TRAMP_PAGE_READ;
    else if (!tramp_guest_map(engine, page, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ))
        return false;
    tramp_guest_install_mappings(guest);
    tramp_guest_send_rest(guest);
    tramp_image after;
    *writes = tramp_guest_resume(guest, &guest->core, "s", &after) == TRAMP_SIGSEGV &&
              tramp_guest_fault_address(guest, &again) && again - page < TRAMP_PAGE_SIZE;
    guest->rest_unsent = true;
    if (closed)
        closed->access = 0;
    else
        tramp_guest_unmap(engine, page, TRAMP_PAGE_SIZE);
    return true;
}

static void explain_fault(tramp_guest *guest, uint64_t pc)
{
    uint64_t address = 0;
    bool writes = false;
    bool has_address = tramp_guest_fault_address(guest, &address);
    tramp_guest_fetch_rest(guest);
    if (!has_address) {
        raise_exception(guest, pc, "general protection fault");
    } else if (address == -(uint64_t)TRAMP_GUEST_BASE) {
        raise_exception(guest, pc, "access to an address outside the address space");
    } else if (!find_direction(guest, address, &writes)) {
        tramp_arena_clear(&guest->screen.reasons);
        raise_exception(
            guest, pc,
            tramp_format(&guest->screen.reasons, "access to 0x%jx, which is not mapped", (uintmax_t)address));
    } else {
        tramp_stop_kind kind = writes ? TRAMP_STOP_WRITE_FAULT : TRAMP_STOP_READ_FAULT;
        tramp_guest_stop(guest, (tramp_stop){.kind = kind, .pc = pc, .address = address});
    }
}

void tramp_guest_step(tramp_guest *guest)
{
    uint64_t pc = tramp_guest_word(guest, &guest->core, guest->engine.isa->pc);
    unsigned signal = tramp_guest_resume(guest, guest->core_unsent ? &guest->core : NULL, "s", &guest->core);
    if (signal == TRAMP_SIGSEGV)
        explain_fault(guest, pc);
    else if (signal == TRAMP_SIGILL)
        tramp_guest_stop(guest, tramp_screen_refusal(&guest->screen, pc));
    else if (signal == TRAMP_SIGBUS)
        raise_exception(guest, pc, "misaligned access");
    else if (signal == TRAMP_SIGFPE)
        raise_exception(guest, pc, "arithmetic exception, such as a division by zero");
    else if (signal != TRAMP_SIGTRAP)
        tramp_link_fail(&guest->link, "was sent a signal");
}

static void run_instruction(tramp_guest *guest, const uint8_t *bytes, uint64_t pc)
{
    const tramp_qemu_target *target = guest->target;
    if (!target->keeps_to_core(target->isa, bytes)) {
        tramp_guest_send_rest(guest);
        guest->rest_stale |= !target->only_reads_rest || !target->only_reads_rest(bytes);
    }
    if (!target->intercept || !target->intercept(guest, bytes, pc))
        tramp_guest_step(guest);
}

static void advance(tramp_guest *guest, bool has_budget, const tramp_watcher *watcher)
{
    const tramp_qemu_target *target = guest->target;
    uint64_t pc = tramp_guest_word(guest, &guest->core, target->isa->pc);
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_mappings_fetch(&guest->mappings, pc, bytes);
    tramp_instruction instruction = tramp_decode(guest->screen.decoder, bytes, size, pc);
    bool distrusted = target->distrusts && target->distrusts(target->isa, bytes, &instruction);
    tramp_stop_kind kind = TRAMP_STOP_LOST;
    bool is_barred = tramp_screen_bars(&guest->screen, bytes, &instruction, distrusted, &kind);

    if (size > 0 && pc % target->isa->instruction_alignment)
        raise_exception(guest, pc, "jump to a misaligned address");
    else if (size < instruction.length)
        tramp_guest_stop(guest, (tramp_stop){.kind = TRAMP_STOP_FETCH_FAULT, .pc = pc, .address = pc + size});
    else if (kind == TRAMP_STOP_TRAP || !has_budget)
        tramp_guest_stop(guest, (tramp_stop){.kind = kind == TRAMP_STOP_TRAP ? kind : TRAMP_STOP_LIMIT, .pc = pc});
    else if (watcher && !watcher->before(watcher->context, pc))
        tramp_guest_stop(guest, (tramp_stop){.kind = TRAMP_STOP_WATCHER, .pc = pc});
    else if (is_barred)
        tramp_guest_stop(guest, tramp_screen_stop(&guest->screen, pc, kind));
    else
        run_instruction(guest, bytes, pc);
}

/* A state that the run has been in. */
typedef struct landmark {
    tramp_image core;
    uint64_t digest;
} landmark;

static uint64_t add_to_digest(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof digest) {
        digest = (digest ^ tramp_load((const uint8_t *)bytes + at, sizeof digest, false)) * 0x9e3779b97f4a7c15;
        digest ^= digest >> 32;
    }
    return digest;
}

/* Of all that a run can change, other than the core. */
static uint64_t digest_of(tramp_guest *guest)
{
    tramp_guest_fetch_rest(guest);
    uint64_t digest = add_to_digest(guest->caller_count, guest->callers, sizeof guest->callers);
    digest = add_to_digest(digest, &guest->rest, sizeof guest->rest);
    for (size_t i = 0; i < guest->mappings.count; i++)
        if (guest->mappings.items[i].access & TRAMP_PAGE_WRITE)
            digest = add_to_digest(digest, guest->mappings.items[i].bytes, guest->mappings.items[i].size);
    return digest;
}

/* Stepping to the limit takes many seconds, and a run that comes back to a state would never end (Brent's method). */
static bool goes_in_circles(tramp_guest *guest, landmark *last, uint64_t count)
{
    if (count < FIRST_LANDMARK)
        return false;
    if (count & (count - 1))
        return memcmp(&last->core, &guest->core, guest->target->core_size) == 0 && last->digest == digest_of(guest);
    *last = (landmark){guest->core, digest_of(guest)};
    return false;
}

tramp_stop tramp_guest_run(tramp_engine *engine, uint64_t limit, const tramp_watcher *watcher)
{
    tramp_guest *guest = tramp_guest_of(engine);
    const tramp_error *failure = &guest->link.failure;
    tramp_guest_install_mappings(guest);
    guest->stopped = false;
    landmark last = {0};
    for (uint64_t count = 0; !guest->stopped && !failure->failed; count++)
        advance(guest, count < limit && !goes_in_circles(guest, &last, count), watcher);
    /* Now, so that a qemu which dies doing it cannot leave old values to be taken for results. */
    tramp_guest_fetch_rest(guest);
    if (failure->failed)
        return (tramp_stop){.kind = TRAMP_STOP_LOST,
                            .pc = tramp_guest_word(guest, &guest->core, engine->isa->pc),
                            .reason = failure->message};
    guest->has_faulted = guest->stop.kind == TRAMP_STOP_READ_FAULT || guest->stop.kind == TRAMP_STOP_WRITE_FAULT;
    if (tramp_guest_word(guest, &guest->core, engine->isa->pc) != guest->stop.pc) {
        tramp_guest_set_word(guest, &guest->core, engine->isa->pc, guest->stop.pc);
        guest->core_unsent = true;
    }
    return guest->stop;
}
