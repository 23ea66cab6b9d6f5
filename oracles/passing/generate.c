/* Families of signatures, each of which presses on one part of the conventions. */
#include "oracles/passing/generate.h"

#include "oracles/mock/noise.h"

enum { SCALAR_BUDGET = 100 }; /* no parameter is begun beyond it, which keeps the whole within the parser's limit */

/* Each letter of a menu is a type that may be drawn; see `draw_type`. */
static const struct family {
    const char *name;
    const char *parameters, *results;
    unsigned fewest, most;
} families[] = {
    {"integers", "i", "iv", 1, 14},      {"floats", "f", "f", 1, 20},
    {"scalars", "if", "ifv", 6, 28},     {"small-structs", "ssi", "s", 1, 10},
    {"float-structs", "hhf", "h", 1, 9}, {"packed-structs", "bbi", "b", 1, 11},
    {"large-structs", "lli", "l", 1, 9}, {"late-structs", "iiffsh", "sh", 10, 22},
    {"results", "if", "shbl", 0, 3},     {"mixed", "ifshbl", "ifshblv", 2, 16},
};

typedef struct generator {
    tramp_arena *arena;
    uint64_t key, draws;
    unsigned scalars;
} generator;

static unsigned below(generator *g, unsigned bound)
{
    return (unsigned)(tramp_mix(g->key, g->draws++) % bound);
}

static const char *draw_word(generator *g, const char *words)
{
    tramp_strings list = tramp_strings_split(g->arena, words, " ");
    return list.items[below(g, (unsigned)list.count)];
}

static const char *draw_struct(generator *g, const char *scalars, unsigned most_fields, unsigned depth)
{
    tramp_strings fields = {0};
    for (unsigned left = 1 + below(g, most_fields); left; left--) {
        unsigned before = g->scalars;
        bool nested = depth && below(g, 5) == 0;
        const char *field = nested ? draw_struct(g, scalars, 2, depth - 1) : draw_word(g, scalars);
        g->scalars += !nested;
        if (below(g, 6) == 0 && g->scalars - before <= 2) {
            unsigned length = 2 + below(g, 3);
            field = tramp_format(g->arena, "%s[%u]", field, length);
            g->scalars += (g->scalars - before) * (length - 1);
        }
        tramp_strings_add(g->arena, &fields, field);
    }
    return tramp_format(g->arena, "{%s}", tramp_strings_join(g->arena, &fields, ","));
}

static const char *draw_type(generator *g, const char *menu)
{
    switch (menu[below(g, (unsigned)__builtin_strlen(menu))]) {
    case 'i':
        g->scalars++;
        return draw_word(g, "i8 u8 i16 u16 i32 u32 i64 u64 i64 isize usize bool char ptr enum enum:u8 f64* i32");
    case 'f':
        g->scalars++;
        return draw_word(g, "f32 f64");
    case 's':
        return draw_struct(g, "i8 u16 i32 u64 ptr f32 f32 f32 f64 f64", 3, 1);
    case 'h':
        return draw_struct(g, draw_word(g, "f32 f64"), 5, 2);
    case 'b':
        return draw_struct(g, draw_word(g, "u8 i16 i8 bool"), 7, 0);
    case 'l':
        return draw_struct(g, "u8 i16 u32 i64 ptr f32 f64", 7, 2);
    default:
        return "void";
    }
}

tramp_generated tramp_generate_signature(tramp_arena *arena, uint64_t seed, unsigned index)
{
    const struct family *family = &families[index % TRAMP_COUNT(families)];
    generator g = {.arena = arena, .key = tramp_mix(seed, index)};
    const char *result = draw_type(&g, family->results);
    tramp_strings parameters = {0};
    if (below(&g, 4) == 0)
        tramp_strings_add(arena, &parameters, "this");
    for (unsigned left = family->fewest + below(&g, family->most - family->fewest + 1);
         left && g.scalars < SCALAR_BUDGET; left--)
        tramp_strings_add(arena, &parameters, draw_type(&g, family->parameters));
    return (tramp_generated){tramp_format(arena, "%s-%zu", family->name, 1 + index / TRAMP_COUNT(families)),
                             tramp_format(arena, "%s(%s)", result, tramp_strings_join(arena, &parameters, ","))};
}
