/* Walking the points of a contract's sweeps, and the cases at each. */
#include "oracles/spec/sweep.h"

#include "base/bytes.h"
#include "oracles/passing/states.h"
#include "oracles/spec/merge.h"

#include <inttypes.h>

enum { MOST_POINTS = 100000 };

typedef struct walk {
    tramp_scope scope;
    const tramp_sweep *sweep;
    const cJSON *groups; /* of parameters that are crossed with each other */
    const cJSON *group;  /* the one being walked; null for a file */
    tramp_strings moved; /* the parameters that are not at their first row */
    size_t points;
} walk;

/* An object's members are rows by name, and its "default" fills in their gaps. A list holds bare values. */
static const cJSON *table_of(tramp_scope *scope, tramp_table_maker *make_table, const cJSON *entry)
{
    const cJSON *value = tramp_entry_value(entry);
    if (!cJSON_IsString(value))
        return cJSON_IsArray(value) ? value : NULL;
    const cJSON *table = tramp_view_entry(scope->view, "tables", value->valuestring);
    if (table || (table = make_table(scope, value->valuestring, entry)))
        return table;
    tramp_strings known = {0};
    tramp_json_keys(scope->context->arena, tramp_view_section(scope->view, "tables"), &known);
    tramp_refuse(scope->context, entry, "unknown table '%s'%s", value->valuestring,
                 tramp_suggest(scope->context->arena, value->valuestring, &known));
}

static const char *row_label(tramp_arena *arena, const cJSON *row)
{
    if (row->string)
        return row->string;
    return row->valuestring ? row->valuestring : tramp_format(arena, "%.0f", row->valuedouble);
}

static bool is_row(const cJSON *row)
{
    return !row->string || (strcmp(row->string, "default") != 0 && strcmp(row->string, "about") != 0);
}

static tramp_term bare_term(const tramp_scope *scope, const char *text)
{
    uint64_t number = 0;
    return tramp_parse_number(text, &number) ? tramp_number_term(scope, number)
                                             : (tramp_term){.kind = TRAMP_TERM_TEXT, .text = text};
}

static tramp_term row_term(tramp_scope *scope, const cJSON *table, const cJSON *row)
{
    if (cJSON_IsArray(table))
        return bare_term(scope, row_label(scope->context->arena, row));
    tramp_term term = {.kind = TRAMP_TERM_GROUP};
    if (!cJSON_IsObject(tramp_entry_value(row)))
        term = tramp_term_of(scope, row);
    if (cJSON_IsObject(row)) {
        term.row = row;
        term.row_defaults = tramp_json_get(table, "default");
    }
    return term;
}

static bool has_syntax(const cJSON *parameter)
{
    return cJSON_IsObject(parameter) && tramp_json_get(parameter, "syntax");
}

/* A value is a row's name. Where the rows are numbers it can be any number, and where they are free, any text. */
static bool read_value(tramp_scope *scope, const cJSON *parameter, const cJSON *table, const char *value,
                       tramp_term *term, tramp_strings *choices)
{
    tramp_term_kind kind = TRAMP_TERM_NUMBER;
    for (const cJSON *row = table ? table->child : NULL; row; row = row->next) {
        if (!is_row(row))
            continue;
        const char *label = row_label(scope->context->arena, row);
        if (strcmp(label, value) == 0) {
            *term = row_term(scope, table, row);
            return true;
        }
        kind = choices->count ? kind : row_term(scope, table, row).kind;
        tramp_strings_add(scope->context->arena, choices, label);
    }
    *term = bare_term(scope, value);
    if (has_syntax(parameter) || (cJSON_IsObject(parameter) && cJSON_IsTrue(tramp_json_get(parameter, "any_text")))) {
        *term = (tramp_term){.kind = TRAMP_TERM_TEXT, .text = value};
        return true;
    }
    if (kind != TRAMP_TERM_NUMBER)
        return false;
    const cJSON *most = cJSON_IsObject(parameter) ? tramp_json_get(parameter, "at_most") : NULL;
    uint64_t limit = most ? tramp_constant_of(scope, most) : UINT64_MAX;
    *choices = (tramp_strings){0};
    tramp_strings_add(scope->context->arena, choices,
                      most ? tramp_format(scope->context->arena, "a number from 0 to %" PRIu64, limit) : "a number");
    return term->kind == TRAMP_TERM_NUMBER && term->number->value <= limit;
}

