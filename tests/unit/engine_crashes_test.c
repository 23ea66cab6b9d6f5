/* Code that would crash Unicorn ends as a stop, and data that looks like such code is left alone. */
#include "tests/unit/guests.h"

#include <string.h>

#define ILLEGAL TRAMP_STOP_ILLEGAL, TRAMP_STOP_ILLEGAL
#define RUNS TRAMP_STOP_TRAP, TRAMP_STOP_TRAP
#define ONLY_QEMU TRAMP_STOP_UNSUPPORTED, TRAMP_STOP_TRAP

static const struct hazard {
    const char *target, *source;
    unsigned offset; /* of the instruction at which Unicorn stops */
    tramp_stop_kind on_unicorn, on_qemu;
} hazards[] = {
    /* Branches and moves on a register, with the reserved conditions 0 and 4. */
    {"sparc64", "nop; .word 0x00ca4002", 4, ILLEGAL},
    {"sparc64", "nop; .word 0x28ca4002", 4, ILLEGAL},
    {"sparc64", "nop; .word 0x957a4009", 4, ILLEGAL},
    {"sparc64", "nop; .word 0x85aa50c4", 4, ILLEGAL},
    {"sparc64", "ba 1f; .word 0x957a4009; 1:", 4, ILLEGAL},
    {"sparc64", "brz %o1, 1f; movrz %o1, %o1, %o2; 1: fmovrdz %o1, %f4, %f2", 12, RUNS},
    {"sparc64", "nop; .word 0x18c2404a", 4, TRAMP_STOP_UNSUPPORTED, TRAMP_STOP_UNSUPPORTED}, /* cwbleu */
    /* Branches in delay slots. */
    {"sparc32", "cmp %g0, 0; bne 1f; bn 1f; nop; 1:", 8, ONLY_QEMU},
    {"sparc64", "cmp %g0, 0; bne 1f; bn,a 1f; nop; 1:", 8, ONLY_QEMU},
    {"sparc64", "cmp %g0, 0; bne 1f; ba 1f; nop; 1:", 8, ONLY_QEMU},
    {"sparc64", "cmp %g0, 0; bne 1f; be,a 1f; nop; 1:", 8, ONLY_QEMU},
    {"sparc64", "rd %pc, %o1; jmp %o1 + 12; bn,a 1f; nop; nop; 1:", 8, ONLY_QEMU},
    {"sparc64", "cmp %g0, 0; bne 1f; ba,a 1f; nop; 1:", 16, RUNS},
    {"sparc64", "cmp %g0, 0; bne 1f; be 1f; nop; 1:", 16, RUNS},
    {"sparc64", "cmp %g0, 0; ba,a 1f; bne 2f; 1: ba 2f; nop; 2:", 20, RUNS},
    /* Far transfers through a register, and locks on what cannot be locked. */
    {"x86_64", "nop; .byte 0xff, 0xdf", 1, ILLEGAL},
    {"x86_64", "nop; .byte 0x48, 0xff, 0xe9", 1, ILLEGAL},
    {"x86_64", "nop; .byte 0xf0; cmp [rdi], eax", 1, ILLEGAL},
    {"x86_64", "nop; .byte 0x66, 0xf0; cmpsb", 1, ILLEGAL},
    {"x86_64", "nop; .byte 0xf0; bts eax, ecx", 1, ILLEGAL},
    {"x86_64", "lock bts dword ptr [rdi], 1; lock not byte ptr [rdi]; lock xadd [rdi], eax", 12, RUNS},
    {"x86_64", "mov eax, 0xdfff; mov al, 0xf0; cmp [rdi], eax", 9, RUNS},
    /* Unallocated operations on half-precision numbers. */
    {"aarch64", "nop; .long 0x0ef9ea8f", 4, ILLEGAL},
    {"aarch64", "nop; .long 0x5ef8f820", 4, ILLEGAL},
    {"aarch64", "nop; .long 0x0ef9f820", 4, ILLEGAL},
    {"aarch64", ".arch armv8.2-a+fp16; fabs v0.4h, v1.4h; frecpx h0, h1", 8, RUNS},
};

