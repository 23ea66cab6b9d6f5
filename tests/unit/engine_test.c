/* What every engine must do on every target. */
#include "base/bytes.h"
#include "tests/unit/guests.h"

#define ON_EVERY_ENGINE(name)                  \
    static void on_one_##name(guest *machine); \
    TEST(name)                                 \
    {                                          \
        guests_each(NULL, on_one_##name);      \
    }                                          \
    static void on_one_##name(guest *machine)

static uint64_t *address(guest *machine)
{
    return guest_register(machine, machine->dialect->address);
}

static uint64_t *value(guest *machine)
{
    return guest_register(machine, machine->dialect->value);
}

static uint64_t word_at(const guest *machine, const uint8_t *bytes)
{
    return tramp_load(bytes, machine->isa->word_size, machine->isa->big_endian);
}

static tramp_stop run_at(guest *machine, guest_program program, uint64_t where)
{
    guest_choose(machine, program);
    *address(machine) = where;
    return guest_run(machine, NULL);
}

static void check_state(const guest *machine, const tramp_state *expected, const tramp_state *mask)
{
    for (size_t i = 0; i < machine->isa->state_words; i++)
        CHECK(!((machine->state.word[i] ^ expected->word[i]) & mask->word[i]), "%s: word %zu is 0x%jx, not 0x%jx",
              machine->label, i, (uintmax_t)machine->state.word[i], (uintmax_t)expected->word[i]);
}

ON_EVERY_ENGINE(every_register_is_observable_but_ymm_on_unicorn)
{
    for (size_t i = 0; i < machine->isa->register_count; i++) {
        const tramp_register *which = &machine->isa->registers[i];
        tramp_state mask = {{0}};
        tramp_register_mark(which, &mask);
        uint64_t hidden = 0;
        for (size_t k = 0; k < TRAMP_STATE_WORDS; k++)
            hidden |= mask.word[k] & ~machine->engine->observable.word[k];
        CHECK(!hidden == (which->bits < 256 || machine->is_qemu), "%s: %s", machine->label, which->name);
    }
}

ON_EVERY_ENGINE(a_run_changes_only_what_its_code_does)
{
    guest_choose(machine, GUEST_STORE);
    tramp_state expected = machine->state;
    tramp_stop stop = guest_run(machine, NULL);
    CHECK_ON(machine, stop.kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, stop.pc, GUEST_CODE + machine->code_size);
    expected.word[machine->isa->pc] = stop.pc;
    check_state(machine, &expected, &machine->engine->observable);
    CHECK_ON(machine, word_at(machine, machine->data), *value(machine));

    machine->data[1] ^= 0xff;
    run_at(machine, GUEST_LOAD, GUEST_DATA);
    CHECK_ON(machine, *value(machine), word_at(machine, machine->data));
}

ON_EVERY_ENGINE(engines_agree_on_moves_between_all_kinds_of_register)
{
    static tramp_state first, seen;
    static const tramp_isa *first_isa;
    tramp_state before = machine->state;
    CHECK_ON(machine, run_at(machine, GUEST_MIX, GUEST_DATA).kind, TRAMP_STOP_TRAP);
    if (first_isa != machine->isa) {
        first_isa = machine->isa;
        first = machine->state;
        seen = machine->engine->observable;
    }
    check_state(machine, &first, &seen);
    /* Nothing of that run is left for the next. */
    machine->state = before;
    memset(machine->data, 0, TRAMP_PAGE_SIZE);
    guest_run(machine, NULL);
    check_state(machine, &first, &seen);
}

ON_EVERY_ENGINE(floating_point_comparisons_reach_the_flags)
{
    const uint64_t one = 0x3ff0000000000000, two = 0x4000000000000000, nan = 0x7ff8000000000000;
    const uint64_t rows[][3] = {{one, two, 1}, {two, one, 0}, {one, two, 1}, {one, one, 0}, {nan, one, 0}};
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        tramp_store(machine->data, 8, machine->isa->big_endian, rows[i][0]);
        tramp_store(machine->data + 8, 8, machine->isa->big_endian, rows[i][1]);
        CHECK_ON(machine, run_at(machine, GUEST_COMPARE, GUEST_DATA).kind, TRAMP_STOP_TRAP);
        CHECK_ON(machine, *value(machine), rows[i][2]);
    }
}

