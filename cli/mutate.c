/* trampcheck mutate */
#include "base/json.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/pool.h"
#include "cli/provider.h"
#include "oracles/mutation.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { PATIENCE_MS = 60 * 60 * 1000, NAME_COLUMN = 36 };

struct mutating {
    tramp_arena *arena;
    tramp_error *error;
    const tramp_plan *plan;
    const tramp_cell *cells;
    tramp_mutant_log *logs; /* for each cell; shared with the workers */
    size_t *begun;          /* how far each log had come at its last crash */
    size_t *crashes;        /* for each cell */
    size_t *tasks, *retries;
    size_t retry_count;
    cJSON **entries;
    tramp_judge *judge; /* a worker's own */
};

static bool work(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error)
{
    struct mutating *self = context;
    self->judge = self->judge ? self->judge : tramp_judge_open(self->arena, self->plan);
    size_t cell = self->tasks[index];
    const cJSON *entry = tramp_mutate_cell(self->judge, &self->cells[cell], &self->logs[cell], scratch, error);
    char *text = entry ? cJSON_PrintUnformatted(entry) : NULL;
    fputs(text ? text : "", out);
    cJSON_free(text);
    return entry != NULL;
}

static void take_answer(void *context, size_t index, const char *text, size_t size)
{
    struct mutating *self = context;
    size_t cell = self->tasks[index];
    self->entries[cell] = tramp_json_parse(self->arena, "a worker's answer", text, size, self->error);
    cJSON_AddNumberToObject(self->entries[cell], "crashes", (double)self->crashes[cell]);
}

/* A mutant can crash the emulator. Its cell then goes on from the next. */
static void take_loss(void *context, size_t index, const char *reason)
{
    struct mutating *self = context;
    index = self->tasks[index];
    if (self->logs[index].begun > self->begun[index]) {
        self->begun[index] = self->logs[index].begun;
        self->crashes[index]++;
        *TRAMP_APPEND(self->arena, self->retries, self->retry_count) = index;
    }
    const tramp_case_name *name = tramp_plan_case(self->plan, self->cells[index].cases[0]);
    cJSON *entry = self->entries[index] = tramp_json_keep(self->arena, cJSON_CreateObject());
    cJSON_AddStringToObject(entry, "target", name->target);
    cJSON_AddStringToObject(entry, "oracle", name->oracle);
    cJSON_AddStringToObject(entry, "lost", reason);
}

static bool mutate_cells(struct mutating *self, const tramp_arguments *arguments, size_t count)
{
    self->entries = TRAMP_NEW(self->arena, cJSON *, count);
    self->begun = TRAMP_NEW(self->arena, size_t, count);
    self->crashes = TRAMP_NEW(self->arena, size_t, count);
    self->logs = mmap(NULL, count * sizeof *self->logs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self->logs == MAP_FAILED)
        return TRAMP_FAIL(self->error, NULL, "cannot share memory with the workers: %s", strerror(errno));
    for (size_t i = 0; i < count; i++)
        *TRAMP_APPEND(self->arena, self->retries, self->retry_count) = i;
    tramp_tasks tasks = {.jobs = arguments->jobs,
                         .patience_ms = arguments->timeout ? arguments->timeout * 1000 : PATIENCE_MS,
                         .context = self,
                         .work = work,
                         .answer = take_answer,
                         .lost = take_loss};
    while (self->retry_count && !self->error->failed) {
        self->tasks = self->retries;
        tasks.count = self->retry_count;
        self->retries = NULL;
        self->retry_count = 0;
        tramp_pool_run(&tasks, self->error);
    }
    munmap(self->logs, count * sizeof *self->logs);
    return !self->error->failed;
}

static void print_places(FILE *out, const cJSON *list)
{
    const cJSON *place = NULL;
    cJSON_ArrayForEach (place, list) {
        const char *mutant = tramp_json_text(place, "mutant");
        tramp_print(out, &tramp_plain_syntax, "%s %s  [%s]\n", mutant ? "SURVIVED" : "UNREACHED",
                    tramp_json_text(place, "case"), tramp_json_text(place, "change"));
        const cJSON *line = NULL;
        cJSON_ArrayForEach (line, tramp_json_get(place, "listing")) {
            bool marked = *line->valuestring == '>';
            tramp_print(out, &tramp_plain_syntax, "  %s%s%s%s%s\n", line->valuestring, marked && mutant ? "  ->  " : "",
                        marked && mutant ? mutant : "", marked ? "    " : "",
                        marked ? tramp_json_text(place, "source") : "");
        }
    }
}

