/* Perf maps. */
#include "tests/fuzz/fuzz.h"

#include "corpus/files/readers.h"
#include "tests/unit/files_promises.h"

void fuzz_start(tramp_arena *arena)
{
    (void)arena;
    fuzz_seed_text("40001000 257 generic_trampoline_jit\n40003000 10 (null)\n40004000 8 cut");
    fuzz_seed_text("\xef\xbb\xbf\r\n0x00007F0000002000 0x1A\tobject:Alloc (intptr)\r\nfffffffffffffff0 f last\r\n");
    fuzz_shell("echo 10 8 name | iconv -t UTF-16 > corpus/wide");
}

void fuzz_one(tramp_input *input)
{
    tramp_symbols symbols = {0};
    bool read = tramp_input_decode(input) && tramp_perf_map_parse(input, &symbols);
    fuzz_fail_on(
        broken_promise(read, input->error, &(tramp_subject){.symbols = symbols.items, .symbol_count = symbols.count}));
    for (size_t i = 0; i < symbols.count; i++)
        fuzz_fail_on(symbols.items[i].start + symbols.items[i].size < symbols.items[i].start ? "a range wraps" : NULL);
}
