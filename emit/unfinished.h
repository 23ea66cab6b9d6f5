/* Lets a back end be half written: a stub that needs what is not there yet fails, and names it. */
#ifndef TRAMP_EMIT_UNFINISHED_H
#define TRAMP_EMIT_UNFINISHED_H

#include "emit/backend.h"

/* Gives the target itself, or else `copy` with a stand-in for each operation that is null and not optional. */
const tramp_target *tramp_with_stand_ins(const tramp_target *target, tramp_target *copy);

/* Fails the buffer, and is false, unless the back end has the part of this name. */
bool tramp_require_part(tramp_emitter *e, bool is_there, const char *name);

#endif
