#include "emu/mpe/cache.h"

#include "emu/chip/memory_map.h"

#include <string.h>

enum { CONTROL_BITS = 0x733, STATE_AT = 28, CURRENT_WAY_AT = 16 };

static uint8_t *tag_at(mpe_core *core, dma_cache which, uint32_t at)
{
    mpe_cache *cache = &core->caches[which];
    return cache->tags + cache_tag_offset(core, cache, at);
}

static uint32_t line_bytes(const mpe_cache *cache)
{
    return cache->line_mask + 1;
}

static void request_transfer(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t line, uint32_t direction,
                             uint32_t delay)
{
    const mpe_cache *cache = &core->caches[which];
    dma_line_request request = {
        .wanted = true,
        .flags = line_bytes(cache) / 4 << 16 | direction,
        .base = line,
        .internal = (which == DMA_ICACHE ? MPE_IRAM : MPE_DTRAM) + cache->missing_at,
        .from = chip_request_cycle(chip, core) + delay + chip->timing.dma.request,
    };
    if (line >= SYSTEM_RAM_BASE)
        other_bus_request_line(&chip->other, core->index, which, request);
    else
        main_bus_request_line(&chip->main, core->index, which, request);
    chip_reschedule(chip);
}

static void start_fill(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t delay)
{
    mpe_cache *cache = &core->caches[which];
    bytes_set32(tag_at(core, which, cache->missing_at), 0);
    cache->phase = CACHE_FILLING;
    __builtin_prefetch(memory_external(chip, cache->missing_line, line_bytes(cache))); /* into the host's own cache */
    request_transfer(chip, core, which, cache->missing_line, DMA_READ, delay);
}

/* The miss is known once every way has been probed, a cycle each. The victim is unpublished. */
void cache_miss(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address)
{
    mpe_cache *cache = &core->caches[which];
    uint32_t probing = core->mpectl & MPECTL_DOUBLE_SPEED ? (cache->ways + 1) / 2 : cache->ways;
    cache->way = (uint8_t)((cache->way + (chip->timing.cache_victim ? cache->ways - 1 : 1)) % cache->ways);
    cache->missing_line = address & -line_bytes(cache);
    cache->missing_at = cache_place(core, cache, cache->way, cache->missing_line);

    uint32_t victim = cache->victim = bytes_get32(tag_at(core, which, cache->missing_at));
    if (which == DMA_DCACHE && victim & TAG_VALID && victim & TAG_DIRTY) {
        cache->phase = CACHE_WRITING_BACK;
        request_transfer(chip, core, which, victim & -line_bytes(cache), 0, probing);
    } else {
        start_fill(chip, core, which, probing);
    }
}

void cache_transfer_done(aries_chip *chip, mpe_core *core, dma_cache which)
{
    mpe_cache *cache = &core->caches[which];
    if (cache->phase == CACHE_WRITING_BACK) {
        start_fill(chip, core, which, 0);
        return;
    }
    cache->phase = CACHE_IDLE;
    bytes_set32(tag_at(core, which, cache->missing_at), cache->missing_line | TAG_VALID);
    if (which == DMA_DCACHE && core->missed.count) {
        memcpy(core->dtram + core->missed.at, core->missed.bytes, core->missed.count);
        cache_mark_dirty(core, cache->missing_at);
        core->missed.count = 0;
    }
    if (cache_holds_core(core, which))
        core->held_until = core->clock + chip->timing.cache_restart;
}

uint32_t cache_read_control(const mpe_cache *cache, uint64_t clock)
{
    return cache->control | (uint32_t)cache->way << CURRENT_WAY_AT | (uint32_t)cache_is_busy(cache, clock) << STATE_AT;
}

void cache_write_control(mpe_cache *cache, uint32_t value)
{
    cache->control = value & CONTROL_BITS;
    cache->ways = 1 + (value >> 8 & 7);
    cache->way_mask = (1024U << (value >> 4 & 3)) - 1;
    cache->line_bits = 4 + (value & 3);
    cache->line_mask = (1U << cache->line_bits) - 1;
    cache->way = 0;
}
