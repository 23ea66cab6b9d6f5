/*
 * libtrampemit's code for HotSpot, on x86_64 and aarch64: safepoint polls, call sites and d2l. All but the call
 * trampoline and the d2l fix-up are pieces of a method, and have no unwind data.
 */
#ifndef TRAMPEMIT_HOTSPOT_H
#define TRAMPEMIT_HOTSPOT_H

#include "trampemit_patch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What is the same for all code of one VM. */
typedef struct tramp_hotspot {
    bool thread_local_polls;
    int32_t polling_word, polling_page; /* with them: offsets from the thread register, r15 or x28 */

    tramp_addr global_page;            /* without them: the page that all threads poll, */
    tramp_addr cache_start, cache_end; /* the bounds of the code cache, */
    bool force_far;                    /* and the stress flag that makes the page count as far */

    bool saves_sp;             /* x86_64: a method-handle call keeps rsp in rbp */
    bool clears_upper_vectors; /* x86_64: each call starts with vzeroupper */
} tramp_hotspot;

/* Polls. */

/* Whether some place in the code cache could not reach the global page relative to its pc. */
TRAMP_API bool tramp_hotspot_page_is_far(const tramp_target *target, const tramp_hotspot *vm);

/*
 * A loop's poll has two halves, and any code that leaves `reg` alone may stand between them. The first loads the
 * page's address; for a near page on x86_64 it is empty. The second is the one instruction that faults.
 */
TRAMP_API bool tramp_emit_hotspot_page_address(const tramp_site *site, const tramp_hotspot *vm, tramp_reg reg,
                                               tramp_stub *stub);
TRAMP_API bool tramp_emit_hotspot_poll(const tramp_site *site, const tramp_hotspot *vm, tramp_reg reg,
                                       tramp_stub *stub);
/* The length of the poll at `pc`, which a signal handler steps over. Zero if the instruction is no poll. */
TRAMP_API bool tramp_hotspot_poll_length(tramp_patcher *patcher, tramp_addr pc, size_t *length);

/*
 * Takes down a frame, polls and returns. `frame_size` counts the return address and the frame pointer. A thread-local
 * poll branches to `slow_path`. It may destroy the flags and r10 or x8.
 */
TRAMP_API bool tramp_emit_hotspot_epilogue(const tramp_site *site, const tramp_hotspot *vm, uint32_t frame_size,
                                           tramp_addr slow_path, tramp_stub *stub);
/* What that will take, wherever it is emitted. Zero on a target without HotSpot. */
TRAMP_API size_t tramp_hotspot_epilogue_size(const tramp_target *target, const tramp_hotspot *vm, uint32_t frame_size);

/* Call sites and jumps. */

typedef enum tramp_hotspot_site_kind {
    TRAMP_HOTSPOT_STATIC,
    TRAMP_HOTSPOT_DYNAMIC, /* loads the inline cache's value into rax or x9 first */
    TRAMP_HOTSPOT_METHOD_HANDLE,
    TRAMP_HOTSPOT_RUNTIME, /* to C code, at any distance */
    TRAMP_HOTSPOT_JUMP,
    TRAMP_HOTSPOT_FAR_JUMP, /* aarch64: through x8 */
    TRAMP_HOTSPOT_SITE_KINDS
} tramp_hotspot_site_kind;

/* As a jump's destination: none yet. The jump then leads to itself. */
#define TRAMP_HOTSPOT_UNRESOLVED UINT64_MAX

typedef struct tramp_hotspot_call {
    tramp_hotspot_site_kind kind;
    tramp_addr destination;
    uint64_t inline_cache;
    tramp_addr trampoline; /* aarch64: the entry of one that holds `destination`, taken if that is far; or zero */
} tramp_hotspot_call;

/* Starts with its padding. `instruction` gets the address that the decoder and the patcher take. */
TRAMP_API bool tramp_emit_hotspot_call(const tramp_site *site, const tramp_hotspot *vm, const tramp_hotspot_call *call,
                                       tramp_stub *stub, tramp_addr *instruction);
/* The no-ops that a site at `address` starts with, and the bytes from their end to the return address. */
TRAMP_API size_t tramp_hotspot_padding(const tramp_target *target, const tramp_hotspot *vm,
                                       tramp_hotspot_site_kind kind, tramp_addr address);
TRAMP_API size_t tramp_hotspot_return_offset(const tramp_target *target, const tramp_hotspot *vm,
                                             tramp_hotspot_site_kind kind);

/* aarch64. Its entry is the next multiple of 8. It destroys x8. */
TRAMP_API bool tramp_emit_hotspot_trampoline(const tramp_site *site, tramp_addr destination, tramp_stub *stub);

/* `trampoline` is the site's own, or zero. Runtime calls and far jumps can in general be patched only when stopped. */
TRAMP_API bool tramp_hotspot_read_destination(tramp_patcher *patcher, tramp_addr instruction, tramp_addr trampoline,
                                              tramp_addr *destination);
TRAMP_API bool tramp_hotspot_patch_destination(tramp_patcher *patcher, tramp_addr instruction, tramp_addr trampoline,
                                               tramp_addr destination);

/* Java's conversion of a double to a long, on x86_64. Both change only the flags and, in the first, `to`. */

TRAMP_API bool tramp_emit_hotspot_d2l(const tramp_site *site, tramp_reg to, tramp_reg from, tramp_addr fixup,
                                      tramp_stub *stub);
/*
 * One serves a whole VM, and `fixup` is its entry. It replaces the double above its return address, a NaN or out of
 * range, with the result.
 */
TRAMP_API bool tramp_emit_hotspot_d2l_fixup(const tramp_site *site, tramp_stub *stub);

#ifdef __cplusplus
}
#endif

#endif
