/* The versions that a report and --version state. */
#ifndef TRAMP_EMULATE_VERSIONS_H
#define TRAMP_EMULATE_VERSIONS_H

#include "base/arena.h"

/* Of trampcheck, the engines and the disassembler. A null engine is the usual one. */
tramp_strings tramp_versions(tramp_arena *arena, const tramp_strings *engines);

#endif
