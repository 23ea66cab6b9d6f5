/* The mock runtime of one case: a caller, the roles, and the blocks that the contract mentions. */
#ifndef TRAMP_ORACLES_MOCK_MOCK_H
#define TRAMP_ORACLES_MOCK_MOCK_H

#include "oracles/mock/roles.h"
#include "oracles/mock/world.h"

typedef struct tramp_mock {
    tramp_scope *scope;
    tramp_world *world;
    const cJSON *contract_case;
    tramp_roles roles;
    const tramp_binding *names; /* those built so far */
    const tramp_callee **callees;
    size_t callee_count;
    tramp_role *outside; /* takes the calls that leave a file; may be null */
    bool lacks_roles;    /* the case mentions one that has no place */
    uint64_t code, data; /* the next free places for a mock and its descriptor */
} tramp_mock;

/* Lays out the stack, the stub and the roles, and gives the scope its names. Blocks are built as they are mentioned. */
void tramp_mock_open(tramp_mock *mock);

/* The role or block that has an entry there, or null. */
const tramp_callee *tramp_mock_callee_at(const tramp_mock *mock, uint64_t address);
/* After an arrival: if a function that the file only names has its entry there, it joins the outside role. */
void tramp_mock_adopt(tramp_mock *mock, uint64_t address);
bool tramp_callee_has_entry(const tramp_callee *callee, uint64_t address);

/* For blocks. */

typedef struct tramp_block {
    const char *name;
    const char *argument; /* what follows the kind, as "object" in "struct object" */
    const cJSON *entry;   /* for errors and options */
} tramp_block;

tramp_term tramp_block_build(tramp_mock *mock, const cJSON *entry);
const cJSON *tramp_block_table(tramp_scope *scope, const char *name, const cJSON *at);

/* An object of noise between unmapped gaps. Its address is the region's origin. */
tramp_region *tramp_mock_object(tramp_mock *mock, const char *name, uint64_t size);
/* Address space for a block that maps only some of it. */
uint64_t tramp_mock_space(tramp_mock *mock, const char *name, uint64_t size);
tramp_term tramp_mock_code(tramp_mock *mock, const char *name, tramp_role_kind kind);

tramp_term tramp_imt_table(tramp_mock *mock, const tramp_block *block);
tramp_term tramp_signature_block(tramp_mock *mock, const tramp_block *block);
const cJSON *tramp_signature_table(tramp_scope *scope);
tramp_term tramp_arguments_block(tramp_mock *mock, const tramp_block *block);

tramp_term tramp_page_block(tramp_mock *mock, const tramp_block *block);
tramp_term tramp_rgctx_chain(tramp_mock *mock, const tramp_block *block);
const cJSON *tramp_rgctx_levels(tramp_scope *scope);

#endif
