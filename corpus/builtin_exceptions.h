/* The built-in provider's exception stubs. */
#ifndef TRAMP_CORPUS_BUILTIN_EXCEPTIONS_H
#define TRAMP_CORPUS_BUILTIN_EXCEPTIONS_H

#include "corpus/builtin_stubs.h"

tramp_stub_maker tramp_make_throw, tramp_make_throw_by_name, tramp_make_throw_corlib;
tramp_stub_maker tramp_make_call_filter, tramp_make_restore_context;

#endif
