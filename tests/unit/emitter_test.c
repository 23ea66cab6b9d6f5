/* What the emitter library promises of every stub on every target, short of running it. */
#include "emit/buffer.h"
#include "tests/unit/unit.h"

static const char *const target_names[] = {
#define TARGET(name) #name,
#include "emit/targets.def"
#undef TARGET
};

enum kind { GENERIC, SPECIFIC, UNBOX, STATIC_RGCTX, FETCH, CLASS_INIT, RESOLVER, FUNCTION, KINDS };
enum { CAPACITY = 2048, ADDRESS = 0x10000000, GOT_DISTANCE = 0x10000, UNTOUCHED = 0xa5 };

struct trial {
    tramp_site site;
    tramp_layout layout;
    tramp_stub stub;
    uint8_t bytes[CAPACITY];
    unsigned flushes;
    tramp_addr last_mark;
};

static void flush(void *context, tramp_addr address, size_t size)
{
    struct trial *trial = context;
    trial->flushes++;
    CHECK_EQUAL(address, trial->site.address);
    CHECK_EQUAL(size, trial->stub.size);
}

static void mark(void *context, tramp_addr instruction, const char *file, unsigned line)
{
    struct trial *trial = context;
    CHECK(instruction >= trial->last_mark && line > 0, "marks go backwards");
    CHECK_CONTAINS(file, "emit/stubs/");
    trial->last_mark = instruction;
}

/* Register 9 is neither the stack pointer nor a scratch register on any target. */
static void prepare(struct trial *trial, const char *target)
{
    const tramp_state_layout state = {.size = 64, .sp = 8, .pc = 16};
    *trial =
        (struct trial){.layout = {.rgctx_register = 9, .vtable_register = 9, .initialized_mask = 1, .regs = state}};
    trial->layout.lmf = (tramp_lmf_layout){.state = state, .head = 24, .method = 32, .regs = TRAMP_ABSENT};
    trial->layout.checkpoint = TRAMP_CHECKPOINT_UNLINKED;
    trial->site =
        (tramp_site){tramp_target_find(target), trial->bytes, CAPACITY, ADDRESS, .flush = flush, .context = trial};
    memset(trial->bytes, UNTOUCHED, CAPACITY);
}

/* `value` serves as every address and every constant. */
static bool emit(struct trial *trial, enum kind kind, uint64_t value)
{
    const tramp_site *site = &trial->site;
    const tramp_layout *layout = &trial->layout;
    tramp_stub *stub = &trial->stub;
    tramp_function function = {value, value, value};
    tramp_generic type = {false, false, true, true, TRAMP_NO_REG, function, function, function, value};
    switch (kind) {
    case GENERIC:
        return tramp_emit_generic(site, layout, &type, stub);
    case SPECIFIC:
        return tramp_emit_specific(site, layout, value, value, stub);
    case UNBOX:
        return tramp_emit_unbox(site, layout, function, stub);
    case STATIC_RGCTX:
        return tramp_emit_static_rgctx(site, layout, value, function, stub);
    case FETCH:
        return tramp_emit_rgctx_fetch(site, layout, 200000, value, stub);
    case CLASS_INIT:
        return tramp_emit_class_init(site, layout, value, stub);
    case RESOLVER:
        return tramp_emit_resolver(site, function, true, stub);
    default:
        return tramp_emit_function(site, function, stub);
    }
}

static void for_each_stub(void (*test)(struct trial *trial, const char *target, enum kind kind))
{
    for (size_t i = 0; i < TRAMP_LENGTH(target_names); i++) {
        for (enum kind kind = GENERIC; kind < KINDS; kind++) {
            struct trial trial;
            prepare(&trial, target_names[i]);
            if (CHECK(emit(&trial, kind, ADDRESS + 0x1000), "%s, stub %d: %s", target_names[i], kind, trial.stub.error))
                test(&trial, target_names[i], kind);
        }
    }
}

