/* What differs between the two SPARC ABIs. */
.include "faults.inc"

.ifdef sparc64
    WORD = 8
    BIAS = 2047
    LEAST_FRAME = 176
    .register %g2, #scratch
    .register %g3, #scratch
.else
    WORD = 4
    BIAS = 0
    LEAST_FRAME = 96
.endif

/* ldn and stn, which the assembler knows, move a word of either size. */
