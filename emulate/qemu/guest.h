/* The inside of the qemu engine: what its shared files and those of the instruction sets give each other. */
#ifndef TRAMP_EMULATE_QEMU_GUEST_H
#define TRAMP_EMULATE_QEMU_GUEST_H

#include "emulate/qemu/link.h"
#include "emulate/screen.h"

typedef struct tramp_guest tramp_guest;

/*
 * Registers travel in two images. The core is what the GDB stub reads and writes. It leaves out or garbles many wide
 * and special registers, so routines that are resident in the guest move those, the rest, through shared memory.
 */
enum { TRAMP_IMAGE_SIZE = 1152 };

typedef struct tramp_image {
    uint8_t bytes[TRAMP_IMAGE_SIZE];
} tramp_image;

/* Where a row of the state's words lies in an image. A table of them ends with a zero count. */
typedef struct tramp_field {
    uint16_t word, offset;
    uint8_t size, count, word_step, step, shift;
    uint64_t mask;
} tramp_field;

#define TRAMP_SPREAD(word, word_step, offset, step, size, count)  \
    {                                                             \
        word, offset, size, count, word_step, step, 0, UINT64_MAX \
    }
#define TRAMP_ROW(word, offset, size, count) TRAMP_SPREAD(word, 1, offset, size, size, count)
#define TRAMP_BITS(word, offset, size, shift, mask) \
    {                                               \
        word, offset, size, 1, 0, 0, shift, mask    \
    }

/* `count` instructions, each `step` more than the last and followed by `then`, if any. A routine ends with a zero size.
 */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables read best */
typedef struct tramp_code_row {
    uint8_t size;
    uint64_t bits;
    uint8_t count;
    uint32_t step, then;
} tramp_code_row;

#define TRAMP_ONCE(size, bits) \
    {                          \
        size, bits, 1, 0, 0    \
    }

/* How a target's Linux is called. The result is in `result`, and a signal handler's siginfo in the second argument. */
typedef struct tramp_linux {
    tramp_code_row instruction;
    uint16_t number, result, arguments[6]; /* words of the state */
    uint16_t mmap, munmap, sigaction, sigaltstack;
    uint32_t handler_flags; /* SA_SIGINFO, SA_ONSTACK and SA_NODEFER */
    bool mmap_takes_block;
} tramp_linux;

enum { TRAMP_USUAL_HANDLER_FLAGS = 0x48000004 };
#define TRAMP_GENERIC_LINUX \
    .mmap = 222, .munmap = 215, .sigaction = 134, .sigaltstack = 132, .handler_flags = TRAMP_USUAL_HANDLER_FLAGS

/* One for each target. The functions from `only_reads_rest` on may be null. */
typedef struct tramp_qemu_target {
    const tramp_isa *isa;
    const char *program, *cpu;
    uint32_t elf_flags;
    uint8_t address_bits;
    const tramp_linux *system;
    /*
     * Where qemu would put the first stack, if it keeps tables beside it that must stay. The program is then loaded
     * there, which sends both far off, and moved afterwards.
     */
    uint64_t crowded_address;

    uint16_t core_size; /* how much of the stub's registers is read and written back */
    const tramp_field *core, *rest;
    const tramp_code_row *save, *load; /* the rest's image is at the first argument; they may change the core */
    tramp_code_row illegal;            /* what ends a routine */

    /* Whether an instruction surely neither reads nor writes the rest. */
    bool (*keeps_to_core)(const tramp_isa *isa, const uint8_t *bytes);
    /* Whether one of the others surely does not write it, which spares fetching it after each store of a save. */
    bool (*only_reads_rest)(const uint8_t *bytes);
    /* Whether qemu would run it wrongly when stepping, or it would change a mode in which screening fails. */
    bool (*distrusts)(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction);
    /* Does an instruction's work, or ends the run, in place of a plain step. False to leave it to one. */
    bool (*intercept)(tramp_guest *guest, const uint8_t *bytes, uint64_t pc);
    /* Makes whatever else in a core depends on the pc agree with it. */
    void (*after_jump)(const tramp_guest *guest, tramp_image *core);
    /* Undoes differences between what the stub gives and what it takes. */
    void (*before_writing)(tramp_image *core);
    bool (*spill_windows)(tramp_engine *engine, uint64_t *bad_address);
} tramp_qemu_target;

enum tramp_routine { TRAMP_HALT, TRAMP_SYSTEM_CALL, TRAMP_SAVE, TRAMP_LOAD, TRAMP_ROUTINES };

