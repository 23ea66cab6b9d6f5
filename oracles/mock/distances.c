/* Putting roles exactly at the limit of a branch, without knowing where a provider's branches are. */
#include "oracles/mock/request.h"

#include "base/bytes.h"
#include "corpus/subject.h"
#include "oracles/spec/merge.h"

enum {
    SPACING = 0x40,          /* between roles, and between their descriptors */
    NEAR = 0x400,            /* below the stub, and past the reach of any short branch */
    NEAR_VARIABLE = 0x30000, /* above it */
    FAR_VARIABLE = 0x40000,  /* above the descriptors */
    PROBE = 16
};

typedef struct placer {
    tramp_scope *scope;
    const tramp_provider *provider;
    tramp_decoder *decoder;
    tramp_roles *roles;
    uint64_t code, data;
    const char *broken; /* what the provider did when it went wrong; it is not asked again */
} placer;

static void add_branch_rows(tramp_scope *scope, cJSON *table, const cJSON *branch)
{
    tramp_arena *arena = scope->context->arena;
    uint64_t step = tramp_constant_of(scope, tramp_json_get(branch, "step"));
    uint64_t reach = tramp_constant_of(scope, tramp_json_get(branch, "reach"));
    const struct {
        const char *name;
        uint64_t distance;
    } rows[] = {{"+limit", reach - step}, {"+past", reach}, {"-limit", 0 - reach}, {"-past", 0 - reach - step}};
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        cJSON *row = tramp_add_object(arena, table, tramp_format(arena, "%s%s", branch->string, rows[i].name));
        tramp_add_number(arena, row, "from_branch",
                         rows[i].distance + tramp_constant_of(scope, tramp_json_get(branch, "origin")));
    }
}

const cJSON *tramp_distance_table(tramp_scope *scope, bool with_short_branches)
{
    tramp_arena *arena = scope->context->arena;
    cJSON *table = tramp_add_object(arena, NULL, NULL);
    tramp_add_object(arena, table, "near");
    const cJSON *branch = NULL;
    cJSON_ArrayForEach (branch, tramp_view_section(scope->view, "branches"))
        if (with_short_branches || !cJSON_IsTrue(tramp_json_get(branch, "short")))
            add_branch_rows(scope, table, branch);
    const cJSON *far = tramp_view_entry(scope->view, "tables", "far-places");
    return far ? tramp_overlay(arena, table, far) : table;
}

static void put(const placer *at, size_t index, uint64_t entry)
{
    entry &= tramp_low_bits(8U * at->scope->view->isa->word_size);
    tramp_role_put(at->scope, &at->roles->items[index], entry, at->data + SPACING * index);
}

static uint64_t near_place(const placer *at, size_t index)
{
    return at->code - NEAR - SPACING * index;
}

static tramp_outcome ask(placer *at, tramp_subject *subject, const char **reason)
{
    *reason = at->broken;
    tramp_outcome outcome =
        at->broken ? TRAMP_BROKEN : tramp_request_stub(at->scope, at->provider, at->roles, at->code, subject, reason);
    at->broken = outcome == TRAMP_BROKEN ? *reason : NULL;
    return outcome;
}

static uint64_t instruction_holding(const placer *at, const tramp_subject *subject, uint64_t address)
{
    tramp_symbol_map symbols = tramp_symbol_map_of(at->scope->context->arena, subject);
    const tramp_symbol *symbol = tramp_symbol_at(&symbols, subject, address);
    uint64_t start = symbol && symbol->function.entry <= address ? symbol->function.entry : address;
    for (;;) {
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
        size_t size = tramp_subject_bytes(subject, start, bytes, sizeof bytes);
        uint64_t next = start + (size ? tramp_decode(at->decoder, bytes, size, start).length : 1);
        if (next > address)
            return start - start % at->scope->view->isa->instruction_alignment;
        start = next;
    }
}

