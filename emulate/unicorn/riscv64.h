/* What the two files for RISC-V on Unicorn share. */
#ifndef TRAMP_EMULATE_UNICORN_RISCV64_H
#define TRAMP_EMULATE_UNICORN_RISCV64_H

#include "emulate/unicorn/machine.h"

/* Where CPURISCVState has the FP registers. */
enum { RISCV_CPU_FPR = 256 };

bool tramp_riscv64_needs_boxing(const uint8_t *bytes);
/* The target's `before_step`. */
void tramp_riscv64_box(tramp_machine *machine, uint64_t pc);

#endif
