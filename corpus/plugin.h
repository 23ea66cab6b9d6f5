/* A porter's shared object as a provider. It runs in a process of its own, so whatever it does costs one case. */
#ifndef TRAMP_CORPUS_PLUGIN_H
#define TRAMP_CORPUS_PLUGIN_H

#include "base/error.h"
#include "trampcheck_provider.h"

/*
 * Null if it does not load. One call of the plug-in may take `patience_ms`. The provider lives as long as the arena,
 * and may be used after a fork.
 */
const tramp_provider *tramp_plugin_open(tramp_arena *arena, const char *path, uint64_t patience_ms, tramp_error *error);

#endif
