/*
 * The symbol table and its scopes.
 *
 * In a module, a name is the module's own if it has one, else the global one if there is one by now, else new in the
 * module. A backquoted name lasts from one label to the next, or for one use of a macro.
 */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <string.h>
#include <xxhash.h>

enum { FIRST_BUCKET_COUNT = 64 };

static asm_symbol **bucket_of(const assembler *as, const char *name, size_t length, uint32_t scope)
{
    return &as->buckets[XXH3_64bits_withSeed(name, length, scope) & (as->bucket_count - 1)];
}

static void link_into_bucket(assembler *as, asm_symbol *symbol)
{
    asm_symbol **bucket = bucket_of(as, symbol->name, strlen(symbol->name), symbol->scope);
    symbol->next_in_bucket = *bucket;
    *bucket = symbol;
}

static void grow_buckets(assembler *as)
{
    size_t count = as->bucket_count ? 4 * as->bucket_count : FIRST_BUCKET_COUNT;
    as->buckets = asm_allocate(as, count * sizeof(asm_symbol *));
    as->bucket_count = count;
    for (asm_symbol *symbol = as->symbols; symbol; symbol = symbol->next)
        link_into_bucket(as, symbol);
}

static asm_symbol *find(const assembler *as, const char *name, size_t length, uint32_t scope)
{
    asm_symbol *symbol = as->buckets ? *bucket_of(as, name, length, scope) : NULL;
    while (symbol && (symbol->scope != scope || strncmp(symbol->name, name, length) != 0 || symbol->name[length]))
        symbol = symbol->next_in_bucket;
    return symbol;
}

static asm_symbol *add(assembler *as, const char *name, uint32_t scope)
{
    if (as->symbol_count >= as->bucket_count)
        grow_buckets(as);
    asm_symbol *symbol = asm_allocate(as, sizeof *symbol);
    symbol->name = name;
    symbol->scope = scope;
    link_into_bucket(as, symbol);
    *(as->last_symbol ? &as->last_symbol->next : &as->symbols) = symbol;
    as->last_symbol = symbol;
    as->symbol_count++;
    return symbol;
}

asm_symbol *asm_global_symbol(assembler *as, const char *name, size_t length)
{
    asm_symbol *symbol = find(as, name, length, ASM_GLOBAL_SCOPE);
    return symbol ? symbol : add(as, asm_copy_text(as, name, length), ASM_GLOBAL_SCOPE);
}

static asm_definition *new_definition(assembler *as, asm_symbol *symbol)
{
    symbol->definition = asm_allocate(as, sizeof(asm_definition));
    symbol->definition->name = symbol->name;
    return symbol->definition;
}

static asm_symbol *global_of(assembler *as, const asm_token *name)
{
    asm_symbol *global = name->symbol;
    asm_value value;
    if (!global->was_looked_up && asm_built_in_value(global->name, &value))
        *new_definition(as, global) = (asm_definition){
            .kind = DEFINED_AS_EQUATE, .is_built_in = true, .name = global->name, .expression = asm_constant(value)};
    global->was_looked_up = true;
    return global;
}

static asm_symbol *find_in(const assembler *as, const asm_token *name, uint32_t scope)
{
    return find(as, name->text, strlen(name->text), scope);
}

/* A macro shares the local equates of its user, and sees the user's local labels unless it has its own. */
static asm_symbol *local_symbol(assembler *as, const asm_token *name)
{
    uint32_t scope = name->scope ? name->scope : as->scope;
    asm_symbol *symbol = find_in(as, name, scope);
    asm_symbol *outer = NULL;
    if (symbol)
        return symbol;
    for (ptrdiff_t i = as->input - as->inputs; !name->scope && !outer && i > 0; i--)
        outer = as->inputs[i].binding ? find_in(as, name, as->inputs[i].outer_scope) : NULL;
    if (outer && outer->definition->kind == DEFINED_AS_EQUATE)
        return outer;
    symbol = add(as, name->text, scope);
    new_definition(as, symbol)->fallback = outer;
    return symbol;
}

