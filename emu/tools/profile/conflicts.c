#include "emu/tools/profile/conflicts.h"

#include <stdlib.h>

/* A core fetches two packets beyond a jump. */
enum { MOST_FETCHED_AHEAD = 3 * ISA_MAX_PACKET_BYTES };

const char *const conflict_cache_names[DMA_CACHES] = {[DMA_ICACHE] = "icache", [DMA_DCACHE] = "dcache"};

static uint64_t position_of(const packet_cost *cost)
{
    return (uint64_t)cost->site->key.mpe << 32 | cost->site->key.pc;
}

/* Of several functions that share a packet, the one that spent most there comes last. */
static int order_costs(const void *left, const void *right)
{
    const packet_cost *one = *(void *const *)left;
    const packet_cost *other = *(void *const *)right;
    ORDER_BY(position_of(one), position_of(other));
    ORDER_BY(profile_cycles(&one->counts), profile_cycles(&other->counts));
    ORDER_BY(one->function->pc, other->function->pc);
    return 0;
}

static const profiled_function *function_at(void *const *costs, size_t count, unsigned mpe, uint32_t address)
{
    uint64_t wanted = (uint64_t)mpe << 32 | address;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (position_of(costs[middle]) <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    const packet_cost *cost = low ? costs[low - 1] : NULL;
    return cost && wanted - position_of(cost) <= MOST_FETCHED_AHEAD ? cost->function : NULL;
}

static int order_parties(const cache_conflict *one, const cache_conflict *other)
{
    ORDER_BY(one->mpe, other->mpe);
    ORDER_BY(one->cache, other->cache);
    ORDER_BY(one->missed ? one->missed->pc : one->example->key.code,
             other->missed ? other->missed->pc : other->example->key.code);
    ORDER_BY(one->evicting ? one->evicting->pc : one->example->key.evicting_code,
             other->evicting ? other->evicting->pc : other->example->key.evicting_code);
    return 0;
}

static int order_by_party(const void *left, const void *right)
{
    const cache_conflict *one = left;
    const cache_conflict *other = right;
    ORDER_BY(order_parties(one, other), 0);
    ORDER_BY(other->misses, one->misses);
    ORDER_BY(one->example->key.code, other->example->key.code);
    ORDER_BY(one->example->key.evicting_code, other->example->key.evicting_code);
    return 0;
}

static int order_by_misses(const void *left, const void *right)
{
    const cache_conflict *one = left;
    const cache_conflict *other = right;
    ORDER_BY(one->mpe, other->mpe);
    ORDER_BY(other->misses, one->misses);
    return order_parties(one, other);
}

cache_conflict *conflicts_find(const run_profile *profile, size_t *count)
{
    const record_set *pairs = &profile->evictions.pairs;
    size_t cost_count = profile->costs.count;
    cache_conflict *all = calloc(pairs->count + 1, sizeof *all);
    void **costs = calloc(cost_count + 1, sizeof *costs);
    *count = 0;
    if (!all || !costs) {
        free(all);
        free(costs);
        return NULL;
    }
    for (size_t i = 0; i < cost_count; i++)
        costs[i] = profile->costs.all[i];
    qsort(costs, cost_count, sizeof *costs, order_costs);
    for (size_t i = 0; i < pairs->count; i++) {
        const eviction_pair *pair = pairs->all[i];
        unsigned mpe = pair->key.mpe;
        all[i] = (cache_conflict){mpe,
                                  pair->key.cache,
                                  function_at(costs, cost_count, mpe, pair->key.code),
                                  function_at(costs, cost_count, mpe, pair->key.evicting_code),
                                  pair->misses,
                                  pair};
    }
    free(costs);
    qsort(all, pairs->count, sizeof *all, order_by_party);
    for (size_t i = 0; i < pairs->count; i++) {
        if (*count && !order_parties(&all[*count - 1], &all[i]))
            all[*count - 1].misses += all[i].misses;
        else
            all[(*count)++] = all[i];
    }
    qsort(all, *count, sizeof *all, order_by_misses);
    return all;
}

static code_name name_address(run_profile *profile, unsigned mpe, uint32_t address)
{
    return code_place_name(code_map_place(&profile->tracker.map, mpe, address), address);
}

conflict_names conflict_name(run_profile *profile, const cache_conflict *conflict)
{
    const eviction_pair *example = conflict->example;
    unsigned mpe = conflict->mpe;
    return (conflict_names){
        conflict->missed ? profile_function_name(conflict->missed) : name_address(profile, mpe, example->key.code),
        conflict->evicting ? profile_function_name(conflict->evicting)
                           : name_address(profile, mpe, example->key.evicting_code),
        name_address(profile, mpe, example->line), name_address(profile, mpe, example->evicting_line)};
}
