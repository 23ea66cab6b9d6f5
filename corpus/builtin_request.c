/* The names under which the built-in provider asks for parameters, offsets and roles. */
#include "corpus/builtin_request.h"

#include "corpus/builtin.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PROBLEM_SIZE = 256, FIELD_NAME_SIZE = 32 };

const tramp_target *tramp_builtin_target(const tramp_provider *provider, const tramp_request *request)
{
    /* A wrapper that passes itself on has a context of its own kind. */
    bool is_copy = provider->make == tramp_builtin_provider.make && provider->apply == tramp_builtin_provider.apply;
    return is_copy && provider->context ? provider->context : tramp_target_find(request->target);
}

void tramp_order_fail(tramp_order *order, const char *format, ...)
{
    if (order->problem)
        return;
    char *text = order->request->allocate(order->request, PROBLEM_SIZE);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, PROBLEM_SIZE, format, arguments);
    va_end(arguments);
    order->problem = text;
}

void tramp_order_label(tramp_order *order, const char *name, tramp_addr address)
{
    if (order->label_count == TRAMP_MOST_LABELS) {
        tramp_order_fail(order, "a stub can have %d labels at most", TRAMP_MOST_LABELS);
        return;
    }
    order->labels[order->label_count].name = name;
    order->labels[order->label_count++].address = address;
}

uint64_t tramp_order_number(tramp_order *order, const char *name, uint64_t most)
{
    uint64_t value = 0;
    if (!order->request->number(order->request, name, &value))
        tramp_order_fail(order, "the stub needs the number '%s'", name);
    else if (value > most)
        tramp_order_fail(order, "'%s' is %" PRIu64 ", but can be %" PRIu64 " at most", name, value, most);
    return value;
}

bool tramp_order_flag(const tramp_order *order, const char *name, bool otherwise)
{
    uint64_t value;
    return order->request->number(order->request, name, &value) ? value != 0 : otherwise;
}

unsigned tramp_order_choice(tramp_order *order, const char *name, const char *const *words)
{
    const char *answer = order->request->text(order->request, name);
    for (unsigned i = 0; answer && words[i]; i++)
        if (strcmp(words[i], answer) == 0)
            return i;
    if (answer)
        tramp_order_fail(order, "the emitters know no %s '%s'", name, answer);
    return 0;
}

int32_t tramp_order_optional_offset(tramp_order *order, const char *field)
{
    int64_t offset;
    if (!order->request->offset(order->request, field, &offset))
        return TRAMP_ABSENT;
    if (offset <= TRAMP_ABSENT || offset > INT32_MAX)
        tramp_order_fail(order, "the offset of '%s', %" PRId64 ", does not fit 32 bits", field, offset);
    return (int32_t)offset;
}

int32_t tramp_order_offset(tramp_order *order, const char *field)
{
    int32_t offset = tramp_order_optional_offset(order, field);
    if (offset == TRAMP_ABSENT)
        tramp_order_fail(order, "the stub needs the offset of '%s'", field);
    return offset;
}

tramp_function tramp_order_role(tramp_order *order, const char *name)
{
    tramp_function function = {0};
    if (!order->request->role(order->request, name, &function))
        tramp_order_fail(order, "the stub needs the address of '%s'", name);
    return function;
}

static tramp_reg optional_register(tramp_order *order, const char *role)
{
    const char *name = order->request->register_name(order->request, role);
    tramp_reg reg = name ? tramp_register_find(order->site.target, name) : TRAMP_NO_REG;
    if (name && reg == TRAMP_NO_REG)
        tramp_order_fail(order, "'%s' is %s, which the emitters do not know on %s", role, name, order->request->target);
    return reg;
}

tramp_layout tramp_order_layout(tramp_order *order)
{
    return (tramp_layout){.rgctx_register = optional_register(order, "rgctx_register"),
                          .vtable_register = optional_register(order, "vtable_register")};
}

static int32_t member(tramp_order *order, int32_t (*offset)(tramp_order *, const char *), const char *structure,
                      const char *name)
{
    char field[FIELD_NAME_SIZE];
    (void)snprintf(field, sizeof field, "%s.%s", structure, name);
    return offset(order, field);
}

