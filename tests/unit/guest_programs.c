/* The programs of guests.h, in the order of its list. */
#include "emulate/isa/aarch64.h"
#include "emulate/isa/loongarch64.h"
#include "emulate/isa/ppc.h"
#include "emulate/isa/riscv64.h"
#include "emulate/isa/s390x.h"
#include "emulate/isa/sparc.h"
#include "emulate/isa/x86_64.h"
#include "tests/unit/guests.h"

#define THRICE(line) line ";" line ";" line

#define PPC(load, store, reserve, conditional, more)                                                              \
    "r3", "r4",                                                                                                   \
    {                                                                                                             \
        load " 4, 0(3)", store " 4, 0(3)", THRICE("addi 4, 4, 1"), "1: b 1b", "mtctr 3; bctr", "li 0, 1; sc",     \
            "mfmsr 4", "1: " reserve " 4, 0, 3; addi 4, 4, 1; " conditional " 4, 0, 3; bne 1b",                   \
            "lfd 1, 0(3); lfd 2, 8(3); li 4, 1; fcmpu 6, 1, 2; blt 6, 1f; li 4, 0; 1:",                           \
            "addc. 5, 6, 7; mflr 8; mtctr 9; stvx 7, 0, 3; lwz 10, 4(3); vor 9, 20, 21; stfd 13, 16(3); lwz 11, " \
            "20(3);" more                                                                                         \
    }

