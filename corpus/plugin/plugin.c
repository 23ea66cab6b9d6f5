/* The checker's end of a plug-in: starting its process, answering its look-ups, and explaining its end. */
#include "corpus/plugin.h"

#include "corpus/plugin/host.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MS = 100, MOST_QUESTIONS = 100000, LONGEST_READ = 1 << 20, HOST_SOCKET = STDERR_FILENO + 1 };

typedef struct plugin {
    tramp_provider provider;
    const char *path;
    uint64_t patience_ms;
    tramp_wire wire;
    pid_t host;   /* zero if there is none */
    pid_t parent; /* of the host; a fork of that process needs a host of its own */
    char trouble[TRAMP_LAST_WORDS_SIZE];
} plugin;

/* Gives the host's status as from wait. */
static int stop_host(plugin *self)
{
    int status = 0;
    if (self->host && self->parent == getpid()) {
        kill(self->host, SIGKILL);
        waitpid(self->host, &status, 0);
    }
    if (self->wire.mailbox) {
        munmap(self->wire.mailbox, sizeof *self->wire.mailbox);
        close(self->wire.socket);
    }
    tramp_arena_clear(&self->wire.arena);
    self->wire = (tramp_wire){0};
    self->host = 0;
    return status;
}

static void close_plugin(void *self)
{
    stop_host(self);
}

static bool give_up(plugin *self, const char *format, ...) TRAMP_PRINTF(2, 3);
static bool give_up(plugin *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->trouble, sizeof self->trouble, format, arguments);
    va_end(arguments);
    stop_host(self);
    return false;
}

