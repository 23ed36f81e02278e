/*
 * C's types in COFF. A symbol's type has a basic type in its low four bits, and above them two bits for each "pointer
 * to", "function returning" or "array of", outermost first. Its auxiliary record has the tag and the dimensions.
 */
#include "isa/base/bytes.h"
#include "isa/object/coff_debug.h"

enum { MOST_DERIVATIONS = 6, SIZE_MODULUS = 1 << 16 };

/* A struct that was not yet defined where a pointer to it was declared has no tag. */
static const c_type *basic_type_of(coff_debug *debug, coff_symbol symbol)
{
    static const c_basic_type basics[16] = {
        [2] = C_TYPE_CHAR,           [3] = C_TYPE_SHORT,           [4] = C_TYPE_INT,       [5] = C_TYPE_LONG,
        [6] = C_TYPE_FLOAT,          [7] = C_TYPE_DOUBLE,          [10] = C_TYPE_INT,      [11] = C_TYPE_INT,
        [12] = C_TYPE_UNSIGNED_CHAR, [13] = C_TYPE_UNSIGNED_SHORT, [14] = C_TYPE_UNSIGNED, [15] = C_TYPE_UNSIGNED_LONG};
    static const c_type unknown_struct = {.kind = C_STRUCT, .name = "struct {...}"};
    static const c_type unknown_union = {.kind = C_UNION, .name = "union {...}"};
    unsigned code = symbol.type & TYPE_BASIC_MASK;
    bool is_tagged = code == TYPE_STRUCT || code == TYPE_UNION || code == TYPE_ENUM;
    uint32_t tag = is_tagged && symbol.auxiliary ? isa_get32(symbol.auxiliary + AUXILIARY_TAG) : 0;
    if (tag >= debug->table.count) {
        coff_refuse(debug, symbol, "has a type that is outside the symbol table");
        return NULL;
    }
    if (tag && debug->meanings[tag].tag)
        return debug->meanings[tag].tag;
    return code == TYPE_STRUCT ? &unknown_struct : code == TYPE_UNION ? &unknown_union : &c_basic_types[basics[code]];
}

static unsigned derivation(coff_symbol symbol, unsigned level)
{
    return (unsigned)symbol.type >> (TYPE_BASIC_BITS + 2 * level) & 3;
}

static uint32_t dimension(coff_symbol symbol, unsigned number)
{
    return symbol.auxiliary && number < AUXILIARY_MOST_DIMENSIONS
               ? isa_get16(symbol.auxiliary + AUXILIARY_DIMENSIONS + 2 * number)
               : 0;
}

/* Only its size tells an array of long long from one of long. */
static bool has_wide_elements(coff_symbol symbol, unsigned levels, unsigned arrays)
{
    uint32_t count = 1;
    for (unsigned number = 0; number < arrays; number++)
        count *= dimension(symbol, number);
    return arrays && arrays == levels && count % (SIZE_MODULUS / 4) &&
           isa_get16(symbol.auxiliary + AUXILIARY_SIZE) == 8 * count % SIZE_MODULUS;
}

const c_type *coff_c_type(coff_debug *debug, coff_symbol symbol)
{
    unsigned levels = 0;
    unsigned arrays = 0;
    for (; levels < MOST_DERIVATIONS && derivation(symbol, levels); levels++)
        arrays += derivation(symbol, levels) == DERIVED_ARRAY;
    const c_type *type = basic_type_of(debug, symbol);
    if (type && c_type_widened(type) && has_wide_elements(symbol, levels, arrays))
        type = c_type_widened(type);
    while (type && levels--) {
        c_type *outer = coff_allocate(debug, sizeof *outer);
        if (!outer)
            return NULL;
        *outer = (c_type){.kind = C_FUNCTION, .target = type};
        if (derivation(symbol, levels) == DERIVED_POINTER) {
            outer->kind = C_POINTER;
            outer->size = 4;
        } else if (derivation(symbol, levels) == DERIVED_ARRAY) {
            uint32_t count = dimension(symbol, --arrays);
            outer->kind = C_ARRAY;
            outer->count = (uint64_t)count * type->size <= INT32_MAX ? count : 0;
            outer->size = outer->count * type->size;
        }
        type = outer;
    }
    return type;
}

