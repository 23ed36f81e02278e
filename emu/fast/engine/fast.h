/*
 * The fast engine. Each core runs ahead of the rest of the chip in translated code, for as long as it touches only its
 * own registers and data RAM. Whatever reaches it in its past sends it back to a checkpoint, and it runs again to that
 * cycle. All else is done by the stepper, in order of time, so the results are the stepper's.
 */
#ifndef EMU_FAST_ENGINE_FAST_H
#define EMU_FAST_ENGINE_FAST_H

#include "emu/step/observer.h"

/* Translating a block takes about as long as stepping through it this often. */
enum { FAST_COLD_VISITS = 32 };

typedef struct fast_engine fast_engine;

/* Since the engine was made, for tests and benchmarks. Cycles that are run again count again. */
typedef struct {
    uint64_t translated_cycles, stepped_cycles, skipped_cycles;
    uint64_t events; /* turns of a core, a bus or a device */
    uint64_t blocks, rewinds, flushes;
    bool generates_code;
} fast_statistics;

/* NULL if there is no memory. */
fast_engine *fast_create(aries_chip *chip, mpe_stepper *stepper);
void fast_destroy(fast_engine *engine);

/* Before a run, whenever anything but this engine and the BIOS's services may have changed the chip. */
void fast_prepare(fast_engine *engine, bool may_generate_code, unsigned cold_visits);

/* From now on, a run stops with the cycle in which one of these packets reaches an execute stage. */
void fast_set_marks(fast_engine *engine, packet_filter marks);

/* Before fast_prepare. `observer` has a follower, or is NULL. */
void fast_observe(fast_engine *engine, const chip_observer *observer);

/* For that observer, when a transfer has ended: tells it all that a core has done up to now. */
void fast_settle_core(fast_engine *engine, unsigned mpe);

/* The same for every core whose blocks may have been made from these bytes. Returns a bit for each. */
unsigned fast_settle_code(fast_engine *engine, uint32_t address, uint32_t size);

/* For that observer, in a stepped cycle: brings external memory up to date. */
void fast_move_data(fast_engine *engine);

/* Like scheduler_run. */
void fast_run(fast_engine *engine, uint64_t limit);

fast_statistics fast_get_statistics(const fast_engine *engine);

#endif
