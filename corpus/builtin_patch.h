/* The built-in provider's side of the contracts under patch/. */
#ifndef TRAMP_CORPUS_BUILTIN_PATCH_H
#define TRAMP_CORPUS_BUILTIN_PATCH_H

#include "corpus/builtin_operations.h"
#include "corpus/builtin_stubs.h"

tramp_stub_maker tramp_make_call_site, tramp_make_plt, tramp_make_nullifiable, tramp_make_constant;

tramp_task_runner tramp_run_read_call, tramp_run_patch_call, tramp_run_nullify_call, tramp_run_read_plt_info,
    tramp_run_patch_plt, tramp_run_read_constant, tramp_run_patch_constant;

#endif
