/* The scheduler's loop over again, a step at a time, telling an observer what each step did. */
#include "emu/step/observer.h"

#include "emu/mpe/wiring.h"
#include "emu/step/scheduler.h"

isa_access observer_find_access(const mpe_core *core, const stored_packet *packet)
{
    const isa_instruction *instruction = &packet->decoded.unit[ISA_MEM];
    return isa_find_access(mpe_reading(core), instruction, instruction->operation);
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
            observer->run_cores(chip, stepper, observer);
        }
    }
}
