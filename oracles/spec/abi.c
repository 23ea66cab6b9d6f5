/* Reading the facts of an ABI file. */
#include "oracles/spec/script.h"

#include <string.h>

enum { LARGEST_STACK_FIGURE = 4096 };

static size_t choice(tramp_scope *scope, const char *name, const char *const *choices, size_t count)
{
    const char *text = tramp_named_text(scope, name);
    for (size_t i = 0; i < count; i++)
        if (strcmp(choices[i], text) == 0)
            return i;
    tramp_refuse(scope->context, tramp_view_entry(scope->view, "names", name), "%s on %s must be one of %s, not '%s'",
                 name, scope->view->isa->name,
                 tramp_strings_join(scope->context->arena, &(tramp_strings){(const char **)choices, count}, ", "),
                 text);
}

static tramp_register named_register(tramp_scope *scope, const char *name)
{
    const cJSON *at = tramp_view_entry(scope->view, "names", name);
    tramp_term term = tramp_resolve(scope, name, at, false);
    if (term.kind != TRAMP_TERM_REGISTER)
        tramp_refuse(scope->context, at, "%s must be a register", name);
    return term.reg;
}

static uint64_t bounded(tramp_scope *scope, const cJSON *node)
{
    uint64_t value = tramp_constant_of(scope, node);
    if (value > LARGEST_STACK_FIGURE)
        tramp_refuse(scope->context, node, "it must be between 0 and %d", LARGEST_STACK_FIGURE);
    return value;
}

static uint64_t stack_figure(tramp_scope *scope, const char *name)
{
    const cJSON *node = tramp_view_entry(scope->view, "names", name);
    return node ? bounded(scope, node) : tramp_named_constant(scope, name);
}

static void read_stack(tramp_scope *scope, tramp_abi *abi)
{
    abi->stack_alignment = stack_figure(scope, "stack_alignment");
    if (__builtin_popcountll(abi->stack_alignment) != 1)
        tramp_refuse(scope->context, tramp_view_entry(scope->view, "names", "stack_alignment"),
                     "stack_alignment must be a power of two");
    abi->fragment = tramp_named_constant(scope, "fragment");
    abi->always_aligned = tramp_named_constant(scope, "always_aligned");
    abi->back_chain = tramp_named_constant(scope, "back_chain");
    abi->blank_rounds = tramp_named_constant(scope, "blank_rounds");
    abi->stack_bias = stack_figure(scope, "stack_bias");
    abi->red_zone = stack_figure(scope, "red_zone");
    abi->pushed_by_call = stack_figure(scope, "pushed_by_call");
    abi->window_save_area = stack_figure(scope, "window_save_area");
    const cJSON *area = NULL;
    cJSON_ArrayForEach (area, tramp_view_section(scope->view, "callee_areas"))
        if (tramp_applies(scope, area))
            *TRAMP_APPEND(scope->context->arena, abi->callee_areas, abi->callee_area_count) = (tramp_stack_area){
                bounded(scope, tramp_json_get(area, "offset")), bounded(scope, tramp_json_get(area, "size"))};
}

void tramp_abi_read(tramp_scope *scope, tramp_abi *abi)
{
    static const char *const linkages[] = {[TRAMP_LINKAGE_PLAIN] = "plain",
                                           [TRAMP_LINKAGE_DESCRIPTOR] = "descriptor",
                                           [TRAMP_LINKAGE_ENTRY_REGISTER] = "entry-register"};
    const tramp_isa *isa = scope->view->isa;
    *abi = (tramp_abi){.silent = tramp_set_named(scope, "silent"),
                       .arguments = tramp_set_named(scope, "arguments"),
                       .preserved = tramp_set_named(scope, "preserved")};
    if (!abi->silent)
        tramp_refuse(scope->context, NULL, "the set 'silent' cannot be removed, only emptied");
    read_stack(scope, abi);
    tramp_term return_address = tramp_resolve(scope, "return_address", NULL, false);
    abi->return_address = tramp_term_value(scope, &return_address, NULL);
    abi->noise_advice = tramp_named_text(scope, "noise_advice");
    abi->instruction_limit = tramp_named_constant(scope, "instruction_limit");
    abi->cpu_level = strcmp(tramp_named_text(scope, "cpu_level"), "newest") == 0
                         ? isa->level_count - isa->foreign_levels - 1
                         : choice(scope, "cpu_level", isa->levels, isa->level_count);
    abi->linkage = (tramp_linkage)choice(scope, "linkage", linkages, TRAMP_COUNT(linkages));
    if (abi->linkage == TRAMP_LINKAGE_PLAIN)
        return;
    abi->toc_register = named_register(scope, "toc_register");
    abi->toc_slot = stack_figure(scope, "toc_slot");
    if (abi->linkage == TRAMP_LINKAGE_ENTRY_REGISTER)
        abi->entry_register = named_register(scope, "entry_register");
}
