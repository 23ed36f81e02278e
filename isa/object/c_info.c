#include "isa/object/c_info.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct c_block {
    struct c_block *next;
    max_align_t contents[];
};

#define BASIC(kind_, size_, is_signed_, name_)                                       \
    {                                                                                \
        .kind = (kind_), .size = (size_), .is_signed = (is_signed_), .name = (name_) \
    }

const c_type c_basic_types[C_BASIC_TYPES] = {
    [C_TYPE_VOID] = BASIC(C_VOID, 0, false, "void"),
    [C_TYPE_CHAR] = BASIC(C_INTEGER, 1, true, "char"),
    [C_TYPE_SHORT] = BASIC(C_INTEGER, 2, true, "short"),
    [C_TYPE_INT] = BASIC(C_INTEGER, 4, true, "int"),
    [C_TYPE_LONG] = BASIC(C_INTEGER, 4, true, "long"),
    [C_TYPE_LONG_LONG] = BASIC(C_INTEGER, 8, true, "long long"),
    [C_TYPE_UNSIGNED_CHAR] = BASIC(C_INTEGER, 1, false, "unsigned char"),
    [C_TYPE_UNSIGNED_SHORT] = BASIC(C_INTEGER, 2, false, "unsigned short"),
    [C_TYPE_UNSIGNED] = BASIC(C_INTEGER, 4, false, "unsigned int"),
    [C_TYPE_UNSIGNED_LONG] = BASIC(C_INTEGER, 4, false, "unsigned long"),
    [C_TYPE_UNSIGNED_LONG_LONG] = BASIC(C_INTEGER, 8, false, "unsigned long long"),
    [C_TYPE_FLOAT] = BASIC(C_FLOAT, 4, true, "float"),
    [C_TYPE_DOUBLE] = BASIC(C_FLOAT, 8, true, "double"),
};

void *c_info_allocate(c_info *info, size_t size)
{
    struct c_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = info->memory;
    info->memory = block;
    return block->contents;
}

const c_type *c_info_pointer_to(c_info *info, const c_type *target)
{
    c_type *type = c_info_allocate(info, sizeof *type);
    if (type)
        *type = (c_type){.kind = C_POINTER, .size = 4, .target = target};
    return type;
}

const c_type *c_info_array_of(c_info *info, const c_type *element, uint32_t count)
{
    c_type *type = c_info_allocate(info, sizeof *type);
    count = (uint64_t)count * element->size <= INT32_MAX ? count : 0;
    if (type)
        *type = (c_type){.kind = C_ARRAY, .size = count * element->size, .target = element, .count = count};
    return type;
}

void c_info_free(c_info *info)
{
    for (struct c_block *block = info->memory, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *info = (c_info){0};
}

const c_function *c_info_function_at(const c_info *info, uint16_t section, uint32_t address)
{
    size_t low = 0;
    for (size_t high = info->function_count; low < high;) {
        const c_function *middle = &info->functions[low + (high - low) / 2];
        if (middle->section < section || (middle->section == section && middle->start <= address))
            low = (size_t)(middle - info->functions) + 1;
        else
            high = (size_t)(middle - info->functions);
    }
    const c_function *before = low ? &info->functions[low - 1] : NULL;
    return before && before->section == section && address < before->end ? before : NULL;
}

/* Whether something that `owner` defines is a better match, seen from `file`, than the best so far. */
static bool is_nearer(uint32_t owner, uint32_t file, int *best)
{
    int nearness = owner == file ? 3 : owner == C_ANY_FILE ? 2 : 1;
    if (nearness <= *best)
        return false;
    *best = nearness;
    return true;
}

const c_function *c_info_function_named(const c_info *info, const char *name, uint32_t file)
{
    const c_function *found = NULL;
    int best = 0;
    for (size_t i = 0; i < info->function_count; i++) {
        const c_function *function = &info->functions[i];
        if (strcmp(function->name, name) == 0 &&
            is_nearer(function->is_static ? function->unit : C_ANY_FILE, file, &best))
            found = function;
    }
    return found;
}

const c_variable *c_info_global_named(const c_info *info, const char *name, uint32_t file)
{
    const c_variable *found = NULL;
    int best = 0;
    for (size_t i = 0; i < info->global_count; i++)
        if (strcmp(info->globals[i].name, name) == 0 && is_nearer(info->globals[i].file, file, &best))
            found = &info->globals[i];
    return found;
}

const c_type *c_info_type_named(const c_info *info, const char *name, uint32_t file)
{
    const c_type *found = NULL;
    int best = 0;
    for (size_t i = 0; i < info->type_name_count; i++)
        if (strcmp(info->type_names[i].name, name) == 0 && is_nearer(info->type_names[i].file, file, &best))
            found = info->type_names[i].type;
    return found;
}

const c_member *c_info_enumerator_named(const c_info *info, const char *name, uint32_t file, const c_type **type)
{
    const c_member *found = NULL;
    int best = 0;
    for (size_t i = 0; i < info->type_name_count; i++) {
        const c_type_name *named = &info->type_names[i];
        const c_member *member = named->type->kind == C_ENUM ? c_type_member_named(named->type, name) : NULL;
        if (member && is_nearer(named->file, file, &best)) {
            found = member;
            *type = named->type;
        }
    }
    return found;
}

const c_member *c_type_member_named(const c_type *type, const char *name)
{
    for (uint32_t i = 0; type->members && i < type->count; i++)
        if (strcmp(type->members[i].name, name) == 0)
            return &type->members[i];
    return NULL;
}

const c_type *c_type_widened(const c_type *type)
{
    return type == &c_basic_types[C_TYPE_LONG] || type == &c_basic_types[C_TYPE_UNSIGNED_LONG] ? type + 1 : NULL;
}

c_type_text c_type_describe(const c_type *type)
{
    c_type_text declarator = {""};
    for (; !type->name; type = type->target) {
        c_type_text inner = declarator;
        bool needs_brackets = inner.text[0] == '*';
        char suffix[16] = "()";
        if (type->kind == C_ARRAY)
            snprintf(suffix, sizeof suffix, "[%.0u]", type->count);
        if (type->kind == C_POINTER)
            snprintf(declarator.text, sizeof declarator.text, "*%.80s", inner.text);
        else
            snprintf(declarator.text, sizeof declarator.text, "%s%.80s%s%s", needs_brackets ? "(" : "", inner.text,
                     needs_brackets ? ")" : "", suffix);
    }
    c_type_text whole;
    snprintf(whole.text, sizeof whole.text, "%.90s%s%.100s", type->name, *declarator.text ? " " : "", declarator.text);
    return whole;
}
