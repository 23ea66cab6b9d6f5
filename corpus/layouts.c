/* Reads layouts with libdw: one pass lists the named types, and a look-up walks down from each type of its name. */
#include "corpus/layouts.h"

#include "base/bytes.h"
#include "base/table.h"
#include "corpus/files/elf.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdlib.h>

/* Only damaged DWARF, in which a type holds itself, comes near these. */
enum { DEEPEST = 32, MOST_VISITS = 100000 };

typedef struct definition {
    Dwarf_Die type;
    struct definition *next;
} definition;

struct tramp_layouts {
    tramp_arena *arena;
    const char *path;
    const tramp_machine *machine;
    tramp_table types; /* of lists of definitions, by name */
};

/* How far a name has been followed. */
typedef struct place {
    Dwarf_Die type;
    uint64_t bit;     /* from the start of the outermost type, in memory order */
    uint64_t width;   /* of a bit-field; else zero */
    unsigned indices; /* how many of an array's dimensions have been given */
} place;

typedef struct search {
    const tramp_layouts *layouts;
    tramp_arena *arena;
    tramp_error *error;
    tramp_strings members; /* that were passed over */
    unsigned visits;
} search;

#define EACH_CHILD(child, parent) \
    for (int done = dwarf_child(parent, child); !done; done = dwarf_siblingof(child, child))

static bool is_structure(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type;
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *value)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(die, name, &attribute) && dwarf_formudata(&attribute, value) == 0;
}

static bool follow(Dwarf_Die *die, unsigned name, Dwarf_Die *result)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(die, name, &attribute) && dwarf_formref_die(&attribute, result);
}

/* Takes typedefs and qualifiers off a type. False for one that this unit only declares. */
static bool complete(Dwarf_Die *type)
{
    if (dwarf_peel_type(type, type) != 0)
        return false;
    follow(type, DW_AT_signature, type);
    return !dwarf_hasattr(type, DW_AT_declaration);
}

// NOLINTNEXTLINE(misc-no-recursion): namespaces nest
static void list_types(tramp_layouts *layouts, Dwarf_Die *scope, const char *prefix, unsigned depth)
{
    Dwarf_Die die;
    EACH_CHILD(&die, scope)
    {
        int tag = dwarf_tag(&die);
        const char *name =
            tag == DW_TAG_typedef || tag == DW_TAG_namespace || is_structure(&die) ? dwarf_diename(&die) : NULL;
        if (!name)
            continue;
        name = *prefix ? tramp_format(layouts->arena, "%s%s", prefix, name) : name;
        if (tag == DW_TAG_namespace) {
            if (depth < DEEPEST)
                list_types(layouts, &die, tramp_format(layouts->arena, "%s::", name), depth + 1);
            continue;
        }
        tramp_table_entry *entry = tramp_table_enter_text(layouts->arena, &layouts->types, name);
        definition *added = TRAMP_NEW(layouts->arena, definition, 1);
        *added = (definition){die, entry->value};
        entry->value = added;
    }
}

static void list_units(tramp_layouts *layouts, Dwarf *dwarf)
{
    Dwarf_Die root;
    Dwarf_Die split;
    uint8_t kind = 0;
    for (Dwarf_CU *unit = NULL; dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &root, &split) == 0;) {
        Dwarf_Die *top = kind == DW_UT_skeleton ? &split : &root;
        if (top->addr)
            list_types(layouts, top, "", 0);
    }
}

/* The named file is the only source: libdwfl's own search could ask a debuginfod server. */
// NOLINTBEGIN(readability-non-const-parameter): libdwfl fixes the prototype
static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base, const char *file,
                        const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}
// NOLINTEND(readability-non-const-parameter)

static void close_session(void *session)
{
    dwfl_end(session);
}

/* Through libdwfl, which applies an object file's relocations. */
static Dwarf *open_dwarf(tramp_arena *arena, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_nothing,
                                             .section_address = dwfl_offline_section_address};
    Dwfl *session = dwfl_begin(&callbacks);
    tramp_arena_defer(arena, close_session, session);
    Dwfl_Module *module = dwfl_report_offline(session, "", path, -1);
    Dwarf_Addr bias = 0;
    return module && dwfl_report_end(session, NULL, NULL) == 0 ? dwfl_module_getdwarf(module, &bias) : NULL;
}

