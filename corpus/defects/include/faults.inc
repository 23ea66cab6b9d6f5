/* Macros for assembly in which `--defsym NAME=1` switches on one fault. docs/rules.md describes the annotations. */

TEXT = 0x10000000 /* where the code is linked */

/* The faulty code and its repair. The first instruction of the faulty code is the guilty one. */
.macro plant name, wrong, right
.ifdef \name
guilty: \wrong
.else
    \right
.endif
.endm

/* The same, where the guilty instruction is elsewhere or there is none. */
.macro vary name, wrong, right
.ifdef \name
    \wrong
.else
    \right
.endif
.endm

.macro function name
    .text
    .balign 8
    .globl \name
    .type \name, %function
\name:
.endm

.macro end name
    .size \name, . - \name
.endm

/* Functions to bind to roles. They never run. */
.macro mocked names:vararg
.irp name, \names
    function \name
    .fill 4, 4, 0
    end \name
.endr
.endm

.macro variable name
    .data
    .balign 8
    .globl \name
    .type \name, %object
\name:
    .8byte 0
    .size \name, 8
.endm

/* A GNU property, such as the one that asks for BTI or IBT. */
.macro property type, bits
    .section .note.gnu.property, "a"
    .balign 8
    .4byte 4, 16, 5
    .asciz "GNU"
    .4byte \type, 4, \bits, 0
.endm

.ifdef debug_frame
    .cfi_sections .debug_frame
.endif
