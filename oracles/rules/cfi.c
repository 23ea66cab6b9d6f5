/* libdw wants an ELF file and leaves expressions to its caller, so this gives it the one and evaluates the others. */
#include "oracles/rules/cfi.h"

#include "base/bytes.h"

#include <dwarf.h>
#include <stdlib.h>

enum { DEEPEST_STACK = 16, SECTION_COUNT = 3 };

typedef struct section {
    Elf *elf;
    Dwarf *dwarf;
    Dwarf_CFI *table;
    uint64_t bias;
} section;

struct tramp_cfi {
    section *sections;
    size_t count;
    Dwarf_Frame *frame;
    tramp_range range; /* that `frame` is for */
};

typedef struct pen {
    uint8_t *at;
    const tramp_isa *isa;
} pen;

static void put(pen *out, size_t size, uint64_t value)
{
    tramp_store(out->at, size, out->isa->big_endian, value);
    out->at += size;
}

static void put_section(pen *out, size_t header_size, const Elf64_Shdr *header)
{
    uint8_t *end = out->at + header_size;
    put(out, sizeof header->sh_name, header->sh_name);
    put(out, sizeof header->sh_type, header->sh_type);
    const uint64_t words[] = {header->sh_flags, header->sh_addr, header->sh_offset, header->sh_size};
    for (size_t i = 0; i < TRAMP_COUNT(words); i++)
        put(out, out->isa->word_size, words[i]);
    out->at = end;
}

/* The file's header, three section headers, their names, and the data. */
static Elf *contain(tramp_arena *arena, const tramp_isa *isa, const tramp_unwind_data *data)
{
    static const char names[2][16] = {"\0.eh_frame", "\0.debug_frame"};
    bool wide = isa->word_size == 8;
    size_t head = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    size_t each = wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
    size_t names_at = head + SECTION_COUNT * each;
    size_t data_at = names_at + sizeof *names;
    uint8_t *image = tramp_allocate(arena, data_at + data->size, 1);
    memcpy(image,
           (uint8_t[]){ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, wide ? ELFCLASS64 : ELFCLASS32,
                       isa->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
           EI_VERSION + 1);
    pen out = {image + EI_NIDENT, isa};
    size_t word = isa->word_size;
    uint16_t machine = isa->unwinds_like ? isa->unwinds_like : isa->elf_machine;
    const uint64_t fields[][2] = {{2, ET_EXEC}, {2, machine}, {4, EV_CURRENT}, {word, 0}, {word, 0}, {word, head},
                                  {4, 0},       {2, head},    {2, 0},          {2, 0},    {2, each}, {2, SECTION_COUNT},
                                  {2, 1}};
    for (size_t i = 0; i < TRAMP_COUNT(fields); i++)
        put(&out, fields[i][0], fields[i][1]);
    out.at += each;
    put_section(&out, each, &(Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_offset = names_at, .sh_size = sizeof *names});
    put_section(&out, each,
                &(Elf64_Shdr){.sh_name = 1,
                              .sh_type = SHT_PROGBITS,
                              .sh_addr = data->address,
                              .sh_offset = data_at,
                              .sh_size = data->size});
    memcpy(image + names_at, names[data->debug_frame], sizeof *names);
    memcpy(image + data_at, data->bytes, data->size);
    return elf_memory((char *)image, data_at + data->size);
}

static void release(void *object)
{
    tramp_cfi *cfi = object;
    free(cfi->frame);
    for (const section *part = cfi->sections; part < cfi->sections + cfi->count; part++) {
        if (part->dwarf)
            dwarf_end(part->dwarf);
        else
            dwarf_cfi_end(part->table);
        elf_end(part->elf);
    }
}

tramp_cfi *tramp_cfi_open(tramp_arena *arena, const tramp_isa *isa, const tramp_subject *subject)
{
    tramp_cfi *cfi = TRAMP_NEW(arena, tramp_cfi, 1);
    cfi->sections = TRAMP_NEW(arena, section, subject->unwind_count);
    elf_version(EV_CURRENT);
    for (const tramp_unwind_data *data = subject->unwind; data < subject->unwind + subject->unwind_count; data++) {
        if (data->size == 0)
            continue;
        section *part = &cfi->sections[cfi->count++];
        part->elf = contain(arena, isa, data);
        part->bias = data->bias;
        part->dwarf = data->debug_frame ? dwarf_begin_elf(part->elf, DWARF_C_READ, NULL) : NULL;
        part->table = data->debug_frame ? dwarf_getcfi(part->dwarf) : dwarf_getcfi_elf(part->elf);
    }
    tramp_arena_defer(arena, release, cfi);
    return cfi;
}

Dwarf_Frame *tramp_cfi_frame(tramp_cfi *cfi, uint64_t pc)
{
    if (cfi->frame && pc - cfi->range.address < cfi->range.size)
        return cfi->frame;
    free(cfi->frame);
    cfi->frame = NULL;
    for (const section *part = cfi->sections; part < cfi->sections + cfi->count; part++) {
        Dwarf_Frame *frame = NULL;
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        if (!part->table || dwarf_cfi_addrframe(part->table, pc - part->bias, &frame) != 0)
            continue;
        dwarf_frame_info(frame, &start, &end, NULL);
        /* After a remembered state is restored, libdw 0.188 gives the start that it had then. */
        cfi->range = (tramp_range){pc, end + part->bias - pc};
        return cfi->frame = frame;
    }
    return NULL;
}

const tramp_register *tramp_cfi_register(const tramp_isa *isa, uint64_t number)
{
    const tramp_register *best = NULL;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++) {
        if (reg->dwarf >= 0 && (uint64_t)reg->dwarf == number && (!best || reg->bits < best->bits))
            best = reg;
        if (best && best->bits <= 64)
            break;
    }
    return best;
}

