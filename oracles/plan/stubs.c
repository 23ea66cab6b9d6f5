/* Giving each stub of a file its contract: by --oracle, by what a stub dump says, or by the profile's names. */
#include "oracles/plan/cases.h"

#include "base/bytes.h"
#include "base/text.h"
#include "corpus/frames.h"
#include "corpus/subject.h"
#include "oracles/mock/mock.h"
#include "oracles/spec/sweep.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 8 };

/* What is known of a stub before the options have their say. */
typedef struct identity {
    tramp_symbol *stub;
    const char *oracle; /* may be null */
    const cJSON *entry; /* of the profile's "stubs"; may be null */
    tramp_setting *settings;
    size_t setting_count;
    bool chosen;
    bool named; /* by --symbol, and not through a pattern */
} identity;

typedef struct chooser {
    tramp_planner *planner;
    tramp_context *context;
    const tramp_options *options;
    const tramp_isa *isa;
    const tramp_document *profile;
    tramp_table views; /* by the contract's id or path */
    identity *stubs;
    size_t count;
} chooser;

static const tramp_isa *choose_target(const chooser *at)
{
    const tramp_options *options = at->options;
    const char *own = options->subject->target;
    const tramp_isa *isa = own ? tramp_target_named(at->context, own, options->subject_name) : NULL;
    for (size_t i = 0; i < options->targets.count; i++) {
        const tramp_isa *given = tramp_target_named(at->context, options->targets.items[i], "--target");
        if (isa && isa != given)
            tramp_refuse_option(at->context, options->subject_name, "it is for %s, so --target cannot be %s", isa->name,
                                given->name);
        isa = given;
    }
    if (!isa)
        tramp_refuse_option(at->context, options->subject_name, "it does not say what it runs on: add --target TARGET");
    return isa;
}

static const tramp_document *choose_profile(const chooser *at)
{
    const tramp_strings *given = &at->options->profiles;
    if (given->count > 1)
        tramp_refuse_option(at->context, "--profile", "a file was made for one profile, and %zu were given",
                            given->count);
    const char *name = given->count ? given->items[0] : at->options->subject->profile;
    return name ? tramp_document_open(at->context, TRAMP_DOCUMENT_PROFILE, name, NULL, NULL) : NULL;
}

static tramp_view *open_view(const chooser *at, const tramp_document *contract)
{
    tramp_view *view = tramp_view_open(at->context, at->isa, at->profile, contract, true);
    if (!view)
        tramp_refuse_option(at->context, "--profile", "%s has no port to %s", at->profile ? at->profile->id : "it",
                            at->isa->name);
    return view;
}

static tramp_view *view_for(chooser *at, const char *oracle, const cJSON *asked_at)
{
    tramp_table_entry *known = tramp_table_enter_text(at->context->arena, &at->views, oracle);
    if (known->value)
        return known->value;
    const tramp_document *contract =
        tramp_document_open(at->context, TRAMP_DOCUMENT_CONTRACT, oracle, asked_at ? at->profile : NULL, asked_at);
    const char *runtime = tramp_runtime_of(contract);
    const char *given = tramp_runtime_of(at->profile);
    if (runtime && (!given || strcmp(runtime, given) != 0)) {
        tramp_strings profiles = tramp_built_in_ids(at->context, TRAMP_DOCUMENT_PROFILE);
        tramp_strings fitting = {0};
        for (size_t i = 0; i < profiles.count; i++)
            if (strncmp(profiles.items[i], runtime, strlen(runtime)) == 0)
                tramp_strings_add(at->context->arena, &fitting, profiles.items[i]);
        tramp_strings_add(at->context->arena, &fitting, "a file");
        tramp_refuse_option(at->context, "--profile", "%s needs a profile of %s: %s", contract->id, runtime,
                            tramp_strings_join(at->context->arena, &fitting, ", "));
    }
    return known->value = open_view(at, contract);
}