tramp_layouts *tramp_layouts_open(tramp_arena *arena, const char *path, tramp_error *error)
{
    tramp_elf elf;
    if (!tramp_elf_open_path(arena, path, &elf, error))
        return NULL;
    tramp_layouts *layouts = TRAMP_NEW(arena, tramp_layouts, 1);
    *layouts = (tramp_layouts){.arena = arena, .path = path, .machine = elf.machine};
    Dwarf *dwarf = open_dwarf(arena, path);
    if (!dwarf && tramp_elf_section(&elf, ".debug_info")) {
        tramp_error_set(error, path, "cannot read its DWARF: %s", dwfl_errmsg(-1));
        return NULL;
    }
    list_units(layouts, dwarf);
    list_units(layouts, dwarf_getalt(dwarf));
    if (layouts->types.count)
        return layouts;
    tramp_error_set(error, path, "it has no DWARF that describes types; give a build made with -g, or its debug file");
    return NULL;
}

const char *tramp_layouts_target(const tramp_layouts *layouts)
{
    return layouts->machine->target;
}

/* DWARF 2 gives an offset as an expression that adds it. A virtual base's is known only at run time. */
static bool byte_offset(Dwarf_Die *member, Dwarf_Word *offset)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    *offset = 0;
    if (!dwarf_attr(member, DW_AT_data_member_location, &attribute))
        return true;
    if (dwarf_getlocation(&attribute, &operations, &count) != 0 || count != 1 || operations->atom != DW_OP_plus_uconst)
        return false;
    *offset = operations->number;
    return true;
}

/* Before DWARF 5, a bit-field is placed by its distance from the most significant bit of its storage unit. */
static bool enter_member(const search *find, Dwarf_Die *member, place *at)
{
    Dwarf_Word bytes = 0;
    Dwarf_Word bits = 0;
    *at = (place){.bit = at->bit};
    if (!byte_offset(member, &bytes) || !follow(member, DW_AT_type, &at->type))
        return false;
    number_of(member, DW_AT_bit_size, &at->width);
    if (!number_of(member, DW_AT_data_bit_offset, &bits) && number_of(member, DW_AT_bit_offset, &bits) &&
        !find->layouts->machine->big_endian) {
        Dwarf_Word unit = 0;
        if (!number_of(member, DW_AT_byte_size, &unit) && dwarf_aggregate_size(&at->type, &unit) != 0)
            return false;
        bits = 8 * unit - bits - at->width;
    }
    at->bit += 8 * bytes + bits;
    return true;
}

/* A structure's own members hide those of its bases. */
// NOLINTNEXTLINE(misc-no-recursion): anonymous members and bases nest
static bool find_member(search *find, const char *name, place *at, unsigned depth)
{
    static const int tags[] = {DW_TAG_member, DW_TAG_inheritance};
    if (depth > DEEPEST || ++find->visits > MOST_VISITS || !complete(&at->type) || !is_structure(&at->type))
        return false;
    for (size_t i = 0; i < TRAMP_COUNT(tags); i++) {
        Dwarf_Die member;
        EACH_CHILD(&member, &at->type)
        {
            if (dwarf_tag(&member) != tags[i] || dwarf_hasattr(&member, DW_AT_declaration))
                continue;
            const char *own = dwarf_diename(&member);
            place inner = *at;
            if (own && strcmp(own, name) != 0) {
                tramp_strings_add(find->arena, &find->members, own);
            } else if (enter_member(find, &member, &inner) && (own || find_member(find, name, &inner, depth + 1))) {
                *at = inner;
                return true;
            }
        }
    }
    return false;
}

/* The length of an array's dimension, which is zero if it is not fixed. False if there is no such dimension. */
static bool dimension(Dwarf_Die *array, unsigned number, Dwarf_Word *length)
{
    Dwarf_Die range;
    EACH_CHILD(&range, array)
    {
        if (dwarf_tag(&range) != DW_TAG_subrange_type || number--)
            continue;
        *length = 0;
        if (!number_of(&range, DW_AT_count, length) && number_of(&range, DW_AT_upper_bound, length))
            ++*length;
        return true;
    }
    return false;
}

static bool size_of(place at, Dwarf_Word *size)
{
    Dwarf_Word count = 1;
    for (unsigned depth = 0; depth < DEEPEST && complete(&at.type); depth++) {
        if (dwarf_tag(&at.type) != DW_TAG_array_type)
            return dwarf_aggregate_size(&at.type, size) == 0 && !__builtin_mul_overflow(*size, count, size);
        for (Dwarf_Word length = 0; dimension(&at.type, at.indices, &length); at.indices++)
            count *= length;
        at.indices = 0;
        if (!follow(&at.type, DW_AT_type, &at.type))
            break;
    }
    return false;
}

