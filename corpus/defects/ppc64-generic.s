/*
 * Three defects of Mono's PowerPC generic trampoline:
 * - It left 32 bytes for the parameter area where ELFv1 asks for 64, so a callee may overwrite the saved r0 to r3.
 * - It linked the LMF before it had stored the method, sp and pc.
 * - It did not look for a pending exception, and jumped to the handler's null result when a static constructor threw.
 *   https://github.com/mono/mono/issues/7396
 *
 * @targets ppc64
 * @check --symbol stub --oracle mono/generic --profile mono-6.8 --set type=jit
 * @fault small_parameter_area: call: regs.r3 is wrong at the call to handler
 * @fault early_link: lmf: linked before it was filled
 * @fault no_checkpoint: exit: it faulted, reading 0x0
 */
.include "powerpc.inc"
mocked get_lmf_addr, handler, checkpoint

    vary small_parameter_area, "REGISTERS = 80", "REGISTERS = 112"
LMF = REGISTERS + 256
FLOATS = LMF + 344
FRAME = FLOATS + 104

.macro move_row operation, first, last, place
    number = \first
    .rept \last - \first + 1
    \operation number, \place + 8 * (number - \first)(r1)
    number = number + 1
    .endr
.endm

function stub
    stdu r1, -FRAME(r1)
    move_row std, 0, 31, REGISTERS
    move_row std, 14, 31, (LMF + 56)
    move_row stfd, 14, 31, (LMF + 200)
    move_row stfd, 1, 13, FLOATS
    mflr r29

    bl get_lmf_addr
    nop
    mr r30, r3
    std r30, LMF + 8(r1)
    ld r31, 0(r30)
    std r31, LMF(r1)
    addi r6, r1, LMF
    plant early_link, "std r6, 0(r30)"
    addi r3, r1, FRAME
    std r3, LMF + 24(r1)
    ld r5, REGISTERS(r1)
    std r5, LMF + 16(r1)
    std r29, LMF + 32(r1)
    vary early_link, , "std r6, 0(r30)"

    addi r3, r1, REGISTERS
    mr r4, r29
    bl handler
    nop
    std r31, 0(r30)
    mr r30, r3
.ifndef no_checkpoint
    bl checkpoint
    nop
    cmpdi r3, 0
    beq 1f
    std r3, REGISTERS + 24(r1)
    lis r30, rethrow_variable@ha
    ld r30, rethrow_variable@l(r30)
.endif

1:  ld r0, 0(r30)
    ld r2, 8(r30)
    mtctr r0
    mtlr r29
    move_row lfd, 1, 13, FLOATS
    move_row ld, 3, 11, (REGISTERS + 24)
    move_row ld, 29, 31, (REGISTERS + 232)
    addi r1, r1, FRAME
    bctr
end stub

variable rethrow_variable
