/* Handing out runs of tasks, collecting answers, and replacing workers that are lost. */
#include "cli/pool.h"

#include "base/bytes.h"
#include "base/file.h"
#include "cli/signals.h"
#include "cli/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MS = 50,
    LONGEST_RUN = 128,
    RUNS_A_WORKER = 4,   /* of what is left, so that runs shrink towards the end and all finish together */
    WORTH_A_WORKER = 32, /* tasks; a worker takes milliseconds to warm up. The others start after a tick */
};

struct seat {
    tramp_worker worker;
    tramp_task_run run; /* what it has not answered yet; a new worker takes over what is left */
    bool busy;          /* the worker has an order */
    off_t read;         /* how much of its answers */
    uint64_t quiet_ms;
};

struct pool {
    const tramp_tasks *tasks;
    tramp_error *error;
    tramp_arena scratch;
    struct seat *seats;
    size_t jobs, open_seats;
    size_t handed_out, done;
    size_t limit;           /* the first task that failed, or the count */
    tramp_error task_error; /* of that task */
    sigset_t signals;       /* as they were */
    struct pollfd *waits;   /* one for each seat, then one for the ending signals */
};

/* A container may see many more CPUs than its quota lets it use. */
static size_t usable_cpus(tramp_arena *arena)
{
    cpu_set_t set;
    size_t cpus =
        (size_t)(sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN));
    size_t size = 0;
    const char *text = tramp_read_text(arena, "/sys/fs/cgroup/cpu.max", BUFSIZ, &size, &(tramp_error){0});
    tramp_strings words = tramp_strings_split(arena, text ? text : "", " \n");
    uint64_t quota = 0;
    uint64_t period = 0;
    if (words.count == 2 && tramp_parse_number(words.items[0], &quota) && tramp_parse_number(words.items[1], &period) &&
        quota && quota < cpus * period)
        return (quota + period - 1) / period;
    return cpus;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static uint64_t now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000 + (uint64_t)time.tv_nsec / 1000000;
}

/* Tasks after one that failed are of no use. Those before it are: one of them may fail too, and comes first. */
static bool has_work(const struct pool *pool, const struct seat *seat)
{
    return seat->run.next < least(seat->run.end, pool->limit);
}

static void give_order(struct pool *pool, struct seat *seat)
{
    if (!has_work(pool, seat) && pool->handed_out < pool->limit) {
        size_t length = least(LONGEST_RUN, (pool->limit - pool->handed_out - 1) / (RUNS_A_WORKER * pool->jobs) + 1);
        seat->run = (tramp_task_run){pool->handed_out, pool->handed_out + length};
        pool->handed_out += length;
    }
    if (!has_work(pool, seat))
        return;
    if (!seat->worker.process && !tramp_worker_start(&seat->worker, pool->tasks, &pool->signals, pool->error))
        return;
    /* If the worker is dead, its socket says so at the next wait. */
    send(seat->worker.socket, &seat->run, sizeof seat->run, MSG_NOSIGNAL);
    seat->busy = true;
    seat->quiet_ms = 0;
}

static void take_answer(struct pool *pool, struct seat *seat, tramp_answer_header header, const char *body)
{
    size_t index = seat->run.next++;
    seat->quiet_ms = 0;
    pool->done++;
    if (!header.failed) {
        pool->tasks->answer(pool->tasks->context, index, body, header.size);
    } else if (index < pool->limit) {
        pool->limit = index;
        memcpy(&pool->task_error, body, sizeof pool->task_error);
    }
}

/* Takes the answers that are complete. */
static void collect(struct pool *pool, struct seat *seat)
{
    struct stat status;
    size_t size = fstat(seat->worker.answers, &status) == 0 ? (size_t)(status.st_size - seat->read) : 0;
    char *bytes = tramp_allocate(&pool->scratch, size, 1);
    ssize_t left = pread(seat->worker.answers, bytes, size, seat->read);
    tramp_answer_header header;
    while (left >= (ssize_t)sizeof header && seat->run.next < seat->run.end) {
        memcpy(&header, bytes, sizeof header);
        if (header.size > (size_t)left - sizeof header)
            break;
        take_answer(pool, seat, header, bytes + sizeof header);
        ssize_t length = (ssize_t)(sizeof header + header.size);
        bytes += length;
        left -= length;
        seat->read += length;
    }
    tramp_arena_clear(&pool->scratch);
}

static const char *cause_of_death(tramp_arena *arena, int status)
{
    if (!WIFSIGNALED(status))
        return tramp_format(arena, "its worker process ended with status %d", WEXITSTATUS(status));
    bool killed = WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT;
    return tramp_format(arena, "its worker process %s (signal %d, %s)", killed ? "was killed" : "crashed",
                        WTERMSIG(status), strsignal(WTERMSIG(status)));
}

