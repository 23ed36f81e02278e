#include "dma/comm_bus.h"

#include <string.h>

enum { REQUEST_CYCLES = 2, PACKET_CYCLES = 5, REFUSED_CYCLES = 2 }; /* p. 162 */

#define RECEIVE_FULL 0x80000000U

enum {
    RECEIVE_DISABLE = 1 << 30,
    TRANSMIT_FULL = 1 << 15,
    TRANSMIT_FAILED = 1 << 14,
    TRANSMIT_RETRY = 1 << 13,
    BUS_LOCK = 1 << 12,
};

static const uint8_t station_ids[COMM_STATIONS] = {0, 1, 2, 3, COMM_VIDEO, COMM_AUDIO, COMM_MISC_IO, COMM_MISC_IO};

void comm_bus_reset(comm_bus *bus)
{
    *bus = (comm_bus){.due = DMA_NEVER, .sender = COMM_STATIONS - 1};
}

/* Returns NULL for an id that has no station. */
static comm_station *station_with_id(comm_bus *bus, unsigned id)
{
    for (unsigned station = 0; station < COMM_STATIONS; station++)
        if (station_ids[station] == id)
            return &bus->stations[station];
    return NULL;
}

static void wake(comm_bus *bus, uint64_t when)
{
    if (bus->phase == COMM_BUS_IDLE)
        bus->due = dma_earlier(bus->due, when);
}

uint32_t comm_bus_read_commctl(const comm_bus *bus, unsigned mpe)
{
    const comm_station *station = &bus->stations[mpe];
    return (station->receive_full ? RECEIVE_FULL : 0) | (station->receive_disabled ? RECEIVE_DISABLE : 0U) |
           (uint32_t)station->source << 16 | (station->transmit_full ? TRANSMIT_FULL : 0U) |
           (station->transmit_failed ? TRANSMIT_FAILED : 0U) | (station->retry ? TRANSMIT_RETRY : 0U) |
           (station->lock ? BUS_LOCK : 0U) | station->target;
}

void comm_bus_write_commctl(comm_bus *bus, unsigned mpe, uint32_t value, uint64_t now)
{
    comm_station *station = &bus->stations[mpe];
    if (station->lock)
        wake(bus, now + 1);
    station->receive_disabled = value & RECEIVE_DISABLE;
    station->retry = value & TRANSMIT_RETRY;
    station->lock = value & BUS_LOCK;
    station->target = (uint8_t)value;
}

uint32_t comm_bus_read_commrecv(comm_bus *bus, unsigned mpe, unsigned index)
{
    if (index == 3)
        bus->stations[mpe].receive_full = false;
    return bus->stations[mpe].receive[index];
}

void comm_bus_write_commxmit(comm_bus *bus, unsigned mpe, unsigned index, uint32_t value, uint64_t now)
{
    comm_station *station = &bus->stations[mpe];
    station->transmit[index] = value;
    if (index != 3)
        return;
    station->transmit_full = true;
    station->transmit_failed = false;
    station->from = now + REQUEST_CYCLES;
    wake(bus, station->from);
}

bool comm_bus_forward(comm_bus *bus, unsigned target, const uint32_t packet[4], uint64_t from)
{
    comm_station *port = &bus->stations[COMM_STATIONS - 1];
    if (port->transmit_full)
        return false;
    *port = (comm_station){.from = from, .target = (uint8_t)target, .transmit_full = true, .retry = true};
    memcpy(port->transmit, packet, sizeof port->transmit);
    wake(bus, from);
    return true;
}

static void offer_packet(comm_bus *bus, unsigned sender)
{
    bus->sender = (uint8_t)sender;
    bus->target = bus->stations[sender].target;
    const comm_station *target = station_with_id(bus, bus->target);
    bool refused = target && (target->receive_full || target->receive_disabled);
    unsigned cycles = refused ? REFUSED_CYCLES : PACKET_CYCLES;
    bus->phase = refused ? COMM_BUS_REFUSING : COMM_BUS_CARRYING;
    bus->due += cycles;
    bus->counters.busy += cycles;
}

/* A sender with its lock bit set keeps the bus from the time that it first has it. */
static void grant(comm_bus *bus)
{
    bool locked = bus->stations[bus->sender].lock;
    uint64_t next = DMA_NEVER;
    for (unsigned turn = locked ? COMM_STATIONS : 1; turn <= COMM_STATIONS; turn++) {
        unsigned sender = (bus->sender + turn) % COMM_STATIONS;
        const comm_station *station = &bus->stations[sender];
        if (station->transmit_full && station->from <= bus->due) {
            offer_packet(bus, sender);
            return;
        }
        if (station->transmit_full)
            next = dma_earlier(next, station->from);
    }
    bus->due = next;
}

/* A device that owes an answer refuses packets until it has sent it (p. 164). */
static void deliver_to_device(comm_bus *bus, const dma_port *port, comm_station *device)
{
    uint32_t packet[4];
    memcpy(packet, bus->stations[bus->sender].transmit, sizeof packet);
    if (!port->hooks->comm_device(port->chip, bus->sender, bus->target, packet) || !device)
        return;
    memcpy(device->transmit, packet, sizeof packet);
    device->target = bus->sender;
    device->from = bus->due + port->timing->comm_reply;
    device->transmit_full = device->retry = device->receive_full = true;
}

static void deliver(comm_bus *bus, const dma_port *port)
{
    comm_station *sender = &bus->stations[bus->sender];
    comm_station *target = station_with_id(bus, bus->target);
    if (bus->target < DMA_MPES) {
        memcpy(target->receive, sender->transmit, sizeof target->receive);
        target->source = station_ids[bus->sender];
        target->receive_info = sender->transmit_info;
        target->receive_full = true;
        port->hooks->comm_received(port->chip, bus->target);
    } else {
        deliver_to_device(bus, port, target);
    }
    bus->counters.bytes += sizeof sender->transmit;
    sender->transmit_full = false;
    if (bus->sender < DMA_MPES)
        port->hooks->comm_sent(port->chip, bus->sender, true);
    else
        sender->receive_full = false;
}

void comm_bus_step(comm_bus *bus, const dma_port *port)
{
    comm_station *sender = &bus->stations[bus->sender];
    if (bus->phase == COMM_BUS_CARRYING) {
        deliver(bus, port);
    } else if (bus->phase == COMM_BUS_REFUSING && !sender->retry) {
        sender->transmit_full = false;
        sender->transmit_failed = true;
        port->hooks->comm_sent(port->chip, bus->sender, false);
    }
    bus->phase = COMM_BUS_IDLE;
    grant(bus);
}
