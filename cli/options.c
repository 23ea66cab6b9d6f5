/* The table of options, and its parser. */
#include "cli/options.h"

#include "base/bytes.h"
#include "reports/fields.h"

#include <inttypes.h>

enum { MOST_JOBS = 256, MOST_SHARDS = 10000, LONGEST_TIMEOUT = 1000 * 1000 * 1000, HELP_COLUMN = 28 };

enum kind { FLAG, TEXT, NUMBER, SHARD, LIST, COMMA_LIST };
enum trait { REPEATED = 1 /* in a replay */, READ = 2, WRITTEN = 4 };

#define AT(field) offsetof(tramp_arguments, field)

static const struct option {
    const char *name;
    const char *value;
    const char *help;
    size_t offset;
    enum kind kind;
    unsigned traits;
    uint64_t least, most;
    char letter;
} table[] = {
    {"target", "T[,T]", "only these targets", AT(options.targets), COMMA_LIST, .traits = REPEATED},
    {"oracle", "ID|PATH", "a contract, built in or in a file", AT(options.oracles), LIST, .traits = REPEATED | READ},
    {"profile", "ID|PATH", "a runtime's layouts and protocols", AT(options.profiles), LIST, .traits = REPEATED | READ},
    {"set", "NAME=VALUE", "give a parameter, or override the profile", AT(options.settings), LIST, .traits = REPEATED},
    {"require", "RULE", "fail where this rule cannot be applied", AT(options.required), COMMA_LIST, .traits = REPEATED},
    {"plugin", "FILE", "a shared object with your own emitter", AT(plugin), TEXT, .traits = REPEATED | READ},

    {"symbol", "NAME", "only this stub, or the code at this address", AT(options.symbols), LIST, .traits = REPEATED},
    {"bind", "ROLE=WHERE", "a helper's symbol, address, got:SLOT or order:N", AT(options.bindings), LIST,
     .traits = REPEATED},
    {"base", "ADDRESS", "where raw bytes or a shared object are loaded", AT(base), NUMBER, REPEATED,
     .most = UINT64_MAX},
    {"perf-map", "FILE", "the names of the stubs in a core", AT(perf_map), TEXT, .traits = REPEATED | READ},
    {"symbols", "FILE", "an ELF file with the symbols of a core's program", AT(symbol_file), TEXT,
     .traits = REPEATED | READ},
    {"save-fixture", "FILE", "write what the check needed as a small stub dump", AT(fixture), TEXT, .traits = WRITTEN},

    {"seed", "N", "of the values that registers and memory start with", AT(options.seed), NUMBER, .most = UINT64_MAX},
    {"rounds", "N", "runs of each case", AT(options.rounds), NUMBER, REPEATED, .least = 1, .most = TRAMP_LARGEST_COUNT},
    {"engine", "NAME", "the emulator", AT(options.engine), TEXT, .traits = REPEATED},
    {"trace", NULL, "show each instruction that runs", AT(options.trace), .kind = FLAG},
    {"jobs", "N", "worker processes; by default one for each CPU", AT(jobs), NUMBER, .least = 1, .most = MOST_JOBS,
     .letter = 'j'},
    {"shard", "I/N", "only every Nth case, from the Ith on", AT(shard), SHARD, .most = MOST_SHARDS},
    {"timeout", "SECONDS", "give up on a case after this long", AT(timeout), NUMBER, .least = 1,
     .most = LONGEST_TIMEOUT},

    {"json", "FILE", "write the results as JSON; '-' is standard output", AT(json), TEXT, .traits = WRITTEN},
    {"junit", "FILE", "as JUnit XML", AT(junit), TEXT, .traits = WRITTEN},
    {"tap", "FILE", "as TAP", AT(tap), TEXT, .traits = WRITTEN},
    {"markdown", "FILE", "as Markdown", AT(markdown), TEXT, .traits = WRITTEN},
    {"html", "FILE", "as a conformance report that works offline", AT(html), TEXT, .traits = WRITTEN},
    {"baseline", "FILE", "known failures and pinned sizes", AT(baseline), TEXT, .traits = REPEATED | READ},
    {"update-baseline", "FILE", "write or update a baseline from this run", AT(new_baseline), TEXT, .traits = WRITTEN},
    {"reason", "TEXT", "the reason for its new entries", AT(reason), .kind = TEXT},
    {"pin", NULL, "also pin code sizes and instruction counts in it", AT(pin), .kind = FLAG},
    {"compare", "FILE", "say what changed since this saved run", AT(compare), TEXT, .traits = READ},
    {"output", "FILE", "write to a file, not the console", AT(output), TEXT, .traits = WRITTEN, .letter = 'o'},
    {"verbose", NULL, "say everything, in full", AT(verbose), FLAG, .letter = 'v'},
    {"help", NULL, "show this", AT(help), FLAG, .letter = 'h'},
};

