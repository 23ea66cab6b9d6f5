/* Holds the decoders and listings to what llvm-mc assembles. */
#include "tests/unit/assembler.h"
#include "tests/unit/guests.h"

#include <capstone.h>
#include <inttypes.h>

enum { SLOT = 32 };

static const char end_mark[] = "-end";

/* An instruction, and the words for all that is not usual about it. */
typedef struct row {
    const char *source, *traits;
} row;

static const char *access_text(tramp_arena *arena, const tramp_aligned_access *access)
{
    return tramp_format(arena, "align%u[%s%s%" PRId64 "]", access->alignment,
                        access->has_base ? tramp_format(arena, "%u+", access->base) : "",
                        access->scale ? tramp_format(arena, "%u*%u+", access->index, access->scale) : "",
                        access->displacement);
}

static const char *traits_of(tramp_arena *arena, const tramp_isa *isa, const tramp_instruction *is)
{
    static const char *const flows[] = {NULL, "jump", "call", "return", "system", "undefined"};
    const char *words[] = {flows[is->flow],
                           is->indirect ? "indirect" : NULL,
                           is->conditional ? "conditional" : NULL,
                           is->delayed ? "delayed" : NULL,
                           is->forbidden ? "forbidden" : NULL,
                           is->exotic ? "exotic" : NULL,
                           is->level ? isa->levels[is->level] : NULL,
                           is->needs_pad ? tramp_format(arena, "needs%u", is->needs_pad) : NULL,
                           is->is_pad ? tramp_format(arena, "pad%u", is->is_pad) : NULL,
                           is->access.alignment ? access_text(arena, &is->access) : NULL};
    tramp_strings traits = {0};
    for (size_t i = 0; i < TRAMP_COUNT(words); i++)
        if (words[i])
            tramp_strings_add(arena, &traits, words[i]);
    return tramp_strings_join(arena, &traits, " ");
}

/* Each instruction has a slot, with a mark where it ends. With `listings`, null traits stand for the source. */
static void check_rows(const char *target, const row *rows, size_t count, bool listings)
{
    tramp_arena arena = {0};
    tramp_error error = {0};
    const guest_dialect *dialect = guest_dialect_of(target);
    tramp_decoder *decoder = tramp_decoder_open(&arena, dialect->isa, &error);
    tramp_strings lines = {0};
    for (size_t i = 0; i < count; i++)
        tramp_strings_add(
            &arena, &lines,
            tramp_format(&arena, ".La%zu: %s\n.ascii \"%s\"\n.org %zu", i, rows[i].source, end_mark, SLOT * i + SLOT));
    assembler_code code = assembler_run(&arena, dialect->assembler, tramp_strings_join(&arena, &lines, "\n"));
    for (size_t i = 0; i < count && decoder && CHECK_EQUAL(code.size, SLOT * count); i++) {
        const uint8_t *bytes = code.bytes + SLOT * i;
        tramp_instruction is = tramp_decode(decoder, bytes, SLOT, 0);
        const char *found =
            listings ? tramp_disassemble(decoder, &arena, bytes, SLOT, 0) : traits_of(&arena, dialect->isa, &is);
        const char *expected = rows[i].traits ? rows[i].traits : rows[i].source;
        CHECK(strcmp(found, expected) == 0, "%s: '%s' gives '%s', not '%s'", target, rows[i].source, found, expected);
        CHECK(memcmp(bytes + is.length, end_mark, strlen(end_mark)) == 0, "%s: '%s' has %u bytes", target,
              rows[i].source, is.length);
        CHECK_EQUAL(tramp_decode(decoder, bytes, is.length - 1U, 0).flow, TRAMP_FLOW_UNDEFINED);
        if (is.forbidden || is.flow == TRAMP_FLOW_UNDEFINED)
            CHECK(!tramp_is_instruction(decoder, bytes, SLOT), "%s: '%s' would run", target, rows[i].source);
    }
    CHECK(!error.failed, "%s", error.message);
    tramp_arena_clear(&arena);
}

