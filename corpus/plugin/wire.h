/*
 * What passes between the checker and a plug-in's process. They take turns at one shared mailbox. Each tramp_pass_
 * function serves both ends: it copies its argument into a message that is being written, or out of one being read.
 */
#ifndef TRAMP_CORPUS_PLUGIN_WIRE_H
#define TRAMP_CORPUS_PLUGIN_WIRE_H

#include "base/arena.h"
#include "trampcheck_provider.h"

enum { TRAMP_MAILBOX_SIZE = 32 << 20, TRAMP_LAST_WORDS_SIZE = 512 };

typedef struct tramp_mailbox {
    char last_words[TRAMP_LAST_WORDS_SIZE]; /* why the plug-in's process is about to end */
    uint8_t bytes[TRAMP_MAILBOX_SIZE];
} tramp_mailbox;

typedef struct tramp_wire {
    tramp_mailbox *mailbox;
    int socket; /* a byte on it passes the turn */
    size_t at;
    bool reading;
    bool overflowed;   /* the message does not fit the mailbox; what was to be read is zero */
    tramp_arena arena; /* holds what was read, unless there is a `keeper` to allocate it */
    const tramp_request *keeper;
} tramp_wire;

typedef enum tramp_message_kind {
    /* From the checker. */
    TRAMP_ORDER_MAKE,
    TRAMP_ORDER_APPLY,
    /* From the plug-in: that it has finished, or a call of the request's or the memory's function of that name. */
    TRAMP_FINISHED,
    TRAMP_ASK_NUMBER,
    TRAMP_ASK_TEXT,
    TRAMP_ASK_OFFSET,
    TRAMP_ASK_REGISTER_NAME,
    TRAMP_ASK_IN_SET,
    TRAMP_ASK_ROLE,
    TRAMP_ASK_READ,
    TRAMP_ASK_STORE,
    TRAMP_ASK_FLUSH
} tramp_message_kind;

/* Every message starts with one of these. An answer is its question, filled in. */
typedef struct tramp_message {
    uint64_t kind;
    const char *name, *text;
    uint64_t value;
    uint64_t found;
    tramp_function function;
    const uint8_t *bytes;
    uint64_t size; /* of `bytes`, unless that is null */
} tramp_message;

void tramp_wire_begin(tramp_wire *wire, bool reading);
/* Both are false if the other end is gone. */
bool tramp_wire_yield(const tramp_wire *wire);
bool tramp_wire_await(const tramp_wire *wire);

void tramp_pass_message(tramp_wire *wire, tramp_message *message);
void tramp_pass_request(tramp_wire *wire, tramp_request *request); /* without its functions */
void tramp_pass_operation(tramp_wire *wire, tramp_operation *operation);
void tramp_pass_subject(tramp_wire *wire, tramp_subject *subject);

#endif
