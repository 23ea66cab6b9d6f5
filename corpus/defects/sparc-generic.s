/*
 * Two defects of Mono's SPARC generic trampoline: its V9 frame was 1608 bytes, 8 more than a multiple of 16, and its
 * 32-bit build used flushw, which a V8 CPU lacks.
 *
 * @targets sparc32 sparc64
 * @check --symbol stub --oracle mono/generic --profile mono-6.8 --set type=jit
 * @fault odd_frame on sparc64: stack-alignment: 8 bytes off
 * @fault flushw_on_v8 on sparc32: cpu-level: needs v9
 */
.include "sparc.inc"
mocked get_lmf_addr, handler

LMF = BIAS + LEAST_FRAME
REGISTERS = LMF + 6 * WORD
FLOATS = REGISTERS + 32 * WORD

.macro move_floats place, load
.ifdef sparc64
    .irp n, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
    .if \load
    ldd [\place + 4 * \n], %f\n
    .else
    std %f\n, [\place + 4 * \n]
    .endif
    .endr
.endif
.endm

function stub
    plant odd_frame, "save %sp, -1608, %sp", "save %sp, -1616, %sp"
    stn %g1, [%sp + REGISTERS + WORD]
    ldn [%g5 + 8], %l0
.ifdef sparc64
    flushw
.else
    plant flushw_on_v8, ".word 0x81580000", "ta 3"
.endif
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    stn %i\n, [%sp + REGISTERS + (8 + \n) * WORD]
    ldn [%fp + BIAS + \n * WORD], %l1
    stn %l1, [%sp + REGISTERS + (16 + \n) * WORD]
    ldn [%fp + BIAS + (8 + \n) * WORD], %l1
    stn %l1, [%sp + REGISTERS + (24 + \n) * WORD]
    .endr
    move_floats "%sp + FLOATS", 0

    call get_lmf_addr
     stn %l0, [%sp + LMF + 2 * WORD]
    mov %o0, %l2
    ldn [%l2], %l3
    stn %l3, [%sp + LMF]
    stn %l2, [%sp + LMF + WORD]
    stn %i7, [%sp + LMF + 3 * WORD]
    stn %fp, [%sp + LMF + 4 * WORD]
    ldn [%fp + BIAS + 14 * WORD], %l1
    stn %l1, [%sp + LMF + 5 * WORD]
    add %sp, LMF, %l1
    stn %l1, [%l2]

    add %sp, REGISTERS, %o0
    mov %i7, %o1
    call handler
     mov %l0, %o2
    stn %l3, [%l2]
    move_floats "%sp + FLOATS", 1
    ldn [%sp + REGISTERS + WORD], %g1
    jmp %o0
     restore
end stub
