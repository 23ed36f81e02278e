/* What can be wrong with a finished layout: segments that collide, and alignment that is not what it seems. */
#include "isa/asm/state.h"

#include <string.h>

static void check_for_linker(assembler *as, const asm_segment *segment)
{
    if (segment->has_given_store)
        asm_fail(as, "the linker chooses where an overlay is stored, so its .origin takes one address");
    if (segment->base && segment->has_code && !segment->is_cached && strcmp(segment->name, "text") == 0)
        asm_warn(as,
                 "the linker puts 'text' in system RAM, but this is not padded for the cache: use .cache or --cache");
}

static void check_segment(assembler *as, void *subject)
{
    const asm_segment *segment = subject;
    as->place = segment->place.reading || segment->item_count == 0 ? segment->place : segment->items[0].place;
    if (segment->most_bytes && segment->size > segment->most_bytes)
        asm_fail(as, "the segment '%s' is %u bytes, and its limit is %u", segment->name, segment->size,
                 segment->most_bytes);
    if (asm_makes_object(as)) {
        check_for_linker(as, segment);
        return;
    }
    for (const asm_segment *other = as->segments; other != segment && segment->size > 0; other = other->next)
        if (other->size > 0 && (segment->load_address - other->load_address < other->size ||
                                other->load_address - segment->load_address < segment->size))
            asm_fail(as, "the segment '%s' at $%08x overlaps '%s', which is %u bytes at $%08x", segment->name,
                     segment->load_address, other->name, other->size, other->load_address);
    if (segment->is_at_link_base && segment->size > 0 && segment->load_address == as->link_base && !as->has_link_base)
        asm_warn(as, "the segment '%s' goes at $%08x as in llama, which is over the BIOS: give .linkbase or --origin",
                 segment->name, segment->load_address);
}

static void check_data(assembler *as, const asm_item *item)
{
    if (!item->is_labelled)
        return;
    if (item->gap > 0)
        asm_warn(as,
                 "the label before this is at $%08x as in llama, but the data is at $%08x: put .align before the label",
                 item->address - item->gap, item->address);
    else if (item->address % item->unit != 0)
        asm_warn(as, "this is aligned to only %u bytes, as in llama, and a load needs %u: put .align before its label",
                 item->alignment, item->unit);
}

static void check_alignment(assembler *as, const asm_segment *segment)
{
    bool is_reached = false;
    for (size_t i = 0; i < segment->item_count; i++) {
        const asm_item *item = &segment->items[i];
        as->place = item->place;
        bool leads_to_code = i + 1 < segment->item_count && item[1].kind == ITEM_PACKET;
        if (item->kind == ITEM_BYTES || item->kind == ITEM_SPACE)
            check_data(as, item);
        else if (item->kind == ITEM_ALIGN && item->gap > 0 && is_reached && leads_to_code)
            asm_warn(as, "code runs into this gap, whose zeros are add r0,r0: write .align %u,nop", item->alignment);
        if (item->kind != ITEM_ALIGN && item->kind != ITEM_NOPS)
            is_reached = asm_falls_through(segment, i, true);
    }
}

void asm_check_layout(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next) {
        asm_try(as, check_segment, segment);
        /* Lines that had errors are missing, so their neighbours would be blamed. */
        if (!as->has_gaps)
            check_alignment(as, segment);
        asm_check_hazards(as, segment);
    }
}
