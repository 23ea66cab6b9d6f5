/* Stand-ins for the operations that a back end lacks. */
#include "emit/unfinished.h"

bool tramp_require_part(tramp_emitter *e, bool is_there, const char *name)
{
    if (!is_there && !tramp_buffer_failed(&e->code)) {
        e->stub->missing = name;
        tramp_buffer_fail(&e->code, "the %s back end has no '%s' yet", e->target->name, name);
    }
    return is_there;
}

/* Those that give nothing, each with its parameters. */
#define OPERATIONS(X)                                                                                      \
    X(move, tramp_emitter *e, tramp_reg to, tramp_reg from)                                                \
    X(add, tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)                                 \
    X(constant, tramp_emitter *e, tramp_reg to, uint64_t value)                                            \
    X(load_slot, tramp_emitter *e, tramp_reg to, tramp_addr slot)                                          \
    X(load, tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)                                \
    X(store, tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)                             \
    X(branch_if_zero, tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)                      \
    X(branch_if_clear, tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label) \
    X(branch_if, tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)  \
    X(call, tramp_emitter *e, const tramp_destination *to)                                                 \
    X(jump, tramp_emitter *e, const tramp_destination *to)                                                 \
    X(return_to_caller, tramp_emitter *e)                                                                  \
    X(open_frame, tramp_emitter *e)                                                                        \
    X(leave_and_return, tramp_emitter *e)                                                                  \
    X(leave_and_jump, tramp_emitter *e)                                                                    \
    X(hand_over, tramp_emitter *e, uint64_t argument, const tramp_destination *generic)

#define STAND_IN(name, ...)                  \
    static void no_##name(__VA_ARGS__)       \
    {                                        \
        tramp_require_part(e, false, #name); \
    }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
OPERATIONS(STAND_IN) /* NOLINT(misc-unused-parameters) */
#pragma GCC diagnostic pop

static tramp_reg no_receive(tramp_emitter *e)
{
    tramp_require_part(e, false, "receive");
    return e->scratch;
}

#define AND_IS_THERE(name, ...) &&target->name
#define FILL_IN(name, ...) copy->name = target->name ? target->name : no_##name;

static const tramp_target *fill_in(const tramp_target *target, tramp_target *copy)
{
    *copy = *target;
    OPERATIONS(FILL_IN)
    FILL_IN(receive, )
    return copy;
}

const tramp_target *tramp_with_stand_ins(const tramp_target *target, tramp_target *copy)
{
    return target->receive OPERATIONS(AND_IS_THERE) ? target : fill_in(target, copy);
}
