/* An x86-64 safepoint poll that takes for granted that the polling page is near. */
#include "corpus/defects/patcher_parts.h"
#include "emit/x86_64/encode.h"

enum { ROOM = 32, NEAR_POLL_SIZE = 6 };

static void put_poll(tramp_buffer *code, bool planted, tramp_addr page)
{
    if (planted) {
        int32_t cut_distance = (int32_t)tramp_distance(code, page - NEAR_POLL_SIZE);
        x86_rip(code, X86_TEST32, RAX, tramp_here(code) + NEAR_POLL_SIZE + (uint64_t)(int64_t)cut_distance);
    } else {
        x86_oi(code, X86_MOV_IMM64, R10, page, 8);
        x86_rm(code, X86_TEST32, RAX, R10, 0);
    }
}

tramp_outcome tramp_defect_make_relative_poll(const tramp_provider *provider, const tramp_request *request,
                                              tramp_subject *subject, const char **reason)
{
    struct {
        uint8_t bytes[ROOM];
        tramp_segment segment;
        tramp_symbol symbol;
    } *made = request->allocate(request, sizeof *made);
    tramp_addr start = request->address, page = 0;
    if (!request->number(request, "poll_page", &page)) {
        *reason = "it needs the polling page's address";
        return TRAMP_REFUSED;
    }
    tramp_buffer code;
    tramp_buffer_open(&code, made->bytes, ROOM, start, false);
    put_poll(&code, provider->context != NULL, page);
    size_t size = tramp_offset(&code);
    made->segment = (tramp_segment){start, size, made->bytes, size, TRAMP_READ | TRAMP_EXECUTE};
    made->symbol =
        (tramp_symbol){request->stub, .start = start, .size = size, .function = {start, start, 0}, .reserved = ROOM};
    *subject =
        (tramp_subject){.segments = &made->segment, .segment_count = 1, .symbols = &made->symbol, .symbol_count = 1};
    return TRAMP_MADE;
}
