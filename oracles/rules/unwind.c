/* The `unwind` rule: before each instruction of the stub, an unwinder would find the caller as it was. */
#include "oracles/rules/rule.h"

#include "base/bytes.h"
#include "oracles/rules/cfi.h"

#include <inttypes.h>

enum { WIDEST = 16, FLAGS_WORD = 4 };

typedef struct unwinder {
    tramp_cfi *cfi;
    int sp_column;
    uint64_t cfa, sp, link; /* the right answers */
    uint64_t other_link;    /* a return address that the stub may put in place of its own, or zero */
    bool switches_stacks;
    const tramp_register **kept; /* in this step */
    size_t kept_count;
    uint64_t nested_pc, nested_sp; /* where a call of the stub by itself returns to; zero outside one */

    Dwarf_Frame *frame;
    uint64_t pc;
} unwinder;

/* Reading a file's whole table for each of its stubs would take longer than judging them. */
static tramp_cfi *open_cfi(tramp_round *round)
{
    const tramp_world *world = round->world;
    if (!round->mock->scope->view->from_file)
        return tramp_cfi_open(world->arena, round->isa, world->subject);
    tramp_table_entry *known = tramp_table_enter_text(&round->shared->arena, &round->shared->table, "unwind");
    return known->value =
               known->value ? known->value : tramp_cfi_open(&round->shared->arena, round->isa, world->subject);
}

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    tramp_scope *scope = round->mock->scope;
    if (round->abi->fragment)
        return TRAMP_RULE_IRRELEVANT;
    unwinder *self = *data = TRAMP_NEW(round->world->arena, unwinder, 1);
    self->cfi = open_cfi(round);
    if (!tramp_cfi_frame(self->cfi, round->world->stub->function.entry))
        return TRAMP_RULE_LACKS_INPUT;
    self->cfa = tramp_named_constant(scope, "caller.sp + cfa_offset");
    self->sp = tramp_named_constant(scope, "caller.sp");
    self->sp_column = tramp_term_parse(scope, "sp", NULL, false).reg.dwarf;
    self->link = tramp_named_constant(scope, "unwound_link");
    self->other_link = tramp_named_constant(scope, "other_link");
    self->switches_stacks = tramp_named_constant(scope, "switches_stacks");
    self->kept = TRAMP_NEW(round->world->arena, const tramp_register *, round->isa->register_count);
    return TRAMP_RULE_APPLIED;
}

/* A preserved register that the contract has the stub change is not the caller's any more. */
static void enter(tramp_round *round, void *data)
{
    unwinder *self = data;
    const tramp_isa *isa = round->isa;
    const tramp_state *preserved = round->abi->preserved;
    self->kept_count = 0;
    self->nested_pc = 0;
    for (const tramp_register *reg = isa->registers; preserved && reg < isa->registers + isa->register_count; reg++)
        if (reg->dwarf != TRAMP_NO_DWARF && tramp_set_holds(preserved, reg) &&
            (round->step->exit == TRAMP_EXIT_STAYS || tramp_set_holds(&round->step->keeps, reg)))
            self->kept[self->kept_count++] = reg;
}

static void report(tramp_round *round, const unwinder *self, const char *place, const char *source, uint64_t expected,
                   uint64_t actual)
{
    tramp_finding *finding =
        tramp_report(round, "unwind", place, "the unwind data does not lead to the caller's %s", place);
    if (!finding)
        return;
    tramp_add_detail(round, finding, "expected 0x%" PRIx64, expected);
    tramp_add_detail(round, finding, "actual   0x%" PRIx64 "  (%s, before this instruction runs)", actual, source);
    tramp_blame(round, finding, self->pc);
}

