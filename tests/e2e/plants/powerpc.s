/* @targets ppc32 ppc64 ppc64le */
.include "powerpc.inc"
.machine power9
mocked fixup, method

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault short_float: register: f1 (an argument)
 * @fault no_vector: register: v2 (an argument)
 * @fault no_flag on ppc32: register: cr_bit6 (an argument)
 * @fault saved_field: register: cr2 (callee-saved)
 * @fault no_toc on ppc64: linkage: r2 does not hold the TOC of target
 * @fault to_descriptor on ppc64: linkage: the descriptor of target
 * @fault no_entry on ppc64le: linkage: r12 does not hold the entry address of target
 * @fault no_chain: linkage: the back chain does not lead to the caller's frame
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's r31
 * @fault undefined: unwind: return address undefined
 */
FRAME = 496
.macro move_arguments integer, float, vector
    .irp n, 3, 4, 5, 6, 7, 8, 9, 10
    \integer r\n, 384 + 8 * \n(r1)
    .endr
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
    \float f\n, 296 + 8 * \n(r1)
    .endr
    .irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
    li r0, 80 + 16 * \n
    \vector v\n, r1, r0
    .endr
    li r0, 112
.endm

function resolve
    .cfi_startproc
    mflr r0
    store r0, LR_SLOT(r1)
    plant wrong_link, ".cfi_offset 65, 0", ".cfi_offset 65, LR_SLOT"
    store_update r1, -FRAME(r1)
    plant wrong_cfa, ".cfi_def_cfa_offset FRAME - 16", ".cfi_def_cfa_offset FRAME"
    store r31, FRAME - 8(r1)
    plant wrong_slot, ".cfi_offset 31, -16", ".cfi_offset 31, -8"
    mfcr r31
    plant undefined, ".cfi_undefined 65"
    move_arguments store, stfd, stvx
    stvx v2, r1, r0
    stfd f1, 304(r1)
    plant no_chain, "store r1, 0(r1)"
    plant odd_frame, "addi r1, r1, -8; .cfi_adjust_cfa_offset 8"
    bl fixup
    nop
    vary odd_frame, "addi r1, r1, 8; .cfi_adjust_cfa_offset -8"
.ifdef ppc64
    vary no_toc, , "ld r2, 8(r3)"
    vary to_descriptor, , "ld r3, 0(r3)"
.endif
    mtctr r3
    plant no_entry, "mr r12, r31", "mr r12, r3"
    move_arguments load, lfd, lvx
    vary no_vector, , "lvx v2, r1, r0"
    plant short_float, "lfs f1, 304(r1)", "lfd f1, 304(r1)"
    vary no_flag, , "mtcrf 0x40, r31"
    plant saved_field, "crnot 8, 8", "crnot 20, 20"
    load r31, FRAME - 8(r1)
    .cfi_restore 31
    addi r1, r1, FRAME
    .cfi_def_cfa_offset 0
    load r0, LR_SLOT(r1)
    mtlr r0
    plant returns, blr, bctr
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault short_header: register: r3 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault too_new on ppc64 ppc64le: cpu-level: needs power9
 * @fault needs_vectors on ppc32: cpu-level: needs altivec
 * @fault too_long: code-size: only 32 were reserved
 * @fault below_sp on ppc32: stack-bounds: below the stack pointer
 * @fault past_red_zone on ppc64 ppc64le: stack-bounds: below the stack pointer
 * @fault back_chain: stack-bounds: into the caller's frame
 */
function unbox
.ifdef ppc32
    plant below_sp, "stw r3, -4(r1)"
.else
    plant past_red_zone, "std r3, -296(r1)", "std r3, -288(r1)"
.endif
    plant back_chain, "store r3, 0(r1)", "store r3, LR_SLOT(r1)"
    plant writes_object, "store r4, WORD(r3)"
    plant reads_null, "lwz r0, 0(0)"
    plant too_new, "cnttzw r0, r3"
    plant needs_vectors, "vor v0, v1, v1"
    plant loops, "b ."
    vary too_long, ".rept 8; nop; .endr"
    plant short_header, "addi r3, r3, WORD", "addi r3, r3, 2 * WORD"
    b method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault no_call: call: it left without calling helper
 * @fault early_pop: stack-bounds: when a signal arrives, r31
 */
function transition
    mflr r0
    store r0, LR_SLOT(r1)
    mr r4, r1
    store_update r1, -FRAME(r1)
    store r31, 128(r1)
    mr r31, r3
    addi r3, r1, 112
    load r0, 0(r31)
    store r0, 0(r3)
    plant early_link, "store r3, 0(r31)"
    store r4, WORD(r3)
    store r3, 0(r31)
    vary no_call, , "bl fixup; nop"
    plant spoilt, "store r31, 112 + WORD(r1)"
    load r0, 112(r1)
    store r0, 0(r31)
    plant early_pop, "addi r1, r1, FRAME; load r31, 128 - FRAME(r1)", "load r31, 128(r1); addi r1, r1, FRAME"
    load r0, LR_SLOT(r1)
    mtlr r0
    blr
end transition
