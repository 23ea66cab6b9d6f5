/* @targets sparc32 sparc64 */
.include "sparc.inc"
mocked fixup, method

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault odd_frame on sparc64: stack-alignment: 8 bytes off
 * @fault no_float on sparc64: register: d30 (an argument)
 * @fault wrong_window: register: o1 (an argument)
 * @fault thread_pointer: register: g7 was not preserved
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's l0
 * @fault undefined: unwind: return address undefined
 */
FRAME = LEAST_FRAME + 128
FLOATS = BIAS + LEAST_FRAME

function resolve
    .cfi_startproc
    plant odd_frame, "save %sp, -FRAME - 8, %sp", "save %sp, -FRAME, %sp"
    .cfi_window_save
    plant wrong_cfa, , ".cfi_def_cfa_register %fp"
    plant wrong_link, ".cfi_register %o7, %i6", ".cfi_register %o7, %i7"
    plant wrong_slot, ".cfi_offset %l0, WORD"
    plant undefined, ".cfi_undefined %o7"
.ifdef sparc64
    .irp n, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
    std %f\n, [%sp + FLOATS + 4 * \n]
    .endr
.endif
    call fixup
     nop
.ifdef sparc64
    .irp n, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28
    ldd [%sp + FLOATS + 4 * \n], %f\n
    .endr
    vary no_float, , "ldd [%sp + FLOATS + 120], %f30"
.endif
    plant wrong_window, "mov %o0, %i1", "mov %o0, %o1"
    plant thread_pointer, ".word 0x8e100008 /* mov %o0, %g7 */"
    plant returns, ret, "jmp %o0"
     restore
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=48 --set instruction_limit=200
 * @fault short_header: register: o0 (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault needs_v9 on sparc32: cpu-level: needs v9
 * @fault needs_vis on sparc64: cpu-level: needs vis
 * @fault too_long: code-size: only 48 were reserved
 * @fault odd_sp: stack-alignment: alignment after this instruction
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault into_caller: stack-bounds: into the caller's frame
 * @fault early_pop: stack-bounds: when a signal arrives, o2
 * @fault save_area: stack-bounds: when a signal arrives, o1
 */
HOME = BIAS + 17 * WORD

function unbox
    plant odd_sp, "sub %sp, 4, %sp; add %sp, 4, %sp"
    plant below_sp, "stn %o0, [%sp + BIAS - WORD]"
    plant into_caller, "stn %o0, [%sp + BIAS + LEAST_FRAME]"
    plant save_area, "stn %o1, [%sp + BIAS]; ldn [%sp + BIAS], %o1", "stn %o1, [%sp + HOME]; ldn [%sp + HOME], %o1"
    sub %sp, LEAST_FRAME, %sp
    stn %o2, [%sp + HOME]
    plant early_pop, "add %sp, LEAST_FRAME, %sp; ldn [%sp + HOME - LEAST_FRAME], %o2", "add %sp, LEAST_FRAME, %sp"
    plant writes_object, "stn %o1, [%o0 + WORD]"
    plant reads_null, "ld [%g0], %g4"
    plant needs_v9, ".word 0x81580000 /* flushw */"
    plant needs_vis, ".word 0x83b00c00 /* fzero %f32 */"
    plant loops, "ba .; nop"
    vary too_long, ".rept 12; nop; .endr"
    ba method
     plant short_header, "add %o0, WORD, %o0", "add %o0, 2 * WORD, %o0"
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault wrong_argument: call: o0 (arg0) is wrong at the call to helper
 */
RECORD = BIAS - 16

function transition
    save %sp, -LEAST_FRAME - 16, %sp
    add %fp, RECORD, %l0
    ldn [%i0], %l1
    stn %l1, [%l0]
    plant early_link, "stn %l0, [%i0]"
    stn %fp, [%l0 + WORD]
    stn %l0, [%i0]
    call fixup
     plant wrong_argument, "mov %l1, %o0", "mov %l0, %o0"
    plant spoilt, "stn %g0, [%l0 + WORD]"
    stn %l1, [%i0]
    restore
    retl
     nop
end transition