#define ROWS(...) (const row[]){__VA_ARGS__}, sizeof((const row[]){__VA_ARGS__}) / sizeof(row)
#define DECODES(target, ...) check_rows(target, ROWS(__VA_ARGS__), false)
#define LISTS(target, ...) check_rows(target, ROWS(__VA_ARGS__), true)

TEST(decodes_x86_64)
{
    DECODES("x86_64", {"movabs rax, 0x1122334455667788", ""}, {"mov word ptr [rax + 4*r12 + 300], 9", ""},
            {"test byte ptr [rsp], 1", ""}, {"not dword ptr [rbp]", ""}, {"ret", "return"}, {"ret 8", "return"},
            {"jmp .La0", "jump"}, {"jne .La0", "jump conditional"}, {"loop .La8", "jump conditional"},
            {"call .La0", "call"}, {"call r11", "call indirect needs1"}, {"jmp [rip + 8]", "jump indirect needs2"},
            {"notrack jmp rax", "jump indirect"}, {"endbr64", "pad7"}, {"syscall", "system"}, {"int 0x80", "system"},
            {"int3", "forbidden"}, {"ud2", "forbidden"}, {".byte 0xd6", "undefined"}, {"rdtsc", "exotic"},
            {"movups [rsp], xmm0", ""}, {"movsd [rsp], xmm0", ""}, {"movq [rsp], xmm0", ""}, {"movaps xmm1, xmm0", ""},
            {"movaps [rsp + 8], xmm0", "align16[4+8]"}, {"movdqa xmm9, [r13 + 8*r12 - 4]", "align16[13+12*8+-4]"},
            {"xorps xmm0, [rip + 9]", "align16[16]"}, {"fxsave64 [rax]", "align16[0+0]"},
            {"xsave [rsp + 64]", "exotic x86-64-v3 align64[4+64]"}, {"xsavec [rsp]", "exotic x86-64-v3 align64[4+0]"},
            {"vmovaps [rbx], ymm3", "exotic x86-64-v3 align32[3+0]"}, {"vzeroupper", "exotic x86-64-v3"},
            {"vpermq ymm0, ymm9, 1", "exotic x86-64-v3"}, {"vmovups [rsp + 64], zmm0", "exotic x86-64-v4"},
            {"popcnt eax, ebx", "x86-64-v2"}, {"pextrq rax, xmm0, 1", "x86-64-v2"}, {"movbe eax, [rbx]", "x86-64-v3"});
}

TEST(decodes_aarch64)
{
    DECODES("aarch64", {"add x0, sp, 16", ""}, {"ldr x0, [x1]", ""}, {"ldr x0, . + 124", ""}, {"b .", "jump"},
            {"bl .", "call"}, {"b.ne .", "jump conditional"}, {"tbz x0, 40, .", "jump conditional"}, {"ret", "return"},
            {"br x17", "jump indirect needs4"}, {"br x3", "jump indirect needs2"}, {"blr x16", "call indirect needs1"},
            {"bti c", "pad5"}, {"bti j", "pad6"}, {"bti jc", "pad7"}, {"bti", ""}, {"paciasp", "pad5"}, {"autiasp", ""},
            {"retaa", "return exotic armv8.3"}, {"svc 0", "system"}, {"brk 0", "forbidden"}, {"udf 0", "forbidden"},
            {"eret", "forbidden"}, {"dmb ish", ""}, {"mrs x0, fpsr", ""}, {"mrs x0, cntvct_el0", "exotic"},
            {"msr vbar_el1, x0", "forbidden"}, {"stp q0, q1, [sp, -32]!", "align16[31+0]"},
            {"ldaxr w0, [x2]", "align4[2+0]"}, {"casal x0, x1, [x2]", "armv8.1 align8[2+0]"},
            {"ldadd w0, w1, [x2]", "armv8.1 align4[2+0]"}, {"ldapur x0, [x1]", "armv8.4"}, {"fcvt s0, h1", ""},
            {"ptrue p0.b", "exotic armv9"});
}

