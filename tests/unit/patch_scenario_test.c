/*
 * Lazy compilation, on a CPU. A method calls one that is not compiled yet, through the specific and generic
 * trampolines. This file plays the handler, which patches the site, so that the next call goes straight there.
 */
#include "emit/frame.h"
#include "emit/patch/shape.h"
#include "tests/unit/patch_guest.h"
#include "tests/unit/unit.h"

/* Offsets in the guest. The first four hold traps. */
enum { GET_LMF_ADDR = 0x40, HANDLER = 0x80, NEAR_METHOD = 0xc0, OUTER_CALLER = 0x100 };
enum { THUNK = 0x200, CALLER = 0x400, SPECIFIC = 0x800, GENERIC = 0xc00, ROOM = 0x400 };
enum { SLOT = GUEST_DATA, LMF_HEAD = SLOT + 0x20, METHOD_DESCRIPTOR = SLOT + 0x40, STUB_DESCRIPTOR = SLOT + 0x60 };
enum { METHOD_TOKEN = 0x6001, ARGUMENT = 0x1234, RESULT = 0x4321 };

static const tramp_state_layout state = {.size = 32, .sp = 8, .pc = 16};

static tramp_function trap_at(const patch_guest *guest, size_t offset)
{
    return (tramp_function){guest->base + offset, guest->base + offset, 0};
}

static tramp_function emit_trampolines(patch_guest *guest)
{
    const tramp_layout layout = {
        .rgctx_register = TRAMP_NO_REG,
        .vtable_register = TRAMP_NO_REG,
        .lmf = {.state = state, .head = TRAMP_ABSENT, .method = TRAMP_ABSENT, .regs = TRAMP_ABSENT},
        .regs = state};
    const tramp_generic type = {.has_caller = true,
                                .argument = TRAMP_NO_REG,
                                .get_lmf_addr = trap_at(guest, GET_LMF_ADDR),
                                .handler = trap_at(guest, HANDLER)};
    tramp_stub stub;
    tramp_site site = patch_guest_site(guest, GENERIC, ROOM);
    CHECK(tramp_emit_generic(&site, &layout, &type, &stub), "%s", stub.error);
    site = patch_guest_site(guest, SPECIFIC, ROOM);
    CHECK(tramp_emit_specific(&site, &layout, METHOD_TOKEN, stub.function.entry, &stub), "%s", stub.error);
    return patch_guest_function(guest, stub.function.entry, STUB_DESCRIPTOR);
}

/* A method that passes ARGUMENT to a callee, and returns. */
static tramp_addr emit_caller(patch_guest *guest, tramp_call_shape shape, tramp_function callee)
{
    tramp_emitter e;
    tramp_stub method;
    tramp_site site = patch_guest_site(guest, CALLER, ROOM);
    tramp_begin(&e, &site, NULL, TRAMP_BARE, &method);
    tramp_frame_seal(&e, 0);
    tramp_enter(&e);
    e.target->open_frame(&e);
    tramp_constant(&e, e.target->arguments[0], ARGUMENT);

    tramp_stub stub;
    tramp_call_site call;
    tramp_site inner = patch_guest_site(guest, CALLER + tramp_offset(&e.code), ROOM / 2);
    inner.got = guest->base + SLOT;
    const tramp_site thunk = patch_guest_site(guest, THUNK, TRAMP_THUNK_SIZE);
    if (CHECK(tramp_emit_call(&inner, NULL, shape, callee, &thunk, &stub, &call), "%s", stub.error)) {
        patch_guest_load(guest, &stub);
        e.code.cursor += stub.size;
    }
    tramp_pin(&e.code);
    e.target->leave_and_return(&e);
    CHECK(tramp_finish(&e), "%s", method.error);
    return method.function.entry;
}

static bool reaches(patch_guest *guest, tramp_addr expected, const char *what)
{
    tramp_addr pc = patch_guest_run(guest);
    return CHECK(pc == expected, "%s: it reached 0x%llx, not %s", guest->target->name, (unsigned long long)pc, what);
}

static void act_as_handler(patch_guest *guest, tramp_call_shape shape, tramp_function method)
{
    const tramp_shape *form = &guest->target->shapes->calls[shape];
    tramp_call_site call = {*patch_guest_register(guest, guest->target->arguments[1]), guest->base + THUNK};
    CHECK_EQUAL(*patch_guest_register(guest, guest->target->arguments[2]), METHOD_TOKEN);
    guest->patcher.stopped = !form->field.size && !form->slot;
    CHECK(tramp_patch_call(&guest->patcher, call, method), "%s: %s", guest->target->name, guest->patcher.error);
    patch_guest_return(guest, method.pointer);
}

static void compile_lazily(patch_guest *guest, tramp_call_shape shape, tramp_addr compiled)
{
    patch_guest_wipe(guest);
    tramp_addr caller = emit_caller(guest, shape, emit_trampolines(guest));
    for (unsigned call = 0; call < 2; call++) {
        patch_guest_start(guest, caller, guest->base + OUTER_CALLER);
        if (call == 0) {
            REQUIRE(reaches(guest, guest->base + GET_LMF_ADDR, "get_lmf_addr"));
            patch_guest_return(guest, guest->base + LMF_HEAD);
            REQUIRE(reaches(guest, guest->base + HANDLER, "the handler"));
            act_as_handler(guest, shape, patch_guest_function(guest, compiled, METHOD_DESCRIPTOR));
        }
        REQUIRE(reaches(guest, compiled, "the method"));
        CHECK_EQUAL(*patch_guest_register(guest, guest->target->arguments[0]), ARGUMENT);
        patch_guest_return(guest, RESULT);
        REQUIRE(reaches(guest, guest->base + OUTER_CALLER, "the caller's caller"));
    }
}

static void compile_for_each_shape(patch_guest *guest)
{
    tramp_addr far = guest->base + (guest->isa->word_size == 4 ? 0x50000000 : 0x350000000);
    for (tramp_call_shape shape = 0; shape < TRAMP_CALL_SHAPES; shape++) {
        if (shape > TRAMP_CALL_FAR && !guest->target->shapes->calls[shape].size)
            continue;
        compile_lazily(guest, shape, guest->base + NEAR_METHOD);
        compile_lazily(guest, shape, far);
    }
}

TEST(the_second_call_goes_straight_to_the_method)
{
    patch_guest_on_each_target(compile_for_each_shape);
}
