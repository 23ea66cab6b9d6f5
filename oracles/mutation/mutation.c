/* Cases with the same code are one stub. Its mutants meet the cases that run the changed instruction, until one fails.
 */
#include "oracles/mutation.h"

#include "corpus/subject.h"
#include "oracles/plan/judge.h"

#include <inttypes.h>
#include <string.h>

enum { LINES_AROUND = 2, MOST_FOR_A_LINE = 100 };

typedef struct witness {
    size_t index;
    const uint8_t *covered;
} witness;

typedef struct stub {
    const char *id; /* of its first case */
    uint64_t start;
    const uint8_t *bytes;
    tramp_range *instructions;
    const char **sources; /* for each; null where not known */
    size_t instruction_count;
    witness *witnesses;
    size_t witness_count;
} stub;

typedef struct tally {
    size_t instructions, covered, ways, ways_taken, mutants, killed, unjudged;
} tally;

typedef struct mutator {
    tramp_judge *judge;
    tramp_mutant_log *log;
    size_t tried;
    tramp_arena *arena;
    tramp_error *error;
    const tramp_isa *isa;
    tramp_decoder *decoder;
    tramp_table by_code, by_line, mutated;
    stub **stubs;
    size_t stub_count;
    tally sums;
    cJSON *survivors, *unreached, *skipped;
} mutator;

tramp_cell *tramp_plan_cells(tramp_arena *arena, const tramp_plan *plan, size_t *count)
{
    tramp_table known = {0};
    tramp_cell *cells = NULL;
    *count = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const void *key[] = {plan->cases[i].view->isa, plan->cases[i].view->contract};
        size_t number = tramp_table_enter(arena, &known, key, sizeof key)->number;
        if (number >= *count)
            (void)TRAMP_APPEND(arena, cells, *count);
        *TRAMP_APPEND(arena, cells[number].cases, cells[number].count) = i;
    }
    return cells;
}

static stub *new_stub(mutator *self, const tramp_stage *stage, const uint8_t *bytes)
{
    const tramp_subject *subject = &stage->subject;
    stub *made = *TRAMP_APPEND(self->arena, self->stubs, self->stub_count) = TRAMP_NEW(self->arena, stub, 1);
    *made = (stub){.id = stage->planned->name.id, .start = stage->world.stub->start, .bytes = bytes};
    const tramp_range *instructions = tramp_stage_instructions(stage, &made->instruction_count);
    made->instructions = TRAMP_NEW(self->arena, tramp_range, made->instruction_count);
    made->sources = TRAMP_NEW(self->arena, const char *, made->instruction_count);
    for (size_t i = 0, line = 0; i < made->instruction_count; i++) {
        made->instructions[i] = instructions[i];
        for (; line < subject->line_count && subject->lines[line].address <= instructions[i].address; line++)
            made->sources[i] = tramp_format(self->arena, "%s:%u", subject->lines[line].file, subject->lines[line].line);
    }
    return made;
}

static void add_case(mutator *self, const tramp_stage *stage, size_t index)
{
    const tramp_symbol *symbol = stage->world.stub;
    size_t size = sizeof symbol->start + symbol->size;
    uint8_t *key = tramp_allocate(stage->context.arena, size, 1);
    memcpy(key, &symbol->start, sizeof symbol->start);
    tramp_subject_bytes(&stage->subject, symbol->start, key + sizeof symbol->start, symbol->size);
    tramp_table_entry *entry = tramp_table_enter(self->arena, &self->by_code, key, size);
    stub *known = entry->value =
        entry->value ? entry->value : new_stub(self, stage, (const uint8_t *)entry->key + sizeof symbol->start);
    *TRAMP_APPEND(self->arena, known->witnesses, known->witness_count) =
        (witness){index, tramp_copy(self->arena, stage->round.survey.covered, symbol->size)};
}

