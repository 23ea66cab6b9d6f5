/*
 * Mono's s390x stubs ended in a relative branch whatever the distance. It holds 32 bits of halfwords, so a target
 * 8 GiB further away gave the same instruction as a near one. https://github.com/mono/mono/pull/20852
 *
 * @targets s390x
 * @check --symbol stub --oracle mono/static-rgctx --profile mono-3.2 --set context=0x1234 --bind target=0x210100000
 * @fault cut_distance: exit: it went to 0x10100000
 */
.include "faults.inc"

function stub
    lghi %r9, 0x1234
    plant cut_distance, "jg stub + 0x100000", "llihf %r1, 2; iilf %r1, TEXT + 0x100000; br %r1"
end stub
