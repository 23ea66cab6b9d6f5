/* Walks a profile's layouts, and replaces each value that has a C name by what the DWARF says. */
#include "oracles/derive.h"

#include "base/bytes.h"
#include "corpus/layouts.h"
#include "oracles/spec/merge.h"
#include "oracles/spec/scope.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct deriver {
    tramp_context context;
    tramp_scope scope;
    const char *base;
    tramp_layouts *dwarf;
    cJSON *section; /* of the new profile, for the target */
    tramp_derived *result;
} deriver;

static cJSON *object_in(cJSON *parent, const char *key)
{
    cJSON *object = tramp_json_get(parent, key);
    return object ? object : cJSON_AddObjectToObject(parent, key);
}

static void compare(deriver *work, const char *what, uint64_t old, uint64_t now)
{
    tramp_arena *arena = work->context.arena;
    if (old != now)
        tramp_strings_add(arena, &work->result->changes,
                          tramp_format(arena, "%s is %" PRIu64 ", not %" PRIu64, what, now, old));
}

static tramp_dwarf_member find(deriver *work, const cJSON *c_name, const char *field)
{
    tramp_error miss = {0};
    tramp_dwarf_member member;
    const char *name = cJSON_GetStringValue(tramp_entry_value(c_name));
    if (tramp_layouts_find(work->dwarf, name, &member, &miss))
        return member;
    tramp_error_set(work->context.error, miss.where,
                    "%s\nThe profile %s takes %s from '%s'. For a runtime that names it otherwise, give a --profile "
                    "with other \"c_names\".",
                    miss.message, work->base, field, name);
    longjmp(*work->context.escape, 1);
}

/* Only a row's start is derived, so an array that has gained or lost a register must not pass for the old one. */
static void check_row(deriver *work, const cJSON *c_name, const tramp_layout_type *row,
                      const tramp_dwarf_member *member)
{
    const tramp_field *last = &row->fields[row->field_count - 1];
    uint64_t stride = row->field_count > 1 ? last->offset - last[-1].offset : last->size;
    uint64_t whole = last->offset + stride - row->fields->offset;
    if (member->size != whole && member->size != row->fields->size)
        tramp_refuse(&work->context, c_name,
                     "'%s' has %" PRIu64 " bytes, but %s take %" PRIu64 "; name the registers that it holds",
                     tramp_entry_value(c_name)->valuestring, member->size, c_name->string, whole);
}

static void derive_mask(deriver *work, const cJSON *c_name, const tramp_dwarf_member *member)
{
    const char *name = tramp_json_text(c_name, "mask");
    if (!name && member->mask)
        tramp_refuse(&work->context, c_name,
                     "'%s' is a bit-field, so this needs a \"mask\": the name that gets its bits",
                     tramp_entry_value(c_name)->valuestring);
    if (!name)
        return;
    uint64_t mask = member->mask ? member->mask : tramp_low_bits(8 * (unsigned)member->size);
    compare(work, name, tramp_constant_of(&work->scope, tramp_json_get(c_name, "mask")), mask);
    cJSON_AddStringToObject(object_in(work->section, "names"), name,
                            tramp_format(work->context.arena, "0x%" PRIx64, mask));
}

static void derive_entry(deriver *work, const char *layout, const cJSON *entry, const cJSON *c_name, const char *what)
{
    cJSON *fields = object_in(object_in(work->section, "layouts"), layout);
    tramp_dwarf_member member = find(work, c_name, what);
    bool is_size = strcmp(entry->string, "size") == 0;
    uint64_t value = is_size ? member.offset + member.size : member.offset;
    compare(work, what, tramp_constant_of(&work->scope, entry), value);
    work->result->count++;
    tramp_layout_type old = {0};
    if (!is_size) {
        tramp_layout_add_fields(&work->scope, &old, entry);
        derive_mask(work, c_name, &member);
    }
    if (old.field_count && old.fields->saves) {
        check_row(work, c_name, &old, &member);
    } else if (old.field_count && old.fields->size != member.size) {
        compare(work, tramp_format(work->context.arena, "the size of %s", what), old.fields->size, member.size);
        cJSON *sized = object_in(fields, entry->string);
        cJSON_AddNumberToObject(sized, "is", (double)value);
        cJSON_AddNumberToObject(sized, "size", (double)member.size);
        return;
    }
    cJSON_AddNumberToObject(fields, entry->string, (double)value);
}

