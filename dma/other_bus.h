/* The Other Bus: linear transfers between MPEs and system RAM (Architecture manual, pp. 165-166). */
#ifndef DMA_OTHER_BUS_H
#define DMA_OTHER_BUS_H

#include "dma/channel.h"

typedef enum { OTHER_BUS_IDLE, OTHER_BUS_COMMAND, OTHER_BUS_DATA } other_bus_phase;

typedef struct {
    uint64_t due;
    uint8_t phase; /* other_bus_phase */
    uint8_t owner, requester;
    uint64_t refresh_due, sdram_free;
    uint32_t odmactl[DMA_MPES]; /* as it reads; worked out from the channels */
    dma_transfer transfer;
    dma_channel channels[DMA_MPES];
    dma_counters counters;
} other_bus;

void other_bus_reset(other_bus *bus, const dma_timing *timing, uint64_t now);

/* After the channels have been set from a saved state. */
void other_bus_work_out_registers(other_bus *bus);

/* Runs the event at `bus->due`. It may take in those that follow up to cycle `until`, if they only move data. */
void other_bus_step(other_bus *bus, const dma_port *port, uint64_t until);

/* The cycles from the end of a transfer's data to the end of the transfer. */
unsigned other_bus_tail(const dma_transfer *transfer);

/* The least cycles from the taking of a request for a line of system RAM to the end of its transfer. */
unsigned other_bus_least_cycles(const dma_line_request *line);

/* Whether a transfer has moved all its data, and has yet to end. */
static inline bool other_bus_is_ending(const other_bus *bus)
{
    return bus->phase == OTHER_BUS_DATA && bus->transfer.finished;
}

void other_bus_write_odmactl(other_bus *bus, unsigned mpe, uint32_t value, uint64_t now);
void other_bus_write_odmacptr(other_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now);
void other_bus_request_line(other_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line);

/* All the steps at once, for a line of system RAM that has the bus to itself. */

typedef struct {
    uint64_t from, last_beat, end, next_refresh;
    uint32_t words;
} other_bus_fill;

static inline bool other_bus_is_free_for(const other_bus *bus, unsigned mpe)
{
    return bus->due == DMA_NEVER && !channels_pending(bus->odmactl) && bus->channels[mpe].priority;
}

/* For a request that reaches the arbiter in cycle `from`. */
other_bus_fill other_bus_plan_fill(const other_bus *bus, const dma_timing *timing, uint64_t from, uint32_t words);

/* Leaves the bus as that fill does. It moves no data, and calls no hook. */
void other_bus_count_fill(other_bus *bus, unsigned mpe, dma_cache cache, const other_bus_fill *fill);

#endif
