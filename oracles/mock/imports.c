/* The rest of the loader's work: each import that a file lacks gets a stand-in, and its slots lead there. */
#include "oracles/mock/roles.h"

#include "base/bytes.h"
#include "corpus/subject.h"

/* A stand-in is zeroed data, so it serves for a variable too. Going there stops the engine, as a trap does. */
enum { STAND_IN_SIZE = 1024, ENTRY_OFFSET = 64, BELOW_MOCKS = 0x10000000, CLEARANCE = 0x100000 };
enum { FARTHEST_SLOT = 64 << 20 }; /* into a segment's zero fill, which a store makes real */

typedef struct linker {
    tramp_scope *scope;
    tramp_arena *arena;
    const tramp_directory *directory;
    tramp_segment *segments;
    size_t segment_count;
    tramp_table copies; /* of segments that can be written to, by address */
    tramp_symbol *symbols;
    size_t symbol_count;
    tramp_table stand_ins; /* by name; an entry's number gives its place */
    uint64_t base;
} linker;

static void store_word(linker *at, uint64_t address, uint64_t value)
{
    const tramp_isa *isa = at->scope->view->isa;
    tramp_segment *segment = at->segments;
    while (segment < at->segments + at->segment_count && address - segment->address >= segment->size)
        segment++;
    if (segment == at->segments + at->segment_count)
        *(segment = TRAMP_APPEND(at->arena, at->segments, at->segment_count)) =
            (tramp_segment){.address = address, .size = isa->word_size, .access = TRAMP_READ};
    uint64_t offset = address - segment->address, end = offset + isa->word_size;
    if (end > segment->size || offset > segment->stored + FARTHEST_SLOT)
        tramp_refuse(at->scope->context, NULL, "%s has an import whose slot is cut off", at->directory->file);
    tramp_table_entry *copy = tramp_table_enter(at->arena, &at->copies, &segment->address, sizeof segment->address);
    if (!copy->value || end > segment->stored) {
        uint64_t stored = end <= segment->stored ? segment->stored : 2 * end < segment->size ? 2 * end : segment->size;
        copy->value = tramp_allocate(at->arena, stored, 1);
        if (segment->stored)
            memcpy(copy->value, segment->bytes, segment->stored);
        segment->bytes = copy->value;
        segment->stored = stored;
    }
    tramp_store((uint8_t *)copy->value + offset, isa->word_size, isa->big_endian, value);
}

static void store_descriptor(linker *at, uint64_t address, const tramp_function *function)
{
    store_word(at, address, function->entry);
    store_word(at, address + at->scope->view->isa->word_size, function->toc);
}

static tramp_function stand_in(linker *at, const char *name)
{
    tramp_table_entry *entry = tramp_table_enter_text(at->arena, &at->stand_ins, name);
    uint64_t place = at->base + entry->number * STAND_IN_SIZE;
    tramp_role role = {.kind = TRAMP_ROLE_FUNCTION};
    tramp_role_put(at->scope, &role, place + ENTRY_OFFSET, place);
    const tramp_function *function = &role.callee.function;
    if (!entry->value) {
        entry->value = entry;
        *TRAMP_APPEND(at->arena, at->symbols, at->symbol_count) = (tramp_symbol){
            .name = name, .kind = TRAMP_SYMBOL_FUNCTION, .start = function->entry, .function = *function};
        if (function->pointer != function->entry)
            store_descriptor(at, function->pointer, function);
    }
    return *function;
}

/* A slot that leads to something of its name is left alone. An indirect function's is still empty. */
static void fill_slot(linker *at, const tramp_symbol *slot)
{
    const tramp_isa *isa = at->scope->view->isa;
    uint8_t bytes[sizeof(uint64_t)] = {0};
    tramp_subject_bytes(at->directory->subject, slot->start, bytes, isa->word_size);
    uint64_t held = tramp_load(bytes, isa->word_size, isa->big_endian);
    const tramp_symbol *given = NULL;
    for (const tramp_symbol_list *item = tramp_table_value(&at->directory->names, slot->name); item;
         item = item->next) {
        const tramp_symbol *symbol = item->symbol;
        if (symbol->kind != TRAMP_SYMBOL_IMPORT && (held == symbol->start || held == symbol->function.pointer))
            return;
        given = symbol->kind == TRAMP_SYMBOL_FUNCTION ? symbol : given;
    }
    tramp_function function = given ? given->function : stand_in(at, slot->name);
    if (slot->size > isa->word_size && function.pointer != function.entry)
        store_descriptor(at, slot->start, &function);
    else
        store_word(at, slot->start, function.pointer);
}

static uint64_t free_place(const linker *at, uint64_t size)
{
    uint64_t base = tramp_named_constant(at->scope, "data_base") - BELOW_MOCKS;
    for (size_t i = 0; i < at->segment_count;) {
        const tramp_segment *segment = &at->segments[i++];
        if (segment->address < base + size + CLEARANCE && base < segment->address + segment->size + CLEARANCE) {
            base = (segment->address + segment->size + 2 * (uint64_t)CLEARANCE) / CLEARANCE * CLEARANCE;
            i = base > segment->address ? 0 : i;
        }
        if (base + size > tramp_low_bits(8U * at->scope->view->isa->word_size) - CLEARANCE)
            tramp_refuse(at->scope->context, NULL, "%s leaves no room for its imports", at->directory->file);
    }
    return base;
}

void tramp_directory_link(tramp_scope *scope, tramp_directory *directory)
{
    const tramp_subject *subject = directory->subject;
    linker at = {.scope = scope, .arena = scope->context->arena, .directory = directory};
    uint64_t room = 0;
    for (size_t i = 0; i < subject->symbol_count; i++)
        room += subject->symbols[i].kind == TRAMP_SYMBOL_IMPORT ? STAND_IN_SIZE : 0;
    if (!room)
        return;
    for (size_t i = 0; i < subject->segment_count; i++)
        *TRAMP_APPEND(at.arena, at.segments, at.segment_count) = subject->segments[i];
    for (size_t i = 0; i < subject->symbol_count; i++)
        *TRAMP_APPEND(at.arena, at.symbols, at.symbol_count) = subject->symbols[i];
    at.base = free_place(&at, room);
    *TRAMP_APPEND(at.arena, at.segments, at.segment_count) =
        (tramp_segment){.address = at.base, .size = room, .access = TRAMP_READ | TRAMP_WRITE};
    for (size_t i = 0; i < subject->symbol_count; i++)
        if (subject->symbols[i].kind == TRAMP_SYMBOL_IMPORT)
            fill_slot(&at, &subject->symbols[i]);

    tramp_subject *linked = tramp_copy(at.arena, subject, sizeof *subject);
    linked->segments = at.segments;
    linked->segment_count = at.segment_count;
    linked->symbols = at.symbols;
    linked->symbol_count = at.symbol_count;
    *directory = (tramp_directory){.file = directory->file, .subject = linked};
    tramp_directory_fill(at.arena, directory);
}