#define SPARC(load, store, trap, more)                                                                         \
    "o0", "o1",                                                                                                \
    {                                                                                                          \
        load " [%o0], %o1", store " %o1, [%o0]", THRICE("add %o1, 1, %o1"), "1: ba 1b; nop", "jmp %o0; nop",   \
            "mov 1, %g1; ta " trap, ".word 0x93500000" /* rd %wim, or rdpr %tpc */,                            \
            load " [%o0], %o1; add %o1, 1, %o1;" store " %o1, [%o0]",                                          \
            "ldd [%o0], %f0; ldd [%o0 + 8], %f2; fcmpd %f0, %f2; mov 0, %o1; fbl,a 1f; mov 1, %o1; 1:",        \
            "subcc %l1, %i2, %g3; rd %y, %l4; wr %g5, %y; st %f9, [%o0]; ld [%o0], %o2; fmovs %f20, %f7;" more \
    }

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long programs go on in a second string */
static const guest_dialect dialects[] = {
    {&tramp_isa_s390x,
     "llvm-mc-14 -triple=s390x -mcpu=z15",
     "r2",
     "r3",
     {"lg %r3, 0(%r2)", "stg %r3, 0(%r2)", THRICE("aghi %r3, 1"), "1: j 1b", "br %r2", "svc 1", "ptlb",
      "1: lg %r3, 0(%r2); la %r4, 1(%r3); csg %r3, %r4, 0(%r2); jne 1b",
      "ld %f0, 0(%r2); ld %f2, 8(%r2); lghi %r3, 1; cdbr %f0, %f2; jl 1f; lghi %r3, 0; 1:",
      "ear %r4, %a7; sar %a9, %r5; vst %v19, 0(%r2); lmg %r6, %r7, 0(%r2); vlr %v3, %v28; lgdr %r8, %f11; algr %r9, "
      "%r10"}},
    {&tramp_isa_ppc32, "llvm-mc-14 -triple=powerpc",
     PPC("lwz", "stw", "lwarx", "stwcx.", "stmw 28, 32(3); lmw 24, 16(3)")},
    {&tramp_isa_ppc64, "llvm-mc-14 -triple=powerpc64",
     PPC("ld", "std", "ldarx", "stdcx.", "xxswapd 5, 40; mfvsrd 12, 17")},
    {&tramp_isa_ppc64le, "llvm-mc-14 -triple=powerpc64le",
     PPC("ld", "std", "ldarx", "stdcx.", "xxswapd 5, 40; mfvsrd 12, 17")},
    {&tramp_isa_sparc32, "llvm-mc-14 -triple=sparc", SPARC("ld", "st", "0x10", "addx %g0, 0, %l7")},
    {&tramp_isa_sparc64, "llvm-mc-14 -triple=sparcv9",
     SPARC("ldx", "stx", "0x6d", "fmovd %f40, %f50; movl %xcc, 1, %l7")},
    {&tramp_isa_x86_64,
     "llvm-mc-14 -triple=x86_64 -x86-asm-syntax=intel",
     "rdi",
     "rsi",
     {"mov rsi, [rdi]", "mov [rdi], rsi", THRICE("inc rsi"), "spin: jmp spin", "jmp rdi", "mov eax, 60; syscall", "hlt",
      "lock inc qword ptr [rdi]", "movsd xmm0, [rdi + 8]; xor esi, esi; comisd xmm0, [rdi]; seta sil",
      "movups [rdi], xmm9; mov rbx, [rdi + 8]; movq xmm3, rbp; pxor xmm12, xmm5; mov r11, rdx; xor eax, eax; tzcnt r8, "
      "rax; lzcnt r9, r10; std; sub rcx, r13"}},
    {&tramp_isa_aarch64,
     "llvm-mc-14 -triple=aarch64 -mattr=+v8.8a,+sve,+mte",
     "x0",
     "x1",
     {"ldr x1, [x0]", "str x1, [x0]", THRICE("add x1, x1, 1"), "1: b 1b", "br x0", "mov x8, 93; svc 0",
      "mrs x1, sctlr_el1", "1: ldxr x1, [x0]; add x1, x1, 1; stxr w2, x1, [x0]; cbnz w2, 1b",
      "ldp d0, d1, [x0]; fcmp d0, d1; cset x1, mi",
      "str q17, [x0]; ldp x2, x3, [x0]; fmov d9, x20; mrs x4, nzcv; msr tpidr_el0, x5; subs x6, x7, x30"}},
    {&tramp_isa_riscv64,
     "llvm-mc-19 -triple=riscv64 -mattr=+m,+a,+f,+d,+c,+zba,+zbb,+v",
     "a0",
     "a1",
     {"ld a1, 0(a0)", "sd a1, 0(a0)", THRICE("addi a1, a1, 1"), "1: j 1b", "jr a0", "li a7, 93; ecall",
      "csrr a1, mstatus", "1: lr.d a1, (a0); addi a1, a1, 1; sc.d a2, a1, (a0); bnez a2, 1b",
      "fld ft0, 0(a0); fld ft1, 8(a0); flt.d a1, ft0, ft1",
      "fsd fs3, 0(a0); ld t2, 0(a0); fmv.d.x fa5, s7; frflags t4; fsrmi 3; mul s2, t5, gp"}},
    {&tramp_isa_loongarch64,
     "llvm-mc-19 -triple=loongarch64 -mattr=+d",
     "a0",
     "a1",
     {"ld.d $a1, $a0, 0", "st.d $a1, $a0, 0", THRICE("addi.d $a1, $a1, 1"), "1: b 1b", "jr $a0",
      "ori $a7, $zero, 93; syscall 0", "csrrd $a1, 0",
      "1: ll.d $a1, $a0, 0; addi.d $a1, $a1, 1; sc.d $a1, $a0, 0; beqz $a1, 1b",
      "fld.d $fa0, $a0, 0; fld.d $fa1, $a0, 8; fcmp.clt.d $fcc3, $fa0, $fa1; movcf2gr $a1, $fcc3",
      "fst.d $fs3, $a0, 0; ld.d $t2, $a0, 0; movgr2fr.d $ft9, $s4; movcf2gr $t5, $fcc2"}},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const guest_dialect *guest_dialect_at(size_t index)
{
    return index < TRAMP_COUNT(dialects) ? &dialects[index] : NULL;
}

const guest_dialect *guest_dialect_of(const char *target)
{
    const guest_dialect *dialect = dialects;
    while (strcmp(dialect->isa->name, target) != 0)
        dialect++;
    return dialect;
}
