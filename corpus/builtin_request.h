/* Reads a request's look-ups into the emitter library's structures. */
#ifndef TRAMP_CORPUS_BUILTIN_REQUEST_H
#define TRAMP_CORPUS_BUILTIN_REQUEST_H

#include "base/arena.h"
#include "trampcheck_provider.h"

enum { TRAMP_MOST_LABELS = 8 };

typedef struct tramp_order {
    const tramp_request *request;
    tramp_site site;
    const char *problem; /* the first thing that was missing or wrong. Later answers are then of no use */
    struct {
        const char *name;
        tramp_addr address;
    } labels[TRAMP_MOST_LABELS];
    size_t label_count;
} tramp_order;

/* The back end that is to serve a request. Null if there is none. */
const tramp_target *tramp_builtin_target(const tramp_provider *provider, const tramp_request *request);

/* Marks a place in what is being made. A contract knows it as label.NAME. */
void tramp_order_label(tramp_order *order, const char *name, tramp_addr address);
void tramp_order_fail(tramp_order *order, const char *format, ...) TRAMP_PRINTF(2, 3);

/* These fail the order if the request has no answer, or one above `most`. */
uint64_t tramp_order_number(tramp_order *order, const char *name, uint64_t most);
int32_t tramp_order_offset(tramp_order *order, const char *field);
tramp_function tramp_order_role(tramp_order *order, const char *name);

/* TRAMP_ABSENT if there is no such field. */
int32_t tramp_order_optional_offset(tramp_order *order, const char *field);
/* A structure's size, sp and pc, and its fields for the registers of a set. */
tramp_state_layout tramp_order_state(tramp_order *order, const char *structure, const char *set);
bool tramp_order_flag(const tramp_order *order, const char *name, bool otherwise);
/* The index of the answer in `words`, which a null ends. Zero if there is no answer. */
unsigned tramp_order_choice(tramp_order *order, const char *name, const char *const *words);

/* A layout with only the register roles, which every Mono stub must leave alone. */
tramp_layout tramp_order_layout(tramp_order *order);
/* All that the generic trampoline needs. */
void tramp_order_generic(tramp_order *order, tramp_layout *layout, tramp_generic *type);

#endif
