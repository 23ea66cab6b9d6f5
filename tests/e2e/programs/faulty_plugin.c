/* The built-in emitters as a plug-in. It commits the fault that FAULT names, for a static-rgctx stub of context 0. */
#include "corpus/builtin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is(const char *fault)
{
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

__attribute__((constructor)) static void load(void)
{
    if (is("load"))
        abort();
}

static unsigned recurse(unsigned depth)
{
    volatile unsigned frame[64] = {depth};
    return depth ? recurse(depth + 1) + frame[0] : 0;
}

static void misbehave(const tramp_request *request)
{
    volatile uint8_t *buffer = request->allocate(request, 100);
    const struct {
        const char *fault;
        ptrdiff_t offset;
    } stores[] = {{"overrun-by-one", 100}, {"overrun", 5000}, {"underrun", -1}, {"crash", -(ptrdiff_t)buffer}};
    for (size_t i = 0; i < sizeof stores / sizeof stores[0]; i++)
        if (is(stores[i].fault))
            buffer[stores[i].offset] = 0;
    if (is("abort"))
        abort();
    if (is("exit"))
        exit(0);
    if (is("recursion"))
        recurse(1);
    if (is("greed"))
        request->allocate(request, SIZE_MAX);
    if (is("chatter"))
        puts("chatter");
    while (is("hang"))
        pause();
    while (is("asking"))
        request->text(request, "form");
}

static void spoil(tramp_subject *subject)
{
    tramp_segment *segment = (tramp_segment *)subject->segments;
    tramp_symbol *symbol = (tramp_symbol *)subject->symbols;
    if (is("empty"))
        *subject = (tramp_subject){0};
    if (is("wild-pointer"))
        memset((void *)&symbol->name, 0x11, sizeof symbol->name);
    if (is("no-name"))
        symbol->name = NULL;
    if (is("no-bytes"))
        segment->bytes = NULL;
    if (is("too-long"))
        segment->size = segment->stored = 1 << 19;
    if (is("count"))
        subject->line_count = SIZE_MAX / 2;
    if (is("no-entry"))
        symbol->function.entry = 0;
    if (is("huge-stub"))
        symbol->size = UINT64_MAX;
    if (is("huge-segment"))
        segment->size = UINT64_C(1) << 36;
}

static tramp_outcome make(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                          const char **reason)
{
    (void)provider;
    tramp_outcome outcome = tramp_builtin_provider.make(&tramp_builtin_provider, request, subject, reason);
    uint64_t context = 1;
    if (strcmp(request->stub, "mono/static-rgctx") != 0 || !request->number(request, "context", &context) || context)
        return outcome;
    misbehave(request);
    spoil(subject);
    if (is("refusal"))
        *reason = "no such luck";
    return is("refusal") ? TRAMP_REFUSED : is("outcome") ? (tramp_outcome)77 : outcome;
}

static tramp_outcome apply(const tramp_provider *provider, const tramp_operation *operation,
                           const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    (void)provider;
    if (is("patcher"))
        abort();
    return is("no-patcher") ? TRAMP_MISSING
                            : tramp_builtin_provider.apply(&tramp_builtin_provider, operation, request, memory, answer);
}

const tramp_provider TRAMP_PLUGIN = {.name = "faulty", .make = make, .apply = apply};