static bool is_member(coff_symbol symbol)
{
    return symbol.class == CLASS_STRUCT_MEMBER || symbol.class == CLASS_UNION_MEMBER ||
           symbol.class == CLASS_ENUMERATOR || symbol.class == CLASS_BIT_FIELD;
}

static bool contains(const c_type *type, const c_type *inner)
{
    while (type->kind == C_ARRAY)
        type = type->target;
    return type == inner;
}

static bool read_member(coff_debug *debug, coff_symbol symbol, const c_type *owner, c_member *member)
{
    *member = (c_member){.name = coff_c_name(debug, symbol, ""), .offset = symbol.value};
    if (!member->name || owner->kind == C_ENUM)
        return member->name;
    member->type = coff_c_type(debug, symbol);
    if (!member->type)
        return false;
    if (symbol.class != CLASS_BIT_FIELD)
        return !contains(member->type, owner) || coff_refuse(debug, symbol, "makes a struct contain itself");
    member->bits = symbol.auxiliary ? isa_get16(symbol.auxiliary + AUXILIARY_SIZE) : 0;
    if (member->bits > 32 && c_type_widened(member->type))
        member->type = c_type_widened(member->type);
    bool is_integer = member->type->kind == C_INTEGER || member->type->kind == C_ENUM;
    return (is_integer && member->bits >= 1 && member->bits <= 64) ||
           coff_refuse(debug, symbol, "is an impossible bit-field");
}

/* A long with 8 bytes to itself is a long long, unless the next member could need that padding. */
static void widen_members(c_type *type)
{
    for (uint32_t i = 0; type->kind == C_STRUCT && i + 1 < type->count; i++) {
        c_member *member = &type->members[i];
        const c_type *next = member[1].type;
        bool needs_no_padding = next->size <= 4 && !c_type_widened(next) && !member[1].bits;
        if (c_type_widened(member->type) && !member->bits && member[1].offset - member->offset == 8 && needs_no_padding)
            member->type = c_type_widened(member->type);
    }
}

bool coff_read_tag(coff_debug *debug, coff_symbol tag)
{
    const coff_table *table = &debug->table;
    uint32_t count = 0;
    uint32_t end = tag.next;
    for (; end < table->count && is_member(coff_symbol_at(table, end)); count++)
        end = coff_symbol_at(table, end).next;
    if (end == table->count || coff_symbol_at(table, end).class != CLASS_END_OF_MEMBERS)
        return coff_refuse(debug, tag, "has no end to its members");
    c_kind kind = tag.class == CLASS_STRUCT_TAG ? C_STRUCT : tag.class == CLASS_UNION_TAG ? C_UNION : C_ENUM;
    uint32_t size = coff_symbol_at(table, end).value;
    if (size > INT32_MAX || (kind == C_ENUM && size != 1 && size != 2 && size != 4 && size != 8))
        return coff_refuse(debug, tag, "has an impossible size");
    c_type *type = coff_allocate(debug, sizeof *type);
    if (!type)
        return false;
    *type = (c_type){.kind = kind,
                     .size = size,
                     .is_signed = kind == C_ENUM && size >= 4,
                     .name = coff_c_name(debug, tag,
                                         kind == C_STRUCT  ? "struct "
                                         : kind == C_UNION ? "union "
                                                           : "enum "),
                     .count = count,
                     .members = coff_allocate(debug, count * sizeof(c_member))};
    debug->meanings[tag.index].tag = type;
    if (!type->name || !type->members)
        return false;
    for (uint32_t i = 0, index = tag.next; i < count; i++, index = coff_symbol_at(table, index).next) {
        if (!read_member(debug, coff_symbol_at(table, index), type, &type->members[i]))
            return false;
        type->is_signed |= kind == C_ENUM && (int32_t)type->members[i].offset < 0;
    }
    widen_members(type);
    return true;
}
