/* Which emitter answers which contract. */
#ifndef TRAMP_CORPUS_BUILTIN_STUBS_H
#define TRAMP_CORPUS_BUILTIN_STUBS_H

#include "corpus/builtin_request.h"

/* False if the order or the stub has failed. */
typedef bool tramp_stub_maker(tramp_order *order, tramp_stub *stub);

/* Null if the library has no such stub. */
tramp_stub_maker *tramp_builtin_maker(const char *contract);

#endif
