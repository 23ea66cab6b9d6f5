/* The structures of a runtime: fields and their offsets. */
#include "oracles/spec/scope.h"

#include <string.h>

enum { LARGEST_STRUCTURE = 1 << 20 };

const tramp_field *tramp_layout_field(const tramp_layout_type *layout, const char *name)
{
    /* From the end, so that a field of its own overrides one in a row of registers. */
    for (size_t i = layout->field_count; i-- > 0;)
        if (strcmp(layout->fields[i].name, name) == 0)
            return &layout->fields[i];
    return NULL;
}

static uint64_t option(tramp_scope *scope, const cJSON *entry, const char *key, uint64_t otherwise)
{
    const cJSON *value = cJSON_IsObject(entry) ? tramp_json_get(entry, key) : NULL;
    return value ? tramp_constant_of(scope, value) : otherwise;
}

static uint64_t add_field(tramp_scope *scope, tramp_layout_type *layout, const cJSON *entry, const tramp_register *reg,
                          uint64_t offset)
{
    tramp_field field = {.name = reg ? reg->name : entry->string, .offset = offset, .saves = reg};
    field.size = option(scope, entry, "size", reg ? (reg->bits + 7U) / 8 : scope->view->isa->word_size);
    if (cJSON_IsObject(entry)) {
        field.points_to = tramp_json_get(entry, "points_to");
        field.holds = tramp_json_get(entry, "holds");
    }
    if (offset > LARGEST_STRUCTURE || field.size > LARGEST_STRUCTURE)
        tramp_refuse(scope->context, entry, "an offset or a size must be between 0 and %d", LARGEST_STRUCTURE);
    *TRAMP_APPEND(scope->view->arena, layout->fields, layout->field_count) = field;
    return offset + option(scope, entry, "stride", field.size);
}

void tramp_layout_add_fields(tramp_scope *scope, tramp_layout_type *layout, const cJSON *entry)
{
    uint64_t offset = tramp_constant_of(scope, entry);
    tramp_strings words = tramp_strings_split(scope->context->arena, entry->string, " ");
    for (size_t i = 0; i < words.count; i++) {
        const tramp_register **registers = NULL;
        size_t count = tramp_register_range(scope, words.items[i], &registers);
        if (count == 0 && (words.count > 1 || strchr(entry->string, '-')))
            tramp_refuse(scope->context, entry, "'%s' is not a register or a range on %s", words.items[i],
                         scope->view->isa->name);
        if (count == 0)
            add_field(scope, layout, entry, NULL, offset);
        for (size_t j = 0; j < count; j++)
            offset = add_field(scope, layout, entry, registers[j], offset);
    }
}

const tramp_layout_type *tramp_layout_named(tramp_scope *scope, const char *name, const cJSON *at)
{
    tramp_view *view = scope->view;
    for (const tramp_layout_type *known = view->layouts; known; known = known->next)
        if (strcmp(known->name, name) == 0)
            return known;
    const cJSON *entries = tramp_view_entry(view, "layouts", name);
    if (!entries) {
        tramp_strings known = {0};
        tramp_json_keys(scope->context->arena, tramp_view_section(view, "layouts"), &known);
        tramp_refuse(scope->context, at, "unknown layout '%s' on %s%s", name, view->isa->name,
                     tramp_suggest(scope->context->arena, name, &known));
    }
    if (!tramp_json_get(entries, "size"))
        tramp_refuse(scope->context, entries, "the layout '%s' needs a \"size\"", name);

    tramp_scope plain = {.context = scope->context, .view = view, .depth = scope->depth};
    tramp_layout_type *layout = TRAMP_NEW(view->arena, tramp_layout_type, 1);
    layout->name = entries->string;
    layout->size = tramp_constant_of(&plain, tramp_json_get(entries, "size"));
    if (layout->size > LARGEST_STRUCTURE)
        tramp_refuse(scope->context, tramp_json_get(entries, "size"), "a size must be between 0 and %d",
                     LARGEST_STRUCTURE);
    for (const cJSON *entry = entries->child; entry; entry = entry->next)
        if (strcmp(entry->string, "size") != 0 && strcmp(entry->string, "about") != 0)
            tramp_layout_add_fields(&plain, layout, entry);
    layout->next = view->layouts;
    return view->layouts = layout;
}
