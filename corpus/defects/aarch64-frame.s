/*
 * Three defects of 32-bit Arm stubs, on AArch64:
 * - Mono's frame was half an alignment too large.
 *   https://github.com/mono/mono/commit/c46e5f9eceb21761f2bceca0f6771fb97f2d239d
 * - .NET's stubs kept data below sp, where Linux gives no red zone. https://github.com/dotnet/runtime/pull/129398
 * - A push in .NET's prologue had no unwind annotation. https://github.com/dotnet/coreclr/pull/17292
 *
 * @targets aarch64
 * @check --symbol stub --oracle abi/function --bind helper=handler --require unwind
 * @fault odd_frame: stack-alignment: 8 bytes off
 * @fault below_sp: stack-bounds: below the stack pointer
 * @fault silent_push: unwind: caller's sp
 */
.include "faults.inc"
mocked handler

function stub
    .cfi_startproc
    plant below_sp, "stur x0, [sp, #-8]; ldur x1, [sp, #-8]", "mov x1, x0"
    stp x29, x30, [sp, #-16]!
    /* An annotation takes effect at the next instruction. */
    plant silent_push, , ".cfi_def_cfa_offset 16"
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa x29, 16
    plant odd_frame, "sub sp, sp, #40", "sub sp, sp, #48"
    bl handler
    mov sp, x29
    ldp x29, x30, [sp], #16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
    .cfi_endproc
end stub
