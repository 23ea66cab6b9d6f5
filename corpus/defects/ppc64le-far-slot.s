/*
 * libglvnd's ppc64le dispatch stubs failed from index 4096, whose offset overflows a signed 16-bit displacement.
 * Here the table is an rgctx array, and slot 12272 has that index. https://github.com/NVIDIA/libglvnd/pull/169
 *
 * @targets ppc64le
 * @check --symbol stub --oracle mono/rgctx-fetch --profile mono-6.8 --set slot=12272 --bind generic=generic
 * @fault wrapped_offset: exit: it faulted, reading
 */
SLOT = 12272
DEPTH = 11
.include "powerpc-fetch.inc"