static bool explain_end(plugin *self)
{
    if (*self->wire.mailbox->last_words)
        return give_up(self, "%.*s", TRAMP_LAST_WORDS_SIZE - 1, self->wire.mailbox->last_words);
    int status = stop_host(self);
    if (WIFSIGNALED(status))
        return give_up(self, "crashed (signal %d, %s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return give_up(self, "ended its process with status %d", WEXITSTATUS(status));
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* One stretch counts for a tick at most, so that time spent suspended is no hang. */
static double time_since(double start_ms)
{
    double spent = now_ms() - start_ms;
    return spent < TICK_MS ? spent : TICK_MS;
}

static bool await_turn(plugin *self, double *waited_ms)
{
    for (int ready = 0; ready <= 0;) {
        if (*waited_ms > (double)self->patience_ms)
            return give_up(self, "hung: it did not return in %g s", (double)self->patience_ms / 1e3);
        double start = now_ms();
        ready = poll(&(struct pollfd){.fd = self->wire.socket, .events = POLLIN}, 1, TICK_MS);
        *waited_ms += time_since(start);
    }
    return tramp_wire_await(&self->wire) || explain_end(self);
}

static bool answer_look_up(const tramp_request *request, tramp_message *asked)
{
    const char *name = asked->name;
    int64_t offset = 0;
    if (!request || !name)
        return false;
    if (asked->kind == TRAMP_ASK_NUMBER) {
        asked->found = request->number(request, name, &asked->value);
    } else if (asked->kind == TRAMP_ASK_TEXT) {
        asked->text = request->text(request, name);
    } else if (asked->kind == TRAMP_ASK_OFFSET) {
        asked->found = request->offset(request, name, &offset);
        asked->value = (uint64_t)offset;
    } else if (asked->kind == TRAMP_ASK_REGISTER_NAME) {
        asked->text = request->register_name(request, name);
    } else if (asked->kind == TRAMP_ASK_IN_SET) {
        asked->found = asked->text && request->in_set(request, name, asked->text);
    } else if (asked->kind == TRAMP_ASK_ROLE) {
        asked->found = request->role(request, name, &asked->function);
    } else {
        return false;
    }
    return true;
}

static bool answer_access(tramp_arena *arena, const tramp_memory *memory, tramp_message *asked)
{
    if (!memory)
        return false;
    if (asked->kind == TRAMP_ASK_READ) {
        uint8_t *bytes = asked->size <= LONGEST_READ ? TRAMP_NEW(arena, uint8_t, asked->size) : NULL;
        asked->found = bytes && memory->read(memory->context, asked->value, bytes, asked->size);
        asked->bytes = asked->found ? bytes : NULL;
    } else if (asked->kind == TRAMP_ASK_STORE) {
        asked->found = asked->bytes && memory->store(memory->context, asked->value, asked->bytes, asked->size);
    } else if (asked->kind == TRAMP_ASK_FLUSH) {
        memory->flush(memory->context, asked->value, asked->size);
    } else {
        return false;
    }
    return true;
}

/* Answers the host until it has finished. Its last message is then being read. */
static bool attend(plugin *self, const tramp_request *request, const tramp_memory *memory, tramp_message *message)
{
    tramp_wire *wire = &self->wire;
    double waited_ms = 0;
    for (size_t questions = 0; questions < MOST_QUESTIONS; questions++) {
        if (!await_turn(self, &waited_ms))
            return false;
        double start = now_ms();
        tramp_wire_begin(wire, true);
        tramp_pass_message(wire, message);
        if (message->kind == TRAMP_FINISHED && !wire->overflowed)
            return true;
        if (!answer_look_up(request, message) && !answer_access(&wire->arena, memory, message))
            return give_up(self, "made a look-up without a name, or one that was damaged on its way");
        tramp_wire_begin(wire, false);
        tramp_pass_message(wire, message);
        tramp_wire_yield(wire);
        /* A store may take long to race, which is not the plug-in's doing. */
        waited_ms += message->kind == TRAMP_ASK_STORE ? 0 : time_since(start);
    }
    return give_up(self, "hung: it made %d look-ups and accesses without returning", MOST_QUESTIONS);
}

/* The host keeps none of the checker's files, and what it prints stays out of a report on standard output. */
static _Noreturn void become_host(const plugin *self, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self->parent)
        _exit(EXIT_FAILURE);
    tramp_on_exhaustion(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(socket, HOST_SOCKET);
    closefrom(HOST_SOCKET + 1);
    tramp_plugin_host(self->path, self->wire.mailbox, HOST_SOCKET);
}

static bool start_host(plugin *self, tramp_message *greeting)
{
    stop_host(self);
    int ends[2] = {-1, -1};
    void *mailbox =
        mmap(NULL, sizeof(tramp_mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool ready = mailbox != MAP_FAILED && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0;
    self->wire = (tramp_wire){.mailbox = mailbox == MAP_FAILED ? NULL : mailbox, .socket = ends[0]};
    self->parent = getpid();
    fflush(NULL);
    pid_t host = ready ? fork() : -1;
    if (host == 0)
        become_host(self, ends[1]);
    int cause = errno;
    close(ends[1]);
    if (host < 0)
        return give_up(self, "could not be given a process: %s", strerror(cause));
    self->host = host;
    return attend(self, NULL, NULL, greeting);
}

/* `operation` and `memory` are null for an order to make. */
static bool order(plugin *self, const tramp_request *request, const tramp_operation *operation,
                  const tramp_memory *memory, tramp_message *result)
{
    if ((!self->host || self->parent != getpid()) && !start_host(self, result))
        return false;
    tramp_wire *wire = &self->wire;
    tramp_arena_clear(&wire->arena);
    wire->keeper = request;
    tramp_wire_begin(wire, false);
    tramp_pass_message(wire, &(tramp_message){.kind = operation ? TRAMP_ORDER_APPLY : TRAMP_ORDER_MAKE});
    tramp_pass_request(wire, (tramp_request *)request);
    if (operation)
        tramp_pass_operation(wire, (tramp_operation *)operation);
    tramp_wire_yield(wire);
    if (!attend(self, request, memory, result))
        return false;
    return result->found <= TRAMP_BROKEN || give_up(self, "returned %d, which is no tramp_outcome", (int)result->found);
}

static tramp_outcome outcome_of(const plugin *self, bool returned, const tramp_request *request,
                                const tramp_message *result, const char **reason)
{
    if (!returned) {
        *reason = memcpy(request->allocate(request, sizeof self->trouble), self->trouble, sizeof self->trouble);
        return TRAMP_BROKEN;
    }
    if (result->text)
        *reason = result->text;
    return (tramp_outcome)result->found;
}

static tramp_outcome make(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                          const char **reason)
{
    plugin *self = provider->context;
    tramp_message result = {0};
    bool returned = order(self, request, NULL, NULL, &result);
    if (returned && result.found == TRAMP_MADE) {
        tramp_pass_subject(&self->wire, subject);
        returned = !self->wire.overflowed || give_up(self, "returned a subject that was damaged on its way");
    }
    return outcome_of(self, returned, request, &result, reason);
}

static tramp_outcome apply(const tramp_provider *provider, const tramp_operation *operation,
                           const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    tramp_message result = {0};
    bool returned = order(provider->context, request, operation, memory, &result);
    answer->result = result.value;
    return outcome_of(provider->context, returned, request, &result, &answer->reason);
}

const tramp_provider *tramp_plugin_open(tramp_arena *arena, const char *path, uint64_t patience_ms, tramp_error *error)
{
    plugin *self = TRAMP_NEW(arena, plugin, 1);
    /* Without a slash, dlopen would look among the system's libraries. */
    self->path = tramp_format(arena, "%s%s", strchr(path, '/') ? "" : "./", path);
    self->patience_ms = patience_ms;
    tramp_arena_defer(arena, close_plugin, self);
    tramp_message greeting = {0};
    if (!start_host(self, &greeting)) {
        tramp_error_set(error, path, "the plug-in %s", self->trouble);
        return NULL;
    }
    self->provider = (tramp_provider){.name = tramp_format(arena, "%s", greeting.name ? greeting.name : path),
                                      .make = make,
                                      .apply = apply,
                                      .context = self,
                                      .targets = greeting.text ? tramp_format(arena, "%s", greeting.text) : NULL};
    stop_host(self);
    return &self->provider;
}
