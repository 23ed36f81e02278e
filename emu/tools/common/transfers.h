/* The DMA commands that a core has started and that are not yet done: who started each, and what memory it covers. */
#ifndef EMU_TOOLS_COMMON_TRANSFERS_H
#define EMU_TOOLS_COMMON_TRANSFERS_H

#include "emu/tools/common/flow.h"

enum { TRANSFERS_MOST = 32 };

typedef struct {
    flow_party party;
    dma_bus bus;
    uint32_t flags;
    memory_range command, source, target; /* a direct write has no source */
    bool is_fill;                         /* a direct write... */
    uint32_t fill, fill_bytes;            /* ...of this value */
    uint32_t words;                       /* of a linear one */
    uint32_t base;                        /* of a bitmap, or of linear data */
    uint64_t command_digest;
    uint64_t asked;  /* shared by the commands of a batch */
    uint64_t serial; /* counts that core's commands on that bus, from 1 */
} watched_transfer;

/* One core's on one bus, oldest first. The rest of a longer batch comes in as they leave. */
typedef struct {
    const aries_chip *chip;
    size_t count;
    size_t unseen; /* transfers ahead of them, whose start was not seen */
    uint64_t last_asked;
    uint64_t started; /* the serial number of the last command, which may be far down a batch */
    watched_transfer all[TRANSFERS_MOST];
} transfer_queue;

/* Looks for a command or batch that the core has just started. Returns how many it added to the queue. */
size_t transfers_take_new(transfer_queue *queue, const core_flow *flow, dma_bus bus);

/* Moves on to the next command of the batch, as memory has it now. False if this is the last. */
bool transfers_next_in_batch(const aries_chip *chip, watched_transfer *transfer);

/* Removes the oldest. False if there is none. */
bool transfers_retire(transfer_queue *queue, watched_transfer *done);

/* Whether the bus has yet to read the command. */
bool transfers_is_pending(const aries_chip *chip, const watched_transfer *transfer);

bool transfers_command_has_changed(const aries_chip *chip, const watched_transfer *transfer);

static inline bool transfers_is_linear_fill(uint32_t flags)
{
    return !transfer_is_bilinear(flags) && !(flags & DMA_READ) && flags & (DMA_DIRECT | DMA_DUP);
}

/* As _DCacheSync does: the BIOS sends out part of the RAM that holds the data cache. */
bool transfers_writes_line_back(const aries_chip *chip, const watched_transfer *transfer);

bool memory_range_overlaps(memory_range range, uint32_t start, uint32_t size);

#endif
