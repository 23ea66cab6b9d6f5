/*
 * A forward branch on a rare path of Mono's amd64 monitor stub was never resolved. Here it is the branch to an rgctx
 * fetch's slow path, and keeps a displacement of zero.
 * https://github.com/mono/mono/commit/2e59e73e247e8a2a85ef94211c783980a2ef746c
 *
 * @targets x86_64
 * @check --symbol stub --oracle mono/rgctx-fetch --profile mono-6.8 --set slot=0 --bind generic=generic
 * @fault unresolved: exit: it faulted, reading 0x8
 */
.include "faults.inc"
mocked generic

function stub
    mov 56(%rdi), %rax
    test %rax, %rax
    plant unresolved, "jz . + 2", "jz 1f"
    mov 8(%rax), %rax
    test %rax, %rax
    jz 1f
    ret
1:  call generic
    .byte 4
    .4byte 0
end stub
