/* Reading and patching PLT entries and constants. */
#include "emit/patch/edit.h"

#include <inttypes.h>

static bool find_plt(tramp_patcher *patcher, tramp_addr entry, tramp_instance *it)
{
    const tramp_shapes *shapes = tramp_patcher_begin(patcher);
    if (!shapes)
        return false;
    if (tramp_instance_find(patcher, &shapes->plt, entry, it))
        return true;
    tramp_patcher_refuse(patcher, "there is no PLT entry at 0x%" PRIx64, entry);
    return false;
}

bool tramp_read_plt_info(tramp_patcher *patcher, tramp_addr entry, uint32_t *info)
{
    tramp_instance it;
    uint64_t word = 0;
    if (!find_plt(patcher, entry, &it) || !tramp_patcher_load(patcher, entry + it.shape->size, sizeof *info, &word))
        return false;
    *info = (uint32_t)word;
    return true;
}

static bool find_got(tramp_patcher *patcher, tramp_got *got)
{
    const tramp_target *target = patcher->target;
    tramp_reg holder = target->shapes->got_register;
    if (got->address)
        return true;
    for (size_t i = 0; got->regs && got->regs_layout && i < got->regs_layout->register_count; i++) {
        const tramp_register_field *field = &got->regs_layout->registers[i];
        if (field->reg == holder)
            return tramp_patcher_load(patcher, got->regs + (uint64_t)(int64_t)field->offset, target->word_size,
                                      &got->address);
    }
    return tramp_patcher_refuse(patcher, "no GOT is given, and no saved %s to find it in",
                                tramp_register_name(target, holder));
}

bool tramp_patch_plt(tramp_patcher *patcher, tramp_addr entry, tramp_got got, tramp_function callee)
{
    tramp_instance it;
    if (!find_plt(patcher, entry, &it))
        return false;
    if (it.target->shapes->plt_counts_from_got) {
        if (!find_got(patcher, &got))
            return false;
        it.value = tramp_as_word(it.target, it.value + got.address);
    }
    return tramp_patch_callee(patcher, &it, callee);
}

/* A pool's load comes first, since it may start with an inline constant: the slot's address. */
static bool find_constant(tramp_patcher *patcher, tramp_addr load, tramp_instance *it)
{
    const tramp_shapes *shapes = tramp_patcher_begin(patcher);
    if (!shapes)
        return false;
    if (tramp_instance_find(patcher, &shapes->pool_constant, load, it) ||
        tramp_instance_find(patcher, &shapes->inline_constant, load, it))
        return true;
    tramp_patcher_refuse(patcher, "there is no patchable constant at 0x%" PRIx64, load);
    return false;
}

bool tramp_read_constant(tramp_patcher *patcher, tramp_addr load, uint64_t *value)
{
    tramp_instance it;
    return find_constant(patcher, load, &it) && tramp_instance_operand(patcher, &it, value);
}

bool tramp_patch_constant(tramp_patcher *patcher, tramp_addr load, uint64_t value)
{
    tramp_instance it;
    tramp_edit edit;
    return find_constant(patcher, load, &it) && tramp_plan_operand(patcher, &it, value, &edit) &&
           tramp_commit(patcher, &edit);
}