/* In a pattern, {NAME} stands for a value that the contract's parameter can take. */
static bool fits_name(chooser *at, const cJSON *entry, const char *pattern, const char *name, identity *found)
{
    tramp_arena *arena = at->context->arena;
    size_t literal = strcspn(pattern, "{");
    if (strncmp(pattern, name, literal) != 0)
        return false;
    if (!pattern[literal])
        return !name[literal];
    const char *close = strchr(pattern + literal, '}');
    if (!close)
        tramp_refuse(at->context, entry, "a '}' is missing");
    const char *parameter = tramp_copy(arena, pattern + literal + 1, (size_t)(close - pattern) - literal - 1);
    const cJSON *oracle = tramp_json_get(entry, "oracle");
    name += literal;
    for (size_t length = strlen(name); length > 0; length--) {
        if (close[1] != '{' && close[1] != name[length])
            continue;
        const char *value = tramp_copy(arena, name, length);
        if (tramp_parameter_takes(at->context, view_for(at, oracle->valuestring, oracle), tramp_block_table, parameter,
                                  value) &&
            fits_name(at, entry, close + 1, name + length, found)) {
            *TRAMP_APPEND(arena, found->settings, found->setting_count) = (tramp_setting){parameter, value};
            return true;
        }
    }
    return false;
}

static identity identify(chooser *at, const cJSON *patterns, tramp_symbol *stub)
{
    tramp_arena *arena = at->context->arena;
    identity found = {.stub = stub, .oracle = stub->oracle};
    for (const cJSON *entry = patterns && !stub->oracle ? patterns->child : NULL; entry; entry = entry->next) {
        if (!tramp_json_get(entry, "oracle") || !fits_name(at, entry, entry->string, stub->name, &found))
            continue;
        found.oracle = tramp_json_text(entry, "oracle");
        found.entry = entry;
        const cJSON *setting = NULL;
        cJSON_ArrayForEach (setting, tramp_json_get(entry, "set"))
            *TRAMP_APPEND(arena, found.settings, found.setting_count) =
                (tramp_setting){setting->string, setting->valuestring};
        if (stub->from_perf_map && cJSON_IsTrue(tramp_json_get(entry, "map_gives_end"))) {
            stub->start -= stub->size;
            stub->function.entry -= stub->size;
            stub->function.pointer -= stub->size;
            stub->from_perf_map = false;
        }
        break;
    }
    for (size_t i = 0; i < stub->setting_count; i++)
        *TRAMP_APPEND(arena, found.settings, found.setting_count) = stub->settings[i];
    return found;
}

/* For a stripped file, --symbol takes an address. */
static bool name_address(const chooser *at, const tramp_symbol_map *known_symbols, const char *text, tramp_symbol *stub)
{
    const tramp_subject *subject = at->options->subject;
    uint64_t address = 0;
    if (strncmp(text, "0x", 2) != 0 || !tramp_parse_number(text, &address))
        return false;
    for (size_t i = 0; i < subject->symbol_count; i++)
        if (strcmp(subject->symbols[i].name, text) == 0)
            return false;
    const tramp_segment *segment = tramp_subject_segment_at(subject, address);
    if (!segment || !(segment->access & TRAMP_EXECUTE) || address % at->isa->instruction_alignment)
        tramp_refuse_option(at->context, at->options->subject_name,
                            "it has no code at %s; it is loaded from 0x%" PRIx64 " on", text,
                            subject->segment_count ? subject->segments->address : 0);
    const tramp_symbol *known = tramp_symbol_at(known_symbols, subject, address);
    *stub =
        known && known->start == address ? *known : (tramp_symbol){.start = address, .function = {address, address, 0}};
    stub->name = text;
    stub->kind = TRAMP_SYMBOL_STUB;
    return true;
}

/* The plan keeps its own copy of the symbols, since a profile may correct them. */
static void identify_all(chooser *at)
{
    tramp_arena *arena = at->context->arena;
    tramp_subject *subject = tramp_copy(arena, at->options->subject, sizeof *subject);
    tramp_symbol *symbols = TRAMP_NEW(arena, tramp_symbol, subject->symbol_count + at->options->symbols.count);
    for (size_t i = 0; i < subject->symbol_count; i++)
        symbols[i] = subject->symbols[i];
    tramp_symbol_map known =
        at->options->symbols.count ? tramp_symbol_map_of(arena, at->options->subject) : (tramp_symbol_map){0};
    for (size_t i = 0; i < at->options->symbols.count; i++)
        subject->symbol_count +=
            name_address(at, &known, at->options->symbols.items[i], &symbols[subject->symbol_count]);
    const cJSON *patterns = at->profile ? tramp_view_section(open_view(at, NULL), "stubs") : NULL;
    for (size_t i = 0; i < subject->symbol_count; i++) {
        if (symbols[i].kind == TRAMP_SYMBOL_STUB)
            *TRAMP_APPEND(arena, at->stubs, at->count) = identify(at, patterns, &symbols[i]);
    }
    subject->symbols = symbols;
    at->planner->plan->directory = (tramp_directory){.file = at->options->subject_name, .subject = subject};
    tramp_directory_fill(arena, &at->planner->plan->directory);
    tramp_directory_link(&(tramp_scope){.context = at->context, .view = open_view(at, NULL)},
                         &at->planner->plan->directory);
}

