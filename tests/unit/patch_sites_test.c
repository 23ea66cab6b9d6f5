/* The decoders against execution, at seeded random places, and what the patchers refuse. */
#include "emit/patch/shape.h"
#include "oracles/mock/noise.h"
#include "tests/unit/patch_guest.h"
#include "tests/unit/unit.h"

enum { SEED = 1, SITES = 40, PATCHES = 4, THUNK = 0x100, SITE = 0x200, ROOM = 0x100, DESCRIPTOR = GUEST_DATA + 0x40 };

static uint64_t draw(uint64_t *draws)
{
    return tramp_mix(SEED, ++*draws);
}

/* Distances of every magnitude are equally likely, in both directions. None ends in the guest's own area. */
static tramp_function random_callee(patch_guest *guest, uint64_t *draws, bool backward)
{
    uint64_t bits = 16 + draw(draws) % (guest->isa->word_size == 4 ? 14 : 21);
    uint64_t distance = (UINT64_C(1) << bits | draw(draws) >> (64 - bits)) & -(uint64_t)guest->target->code_alignment;
    return patch_guest_function(guest, backward ? guest->base - distance : guest->base + distance, DESCRIPTOR);
}

static bool agree(patch_guest *guest, tramp_addr start, tramp_call_site call, tramp_function callee)
{
    tramp_addr decoded = 0;
    CHECK(tramp_read_call(&guest->patcher, call, &decoded), "%s: %s", guest->target->name, guest->patcher.error);
    patch_guest_start(guest, start, guest->base);
    tramp_addr reached = patch_guest_run(guest);
    return CHECK(decoded == reached && reached == callee.entry, "%s: for 0x%llx it decodes 0x%llx and reaches 0x%llx",
                 guest->target->name, (unsigned long long)callee.entry, (unsigned long long)decoded,
                 (unsigned long long)reached);
}

static void try_site(patch_guest *guest, tramp_call_shape shape, uint64_t *draws, bool backward)
{
    tramp_site site = patch_guest_site(guest, SITE + draw(draws) % 64 * guest->target->code_alignment, ROOM);
    site.got = guest->base + GUEST_DATA;
    const tramp_site thunk = patch_guest_site(guest, THUNK, TRAMP_THUNK_SIZE);
    tramp_function callee = random_callee(guest, draws, backward);
    tramp_stub stub;
    tramp_call_site call;
    patch_guest_wipe(guest);
    REQUIRE(CHECK(tramp_emit_call(&site, NULL, shape, callee, &thunk, &stub, &call), "%s", stub.error));
    patch_guest_load(guest, &stub);
    guest->patcher.stopped = true;
    for (unsigned i = 0; agree(guest, site.address, call, callee) && i < PATCHES; i++) {
        callee = random_callee(guest, draws, draw(draws) % 2);
        REQUIRE(CHECK(tramp_patch_call(&guest->patcher, call, callee), "%s", guest->patcher.error));
    }
}

static void try_sites(patch_guest *guest)
{
    uint64_t draws = 0;
    for (tramp_call_shape shape = 0; shape < TRAMP_CALL_SHAPES; shape++)
        for (unsigned i = 0; i < SITES && (shape <= TRAMP_CALL_FAR || guest->target->shapes->calls[shape].size); i++)
            try_site(guest, shape, &draws, i % 2);
}

TEST(a_decoded_callee_is_the_one_that_execution_reaches)
{
    patch_guest_on_each_target(try_sites);
}

static void check_refused(patch_guest *guest, bool accepted, const char *reason)
{
    CHECK(!accepted && guest->stores == 0, "%s: it made %u stores, and should say '%s'", guest->target->name,
          guest->stores, reason);
    CHECK_CONTAINS(guest->patcher.error, reason);
}

