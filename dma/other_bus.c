#include "dma/other_bus.h"

/* The bus is 16 bits wide; the rest is read off the waveforms on pp. 342 and 343. */
enum { CYCLES_A_LONG = 2, READ_START_CYCLES = 9, WRITE_START_CYCLES = 8 };

void other_bus_reset(other_bus *bus)
{
    *bus = (other_bus){.due = DMA_NEVER, .owner = DMA_MPES - 1};
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        bus->channels[mpe].priority = 1;
}

static void wake(other_bus *bus, uint64_t when)
{
    if (bus->phase == OTHER_BUS_IDLE)
        bus->due = dma_earlier(bus->due, when);
}

static void hold(other_bus *bus, unsigned cycles)
{
    bus->due += cycles;
    bus->counters.busy += cycles;
}

uint32_t other_bus_read_odmactl(const other_bus *bus, unsigned mpe)
{
    const dma_channel *channel = &bus->channels[mpe];
    uint32_t level = channel->active ? 1U + channel->pending : 0;
    return (uint32_t)channel->priority << CHANNEL_PRIORITY_AT | (channel->pending ? CHANNEL_PENDING : 0U) | level;
}

void other_bus_write_odmactl(other_bus *bus, unsigned mpe, uint32_t value, uint64_t now)
{
    bus->channels[mpe].priority = value >> CHANNEL_PRIORITY_AT & 3;
    wake(bus, now + 1);
}

void other_bus_write_odmacptr(other_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now)
{
    if (channel_submit(&bus->channels[mpe], port, DMA_OTHER, mpe, pointer, now))
        wake(bus, bus->channels[mpe].from);
}

void other_bus_request_line(other_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line)
{
    bus->channels[mpe].lines[cache] = line;
    wake(bus, line.from);
}

/* The higher priority wins, and equals take turns. Priority 0 keeps an MPE off the bus. */
static void grant(other_bus *bus)
{
    unsigned best = 0;
    uint64_t next = DMA_NEVER;
    unsigned first = bus->owner + 1U;
    for (unsigned turn = 0; turn < DMA_MPES; turn++) {
        unsigned mpe = (first + turn) % DMA_MPES;
        const dma_channel *channel = &bus->channels[mpe];
        unsigned requester = channel_requester(channel, bus->due);
        if (channel->priority)
            next = dma_earlier(next, channel_next_request(channel));
        if (requester != CHANNEL_NOBODY && channel->priority > best) {
            best = channel->priority;
            bus->owner = (uint8_t)mpe;
            bus->requester = (uint8_t)requester;
        }
    }
    if (!best) {
        bus->due = next;
        return;
    }
    bus->phase = OTHER_BUS_COMMAND;
    hold(bus, TRANSFER_LINEAR_LONGS * CYCLES_A_LONG);
}

static void take_command(other_bus *bus, const dma_port *port)
{
    dma_channel *channel = &bus->channels[bus->owner];
    if (bus->requester == CHANNEL_PROGRAM) {
        transfer_fetch(&bus->transfer, port, DMA_OTHER, bus->owner, dma_system_address(bus->owner, channel->pointer));
        channel->pending = false;
        channel->active = true;
        port->hooks->command_taken(port->chip, DMA_OTHER, bus->owner);
    } else {
        transfer_take_line(&bus->transfer, DMA_OTHER, bus->owner, &channel->lines[bus->requester]);
    }
    bus->phase = OTHER_BUS_DATA;
    hold(bus, bus->transfer.flags & DMA_READ ? READ_START_CYCLES : WRITE_START_CYCLES);
}

static void end_transfer(other_bus *bus, const dma_port *port)
{
    bus->phase = OTHER_BUS_IDLE;
    if (bus->requester == CHANNEL_PROGRAM) {
        bus->channels[bus->owner].active = false;
        port->hooks->command_done(port->chip, DMA_OTHER, bus->owner);
    } else {
        port->hooks->line_done(port->chip, bus->owner, bus->requester);
    }
}

void other_bus_step(other_bus *bus, const dma_port *port)
{
    if (bus->phase == OTHER_BUS_IDLE) {
        grant(bus);
    } else if (bus->phase == OTHER_BUS_COMMAND) {
        take_command(bus, port);
    } else if (bus->transfer.finished) {
        end_transfer(bus, port);
    } else {
        unsigned longs = transfer_move(&bus->transfer, port).longs;
        bus->counters.bytes += 4 * (uint64_t)longs;
        hold(bus, longs * CYCLES_A_LONG);
    }
}