static void choose_symbol(chooser *at, const char *wanted)
{
    const tramp_directory *directory = &at->planner->plan->directory;
    bool exact = tramp_table_value(&directory->names, wanted) != NULL;
    bool found = false;
    for (identity *stub = at->stubs; stub < at->stubs + at->count; stub++) {
        if (exact ? strcmp(wanted, stub->stub->name) == 0 : tramp_glob_matches(wanted, stub->stub->name))
            found = stub->chosen = true;
        stub->named |= strcmp(wanted, stub->stub->name) == 0;
    }
    if (!found && exact)
        tramp_refuse_option(at->context, directory->file, "'%s' is not code that the file holds", wanted);
    if (!found)
        tramp_refuse_symbol(at->context, directory, wanted);
}

static bool is_for(chooser *at, const identity *stub, const tramp_view *view)
{
    return stub->oracle &&
           strcmp(view_for(at, stub->oracle, tramp_json_get(stub->entry, "oracle"))->stub, view->stub) == 0;
}

static bool has_setting(const tramp_setting *settings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(settings[i].name, name) == 0)
            return true;
    return false;
}

/* A stub that would give the same cases without any option. */
static const tramp_symbol *write_recipe(const chooser *at, const identity *stub, const tramp_view *view, bool own,
                                        bool labelled)
{
    tramp_arena *arena = at->context->arena;
    const tramp_plan *plan = at->planner->plan;
    tramp_symbol *recipe = tramp_copy(arena, stub->stub, sizeof *recipe);
    tramp_setting *settings = NULL, *bindings = NULL;
    recipe->oracle = tramp_document_name(view->contract);
    recipe->label = labelled ? TRAMP_LABEL_ALWAYS : TRAMP_LABEL_NEVER;
    recipe->setting_count = recipe->binding_count = 0;
    for (size_t i = 0; own && i < stub->setting_count; i++)
        *TRAMP_APPEND(arena, settings, recipe->setting_count) = stub->settings[i];
    for (const tramp_setting *given = plan->settings; given < plan->settings + at->options->settings.count; given++)
        if (tramp_view_set(at->context, view, given->name, given->value, "--set"))
            *TRAMP_APPEND(arena, settings, recipe->setting_count) = *given;
    for (size_t i = 0; i < stub->stub->binding_count; i++)
        if (!has_setting(plan->bindings, at->options->bindings.count, stub->stub->bindings[i].name))
            *TRAMP_APPEND(arena, bindings, recipe->binding_count) = stub->stub->bindings[i];
    for (size_t i = 0; i < at->options->bindings.count; i++)
        if (tramp_view_entry(view, "roles", plan->bindings[i].name))
            *TRAMP_APPEND(arena, bindings, recipe->binding_count) = plan->bindings[i];
    recipe->settings = settings;
    recipe->bindings = bindings;
    return recipe;
}

/* Where a symbol has no size, the code's unwind data, if it has any, says where it ends. */
static void find_end(const chooser *at, tramp_symbol *stub)
{
    if (stub->size)
        return;
    tramp_range range = tramp_frames_range(at->options->subject, stub->start, at->isa->word_size, at->isa->big_endian);
    stub->size = range.address + range.size - stub->start;
}

