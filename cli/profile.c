/* trampcheck profile */
#include "base/text.h"
#include "cli/output.h"
#include "oracles/derive.h"

static const char default_base[] = "mono-6.8";

static void print_summary(tramp_arena *arena, const tramp_derived *derived, const char *base)
{
    const tramp_strings *changes = &derived->changes;
    tramp_guard guard = tramp_guard_begin(arena, stderr);
    tramp_print(stderr, &tramp_plain_syntax, "%s: derived %zu value%s; %s %s%s\n", derived->target, derived->count,
                tramp_plural(derived->count), changes->count ? "unlike" : "all agree with", base,
                changes->count ? ":" : "");
    for (size_t i = 0; i < changes->count; i++)
        tramp_print(stderr, &tramp_plain_syntax, "  %s\n", changes->items[i]);
    if (derived->kept.count)
        tramp_print(stderr, &tramp_plain_syntax, "not derived, for want of a C name: %s\n",
                    tramp_strings_join(arena, &derived->kept, ", "));
    tramp_guard_end(guard);
}

static bool write_profile(tramp_arena *arena, const char *path, const cJSON *profile, tramp_error *error)
{
    char *text = cJSON_Print(profile);
    if (!text)
        return TRAMP_FAIL(error, NULL, "out of memory");
    tramp_arena_defer(arena, cJSON_free, text);
    tramp_output output;
    if (!tramp_output_open(arena, path, &output, error))
        return false;
    fprintf(output.stream, "%s\n", text);
    return tramp_output_close(&output, error);
}

static tramp_exit profile(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    const tramp_strings *bases = &arguments->options.profiles;
    const char *base = bases->count ? bases->items[0] : default_base;
    tramp_derived derived;
    if (bases->count > 1)
        tramp_error_set(error, "--profile", "a profile extends only one other");
    else if (tramp_outputs_check(arena, arguments, &arguments->operands, error) &&
             tramp_profile_derive(arena, arguments->operands.items[0], base, &derived, error) &&
             write_profile(arena, arguments->output ? arguments->output : "-", derived.profile, error))
        print_summary(arena, &derived, base);
    return TRAMP_EXIT_OK;
}

const tramp_command tramp_profile_command = {
    .name = "profile",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "derive a profile's layouts from DWARF",
    .options = "profile output",
    .details =
        "FILE is a runtime built with -g, its debug file or one of its object files. Prints a profile that extends\n"
        "--profile (by default mono-6.8) with the file's offsets and sizes, and lists those that differ.",
    .examples = "profile mono-sgen --output fork.json\n"
                "profile mini.o --profile mono-3.2",
    .run = profile,
};
