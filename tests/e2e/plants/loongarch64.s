/* @targets loongarch64 */
.include "faults.inc"
mocked fixup, method

.macro arguments integer, float
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \integer $a\n, $sp, 8 * \n
    \float $fa\n, $sp, 64 + 8 * \n
.endr
.endm

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault half_float: register: fa2 (an argument) was not preserved
 * @fault saved_float: register: fs0 (callee-saved)
 * @fault reserved_register: register: r21
 * @fault rounding: register: fcsr_control
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's fp
 * @fault undefined: unwind: return address undefined
 */
function resolve
    .cfi_startproc
    addi.d $sp, $sp, -144
    plant wrong_cfa, ".cfi_def_cfa_offset 128", ".cfi_def_cfa_offset 144"
    st.d $ra, $sp, 136
    plant wrong_link, ".cfi_offset 1, -16", ".cfi_offset 1, -8"
    st.d $fp, $sp, 128
    plant wrong_slot, ".cfi_offset 22, -8", ".cfi_offset 22, -16"
    addi.d $fp, $sp, 144
    plant undefined, ".cfi_undefined 1"
    arguments st.d, fst.d
    plant odd_frame, "addi.d $sp, $sp, -8; .cfi_adjust_cfa_offset 8"
    bl fixup
    vary odd_frame, "addi.d $sp, $sp, 8; .cfi_adjust_cfa_offset -8"
    move $t8, $a0
    plant saved_float, "movgr2fr.d $fs0, $a0", "movgr2fr.d $ft0, $a0"
    plant reserved_register, "move $r21, $a0"
    ori $t0, $zero, 0x100
    plant rounding, "movgr2fcsr $fcsr0, $t0"
    arguments ld.d, fld.d
    plant half_float, "fld.s $fa2, $sp, 80"
    ld.d $fp, $sp, 128
    .cfi_restore 22
    ld.d $ra, $sp, 136
    .cfi_restore 1
    addi.d $sp, $sp, 144
    .cfi_def_cfa_offset 0
    plant returns, ret, "jr $t8"
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault narrow_add: register: a0 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault system_call: exit: system call
 * @fault too_new: cpu-level: needs lsx
 * @fault too_long: code-size: only 32 were reserved
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault into_caller: stack-bounds: into the caller's frame
 */
function unbox
    plant below_sp, "st.d $a0, $sp, -8"
    plant into_caller, "st.d $a0, $sp, 0"
    plant writes_object, "st.d $a1, $a0, 8"
    move $t8, $zero
    plant reads_null, "ld.d $t8, $t8, 0"
    plant too_new, "vxor.v $vr8, $vr8, $vr8"
    plant loops, "b 0"
    plant system_call, "syscall 0"
    vary too_long, ".fill 8, 4, 0x03400000" /* nop */
    plant narrow_add, "addi.w $a0, $a0, 16", "addi.d $a0, $a0, 16"
    b method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault no_call: call: it left without calling helper
 * @fault early_pop: stack-bounds: when a signal arrives, s0
 */
function transition
    addi.d $sp, $sp, -32
    st.d $s0, $sp, 16
    st.d $ra, $sp, 24
    move $s0, $a0
    move $a0, $sp
    ld.d $t0, $s0, 0
    addi.d $t1, $sp, 32
    plant early_link, "st.d $a0, $s0, 0"
    st.d $t0, $sp, 0
    st.d $t1, $sp, 8
    st.d $a0, $s0, 0
    vary no_call, , "bl fixup"
    plant spoilt, "st.d $zero, $sp, 8"
    ld.d $t0, $sp, 0
    st.d $t0, $s0, 0
    ld.d $ra, $sp, 24
    plant early_pop, "addi.d $sp, $sp, 32; ld.d $s0, $sp, -16", "ld.d $s0, $sp, 16; addi.d $sp, $sp, 32"
    ret
end transition
