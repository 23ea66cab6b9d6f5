/* The parts of the mock runtime that every case has. */
#include "oracles/mock/mock.h"

#include "base/bytes.h"
#include "corpus/subject.h"

enum {
    STACK_ROOM = 16 << 20, /* kept free for the stack to grow into */
    CALLERS_STACK = 2048,
    OBJECT_OFFSET = 1024,     /* noise lies on both sides of an object */
    RESERVED_DATA = 0x200000, /* the descriptors and variables of a provider's roles come first */
    THREAD_STORAGE = 0x80000,
    CODE_SPACING = 64,
    SMALL_SUBJECT = 32 * TRAMP_PAGE_SIZE
};

uint64_t tramp_mock_space(tramp_mock *mock, const char *name, uint64_t size)
{
    uint64_t address = tramp_world_place(mock->world, size);
    if (!address)
        tramp_refuse(mock->scope->context, NULL, "%s does not fit in the address space of %s", name,
                     mock->world->isa->name);
    return address;
}

tramp_region *tramp_mock_object(tramp_mock *mock, const char *name, uint64_t size)
{
    uint64_t address = tramp_mock_space(mock, name, size + 2 * (uint64_t)OBJECT_OFFSET) + OBJECT_OFFSET;
    tramp_region *region = tramp_world_add(mock->world, name, address, size + OBJECT_OFFSET);
    region->in_use = (tramp_range){address, size};
    return region;
}

/* Data needs none, since going there stops the engine. */
static void plant_trap(tramp_world *world, uint64_t address)
{
    const tramp_segment *segment = tramp_subject_segment_at(world->subject, address);
    if (segment && !(segment->access & TRAMP_EXECUTE) &&
        !(tramp_world_page(world, address, 0)->access & TRAMP_PAGE_EXECUTE))
        return;
    tramp_world_plant(world, address, world->isa->trap, world->isa->trap_size, TRAMP_PAGE_READ | TRAMP_PAGE_EXECUTE);
}

static void plant_callee(tramp_mock *mock, const tramp_callee *callee)
{
    tramp_world *world = mock->world;
    *TRAMP_APPEND(world->arena, mock->callees, mock->callee_count) = callee;
    for (; callee; callee = callee->next) {
        const tramp_function *function = &callee->function;
        if (function->entry == world->stub->function.entry)
            tramp_refuse(mock->scope->context, NULL, "%s is bound to the stub itself, %s", callee->name,
                         world->stub->name);
        plant_trap(world, function->entry);
        if (callee->local_entry)
            plant_trap(world, callee->local_entry);
        if (function->pointer != function->entry) {
            tramp_world_plant_word(world, function->pointer, function->entry);
            tramp_world_plant_word(world, function->pointer + world->isa->word_size, function->toc);
        }
    }
}

static tramp_term callee_term(const tramp_mock *mock, const tramp_callee *callee)
{
    tramp_term term = tramp_number_term(mock->scope, callee->function.pointer);
    term.callee = callee;
    return term;
}

static void put_mock(tramp_mock *mock, tramp_role *role)
{
    if (mock->code % TRAMP_PAGE_SIZE == 0) {
        mock->code = tramp_mock_space(mock, "mock code", TRAMP_PAGE_SIZE) + CODE_SPACING;
        mock->data = tramp_mock_space(mock, "mock code", TRAMP_PAGE_SIZE);
    }
    tramp_role_put(mock->scope, role, mock->code, mock->data);
    mock->code += CODE_SPACING;
    mock->data += CODE_SPACING;
    plant_callee(mock, &role->callee);
}

tramp_term tramp_mock_code(tramp_mock *mock, const char *name, tramp_role_kind kind)
{
    tramp_role *role = TRAMP_NEW(mock->world->arena, tramp_role, 1);
    *role = (tramp_role){.kind = kind, .callee.name = name};
    put_mock(mock, role);
    return callee_term(mock, &role->callee);
}

bool tramp_callee_has_entry(const tramp_callee *callee, uint64_t address)
{
    return address == callee->function.entry || (callee->local_entry && address == callee->local_entry);
}

const tramp_callee *tramp_mock_callee_at(const tramp_mock *mock, uint64_t address)
{
    for (size_t i = 0; i < mock->callee_count; i++)
        for (const tramp_callee *callee = mock->callees[i]; callee; callee = callee->next)
            if (tramp_callee_has_entry(callee, address))
                return callee;
    return NULL;
}

/* A trap goes there, so it is made only for a case that speaks of it. */
static tramp_term make_continuation(tramp_mock *mock)
{
    const tramp_symbol *stub = mock->world->stub;
    if (!stub->size)
        tramp_refuse(mock->scope->context, NULL, "%s has no size, so the place where it falls through is unknown",
                     stub->name);
    tramp_callee *next = TRAMP_NEW(mock->world->arena, tramp_callee, 1);
    uint64_t end = stub->start + stub->size;
    *next = (tramp_callee){.name = "the code after it", .function = {end, end, 0}};
    plant_callee(mock, next);
    tramp_binding_add(mock->world->arena, &mock->names, "continuation", callee_term(mock, next), NULL);
    return callee_term(mock, next);
}

