/* Hex text, plain and as a listing, for a target of each byte order. */
#include "tests/fuzz/fuzz.h"

#include "corpus/files/readers.h"
#include "tests/unit/files_promises.h"

void fuzz_start(tramp_arena *arena)
{
    (void)arena;
    fuzz_seed_text("48 89 E5 # mov\r\n0f05 /* syscall */ d503201f // nop\n");
    fuzz_seed_text("code = b'\\x48\\x89' \"\\xe5\";");
    fuzz_seed_text("#include <stdint.h>\nuint8_t a[3] = {0x48, 137, 0xe5};\nunsigned int a_len = 3;\n");
    fuzz_seed_text("a: file format elf\n00 <f>:\n 0:\t48 89 e5 \tmov %rsp,%rbp\n 3:\td503201f \tnop\n\t...\n");
    fuzz_seed_text("(gdb) x/2xw f\n=> 0x400000 <f+0>:\t0xd503201f\t0xd65f03c0\n");
    fuzz_seed_text("00000000: 4889 e5  H..\n00000003  0f 05  c3  |...|\n00000006\n");
}

static void read_for(const tramp_input *input, const tramp_machine *machine)
{
    tramp_segment code = {0};
    size_t size = 0;
    input->error->failed = false;
    bool read = tramp_is_listing(input) ? tramp_listing_parse(input, machine, &code)
                                        : tramp_hex_parse(input, machine->big_endian, &code.bytes, &size);
    fuzz_fail_on(broken_promise(read, input->error, &(tramp_subject){0}));
    fuzz_fail_on(code.size + size > tramp_span_size(input->contents) / 2 + 1 ? "more bytes than the text spells"
                                                                             : NULL);
}

void fuzz_one(tramp_input *input)
{
    read_for(input, tramp_machine_named("s390x"));
    read_for(input, tramp_machine_named("aarch64"));
}
