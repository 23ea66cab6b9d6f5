/* A compiled case as text, with real registers, offsets and calls. */
#include "oracles/plan/stage.h"

#include "oracles/explain/explain.h"
#include "oracles/spec/application.h"

#include <inttypes.h>

enum { SMALL_NUMBER = 4096 };

typedef struct writer {
    tramp_round *round;
    tramp_arena *arena;
    tramp_strings *lines;
} writer;

static const char *expression_text(const writer *out, const tramp_expression *expression);

static const char *load_text(const writer *out, const tramp_expression *base, uint64_t offset, unsigned bits)
{
    const char *address = expression_text(out, tramp_offset_by(out->arena, base, offset));
    return bits == 8U * out->round->isa->word_size ? tramp_format(out->arena, "[%s]", address)
                                                   : tramp_format(out->arena, "u%u[%s]", bits, address);
}

static const char *operand_text(const writer *out, const tramp_expression *operand, tramp_operator within)
{
    const char *text = expression_text(out, operand);
    return operand->kind >= TRAMP_ADD && operand->kind != within ? tramp_format(out->arena, "(%s)", text) : text;
}

static const char *expression_text(const writer *out, const tramp_expression *expression)
{
    const char *when = expression->at_entry ? "entry." : "";
    switch (expression->kind) {
    case TRAMP_CONSTANT:
        return expression->value < SMALL_NUMBER ? tramp_format(out->arena, "%" PRIu64, expression->value)
                                                : tramp_address_text(out->round, expression->value);
    case TRAMP_FRESH:
        return tramp_format(out->arena, "fresh#%" PRIu64, expression->value + 1);
    case TRAMP_TURN:
        return tramp_format(out->arena, "(round %% %" PRIu64 ")", expression->value);
    case TRAMP_WORD:
        return tramp_format(out->arena, "%s%s", when,
                            tramp_word_text(out->round, expression->value, UINT64_C(1) << expression->shift));
    case TRAMP_LOAD:
        return tramp_format(out->arena, "%s%s", when, load_text(out, expression->left, 0, expression->bits));
    case TRAMP_SIGN_EXTEND:
        return tramp_format(out->arena, "i%u(%s)", expression->bits, expression_text(out, expression->left));
    case TRAMP_CHOOSE:
        return tramp_format(out->arena, "%s ? %s : %s", expression_text(out, expression->condition),
                            expression_text(out, expression->left), expression_text(out, expression->right));
    default:
        return tramp_format(out->arena, "%s %s %s", operand_text(out, expression->left, expression->kind),
                            tramp_operator_spelling(expression->kind),
                            operand_text(out, expression->right, TRAMP_CONSTANT));
    }
}

static void add_claim(const writer *out, const char *heading, const tramp_claim *claim)
{
    const char *place = claim->base ? load_text(out, claim->base, claim->offset, 8U * claim->size)
                                    : tramp_word_text(out->round, claim->word, claim->mask << claim->shift);
    const char *value = claim->kind == TRAMP_CLAIM_ANY ? "anything"
                        : claim->kind == TRAMP_CLAIM_READABLE
                            ? tramp_format(out->arena, "the address of %" PRIu64 " bytes", claim->span)
                            : expression_text(out, claim->value);
    tramp_strings_add(out->arena, out->lines,
                      tramp_format(out->arena, "%-10s %-52s # %s", heading,
                                   tramp_format(out->arena, "%s = %s", place, value),
                                   tramp_claim_place(out->arena, claim)));
}

static void add_condition(const writer *out, const char *heading, const tramp_condition *condition)
{
    for (size_t i = 0; i < condition->count; i++, heading = "  or") {
        const tramp_claims *claims = &condition->variants[i];
        for (size_t j = 0; j < claims->count; j++) {
            if (claims->items[j].mask) {
                add_claim(out, heading, &claims->items[j]);
                heading = "";
            }
        }
    }
}

static void add_line(const writer *out, const char *heading, const char *text)
{
    tramp_strings_add(out->arena, out->lines, tramp_format(out->arena, "%-10s %s", heading, text));
}

static void add_application(const writer *out, const tramp_application *application)
{
    const tramp_operation *operation = &application->operation;
    add_line(out, "apply",
             tramp_format(out->arena, "%s%s%s", operation->name, operation->live ? ", live" : "",
                          application->must_refuse  ? "; it must refuse"
                          : application->may_refuse ? "; it may refuse"
                                                    : ""));
    for (size_t i = 0; i < operation->operand_count; i++)
        add_line(out, "  with",
                 tramp_format(out->arena, "%s = %s", operation->operands[i].name,
                              expression_text(out, application->values[i])));
    if (application->result)
        add_line(out, "  result", expression_text(out, application->result));
}

static const char *exit_text(const writer *out, const tramp_step *step)
{
    switch (step->exit) {
    case TRAMP_EXIT_JUMPS:
        return tramp_format(out->arena, "jumps to %s", step->destination);
    case TRAMP_EXIT_FAULTS:
        return tramp_format(out->arena, "faults on %s", step->destination);
    case TRAMP_EXIT_FALLS_THROUGH:
        return "falls through";
    case TRAMP_EXIT_STAYS:
        return "stays in the last call";
    default:
        return "returns";
    }
}

static void add_set(const writer *out, const tramp_step *step)
{
    add_condition(out, "set", &step->given);
    for (const tramp_protection *at = step->protections; at < step->protections + step->protection_count; at++)
        add_line(out, "set", tramp_format(out->arena, "the access of %s to %s", at->page, at->rights));
}

static void add_step(const writer *out, const tramp_step *step)
{
    const tramp_isa *isa = out->round->isa;
    if (step->kind == TRAMP_STEP_SET) {
        add_set(out, step);
        return;
    }
    add_condition(out, step->kind == TRAMP_STEP_RESUME ? "resume" : "given", &step->given);
    if (step->kind == TRAMP_STEP_APPLY) {
        add_application(out, step->application);
        add_condition(out, "then", &step->then);
        return;
    }
    for (const tramp_call *call = step->calls; call < step->calls + step->call_count; call++) {
        add_line(out, "calls",
                 tramp_format(out->arena, "%s%s%s", call->callee->name, call->optional ? ", or not" : "",
                              call->repeats ? ", any number of times" : ""));
        add_condition(out, "  expects", &call->expect);
        add_line(out, "  destroys", tramp_set_text(out->arena, isa, call->destroys));
        add_condition(out, "  leaves", &call->effects);
    }
    for (size_t i = 0; i < step->invariant_count; i++) {
        add_line(out, "while", expression_text(out, step->invariants[i].active));
        add_condition(out, "  holds", &step->invariants[i].holds);
    }
    add_line(out, "exit", exit_text(out, step));
    for (size_t i = 0; i < step->demand_count; i++)
        add_line(out, "demands", step->demands[i].text);
    add_condition(out, "then", &step->then);
    add_line(out, "keeps", tramp_set_text(out->arena, isa, &step->keeps));
}

bool tramp_plan_describe(const tramp_plan *plan, size_t index, tramp_arena *arena, tramp_strings *lines,
                         tramp_error *error)
{
    tramp_stage *stage = tramp_stage_preview(arena, plan, index, error);
    if (!stage)
        return false;
    const char *about = tramp_json_text(stage->planned->contract_case, "about");
    if (about)
        tramp_strings_add(arena, lines, about);
    for (size_t i = 0; i < stage->script.step_count; i++)
        add_step(&(writer){&stage->round, arena, lines}, &stage->script.steps[i]);
    return true;
}
