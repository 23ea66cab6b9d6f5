/* The emitter library as a provider. */
#ifndef TRAMP_CORPUS_BUILTIN_H
#define TRAMP_CORPUS_BUILTIN_H

#include "trampcheck_provider.h"

/* A copy whose `context` is a tramp_target uses that back end, in place of the one in the table. */
extern const tramp_provider tramp_builtin_provider;

#endif
