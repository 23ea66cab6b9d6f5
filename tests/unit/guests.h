/* The same small programs in every target's assembly language, and engines to run them on. */
#ifndef TRAMP_TESTS_GUESTS_H
#define TRAMP_TESTS_GUESTS_H

#include "emulate/engine.h"
#include "tests/unit/unit.h"

/* Each works on two registers, an address and a value, and is followed by traps. */
typedef enum guest_program {
    GUEST_LOAD,
    GUEST_STORE,
    GUEST_ADD_THREE, /* in three instructions */
    GUEST_SPIN,
    GUEST_JUMP,
    GUEST_EXIT, /* the system call, which is its last instruction */
    GUEST_PRIVILEGED,
    GUEST_ATOMIC,  /* adds one to the word at the address */
    GUEST_COMPARE, /* the value becomes 1 if the first double at the address is less than the second, and else 0 */
    GUEST_MIX,     /* moves data between all kinds of register, and sets flags */
    GUEST_PROGRAMS
} guest_program;

typedef struct guest_dialect {
    const tramp_isa *isa;
    const char *assembler; /* a command */
    const char *address, *value;
    const char *programs[GUEST_PROGRAMS];
} guest_dialect;

/* Null past the last. */
const guest_dialect *guest_dialect_at(size_t index);
const guest_dialect *guest_dialect_of(const char *target);

enum { GUEST_CODE = 0x20000000, GUEST_DATA = 0x30000000, GUEST_HOLE = 0x38000000, GUEST_LIMIT = 300 };

/* An open engine with a page of code and a page of data, and a state with seeded values and sp inside the data. */
typedef struct guest {
    const guest_dialect *dialect;
    const tramp_isa *isa;
    tramp_engine *engine;
    const tramp_engine_operations *operations;
    bool steps, is_qemu;
    char label[64];
    uint8_t *code, *data;
    size_t code_size;
    tramp_state state;
} guest;

/* Runs a test on each engine, in each mode, for one target or with null for all. */
void guests_each(const char *target, void (*test)(guest *));
bool guest_open(guest *machine, const guest_dialect *dialect, const char *engine, tramp_engine_mode mode);

void guest_write(guest *machine, const char *source);
void guest_choose(guest *machine, guest_program program);
/* The word of the state that holds a register. */
uint64_t *guest_register(guest *machine, const char *name);
/* Starts afresh at the code, or goes on from the state, and leaves the final state in `state`. */
tramp_stop guest_run(guest *machine, const tramp_watcher *watcher);
tramp_stop guest_resume(guest *machine);

#define CHECK_ON(machine, actual, expected) \
    guest_equal(machine, (uint64_t)(actual), (uint64_t)(expected), __FILE__, __LINE__, #actual)
bool guest_equal(const guest *machine, uint64_t actual, uint64_t expected, const char *file, unsigned line,
                 const char *what);

#endif