/* The last instruction that changes when a role moves a little is its branch. `otherwise` if none does. */
static uint64_t find_branch(placer *at, size_t index, uint64_t place, uint64_t otherwise)
{
    tramp_subject made[2];
    const char *reason = NULL;
    for (size_t i = 0; i < TRAMP_COUNT(made); i++) {
        put(at, index, place + PROBE * i);
        if (ask(at, &made[i], &reason) != TRAMP_MADE)
            return otherwise;
    }
    for (size_t i = made[0].segment_count; made[1].segment_count == made[0].segment_count && i-- > 0;) {
        const tramp_segment *one = &made[0].segments[i];
        const tramp_segment *other = &made[1].segments[i];
        for (uint64_t j = one->stored == other->stored && one->access & TRAMP_EXECUTE ? one->stored : 0; j-- > 0;)
            if (one->bytes[j] != other->bytes[j])
                return instruction_holding(at, &made[0], one->address + j);
    }
    return otherwise;
}

/* The distance counts from the branch to the role `measured`. */
static void place_at_distance(placer *at, size_t index, size_t measured, const cJSON *row)
{
    const cJSON *address = tramp_json_get(row, "address");
    const cJSON *from_branch = tramp_json_get(row, "from_branch");
    if (at->roles->items[index].kind == TRAMP_ROLE_VARIABLE) {
        put(at, index, (address || from_branch ? at->data + FAR_VARIABLE : at->code + NEAR_VARIABLE) + SPACING * index);
    } else if (address) {
        put(at, index, tramp_constant_of(at->scope, address) + SPACING * index);
    } else if (from_branch && measured != index) {
        tramp_role kept = at->roles->items[measured];
        uint64_t branch = find_branch(at, measured, near_place(at, measured), at->code);
        at->roles->items[measured] = kept;
        put(at, index, branch + tramp_constant_of(at->scope, from_branch));
    } else if (from_branch) {
        uint64_t distance = tramp_constant_of(at->scope, from_branch);
        uint64_t branch = find_branch(at, index, near_place(at, index), at->code + SPACING * index);
        /* What comes before the branch can depend on the role's address, so look again from just inside the limit. */
        uint64_t inward = (int64_t)distance < 0 ? NEAR : 0 - (uint64_t)NEAR;
        branch = find_branch(at, index, branch + distance + inward, branch);
        put(at, index, branch + distance);
    }
}

tramp_outcome tramp_roles_place(tramp_scope *scope, const tramp_provider *provider, tramp_decoder *decoder,
                                tramp_roles *roles, tramp_subject *subject, const char **reason)
{
    placer at = {scope,
                 provider,
                 decoder,
                 roles,
                 tramp_named_constant(scope, "code_base"),
                 tramp_named_constant(scope, "data_base"),
                 NULL};
    const tramp_binding *distance = tramp_binding_find(scope->bindings, "distance");
    for (size_t i = 0; i < roles->count; i++)
        put(&at, i, near_place(&at, i));
    for (size_t i = 0; i < roles->count; i++) {
        /* A role that is patched in later has a distance of its own, from the branch to the first role. */
        const char *name = tramp_format(scope->context->arena, "%s_distance", roles->items[i].callee.name);
        const tramp_binding *own = tramp_binding_find(scope->bindings, name);
        place_at_distance(&at, i, own ? 0 : i, own ? own->term.row : distance ? distance->term.row : NULL);
    }
    tramp_outcome outcome = ask(&at, subject, reason);

    /* A stub that is longer than a short branch reaches has no use for that branch, and must not lose its bytes. */
    bool moved = false;
    for (size_t i = 0; outcome == TRAMP_MADE && i < roles->count; i++) {
        if (tramp_subject_bytes(subject, roles->items[i].callee.function.entry, &(uint8_t){0}, 1)) {
            put(&at, i, near_place(&at, i));
            moved = true;
        }
    }
    return moved ? ask(&at, subject, reason) : outcome;
}
