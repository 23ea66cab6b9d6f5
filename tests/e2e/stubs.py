"""AArch64 functions for tests that need some real verdict, whichever the target."""

FUNCTION = """
    .text
    .globl "{name}"
    .type "{name}", %function
"{name}":
    stp x29, x30, [sp, #-32]!
    stp x19, x20, [sp, #16]
    mov x19, #1
    ldp {restored}, [sp, #16]
    ldp x29, x30, [sp], #32
    ret
    .size "{name}", . - "{name}"
"""

SOUND = FUNCTION.format(name="sound", restored="x19, x20")
BROKEN = FUNCTION.format(name="broken", restored="x20, x19")
