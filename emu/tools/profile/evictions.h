/* For each cache miss, the code that had evicted the line. It needs to be told only of the misses. */
#ifndef EMU_TOOLS_PROFILE_EVICTIONS_H
#define EMU_TOOLS_PROFILE_EVICTIONS_H

#include "emu/tools/common/code_map.h"

typedef struct {
    unsigned mpe;
    dma_cache cache;
    uint32_t code;   /* the address that was fetched, or that of the packet which loaded or stored */
    uint32_t line;   /* the address of the line that is wanted */
    uint32_t victim; /* and of the one that it replaces, or 0 if that held nothing */
} cache_miss_event;

/* One piece of code misses a line that another had evicted. */
typedef struct {
    uint32_t mpe, cache, code, evicting_code;
} eviction_key;

typedef struct {
    eviction_key key;
    uint64_t misses;
    uint32_t line, evicting_line; /* of the last such miss */
} eviction_pair;

/* What took a line's place, until it is brought in again. */
typedef struct {
    uint32_t code, line;
} line_evictor;

typedef struct {
    record_set pairs;
    line_evictor *evictors[ARIES_CORES][DMA_CACHES]; /* for every line of SDRAM and system RAM, or NULL */
    uint64_t misses[ARIES_CORES][DMA_CACHES];
} eviction_log;

/* `log` is all zeros. If memory runs out later, `pairs` has failed. */
bool evictions_open(eviction_log *log);
void evictions_close(eviction_log *log);

void evictions_note_miss(eviction_log *log, cache_miss_event miss);

#endif