/* A case that does not pass as it is would kill every mutant. */
static bool gather(mutator *self, const tramp_cell *cell, cJSON *report)
{
    for (size_t i = 0; i < cell->count && !self->error->failed; i++) {
        tramp_arena scratch = {0};
        tramp_result result;
        const tramp_stage *stage =
            tramp_judge_briefly(self->judge, cell->cases[i], NULL, &scratch, &result, self->error);
        if (stage && i == 0) {
            self->isa = stage->world.isa;
            cJSON_AddStringToObject(report, "target", result.name.target);
            cJSON_AddStringToObject(report, "oracle", result.name.oracle);
        }
        if (stage && result.status == TRAMP_PASS)
            add_case(self, stage, cell->cases[i]);
        else if (stage)
            cJSON_AddItemToArray(self->skipped, cJSON_CreateString(result.name.id));
        tramp_arena_clear(&scratch);
    }
    return !self->error->failed && (self->decoder = tramp_decoder_open(self->arena, self->isa, self->error));
}

static const char *text_of(const mutator *self, const stub *code, size_t index)
{
    const tramp_range *instruction = &code->instructions[index];
    return tramp_disassemble(self->decoder, self->arena, code->bytes + (instruction->address - code->start),
                             instruction->size, instruction->address);
}

static cJSON *add_entry(const mutator *self, cJSON *list, const stub *code, size_t index, const char *change)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    cJSON_AddStringToObject(entry, "case", code->id);
    cJSON_AddStringToObject(entry, "change", change);
    cJSON_AddStringToObject(entry, "instruction", text_of(self, code, index));
    cJSON_AddStringToObject(entry, "source", code->sources[index] ? code->sources[index] : "");
    cJSON *listing = cJSON_AddArrayToObject(entry, "listing");
    for (size_t i = index > LINES_AROUND ? index - LINES_AROUND : 0;
         i <= index + LINES_AROUND && i < code->instruction_count; i++)
        cJSON_AddItemToArray(listing, cJSON_CreateString(tramp_format(
                                          self->arena, "%c +0x%03" PRIx64 "  %s", i == index ? '>' : ' ',
                                          code->instructions[i].address - code->start, text_of(self, code, i))));
    return entry;
}

static tramp_status try_mutant(const mutator *self, const stub *code, const tramp_mutation *mutation)
{
    tramp_status status = TRAMP_PASS;
    for (size_t i = 0; i < code->witness_count && status != TRAMP_FAILED && !self->error->failed; i++) {
        if (!code->witnesses[i].covered[mutation->address - code->start])
            continue;
        tramp_arena scratch = {0};
        tramp_result result;
        tramp_judge_briefly(self->judge, code->witnesses[i].index, mutation, &scratch, &result, self->error);
        status = result.status == TRAMP_PASS ? status : result.status;
        tramp_arena_clear(&scratch);
    }
    return status;
}

static tramp_status status_of(mutator *self, const stub *code, const tramp_mutation *mutation)
{
    size_t number = self->tried++;
    if (number >= TRAMP_REMEMBERED_MUTANTS)
        return try_mutant(self, code, mutation);
    if (number == self->log->begun) {
        self->log->begun++;
        self->log->statuses[number] = TRAMP_UNCHECKED;
        self->log->statuses[number] = (uint8_t)try_mutant(self, code, mutation);
    }
    return self->log->statuses[number];
}

static bool is_legal(const mutator *self, const tramp_mutation *mutation, bool whole)
{
    tramp_instruction instruction =
        tramp_decode(self->decoder, mutation->bytes, sizeof mutation->bytes, mutation->address);
    return !whole || (instruction.length == mutation->size &&
                      tramp_is_instruction(self->decoder, mutation->bytes, mutation->size));
}

static void mutate_instruction(mutator *self, const stub *code, size_t index, const tramp_mutation *original)
{
    tramp_mutation mutations[TRAMP_MOST_MUTATIONS];
    size_t count = tramp_mutations(self->isa->name, original, mutations);
    for (size_t i = 0; i < count; i++) {
        /* The first is a row of no-ops. */
        if (!is_legal(self, &mutations[i], i > 0))
            continue;
        tramp_status status = status_of(self, code, &mutations[i]);
        self->sums.unjudged += status == TRAMP_UNCHECKED;
        self->sums.mutants += status != TRAMP_UNCHECKED;
        self->sums.killed += status == TRAMP_FAILED;
        if (status == TRAMP_PASS)
            cJSON_AddStringToObject(
                add_entry(self, self->survivors, code, index, mutations[i].change), "mutant",
                tramp_disassemble(self->decoder, self->arena, mutations[i].bytes, original->size, original->address));
    }
}

