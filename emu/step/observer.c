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

EVERY_CYCLE void tell_of_main_bus(main_bus *bus, uint64_t busy_before, const chip_observer *observer)
{
    if (bus->counters.busy != busy_before)
        tell_of_bus(observer,
                    (observed_bus){ARIES_BUS_MAIN, bus->holder, bus->counters.busy - busy_before,
                                   bus->holder < DMA_MPES && main_bus_queued(bus, 0)->requester != CHANNEL_PROGRAM});
}

/* Of a transfer that has moved all its data. */
static observed_transfer describe(const dma_transfer *transfer, dma_bus bus, unsigned mpe, unsigned requester)
{
    enum { NOT_A_COPY = DMA_DIRECT | DMA_DUP | 7 };
    bool is_copy = !transfer->failed && !transfer_is_bilinear(transfer->flags) && !(transfer->flags & NOT_A_COPY);
    uint32_t size = is_copy ? 4 * (dma_length(transfer->flags) - transfer->left) : 0;
    bool is_read = transfer->flags & DMA_READ;
    return (observed_transfer){bus,
                               mpe,
                               requester,
                               (is_read ? transfer->base : transfer->internal) - size,
                               (is_read ? transfer->internal : transfer->base) - size,
                               size};
}

/* Only within a transfer does a longer step keep to one master. */
void observer_step_main_data(main_bus *bus, const dma_port *port, uint64_t until, const chip_observer *observer)
{
    const main_bus_command *oldest = main_bus_queued(bus, 0);
    uint64_t busy = bus->counters.busy;
    if (bus->phase == MAIN_BUS_ENDING && oldest->owner != MAIN_BUS_AUDIO && observer->transfer_done) {
        observed_transfer done = describe(&oldest->transfer, DMA_MAIN, oldest->owner, oldest->requester);
        main_bus_step_data(bus, port, bus->data_due);
        observer->transfer_done(observer->context, &done);
    } else {
        main_bus_step_data(bus, port, bus->phase == MAIN_BUS_DATA ? until : bus->data_due);
    }
    tell_of_main_bus(bus, busy, observer);
}

void observer_step_main_commands(main_bus *bus, const dma_port *port, const chip_observer *observer)
{
    uint64_t busy = bus->counters.busy;
    main_bus_step_commands(bus, port);
    tell_of_main_bus(bus, busy, observer);
}

void observer_step_main_bus(main_bus *bus, const dma_port *port, const chip_observer *observer)
{
    if (bus->command_due < bus->data_due)
        observer_step_main_commands(bus, port, observer);
    else
        observer_step_main_data(bus, port, bus->data_due, observer);
}

void observer_step_other_bus(other_bus *bus, const dma_port *port, uint64_t until, const chip_observer *observer)
{
    uint64_t busy = bus->counters.busy;
    if (bus->phase == OTHER_BUS_DATA && bus->transfer.finished && observer->transfer_done) {
        observed_transfer done = describe(&bus->transfer, DMA_OTHER, bus->owner, bus->requester);
        other_bus_step(bus, port, until);
        observer->transfer_done(observer->context, &done);
    } else {
        other_bus_step(bus, port, until);
    }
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
