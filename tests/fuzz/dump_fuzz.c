/* Stub dumps. Whatever is accepted must also be written, read again and written the same. */
#include "tests/fuzz/fuzz.h"

#include "base/text.h"
#include "corpus/files/readers.h"
#include "tests/unit/files_promises.h"

void fuzz_start(tramp_arena *arena)
{
    (void)arena;
    fuzz_seed_text("trampcheck-dump 1\ntarget ppc64\nprofile mono-3.2\nstub 0x2018 unbox\nbytes 38630010 4e800420\n"
                   "descriptor 0x2000 0x9000 0x1\noracle mono/unbox\nset slot=1\nbind target=0x3000\nreserved 32\n"
                   "function 0x3000 \"a\\x0a\\\"\"\nsize 4\npointer 0x1\nentry 0x2\ntoc 0x3\nlocal-entry 0x3008\n");
    fuzz_seed_text("# note\r\ntrampcheck-dump 1\r\nlanding-pads\nlists-flushes\nmemory 0x10 r-x\nbytes 0102\n"
                   "data 0x11 v\nbytes 02\nzeros 7\nimport 0x8 f\nfrom-perf-map\neh-frame 0x40\nbytes 00\n"
                   "debug-frame 0 0x100\nflush 0x10 2\nsource 0x10 12 emit.c\n");
}

static const char *written(tramp_arena *arena, const tramp_subject *subject)
{
    tramp_sheet *sheet = tramp_sheet_open(arena);
    tramp_dump_write(sheet->out, subject);
    return tramp_sheet_take(sheet);
}

void fuzz_one(tramp_input *input)
{
    enum { MOST_REWRITTEN = 1 << 16 }; /* overlapping zero fill becomes bytes, which are slow to write */
    tramp_subject subject;
    bool read = tramp_dump_parse(input, &subject);
    fuzz_fail_on(broken_promise(read, input->error, &subject));
    for (size_t i = 0; read && i < subject.segment_count; i++)
        read = subject.segments[i].stored <= MOST_REWRITTEN;
    if (!read)
        return;
    const char *text = written(input->arena, &subject);
    input->contents = (tramp_span){text, text + strlen(text)};
    fuzz_fail_on(tramp_dump_parse(input, &subject) ? NULL : input->error->message);
    fuzz_fail_on(strcmp(written(input->arena, &subject), text) != 0 ? "the dump changed when it was read back" : NULL);
}
