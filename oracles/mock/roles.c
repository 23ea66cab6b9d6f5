/* What the roles of a contract are. */
#include "oracles/mock/roles.h"

#include "oracles/spec/merge.h"

#include <string.h>

/* A TOC pointer lies 32 KiB into its table, and an ELFv2 global entry is two instructions long. */
enum { TOC_OFFSET = 0x8000, LOCAL_ENTRY = 8 };

bool tramp_role_kind_named(const char *name, tramp_role_kind *kind)
{
    static const char *const names[] = {[TRAMP_ROLE_FUNCTION] = "function",
                                        [TRAMP_ROLE_METHOD] = "method",
                                        [TRAMP_ROLE_CODE] = "code",
                                        [TRAMP_ROLE_VARIABLE] = "variable"};
    for (*kind = 0; *kind < TRAMP_COUNT(names); ++*kind)
        if (strcmp(names[*kind], name) == 0)
            return true;
    return false;
}

tramp_roles tramp_roles_declared(tramp_scope *scope)
{
    tramp_roles roles = {0};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, tramp_view_section(scope->view, "roles")) {
        if (!tramp_applies(scope, entry))
            continue;
        tramp_role *role = TRAMP_APPEND(scope->context->arena, roles.items, roles.count);
        const cJSON *kind = tramp_entry_value(entry);
        if (!cJSON_IsString(kind) || !tramp_role_kind_named(tramp_interpolate(scope, kind), &role->kind))
            tramp_refuse(scope->context, entry, "a role is a function, a method, code or a variable");
        role->callee = (tramp_callee){.name = entry->string, .has_linkage = role->kind == TRAMP_ROLE_FUNCTION};
    }
    return roles;
}

void tramp_role_put(tramp_scope *scope, tramp_role *role, uint64_t entry, uint64_t data)
{
    const char *linkage = tramp_named_text(scope, "linkage");
    bool described = strcmp(linkage, "descriptor") == 0;
    tramp_callee *callee = &role->callee;
    callee->has_linkage = role->kind == TRAMP_ROLE_FUNCTION;
    callee->function = (tramp_function){.pointer = entry, .entry = entry};
    if (described && (role->kind == TRAMP_ROLE_FUNCTION || role->kind == TRAMP_ROLE_METHOD))
        callee->function.pointer = data;
    if (callee->has_linkage && strcmp(linkage, "plain") != 0) {
        callee->function.toc = data + TOC_OFFSET;
        callee->local_entry = described ? 0 : entry + LOCAL_ENTRY;
    }
}