struct tramp_given {
    const struct option *option;
    const char *value;
};

static tramp_strings names_taken(tramp_arena *arena, const tramp_command *command)
{
    tramp_strings names = tramp_strings_split(arena, command->options, " ");
    tramp_strings_add(arena, &names, "help");
    return names;
}

static const char *spelling(tramp_arena *arena, const struct option *option)
{
    return tramp_format(arena, "--%s", option->name);
}

static const struct option *find_option(tramp_arena *arena, const tramp_command *command, const char *word,
                                        tramp_error *error)
{
    tramp_strings taken = names_taken(arena, command);
    tramp_strings spellings = {0};
    for (const struct option *option = table; option < table + TRAMP_COUNT(table); option++) {
        bool meant = word[1] == '-' ? strcmp(word + 2, option->name) == 0 : word[1] == option->letter && !word[2];
        bool allowed = tramp_strings_have(&taken, option->name);
        if (meant && allowed)
            return option;
        if (meant)
            tramp_error_set(error, word, "'%s' does not take this option; see 'trampcheck %s --help'", command->name,
                            command->name);
        if (allowed)
            tramp_strings_add(arena, &spellings, spelling(arena, option));
    }
    tramp_error_set(error, word, "there is no such option%s", tramp_suggest(arena, word, &spellings));
    return NULL;
}

static bool read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    return *text != '-' && tramp_parse_number(text, number) && *number >= least && *number <= most;
}

static bool read_shard(tramp_arena *arena, const char *text, uint64_t most, size_t shard[2])
{
    const char *slash = strchr(text, '/');
    uint64_t index = 0;
    uint64_t count = 0;
    bool valid = slash && read_number(slash + 1, 1, most, &count) &&
                 read_number(tramp_copy(arena, text, (size_t)(slash - text)), 1, count, &index);
    shard[0] = index;
    shard[1] = count;
    return valid;
}

static bool store(tramp_arena *arena, const struct option *option, const char *value, void *field, tramp_error *error)
{
    const char *where = spelling(arena, option);
    tramp_strings parts = {0};
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        break;
    case TEXT:
        *(const char **)field = value;
        break;
    case NUMBER:
        if (!read_number(value, option->least, option->most, field))
            return TRAMP_FAIL(error, where, "'%s' is not a number from %" PRIu64 " to %" PRIu64 ", decimal or with 0x",
                              value, option->least, option->most);
        break;
    case SHARD:
        if (!read_shard(arena, value, option->most, field))
            return TRAMP_FAIL(error, where, "'%s' is not I/N, with I from 1 to N and N up to %" PRIu64, value,
                              option->most);
        break;
    case LIST:
        tramp_strings_add(arena, field, value);
        break;
    case COMMA_LIST:
        parts = tramp_strings_split(arena, value, ", ");
        for (size_t i = 0; i < parts.count; i++)
            tramp_strings_add(arena, field, parts.items[i]);
        return parts.count || TRAMP_FAIL(error, where, "'%s' names nothing", value);
    }
    return true;
}

