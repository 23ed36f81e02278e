/* The one way in which tools watch a run. A machine is stepped unless its observer has a follower. */
#ifndef EMU_STEP_OBSERVER_H
#define EMU_STEP_OBSERVER_H

#include "emu/chip/evaluate.h"
#include "emu/mpe/pipeline.h"
#include "emu/step/run_log.h"

/* One cycle of one core, told after it has happened. */
typedef struct {
    const mpe_core *core;
    const stored_packet *packet; /* in the execute stage; NULL in a dead cycle */
    unsigned mpe;
    uint32_t pc;
    aries_stall stall; /* PIPELINE_NO_STALL if the packet ran */
    bool starts;       /* the core has been given a new pc from outside */
    bool is_in_slot;
    bool jumps; /* the packet took its jump, to the core's pcfetch */
    bool is_interrupted;
    uint32_t address, size; /* that the packet loads or stores, aligned; no size if it has none, or nobody asked */
    bool may_end_iteration; /* it began in the last slot of a jump back, and has ended one unless it is still there */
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

/* The oldest transfer of an MPE on a bus is over. */
typedef struct {
    dma_bus bus;
    unsigned mpe;
    unsigned requester;      /* a dma_cache, or CHANNEL_PROGRAM */
    uint32_t source, target; /* system addresses: of a copy's start, and otherwise just past what it moved */
    uint32_t copied;         /* bytes, if it was a plain copy from one stretch of memory to another; or 0 */
} observed_transfer;

/* A cache miss that the fast engine has taken in one piece, with the Other Bus to itself. */
typedef struct {
    observed_cycle first; /* of the stall; the core has counted them all */
    dma_cache cache;
    uint64_t tick, cycles;
    uint64_t bus_from, bus_cycles;
} observed_miss;

struct chip_observer;

/* What an observer needs in order to follow the fast engine. */
typedef struct {
    /* observer_step_core. Sets `must_step` if the next cycle cannot wait for a log. */
    aries_stall (*step)(const struct chip_observer *observer, aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                        bool *must_step);
    /* The same for the first cycle of a stall that lasts so long. The engine counts the others. */
    void (*hold)(const struct chip_observer *observer, aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                 uint64_t cycles);
    void (*miss)(void *context, const observed_miss *miss);
    void (*run)(void *context, const logged_run *run);
    /* Whether it has met all the code of a run that is still ahead. If not, DMA may not yet change the core's code. */
    bool (*knows)(void *context, const run_log *log, unsigned mpe);
} run_follower;

/* Any function but the first may be NULL. */
typedef struct chip_observer {
    void *context;
    enum { ADDRESSES_NEVER, ADDRESSES_IN_POLLING, ADDRESSES_ALWAYS } addresses; /* they cost time to work out */
    void (*run_cores)(aries_chip *chip, mpe_stepper *stepper, const struct chip_observer *observer); /* see below */
    void (*bus)(void *context, const observed_bus *step);
    void (*transfer_done)(void *context, const observed_transfer *transfer);
    void (*host_wrote)(void *context, unsigned mpe, uint32_t address, uint32_t size);
    const run_follower *follower; /* with one, `bus` may hear of several steps at once, and late. */
} chip_observer;

void observer_step_main_bus(main_bus *bus, const dma_port *port, const chip_observer *observer);
void observer_step_main_data(main_bus *bus, const dma_port *port, uint64_t until, const chip_observer *observer);
void observer_step_main_commands(main_bus *bus, const dma_port *port, const chip_observer *observer);
void observer_step_other_bus(other_bus *bus, const dma_port *port, uint64_t until, const chip_observer *observer);
void observer_step_comm_bus(comm_bus *bus, const dma_port *port, const chip_observer *observer);

/* The rest is compiled into each tool, since a call for every cycle would cost as much as the cycle. */

#define RARELY(condition) __builtin_expect(!!(condition), 0)

typedef void observer_cycle_watcher(void *context, const observed_cycle *cycle);

/* Defines a `run_cores` that tells `watcher` of each cycle. */
#define OBSERVER_RUN_CORES(name, watcher)                                                                    \
    EVERY_CYCLE void name##_step(aries_chip *chip, mpe_stepper *stepper, unsigned mpe, const void *observer) \
    {                                                                                                        \
        observer_step_core(chip, stepper, mpe, observer, watcher);                                           \
    }                                                                                                        \
    static void name(aries_chip *chip, mpe_stepper *stepper, const chip_observer *observer)                  \
    {                                                                                                        \
        pipeline_run_by(chip, stepper, name##_step, name##_step, observer);                                  \
    }

isa_access observer_find_access(const mpe_core *core, const stored_packet *packet);

EVERY_CYCLE bool observer_may_end_iteration(const mpe_core *core)
{
    return core->delay_slots == 1 && core->jump_kind == POLLING_BACKWARD;
}

/* Of a cycle with a packet, once it is known whether that set off a jump. */
EVERY_CYCLE void observer_tell(observed_cycle cycle, const chip_observer *observer, observer_cycle_watcher *watcher)
{
    const mpe_core *core = cycle.core;
    if (core->delay_slots == ISA_DELAY_SLOTS) {
        cycle.is_interrupted = core->execute.kind == STAGE_AFTER_INTERRUPT;
        cycle.jumps = cycle.stall == PIPELINE_NO_STALL && !cycle.is_interrupted && !cycle.is_in_slot;
    }
    watcher(observer->context, &cycle);
}

/* The commonest cycles are told of apart, so that the compiler drops from a tool all that they cannot need. */
EVERY_CYCLE aries_stall observer_step_packet(aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                                             const chip_observer *observer, observer_cycle_watcher *watcher)
{
    mpe_core *core = &chip->cores[mpe];
    const stored_packet *packet = stepper->cores[mpe].execute;
    uint32_t pc = core->execute.pc;
    bool wants_address = packet->parts & PART_ACCESS &&
                         observer->addresses > (core->recent.effects.work ? ADDRESSES_IN_POLLING : ADDRESSES_NEVER);
    if (RARELY(wants_address)) {
        isa_access access = observer_find_access(core, packet);
        observed_cycle cycle = {core,
                                packet,
                                mpe,
                                pc,
                                .is_in_slot = core->delay_slots,
                                .address = access.address & -access.size,
                                .size = access.written,
                                .may_end_iteration = observer_may_end_iteration(core)};
        cycle.stall = pipeline_step(chip, stepper, core);
        observer_tell(cycle, observer, watcher);
        return cycle.stall;
    }
    if (core->delay_slots) {
        bool may_end = observer_may_end_iteration(core);
        aries_stall stall = pipeline_step(chip, stepper, core);
        observer_tell((observed_cycle){core, packet, mpe, pc, stall, .is_in_slot = true, .may_end_iteration = may_end},
                      observer, watcher);
        return stall;
    }
    aries_stall stall = pipeline_step(chip, stepper, core);
    if (RARELY(stall != PIPELINE_NO_STALL || core->delay_slots))
        observer_tell((observed_cycle){core, packet, mpe, pc, .stall = stall}, observer, watcher);
    else
        watcher(observer->context, &(observed_cycle){core, packet, mpe, pc, .stall = PIPELINE_NO_STALL});
    return stall;
}

EVERY_CYCLE aries_stall observer_step_core(aries_chip *chip, mpe_stepper *stepper, unsigned mpe,
                                           const chip_observer *observer, observer_cycle_watcher *watcher)
{
    mpe_core *core = &chip->cores[mpe];
    uint32_t kind = core->execute.kind;
    if (kind == STAGE_PACKET)
        return observer_step_packet(chip, stepper, mpe, observer, watcher);
    uint32_t pc = core->execute.pc;
    bool is_in_slot = core->delay_slots;
    bool may_end = observer_may_end_iteration(core);
    bool starts =
        core->route.pc == pc && core->pcfetch == pc && kind == STAGE_AFTER_JUMP && core->delay_slots == ISA_DELAY_SLOTS;
    aries_stall stall = pipeline_step(chip, stepper, core);
    if (stall == ARIES_STALL_BRANCH && core->delay_slots != ISA_DELAY_SLOTS && !starts && is_in_slot) {
        watcher(observer->context, &(observed_cycle){core, NULL, mpe, pc, ARIES_STALL_BRANCH, .is_in_slot = true,
                                                     .may_end_iteration = may_end});
        return stall;
    }
    bool is_interrupted = core->delay_slots == ISA_DELAY_SLOTS && core->execute.kind == STAGE_AFTER_INTERRUPT &&
                          kind != STAGE_AFTER_INTERRUPT;
    watcher(observer->context, &(observed_cycle){core, NULL, mpe, pc, stall, starts, is_in_slot,
                                                 .is_interrupted = is_interrupted, .may_end_iteration = may_end});
    return stall;
}

#endif
