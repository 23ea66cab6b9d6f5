/* A subject's unwind data, read by libdw. */
#ifndef TRAMP_ORACLES_RULES_CFI_H
#define TRAMP_ORACLES_RULES_CFI_H

#include "oracles/run/round.h"

#include <elfutils/libdw.h>

typedef struct tramp_cfi tramp_cfi;

/* It lives as long as the arena. Sections that libdw cannot read cover no address. */
tramp_cfi *tramp_cfi_open(tramp_arena *arena, const tramp_isa *isa, const tramp_subject *subject);
/* The rules for an address, good until the next call. Null if there are none. */
Dwarf_Frame *tramp_cfi_frame(tramp_cfi *cfi, uint64_t pc);

typedef enum tramp_location_kind {
    TRAMP_LOCATION_VALUE,
    TRAMP_LOCATION_MEMORY,
    TRAMP_LOCATION_REGISTER, /* by its DWARF number */
    TRAMP_LOCATION_UNREADABLE,
    TRAMP_LOCATION_UNKNOWN /* it takes an operation or a register that is not known here */
} tramp_location_kind;

typedef struct tramp_location {
    tramp_location_kind kind;
    uint64_t number;
} tramp_location;

/* Works out a DWARF expression on the machine as it is now. */
tramp_location tramp_cfi_locate(tramp_round *round, const Dwarf_Op *operations, size_t count, uint64_t cfa);
/* The narrowest register with that number, or null. */
const tramp_register *tramp_cfi_register(const tramp_isa *isa, uint64_t number);

#endif