static void add_stub(chooser *at, const identity *stub, tramp_view *view, bool among_others)
{
    find_end(at, stub->stub);
    bool own = !stub->oracle || is_for(at, stub, view);
    const char *source = tramp_format(at->context->arena, "%s: %s", at->options->subject_name, stub->stub->name);
    for (size_t i = 0; own && i < stub->setting_count; i++) {
        const tramp_setting *setting = &stub->settings[i];
        tramp_view *changed = tramp_view_set(at->context, view, setting->name, setting->value, source);
        if (!changed) {
            tramp_strings known = {0};
            tramp_view_settable(at->context, view, &known);
            tramp_refuse_option(at->context, source, "%s has nothing to set called '%s'%s", view->contract->id,
                                setting->name, tramp_suggest(at->context->arena, setting->name, &known));
        }
        view = changed;
    }
    /* A name that gave the parameters is in the id already. */
    bool in_id = own && stub->entry && stub->setting_count;
    bool labelled = stub->stub->label == TRAMP_LABEL_AS_NEEDED ? !in_id && (among_others || stub->entry)
                                                               : stub->stub->label == TRAMP_LABEL_ALWAYS;
    tramp_plan *plan = at->planner->plan;
    size_t first = plan->count;
    tramp_plan_add(at->planner, view, stub->stub, labelled);
    if (plan->count == first && (stub->named || at->options->oracles.count))
        tramp_refuse_option(at->context, source, "%s has no case for it on %s, so it would not be checked",
                            view->contract->id, at->isa->name);
    if (plan->count == first)
        tramp_strings_add(at->context->arena, &plan->unmatched, stub->stub->name);
    const tramp_symbol *recipe = write_recipe(at, stub, view, own, labelled);
    for (size_t i = first; i < plan->count; i++)
        plan->cases[i].recipe = recipe;
}

static _Noreturn void refuse_choice(const chooser *at, const char *advice)
{
    tramp_strings names = {0};
    for (size_t i = 0; i < at->count; i++)
        if (at->stubs[i].chosen || !at->options->symbols.count)
            tramp_strings_add(at->context->arena, &names, at->stubs[i].stub->name);
    if (names.count == 0)
        tramp_refuse_option(at->context, at->options->subject_name, "it names no code to check");
    tramp_refuse_option(at->context, at->options->subject_name, "%s %s", advice,
                        tramp_short_list(at->context->arena, &names, MOST_LISTED));
}

/* Without --symbol, a contract takes the stubs that are known to be of its kind, or the only one. */
static void add_for_oracle(chooser *at, const char *oracle, size_t chosen)
{
    tramp_view *view = view_for(at, oracle, NULL);
    bool found = false;
    for (const identity *stub = at->stubs; stub < at->stubs + at->count; stub++) {
        if (chosen ? stub->chosen : at->count == 1 || is_for(at, stub, view)) {
            add_stub(at, stub, view, (chosen ? chosen : at->count) > 1);
            found = true;
        }
    }
    if (!found)
        refuse_choice(at, "say with --symbol which code to check; it has");
}

static void add_known(chooser *at, size_t chosen)
{
    tramp_plan *plan = at->planner->plan;
    tramp_table listed = {0};
    const identity *lacking = NULL;
    bool found = false;
    for (const identity *stub = at->stubs; stub < at->stubs + at->count; stub++) {
        if (chosen && !stub->chosen)
            continue;
        found |= stub->oracle != NULL;
        lacking = stub->named && !stub->oracle ? stub : lacking;
        if (stub->oracle)
            add_stub(at, stub, view_for(at, stub->oracle, tramp_json_get(stub->entry, "oracle")),
                     (chosen ? chosen : at->count) > 1);
        else if (tramp_table_enter_text(at->context->arena, &listed, stub->stub->name)->number == plan->unmatched.count)
            tramp_strings_add(at->context->arena, &plan->unmatched, stub->stub->name);
    }
    if (!found)
        refuse_choice(at, at->profile ? "add --oracle: the profile knows no contract for"
                                      : "add --oracle, or a --profile that knows the contract for");
    if (lacking)
        tramp_refuse_option(at->context, at->options->subject_name,
                            "no contract is known for %s: check it apart, with --oracle", lacking->stub->name);
}

void tramp_plan_add_stubs(tramp_planner *planner)
{
    chooser at = {.planner = planner, .context = &planner->context, .options = planner->plan->options};
    at.isa = choose_target(&at);
    at.profile = choose_profile(&at);
    identify_all(&at);
    for (size_t i = 0; i < at.options->symbols.count; i++)
        choose_symbol(&at, at.options->symbols.items[i]);
    size_t chosen = 0;
    for (size_t i = 0; i < at.count; i++)
        chosen += at.stubs[i].chosen;
    for (size_t i = 0; i < at.options->oracles.count; i++)
        add_for_oracle(&at, at.options->oracles.items[i], chosen);
    if (at.options->oracles.count == 0)
        add_known(&at, chosen);
    tramp_directory *directory = &planner->plan->directory;
    directory->addresses = tramp_symbol_map_of(planner->context.arena, directory->subject);
}
