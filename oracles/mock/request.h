/* A provider's view of a case. */
#ifndef TRAMP_ORACLES_MOCK_REQUEST_H
#define TRAMP_ORACLES_MOCK_REQUEST_H

#include "oracles/mock/roles.h"

/* Asks for the stub at `address`. A mistake in the JSON that a look-up meets is refused once the provider is done. */
tramp_outcome tramp_request_stub(tramp_scope *scope, const tramp_provider *provider, const tramp_roles *roles,
                                 uint64_t address, tramp_subject *subject, const char **reason);
/* A mistake that a look-up meets is left in the scope's error. */
tramp_outcome tramp_request_operation(tramp_scope *scope, const tramp_provider *provider, const tramp_roles *roles,
                                      uint64_t address, const tramp_operation *operation, const tramp_memory *memory,
                                      tramp_answer *answer);

#endif
