/* Fuzzes the parser of qemu's replies. */
#include "emulate/qemu/reply.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

void fuzz_start(tramp_arena *arena)
{
    (void)arena;
    fuzz_seed_text("+$OK#9a+$S05#b8");
    fuzz_seed_text("$0* #7a$W00#b7$}]#da");
}

void fuzz_one(tramp_input *input)
{
    const uint8_t *at = (const uint8_t *)input->contents.at;
    size_t left = (size_t)(input->contents.end - input->contents.at), used = 0;
    tramp_gdb_reply reply;
    while (tramp_gdb_parse(at, left, &reply, &used) == TRAMP_GDB_WHOLE) {
        unsigned signal = 0;
        uint8_t bytes[64];
        fuzz_fail_on(used == 0 || used > left ? "a packet ends outside the input" : NULL);
        fuzz_fail_on(reply.size > TRAMP_GDB_LONGEST_REPLY || reply.text[reply.size] ? "a reply has no end" : NULL);
        fuzz_fail_on(tramp_gdb_signal(&reply, &signal) && signal > 0xff ? "a signal is out of range" : NULL);
        bool has_bytes = tramp_gdb_bytes(&reply, bytes, sizeof bytes);
        fuzz_fail_on(has_bytes && strspn(reply.text, "0123456789abcdefABCDEF") < 2 * sizeof bytes
                         ? "bytes from no digits"
                         : NULL);
        size_t again = 0;
        fuzz_fail_on(tramp_gdb_parse(at, used - 1, &reply, &again) != TRAMP_GDB_PARTIAL ? "a packet ends early" : NULL);
        at += used;
        left -= used;
    }
}
