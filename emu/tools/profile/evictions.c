#include "emu/tools/profile/evictions.h"

#include <stdlib.h>

enum { SHORTEST_LINE = 16, LINES = (SDRAM_BYTES + SYSTEM_RAM_BYTES) / SHORTEST_LINE };

bool evictions_open(eviction_log *log)
{
    return records_open(&log->pairs, sizeof(eviction_key), sizeof(eviction_pair));
}

void evictions_close(eviction_log *log)
{
    records_close(&log->pairs);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        for (dma_cache cache = 0; cache < DMA_CACHES; cache++)
            free(log->evictors[mpe][cache]);
}

/* A program can write any address into a tag, so this may be LINES. */
static size_t index_of(uint32_t line)
{
    if (line - SDRAM_BASE < SDRAM_BYTES)
        return (line - SDRAM_BASE) / SHORTEST_LINE;
    return line - SYSTEM_RAM_BASE < SYSTEM_RAM_BYTES ? (SDRAM_BYTES + line - SYSTEM_RAM_BASE) / SHORTEST_LINE : LINES;
}

void evictions_note_miss(eviction_log *log, cache_miss_event miss)
{
    line_evictor **evictors = &log->evictors[miss.mpe][miss.cache];
    if (!*evictors)
        *evictors = calloc(LINES, sizeof **evictors);
    log->pairs.has_failed |= !*evictors;
    log->misses[miss.mpe][miss.cache]++;
    if (!*evictors)
        return;
    line_evictor *evictor = index_of(miss.line) < LINES ? &(*evictors)[index_of(miss.line)] : NULL;
    if (evictor && evictor->line) {
        eviction_pair *pair =
            records_find_or_add(&log->pairs, &(eviction_key){miss.mpe, miss.cache, miss.code, evictor->code});
        pair->misses++;
        pair->line = miss.line;
        pair->evicting_line = evictor->line;
        *evictor = (line_evictor){0};
    }
    if (index_of(miss.victim) < LINES)
        (*evictors)[index_of(miss.victim)] = (line_evictor){miss.code, miss.line};
}
