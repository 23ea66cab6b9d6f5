/* trampcheck emit */
#include "base/text.h"
#include "cli/output.h"
#include "cli/provider.h"
#include "corpus/files.h"
#include "corpus/subject.h"

#include <inttypes.h>
#include <string.h>

enum { HEX_BYTES_A_LINE = 16, BYTES_COLUMN = 20, TEXT_COLUMN = 40 };

struct stub {
    const tramp_case_name *name;
    tramp_subject subject;
    tramp_addr address;
    uint8_t *bytes;
    size_t size;
};

static bool make_stub(tramp_arena *arena, const tramp_plan *plan, size_t index, struct stub *stub, tramp_error *error)
{
    stub->name = tramp_plan_case(plan, index);
    if (!tramp_plan_subject(plan, index, arena, &stub->subject, error))
        return false;
    const tramp_symbol *symbol = stub->subject.symbols;
    stub->address = symbol->start;
    stub->bytes = TRAMP_NEW(arena, uint8_t, symbol->size);
    stub->size = tramp_subject_bytes(&stub->subject, symbol->start, stub->bytes, symbol->size);
    return true;
}

static const tramp_source_line *source_at(const tramp_subject *subject, tramp_addr address)
{
    for (size_t i = 0; i < subject->line_count; i++)
        if (subject->lines[i].address == address)
            return &subject->lines[i];
    return NULL;
}

static bool print_listing(tramp_arena *arena, const struct stub *stub, tramp_error *error)
{
    tramp_decoder *decoder = tramp_decoder_open(arena, tramp_isa_find(stub->name->target), error);
    if (!decoder)
        return false;
    tramp_print(stdout, &tramp_plain_syntax, "%s: %zu bytes", stub->name->id, stub->size);
    printf(" at 0x%" PRIx64 "\n", stub->address);
    for (size_t at = 0, length = 0; at < stub->size; at += length) {
        length = tramp_decode(decoder, stub->bytes + at, stub->size - at, stub->address + at).length;
        length = length < stub->size - at ? length : stub->size - at;
        printf("  +0x%03zx  ", at);
        int width = 0;
        for (size_t i = 0; i < length; i++)
            width += printf("%02x", stub->bytes[at + i]);
        printf("%*s  ", width < BYTES_COLUMN ? BYTES_COLUMN - width : 0, "");
        const char *text = tramp_disassemble(decoder, arena, stub->bytes + at, stub->size - at, stub->address + at);
        const tramp_source_line *source = source_at(&stub->subject, stub->address + at);
        if (source)
            printf("%-*s  (%s:%u)\n", TEXT_COLUMN, text, source->file, source->line);
        else
            puts(text);
    }
    return true;
}

static void write_hex(FILE *out, const struct stub *stub)
{
    for (size_t i = 0; i < stub->size; i++)
        fprintf(out, "%02x%c", stub->bytes[i], (i + 1) % HEX_BYTES_A_LINE && i + 1 < stub->size ? ' ' : '\n');
}

/* A provider's subject does not say what it was made for, and `check` must know. */
static void write_dump(FILE *out, tramp_arena *arena, const struct stub *stub)
{
    tramp_subject subject = stub->subject;
    tramp_symbol *symbols = tramp_copy(arena, subject.symbols, subject.symbol_count * sizeof *symbols);
    symbols->oracle = stub->name->oracle;
    subject.symbols = symbols;
    subject.target = stub->name->target;
    subject.profile = stub->name->profile;
    tramp_dump_write(out, &subject);
}

static bool write_stub(tramp_arena *arena, const char *path, const struct stub *stub, tramp_error *error)
{
    tramp_output output;
    if (!tramp_output_open(arena, path, &output, error))
        return false;
    const char *ending = strrchr(path, '.');
    if (ending && strcasecmp(ending, ".hex") == 0)
        write_hex(output.stream, stub);
    else if (ending && strcasecmp(ending, ".dump") == 0)
        write_dump(output.stream, arena, stub);
    else
        fwrite(stub->bytes, 1, stub->size, output.stream);
    if (!tramp_output_close(&output, error))
        return false;
    tramp_print(stderr, &tramp_plain_syntax, "%s: %zu bytes", stub->name->id, stub->size);
    fprintf(stderr, " at 0x%" PRIx64 "\n", stub->address);
    return true;
}

static tramp_exit emit(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    tramp_options *options = &arguments->options;
    if (!tramp_choose_provider(arena, arguments, error))
        return TRAMP_EXIT_BAD_INPUT;
    options->oracles = (tramp_strings){arguments->operands.items, 1};
    options->patterns = (tramp_strings){arguments->operands.items + 1, arguments->operands.count - 1};
    const tramp_plan *plan = tramp_plan_open(arena, options, error);
    if (!plan || !tramp_outputs_check(arena, arguments, &options->oracles, error))
        return TRAMP_EXIT_BAD_INPUT;
    tramp_strings targets = {0};
    struct stub *stubs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < tramp_plan_size(plan); i++) {
        if (tramp_strings_have(&targets, tramp_plan_case(plan, i)->target))
            continue;
        tramp_strings_add(arena, &targets, tramp_plan_case(plan, i)->target);
        if (!make_stub(arena, plan, i, TRAMP_APPEND(arena, stubs, count), error))
            return TRAMP_EXIT_BAD_INPUT;
    }
    if (arguments->output && count != 1)
        tramp_error_set(error, "--output", "a file holds one stub, so choose one --target of %s",
                        tramp_strings_join(arena, &targets, ", "));
    else if (arguments->output)
        write_stub(arena, arguments->output, stubs, error);
    for (size_t i = 0; i < count && !arguments->output && print_listing(arena, &stubs[i], error); i++)
        fputs(i + 1 < count ? "\n" : "", stdout);
    return TRAMP_EXIT_OK;
}

const tramp_command tramp_emit_command = {
    .name = "emit",
    .operands = "ORACLE [PATTERN...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "print or write one stub",
    .options = "target profile set plugin output",
    .details = "Lists the stub that the emitter, or --plugin, makes for the first matching case on each target.\n"
               "--output writes hex text to a .hex file, a stub dump to a .dump file, and raw bytes to any other.",
    .examples = "emit mono/unbox\n"
                "emit mono/generic --target ppc64 --profile mono-6.8\n"
                "emit mono/rgctx-fetch --target s390x --set slot=7 --output fetch.dump",
    .run = emit,
};