static bool find_element(uint64_t index, place *at)
{
    Dwarf_Word length = 0;
    Dwarf_Word size = 0;
    if (!complete(&at->type) || dwarf_tag(&at->type) != DW_TAG_array_type ||
        !dimension(&at->type, at->indices++, &length) || (length && index >= length) || !size_of(*at, &size))
        return false;
    at->bit += 8 * index * size;
    if (dimension(&at->type, at->indices, &length))
        return true;
    at->indices = 0;
    return follow(&at->type, DW_AT_type, &at->type);
}

#define FAIL(find, ...) TRAMP_FAIL((find)->error, (find)->layouts->path, __VA_ARGS__)

/* Follows the ".member" or "[index]" at `*rest`, and moves past it. */
static bool take_step(search *find, const char *name, const char **rest, place *at)
{
    int before = (int)(*rest - name);
    bool indexed = **rest == '[';
    size_t length = strcspn(*rest + 1, ".[]");
    const char *word = tramp_copy(find->arena, *rest + 1, length);
    const char *end = *rest + 1 + length;
    uint64_t index = 0;
    if (indexed ? *end != ']' || !tramp_parse_number(word, &index) : **rest != '.' || !length)
        return FAIL(find, "'%s' is not a name such as Type.member or Type.array[3]", name);
    *rest = end + indexed;
    if (indexed)
        return find_element(index, at) || FAIL(find, "'%.*s' has no element %s", before, name, word);
    find->members = (tramp_strings){0};
    return find_member(find, word, at, 0) || FAIL(find, "'%.*s' has no member '%s'%s", before, name, word,
                                                  tramp_suggest(find->arena, word, &find->members));
}

static bool measure(search *find, const char *name, Dwarf_Die type, tramp_dwarf_member *member)
{
    place at = {.type = type};
    for (const char *rest = name + strcspn(name, ".["); *rest;)
        if (!take_step(find, name, &rest, &at))
            return false;
    *member = (tramp_dwarf_member){.offset = at.bit / 8};
    if (!at.width)
        return size_of(at, &member->size) || FAIL(find, "its DWARF gives no size for '%s'", name);
    uint64_t first = at.bit % 8;
    if (at.width > 64 - first)
        return FAIL(find, "the bit-field '%s' spans more than 8 bytes", name);
    member->size = (first + at.width + 7) / 8;
    member->mask = tramp_low_bits((unsigned)at.width)
                   << (find->layouts->machine->big_endian ? 8 * member->size - first - at.width : first);
    return true;
}

static const definition *definitions_of(const tramp_layouts *layouts, const char *name)
{
    return name ? tramp_table_value(&layouts->types, name) : NULL;
}

/* Where every unit with a typedef only declares the structure, its tag leads to the definition. */
static const definition *find_definitions(const tramp_layouts *layouts, const char *name)
{
    const definition *first = definitions_of(layouts, name);
    Dwarf_Die type = {0};
    for (const definition *each = first; each; each = each->next) {
        type = each->type;
        if (complete(&type))
            return first;
    }
    return first ? definitions_of(layouts, dwarf_diename(&type)) : NULL;
}

/* A unit may have a private type of the same name, so only those that have the member count. */
static bool find_in_every_unit(search *find, const char *name, tramp_dwarf_member *member, tramp_error *error)
{
    const tramp_layouts *layouts = find->layouts;
    const char *type_name = tramp_copy(find->arena, name, strcspn(name, ".["));
    bool found = false;
    for (const definition *each = find_definitions(layouts, type_name); each; each = each->next) {
        Dwarf_Die type = each->type;
        tramp_dwarf_member here;
        find->visits = 0;
        if (!complete(&type) || !measure(find, name, type, &here))
            continue;
        if (found && memcmp(&here, member, sizeof here) != 0)
            return TRAMP_FAIL(error, layouts->path,
                              "its units disagree on '%s': size %" PRIu64 " at offset %" PRIu64 ", and size %" PRIu64
                              " at offset %" PRIu64,
                              name, here.size, here.offset, member->size, member->offset);
        *member = here;
        found = true;
    }
    if (!found && find->error->failed)
        return TRAMP_FAIL(error, layouts->path, "%s", find->error->message);
    return found || TRAMP_FAIL(error, layouts->path, "its DWARF defines no type '%s'", type_name);
}

bool tramp_layouts_find(tramp_layouts *layouts, const char *name, tramp_dwarf_member *member, tramp_error *error)
{
    tramp_arena scratch = {0};
    tramp_error miss = {0};
    bool found =
        find_in_every_unit(&(search){.layouts = layouts, .arena = &scratch, .error = &miss}, name, member, error);
    tramp_arena_clear(&scratch);
    return found;
}
