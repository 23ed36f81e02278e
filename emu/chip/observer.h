/* The one way in which tools watch a run. A machine that has an observer is stepped; one without pays nothing. */
#ifndef EMU_CHIP_OBSERVER_H
#define EMU_CHIP_OBSERVER_H

#include "emu/mpe/pipeline.h"

/* One cycle of one core, told after it has happened. */
typedef struct {
    const mpe_core *core;
    const stored_packet *packet; /* in the execute stage; NULL in a dead cycle */
    uint32_t pc;
    aries_stall stall; /* PIPELINE_NO_STALL if the packet ran */
    bool starts;       /* the core has been given a new pc from outside */
    bool is_in_slot;
    bool jumps; /* the packet took its jump, to the core's pcfetch */
    bool is_interrupted;
    uint32_t address, size; /* that the packet loads or stores, aligned; no size if it has none, or nobody asked */
} observed_cycle;

/* Masters 0 to 3 are the MPEs. On the Comm Bus, every device counts as the first of these. */
enum { MASTER_AUDIO = MAIN_BUS_AUDIO, MASTER_VIDEO = MAIN_BUS_VIDEO, MASTER_REFRESH = MAIN_BUS_REFRESH, MASTERS };

/* A bus has moved on, and perhaps moved data. */
typedef struct {
    aries_bus bus;
    unsigned master;
    uint64_t cycles; /* for which the master now holds it */
    bool is_for_cache;
} observed_bus;

/* Any function may be NULL. */
typedef struct {
    void *context;
    bool wants_addresses[ARIES_CORES];
    void (*cycle)(void *context, const observed_cycle *cycle);
    void (*bus)(void *context, const observed_bus *step);
    /* The oldest transfer of that MPE on that bus is over. `requester` is a dma_cache or CHANNEL_PROGRAM. */
    void (*transfer_done)(void *context, dma_bus bus, unsigned mpe, unsigned requester);
    void (*host_wrote)(void *context, unsigned mpe, uint32_t address, uint32_t size);
} chip_observer;

/* Like scheduler_run. */
void observer_run(aries_chip *chip, mpe_stepper *stepper, uint64_t limit, const chip_observer *observer);

#endif
