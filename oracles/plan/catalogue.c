/* What is built in, and on which targets it applies. */
#include "oracles/plan/cases.h"

#include "oracles/rules/rule.h"

#include <string.h>

typedef struct lister {
    tramp_context context;
    tramp_catalogue what;
    tramp_strings targets;
    tramp_catalogue_entry *entries;
    size_t count;
} lister;

static tramp_catalogue_entry *add_entry(lister *list, const char *id, const char *about)
{
    tramp_catalogue_entry *entry = TRAMP_APPEND(list->context.arena, list->entries, list->count);
    *entry = (tramp_catalogue_entry){.id = id, .about = about};
    return entry;
}

static bool applies(lister *list, const tramp_isa *isa, const tramp_document *profile, const tramp_document *contract)
{
    tramp_scope scope = {.context = &list->context,
                         .view = tramp_view_open(&list->context, isa, profile, contract, false)};
    return scope.view && tramp_applies(&scope, scope.view->root);
}

static bool contract_applies(lister *list, const tramp_isa *isa, const tramp_document *contract)
{
    const char *runtime = tramp_runtime_of(contract);
    tramp_strings profiles = tramp_built_in_ids(&list->context, TRAMP_DOCUMENT_PROFILE);
    for (size_t i = 0; runtime && i < profiles.count; i++) {
        const tramp_document *profile =
            tramp_document_open(&list->context, TRAMP_DOCUMENT_PROFILE, profiles.items[i], NULL, NULL);
        const char *own = tramp_runtime_of(profile);
        if (own && strcmp(own, runtime) == 0 && applies(list, isa, profile, contract))
            return true;
    }
    return !runtime && applies(list, isa, NULL, contract);
}

static void list_documents(lister *list, tramp_document_kind kind)
{
    tramp_strings ids = kind == TRAMP_DOCUMENT_ABI ? list->targets : tramp_built_in_ids(&list->context, kind);
    for (size_t i = 0; i < ids.count; i++) {
        const tramp_document *document = tramp_document_open(&list->context, kind, ids.items[i], NULL, NULL);
        tramp_catalogue_entry *entry = add_entry(list, ids.items[i], tramp_json_text(document->root, "about"));
        for (size_t j = 0; kind != TRAMP_DOCUMENT_ABI && j < list->targets.count; j++) {
            const tramp_isa *isa = tramp_isa_find(list->targets.items[j]);
            if (kind == TRAMP_DOCUMENT_PROFILE ? applies(list, isa, document, NULL)
                                               : contract_applies(list, isa, document))
                tramp_strings_add(list->context.arena, &entry->targets, isa->name);
        }
    }
}

static void list_rules(lister *list)
{
    while (tramp_rule_at(list->count))
        add_entry(list, tramp_rule_at(list->count)->name, tramp_rule_at(list->count)->about);
    for (size_t i = 0; i < list->targets.count; i++) {
        const tramp_isa *isa = tramp_isa_find(list->targets.items[i]);
        tramp_scope scope = {.context = &list->context,
                             .view = tramp_view_open(&list->context, isa, NULL, NULL, false)};
        tramp_abi abi;
        tramp_abi_read(&scope, &abi);
        for (size_t j = 0; j < list->count; j++)
            if (!tramp_rule_at(j)->fits || tramp_rule_at(j)->fits(isa, &abi))
                tramp_strings_add(list->context.arena, &list->entries[j].targets, isa->name);
    }
}

static void fill(void *argument)
{
    static const tramp_document_kind kinds[] = {[TRAMP_TARGETS] = TRAMP_DOCUMENT_ABI,
                                                [TRAMP_ORACLES] = TRAMP_DOCUMENT_CONTRACT,
                                                [TRAMP_PROFILES] = TRAMP_DOCUMENT_PROFILE};
    lister *list = argument;
    list->targets = tramp_usable_targets(&list->context);
    if (list->what == TRAMP_RULES)
        list_rules(list);
    else
        list_documents(list, kinds[list->what]);
}

bool tramp_catalogue_list(tramp_arena *arena, tramp_catalogue what, tramp_catalogue_entry **entries, size_t *count,
                          tramp_error *error)
{
    tramp_library library = {.arena = arena};
    lister list = {.context = {arena, &library, error, NULL}, .what = what};
    bool listed = tramp_attempt(&list.context, fill, &list);
    *entries = list.entries;
    *count = list.count;
    return listed;
}
