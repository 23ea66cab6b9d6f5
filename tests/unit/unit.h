/* Tests register themselves with CUnit. A file is a suite. */
#ifndef TRAMP_TESTS_UNIT_H
#define TRAMP_TESTS_UNIT_H

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stdint.h>

void unit_register(const char *file, const char *name, void (*test)(void));
bool unit_check(bool holds, const char *file, unsigned line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool unit_equal(uint64_t actual, uint64_t expected, const char *file, unsigned line, const char *what);
bool unit_contains(const char *text, const char *part, const char *file, unsigned line);

#define TEST(name)                                                 \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        unit_register(__FILE__, #name, name);                      \
    }                                                              \
    static void name(void)

/* Each is true if it held, and says the values if it did not. */
#define CHECK(holds, ...) unit_check(holds, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_EQUAL(actual, expected) unit_equal((uint64_t)(actual), (uint64_t)(expected), __FILE__, __LINE__, #actual)
#define CHECK_CONTAINS(text, part) unit_contains(text, part, __FILE__, __LINE__)

/* Leaves the test, or its helper, unless the condition holds. */
#define REQUIRE(holds)                   \
    do {                                 \
        bool held = (holds);             \
        (void)CHECK(held, "%s", #holds); \
        if (!held)                       \
            return;                      \
    } while (0)

#endif
