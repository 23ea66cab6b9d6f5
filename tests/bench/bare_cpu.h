/* Unicorn with one hook, for exceptions. */
#ifndef TRAMP_TESTS_BENCH_BARE_CPU_H
#define TRAMP_TESTS_BENCH_BARE_CPU_H

#include "emulate/engine.h"

typedef struct bare_cpu bare_cpu;

/* For the same target as a Unicorn engine. It lives as long as the arena. */
bare_cpu *bare_cpu_open(tramp_arena *arena, tramp_engine *like);
uint8_t *bare_cpu_map(bare_cpu *cpu, uint64_t address, uint64_t size, unsigned access);
void bare_cpu_quicken_stores(bare_cpu *cpu);
/* Whether it stopped at the trap at `exit`. */
bool bare_cpu_run(bare_cpu *cpu, const tramp_state *state, uint64_t exit);

#endif
