/* The SPARC back ends write the sequences that one would write by hand, with delay slots filled where that is safe. */
#include "emit/frame.h"
#include "emit/sparc/encode.h"
#include "tests/unit/assembler.h"

enum { ADDRESS = 0x10000000, NEAR = ADDRESS + 0x1000, FAR = 0x76543210 };

static const tramp_layout layout = {
    .rgctx_register = G1, .vtable_register = O0, .object_header_size = 8, .vtable_rgctx = 28};

typedef struct bench {
    assembler_batch batch;
    uint8_t bytes[256];
    tramp_site site;
    tramp_stub stub;
} bench;

static void open_bench(bench *b, const char *target, const char *options)
{
    assembler_open(&b->batch, options, true);
    b->site = (tramp_site){
        .target = tramp_target_find(target), .bytes = b->bytes, .capacity = sizeof b->bytes, .address = ADDRESS};
}

static void copy_stub(bench *b, bool made)
{
    if (!made)
        tramp_buffer_fail(&b->batch.code, "%s", b->stub.error);
    for (size_t i = 0; made && i < b->stub.size; i++)
        tramp_put_data(&b->batch.code, b->bytes[i], 1);
}

#define READS(b, made, text) ENCODES(&(b).batch, copy_stub(&(b), made), "%s", text)

static tramp_function function_at(tramp_addr address)
{
    return (tramp_function){address, address, 0};
}

TEST(the_last_instruction_fills_the_delay_slot)
{
    bench b;
    open_bench(&b, "sparc32", "-triple=sparc -mcpu=v8");
    READS(b, tramp_emit_unbox(&b.site, &layout, function_at(NEAR), &b.stub), "ba .+0x1000; add %o0, 8, %o0");
    READS(b, tramp_emit_unbox(&b.site, &layout, function_at(FAR), &b.stub),
          "sethi %hi(0x76543000), %g4; jmp %g4 + 0x210; add %o0, 8, %o0");
    READS(b, tramp_emit_static_rgctx(&b.site, &layout, 0x12345678, function_at(NEAR), &b.stub),
          "sethi %hi(0x12345678), %g1; ba .+0xffc; or %g1, %lo(0x12345678), %g1");
    READS(b, tramp_emit_rgctx_fetch(&b.site, &layout, 1, FAR, &b.stub),
          "ld [%o0 + 28], %g4; orcc %g4, %g0, %g0; be,a 1f; nop; ld [%g4 + 8], %g4; orcc %g4, %g0, %g0; be,a 1f; nop;"
          "retl; mov %g4, %o0; 1: sethi %hi(0x76543000), %g4; jmpl %g4 + 0x210, %g5; nop; .word 1");
    READS(b, tramp_emit_resolver(&b.site, function_at(NEAR), false, &b.stub),
          "save %sp, -96, %sp; call .+0xffc; nop; jmp %o0; restore");
    assembler_compare(&b.batch);
}

static void begin(tramp_emitter *e, bench *b)
{
    tramp_begin(e, &b->site, NULL, TRAMP_BARE, &b->stub);
    tramp_enter(e);
}

TEST(an_instruction_stays_if_moving_it_would_change_the_meaning)
{
    bench b;
    tramp_emitter emitter, *e = &emitter;
    tramp_label label = {0};
    open_bench(&b, "sparc32", "-triple=sparc -mcpu=v8");

    begin(e, &b);
    tramp_move(e, O0, O1);
    tramp_bind(&e->code, &label);
    e->target->return_to_caller(e);
    READS(b, tramp_finish(e), "mov %o1, %o0; retl; nop");

    begin(e, &b);
    tramp_move(e, O7, O1);
    e->target->return_to_caller(e);
    READS(b, tramp_finish(e), "mov %o1, %o7; retl; nop");

    begin(e, &b);
    tramp_move(e, O0, G4);
    tramp_jump(e, "target", function_at(FAR));
    READS(b, tramp_finish(e), "mov %g4, %o0; sethi %hi(0x76543000), %g4; jmp %g4 + 0x210; nop");

    begin(e, &b);
    tramp_move(e, O0, O1);
    tramp_call(e, "first", function_at(NEAR));
    tramp_call(e, "second", function_at(NEAR));
    READS(b, tramp_finish(e), "call .+0x1000; mov %o1, %o0; call .+0xff8; nop");
    assembler_compare(&b.batch);
}

TEST(the_v9_argument_is_aligned_and_eight_bytes_past_g5)
{
    bench b;
    open_bench(&b, "sparc64", "-triple=sparcv9");
    READS(b, tramp_emit_specific(&b.site, &layout, 0x123456789abc, NEAR, &b.stub),
          "rd %pc, %g5; ba,a .+0xffc; .xword 0x123456789abc");
    READS(b, tramp_emit_specific(&b.site, &layout, 7, FAR, &b.stub),
          "sethi %hi(0x76543000), %g4; jmp %g4 + 0x210; rd %pc, %g5; .word 0; .xword 7");
    b.site.address += 4;
    READS(b, tramp_emit_specific(&b.site, &layout, 7, NEAR, &b.stub), "ba .+0xffc; rd %pc, %g5; .word 0; .xword 7");
    READS(b, tramp_emit_specific(&b.site, &layout, 7, FAR, &b.stub),
          "sethi %hi(0x76543000), %g4; jmpl %g4 + 0x210, %g5; nop; .xword 7");
    assembler_compare(&b.batch);
}

static void note_line(void *context, tramp_addr instruction, const char *file, unsigned line)
{
    (void)file;
    unsigned *lines = context;
    lines[(instruction - ADDRESS) / 4] = line;
}

TEST(a_moved_instruction_keeps_its_source_line)
{
    uint8_t bytes[8];
    unsigned lines[2] = {0};
    tramp_site site = {.target = tramp_target_find("sparc64"),
                       .bytes = bytes,
                       .capacity = sizeof bytes,
                       .address = ADDRESS,
                       .mark = note_line,
                       .context = lines};
    tramp_stub stub;
    tramp_emitter emitter, *e = &emitter;
    tramp_begin(e, &site, NULL, TRAMP_BARE, &stub);
    unsigned move_line = __LINE__ + 1;
    tramp_move(AT(e), O0, O1);
    OP(e)->return_to_caller(e);
    REQUIRE(tramp_finish(e));
    CHECK_EQUAL(lines[0], move_line + 1);
    CHECK_EQUAL(lines[1], move_line);
}
