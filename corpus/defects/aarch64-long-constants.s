/*
 * With tagged pointers, Mono's arm64 constants took four instructions each, and a stub no longer passed the test of
 * its size. Here the room was worked out for three. https://github.com/mono/mono/pull/18195
 *
 * @targets aarch64
 * @check --symbol stub --oracle mono/static-rgctx --profile mono-6.8 --bind target=method
 *        --set context=0xb400007f12345678 --set reserved=16
 * @fault four_instructions: code-size: takes 20 bytes, and only 16 were reserved
 */
.include "faults.inc"
mocked method

function stub
.ifdef four_instructions
    movz x15, #0x5678
    movk x15, #0x1234, lsl #16
    movk x15, #0x007f, lsl #32
    movk x15, #0xb400, lsl #48
    b method
.else
    ldr x15, 1f
    b method
1:  .8byte 0xb400007f12345678
.endif
end stub
