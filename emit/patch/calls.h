/* The choice that emitting a near call and patching one have in common. */
#ifndef TRAMP_EMIT_PATCH_CALLS_H
#define TRAMP_EMIT_PATCH_CALLS_H

#include "emit/patch/edit.h"

/*
 * Encodes the call, which has its address, so that it leads to the callee. `thunk` is encoded too if that takes one,
 * and else has no shape. Gives why it cannot be done, or null.
 */
const char *tramp_route_near(tramp_instance *call, tramp_function callee, tramp_addr thunk_address,
                             tramp_instance *thunk);

#endif