static void check_fault(guest *machine, guest_program program, uint64_t where, tramp_stop_kind kind)
{
    uint64_t before = *value(machine);
    tramp_stop stop = run_at(machine, program, where);
    CHECK_ON(machine, stop.kind, kind);
    CHECK_ON(machine, stop.address, where);
    CHECK_ON(machine, stop.pc, kind == TRAMP_STOP_FETCH_FAULT ? where : GUEST_CODE);
    if (machine->steps)
        CHECK_ON(machine, *value(machine), before);
}

ON_EVERY_ENGINE(faults_tell_their_kind_and_address)
{
    for (int again = 0; again < 2; again++) {
        check_fault(machine, GUEST_LOAD, GUEST_HOLE, TRAMP_STOP_READ_FAULT);
        check_fault(machine, GUEST_STORE, GUEST_HOLE, TRAMP_STOP_WRITE_FAULT);
        check_fault(machine, GUEST_JUMP, GUEST_HOLE, TRAMP_STOP_FETCH_FAULT);
        check_fault(machine, GUEST_LOAD, 0, TRAMP_STOP_READ_FAULT);
        check_fault(machine, GUEST_STORE, 0, TRAMP_STOP_WRITE_FAULT);
        check_fault(machine, GUEST_JUMP, 0, TRAMP_STOP_FETCH_FAULT);
        check_fault(machine, GUEST_STORE, GUEST_CODE, TRAMP_STOP_WRITE_FAULT);
        check_fault(machine, GUEST_JUMP, GUEST_DATA, TRAMP_STOP_FETCH_FAULT);
        check_fault(machine, GUEST_LOAD, GUEST_DATA + TRAMP_PAGE_SIZE, TRAMP_STOP_READ_FAULT);
    }
}

/* A pointer with garbage in its upper bits must not reach the memory that its lower bits name. */
ON_EVERY_ENGINE(wide_addresses_do_not_wrap_round)
{
    static const unsigned bits[] = {32, 40, 41, 44, 47, 48, 52, 55, 60, 62, 63};
    for (size_t i = 0; i < TRAMP_COUNT(bits) && machine->isa->word_size == 8; i++) {
        unsigned bit = bits[i];
        bool is_tag = strcmp(machine->isa->name, "aarch64") == 0 && bit >= 56;
        for (guest_program program = GUEST_LOAD; program <= GUEST_STORE && !is_tag; program++) {
            tramp_stop stop = run_at(machine, program, GUEST_DATA | UINT64_C(1) << bit);
            CHECK(stop.kind == TRAMP_STOP_READ_FAULT + program || stop.kind == TRAMP_STOP_EXCEPTION,
                  "%s: with bit %u set, an access stops as %d", machine->label, bit, stop.kind);
        }
        tramp_stop stop = run_at(machine, GUEST_JUMP, (GUEST_CODE + 64) | UINT64_C(1) << bit);
        CHECK(is_tag || stop.kind == TRAMP_STOP_FETCH_FAULT || stop.kind == TRAMP_STOP_EXCEPTION,
              "%s: with bit %u set, a jump stops as %d", machine->label, bit, stop.kind);
    }
    CHECK_ON(machine, run_at(machine, GUEST_LOAD, GUEST_DATA).kind, TRAMP_STOP_TRAP);
}

