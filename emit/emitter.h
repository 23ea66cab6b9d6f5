/* What the stubs are written with, beside a back end's operations. */
#ifndef TRAMP_EMIT_EMITTER_H
#define TRAMP_EMIT_EMITTER_H

#include "emit/backend.h"

/* Both give the next instructions this source line: `tramp_call(AT(e), ...)` and `OP(e)->load(e, ...)`. */
#define AT(e) (TRAMP_MARK(&(e)->code), (e))
#define OP(e) (AT(e)->target)

typedef enum tramp_linkage {
    TRAMP_BARE,      /* reached by its code address */
    TRAMP_C_FUNCTION /* reached through a function pointer, so on ELFv1 it starts with a descriptor */
} tramp_linkage;

/* `layout` may be null. False if the site has no target. The stub's entry is yet to be marked, with tramp_enter. */
bool tramp_begin(tramp_emitter *e, const tramp_site *site, const tramp_layout *layout, tramp_linkage linkage,
                 tramp_stub *stub);
/* Fills in the stub and flushes it. False if anything failed on the way. */
bool tramp_finish(tramp_emitter *e);
/* Likewise for a piece of a method, which has no unwind data of its own. */
bool tramp_finish_fragment(tramp_emitter *e);

/* Fails the buffer, and is false, unless the target has this integer register and the stubs can spare it. */
bool tramp_require_role(tramp_emitter *e, tramp_reg reg, const char *role);

/* Does nothing if the two are one. */
void tramp_move(tramp_emitter *e, tramp_reg to, tramp_reg from);
void tramp_constant(tramp_emitter *e, tramp_reg to, uint64_t value);

/* Gives the next GOT slot, and reports it under `name`. */
tramp_addr tramp_add_reference(tramp_emitter *e, const char *name, tramp_addr value);

/* In the AOT form each of these takes the address from a GOT slot, and reports that under `name`. */
void tramp_load_address(tramp_emitter *e, tramp_reg to, const char *name, tramp_addr address);
void tramp_call(tramp_emitter *e, const char *name, tramp_function function);
void tramp_jump(tramp_emitter *e, const char *name, tramp_function function);
void tramp_hand_over(tramp_emitter *e, uint64_t argument, tramp_addr generic);

#endif
