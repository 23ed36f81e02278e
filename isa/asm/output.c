/* From laid-out segments to an image: contents, symbols, source lines and the entry point. */
#include "isa/asm/state.h"
#include "isa/base/bytes.h"
#include "isa/table.h"

#include <string.h>

static void write_pads(uint8_t *bytes, uint32_t size)
{
    for (uint32_t at = 0; at < size; at += 2)
        isa_put_bytes(bytes + at, 2, ISA_PAD_WORD);
}

static void write_nop(uint8_t *bytes, uint32_t size)
{
    write_pads(bytes, size);
    if (size > 0)
        isa_put_bytes(bytes + size - 2, 2, ISA_PAD_WORD | ISA_PAD_IS_LAST);
}

/* Fills the `size` bytes before `end`, which is at `address`. Packets within 16-byte blocks always fit. */
static void write_nops_before(uint8_t *end, uint32_t address, uint32_t size)
{
    for (size &= ~1U; size > 0;) {
        uint32_t room = (address - 1) % ISA_MAX_PACKET_BYTES + 1;
        uint32_t length = size < room ? size : room;
        end -= length;
        address -= length;
        size -= length;
        write_nop(end, length);
    }
}

static void write_item(const asm_item *item, uint8_t *bytes)
{
    if (item->kind == ITEM_PACKET) {
        write_nop(bytes - item->packet->filler, item->packet->filler);
        write_pads(bytes, item->packet->padding);
        memcpy(bytes + item->packet->padding, item->packet->bytes, item->packet->length);
    } else if (item->kind == ITEM_BYTES) {
        memcpy(bytes, item->bytes, item->size);
    } else if (item->kind == ITEM_NOPS) {
        write_nops_before(bytes, item->address, item->gap);
    }
}

static bool is_only_space(const asm_segment *segment)
{
    for (size_t i = 0; i < segment->item_count; i++)
        if (segment->items[i].kind != ITEM_SPACE && segment->items[i].kind != ITEM_ALIGN)
            return false;
    return strcmp(segment->name, "bss") == 0;
}

const uint8_t *asm_contents_of(assembler *as, const asm_segment *segment)
{
    uint8_t *contents = asm_allocate(as, segment->size);
    for (size_t i = 0; i < segment->item_count; i++)
        write_item(&segment->items[i], contents + (segment->items[i].address - segment->address));
    return contents;
}

static void require(assembler *as, bool had_memory)
{
    if (!had_memory)
        asm_stop(as, "out of memory");
}

static void add_lines(assembler *as, const asm_segment *segment, program_image *image)
{
    for (const asm_item *item = segment->items; item < segment->items + segment->item_count; item++) {
        if (item->kind != ITEM_PACKET)
            continue;
        const asm_file *file = item->place.reading->file;
        require(as,
                image_add_line(image, (image_line){item->address, item->place.line, file->index, segment->section}));
    }
}

static void add_section(assembler *as, asm_segment *segment, program_image *image)
{
    image_section section = {
        .load_address = segment->load_address,
        .run_address = segment->address,
        .size = segment->size,
        .is_code = segment->has_code,
    };
    require(as, image_add_section(image, segment->name, section,
                                  is_only_space(segment) ? NULL : asm_contents_of(as, segment)));
    segment->section = (uint16_t)image->section_count;
    add_lines(as, segment, image);
}

typedef struct {
    const asm_symbol *symbol;
    program_image *image;
} symbol_to_add;

/* The vendor's debugger writes a module's symbols as module%name. */
const char *asm_listed_name(assembler *as, const asm_symbol *symbol)
{
    return symbol->module ? asm_format(as, "%s%%%s", symbol->module, symbol->name) : symbol->name;
}

static void add_symbol(assembler *as, void *subject)
{
    const asm_symbol *symbol = ((symbol_to_add *)subject)->symbol;
    const asm_definition *definition = symbol->definition;
    as->place = definition->place;
    asm_value value = asm_value_of(as, definition);
    double number = value.number;
    if (value.kind != VALUE_NUMBER || number < INT32_MIN || number > UINT32_MAX)
        return;
    as->place.is_quiet = true; /* its uses have been warned of */
    bool is_label = definition->kind == DEFINED_AS_LABEL;
    image_symbol added = {.value = asm_integer(as, value), is_label, is_label ? definition->segment->section : 0};
    require(as, image_add_symbol(((symbol_to_add *)subject)->image, asm_listed_name(as, symbol), added));
}

bool asm_is_listed(const asm_symbol *symbol)
{
    const asm_definition *definition = symbol->definition;
    return definition && definition->kind != DEFINED_NOT_YET && !definition->is_built_in && !symbol->exported_as &&
           symbol->name[0] != '`';
}

/* Where llama links, instruction RAM comes after the rest. */
static int rank_as_entry(const assembler *as, const asm_segment *segment)
{
    if (!segment->has_code)
        return segment == as->first_segment;
    if (segment->is_overlay)
        return 2;
    return as->source->options.links_as_llama && segment == as->first_segment ? 3 : 4;
}

static void find_entry(assembler *as, void *subject)
{
    program_image *image = subject;
    const asm_segment *best = as->segments;
    for (const asm_segment *segment = best; segment; segment = segment->next)
        best = rank_as_entry(as, segment) > rank_as_entry(as, best) ? segment : best;
    as->place = as->start_place;
    if (as->has_start)
        image->entry = asm_integer(as, asm_evaluate(as, &as->start));
    else if (best)
        image->entry = best->address;
}

void asm_make_image(assembler *as, program_image *image)
{
    for (asm_file *file = as->files; file; file = file->next) {
        file->index = (uint32_t)image->file_count;
        if (file->name != ASM_OPTION_FILE)
            require(as, image_add_file(image, file->name));
    }
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        if (segment->size > 0)
            add_section(as, segment, image);
    if (asm_makes_object(as))
        return;
    for (const asm_symbol *symbol = as->symbols; symbol; symbol = symbol->next)
        if (asm_is_listed(symbol))
            asm_try(as, add_symbol, &(symbol_to_add){symbol, image});
    asm_try(as, find_entry, image);
}
