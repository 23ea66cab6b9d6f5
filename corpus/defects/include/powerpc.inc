/* What differs between the three PowerPC ABIs. */
.include "faults.inc"

.ifdef ppc32
    WORD = 4
    LR_SLOT = 4
.else
    WORD = 8
    LR_SLOT = 16
.endif

.macro by_width name, narrow, wide
.macro \name first, second
.ifdef ppc32
    \narrow \first, \second
.else
    \wide \first, \second
.endif
.endm
.endm

by_width load, lwz, ld
by_width store, stw, std
by_width store_update, stwu, stdu
by_width compare, cmpwi, cmpdi

.ifdef ppc64le
    .abiversion 2
.endif

/* On ELFv1 a function's symbol is its descriptor. */
.ifdef ppc64
.purgem function
.purgem end
.macro function name
    .section .opd, "aw"
    .balign 8
    .globl \name
    .type \name, %function
\name:
    .quad .L.\name, .TOC.@tocbase, 0
    .text
.L.\name:
.endm

.macro end name
    .size \name, . - .L.\name
.endm
.endif
