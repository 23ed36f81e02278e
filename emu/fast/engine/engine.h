/* The fast engine's state, for its own files. */
#ifndef EMU_FAST_ENGINE_ENGINE_H
#define EMU_FAST_ENGINE_ENGINE_H

#include "emu/fast/engine/lookahead.h"

enum { ALL_CORES = (1 << ARIES_CORES) - 1, DMA_BUSES = 2 };

/* Bytes of a core's local RAM, by the core's own address. */
typedef struct {
    uint32_t address, size;
    bool is_shared; /* with any run, since DMA only reads it, and it is in data RAM */
} lagging_stretch;

/* See misses.h. */
typedef struct {
    fast_runner *runner; /* or NULL */
    dma_cache cache;
    uint32_t address;
    uint64_t tick;
    other_bus_fill fill;
} put_off_miss;

struct fast_engine {
    aries_chip *chip;
    mpe_stepper *stepper;
    dma_port port;
    const chip_observer *observer; /* or NULL */
    unsigned touched;              /* a bit for each core to which a bus has done more than move data */

    /* For each dma_bus: the cycle before which its data may be left unmoved, or 0; and the core whose RAM it uses. */
    uint64_t lags_until[DMA_BUSES];
    fast_runner *lags_on[DMA_BUSES];
    lagging_stretch stretches[DMA_BUSES];
    put_off_miss miss;
    bool is_catching_up;
    bool is_main_turn;                                   /* so the Other Bus has yet to have its own in this cycle */
    uint8_t past_bytes[DMA_MOST_BEATS * DMA_BEAT_BYTES]; /* what DMA reads, where a run has stored since */

    fast_native *native;
    bool has_asked_for_native;
    uint64_t generation; /* of the packet store, to which blocks point */
    fast_statistics statistics;
    fast_runner runners[ARIES_CORES];
    block_catalogue catalogue;
};

/* guard.c: puts the engine between the buses and the chip, so that DMA finds each core as it would be at that time. */
void guard_connect(fast_engine *engine);

#endif
