/* The symbol table, and the names that are reserved. */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKET_COUNT = 64, SCALAR_COUNT = 32, VECTOR_COUNT = 8 };

static asm_symbol **bucket_of(const assembler *as, const char *name, uint32_t scope)
{
    size_t hash = scope;
    for (; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return &as->buckets[hash % as->bucket_count];
}

static void link_into_bucket(assembler *as, asm_symbol *symbol)
{
    asm_symbol **bucket = bucket_of(as, symbol->name, symbol->scope);
    symbol->next_in_bucket = *bucket;
    *bucket = symbol;
}

static void grow_buckets(assembler *as)
{
    as->bucket_count = as->bucket_count ? 4 * as->bucket_count + 1 : FIRST_BUCKET_COUNT;
    as->buckets = asm_allocate(as, as->bucket_count * sizeof(asm_symbol *));
    for (asm_symbol *symbol = as->symbols; symbol; symbol = symbol->next)
        link_into_bucket(as, symbol);
}

static asm_symbol *find_or_add(assembler *as, const char *name, uint32_t scope)
{
    if (as->symbol_count >= as->bucket_count)
        grow_buckets(as);
    for (asm_symbol *symbol = *bucket_of(as, name, scope); symbol; symbol = symbol->next_in_bucket)
        if (symbol->scope == scope && strcmp(symbol->name, name) == 0)
            return symbol;

    asm_symbol *symbol = asm_allocate(as, sizeof *symbol);
    symbol->name = name;
    symbol->scope = scope;
    link_into_bucket(as, symbol);
    *(as->last_symbol ? &as->last_symbol->next : &as->symbols) = symbol;
    as->last_symbol = symbol;
    as->symbol_count++;
    return symbol;
}

asm_symbol *asm_global_symbol(assembler *as, const char *name)
{
    return find_or_add(as, name, 0);
}

asm_symbol *asm_symbol_of(assembler *as, const asm_token *name)
{
    if (name->text[0] != '`')
        return asm_global_symbol(as, name->text);
    return find_or_add(as, name->text, name->scope ? name->scope : as->scope);
}

void asm_define(assembler *as, asm_symbol *symbol, asm_symbol_kind kind)
{
    asm_value reserved;
    if (symbol->name[0] == '.' || asm_reserved_value(symbol->name, &reserved))
        asm_fail(as, "'%s' is a reserved name", symbol->name);
    bool is_reassignment = symbol->kind == SYMBOL_EQUATE && kind == SYMBOL_EQUATE;
    if (symbol->kind != SYMBOL_UNDEFINED && !is_reassignment)
        asm_fail(as, "'%s' is already defined, at %s:%d", symbol->name, symbol->place.file, symbol->place.line);
    symbol->kind = kind;
    symbol->place = as->place;
}

static bool numbered_register(const char *name, asm_value *value)
{
    if ((name[0] != 'r' && name[0] != 'v') || !isdigit((unsigned char)name[1]))
        return false;
    char *end = NULL;
    long number = strtol(name + 1, &end, 10);
    *value = (asm_value){name[0] == 'r' ? VALUE_SCALAR : VALUE_VECTOR, (double)number, NULL};
    return *end == '\0' && number < (name[0] == 'r' ? SCALAR_COUNT : VECTOR_COUNT);
}

bool asm_reserved_value(const char *name, asm_value *value)
{
    if (numbered_register(name, value))
        return true;
    isa_condition condition;
    *value = (asm_value){VALUE_KEYWORD, 0, name};
    return isa_control_register_named(name) || isa_condition_named(name, &condition) || strcmp(name, "xy") == 0 ||
           strcmp(name, "uv") == 0 || strcmp(name, "nop") == 0;
}
