/* Decoding and listing: the part that is the same for every instruction set. */
#include "base/bytes.h"
#include "emulate/isa/details.h"

#include <inttypes.h>

struct tramp_decoder {
    const tramp_isa *isa;
    csh capstone;
    cs_insn *instruction;
};

static void close_decoder(void *object)
{
    tramp_decoder *decoder = object;
    if (decoder->instruction)
        cs_free(decoder->instruction, 1);
    if (decoder->capstone)
        cs_close(&decoder->capstone);
}

tramp_decoder *tramp_decoder_open(tramp_arena *arena, const tramp_isa *isa, tramp_error *error)
{
    tramp_decoder *decoder = TRAMP_NEW(arena, tramp_decoder, 1);
    decoder->isa = isa;
    tramp_arena_defer(arena, close_decoder, decoder);
    if (isa->details->list)
        return decoder;
    cs_err failure = cs_open(isa->details->capstone_arch, isa->details->capstone_mode, &decoder->capstone);
    if (!failure && !(decoder->instruction = cs_malloc(decoder->capstone)))
        failure = CS_ERR_MEM;
    if (failure) {
        tramp_error_set(error, NULL, "Capstone cannot decode %s: %s", isa->name, cs_strerror(failure));
        return NULL;
    }
    return decoder;
}

/* Capstone's view of the instruction, until the decoder is next used. Null if it has none. */
static const cs_insn *consult(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address)
{
    bool known =
        decoder->instruction && cs_disasm_iter(decoder->capstone, &bytes, &size, &address, decoder->instruction);
    return known ? decoder->instruction : NULL;
}

tramp_instruction tramp_decode(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address)
{
    const tramp_isa *isa = decoder->isa;
    if (size >= TRAMP_LONGEST_INSTRUCTION)
        return isa->details->decode(isa, bytes, address);
    uint8_t padded[TRAMP_LONGEST_INSTRUCTION] = {0};
    if (size)
        memcpy(padded, bytes, size);
    tramp_instruction found = isa->details->decode(isa, padded, address);
    return found.length <= size ? found : (tramp_instruction){.length = found.length, .flow = TRAMP_FLOW_UNDEFINED};
}

bool tramp_is_instruction(tramp_decoder *decoder, const uint8_t *bytes, size_t size)
{
    const tramp_isa *isa = decoder->isa;
    tramp_instruction found = tramp_decode(decoder, bytes, size, 0);
    if (found.flow == TRAMP_FLOW_UNDEFINED || found.forbidden || found.level >= isa->level_count - isa->foreign_levels)
        return false;
    return isa->details->knows_opcodes || found.level > 0 || found.exotic || consult(decoder, bytes, size, 0);
}

static const char *raw_words(const tramp_isa *isa, tramp_arena *arena, const uint8_t *bytes, size_t size)
{
    size_t unit = size % isa->instruction_alignment ? 1 : isa->instruction_alignment;
    tramp_strings units = {0};
    for (size_t at = 0; at < size; at += unit) {
        uint64_t value = tramp_load(bytes + at, unit, isa->big_endian);
        tramp_strings_add(arena, &units, tramp_format(arena, "0x%0*" PRIx64, (int)(2 * unit), value));
    }
    const char *directive = unit == 4 ? ".long" : unit == 2 ? ".short" : ".byte";
    return tramp_format(arena, "%s %s", directive, tramp_strings_join(arena, &units, ", "));
}

const char *tramp_disassemble(tramp_decoder *decoder, tramp_arena *arena, const uint8_t *bytes, size_t size,
                              uint64_t address)
{
    const tramp_isa *isa = decoder->isa;
    size_t length = tramp_decode(decoder, bytes, size, address).length;
    if (length > size)
        return raw_words(isa, arena, bytes, size);
    const char *text = isa->details->list ? isa->details->list(arena, bytes, address) : NULL;
    const cs_insn *known = consult(decoder, bytes, length, address);
    if (known && known->size == length)
        text = tramp_format(arena, "%s%s%s", known->mnemonic, known->op_str[0] ? " " : "", known->op_str);
    return text ? text : raw_words(isa, arena, bytes, length);
}

const char *tramp_capstone_version(tramp_arena *arena)
{
    int major = 0, minor = 0;
    cs_version(&major, &minor);
    return tramp_format(arena, "%d.%d", major, minor);
}
