/* What the words of a contract mean, for one target and one case. */
#ifndef TRAMP_ORACLES_SPEC_SCOPE_H
#define TRAMP_ORACLES_SPEC_SCOPE_H

#include "oracles/spec/expression.h"
#include "oracles/spec/view.h"
#include "trampemit.h"

/* Some code that the stub goes to: a helper, a method, another stub, or the caller. */
typedef struct tramp_callee {
    const char *name;
    tramp_function function;
    uint64_t local_entry;
    bool has_linkage;                /* it must be reached as the ABI says of a C function */
    bool unbound;                    /* a role that nothing was bound to; its address is a stand-in */
    const struct tramp_callee *next; /* a role can be bound more than once */
} tramp_callee;

typedef struct tramp_field {
    const char *name;
    uint64_t offset;
    uint64_t size;
    const tramp_register *saves; /* for a field that is named after a register */
    const cJSON *points_to;      /* the name of a layout, or null */
    const cJSON *holds;          /* likewise, for a structure within this one */
} tramp_field;

typedef struct tramp_layout_type {
    const char *name;
    uint64_t size;
    tramp_field *fields;
    size_t field_count;
    struct tramp_layout_type *next;
} tramp_layout_type;

typedef enum tramp_term_kind {
    TRAMP_TERM_NUMBER,
    TRAMP_TERM_TEXT,
    TRAMP_TERM_REGISTER,
    TRAMP_TERM_MEMORY, /* `size` bytes at `number` */
    TRAMP_TERM_SET,
    TRAMP_TERM_SAVED, /* the fields that hold the registers of `set`, in the structure at `number` */
    TRAMP_TERM_GROUP, /* has only members: a table's row, or a block */
    TRAMP_TERM_ANY,
    TRAMP_TERM_NEW /* the address of `size` readable bytes */
} tramp_term_kind;

/* What an expression stands for: a value, a place, or both. */
typedef struct tramp_term {
    tramp_term_kind kind;
    bool at_entry;
    bool is_signed;
    bool is_page; /* the address of a `page` block */
    const tramp_expression *number;
    uint64_t size;
    const char *text;
    tramp_register reg;
    const tramp_state *set;
    const tramp_layout_type *layout; /* of the structure that its value points to */
    const tramp_callee *callee;
    const cJSON *row, *row_defaults;
    const struct tramp_binding *members;
    const struct tramp_claims *state; /* that a block exports, for "use" */
} tramp_term;

/* A parameter, a row of `for`, or a block or one of its exports. */
typedef struct tramp_binding {
    const char *name;
    tramp_term term;
    const char *label; /* in a case's id */
    const struct tramp_binding *next;
} tramp_binding;

typedef struct tramp_scope tramp_scope;

/* The way up to the mock runtime, which gives names of their own to roles and blocks. */
typedef struct tramp_mock_names {
    bool (*find)(tramp_scope *scope, const char *name, const cJSON *at, tramp_term *term);
    uint64_t (*allocate)(tramp_scope *scope, const char *name, uint64_t size);
    void *mock;
} tramp_mock_names;

struct tramp_scope {
    tramp_context *context;
    tramp_view *view;
    const tramp_binding *bindings;
    tramp_mock_names mock; /* empty while cases are only being listed */
    unsigned depth;        /* of names that stand for other names */
    unsigned fresh_count;
    uint64_t turns; /* the rounds that it takes until every term has had each of its values */
    size_t work;    /* names resolved so far, to bound those that double at each level */
};

/* A JSON string is an expression; a number or a truth value is itself. */
tramp_term tramp_term_of(tramp_scope *scope, const cJSON *node);
tramp_term tramp_term_parse(tramp_scope *scope, const char *text, const cJSON *at, bool at_entry);
tramp_term tramp_number_term(const tramp_scope *scope, uint64_t value);
tramp_term tramp_fresh_term(tramp_scope *scope);
/* Counts from 0 to `count` - 1 as the rounds go by. The case gets enough rounds for that. */
tramp_term tramp_turn_term(tramp_scope *scope, uint64_t count);
tramp_term tramp_word_term(const tramp_scope *scope, uint64_t address);

/* These refuse a term of the wrong kind. */
const tramp_expression *tramp_term_value(const tramp_scope *scope, const tramp_term *term, const cJSON *at);
uint64_t tramp_term_constant(const tramp_scope *scope, const tramp_term *term, const cJSON *at);
const char *tramp_term_text(const tramp_scope *scope, const tramp_term *term, const cJSON *at);

uint64_t tramp_constant_of(tramp_scope *scope, const cJSON *node);
/* An expression that the C code itself asks for, such as "stack_alignment". */
uint64_t tramp_named_constant(tramp_scope *scope, const char *text);
const char *tramp_named_text(tramp_scope *scope, const char *text);
/* Whether an object has no "when", or one that is true. */
bool tramp_applies(tramp_scope *scope, const cJSON *object);
/* A string in which each {expression} is replaced by its value. */
const char *tramp_interpolate(tramp_scope *scope, const cJSON *node);

void tramp_binding_add(tramp_arena *arena, const tramp_binding **list, const char *name, tramp_term term,
                       const char *label);
const tramp_binding *tramp_binding_find(const tramp_binding *list, const char *name);

const char *tramp_operator_spelling(tramp_operator kind);

/* For the parser. */
tramp_term tramp_resolve(tramp_scope *scope, const char *name, const cJSON *at, bool at_entry);
tramp_term tramp_member(tramp_scope *scope, const tramp_term *of, const char *name, const cJSON *at, bool at_entry);
tramp_term tramp_entry_term(tramp_scope *scope, const cJSON *entry, bool at_entry);
void tramp_scope_descend(tramp_scope *scope, const cJSON *at);

/* Registers, ranges and other sets. After a lone "-" the rest are taken away, until a "+". */
tramp_state *tramp_set_of(tramp_scope *scope, const cJSON *node);
/* Null if there is no such set. */
const tramp_state *tramp_set_named(tramp_scope *scope, const char *name);
/* "r6", or "r6-r13" in rising order. Gives how many; none if the word is neither. */
size_t tramp_register_range(tramp_scope *scope, const char *word, const tramp_register ***registers);
bool tramp_set_meets(const tramp_state *set, const tramp_register *reg);
bool tramp_set_holds(const tramp_state *set, const tramp_register *reg);
/* The fewest names that cover a set, as "r6-r13 f8-f15". */
const char *tramp_set_text(tramp_arena *arena, const tramp_isa *isa, const tramp_state *set);

const tramp_layout_type *tramp_layout_named(tramp_scope *scope, const char *name, const cJSON *at);
/* Adds one entry of a layout, whose key is a field's name or registers that are saved in a row. */
void tramp_layout_add_fields(tramp_scope *scope, tramp_layout_type *layout, const cJSON *entry);
/* Null if there is no such field. */
const tramp_field *tramp_layout_field(const tramp_layout_type *layout, const char *name);

#endif
