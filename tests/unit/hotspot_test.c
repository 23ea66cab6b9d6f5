/* HotSpot's code against llvm-mc, since the VM decodes these very bytes, and what its emitters refuse. */
#include "tests/unit/assembler.h"
#include "trampemit_hotspot.h"

#define HERE UINT64_C(0x7f0010000000)

static const tramp_hotspot near_vm = {.global_page = HERE + 0x2000, .cache_start = HERE, .cache_end = HERE + 0x1000};
static const tramp_hotspot far_vm = {.global_page = 0x7e123456d000, .cache_start = HERE, .cache_end = HERE + 0x1000};
static const tramp_hotspot local_vm = {.thread_local_polls = true, .polling_word = 0x340, .polling_page = 0x348};

static uint8_t bytes[128];
static tramp_stub stub;

static tramp_site site_on(const char *target)
{
    return (tramp_site){.target = tramp_target_find(target), .bytes = bytes, .capacity = sizeof bytes, .address = HERE};
}

static void check_code(bool made, const char *target, const char *text)
{
    if (!CHECK(made, "%s: %s", text, stub.error))
        return;
    tramp_arena arena = {0};
    const char *syntax = strcmp(target, "x86_64") == 0 ? ".intel_syntax noprefix\n" : "";
    assembler_code expected = assembler_run(&arena, tramp_format(&arena, "llvm-mc-14 -triple=%s", target),
                                            tramp_format(&arena, "%s%s\n", syntax, text));
    CHECK(expected.size == stub.size && memcmp(expected.bytes, bytes, stub.size) == 0, "the code is not: %s", text);
    CHECK(stub.size <= stub.reserved && stub.reserved < sizeof bytes, "%s: %zu bytes are reserved", text,
          stub.reserved);
    tramp_arena_clear(&arena);
}

