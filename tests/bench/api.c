/* What a call of the public API costs: with a checker that is kept, and with a new one for each stub. */
#include "tests/bench/bench.h"
#include "trampcheck.h"

#include <stdio.h>

enum { KEPT_CALLS = 500, NEW_CALLS = 20 };

static void check_unbox(tramp_checker *checker)
{
    static const uint8_t code[] = {0x00, 0x40, 0x00, 0x91, 0xff, 0x03, 0x00, 0x14}; /* add x0, x0, #16; b .+0xffc */
    tramp_query query = {.bytes = code,
                         .size = sizeof code,
                         .address = 0x10000,
                         .target = "aarch64",
                         .oracle = "mono/unbox",
                         .profile = "mono-6.8",
                         .bind = (const char *[]){"target=0x11000", NULL}};
    if (tramp_check(checker, &query) != TRAMP_CHECK_PASSED)
        bench_give_up("api", tramp_check_text(checker));
}

static double with_one_checker(void *checker)
{
    for (int i = 0; i < KEPT_CALLS; i++)
        check_unbox(checker);
    return KEPT_CALLS;
}

static double with_new_checkers(void *unused)
{
    (void)unused;
    for (int i = 0; i < NEW_CALLS; i++) {
        tramp_checker *checker = tramp_checker_open();
        check_unbox(checker);
        tramp_checker_close(checker);
    }
    return NEW_CALLS;
}

void bench_api(void)
{
    bench_side kept = {with_one_checker, tramp_checker_open(), 0};
    bench_side fresh = {with_new_checkers, NULL, 0};
    bench_compare(&kept, &fresh);
    tramp_checker_close(kept.context);
    printf("tramp_check on an unbox stub: %.2f ms with a kept checker, %.2f ms with a new one (%.1f times)\n",
           1e3 / kept.rate, 1e3 / fresh.rate, kept.rate / fresh.rate);
}
