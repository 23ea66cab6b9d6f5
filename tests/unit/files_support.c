/* The scratch folder and checks of the file readers' tests. */
#include "tests/unit/files_support.h"

#include "base/bytes.h"
#include "base/file.h"
#include "tests/unit/files_promises.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void bench_run(void (*test)(file_bench *bench))
{
    char folder[] = "/tmp/trampcheck-files-XXXXXX";
    int home = open(".", O_RDONLY | O_CLOEXEC);
    REQUIRE(home >= 0 && mkdtemp(folder) && chdir(folder) == 0);
    file_bench bench = {.seed = 1};
    test(&bench);
    CHECK(fchdir(home) == 0 && system(tramp_format(&bench.arena, "rm -r %s", folder)) == 0, "cannot remove %s", folder);
    close(home);
    tramp_arena_clear(&bench.arena);
}

/* A new file, since the old one may still be mapped. */
void bench_write(const char *path, const void *bytes, size_t size)
{
    unlink(path);
    FILE *stream = fopen(path, "wb");
    REQUIRE(stream != NULL);
    CHECK_EQUAL(fwrite(bytes, 1, size, stream), size);
    CHECK_EQUAL(fclose(stream), 0);
}

void bench_write_text(const char *path, const char *text)
{
    bench_write(path, text, strlen(text));
}

const char *bench_shell(file_bench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = tramp_vformat(&bench->arena, format, arguments);
    va_end(arguments);
    int status = system(tramp_format(&bench->arena, "(%s) > output 2>&1", command));
    size_t size = 0;
    tramp_error error = {0};
    const char *output = tramp_read_text(&bench->arena, "output", TRAMP_LARGEST_OTHER_FILE, &size, &error);
    output = output ? output : "";
    CHECK(status == 0, "%s: %s", command, output);
    return output;
}

const char *bench_failure(file_bench *bench)
{
    const tramp_error *error = &bench->error;
    const char *text = error->failed ? tramp_format(&bench->arena, "%s: %s", error->where, error->message) : "accepted";
    bench->error.failed = false;
    return text;
}

const char *bench_refusal(file_bench *bench, const tramp_file_options *options)
{
    bench_check_outcome(bench, tramp_subject_read(&bench->arena, options, &bench->subject, &bench->error));
    return bench_failure(bench);
}

bool bench_read(file_bench *bench, const tramp_file_options *options)
{
    const char *refusal = bench_refusal(bench, options);
    return CHECK(strcmp(refusal, "accepted") == 0, "%s", refusal);
}

const tramp_symbol *bench_symbol(file_bench *bench, const char *name, tramp_symbol_kind kind)
{
    const tramp_subject *subject = &bench->subject;
    for (size_t i = 0; i < subject->symbol_count; i++)
        if (subject->symbols[i].kind == kind && strcmp(subject->symbols[i].name, name) == 0)
            return &subject->symbols[i];
    CHECK(false, "%s has no symbol '%s' of kind %d", subject->target ? subject->target : "the file", name, kind);
    return TRAMP_NEW(&bench->arena, tramp_symbol, 1);
}

size_t bench_count_named(const file_bench *bench, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < bench->subject.symbol_count; i++)
        count += strcmp(bench->subject.symbols[i].name, name) == 0;
    return count;
}

uint64_t bench_load(file_bench *bench, tramp_addr address, size_t size, bool big_endian)
{
    uint8_t bytes[8] = {0};
    CHECK_EQUAL(tramp_subject_bytes(&bench->subject, address, bytes, size), size);
    return tramp_load(bytes, size, big_endian);
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
uint64_t bench_random(file_bench *bench, uint64_t limit)
{
    bench->seed = bench->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (bench->seed >> 24) % limit;
}

tramp_input bench_damage(file_bench *bench, tramp_arena *arena, tramp_span original)
{
    size_t size = tramp_span_size(original);
    if (bench_random(bench, 8) == 0)
        size = 1 + bench_random(bench, size);
    char *bytes = memcpy(TRAMP_NEW(arena, char, size), original.at, size);
    for (uint64_t changes = 1 + bench_random(bench, 4); changes; changes--) {
        char like_the_rest = original.at[bench_random(bench, size)];
        bytes[bench_random(bench, size)] =
            (char)(bench_random(bench, 2) ? like_the_rest : (char)bench_random(bench, 256));
    }
    bench->error.failed = false;
    return (tramp_input){"damaged", {bytes, bytes + size}, arena, &bench->error};
}

void bench_check_outcome(file_bench *bench, bool read)
{
    const char *broken = broken_promise(read, &bench->error, &bench->subject);
    CHECK(!broken, "%s", broken ? broken : "");
}