/* False, with a finding or a reason, if the location gives nothing to compare. */
static bool is_usable(tramp_round *round, const unwinder *self, const char *place, tramp_location location)
{
    if (location.kind == TRAMP_LOCATION_UNKNOWN)
        round->unchecked = tramp_format(round->arena, "the unwind data for %s at %s uses DWARF that is not supported",
                                        place, tramp_address_text(round, self->pc));
    if (location.kind == TRAMP_LOCATION_UNREADABLE)
        tramp_blame(round,
                    tramp_report(round, "unwind", place,
                                 "the unwind data looks for the caller's %s at 0x%" PRIx64 ", where there is no memory",
                                 place, location.number),
                    self->pc);
    return location.kind != TRAMP_LOCATION_UNKNOWN && location.kind != TRAMP_LOCATION_UNREADABLE;
}

/* Gives the words of a value of `size` bytes, least significant first. */
static void fetch(tramp_round *round, tramp_location *location, size_t size, uint64_t *words)
{
    const tramp_isa *isa = round->isa;
    uint8_t bytes[WIDEST];
    size_t part = size < 8 ? size : 8;
    const tramp_register *holder = NULL;
    words[0] = location->number;
    if (location->kind == TRAMP_LOCATION_REGISTER && !(holder = tramp_cfi_register(isa, location->number)))
        location->kind = TRAMP_LOCATION_UNKNOWN;
    if (location->kind == TRAMP_LOCATION_MEMORY &&
        tramp_world_read(round->world, location->number, false, bytes, size) != size)
        location->kind = TRAMP_LOCATION_UNREADABLE;
    for (size_t i = 0; 8 * i < size; i++) {
        if (holder)
            words[i] = 64 * i < holder->bits ? round->now.word[holder->word + i] : 0;
        else if (location->kind == TRAMP_LOCATION_MEMORY)
            words[i] = tramp_load(bytes + (isa->big_endian ? size - part - 8 * i : 8 * i), part, isa->big_endian);
    }
}

static const char *source_text(tramp_round *round, tramp_location location)
{
    if (!round->history || location.kind == TRAMP_LOCATION_VALUE)
        return "as it is worked out";
    if (location.kind == TRAMP_LOCATION_REGISTER)
        return tramp_format(round->arena, "in %s", tramp_cfi_register(round->isa, location.number)->name);
    return tramp_format(round->arena, "at %s", tramp_address_text(round, location.number));
}

typedef enum rule_kind { RULE_UNDEFINED, RULE_UNCHANGED, RULE_GIVEN } rule_kind;

static rule_kind rule_for(tramp_round *round, const unwinder *self, int column, tramp_location *location)
{
    Dwarf_Op room[3];
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    *location = (tramp_location){TRAMP_LOCATION_REGISTER, (uint64_t)column};
    if (dwarf_frame_register(self->frame, column, room, &operations, &count) != 0) {
        location->kind = TRAMP_LOCATION_UNKNOWN;
        return RULE_GIVEN;
    }
    if (count)
        *location = tramp_cfi_locate(round, operations, count, self->cfa);
    return count ? RULE_GIVEN : operations ? RULE_UNDEFINED : RULE_UNCHANGED;
}

/* libdw's defaults differ from the ABIs', so a preserved register without a rule is taken to be unchanged. */
static void check_register(tramp_round *round, const unwinder *self, size_t index)
{
    const tramp_register *reg = self->kept[index];
    tramp_location location;
    bool given = rule_for(round, self, reg->dwarf, &location) == RULE_GIVEN;
    /* PowerPC saves its CR fields as one word, and the rule for one may stand for those after it. */
    for (size_t i = index; !given && i-- > 0 && self->kept[i]->word == reg->word;) {
        tramp_location shared;
        if ((given = rule_for(round, self, self->kept[i]->dwarf, &shared) == RULE_GIVEN))
            location = shared;
    }
    uint64_t words[WIDEST / 8] = {round->now.word[reg->word], reg->bits > 64 ? round->now.word[reg->word + 1] : 0};
    size_t size = reg->kind == TRAMP_REGISTER_FLAGS ? FLAGS_WORD : reg->bits / 8U;
    if (given)
        fetch(round, &location, size < WIDEST ? size : WIDEST, words);
    if (!is_usable(round, self, reg->name, location))
        return;
    for (size_t i = 0; i < TRAMP_COUNT(words) && 64 * i < reg->bits; i++) {
        uint64_t expected = round->entry.word[reg->word + i] >> reg->shift & tramp_low_bits(reg->bits);
        uint64_t actual = words[i] >> reg->shift & tramp_low_bits(reg->bits);
        if (actual != expected)
            report(round, self, reg->name, source_text(round, location), expected, actual);
    }
}

