/*
 * Mono's PowerPC stubs chose the short branch by the low 32 bits of the distance, so a target just past 4 GiB away
 * counted as near.
 *
 * @targets ppc64
 * @check --symbol stub --oracle mono/unbox --profile mono-3.2 --bind target=0x110080000
 * @fault short_branch: exit: it went to 0x10080000
 */
.include "powerpc.inc"

function stub
1:  addi r3, r3, 16
    plant short_branch, "b 1b + 0x80000", "lis r0, 0x1100; ori r0, r0, 0x8000; sldi r0, r0, 4; mtctr r0; bctr"
end stub
