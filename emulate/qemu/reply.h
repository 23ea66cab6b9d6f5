/* Reads what a GDB stub sends (GDB's manual, appendix E). It touches no socket, and trusts none of its input. */
#ifndef TRAMP_EMULATE_QEMU_REPLY_H
#define TRAMP_EMULATE_QEMU_REPLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TRAMP_GDB_LONGEST_REPLY = 4096 };

typedef struct tramp_gdb_reply {
    size_t size;
    char text[TRAMP_GDB_LONGEST_REPLY + 1]; /* with escapes and runs expanded, and a zero byte after it */
} tramp_gdb_reply;

typedef enum tramp_gdb_parsed { TRAMP_GDB_WHOLE, TRAMP_GDB_PARTIAL, TRAMP_GDB_MALFORMED } tramp_gdb_parsed;

/* Takes the first packet of `input`, past any acknowledgements. If it is whole, `used` is where it ends. */
tramp_gdb_parsed tramp_gdb_parse(const uint8_t *input, size_t size, tramp_gdb_reply *reply, size_t *used);

/* The signal that a stop reply names. False if it is another reply, such as that of a process that has ended. */
bool tramp_gdb_signal(const tramp_gdb_reply *reply, unsigned *signal);
/* The first `size` bytes of a reply in hexadecimal. False if it has fewer. */
bool tramp_gdb_bytes(const tramp_gdb_reply *reply, uint8_t *bytes, size_t size);

#endif
