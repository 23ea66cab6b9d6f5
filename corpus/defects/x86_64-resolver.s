/*
 * Defects of Mono's amd64 trampolines, on a stub that has only what they need:
 * - It kept 8 bytes of each 16-byte argument register. https://github.com/mono/mono/pull/5764
 * - It saved r11 below rsp, on Windows, which has no red zone. https://github.com/mono/mono/issues/7324
 * - It had no unwind data, so an abort inside it could not be handled. https://github.com/mono/mono/pull/1929
 *
 * @targets x86_64
 * @check --symbol stub --oracle abi/resolver --bind helper=fixup --set red_zone=0 --require unwind
 * @fault half_vectors: register: xmm0 (an argument) was not preserved: bytes 8..15 differ
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault no_unwind_data: unwind: the code comes without unwind data
 */
.include "faults.inc"
mocked fixup

.macro describe directive:vararg
    vary no_unwind_data, , "\directive"
.endm

function stub
    describe .cfi_startproc
    plant below_sp, "mov %r11, -8(%rsp)"
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    describe .cfi_adjust_cfa_offset 8
    .endr
    sub $128, %rsp
    describe .cfi_adjust_cfa_offset 128
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vary half_vectors, "movsd %xmm\n, 16 * \n(%rsp)", "movaps %xmm\n, 16 * \n(%rsp)"
    .endr
    call fixup
    mov %rax, %r11
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vary half_vectors, "movsd 16 * \n(%rsp), %xmm\n", "movaps 16 * \n(%rsp), %xmm\n"
    .endr
    add $128, %rsp
    describe .cfi_adjust_cfa_offset -128
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    describe .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    describe .cfi_endproc
end stub
