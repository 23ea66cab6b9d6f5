/*
 * Mono's PowerPC rgctx fetch put any slot's offset into a signed 16-bit displacement. On 32 bits, slot 24559 is the
 * first at 32768, which reads as -32768.
 *
 * @targets ppc32
 * @check --symbol stub --oracle mono/rgctx-fetch --profile mono-6.8 --set slot=24559 --bind generic=generic
 * @fault wrapped_offset: exit: it faulted, reading
 */
SLOT = 24559
DEPTH = 12
.include "powerpc-fetch.inc"
