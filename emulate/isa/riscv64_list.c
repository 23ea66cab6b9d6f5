/* Lists RISC-V's common instructions. A compressed one is shown as what it stands for. */
#include "base/bytes.h"
#include "emulate/isa/listing.h"
#include "emulate/isa/riscv64.h"

#include <inttypes.h>

#define FUNCTION 12, 3
#define ALONE 0, 0

static const tramp_family families[] = {
    {0x0000007f, RISCV_LOAD, FUNCTION, "lb lh lw ld lbu lhu lwu", "dl"},
    {0x0000007f, RISCV_STORE, FUNCTION, "sb sh sw sd", "2s"},
    {0x0000007f, RISCV_LOAD_FP, FUNCTION, "- - flw fld", "Dl"},
    {0x0000007f, RISCV_STORE_FP, FUNCTION, "- - fsw fsd", "Ts"},
    {0x0000007f, RISCV_IMMEDIATE, FUNCTION, "addi - slti sltiu xori - ori andi", "d1i"},
    {0xfc00007f, RISCV_IMMEDIATE, FUNCTION, "- slli - - - srli", "d1h"},
    {0xfc00707f, 0x40005013, ALONE, "srai", "d1h"},
    {0x0000707f, RISCV_IMMEDIATE_32, ALONE, "addiw", "d1i"},
    {0xfe00007f, RISCV_IMMEDIATE_32, FUNCTION, "- slliw - - - srliw", "d1h"},
    {0xfe00707f, 0x4000501b, ALONE, "sraiw", "d1h"},
    {0xfe00007f, RISCV_OP, FUNCTION, "add sll slt sltu xor srl or and", "d12"},
    {0xfe00007f, 0x40000033, FUNCTION, "sub - - - - sra", "d12"},
    {0xfe00007f, 0x02000033, FUNCTION, "mul mulh mulhsu mulhu div divu rem remu", "d12"},
    {0xfe00007f, RISCV_OP_32, FUNCTION, "addw sllw - - - srlw", "d12"},
    {0xfe00007f, 0x4000003b, FUNCTION, "subw - - - - sraw", "d12"},
    {0xfe00007f, 0x0200003b, FUNCTION, "mulw - - - divw divuw remw remuw", "d12"},
    {0x0000005f, 0x00000017, 5, 1, "auipc lui", "du"},
    {0x0000007f, RISCV_BRANCH, FUNCTION, "beq bne - - blt bge bltu bgeu", "12b"},
    {0x0000007f, RISCV_JAL, ALONE, "jal", "dj"},
    {0xffffffff, 0x00008067, ALONE, "ret", ""},
    {0x0000707f, RISCV_JALR, ALONE, "jalr", "dl"},
    {0xffefffff, RISCV_SYSTEM, 20, 1, "ecall ebreak", ""},
    {0x0000007f, RISCV_SYSTEM, FUNCTION, "- csrrw csrrs csrrc", "dc1"},
    {0xffffffff, 0x0ff0000f, ALONE, "fence", ""},
    {0xffffffff, 0x0000100f, ALONE, "fence.i", ""},
    {0xfe00007f, 0x22000053, FUNCTION, "fsgnj.d fsgnjn.d fsgnjx.d", "DST"},
    {0xfff0707f, 0x40107053, ALONE, "fcvt.s.d", "DS"},
    {0xfff0707f, 0x42000053, ALONE, "fcvt.d.s", "DS"},
    {0xfdf0707f, 0xe0000053, 25, 1, "fmv.x.w fmv.x.d", "dS"},
    {0xfdf0707f, 0xf0000053, 25, 1, "fmv.w.x fmv.d.x", "D1"},
    {0},
};

static const char *name_of(unsigned first, uint32_t number)
{
    return tramp_isa_riscv64.registers[first + (number & 31)].name;
}

static const char *operand(tramp_arena *arena, char letter, uint32_t word, uint64_t address)
{
    static const char registers[] = "d12DST";
    static const uint8_t shifts[] = {7, 15, 20};
    const char *which = strchr(registers, letter);
    if (which)
        return name_of(which - registers < 3 ? RISCV_X0 : RISCV_F0, word >> shifts[(which - registers) % 3]);
    int immediate = (int)tramp_sign_extend(word >> 20, 12), split = (immediate & ~0x1f) | (int)(word >> 7 & 0x1f);
    uint64_t branch = ((uint64_t)split & ~UINT64_C(0x801)) | (word & 0x80) << 4;
    uint64_t jump = ((uint64_t)immediate & ~UINT64_C(0xff801)) | (word & 0xff000) | (word >> 9 & 0x800);
    if (letter == 'l' || letter == 's')
        return tramp_format(arena, "%d(%s)", letter == 'l' ? immediate : split, name_of(RISCV_X0, word >> 15));
    if (letter == 'b' || letter == 'j')
        return tramp_format(arena, "0x%" PRIx64, address + (letter == 'b' ? branch : jump));
    if (letter == 'u' || letter == 'c')
        return tramp_format(arena, "0x%" PRIx32, word >> (letter == 'u' ? 12 : 20));
    return tramp_format(arena, "%d", letter == 'h' ? immediate & 0x3f : immediate);
}

const char *tramp_riscv64_list(tramp_arena *arena, const uint8_t *bytes, uint64_t address)
{
    return tramp_list_word(arena, families, operand, tramp_riscv64_word(bytes), address);
}