void tramp_mock_adopt(tramp_mock *mock, uint64_t address)
{
    const tramp_subject *subject = mock->world->subject;
    if (!mock->outside || tramp_mock_callee_at(mock, address))
        return;
    for (const tramp_symbol *symbol = subject->symbols; symbol < subject->symbols + subject->symbol_count; symbol++) {
        tramp_callee place = mock->outside->callee;
        place.function = symbol->function;
        place.local_entry = symbol->local_entry;
        if (symbol->kind == TRAMP_SYMBOL_FUNCTION && tramp_callee_has_entry(&place, address)) {
            mock->outside->callee.next = tramp_copy(mock->world->arena, &place, sizeof place);
            return;
        }
    }
}

static bool find_name(tramp_scope *scope, const char *name, const cJSON *at, tramp_term *term)
{
    tramp_mock *mock = scope->mock.mock;
    const tramp_binding *known = tramp_binding_find(mock->names, name);
    if (known) {
        *term = known->term;
        for (tramp_role *role = mock->roles.items; role < mock->roles.items + mock->roles.count; role++) {
            role->mentioned |= term->callee == &role->callee;
            mock->lacks_roles |= role->mentioned && (role->callee.unbound || role->orders);
        }
        return true;
    }
    if (strcmp(name, "continuation") == 0) {
        *term = make_continuation(mock);
        return true;
    }
    const cJSON *entry = tramp_json_get(tramp_json_get(mock->contract_case, "blocks"), name);
    if (!entry && !(entry = tramp_view_entry(scope->view, "blocks", name)))
        return false;
    tramp_scope_descend(scope, at);
    *term = tramp_block_build(mock, entry);
    scope->depth--;
    tramp_binding_add(mock->world->arena, &mock->names, entry->string, *term, NULL);
    return true;
}

static uint64_t allocate(tramp_scope *scope, const char *name, uint64_t size)
{
    tramp_mock *mock = scope->mock.mock;
    tramp_region *region = tramp_mock_object(mock, tramp_format(mock->world->arena, "the bytes at %s", name), size);
    region->refreshed = true;
    return region->origin;
}

/* Pages of a large subject are supplied when the code first touches them. */
static void lay_subject(tramp_world *world)
{
    const tramp_subject *subject = world->subject;
    tramp_world_page(world, world->stub->function.entry, TRAMP_PAGE_READ | TRAMP_PAGE_EXECUTE);
    uint64_t total = 0;
    for (size_t i = 0; i < subject->segment_count && total <= SMALL_SUBJECT; i++)
        total +=
            (subject->segments[i].size < SMALL_SUBJECT ? subject->segments[i].size : SMALL_SUBJECT) + TRAMP_PAGE_SIZE;
    for (size_t i = 0; i < subject->segment_count && total <= SMALL_SUBJECT; i++) {
        const tramp_segment *segment = &subject->segments[i];
        uint64_t first = tramp_page_of(segment->address);
        for (uint64_t done = 0; segment->size && done < segment->address - first + segment->size;
             done += TRAMP_PAGE_SIZE)
            tramp_world_page(world, first + done, 0);
    }
}

static void lay_roles(tramp_mock *mock, bool unbound)
{
    for (tramp_role *role = mock->roles.items; role < mock->roles.items + mock->roles.count; role++) {
        if (role->callee.unbound != unbound)
            continue;
        if (unbound)
            put_mock(mock, role);
        else if (role->kind == TRAMP_ROLE_VARIABLE)
            tramp_world_page(mock->world, role->callee.function.pointer, TRAMP_PAGE_READ);
        else
            plant_callee(mock, &role->callee);
        tramp_binding_add(mock->world->arena, &mock->names, role->callee.name, callee_term(mock, &role->callee), NULL);
    }
}

static void fill_slots(tramp_mock *mock)
{
    for (tramp_role *role = mock->roles.items; role < mock->roles.items + mock->roles.count; role++) {
        for (size_t i = 0; i < role->slot_count; i++)
            tramp_world_plant_word(mock->world, role->slots[i], role->callee.function.pointer);
        role->callee.unbound &= role->slot_count == 0;
    }
}