/* Ends a worker that died or hangs. The first task that it left unanswered is the one that it was at. */
static void replace_worker(struct pool *pool, struct seat *seat, bool hung)
{
    size_t stuck_at = seat->run.next;
    int status = tramp_worker_stop(&seat->worker);
    collect(pool, seat);
    const char *last_words = tramp_worker_last_words(&seat->worker, &pool->scratch);
    tramp_worker_close(&seat->worker);
    *seat = (struct seat){.run = seat->run};
    if (!has_work(pool, seat) || (hung && seat->run.next != stuck_at))
        return;
    const char *reason = hung ? tramp_format(&pool->scratch, "its worker process hung: no answer in %" PRIu64 " s",
                                             pool->tasks->patience_ms / 1000)
                              : cause_of_death(&pool->scratch, status);
    if (last_words)
        reason = tramp_format(&pool->scratch, "%s after printing: %s", reason, last_words);
    pool->done++;
    pool->tasks->lost(pool->tasks->context, seat->run.next++, reason);
}

static void hear_from(struct pool *pool, struct seat *seat)
{
    char finished = 0;
    if (recv(seat->worker.socket, &finished, 1, 0) != 1) {
        replace_worker(pool, seat, false);
        return;
    }
    collect(pool, seat);
    seat->busy = false;
    if (ftruncate(seat->worker.answers, 0) == 0)
        seat->read = 0;
}

/* Silence is counted in ticks, not by the clock, so that time spent suspended is no hang. */
static void tick(struct pool *pool)
{
    pool->open_seats = pool->jobs;
    for (struct seat *seat = pool->seats; seat < pool->seats + pool->jobs; seat++) {
        if (!seat->busy)
            continue;
        seat->quiet_ms += TICK_MS;
        collect(pool, seat);
        if (seat->quiet_ms > pool->tasks->patience_ms)
            replace_worker(pool, seat, true);
    }
    if (pool->tasks->progress)
        pool->tasks->progress(pool->done, pool->tasks->count);
}

/* False when there is nothing more to wait for. */
static bool give_orders(struct pool *pool)
{
    bool waiting = false;
    for (size_t i = 0; i < pool->jobs; i++) {
        struct seat *seat = &pool->seats[i];
        if (!seat->busy && i < pool->open_seats)
            give_order(pool, seat);
        waiting |= has_work(pool, seat) || (seat->busy && pool->handed_out < pool->limit);
        pool->waits[i] = (struct pollfd){.fd = seat->worker.process ? seat->worker.socket : -1, .events = POLLIN};
    }
    return waiting && !pool->error->failed;
}

static void supervise(struct pool *pool)
{
    uint64_t last_tick = now_ms();
    while (give_orders(pool)) {
        if (poll(pool->waits, pool->jobs + 1, TICK_MS) < 0 && errno != EINTR)
            tramp_error_set(pool->error, NULL, "cannot wait for the workers: %s", strerror(errno));
        if (pool->waits[pool->jobs].revents) {
            tramp_error_set(pool->error, NULL, "interrupted");
            return;
        }
        for (size_t i = 0; i < pool->jobs; i++)
            if (pool->waits[i].revents)
                hear_from(pool, &pool->seats[i]);
        if (now_ms() - last_tick >= TICK_MS) {
            last_tick = now_ms();
            tick(pool);
        }
    }
}

bool tramp_pool_run(const tramp_tasks *tasks, tramp_error *error)
{
    tramp_arena arena = {0};
    struct pool pool = {.tasks = tasks, .error = error, .limit = tasks->count};
    pool.jobs = least(tasks->jobs ? tasks->jobs : usable_cpus(&arena), tasks->count);
    pool.open_seats = least(pool.jobs, tasks->count / WORTH_A_WORKER + 1);
    pool.seats = TRAMP_NEW(&arena, struct seat, pool.jobs);
    pool.waits = TRAMP_NEW(&arena, struct pollfd, pool.jobs + 1);

    /* If SIGCHLD came ignored, a worker's status would be lost. An ending signal takes effect once all are gone. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t ending = tramp_ending_signals();
    sigprocmask(SIG_BLOCK, &ending, &pool.signals);
    pool.waits[pool.jobs] = (struct pollfd){.fd = signalfd(-1, &ending, SFD_CLOEXEC), .events = POLLIN};
    supervise(&pool);
    for (struct seat *seat = pool.seats; seat < pool.seats + pool.jobs; seat++) {
        if (seat->worker.process) {
            tramp_worker_stop(&seat->worker);
            tramp_worker_close(&seat->worker);
        }
    }
    if (tasks->progress)
        tasks->progress(tasks->count, tasks->count);
    close(pool.waits[pool.jobs].fd);
    sigprocmask(SIG_SETMASK, &pool.signals, NULL);

    if (pool.limit < tasks->count)
        tramp_error_set(error, pool.task_error.where, "%s", pool.task_error.message);
    tramp_arena_clear(&pool.scratch);
    tramp_arena_clear(&arena);
    return !error->failed;
}
