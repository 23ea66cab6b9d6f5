/* The `exit` rule: what to say when a run stops anywhere but at an expected call or the exit. */
#include "oracles/rules/rule.h"

#include <inttypes.h>

static const char *wanted(const tramp_round *round)
{
    const tramp_callee *awaited = tramp_round_awaited(round);
    if (awaited && awaited != round->step->exit_callee)
        return tramp_format(round->arena, "call %s", awaited->name);
    if (round->step->exit == TRAMP_EXIT_FAULTS)
        return tramp_format(round->arena, "fault on %s", round->step->destination);
    if (round->step->exit == TRAMP_EXIT_FALLS_THROUGH)
        return "fall through at its end";
    return round->step->exit == TRAMP_EXIT_RETURNS ? "return to the caller"
                                                   : tramp_format(round->arena, "jump to %s", round->step->destination);
}

/* A role that the next call, or the jump, could be bound to as well. */
static const char *role_to_bind(const tramp_round *round)
{
    const tramp_step *step = round->step;
    const tramp_callee *next = round->next_call < step->call_count ? step->calls[round->next_call].callee
                               : step->call_count && step->calls[step->call_count - 1].repeats
                                   ? step->calls[step->call_count - 1].callee
                                   : step->exit_callee;
    for (size_t i = 0; i < round->mock->roles.count; i++)
        if (next == &round->mock->roles.items[i].callee)
            return next->name;
    return NULL;
}

static void report_stranger(tramp_round *round, uint64_t pc)
{
    const tramp_symbol *symbol = tramp_world_symbol_at(round->world, pc);
    bool named = symbol && symbol->function.entry == pc;
    const tramp_watch *watch = &round->watch;
    bool called = round->pass.watched && watch->branch.instruction.flow == TRAMP_FLOW_CALL;
    const char *where = tramp_address_text(round, pc);
    if (round->pass.watched && pc == watch->last.pc + watch->last.instruction.length &&
        watch->last.instruction.flow == TRAMP_FLOW_NEXT && !watch->branch.instruction.delayed) {
        tramp_blame_last(round, tramp_report(round, "exit", "end", "it ran on into %s; it should %s",
                                             named ? where : "a trap or the end of its code", wanted(round)));
        return;
    }
    tramp_finding *finding = tramp_report(round, called ? "call" : "exit", "destination", "it %s %s; it should %s",
                                          called ? "called" : "went to", where, wanted(round));
    tramp_add_origin(round, finding, pc);
    const char *role = round->mock->scope->view->from_file && (named || called) ? role_to_bind(round) : NULL;
    if (role)
        tramp_add_detail(round, finding, "nothing is bound there; if that is its %s, add --bind %s=%s", role, role,
                         named ? symbol->name : tramp_format(round->arena, "0x%" PRIx64, pc));
    tramp_blame_branch(round, finding);
}

static void report_arrival(tramp_round *round, uint64_t pc)
{
    const tramp_callee *awaited = tramp_round_awaited(round);
    const tramp_callee *reached = tramp_mock_callee_at(round->mock, pc);
    tramp_finding *finding = NULL;
    if (awaited && pc == awaited->function.pointer && pc != awaited->function.entry) {
        finding = tramp_report(round, "linkage", awaited->name, "it branched to the descriptor of %s, not to its entry",
                               awaited->name);
    } else if (reached) {
        bool helper = false;
        for (size_t i = 0; i < round->step->call_count; i++)
            helper |= round->step->calls[i].callee->name == reached->name;
        helper |=
            round->pass.watched && round->watch.branch.instruction.flow == TRAMP_FLOW_CALL && reached->has_linkage;
        finding = tramp_report(round, helper ? "call" : "exit", "destination", "it %s %s; it should %s",
                               helper ? "called" : "went to", reached->name, wanted(round));
    } else {
        report_stranger(round, pc);
        return;
    }
    tramp_blame_branch(round, finding);
}

