/*
 * Mono on ppc64le called through the count register without the callee's address in r12, from which an ELFv2 function
 * works out its TOC. https://github.com/dotnet/runtime/pull/98923
 *
 * @targets ppc64le
 * @check --symbol stub --oracle abi/function --bind helper=callee
 * @fault other_register: linkage: r12 does not hold the entry address of helper
 */
.include "powerpc.inc"
mocked neighbour, callee

function stub
    mflr r0
    std r0, 16(r1)
    stdu r1, -32(r1)
    std r2, 24(r1)
    lis r11, callee@ha
    plant other_register, "addi r11, r11, callee@l; mtctr r11", "addi r12, r11, callee@l; mtctr r12"
    bctrl
    ld r2, 24(r1)
    addi r1, r1, 32
    ld r0, 16(r1)
    mtlr r0
    blr
end stub