static void print_row(FILE *out, tramp_arena *arena, const char *name, cJSON *const *entries, size_t count)
{
    static const char *const pairs[][2] = {
        {"instructions_run", "instructions"}, {"ways_taken", "ways"}, {"killed", "mutants"}};
    tramp_print(out, &tramp_plain_syntax, "%s", tramp_format(arena, "%-*s", NAME_COLUMN, name));
    double sums[2] = {0};
    for (size_t pair = 0; pair < TRAMP_COUNT(pairs); pair++) {
        for (size_t side = 0; side < 2; side++) {
            sums[side] = 0;
            for (size_t i = 0; i < count; i++)
                sums[side] +=
                    tramp_json_get(entries[i], "lost") ? 0 : tramp_json_get(entries[i], pairs[pair][side])->valuedouble;
        }
        fprintf(out, " %17s", tramp_format(arena, "%.0f/%.0f", sums[0], sums[1]));
    }
    /* Rounded down, so that no survivor hides in 100%. */
    fprintf(out, sums[1] > 0 ? " %6.1f%%\n" : "\n", sums[1] > 0 ? (double)(long)(1000 * sums[0] / sums[1]) / 10 : 0);
}

/* False if something was not measured. */
static bool print_report(FILE *out, tramp_arena *arena, cJSON *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        print_places(out, tramp_json_get(entries[i], "unreached"));
        print_places(out, tramp_json_get(entries[i], "survivors"));
    }
    fprintf(out, "\n%-*s %17s %17s %17s\n", NAME_COLUMN, "", "instructions run", "branch ways", "mutants killed");
    bool whole = true;
    for (size_t i = 0, first = 0; i < count; i++) {
        const char *target = tramp_json_text(entries[i], "target");
        const char *lost = tramp_json_text(entries[i], "lost");
        const cJSON *skipped = tramp_json_get(entries[i], "skipped");
        print_row(out, arena, tramp_format(arena, "%s %s", target, tramp_json_text(entries[i], "oracle")), &entries[i],
                  1);
        if (lost)
            tramp_print(out, &tramp_plain_syntax, "  not measured: %s\n", lost);
        else if (skipped->child)
            tramp_print(out, &tramp_plain_syntax, "  left out, as they do not pass unchanged: %zu cases, such as %s\n",
                        (size_t)cJSON_GetArraySize(skipped), skipped->child->valuestring);
        whole &= !lost && !skipped->child;
        if (i + 1 == count || strcmp(target, tramp_json_text(entries[i + 1], "target")) != 0) {
            print_row(out, arena, tramp_format(arena, "%s, in all", target), &entries[first], i + 1 - first);
            first = i + 1;
        }
    }
    return whole;
}

static void write_json(tramp_arena *arena, const char *path, cJSON *const *entries, size_t count, tramp_error *error)
{
    cJSON *root = tramp_json_keep(arena, cJSON_CreateObject());
    cJSON_AddNumberToObject(root, "format", 1);
    cJSON *list = cJSON_AddArrayToObject(root, "contracts");
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemReferenceToArray(list, entries[i]);
    tramp_output output;
    if (!tramp_output_open(arena, path, &output, error))
        return;
    char *text = cJSON_Print(root);
    fprintf(output.stream, "%s\n", text);
    cJSON_free(text);
    tramp_output_close(&output, error);
}

static tramp_exit mutate(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    arguments->options.patterns = arguments->operands;
    struct mutating self = {.arena = arena, .error = error};
    if (!tramp_choose_provider(arena, arguments, error) ||
        !tramp_outputs_check(arena, arguments, &(tramp_strings){0}, error) ||
        !(self.plan = tramp_plan_open(arena, &arguments->options, error)))
        return TRAMP_EXIT_BAD_INPUT;
    size_t count = 0;
    self.cells = tramp_plan_cells(arena, self.plan, &count);
    if (!mutate_cells(&self, arguments, count))
        return TRAMP_EXIT_BAD_INPUT;
    FILE *out = tramp_console(arena, arguments);
    tramp_guard guard = tramp_guard_begin(arena, out);
    bool whole = print_report(out, arena, self.entries, count);
    tramp_guard_end(guard);
    if (arguments->json)
        write_json(arena, arguments->json, self.entries, count, error);
    return whole ? TRAMP_EXIT_OK : TRAMP_EXIT_UNCHECKED;
}

const tramp_command tramp_mutate_command = {
    .name = "mutate",
    .operands = "[PATTERN...]",
    .most_operands = SIZE_MAX,
    .summary = "measure how tightly the oracles hold the stubs",
    .options = TRAMP_CHOICE_OPTIONS "plugin seed rounds engine jobs timeout json",
    .details =
        "Replaces each instruction by a no-op, and changes each of its fields, to see whether a case then fails.\n"
        "Lists what no case runs and the mutants that survive, and counts both for each target and contract.",
    .examples = "mutate mono/unbox\n"
                "mutate --target s390x --json mutants.json",
    .run = mutate,
};
