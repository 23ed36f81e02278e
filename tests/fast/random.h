/* Seeded random numbers (SplitMix64), the same on every host. */
#ifndef TESTS_FAST_RANDOM_H
#define TESTS_FAST_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *source)
{
    uint64_t mixed = source->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

/* From `least` to `most`, both included. */
static inline uint32_t random_between(random_source *source, uint32_t least, uint32_t most)
{
    return least + (uint32_t)(random_bits(source) % ((uint64_t)most - least + 1));
}

/* The same, with each order of magnitude as likely as the next. */
static inline uint32_t random_scaled(random_source *source, uint32_t least, uint32_t most)
{
    uint32_t orders = 31 - (uint32_t)__builtin_clz((most - least) | 1);
    return random_between(source, least, least + ((most - least) >> random_between(source, 0, orders)));
}

#endif
