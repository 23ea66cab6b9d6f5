/* An rgctx fetch of SLOT, which lies 32 KiB into the array at DEPTH. */
.include "powerpc.inc"
mocked generic

function stub
    mr r11, r3
    load r4, 6 * WORD + 8(r11)
    .rept DEPTH
    compare r4, 0
    beq 1f
    load r4, 0(r4)
    .endr
    compare r4, 0
    beq 1f
    plant wrapped_offset, "load r3, -0x8000(r4)", "addis r4, r4, 1; load r3, -0x8000(r4)"
    compare r3, 0
    bnelr
1:  li r0, SLOT
    b generic
end stub
