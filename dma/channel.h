/* An MPE's connection to the Main or the Other Bus: one pending command, and the misses of its caches. */
#ifndef DMA_CHANNEL_H
#define DMA_CHANNEL_H

#include "dma/transfer.h"

/* Fields that mdmactl and odmactl share. */
enum { CHANNEL_PENDING = 1 << 4, CHANNEL_PRIORITY_AT = 5 };

/* Whose transfer holds the bus: a dma_cache, or the program. */
enum { CHANNEL_PROGRAM = DMA_CACHES, CHANNEL_NOBODY };

typedef struct {
    uint8_t priority;
    uint8_t active; /* transfers that were accepted and are not done */
    bool pending;
    uint32_t pointer; /* as the MPE addresses it */
    uint64_t from;    /* when the pending command reaches the arbiter */
    dma_line_request lines[DMA_CACHES];
} dma_channel;

/*
 * A miss that waits for the bus shows as pending too (p. 57). The active level counts a command from the write of its
 * pointer, against p. 158: the SDK's M3DL and MGL wait on the level alone, straight after that write.
 */
static inline uint32_t channel_status(const dma_channel *channel)
{
    bool pending = channel->pending | channel->lines[DMA_ICACHE].wanted | channel->lines[DMA_DCACHE].wanted;
    return (uint32_t)channel->priority << CHANNEL_PRIORITY_AT | (pending ? CHANNEL_PENDING : 0U) |
           (uint32_t)(channel->active + channel->pending);
}

/* A bit for each MPE whose status shows a request. */
static inline unsigned channels_pending(const uint32_t status[DMA_MPES])
{
    return ((status[0] & CHANNEL_PENDING) + (status[1] & CHANNEL_PENDING) * 2 + (status[2] & CHANNEL_PENDING) * 4 +
            (status[3] & CHANNEL_PENDING) * 8) /
           CHANNEL_PENDING;
}

/* Who on this channel wants the bus now. Misses go first, as they stall the core. */
static inline unsigned channel_requester(const dma_channel *channel, uint64_t now)
{
    for (unsigned cache = 0; cache < DMA_CACHES; cache++)
        if (channel->lines[cache].wanted && channel->lines[cache].from <= now)
            return cache;
    return channel->pending && channel->from <= now ? CHANNEL_PROGRAM : CHANNEL_NOBODY;
}

static inline uint64_t channel_next_request(const dma_channel *channel)
{
    uint64_t next = channel->pending ? channel->from : DMA_NEVER;
    for (unsigned cache = 0; cache < DMA_CACHES; cache++)
        if (channel->lines[cache].wanted)
            next = dma_earlier(next, channel->lines[cache].from);
    return next;
}

/* A write to mdmacptr or odmacptr. False, with a report, if a command is pending already. */
static inline bool channel_submit(dma_channel *channel, const dma_port *port, dma_bus bus, unsigned mpe,
                                  uint32_t pointer, uint64_t now)
{
    if (channel->pending) {
        port->hooks->failed(port->chip, bus, mpe, DMA_POINTER_WHILE_PENDING, pointer);
        return false;
    }
    channel->pointer = dma_system_address(0, pointer & ~15U);
    channel->pending = true;
    channel->from = now + port->timing->request;
    return true;
}

#endif
