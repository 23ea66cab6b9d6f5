/* The stubs that throw: they show the thrower's state to a C function, which never returns. */
#include "emit/structure.h"

enum { ARRAY_ALIGNMENT = 16 };

typedef struct throw_frame {
    int32_t stack_arguments;
    int32_t arrays[TRAMP_THROW_ARRAYS];
    tramp_saved recorded;
    bool site_in_place; /* the second argument is the pc to pass, and stays where it is */
} throw_frame;

/* From here on the stub seems to have been called from the place of the throw. */
static void take_site(tramp_emitter *e, tramp_throw_site from)
{
    const tramp_target *target = e->target;
    if (from == TRAMP_SITE_ADDRESS && target->link == TRAMP_NO_REG)
        OP(e)->store(e, target->arguments[1], target->sp, 0);
    else if (from == TRAMP_SITE_ADDRESS)
        OP(e)->move(e, target->link, target->arguments[1]);
    else if (from == TRAMP_SITE_INSTRUCTIONS && target->step_link_back)
        OP(e)->step_link_back(e, target->arguments[1]);
    else if (from != TRAMP_SITE_CALLER)
        tramp_buffer_fail(&e->code, "%s cannot count back to the place of a throw", target->name);
}

/* Inside the frame, replaces the first argument by the exception that it stands for. */
static void make_exception(tramp_emitter *e, const tramp_exception_maker *maker)
{
    const tramp_reg *arguments = e->target->arguments;
    tramp_reg given = tramp_framed(e, arguments[0]), passed = arguments[maker->name_space ? 2 : 1];
    if (maker->token_tag)
        OP(e)->add(e, passed, given, maker->token_tag);
    else
        OP(e)->move(e, passed, given);
    if (maker->name_space)
        tramp_load_address(AT(e), arguments[1], "name_space", maker->name_space);
    tramp_load_address(AT(e), arguments[0], "image", maker->image);
    tramp_call(AT(e), "make_exception", maker->function);
    tramp_move(AT(e), given, e->target->result);
}

bool tramp_emit_make_and_throw(const tramp_site *site, const tramp_exception_maker *maker, tramp_throw_site from,
                               tramp_addr thrower, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub);
    tramp_frame_seal(e, 0);

    tramp_enter(AT(e));
    take_site(e, from);
    OP(e)->open_frame(e);
    make_exception(e, maker);
    tramp_load_address(AT(e), e->scratch, "throw", thrower);
    OP(e)->leave_and_jump(e);
    return tramp_finish(e);
}

static void place_array(tramp_emitter *e, const tramp_throw_helper *helper, uint32_t index, throw_frame *frame)
{
    require_that(&e->code, index < TRAMP_THROW_ARRAYS, "the helper has no such array");
    if (tramp_buffer_failed(&e->code) || frame->arrays[index] != TRAMP_ABSENT)
        return;
    const tramp_state_layout *array = &helper->arrays[index];
    tramp_structure structure;
    tramp_check_state(e, &structure, "array", array);
    require_that(&e->code, !e->target->framed || !array->register_count,
                 "with register windows, the helper finds the registers in the thrower's frame");
    frame->arrays[index] = tramp_frame_slot(e, array->size, ARRAY_ALIGNMENT);
    for (size_t i = 0; i < array->register_count && !tramp_buffer_failed(&e->code); i++) {
        tramp_register_field field = array->registers[i];
        if (tramp_bank_of(field.reg) == TRAMP_INTEGER)
            tramp_require_role(e, field.reg, "recorded");
        tramp_saved_add(e, &frame->recorded, field.reg, frame->arrays[index] + field.offset);
    }
}

static bool plan_frame(tramp_emitter *e, const tramp_throw_helper *helper, bool makes, throw_frame *frame)
{
    const tramp_target *target = e->target;
    int64_t on_stack = 0;
    for (unsigned i = 0; i < TRAMP_THROW_ARGUMENTS; i++) {
        tramp_throw_value value = helper->arguments[i].value;
        bool in_register = i < target->argument_count;
        if (value != TRAMP_PASS_NOTHING && !in_register)
            on_stack = i + 1 - target->argument_count;
        require_that(&e->code, value != TRAMP_PASS_THROWN || i == 0 || !in_register,
                     "what is thrown must be the helper's first argument, or on the stack");
        require_that(&e->code, value != TRAMP_PASS_OFFSET || (!makes && (i == 1 || !in_register)),
                     "an offset must be the helper's second argument or on the stack, and goes with a token");
        require_that(&e->code,
                     value != TRAMP_PASS_REGISTER ||
                         (!in_register && tramp_register_name(target, helper->arguments[i].operand)),
                     "only a register of the target can be passed, and only on the stack");
    }
    require_that(&e->code, !on_stack || target->stacks_arguments, "the helper has too many arguments for this target");
    frame->stack_arguments = tramp_frame_slot(e, on_stack * target->word_size, target->word_size);
    frame->recorded.count = 0;
    for (unsigned i = 0; i < TRAMP_THROW_ARRAYS; i++)
        frame->arrays[i] = TRAMP_ABSENT;
    for (unsigned i = 0; i < TRAMP_THROW_ARGUMENTS; i++)
        if (helper->arguments[i].value == TRAMP_PASS_ARRAY)
            place_array(e, helper, helper->arguments[i].operand, frame);
    tramp_frame_seal(e, 0);
    return !tramp_buffer_failed(&e->code);
}

