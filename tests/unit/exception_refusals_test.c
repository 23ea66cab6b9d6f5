/* The exception and dispatch emitters refuse what they could only get wrong. */
#include "emit/buffer.h"
#include "tests/unit/unit.h"

enum { CAPACITY = 2048, ADDRESS = 0x10000000 };

static uint8_t bytes[CAPACITY];
static tramp_stub stub;

static tramp_site site_on(const char *target)
{
    return (tramp_site){.target = tramp_target_find(target), .bytes = bytes, .capacity = CAPACITY, .address = ADDRESS};
}

static void refused(bool made, const char *reason)
{
    if (CHECK(!made, "made, although: %s", reason))
        CHECK_CONTAINS(stub.error, reason);
}

TEST(an_imt_thunk_needs_rising_keys_that_fit)
{
    tramp_site site = site_on("ppc32");
    tramp_layout layout = {.rgctx_register = 11, .vtable_register = TRAMP_NO_REG};
    tramp_imt_entry entries[] = {{.key = 8, .slot = ADDRESS}, {.key = 8, .slot = ADDRESS}};
    refused(tramp_emit_imt(&site, &layout, entries, 0, NULL, &stub), "at least one entry");
    refused(tramp_emit_imt(&site, &layout, entries, 2, NULL, &stub), "entry 1 is not above");
    entries[1].key = UINT64_C(1) << 32;
    refused(tramp_emit_imt(&site, &layout, entries, 2, NULL, &stub), "does not fit a word");
    site.got = ADDRESS;
    refused(tramp_emit_imt(&site, &layout, entries, 1, NULL, &stub), "no AOT form");
}

TEST(a_delegates_parameters_must_all_be_in_registers)
{
    tramp_site site = site_on("s390x");
    refused(tramp_emit_delegate_invoke(&site, NULL, &(tramp_delegate){16, TRAMP_ABSENT, 5}, &stub),
            "4 parameters at most");
}

TEST(a_context_cannot_hold_what_its_stubs_need)
{
    tramp_site site = site_on("aarch64");
    tramp_register_field field = {tramp_register_find(site.target, "x16"), 16};
    tramp_context_layout context = {{32, 0, 8, &field, 1}, TRAMP_ABSENT};
    refused(tramp_emit_restore_context(&site, &context, &stub), "x16 cannot be");
    field = (tramp_register_field){tramp_register_find(site.target, "x19"), 8};
    refused(tramp_emit_restore_context(&site, &context, &stub), "context.x19 overlaps context.pc");
    field.offset = 16;
    refused(tramp_emit_call_filter(&site, &context, &(tramp_handler_rules){0}, &stub), "x19 comes from the context");
    site = site_on("sparc64");
    refused(tramp_emit_restore_context(&site, &context, &stub), "come from its frame");
}

TEST(a_throw_helpers_arguments_must_be_within_reach)
{
    tramp_site site = site_on("aarch64");
    tramp_throw_helper helper = {.arguments = {{TRAMP_PASS_PC, 0}, {TRAMP_PASS_THROWN, 0}}};
    refused(tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_CALLER, &stub), "first argument");
    helper = (tramp_throw_helper){.arguments[8] = {TRAMP_PASS_PC, 0}};
    refused(tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_CALLER, &stub), "too many arguments");
    helper = (tramp_throw_helper){.arguments[0] = {TRAMP_PASS_ARRAY, TRAMP_THROW_ARRAYS}};
    refused(tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_CALLER, &stub), "no such array");
    helper = (tramp_throw_helper){.arguments[4] = {TRAMP_PASS_PC, 0}};
    refused(tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_INSTRUCTIONS, &stub), "cannot count back");
    site = site_on("s390x");
    refused(tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_CALLER, &stub), "r6 is an argument");
}
