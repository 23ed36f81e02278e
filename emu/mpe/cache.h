/*
 * The instruction and data caches of MPEs 0 and 3 (Architecture manual, pp. 15-16 and 57). Lines lie in local RAM
 * and tags in tag RAM, where programs can see both. A miss is a transfer on the Main or the Other Bus.
 */
#ifndef EMU_MPE_CACHE_H
#define EMU_MPE_CACHE_H

#include "dma/bytes.h"
#include "emu/chip/chip.h"

enum { TAG_VALID = 1 << 0, TAG_DIRTY = 1 << 1 };

typedef struct {
    unsigned line_bits, way_bits, ways;
} cache_geometry;

typedef struct {
    bool hit;
    unsigned way, probes;
    uint32_t at; /* the offset of the address in local RAM */
} cache_lookup;

static inline cache_geometry cache_geometry_of(uint32_t control)
{
    return (cache_geometry){4 + (control & 3), 10 + (control >> 4 & 3), 1 + (control >> 8 & 7)};
}

/* Where `address` would lie in a way. A cache set larger than the RAM wraps round. */
static inline uint32_t cache_place(const mpe_core *core, cache_geometry geometry, unsigned way, uint32_t address)
{
    return (way << geometry.way_bits | (address & ((1U << geometry.way_bits) - 1))) & (core->ram_bytes - 1);
}

static inline uint32_t cache_tag_offset(const mpe_core *core, cache_geometry geometry, uint32_t at)
{
    return (at >> geometry.line_bits) * 4 & (core->tag_bytes - 1);
}

/* Searches the ways in turn, from the one that hit last. */
static inline cache_lookup cache_find(const mpe_core *core, dma_cache which, uint32_t address)
{
    const mpe_cache *cache = &core->caches[which];
    cache_geometry geometry = cache_geometry_of(cache->control);
    unsigned way = cache->way;
    for (unsigned probes = 1; probes <= geometry.ways; probes++) {
        uint32_t at = cache_place(core, geometry, way, address);
        uint32_t tag = bytes_long(cache->tags + cache_tag_offset(core, geometry, at));
        if (tag & TAG_VALID && (tag ^ address) >> geometry.way_bits == 0)
            return (cache_lookup){true, way, probes, at};
        way = way + 1 < geometry.ways ? way + 1 : 0;
    }
    return (cache_lookup){.probes = geometry.ways};
}

static inline void cache_mark_dirty(mpe_core *core, uint32_t at)
{
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    cache->tags[cache_tag_offset(core, cache_geometry_of(cache->control), at) + 3] |= TAG_DIRTY;
}

static inline bool cache_is_busy(const mpe_cache *cache, uint64_t now)
{
    return cache->phase != CACHE_IDLE || now < cache->probed_by;
}

/* Starts to bring in the line of `address`, which has to be in SDRAM or system RAM. */
void cache_miss(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address);

/* A transfer has ended. Returns the line if it is now whole, and releases a core that waits for it. */
uint8_t *cache_transfer_done(aries_chip *chip, mpe_core *core, dma_cache which);

uint32_t cache_read_control(const mpe_cache *cache, uint64_t now);
void cache_write_control(mpe_cache *cache, uint32_t value);

#endif
