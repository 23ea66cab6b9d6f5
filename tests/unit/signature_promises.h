/* What must hold for any text given as a signature. The property test and the fuzzer share it. */
#ifndef TRAMP_TESTS_SIGNATURE_PROMISES_H
#define TRAMP_TESTS_SIGNATURE_PROMISES_H

#include "oracles/passing/model.h"

#include <string.h>

static inline bool is_placed_whole(const tramp_passed *value)
{
    value = value->address ? value->address : value;
    for (size_t leaf = 0; leaf < value->leaf_count; leaf++) {
        unsigned bits = 0;
        for (size_t i = 0; i < value->spot_count; i++)
            bits += value->spots[i].leaf == leaf ? value->spots[i].bits : 0;
        if (bits < 8 * value->leaves[leaf].width)
            return false;
    }
    return true;
}

static inline const char *broken_model_promise(const tramp_model *model)
{
    bool whole = is_placed_whole(&model->result);
    for (size_t i = 0; i < model->argument_count; i++)
        whole &= is_placed_whole(&model->arguments[i]);
    return whole ? NULL : "the model gives part of a value no place";
}

/* Null if all is well. */
static inline const char *broken_signature_promise(tramp_arena *arena, const char *text)
{
    enum { CAPACITY = 8192 };
    tramp_signature signature;
    bool parsed = tramp_signature_parse(text, &signature);
    if (!parsed && (!signature.error[0] || signature.error_column - 1 > strlen(text)))
        return "a refusal lacks its reason, or a column within the text";
    const char *broken = NULL;
    for (size_t i = 0; tramp_isa_at(i) && !broken; i++) {
        uint8_t bytes[CAPACITY];
        tramp_site site = {tramp_target_find(tramp_isa_at(i)->name), bytes, sizeof bytes, .address = 0x10000};
        if (!site.target)
            continue;
        tramp_stub stub;
        const tramp_model *model = parsed ? tramp_model_of(arena, tramp_isa_at(i), &signature) : NULL;
        if (tramp_emit_interp_call(&site, text, 16, &stub) != (model != NULL))
            return model ? tramp_format(arena, "%s: %s", tramp_isa_at(i)->name, stub.error) : "a stub for wrong text";
        broken = model ? broken_model_promise(model) : NULL;
    }
    return broken;
}

#endif
