/*
 * Finds QEMU's CPU structure inside a Unicorn engine. The register API cannot reach most floating-point and vector
 * registers, and a context copies the whole structure, which is 80 KB on PowerPC. The self-test then shows that the
 * registers are where they are thought to be.
 */
#include "emulate/unicorn/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* uc_struct.cpu moves between releases: it is word 48 in 2.0.1, 53 in 2.1.2 and 55 in 2.1.4. */
enum { FIRST_CANDIDATE = 44, LAST_CANDIDATE = 72 };

/* In CPUState, env_ptr is followed by icount_decr_ptr, which points just below it. Both point into the same object. */
enum { HEAD_WORDS = 96, LARGEST_HEAD = 128 * 1024, LARGEST_GAP = 64 };

_Static_assert(sizeof(void *) == 8, "the offsets into Unicorn's structures are those of a 64-bit host");

/* The kernel copies through a pipe, so that a word which is no pointer gives an error rather than a crash. */
static bool peek(const int channel[2], const void *address, void *copy, size_t size)
{
    ssize_t written = write(channel[1], address, size);
    return written > 0 && read(channel[0], copy, size) == (ssize_t)size;
}

static uint8_t *cpu_behind(const int channel[2], const uint8_t *candidate)
{
    uint8_t *head[HEAD_WORDS];
    if (!candidate || !peek(channel, candidate, head, sizeof head))
        return NULL;
    for (size_t i = 0; i + 1 < HEAD_WORDS; i++) {
        uintptr_t distance = (uintptr_t)head[i] - (uintptr_t)candidate;
        uintptr_t gap = (uintptr_t)head[i] - (uintptr_t)head[i + 1];
        if (distance > sizeof head && distance < LARGEST_HEAD && gap > 0 && gap <= LARGEST_GAP)
            return head[i];
    }
    return NULL;
}

uint8_t *tramp_unicorn_find_cpu(uc_engine *unicorn, tramp_error *error)
{
    int channel[2];
    if (pipe2(channel, O_CLOEXEC | O_NONBLOCK) != 0) {
        tramp_error_set(error, NULL, "cannot make a pipe: %s", strerror(errno));
        return NULL;
    }
    uint8_t *cpu = NULL;
    for (size_t i = FIRST_CANDIDATE; i <= LAST_CANDIDATE && !cpu; i++)
        cpu = cpu_behind(channel, ((uint8_t **)unicorn)[i]);
    close(channel[0]);
    close(channel[1]);
    if (!cpu)
        tramp_error_set(error, NULL, "cannot find the CPU in this build of Unicorn");
    return cpu;
}
