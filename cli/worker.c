/* Starting and stopping a worker, and its own side of the work. */
#include "cli/worker.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static void do_task(const tramp_tasks *tasks, size_t index, tramp_sheet *sheet, int answers)
{
    tramp_arena scratch = {0};
    tramp_error error = {0};
    bool done = tasks->work(tasks->context, index, &scratch, sheet->out, &error);
    tramp_sheet_take(sheet);
    tramp_arena_clear(&scratch);
    tramp_answer_header header = {done ? sheet->size : sizeof error, !done};
    struct iovec parts[] = {{&header, sizeof header}, {done ? (void *)sheet->text : &error, header.size}};
    if (writev(answers, parts, TRAMP_COUNT(parts)) != (ssize_t)(sizeof header + header.size))
        _exit(EXIT_FAILURE);
}

static FILE *real_stdout, *real_stderr;

static void restore_streams(void)
{
    stdout = real_stdout;
    stderr = real_stderr;
}

/*
 * Unicorn prints as it aborts. Only the streams are replaced, so that a sanitizer's report still gets out, and a child
 * such as a plug-in's host has the real ones back.
 */
static void capture_streams(char *printed)
{
    FILE *capture = fmemopen(printed, TRAMP_PRINTED_SIZE, "w");
    if (!capture)
        _exit(EXIT_FAILURE);
    setvbuf(capture, NULL, _IONBF, 0);
    real_stdout = stdout;
    real_stderr = stderr;
    stdout = stderr = capture;
    pthread_atfork(NULL, NULL, restore_streams);
}

static void forget_printed(char *printed)
{
    if (!printed[0])
        return;
    fseek(stderr, 0, SEEK_SET);
    memset(printed, 0, TRAMP_PRINTED_SIZE);
}

static _Noreturn void serve(const tramp_tasks *tasks, int socket, int answers, char *printed)
{
    capture_streams(printed);
    tramp_arena arena = {0};
    tramp_sheet *sheet = tramp_sheet_open(&arena);
    tramp_task_run run;
    while (recv(socket, &run, sizeof run, 0) == sizeof run) {
        for (; run.next < run.end; run.next++) {
            do_task(tasks, run.next, sheet, answers);
            forget_printed(printed);
        }
        send(socket, "", 1, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

static void become_worker(pid_t parent, const sigset_t *signals)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, signals, NULL);
    /* A worker that runs out of memory must crash, not go on as the main program. */
    tramp_on_exhaustion(NULL);
    /* A crash is an expected outcome here, and what an emulator prints must stay out of a report on standard output. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool tramp_worker_start(tramp_worker *worker, const tramp_tasks *tasks, const sigset_t *signals, tramp_error *error)
{
    int ends[2] = {-1, -1};
    int answers = memfd_create("answers", MFD_CLOEXEC);
    char *printed = mmap(NULL, TRAMP_PRINTED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t parent = getpid();
    pid_t process = -1;
    fflush(NULL);
    if (answers >= 0 && printed != MAP_FAILED && fcntl(answers, F_SETFL, O_APPEND) == 0 &&
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0)
        process = fork();
    if (process == 0) {
        close(ends[0]);
        become_worker(parent, signals);
        serve(tasks, ends[1], answers, printed);
    }
    if (process < 0)
        tramp_error_set(error, NULL, "cannot start a worker process: %s", strerror(errno));
    close(ends[1]);
    *worker = (tramp_worker){process, ends[0], answers, printed};
    if (process < 0)
        tramp_worker_close(worker);
    return process > 0;
}

int tramp_worker_stop(const tramp_worker *worker)
{
    int status = 0;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    return status;
}

const char *tramp_worker_last_words(const tramp_worker *worker, tramp_arena *arena)
{
    const char *text = tramp_format(arena, "%.*s", TRAMP_PRINTED_SIZE, worker->printed);
    /* A failed assertion starts with the program's name. */
    const char *name = tramp_format(arena, "%s: ", program_invocation_short_name);
    text += strncmp(text, name, strlen(name)) == 0 ? strlen(name) : 0;
    text += strspn(text, "\n");
    int length = 0;
    while (isprint((unsigned char)text[length]))
        length++;
    return length ? tramp_format(arena, "%.*s", length, text) : NULL;
}

void tramp_worker_close(tramp_worker *worker)
{
    close(worker->socket);
    close(worker->answers);
    munmap(worker->printed, TRAMP_PRINTED_SIZE);
    *worker = (tramp_worker){0};
}
