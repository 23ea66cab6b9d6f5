/* The parts of the exception stubs that register windows make different. */
#ifndef TRAMP_EMIT_SPARC_EXCEPTIONS_H
#define TRAMP_EMIT_SPARC_EXCEPTIONS_H

#include "emit/backend.h"

void tramp_sparc_call_filter(tramp_emitter *e, const tramp_state_layout *context);
void tramp_sparc_restore_context(tramp_emitter *e, const tramp_state_layout *context);
void tramp_sparc_step_link_back(tramp_emitter *e, tramp_reg count);

#endif
