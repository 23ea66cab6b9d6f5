/* The qemu engine: its table of targets, and how one is opened and closed. */
#include "emulate/qemu/qemu.h"

#include "emulate/qemu/guest.h"
#include "emulate/self_test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern const tramp_qemu_target tramp_qemu_s390x, tramp_qemu_ppc32, tramp_qemu_ppc64, tramp_qemu_ppc64le,
    tramp_qemu_sparc32, tramp_qemu_sparc64, tramp_qemu_x86_64, tramp_qemu_aarch64, tramp_qemu_riscv64,
    tramp_qemu_loongarch64;

static const tramp_qemu_target *const targets[] = {
    &tramp_qemu_s390x,   &tramp_qemu_ppc32,  &tramp_qemu_ppc64,   &tramp_qemu_ppc64le, &tramp_qemu_sparc32,
    &tramp_qemu_sparc64, &tramp_qemu_x86_64, &tramp_qemu_aarch64, &tramp_qemu_riscv64, &tramp_qemu_loongarch64,
};

/* Where the resident routines go: places that no linker or JIT favours. */
#define RESIDENT32 UINT64_C(0xe9d40000)
#define RESIDENT64 UINT64_C(0xe9d4000000)

static const tramp_qemu_target *target_of(const tramp_isa *isa)
{
    for (size_t i = 0; i < TRAMP_COUNT(targets); i++)
        if (targets[i]->isa == isa)
            return targets[i];
    return NULL;
}

bool tramp_qemu_has(const tramp_isa *isa)
{
    return target_of(isa) != NULL;
}

/* One package holds the programs of all targets, so any of them can speak for it. */
const char *tramp_qemu_version(tramp_arena *arena)
{
    const char *command = tramp_format(arena, "timeout -s KILL %d %s --version 2>/dev/null </dev/null",
                                       TRAMP_QEMU_PATIENCE_SECONDS, targets[0]->program);
    FILE *answer = popen(command, "re");
    char version[32] = "";
    bool is_known = answer && fscanf(answer, "%*s version %31[0-9.]", version) == 1;
    if (answer)
        pclose(answer);
    return is_known ? tramp_format(arena, "%s", version) : NULL;
}

static void close_guest(tramp_engine *engine)
{
    tramp_guest *guest = tramp_guest_of(engine);
    tramp_link_close(&guest->link);
    if (guest->shared != MAP_FAILED)
        munmap(guest->shared, TRAMP_SHARED_SIZE);
    if (guest->file >= 0)
        close(guest->file);
    free(guest->mappings.items);
    tramp_arena_clear(&guest->screen.reasons);
    tramp_arena_clear(&guest->arena);
    free(guest);
}

static bool start_guest(tramp_guest *guest, tramp_error *error)
{
    guest->file = memfd_create("trampcheck-guest", MFD_CLOEXEC);
    if (guest->file >= 0 && ftruncate(guest->file, TRAMP_SHARED_SIZE) == 0)
        guest->shared = mmap(NULL, TRAMP_SHARED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, guest->file, 0);
    if (guest->shared == MAP_FAILED)
        return TRAMP_FAIL(error, NULL, "cannot make memory to share with qemu: %s", strerror(errno));

    const tramp_qemu_target *target = guest->target;
    bool is_wide = target->isa->word_size == 8;
    guest->resident = is_wide ? RESIDENT64 : RESIDENT32;
    tramp_guest_write_program(guest);
    /* The stack is as small as can be, and a 32-bit guest has an address space of its own without being moved. */
    const char *base = tramp_format(&guest->arena, "%d", TRAMP_GUEST_BASE);
    const char *arguments[] = {target->program, "-cpu", target->cpu,           "-s", "4096",
                               "-seed",         "1",    is_wide ? "-B" : NULL, base, NULL};
    return (tramp_link_open(&guest->link, arguments, guest->file) && tramp_guest_settle(guest)) ||
           TRAMP_FAIL(error, NULL, "%s", guest->link.failure.message);
}

tramp_engine *tramp_qemu_open(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error)
{
    (void)mode;
    tramp_guest *guest = calloc(1, sizeof *guest);
    if (!guest) {
        tramp_error_set(error, NULL, "no memory for an engine");
        return NULL;
    }
    guest->target = target_of(isa);
    guest->operations = (tramp_engine_operations){
        .close = close_guest,
        .map = tramp_guest_map,
        .unmap = tramp_guest_unmap,
        .protect = tramp_guest_protect,
        .code_changed = tramp_guest_code_changed,
        .start = tramp_guest_start,
        .set_state = tramp_guest_set_state,
        .get_state = tramp_guest_get_state,
        .spill_windows = guest->target->spill_windows,
        .run = tramp_guest_run,
    };
    guest->engine = (tramp_engine){.operations = &guest->operations, .isa = isa, .name = "qemu", .always_steps = true};
    guest->file = -1;
    guest->shared = MAP_FAILED;
    guest->screen = (tramp_screen){.isa = isa,
                                   .mappings = &guest->mappings,
                                   .decoder = tramp_decoder_open(&guest->arena, isa, error),
                                   .excuse = {"qemu cannot step through", ""}};
    if (guest->screen.decoder && start_guest(guest, error) && tramp_self_test(&guest->engine, error))
        return &guest->engine;
    close_guest(&guest->engine);
    return NULL;
}
