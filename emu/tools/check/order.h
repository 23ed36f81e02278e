/*
 * What each core can be sure of about the transfers of every core, whatever the timing: a vector clock. A core learns
 * by testing a DMA status register, from a Comm Bus packet, from a flag in memory, and from an MPE's start or stop.
 */
#ifndef EMU_TOOLS_CHECK_ORDER_H
#define EMU_TOOLS_CHECK_ORDER_H

#include "emu/tools/common/tracker.h"

enum {
    ORDER_BUSES = DMA_OTHER + 1,
    ORDER_FLAGS_KEPT = 1 << 13, /* clocks of each core. A flag that is older than those gets the oldest. */
    ORDER_TRANSFERS_KEPT = 64,
    ORDER_COUNTED_KEPT = 32, /* more than a done counter can hold */
};

/* The serial numbers up to which one core's commands on one bus were started, read by the bus, and done. */
typedef struct {
    uint64_t started, taken, done;
} dma_progress;

typedef struct {
    dma_progress of[ARIES_CORES][ORDER_BUSES];
} order_clock;

/* Names a clock that a core has left in memory, or is 0. */
typedef uint32_t order_flag;

typedef struct {
    uint64_t done;                                  /* in fact */
    uint64_t counted[2][ORDER_COUNTED_KEPT];        /* the latest writes and reads that raised a done counter */
    uint64_t count[2];                              /* of those */
    order_clock at_start[ORDER_TRANSFERS_KEPT];     /* by serial number */
    order_clock when_done[ORDER_TRANSFERS_KEPT];    /* what follows from knowing that it is done */
    uint64_t at_start_serial[ORDER_TRANSFERS_KEPT]; /* which tells a command far down a batch from the first */
} order_channel;

/* The last two packets from one core to another. The second may wait while the first is unread. */
typedef struct {
    order_clock latest, previous;
    bool is_latest_unread, is_previous_unread;
} order_link;

typedef struct {
    order_clock clock;
    uint32_t pc;
} interrupted_code;

typedef struct {
    order_clock clock;
    interrupted_code interrupted[2]; /* by level */
    bool is_left;                    /* the newest of `left` is still its clock */
    uint32_t left_count;
    order_clock left[ORDER_FLAGS_KEPT];
    order_channel channels[ORDER_BUSES];
    order_link links[ARIES_CORES]; /* by target */
    unsigned sending_to;           /* the target of its last packet + 1, or 0 once it has seen that arrive */
    order_clock at_receipts[2];    /* when it last emptied its receive buffer, and the time before */
    uint64_t outlasts_at;          /* the cycle from which its last Other Bus transfer is over beyond doubt, or 0 */
    order_flag flags[CODE_LOCAL_WORDS];
} order_core;

typedef struct {
    const aries_chip *chip;
    order_core cores[ARIES_CORES];
    order_flag flags[(SDRAM_BYTES + SYSTEM_RAM_BYTES) / 4];
} run_order;

static inline const order_clock *order_clock_of(const run_order *order, unsigned mpe)
{
    return &order->cores[mpe].clock;
}

/* `last` is the serial number at which its batch ends. */
void order_start_transfers(run_order *order, unsigned mpe, const watched_transfer *first, uint64_t last);
/* For each command of those. A core can act on what it writes a few cycles before the transfer is over. */
void order_announce_transfer(run_order *order, unsigned mpe, const watched_transfer *transfer);

void order_finish_transfer(run_order *order, unsigned mpe, const watched_transfer *done);

/* The core has found out how far its own commands have got. */
void order_learn(run_order *order, unsigned mpe, dma_bus bus, dma_progress progress);

/*
 * For each packet while `outlasts_at` is set. Only cores use the Other Bus, so for one that runs alone, a delay that is
 * longer than any transfer is as good as a wait.
 */
void order_pass_time(run_order *order, unsigned mpe);

/* At a system address. Any word may be a flag, so whoever reads it learns what its writer knew. */
void order_write_memory(run_order *order, unsigned mpe, uint32_t address, uint32_t size);
void order_read_memory(run_order *order, unsigned mpe, uint32_t address, uint32_t size);

/*
 * The BIOS takes in every packet by interrupt, whether or not the program waits for it. So what one of its handlers
 * learns reaches the code that it interrupted only through memory.
 */
void order_enter_handler(run_order *order, const observed_cycle *cycle);
void order_leave_handler(run_order *order, const observed_cycle *cycle);

/* After a load or a store that reaches one of the Comm Bus's registers. */
void order_use_comm_bus(run_order *order, const observed_cycle *cycle, bool is_store);

#endif
