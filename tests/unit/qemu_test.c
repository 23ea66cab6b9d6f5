/* The qemu engine when its process misbehaves, and the parser of that process's replies. */
#include "emulate/qemu/guest.h"
#include "tests/unit/guests.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static tramp_gdb_parsed parse(const char *input, tramp_gdb_reply *reply)
{
    size_t used = 0;
    return tramp_gdb_parse((const uint8_t *)input, strlen(input), reply, &used);
}

TEST(replies_are_checked_and_expanded)
{
    tramp_gdb_reply reply;
    unsigned signal = 0;
    uint8_t bytes[3] = {0};
    CHECK_EQUAL(parse("+$S05#b8", &reply), TRAMP_GDB_WHOLE);
    CHECK(tramp_gdb_signal(&reply, &signal) && signal == 5, "signal %u", signal);
    CHECK_EQUAL(parse("$W00#b7", &reply), TRAMP_GDB_WHOLE);
    CHECK(!tramp_gdb_signal(&reply, &signal), "an exit is no stop");
    CHECK_EQUAL(parse("$0* #7a", &reply), TRAMP_GDB_WHOLE); /* the manual's example of a run */
    CHECK(strcmp(reply.text, "0000") == 0 && tramp_gdb_bytes(&reply, bytes, 2), "'%s'", reply.text);
    CHECK(!tramp_gdb_bytes(&reply, bytes, 3), "three bytes from four digits");
    CHECK_EQUAL(parse("+$S05#b", &reply), TRAMP_GDB_PARTIAL);
    CHECK_EQUAL(parse("$S05#b9", &reply), TRAMP_GDB_MALFORMED);
    CHECK_EQUAL(parse("$* #4a", &reply), TRAMP_GDB_MALFORMED);
    CHECK_EQUAL(parse("$}#7d", &reply), TRAMP_GDB_MALFORMED);
    CHECK_EQUAL(parse("-", &reply), TRAMP_GDB_MALFORMED);
}

static void check_loss(int signal, const char *reason)
{
    guest machine;
    REQUIRE(guest_open(&machine, guest_dialect_of("aarch64"), "qemu", TRAMP_ENGINE_FAST));
    const tramp_link *link = &tramp_guest_of(machine.engine)->link;
    pid_t process = link->process;
    setsockopt(link->socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = 200000}, sizeof(struct timeval));
    guest_choose(&machine, GUEST_SPIN);
    kill(process, signal);
    for (int again = 0; again < 2; again++) {
        tramp_stop stop = guest_run(&machine, NULL);
        CHECK_EQUAL(stop.kind, TRAMP_STOP_LOST);
        CHECK_CONTAINS(stop.reason, reason);
    }
    CHECK(kill(process, 0) != 0 && errno == ESRCH, "the process is still there");
    machine.operations->close(machine.engine);
}

TEST(a_qemu_that_dies_or_hangs_is_lost)
{
    check_loss(SIGKILL, "qemu-aarch64 died");
    check_loss(SIGSTOP, "qemu-aarch64 stopped answering");
}

static bool count_instruction(void *context, uint64_t pc)
{
    (void)pc;
    return ++*(uint64_t *)context < 400;
}

TEST(a_loop_is_cut_short_only_if_nothing_changes_in_it)
{
    static const struct {
        const char *source;
        tramp_stop_kind kind;
    } loops[] = {{"1: nop; str x1, [x0]; b 1b", TRAMP_STOP_LIMIT},
                 {"1: ldr x1, [x0]; add x1, x1, 1; str x1, [x0]; mov x1, 0; b 1b", TRAMP_STOP_WATCHER},
                 {"1: add d0, d0, d1; b 1b", TRAMP_STOP_WATCHER}};
    guest machine;
    REQUIRE(guest_open(&machine, guest_dialect_of("aarch64"), "qemu", TRAMP_ENGINE_STEPPING));
    for (size_t i = 0; i < TRAMP_COUNT(loops); i++) {
        uint64_t count = 0;
        guest_write(&machine, loops[i].source);
        machine.state.word[machine.isa->pc] = GUEST_CODE;
        machine.operations->start(machine.engine, &machine.state);
        tramp_stop stop =
            machine.operations->run(machine.engine, UINT64_MAX, &(tramp_watcher){count_instruction, &count});
        CHECK_EQUAL(stop.kind, loops[i].kind);
    }
    machine.operations->close(machine.engine);
}

static void check_refusal(const char *variable, const char *value, const char *message)
{
    const char *old = getenv(variable);
    char *kept = old ? strdup(old) : NULL;
    setenv(variable, value, 1);
    tramp_error error = {0};
    CHECK(!tramp_engine_open("qemu", guest_dialect_of("s390x")->isa, TRAMP_ENGINE_FAST, &error), "it opened");
    CHECK_CONTAINS(error.message, message);
    if (kept)
        setenv(variable, kept, 1);
    else
        unsetenv(variable);
    free(kept);
}

TEST(a_qemu_that_cannot_start_says_why)
{
    char folder[] = "/tmp/trampcheck-test-XXXXXX", program[64];
    REQUIRE(mkdtemp(folder));
    check_refusal("PATH", folder,
                  "qemu-s390x did not start: No such file or directory; it is in Debian's package qemu-user");
    snprintf(program, sizeof program, "%s/qemu-s390x", folder);
    FILE *script = fopen(program, "w");
    REQUIRE(script != NULL);
    fputs("#!/bin/sh\necho out of order >&2\n", script);
    fclose(script);
    chmod(program, S_IRWXU);
    check_refusal("PATH", folder, "qemu-s390x did not start: out of order");
    check_refusal("TMPDIR", program, "cannot make a folder for qemu's socket");
    unlink(program);
    rmdir(folder);
}

static _Noreturn void spin_on_qemu(const char *folder)
{
    guest machine;
    setenv("TMPDIR", folder, 1);
    if (guest_open(&machine, guest_dialect_of("aarch64"), "qemu", TRAMP_ENGINE_FAST))
        for (guest_choose(&machine, GUEST_SPIN);;)
            guest_run(&machine, NULL);
    _exit(1);
}

/* Orphans come to this process, so waiting for no child shows that none is left. */
TEST(nothing_is_left_when_the_owner_is_killed)
{
    char folder[] = "/tmp/trampcheck-test-XXXXXX";
    REQUIRE(mkdtemp(folder) && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    for (useconds_t delay = 500; delay < 150000; delay += delay / 2) {
        pid_t owner = fork();
        REQUIRE(owner >= 0);
        if (owner == 0)
            spin_on_qemu(folder);
        usleep(delay);
        kill(owner, SIGKILL);
        for (int patience = 5000; waitpid(-1, NULL, WNOHANG) >= 0; usleep(1000))
            REQUIRE(patience-- > 0);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    CHECK(rmdir(folder) == 0, "%s is not empty", folder);
}
