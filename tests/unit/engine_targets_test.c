/* What engines must do for single targets: windows, delay slots, and instructions that an emulator gets wrong. */
#include "base/bytes.h"
#include "tests/unit/guests.h"

static tramp_stop run(guest *machine, const char *source)
{
    guest_write(machine, source);
    return guest_run(machine, NULL);
}

static void on_both_sparcs(void (*test)(guest *))
{
    guests_each("sparc32", test);
    guests_each("sparc64", test);
}

/* Gives the host's view of the first frame. */
static uint8_t *set_sparc_stack(guest *machine)
{
    uint64_t top = TRAMP_PAGE_SIZE - 256;
    *guest_register(machine, "o6") = GUEST_DATA + top - (machine->isa->word_size == 8 ? 2047 : 0);
    return machine->data + top;
}

static void sums_by_recursion(guest *machine)
{
    set_sparc_stack(machine);
    tramp_state before = machine->state;
    *guest_register(machine, "o0") = 20;
    tramp_stop stop = run(machine, "call 1f; nop; ba,a 3f; 1: save %sp, -192, %sp; subcc %i0, 0, %l3; be,a 2f; ta 3;"
                                   "call 1b; sub %i0, 1, %o0; add %o0, %l3, %l3; 2: ret; restore %l3, 0, %o0; 3:");
    CHECK_ON(machine, stop.kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *guest_register(machine, "o0"), 210);
    for (size_t i = tramp_isa_register(machine->isa, "l0")->word; i < machine->isa->pc; i++)
        CHECK_ON(machine, machine->state.word[i], before.word[i]);
}

TEST(windows_overflow_and_come_back)
{
    on_both_sparcs(sums_by_recursion);
}

static void refills_from_memory(guest *machine)
{
    size_t size = machine->isa->word_size;
    uint8_t *frame = set_sparc_stack(machine);
    uint64_t local = *guest_register(machine, "l2"), bad = 0;
    run(machine, "save %sp, -192, %sp; mov 9, %l1");
    CHECK_ON(machine, tramp_load(frame + 2 * size, size, true), 0);
    REQUIRE(machine->operations->spill_windows(machine->engine, &bad));
    CHECK_ON(machine, tramp_load(frame + 2 * size, size, true), local);
    CHECK_ON(machine, tramp_load(frame - 192 + size, size, true), 9);

    tramp_store(frame + 2 * size, size, true, 1234);
    guest_write(machine, "restore");
    machine->state.word[machine->isa->pc] = GUEST_CODE;
    CHECK_ON(machine, guest_resume(machine).kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *guest_register(machine, "l2"), 1234);

    *guest_register(machine, "o6") = *guest_register(machine, "i6") = GUEST_HOLE + (size == 8);
    CHECK_ON(machine, run(machine, "restore").kind, TRAMP_STOP_READ_FAULT);
    CHECK(!machine->operations->spill_windows(machine->engine, &bad), "%s spilled to nowhere", machine->label);
    CHECK_ON(machine, run(machine, "save %sp, -192, %sp; ta 3").kind, TRAMP_STOP_WRITE_FAULT);
}

TEST(spilled_windows_come_back_from_memory)
{
    on_both_sparcs(refills_from_memory);
}

static bool note_offset(void *context, uint64_t pc)
{
    *(uint64_t *)context = *(uint64_t *)context << 4 | ((pc - GUEST_CODE) / 4 + 1);
    return true;
}

static void follows_delay_slots(guest *machine)
{
    set_sparc_stack(machine);
    guest_write(machine, "cmp %g0, %g0; bne,a 1f; nop; be 1f; nop; nop; 1: call 2f; nop; ba,a 3f;"
                         "2: save %sp, -192, %sp; ret; restore; 3:");
    uint64_t trail = 0;
    tramp_stop stop = guest_run(machine, machine->steps ? &(tramp_watcher){note_offset, &trail} : NULL);
    CHECK_ON(machine, stop.pc, GUEST_CODE + machine->code_size);
    if (!machine->steps)
        return;
    CHECK_ON(machine, trail, 0x124578abc9);

    static const char *const branches[] = {"ba 1f", "be 1f", "be,a 1f", "call 1f", "jmp %o3", "bne 1f"};
    for (size_t i = 0; i < TRAMP_COUNT(branches); i++) {
        char source[128];
        snprintf(source, sizeof source, "cmp %%g0, %%g0; %s; ld [%%o0], %%o1; mov 1, %%o2; 1:", branches[i]);
        *guest_register(machine, "o0") = GUEST_HOLE;
        *guest_register(machine, "o2") = 0;
        *guest_register(machine, "o3") = GUEST_CODE + 16;
        CHECK_ON(machine, run(machine, source).pc, GUEST_CODE + 8);
        *guest_register(machine, "o0") = GUEST_DATA;
        CHECK_ON(machine, guest_resume(machine).pc, GUEST_CODE + 16);
        CHECK_ON(machine, *guest_register(machine, "o2"), i + 1 == TRAMP_COUNT(branches));
    }
}