ON_EVERY_ENGINE(rights_change_after_a_page_has_been_used)
{
    const tramp_engine_operations *operations = machine->operations;
    *value(machine) = 77;
    CHECK_ON(machine, run_at(machine, GUEST_STORE, GUEST_DATA).kind, TRAMP_STOP_TRAP);
    REQUIRE(operations->protect(machine->engine, GUEST_DATA, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ));
    *value(machine) = 5;
    check_fault(machine, GUEST_STORE, GUEST_DATA, TRAMP_STOP_WRITE_FAULT);
    CHECK_ON(machine, run_at(machine, GUEST_LOAD, GUEST_DATA).kind, TRAMP_STOP_TRAP);
    REQUIRE(operations->protect(machine->engine, GUEST_DATA, TRAMP_PAGE_SIZE, 0));
    *value(machine) = 5;
    check_fault(machine, GUEST_STORE, GUEST_DATA, TRAMP_STOP_WRITE_FAULT);
    check_fault(machine, GUEST_LOAD, GUEST_DATA, TRAMP_STOP_READ_FAULT);

    REQUIRE(operations->protect(machine->engine, GUEST_DATA, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ));
    CHECK_ON(machine, guest_resume(machine).kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *value(machine), 77);
    operations->unmap(machine->engine, GUEST_DATA, TRAMP_PAGE_SIZE);
    check_fault(machine, GUEST_LOAD, GUEST_DATA, TRAMP_STOP_READ_FAULT);
}

ON_EVERY_ENGINE(mappings_go_high_and_never_overlap)
{
    const tramp_engine_operations *operations = machine->operations;
    CHECK(
        !operations->map(machine->engine, GUEST_DATA - TRAMP_PAGE_SIZE, UINT64_C(2) * TRAMP_PAGE_SIZE, TRAMP_PAGE_READ),
        "overlap");
    CHECK(!operations->map(machine->engine, GUEST_HOLE + 8, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ), "misaligned");
    const uint64_t narrow[] = {0x10000, 0x3fffc000, 0x40000000, 0x40800000, 0x7fffc000, 0x80000000, 0xefff0000};
    const uint64_t wide[] = {0x10000, 0xffffc000, 0x100000000, 0x4000000000, 0x5500000000, 0xff00000000, 0x1fff0000000};
    for (size_t i = 0; i < TRAMP_COUNT(narrow); i++) {
        uint64_t where = machine->isa->word_size == 8 ? wide[i] : narrow[i];
        check_fault(machine, GUEST_LOAD, where, TRAMP_STOP_READ_FAULT);
        uint8_t *view = operations->map(machine->engine, where, TRAMP_PAGE_SIZE, TRAMP_PAGE_WRITE);
        CHECK(view != NULL, "%s cannot map 0x%jx", machine->label, (uintmax_t)where);
        if (view && CHECK_ON(machine, run_at(machine, GUEST_STORE, where + TRAMP_PAGE_SIZE - 8).kind, TRAMP_STOP_TRAP))
            CHECK_ON(machine, word_at(machine, view + TRAMP_PAGE_SIZE - 8), *value(machine));
    }
}