bool tramp_parameter_takes(tramp_context *context, tramp_view *view, tramp_table_maker *make_table, const char *name,
                           const char *value)
{
    tramp_scope scope = {.context = context, .view = view};
    const cJSON *parameter = tramp_view_entry(view, "parameters", name);
    tramp_term term;
    return parameter &&
           read_value(&scope, parameter, table_of(&scope, make_table, parameter), value, &term, &(tramp_strings){0});
}

static const char *labels_of(tramp_arena *arena, const tramp_binding *binding)
{
    if (!binding)
        return "";
    const char *before = labels_of(arena, binding->next);
    if (!binding->label)
        return before;
    return tramp_format(arena, "%s%s%s=%s", before, *before ? "," : "", binding->name, binding->label);
}

static void count_point(walk *at, const cJSON *node)
{
    if (++at->points > MOST_POINTS)
        tramp_refuse(at->scope.context, node, "a contract can have at most %d cases on one target", MOST_POINTS);
    at->scope.work = 0;
}

static void walk_rows(walk *at, const cJSON *contract_case, const cJSON *variable)
{
    tramp_scope *scope = &at->scope;
    count_point(at, contract_case);
    if (!variable) {
        if (tramp_applies(scope, contract_case))
            at->sweep->visit(at->sweep->context, scope, contract_case,
                             labels_of(scope->context->arena, scope->bindings));
        return;
    }
    const tramp_binding *outer = scope->bindings;
    const cJSON *table = table_of(scope, at->sweep->make_table, variable);
    for (const cJSON *row = table ? table->child : NULL; row; row = row->next) {
        if (!is_row(row) || !tramp_applies(scope, row))
            continue;
        tramp_binding_add(scope->context->arena, &scope->bindings, variable->string, row_term(scope, table, row),
                          row_label(scope->context->arena, row));
        walk_rows(at, contract_case, variable->next);
        scope->bindings = outer;
    }
}

static bool in_group(const cJSON *group, const char *name)
{
    for (const cJSON *member = group ? group->child : NULL; member; member = member->next)
        if (strcmp(member->valuestring, name) == 0)
            return true;
    return false;
}

/* A point belongs to the first group that has all the parameters that were moved to reach it. */
static bool walked_before(const walk *at)
{
    for (const cJSON *group = at->group ? at->groups->child : NULL; group != at->group; group = group->next) {
        size_t inside = 0;
        while (inside < at->moved.count && in_group(group, at->moved.items[inside]))
            inside++;
        if (inside == at->moved.count)
            return true;
    }
    return false;
}

static void walk_parameters(walk *at, const cJSON *parameter);

static void walk_given(walk *at, const cJSON *parameter, const cJSON *table, const cJSON *given, bool labelled)
{
    tramp_scope *scope = &at->scope;
    tramp_arena *arena = scope->context->arena;
    const char *value = given->valuestring ? given->valuestring : tramp_format(arena, "%.0f", given->valuedouble);
    tramp_term term;
    tramp_strings choices = {0};
    if (!read_value(scope, parameter, table, value, &term, &choices))
        tramp_refuse(scope->context, given, "%s must be %s%s, not '%s'", parameter->string,
                     choices.count > 1 ? "one of " : "", tramp_strings_join(arena, &choices, ", "), value);
    if (has_syntax(parameter))
        tramp_signature_read(scope, tramp_term_text(scope, &term, given), given, &(tramp_signature){0});
    tramp_binding_add(arena, &scope->bindings, parameter->string, term, labelled ? value : NULL);
    walk_parameters(at, parameter->next);
}

