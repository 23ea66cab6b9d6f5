/* The list of patchers with a planted fault. */
#include "corpus/defects/patchers.h"

#include "corpus/builtin.h"
#include "corpus/builtin_operations.h"
#include "corpus/defects/patcher_parts.h"

static tramp_outcome make_as_usual(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                                   const char **reason)
{
    (void)provider;
    return tramp_builtin_provider.make(&tramp_builtin_provider, request, subject, reason);
}

/* Only its address matters: a provider that has it for a context has the fault. */
static char planted;

#define TWINS(make_part, apply_part)                                                      \
    {.name = "planted", .make = (make_part), .apply = (apply_part), .context = &planted}, \
    {                                                                                     \
        .name = "repaired", .make = (make_part), .apply = (apply_part)                    \
    }

/* clang-format off */
static const tramp_patcher_defect defects[] = {
    {"s390x-nullified-displacement",
     "Nullifying puts a no-op in a call's last two bytes. That suits basr; in brasl they are half of the displacement.",
     "s390x", "patch/nullify/call[shape=near,distance=near,mode=stopped]", NULL,
     "call", "it called", TWINS(make_as_usual, tramp_defect_nullify_last_half_word)},
    {"s390x-unaligned-literal",
     "A call's 8-byte literal lies wherever the instructions leave it, and is patched while other threads load it.",
     "s390x", "patch/call-site/retarget[shape=literal,distance=near,mode=live]", NULL,
     "patch-atomicity", "not one naturally aligned store",
     TWINS(tramp_defect_make_literal_call, tramp_defect_store_literal)},
    {"ppc-unsigned-displacement",
     "The decoder does not extend the sign of a bl's displacement, so a backward call seems to go far forward.",
     "ppc32", "patch/call-site/retarget[shape=near,distance=b-limit,*", NULL,
     "exit", "'read-call' gave", TWINS(make_as_usual, tramp_defect_decode_branch)},
    {"ppc64-false-near-patch",
     "The patcher judges a bl's reach by the low 32 bits of the distance, so a callee just past 4 GiB counts as near.",
     "ppc64", "patch/call-site/retarget[shape=near,new_distance=+4GiB+512KiB,mode=stopped]", NULL,
     "call", "it should call new", TWINS(make_as_usual, tramp_defect_choose_branch)},
    {"ppc64-code-for-descriptor",
     "Nullifying passes the bare return's code address for its descriptor, so its instructions become the target.",
     "ppc64", "patch/nullify/call[shape=near,distance=near,mode=stopped]", NULL,
     "exit", "it went to", TWINS(make_as_usual, tramp_defect_nullify_by_retargeting)},
    {"ppc-piecemeal-call",
     "A long call's address is rewritten one instruction at a time, while other threads run it.",
     "ppc64", "patch/call-site/retarget[shape=far,distance=near,mode=live]", NULL,
     "patch-atomicity", "neither the old thing nor the new", TWINS(make_as_usual, tramp_defect_store_by_instruction)},
    {"ppc-two-instructions-at-once",
     "One aligned store replaces two instructions, though a thread can be between them.",
     "ppc64le", "patch/call-site/retarget[shape=far,new_distance=b+limit,offset=4,mode=live]", "offset=4",
     "patch-atomicity", "more than one instruction", TWINS(make_as_usual, tramp_defect_store_by_pair)},
    {"aarch64-live-move",
     "A movk is changed while it can run. The store is atomic, but the architecture allows that only for branches.",
     "aarch64", "patch/call-site/retarget[shape=far,distance=near,mode=live]", NULL,
     "patch-atomicity", "must each be one of", TWINS(make_as_usual, tramp_defect_store_by_instruction)},
    {"sparc-unflushed-patch",
     "The flush after a patch does nothing, as GCC 12's __builtin___clear_cache does on SPARC and PowerPC.",
     "sparc32", "patch/call-site/retarget[shape=near,distance=near,*", NULL,
     "icache", "did not flush it", TWINS(make_as_usual, tramp_defect_skip_flush)},
    {"aarch64-late-flush",
     "A new thunk is flushed together with the call, after that call has begun to lead to it.",
     "aarch64", "patch/call-site/retarget[shape=near,new_distance=b+past,mode=live]", NULL,
     "icache", "before flushing it", TWINS(make_as_usual, tramp_defect_flush_last)},
    {"ppc-unflushed-stub",
     "The emitter returns without a flush.",
     "ppc64le", "mono/unbox/boxed[form=jit]", NULL,
     "icache", "never flushed", TWINS(tramp_defect_make_unflushed, tramp_builtin_apply)},
    {"sparc-late-refusal",
     "The patcher reports that it cannot set a constant live, but has stored it all the same.",
     "sparc32", "patch/constant/set[shape=inline,value=pointer,mode=live]", NULL,
     "memory", "had changed memory", TWINS(make_as_usual, tramp_defect_refuse_late)},
    {"x86_64-far-polling-page",
     "A safepoint poll is always relative to rip, so for a page more than 2 GiB away it reads some other address.",
     "x86_64", "hotspot-8/hotspot/poll/*armed[poll_page=?8GiB,between=0]", NULL,
     "exit", "it faulted, reading", TWINS(tramp_defect_make_relative_poll, tramp_builtin_apply)},
};
/* clang-format on */

const tramp_patcher_defect *tramp_patcher_defect_at(size_t index)
{
    return index < TRAMP_COUNT(defects) ? &defects[index] : NULL;
}