/* GDB's numbers, which are the same for every target. */
enum { TRAMP_SIGILL = 4, TRAMP_SIGTRAP = 5, TRAMP_SIGFPE = 8, TRAMP_SIGBUS = 10, TRAMP_SIGSEGV = 11 };

/* The engine's part of the shared file and of the guest's memory: code, then a mailbox with a signal stack above it. */
enum { TRAMP_RESIDENT_CODE = 0x10000, TRAMP_RESIDENT_SIZE = 0x20000 };
#define TRAMP_SHARED_SIZE (UINT64_C(1) << 30)

/* On a 64-bit target, how far qemu moves guest addresses. A fault at the negative of this had no address at all. */
#define TRAMP_GUEST_BASE 0x10000

enum { TRAMP_CALLER_WINDOWS = 6, TRAMP_WINDOW_WORDS = 16, TRAMP_MOST_TERRITORIES = 32 };

struct tramp_guest {
    tramp_engine engine;
    tramp_engine_operations operations;
    const tramp_qemu_target *target;
    tramp_arena arena;
    tramp_screen screen;
    tramp_link link;

    /* All guest memory is in one file, which both processes map. */
    int file;
    uint8_t *shared;
    tramp_guest_mappings mappings;
    uint64_t resident, routines[TRAMP_ROUTINES];
    uint64_t territories[TRAMP_MOST_TERRITORIES]; /* the parts of the address space that have ever had a mapping */
    size_t territory_count;

    tramp_image core, rest, first_core, first_rest;
    bool core_unsent, rest_unsent; /* the image is newer than the CPU */
    bool rest_stale;               /* the CPU is newer than the image */
    bool has_faulted;

    /* The locals and ins of the callers whose register windows are live, oldest first. */
    uint64_t callers[TRAMP_CALLER_WINDOWS][TRAMP_WINDOW_WORDS];
    size_t caller_count;

    bool stopped;
    tramp_stop stop;
};

static inline tramp_guest *tramp_guest_of(tramp_engine *engine)
{
    return (tramp_guest *)engine;
}

/* registers.c */
uint64_t tramp_guest_word(const tramp_guest *guest, const tramp_image *core, uint16_t word);
/* Setting the pc is a jump. */
void tramp_guest_set_word(const tramp_guest *guest, tramp_image *core, uint16_t word, uint64_t value);
void tramp_guest_start(tramp_engine *engine, const tramp_state *state);
void tramp_guest_set_state(tramp_engine *engine, const tramp_state *state);
void tramp_guest_get_state(tramp_engine *engine, tramp_state *state);
/* Each brings one side up to date, if it is not. */
void tramp_guest_fetch_rest(tramp_guest *guest);
void tramp_guest_send_rest(tramp_guest *guest);
/* Sets the core to `before` unless that is null, resumes with a GDB command, and gives the signal, or zero if lost. */
unsigned tramp_guest_resume(tramp_guest *guest, const tramp_image *before, const char *command, tramp_image *after);

/* resident.c */
void tramp_guest_write_program(tramp_guest *guest);
bool tramp_guest_settle(tramp_guest *guest);
/* Runs a routine with up to six arguments, and gives its result. */
uint64_t tramp_guest_call(tramp_guest *guest, enum tramp_routine routine, uint64_t number, const uint64_t arguments[6]);
/* Maps part of the shared file. Unless it `replaces` a mapping, it fails where qemu has anything. */
bool tramp_guest_mmap(tramp_guest *guest, uint64_t address, uint64_t size, unsigned access, uint64_t offset,
                      bool replaces);
void tramp_guest_munmap(tramp_guest *guest, uint64_t address, uint64_t size);
/* Where the access that has just raised SIGSEGV went. False if the CPU named no address. */
bool tramp_guest_fault_address(tramp_guest *guest, uint64_t *address);

/* memory.c */
uint8_t *tramp_guest_map(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
void tramp_guest_unmap(tramp_engine *engine, uint64_t address, uint64_t size);
bool tramp_guest_protect(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
void tramp_guest_code_changed(tramp_engine *engine, uint64_t address, uint64_t size);
/* Tells qemu what has changed since the last run. */
void tramp_guest_install_mappings(tramp_guest *guest);

/* run.c */
tramp_stop tramp_guest_run(tramp_engine *engine, uint64_t limit, const tramp_watcher *watcher);
/* Runs the instruction at the pc, which must have been screened, and ends the run if it raises a signal. */
void tramp_guest_step(tramp_guest *guest);
void tramp_guest_stop(tramp_guest *guest, tramp_stop stop);

#endif
