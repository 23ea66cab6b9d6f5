/* The public API. The stubs' bytes are from the architecture manuals. */
#include "base/json.h"
#include "corpus/builtin.h"
#include "tests/unit/unit.h"
#include "trampcheck.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint8_t returns[] = {0xc3};                /* ret */
static const uint8_t clears_rbx[] = {0x31, 0xdb, 0xc3}; /* xor ebx, ebx; ret */

static tramp_query function_of(const uint8_t *bytes, size_t size)
{
    return (tramp_query){.bytes = bytes, .size = size, .target = "amd64", .oracle = "abi/function"};
}

TEST(a_finding_names_its_instruction_and_outlives_the_query)
{
    tramp_checker *checker = tramp_checker_open();
    uint8_t *code = malloc(sizeof clears_rbx);
    tramp_query query = function_of(memcpy(code, clears_rbx, sizeof clears_rbx), sizeof clears_rbx);
    query.address = 0x400000;
    CHECK_EQUAL(tramp_check(checker, &query), TRAMP_CHECK_FAILED);
    free(code);
    const tramp_case_result *result = tramp_check_case(checker, 0);
    REQUIRE(result && result->finding_count == 1 && !tramp_check_case(checker, 1));
    CHECK_CONTAINS(result->findings[0].place, "rbx");
    CHECK_CONTAINS(result->findings[0].instruction, "xor ebx, ebx");
    CHECK_EQUAL(result->findings[0].pc, 0x400000);
    CHECK_CONTAINS(tramp_check_text(checker), "1 case: 0 pass, 1 fail");

    tramp_arena arena = {0};
    const char *json = tramp_check_json(checker);
    const cJSON *report = tramp_json_parse(&arena, "report", json, strlen(json), &(tramp_error){0});
    CHECK_EQUAL(cJSON_GetNumberValue(tramp_json_get(tramp_json_get(report, "summary"), "fail")) == 1, true);
    tramp_arena_clear(&arena);
    tramp_checker_close(checker);
}

TEST(a_check_does_not_depend_on_the_one_before)
{
    tramp_checker *warm = tramp_checker_open();
    tramp_query queries[] = {function_of(returns, sizeof returns),
                             function_of(clears_rbx, sizeof clears_rbx),
                             function_of(clears_rbx, sizeof clears_rbx),
                             {.provider = &tramp_builtin_provider, .target = "s390x", .oracle = "abi/resolver"},
                             function_of(returns, sizeof returns)};
    const bool fails[TRAMP_COUNT(queries)] = {false, true, true};
    queries[2].seed = 7;
    for (size_t i = 0; i < TRAMP_COUNT(queries); i++) {
        tramp_checker *fresh = tramp_checker_open();
        CHECK_EQUAL(tramp_check(warm, &queries[i]), fails[i] ? TRAMP_CHECK_FAILED : TRAMP_CHECK_PASSED);
        tramp_check(fresh, &queries[i]);
        CHECK(strcmp(tramp_check_json(warm), tramp_check_json(fresh)) == 0, "query %zu differs", i);
        tramp_checker_close(fresh);
    }
    tramp_checker_close(warm);
}

TEST(a_subject_says_what_its_stubs_are)
{
    tramp_segment segment = {0x10000, sizeof returns, returns, sizeof returns, TRAMP_READ | TRAMP_EXECUTE};
    tramp_symbol stub = {.name = "f", .start = 0x10000, .size = 1, .function.entry = 0x10000, .oracle = "abi/function"};
    tramp_subject subject = {
        .target = "x86_64", .segments = &segment, .segment_count = 1, .symbols = &stub, .symbol_count = 1};
    tramp_checker *checker = tramp_checker_open();
    CHECK_EQUAL(tramp_check(checker, &(tramp_query){.subject = &subject}), TRAMP_CHECK_PASSED);
    CHECK_EQUAL(tramp_check(checker, &(tramp_query){.subject = &subject, .require = (const char *[]){"unwind", NULL}}),
                TRAMP_CHECK_FAILED);
    stub.function.entry = 0;
    CHECK_EQUAL(tramp_check(checker, &(tramp_query){.subject = &subject}), TRAMP_CHECK_ERROR);
    CHECK_CONTAINS(tramp_check_text(checker), "function.entry");
    tramp_checker_close(checker);
}

TEST(a_file_is_read_as_the_command_reads_it)
{
    char path[] = "/tmp/trampcheck-XXXXXX.hex";
    int file = mkstemps(path, (int)strlen(".hex"));
    REQUIRE(file >= 0 && write(file, "31 db c3", 8) == 8 && close(file) == 0);
    tramp_checker *checker = tramp_checker_open();
    tramp_query query = {.file = path, .target = "x86_64", .oracle = "abi/function"};
    CHECK_EQUAL(tramp_check(checker, &query), TRAMP_CHECK_FAILED);
    unlink(path);
    CHECK_CONTAINS(tramp_check_text(checker), "xor ebx, ebx");
    tramp_checker_close(checker);
}

TEST(bad_input_is_an_error_with_no_results)
{
    const struct {
        tramp_query query;
        const char *message;
    } rows[] = {
        {{0}, "exactly one of"},
        {{.bytes = returns}, "size"},
        {{.bytes = returns, .size = 1, .target = "x86_46", .oracle = "abi/function"}, "did you mean 'x86_64'"},
        {{.bytes = returns, .size = 1, .target = "x86_64", .oracle = "abi/resolver"}, "role 'helper'"},
        {{.file = "no such file.elf"}, "no such file.elf"},
        {{.provider = &tramp_builtin_provider, .target = "x86_64", .pattern = "no-such-case"}, "no-such-case"},
    };
    tramp_checker *checker = tramp_checker_open();
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        CHECK_EQUAL(tramp_check(checker, &rows[i].query), TRAMP_CHECK_ERROR);
        CHECK_CONTAINS(tramp_check_text(checker), rows[i].message);
        CHECK(!tramp_check_case(checker, 0) && !tramp_check_json(checker), "row %zu has results", i);
    }
    tramp_checker_close(checker);
    CHECK_EQUAL(tramp_check(NULL, &rows[0].query), TRAMP_CHECK_ERROR);
    CHECK_CONTAINS(tramp_check_text(NULL), "out of memory");
}

static tramp_outcome make_greedily(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                                   const char **reason)
{
    (void)subject;
    (void)reason;
    request->allocate(request, *(const size_t *)provider->context);
    return TRAMP_MISSING;
}

TEST(a_checker_goes_on_after_memory_ran_out)
{
    size_t size = SIZE_MAX;
    tramp_provider greedy = {.name = "greedy", .make = make_greedily, .context = &size, .targets = "ppc32"};
    tramp_query query = {.provider = &greedy, .oracle = "abi/function"};
    tramp_checker *checker = tramp_checker_open();
    CHECK_EQUAL(tramp_check(checker, &query), TRAMP_CHECK_ERROR);
    CHECK_CONTAINS(tramp_check_text(checker), "out of memory");
    size = 1;
    CHECK_EQUAL(tramp_check(checker, &query), TRAMP_CHECK_INCOMPLETE);
    CHECK_CONTAINS(tramp_check_case(checker, 0)->reason, "greedy does not provide abi/function");
    tramp_checker_close(checker);
}
