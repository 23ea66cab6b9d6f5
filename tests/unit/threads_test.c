/* Checkers in several threads. `make test-threads` runs this under Helgrind. */
#include "base/arena.h"
#include "corpus/builtin.h"
#include "tests/unit/unit.h"
#include "trampcheck.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Gives the reports of a passing sweep on each of four targets, and of a failure. */
static void *check_several(void *reports)
{
    static const char *const targets[] = {"x86_64", "aarch64", "s390x", "ppc64"};
    static const uint8_t clears_rbx[] = {0x31, 0xdb, 0xc3}; /* xor ebx, ebx; ret */
    tramp_checker *checker = tramp_checker_open();
    for (size_t i = 0; i <= TRAMP_COUNT(targets); i++) {
        tramp_query query = {
            .bytes = clears_rbx, .size = sizeof clears_rbx, .target = "amd64", .oracle = "abi/function"};
        if (i < TRAMP_COUNT(targets))
            query = (tramp_query){.provider = &tramp_builtin_provider,
                                  .target = targets[i],
                                  .oracle = "abi/resolver",
                                  .pattern = "form=jit"};
        tramp_check(checker, &query);
        ((char **)reports)[i] = strdup(tramp_check_json(checker));
    }
    tramp_checker_close(checker);
    return NULL;
}

TEST(two_threads_get_what_one_gets)
{
    char *reports[3][5] = {0};
    pthread_t threads[2];
    for (size_t i = 0; i < TRAMP_COUNT(threads); i++)
        REQUIRE(pthread_create(&threads[i], NULL, check_several, reports[i]) == 0);
    for (size_t i = 0; i < TRAMP_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    check_several(reports[2]);
    for (size_t i = 0; i < TRAMP_COUNT(reports[0]); i++) {
        CHECK_CONTAINS(reports[2][i], i + 1 < TRAMP_COUNT(reports[0]) ? "\"fail\":0," : "\"fail\":1,");
        CHECK(strcmp(reports[0][i], reports[2][i]) == 0 && strcmp(reports[1][i], reports[2][i]) == 0, "report %zu", i);
        for (size_t j = 0; j < TRAMP_COUNT(reports); j++)
            free(reports[j][i]);
    }
}
