/* Finding a contract's roles among the symbols of a file. */
#include "oracles/mock/roles.h"

#include "base/bytes.h"
#include "corpus/subject.h"
#include "oracles/spec/merge.h"

#include <ctype.h>
#include <inttypes.h>

static void enter(tramp_arena *arena, tramp_directory *directory, const tramp_symbol *symbol, size_t length)
{
    tramp_table_entry *entry = tramp_table_enter(arena, &directory->names, symbol->name, length);
    tramp_symbol_list *item = TRAMP_NEW(arena, tramp_symbol_list, 1);
    *item = (tramp_symbol_list){symbol, entry->value};
    entry->value = item;
}

void tramp_directory_fill(tramp_arena *arena, tramp_directory *directory)
{
    for (size_t i = directory->subject->symbol_count; i-- > 0;) {
        const tramp_symbol *symbol = &directory->subject->symbols[i];
        enter(arena, directory, symbol, strlen(symbol->name));
        /* A compiler numbers a static variable, as in "name.3". */
        const char *dot = strrchr(symbol->name, '.');
        if (symbol->kind == TRAMP_SYMBOL_DATA && dot && dot != symbol->name && isdigit((unsigned char)dot[1]))
            enter(arena, directory, symbol, (size_t)(dot - symbol->name));
    }
}

void tramp_refuse_symbol(const tramp_context *context, const tramp_directory *directory, const char *name)
{
    tramp_strings known = {0};
    for (size_t i = 0; i < directory->subject->symbol_count; i++)
        tramp_strings_add(context->arena, &known, directory->subject->symbols[i].name);
    tramp_error_set(context->error, directory->file, "it has no symbol '%s'%s", name,
                    tramp_suggest(context->arena, name, &known));
    longjmp(*context->escape, 1);
}

static void add_place(tramp_arena *arena, tramp_role *role, tramp_function function, uint64_t local_entry)
{
    tramp_callee *callee = &role->callee;
    if (!callee->unbound) {
        tramp_callee *another = TRAMP_NEW(arena, tramp_callee, 1);
        *another = *callee;
        callee->next = another;
        callee = another;
    }
    callee->function = function;
    callee->local_entry = local_entry;
    callee->unbound = false;
}

/* A C function can have the same name as the stub that calls it. */
static bool is_namesake(const tramp_symbol_list *all, const tramp_role *role, const tramp_symbol *symbol)
{
    while (all && all->symbol->kind != TRAMP_SYMBOL_FUNCTION)
        all = all->next;
    return all && role->kind == TRAMP_ROLE_FUNCTION && symbol->kind == TRAMP_SYMBOL_STUB;
}

static bool bind_symbol(tramp_scope *scope, const tramp_directory *directory, tramp_role *role, const char *name)
{
    bool found = false;
    const tramp_symbol_list *all = tramp_table_value(&directory->names, name);
    for (const tramp_symbol_list *item = all; item; item = item->next) {
        const tramp_symbol *symbol = item->symbol;
        if (symbol->kind == TRAMP_SYMBOL_IMPORT || is_namesake(all, role, symbol))
            continue;
        bool data = symbol->kind == TRAMP_SYMBOL_DATA;
        add_place(scope->context->arena, role,
                  data ? (tramp_function){symbol->start, symbol->start, 0} : symbol->function, symbol->local_entry);
        found = true;
    }
    return found;
}

static void bind_address(tramp_scope *scope, const tramp_directory *directory, tramp_role *role, uint64_t address)
{
    const tramp_isa *isa = scope->view->isa;
    if (address > tramp_low_bits(8U * isa->word_size) ||
        (role->kind != TRAMP_ROLE_VARIABLE && address % isa->instruction_alignment))
        tramp_refuse(scope->context, NULL, "%s cannot be bound to 0x%" PRIx64 ": %s has no code at such an address",
                     role->callee.name, address, isa->name);
    for (size_t i = 0; i < directory->subject->symbol_count; i++) {
        const tramp_symbol *symbol = &directory->subject->symbols[i];
        bool code = symbol->kind == TRAMP_SYMBOL_STUB || symbol->kind == TRAMP_SYMBOL_FUNCTION;
        if (code && (symbol->function.pointer == address || symbol->function.entry == address)) {
            add_place(scope->context->arena, role, symbol->function, symbol->local_entry);
            return;
        }
    }
    add_place(scope->context->arena, role, (tramp_function){address, address, 0}, 0);
}

