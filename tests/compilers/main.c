/* Usage: compilers TARGET FOLDER. Compiles a callee for each signature, and calls it in both ways. */
#include "tests/compilers/compilers.h"

#include "base/json.h"
#include "corpus/files.h"
#include "oracles/passing/generate.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GENERATED = 1000, SEED = 1, MOST_SHOWN = 10, LARGEST_CONTRACT = 1 << 20 };

/* Unicorn lacks some of VSX, which makes no difference to how scalars are passed. */
static const toolchain toolchains[] = {
    {"s390x", "s390x-linux-gnu-gcc", "r14", .callees_bytes = 160},
    {"ppc32", "powerpc-linux-gnu-gcc", "lr", .callees_bytes = 8},
    {"ppc64", "powerpc64-linux-gnu-gcc", "lr", .toc = "r2", .callees_bytes = 112},
    {"ppc64le", "powerpc64le-linux-gnu-gcc -mno-vsx", "lr", .entry = "r12", .toc = "r2", .callees_bytes = 32},
    {"sparc32", "sparc64-linux-gnu-gcc -m32 -mcpu=v8", "o7", .return_offset = 8, .callees_bytes = 92},
    {"sparc64", "sparc64-linux-gnu-gcc", "o7", .bias = 2047, .return_offset = 8, .callees_bytes = 176},
    {"x86_64", "x86_64-linux-gnu-gcc", NULL, .callees_bytes = 0},
    {"aarch64", "aarch64-linux-gnu-gcc", "x30", .callees_bytes = 0},
    {"loongarch64", "clang-19 --target=loongarch64-linux-gnu -mno-lsx -fuse-ld=lld", "ra", .callees_bytes = 0},
    {"riscv64", "riscv64-linux-gnu-gcc -mno-relax", "ra", .callees_bytes = 0},
};

/* Unoptimised callees write the stack that they own. Optimised ones rely on how integers were extended. */
static const char *const levels[] = {"-O0", "-O1"};

typedef struct job {
    tramp_arena arena;
    tramp_error error;
    const toolchain *tools;
    sample *samples;
    size_t count, passed, failed;
} job;

static bool add_sample(job *j, const char *text)
{
    sample *s = TRAMP_APPEND(&j->arena, j->samples, j->count);
    s->text = text;
    if (!tramp_signature_parse(text, &s->signature))
        return TRAMP_FAIL(&j->error, text, "%s", s->signature.error);
    s->model = tramp_model_of(&j->arena, tramp_isa_find(j->tools->target), &s->signature);
    return s->model || TRAMP_FAIL(&j->error, j->tools->target, "the checker has no convention for it");
}

static bool gather(job *j)
{
    const char *path = "oracles/data/contracts/mono/interp-call.json";
    const cJSON *contract = tramp_json_read(&j->arena, path, LARGEST_CONTRACT, &j->error), *row = NULL;
    cJSON_ArrayForEach (row, tramp_json_get(tramp_json_get(contract, "tables"), "chosen-signatures"))
        add_sample(j, tramp_strings_split(&j->arena, row->valuestring, "'").items[0]);
    for (unsigned i = 0; i < GENERATED; i++)
        add_sample(j, tramp_generate_signature(&j->arena, SEED, i).text);
    return !j->error.failed;
}

static bool write_source(job *j, const char *path)
{
    FILE *out = fopen(path, "w");
    if (out)
        write_callees(out, &j->arena, j->samples, j->count);
    return (out && fclose(out) == 0) || TRAMP_FAIL(&j->error, path, "cannot be written");
}

static bool compile(job *j, const char *source, const char *level, const char *program)
{
    const char *options = "-w -Wno-psabi -ffreestanding -fno-pic -fno-stack-protector -fno-asynchronous-unwind-tables "
                          "-nostdlib -static -no-pie -Wl,-e,0";
    tramp_strings words =
        tramp_strings_split(&j->arena, tramp_format(&j->arena, "%s %s %s -o", j->tools->compiler, level, options), " ");
    tramp_strings_add(&j->arena, &words, program);
    tramp_strings_add(&j->arena, &words, source);
    tramp_strings_add(&j->arena, &words, NULL);
    pid_t child = 0;
    int status = 0;
    return (posix_spawnp(&child, words.items[0], NULL, NULL, (char *const *)words.items, environ) == 0 &&
            waitpid(child, &status, 0) == child && status == 0) ||
           TRAMP_FAIL(&j->error, source, "%s did not compile it", j->tools->compiler);
}

static void count(job *j, const sample *s, const char *level, const char *caller, const char *wrong)
{
    j->passed += !wrong;
    if (wrong && j->failed++ < MOST_SHOWN)
        printf("FAIL %s %s, called by %s: %s\n  %s\n", j->tools->target, level, caller, wrong, s->text);
}

static bool try_level(job *j, const char *source, const char *level)
{
    const char *program = tramp_format(&j->arena, "%s%s.elf", source, level);
    tramp_subject callees;
    if (!compile(j, source, level, program) ||
        !tramp_subject_read(&j->arena, &(tramp_file_options){.path = program}, &callees, &j->error))
        return false;
    for (const tramp_symbol *symbol = callees.symbols; symbol < callees.symbols + callees.symbol_count; symbol++)
        if (symbol->name[0] == 'f' && symbol->kind == TRAMP_SYMBOL_STUB)
            j->samples[strtoul(symbol->name + 1, NULL, 10) % j->count].callee = symbol->function;
    bench *b = bench_open(&j->arena, j->tools, &callees, &j->error);
    for (const sample *s = j->samples; b && s < j->samples + j->count; s++) {
        count(j, s, level, "the stub", call_through_stub(b, s));
        count(j, s, level, "the model", call_as_modelled(b, s));
    }
    return b != NULL;
}

int main(int argc, char **argv)
{
    static job j;
    for (size_t i = 0; argc == 3 && i < TRAMP_COUNT(toolchains); i++)
        if (strcmp(toolchains[i].target, argv[1]) == 0)
            j.tools = &toolchains[i];
    if (!j.tools) {
        (void)fputs("usage: compilers TARGET FOLDER\n", stderr);
        return 2;
    }
    const char *source = tramp_format(&j.arena, "%s/%s.c", argv[2], argv[1]);
    bool going = gather(&j) && write_source(&j, source);
    for (size_t i = 0; going && i < TRAMP_COUNT(levels); i++)
        going = try_level(&j, source, levels[i]);
    if (going)
        printf("compilers-%s: %zu passed, %zu failed\n", argv[1], j.passed, j.failed);
    else
        (void)fprintf(stderr, "%s: %s\n", j.error.where, j.error.message);
    tramp_arena_clear(&j.arena);
    return !going || j.failed;
}
