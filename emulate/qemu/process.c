/* Starts and ends qemu so that neither it nor its socket outlives this process, however that ends. */
#include "emulate/qemu/link.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 16, POLL_MICROSECONDS = 500, CANNOT_RUN = 127 };

static const char socket_name[] = "gdb";

/* A private folder. A process of its own makes it, and removes it when `channel` closes, as it does at any death. */
typedef struct folder {
    pid_t keeper;
    int channel;
    struct {
        int failure;
        char path[PATH_MAX];
    } made;
} folder;

static _Noreturn void keep_folder(folder *kept, int channel)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    kept->made.failure = mkdtemp(kept->made.path) ? 0 : errno;
    send(channel, &kept->made, sizeof kept->made, MSG_NOSIGNAL);
    char nothing;
    if (kept->made.failure || chdir(kept->made.path) != 0)
        _exit(1);
    recv(channel, &nothing, 1, 0);
    /* A qemu that is being killed may still make its socket between the two calls. */
    for (int attempt = 0; attempt < 2; attempt++) {
        unlink(socket_name);
        rmdir(kept->made.path);
    }
    _exit(0);
}

static bool make_folder(folder *kept, tramp_error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    snprintf(kept->made.path, sizeof kept->made.path, "%s/trampcheck-qemu-XXXXXX", parent);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return TRAMP_FAIL(error, NULL, "cannot make a socket: %s", strerror(errno));
    kept->channel = ends[0];
    kept->keeper = fork();
    if (kept->keeper == 0) {
        close(ends[0]);
        keep_folder(kept, ends[1]);
    }
    kept->made.failure = kept->keeper < 0 ? errno : EPIPE;
    close(ends[1]);
    TEMP_FAILURE_RETRY(recv(kept->channel, &kept->made, sizeof kept->made, MSG_WAITALL));
    return !kept->made.failure || TRAMP_FAIL(error, NULL, "cannot make a folder for qemu's socket in %s: %s", parent,
                                             strerror(kept->made.failure));
}

static void remove_folder(const folder *kept)
{
    if (kept->channel >= 0)
        close(kept->channel);
    if (kept->keeper > 0)
        TEMP_FAILURE_RETRY(waitpid(kept->keeper, NULL, 0));
}

/* The environment is left empty, since QEMU_GDB and its kin would change what qemu does. */
static _Noreturn void become_qemu(const tramp_link *link, const char *const *arguments, int image, const char *place,
                                  pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(CANNOT_RUN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    char image_path[64];
    snprintf(image_path, sizeof image_path, "/proc/self/fd/%d", image);
    const char *words[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    while (*arguments)
        words[count++] = *arguments++;
    memcpy(words + count, (const char *[]){"-g", socket_name, image_path}, 3 * sizeof *words);
    if (dup2(link->messages, STDOUT_FILENO) >= 0 && dup2(link->messages, STDERR_FILENO) >= 0 &&
        fcntl(image, F_SETFD, 0) == 0 && chdir(place) == 0)
        execvpe(words[0], (char *const *)words, (char *const[]){NULL});
    dprintf(link->messages, "%s; it is in Debian's package qemu-user", strerror(errno));
    _exit(CANNOT_RUN);
}

static bool has_ended(pid_t process)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)process, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

/* It goes through qemu's working folder, as the full path could be too long for a socket's address. */
static bool connect_to_stub(tramp_link *link, const char *place)
{
    int opened = open(place, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", opened, socket_name);
    time_t deadline = time(NULL) + TRAMP_QEMU_PATIENCE_SECONDS;
    while (!link->failure.failed && connect(link->socket, (struct sockaddr *)&address, sizeof address) != 0) {
        if (has_ended(link->process))
            tramp_link_fail(link, "did not start");
        else if (time(NULL) > deadline)
            tramp_link_fail(link, "did not open its socket");
        usleep(POLL_MICROSECONDS);
    }
    if (opened >= 0)
        close(opened);
    return !link->failure.failed;
}

static bool start_qemu(tramp_link *link, const char *const *arguments, int image, const char *place)
{
    const struct timeval patience = {.tv_sec = TRAMP_QEMU_PATIENCE_SECONDS};
    pid_t parent = getpid();
    if ((link->messages = memfd_create("qemu-messages", MFD_CLOEXEC)) < 0 ||
        (link->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) < 0 ||
        setsockopt(link->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(link->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        (link->process = fork()) < 0)
        return TRAMP_FAIL(&link->failure, NULL, "cannot start %s: %s", link->program, strerror(errno));
    if (link->process == 0)
        become_qemu(link, arguments, image, place, parent);
    return connect_to_stub(link, place);
}

bool tramp_link_open(tramp_link *link, const char *const *arguments, int image)
{
    link->program = arguments[0];
    link->socket = link->messages = -1;
    folder kept = {.channel = -1};
    bool is_open = make_folder(&kept, &link->failure) && start_qemu(link, arguments, image, kept.made.path);
    remove_folder(&kept);
    return is_open;
}

/* The process goes before its socket, or it would run on unwatched. */
static void end_process(tramp_link *link)
{
    if (link->process <= 0)
        return;
    kill(link->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(link->process, NULL, 0));
    link->process = 0;
}

void tramp_link_close(tramp_link *link)
{
    if (!link->program)
        return;
    end_process(link);
    if (link->socket >= 0)
        close(link->socket);
    if (link->messages >= 0)
        close(link->messages);
}

bool tramp_link_fail(tramp_link *link, const char *what)
{
    end_process(link);
    char words[256] = "";
    const char *first_line = pread(link->messages, words, sizeof words - 1, 0) > 0 ? words + strspn(words, "*\n") : "";
    return TRAMP_FAIL(&link->failure, NULL, "%s %s%s%.*s", link->program, what, *first_line ? ": " : "",
                      (int)strcspn(first_line, "\n"), first_line);
}
