/* Looking up names and members. */
#include "oracles/spec/scope.h"

#include "base/bytes.h"
#include "oracles/spec/merge.h"

#include <inttypes.h>

enum { DEEPEST_NESTING = 64, MOST_WORK = 1000000, MOST_ARGUMENTS = 4096 };

void tramp_binding_add(tramp_arena *arena, const tramp_binding **list, const char *name, tramp_term term,
                       const char *label)
{
    tramp_binding *binding = TRAMP_NEW(arena, tramp_binding, 1);
    *binding = (tramp_binding){name, term, label, *list};
    *list = binding;
}

const tramp_binding *tramp_binding_find(const tramp_binding *list, const char *name)
{
    while (list && strcmp(list->name, name) != 0)
        list = list->next;
    return list;
}

void tramp_scope_descend(tramp_scope *scope, const cJSON *at)
{
    if (++scope->depth > DEEPEST_NESTING)
        tramp_refuse(scope->context, at, "this refers to itself, or nests more than %d deep", DEEPEST_NESTING);
    if (++scope->work > MOST_WORK)
        tramp_refuse(scope->context, at, "this case expands to more than %d terms", MOST_WORK);
}

tramp_term tramp_entry_term(tramp_scope *scope, const cJSON *entry, bool at_entry)
{
    const cJSON *value = tramp_entry_value(entry);
    if (cJSON_IsString(value))
        return tramp_term_parse(scope, value->valuestring, entry, at_entry);
    if (!cJSON_IsNumber(value) && !cJSON_IsBool(value))
        tramp_refuse(scope->context, entry, "an expression is missing here");
    return tramp_number_term(scope,
                             cJSON_IsBool(value) ? cJSON_IsTrue(value) != 0 : (uint64_t)(int64_t)value->valuedouble);
}

tramp_term tramp_term_of(tramp_scope *scope, const cJSON *node)
{
    return tramp_entry_term(scope, node, false);
}

static tramp_term register_term(const tramp_register *reg, bool at_entry)
{
    return (tramp_term){.kind = TRAMP_TERM_REGISTER, .reg = *reg, .at_entry = at_entry};
}

static const tramp_register *register_at(const tramp_isa *isa, uint16_t word)
{
    const tramp_register *reg = isa->registers;
    while (reg->word != word || reg->part)
        reg++;
    return reg;
}

/* The ABI names the arguments that are in registers. The rest follow each other on the stack. */
static bool find_stack_argument(tramp_scope *scope, const char *name, const cJSON *at, bool at_entry, tramp_term *term)
{
    uint64_t index = 0;
    if (strncmp(name, "arg", 3) != 0 || !tramp_parse_number(name + 3, &index) || index > MOST_ARGUMENTS)
        return false;
    tramp_arena *arena = scope->context->arena;
    uint64_t first = 0;
    while (tramp_view_entry(scope->view, "names", tramp_format(arena, "arg%" PRIu64, first)))
        first++;
    const char *text = tramp_format(arena, "[sp + stack_bias + stack_arguments + %" PRIu64 " * word]", index - first);
    *term = tramp_term_parse(scope, text, at, at_entry);
    return true;
}

static bool find_built_in(tramp_scope *scope, const char *name, bool at_entry, tramp_term *term)
{
    const tramp_isa *isa = scope->view->isa;
    if (strcmp(name, "sp") == 0 || strcmp(name, "pc") == 0)
        *term = register_term(register_at(isa, *name == 's' ? isa->sp : isa->pc), at_entry);
    else if (strcmp(name, "word") == 0)
        *term = tramp_number_term(scope, isa->word_size);
    else if (strcmp(name, "isa") == 0)
        *term = (tramp_term){.kind = TRAMP_TERM_TEXT, .text = isa->name};
    else if (strcmp(name, "from_file") == 0)
        *term = tramp_number_term(scope, scope->view->from_file);
    else if (strcmp(name, "any") == 0)
        *term = (tramp_term){.kind = TRAMP_TERM_ANY};
    else if (strcmp(name, "fresh") == 0)
        *term = tramp_fresh_term(scope);
    else
        return false;
    return true;
}

