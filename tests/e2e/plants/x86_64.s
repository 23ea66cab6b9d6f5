/* @targets x86_64 */
.include "faults.inc"
property 0xc0000002, 1 /* IBT */
mocked fixup, method

/*
 * @check --symbol resolve --oracle abi/resolver --bind helper=fixup --require unwind
 * @fault no_pad: landing-pad: the entry is not a landing pad
 * @fault no_inner_pad: landing-pad: an indirect branch arrives here
 * @fault no_call: exit: it should call helper
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault odd_vector: stack-alignment: needs 16-byte alignment
 * @fault half_vector: register: xmm7 (an argument) was not preserved: bytes 8..15
 * @fault no_count: register: al (an argument)
 * @fault narrow: register: rbx (callee-saved) was not preserved: bytes 4..7
 * @fault backwards: call: df is changed
 * @fault returns: exit: it should jump to target
 * @fault wrong_cfa: unwind: caller's sp
 * @fault wrong_link: unwind: caller's return address
 * @fault wrong_slot: unwind: caller's rbx
 * @fault undefined: unwind: return address undefined
 */
.macro each_argument operation
    slot = 128
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    \operation %\register
    slot = slot + 8
    .endr
.endm
.macro save register
    mov \register, slot(%rsp)
.endm
.macro restore register
    mov slot(%rsp), \register
.endm

function resolve
    .cfi_startproc
    plant no_pad, nop, endbr64
    push %rbx
    .cfi_adjust_cfa_offset 8
    plant wrong_slot, ".cfi_offset %rbx, -8", ".cfi_offset %rbx, -16"
    sub $192, %rsp
    plant wrong_cfa, ".cfi_adjust_cfa_offset 184", ".cfi_adjust_cfa_offset 192"
    each_argument save
    mov %eax, %ebx
    plant wrong_link, ".cfi_offset %rip, -16"
    plant undefined, ".cfi_undefined %rip"
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 * \n(%rsp)
    .endr
    plant odd_vector, "movaps 8(%rsp), %xmm8"
    lea 1f(%rip), %r11
    jmp *%r11
1:  plant no_inner_pad, nop, endbr64
    plant backwards, std
    plant odd_frame, "push %rax; .cfi_adjust_cfa_offset 8"
    vary no_call, "mov $0x1000, %eax", "call fixup"
    vary odd_frame, "pop %rcx; .cfi_adjust_cfa_offset -8"
    mov %rax, %r11
    .irp n, 0, 1, 2, 3, 4, 5, 6
    movaps 16 * \n(%rsp), %xmm\n
    .endr
    plant half_vector, "movsd 112(%rsp), %xmm7", "movaps 112(%rsp), %xmm7"
    each_argument restore
    vary no_count, , "mov %ebx, %eax"
    plant narrow, "mov 192(%rsp), %ebx", "mov 192(%rsp), %rbx"
    add $200, %rsp
    .cfi_def_cfa_offset 8
    .cfi_restore %rbx
    plant returns, ret, "jmp *%r11"
    .cfi_endproc
end resolve

/*
 * @check --symbol unbox --oracle mono/unbox --profile mono-6.8 --bind target=method
 *        --set reserved=32 --set instruction_limit=200
 * @fault short_header: register: rdi (arg0) is wrong
 * @fault writes_object: memory: object.lock was changed
 * @fault reads_null: exit: it faulted, reading
 * @fault loops: exit: it never left
 * @fault too_new: cpu-level: needs x86-64-v2
 * @fault too_long: code-size: only 32 were reserved
 * @fault past_red_zone: stack-bounds: below the stack pointer
 * @fault into_caller: stack-bounds: into the caller's frame
 */
function unbox
    endbr64
    plant past_red_zone, "mov %rdi, -136(%rsp)", "mov %rdi, -128(%rsp)"
    plant into_caller, "mov %rdi, 8(%rsp)"
    plant writes_object, "mov %rsi, 8(%rdi)"
    plant reads_null, "mov 0, %rax"
    plant too_new, "popcnt %rdi, %rax"
    plant loops, "jmp ."
    vary too_long, ".nops 32, 1"
    plant short_header, "add $8, %rdi", "add $16, %rdi"
    jmp method
end unbox

/*
 * @check --symbol transition --oracle transition.json --bind helper=fixup
 * @fault early_link: lmf: linked before it was filled
 * @fault spoilt: lmf: spoilt while it was still linked
 * @fault wrong_argument: call: rdi (arg0) is wrong at the call to helper
 * @fault early_pop: stack-bounds: when a signal arrives, rbx
 */
function transition
    endbr64
    sub $168, %rsp
    mov %rbx, 16(%rsp)
    mov %rdi, %rbx
    mov (%rbx), %rax
    mov %rax, (%rsp)
    plant early_link, "mov %rsp, (%rbx)"
    lea 176(%rsp), %rax
    mov %rax, 8(%rsp)
    mov %rsp, (%rbx)
    plant wrong_argument, "lea 8(%rsp), %rdi", "mov %rsp, %rdi"
    call fixup
    plant spoilt, "mov %rax, 8(%rsp)"
    mov (%rsp), %rax
    mov %rax, (%rbx)
    plant early_pop, "add $168, %rsp; mov -152(%rsp), %rbx", "mov 16(%rsp), %rbx; add $168, %rsp"
    ret
end transition