TEST(epilogues_are_the_sequences_that_the_vm_emits)
{
    static const struct {
        const char *target;
        const tramp_hotspot *vm;
        uint32_t frame_size;
        const char *text;
    } rows[] = {
        {"x86_64", &near_vm, 16, "pop rbp; test [rip + 0x2000 - 7], eax; ret"},
        {"x86_64", &far_vm, 128, "add rsp, 112; pop rbp; movabs r10, 0x7e123456d000; test [r10], eax; ret"},
        {"x86_64", &local_vm, 144, "a: add rsp, 128; pop rbp; cmp rsp, [r15 + 0x340]; ja a + 0x400; ret"},
        {"aarch64", &local_vm, 512,
         "a: ldp x29, x30, [sp, 496]; add sp, sp, 512; ldr x8, [x28, 0x340]; cmp sp, x8; b.hi a + 0x400; ret"},
        {"aarch64", &near_vm, 528, "add sp, sp, 512; ldp x29, x30, [sp], 16; adrp x8, 0x2000; ldr wzr, [x8]; ret"},
        {"aarch64", &far_vm, 4112,
         "movz x8, 4096; add sp, sp, x8; ldp x29, x30, [sp], 16;"
         "movz x8, 0xd000; movk x8, 0x3456, lsl 16; movk x8, 0x7e12, lsl 32; ldr wzr, [x8]; ret"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        tramp_site site = site_on(rows[i].target);
        check_code(tramp_emit_hotspot_epilogue(&site, rows[i].vm, rows[i].frame_size, HERE + 0x400, &stub),
                   rows[i].target, rows[i].text);
    }
}

TEST(the_predicted_size_follows_the_polling_words_offset)
{
    static const int32_t offsets[] = {0, 8, 120, 128, -128, -136};
    tramp_site site = site_on("x86_64");
    for (size_t i = 0; i < TRAMP_COUNT(offsets); i++) {
        tramp_hotspot vm = {.thread_local_polls = true, .polling_word = offsets[i]};
        REQUIRE(tramp_emit_hotspot_epilogue(&site, &vm, 32, HERE, &stub));
        CHECK_EQUAL(tramp_hotspot_epilogue_size(site.target, &vm, 32), stub.size);
    }
}

TEST(call_sites_are_the_sequences_that_the_vm_emits)
{
    static const struct {
        const char *target;
        tramp_hotspot vm;
        tramp_hotspot_site_kind kind;
        const char *text;
    } rows[] = {
        {"x86_64", {0}, TRAMP_HOTSPOT_DYNAMIC, "a: nop; movabs rax, 0x123456789abc; call a + 0x400"},
        {"x86_64", {0}, TRAMP_HOTSPOT_RUNTIME, "movabs r10, 0x7f0010000400; call r10"},
        {"x86_64", {.clears_upper_vectors = true}, TRAMP_HOTSPOT_STATIC, "a: vzeroupper; call a + 0x400"},
        {"aarch64",
         {0},
         TRAMP_HOTSPOT_DYNAMIC,
         "a: movz x9, 0x9abc; movk x9, 0x5678, lsl 16; movk x9, 0x1234, lsl 32; .inst 0x94000000 + (0x400 - 12) / 4"},
        {"aarch64",
         {0},
         TRAMP_HOTSPOT_RUNTIME,
         "adr x9, a; movz x8, 0x400; movk x8, 0x1000, lsl 16; movk x8, 0x7f00, lsl 32;"
         "stp xzr, x9, [sp, -16]!; blr x8; a: add sp, sp, 16"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        tramp_site site = site_on(rows[i].target);
        tramp_hotspot_call call = {.kind = rows[i].kind, .destination = HERE + 0x400, .inline_cache = 0x123456789abc};
        check_code(tramp_emit_hotspot_call(&site, &rows[i].vm, &call, &stub, &(tramp_addr){0}), rows[i].target,
                   rows[i].text);
    }
}

TEST(a_call_trampoline_is_a_load_a_branch_and_a_word)
{
    tramp_site site = site_on("aarch64");
    check_code(tramp_emit_hotspot_trampoline(&site, 0x123456789abc, &stub), "aarch64",
               "ldr x8, a; br x8; a: .quad 0x123456789abc");
}

static void check_refused(bool made, const char *reason)
{
    if (CHECK(!made, "it was made, although %s", reason))
        CHECK_CONTAINS(stub.error, reason);
}

TEST(what_cannot_work_is_refused)
{
    tramp_site x86 = site_on("x86_64"), arm = site_on("aarch64"), other = site_on("s390x");
    tramp_reg rax = tramp_register_find(x86.target, "rax"), r15 = tramp_register_find(x86.target, "r15");
    tramp_hotspot_call far_call = {.kind = TRAMP_HOTSPOT_STATIC, .destination = 0x1000};
    tramp_hotspot_call unresolved = {.kind = TRAMP_HOTSPOT_RUNTIME, .destination = TRAMP_HOTSPOT_UNRESOLVED};
    tramp_addr at = 0;
    check_refused(tramp_emit_hotspot_poll(&other, &near_vm, rax, &stub), "no HotSpot code for s390x");
    check_refused(tramp_emit_hotspot_page_address(&x86, &local_vm, r15, &stub), "r15 holds the thread");
    check_refused(tramp_emit_hotspot_poll(&x86, &(tramp_hotspot){.global_page = HERE + 8}, rax, &stub), "of 4096");
    check_refused(tramp_emit_hotspot_epilogue(&x86, &near_vm, 0, 0, &stub), "at least 16 bytes");
    check_refused(tramp_emit_hotspot_epilogue(&arm, &near_vm, 24, 0, &stub), "not a multiple of 16");
    check_refused(tramp_emit_hotspot_epilogue(&arm, &local_vm, 32, HERE + (2 << 20), &stub), "does not fit");
    check_refused(tramp_emit_hotspot_call(&x86, &near_vm, &far_call, &stub, &at), "out of the site's reach");
    check_refused(tramp_emit_hotspot_call(&arm, &near_vm, &far_call, &stub, &at), "out of the site's reach");
    check_refused(tramp_emit_hotspot_call(&x86, &near_vm, &unresolved, &stub, &at), "no code can be");
    check_refused(tramp_emit_hotspot_trampoline(&x86, HERE, &stub), "no trampolines");
    check_refused(tramp_emit_hotspot_d2l(&x86, rax, rax, HERE, &stub), "vector register");
    check_refused(tramp_emit_hotspot_d2l_fixup(&arm, &stub), "converts as Java does");
    x86.address += UINT64_C(1) << 32;
    check_refused(tramp_emit_hotspot_poll(&x86, &near_vm, rax, &stub), "does not fit");
}

static bool read_stub(void *context, tramp_addr address, uint8_t *to, size_t size)
{
    (void)context;
    return address >= HERE && address - HERE + size <= stub.size && memcpy(to, bytes + (address - HERE), size);
}

TEST(the_recogniser_reads_no_further_than_the_poll)
{
    tramp_site site = site_on("x86_64");
    tramp_patcher patcher = {.target = site.target, .memory.read = read_stub};
    size_t length = 0;
    REQUIRE(tramp_emit_hotspot_poll(&site, &far_vm, tramp_register_find(site.target, "rbx"), &stub));
    CHECK(tramp_hotspot_poll_length(&patcher, HERE, &length), "%s", patcher.error);
    CHECK_EQUAL(length, 2);
    stub.size = 1;
    CHECK(!tramp_hotspot_poll_length(&patcher, HERE, &length), "half a poll was recognised");
}

TEST(on_aarch64_a_jump_to_zero_is_unresolved)
{
    tramp_site site = site_on("aarch64");
    tramp_patcher patcher = {.target = site.target, .memory.read = read_stub};
    tramp_addr at = 0, destination = 0;
    REQUIRE(
        tramp_emit_hotspot_call(&site, &near_vm, &(tramp_hotspot_call){.kind = TRAMP_HOTSPOT_FAR_JUMP}, &stub, &at));
    CHECK(tramp_hotspot_read_destination(&patcher, at, 0, &destination), "%s", patcher.error);
    CHECK_EQUAL(destination, TRAMP_HOTSPOT_UNRESOLVED);
}
