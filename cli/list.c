/* trampcheck list */
#include "base/text.h"
#include "cli/options.h"
#include "cli/provider.h"

#include <string.h>

static bool list_cases(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    tramp_options *options = &arguments->options;
    if (!tramp_choose_provider(arena, arguments, error))
        return false;
    options->patterns = (tramp_strings){arguments->operands.items + 1, arguments->operands.count - 1};
    const tramp_plan *plan = tramp_plan_open(arena, options, error);
    for (size_t i = 0; plan && i < tramp_plan_size(plan) && !error->failed; i++) {
        tramp_print(stdout, &tramp_plain_syntax, "%s\n", tramp_plan_case(plan, i)->id);
        tramp_arena scratch = {0};
        tramp_strings lines = {0};
        if (arguments->verbose && tramp_plan_describe(plan, i, &scratch, &lines, error))
            for (size_t line = 0; line < lines.count; line++)
                tramp_print(stdout, &tramp_plain_syntax, "  %s\n", lines.items[line]);
        tramp_arena_clear(&scratch);
    }
    return !error->failed;
}

/* An entry that names no targets is for all, and a target is for itself. */
static bool applies(const tramp_catalogue_entry *entry, tramp_catalogue what, const tramp_strings *targets)
{
    if (what == TRAMP_TARGETS)
        return tramp_strings_have(targets, entry->id);
    for (size_t i = 0; i < entry->targets.count; i++)
        if (tramp_strings_have(targets, entry->targets.items[i]))
            return true;
    return !entry->targets.count;
}

static bool list_catalogue(tramp_arena *arena, const tramp_arguments *arguments, tramp_catalogue what,
                           tramp_error *error)
{
    tramp_strings targets = {0};
    tramp_catalogue_entry *entries = NULL;
    size_t count = 0;
    if (!tramp_options_targets(arena, arguments, &targets, error) ||
        !tramp_catalogue_list(arena, what, &entries, &count, error))
        return false;
    int width = 0;
    for (size_t i = 0; i < count; i++)
        width = (int)strlen(entries[i].id) > width ? (int)strlen(entries[i].id) : width;
    for (const tramp_catalogue_entry *entry = entries; entry < entries + count; entry++) {
        if (!applies(entry, what, &targets))
            continue;
        printf("%-*s  %s\n", width, entry->id, entry->about ? entry->about : "");
        bool everywhere = tramp_isa_at(entry->targets.count) == NULL;
        if (what != TRAMP_TARGETS && entry->targets.count && (arguments->verbose || !everywhere))
            printf("%*s  %son %s\n", width, "", everywhere ? "" : "only ",
                   tramp_strings_join(arena, &entry->targets, " "));
    }
    return true;
}

static bool takes_only_target(const tramp_arguments *arguments, tramp_error *error)
{
    static const char *const for_cases[] = {"--oracle", "--profile", "--set", "--plugin"};
    for (size_t i = 0; i < TRAMP_COUNT(for_cases); i++)
        if (tramp_option_given(arguments, for_cases[i] + 2))
            return TRAMP_FAIL(error, for_cases[i], "only 'list cases' takes this option");
    return arguments->operands.count == 1 ||
           TRAMP_FAIL(error, arguments->operands.items[1], "only 'list cases' takes a pattern");
}

static tramp_exit list(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    static const char *const catalogues[] = {[TRAMP_TARGETS] = "targets",
                                             [TRAMP_ORACLES] = "oracles",
                                             [TRAMP_PROFILES] = "profiles",
                                             [TRAMP_RULES] = "rules"};
    const char *word = arguments->operands.items[0];
    if (strcmp(word, "cases") == 0)
        return list_cases(arena, arguments, error) ? TRAMP_EXIT_OK : TRAMP_EXIT_BAD_INPUT;
    tramp_strings known = {0};
    for (tramp_catalogue what = 0; what < TRAMP_COUNT(catalogues); what++) {
        if (strcmp(word, catalogues[what]) == 0)
            return takes_only_target(arguments, error) && list_catalogue(arena, arguments, what, error)
                       ? TRAMP_EXIT_OK
                       : TRAMP_EXIT_BAD_INPUT;
        tramp_strings_add(arena, &known, catalogues[what]);
    }
    tramp_strings_add(arena, &known, "cases");
    tramp_error_set(error, word, "what can be listed is %s%s", tramp_strings_join(arena, &known, ", "),
                    tramp_suggest(arena, word, &known));
    return TRAMP_EXIT_BAD_INPUT;
}

const tramp_command tramp_list_command = {
    .name = "list",
    .operands = "WHAT [PATTERN...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "show the targets, oracles, profiles, rules or cases",
    .options = TRAMP_CHOICE_OPTIONS "plugin verbose",
    .details = "WHAT is targets, oracles, profiles, rules or cases. Cases are chosen as for 'run', and\n"
               "--verbose shows each one resolved for its target: real registers, offsets and calls.",
    .examples = "list oracles\n"
                "list rules --target sparc64\n"
                "list cases mono/unbox --target s390x --verbose",
    .run = list,
};
