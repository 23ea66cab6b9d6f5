/* Output files and the console. */
#include "cli/output.h"

#include "cli/options.h"
#include "cli/signals.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, tramp_error *error)
{
    return TRAMP_FAIL(error, path, "cannot write it: %s", strerror(errno));
}

static const char *folder_of(tramp_arena *arena, const char *path)
{
    return dirname(tramp_format(arena, "%s", path));
}

/* The path without links, whether or not the file exists yet. */
static const char *real_path(tramp_arena *arena, const char *path)
{
    char *real = tramp_allocate(arena, PATH_MAX, 1);
    if (realpath(path, real))
        return real;
    if (errno == ENOENT && realpath(folder_of(arena, path), real))
        return tramp_format(arena, "%s/%s", real, basename(tramp_format(arena, "%s", path)));
    return path;
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

bool tramp_output_open(tramp_arena *arena, const char *path, tramp_output *output, tramp_error *error)
{
    *output = (tramp_output){.path = path};
    if (is_standard_output(path)) {
        *output = (tramp_output){.stream = stdout, .path = "standard output"};
        return true;
    }
    if (is_special(path)) {
        output->stream = fopen(path, "we");
        return output->stream || cannot_write(path, error);
    }
    output->destination = real_path(arena, path);
    char *draft = tramp_format(arena, "%s/.trampcheck-XXXXXX", folder_of(arena, output->destination));
    output->draft = draft;
    /* Ctrl-C waits until the draft is gone. */
    sigset_t ending = tramp_ending_signals();
    sigprocmask(SIG_BLOCK, &ending, &output->signals);
    int descriptor = mkstemp(draft);
    output->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!output->stream) {
        cannot_write(path, error);
        sigprocmask(SIG_SETMASK, &output->signals, NULL);
        return false;
    }
    fchmod(descriptor, mode_for(path));
    return true;
}

bool tramp_stream_finish(FILE *stream, const char *name, tramp_error *error)
{
    return (fflush(stream) == 0 && !ferror(stream)) || cannot_write(name, error);
}

bool tramp_output_close(tramp_output *output, tramp_error *error)
{
    bool written = tramp_stream_finish(output->stream, output->path, error);
    if (output->stream != stdout && fclose(output->stream) != 0)
        written = cannot_write(output->path, error);
    if (!output->draft)
        return written;
    if (written && rename(output->draft, output->destination) != 0)
        written = cannot_write(output->path, error);
    if (!written)
        unlink(output->draft);
    sigprocmask(SIG_SETMASK, &output->signals, NULL);
    return written;
}

static bool can_write(tramp_arena *arena, const char *path, tramp_error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if ((exists && S_ISDIR(status.st_mode)) || path[strlen(path) - 1] == '/')
        return TRAMP_FAIL(error, path, "cannot write it: this names a folder");
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return cannot_write(path, error);
    return is_special(path) || access(folder_of(arena, real_path(arena, path)), W_OK) == 0 || cannot_write(path, error);
}

bool tramp_outputs_check(tramp_arena *arena, const tramp_arguments *arguments, const tramp_strings *inputs,
                         tramp_error *error)
{
    tramp_strings read = {0};
    tramp_strings written = {0};
    tramp_strings taken = {0};
    tramp_option_files(arena, arguments, &read, &written);
    for (size_t i = 0; i < inputs->count; i++)
        tramp_strings_add(arena, &read, inputs->items[i]);
    for (size_t i = 0; i < read.count && written.count; i++)
        read.items[i] = access(read.items[i], F_OK) == 0 ? real_path(arena, read.items[i]) : "";
    for (size_t i = 0; i < written.count; i++) {
        const char *path = written.items[i];
        const char *real = is_standard_output(path) ? "-" : real_path(arena, path);
        if (!is_standard_output(path) && !can_write(arena, path, error))
            return false;
        if (tramp_strings_have(&read, real))
            return TRAMP_FAIL(error, path, "this is an input, and writing it would destroy it");
        if (tramp_strings_have(&taken, real) && !is_special(real))
            return TRAMP_FAIL(error, path, "two outputs go to the same place");
        tramp_strings_add(arena, &taken, real);
    }
    return true;
}

FILE *tramp_console(tramp_arena *arena, const tramp_arguments *arguments)
{
    tramp_strings read = {0};
    tramp_strings written = {0};
    tramp_option_files(arena, arguments, &read, &written);
    for (size_t i = 0; i < written.count; i++)
        if (is_standard_output(written.items[i]))
            return stderr;
    return stdout;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

bool tramp_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && strcmp(setting("TERM"), "dumb") != 0;
}

bool tramp_wants_colour(FILE *stream)
{
    const char *force = setting("CLICOLOR_FORCE");
    return !*setting("NO_COLOR") && ((*force && strcmp(force, "0") != 0) || tramp_is_terminal(stream));
}

bool tramp_in_github_actions(void)
{
    return strcmp(setting("GITHUB_ACTIONS"), "true") == 0;
}

tramp_guard tramp_guard_begin(tramp_arena *arena, FILE *stream)
{
    uint64_t secret = 0;
    if (!tramp_in_github_actions() || getrandom(&secret, sizeof secret, 0) < 0)
        return (tramp_guard){0};
    tramp_guard guard = {stream, tramp_format(arena, "trampcheck-%016" PRIx64, secret)};
    fprintf(stream, "::stop-commands::%s\n", guard.token);
    return guard;
}

void tramp_guard_end(tramp_guard guard)
{
    if (guard.token)
        fprintf(guard.stream, "::%s::\n", guard.token);
}
