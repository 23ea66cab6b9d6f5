/* A qemu-user process, and the conversation with its GDB stub. */
#ifndef TRAMP_EMULATE_QEMU_LINK_H
#define TRAMP_EMULATE_QEMU_LINK_H

#include "base/error.h"
#include "emulate/qemu/reply.h"

#include <sys/types.h>

enum { TRAMP_QEMU_PATIENCE_SECONDS = 10, TRAMP_LINK_BUFFER = 16384 };

/* Once `failure` is set the process is gone, and every call does nothing and is false. */
typedef struct tramp_link {
    const char *program;
    pid_t process;
    int socket, messages; /* the second holds what qemu prints */
    tramp_error failure;

    size_t queued, received, taken;
    char output[TRAMP_LINK_BUFFER];
    uint8_t input[TRAMP_LINK_BUFFER];
    tramp_gdb_reply reply;
} tramp_link;

/* process.c. `arguments` are the program and its options. It runs the file `image`, which stays open in it. */
bool tramp_link_open(tramp_link *link, const char *const *arguments, int image);
void tramp_link_close(tramp_link *link);
/* Ends the process, and records what it did along with its last words. */
bool tramp_link_fail(tramp_link *link, const char *what);

/* link.c. Requests are queued, and all go out in one write when the first reply is wanted. */
void tramp_link_ask(tramp_link *link, const char *command, const uint8_t *bytes, size_t size);
bool tramp_link_take_any(tramp_link *link);
bool tramp_link_take_ok(tramp_link *link);
bool tramp_link_take_signal(tramp_link *link, unsigned *signal);
bool tramp_link_take_bytes(tramp_link *link, uint8_t *bytes, size_t size);

#endif