static void record_state(tramp_emitter *e, const tramp_throw_helper *helper, const throw_frame *frame)
{
    tramp_reg sp = e->target->sp;
    if (e->target->flush_windows)
        OP(e)->flush_windows(e);
    tramp_save(AT(e), &frame->recorded);
    for (unsigned i = 0; i < TRAMP_THROW_ARRAYS; i++) {
        const tramp_state_layout *array = &helper->arrays[i];
        if (frame->arrays[i] != TRAMP_ABSENT && array->sp != TRAMP_ABSENT)
            e->target->store(e, tramp_caller_sp(AT(e), e->scratch), sp, frame->arrays[i] + array->sp);
        if (frame->arrays[i] != TRAMP_ABSENT && array->pc != TRAMP_ABSENT)
            e->target->store(e, tramp_return_address(AT(e), e->scratch), sp, frame->arrays[i] + array->pc);
    }
}

/* Gives the register that holds an argument: `spare`, unless another holds it already. */
static tramp_reg fetch(tramp_emitter *e, const tramp_throw_helper *helper, const throw_frame *frame, unsigned index,
                       tramp_reg spare)
{
    uint32_t operand = helper->arguments[index].operand;
    switch (helper->arguments[index].value) {
    case TRAMP_PASS_THROWN:
        return tramp_framed(e, e->target->arguments[0]);
    case TRAMP_PASS_OFFSET:
        return tramp_framed(e, e->target->arguments[1]);
    case TRAMP_PASS_PC:
        return frame->site_in_place ? tramp_framed(e, e->target->arguments[1]) : tramp_return_address(AT(e), spare);
    case TRAMP_PASS_SP:
        return tramp_caller_sp(AT(e), spare);
    case TRAMP_PASS_REGISTER:
        return operand;
    case TRAMP_PASS_ARRAY:
        OP(e)->add(e, spare, e->target->sp, frame->arrays[operand]);
        return spare;
    default:
        tramp_constant(AT(e), spare, operand);
        return spare;
    }
}

static bool repeats_constant(const tramp_throw_helper *helper, unsigned index)
{
    return helper->arguments[index].value == TRAMP_PASS_CONSTANT &&
           helper->arguments[index - 1].value == TRAMP_PASS_CONSTANT &&
           helper->arguments[index].operand == helper->arguments[index - 1].operand;
}

static void pass_on_stack(tramp_emitter *e, const tramp_throw_helper *helper, const throw_frame *frame)
{
    unsigned first = e->target->argument_count;
    for (unsigned i = first; i < TRAMP_THROW_ARGUMENTS; i++) {
        if (helper->arguments[i].value == TRAMP_PASS_NOTHING)
            continue;
        tramp_reg reg = i > first && repeats_constant(helper, i) ? e->scratch : fetch(e, helper, frame, i, e->scratch);
        OP(e)->store(e, reg, e->target->sp, frame->stack_arguments + (int64_t)(i - first) * e->target->word_size);
    }
}

/* s390x has an argument register that is also preserved. An unwinder then finds it where it was recorded. */
static void give_up(tramp_emitter *e, const throw_frame *frame, tramp_reg reg)
{
    if (e->target->framed || !(e->target->kept >> reg & 1))
        return;
    for (size_t i = 0; i < frame->recorded.count; i++) {
        if (frame->recorded.fields[i].reg == reg) {
            tramp_describe_saved(e, frame->recorded.fields[i]);
            return;
        }
    }
    tramp_buffer_fail(&e->code, "%s is an argument, so an array must record it", tramp_register_name(e->target, reg));
}

static void pass_in_registers(tramp_emitter *e, const tramp_throw_helper *helper, const throw_frame *frame)
{
    for (unsigned i = 0; i < e->target->argument_count; i++) {
        tramp_reg reg = e->target->scalar_arguments[i];
        if (helper->arguments[i].value == TRAMP_PASS_NOTHING)
            continue;
        give_up(e, frame, reg);
        tramp_reg holder = fetch(e, helper, frame, i, reg);
        tramp_move(AT(e), reg, holder);
    }
}

/* Whether the helper wants the place of the throw as its second argument, and nowhere else. */
static bool passes_site_in_place(const tramp_throw_helper *helper, const throw_frame *frame)
{
    for (unsigned i = 0; i < TRAMP_THROW_ARGUMENTS; i++)
        if ((helper->arguments[i].value == TRAMP_PASS_PC) != (i == 1))
            return false;
    for (unsigned i = 0; i < TRAMP_THROW_ARRAYS; i++)
        if (frame->arrays[i] != TRAMP_ABSENT && helper->arrays[i].pc != TRAMP_ABSENT)
            return false;
    return true;
}

bool tramp_emit_throw(const tramp_site *site, const tramp_throw_helper *helper, const tramp_exception_maker *maker,
                      tramp_throw_site from, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    throw_frame frame;
    tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub);
    if (!plan_frame(e, helper, maker, &frame))
        return tramp_finish(e);
    frame.site_in_place = from == TRAMP_SITE_ADDRESS && !maker && passes_site_in_place(helper, &frame);

    tramp_enter(AT(e));
    if (!frame.site_in_place)
        take_site(e, from);
    OP(e)->open_frame(e);
    if (maker)
        make_exception(e, maker);
    record_state(e, helper, &frame);
    pass_on_stack(e, helper, &frame);
    pass_in_registers(e, helper, &frame);
    tramp_call(AT(e), "helper", helper->function);
    return tramp_finish(e);
}
