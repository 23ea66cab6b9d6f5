/* An engine's list of guest mappings, and the host's view of them. */
#ifndef TRAMP_EMULATE_MAPPINGS_H
#define TRAMP_EMULATE_MAPPINGS_H

#include "emulate/engine.h"

typedef struct tramp_guest_mapping {
    uint64_t address, size;
    uint8_t *bytes;
    unsigned access;
    unsigned installed; /* the access that the emulator has for it */
    bool retired;       /* unmapped, but kept until the next run in case it is mapped again */
    bool rewritten;     /* the emulator may hold translations of its earlier contents */
} tramp_guest_mapping;

/* A zeroed list is empty. Its owner frees `items`, which move when one is added. */
typedef struct tramp_guest_mappings {
    tramp_guest_mapping *items;
    size_t count, capacity;
} tramp_guest_mappings;

/* Whether a range is whole pages that fit in `address_bits` and overlap no mapping. */
bool tramp_mappings_have_room(const tramp_guest_mappings *list, uint64_t address, uint64_t size, unsigned address_bits);
/* Null if the host has no memory. */
tramp_guest_mapping *tramp_mappings_add(tramp_guest_mappings *list, uint64_t address, uint64_t size);

/* The mapping that holds an address, and the one that is exactly a range. Null if there is none. */
tramp_guest_mapping *tramp_mappings_at(const tramp_guest_mappings *list, uint64_t address);
tramp_guest_mapping *tramp_mappings_whole(const tramp_guest_mappings *list, uint64_t address, uint64_t size);

/* The host's view of a guest byte that allows `access`, good to the end of its page. Null if there is none. */
uint8_t *tramp_mappings_view(const tramp_guest_mappings *list, uint64_t address, unsigned access);
/* Copies up to TRAMP_LONGEST_INSTRUCTION executable bytes, pads them with zeros, and gives their number. */
size_t tramp_mappings_fetch(const tramp_guest_mappings *list, uint64_t address, uint8_t *bytes);

#endif
