/* Each buffer lies between pages that cannot be touched, with a pattern in what is left of its own pages. */
#include "corpus/plugin/guard.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_SIZE = 1 << 20, MOST_ALLOCATED = 1 << 30, PATTERN = 0xa5, HANDLER_STACK = 1 << 16, MOST_FRAMES = 32 };

struct buffer {
    uint8_t *pages, *bytes;
    size_t pages_size, size;
};

/* A signal handler can reach nothing but a global. */
static struct {
    tramp_mailbox *mailbox;
    const char *path;
    const char *blame;
    tramp_arena arena;
    struct buffer *buffers;
    size_t count, allocated;
} guard;

void tramp_guard_quit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(guard.mailbox->last_words, TRAMP_LAST_WORDS_SIZE, format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

static _Noreturn void quit_for_overrun(const struct buffer *buffer, const uint8_t *at, const char *where)
{
    tramp_guard_quit("overran a buffer of %zu bytes from allocate, at offset %td%s", buffer->size, at - buffer->bytes,
                     where);
}

/* The innermost frame in the plug-in, as addr2line takes it. */
static void find_frame(char *text, size_t size)
{
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    Dl_info place;
    for (int i = 0; i < count && !*text; i++)
        if (dladdr(frames[i], &place) && strcmp(place.dli_fname, guard.path) == 0)
            snprintf(text, size, ", near %s+0x%tx", basename(guard.path), (char *)frames[i] - (char *)place.dli_fbase);
}

/* Not all of this is safe in a handler. Should it hang, the checker's patience ends the process. */
static void on_fault(int number, siginfo_t *information, void *context)
{
    (void)context;
    if (guard.blame)
        tramp_guard_quit("%s", guard.blame);
    char where[TRAMP_LAST_WORDS_SIZE / 2] = "";
    find_frame(where, sizeof where);
    for (size_t i = 0; number == SIGSEGV && i < guard.count; i++) {
        const struct buffer *buffer = &guard.buffers[i];
        if ((uintptr_t)information->si_addr - (uintptr_t)(buffer->pages - GUARD_SIZE) <
            buffer->pages_size + 2 * (size_t)GUARD_SIZE)
            quit_for_overrun(buffer, information->si_addr, where);
    }
    tramp_guard_quit("crashed (signal %d, %s)%s", number, strsignal(number), where);
}

void tramp_guard_install(tramp_mailbox *mailbox, const char *path)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char stack[HANDLER_STACK];
    guard.mailbox = mailbox;
    guard.path = path;
    /* Its first call loads a library, which a damaged heap would not allow. */
    backtrace(&(void *){NULL}, 1);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < TRAMP_COUNT(faults); i++)
        sigaction(faults[i], &action, NULL);
}

void tramp_guard_blame(const char *words)
{
    guard.blame = words;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void *tramp_guard_allocate(size_t size)
{
    size_t pages_size = round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    if (size > MOST_ALLOCATED || (guard.allocated += pages_size) > MOST_ALLOCATED)
        tramp_guard_quit("asked allocate for more than %d MiB", MOST_ALLOCATED >> 20);
    uint8_t *mapping = mmap(NULL, pages_size + 2 * (size_t)GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + GUARD_SIZE, pages_size, PROT_READ | PROT_WRITE) != 0)
        tramp_guard_quit("asked allocate for more than the system has");
    uint8_t *pages = mapping + GUARD_SIZE;
    size_t before = pages_size - round_up(size, alignof(max_align_t));
    memset(pages, PATTERN, before);
    memset(pages + before + size, PATTERN, pages_size - before - size);
    *TRAMP_APPEND(&guard.arena, guard.buffers, guard.count) = (struct buffer){pages, pages + before, pages_size, size};
    return pages + before;
}

static void inspect_margin(const struct buffer *buffer, const uint8_t *at, const uint8_t *end)
{
    for (; at < end; at++)
        if (*at != PATTERN)
            quit_for_overrun(buffer, at, "");
}

void tramp_guard_inspect(void)
{
    for (size_t i = 0; i < guard.count; i++) {
        const struct buffer *buffer = &guard.buffers[i];
        inspect_margin(buffer, buffer->bytes + buffer->size, buffer->pages + buffer->pages_size);
        inspect_margin(buffer, buffer->pages, buffer->bytes);
    }
}

void tramp_guard_release(void)
{
    for (size_t i = 0; i < guard.count; i++)
        munmap(guard.buffers[i].pages - GUARD_SIZE, guard.buffers[i].pages_size + 2 * (size_t)GUARD_SIZE);
    guard.count = guard.allocated = 0;
    tramp_arena_clear(&guard.arena);
}
