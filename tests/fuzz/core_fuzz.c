/* A core's headers and notes, beside a fixed perf map and symbol file. */
#include "tests/fuzz/fuzz.h"

#include "corpus/files/elf.h"
#include "tests/unit/files_promises.h"

enum { BIAS = 0x550000, STUB = 0x1000 };

typedef struct small_core {
    Elf64_Ehdr header;
    Elf64_Phdr programs[3];
    Elf64_Nhdr note;
    char owner[8];
    uint32_t vector[12]; /* three pairs of 64-bit words, which a note aligns to only four bytes */
    uint8_t code[16];
} small_core;

static tramp_elf symbols;

static bool read_core(const tramp_input *input, tramp_subject *subject)
{
    static const char map[] = "1004 8 stub\n";
    tramp_input perf_map = {"map", {map, map + strlen(map)}, input->arena, input->error};
    tramp_elf core;
    symbols.input.arena = input->arena;
    symbols.input.error = input->error;
    return tramp_elf_open(input, &core) && tramp_core_read(&core, &perf_map, &symbols, subject);
}

/* The seed's stub spans two segments. It is built in the host's byte order, so it is valid on a little-endian host. */
static void add_seed(tramp_arena *arena, tramp_error *error)
{
    const size_t note = offsetof(small_core, note);
    const size_t code = offsetof(small_core, code);
    small_core *core = TRAMP_NEW(arena, small_core, 1);
    *core =
        (small_core){.header = symbols.header,
                     .programs = {{.p_type = PT_NOTE, .p_offset = note, .p_filesz = code - note},
                                  {.p_type = PT_LOAD, .p_offset = code, .p_vaddr = STUB, .p_filesz = 8},
                                  {.p_type = PT_LOAD, .p_offset = code + 8, .p_vaddr = STUB + 8, .p_filesz = 8}},
                     .note = {sizeof "CORE", sizeof core->vector, NT_AUXV},
                     .owner = "CORE",
                     .vector = {AT_ENTRY, 0, (uint32_t)(BIAS + symbols.header.e_entry), 0, AT_PHDR, 0,
                                (uint32_t)(BIAS + symbols.header.e_phoff), 0, AT_PHNUM, 0, symbols.header.e_phnum, 0}};
    core->header.e_type = ET_CORE;
    core->header.e_phnum = TRAMP_COUNT(core->programs);
    core->header.e_shoff = core->header.e_shnum = core->header.e_shstrndx = 0;
    fuzz_seed(core, sizeof *core);
    tramp_subject subject;
    read_core(&(tramp_input){"seed", {(char *)core, (char *)(core + 1)}, arena, error}, &subject);
}

void fuzz_start(tramp_arena *arena)
{
    static tramp_error error;
    fuzz_shell("echo '.globl f; f: ret' | x86_64-linux-gnu-as -o symbols.o && "
               "x86_64-linux-gnu-ld -pie --build-id -e f -o symbols symbols.o");
    if (tramp_elf_open_path(arena, "symbols", &symbols, &error))
        add_seed(arena, &error);
    fuzz_fail_on(error.failed ? error.message : NULL);
}

void fuzz_one(tramp_input *input)
{
    tramp_subject subject;
    fuzz_fail_on(broken_promise(read_core(input, &subject), input->error, &subject));
}
