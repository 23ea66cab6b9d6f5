/* Runs the CUnit suites: all, or those whose file name holds one of the arguments. */
#include "tests/unit/unit.h"

#include <CUnit/Basic.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct registered {
    const char *file;
    const char *name;
    void (*test)(void);
} tests[2048];
static size_t test_count;

void unit_register(const char *file, const char *name, void (*test)(void))
{
    if (test_count == sizeof tests / sizeof tests[0])
        abort();
    tests[test_count++] = (struct registered){file, name, test};
}

bool unit_check(bool holds, const char *file, unsigned line, const char *format, ...)
{
    char message[2048] = "";
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
    }
    CU_assertImplementation(holds, line, message, file, "", CU_FALSE);
    return holds;
}

bool unit_equal(uint64_t actual, uint64_t expected, const char *file, unsigned line, const char *what)
{
    return unit_check(actual == expected, file, line, "%s is 0x%" PRIx64 ", not 0x%" PRIx64, what, actual, expected);
}

bool unit_contains(const char *text, const char *part, const char *file, unsigned line)
{
    return unit_check(text && strstr(text, part), file, line, "'%s' is not in '%s'", part, text ? text : "(null)");
}

static bool chosen(const char *file, int count, char **filters)
{
    for (int i = 0; i < count; i++)
        if (strstr(file, filters[i]))
            return true;
    return count == 0;
}

int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    for (size_t i = 0; i < test_count; i++) {
        if (!chosen(tests[i].file, argc - 1, argv + 1))
            continue;
        CU_pSuite suite = CU_get_suite(tests[i].file);
        CU_add_test(suite ? suite : CU_add_suite(tests[i].file, NULL, NULL), tests[i].name, tests[i].test);
    }
    CU_basic_run_tests();
    unsigned run = CU_get_number_of_tests_run();
    unsigned failed = CU_get_number_of_tests_failed();
    CU_cleanup_registry();
    printf("unit: %u passed, %u failed\n", run - failed, failed);
    return run && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* Unicorn 2.0.1 loses the TLB of each sparc64 CPU. An engine that is left open still shows, by its own memory. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libunicorn.so";
}
#endif
