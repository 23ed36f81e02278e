#include "emu/fast/runtime/residents.h"

#include "emu/fast/runtime/lines.h"

/* An overlay comes in beats, and each that found a block would send the core back. So the first clears the way. */
enum { OVERLAY_BYTES = 1024 };

/* No packet is at an odd address. */
static frame_entry empty_entry(const resident_blocks *residents)
{
    return (frame_entry){.code = residents->refusal, .pc = 1};
}

static void empty_entries(resident_blocks *residents)
{
    for (uint32_t i = 0; i < FRAME_ENTRIES; i++)
        residents->frame->entries[i] = empty_entry(residents);
    residents->has_entries = true;
}

void residents_clear(resident_blocks *residents, fast_frame *frame, const void *refusal)
{
    residents->frame = frame;
    residents->refusal = refusal;
    residents->count = 0;
    memset((void *)residents->in_slots, 0, sizeof residents->in_slots);
    memset(residents->is_covered, 0, sizeof residents->is_covered);
    if (residents->has_entries)
        empty_entries(residents);
    lines_forget_all(frame);
}

static uint32_t grains_to(uint32_t end)
{
    return (end + RESIDENTS_GRAIN - 1) / RESIDENTS_GRAIN;
}

static void mark(resident_blocks *residents, uint32_t at, uint32_t end, bool is_covered)
{
    memset(residents->is_covered + at / RESIDENTS_GRAIN, is_covered, grains_to(end) - at / RESIDENTS_GRAIN);
}

static bool take_in(resident_blocks *residents, fast_block *block)
{
    const mpe_core *core = residents->frame->core;
    const block_span *end = block->spans + block->span_count;
    for (const block_span *span = block->spans; span < end; span++)
        if (span->at + span->length > core->iram_bytes || memcmp(core->iram + span->at, span->bytes, span->length) != 0)
            return false;
    resident_block resident = {block, MPE_MOST_RAM, 0};
    for (const block_span *span = block->spans; span < end; span++) {
        mark(residents, span->at, span->at + span->length, true);
        resident.from = (uint32_t)dma_earlier(resident.from, span->at);
        resident.to = (uint32_t)dma_later(resident.to, span->at + span->length);
    }
    block->resident_on |= (uint8_t)(1U << core->index);
    residents->blocks[residents->count++] = resident;
    return true;
}

bool residents_install(resident_blocks *residents, fast_block *block)
{
    if (!block_is_resident(block, residents->frame->core) && !take_in(residents, block))
        return false;
    if (!residents->has_entries)
        empty_entries(residents);
    if (block->start.delay_slots) {
        residents->in_slots[residents_slots_index(&block->start)] = block;
        return true;
    }
    frame_entry *entry = &residents->frame->entries[frame_entry_index(block_pc(block))];
    *entry =
        (frame_entry){.code = block->longest ? block->code : residents->refusal, .pc = block_pc(block), .block = block};
    for (unsigned line = 0; line < BLOCK_HEAD_LINES; line++) {
        entry->slots[line] = (uint16_t)(line < block->line_count ? block->lines[line].slot : FRAME_NO_SLOT);
        entry->keys[line] = line < block->line_count ? block->lines[line].key : 0;
    }
    return true;
}

void residents_uninstall(resident_blocks *residents, const fast_block *block)
{
    frame_entry *entry = &residents->frame->entries[frame_entry_index(block_pc(block))];
    if (block->start.delay_slots)
        residents->in_slots[residents_slots_index(&block->start)] = NULL;
    else if (entry->block == block)
        *entry = empty_entry(residents);
}

static bool has_covered_grain(const resident_blocks *residents, uint32_t at, uint32_t length)
{
    return memchr(residents->is_covered + at / RESIDENTS_GRAIN, true, grains_to(at + length) - at / RESIDENTS_GRAIN);
}

bool residents_cover(const resident_blocks *residents, uint32_t at, uint32_t length)
{
    return has_covered_grain(residents, at, length) || lines_cover(residents->frame, at, length);
}

static bool overlaps(const fast_block *block, uint32_t at, uint32_t end)
{
    for (const block_span *span = block->spans; span < block->spans + block->span_count; span++)
        if (span->at < end && at < span->at + span->length)
            return true;
    return false;
}

void residents_evict(resident_blocks *residents, uint32_t at, uint32_t length)
{
    lines_forget(residents->frame, at, length);
    if (!has_covered_grain(residents, at, length))
        return;
    uint32_t end = (uint32_t)dma_earlier(grains_to(at + length + OVERLAY_BYTES) * RESIDENTS_GRAIN, MPE_MOST_RAM);
    at -= at % RESIDENTS_GRAIN;
    for (uint32_t i = residents->count; i--;) {
        const resident_block *resident = &residents->blocks[i];
        fast_block *block = resident->block;
        if (resident->from >= end || resident->to <= at || (resident->from < at && !overlaps(block, at, end)))
            continue;
        block->resident_on &= (uint8_t) ~(1U << residents->frame->core->index);
        residents_uninstall(residents, block);
        residents->blocks[i] = residents->blocks[--residents->count];
    }
    mark(residents, at, end, false);
}
