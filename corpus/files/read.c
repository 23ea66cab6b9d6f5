/* Tells a file's format, checks that the options make sense for it, and calls its reader. */
#include "corpus/files/elf.h"

#include "base/bytes.h"

#include <inttypes.h>

/* A listing that starts below LOWEST_LINKED is of an object file or a shared one, not yet given its place. */
enum { RAW_BASE = 0x10000000, LOWEST_LINKED = 0x10000 };
enum option { BASE = 1, PERF_MAP = 2, SYMBOLS = 4 };

static bool allow_options(const tramp_input *input, const tramp_file_options *options, const char *format,
                          unsigned allowed)
{
    if (options->perf_map && !(allowed & PERF_MAP))
        return TRAMP_FAIL_IN(input, "--perf-map goes with a core, and this is %s", format);
    if (options->symbols && !(allowed & SYMBOLS))
        return TRAMP_FAIL_IN(input, "--symbols goes with a core or a stripped program, and this is %s", format);
    if (options->has_base && !(allowed & BASE))
        return TRAMP_FAIL_IN(input, "--base does not apply to %s, which has its own addresses", format);
    return true;
}

static bool check_elf_options(const tramp_elf *elf, const tramp_file_options *options)
{
    const tramp_input *input = &elf->input;
    switch (elf->header.e_type) {
    case ET_REL:
        return allow_options(input, options, "an object file", BASE);
    case ET_EXEC:
    case ET_DYN:
        return allow_options(input, options, "a linked ELF file", BASE | SYMBOLS);
    case ET_CORE:
        return allow_options(input, options, "a core", PERF_MAP | SYMBOLS) &&
               (options->perf_map ||
                TRAMP_FAIL_IN(input, "a core needs --perf-map FILE, which says where its stubs are"));
    default:
        return TRAMP_FAIL_IN(input, "the ELF header is damaged: it has the unknown type %u", elf->header.e_type);
    }
}

static bool open_symbols(const tramp_elf *elf, const char *path, tramp_elf *symbols)
{
    if (!tramp_elf_open_path(elf->input.arena, path, symbols, elf->input.error))
        return false;
    if (symbols->header.e_type != ET_EXEC && symbols->header.e_type != ET_DYN)
        return TRAMP_FAIL_IN(&symbols->input, "--symbols takes a linked program or its debug file");
    return strcmp(symbols->machine->target, elf->machine->target) == 0 ||
           TRAMP_FAIL_IN(&symbols->input, "these symbols are for %s, but %s is for %s", symbols->machine->target,
                         elf->input.path, elf->machine->target);
}

static bool read_elf(const tramp_input *input, const tramp_file_options *options, tramp_subject *subject)
{
    tramp_elf elf;
    tramp_elf symbol_file;
    tramp_elf *symbols = options->symbols ? &symbol_file : NULL;
    if (!tramp_elf_open(input, &elf) || !check_elf_options(&elf, options) ||
        (symbols && !open_symbols(&elf, options->symbols, symbols)))
        return false;
    if (elf.header.e_type != ET_CORE)
        return tramp_program_read(&elf, symbols, options, subject);
    tramp_input perf_map;
    return tramp_input_open(input->arena, options->perf_map, &perf_map, input->error) &&
           tramp_input_decode(&perf_map) && tramp_core_read(&elf, &perf_map, symbols, subject);
}

static bool read_hex(const tramp_input *input, const tramp_machine *machine, tramp_segment *code)
{
    if (tramp_is_listing(input))
        return tramp_listing_parse(input, machine, code);
    size_t size = 0;
    bool parsed = tramp_hex_parse(input, machine && machine->big_endian, &code->bytes, &size);
    code->size = size;
    return parsed;
}

static bool read_bytes(const tramp_input *input, const tramp_file_options *options, bool hex, tramp_subject *subject)
{
    const tramp_machine *machine = options->target ? tramp_machine_named(options->target) : NULL;
    tramp_segment *code = TRAMP_NEW(input->arena, tramp_segment, 1);
    *code = (tramp_segment){.bytes = (const uint8_t *)input->contents.at, .size = tramp_span_size(input->contents)};
    if (!allow_options(input, options, hex ? "hex text" : "raw bytes", BASE) ||
        (hex && !read_hex(input, machine, code)))
        return false;
    if (!code->size)
        return TRAMP_FAIL_IN(input, "it holds no bytes");
    tramp_addr base = options->has_base ? options->base : code->address >= LOWEST_LINKED ? code->address : RAW_BASE;
    unsigned bits = machine ? 8 * machine->word_size : 64;
    if (base > tramp_low_bits(bits) - code->size)
        return TRAMP_FAIL_IN(input, "at --base 0x%" PRIx64 " it does not fit in a %u-bit address space", base, bits);
    *code = (tramp_segment){base, code->size, code->bytes, code->size, TRAMP_READ | TRAMP_EXECUTE};
    tramp_symbols symbols = {0};
    tramp_symbols_add(input->arena, &symbols, TRAMP_SYMBOL_STUB, "stub", (tramp_range){base, code->size});
    *subject = (tramp_subject){.segments = code, .segment_count = 1, .symbols = symbols.items, .symbol_count = 1};
    return true;
}

bool tramp_subject_of_bytes(tramp_arena *arena, const tramp_file_options *options, const void *bytes, size_t size,
                            tramp_subject *subject, tramp_error *error)
{
    tramp_input input = {
        .arena = arena, .error = error, .path = options->path, .contents = {bytes, (const char *)bytes + size}};
    return read_bytes(&input, options, false, subject);
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool tramp_subject_read(tramp_arena *arena, const tramp_file_options *options, tramp_subject *subject,
                        tramp_error *error)
{
    tramp_input input;
    if (!tramp_input_open(arena, options->path, &input, error))
        return false;
    if (tramp_input_is_elf(&input))
        return read_elf(&input, options, subject);
    bool raw = has_extension(options->path, ".bin");
    if (!raw && !tramp_input_decode(&input))
        return false;
    if (tramp_is_dump(&input))
        return allow_options(&input, options, "a stub dump", 0) && tramp_dump_parse(&input, subject);
    if (raw || has_extension(options->path, ".hex"))
        return read_bytes(&input, options, !raw, subject);
    return TRAMP_FAIL_IN(&input,
                         "%s; expected an ELF file or core, a stub dump (whose first line is '%s %d'), raw bytes in a "
                         "file named *.bin, or hex text in one named *.hex",
                         tramp_span_size(input.contents) ? "its format is not known" : "it is empty",
                         TRAMP_DUMP_KEYWORD, TRAMP_DUMP_FORMAT);
}
