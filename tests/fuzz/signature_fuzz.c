/* Signature text: it is refused at a column within it, or every target has a stub and a model for it. */
#include "tests/fuzz/fuzz.h"

#include "oracles/passing/generate.h"
#include "tests/unit/signature_promises.h"

void fuzz_start(tramp_arena *arena)
{
    fuzz_seed_text("new string(this, ref {enum:u8, void *}, object, char **, uint, float)");
    fuzz_seed_text("{u8[100]}({{f32, i8}[60]}, double, ...)");
    for (unsigned i = 0; i < 20; i++)
        fuzz_seed_text(tramp_generate_signature(arena, 1, i).text);
}

void fuzz_one(tramp_input *input)
{
    const char *text = tramp_copy(input->arena, input->contents.at, tramp_span_size(input->contents));
    fuzz_fail_on(broken_signature_promise(input->arena, text));
}
