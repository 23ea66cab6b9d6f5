/* The built-in emitters, or a plug-in. */
#include "cli/provider.h"

#include "corpus/builtin.h"
#include "corpus/plugin.h"

enum { PLUGIN_PATIENCE_MS = 5000 };

bool tramp_choose_provider(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    /* A hang must be charged to the plug-in before its worker is given up. */
    uint64_t patience_ms = arguments->timeout ? arguments->timeout * 1000 / 2 : PLUGIN_PATIENCE_MS;
    arguments->options.provider =
        arguments->plugin ? tramp_plugin_open(arena, arguments->plugin, patience_ms, error) : &tramp_builtin_provider;
    return arguments->options.provider != NULL;
}
