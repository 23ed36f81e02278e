/*
 * What the fast engine tells an observer that can follow it. Cycles that it steps are observed as usual. Those that it
 * runs in translated code come afterwards, as a log, once nothing can undo them. Each core's come in order.
 */
#ifndef EMU_STEP_RUN_LOG_H
#define EMU_STEP_RUN_LOG_H

#include "emu/chip/core.h"
#include "emu/mpe/packet_store.h"

enum {
    LOG_MOST_CYCLES = 2048,
    LOG_MOST_PATH_CYCLES = 72,
    LOG_MOST_WAITS = LOG_MOST_CYCLES / (1 + ISA_DELAY_SLOTS) + 1,
};

/* One cycle of a block, without its stalls. It also stands for the path from the block's start that ends with it. */
typedef struct logged_cycle {
    uint32_t notes[ARIES_CORES]; /* the observer's own; 0 at first */
    const struct logged_cycle *before;
    const stored_packet *packet; /* NULL in a dead cycle */
    uint32_t pc;
    uint32_t return_address; /* if it calls */
    bool is_in_slot, jumps;
    bool ends_iteration; /* only the last of a path can */
    bool has_load;       /* in the log, which may leave out those that follow a store in the same iteration */
} logged_cycle;

/* A position counts the cycles since the run began, apart from those lost to DMA. */
typedef struct {
    uint32_t position, cycles;
} logged_stall;

typedef struct {
    uint32_t position; /* after the iteration */
    uint32_t cycles;
    bool is_known;
    polling_latest known;
} logged_wait;

/* Translated code appends to these. */
typedef struct {
    uint32_t count, all[LOG_MOST_CYCLES];
} logged_words;

typedef struct {
    logged_words paths; /* their numbers, which are offsets from `base` */
    logged_words loads; /* aligned addresses */
    uint32_t cache_stall_count, wait_count;
    logged_stall cache_stalls[LOG_MOST_CYCLES];
    logged_wait waits[LOG_MOST_WAITS];
    uint8_t *base;
    uint64_t waiting_before_post; /* the engine's own */
} run_log;

/* The last of the path with that number. */
static inline logged_cycle *log_cycle_of(const run_log *log, uint32_t path)
{
    return (logged_cycle *)(log->base + path);
}

/* The part of a log that has really happened. */
typedef struct {
    const run_log *log;
    const mpe_counters *counters; /* as it began */
    const logged_stall *dma_stalls;
    size_t dma_stall_count;
    unsigned mpe;
    unsigned order; /* a cycle is 2 to this power ticks */
    uint64_t start; /* a tick */
    uint32_t length;
    uint32_t period;      /* if not 0, so many of the last cycles repeat */
    bool is_simple_poll;  /* each repeat is then all waiting, whatever the log says of the first */
    bool has_worked;      /* in the iteration under way at the end, whose loads are then of no interest */
    uint64_t cycles;      /* the position that was reached */
    uint64_t lost_cycles; /* to DMA, which may be fewer than the list has */
    bool has_failed;      /* there was no memory for that list */
} logged_run;

#endif
