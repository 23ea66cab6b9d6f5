/* Decodes PowerPC (Power ISA 3.1, book I). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/ppc.h"

enum { PREFIX = 1, TDI = 2, TWI = 3, CMPLI = 10, CMPI = 11, BC = 16, SC = 17, B = 18, XL_FORM = 19, X_FORM = 31 };
enum { BCLR = 16, BCCTR = 528, BCTAR = 560 };
enum { CMP = 0, TW = 4, CMPL = 32, TD = 68, MFSPR = 339, MFTB = 371, MTSPR = 467, DARN = 755 };
enum { SPR_XER = 1, SPR_LR = 8, SPR_CTR = 9, SPR_VRSAVE = 256, SPR_PRIVILEGED = 0x10 };
enum { BO_ALWAYS = 0x14, TO_ALWAYS = 31, GET_PC = 0x429f0005 /* bcl 20, 31, . + 4 */ };
enum { LEVEL32_ALTIVEC = 1, LEVEL32_PPC64 = 2 };

/* AltiVec counts as power4, since the 970, that core's desktop form, has it. */
static uint8_t level_of(const tramp_isa *isa, char class)
{
    bool is_later = class == 'a' || (class >= '4' && class <= '9');
    if (isa->word_size == 4)
        return is_later ? LEVEL32_PPC64 : class == 'v' ? LEVEL32_ALTIVEC : 0;
    return (uint8_t)(!is_later ? 0 : class == 'a' ? 6 : class - '4');
}

/* Some opcodes have forms that came later than their first. */
static char class_of(uint32_t word)
{
    unsigned opcode = word >> 26, extended = word >> 1 & 0x3ff;
    bool is_compare = opcode == CMPI || opcode == CMPLI || (opcode == X_FORM && (extended == CMP || extended == CMPL));
    if (is_compare && word >> 21 & 1)
        return '4';
    if (opcode == 56) /* lq, which only POWER8 opened to user programs */
        return '8';
    if (opcode == 57 || opcode == 61) /* lfdp and stfdp, beside VSX loads and stores with displacements */
        return word & 3 ? '9' : '6';
    if (opcode == 62 && (word & 3) == 2) /* stq */
        return '8';
    return tramp_ppc_opcode_class(word);
}

static void classify_branch(uint32_t word, tramp_instruction *is)
{
    unsigned opcode = word >> 26, extended = word >> 1 & 0x3ff;
    bool to_register = opcode == XL_FORM && (extended == BCLR || extended == BCCTR || extended == BCTAR);
    if ((opcode != B && opcode != BC && !to_register) || word == GET_PC)
        return;
    is->flow = word & 1 ? TRAMP_FLOW_CALL : to_register && extended == BCLR ? TRAMP_FLOW_RETURN : TRAMP_FLOW_JUMP;
    is->indirect = to_register && is->flow != TRAMP_FLOW_RETURN;
    is->conditional = opcode != B && (word >> 21 & BO_ALWAYS) != BO_ALWAYS;
}

static void classify_x_form(uint32_t word, tramp_instruction *is)
{
    unsigned extended = word >> 1 & 0x3ff, special = (word >> 16 & 0x1f) | (word >> 6 & 0x3e0);
    bool is_transactional = extended >= 654 && extended <= 910 && extended % 32 == 14;
    if (extended == MFSPR || extended == MTSPR) {
        /* Linux emulates reading some privileged ones, such as the processor version. */
        is->forbidden = extended == MTSPR && special & SPR_PRIVILEGED;
        is->exotic = special != SPR_XER && special != SPR_LR && special != SPR_CTR && special != SPR_VRSAVE;
    } else if (extended == TW || extended == TD) {
        is->forbidden = (word >> 21 & 31) == TO_ALWAYS;
    } else {
        is->exotic = extended == MFTB || extended == DARN || is_transactional;
    }
}

tramp_instruction tramp_ppc_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)address;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, isa->big_endian), opcode = word >> 26;
    char class = class_of(word);
    tramp_instruction is = {
        .length = opcode == PREFIX ? 8 : 4, .level = level_of(isa, class), .forbidden = class == 'p'};
    if (class == '.')
        is.flow = TRAMP_FLOW_UNDEFINED;
    else if (opcode == SC)
        is.flow = TRAMP_FLOW_SYSTEM_CALL;
    else if (opcode == TWI || opcode == TDI)
        is.forbidden = (word >> 21 & 31) == TO_ALWAYS;
    else if (opcode == PREFIX)
        is.exotic = true;
    else if (opcode == X_FORM)
        classify_x_form(word, &is);
    else
        classify_branch(word, &is);
    return is;
}
