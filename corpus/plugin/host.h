/* The process that a plug-in runs in. */
#ifndef TRAMP_CORPUS_PLUGIN_HOST_H
#define TRAMP_CORPUS_PLUGIN_HOST_H

#include "corpus/plugin/wire.h"

/*
 * Loads the plug-in, and says that it has finished, with the provider's name and targets. Then it answers each order
 * with the outcome as `found`, the reason as `text`, a decoder's result as `value`, and any subject after the message.
 */
_Noreturn void tramp_plugin_host(const char *path, tramp_mailbox *mailbox, int socket);

#endif
