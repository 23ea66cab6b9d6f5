/* The replaced parts of the patchers that have a planted fault. A provider's context is null in the repaired twin. */
#ifndef TRAMP_CORPUS_DEFECTS_PATCHER_PARTS_H
#define TRAMP_CORPUS_DEFECTS_PATCHER_PARTS_H

#include "trampcheck_provider.h"

typedef tramp_outcome tramp_make_part(const tramp_provider *provider, const tramp_request *request,
                                      tramp_subject *subject, const char **reason);
typedef tramp_outcome tramp_apply_part(const tramp_provider *provider, const tramp_operation *operation,
                                       const tramp_request *request, const tramp_memory *memory, tramp_answer *answer);

/* Hand-written patchers and decoders, for one target each. */
tramp_make_part tramp_defect_make_literal_call;
tramp_apply_part tramp_defect_store_literal, tramp_defect_nullify_last_half_word, tramp_defect_decode_branch,
    tramp_defect_choose_branch, tramp_defect_nullify_by_retargeting;

/* A hand-written emitter of a safepoint poll. */
tramp_make_part tramp_defect_make_relative_poll;

/* The library's own, with their stores and flushes passed on wrongly. */
tramp_make_part tramp_defect_make_unflushed;
tramp_apply_part tramp_defect_store_by_instruction, tramp_defect_store_by_pair, tramp_defect_skip_flush,
    tramp_defect_flush_last, tramp_defect_refuse_late;

#endif
