/*
 * Mono's s390x generic trampoline made the LMF the head of the thread's list before it had stored the link to the
 * rest, so a stack walk from a signal could follow garbage. It also reported its code as starting where it ends.
 *
 * @targets s390x
 * @check --symbol stub --oracle mono/generic --profile mono-6.8 --set type=jit --require unwind
 * @fault early_link: lmf: linked before it was filled
 * @fault range_after_code: unwind: the code comes without unwind data
 */
.include "faults.inc"
mocked get_lmf_addr, handler, checkpoint

LMF = 160
REGISTERS = LMF + 88
FLOATS = LMF + 216
FRAME = LMF + 344

.macro describe directive:vararg
    vary range_after_code, , "\directive"
.endm

function stub
    describe .cfi_startproc
    lay %r15, -FRAME(%r15)
    describe .cfi_adjust_cfa_offset FRAME
    stmg %r2, %r14, REGISTERS + 16(%r15)
    .irp n, 6, 7, 14
    describe .cfi_rel_offset \n, REGISTERS + 8 * \n
    .endr
    .irp n, 0, 2, 4, 6, 8, 9, 10, 11, 12, 13, 14, 15
    std %f\n, FLOATS + 8 * \n(%r15)
    .endr
    la %r0, FRAME(%r15)
    stg %r0, REGISTERS + 120(%r15)
    stg %r0, LMF + 24(%r15)
    stg %r1, LMF + 16(%r15)
    stg %r14, LMF + 32(%r15)

    brasl %r14, get_lmf_addr
    lgr %r6, %r2
    stg %r6, LMF + 8(%r15)
    lg %r7, 0(%r6)
    la %r1, LMF(%r15)
    plant early_link, "stg %r1, 0(%r6); stg %r7, LMF(%r15)", "stg %r7, LMF(%r15); stg %r1, 0(%r6)"

    la %r2, REGISTERS(%r15)
    lg %r3, LMF + 32(%r15)
    lg %r4, LMF + 16(%r15)
    brasl %r14, handler
    stg %r7, 0(%r6)
    lgr %r6, %r2
    brasl %r14, checkpoint
    ltgr %r2, %r2
    jz 1f
    stg %r2, REGISTERS + 16(%r15)
    lgrl %r6, rethrow_variable

1:  lgr %r1, %r6
    .irp n, 0, 2, 4, 6
    ld %f\n, FLOATS + 8 * \n(%r15)
    .endr
    lmg %r2, %r15, REGISTERS + 16(%r15)
    describe .cfi_def_cfa_offset 160
    .irp n, 6, 7, 14
    describe .cfi_restore \n
    .endr
    br %r1
    describe .cfi_endproc
end stub
    vary range_after_code, ".cfi_startproc; .skip . - stub; .cfi_endproc"

variable rethrow_variable
