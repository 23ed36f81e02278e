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

/* `from` is the cycle in which it reaches the arbiter. */
static void request_transfer(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t line, uint32_t direction,
                             uint64_t from)
{
    const mpe_cache *cache = &core->caches[which];
    dma_line_request request = {
        .wanted = true,
        .flags = line_bytes(cache) / 4 << 16 | direction,
        .base = line,
        .internal = (which == DMA_ICACHE ? MPE_IRAM : MPE_DTRAM) + cache->missing_at,
        .from = from,
    };
    if (line >= SYSTEM_RAM_BASE)
        other_bus_request_line(&chip->other, core->index, which, request);
    else
        main_bus_request_line(&chip->main, core->index, which, request);
    chip_reschedule(chip);
}

static void start_fill(aries_chip *chip, mpe_core *core, dma_cache which, uint64_t from)
{
    mpe_cache *cache = &core->caches[which];
    bytes_set32(tag_at(core, which, cache->missing_at), 0);
    cache->phase = CACHE_FILLING;
    __builtin_prefetch(memory_external(chip, cache->missing_line, line_bytes(cache))); /* into the host's own cache */
    request_transfer(chip, core, which, cache->missing_line, DMA_READ, from);
}

/* The miss is known once every way has been probed, a cycle each. */
uint64_t cache_request_cycle(const aries_chip *chip, const mpe_core *core, dma_cache which)
{
    uint32_t ways = core->caches[which].ways;
    return chip_request_cycle(chip, core) + (core->mpectl & MPECTL_DOUBLE_SPEED ? (ways + 1) / 2 : ways) +
           chip->timing.dma.request;
}

/* Which it is, is unpublished. */
static unsigned victim_way(const aries_chip *chip, const mpe_cache *cache)
{
    unsigned way = cache->way + (chip->timing.cache_victim ? cache->ways - 1 : 1);
    return way < cache->ways ? way : way - cache->ways;
}

static bool is_dirty(uint32_t tag)
{
    return tag & TAG_VALID && tag & TAG_DIRTY;
}

bool cache_would_write_back(const aries_chip *chip, const mpe_core *core, uint32_t address)
{
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    uint32_t at = cache_place(core, cache, victim_way(chip, cache), address);
    return is_dirty(bytes_get32(cache->tags + cache_tag_offset(core, cache, at)));
}

static void choose_victim(const aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address)
{
    mpe_cache *cache = &core->caches[which];
    cache->way = (uint8_t)victim_way(chip, cache);
    cache->missing_line = address & -line_bytes(cache);
    cache->missing_at = cache_place(core, cache, cache->way, cache->missing_line);
    cache->victim = bytes_get32(tag_at(core, which, cache->missing_at));
}

void cache_miss(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address)
{
    mpe_cache *cache = &core->caches[which];
    uint64_t from = cache_request_cycle(chip, core, which);
    choose_victim(chip, core, which, address);
    if (which == DMA_DCACHE && is_dirty(cache->victim)) {
        cache->phase = CACHE_WRITING_BACK;
        request_transfer(chip, core, which, cache->victim & -line_bytes(cache), 0, from);
    } else {
        start_fill(chip, core, which, from);
    }
}

void cache_fill_at_once(const aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address)
{
    const mpe_cache *cache = &core->caches[which];
    choose_victim(chip, core, which, address);
    uint8_t *to = (which == DMA_ICACHE ? core->iram : core->dtram) + cache->missing_at;
    const uint8_t *from = chip->system_ram + (cache->missing_line - SYSTEM_RAM_BASE);
    for (uint32_t at = 0, size = line_bytes(cache); at < size; at += DMA_BEAT_BYTES)
        memcpy(to + at, from + at, DMA_BEAT_BYTES);
    bytes_set32(tag_at(core, which, cache->missing_at), cache->missing_line | TAG_VALID);
}

void cache_transfer_done(aries_chip *chip, mpe_core *core, dma_cache which)
{
    mpe_cache *cache = &core->caches[which];
    if (cache->phase == CACHE_WRITING_BACK) {
        start_fill(chip, core, which, chip_request_cycle(chip, core) + chip->timing.dma.request);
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
