/* libtrampemit: a runtime's trampolines for every target, made on any host. */
#ifndef TRAMPEMIT_H
#define TRAMPEMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRAMP_ERROR_SIZE 128

/* An address in the guest, whatever the host's word size. */
typedef uint64_t tramp_addr;

/* A function, spelt out, since a cross emitter cannot read a guest's function descriptor. */
typedef struct tramp_function {
    tramp_addr pointer; /* what a C function pointer holds: the descriptor on ELFv1, elsewhere the entry */
    tramp_addr entry;   /* the first instruction */
    tramp_addr toc;     /* 64-bit PowerPC: its TOC. Zero for code that needs no TOC or entry register set up */
} tramp_function;

#endif
