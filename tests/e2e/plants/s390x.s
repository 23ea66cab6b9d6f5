/* @targets s390x */
.include "faults.inc"
mocked fixup, method

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault odd_frame: stack-alignment: 4 bytes off
 * @fault callees_area: register: f0 (an argument)
 * @fault half_vector: register: v31 (an argument) was not preserved
 * @fault saved_float: register: f8 (callee-saved)
 * @fault thread_pointer: register: a0 was not preserved
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's r6
 * @fault undefined: unwind: return address undefined
 */
function resolve
    .cfi_startproc
    stmg %r2, %r15, 16(%r15)
    plant wrong_slot, ".cfi_offset %r6, -104", ".cfi_offset %r6, -112"
    plant wrong_link, ".cfi_offset %r14, -40", ".cfi_offset %r14, -48"
    plant odd_frame, "aghi %r15, -4; .cfi_adjust_cfa_offset 4"
    aghi %r15, -320
    plant wrong_cfa, ".cfi_adjust_cfa_offset 160", ".cfi_adjust_cfa_offset 320"
    plant callees_area, "std %f0, 128(%r15)", "std %f0, 160(%r15)"
    plant undefined, ".cfi_undefined %r14"
    std %f2, 168(%r15)
    std %f4, 176(%r15)
    std %f6, 184(%r15)
    vstm %v24, %v31, 192(%r15)
    brasl %r14, fixup
    lgr %r1, %r2
    plant saved_float, "ldgr %f8, %r2", "ldgr %f7, %r2"
    plant thread_pointer, "sar %a0, %r2", "sar %a2, %r2"
    vlm %v24, %v30, 192(%r15)
    plant half_vector, "vleg %v31, 304(%r15), 0", "vl %v31, 304(%r15)"
    vary callees_area, "ld %f0, 128(%r15)", "ld %f0, 160(%r15)"
    ld %f2, 168(%r15)
    ld %f4, 176(%r15)
    ld %f6, 184(%r15)
    vary odd_frame, "lmg %r2, %r15, 340(%r15)", "lmg %r2, %r15, 336(%r15)"
    .cfi_def_cfa_offset 160
    plant returns, "br %r14", "br %r1"
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault narrow_add: register: r2 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault too_new: cpu-level: needs z13
 * @fault too_long: code-size: only 32 were reserved
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault back_chain: stack-bounds: into the caller's frame
 */
function unbox
    plant below_sp, "stg %r2, -8(%r15)"
    plant back_chain, "stg %r2, 0(%r15)", "stg %r2, 8(%r15)"
    plant writes_object, "stg %r3, 8(%r2)"
    plant reads_null, "lg %r1, 0"
    plant too_new, "vzero %v16"
    plant loops, "j ."
    vary too_long, ".rept 8; nop; .endr"
    plant narrow_add, "ahi %r2, 16", "aghi %r2, 16"
    jg method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault no_call: call: it left without calling helper
 * @fault early_pop: stack-bounds: when a signal arrives, r13
 */
function transition
    stg %r14, 112(%r15)
    lgr %r0, %r15
    aghi %r15, -184
    stg %r13, 176(%r15)
    lgr %r13, %r2
    la %r2, 160(%r15)
    mvc 0(8, %r2), 0(%r13)
    plant early_link, "stg %r2, 0(%r13)"
    stg %r0, 8(%r2)
    stg %r2, 0(%r13)
    vary no_call, , "brasl %r14, fixup"
    plant spoilt, "stg %r13, 168(%r15)"
    mvc 0(8, %r13), 160(%r15)
    plant early_pop, "aghi %r15, 184; lg %r13, -8(%r15)", "lg %r13, 176(%r15); aghi %r15, 184"
    lg %r14, 112(%r15)
    br %r14
end transition
