/* Steps of the buses that tell an observer what they did. */
#include "emu/step/observer.h"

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

void observer_step_main_bus(main_bus *bus, const dma_port *port, const chip_observer *observer)
{
    const main_bus_command *oldest = main_bus_queued(bus, 0);
    unsigned owner = oldest->owner;
    unsigned requester = oldest->requester;
    bool retires = bus->data_due <= bus->command_due && bus->phase == MAIN_BUS_ENDING;
    uint64_t busy = bus->counters.busy;
    main_bus_step(bus, port);
    if (retires && owner != MAIN_BUS_AUDIO && observer->transfer_done)
        observer->transfer_done(observer->context, DMA_MAIN, owner, requester);
    if (bus->counters.busy != busy)
        tell_of_bus(observer,
                    (observed_bus){ARIES_BUS_MAIN, bus->holder, bus->counters.busy - busy,
                                   bus->holder < DMA_MPES && main_bus_queued(bus, 0)->requester != CHANNEL_PROGRAM});
}

void observer_step_other_bus(other_bus *bus, const dma_port *port, uint64_t now, const chip_observer *observer)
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

void observer_step_comm_bus(comm_bus *bus, const dma_port *port, const chip_observer *observer)
{
    uint64_t busy = bus->counters.busy;
    comm_bus_step(bus, port);
    if (bus->counters.busy != busy)
        tell_of_bus(observer, (observed_bus){ARIES_BUS_COMM, (unsigned)dma_earlier(bus->sender, MASTER_AUDIO),
                                             bus->counters.busy - busy, false});
}
