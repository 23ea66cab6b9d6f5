/* The built-in provider's answers to the contracts for HotSpot. */
#ifndef TRAMP_CORPUS_BUILTIN_HOTSPOT_H
#define TRAMP_CORPUS_BUILTIN_HOTSPOT_H

#include "corpus/builtin_operations.h"
#include "corpus/builtin_stubs.h"

tramp_stub_maker tramp_make_poll, tramp_make_poll_return, tramp_make_hotspot_call, tramp_make_call_trampoline,
    tramp_make_d2l;

tramp_task_runner tramp_run_poll_length, tramp_run_read_destination, tramp_run_patch_destination, tramp_run_padding,
    tramp_run_return_offset;

#endif
