/* Reads what a port's exception stubs depend on, and calls their emitters. */
#include "corpus/builtin_exceptions.h"

#include <string.h>

enum { LONGEST_WORD = 15 };

static const struct {
    const char *word;
    tramp_throw_value value;
} plain_words[] = {{"-", TRAMP_PASS_NOTHING},
                   {"thrown", TRAMP_PASS_THROWN},
                   {"offset", TRAMP_PASS_OFFSET},
                   {"pc", TRAMP_PASS_PC},
                   {"sp", TRAMP_PASS_SP}};

/* The word is also the name of the array's layout. */
static const struct {
    const char *word, *set;
} array_words[TRAMP_THROW_ARRAYS] = {
    {"integers", "thrown_registers"}, {"floats", "frame_floats"}, {"controls", "thrown_controls"}};

static const struct {
    const char *word, *name;
} flag_words[] = {{"corlib", "is_corlib"}, {"rethrow", "rethrow"}, {"preserve", "preserve"}};

static tramp_throw_value read_argument(tramp_order *order, const char *word, tramp_throw_helper *helper,
                                       uint32_t *operand)
{
    if (strcmp(word, "preserve") == 0 && !tramp_order_flag(order, "preserves_traces", false))
        return TRAMP_PASS_NOTHING;
    for (size_t i = 0; i < TRAMP_COUNT(plain_words); i++)
        if (strcmp(word, plain_words[i].word) == 0)
            return plain_words[i].value;
    for (uint32_t i = 0; i < TRAMP_COUNT(array_words); i++) {
        if (strcmp(word, array_words[i].word) == 0) {
            helper->arrays[ *operand = i] = tramp_order_state(order, word, array_words[i].set);
            return TRAMP_PASS_ARRAY;
        }
    }
    for (size_t i = 0; i < TRAMP_COUNT(flag_words); i++) {
        if (strcmp(word, flag_words[i].word) == 0) {
            *operand = tramp_order_flag(order, flag_words[i].name, false);
            return TRAMP_PASS_CONSTANT;
        }
    }
    *operand = tramp_register_find(order->site.target, word);
    if (*operand == TRAMP_NO_REG)
        tramp_order_fail(order, "'%s' is no argument that a throw helper can have", word);
    return TRAMP_PASS_REGISTER;
}

static tramp_throw_helper read_helper(tramp_order *order, const char *role, const char *arguments)
{
    tramp_throw_helper helper = {.function = tramp_order_role(order, role)};
    const char *words = order->request->text(order->request, arguments);
    if (!words)
        tramp_order_fail(order, "the stub needs the words '%s'", arguments);
    for (size_t i = 0; words && *(words += strspn(words, " ")); i++) {
        char word[LONGEST_WORD + 1] = {0};
        size_t length = strcspn(words, " ");
        if (i == TRAMP_THROW_ARGUMENTS) {
            tramp_order_fail(order, "'%s' has more than %d words", arguments, TRAMP_THROW_ARGUMENTS);
            break;
        }
        memcpy(word, words, length < LONGEST_WORD ? length : LONGEST_WORD);
        helper.arguments[i].value = read_argument(order, word, &helper, &helper.arguments[i].operand);
        words += length;
    }
    return helper;
}

bool tramp_make_throw(tramp_order *order, tramp_stub *stub)
{
    tramp_throw_helper helper = read_helper(order, "throw_helper", "throw_arguments");
    return !order->problem && tramp_emit_throw(&order->site, &helper, NULL, TRAMP_SITE_CALLER, stub);
}

bool tramp_make_throw_by_name(tramp_order *order, tramp_stub *stub)
{
    tramp_exception_maker maker = {.function = tramp_order_role(order, "from_name"),
                                   .image = tramp_order_role(order, "corlib").pointer,
                                   .name_space = tramp_order_role(order, "name_space").pointer};
    tramp_addr thrower = tramp_order_role(order, "throw").pointer;
    return !order->problem && tramp_emit_make_and_throw(&order->site, &maker, TRAMP_SITE_ADDRESS, thrower, stub);
}

bool tramp_make_throw_corlib(tramp_order *order, tramp_stub *stub)
{
    enum { HELPER, STUB, PRELUDE };
    static const char *const makers[] = {[HELPER] = "helper", [STUB] = "stub", [PRELUDE] = "prelude", NULL};
    static const char *const site_words[] = {"none", "offset", "address", "instructions", NULL};
    static const tramp_throw_site sites[] = {TRAMP_SITE_CALLER, TRAMP_SITE_CALLER, TRAMP_SITE_ADDRESS,
                                             TRAMP_SITE_INSTRUCTIONS};
    tramp_throw_site from = sites[tramp_order_choice(order, "corlib_site", site_words)];
    unsigned who = tramp_order_choice(order, "corlib_maker", makers);
    tramp_exception_maker maker = {0};
    if (who != HELPER)
        maker = (tramp_exception_maker){.function = tramp_order_role(order, "from_token"),
                                        .image = tramp_order_role(order, "corlib").pointer,
                                        .token_tag = (uint32_t)tramp_order_number(order, "token_tag", INT32_MAX)};
    if (who == PRELUDE) {
        tramp_addr thrower = tramp_order_role(order, "throw").pointer;
        return !order->problem && tramp_emit_make_and_throw(&order->site, &maker, from, thrower, stub);
    }
    tramp_throw_helper helper = read_helper(order, "corlib_helper", "corlib_arguments");
    return !order->problem && tramp_emit_throw(&order->site, &helper, who == STUB ? &maker : NULL, from, stub);
}

static tramp_context_layout read_context(tramp_order *order)
{
    return (tramp_context_layout){tramp_order_state(order, "context", "loaded"),
                                  tramp_order_optional_offset(order, "context.has_floats")};
}

bool tramp_make_call_filter(tramp_order *order, tramp_stub *stub)
{
    tramp_context_layout context = read_context(order);
    tramp_reg destroys[TRAMP_NO_REG];
    tramp_handler_rules handler = {destroys, 0, (unsigned)tramp_order_number(order, "handler_misalignment", UINT8_MAX)};
    tramp_state_layout frame = tramp_order_state(order, "context", "frame_registers");
    for (; handler.destroyed_count < frame.register_count; handler.destroyed_count++)
        destroys[handler.destroyed_count] = frame.registers[handler.destroyed_count].reg;
    return !order->problem && tramp_emit_call_filter(&order->site, &context, &handler, stub);
}

bool tramp_make_restore_context(tramp_order *order, tramp_stub *stub)
{
    tramp_context_layout context = read_context(order);
    return !order->problem && tramp_emit_restore_context(&order->site, &context, stub);
}
