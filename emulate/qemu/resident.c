/* The program that qemu runs: a few routines that make the engine's own system calls and move registers. */
#include "base/bytes.h"
#include "emulate/qemu/guest.h"

#include <elf.h>

/* Linux's numbers, which are the same for every target. */
enum { SHARED_MAPPING = 1, FIXED_MAPPING = 0x10, SIGNAL_SET_SIZE = 8, FAULT_CODE = 8, LAST_FAULT_WITH_ADDRESS = 2 };

enum { FIRST_ROUTINE = 0x100, SIGNAL_STACK = TRAMP_RESIDENT_CODE + 0x1000, STACK_REACH = 0x100000 };

typedef struct writer {
    const tramp_isa *isa;
    uint8_t *at;
} writer;

static void put(writer *out, size_t size, uint64_t value)
{
    tramp_store(out->at, size, out->isa->big_endian, value);
    out->at += size;
}

static void put_words(writer *out, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(out, out->isa->word_size, words[i]);
}

/* An executable with one segment, and no sections. */
static void put_headers(writer *out, uint64_t address, uint32_t flags)
{
    bool is_wide = out->isa->word_size == 8;
    uint64_t header_size = is_wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    const uint8_t identity[EI_NIDENT] = {ELFMAG0,
                                         ELFMAG1,
                                         ELFMAG2,
                                         ELFMAG3,
                                         is_wide ? ELFCLASS64 : ELFCLASS32,
                                         out->isa->big_endian ? ELFDATA2MSB : ELFDATA2LSB,
                                         EV_CURRENT};
    out->at = mempcpy(out->at, identity, sizeof identity);
    put(out, 2, ET_EXEC);
    put(out, 2, out->isa->elf_machine);
    put(out, 4, EV_CURRENT);
    put_words(out, (uint64_t[]){address + FIRST_ROUTINE, header_size, 0}, 3);
    put(out, 4, flags);
    put(out, 2, header_size);
    put(out, 2, is_wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
    put(out, 2, 1);
    put(out, 6, 0);

    put(out, 4, PT_LOAD);
    put(out, is_wide ? 4 : 0, PF_R | PF_X);
    put_words(out, (uint64_t[]){0, address, address, TRAMP_RESIDENT_CODE, TRAMP_RESIDENT_CODE}, 5);
    put(out, is_wide ? 0 : 4, PF_R | PF_X);
    put(out, out->isa->word_size, TRAMP_RESIDENT_CODE);
}

static void put_row(writer *out, const tramp_code_row *row)
{
    for (uint64_t i = 0; i < row->count; i++) {
        put(out, row->size, row->bits + i * row->step);
        put(out, row->then ? row->size : 0, row->then);
    }
}

void tramp_guest_write_program(tramp_guest *guest)
{
    const tramp_qemu_target *target = guest->target;
    const tramp_code_row system_call[] = {target->system->instruction, {0}};
    const tramp_code_row *routines[TRAMP_ROUTINES] = {
        [TRAMP_SYSTEM_CALL] = system_call, [TRAMP_SAVE] = target->save, [TRAMP_LOAD] = target->load};
    writer out = {target->isa, guest->shared};
    uint64_t address = target->crowded_address ? target->crowded_address : guest->resident;
    put_headers(&out, address, target->elf_flags);
    out.at = guest->shared + FIRST_ROUTINE;
    for (size_t i = 0; i < TRAMP_ROUTINES; i++) {
        guest->routines[i] = address + (uint64_t)(out.at - guest->shared);
        for (const tramp_code_row *row = routines[i]; row && row->size; row++)
            put_row(&out, row);
        put_row(&out, &target->illegal);
    }
}

uint64_t tramp_guest_call(tramp_guest *guest, enum tramp_routine routine, uint64_t number, const uint64_t arguments[6])
{
    const tramp_linux *system = guest->target->system;
    tramp_image core = guest->core;
    tramp_guest_set_word(guest, &core, guest->engine.isa->pc, guest->routines[routine]);
    tramp_guest_set_word(guest, &core, system->number, number);
    for (size_t i = 0; i < TRAMP_COUNT(system->arguments); i++)
        tramp_guest_set_word(guest, &core, system->arguments[i], arguments[i]);
    if (tramp_guest_resume(guest, &core, "c", &core) != TRAMP_SIGILL)
        tramp_link_fail(&guest->link, "could not run the engine's own routine");
    return tramp_guest_word(guest, &core, system->result);
}

/* Puts a structure of words in the mailbox, and gives its address. */
static uint64_t post(tramp_guest *guest, const uint64_t words[6])
{
    put_words(&(writer){guest->engine.isa, guest->shared + TRAMP_RESIDENT_CODE}, words, 6);
    return guest->resident + TRAMP_RESIDENT_CODE;
}

void tramp_guest_munmap(tramp_guest *guest, uint64_t address, uint64_t size)
{
    if (tramp_guest_call(guest, TRAMP_SYSTEM_CALL, guest->target->system->munmap, (uint64_t[6]){address, size}) != 0)
        tramp_link_fail(&guest->link, "could not unmap memory");
}

bool tramp_guest_mmap(tramp_guest *guest, uint64_t address, uint64_t size, unsigned access, uint64_t offset,
                      bool replaces)
{
    const tramp_linux *system = guest->target->system;
    uint64_t arguments[6] = {address,
                             size,
                             access ? access | TRAMP_PAGE_READ : 0,
                             SHARED_MAPPING | (replaces ? FIXED_MAPPING : 0),
                             (uint64_t)guest->file,
                             offset};
    if (system->mmap_takes_block)
        arguments[0] = post(guest, arguments);
    uint64_t result = tramp_guest_call(guest, TRAMP_SYSTEM_CALL, system->mmap, arguments);
    /* An error is a small number of either sign, and so no page's address. */
    if (result != address && result % 4096 == 0)
        tramp_guest_munmap(guest, result, size);
    return result == address && !guest->link.failure.failed;
}

/* Until the mailbox is there, a block of arguments can only be put in memory through the stub. */
static bool map_mailbox(tramp_guest *guest, uint64_t scratch)
{
    const tramp_linux *system = guest->target->system;
    uint64_t address = guest->resident + TRAMP_RESIDENT_CODE;
    uint64_t arguments[6] = {address,
                             TRAMP_RESIDENT_SIZE - TRAMP_RESIDENT_CODE,
                             TRAMP_PAGE_READ | TRAMP_PAGE_WRITE,
                             SHARED_MAPPING | FIXED_MAPPING,
                             (uint64_t)guest->file,
                             TRAMP_RESIDENT_CODE};
    if (system->mmap_takes_block) {
        post(guest, arguments);
        const char *command = tramp_format(&guest->arena, "M%jx,%zx:", (uintmax_t)scratch, sizeof arguments);
        tramp_link_ask(&guest->link, command, guest->shared + TRAMP_RESIDENT_CODE, sizeof arguments);
        tramp_link_take_ok(&guest->link);
        arguments[0] = scratch;
    }
    return tramp_guest_call(guest, TRAMP_SYSTEM_CALL, system->mmap, arguments) == address;
}

/* The handler only halts. It never returns, since the engine puts the registers back itself. */
static bool catch_faults(tramp_guest *guest)
{
    const tramp_linux *system = guest->target->system;
    uint64_t stack = post(guest, (uint64_t[6]){guest->resident + SIGNAL_STACK, 0, TRAMP_RESIDENT_SIZE - SIGNAL_STACK});
    if (tramp_guest_call(guest, TRAMP_SYSTEM_CALL, system->sigaltstack, (uint64_t[6]){stack}) != 0)
        return false;
    uint64_t action = post(guest, (uint64_t[6]){guest->routines[TRAMP_HALT], system->handler_flags});
    /* SPARC has the size of a signal set one argument later than the others. */
    uint64_t arguments[6] = {TRAMP_SIGSEGV, action, 0, SIGNAL_SET_SIZE, SIGNAL_SET_SIZE};
    return tramp_guest_call(guest, TRAMP_SYSTEM_CALL, system->sigaction, arguments) == 0;
}

/* The stack that qemu made, and its page for returning from signals, would be memory that nobody had mapped. */
static bool clear_address_space(tramp_guest *guest, uint64_t sp)
{
    uint64_t crowded = guest->target->crowded_address;
    if (!crowded) {
        tramp_guest_munmap(guest, sp - sp % TRAMP_PAGE_SIZE - STACK_REACH, UINT64_C(2) * STACK_REACH);
        return true;
    }
    if (!tramp_guest_mmap(guest, guest->resident, TRAMP_RESIDENT_CODE, TRAMP_PAGE_EXECUTE, 0, false))
        return false;
    for (size_t i = 0; i < TRAMP_ROUTINES; i++)
        guest->routines[i] += guest->resident - crowded;
    tramp_guest_munmap(guest, crowded, TRAMP_RESIDENT_CODE);
    return true;
}

bool tramp_guest_settle(tramp_guest *guest)
{
    /* Until it has been asked for a description, the stub uses an old layout, and on ppc64 aborts at that. */
    tramp_link_ask(&guest->link, "qXfer:features:read:target.xml:0,1", NULL, 0);
    tramp_link_ask(&guest->link, "g", NULL, 0);
    if (!tramp_link_take_any(&guest->link) ||
        !tramp_link_take_bytes(&guest->link, guest->core.bytes, guest->target->core_size))
        return false;
    uint64_t sp = tramp_guest_word(guest, &guest->core, guest->engine.isa->sp);
    if (!map_mailbox(guest, sp) || !clear_address_space(guest, sp) || !catch_faults(guest))
        return tramp_link_fail(&guest->link, "refused a system call of the engine's");
    guest->rest_stale = true;
    tramp_guest_fetch_rest(guest);
    guest->first_core = guest->core;
    guest->first_rest = guest->rest;
    return !guest->link.failure.failed;
}

/* qemu 7.2's stub names only the signal, so it is delivered, and the handler's siginfo read. */
bool tramp_guest_fault_address(tramp_guest *guest, uint64_t *address)
{
    const tramp_isa *isa = guest->engine.isa;
    /* With sp on the signal stack already, qemu would go on down from there. */
    tramp_image core = guest->core;
    tramp_guest_set_word(guest, &core, isa->sp, 0);
    unsigned signal = tramp_guest_resume(guest, &core, "C0b", &core);
    uint64_t offset = tramp_guest_word(guest, &core, guest->target->system->arguments[1]) - guest->resident;
    size_t address_offset = isa->word_size == 8 ? 16 : 12;
    if (signal != TRAMP_SIGILL || offset > TRAMP_RESIDENT_SIZE - address_offset - isa->word_size)
        return tramp_link_fail(&guest->link, "could not tell where a fault was");
    *address = tramp_load(guest->shared + offset + address_offset, isa->word_size, isa->big_endian);
    return tramp_load(guest->shared + offset + FAULT_CODE, 4, isa->big_endian) <= LAST_FAULT_WITH_ADDRESS;
}
