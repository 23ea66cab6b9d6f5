/* Spills and fills one SPARC register window, for both engines. */
#include "emulate/sparc_frames.h"

#include "base/bytes.h"
#include "emulate/isa/sparc.h"

bool tramp_sparc_move_window(const tramp_isa *isa, const tramp_guest_mappings *mappings, uint64_t sp,
                             uint64_t window[SPARC_SAVED_WORDS], unsigned access, uint64_t *bad_address)
{
    size_t size = isa->word_size;
    uint64_t address = sp + (size == 8 ? SPARC64_STACK_BIAS : 0);
    uint8_t *view = address % 8 ? NULL : tramp_mappings_view(mappings, address, access);
    for (unsigned i = 0; i < SPARC_SAVED_WORDS; i++, address += size, view += size) {
        if (i > 0 && address % TRAMP_PAGE_SIZE == 0)
            view = tramp_mappings_view(mappings, address, access);
        if (!view) {
            *bad_address = address;
            return false;
        }
        if (access == TRAMP_PAGE_WRITE)
            tramp_store(view, size, true, window[i]);
        else
            window[i] = tramp_load(view, size, true);
    }
    return true;
}
