/* trampcheck doctor */
#include "base/text.h"
#include "cli/options.h"
#include "cli/pool.h"
#include "emulate/engine.h"
#include "emulate/versions.h"

#include <ctype.h>
#include <string.h>

enum { PATIENCE_MS = 60 * 1000 };

static const char works[] = "ok";

/* A task for each engine on each target. */
struct examination {
    tramp_arena *arena;
    tramp_strings targets, engines;
    const char **verdicts;
};

/* "" if every bit that the register has is observable. */
static const char *blind_spot(tramp_arena *arena, const tramp_register *which, const tramp_state *real,
                              const tramp_state *observable)
{
    tramp_state mask = {0};
    tramp_register_mark(which, &mask);
    int bits = 0;
    int seen = 0;
    for (size_t i = 0; i < TRAMP_STATE_WORDS; i++) {
        uint64_t word = which->kind == TRAMP_REGISTER_FLAGS ? mask.word[i] & real->word[i] : mask.word[i];
        bits += __builtin_popcountll(word);
        seen += __builtin_popcountll(word & observable->word[i]);
    }
    if (seen == bits || which->part || which->kind == TRAMP_REGISTER_FIXED)
        return "";
    return seen ? tramp_format(arena, " (%d of %d bits)", bits - seen, bits) : " (all)";
}

static bool same_family(const char *a, const char *b)
{
    size_t length = strcspn(a, "0123456789");
    return a[length] && strncmp(a, b, length) == 0 && isdigit((unsigned char)b[length]);
}

/* Neighbours with the same gap stand together, as in "ymm0-ymm15 (128 of 256 bits)". */
static tramp_strings blind_spots(tramp_arena *arena, const tramp_isa *isa, const tramp_state *observable)
{
    tramp_state initial;
    tramp_state real;
    tramp_isa_reset_state(isa, &initial, &real);
    tramp_strings spots = {0};
    const char *first = NULL;
    const char *last_gap = "";
    for (const tramp_register *which = isa->registers; which < isa->registers + isa->register_count; which++) {
        const char *gap = blind_spot(arena, which, &real, observable);
        if (*gap && first && strcmp(gap, last_gap) == 0 && same_family(first, which->name)) {
            spots.items[spots.count - 1] = tramp_format(arena, "%s-%s%s", first, which->name, gap);
        } else if (*gap) {
            first = which->name;
            tramp_strings_add(arena, &spots, tramp_format(arena, "%s%s", first, gap));
        }
        last_gap = which->part ? last_gap : gap;
    }
    return spots;
}

static bool examine(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error)
{
    (void)error;
    const struct examination *examination = context;
    const tramp_isa *isa = tramp_isa_find(examination->targets.items[index / examination->engines.count]);
    const char *name = examination->engines.items[index % examination->engines.count];
    if (!tramp_engine_has(name, isa)) {
        fputs("has no such CPU", out);
        return true;
    }
    tramp_state observable;
    memset(&observable, 0xff, sizeof observable);
    for (tramp_engine_mode mode = TRAMP_ENGINE_FAST; mode <= TRAMP_ENGINE_STEPPING; mode++) {
        tramp_error failure = {0};
        tramp_engine *engine = tramp_engine_open(name, isa, mode, &failure);
        if (!engine) {
            fprintf(out, "does not open: %s", failure.message);
            return true;
        }
        for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
            observable.word[i] &= engine->observable.word[i];
        engine->operations->close(engine);
    }
    tramp_strings spots = blind_spots(scratch, isa, &observable);
    fprintf(out, "%s, %s%s", works, spots.count ? "but cannot observe " : "observes every register",
            tramp_strings_join(scratch, &spots, ", "));
    return true;
}

static void take_verdict(void *context, size_t index, const char *text, size_t size)
{
    struct examination *examination = context;
    examination->verdicts[index] = tramp_copy(examination->arena, text, size);
}

static void take_loss(void *context, size_t index, const char *reason)
{
    struct examination *examination = context;
    examination->verdicts[index] = tramp_format(examination->arena, "does not open: %s", reason);
}

static bool choose_engines(tramp_arena *arena, const char *wanted, tramp_strings *engines, tramp_error *error)
{
    tramp_strings all = {0};
    for (const char *name = NULL; (name = tramp_engine_name_at(all.count));) {
        tramp_strings_add(arena, &all, name);
        if (!wanted || strcmp(wanted, name) == 0)
            tramp_strings_add(arena, engines, name);
    }
    return engines->count ||
           TRAMP_FAIL(error, "--engine", "there is no engine '%s'%s", wanted, tramp_suggest(arena, wanted, &all));
}

/* False if no engine runs the target. */
static bool print_target(const struct examination *examination, size_t target)
{
    bool runs = false;
    for (size_t engine = 0; engine < examination->engines.count; engine++) {
        const char *verdict = examination->verdicts[target * examination->engines.count + engine];
        printf("%-12s %-8s ", examination->targets.items[target], examination->engines.items[engine]);
        tramp_print(stdout, &tramp_plain_syntax, "%s\n", verdict);
        runs |= strncmp(verdict, works, strlen(works)) == 0;
    }
    return runs;
}

static tramp_exit doctor(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    struct examination examination = {.arena = arena};
    if (!tramp_options_targets(arena, arguments, &examination.targets, error) ||
        !choose_engines(arena, arguments->options.engine, &examination.engines, error))
        return TRAMP_EXIT_BAD_INPUT;
    tramp_tasks tasks = {.count = examination.targets.count * examination.engines.count,
                         .patience_ms = PATIENCE_MS,
                         .context = &examination,
                         .work = examine,
                         .answer = take_verdict,
                         .lost = take_loss};
    examination.verdicts = TRAMP_NEW(arena, const char *, tasks.count);
    if (!tramp_pool_run(&tasks, error))
        return TRAMP_EXIT_BAD_INPUT;
    tramp_strings versions = tramp_versions(arena, &examination.engines);
    printf("%s\n\n", tramp_strings_join(arena, &versions, ", "));
    bool all_run = true;
    for (size_t target = 0; target < examination.targets.count; target++)
        all_run &= print_target(&examination, target);
    return all_run ? TRAMP_EXIT_OK : TRAMP_EXIT_UNCHECKED;
}

const tramp_command tramp_doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "show what the engines on this host can and cannot observe",
    .options = "target engine",
    .details = "Opens each engine for each target, runs its self-test, and names the register bits that do not reach\n"
               "its CPU and come back. The exit status is 3 if a target has no engine that opens.",
    .examples = "doctor\n"
                "doctor --target ppc64 --engine unicorn",
    .run = doctor,
};
