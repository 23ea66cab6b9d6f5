/* Answering a provider's look-ups from the contract and the profile. */
#include "oracles/mock/request.h"

#include "corpus/subject.h"

#include <string.h>

typedef struct answerer {
    tramp_request request;
    tramp_scope *scope;
    const tramp_roles *roles;
} answerer;

/* One look-up. It runs as an attempt, since an escape must not pass through the provider's code. */
typedef struct question {
    tramp_scope *scope;
    const char *head;
    const char *member; /* after the dot; may be null */
    bool found;
    tramp_term term;
    uint64_t offset;
} question;

static question ask(const tramp_request *request, const char *name, void (*find)(void *))
{
    tramp_scope *scope = ((const answerer *)request)->scope;
    const char *dot = strchr(name, '.');
    question asked = {.scope = scope, .head = name};
    if (dot) {
        asked.head = tramp_copy(scope->context->arena, name, (size_t)(dot - name));
        asked.member = dot + 1;
    }
    tramp_attempt(scope->context, find, &asked);
    return asked;
}

static void find_term(void *argument)
{
    question *asked = argument;
    tramp_scope *scope = asked->scope;
    if (!tramp_binding_find(scope->bindings, asked->head) && !tramp_view_entry(scope->view, "names", asked->head))
        return;
    tramp_term term = tramp_resolve(scope, asked->head, NULL, false);
    if (asked->member && !tramp_json_get(term.row, asked->member) &&
        !tramp_json_get(term.row_defaults, asked->member) && !(term.row && strcmp(asked->member, "name") == 0))
        return;
    asked->term = asked->member ? tramp_member(scope, &term, asked->member, NULL, false) : term;
    asked->found = true;
}

static void find_offset(void *argument)
{
    question *asked = argument;
    if (!asked->member || !tramp_view_entry(asked->scope->view, "layouts", asked->head))
        return;
    const tramp_layout_type *layout = tramp_layout_named(asked->scope, asked->head, NULL);
    const tramp_field *field = tramp_layout_field(layout, asked->member);
    asked->found = field || strcmp(asked->member, "size") == 0;
    asked->offset = field ? field->offset : layout->size;
}

static void find_set(void *argument)
{
    question *asked = argument;
    asked->term.set = tramp_set_named(asked->scope, asked->head);
}

static bool answer_number(const tramp_request *request, const char *name, uint64_t *value)
{
    question asked = ask(request, name, find_term);
    if (!asked.found || asked.term.kind != TRAMP_TERM_NUMBER || asked.term.number->kind != TRAMP_CONSTANT)
        return false;
    *value = asked.term.number->value;
    return true;
}

static const char *answer_text(const tramp_request *request, const char *name)
{
    question asked = ask(request, name, find_term);
    return asked.found && asked.term.kind == TRAMP_TERM_TEXT ? asked.term.text : NULL;
}

static bool answer_offset(const tramp_request *request, const char *field, int64_t *offset)
{
    question asked = ask(request, field, find_offset);
    if (asked.found)
        *offset = (int64_t)asked.offset;
    return asked.found;
}

static const char *answer_register(const tramp_request *request, const char *role)
{
    question asked = ask(request, role, find_term);
    return asked.found && asked.term.kind == TRAMP_TERM_REGISTER ? asked.term.reg.name : NULL;
}

static bool answer_in_set(const tramp_request *request, const char *set, const char *register_name)
{
    question asked = ask(request, set, find_set);
    const tramp_register *reg = asked.term.set ? tramp_isa_register(asked.scope->view->isa, register_name) : NULL;
    return reg && tramp_set_holds(asked.term.set, reg);
}

static bool answer_role(const tramp_request *request, const char *name, tramp_function *function)
{
    const tramp_roles *roles = ((const answerer *)request)->roles;
    for (size_t i = 0; i < roles->count; i++) {
        if (strcmp(roles->items[i].callee.name, name) == 0) {
            *function = roles->items[i].callee.function;
            return true;
        }
    }
    return false;
}

static void *allocate(const tramp_request *request, size_t size)
{
    return tramp_allocate(((const answerer *)request)->scope->context->arena, size, 1);
}

static answerer open_answers(tramp_scope *scope, const tramp_roles *roles, uint64_t address)
{
    const tramp_view *view = scope->view;
    return (answerer){{view->stub, view->isa->name, view->profile ? view->profile->id : NULL, address, answer_number,
                       answer_text, answer_offset, answer_register, answer_in_set, answer_role, allocate},
                      scope,
                      roles};
}

tramp_outcome tramp_request_operation(tramp_scope *scope, const tramp_provider *provider, const tramp_roles *roles,
                                      uint64_t address, const tramp_operation *operation, const tramp_memory *memory,
                                      tramp_answer *answer)
{
    answerer answers = open_answers(scope, roles, address);
    return provider->apply(provider, operation, &answers.request, memory, answer);
}

tramp_outcome tramp_request_stub(tramp_scope *scope, const tramp_provider *provider, const tramp_roles *roles,
                                 uint64_t address, tramp_subject *subject, const char **reason)
{
    answerer answers = open_answers(scope, roles, address);
    *subject = (tramp_subject){0};
    *reason = NULL;
    tramp_outcome outcome = provider->make(provider, &answers.request, subject, reason);
    if (!*reason && outcome != TRAMP_MISSING)
        *reason = "it gave no reason";
    if (scope->context->error->failed)
        longjmp(*scope->context->escape, 1);
    const char *flaw = outcome == TRAMP_MADE ? tramp_product_flaw(subject) : NULL;
    if (!flaw)
        return outcome;
    *reason = tramp_format(scope->context->arena, "returned a subject in which %s", flaw);
    return TRAMP_BROKEN;
}
