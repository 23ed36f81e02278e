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
    uint64_t command_digest;
    uint64_t asked; /* shared by the commands of a batch */
} watched_transfer;

/* One core's on one bus, oldest first. */
typedef struct {
    size_t count;
    uint64_t last_asked;
    watched_transfer all[TRANSFERS_MOST];
} transfer_queue;

/* Looks for a command or batch that the core has just started. Returns how many it added to the queue. */
size_t transfers_take_new(transfer_queue *queue, const core_flow *flow, dma_bus bus);

/* Removes the oldest. False if there is none. */
bool transfers_retire(transfer_queue *queue, watched_transfer *done);

/* Whether the bus has yet to read the command. */
bool transfers_is_pending(const aries_chip *chip, const watched_transfer *transfer);

bool transfers_command_has_changed(const aries_chip *chip, const watched_transfer *transfer);

bool memory_range_overlaps(memory_range range, uint32_t start, uint32_t size);

#endif
