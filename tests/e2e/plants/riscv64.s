/* @targets riscv64 */
.include "faults.inc"
mocked fixup, method

.macro arguments integer, float
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \integer a\n, 8 * \n(sp)
    \float fa\n, 64 + 8 * \n(sp)
.endr
.endm

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault half_float: register: fa2 (an argument) was not preserved
 * @fault saved_float: register: fs0 (callee-saved)
 * @fault global_pointer: register: gp
 * @fault rounding: register: frm
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's s0
 * @fault undefined: unwind: return address undefined
 */
function resolve
    .cfi_startproc
    addi sp, sp, -144
    plant wrong_cfa, ".cfi_def_cfa_offset 128", ".cfi_def_cfa_offset 144"
    sd ra, 136(sp)
    plant wrong_link, ".cfi_offset ra, -16", ".cfi_offset ra, -8"
    sd s0, 128(sp)
    plant wrong_slot, ".cfi_offset s0, -8", ".cfi_offset s0, -16"
    addi s0, sp, 144
    plant undefined, ".cfi_undefined ra"
    arguments sd, fsd
    plant odd_frame, "addi sp, sp, -8; .cfi_adjust_cfa_offset 8"
    call fixup
    vary odd_frame, "addi sp, sp, 8; .cfi_adjust_cfa_offset -8"
    mv t1, a0
    plant saved_float, "fmv.d.x fs0, a0", "fmv.d.x ft0, a0"
    plant global_pointer, "mv gp, a0"
    plant rounding, "fsrmi 1"
    arguments ld, fld
    plant half_float, "flw fa2, 80(sp)"
    ld s0, 128(sp)
    .cfi_restore s0
    ld ra, 136(sp)
    .cfi_restore ra
    addi sp, sp, 144
    .cfi_def_cfa_offset 0
    plant returns, ret, "jr t1"
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault narrow_add: register: a0 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault too_new: cpu-level: needs rva22
 * @fault too_long: code-size: only 32 were reserved
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault into_caller: stack-bounds: into the caller's frame
 */
function unbox
    plant below_sp, "sd a0, -8(sp)"
    plant into_caller, "sd a0, 0(sp)"
    plant writes_object, "sd a1, 8(a0)"
    li t1, 0
    plant reads_null, "ld t1, 0(t1)"
    plant too_new, "sh1add t1, t1, t1"
    plant loops, "j ."
    vary too_long, ".rept 16; nop; .endr"
    plant narrow_add, "addiw a0, a0, 16", "addi a0, a0, 16"
    tail method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault no_call: call: it left without calling helper
 * @fault early_pop: stack-bounds: when a signal arrives, s1
 */
function transition
    addi sp, sp, -32
    sd s1, 16(sp)
    sd ra, 24(sp)
    mv s1, a0
    mv a0, sp
    ld t1, 0(s1)
    addi t2, sp, 32
    plant early_link, "sd a0, 0(s1)"
    sd t1, 0(sp)
    sd t2, 8(sp)
    sd a0, 0(s1)
    vary no_call, , "call fixup"
    plant spoilt, "sd zero, 8(sp)"
    ld t1, 0(sp)
    sd t1, 0(s1)
    ld ra, 24(sp)
    plant early_pop, "addi sp, sp, 32; ld s1, -16(sp)", "ld s1, 16(sp); addi sp, sp, 32"
    ret
end transition
