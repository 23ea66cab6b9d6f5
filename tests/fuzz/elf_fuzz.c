/* Linked ELF files and object files. */
#include "tests/fuzz/fuzz.h"

#include "corpus/files/elf.h"
#include "tests/unit/files_promises.h"

void fuzz_start(tramp_arena *arena)
{
    (void)arena;
    fuzz_shell("echo '.globl f; f: .cfi_startproc; call g@PLT; .cfi_endproc; .data; .quad f, .' | "
               "x86_64-linux-gnu-as -o corpus/object && x86_64-linux-gnu-ld -shared -z ibt -z noseparate-code "
               "-z norelro -z max-page-size=16 -z common-page-size=16 -o corpus/shared corpus/object");
}

void fuzz_one(tramp_input *input)
{
    tramp_elf elf;
    tramp_subject subject;
    bool read = tramp_elf_open(input, &elf) && tramp_program_read(&elf, NULL, &(tramp_file_options){0}, &subject);
    fuzz_fail_on(broken_promise(read, input->error, &subject));
}