/* Where a PLT slot is code, it stands for its function: it has no size, and must not run. */
static void find_outside_role(tramp_mock *mock)
{
    const tramp_subject *subject = mock->world->subject;
    const cJSON *name = tramp_view_section(mock->scope->view, "outside");
    if (!cJSON_IsString(name) || !mock->scope->view->from_file)
        return;
    if (!tramp_view_entry(mock->scope->view, "roles", name->valuestring))
        tramp_refuse(mock->scope->context, name, "this must be one of the contract's roles");
    for (tramp_role *role = mock->roles.items; role < mock->roles.items + mock->roles.count; role++)
        mock->outside = strcmp(role->callee.name, name->valuestring) == 0 ? role : mock->outside;
    for (const tramp_symbol *symbol = subject->symbols; symbol < subject->symbols + subject->symbol_count; symbol++) {
        bool bare = symbol->kind == TRAMP_SYMBOL_FUNCTION && !symbol->size;
        const tramp_segment *segment = bare ? tramp_subject_segment_at(subject, symbol->start) : NULL;
        const tramp_symbol *stub = mock->world->stub;
        if (segment && segment->access & TRAMP_EXECUTE && symbol->start != stub->start &&
            symbol->start - stub->start >= stub->size)
            plant_trap(mock->world, symbol->start);
    }
}

/* The caller's stack pointer is aligned as the ABI promises, and no better. */
static void lay_caller(tramp_mock *mock)
{
    tramp_scope *scope = mock->scope;
    tramp_world *world = mock->world;
    uint64_t top = tramp_mock_space(mock, "the stack", STACK_ROOM) + STACK_ROOM;
    world->stack = tramp_world_add(world, "the stack", top - TRAMP_PAGE_SIZE, TRAMP_PAGE_SIZE);
    world->stack->origin = top - CALLERS_STACK - tramp_named_constant(scope, "stack_alignment") % CALLERS_STACK;

    tramp_term caller = {.kind = TRAMP_TERM_GROUP};
    tramp_term pc = tramp_mock_code(mock, "the caller", TRAMP_ROLE_CODE);
    uint64_t sp = world->stack->origin - tramp_named_constant(scope, "stack_bias");
    uint64_t link = pc.callee->function.entry - tramp_named_constant(scope, "return_offset");
    tramp_binding_add(world->arena, &caller.members, "sp", tramp_number_term(scope, sp), NULL);
    tramp_binding_add(world->arena, &caller.members, "pc", pc, NULL);
    tramp_binding_add(world->arena, &caller.members, "link", tramp_number_term(scope, link), NULL);
    tramp_binding_add(world->arena, &mock->names, "caller", caller, NULL);
}

/* Compiled code finds its stack protector's canary and its thread-local variables around the thread pointer. */
static void lay_thread(tramp_mock *mock)
{
    tramp_world *world = mock->world;
    world->thread = (tramp_range){tramp_mock_space(mock, "the thread's storage", THREAD_STORAGE), THREAD_STORAGE};
    tramp_binding_add(world->arena, &mock->names, "thread_pointer",
                      tramp_number_term(mock->scope, tramp_thread_pointer(world)), NULL);
}

/* A provider's further symbols mark places in what it made, such as a call's return address. */
static void name_labels(tramp_mock *mock)
{
    const tramp_subject *subject = mock->world->subject;
    tramp_term labels = {.kind = TRAMP_TERM_GROUP};
    for (size_t i = 1; !mock->scope->view->from_file && i < subject->symbol_count; i++)
        tramp_binding_add(mock->world->arena, &labels.members, subject->symbols[i].name,
                          tramp_number_term(mock->scope, subject->symbols[i].start), NULL);
    tramp_binding_add(mock->world->arena, &mock->names, "label", labels, NULL);
}

void tramp_mock_open(tramp_mock *mock)
{
    tramp_world *world = mock->world;
    mock->scope->mock = (tramp_mock_names){find_name, allocate, mock};
    world->next_free = tramp_page_of(tramp_named_constant(mock->scope, "data_base")) + RESERVED_DATA;
    lay_subject(world);
    lay_roles(mock, false);
    lay_caller(mock);
    lay_roles(mock, true);
    /* So that a narrow store cannot turn a pointer to a block into one to the stack. */
    tramp_world_leap(world);
    fill_slots(mock);
    find_outside_role(mock);
    name_labels(mock);
    if (mock->scope->view->from_file)
        lay_thread(mock);

    tramp_callee *stub = TRAMP_NEW(world->arena, tramp_callee, 1);
    *stub = (tramp_callee){.name = world->stub->name, .function = world->stub->function};
    tramp_term term = callee_term(mock, stub);
    tramp_binding_add(world->arena, &term.members, "size", tramp_number_term(mock->scope, world->stub->size), NULL);
    tramp_binding_add(world->arena, &term.members, "local_entry",
                      tramp_number_term(mock->scope, world->stub->local_entry), NULL);
    tramp_binding_add(world->arena, &term.members, "reserved", tramp_number_term(mock->scope, world->stub->reserved),
                      NULL);
    tramp_binding_add(world->arena, &mock->names, "stub", term, NULL);
}