static const struct {
    uint8_t atom;
    tramp_operator kind;
} binaries[] = {
    {DW_OP_plus, TRAMP_ADD},       {DW_OP_minus, TRAMP_SUBTRACT},  {DW_OP_mul, TRAMP_MULTIPLY},
    {DW_OP_and, TRAMP_AND},        {DW_OP_or, TRAMP_OR},           {DW_OP_xor, TRAMP_XOR},
    {DW_OP_shl, TRAMP_SHIFT_LEFT}, {DW_OP_shr, TRAMP_SHIFT_RIGHT}, {DW_OP_ge, TRAMP_GREATER_OR_EQUAL},
};

/* False for an operation that takes something from the stack. */
static bool pushed_value(const tramp_round *round, const Dwarf_Op *operation, uint64_t cfa, uint64_t *value)
{
    uint8_t atom = operation->atom;
    if (atom == DW_OP_bregx || (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)) {
        bool numbered = atom == DW_OP_bregx;
        const tramp_register *base =
            tramp_cfi_register(round->isa, numbered ? operation->number : atom - (unsigned)DW_OP_breg0);
        *value = base ? round->now.word[base->word] + (numbered ? operation->number2 : operation->number) : 0;
        return base != NULL;
    }
    bool literal = atom >= DW_OP_lit0 && atom <= DW_OP_lit31;
    *value = atom == DW_OP_call_frame_cfa ? cfa : literal ? atom - (unsigned)DW_OP_lit0 : operation->number;
    return atom == DW_OP_call_frame_cfa || literal || (atom >= DW_OP_const1u && atom <= DW_OP_consts);
}

tramp_location tramp_cfi_locate(tramp_round *round, const Dwarf_Op *operations, size_t count, uint64_t cfa)
{
    const tramp_isa *isa = round->isa;
    uint64_t stack[DEEPEST_STACK] = {0};
    uint64_t *top = stack; /* the first place is never used */
    tramp_location_kind kind = TRAMP_LOCATION_MEMORY;
    for (const Dwarf_Op *operation = operations; operation < operations + count; operation++) {
        uint8_t bytes[8];
        size_t binary = 0;
        if (operation->atom == DW_OP_regx)
            return (tramp_location){TRAMP_LOCATION_REGISTER, operation->number};
        if (top + 1 < stack + DEEPEST_STACK && pushed_value(round, operation, cfa, top + 1)) {
            top++;
        } else if (operation->atom == DW_OP_plus_uconst) {
            *top += operation->number;
        } else if (operation->atom == DW_OP_stack_value) {
            kind = TRAMP_LOCATION_VALUE;
        } else if (operation->atom == DW_OP_deref) {
            if (tramp_world_read(round->world, *top, false, bytes, isa->word_size) != isa->word_size)
                return (tramp_location){TRAMP_LOCATION_UNREADABLE, *top};
            *top = tramp_load(bytes, isa->word_size, isa->big_endian);
        } else {
            while (binary < TRAMP_COUNT(binaries) && binaries[binary].atom != operation->atom)
                binary++;
            if (binary == TRAMP_COUNT(binaries) || top < stack + 2)
                return (tramp_location){TRAMP_LOCATION_UNKNOWN, operation->atom};
            top--;
            *top = tramp_operate(binaries[binary].kind, top[0], top[1]);
        }
        *top &= tramp_low_bits(8U * isa->word_size);
    }
    return (tramp_location){kind, *top};
}
