/* The x86-64 encoders against llvm-mc. */
#include "emit/x86_64/encode.h"
#include "tests/unit/assembler.h"

#include <inttypes.h>

static const char *const wide[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                   "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
static const char *const narrow[] = {"eax", "ecx", "edx",  "ebx",  "esp",  "ebp",  "esi",  "edi",
                                     "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"};

static tramp_buffer *open_x86(assembler_batch *batch)
{
    return assembler_open(batch, "-triple=x86_64", false);
}

static void check_memory_forms(assembler_batch *batch, tramp_reg reg, tramp_reg base, int64_t at)
{
    tramp_buffer *code = &batch->code;
    const char *memory = tramp_format(&batch->arena, "%" PRId64 "(%%%s)", at, wide[base]);
    ENCODES(batch, x86_rm(code, X86_MOV_LOAD, reg, base, at), "movq %s, %%%s", memory, wide[reg]);
    ENCODES(batch, x86_rm(code, X86_MOV_LOAD32, reg, base, at), "movl %s, %%%s", memory, narrow[reg]);
    ENCODES(batch, x86_rm(code, X86_MOV_STORE, reg, base, at), "movq %%%s, %s", wide[reg], memory);
    ENCODES(batch, x86_rm(code, X86_LEA, reg, base, at), "leaq %s, %%%s", memory, wide[reg]);
    ENCODES(batch, x86_rm(code, X86_MOVUPS_LOAD, reg, base, at), "movups %s, %%xmm%u", memory, reg);
    ENCODES(batch, x86_rm(code, X86_MOVUPS_STORE, reg, base, at), "movups %%xmm%u, %s", reg, memory);
    ENCODES(batch, x86_rm(code, X86_MOVSD_LOAD, reg, base, at), "movsd %s, %%xmm%u", memory, reg);
    ENCODES(batch, x86_rm(code, X86_MOVSD_STORE, reg, base, at), "movsd %%xmm%u, %s", reg, memory);
    ENCODES(batch, x86_mi(code, X86_CMP_BYTE, base, at, reg), "cmpb $%u, %s", reg, memory);
}

TEST(memory_operands_agree_for_every_register_and_displacement)
{
    static const int64_t edges[] = {0, 1, -1, 127, 128, -128, -129};
    assembler_batch batch;
    tramp_buffer *code = open_x86(&batch);
    for (tramp_reg base = 0; base < 16; base++)
        for (tramp_reg reg = 0; reg < 16; reg++)
            for (size_t i = 0; i < TRAMP_LENGTH(edges); i++)
                check_memory_forms(&batch, reg, base, edges[i]);
    assembler_values displacements = assembler_signed(32), bytes = assembler_signed(8);
    for (size_t i = 0; i < displacements.count; i++)
        check_memory_forms(&batch, (tramp_reg)i % 16, (tramp_reg)i / 4 % 16, displacements.items[i]);
    for (size_t i = 0; i < bytes.count; i++) {
        int64_t value = bytes.items[i];
        ENCODES(&batch, x86_mi(code, X86_TEST_BYTE, R12, 300, value), "testb $%" PRId64 ", 300(%%r12)", value);
    }
    REFUSES(&batch, x86_rm(code, X86_MOV_LOAD, 16, RAX, 0));
    REFUSES(&batch, x86_rm(code, X86_MOV_LOAD, RAX, 16, 0));
    REFUSES(&batch, x86_rm(code, X86_MOV_LOAD, RAX, RAX, INT32_MAX + INT64_C(1)));
    REFUSES(&batch, x86_rm(code, X86_MOV_LOAD, RAX, RAX, INT32_MIN - INT64_C(1)));
    REFUSES(&batch, x86_mi(code, X86_CMP_BYTE, RAX, 0, 128));
    REFUSES(&batch, x86_mi(code, X86_CMP_BYTE, RAX, 0, -129));
    assembler_compare(&batch);
}

TEST(register_and_immediate_forms_agree)
{
    assembler_batch batch;
    tramp_buffer *code = open_x86(&batch);
    ENCODES(&batch, x86_zo(code, X86_RET), "retq");
    ENCODES(&batch, x86_endbr64(code), "endbr64");
    for (tramp_reg rm = 0; rm < 16; rm++) {
        ENCODES(&batch, x86_rr(code, X86_CALL_INDIRECT, x86_digit(X86_CALL_INDIRECT), rm), "callq *%%%s", wide[rm]);
        ENCODES(&batch, x86_rr(code, X86_JMP_INDIRECT, x86_digit(X86_JMP_INDIRECT), rm), "jmpq *%%%s", wide[rm]);
        for (tramp_reg reg = 0; reg < 16; reg++) {
            ENCODES(&batch, x86_rr(code, X86_MOV_STORE, reg, rm), "movq %%%s, %%%s", wide[reg], wide[rm]);
            ENCODES(&batch, x86_rr(code, X86_TEST, reg, rm), "testq %%%s, %%%s", wide[reg], wide[rm]);
        }
    }
    assembler_values values = assembler_unsigned(64);
    for (size_t i = 0; i < values.count; i++) {
        uint64_t value = (uint64_t)values.items[i];
        uint32_t half = (uint32_t)value;
        tramp_reg reg = (tramp_reg)i % 16;
        ENCODES(&batch, x86_oi(code, X86_MOV_IMM64, reg, value, 8), "movabsq $%#" PRIx64 ", %%%s", value, wide[reg]);
        ENCODES(&batch, x86_oi(code, X86_MOV_IMM32, reg, half, 4), "movl $%#x, %%%s", half, narrow[reg]);
    }
    REFUSES(&batch, x86_oi(code, X86_MOV_IMM32, RAX, UINT32_MAX + UINT64_C(1), 4));
    REFUSES(&batch, x86_oi(code, X86_MOV_IMM64, 16, 0, 8));
    REFUSES(&batch, x86_rr(code, X86_TEST, 16, RAX));
    REFUSES(&batch, x86_rr(code, X86_TEST, RAX, 16));
    assembler_compare(&batch);
}

/* The address `distance` beyond the end of the next instruction, which is `size` bytes long. */
static tramp_addr beyond(const tramp_buffer *code, unsigned size, int64_t distance)
{
    return tramp_here(code) + size + (uint64_t)distance;
}

TEST(relative_operands_count_from_the_end_of_the_instruction)
{
    assembler_batch batch;
    tramp_buffer *code = open_x86(&batch);
    assembler_values far = assembler_signed(32), near = assembler_signed(8);
    for (size_t i = 0; i < far.count; i++) {
        int64_t by = far.items[i];
        tramp_reg reg = (tramp_reg)i % 16;
        ENCODES(&batch, x86_d(code, X86_CALL, beyond(code, 5, by), 4), "callq .+5+%" PRId64, by);
        ENCODES(&batch, x86_d(code, X86_JMP, beyond(code, 5, by), 4), "{disp32} jmp .+5+%" PRId64, by);
        ENCODES(&batch, x86_d(code, X86_JE, beyond(code, 6, by), 4), "{disp32} je .+6+%" PRId64, by);
        ENCODES(&batch, x86_d(code, X86_JNE, beyond(code, 6, by), 4), "{disp32} jne .+6+%" PRId64, by);
        ENCODES(&batch, x86_rip(code, X86_MOV_LOAD, reg, beyond(code, 7, by)), "movq %" PRId64 "(%%rip), %%%s", by,
                wide[reg]);
        ENCODES(&batch, x86_rip(code, X86_JMP_INDIRECT, x86_digit(X86_JMP_INDIRECT), beyond(code, 6, by)),
                "jmpq *%" PRId64 "(%%rip)", by);
    }
    for (size_t i = 0; i < near.count; i++) {
        int64_t by = near.items[i];
        ENCODES(&batch, x86_d(code, X86_JE_SHORT, beyond(code, 2, by), 1), "je .+2+%" PRId64, by);
        ENCODES(&batch, x86_d(code, X86_JMP_SHORT, beyond(code, 2, by), 1), "jmp .+2+%" PRId64, by);
    }
    REFUSES(&batch, x86_d(code, X86_JMP_SHORT, beyond(code, 2, 128), 1));
    REFUSES(&batch, x86_d(code, X86_JMP_SHORT, beyond(code, 2, -129), 1));
    REFUSES(&batch, x86_d(code, X86_CALL, beyond(code, 5, INT32_MAX + INT64_C(1)), 4));
    REFUSES(&batch, x86_d(code, X86_CALL, beyond(code, 5, INT32_MIN - INT64_C(1)), 4));
    REFUSES(&batch, x86_rip(code, X86_MOV_LOAD, RAX, beyond(code, 7, INT32_MAX + INT64_C(1))));
    REFUSES(&batch, x86_rip(code, X86_MOV_LOAD, RAX, beyond(code, 7, INT32_MIN - INT64_C(1))));
    assembler_compare(&batch);
}