static void derive_layout(deriver *work, const cJSON *layout)
{
    tramp_arena *arena = work->context.arena;
    const cJSON *c_names = tramp_view_entry(work->scope.view, "c_names", layout->string);
    for (const cJSON *entry = layout->child; entry; entry = entry->next) {
        const cJSON *c_name = tramp_json_get(c_names, entry->string);
        const char *what = tramp_format(arena, "%s.%s", layout->string, entry->string);
        if (c_name && cJSON_IsString(tramp_entry_value(c_name)))
            derive_entry(work, layout->string, entry, c_name, what);
        else if (strcmp(entry->string, "about") != 0)
            tramp_strings_add(arena, &work->result->kept, what);
    }
}

/* A misspelt key would otherwise leave the base's value in place. */
static void check_c_names(deriver *work)
{
    const cJSON *c_names = NULL;
    cJSON_ArrayForEach (c_names, tramp_view_section(work->scope.view, "c_names")) {
        const cJSON *layout = tramp_view_entry(work->scope.view, "layouts", c_names->string);
        tramp_strings fields = {0};
        tramp_json_keys(work->context.arena, layout, &fields);
        for (const cJSON *c_name = c_names->child; c_name; c_name = c_name->next)
            if (!cJSON_IsNull(c_name) && !tramp_json_get(layout, c_name->string))
                tramp_refuse(&work->context, c_name, "no layout '%s' has a field '%s'%s", c_names->string,
                             c_name->string, tramp_suggest(work->context.arena, c_name->string, &fields));
    }
}

/* "extend" is relative to the new file, which may be saved anywhere. */
static const char *extend_name(deriver *work, const tramp_document *base)
{
    if (base->built_in)
        return work->base;
    char *path = realpath(base->path, NULL);
    if (!path)
        tramp_refuse(&work->context, base->root, "cannot find its full path: %s", strerror(errno));
    tramp_arena_defer(work->context.arena, free, path);
    return path;
}

static void derive(void *argument)
{
    deriver *work = argument;
    const char *target = work->result->target;
    const tramp_document *base = tramp_document_open(&work->context, TRAMP_DOCUMENT_PROFILE, work->base, NULL, NULL);
    work->scope = (tramp_scope){.context = &work->context,
                                .view = tramp_view_open(&work->context, tramp_isa_find(target), base, NULL, false)};
    if (!work->scope.view)
        tramp_refuse(&work->context, base->root, "this profile has no port for %s", target);
    check_c_names(work);

    cJSON *profile = tramp_json_keep(work->context.arena, cJSON_CreateObject());
    cJSON_AddNumberToObject(profile, "format", 1);
    cJSON_AddStringToObject(profile, "about", "Layouts that 'trampcheck profile' derived from DWARF");
    cJSON_AddStringToObject(profile, "extend", extend_name(work, base));
    work->section = object_in(object_in(profile, "targets"), target);
    work->result->profile = profile;
    const cJSON *layout = NULL;
    cJSON_ArrayForEach (layout, tramp_view_section(work->scope.view, "layouts"))
        derive_layout(work, layout);
    if (!work->result->count)
        tramp_refuse(&work->context, base->root, "this profile has no \"c_names\" for %s", target);
}

bool tramp_profile_derive(tramp_arena *arena, const char *path, const char *base, tramp_derived *derived,
                          tramp_error *error)
{
    tramp_library library = {.arena = arena};
    deriver work = {.context = {arena, &library, error, NULL},
                    .base = base,
                    .dwarf = tramp_layouts_open(arena, path, error),
                    .result = derived};
    if (!work.dwarf)
        return false;
    *derived = (tramp_derived){.target = tramp_layouts_target(work.dwarf)};
    return tramp_attempt(&work.context, derive, &work);
}
