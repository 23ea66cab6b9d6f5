/*
 * Two stubs that must keep every register of their caller:
 * - HotSpot's safepoint stub kept 8 bytes of the upper sixteen vector registers. The upper eight stand for them here.
 *   https://github.com/openjdk/jdk/pull/8690
 * - The slow path of glibc's TLS descriptor stub saved no vector register at all (glibc bug 31372).
 *
 * @targets x86_64
 * @check --symbol stub --oracle abi/function --bind helper=slow_path
 *        --set "preserved=preserved rcx rdx rsi rdi r8-r11 xmm0-xmm15"
 * @fault half_upper_vectors: register: xmm8 (callee-saved) was not preserved: bytes 8..15 differ
 * @fault integers_only: register: xmm0 (an argument) was not preserved
 */
.include "faults.inc"
mocked slow_path

function stub
    .irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
    .endr
    sub $264, %rsp
.ifndef integers_only
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 * \n(%rsp)
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    vary half_upper_vectors, "movsd %xmm\n, 16 * \n(%rsp)", "movaps %xmm\n, 16 * \n(%rsp)"
    .endr
.endif
    call slow_path
.ifndef integers_only
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \n(%rsp), %xmm\n
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    vary half_upper_vectors, "movsd 16 * \n(%rsp), %xmm\n", "movaps 16 * \n(%rsp), %xmm\n"
    .endr
.endif
    add $264, %rsp
    .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx
    pop %\register
    .endr
    ret
end stub
