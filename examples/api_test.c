/*
 * A CUnit test of two AArch64 stubs, such as a JIT's own test suite would have. It runs on any host:
 *
 *     cc api_test.c -o api_test $(pkg-config --cflags --libs trampcheck cunit) && ./api_test
 */
#include <CUnit/Basic.h>
#include <stdio.h>
#include <trampcheck.h>

static tramp_checker *checker;

/* Your emitter's output goes here. The bytes are at 0x10000, and the method that they jump to at 0x11000. */
static tramp_conclusion check_unbox(const uint8_t *code, size_t size)
{
    tramp_query query = {.bytes = code,
                         .size = size,
                         .address = 0x10000,
                         .target = "aarch64",
                         .oracle = "mono/unbox",
                         .profile = "mono-6.8",
                         .bind = (const char *[]){"target=0x11000", NULL}};
    return tramp_check(checker, &query);
}

static void the_unbox_stub_keeps_its_contract(void)
{
    static const uint8_t code[] = {
        0x00, 0x40, 0x00, 0x91, /* add x0, x0, #16 */
        0xff, 0x03, 0x00, 0x14, /* b 0x11000 */
    };
    if (check_unbox(code, sizeof code) != TRAMP_CHECK_PASSED) {
        fputs(tramp_check_text(checker), stderr);
        CU_FAIL("the stub breaks mono/unbox");
    }
}

static void an_addition_of_32_bits_is_caught(void)
{
    static const uint8_t code[] = {
        0x00, 0x40, 0x00, 0x11, /* add w0, w0, #16 */
        0xff, 0x03, 0x00, 0x14, /* b 0x11000 */
    };
    CU_ASSERT_EQUAL_FATAL(check_unbox(code, sizeof code), TRAMP_CHECK_FAILED)
    const tramp_case_result *result = tramp_check_case(checker, 0);
    CU_ASSERT_EQUAL_FATAL(result->conclusion, TRAMP_CHECK_FAILED)
    CU_ASSERT_STRING_EQUAL(result->findings[0].rule, "register")
    CU_ASSERT_STRING_EQUAL(result->findings[0].instruction, "add w0, w0, #0x10")
    CU_ASSERT_EQUAL(result->findings[0].pc, 0x10000)
}

int main(void)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    checker = tramp_checker_open();
    CU_pSuite suite = CU_add_suite("stubs", NULL, NULL);
    CU_ADD_TEST(suite, the_unbox_stub_keeps_its_contract);
    CU_ADD_TEST(suite, an_addition_of_32_bits_is_caught);
    bool failed = CU_basic_run_tests() != CUE_SUCCESS || CU_get_number_of_failures() > 0;
    tramp_checker_close(checker);
    CU_cleanup_registry();
    return failed;
}
