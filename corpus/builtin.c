/* Runs an emitter, and wraps what it made as a subject. */
#include "corpus/builtin.h"

#include "base/bytes.h"
#include "corpus/builtin_operations.h"
#include "corpus/builtin_stubs.h"

#include <string.h>

enum { CODE_CAPACITY = 8192, GOT_DISTANCE = 0x10000, GOT_ALIGNMENT = 16, FIRST_LINES = 16, MOST_FLUSHES = 4 };

/* Everything that the subject points to. */
struct product {
    tramp_stub stub;
    uint8_t code[CODE_CAPACITY];
    uint8_t got[TRAMP_MOST_REFERENCES * sizeof(tramp_addr)];
    tramp_segment segments[2];
    tramp_symbol symbols[1 + TRAMP_MOST_LABELS];
    tramp_unwind_data unwind;
};

/* What the emitter's callbacks report. */
struct notes {
    const tramp_request *request;
    tramp_range flushes[MOST_FLUSHES];
    size_t flush_count;
    tramp_source_line *lines;
    size_t line_count, line_capacity;
};

static void note_flush(void *context, tramp_addr address, size_t size)
{
    struct notes *notes = context;
    if (notes->flush_count < MOST_FLUSHES)
        notes->flushes[notes->flush_count++] = (tramp_range){address, size};
}

static void note_line(void *context, tramp_addr instruction, const char *file, unsigned line)
{
    struct notes *notes = context;
    /* An instruction that moves into a delay slot gives up its address. */
    if (notes->line_count && notes->lines[notes->line_count - 1].address == instruction)
        notes->line_count--;
    if (notes->line_count == notes->line_capacity) {
        const tramp_source_line *old = notes->lines;
        notes->line_capacity = old ? 2 * notes->line_count : FIRST_LINES;
        notes->lines = notes->request->allocate(notes->request, notes->line_capacity * sizeof *old);
        if (old)
            memcpy(notes->lines, old, notes->line_count * sizeof *old);
    }
    notes->lines[notes->line_count++] = (tramp_source_line){instruction, file, line};
}

static void *keep(const tramp_request *request, const void *bytes, size_t size)
{
    return memcpy(request->allocate(request, size), bytes, size);
}

/* Does the loader's work. */
static tramp_segment fill_got(const tramp_site *site, struct product *product)
{
    const tramp_stub *stub = &product->stub;
    unsigned word = tramp_target_word_size(site->target);
    for (const tramp_reference *at = stub->references; at < stub->references + stub->reference_count; at++)
        tramp_store(product->got + (at->slot - site->got), word, tramp_target_big_endian(site->target), at->value);
    size_t size = stub->reference_count * word;
    return (tramp_segment){site->got, size, product->got, size, TRAMP_READ};
}

static tramp_subject wrap(const tramp_order *order, struct product *product, const struct notes *notes)
{
    const tramp_site *site = &order->site;
    const tramp_stub *stub = &product->stub;
    uint64_t descriptor_size = stub->code - site->address;
    product->segments[0] =
        (tramp_segment){site->address, stub->size, site->bytes, stub->size, TRAMP_READ | TRAMP_EXECUTE};
    product->segments[1] = fill_got(site, product);
    product->symbols[0] = (tramp_symbol){.name = order->request->stub,
                                         .kind = TRAMP_SYMBOL_STUB,
                                         .start = stub->code,
                                         .size = stub->size - descriptor_size,
                                         .function = stub->function,
                                         .reserved = stub->reserved - descriptor_size};
    for (size_t i = 0; i < order->label_count; i++)
        product->symbols[1 + i] =
            (tramp_symbol){.name = order->labels[i].name, .kind = TRAMP_SYMBOL_DATA, .start = order->labels[i].address};
    product->unwind = (tramp_unwind_data){.bytes = stub->unwind, .size = stub->unwind_size};
    return (tramp_subject){.segments = product->segments,
                           .segment_count = stub->reference_count ? 2 : 1,
                           .symbols = product->symbols,
                           .symbol_count = 1 + order->label_count,
                           .unwind = &product->unwind,
                           .unwind_count = stub->unwind_size != 0,
                           .flushes = keep(order->request, notes->flushes, sizeof notes->flushes),
                           .flush_count = notes->flush_count,
                           .knows_flushes = true,
                           .lines = notes->lines,
                           .line_count = notes->line_count,
                           .landing_pads = site->landing_pads};
}

static tramp_outcome make(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                          const char **reason)
{
    static const char *const forms[] = {"jit", "aot", NULL};
    tramp_stub_maker *maker = tramp_builtin_maker(request->stub);
    const tramp_target *target = tramp_builtin_target(provider, request);
    if (!maker || !target)
        return TRAMP_MISSING;

    struct product *product = request->allocate(request, sizeof *product);
    product->stub.missing = NULL;
    struct notes notes = {.request = request};
    tramp_order order = {.request = request};
    bool aot = tramp_order_choice(&order, "form", forms) != 0;
    order.site = (tramp_site){.target = target,
                              .bytes = product->code,
                              .capacity = sizeof product->code,
                              .address = request->address,
                              .got = aot ? (request->address + GOT_DISTANCE) / GOT_ALIGNMENT * GOT_ALIGNMENT : 0,
                              .landing_pads = tramp_order_flag(&order, "landing_pads", false),
                              .flush = note_flush,
                              .mark = note_line,
                              .context = &notes};
    if (!maker(&order, &product->stub)) {
        *reason = order.problem ? order.problem : product->stub.error;
        return !order.problem && product->stub.missing ? TRAMP_MISSING : TRAMP_REFUSED;
    }
    *subject = wrap(&order, product, &notes);
    return TRAMP_MADE;
}

const tramp_provider tramp_builtin_provider = {.name = "built-in", .make = make, .apply = tramp_builtin_apply};
