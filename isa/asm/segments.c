/* Segments and their items, as parsing builds them. */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <string.h>

enum { COFF_NAME_LENGTH = 8, SCALAR_BYTES = 4 };

static const char *const SYNONYMS[][2] = {
    {"instruction_ram", "iram"}, {"instruction_rom", "irom"}, {"local_ram", "dtram"},
    {"local_rom", "dtrom"},      {"external_ram", "sdram"},
};

/* llama links these first, in this order. */
static const char *const STANDARD_ORDER[] = {"text", "data", "bss", "iram", "irom", "dtram", "dtrom", "sdram"};

static asm_segment **link_to(assembler *as, const char *name)
{
    asm_segment **link = &as->segments;
    for (int count = 1; *link && strcmp((*link)->name, name) != 0; link = &(*link)->next)
        if (++count > ASM_MAX_SEGMENTS)
            asm_stop(as, "there are more than %d segments", ASM_MAX_SEGMENTS);
    return link;
}

static asm_segment *segment_named(assembler *as, const char *name)
{
    asm_segment **link = link_to(as, name);
    if (!*link) {
        *link = asm_allocate(as, sizeof(asm_segment));
        **link = (asm_segment){.name = name, .place = as->place, .alignment = 1};
    }
    return *link;
}

void asm_start_segments(assembler *as)
{
    const asm_options *options = &as->source->options;
    as->segment = as->first_segment =
        segment_named(as, options->links_as_llama && !options->is_cached ? "iram" : "text");
    as->segment->is_named = options->is_cached;
}

/* llama starts in iram, so a source that goes back there means the segment that it started in. */
static bool continues_first_segment(const assembler *as, const char *name)
{
    const asm_segment *first = as->first_segment;
    bool starts_local = isa_in_space(as->source->origin, ISA_IRAM_BASE) || !asm_has_given_origin(as);
    return strcmp(name, "iram") == 0 && !first->is_named && !first->has_origin && starts_local;
}

void asm_enter_segment(assembler *as, const char *name)
{
    for (size_t i = 0; i < sizeof SYNONYMS / sizeof SYNONYMS[0]; i++)
        if (strcmp(name, SYNONYMS[i][0]) == 0)
            name = SYNONYMS[i][1];
    if (continues_first_segment(as, name))
        as->first_segment->name = name;
    as->segment = segment_named(as, name);
    as->segment->is_named = true;
}

asm_item *asm_add_item(assembler *as, asm_item_kind kind, uint32_t alignment)
{
    asm_segment *segment = as->segment;
    segment->items = asm_grow(as, segment->items, segment->item_count, &segment->item_capacity, sizeof(asm_item));
    asm_item *item = &segment->items[segment->item_count++];
    *item = (asm_item){as->place, (uint8_t)kind, .is_labelled = segment->is_labelled, .alignment = (uint16_t)alignment};
    segment->is_labelled = false;
    segment->alignment = alignment > segment->alignment ? alignment : segment->alignment;
    return item;
}

void asm_add_space(assembler *as, asm_expression count, uint32_t unit, uint32_t alignment)
{
    const asm_expression *kept = asm_copy(as, &count, sizeof count);
    asm_item *item = asm_add_item(as, ITEM_SPACE, alignment);
    item->unit = (uint8_t)unit;
    item->count = kept;
}

void asm_define_label(assembler *as, asm_definition *label)
{
    label->segment = as->segment;
    label->item = as->segment->item_count;
    as->segment->is_labelled = true;
}

static void add_to_bss(assembler *as, asm_definition *label, uint32_t size, uint32_t alignment)
{
    asm_segment *current = as->segment;
    as->segment = segment_named(as, "bss");
    asm_add_item(as, ITEM_ALIGN, alignment);
    asm_define_label(as, label);
    asm_add_space(as, asm_constant(asm_number(size)), 1, 1);
    as->segment = current;
}

static void declare_common(assembler *as, const asm_token *name, uint32_t size, uint32_t alignment)
{
    asm_export(as, name);
    struct asm_common *common = name->symbol->common;
    if (!common) {
        asm_definition *label = asm_define(as, name, DEFINED_AS_LABEL);
        common = name->symbol->common = asm_allocate(as, sizeof *common);
        common->label = label;
        *(as->last_common ? &as->last_common->next : &as->commons) = common;
        as->last_common = common;
    }
    common->size = size > common->size ? size : common->size;
    common->alignment = alignment > common->alignment ? alignment : common->alignment;
}

void asm_parse_common(assembler *as, bool is_global)
{
    const asm_token *name = asm_take(as, TOKEN_NAME, "a name");
    asm_expect(as, ",");
    uint32_t size = (uint32_t)asm_parse_constant(as, "the size", 0, ASM_MAX_PROGRAM_BYTES);
    uint32_t natural = size > 2 ? SCALAR_BYTES : size == 2 ? 2 : 1;
    uint32_t alignment = asm_accept(as, ",") ? asm_parse_alignment(as) : is_global ? 1 : natural;
    if (is_global)
        declare_common(as, name, size, alignment);
    else
        add_to_bss(as, asm_define(as, name, DEFINED_AS_LABEL), size, alignment);
}

/* _NAME_start and _NAME_size, unless the source has its own. Only an overlay's are there unasked. */
static void define_for_segment(assembler *as, const asm_segment *segment, int name_length, asm_definition_kind kind)
{
    const char *name =
        asm_format(as, "_%.*s_%s", name_length, segment->name, kind == DEFINED_AS_SIZE ? "size" : "start");
    size_t known = as->symbol_count;
    asm_symbol *symbol = asm_global_symbol(as, name, strlen(name));
    bool is_wanted = as->symbol_count == known || (segment->is_overlay && !segment->name[name_length]);
    if (is_wanted && (!symbol->definition || symbol->definition->kind == DEFINED_NOT_YET))
        asm_define_symbol(as, symbol, kind)->segment = segment;
}

static void put_in_standard_order(assembler *as)
{
    for (size_t i = sizeof STANDARD_ORDER / sizeof STANDARD_ORDER[0]; i-- > 0;) {
        asm_segment **link = link_to(as, STANDARD_ORDER[i]);
        asm_segment *segment = *link;
        if (segment) {
            *link = segment->next;
            segment->next = as->segments;
            as->segments = segment;
        }
    }
}

/* The linker places these and the common areas, and defines the names of the segments' starts and sizes. */
static void leave_to_linker(assembler *as)
{
    put_in_standard_order(as);
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        if (!segment->has_origin)
            segment->base = asm_copy(as, &(asm_base){segment->name, segment}, sizeof(asm_base));
}

void asm_finish_segments(assembler *as)
{
    if (asm_makes_object(as)) {
        leave_to_linker(as);
        return;
    }
    for (const struct asm_common *common = as->commons; common; common = common->next) {
        as->place = common->label->place;
        add_to_bss(as, common->label, common->size, common->alignment);
    }
    if (asm_uses_link_base(as))
        put_in_standard_order(as);
    for (const asm_segment *segment = as->segments; segment; segment = segment->next) {
        int length = (int)strnlen(segment->name, IMAGE_LONGEST_NAME);
        as->place = segment->place;
        for (asm_definition_kind kind = DEFINED_AS_LOAD_ADDRESS; kind <= DEFINED_AS_SIZE; kind++) {
            define_for_segment(as, segment, length, kind);
            if (length > COFF_NAME_LENGTH)
                define_for_segment(as, segment, COFF_NAME_LENGTH, kind);
        }
    }
}