static asm_symbol *add_to_module(assembler *as, const asm_token *name)
{
    asm_symbol *symbol = add(as, name->text, as->module->module_scope);
    symbol->module = as->module->name;
    new_definition(as, symbol)->fallback = name->symbol;
    return symbol;
}

/* A module's definition hides a global one, but supplies one that is still awaited. */
static asm_symbol *symbol_of(assembler *as, const asm_token *name, bool is_being_defined)
{
    if (name->text[0] == '`')
        return local_symbol(as, name);
    asm_symbol *global = global_of(as, name);
    if (!as->module)
        return global;
    asm_symbol *own = find_in(as, name, as->module->module_scope);
    if (own)
        return own->exported_as ? own->exported_as : own;
    if (global->definition && (!is_being_defined || global->definition->kind == DEFINED_NOT_YET))
        return global;
    return add_to_module(as, name);
}

asm_definition *asm_look_up(assembler *as, const asm_token *name)
{
    asm_symbol *symbol = symbol_of(as, name, false);
    return symbol->definition ? symbol->definition : new_definition(as, symbol);
}

static void check_redefinition(assembler *as, const asm_definition *old, asm_definition_kind kind)
{
    if (old->kind == DEFINED_NOT_YET || (old->kind == DEFINED_AS_EQUATE && kind == DEFINED_AS_EQUATE) ||
        old->is_built_in)
        return;
    asm_fail(as, "'%s' is already defined, at %s:%u", old->name, old->place.reading->file->name, old->place.line);
}

asm_definition *asm_define_symbol(assembler *as, asm_symbol *symbol, asm_definition_kind kind)
{
    asm_definition *definition = symbol->definition;
    if (definition)
        check_redefinition(as, definition, kind);
    if (!definition || (definition->kind != DEFINED_NOT_YET && definition->is_referred_to))
        definition = new_definition(as, symbol);
    definition->kind = kind;
    definition->is_built_in = false;
    definition->place = as->place;
    return definition;
}

static bool is_register_name(const asm_definition *definition)
{
    if (!definition || !definition->is_built_in)
        return false;
    asm_value value = definition->expression.value;
    return value.kind == VALUE_KEYWORD ? isa_control_register_named(value.keyword) != NULL : value.kind != VALUE_NUMBER;
}

asm_definition *asm_define(assembler *as, const asm_token *name, asm_definition_kind kind)
{
    if (name->text[0] == '.' || name->text[0] == '#')
        asm_fail(as, "a name cannot start with '%c'", name->text[0]);
    asm_symbol *symbol = symbol_of(as, name, true);
    if (is_register_name(name->symbol->definition))
        asm_warn(as, "'%s' is the name of a register, which this hides", name->text);
    return asm_define_symbol(as, symbol, kind);
}

static void make_equal(assembler *as, asm_definition *awaited, asm_definition *other)
{
    awaited->kind = DEFINED_AS_EQUATE;
    awaited->place = as->place;
    awaited->expression = asm_refer(as, OP_SYMBOL, other, as->place);
}

void asm_export(assembler *as, const asm_token *name)
{
    if (name->text[0] == '`')
        asm_fail(as, "the local name '%s' cannot be global", name->text);
    asm_symbol *global = global_of(as, name);
    global->is_exported = true;
    if (!global->definition)
        new_definition(as, global);
    if (!as->module)
        return;
    asm_symbol *own = find_in(as, name, as->module->module_scope);
    own = own ? own : add_to_module(as, name);
    if (own->exported_as)
        return;
    if (own->definition->kind == DEFINED_NOT_YET) {
        make_equal(as, own->definition, global->definition);
    } else {
        check_redefinition(as, global->definition, own->definition->kind);
        if (global->definition->kind == DEFINED_NOT_YET)
            make_equal(as, global->definition, own->definition);
        global->definition = own->definition;
    }
    own->exported_as = global;
}
