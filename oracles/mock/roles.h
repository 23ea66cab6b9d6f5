/* Roles: the things outside itself that a stub was made to refer to. */
#ifndef TRAMP_ORACLES_MOCK_ROLES_H
#define TRAMP_ORACLES_MOCK_ROLES_H

#include "base/table.h"
#include "corpus/symbol_map.h"
#include "oracles/spec/scope.h"
#include "trampcheck_provider.h"

typedef enum tramp_role_kind {
    TRAMP_ROLE_FUNCTION, /* C code, to be reached by the ABI's linkage */
    TRAMP_ROLE_METHOD,   /* managed code: it has a C function pointer, and needs no linkage */
    TRAMP_ROLE_CODE,     /* a bare address */
    TRAMP_ROLE_VARIABLE
} tramp_role_kind;

/* What a binding can start with, in place of a symbol or an address. */
#define TRAMP_BY_SLOT "got:"
#define TRAMP_BY_ORDER "order:"
enum { TRAMP_LAST_ORDER = 64 };

typedef struct tramp_role {
    tramp_role_kind kind;
    tramp_callee callee; /* a variable's address is its pointer */
    bool mentioned;      /* by the case */
    bool chosen;         /* a binding or a symbol of the file says what it is */
    uint64_t orders;     /* bit N: it is where the stub goes after N calls */
    uint64_t *slots;     /* that are to hold its address */
    size_t slot_count;
    const tramp_symbol **through; /* variables by way of which it was found */
    size_t through_count;
} tramp_role;

typedef struct tramp_roles {
    tramp_role *items;
    size_t count;
} tramp_roles;

/* False if the word names no kind of role. */
bool tramp_role_kind_named(const char *name, tramp_role_kind *kind);

/* The contract's roles, with no addresses yet. */
tramp_roles tramp_roles_declared(tramp_scope *scope);

/* Gives a mock at `entry` what the linkage asks for: a TOC of its own, and a descriptor in the 64 bytes at `data`. */
void tramp_role_put(tramp_scope *scope, tramp_role *role, uint64_t entry, uint64_t data);

/* Has a provider make the stub, with the roles where the "distance" parameter wants them. */
tramp_outcome tramp_roles_place(tramp_scope *scope, const tramp_provider *provider, tramp_decoder *decoder,
                                tramp_roles *roles, tramp_subject *subject, const char **reason);

/* The rows of "distance": around the limit of each of the ABI's branches, and further. */
const cJSON *tramp_distance_table(tramp_scope *scope, bool with_short_branches);

/* A file's symbols by name. */
typedef struct tramp_symbol_list {
    const tramp_symbol *symbol;
    struct tramp_symbol_list *next;
} tramp_symbol_list;

typedef struct tramp_directory {
    const char *file;
    const tramp_subject *subject;
    tramp_table names;
    tramp_symbol_map addresses; /* filled when the plan is whole, since choosing a stub may give it a size */
} tramp_directory;

void tramp_directory_fill(tramp_arena *arena, tramp_directory *directory);
/* Makes the subject one whose imports all lead somewhere: what it lacks becomes a function without code. */
void tramp_directory_link(tramp_scope *scope, tramp_directory *directory);
_Noreturn void tramp_refuse_symbol(const tramp_context *context, const tramp_directory *directory, const char *name);

/* Finds the roles in a file: by --bind, else by the stub's own bindings, the profile's symbols, or the role's name. */
void tramp_roles_bind(tramp_scope *scope, const tramp_directory *directory, const tramp_symbol *stub,
                      const tramp_setting *bindings, size_t binding_count, tramp_roles *roles);
/* Adds to their places. */
void tramp_roles_bind_more(tramp_scope *scope, const tramp_directory *directory, const tramp_setting *bindings,
                           size_t binding_count, tramp_roles *roles);

#endif
