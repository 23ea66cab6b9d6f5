/* The guest's memory for one case: what is mapped, and what each byte should hold. */
#ifndef TRAMP_ORACLES_MOCK_WORLD_H
#define TRAMP_ORACLES_MOCK_WORLD_H

#include "corpus/symbol_map.h"
#include "emulate/engine.h"
#include "oracles/mock/noise.h"
#include "oracles/spec/scope.h"
#include "trampcheck_provider.h"

enum { TRAMP_MOST_REGIONS = 512 };

/* Whole pages. */
typedef struct tramp_region {
    uint64_t address, size;
    unsigned access;  /* of enum tramp_page_access */
    const char *name; /* null for a page of code, or of the subject */
    const char *rule; /* that a stray store here breaks; null for the usual one */
    const tramp_layout_type *layout;
    uint64_t origin;    /* the address that offsets in messages count from */
    tramp_range in_use; /* what every round compares; the rest waits for a thorough one */
    bool refreshed;     /* `in_use` gets fresh noise in each round */
    bool reprotected;   /* this round has given it another access */
    uint8_t *image;     /* what it should hold */
    uint8_t *live;      /* the engine's */
    uint8_t *seen;      /* `live` before the instruction that is being watched */
} tramp_region;

/* An engine and what is mapped in it. It outlives a world, since mapping is slow and neighbouring cases are alike. */
typedef struct tramp_machine {
    tramp_engine *engine;
    struct tramp_mapping {
        uint64_t address, size;
        unsigned access;
        uint8_t *view;
    } mappings[TRAMP_MOST_REGIONS];
    size_t mapping_count;
} tramp_machine;

typedef struct tramp_world {
    tramp_arena *arena;
    const tramp_isa *isa;
    const tramp_noise *noise;
    uint64_t key;
    const tramp_subject *subject;
    tramp_symbol_map symbols;
    const tramp_symbol *stub;

    tramp_region **regions;
    size_t region_count;
    tramp_region *stack; /* its origin is the caller's stack pointer, with the bias added */
    tramp_range thread;  /* its own storage, which is mapped where it is touched; the thread pointer is its middle */
    tramp_region *recent;
    uint64_t next_free;
    tramp_machine *machine; /* the one that holds all of it, or null */
    bool reprotected;       /* some region is */
    const char *trouble;    /* why it cannot be loaded */

    struct tramp_undo *undo; /* what this round has changed in the images */
    size_t undo_count, undo_capacity;
} tramp_world;

static inline uint64_t tramp_thread_pointer(const tramp_world *world)
{
    return world->thread.address + world->thread.size / 2;
}

static inline const tramp_symbol *tramp_world_symbol_at(const tramp_world *world, uint64_t address)
{
    return tramp_symbol_at(&world->symbols, world->subject, address);
}

/* Building. All addresses that it hands out are a function of the calls before. */

/* Free address space, well clear of the subject and of all that was placed before. Zero if there is none. */
uint64_t tramp_world_place(tramp_world *world, uint64_t size);
/* On a 64-bit target, what is placed next starts at a multiple of 4 GiB: its high half is new, and its low half zero.
 */
void tramp_world_leap(tramp_world *world);
/* Pages of noise, from `address` on. */
tramp_region *tramp_world_add(tramp_world *world, const char *name, uint64_t address, uint64_t size);
/* The page at an address, made if need be from the subject's bytes, with traps around its code. */
tramp_region *tramp_world_page(tramp_world *world, uint64_t address, unsigned access);
/* Bytes that every round starts with. */
void tramp_world_plant(tramp_world *world, uint64_t address, const uint8_t *bytes, size_t size, unsigned access);
void tramp_world_plant_word(tramp_world *world, uint64_t address, uint64_t value);

/* Running. */

/* Makes a machine hold this world as a round starts with it. False, with `trouble`, if it cannot. */
bool tramp_world_load(tramp_world *world, tramp_machine *machine);
/* After a fault: adds the subject's page there, or deepens the stack. False if the fault is real. */
bool tramp_world_supply(tramp_world *world, uint64_t address);

tramp_region *tramp_world_search(tramp_world *world, uint64_t address);
static inline tramp_region *tramp_world_find(tramp_world *world, uint64_t address)
{
    return address - world->recent->address < world->recent->size ? world->recent : tramp_world_search(world, address);
}

/* Gives how many of the bytes are mapped. */
size_t tramp_world_read(tramp_world *world, uint64_t address, bool from_image, uint8_t *bytes, size_t size);
/* Changes both what is there and what should be, until tramp_world_rewind. `size` is 8 at most. */
bool tramp_world_write(tramp_world *world, uint64_t address, const uint8_t *bytes, size_t size);
/* Takes what is there as what should be, until tramp_world_rewind. */
void tramp_world_accept(tramp_world *world, uint64_t address, size_t size);
void tramp_world_rewind(tramp_world *world);
/* Changes the access of the region at an address, until the round restores it. False if the engine cannot. */
bool tramp_world_protect(tramp_world *world, uint64_t address, unsigned access);
bool tramp_world_restore_access(tramp_world *world);

/* Whether a byte is the subject's own variable, of which a contract says nothing. */
bool tramp_world_is_private(const tramp_world *world, uint64_t address);

static inline uint64_t tramp_page_of(uint64_t address)
{
    return address & ~(uint64_t)(TRAMP_PAGE_SIZE - 1);
}

#endif
