/* @targets aarch64 */
.include "faults.inc"
property 0xc0000000, 1 /* BTI */
mocked fixup, method

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault jump_pad: landing-pad: the entry is not a landing pad
 * @fault wrong_jump: landing-pad: does not accept a jump through this register
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault half_vector: register: q2 (an argument) was not preserved
 * @fault no_result_address: register: x8 (an argument)
 * @fault saved_float: register: d8 (callee-saved)
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's x29
 * @fault undefined: unwind: return address undefined
 */
function resolve
    .cfi_startproc
    plant jump_pad, "bti j", "bti c"
    stp x29, x30, [sp, #-224]!
    plant wrong_cfa, ".cfi_def_cfa_offset 208", ".cfi_def_cfa_offset 224"
    plant wrong_slot, ".cfi_offset x29, -216", ".cfi_offset x29, -224"
    plant wrong_link, ".cfi_offset x30, -224", ".cfi_offset x30, -216"
    mov x29, sp
    plant undefined, ".cfi_undefined x30"
    stp x0, x1, [sp, #16]
    stp x2, x3, [sp, #32]
    stp x4, x5, [sp, #48]
    stp x6, x7, [sp, #64]
    str x8, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
    plant odd_frame, "sub sp, sp, #8; .cfi_adjust_cfa_offset 8"
    bl fixup
    vary odd_frame, "add sp, sp, #8; .cfi_adjust_cfa_offset -8"
    mov x16, x0
    plant saved_float, "fmov d8, x0", "mov v8.d[1], x0"
    ldp q0, q1, [sp, #96]
    plant half_vector, "ldp d2, d3, [sp, #128]", "ldp q2, q3, [sp, #128]"
    ldp q4, q5, [sp, #160]
    ldp q6, q7, [sp, #192]
    vary no_result_address, , "ldr x8, [sp, #80]"
    ldp x0, x1, [sp, #16]
    ldp x2, x3, [sp, #32]
    ldp x4, x5, [sp, #48]
    ldp x6, x7, [sp, #64]
    ldp x29, x30, [sp], #224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    mov x9, x16
    plant wrong_jump, "br x9"
    plant returns, ret, "br x16"
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault narrow_add: register: x0 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault too_new: cpu-level: needs armv8.1
 * @fault too_long: code-size: only 32 were reserved
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault into_caller: stack-bounds: into the caller's frame
 */
function unbox
    bti c
    plant below_sp, "stur x0, [sp, #-8]"
    plant into_caller, "str x0, [sp]"
    plant writes_object, "str x1, [x0, #8]"
    mov x16, #0
    plant reads_null, "ldr x16, [x16]"
    plant too_new, "sqrdmlah v16.4s, v17.4s, v18.4s"
    plant loops, "b ."
    vary too_long, ".rept 8; nop; .endr"
    plant narrow_add, "add w0, w0, #16", "add x0, x0, #16"
    b method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault no_call: call: it left without calling helper
 * @fault early_pop: stack-bounds: when a signal arrives, x19
 */
function transition
    bti c
    sub sp, sp, #32
    stp x19, x30, [sp, #16]
    mov x19, x0
    mov x0, sp
    ldr x9, [x19]
    add x10, sp, #32
    plant early_link, "str x0, [x19]"
    stp x9, x10, [sp]
    str x0, [x19]
    vary no_call, , "bl fixup"
    plant spoilt, "str xzr, [sp, #8]"
    ldr x9, [sp]
    str x9, [x19]
    ldr x30, [sp, #24]
    plant early_pop, "add sp, sp, #32; ldur x19, [sp, #-16]", "ldr x19, [sp, #16]; add sp, sp, #32"
    ret
end transition