static void walk_table(walk *at, const cJSON *parameter, const cJSON *table)
{
    tramp_scope *scope = &at->scope;
    const tramp_binding *outer = scope->bindings;
    tramp_strings moved = at->moved;
    bool crossed = in_group(at->group, parameter->string);
    bool first = true;
    for (const cJSON *row = table->child; row && (first || crossed); row = row->next) {
        if (!is_row(row) || !tramp_applies(scope, row))
            continue;
        if (!first && at->moved.count == moved.count)
            tramp_strings_add(scope->context->arena, &at->moved, parameter->string);
        tramp_binding_add(scope->context->arena, &scope->bindings, parameter->string, row_term(scope, table, row),
                          crossed ? row_label(scope->context->arena, row) : NULL);
        walk_parameters(at, parameter->next);
        scope->bindings = outer;
        first = false;
    }
    at->moved.count = moved.count;
}

static void walk_parameters(walk *at, const cJSON *parameter)
{
    tramp_scope *scope = &at->scope;
    const tramp_view *view = scope->view;
    if (!parameter) {
        const cJSON *cases = walked_before(at) ? NULL : tramp_view_section(view, "cases");
        for (const cJSON *item = cases ? cases->child : NULL; item; item = item->next)
            walk_rows(at, item, tramp_json_get(item, "for") ? tramp_json_get(item, "for")->child : NULL);
        return;
    }
    tramp_scope_descend(scope, parameter);
    const cJSON *given = tramp_json_get(view->given, parameter->string);
    const cJSON *usual = cJSON_IsObject(parameter) ? tramp_json_get(parameter, "default") : NULL;
    bool needs_table = given || usual || !view->from_file;
    const cJSON *table = needs_table ? table_of(scope, at->sweep->make_table, parameter) : NULL;
    if (given || (usual && (view->from_file || !table)))
        walk_given(at, parameter, table, given ? given : usual, given);
    else if (table)
        walk_table(at, parameter, table);
    else
        walk_parameters(at, parameter->next);
    scope->depth--;
}

/* After the groups of "sweep", each other parameter is swept alone while the others stay at their first row. */
static const cJSON *groups_of(const tramp_context *context, const tramp_view *view)
{
    const cJSON *groups = tramp_view_section(view, "sweep");
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next)
        for (const cJSON *name = group->child; name; name = name->next)
            if (!tramp_view_entry(view, "parameters", name->valuestring))
                tramp_refuse(context, name, "'%s' is not a parameter", name->valuestring);
    cJSON *each = tramp_add_object(context->arena, NULL, NULL);
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next)
        tramp_add_object(context->arena, each, NULL)->child = group->child;
    const cJSON *parameter = NULL;
    cJSON_ArrayForEach (parameter, tramp_view_section(view, "parameters")) {
        const cJSON *group = each->child;
        while (group && !in_group(group, parameter->string))
            group = group->next;
        if (!group)
            tramp_add_text(context->arena, tramp_add_object(context->arena, each, NULL), NULL, parameter->string);
    }
    return each;
}

void tramp_sweep_cases(tramp_context *context, tramp_view *view, const tramp_sweep *sweep)
{
    walk at = {.scope = {.context = context, .view = view}, .sweep = sweep, .groups = groups_of(context, view)};
    if (!tramp_view_section(view, "cases"))
        tramp_refuse(context, view->contract->root, "the key 'cases' is missing");
    if (!tramp_applies(&at.scope, view->root))
        return;
    const cJSON *parameters = tramp_view_section(view, "parameters");
    at.group = view->from_file ? NULL : at.groups->child;
    do {
        at.scope.bindings = NULL;
        walk_parameters(&at, parameters ? parameters->child : NULL);
    } while (at.group && (at.group = at.group->next));
}