static _Noreturn void refuse_name(const tramp_scope *scope, const char *name, const cJSON *at)
{
    static const char *const sections[] = {"names", "sets", "parameters", "roles", "blocks"};
    const tramp_view *view = scope->view;
    tramp_arena *arena = scope->context->arena;
    if (tramp_view_entry(view, "parameters", name))
        tramp_refuse(scope->context, NULL, "%s needs to know what the code was made for: add --set %s=VALUE",
                     view->contract->id, name);
    if (tramp_view_entry(view, "roles", name) || tramp_view_entry(view, "blocks", name))
        tramp_refuse(scope->context, at, "'%s' has no value yet when this is worked out", name);
    tramp_strings known = {0};
    for (size_t i = 0; i < TRAMP_COUNT(sections); i++)
        tramp_json_keys(arena, tramp_view_section(view, sections[i]), &known);
    for (const tramp_binding *binding = scope->bindings; binding; binding = binding->next)
        tramp_strings_add(arena, &known, binding->name);
    for (size_t i = 0; i < view->isa->register_count; i++)
        tramp_strings_add(arena, &known, view->isa->registers[i].name);
    tramp_refuse(scope->context, at, "unknown name '%s' on %s%s", name, view->isa->name,
                 tramp_suggest(arena, name, &known));
}

tramp_term tramp_resolve(tramp_scope *scope, const char *name, const cJSON *at, bool at_entry)
{
    const tramp_binding *binding = tramp_binding_find(scope->bindings, name);
    if (binding)
        return binding->term;
    tramp_term term;
    if (find_built_in(scope, name, at_entry, &term))
        return term;
    if (scope->mock.find && scope->mock.find(scope, name, at, &term))
        return term;
    const cJSON *entry = tramp_view_entry(scope->view, "names", name);
    if (entry)
        return tramp_entry_term(scope, entry, at_entry);
    const tramp_state *set = tramp_set_named(scope, name);
    if (set)
        return (tramp_term){.kind = TRAMP_TERM_SET, .set = set, .at_entry = at_entry};
    const tramp_register *reg = tramp_isa_register(scope->view->isa, name);
    if (reg)
        return register_term(reg, at_entry);
    if (find_stack_argument(scope, name, at, at_entry, &term))
        return term;
    refuse_name(scope, name, at);
}

static bool find_field(tramp_scope *scope, const tramp_term *of, const char *name, const cJSON *at, tramp_term *term)
{
    const tramp_expression *base = tramp_term_value(scope, of, at);
    const tramp_field *field = tramp_layout_field(of->layout, name);
    if (!field) {
        *term = (tramp_term){.kind = TRAMP_TERM_SAVED, .number = base, .layout = of->layout};
        return (term->set = tramp_set_named(scope, name)) != NULL;
    }
    const cJSON *inner = field->holds ? field->holds : field->points_to;
    *term = (tramp_term){.kind = field->holds ? TRAMP_TERM_NUMBER : TRAMP_TERM_MEMORY,
                         .number = tramp_offset_by(scope->context->arena, base, field->offset),
                         .size = field->size,
                         .layout = inner ? tramp_layout_named(scope, inner->valuestring, inner) : NULL};
    return true;
}

tramp_term tramp_member(tramp_scope *scope, const tramp_term *of, const char *name, const cJSON *at, bool at_entry)
{
    const tramp_binding *member = tramp_binding_find(of->members, name);
    tramp_term term;
    if (member) {
        term = member->term;
        term.at_entry |= at_entry;
        return term;
    }
    const cJSON *entry = tramp_json_get(of->row, name);
    if (entry || (entry = tramp_json_get(of->row_defaults, name)))
        return tramp_entry_term(scope, entry, at_entry);
    if (of->row && strcmp(name, "name") == 0)
        return (tramp_term){.kind = TRAMP_TERM_TEXT, .text = of->row->string};
    if (of->callee && strcmp(name, "entry") == 0)
        return tramp_number_term(scope, of->callee->function.entry);
    if (of->callee && strcmp(name, "toc") == 0)
        return tramp_number_term(scope, of->callee->function.toc);
    if (of->layout && find_field(scope, of, name, at, &term)) {
        term.at_entry = at_entry;
        return term;
    }

    tramp_arena *arena = scope->context->arena;
    tramp_strings known = {0};
    tramp_json_keys(arena, of->row, &known);
    tramp_json_keys(arena, of->row_defaults, &known);
    for (member = of->members; member; member = member->next)
        tramp_strings_add(arena, &known, member->name);
    for (size_t i = 0; of->layout && i < of->layout->field_count; i++)
        tramp_strings_add(arena, &known, of->layout->fields[i].name);
    tramp_refuse(scope->context, at, "%s has no member '%s' on %s%s", of->layout ? of->layout->name : "this", name,
                 scope->view->isa->name, tramp_suggest(arena, name, &known));
}