static void refuse_callees(patch_guest *guest)
{
    tramp_site site = patch_guest_site(guest, SITE, ROOM);
    tramp_addr near = guest->base + 0x1000;
    tramp_patcher *patcher = &guest->patcher;
    tramp_stub stub;
    tramp_call_site call;
    REQUIRE(tramp_emit_call(&site, NULL, TRAMP_CALL_NEAR, (tramp_function){near, near, 0}, NULL, &stub, &call));
    tramp_addr far = near + (UINT64_C(1) << 36);
    check_refused(guest, tramp_patch_call(patcher, call, (tramp_function){far, far, 0}),
                  guest->isa->word_size == 4 ? "no code can be at" : "has no thunk");
    if (guest->target->code_alignment > 1)
        check_refused(guest, tramp_patch_call(patcher, call, (tramp_function){near + 1, near + 1, 0}), "no code can");
    check_refused(guest, tramp_nullify_call(patcher, (tramp_call_site){near, 0}), "no call of a known shape");
    check_refused(guest, tramp_read_call(patcher, (tramp_call_site){8, 0}, &far), "no call of a known shape");
    check_refused(guest, tramp_read_call(patcher, (tramp_call_site){call.link, near}, &far), "there is no thunk");
    check_refused(guest, tramp_patch_constant(patcher, near, 1), "no patchable constant");
    if (!guest->target->shapes->coherent) {
        patcher->memory.flush = NULL;
        check_refused(guest, tramp_nullify_call(patcher, call), "must be flushed");
    }
}

TEST(a_refusal_says_why_and_stores_nothing)
{
    patch_guest_on_each_target(refuse_callees);
}

static void refuse_plt(patch_guest *guest)
{
    tramp_site site = patch_guest_site(guest, SITE, ROOM);
    tramp_function callee = patch_guest_function(guest, guest->base, DESCRIPTOR);
    tramp_stub stub;
    CHECK(!tramp_emit_plt(&site, NULL, 0, callee, 0, &stub), "a PLT entry was made without a slot");
    site.got = guest->base + GUEST_DATA;
    REQUIRE(tramp_emit_plt(&site, NULL, site.got, callee, 0, &stub));
    if (guest->target->shapes->plt_counts_from_got)
        check_refused(guest, tramp_patch_plt(&guest->patcher, site.address, (tramp_got){0}, callee), "no GOT is given");
    callee.pointer = callee.entry;
    if (guest->target->descriptors)
        check_refused(guest, tramp_patch_plt(&guest->patcher, site.address, (tramp_got){.address = site.got}, callee),
                      "through a descriptor");
}

TEST(a_plt_entry_needs_its_got_and_a_real_function_pointer)
{
    patch_guest_on_each_target(refuse_plt);
}

/* Call sites as Mono writes them, each with 0x12345678 for its operand and none padded. */
static const struct foreign_site {
    const char *target;
    const char *bytes;
    size_t size;
    const char *live_refusal;
} foreign_sites[] = {
    /* basr r13, 0; j .+12; .quad; lg r14, 4(r13); basr r14, r14 */
    {"s390x", "\x0d\xd0\xa7\xf4\x00\x06\0\0\0\0\x12\x34\x56\x78\xe3\xe0\xd0\x04\x00\x04\x0d\xee", 22, "not aligned"},
    /* iihf r14; iilf r14; basr r14, r14 */
    {"s390x", "\xc0\xe8\0\0\0\0\xc0\xe9\x12\x34\x56\x78\x0d\xee", 14, "cannot be patched live"},
    /* lis r0; ori r0, r0; mtlr r0; blrl */
    {"ppc32", "\x3c\x00\x12\x34\x60\x00\x56\x78\x7c\x08\x03\xa6\x4e\x80\x00\x21", 16, "cannot be patched live"},
    /* mov r11, imm64; call r11 */
    {"x86_64", "\x49\xbb\x78\x56\x34\x12\0\0\0\0\x41\xff\xd3", 13, "not aligned"},
};

static void patch_foreign_sites(patch_guest *guest)
{
    for (const struct foreign_site *site = foreign_sites; site < foreign_sites + TRAMP_COUNT(foreign_sites); site++) {
        if (strcmp(site->target, guest->target->name) != 0)
            continue;
        patch_guest_wipe(guest);
        memcpy(guest->code + SITE, site->bytes, site->size);
        tramp_call_site call = {guest->base + SITE + site->size, 0};
        tramp_function callee = {0x12345678, 0x12345678, 0};
        REQUIRE(agree(guest, guest->base + SITE, call, callee));
        callee.pointer = callee.entry = 0x7654cba8;
        guest->stores = 0;
        guest->patcher.stopped = false;
        check_refused(guest, tramp_patch_call(&guest->patcher, call, callee), site->live_refusal);
        guest->patcher.stopped = true;
        REQUIRE(tramp_patch_call(&guest->patcher, call, callee));
        agree(guest, guest->base + SITE, call, callee);
    }
}

TEST(an_unpadded_site_decodes_and_is_patched_only_when_stopped)
{
    patch_guest_on_each_target(patch_foreign_sites);
}
