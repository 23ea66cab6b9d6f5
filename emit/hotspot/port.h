/* What a target gives HotSpot's emitters, and the beginning that they share. */
#ifndef TRAMP_EMIT_HOTSPOT_PORT_H
#define TRAMP_EMIT_HOTSPOT_PORT_H

#include "emit/emitter.h"
#include "emit/patch/shape.h"
#include "trampemit_hotspot.h"

enum { TRAMP_HOTSPOT_LINKAGE = 16 /* the top of a frame: the return address and the frame pointer */ };
enum { TRAMP_LONGEST_POLL = 8 };

/* Gives the next instructions this source line. */
#define CODE(code) (TRAMP_MARK(code), (code))

typedef enum tramp_poll_form { TRAMP_POLL_NEAR, TRAMP_POLL_FAR, TRAMP_POLL_THREAD_LOCAL } tramp_poll_form;

typedef struct tramp_hotspot_port {
    tramp_reg thread, scratch;
    unsigned reach_bits; /* of the signed distance at which the global page is near */
    unsigned longest_page_address, longest_poll;

    void (*page_address)(tramp_emitter *e, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg);
    void (*poll)(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg);
    /* Of the first `size` bytes of an instruction. More than `size` if it needs more to tell, or is that long. */
    size_t (*poll_length)(const uint8_t *bytes, size_t size);

    void (*epilogue)(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, uint32_t frame_size,
                     tramp_addr slow_path);
    size_t (*epilogue_size)(tramp_poll_form form, uint32_t frame_size, const tramp_hotspot *vm);

    /* A site is padding, a prefix, a shape that ends at the return address, and a suffix. */
    const tramp_shape *sites[TRAMP_HOTSPOT_SITE_KINDS];
    size_t (*prefix_size)(const tramp_hotspot *vm, tramp_hotspot_site_kind kind);
    void (*prefix)(tramp_buffer *code, const tramp_hotspot *vm, const tramp_hotspot_call *call);
    void (*suffix)(tramp_buffer *code, const tramp_hotspot *vm, tramp_hotspot_site_kind kind);
    const tramp_shape *trampoline; /* null if calls need none */
    bool zero_is_unresolved;

    /* Null where one instruction converts as Java does. */
    void (*d2l)(tramp_buffer *code, tramp_reg to, unsigned from, tramp_addr fixup);
    void (*d2l_fixup)(tramp_emitter *e);
} tramp_hotspot_port;

/* Null, with the stub's error set, unless the site's target has a port. */
const tramp_hotspot_port *tramp_hotspot_begin(tramp_emitter *e, const tramp_site *site, tramp_stub *stub);
/* What has been written so far is data, and the code starts here. */
void tramp_hotspot_enter_past_data(tramp_emitter *e);
/* Null, with the patcher's error set, unless it can work and its target has a port. */
const tramp_hotspot_port *tramp_hotspot_patcher_begin(tramp_patcher *patcher);
/* Fails the buffer unless compiled code may put a value in this register. */
void tramp_hotspot_require_free(tramp_emitter *e, tramp_reg reg);

#endif