TEST(decodes_s390x)
{
    DECODES("s390x", {"lgr %r1, %r2", ""}, {"stmg %r6, %r15, 48(%r15)", ""}, {"br %r14", "return"},
            {"ber %r14", "return conditional"}, {"br %r1", "jump indirect"}, {"bcr 0, %r7", ""}, {"bcr 15, %r0", ""},
            {"basr %r13, %r0", ""}, {"basr %r14, %r1", "call indirect"}, {"brasl %r14, .", "call"}, {"j .", "jump"},
            {"jg .", "jump"}, {"jne .", "jump conditional"}, {"brctg %r1, .", "jump conditional"},
            {"b 4(%r14)", "jump indirect"}, {"cgije %r1, 0, .", "jump conditional z10"}, {"svc 1", "system"},
            {"lay %r1, -8(%r2)", "z990"}, {"iihf %r1, 1", "z9"}, {"lgrl %r1, . + 12", "z10 align8[12]"},
            {"agrk %r1, %r2, %r3", "z196"}, {"risbgn %r1, %r2, 0, 1, 2", "zEC12"}, {"vl %v0, 0(%r1)", "z13"},
            {"bi 0(%r1)", "jump indirect z14"}, {"lpswe 0(%r1)", "forbidden"}, {"stck 0(%r1)", "exotic"},
            {".short 0", "undefined"});
}

TEST(decodes_powerpc)
{
    DECODES("ppc32", {"stwu 1, -16(1)", ""}, {"mflr 0", ""}, {"b .", "jump"}, {"bl .", "call"}, {"blr", "return"},
            {"beqlr", "return conditional"}, {"bdnz .", "jump conditional"}, {"bctr", "jump indirect"},
            {"bctrl", "call indirect"}, {"blrl", "call indirect"}, {"bcl 20, 31, . + 4", ""}, {"sc", "system"},
            {"trap", "forbidden"}, {"tweq 3, 4", ""}, {"mtmsr 3", "forbidden"}, {"mftb 3", "exotic"},
            {"lvx 2, 0, 3", "altivec"}, {"vor 1, 2, 3", "altivec"}, {"ld 3, 0(1)", "ppc64"}, {"cmpld 3, 4", "ppc64"},
            {"sldi 3, 3, 32", "ppc64"}, {".long 0", "undefined"});
    DECODES("ppc64le", {"stdu 1, -32(1)", ""}, {"stvx 2, 0, 3", ""}, {"bctrl", "call indirect"},
            {"popcntb 3, 4", "power5"}, {"cmpb 3, 4, 5", "power6"}, {"lxvd2x 0, 0, 3", "power7"},
            {"mtvsrd 0, 3", "power8"}, {"lxv 0, 0(3)", "power9"}, {"addpcis 3, 0", "power9"},
            {"paddi 3, 4, 5, 0", "exotic power10"});
}

TEST(decodes_sparc)
{
    DECODES("sparc32", {"save %sp, -96, %sp", ""}, {"ldd [%o0], %o2", ""}, {"flush %o0", ""}, {"st %fsr, [%o0]", ""},
            {"call %g1", "call indirect delayed"}, {"ret", "return delayed"}, {"retl", "return delayed"},
            {"jmp %g1", "jump indirect delayed"}, {"ba .", "jump delayed"}, {"bne,a .", "jump conditional delayed"},
            {"ta 3", ""}, {"ta 0x10", "system"}, {"ta %g1", "system"}, {"ta 1", "forbidden"}, {"unimp 8", "forbidden"},
            {"rd %psr, %g1", "forbidden"}, {".word 0xd25a0000", "v9"} /* ldx */, {".word 0x932a7020", "v9"} /* sllx */,
            {".word 0x81a00042", "v9"} /* fmovd */);
    DECODES("sparc64", {"ldx [%o0], %o1", ""}, {"flushw", ""}, {"brz %o0, .", "jump conditional delayed"},
            {"ba %xcc, .", "jump delayed"}, {"rd %pc, %o7", ""}, {"rd %asr4, %o0", "exotic"}, {"ta 0x6d", "system"},
            {".word 0x81b00c00", "vis"} /* fzero */);
}

