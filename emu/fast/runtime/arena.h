/* The memory for blocks and all that belongs to them. It is only ever freed as a whole. */
#ifndef EMU_FAST_RUNTIME_ARENA_H
#define EMU_FAST_RUNTIME_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The reserve is more than one block can take. */
enum { ARENA_BYTES = 24 << 20, ARENA_RESERVE = 1 << 20, ARENA_ALIGNMENT = 16 };

typedef struct {
    uint32_t used;
    _Alignas(ARENA_ALIGNMENT) uint8_t bytes[ARENA_BYTES];
} fast_arena;

/* Offset 0 is left to mean none. */
static inline void arena_clear(fast_arena *arena)
{
    arena->used = ARENA_ALIGNMENT;
}

static inline bool arena_is_full(const fast_arena *arena)
{
    return arena->used > ARENA_BYTES - ARENA_RESERVE;
}

static inline void *arena_copy(fast_arena *arena, const void *data, size_t size)
{
    void *copy = memcpy(arena->bytes + arena->used, data, size);
    arena->used += (uint32_t)(size + ARENA_ALIGNMENT - 1) & -(uint32_t)ARENA_ALIGNMENT;
    return copy;
}

static inline uint32_t arena_offset(const fast_arena *arena, const void *inside)
{
    return (uint32_t)((const uint8_t *)inside - arena->bytes);
}

#endif
