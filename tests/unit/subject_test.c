/* Look-ups by address in a subject whose parts are in no order. */
#include "corpus/subject.h"
#include "corpus/symbol_map.h"
#include "tests/unit/unit.h"

#include <string.h>

static const tramp_segment segments[] = {
    {0x1004, 0x100, (const uint8_t *)"ef", 2, TRAMP_READ},
    {UINT64_MAX - 1, 2, (const uint8_t *)"yz", 2, TRAMP_READ},
    {0x1000, 4, (const uint8_t *)"abcd", 4, TRAMP_READ},
    {0, 4, NULL, 0, TRAMP_READ},
    {0x2000, 0x100, NULL, 0, TRAMP_READ},
};
static const tramp_symbol symbols[] = {
    {.name = "inner", .start = 0x1020, .size = 4},
    {.name = "alias", .start = 0x1010},
    {.name = "outer", .start = 0x1010, .size = 0x30},
    {.name = "label", .start = 0x1080},
    {.name = "within", .start = 0x1028},
    {.name = "short", .start = 0x2010, .size = 4},
    {.name = "helper", .start = 0x9000},
    {.name = "whole", .start = 0xa000, .size = 0x100},
    {.name = "head", .start = 0xa000, .size = 8},
    {.name = "twin", .start = 0xa000, .size = 8},
    {.name = "top", .start = UINT64_MAX - 1, .size = 2},
};
static const tramp_subject subject = {
    .segments = segments, .segment_count = 5, .symbols = symbols, .symbol_count = TRAMP_COUNT(symbols)};

TEST(bytes_run_across_segments_and_zero_fill_up_to_a_gap)
{
    uint8_t bytes[8];
    memset(bytes, '?', sizeof bytes);
    CHECK_EQUAL(tramp_subject_bytes(&subject, 0x1002, bytes, 6), 6);
    CHECK(memcmp(bytes, "cdef\0\0??", sizeof bytes) == 0, "the bytes differ");
    CHECK_EQUAL(tramp_subject_bytes(&subject, 0x1101, bytes, sizeof bytes), 3);
    CHECK_EQUAL(tramp_subject_bytes(&subject, 0xfff, bytes, sizeof bytes), 0);
    CHECK_EQUAL(tramp_subject_bytes(&subject, UINT64_MAX - 1, bytes, sizeof bytes), 2);
}

static const char *name_at(tramp_addr address)
{
    tramp_arena arena = {0};
    tramp_symbol_map map = tramp_symbol_map_of(&arena, &subject);
    const tramp_symbol *symbol = tramp_symbol_at(&map, &subject, address);
    tramp_arena_clear(&arena);
    return symbol ? symbol->name : "none";
}

TEST(an_address_takes_the_name_of_what_covers_it_or_of_the_last_label)
{
    CHECK_CONTAINS(name_at(0x100f), "none");
    CHECK_CONTAINS(name_at(0x1010), "outer");
    CHECK_CONTAINS(name_at(0x1023), "inner");
    CHECK_CONTAINS(name_at(0x1024), "outer");
    CHECK_CONTAINS(name_at(0x1030), "outer");
    CHECK_CONTAINS(name_at(0x1100), "label");
    CHECK_CONTAINS(name_at(0x2000), "none");
    CHECK_CONTAINS(name_at(0x2014), "none");
    CHECK_CONTAINS(name_at(0x9000), "helper");
    CHECK_CONTAINS(name_at(0x9001), "none");
    CHECK_CONTAINS(name_at(0xa007), "head");
    CHECK_CONTAINS(name_at(0xa008), "whole");
    CHECK_CONTAINS(name_at(0xa100), "none");
    CHECK_CONTAINS(name_at(UINT64_MAX), "top");
}