static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* An address, or a variable with an optional +OFFSET. */
static uint64_t slot_address(tramp_scope *scope, const tramp_directory *directory, tramp_role *role, const char *text)
{
    const tramp_isa *isa = scope->view->isa;
    uint64_t address = 0;
    if (!tramp_parse_number(text, &address)) {
        const char *plus = strrchr(text, '+');
        bool has_offset = plus && tramp_parse_number(plus + 1, &address);
        const char *name = has_offset ? tramp_copy(scope->context->arena, text, (size_t)(plus - text)) : text;
        const tramp_symbol_list *item = tramp_table_value(&directory->names, name);
        if (!item)
            tramp_refuse_symbol(scope->context, directory, name);
        address += item->symbol->start;
        *TRAMP_APPEND(scope->context->arena, role->through, role->through_count) = item->symbol;
    }
    if (address > tramp_low_bits(8U * isa->word_size) - isa->word_size)
        tramp_refuse(scope->context, NULL, TRAMP_BY_SLOT "%s lies outside the address space of %s", text, isa->name);
    return address;
}

/* False if `where` is no way of binding, and so must be a symbol that the file lacks. */
static bool bind_where(tramp_scope *scope, const tramp_directory *directory, tramp_role *role, const char *where)
{
    tramp_arena *arena = scope->context->arena;
    const char *slot = after(TRAMP_BY_SLOT, where), *order = after(TRAMP_BY_ORDER, where);
    const char *suffix = strchr(where, '@'); /* as a disassembler or an assembler writes it: name@plt */
    uint64_t number = 0;
    if (bind_symbol(scope, directory, role, where) ||
        (suffix && bind_symbol(scope, directory, role, tramp_copy(arena, where, (size_t)(suffix - where)))))
        return true;
    if (slot) {
        *TRAMP_APPEND(arena, role->slots, role->slot_count) = slot_address(scope, directory, role, slot);
    } else if (order) {
        if (!tramp_parse_number(order, &number) || number < 1 || number > TRAMP_LAST_ORDER)
            tramp_refuse(scope->context, NULL, "%s=%s: the order must be a number from 1 to %d", role->callee.name,
                         where, TRAMP_LAST_ORDER);
        role->orders |= UINT64_C(1) << (number - 1);
    } else if (tramp_parse_number(where, &number)) {
        bind_address(scope, directory, role, number);
    } else {
        return false;
    }
    return true;
}

static void bind_listed(tramp_scope *scope, const tramp_directory *directory, tramp_role *role,
                        const tramp_setting *bindings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(bindings[i].name, role->callee.name) == 0 && !bind_where(scope, directory, role, bindings[i].value))
            tramp_refuse_symbol(scope->context, directory, bindings[i].value);
}

/* In a profile's symbols, "*name" is what that variable points to. */
static void bind_usual(tramp_scope *scope, const tramp_directory *directory, tramp_role *role, const char *name)
{
    if (*name != '*') {
        bind_where(scope, directory, role, name);
        return;
    }
    const tramp_isa *isa = scope->view->isa;
    const tramp_symbol_list *item = tramp_table_value(&directory->names, name + 1);
    uint8_t bytes[sizeof(uint64_t)];
    if (!item || tramp_subject_bytes(directory->subject, item->symbol->start, bytes, isa->word_size) != isa->word_size)
        return;
    *TRAMP_APPEND(scope->context->arena, role->through, role->through_count) = item->symbol;
    uint64_t address = tramp_load(bytes, isa->word_size, isa->big_endian);
    if (address)
        add_place(scope->context->arena, role, (tramp_function){address, address, 0}, 0);
}

static bool is_bound(const tramp_role *role)
{
    return !role->callee.unbound || role->slot_count || role->orders;
}

void tramp_roles_bind(tramp_scope *scope, const tramp_directory *directory, const tramp_symbol *stub,
                      const tramp_setting *bindings, size_t binding_count, tramp_roles *roles)
{
    for (tramp_role *role = roles->items; role < roles->items + roles->count; role++) {
        role->callee.unbound = true;
        bind_listed(scope, directory, role, bindings, binding_count);
        if (!is_bound(role))
            bind_listed(scope, directory, role, stub->bindings, stub->binding_count);
        const cJSON *usual = tramp_view_entry(scope->view, "symbols", role->callee.name);
        if (!is_bound(role) && usual)
            bind_usual(scope, directory, role, tramp_interpolate(scope, usual));
        if (!is_bound(role) && strcmp(role->callee.name, stub->name) != 0)
            bind_symbol(scope, directory, role, role->callee.name);
        role->chosen = is_bound(role);
    }
}

void tramp_roles_bind_more(tramp_scope *scope, const tramp_directory *directory, const tramp_setting *bindings,
                           size_t binding_count, tramp_roles *roles)
{
    for (tramp_role *role = roles->items; role < roles->items + roles->count; role++)
        bind_listed(scope, directory, role, bindings, binding_count);
}
