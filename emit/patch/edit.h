/* Recognising shapes in the guest and changing them. An edit is planned first, so that a refusal stores nothing. */
#ifndef TRAMP_EMIT_PATCH_EDIT_H
#define TRAMP_EMIT_PATCH_EDIT_H

#include "emit/patch/shape.h"

/* One store, and its flush. */
typedef struct tramp_edit {
    tramp_addr address;
    unsigned size; /* zero if nothing changes */
    uint8_t bytes[TRAMP_LONGEST_SHAPE];
    bool code;
} tramp_edit;

/* Sets the error, and is false. */
bool tramp_patcher_refuse(tramp_patcher *patcher, const char *format, ...) __attribute__((format(printf, 2, 3), cold));
/* Clears the error. Null, with a new one, if the patcher cannot work. */
const tramp_shapes *tramp_patcher_begin(tramp_patcher *patcher);
bool tramp_patcher_load(tramp_patcher *patcher, tramp_addr address, unsigned size, uint64_t *value);

/* Fills in the bytes from the value. False if the shape cannot hold it. */
bool tramp_instance_encode(tramp_instance *it);
/* Copies the bytes that a shape would take there. False if there is no such shape, or no memory. */
bool tramp_instance_fetch(const tramp_patcher *patcher, const tramp_shape *shape, tramp_addr address,
                          tramp_instance *it);
/* Takes the value from the bytes. False if they are not of its shape. */
bool tramp_instance_decode(tramp_instance *it);
bool tramp_instance_find(const tramp_patcher *patcher, const tramp_shape *shape, tramp_addr address,
                         tramp_instance *it);
/* What the code uses: the value, or the word in its slot. */
bool tramp_instance_operand(tramp_patcher *patcher, const tramp_instance *it, uint64_t *operand);

/* What a shape holds in order to reach a callee. Gives why it cannot, or null. */
const char *tramp_shape_operand(const tramp_target *target, const tramp_shape *shape, tramp_function callee,
                                uint64_t *operand);

/* A number that is stored whole. */
bool tramp_plan_number(tramp_patcher *patcher, tramp_addr address, unsigned size, uint64_t value, tramp_edit *edit);
/* From what is there to an encoded instance of the same size. */
bool tramp_plan_rewrite(tramp_patcher *patcher, const tramp_instance *old, const tramp_instance *new, tramp_edit *edit);
/* Changes the operand, in the code or in its slot. */
bool tramp_plan_operand(tramp_patcher *patcher, const tramp_instance *old, uint64_t operand, tramp_edit *edit);
bool tramp_commit(tramp_patcher *patcher, const tramp_edit *edit);
/* Plans and commits a change of the operand to a callee. */
bool tramp_patch_callee(tramp_patcher *patcher, const tramp_instance *old, tramp_function callee);

#endif