#define STUB_TEST(name)                                                               \
    static void name##_once(struct trial *trial, const char *target, enum kind kind); \
    TEST(name)                                                                        \
    {                                                                                 \
        for_each_stub(name##_once);                                                   \
    }                                                                                 \
    static void name##_once(struct trial *trial, const char *target, enum kind kind)

STUB_TEST(the_reserved_size_holds_whatever_the_addresses)
{
    static const uint64_t values[] = {0,           0x7ff8,         0x8ffffff8,         0xfffffff8,
                                      0x110000000, 0x7654ba98fedc, 0x89abcdef8765a328, 0xfffffffffffffff8};
    size_t reserved = trial->stub.reserved;
    for (size_t i = 0; i < TRAMP_LENGTH(values); i++) {
        bool fits = tramp_target_word_size(trial->site.target) == 8 || values[i] <= UINT32_MAX;
        CHECK(emit(trial, kind, values[i]) == fits, "%s, stub %d, value %zu: %s", target, kind, i, trial->stub.error);
        if (fits)
            CHECK(trial->stub.size <= reserved && trial->stub.reserved == reserved,
                  "%s, stub %d: %zu bytes of %zu, not %zu", target, kind, trial->stub.size, trial->stub.reserved,
                  reserved);
    }
}

STUB_TEST(a_short_buffer_is_refused_and_never_overrun)
{
    size_t size = trial->stub.size;
    for (size_t capacity = 0; capacity <= size; capacity++) {
        prepare(trial, target);
        trial->site.capacity = capacity;
        CHECK_EQUAL(emit(trial, kind, ADDRESS + 0x1000), capacity == size);
        CHECK_EQUAL(trial->flushes, capacity == size);
        CHECK_EQUAL(trial->bytes[capacity], UNTOUCHED);
        if (capacity < size)
            CHECK_CONTAINS(trial->stub.error, "is full");
    }
}

STUB_TEST(marks_name_the_stubs_lines_and_change_no_byte)
{
    struct trial marked;
    prepare(&marked, target);
    marked.site.mark = mark;
    REQUIRE(emit(&marked, kind, ADDRESS + 0x1000));
    CHECK(marked.last_mark >= marked.stub.function.entry, "%s, stub %d has no marks", target, kind);
    CHECK(memcmp(marked.bytes, trial->bytes, trial->stub.size) == 0, "%s, stub %d changed", target, kind);
}

/* A specific trampoline's argument stays in its code, and an ELFv1 descriptor is data. */
STUB_TEST(aot_code_is_the_same_at_any_address_and_for_any_callee)
{
    struct trial moved;
    prepare(&moved, target);
    moved.site.address += 0x1230000;
    moved.site.got = moved.site.address + GOT_DISTANCE;
    trial->site.got = ADDRESS + GOT_DISTANCE;
    REQUIRE(emit(trial, kind, 0x1000) && emit(&moved, kind, kind == SPECIFIC ? 0x1000 : 0x87654320));
    size_t start = trial->stub.code - ADDRESS;
    CHECK(memcmp(moved.bytes + start, trial->bytes + start, trial->stub.size - start) == 0, "%s, stub %d", target,
          kind);
    CHECK_EQUAL(trial->stub.references[0].slot, trial->site.got);
    CHECK_EQUAL(trial->stub.references[0].value, 0x1000);
}

static void check_refused(struct trial *trial, enum kind kind, const char *why)
{
    CHECK(!emit(trial, kind, 0x1000), "no '%s'", why);
    CHECK_CONTAINS(trial->stub.error, why);
    prepare(trial, "x86_64");
}

TEST(a_senseless_layout_is_refused_with_its_cause)
{
    struct trial trial;
    prepare(&trial, "x86_64");
    trial.layout.lmf.head = 60;
    check_refused(&trial, GENERIC, "lmf.head at offset 60 lies outside the structure's 64 bytes");
    trial.layout.lmf.method = 12;
    check_refused(&trial, GENERIC, "lmf.method overlaps lmf.sp");
    trial.layout.lmf.at_caller_sp = true;
    check_refused(&trial, GENERIC, "the return address lies");
    trial.layout.regs.size = INT32_MAX;
    check_refused(&trial, GENERIC, "a frame cannot hold");
    trial.layout.rgctx_register = tramp_register_find(trial.site.target, "rsp");
    check_refused(&trial, STATIC_RGCTX, "rsp cannot be the rgctx register");
    trial.layout.vtable_register = tramp_register_find(trial.site.target, "x19");
    check_refused(&trial, FETCH, "the vtable register is no integer register of x86_64");
    trial.layout.initialized_mask = 0;
    check_refused(&trial, CLASS_INIT, "flag is empty");
    trial.site.got = UINT64_C(1) << 40;
    check_refused(&trial, UNBOX, "does not fit 32 signed bits");
    trial.site.target = tramp_target_find("vax");
    check_refused(&trial, UNBOX, "no target");
}
