/*
 * The instruction and data caches of MPEs 0 and 3 (Architecture manual, pp. 15-16 and 57). Lines lie in local RAM
 * and tags in tag RAM, where programs can see both. A miss is a transfer on the Main or the Other Bus.
 */
#ifndef EMU_MPE_CACHE_H
#define EMU_MPE_CACHE_H

#include "dma/bytes.h"
#include "emu/chip/chip.h"

enum { TAG_VALID = 1 << 0, TAG_DIRTY = 1 << 1, CACHE_MOST_BYTES = 16 * 1024 };

typedef struct {
    bool hit;
    unsigned way, probes;
    uint32_t at; /* the offset of the address in local RAM */
} cache_lookup;

/* The most RAM that a cache can have: all of it, or 16 KB on Aries 3 (p. 9). */
static inline uint32_t cache_most_bytes(const mpe_core *core)
{
    return core->iram_bytes < CACHE_MOST_BYTES ? core->iram_bytes : CACHE_MOST_BYTES;
}

/* Whether every line has a place and a tag of its own. */
static inline bool cache_is_regular(const mpe_core *core, const mpe_cache *cache)
{
    uint32_t bytes = cache->ways * (cache->way_mask + 1);
    return bytes <= cache_most_bytes(core) && (bytes >> cache->line_bits) * 4 <= core->tag_bytes;
}

/* Where `address` would lie in a way. A cache set larger than it can be wraps round. */
static inline uint32_t cache_place(const mpe_core *core, const mpe_cache *cache, unsigned way, uint32_t address)
{
    return (way * (cache->way_mask + 1) + (address & cache->way_mask)) & (cache_most_bytes(core) - 1);
}

static inline uint32_t cache_tag_offset(const mpe_core *core, const mpe_cache *cache, uint32_t at)
{
    return (at >> cache->line_bits) * 4 & (core->tag_bytes - 1);
}

/* A tag is compared with the address in these bits, as if the address had TAG_VALID. */
static inline uint32_t cache_tag_bits(const mpe_cache *cache)
{
    return ~cache->way_mask | TAG_VALID;
}

/* If the caller knows that the cache is regular, nothing has to be wrapped round. */
EVERY_CYCLE bool cache_probe(const mpe_core *core, const mpe_cache *cache, bool is_regular, unsigned way,
                             uint32_t address, uint32_t *at)
{
    *at =
        is_regular ? way * (cache->way_mask + 1) + (address & cache->way_mask) : cache_place(core, cache, way, address);
    uint32_t tag =
        bytes_get32(cache->tags + (is_regular ? (*at >> cache->line_bits) * 4 : cache_tag_offset(core, cache, *at)));
    return !((tag ^ (address | TAG_VALID)) & cache_tag_bits(cache));
}

static inline bool cache_way_holds(const mpe_core *core, const mpe_cache *cache, unsigned way, uint32_t address,
                                   uint32_t *at)
{
    return cache_probe(core, cache, false, way, address, at);
}

/* Searches the ways in turn, from the one that hit last. */
EVERY_CYCLE cache_lookup cache_search(const mpe_core *core, const mpe_cache *cache, bool is_regular, uint32_t address)
{
    cache_lookup lookup = {.way = cache->way, .probes = 1};
    while (!cache_probe(core, cache, is_regular, lookup.way, address, &lookup.at)) {
        if (lookup.probes++ == cache->ways)
            return lookup;
        lookup.way = lookup.way + 1 < cache->ways ? lookup.way + 1 : 0;
    }
    lookup.hit = true;
    return lookup;
}

static inline cache_lookup cache_find(const mpe_core *core, dma_cache which, uint32_t address)
{
    return cache_search(core, &core->caches[which], false, address);
}

/* A load waits for each way that is searched in vain. A store does not wait (p. 57)... */
static inline unsigned cache_hit_stall(cache_lookup found, bool storing)
{
    return storing ? 0 : found.probes - 1;
}

/* ...but keeps the cache busy. The way that hit is the first to be searched next time. */
static inline void cache_take_hit(mpe_cache *cache, cache_lookup found, bool storing, uint64_t clock)
{
    cache->way = (uint8_t)found.way;
    if (storing)
        cache->probed_by = clock + found.probes;
}

static inline uint32_t cache_room_in_line(const mpe_cache *cache, uint32_t address)
{
    return (~address & cache->line_mask) + 1;
}

static inline void cache_mark_dirty(mpe_core *core, uint32_t at)
{
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    cache->tags[cache_tag_offset(core, cache, at) + 3] |= TAG_DIRTY;
}

static inline bool cache_is_busy(const mpe_cache *cache, uint64_t clock)
{
    return cache->phase != CACHE_IDLE || clock < cache->probed_by;
}

/* Whether the core is stalled until that cache has its line. */
static inline bool cache_holds_core(const mpe_core *core, dma_cache which)
{
    return core->held_until == DMA_NEVER &&
           core->hold_cause == (which == DMA_ICACHE ? ARIES_STALL_ICACHE : ARIES_STALL_DCACHE);
}

/* Starts to bring in the line of `address`, which has to be in SDRAM or system RAM. */
void cache_miss(aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address);

/* When the first request of a miss that happens now reaches the arbiter. */
uint64_t cache_request_cycle(const aries_chip *chip, const mpe_core *core, dma_cache which);

/* For a miss in the data cache. */
bool cache_would_write_back(const aries_chip *chip, const mpe_core *core, uint32_t address);

/* Leaves the cache as a whole miss in system RAM does, if that writes nothing back. */
void cache_fill_at_once(const aries_chip *chip, mpe_core *core, dma_cache which, uint32_t address);

/* A transfer has ended. If the line is now whole, a core that waits for it goes on. */
void cache_transfer_done(aries_chip *chip, mpe_core *core, dma_cache which);

uint32_t cache_read_control(const mpe_cache *cache, uint64_t clock);
void cache_write_control(mpe_cache *cache, uint32_t value);

#endif
