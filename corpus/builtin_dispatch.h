/* The built-in provider's IMT thunks and delegate stubs. */
#ifndef TRAMP_CORPUS_BUILTIN_DISPATCH_H
#define TRAMP_CORPUS_BUILTIN_DISPATCH_H

#include "corpus/builtin_stubs.h"

tramp_stub_maker tramp_make_imt, tramp_make_delegate_invoke;

#endif