TEST(decodes_riscv64)
{
    DECODES("riscv64", {"addi a0, a1, 100", ""}, {"addi sp, sp, -16", "rv64gc"}, {"ret", "return rv64gc"},
            {"jalr zero, 8(t1)", "jump indirect"}, {"jalr t1", "call indirect rv64gc"}, {"jal .", "call"},
            {"jalr t1, t3", "jump indirect"}, {"jal t0, .", "call"}, {"j .", "jump rv64gc"},
            {"bltu a0, a1, .", "jump conditional"}, {"beqz a0, .", "jump conditional rv64gc"}, {"ecall", "system"},
            {"ebreak", "forbidden rv64gc"}, {"mret", "forbidden"}, {"frcsr a0", ""}, {"rdcycle a0", "exotic"},
            {"fadd.d fa0, fa1, fa2", ""}, {"sraiw a0, a1, 3", ""}, {"divuw a0, a1, a2", ""},
            {"amoswap.d a0, a1, (a2)", "align8[12+0]"}, {"sh1add a0, a1, a2", "rva22"}, {"clz a0, a1", "rva22"},
            {"vle8.v v0, (a0)", "exotic rva23"}, {".short 0", "undefined rv64gc"});
}

TEST(decodes_loongarch64)
{
    DECODES("loongarch64", {"addi.d $sp, $sp, -16", ""}, {"ret", "return"}, {"jr $t0", "jump indirect"},
            {"jirl $ra, $t0, 0", "call indirect"}, {"b 8", "jump"}, {"bl 8", "call"},
            {"bgeu $a0, $a1, 8", "jump conditional"}, {"bceqz $fcc0, 8", "jump conditional"}, {"syscall 0", "system"},
            {"break 0", "forbidden"}, {"ertn", "forbidden"}, {"rdtime.d $a0, $a1", "exotic"},
            {"vst $vr0, $sp, 0", "exotic lsx"}, {"xvadd.b $xr0, $xr1, $xr2", "exotic lasx"}, {".long 0", "undefined"});
}

#define SAME(source) \
    {                \
        source, NULL \
    }

/* llvm-mc compresses whichever of these it can. */
TEST(lists_riscv64_as_it_was_written)
{
    LISTS("riscv64", SAME("addi s0, sp, 676"), SAME("addi a0, a0, -21"), SAME("addiw a0, a0, 21"),
          SAME("addi t0, zero, -9"), SAME("addi sp, sp, -352"), SAME("addi sp, sp, 336"), SAME("lui a3, 0xfffea"),
          SAME("lui a3, 0x12345"), SAME("srli a0, a0, 37"), SAME("srai a1, a1, 26"), SAME("andi a2, a2, -6"),
          SAME("slli t1, t1, 42"), SAME("sub a0, a0, s1"), SAME("xor a0, a0, s1"), SAME("or a0, a0, s1"),
          SAME("and a0, a0, s1"), SAME("subw a0, a0, s1"), SAME("addw a0, a0, s1"), SAME("add t0, zero, t6"),
          SAME("add t0, t0, t6"), SAME("lw a0, 84(a1)"), SAME("ld a0, 168(a1)"), SAME("fld fa0, 80(a1)"),
          SAME("sw a0, 40(a1)"), SAME("sd a0, 208(a1)"), SAME("fsd fs1, 104(a1)"), SAME("lw t0, 164(sp)"),
          SAME("ld ra, 328(sp)"), SAME("fld ft0, 176(sp)"), SAME("sw t0, 88(sp)"), SAME("sd ra, 424(sp)"),
          SAME("fsd ft11, 80(sp)"), SAME("sd t3, -2047(gp)"), SAME("jalr ra, 0(t1)"), SAME("ret"),
          SAME("fmv.x.d a0, fs4"), SAME("auipc t1, 0x80000"), {"c.j 0x556", "jal zero, 0x556"},
          {"c.j -0x556", "jal zero, 0xfffffffffffffaaa"}, {"jal 0x5aaaa", "jal ra, 0x5aaaa"},
          {"c.bnez a0, 0xaa", "bne a0, zero, 0xaa"}, {"c.beqz a0, -0xaa", "beq a0, zero, 0xffffffffffffff56"},
          {"blt a0, t0, 0xaaa", "blt a0, t0, 0xaaa"});
}

