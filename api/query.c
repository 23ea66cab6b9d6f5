/* Checking a query, and finding its code. */
#include "api/query.h"

#include "corpus/files.h"
#include "corpus/subject.h"

static tramp_strings one(tramp_arena *arena, const char *text)
{
    tramp_strings list = {0};
    if (text)
        tramp_strings_add(arena, &list, text);
    return list;
}

static tramp_strings all(tramp_arena *arena, const char *const *texts)
{
    tramp_strings list = {0};
    for (; texts && *texts; texts++)
        tramp_strings_add(arena, &list, *texts);
    return list;
}

static bool makes_sense(const tramp_query *query, tramp_error *error)
{
    if (!query || !!query->bytes + !!query->subject + !!query->file + !!query->provider != 1)
        return TRAMP_FAIL(error, "query", "it needs exactly one of bytes, subject, file and provider");
    if (!query->bytes != !query->size)
        return TRAMP_FAIL(error, "query", "bytes and a size that is not zero go together");
    if (query->address && !query->bytes && !query->file)
        return TRAMP_FAIL(error, "query", "an address goes with bytes or a file");
    if ((query->perf_map || query->symbol_file) && !query->file)
        return TRAMP_FAIL(error, "query", "perf_map and symbol_file go with a file");
    if (query->provider && (!query->provider->name || !query->provider->make))
        return TRAMP_FAIL(error, "query", "a provider needs a name and the function make");
    if (query->provider && (query->symbol || (query->bind && *query->bind)))
        return TRAMP_FAIL(error, "query", "symbol and bind are for code that exists, not for a provider");
    return true;
}

static bool check_subject(const tramp_subject *subject, tramp_error *error)
{
    const char *flaw = tramp_subject_flaw(subject);
    for (size_t i = 0; !flaw && i < subject->symbol_count; i++)
        if (subject->symbols[i].kind == TRAMP_SYMBOL_STUB)
            flaw = tramp_stub_flaw(subject, &subject->symbols[i]);
    return !flaw || TRAMP_FAIL(error, "subject", "%s", flaw);
}

static bool find_code(tramp_arena *arena, const tramp_query *query, tramp_subject *subject, tramp_error *error)
{
    if (query->subject) {
        *subject = *query->subject;
        return check_subject(subject, error);
    }
    const tramp_isa *isa = query->target ? tramp_isa_find(query->target) : NULL;
    tramp_file_options file = {.path = query->file ? query->file : "bytes",
                               .perf_map = query->perf_map,
                               .symbols = query->symbol_file,
                               .target = isa ? isa->name : NULL,
                               .has_base = query->address != 0,
                               .base = query->address};
    return query->file ? tramp_subject_read(arena, &file, subject, error)
                       : tramp_subject_of_bytes(arena, &file, query->bytes, query->size, subject, error);
}

tramp_options *tramp_query_options(tramp_arena *arena, const tramp_query *query, tramp_error *error)
{
    tramp_subject *subject = TRAMP_NEW(arena, tramp_subject, 1);
    if (!makes_sense(query, error) || (!query->provider && !find_code(arena, query, subject, error)))
        return NULL;
    const char *name = query->provider ? query->provider->name : query->subject ? "subject" : "bytes";
    tramp_options *options = TRAMP_NEW(arena, tramp_options, 1);
    *options = (tramp_options){
        .provider = query->provider,
        .subject = query->provider ? NULL : subject,
        .subject_name = query->file ? query->file : name,
        .targets = one(arena, query->target),
        .oracles = one(arena, query->oracle),
        .profiles = one(arena, query->profile),
        .patterns = one(arena, query->pattern),
        .symbols = one(arena, query->symbol),
        .settings = all(arena, query->set),
        .bindings = all(arena, query->bind),
        .required = all(arena, query->require),
        .seed = query->seed ? query->seed : TRAMP_DEFAULT_SEED,
        .rounds = query->rounds,
        .engine = query->engine,
        .trace = query->trace,
    };
    return options;
}
