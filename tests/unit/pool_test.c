/* The worker pool, with tasks that crash, exit, hang and fail. */
#include "cli/pool.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 700, LARGE = 300 * 1000 };
enum fate { ANSWERS, ANSWERS_AT_LENGTH, IS_KILLED, EXITS, HANGS, FAILS, FAILS_LATE, MUTTERS, ABORTS };

struct job {
    enum fate fates[TASKS];
    unsigned reports[TASKS];
    char outcomes[TASKS][128];
    size_t sizes[TASKS];
};

static bool work(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error)
{
    enum fate fate = ((const struct job *)context)->fates[index];
    fputs(tramp_format(scratch, "task %zu", index), out);
    if (fate == ANSWERS_AT_LENGTH)
        fprintf(out, "%*s", LARGE, "");
    if (fate == IS_KILLED)
        raise(SIGKILL);
    if (fate == MUTTERS)
        printf("%1000s\n", "nothing much");
    if (fate == ABORTS) {
        fprintf(stderr, "%s: tcg fatal error\nsecond line\n", program_invocation_short_name);
        abort();
    }
    if (fate == EXITS)
        _exit(0);
    if (fate == HANGS)
        pause();
    if (fate == FAILS_LATE)
        usleep(100 * 1000);
    return (fate != FAILS && fate != FAILS_LATE) || TRAMP_FAIL(error, "input", "task %zu is bad", index);
}

static void answer(void *context, size_t index, const char *text, size_t size)
{
    struct job *job = context;
    job->reports[index]++;
    job->sizes[index] = size;
    snprintf(job->outcomes[index], sizeof job->outcomes[index], "%.*s", (int)size, text);
}

static void lost(void *context, size_t index, const char *reason)
{
    answer(context, index, reason, strlen(reason));
}

static bool run_job(struct job *job, size_t jobs, uint64_t patience_ms, tramp_error *error)
{
    memset(job->reports, 0, sizeof job->reports);
    bool done = tramp_pool_run(&(tramp_tasks){TASKS, jobs, patience_ms, job, work, answer, lost, NULL}, error);
    CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a worker is left");
    return done;
}

static void check_each_reported_once(const struct job *job)
{
    for (size_t i = 0; i < TASKS; i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "task %zu", i);
        CHECK_EQUAL(job->reports[i], 1);
        if (job->fates[i] == ANSWERS)
            CHECK(strcmp(job->outcomes[i], expected) == 0, "%s gave '%s'", expected, job->outcomes[i]);
    }
}

TEST(every_task_is_answered_once_for_any_number_of_jobs)
{
    static struct job job = {.fates[5] = ANSWERS_AT_LENGTH};
    for (size_t jobs = 0; jobs <= 5; jobs++) {
        REQUIRE(run_job(&job, jobs, 60000, &(tramp_error){0}));
        check_each_reported_once(&job);
        CHECK_EQUAL(job.sizes[5], strlen("task 5") + LARGE);
    }
}

TEST(a_worker_that_dies_costs_only_its_task)
{
    static struct job job = {
        .fates = {[0] = IS_KILLED, [40] = IS_KILLED, [41] = EXITS, [127] = IS_KILLED, [TASKS - 1] = IS_KILLED}};
    for (size_t jobs = 1; jobs <= 3; jobs += 2) {
        REQUIRE(run_job(&job, jobs, 60000, &(tramp_error){0}));
        check_each_reported_once(&job);
        CHECK_CONTAINS(job.outcomes[0], "was killed (signal 9");
        CHECK_CONTAINS(job.outcomes[41], "ended with status 0");
        CHECK_CONTAINS(job.outcomes[TASKS - 1], "was killed");
    }
}

TEST(the_first_line_that_a_dying_task_prints_is_in_its_reason)
{
    static struct job job = {.fates = {[3] = MUTTERS, [4] = ABORTS, [7] = MUTTERS, [8] = IS_KILLED}};
    REQUIRE(run_job(&job, 1, 60000, &(tramp_error){0}));
    check_each_reported_once(&job);
    const char *expected = "its worker process crashed (signal 6, Aborted) after printing: tcg fatal error";
    CHECK(strcmp(job.outcomes[4], expected) == 0, "the reason is '%s'", job.outcomes[4]);
    CHECK(!strstr(job.outcomes[8], "printing"), "an earlier task's words are in '%s'", job.outcomes[8]);
}

TEST(a_worker_that_hangs_costs_only_its_task)
{
    static struct job job = {.fates[300] = HANGS};
    REQUIRE(run_job(&job, 2, 1000, &(tramp_error){0}));
    check_each_reported_once(&job);
    CHECK_CONTAINS(job.outcomes[300], "hung: no answer in 1 s");
}

TEST(the_error_is_that_of_the_first_task_not_the_quickest)
{
    static struct job job = {.fates = {[3] = FAILS_LATE, [200] = FAILS, [201] = HANGS}};
    tramp_error error = {0};
    CHECK(!run_job(&job, 3, 60000, &error), "the job succeeded");
    CHECK_CONTAINS(error.where, "input");
    CHECK_CONTAINS(error.message, "task 3 is bad");
}

TEST(no_tasks_need_no_worker)
{
    CHECK(tramp_pool_run(&(tramp_tasks){0}, &(tramp_error){0}), "an empty job failed");
}