static bool check_cfa(tramp_round *round, const unwinder *self)
{
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    tramp_location location = {TRAMP_LOCATION_UNKNOWN, 0};
    if (dwarf_frame_cfa(self->frame, &operations, &count) == 0)
        location = tramp_cfi_locate(round, operations, count, 0);
    if (!is_usable(round, self, "sp", location))
        return false;
    if (location.number != self->cfa)
        report(round, self, "sp", "the CFA", self->cfa, location.number);
    return location.number == self->cfa;
}

/* An unwinder takes sp from where it was saved, if the data says so, as s390x's does. */
static void check_saved_sp(tramp_round *round, const unwinder *self)
{
    tramp_location location;
    uint64_t words[WIDEST / 8] = {0};
    if (rule_for(round, self, self->sp_column, &location) != RULE_GIVEN || location.kind != TRAMP_LOCATION_MEMORY)
        return;
    fetch(round, &location, round->isa->word_size, words);
    if (is_usable(round, self, "sp", location) && words[0] != self->sp)
        report(round, self, "sp", source_text(round, location), self->sp, words[0]);
}

static void check_frame(tramp_round *round, const unwinder *self)
{
    static const char place[] = "return address";
    tramp_location location;
    if (rule_for(round, self, dwarf_frame_info(self->frame, NULL, NULL, NULL), &location) == RULE_UNDEFINED) {
        if (!self->switches_stacks)
            tramp_blame(round,
                        tramp_report(round, "unwind", place, "the unwind data leaves the return address undefined"),
                        self->pc);
        return;
    }
    if (!check_cfa(round, self))
        return;
    check_saved_sp(round, self);
    uint64_t words[WIDEST / 8] = {0};
    fetch(round, &location, round->isa->word_size, words);
    if (is_usable(round, self, place, location) && words[0] != self->link &&
        (!self->other_link || words[0] != self->other_link))
        report(round, self, place, source_text(round, location), self->link, words[0]);
    /* An unwinder runs in a signal handler, by which time register windows are in memory. */
    for (size_t i = 0; i < self->kept_count && (round->pass.signals || !round->isa->has_windows); i++)
        check_register(round, self, i);
}

static bool in_nested_call(tramp_round *round, unwinder *self, uint64_t pc)
{
    const tramp_symbol *stub = round->world->stub;
    uint64_t sp = round->now.word[round->isa->sp];
    if (self->nested_pc == pc && self->nested_sp == sp)
        self->nested_pc = 0;
    if (!self->nested_pc && (pc == stub->function.entry || pc == stub->local_entry) &&
        sp != round->entry.word[round->isa->sp] && pc != round->watch.last.pc + round->watch.last.instruction.length) {
        self->nested_pc = tramp_evaluate(round, round->abi->return_address);
        self->nested_sp = sp + round->abi->pushed_by_call;
    }
    return self->nested_pc != 0;
}

static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    unwinder *self = data;
    const tramp_symbol *stub = round->world->stub;
    if (in_nested_call(round, self, next->pc) || (stub->size && next->pc - stub->start >= stub->size))
        return;
    self->pc = next->pc;
    self->frame = tramp_cfi_frame(self->cfi, next->pc);
    if (self->frame)
        check_frame(round, self);
    else if (stub->size)
        tramp_blame(round, tramp_report(round, "unwind", "range", "no unwind data covers this instruction"), next->pc);
}

const tramp_rule tramp_rule_unwind = {
    .name = "unwind",
    .about = "At every instruction, the unwind data gives the caller's pc, sp and preserved registers.",
    .input = "unwind data",
    .prepare = prepare,
    .enter = enter,
    .before = before,
};