/* Whether this is the first time that the emitter's line, or without lines the last instruction, leads to these bytes.
 */
static bool is_new(mutator *self, const stub *code, size_t index, const tramp_mutation *original, const char *purpose)
{
    const char *origin = code->sources[index] ? code->sources[index] : index ? text_of(self, code, index - 1) : "";
    uint64_t words[TRAMP_MUTATION_ROOM / sizeof(uint64_t)];
    memcpy(words, original->bytes, sizeof words);
    const char *key = tramp_format(self->arena, "%s %s %" PRIx64 " %" PRIx64, purpose, origin, words[0], words[1]);
    size_t known = self->mutated.count;
    return tramp_table_enter_text(self->arena, &self->mutated, key)->number == known;
}

/* A loop in an emitter can make thousands of instructions that differ in an offset alone. */
static bool has_quota(mutator *self, const char *source)
{
    tramp_table_entry *entry = source ? tramp_table_enter_text(self->arena, &self->by_line, source) : NULL;
    size_t *count = entry ? entry->value = entry->value ? entry->value : TRAMP_NEW(self->arena, size_t, 1) : NULL;
    return !count || ++*count <= MOST_FOR_A_LINE;
}

static void examine(mutator *self, const stub *code, size_t index)
{
    const tramp_range *instruction = &code->instructions[index];
    uint64_t offset = instruction->address - code->start;
    tramp_mutation original = {.address = instruction->address, .size = instruction->size};
    memcpy(original.bytes, code->bytes + offset, original.size);
    unsigned covered = 0;
    for (size_t i = 0; i < code->witness_count; i++)
        covered |= code->witnesses[i].covered[offset];
    bool branches = tramp_decode(self->decoder, original.bytes, original.size, original.address).conditional;
    self->sums.instructions++;
    self->sums.covered += covered != 0;
    self->sums.ways += branches ? 2 : 0;
    self->sums.ways_taken += (size_t)__builtin_popcount(covered & (TRAMP_TAKEN | TRAMP_NOT_TAKEN));
    const char *gap = !covered                       ? "never run"
                      : !branches                    ? NULL
                      : !(covered & TRAMP_TAKEN)     ? "never taken"
                      : !(covered & TRAMP_NOT_TAKEN) ? "always taken"
                                                     : NULL;
    if (gap && is_new(self, code, index, &original, gap))
        add_entry(self, self->unreached, code, index, gap);
    if (covered && is_new(self, code, index, &original, "mutated") && has_quota(self, code->sources[index]))
        mutate_instruction(self, code, index, &original);
}

cJSON *tramp_mutate_cell(tramp_judge *judge, const tramp_cell *cell, tramp_mutant_log *log, tramp_arena *arena,
                         tramp_error *error)
{
    cJSON *report = tramp_json_keep(arena, cJSON_CreateObject());
    mutator self = {.judge = judge, .arena = arena, .error = error, .log = log};
    self.skipped = cJSON_AddArrayToObject(report, "skipped");
    self.unreached = cJSON_AddArrayToObject(report, "unreached");
    self.survivors = cJSON_AddArrayToObject(report, "survivors");
    if (!gather(&self, cell, report))
        return NULL;
    for (size_t i = 0; i < self.stub_count; i++)
        for (size_t j = 0; j < self.stubs[i]->instruction_count && !error->failed; j++)
            examine(&self, self.stubs[i], j);
    const struct {
        const char *name;
        size_t count;
    } counts[] = {
        {"stubs", self.stub_count},   {"instructions", self.sums.instructions}, {"instructions_run", self.sums.covered},
        {"ways", self.sums.ways},     {"ways_taken", self.sums.ways_taken},     {"mutants", self.sums.mutants},
        {"killed", self.sums.killed}, {"unjudged", self.sums.unjudged}};
    for (size_t i = 0; i < TRAMP_COUNT(counts); i++)
        cJSON_AddNumberToObject(report, counts[i].name, (double)counts[i].count);
    return error->failed ? NULL : report;
}
