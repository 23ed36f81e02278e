#include "emu/fast/runtime/lines.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"

enum { LONGEST_LINE = 128 };

/* Its offset in the arena is its key. Only as many bytes are kept as the line has. */
typedef struct {
    uint32_t next, address, control;
    uint8_t bytes[LONGEST_LINE];
} known_line;

static uint32_t slot_of(const mpe_cache *cache, uint32_t address)
{
    return (address & cache->way_mask) >> cache->line_bits;
}

static uint32_t key_of(line_registry *registry, const mpe_cache *cache, uint32_t address, const uint8_t *bytes)
{
    fast_arena *arena = registry->arena;
    uint32_t *bucket = &registry->buckets[(address >> cache->line_bits) % LINES_BUCKETS];
    for (uint32_t key = *bucket; key;) {
        const known_line *known = (const known_line *)(arena->bytes + key);
        if (known->address == address && known->control == cache->control &&
            memcmp(known->bytes, bytes, cache->line_mask + 1) == 0)
            return key;
        key = known->next;
    }
    if (arena->used > ARENA_BYTES - sizeof(known_line) - ARENA_RESERVE / 2)
        return 0;
    known_line line = {*bucket, address, cache->control, {0}};
    memcpy(line.bytes, bytes, cache->line_mask + 1);
    *bucket = arena_offset(arena, arena_copy(arena, &line, offsetof(known_line, bytes) + cache->line_mask + 1));
    return *bucket;
}

static bool is_cacheable(const mpe_core *core, uint32_t address)
{
    return core->tag_bytes && !memory_is_local(address) && cache_is_regular(core, &core->caches[DMA_ICACHE]);
}

const uint8_t *lines_foresee(line_registry *registry, aries_chip *chip, const mpe_core *core, uint32_t address,
                             block_line *line)
{
    const mpe_cache *cache = &core->caches[DMA_ICACHE];
    uint32_t at;
    address &= ~cache->line_mask;
    if (!is_cacheable(core, address))
        return NULL;
    const uint8_t *bytes = cache_way_holds(core, cache, cache->way, address, &at)
                               ? core->iram + at
                               : memory_external(chip, address, cache->line_mask + 1);
    *line = (block_line){address, slot_of(cache, address), bytes ? key_of(registry, cache, address, bytes) : 0};
    return line->key ? bytes : NULL;
}

uint32_t lines_refresh(line_registry *registry, fast_frame *frame, uint32_t address)
{
    const mpe_core *core = frame->core;
    const mpe_cache *cache = &core->caches[DMA_ICACHE];
    uint32_t at;
    address &= ~cache->line_mask;
    if (!is_cacheable(core, address) || !cache_way_holds(core, cache, cache->way, address, &at))
        return 0;
    uint32_t *key = &frame->line_keys[slot_of(cache, address)];
    if (!*key)
        *key = key_of(registry, cache, address, core->iram + at);
    return *key;
}

bool lines_cover(const fast_frame *frame, uint32_t at, uint32_t length)
{
    const mpe_cache *cache = &frame->core->caches[DMA_ICACHE];
    for (uint32_t line = at & ~cache->line_mask; line < at + length; line += cache->line_mask + 1)
        if (frame->line_keys[slot_of(cache, line)])
            return true;
    return false;
}

void lines_forget(fast_frame *frame, uint32_t at, uint32_t length)
{
    const mpe_cache *cache = &frame->core->caches[DMA_ICACHE];
    for (uint32_t line = at & ~cache->line_mask; line < at + length; line += cache->line_mask + 1)
        frame->line_keys[slot_of(cache, line)] = 0;
}

void lines_forget_all(fast_frame *frame)
{
    memset(frame->line_keys, 0, sizeof frame->line_keys);
}
