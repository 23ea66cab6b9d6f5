/* Checks a stub with ever more address space to spare, and prints each conclusion. A checker serves throughout. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <trampcheck.h>
#include <unistd.h>

static rlim_t space_in_use(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        abort();
    fclose(file);
    return strtoull(line, NULL, 10) * (rlim_t)getpagesize();
}

int main(void)
{
    static const uint8_t ret[] = {0xc3};
    tramp_query query = {.bytes = ret, .size = sizeof ret, .target = "x86_64", .oracle = "abi/function"};
    tramp_checker *checker = tramp_checker_open();
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    for (rlim_t spare = 0; spare < (rlim_t)2 << 30; spare += spare / 8 + 4096) {
        setrlimit(RLIMIT_AS, &(struct rlimit){space_in_use() + spare, limit.rlim_max});
        tramp_conclusion conclusion = tramp_check(checker, &query);
        const char *text = tramp_check_text(checker);
        tramp_check_json(checker);
        setrlimit(RLIMIT_AS, &limit);
        printf("%d %s\f", conclusion, text);
    }
    printf("%d", tramp_check(checker, &query));
    tramp_checker_close(checker);
    return 0;
}
