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
    cs_err failure = cs_open(isa->details->capstone_arch, isa->details->capstone_mode, &decoder->capstone);
    if (failure) {
        tramp_error_set(error, NULL, "Capstone cannot decode %s: %s", isa->name, cs_strerror(failure));
        return NULL;
    }
    cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->instruction = cs_malloc(decoder->capstone);
    return decoder;
}

const cs_insn *tramp_decoder_consult(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address)
{
    bool known =
        decoder->instruction && cs_disasm_iter(decoder->capstone, &bytes, &size, &address, decoder->instruction);
    return known ? decoder->instruction : NULL;
}

tramp_instruction tramp_decode(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address)
{
    const cs_insn *known = tramp_decoder_consult(decoder, bytes, size, address);
    uint8_t length = decoder->isa->instruction_alignment;
    if (length == 2 && size > 0)
        length = (uint8_t)(((bytes[0] >> 6) + 3) & 6);
    if (!known)
        return (tramp_instruction){.length = length, .flow = TRAMP_FLOW_UNDEFINED};
    return (tramp_instruction){.length = (uint8_t)known->size, .exotic = length == 1 && known->mnemonic[0] == 'v'};
}

bool tramp_is_instruction(tramp_decoder *decoder, const uint8_t *bytes, size_t size)
{
    return tramp_decode(decoder, bytes, size, 0).flow != TRAMP_FLOW_UNDEFINED;
}

const char *tramp_disassemble(tramp_decoder *decoder, tramp_arena *arena, const uint8_t *bytes, size_t size,
                              uint64_t address)
{
    const cs_insn *known = tramp_decoder_consult(decoder, bytes, size, address);
    if (known)
        return tramp_format(arena, "%s%s%s", known->mnemonic, known->op_str[0] ? " " : "", known->op_str);

    size_t length = tramp_decode(decoder, bytes, size, address).length;
    size_t unit = length <= size ? decoder->isa->instruction_alignment : 1;
    tramp_strings units = {0};
    for (size_t at = 0; at < length && at < size; at += unit) {
        uint64_t value = tramp_load(bytes + at, unit, decoder->isa->big_endian);
        tramp_strings_add(arena, &units, tramp_format(arena, "0x%0*" PRIx64, (int)(2 * unit), value));
    }
    const char *directive = unit == 4 ? ".long" : unit == 2 ? ".short" : ".byte";
    return tramp_format(arena, "%s %s", directive, tramp_strings_join(arena, &units, ", "));
}

const char *tramp_capstone_version(tramp_arena *arena)
{
    int major = 0, minor = 0;
    cs_version(&major, &minor);
    return tramp_format(arena, "%d.%d", major, minor);
}
