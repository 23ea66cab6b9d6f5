/* The emitter library as a provider. */
#ifndef TRAMP_CORPUS_BUILTIN_H
#define TRAMP_CORPUS_BUILTIN_H

#include "trampcheck_provider.h"

extern const tramp_provider tramp_builtin_provider;

#endif
