/*
 * What a core finds out from its DMA status. That depends on the bits that it goes on to test: a wait for the pending
 * bit says nothing of the data, even in a run where the transfer happens to be over.
 */
#ifndef EMU_TOOLS_CHECK_DMA_STATUS_H
#define EMU_TOOLS_CHECK_DMA_STATUS_H

#include "emu/tools/check/order.h"

typedef enum { STATUS_OF_MAIN = DMA_MAIN, STATUS_OF_OTHER = DMA_OTHER, STATUS_OF_INTERRUPTS, STATUS_KINDS } status_kind;

/* The last load of one of the three registers. */
typedef struct {
    uint64_t registers; /* that hold it */
    bool was_tested;
    dma_progress progress[ORDER_BUSES];  /* that it shows */
    uint64_t counted[2], all_counted[2]; /* what the done counters of writes and reads show: by a bit, and in full */
} status_load;

typedef struct {
    uint64_t registers; /* of all the loads */
    status_load loads[STATUS_KINDS];
} status_loads;

/* For each packet that runs while `registers` is not 0, ahead of its own load. */
void dma_status_follow(status_loads *held, run_order *order, const observed_cycle *cycle);

/* For each load of a control register. */
void dma_status_note_load(status_loads *held, run_order *order, const observed_cycle *cycle);

void dma_status_note_interrupt(status_loads *held, run_order *order, const observed_cycle *cycle);

#endif
