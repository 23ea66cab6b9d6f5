/* z/Architecture on qemu. */
#include "emulate/isa/s390x.h"

#include "base/bytes.h"
#include "emulate/qemu/guest.h"

enum { EX = 0x44, EXRL = 0xc6 };

static const tramp_linux system_calls = {
    .instruction = TRAMP_ONCE(2, 0x0a00),
    .number = 1,
    .result = 2,
    .arguments = {2, 3, 4, 5, 6, 7},
    .mmap = 90,
    .munmap = 91,
    .sigaction = 174,
    .sigaltstack = 186,
    .handler_flags = TRAMP_USUAL_HANDLER_FLAGS,
    .mmap_takes_block = true,
};

static const tramp_field core[] = {
    TRAMP_ROW(S390X_R0, 16, 8, 16),
    TRAMP_ROW(S390X_PC, 8, 8, 1),
    TRAMP_BITS(S390X_CC, 0, 8, 44, 3),
    TRAMP_BITS(S390X_PROGRAM_MASK, 0, 8, 40, 0xf),
    {0},
};

static const tramp_field rest[] = {
    TRAMP_SPREAD(S390X_V0 + 1, 2, 0, 16, 8, 32),
    TRAMP_SPREAD(S390X_V0, 2, 8, 16, 8, 32),
    TRAMP_ROW(S390X_A0, 512, 4, 16),
    TRAMP_BITS(S390X_FPC_CONTROL, 576, 4, 0, ~(uint32_t)S390X_FPC_STATUS),
    TRAMP_BITS(S390X_FPC_FLAGS, 576, 4, 0, S390X_FPC_STATUS),
    {0},
};

static const tramp_code_row save[] = {
    TRAMP_ONCE(6, 0xe70f2000003e), /* vstm %v0, %v15, 0(%r2) */
    TRAMP_ONCE(6, 0xe70f21000c3e), /* vstm %v16, %v31, 256(%r2) */
    TRAMP_ONCE(4, 0x9b0f2200),     /* stam %a0, %a15, 512(%r2) */
    TRAMP_ONCE(4, 0xb29c2240),     /* stfpc 576(%r2) */
    {0},
};

static const tramp_code_row load[] = {
    TRAMP_ONCE(6, 0xe70f20000036), /* vlm %v0, %v15, 0(%r2) */
    TRAMP_ONCE(6, 0xe70f21000c36), /* vlm %v16, %v31, 256(%r2) */
    TRAMP_ONCE(4, 0x9a0f2200),     /* lam %a0, %a15, 512(%r2) */
    TRAMP_ONCE(4, 0xb29d2240),     /* lfpc 576(%r2) */
    {0},
};

/* The common general instructions. */
static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    static const char whole[] = "\x07\x0d\x18\x41\x47\x50\x58\xa5\xa7\xc0\xc2\xc4\xd2\xec";
    return memchr(whole, bytes[0], sizeof whole - 1) || (bytes[0] == 0xb9 && bytes[1] < 0x20) ||
           ((bytes[0] == 0xe3 || bytes[0] == 0xeb) && bytes[5] < 0x75);
}

/* What is exotic here reads a clock or changes the addressing mode. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction)
{
    (void)isa, (void)bytes;
    return instruction->exotic;
}

static uint64_t address_part(const tramp_guest *guest, unsigned number)
{
    return number ? tramp_guest_word(guest, &guest->core, (uint16_t)number) : 0;
}

/* An execute instruction runs another, which must be screened too. It takes qemu two steps. */
static bool intercept(tramp_guest *guest, const uint8_t *bytes, uint64_t pc)
{
    if (bytes[0] != EX && (bytes[0] != EXRL || (bytes[1] & 0xf) != 0))
        return false;
    uint64_t address = bytes[0] == EXRL ? pc + 2 * tramp_sign_extend(tramp_load(bytes + 2, 4, true), 32)
                                        : address_part(guest, bytes[1] & 0xf) + address_part(guest, bytes[2] >> 4) +
                                              (tramp_load(bytes + 2, 2, true) & 0xfff);
    uint8_t other[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_mappings_fetch(&guest->mappings, address, other);
    other[1] |= (uint8_t)address_part(guest, bytes[1] >> 4);
    tramp_instruction instruction = tramp_decode(guest->screen.decoder, other, size, address);
    tramp_stop_kind kind = TRAMP_STOP_UNSUPPORTED;
    if (size < instruction.length ||
        tramp_screen_bars(&guest->screen, other, &instruction, instruction.exotic, &kind)) {
        tramp_guest_stop(guest,
                         tramp_screen_stop(&guest->screen, pc, kind == TRAMP_STOP_TRAP ? TRAMP_STOP_EXCEPTION : kind));
        return true;
    }
    tramp_guest_step(guest);
    if (!guest->stopped && tramp_guest_word(guest, &guest->core, S390X_PC) == pc)
        tramp_guest_step(guest);
    return true;
}

const tramp_qemu_target tramp_qemu_s390x = {
    .isa = &tramp_isa_s390x,
    .program = "qemu-s390x",
    .cpu = "max",
    .address_bits = 47,
    .system = &system_calls,
    .core_size = 144,
    .core = core,
    .rest = rest,
    .save = save,
    .load = load,
    .illegal = TRAMP_ONCE(2, 0),
    .keeps_to_core = keeps_to_core,
    .distrusts = distrusts,
    .intercept = intercept,
};
