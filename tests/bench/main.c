/* Usage: bench rounds [TARGET] | bench encoders | bench api */
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TURNS = 7 };

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void bench_compare(bench_side *ours, bench_side *theirs)
{
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        bench_side *side = turn % 2 ? theirs : ours;
        double start = seconds();
        double done = side->work(side->context);
        double rate = done / (seconds() - start);
        side->rate = rate > side->rate ? rate : side->rate;
    }
}

void bench_give_up(const char *what, const char *why)
{
    fprintf(stderr, "bench: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "rounds") == 0)
        bench_rounds(words[2]);
    else if (count == 2 && strcmp(words[1], "encoders") == 0)
        bench_encoders();
    else if (count == 2 && strcmp(words[1], "api") == 0)
        bench_api();
    else
        bench_give_up("usage", "bench rounds [TARGET] | bench encoders | bench api");
    return EXIT_SUCCESS;
}
