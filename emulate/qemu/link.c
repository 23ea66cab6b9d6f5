/* Sends requests to qemu's GDB stub and takes its replies. */
#include "emulate/qemu/link.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/*
 * The stub reads requests in pieces of this size, and then reads on to the acknowledgement of its reply, dropping all
 * before it. So when each request is padded to whole pieces and acknowledged in advance, several can be sent at once.
 */
enum { PIECE = 256 };

static char *put_hex(char *at, uint8_t byte)
{
    *at++ = "0123456789abcdef"[byte >> 4];
    *at++ = "0123456789abcdef"[byte & 0xf];
    return at;
}

void tramp_link_ask(tramp_link *link, const char *command, const uint8_t *bytes, size_t size)
{
    size_t padded = (strlen("$#00") + strlen(command) + 2 * size + PIECE - 1) / PIECE * PIECE;
    if (link->failure.failed || (padded >= sizeof link->output - link->queued && !tramp_link_fail(link, "fell behind")))
        return;
    char *start = memset(link->output + link->queued, ' ', padded);
    *start = '$';
    char *at = mempcpy(start + 1, command, strlen(command));
    for (size_t i = 0; i < size; i++)
        at = put_hex(at, bytes[i]);
    uint8_t sum = 0;
    for (const char *summed = start + 1; summed < at; summed++)
        sum = (uint8_t)(sum + *summed);
    *at = '#';
    put_hex(at + 1, sum);
    start[padded] = '+';
    link->queued += padded + 1;
}

static bool has_moved(tramp_link *link, ssize_t count)
{
    return count > 0 || tramp_link_fail(link, count < 0 && errno == EAGAIN ? "stopped answering" : "died");
}

static bool send_queue(tramp_link *link)
{
    for (size_t sent = 0; sent < link->queued;) {
        ssize_t count = TEMP_FAILURE_RETRY(send(link->socket, link->output + sent, link->queued - sent, MSG_NOSIGNAL));
        if (!has_moved(link, count))
            return false;
        sent += (size_t)count;
    }
    link->queued = 0;
    return true;
}

bool tramp_link_take_any(tramp_link *link)
{
    if (link->failure.failed || !send_queue(link))
        return false;
    for (;;) {
        size_t used = 0, left = link->received - link->taken;
        tramp_gdb_parsed parsed = tramp_gdb_parse(link->input + link->taken, left, &link->reply, &used);
        if (parsed == TRAMP_GDB_WHOLE) {
            link->taken += used;
            return true;
        }
        if (parsed == TRAMP_GDB_MALFORMED || left == sizeof link->input)
            return tramp_link_fail(link, "sent something that is not a GDB packet");
        memmove(link->input, link->input + link->taken, left);
        link->taken = 0;
        ssize_t count = TEMP_FAILURE_RETRY(recv(link->socket, link->input + left, sizeof link->input - left, 0));
        if (!has_moved(link, count))
            return false;
        link->received = left + (size_t)count;
    }
}

bool tramp_link_take_ok(tramp_link *link)
{
    return tramp_link_take_any(link) &&
           (strcmp(link->reply.text, "OK") == 0 || tramp_link_fail(link, "refused a request"));
}

bool tramp_link_take_signal(tramp_link *link, unsigned *signal)
{
    return tramp_link_take_any(link) && (tramp_gdb_signal(&link->reply, signal) || tramp_link_fail(link, "died"));
}

bool tramp_link_take_bytes(tramp_link *link, uint8_t *bytes, size_t size)
{
    return tramp_link_take_any(link) && (tramp_gdb_bytes(&link->reply, bytes, size) ||
                                         tramp_link_fail(link, "does not give its registers as qemu 7.2 does"));
}