tramp_state_layout tramp_order_state(tramp_order *order, const char *structure, const char *set)
{
    const tramp_request *request = order->request;
    tramp_register_field *fields = request->allocate(request, TRAMP_NO_REG * sizeof *fields);
    tramp_state_layout state = {.size = member(order, tramp_order_offset, structure, "size"),
                                .sp = member(order, tramp_order_optional_offset, structure, "sp"),
                                .pc = member(order, tramp_order_optional_offset, structure, "pc"),
                                .registers = fields};
    for (tramp_reg reg = 0; reg < TRAMP_NO_REG; reg++) {
        const char *name = tramp_register_name(order->site.target, reg);
        if (name && request->in_set(request, set, name))
            fields[state.register_count++] =
                (tramp_register_field){reg, member(order, tramp_order_offset, structure, name)};
    }
    return state;
}

/* Where an LMF holds the saved registers themselves, any one of them tells where they start. */
static int32_t regs_inside_lmf(tramp_order *order, const tramp_state_layout *regs)
{
    for (size_t i = 0; i < regs->register_count; i++) {
        const char *name = tramp_register_name(order->site.target, regs->registers[i].reg);
        int32_t offset = member(order, tramp_order_optional_offset, "lmf", name);
        if (offset >= 0 && regs->registers[i].offset >= 0)
            return offset - regs->registers[i].offset;
    }
    return tramp_order_offset(order, "lmf.regs");
}

static void read_structures(tramp_order *order, tramp_layout *layout)
{
    uint64_t tag = tramp_order_flag(order, "lmf_tag", false) ? tramp_order_number(order, "lmf_tag", INT32_MAX) : 0;
    layout->lmf = (tramp_lmf_layout){.state = tramp_order_state(order, "lmf", "lmf_registers"),
                                     .previous = tramp_order_offset(order, "lmf.previous"),
                                     .head = tramp_order_optional_offset(order, "lmf.head"),
                                     .method = tramp_order_optional_offset(order, "lmf.method"),
                                     .regs = tramp_order_optional_offset(order, "lmf.regs"),
                                     .tag = (int32_t)tag,
                                     .at_caller_sp = tramp_order_flag(order, "lmf_at_caller_sp", false)};
    layout->regs = tramp_order_state(order, "regs", "saved_registers");
    if (tramp_order_flag(order, "regs_at_caller_sp", false)) {
        layout->regs_place = TRAMP_REGS_AT_CALLER_SP;
    } else if (tramp_order_flag(order, "regs_in_lmf", false)) {
        layout->regs_place = TRAMP_REGS_IN_LMF;
        layout->lmf.regs = regs_inside_lmf(order, &layout->regs);
    }
}

void tramp_order_generic(tramp_order *order, tramp_layout *layout, tramp_generic *type)
{
    static const char *const checkpoints[] = {"none", "linked", "unlinked", NULL};
    *layout = tramp_order_layout(order);
    read_structures(order, layout);
    layout->checkpoint = (tramp_checkpoint)tramp_order_choice(order, "checkpoint_kind", checkpoints);
    layout->passes_trampoline = tramp_order_flag(order, "passes_trampoline", false);
    layout->vector_arguments = tramp_order_flag(order, "vector_arguments", false);

    *type = (tramp_generic){.returns = tramp_order_flag(order, "type.returns", false),
                            .returns_value = tramp_order_flag(order, "type.value", false),
                            .has_caller = tramp_order_flag(order, "type.has_caller", true),
                            .lmf_has_method = tramp_order_flag(order, "lmf_has_method", false),
                            .argument = optional_register(order, "type.argument"),
                            .get_lmf_addr = tramp_order_role(order, "get_lmf_addr"),
                            .handler = tramp_order_role(order, "handler")};
    if (layout->checkpoint != TRAMP_CHECKPOINT_NONE)
        type->checkpoint = tramp_order_role(order, "checkpoint");
    if (layout->checkpoint == TRAMP_CHECKPOINT_UNLINKED)
        type->rethrow_variable = tramp_order_role(order, "rethrow_variable").pointer;
}
