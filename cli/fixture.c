/* Makes a fixture in a worker process, since that runs the code, and writes it as a stub dump. */
#include "cli/fixture.h"

#include "cli/output.h"
#include "cli/pool.h"
#include "corpus/files.h"
#include "oracles/fixture.h"

enum { PATIENCE_MS = 60 * 60 * 1000 };

typedef struct saving {
    tramp_arena *arena;
    const tramp_arguments *arguments;
    tramp_error *error;
} saving;

static bool make(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error)
{
    (void)index;
    const saving *job = context;
    tramp_subject fixture;
    if (!tramp_fixture_make(scratch, &job->arguments->options, &fixture, error))
        return false;
    tramp_dump_write(out, &fixture);
    return true;
}

static void save(void *context, size_t index, const char *text, size_t size)
{
    (void)index;
    const saving *job = context;
    tramp_output output;
    if (!tramp_output_open(job->arena, job->arguments->fixture, &output, job->error))
        return;
    fwrite(text, 1, size, output.stream);
    tramp_output_close(&output, job->error);
}

static void lose(void *context, size_t index, const char *reason)
{
    (void)index;
    const saving *job = context;
    tramp_error_set(job->error, job->arguments->fixture, "it was not written: %s", reason);
}

bool tramp_save_fixture(tramp_arena *arena, const tramp_arguments *arguments, tramp_error *error)
{
    tramp_tasks tasks = {.count = 1,
                         .jobs = 1,
                         .patience_ms = PATIENCE_MS,
                         .context = &(saving){arena, arguments, error},
                         .work = make,
                         .answer = save,
                         .lost = lose};
    return tramp_pool_run(&tasks, error) && !error->failed;
}