/* Takes the option at `*words`, and its value. */
static bool parse_option(tramp_arena *arena, char ***words, tramp_arguments *arguments, tramp_error *error)
{
    const char *word = *(*words)++;
    bool joined = word[1] != '-' && word[2] >= '0' && word[2] <= '9'; /* as in -j4 */
    size_t length = joined ? 2 : strcspn(word, "=");
    const char *value = word[length] ? word + length + !joined : NULL;
    word = tramp_copy(arena, word, length);
    const struct option *option = find_option(arena, arguments->command, word, error);
    if (!option)
        return false;
    if (option->kind == FLAG && value)
        return TRAMP_FAIL(error, word, "this option takes no value");
    /* Otherwise `--json --trace` would write a file of that name. */
    if (option->kind != FLAG && !value && **words && strncmp(**words, "--", 2) != 0)
        value = *(*words)++;
    if (option->kind != FLAG && (!value || !*value))
        return TRAMP_FAIL(error, word, "this option needs a value: %s", option->value);
    bool single = option->kind == TEXT || option->kind == NUMBER || option->kind == SHARD;
    if (single && tramp_option_given(arguments, option->name))
        return TRAMP_FAIL(error, word, "this option is given twice");
    *TRAMP_APPEND(arena, arguments->given, arguments->given_count) = (struct tramp_given){option, value};
    return store(arena, option, value, (char *)arguments + option->offset, error);
}

bool tramp_options_parse(tramp_arena *arena, char **words, tramp_arguments *arguments, tramp_error *error)
{
    arguments->options.seed = TRAMP_DEFAULT_SEED;
    arguments->shard[0] = arguments->shard[1] = 1;
    bool only_operands = false;
    while (*words) {
        if (only_operands || (*words)[0] != '-' || !(*words)[1]) {
            tramp_strings_add(arena, &arguments->operands, *words++);
        } else if (strcmp(*words, "--") == 0) {
            only_operands = true;
            words++;
        } else if (!parse_option(arena, &words, arguments, error)) {
            return false;
        }
    }
    return true;
}

bool tramp_option_given(const tramp_arguments *arguments, const char *name)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return true;
    return false;
}

bool tramp_options_targets(tramp_arena *arena, const tramp_arguments *arguments, tramp_strings *targets,
                           tramp_error *error)
{
    const tramp_strings *wanted = &arguments->options.targets;
    tramp_strings all = {0};
    for (const tramp_isa *isa = NULL; (isa = tramp_isa_at(all.count));) {
        tramp_strings_add(arena, &all, isa->name);
        bool chosen = !wanted->count;
        for (size_t i = 0; i < wanted->count; i++)
            chosen |= tramp_isa_find(wanted->items[i]) == isa;
        if (chosen)
            tramp_strings_add(arena, targets, isa->name);
    }
    for (size_t i = 0; i < wanted->count; i++)
        if (!tramp_isa_find(wanted->items[i]))
            return TRAMP_FAIL(error, "--target", "there is no target '%s'%s", wanted->items[i],
                              tramp_suggest(arena, wanted->items[i], &all));
    return true;
}

void tramp_option_files(tramp_arena *arena, const tramp_arguments *arguments, tramp_strings *read,
                        tramp_strings *written)
{
    for (size_t i = 0; i < arguments->given_count; i++) {
        unsigned traits = arguments->given[i].option->traits;
        if (traits & (READ | WRITTEN))
            tramp_strings_add(arena, traits & READ ? read : written, arguments->given[i].value);
    }
}

/* In the table's order, so that shards agree however their options were typed. */
const char *tramp_options_repeat(tramp_arena *arena, const tramp_arguments *arguments)
{
    tramp_strings words = {0};
    for (const struct option *option = table; option < table + TRAMP_COUNT(table); option++) {
        for (size_t i = 0; i < arguments->given_count && option->traits & REPEATED; i++) {
            const char *value = arguments->given[i].value;
            if (arguments->given[i].option != option)
                continue;
            tramp_strings_add(arena, &words, tramp_format(arena, " --%s", option->name));
            if (value)
                tramp_strings_add(
                    arena, &words,
                    tramp_format(arena, "%c%s", *value == '-' ? '=' : ' ', tramp_shell_word(arena, value)));
        }
    }
    return tramp_strings_join(arena, &words, "");
}

void tramp_options_print(tramp_arena *arena, const tramp_command *command)
{
    tramp_strings taken = names_taken(arena, command);
    for (const struct option *option = table; option < table + TRAMP_COUNT(table); option++) {
        if (!tramp_strings_have(&taken, option->name))
            continue;
        const char *letter = option->letter ? tramp_format(arena, "-%c, ", option->letter) : "";
        const char *usage =
            tramp_format(arena, "  %s--%s %s", letter, option->name, option->value ? option->value : "");
        printf("%-*s%s\n", HELP_COLUMN, usage, option->help);
    }
}
