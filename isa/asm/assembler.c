/* Runs the assembler's stages, and turns their result into an image. */
#include "isa/asm/state.h"
#include "isa/bytes.h"
#include "isa/names.h"
#include "isa/table.h"

#include <stdlib.h>
#include <string.h>

static void write_pads(uint8_t *bytes, uint32_t size)
{
    for (uint32_t at = 0; at < size; at += 2)
        isa_put(bytes + at, 2, ISA_PAD_WORD);
}

static void write_nop(uint8_t *bytes, uint32_t size)
{
    write_pads(bytes, size);
    if (size > 0)
        isa_put(bytes + size - 2, 2, ISA_PAD_WORD | ISA_PAD_IS_LAST);
}

/* Zeros would run as add r0,r0. Packets that end at 16-byte boundaries always fit. */
static void fill_with_nops(uint8_t *bytes, uint32_t address, uint32_t size)
{
    while (size > 0) {
        uint32_t room = ISA_MAX_PACKET_BYTES - address % ISA_MAX_PACKET_BYTES;
        uint32_t length = size < room ? size : room;
        write_nop(bytes, length);
        bytes += length;
        address += length;
        size -= length;
    }
}

static void write_number(assembler *as, const asm_item *item, uint8_t *bytes)
{
    uint32_t number = asm_integer(as, asm_evaluate(as, item->expression));
    int64_t limit = INT64_C(1) << (8 * item->unit);
    if ((int32_t)number >= limit || (int32_t)number < -limit / 2)
        asm_fail(as, "%d does not fit in %u bits", (int32_t)number, 8 * item->unit);
    isa_put(bytes, item->unit, number);
}

static const uint8_t *contents_of(assembler *as, const asm_segment *segment)
{
    uint8_t *contents = asm_allocate(as, segment->size);
    bool is_only_space = true;
    bool is_reached = false;
    for (size_t i = 0; i < segment->item_count; i++) {
        const asm_item *item = &segment->items[i];
        uint8_t *bytes = contents + (item->address - segment->address);
        as->place = item->place;
        if (item->kind == ITEM_PACKET) {
            write_nop(bytes - item->packet->filler, item->packet->filler);
            write_pads(bytes, item->packet->padding);
            memcpy(bytes + item->packet->padding, item->packet->bytes, item->packet->length);
        } else if (item->kind == ITEM_NUMBER) {
            write_number(as, item, bytes);
        } else if (item->kind == ITEM_BYTES) {
            memcpy(bytes, item->bytes, item->size);
        } else if (item->kind == ITEM_ALIGN && is_reached) {
            fill_with_nops(bytes, item->address, item->size);
        }
        if (item->kind != ITEM_ALIGN)
            is_reached = asm_falls_through(segment, i, true);
        is_only_space = is_only_space && (item->kind == ITEM_SPACE || item->kind == ITEM_ALIGN);
    }
    return is_only_space && strcmp(segment->name, "bss") == 0 ? NULL : contents;
}

static void add_section(assembler *as, const asm_segment *segment, program_image *image)
{
    as->place = segment->place;
    for (size_t i = 0; i < image->section_count; i++) {
        const image_section *other = &image->sections[i];
        if (segment->load_address - other->load_address < other->size ||
            other->load_address - segment->load_address < segment->size)
            asm_fail(as, "the segment '%s' at $%08x overlaps '%s', which is %u bytes at $%08x", segment->name,
                     segment->load_address, other->name, other->size, other->load_address);
    }
    image_section section = {
        .load_address = segment->load_address,
        .run_address = segment->address,
        .size = segment->size,
        .is_code = segment->has_code,
    };
    if (!image_add_section(image, segment->name, section, contents_of(as, segment)))
        asm_fail(as, "out of memory");
}

static void add_symbols(assembler *as, program_image *image)
{
    for (const asm_symbol *symbol = as->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind == SYMBOL_UNDEFINED || symbol->scope != 0)
            continue;
        as->place = symbol->place;
        asm_value value = asm_value_of_symbol(as, symbol);
        if (value.kind != VALUE_NUMBER || !(value.number >= INT32_MIN && value.number <= UINT32_MAX))
            continue;
        if (!image_add_symbol(image, symbol->name, asm_integer(as, value), symbol->kind == SYMBOL_LABEL))
            asm_fail(as, "out of memory");
    }
}

static uint32_t entry_of(assembler *as)
{
    as->place = as->start_place;
    if (as->start)
        return asm_integer(as, asm_evaluate(as, as->start));
    for (const asm_segment *segment = as->segments; segment; segment = segment->next)
        if (segment->has_code && !segment->is_overlay)
            return segment->address;
    return as->segment->address;
}

static void run_stages(assembler *as, const asm_source *source, program_image *image)
{
    asm_enter_segment(as, "text");
    asm_parse(as, source->name, asm_tokenize(as, source->text, source->size), NULL);
    if (as->open_packet) {
        as->place = as->open_packet_place;
        asm_fail(as, "the packet has no }");
    }
    asm_lay_out(as);
    for (const asm_segment *segment = as->segments; segment; segment = segment->next) {
        asm_check_hazards(as, segment);
        if (segment->size > 0)
            add_section(as, segment, image);
    }
    add_symbols(as, image);
    image->entry = entry_of(as);
}

static bool try_stages(assembler *as, const asm_source *source, program_image *image)
{
    if (setjmp(as->on_error) != 0)
        return false;
    run_stages(as, source, image);
    return true;
}

bool asm_assemble(const asm_source *source, program_image *image, isa_error *error)
{
    *image = (program_image){.format = IMAGE_SOURCE, .target_mpe = IMAGE_NO_TARGET};
    assembler as = {
        .error = error,
        .place = {source->name, 1, NULL},
        .scope = 1,
        .scope_count = 1,
        .default_origin = source->origin || source->has_origin ? source->origin : ISA_IRAM_BASE,
        .layout_stamp = 1,
        .is_settled = true, /* parsing evaluates only constants */
    };
    bool ok = try_stages(&as, source, image);
    asm_free_all(&as);
    if (!ok)
        image_free(image);
    return ok;
}
