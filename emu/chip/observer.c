/* The scheduler's loop over again, a step at a time, telling an observer what each step did. */
#include "emu/chip/observer.h"

#include "emu/chip/scheduler.h"
#include "emu/chip/wiring.h"
#include "emu/mpe/evaluate.h"

static void find_access(const mpe_core *core, observed_cycle *cycle)
{
    const isa_instruction *instruction = &cycle->packet->decoded.unit[ISA_MEM];
    isa_access access = isa_find_access(mpe_reading(core), instruction, instruction->operation);
    cycle->address = access.address & -access.size;
    cycle->size = access.written;
}

static void step_core(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, const chip_observer *observer)
{
    /* The packet must outlast the step, in which the store could otherwise fill. */
    if (stepper->store.count + 2 >= PACKET_STORE_SIZE) {
        pipeline_detach(stepper, chip);
        pipeline_attach(stepper, chip);
    }
    bool holds_packet = core->execute.kind == STAGE_PACKET;
    observed_cycle cycle = {
        .core = core,
        .packet = holds_packet ? stepper->cores[core->index].execute : NULL,
        .pc = core->execute.pc,
        .is_in_slot = core->delay_slots,
        .starts = !holds_packet && core->execute.kind == STAGE_AFTER_JUMP && core->delay_slots == 2 &&
                  core->execute.pc == core->pcfetch && core->route.pc == core->pcfetch,
    };
    if (holds_packet && cycle.packet->parts & PART_ACCESS && observer->wants_addresses[core->index])
        find_access(core, &cycle);
    bool was_cancelled = core->execute.kind == STAGE_AFTER_INTERRUPT;
    cycle.stall = pipeline_step(chip, stepper, core);
    if (core->delay_slots == 2) {
        cycle.is_interrupted = core->execute.kind == STAGE_AFTER_INTERRUPT && !was_cancelled;
        cycle.jumps = cycle.stall == PIPELINE_NO_STALL && !cycle.is_interrupted && core->last_jump == cycle.pc &&
                      cycle.packet->parts & PART_ECU;
    }
    observer->cycle(observer->context, &cycle);
}

static void run_cores(aries_chip *chip, mpe_stepper *stepper, const chip_observer *observer)
{
    mpe_core *running[ARIES_CORES];
    size_t count = 0;
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++)
        if (mpe_is_running(core))
            running[count++] = core;
    if (!count)
        chip->now = chip->horizon;
    while (chip->now < chip->horizon) {
        for (size_t i = 0; i < count; i++)
            step_core(chip, stepper, running[i], observer);
        chip->now++;
        for (size_t i = 0; chip->model == ARIES_CHIP_3 && i < count; i++)
            if (mpe_is_running(running[i]) && running[i]->mpectl & MPECTL_DOUBLE_SPEED)
                step_core(chip, stepper, running[i], observer);
        chip->now++;
    }
}

static void tell_of_bus(const chip_observer *observer, observed_bus step)
{
    if (observer->bus)
        observer->bus(observer->context, &step);
}

static void step_main_bus(main_bus *bus, const dma_port *port, uint64_t now, const chip_observer *observer)
{
    const main_bus_command *oldest = main_bus_queued(bus, 0);
    unsigned owner = oldest->owner;
    unsigned requester = oldest->requester;
    bool retires = bus->data_due <= bus->command_due && bus->phase == MAIN_BUS_ENDING;
    uint64_t busy = bus->counters.busy;
    main_bus_step(bus, port, now);
    if (retires && owner != MAIN_BUS_AUDIO && observer->transfer_done)
        observer->transfer_done(observer->context, DMA_MAIN, owner, requester);
    if (bus->counters.busy != busy)
        tell_of_bus(observer,
                    (observed_bus){ARIES_BUS_MAIN, bus->holder, bus->counters.busy - busy,
                                   bus->holder < DMA_MPES && main_bus_queued(bus, 0)->requester != CHANNEL_PROGRAM});
}

static void step_other_bus(other_bus *bus, const dma_port *port, uint64_t now, const chip_observer *observer)
{
    unsigned owner = bus->owner;
    unsigned requester = bus->requester;
    bool ends = bus->phase == OTHER_BUS_DATA && bus->transfer.finished;
    uint64_t busy = bus->counters.busy;
    other_bus_step(bus, port, now);
    if (ends && observer->transfer_done)
        observer->transfer_done(observer->context, DMA_OTHER, owner, requester);
    if (bus->counters.busy != busy)
        tell_of_bus(observer, (observed_bus){ARIES_BUS_OTHER, bus->owner, bus->counters.busy - busy,
                                             bus->requester != CHANNEL_PROGRAM});
}

static void step_comm_bus(comm_bus *bus, const dma_port *port, const chip_observer *observer)
{
    uint64_t busy = bus->counters.busy;
    comm_bus_step(bus, port);
    if (bus->counters.busy != busy)
        tell_of_bus(observer, (observed_bus){ARIES_BUS_COMM, (unsigned)dma_earlier(bus->sender, MASTER_AUDIO),
                                             bus->counters.busy - busy, false});
}

void observer_run(aries_chip *chip, mpe_stepper *stepper, uint64_t limit, const chip_observer *observer)
{
    dma_port port = wiring_port(chip);
    for (;;) {
        uint64_t now = chip_cycle(chip);
        uint64_t next = scheduler_next_event(chip);
        if (next <= now) {
            scheduler_run_timed_events(chip, now);
            while (chip->main.due <= now)
                step_main_bus(&chip->main, &port, now, observer);
            while (chip->other.due <= now)
                step_other_bus(&chip->other, &port, now, observer);
            while (chip->comm.due <= now)
                step_comm_bus(&chip->comm, &port, observer);
        } else if (chip->attention || now >= limit) {
            pipeline_detach(stepper, chip);
            return;
        } else {
            chip->horizon = dma_earlier(next, limit) * TICKS_A_CYCLE;
            run_cores(chip, stepper, observer);
        }
    }
}
