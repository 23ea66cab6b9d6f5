/*
 * One path of Mono on amd64 Windows adjusted the stack for another kind of callee than the one that it called.
 * https://github.com/mono/mono/pull/3412
 *
 * @targets x86_64
 * @check --symbol stub --oracle abi/function --bind helper=callee
 * @fault wrong_adjustment: stack-alignment: 8 bytes off
 */
.include "faults.inc"
mocked callee

function stub
    push %rbp
    mov %rsp, %rbp
    test $1, %dil
    jz 1f
    plant wrong_adjustment, "sub $40, %rsp", "sub $32, %rsp"
1:  call callee
    leave
    ret
end stub
