/* Choosing the sections that apply to a target, and merging them. */
#include "oracles/spec/view.h"

#include "oracles/spec/merge.h"

#include <string.h>

typedef struct merger {
    const tramp_context *context;
    const tramp_isa *isa;
    const tramp_document *profile;
    const cJSON *root;
    bool named; /* a section was there for this very target */
} merger;

/* A section's key lists targets, word sizes and byte orders. */
static bool section_applies(merger *into, const cJSON *section)
{
    static const char *const groups[] = {"32-bit", "64-bit", "little-endian", "big-endian"};
    const bool member[] = {into->isa->word_size == 4, into->isa->word_size == 8, !into->isa->big_endian,
                           into->isa->big_endian};
    tramp_arena *arena = into->context->arena;
    tramp_strings words = tramp_strings_split(arena, section->string, " ,");
    bool applies = false;
    for (size_t i = 0; i < words.count; i++) {
        const tramp_isa *isa = tramp_isa_find(words.items[i]);
        size_t group = 0;
        while (!isa && group < TRAMP_COUNT(groups) && strcmp(groups[group], words.items[i]) != 0)
            group++;
        if (group == TRAMP_COUNT(groups))
            tramp_refuse(into->context, section, "'%s' is not a target, 32-bit, 64-bit, little-endian or big-endian",
                         words.items[i]);
        applies |= isa ? isa == into->isa : member[group];
        into->named |= isa == into->isa;
    }
    return applies;
}

static bool is_or_extends(const tramp_document *document, const char *id)
{
    while (document && strcmp(document->id, id) != 0)
        document = document->parent;
    return document != NULL;
}

static void lay_section(merger *into, const tramp_document *document, const cJSON *section)
{
    if (cJSON_IsString(section))
        section =
            tramp_document_open(into->context, TRAMP_DOCUMENT_PORT, section->valuestring, document, section)->root;
    /* The nested sections are laid one by one below, so merging them too would be wasted. */
    cJSON *plain = tramp_add_object(into->context->arena, NULL, NULL);
    tramp_add_text(into->context->arena, plain, "targets", "");
    tramp_add_text(into->context->arena, plain, "profiles", "");
    into->root = tramp_overlay(into->context->arena, tramp_overlay(into->context->arena, into->root, plain), section);

    const cJSON *nested = NULL;
    cJSON_ArrayForEach (nested, tramp_json_get(section, "targets"))
        if (section_applies(into, nested))
            lay_section(into, document, nested);
    cJSON_ArrayForEach (nested, tramp_json_get(section, "profiles"))
        if (is_or_extends(into->profile, nested->string))
            lay_section(into, document, nested);
}

static void lay_document(merger *into, const tramp_document *document)
{
    if (!document)
        return;
    lay_document(into, document->parent);
    lay_section(into, document, document->root);
}

tramp_view *tramp_view_open(const tramp_context *context, const tramp_isa *isa, const tramp_document *profile,
                            const tramp_document *contract, bool from_file)
{
    merger into = {context, isa, profile, NULL, false};
    lay_document(&into, tramp_document_open(context, TRAMP_DOCUMENT_ABI, isa->name, NULL, NULL));
    into.named = false;
    lay_document(&into, profile);
    if (tramp_document_inherited(profile, "runtime") && !into.named)
        return NULL;
    lay_document(&into, contract);

    tramp_view *view = TRAMP_NEW(context->arena, tramp_view, 1);
    *view = (tramp_view){.isa = isa,
                         .profile = profile,
                         .contract = contract,
                         .from_file = from_file,
                         .root = into.root,
                         .arena = context->arena};
    for (; contract; contract = contract->parent)
        if (strncmp(contract->id, "common/", strlen("common/")) != 0)
            view->stub = contract->id;
    return view;
}

/* A register's field can be moved although the layout lists it only as one of a row. */
static bool has_field(const tramp_view *view, const char *layout, const char *field)
{
    const cJSON *fields = tramp_view_entry(view, "layouts", layout);
    return fields && (tramp_json_get(fields, field) || tramp_isa_register(view->isa, field));
}

tramp_view *tramp_view_set(const tramp_context *context, const tramp_view *view, const char *name, const char *value,
                           const char *source)
{
    tramp_arena *arena = context->arena;
    const char *dot = strchr(name, '.');
    const char *layout = dot ? tramp_copy(arena, name, (size_t)(dot - name)) : NULL;
    cJSON *change = tramp_add_object(arena, NULL, NULL);
    const char *section = tramp_view_entry(view, "parameters", name) ? "parameters"
                          : dot && has_field(view, layout, dot + 1)  ? "layouts"
                          : tramp_view_entry(view, "sets", name)     ? "sets"
                          : tramp_view_entry(view, "names", name)    ? "names"
                                                                     : NULL;
    if (!section)
        return NULL;
    cJSON *parent = strcmp(section, "parameters") == 0 ? change : tramp_add_object(arena, change, section);
    parent = dot ? tramp_add_object(arena, parent, layout) : parent;

    /* Where the old value is a quoted word, the new one needs no quotes. */
    const char *old = cJSON_GetStringValue(tramp_entry_value(tramp_view_entry(view, "names", name)));
    if (old && *old == '\'' && *value != '\'')
        value = tramp_format(arena, "'%s'", value);
    tramp_add_text(arena, parent, tramp_format(arena, "%s", dot ? dot + 1 : name), value);
    tramp_library_add(context->library, source, change);

    tramp_view *changed = TRAMP_NEW(arena, tramp_view, 1);
    *changed = *view;
    if (parent == change) {
        changed->given = tramp_overlay(arena, view->given, change);
        return changed;
    }
    changed->root = tramp_overlay(arena, view->root, change);
    changed->sets = NULL;
    changed->layouts = NULL;
    return changed;
}

void tramp_view_settable(const tramp_context *context, const tramp_view *view, tramp_strings *names)
{
    tramp_json_keys(context->arena, tramp_view_section(view, "parameters"), names);
    tramp_json_keys(context->arena, tramp_view_section(view, "names"), names);
    tramp_json_keys(context->arena, tramp_view_section(view, "sets"), names);
    const cJSON *layout = NULL;
    cJSON_ArrayForEach (layout, tramp_view_section(view, "layouts"))
        for (const cJSON *field = layout->child; field; field = field->next)
            tramp_strings_add(context->arena, names,
                              tramp_format(context->arena, "%s.%s", layout->string, field->string));
}