TEST(delay_slots_are_watched_and_can_be_run_again)
{
    on_both_sparcs(follows_delay_slots);
}

static void runs_avx_or_names_qemu(guest *machine)
{
    tramp_state before = machine->state;
    size_t first = tramp_isa_register(machine->isa, "ymm0")->word;
    tramp_stop stop = run(machine, "nop; vorps ymm0, ymm1, ymm2");
    CHECK_ON(machine, stop.kind, machine->is_qemu ? TRAMP_STOP_TRAP : TRAMP_STOP_UNSUPPORTED);
    for (size_t i = first; i < first + 4 && machine->is_qemu; i++)
        CHECK_ON(machine, machine->state.word[i], before.word[i + 4] | before.word[i + 8]);
    if (!machine->is_qemu && CHECK_ON(machine, stop.pc, GUEST_CODE + 1))
        CHECK_CONTAINS(stop.reason, "--engine qemu");
}

TEST(avx_runs_on_qemu_only)
{
    guests_each("x86_64", runs_avx_or_names_qemu);
}

static void boxes_singles(guest *machine)
{
    const uint64_t boxed_two = 0xffffffff40000000, boxed_nan = 0xffffffff7fc00000;
    *guest_register(machine, "fa0") = 0x3ff0000000000000; /* 1.0, which as a single is not boxed */
    *guest_register(machine, "a0") = 0x40000000;
    const char *source = "fcvt.s.d fa1, fa0; fadd.s fa2, fa1, fa1; fmv.w.x fa3, a0; fmadd.s fa4, fa1, fa1, fa1;"
                         "fmv.s fa5, fa0; fcvt.d.s fa6, fa0; fcvt.d.s fa7, fa1; fadd.s fa0, fa1, fa0";
    CHECK_ON(machine, run(machine, source).kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *guest_register(machine, "fa2"), boxed_two);
    CHECK_ON(machine, *guest_register(machine, "fa3"), boxed_two);
    CHECK_ON(machine, *guest_register(machine, "fa4"), boxed_two);
    CHECK_ON(machine, *guest_register(machine, "fa5"), boxed_nan);
    CHECK_ON(machine, *guest_register(machine, "fa6"), 0x7ff8000000000000);
    CHECK_ON(machine, *guest_register(machine, "fa7"), 0x3ff0000000000000);
    CHECK_ON(machine, *guest_register(machine, "fa0"), boxed_nan);
}

TEST(singles_are_boxed_on_riscv)
{
    guests_each("riscv64", boxes_singles);
}

#define BOTH(kind) TRAMP_STOP_##kind, TRAMP_STOP_##kind
#define ONLY_QEMU TRAMP_STOP_UNSUPPORTED, TRAMP_STOP_TRAP

