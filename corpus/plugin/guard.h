/* Inside a plug-in's process: buffers that notice an overrun, and an account of a crash. A process has one guard. */
#ifndef TRAMP_CORPUS_PLUGIN_GUARD_H
#define TRAMP_CORPUS_PLUGIN_GUARD_H

#include "corpus/plugin/wire.h"

/* From now on the process says in the mailbox why it ends. `path` is the plug-in as dlopen gets it. */
void tramp_guard_install(tramp_mailbox *mailbox, const char *path);
/* What a bad access is to be called from now on; null for a crash. */
void tramp_guard_blame(const char *words);
_Noreturn void tramp_guard_quit(const char *format, ...) TRAMP_PRINTF(1, 2);

void *tramp_guard_allocate(size_t size);
/* Quits if the few bytes between a buffer and its guard pages have changed. */
void tramp_guard_inspect(void);
void tramp_guard_release(void);

#endif
