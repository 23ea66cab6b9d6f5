/* The kinds of block, and the simple ones among them. */
#include "oracles/mock/mock.h"

#include "oracles/spec/merge.h"

#include <string.h>

static tramp_term build_fresh(tramp_mock *mock, const tramp_block *block)
{
    (void)block;
    return tramp_fresh_term(mock->scope);
}

static tramp_term build_struct(tramp_mock *mock, const tramp_block *block)
{
    const tramp_layout_type *layout = tramp_layout_named(mock->scope, block->argument, block->entry);
    tramp_region *region = tramp_mock_object(mock, block->name, layout->size);
    region->layout = layout;
    region->refreshed = true;
    tramp_term term = tramp_number_term(mock->scope, region->origin);
    term.layout = layout;
    return term;
}

static tramp_term build_bytes(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    const char *text = tramp_format(mock->world->arena, "new(%s)", block->argument);
    tramp_region *region =
        tramp_mock_object(mock, block->name, tramp_term_parse(scope, text, block->entry, false).size);
    region->refreshed = true;
    return tramp_number_term(scope, region->origin);
}

/* A thread that is already inside one call to native code. `head` is the address of the word that points to `top`. */
static tramp_term build_lmf_list(tramp_mock *mock, const tramp_block *block)
{
    tramp_world *world = mock->world;
    const tramp_layout_type *layout = tramp_layout_named(mock->scope, "lmf", block->entry);
    tramp_region *head = tramp_mock_object(mock, "the thread's LMF list head", world->isa->word_size);
    tramp_region *top = tramp_mock_object(mock, "the previous LMF", layout->size);
    top->layout = layout;
    head->rule = top->rule = "lmf";
    tramp_world_plant_word(world, head->origin, top->origin);

    tramp_term thread = {.kind = TRAMP_TERM_GROUP};
    tramp_binding_add(world->arena, &thread.members, "head", tramp_number_term(mock->scope, head->origin), NULL);
    tramp_binding_add(world->arena, &thread.members, "top", tramp_number_term(mock->scope, top->origin), NULL);
    return thread;
}

static const struct block_kind {
    const char *name;
    tramp_term (*build)(tramp_mock *mock, const tramp_block *block);
} kinds[] = {
    {"fresh", build_fresh},
    {"struct", build_struct},
    {"bytes", build_bytes},
    {"lmf-list", build_lmf_list},
    {"rgctx-chain", tramp_rgctx_chain},
    {"signature", tramp_signature_block},
    {"arguments", tramp_arguments_block},
    {"imt-table", tramp_imt_table},
    {"page", tramp_page_block},
};

tramp_term tramp_block_build(tramp_mock *mock, const cJSON *entry)
{
    tramp_arena *arena = mock->world->arena;
    const cJSON *value = tramp_entry_value(entry);
    const char *text = cJSON_IsString(value) ? tramp_interpolate(mock->scope, value) : "";
    const char *kind = tramp_copy(arena, text, strcspn(text, " "));
    tramp_block block = {entry->string, text + strlen(kind) + strspn(text + strlen(kind), " "), entry};
    tramp_role_kind code = TRAMP_ROLE_CODE;
    if (tramp_role_kind_named(kind, &code) && code != TRAMP_ROLE_VARIABLE)
        return tramp_mock_code(mock, block.name, code);

    tramp_strings known = tramp_strings_split(arena, "function method code", " ");
    for (size_t i = 0; i < TRAMP_COUNT(kinds); i++) {
        if (strcmp(kinds[i].name, kind) == 0)
            return kinds[i].build(mock, &block);
        tramp_strings_add(arena, &known, kinds[i].name);
    }
    tramp_refuse(mock->scope->context, entry, "'%s' is not a kind of block; there are %s", kind,
                 tramp_strings_join(arena, &known, ", "));
}

const cJSON *tramp_block_table(tramp_scope *scope, const char *name, const cJSON *at)
{
    (void)at;
    if (strcmp(name, "signatures") == 0)
        return tramp_signature_table(scope);
    if (strcmp(name, "distances") == 0 || strcmp(name, "long-distances") == 0)
        return tramp_distance_table(scope, strcmp(name, "distances") == 0);
    return strcmp(name, "rgctx-levels") == 0 ? tramp_rgctx_levels(scope) : NULL;
}