static const struct ending {
    const char *target, *source;
    tramp_stop_kind on_unicorn, on_qemu;
} endings[] = {
    {"x86_64", "vorps xmm0, xmm1, xmm2", ONLY_QEMU},
    {"x86_64", "mov eax, 7; xor edx, edx; xsave [rdi]; xrstor [rdi]", ONLY_QEMU},
    {"x86_64", "vmovaps zmm0, zmm1", BOTH(UNSUPPORTED)},
    {"x86_64", "retf", BOTH(UNSUPPORTED)},
    {"x86_64", "endbr64; popcnt rax, rbx; pshufb xmm0, xmm1; fxsave [rdi]; cmpxchg16b [rdi]", BOTH(TRAP)},
    {"x86_64", "mov ecx, 40; rep stosq", BOTH(TRAP)},
    {"x86_64", "int 0x80", BOTH(EXCEPTION)},
    {"x86_64", "sysenter", BOTH(EXCEPTION)},
    {"x86_64", "xor ecx, ecx; div rcx", BOTH(EXCEPTION)},
    {"x86_64", "int3", BOTH(ILLEGAL)},
    {"x86_64", "ud2", BOTH(ILLEGAL)},
    {"x86_64", ".byte 6", BOTH(ILLEGAL)},
    {"aarch64", "bti c; paciasp; autiasp; swpal x1, x2, [x0]; dc cvau, x0; ic ivau, x0; isb", BOTH(TRAP)},
    {"aarch64", "ptrue p0.b", BOTH(UNSUPPORTED)},
    {"aarch64", "retaa", BOTH(UNSUPPORTED)},
    {"aarch64", "brk 1", BOTH(ILLEGAL)},
    {"aarch64", ".long 0xffffffff", BOTH(ILLEGAL)},
    {"s390x", "lghi %r1, 7; exrl %r1, 1f; j 2f; 1: mvc 0(1, %r2), 64(%r2); 2:", BOTH(TRAP)},
    {"s390x", "exrl %r0, 1f; j 2f; 1: svc 1; 2:", BOTH(EXCEPTION)},
    {"s390x", "lghi %r4, 0; mvc 0(8, %r2), 0(%r4)", BOTH(READ_FAULT)},
    {"s390x", "lghi %r4, 0; mvc 0(8, %r4), 0(%r2)", BOTH(WRITE_FAULT)},
    {"s390x", "lghi %r4, 0; stmg %r6, %r15, 0(%r4)", BOTH(WRITE_FAULT)},
    {"s390x", ".short 0", BOTH(ILLEGAL)},
    {"ppc32", "ld 4, 0(3)", BOTH(ILLEGAL)},
    {"ppc32", "cmpdi 4, 0", BOTH(ILLEGAL)},
    {"ppc32", "li 4, 0; stmw 28, 0(4)", BOTH(WRITE_FAULT)},
    {"ppc32", "tweq 4, 4", BOTH(EXCEPTION)},
    {"ppc32", "twne 4, 4; lwsync; dcbst 0, 3; icbi 0, 3; isync", BOTH(TRAP)},
    {"ppc64", "trap", BOTH(ILLEGAL)},
    {"ppc64", ".long 0", BOTH(ILLEGAL)},
    {"ppc64le", "lxv 3, 0(3); mtvsrd 4, 5; addpcis 6, 0", BOTH(TRAP)},
    {"sparc32", ".word 0xd25a0000", BOTH(ILLEGAL)}, /* ldx */
    {"sparc32", "ld [%o0 + 1], %o1", BOTH(EXCEPTION)},
    {"sparc32", "unimp 4", BOTH(ILLEGAL)},
    {"sparc32", "flush %o0; stbar", BOTH(TRAP)},
    {"sparc64", "ldx [%o0 + 4], %o1", BOTH(EXCEPTION)},
    {"sparc64", "flushw; rd %pc, %o1; membar 15", BOTH(TRAP)},
    {"sparc64", "ta 5", BOTH(ILLEGAL)},
    {"riscv64", "sh1add a1, a2, a3", ONLY_QEMU},
    {"riscv64", "fence.i; fence", BOTH(TRAP)},
    {"riscv64", "ebreak", BOTH(ILLEGAL)},
    {"riscv64", ".short 0", BOTH(ILLEGAL)},
    {"riscv64", ".short 0x9c3c", BOTH(ILLEGAL)},
    {"loongarch64", "vld $vr0, $a0, 0", BOTH(UNSUPPORTED)},
    {"loongarch64", "break 0", BOTH(ILLEGAL)},
    {"loongarch64", ".long 0", BOTH(ILLEGAL)},
};

static void ends_as_listed(guest *machine)
{
    tramp_state before = machine->state;
    for (const struct ending *row = endings; row < endings + TRAMP_COUNT(endings); row++) {
        if (strcmp(row->target, machine->isa->name) != 0)
            continue;
        machine->state = before;
        memset(machine->data, 0, TRAMP_PAGE_SIZE);
        tramp_stop stop = run(machine, row->source);
        CHECK(stop.kind == (machine->is_qemu ? row->on_qemu : row->on_unicorn), "%s: '%s' stops as %d (%s)",
              machine->label, row->source, stop.kind, stop.reason ? stop.reason : "");
    }
}

TEST(unusual_instructions_end_a_run_in_the_right_way)
{
    guests_each(NULL, ends_as_listed);
}