static void check_hazard(guest *machine, const struct hazard *row)
{
    uint8_t before[64];
    memcpy(before, machine->code, sizeof before);
    tramp_stop stop = guest_run(machine, NULL);
    CHECK(stop.kind == (machine->is_qemu ? row->on_qemu : row->on_unicorn) &&
              (machine->is_qemu || stop.pc == GUEST_CODE + row->offset),
          "%s: '%s' stops as %d at %#llx (%s)", machine->label, row->source, stop.kind, (unsigned long long)stop.pc,
          stop.reason ? stop.reason : "");
    if (stop.kind == TRAMP_STOP_UNSUPPORTED && !machine->is_qemu)
        CHECK_CONTAINS(stop.reason, "--engine qemu");
    CHECK(memcmp(before, machine->code, sizeof before) == 0, "%s: '%s' has changed", machine->label, row->source);
}

static void stops_at_hazards(guest *machine)
{
    tramp_state start = machine->state;
    for (const struct hazard *row = hazards; row < hazards + TRAMP_COUNT(hazards); row++) {
        if (strcmp(row->target, machine->isa->name) != 0)
            continue;
        guest_write(machine, row->source);
        /* The second run finds the block translated. */
        for (int i = 0; i < 2; i++) {
            machine->state = start;
            check_hazard(machine, row);
        }
    }
}

TEST(instructions_that_crash_the_translator_end_as_stops)
{
    guests_each(NULL, stops_at_hazards);
}

static void reads_its_own_bytes(guest *machine)
{
    guest_write(machine, "rd %pc, %o1; ba,a 1f; .word 0x00ca4002; 1: lduw [%o1 + 8], %o2");
    CHECK_ON(machine, guest_run(machine, NULL).kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *guest_register(machine, "o2"), 0x00ca4002);

    /* A fast engine runs nothing of a block that it bars. */
    guest_write(machine, "rd %pc, %o1; lduw [%o1 + 8], %o2; .word 0x08ca4002");
    CHECK_ON(machine, guest_run(machine, NULL).kind, TRAMP_STOP_ILLEGAL);
    if (machine->steps)
        CHECK_ON(machine, *guest_register(machine, "o2"), 0x08ca4002);
}

TEST(the_guest_reads_such_an_instruction_unchanged)
{
    guests_each("sparc64", reads_its_own_bytes);
}

static void resumes_misaligned(guest *machine)
{
    guest_write(machine, "nop; nop");
    guest_run(machine, NULL);
    for (uint64_t pc = GUEST_CODE + 1; pc < GUEST_CODE + 4 && !machine->is_qemu; pc++) {
        machine->state.word[machine->isa->pc] = pc;
        tramp_stop stop = guest_resume(machine);
        CHECK_ON(machine, stop.kind, TRAMP_STOP_EXCEPTION);
        CHECK_ON(machine, stop.pc, pc);
    }
}

TEST(a_run_that_starts_at_a_misaligned_address_is_an_exception)
{
    guests_each("sparc32", resumes_misaligned);
    guests_each("sparc64", resumes_misaligned);
}

static void uses_a_special_space(guest *machine)
{
    if (machine->is_qemu)
        return;
    guest_write(machine, "ldstuba [%o0] 0xeb, %o1");
    CHECK_ON(machine, guest_run(machine, NULL).kind, TRAMP_STOP_UNSUPPORTED);
    guest_write(machine, "ldstuba [%o0] 0x80, %o1");
    CHECK_ON(machine, guest_run(machine, NULL).kind, TRAMP_STOP_TRAP);
}

TEST(a_narrow_access_to_a_doubleword_address_space_is_unsupported)
{
    guests_each("sparc64", uses_a_special_space);
}