TEST(lists_loongarch64_as_it_was_written)
{
    LISTS("loongarch64", SAME("or $a0, $s8, $zero"), SAME("fcvt.s.d $ft0, $fa1"), SAME("fcvt.d.s $fa1, $ft0"),
          SAME("mul.d $t0, $t1, $r21"), SAME("addi.d $sp, $sp, -16"), SAME("ori $t0, $t0, 4095"),
          SAME("lu12i.w $t0, -5"), SAME("lu32i.d $t0, 7"), SAME("lu52i.d $t0, $t0, 1"), SAME("pcaddu18i $t8, 3"),
          SAME("srai.d $a0, $a1, 63"), SAME("slli.w $a0, $a1, 31"), SAME("ld.wu $a0, $fp, -8"),
          SAME("stptr.d $ra, $sp, 4096"), SAME("fst.d $fs7, $sp, 8"), SAME("stx.d $a0, $a1, $a2"), SAME("ibar 0"),
          SAME("bstrpick.d $a0, $a1, 31, 0"), SAME("movfr2gr.d $a0, $fa1"), SAME("jirl $ra, $t0, -4"), SAME("ret"),
          SAME("syscall 0"), SAME("bl 0x5aaaaa8"), SAME("bnez $a0, 0x2aaaa8"), SAME("bltu $a0, $a1, 0x1555c"));
}

TEST(what_no_lister_knows_is_shown_as_raw_words)
{
    LISTS("sparc32", SAME(".long 0x01c00000"), {"nop", "nop"});
    LISTS("s390x", SAME(".short 0xe3ff, 0xffff, 0xffff"));
    LISTS("x86_64", SAME(".byte 0xd6"), SAME("mov rax, rbx"));
    LISTS("loongarch64", SAME(".long 0xffffffff"));
}

/* Screening on Unicorn walks a block by these lengths. */
TEST(x86_lengths_agree_with_capstone_on_every_opcode)
{
    static const char *const openings[] = {
        "",         "\x66",         "\x48",         "\x67",     "\x0f",         "\x66\x0f",
        "\xf3\x0f", "\x66\x0f\x38", "\x66\x0f\x3a", "\xc5\xf9", "\xc4\xe2\x79", "\xc4\xe3\x79"};
    static const uint8_t operands[] = {0x00, 0x04, 0x05, 0x4c, 0x90, 0xc0};
    tramp_arena arena = {0};
    tramp_decoder *decoder = tramp_decoder_open(&arena, guest_dialect_of("x86_64")->isa, &(tramp_error){0});
    csh capstone = 0;
    REQUIRE(decoder && cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) == CS_ERR_OK);
    size_t compared = 0;
    for (size_t i = 0; i < 256 * TRAMP_COUNT(openings) * TRAMP_COUNT(operands); i++) {
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION] = {0};
        const char *opening = openings[i / 256 % TRAMP_COUNT(openings)];
        memcpy(mempcpy(bytes, opening, strlen(opening)),
               (uint8_t[]){(uint8_t)i, operands[i / 256 / TRAMP_COUNT(openings)], 0x25}, 3);
        tramp_instruction is = tramp_decode(decoder, bytes, sizeof bytes, 0);
        cs_insn *known = NULL;
        bool is_vendors = strchr(opening, 0x0f) && (i % 256 == 0x78 || i % 256 / 2 == 0xa6 / 2); /* AMD's, VIA's */
        /* A near branch with a 16-bit operand has one length on Intel's CPUs and another on AMD's. */
        if (is.forbidden || is_vendors || (opening[0] == 0x66 && is.flow != TRAMP_FLOW_NEXT) ||
            !cs_disasm(capstone, bytes, sizeof bytes, 0, 1, &known))
            continue;
        compared++;
        CHECK(known->size == is.length, "'%s %s' has %u bytes, not %u", known->mnemonic, known->op_str, known->size,
              is.length);
        cs_free(known, 1);
    }
    CHECK(compared > 9000, "only %zu were compared", compared);
    cs_close(&capstone);
    tramp_arena_clear(&arena);
}
