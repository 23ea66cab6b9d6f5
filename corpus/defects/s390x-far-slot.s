/*
 * Mono's s390x rgctx fetch put any slot's offset into a signed 20-bit displacement. Slot 196588 is the first at
 * 2^19, which reads as -2^19.
 *
 * @targets s390x
 * @check --symbol stub --oracle mono/rgctx-fetch --profile mono-6.8 --set slot=196588 --bind generic=generic
 * @fault wrapped_offset: exit: it faulted, reading
 */
.include "faults.inc"
mocked generic

function stub
    ltg %r1, 56(%r2)
    jz 1f
    .rept 15
    ltg %r1, 0(%r1)
    jz 1f
    .endr
    plant wrapped_offset, "ltg %r1, -0x80000(%r1)", "agfi %r1, 0x80000; ltg %r1, 0(%r1)"
    jz 1f
    lgr %r2, %r1
    br %r14
1:  lgfi %r1, 196588
    jg generic
end stub
