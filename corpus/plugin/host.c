/* Calling a plug-in, and sending each of its look-ups to the checker. */
#include "corpus/plugin/host.h"

#include "corpus/plugin/guard.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPELT(name) #name
#define NAME_OF(macro) SPELT(macro)

typedef struct remote_request {
    tramp_request request;
    tramp_wire *wire;
} remote_request;

static void take_turns(tramp_wire *wire)
{
    if (wire->overflowed)
        tramp_guard_quit("handed over more than %d MiB", TRAMP_MAILBOX_SIZE >> 20);
    if (!tramp_wire_yield(wire) || !tramp_wire_await(wire))
        _exit(EXIT_SUCCESS);
    tramp_wire_begin(wire, true);
}

static tramp_message ask(tramp_wire *wire, tramp_message message)
{
    tramp_wire_begin(wire, false);
    tramp_pass_message(wire, &message);
    take_turns(wire);
    tramp_pass_message(wire, &message);
    return message;
}

static tramp_message look_up(const tramp_request *request, tramp_message_kind kind, const char *name, const char *text)
{
    return ask(((const remote_request *)request)->wire, (tramp_message){.kind = kind, .name = name, .text = text});
}

static bool ask_number(const tramp_request *request, const char *name, uint64_t *value)
{
    tramp_message answer = look_up(request, TRAMP_ASK_NUMBER, name, NULL);
    if (answer.found)
        *value = answer.value;
    return answer.found;
}

static const char *ask_text(const tramp_request *request, const char *name)
{
    return look_up(request, TRAMP_ASK_TEXT, name, NULL).text;
}

static bool ask_offset(const tramp_request *request, const char *field, int64_t *offset)
{
    tramp_message answer = look_up(request, TRAMP_ASK_OFFSET, field, NULL);
    if (answer.found)
        *offset = (int64_t)answer.value;
    return answer.found;
}

static const char *ask_register_name(const tramp_request *request, const char *role)
{
    return look_up(request, TRAMP_ASK_REGISTER_NAME, role, NULL).text;
}

static bool ask_in_set(const tramp_request *request, const char *set, const char *register_name)
{
    return look_up(request, TRAMP_ASK_IN_SET, set, register_name).found;
}

static bool ask_role(const tramp_request *request, const char *name, tramp_function *function)
{
    tramp_message answer = look_up(request, TRAMP_ASK_ROLE, name, NULL);
    if (answer.found)
        *function = answer.function;
    return answer.found;
}

static void *allocate(const tramp_request *request, size_t size)
{
    (void)request;
    return tramp_guard_allocate(size);
}

static bool ask_read(void *wire, tramp_addr address, uint8_t *bytes, size_t size)
{
    tramp_message answer = ask(wire, (tramp_message){.kind = TRAMP_ASK_READ, .value = address, .size = size});
    if (answer.bytes)
        memcpy(bytes, answer.bytes, size);
    return answer.found;
}

static bool ask_store(void *wire, tramp_addr address, const uint8_t *bytes, size_t size)
{
    return ask(wire, (tramp_message){.kind = TRAMP_ASK_STORE, .value = address, .bytes = bytes, .size = size}).found;
}

static void ask_flush(void *wire, tramp_addr address, size_t size)
{
    ask(wire, (tramp_message){.kind = TRAMP_ASK_FLUSH, .value = address, .size = size});
}

static tramp_outcome apply(const tramp_provider *provider, const remote_request *remote, tramp_message *result)
{
    tramp_operation operation = {0};
    tramp_pass_operation(remote->wire, &operation);
    const tramp_memory memory = {ask_read, ask_store, ask_flush, remote->wire};
    tramp_answer answer = {0};
    tramp_outcome outcome =
        provider->apply ? provider->apply(provider, &operation, &remote->request, &memory, &answer) : TRAMP_MISSING;
    result->value = answer.result;
    result->text = answer.reason;
    return outcome;
}

static void follow_order(const tramp_provider *provider, tramp_wire *wire)
{
    remote_request remote = {{.number = ask_number,
                              .text = ask_text,
                              .offset = ask_offset,
                              .register_name = ask_register_name,
                              .in_set = ask_in_set,
                              .role = ask_role,
                              .allocate = allocate},
                             wire};
    tramp_message order = {0};
    tramp_message result = {.kind = TRAMP_FINISHED};
    tramp_subject subject = {0};
    tramp_pass_message(wire, &order);
    tramp_pass_request(wire, &remote.request);
    result.found = order.kind == TRAMP_ORDER_MAKE ? provider->make(provider, &remote.request, &subject, &result.text)
                                                  : apply(provider, &remote, &result);
    fflush(stdout);
    tramp_guard_inspect();
    tramp_guard_blame("returned a pointer or a size that leads outside its memory");
    tramp_wire_begin(wire, false);
    tramp_pass_message(wire, &result);
    if (order.kind == TRAMP_ORDER_MAKE && result.found == TRAMP_MADE)
        tramp_pass_subject(wire, &subject);
    tramp_guard_blame(NULL);
    tramp_guard_release();
    tramp_arena_clear(&wire->arena);
}

static const tramp_provider *load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        size_t length = strlen(path);
        tramp_guard_quit("does not load: %s",
                         strncmp(cause, path, length) == 0 && cause[length] == ':' ? cause + length + 2 : cause);
    }
    const tramp_provider *provider = dlsym(library, NAME_OF(TRAMP_PLUGIN));
    if (!provider)
        tramp_guard_quit("does not define TRAMP_PLUGIN, or was built with another version's trampcheck_provider.h");
    if (!provider->make)
        tramp_guard_quit("has no function 'make'");
    return provider;
}

void tramp_plugin_host(const char *path, tramp_mailbox *mailbox, int socket)
{
    tramp_wire wire = {.mailbox = mailbox, .socket = socket};
    tramp_guard_install(mailbox, path);
    const tramp_provider *provider = load(path);
    fflush(stdout);
    tramp_pass_message(&wire,
                       &(tramp_message){.kind = TRAMP_FINISHED, .name = provider->name, .text = provider->targets});
    for (;;) {
        take_turns(&wire);
        follow_order(provider, &wire);
    }
}