void tramp_report_stop(tramp_round *round, const tramp_stop *stop)
{
    tramp_finding *finding = NULL;
    switch (stop->kind) {
    case TRAMP_STOP_TRAP:
    case TRAMP_STOP_FETCH_FAULT:
        report_arrival(round, stop->pc);
        return;
    case TRAMP_STOP_READ_FAULT:
    case TRAMP_STOP_WRITE_FAULT:
        finding = tramp_report(round, "exit", "fault", "it faulted, %s %s",
                               stop->kind == TRAMP_STOP_READ_FAULT ? "reading" : "writing",
                               tramp_address_text(round, stop->address));
        if (tramp_add_origin(round, finding, stop->address) && *round->abi->noise_advice)
            tramp_add_detail(round, finding, "%s", round->abi->noise_advice);
        if (round->step->exit == TRAMP_EXIT_FAULTS)
            tramp_add_detail(round, finding, "it should %s, at 0x%" PRIx64, wanted(round),
                             tramp_evaluate(round, round->step->fault_address));
        break;
    case TRAMP_STOP_ILLEGAL:
        finding = tramp_report(round, "exit", "illegal instruction", "it ran into an illegal instruction");
        break;
    case TRAMP_STOP_EXCEPTION:
        finding = tramp_report(round, "exit", "exception", "it raised an exception: %s", stop->reason);
        break;
    case TRAMP_STOP_LIMIT:
        tramp_blame_branch(round, tramp_report(round, "exit", "loop",
                                               "it never left: still running after %" PRIu64 " instructions",
                                               round->abi->instruction_limit));
        return;
    default:
        return;
    }
    tramp_blame(round, finding, stop->pc);
}

/* Whether the instruction that ran last, or the one in whose delay slot it was, always branches. */
static bool has_branched(const tramp_watch *watch)
{
    const tramp_instruction *branch = &watch->branch.instruction;
    return watch->last.pc - watch->branch.pc <= (branch->delayed ? branch->length : 0U) &&
           branch->flow != TRAMP_FLOW_NEXT && !branch->conditional;
}

/* What follows a stub in a file may do the rest of its work, but only for as long as the two are linked that way. */
void tramp_check_end(tramp_round *round, uint64_t pc)
{
    const tramp_symbol *stub = round->world->stub;
    const tramp_watch *watch = &round->watch;
    if (pc != stub->start + stub->size || pc != watch->own.pc + watch->own.instruction.length || !stub->size ||
        !round->mock->scope->view->from_file || round->step->exit == TRAMP_EXIT_FALLS_THROUGH || round->abi->fragment)
        return;
    if (!watch->returned && (watch->last.pc != watch->own.pc || has_branched(watch)))
        return;
    const tramp_symbol *next = tramp_world_symbol_at(round->world, pc);
    tramp_finding *finding =
        tramp_report(round, "exit", "end", "it ran on into %s; it should %s",
                     next && next->start == pc ? next->name : "what lies past the end of its code", wanted(round));
    if (watch->returned)
        tramp_add_detail(round, finding,
                         "it ends with a call, and a mock returns unless the contract's exit is \"stays\"");
    tramp_blame(round, finding, watch->own.pc);
    round->over = true;
}

/* A stub without a size may be left at any branch. */
static bool may_leave(const tramp_round *round, uint64_t pc)
{
    const tramp_symbol *stub = round->world->stub;
    const tramp_sighting *last = &round->watch.last;
    if (!stub->size)
        return pc != last->pc + last->instruction.length && !round->watch.returned;
    return last->pc - stub->start < stub->size && pc - stub->start >= stub->size;
}

/* A file holds the real code of what is mocked, and only its entry is trapped. */
static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    tramp_check_end(round, next->pc);
    if (round->over || !may_leave(round, next->pc))
        return;
    const tramp_symbol *symbol = tramp_world_symbol_at(round->world, next->pc);
    const tramp_callee *callee = symbol ? tramp_mock_callee_at(round->mock, symbol->function.entry) : NULL;
    if (!callee || !symbol->size || round->world->stub->start - symbol->start < symbol->size)
        return;
    tramp_blame_branch(round,
                       tramp_report(round, "exit", "destination", "it went to %s, past the entry of %s; it should %s",
                                    tramp_address_text(round, next->pc), callee->name, wanted(round)));
    round->over = true;
}

const tramp_rule tramp_rule_exit = {
    .name = "exit",
    .about = "The code leaves where the contract says, without a fault or an endless loop.",
    .before = before,
};
