/* libtrampemit's patchable code: call sites, PLT entries and constants. docs/patching.md lists the shapes. */
#ifndef TRAMPEMIT_PATCH_H
#define TRAMPEMIT_PATCH_H

#include "trampemit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every function below the emitters takes one. Each returns false, with `error` set and nothing stored, to refuse. */
typedef struct tramp_patcher {
    const tramp_target *target;
    tramp_memory memory; /* `flush` is needed unless the target's caches are coherent */
    bool stopped;        /* no thread can be running the code. Otherwise a patch is live: one aligned store, or none */
    char error[TRAMP_ERROR_SIZE];
} tramp_patcher;

/* Call sites. A site is a piece of a method: it has no unwind data, and may destroy what a call does. */

typedef enum tramp_call_shape {
    TRAMP_CALL_NEAR,    /* one direct call, to a thunk if the callee is out of reach */
    TRAMP_CALL_FAR,     /* the address is in the instructions */
    TRAMP_CALL_LITERAL, /* s390x: the address lies between them. It destroys r13 */
    TRAMP_CALL_SLOT,    /* x86_64 and s390x: the address is in the GOT slot at the site's `got` */
    TRAMP_CALL_SHAPES
} tramp_call_shape;

#define TRAMP_THUNK_SIZE 48 /* enough for any target */

typedef struct tramp_call_site {
    tramp_addr link;  /* as a trampoline's handler gets it: the return address, or on SPARC the call's own */
    tramp_addr thunk; /* TRAMP_THUNK_SIZE word-aligned bytes of code memory that only this site uses, or zero */
} tramp_call_site;

/* Pads so that the site can be patched live. `layout` and `thunk` may be null; the thunk is written only if needed. */
TRAMP_API bool tramp_emit_call(const tramp_site *site, const tramp_layout *layout, tramp_call_shape shape,
                               tramp_function callee, const tramp_site *thunk, tramp_stub *stub, tramp_call_site *call);
/* The first instruction of the callee, past the site's thunk and any descriptor. */
TRAMP_API bool tramp_read_call(tramp_patcher *patcher, tramp_call_site call, tramp_addr *entry);
TRAMP_API bool tramp_patch_call(tramp_patcher *patcher, tramp_call_site call, tramp_function callee);
/* Makes the site call nothing. That may be done more than once, but cannot be undone. */
TRAMP_API bool tramp_nullify_call(tramp_patcher *patcher, tramp_call_site call);

/* PLT entries. To nullify one, patch it to the stub of tramp_emit_nullified_class_init. */

/* PowerPC and SPARC entries count from a GOT whose address is in r30 or l7. The others need none of this. */
typedef struct tramp_got {
    tramp_addr address; /* or zero, to find it in */
    tramp_addr regs;    /* the saved registers that a handler gets */
    const tramp_state_layout *regs_layout;
} tramp_got;

/* Jumps through the slot at the site's `got`, which `callee` is reported for. `info` follows the code. */
TRAMP_API bool tramp_emit_plt(const tramp_site *site, const tramp_layout *layout, tramp_addr got, tramp_function callee,
                              uint32_t info, tramp_stub *stub);
TRAMP_API bool tramp_read_plt_info(tramp_patcher *patcher, tramp_addr entry, uint32_t *info);
TRAMP_API bool tramp_patch_plt(tramp_patcher *patcher, tramp_addr entry, tramp_got got, tramp_function callee);

/* Constants. One is inline, or in the pool slot at the site's `got` if that is set. `load` is where the load starts. */

TRAMP_API bool tramp_emit_constant(const tramp_site *site, tramp_reg to, uint64_t value, tramp_stub *stub,
                                   tramp_addr *load);
TRAMP_API bool tramp_read_constant(tramp_patcher *patcher, tramp_addr load, uint64_t *value);
TRAMP_API bool tramp_patch_constant(tramp_patcher *patcher, tramp_addr load, uint64_t value);

#ifdef __cplusplus
}
#endif

#endif