ON_EVERY_ENGINE(a_loop_ends_at_the_limit_and_new_code_replaces_it)
{
    CHECK_ON(machine, run_at(machine, GUEST_SPIN, 0).kind, TRAMP_STOP_LIMIT);
    *value(machine) = 4;
    CHECK_ON(machine, run_at(machine, GUEST_ADD_THREE, 0).kind, TRAMP_STOP_TRAP);
    CHECK_ON(machine, *value(machine), 7);

    /* A page that is mapped again has new contents, with no call to say so. */
    machine->operations->unmap(machine->engine, GUEST_CODE, TRAMP_PAGE_SIZE);
    uint8_t *code = machine->operations->map(machine->engine, GUEST_CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
    REQUIRE(code != NULL);
    memcpy(code, machine->isa->trap, machine->isa->trap_size);
    CHECK_ON(machine, guest_run(machine, NULL).pc, GUEST_CODE);
    CHECK_ON(machine, *value(machine), 7);
}

ON_EVERY_ENGINE(code_goes_on_once_its_next_page_is_there)
{
    guest_choose(machine, GUEST_MIX);
    tramp_state before = machine->state;
    guest_run(machine, NULL);
    tramp_state expected = machine->state;
    uint64_t end = GUEST_CODE + TRAMP_PAGE_SIZE;
    for (size_t cut = 8; cut <= 14; cut += machine->isa->instruction_alignment) {
        memcpy(machine->code + TRAMP_PAGE_SIZE - cut, machine->code, cut);
        machine->operations->code_changed(machine->engine, GUEST_CODE, TRAMP_PAGE_SIZE);
        memset(machine->data, 0, TRAMP_PAGE_SIZE);
        machine->state = before;
        machine->state.word[machine->isa->pc] = end - cut;
        tramp_stop stop = guest_resume(machine);
        CHECK_ON(machine, stop.kind, TRAMP_STOP_FETCH_FAULT);
        CHECK_ON(machine, stop.address, end);

        uint8_t *next = machine->operations->map(machine->engine, end, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
        REQUIRE(next != NULL);
        memcpy(next, machine->code + cut, TRAMP_PAGE_SIZE - cut);
        expected.word[machine->isa->pc] = end - cut + machine->code_size;
        CHECK_ON(machine, guest_resume(machine).kind, TRAMP_STOP_TRAP);
        check_state(machine, &expected, &machine->engine->observable);
        machine->operations->unmap(machine->engine, end, TRAMP_PAGE_SIZE);
    }
}

ON_EVERY_ENGINE(system_calls_and_privileged_instructions_do_not_run)
{
    tramp_stop stop = run_at(machine, GUEST_EXIT, 0);
    CHECK_ON(machine, stop.kind, TRAMP_STOP_EXCEPTION);
    CHECK_CONTAINS(stop.reason, "system call");
    stop = run_at(machine, GUEST_PRIVILEGED, 0);
    CHECK_ON(machine, stop.kind, TRAMP_STOP_ILLEGAL);
    CHECK_ON(machine, stop.pc, GUEST_CODE);
    CHECK_ON(machine, run_at(machine, GUEST_ADD_THREE, 0).kind, TRAMP_STOP_TRAP);
}

ON_EVERY_ENGINE(an_atomic_loop_finishes_or_is_unsupported)
{
    tramp_stop stop = run_at(machine, GUEST_ATOMIC, GUEST_DATA);
    if (stop.kind == TRAMP_STOP_UNSUPPORTED && machine->is_qemu)
        CHECK_ON(machine, word_at(machine, machine->data), 0);
    else if (CHECK_ON(machine, stop.kind, TRAMP_STOP_TRAP))
        CHECK_ON(machine, word_at(machine, machine->data), 1);
}

typedef struct sightings {
    guest *machine;
    uint64_t count, most;
} sightings;

static bool sees_the_value_grow(void *context, uint64_t pc)
{
    sightings *seen = context;
    guest *machine = seen->machine;
    machine->operations->get_state(machine->engine, &machine->state);
    CHECK_ON(machine, pc, GUEST_CODE + seen->count * machine->code_size / 3);
    CHECK_ON(machine, *value(machine), seen->count);
    return seen->count++ < seen->most;
}

ON_EVERY_ENGINE(a_watcher_sees_each_instruction_and_can_stop_the_run)
{
    guest_choose(machine, GUEST_ADD_THREE);
    for (uint64_t most = 3; most > 0 && machine->steps; most--) {
        sightings seen = {machine, 0, most};
        *value(machine) = 0;
        tramp_stop stop = guest_run(machine, &(tramp_watcher){sees_the_value_grow, &seen});
        CHECK_ON(machine, stop.kind, most == 3 ? TRAMP_STOP_TRAP : TRAMP_STOP_WATCHER);
        CHECK_ON(machine, seen.count, most == 3 ? 3 : most + 1);
    }
}
