/* From laid-out segments to an object file: sections, symbols and relocations. */
#include "isa/asm/object.h"

#include <string.h>

enum { LEAST_ALIGNMENT = 4, CODE_ALIGNMENT = 8, COMMON_ALIGNMENT_AT = 28, SHORT_NAME = 8 };

/* The types that llama gives. Readers tell a label from an equate by them. */
enum { TYPE_OF_LABEL = 4, TYPE_OF_EQUATE = 5, TYPE_OF_COMMON = 6, TYPE_OF_IMPORT = 0x64 };

uint32_t asm_add_object_symbol(object_maker *maker, object_symbol symbol)
{
    object_file *file = &maker->file;
    file->symbols =
        asm_grow_in_arena(maker->as, file->symbols, file->symbol_count, &maker->symbol_capacity, sizeof symbol);
    file->symbols[file->symbol_count] = symbol;
    return (uint32_t)file->symbol_count++;
}

static object_section section_of(assembler *as, const asm_segment *segment)
{
    uint32_t needed = segment->is_cached ? 2 * ASM_LINE_WORDS : segment->has_code ? CODE_ALIGNMENT : LEAST_ALIGNMENT;
    object_section section = {
        .name = segment->name,
        .origin = segment->address,
        .size = segment->size,
        .alignment = segment->alignment > needed ? segment->alignment : needed,
        .has_code = segment->has_code,
        .bytes = asm_contents_of(as, segment),
    };
    for (size_t i = 0; i < segment->item_count; i++)
        section.has_data = section.has_data || segment->items[i].kind == ITEM_BYTES;
    return section;
}

static void add_sections(object_maker *maker)
{
    assembler *as = maker->as;
    object_file *file = &maker->file;
    file->sections = asm_allocate(as, ASM_MAX_SEGMENTS * sizeof *file->sections);
    maker->line_capacities = asm_allocate(as, ASM_MAX_SEGMENTS * sizeof *maker->line_capacities);
    for (asm_segment *segment = as->segments; segment; segment = segment->next) {
        if (segment->item_count == 0 && !segment->is_labelled)
            continue;
        file->sections[file->section_count++] = section_of(as, segment);
        segment->section = (uint16_t)file->section_count;
    }
}

bool asm_place_object_symbol(assembler *as, asm_value value, object_symbol *symbol)
{
    if (value.base && !value.base->segment)
        return false;
    symbol->value = asm_addend(as, value);
    symbol->section = (int16_t)(value.base ? value.base->segment->section : OBJECT_ABSOLUTE);
    return true;
}

bool asm_place_named_symbol(assembler *as, const asm_symbol *named, object_symbol *symbol)
{
    const asm_definition *definition = named->definition;
    if (named->common) {
        symbol->value = named->common->size | (uint32_t)__builtin_ctz(named->common->alignment) << COMMON_ALIGNMENT_AT;
        return true;
    }
    if (!definition || !asm_is_listed(named))
        return false;
    as->place = definition->place;
    asm_value value = asm_value_of(as, definition);
    if (value.kind != VALUE_NUMBER || value.number < INT32_MIN || value.number > UINT32_MAX)
        return false;
    if (named->is_exported && value.base && !value.base->segment)
        asm_fail(as, "'%s' cannot be exported, since it depends on '%s', which is not defined here", named->name,
                 value.base->name);
    as->place.is_quiet = true; /* its uses have been warned of */
    return asm_place_object_symbol(as, value, symbol);
}

typedef struct {
    object_maker *maker;
    asm_symbol *named;
} symbol_to_add;

static void add_named_symbol(assembler *as, void *subject)
{
    asm_symbol *named = ((symbol_to_add *)subject)->named;
    bool is_defined = named->definition && named->definition->kind != DEFINED_NOT_YET;
    object_symbol symbol = {.name = named->name, .type = TYPE_OF_IMPORT, .storage_class = OBJECT_EXTERNAL};
    if (named->common) {
        symbol.type = TYPE_OF_COMMON;
    } else if (is_defined && !named->external) {
        symbol.name = asm_listed_name(as, named);
        symbol.type = named->definition->kind == DEFINED_AS_LABEL ? TYPE_OF_LABEL : TYPE_OF_EQUATE;
        symbol.storage_class = named->is_exported ? OBJECT_EXTERNAL : OBJECT_STATIC;
    }
    bool is_import = named->external || (named->is_exported && !is_defined);
    if (asm_place_named_symbol(as, named, &symbol) || is_import)
        named->object_index = asm_add_object_symbol(((symbol_to_add *)subject)->maker, symbol);
}

void asm_add_named_symbol(object_maker *maker, asm_symbol *named)
{
    asm_try(maker->as, add_named_symbol, &(symbol_to_add){maker, named});
}

/* The compiler starts its own labels with L, and those of the C source with an underscore. */
static bool is_wanted(const assembler *as, const asm_symbol *named)
{
    bool is_compilers = as->records && named->name[0] == 'L' && !named->is_exported && !named->external;
    return !named->object_index && !is_compilers;
}

static void add_symbols(object_maker *maker)
{
    assembler *as = maker->as;
    /* Evaluating an equate can make a name external, so the names that are not defined come last. */
    for (int wants_defined = 1; wants_defined >= 0; wants_defined--)
        for (asm_symbol *named = as->symbols; named; named = named->next)
            if (is_wanted(as, named) && asm_is_listed(named) == wants_defined)
                asm_add_named_symbol(maker, named);
    for (size_t i = 0; i < maker->file.section_count; i++)
        asm_add_object_symbol(maker, (object_symbol){asm_format(as, ".%.*s", SHORT_NAME, maker->file.sections[i].name),
                                                     .section = (int16_t)(i + 1), .storage_class = OBJECT_STATIC,
                                                     .details = OBJECT_SECTION_SIZES});
}

static void add_relocations(object_maker *maker, const asm_segment *segment)
{
    assembler *as = maker->as;
    object_section *section = &maker->file.sections[segment->section - 1];
    section->relocation_count = segment->relocation_count;
    section->relocations = asm_allocate(as, segment->relocation_count * sizeof *section->relocations);
    for (size_t i = 0; i < segment->relocation_count; i++) {
        asm_link link = segment->relocations[i].link;
        const asm_base *base = link.base;
        uint32_t target = base->segment ? base->segment->section
                                        : asm_global_symbol(as, base->name, strlen(base->name))->object_index;
        section->relocations[i] =
            (object_relocation){segment->relocations[i].offset, target, link.addend, link.field, base->segment != NULL};
    }
}

void asm_write_object(assembler *as)
{
    const asm_options *options = &as->source->options;
    object_maker maker = {.as = as};
    add_sections(&maker);
    asm_add_object_lines(&maker);
    add_symbols(&maker);
    for (const asm_segment *segment = as->segments; segment; segment = segment->next)
        if (segment->relocation_count > 0)
            add_relocations(&maker, segment);
    as->place = (asm_place){0};
    if (as->error_count == 0 &&
        !(options->is_library ? object_write_library : object_write)(&maker.file, options->object))
        asm_stop(as, "out of memory");
}
