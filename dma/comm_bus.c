#include "dma/comm_bus.h"

#include <string.h>

/* p. 162. The receiver's flag rises with the first word, three cycles before the packet is whole (p. 378). */
enum { REQUEST_CYCLES = 2, FIRST_WORD_CYCLES = 2, OTHER_WORDS_CYCLES = 3, REFUSED_CYCLES = 2 };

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

static void publish(comm_bus *bus, unsigned index)
{
    const comm_station *station = &bus->stations[index];
    if (index >= DMA_MPES)
        return;
    bus->comminfo[index] = (uint32_t)station->receive_info << 16 | station->transmit_info;
    bus->commctl[index] = (station->receive_full ? RECEIVE_FULL : 0) |
                          (station->receive_disabled ? RECEIVE_DISABLE : 0U) | (uint32_t)station->source << 16 |
                          (station->transmit_full ? TRANSMIT_FULL : 0U) |
                          (station->transmit_failed ? TRANSMIT_FAILED : 0U) | (station->retry ? TRANSMIT_RETRY : 0U) |
                          (station->lock ? BUS_LOCK : 0U) | station->next_target;
}

void comm_bus_work_out_registers(comm_bus *bus)
{
    bus->senders = 0;
    for (unsigned index = 0; index < COMM_STATIONS; index++) {
        bus->senders |= (uint8_t)(bus->stations[index].transmit_full << index);
        publish(bus, index);
    }
}

/* The stations that may be granted the bus. One with its lock bit set keeps it from the time that it first has it. */
static unsigned contenders(const comm_bus *bus)
{
    return bus->senders & (bus->stations[bus->sender].lock ? 1U << bus->sender : ~0U);
}

static unsigned next_after(unsigned sender, unsigned stations)
{
    unsigned first = (sender + 1) % COMM_STATIONS;
    return (first + (unsigned)__builtin_ctz((stations | stations << COMM_STATIONS) >> first)) % COMM_STATIONS;
}

/* Makes up the refusals of a jam, to the one that holds the bus in cycle `now`. */
static void end_jam(comm_bus *bus, uint64_t now)
{
    if (bus->phase != COMM_BUS_JAMMED)
        return;
    uint64_t more = now > bus->jammed_since ? (now - bus->jammed_since) / REFUSED_CYCLES : 0;
    unsigned stations = contenders(bus);
    for (uint64_t turn = more % (unsigned)__builtin_popcount(stations); turn; turn--)
        bus->sender = (uint8_t)next_after(bus->sender, stations);
    bus->target = bus->stations[bus->sender].target;
    bus->phase = COMM_BUS_REFUSING;
    bus->due = bus->jammed_since + (more + 1) * REFUSED_CYCLES;
    bus->counters.busy += bus->due - bus->jammed_since;
}

static void wake(comm_bus *bus, uint64_t when)
{
    if (bus->phase == COMM_BUS_IDLE)
        bus->due = dma_earlier(bus->due, when);
}

static void ask_to_send(comm_bus *bus, unsigned sender, uint64_t from)
{
    bus->stations[sender].transmit_full = true;
    bus->stations[sender].from = from;
    bus->senders |= (uint8_t)(1U << sender);
    wake(bus, from);
}

void comm_bus_write_commctl(comm_bus *bus, unsigned mpe, uint32_t value, uint64_t now)
{
    comm_station *station = &bus->stations[mpe];
    end_jam(bus, now);
    if (station->lock)
        wake(bus, now + 1);
    station->receive_disabled = value & RECEIVE_DISABLE;
    station->retry = value & TRANSMIT_RETRY;
    station->lock = value & BUS_LOCK;
    station->next_target = (uint8_t)value;
    publish(bus, mpe);
}

void comm_bus_write_comminfo(comm_bus *bus, unsigned mpe, uint32_t value)
{
    bus->stations[mpe].transmit_info = (uint8_t)value;
    publish(bus, mpe);
}

uint32_t comm_bus_read_commrecv(comm_bus *bus, unsigned mpe, unsigned index, uint64_t now)
{
    comm_station *station = &bus->stations[mpe];
    if (index == 3) {
        end_jam(bus, now);
        station->receive_full = false;
        publish(bus, mpe);
    }
    bool arriving = bus->phase == COMM_BUS_FINISHING && bus->target == mpe;
    return arriving && now + OTHER_WORDS_CYCLES >= bus->due + index ? bus->packet[index] : station->receive[index];
}

void comm_bus_write_commxmit(comm_bus *bus, unsigned mpe, unsigned index, uint32_t value, uint64_t now)
{
    bus->stations[mpe].transmit[index] = value;
    if (index != 3)
        return;
    end_jam(bus, now);
    bus->stations[mpe].target = bus->stations[mpe].next_target;
    bus->stations[mpe].transmit_failed = false;
    ask_to_send(bus, mpe, now + REQUEST_CYCLES);
    publish(bus, mpe);
}

bool comm_bus_forward(comm_bus *bus, unsigned target, const uint32_t packet[4], uint64_t from)
{
    comm_station *port = &bus->stations[COMM_STATIONS - 1];
    if (port->transmit_full)
        return false;
    *port = (comm_station){.target = (uint8_t)target, .retry = true};
    memcpy(port->transmit, packet, sizeof port->transmit);
    ask_to_send(bus, COMM_STATIONS - 1, from);
    return true;
}

static void hold(comm_bus *bus, comm_bus_phase phase, unsigned cycles)
{
    bus->phase = (uint8_t)phase;
    bus->due += cycles;
    bus->counters.busy += cycles;
}

static bool is_refused(comm_bus *bus, unsigned sender)
{
    const comm_station *target = station_with_id(bus, bus->stations[sender].target);
    return target && (target->receive_full || target->receive_disabled);
}

/* Whether all of them will retry and be refused until an MPE does something about it. */
static bool are_jammed(comm_bus *bus, unsigned stations)
{
    for (; stations; stations &= stations - 1) {
        unsigned sender = (unsigned)__builtin_ctz(stations);
        if (!bus->stations[sender].retry || !is_refused(bus, sender))
            return false;
    }
    return true;
}

static void grant(comm_bus *bus)
{
    unsigned ready = 0;
    uint64_t next = DMA_NEVER;
    for (unsigned stations = contenders(bus); stations; stations &= stations - 1) {
        unsigned sender = (unsigned)__builtin_ctz(stations);
        if (bus->stations[sender].from <= bus->due)
            ready |= 1U << sender;
        else
            next = dma_earlier(next, bus->stations[sender].from);
    }
    if (!ready) {
        bus->phase = COMM_BUS_IDLE;
        bus->due = next;
        return;
    }
    bool any_lock = false;
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        any_lock |= bus->stations[mpe].lock && mpe != bus->sender;
    bus->sender = (uint8_t)next_after(bus->sender, ready);
    bus->target = bus->stations[bus->sender].target;
    if (!is_refused(bus, bus->sender)) {
        hold(bus, COMM_BUS_CARRYING, FIRST_WORD_CYCLES);
    } else if (next == DMA_NEVER && !any_lock && are_jammed(bus, ready)) {
        bus->phase = COMM_BUS_JAMMED;
        bus->jammed_since = bus->due;
        bus->due = DMA_NEVER;
    } else {
        hold(bus, COMM_BUS_REFUSING, REFUSED_CYCLES);
    }
}

static void deliver_first_word(comm_bus *bus, const dma_port *port)
{
    const comm_station *sender = &bus->stations[bus->sender];
    memcpy(bus->packet, sender->transmit, sizeof bus->packet);
    hold(bus, COMM_BUS_FINISHING, OTHER_WORDS_CYCLES);
    if (bus->target >= DMA_MPES)
        return;
    comm_station *target = &bus->stations[bus->target];
    target->source = station_ids[bus->sender];
    target->receive_info = sender->transmit_info;
    target->receive_full = true;
    publish(bus, bus->target);
    port->hooks->comm_received(port->chip, bus->target);
}

/* A device that owes an answer refuses packets until it has sent it (p. 164). */
static void deliver_to_device(comm_bus *bus, const dma_port *port)
{
    comm_station *device = station_with_id(bus, bus->target);
    if (!port->hooks->comm_device(port->chip, bus->sender, bus->target, bus->packet) || !device)
        return;
    memcpy(device->transmit, bus->packet, sizeof bus->packet);
    device->target = bus->sender;
    device->retry = device->receive_full = true;
    ask_to_send(bus, (unsigned)(device - bus->stations), bus->due + port->timing->comm_reply);
}

static void end_send(comm_bus *bus, const dma_port *port, bool failed)
{
    comm_station *sender = &bus->stations[bus->sender];
    sender->transmit_full = false;
    sender->transmit_failed |= failed;
    bus->senders &= (uint8_t) ~(1U << bus->sender);
    publish(bus, bus->sender);
    if (bus->sender < DMA_MPES)
        port->hooks->comm_sent(port->chip, bus->sender);
    else
        sender->receive_full = false;
}

void comm_bus_step(comm_bus *bus, const dma_port *port)
{
    if (bus->phase == COMM_BUS_CARRYING) {
        deliver_first_word(bus, port);
        return;
    }
    if (bus->phase == COMM_BUS_FINISHING) {
        if (bus->target < DMA_MPES)
            memcpy(bus->stations[bus->target].receive, bus->packet, sizeof bus->packet);
        else
            deliver_to_device(bus, port);
        bus->counters.bytes += sizeof bus->packet;
        end_send(bus, port, false);
    } else if (bus->phase == COMM_BUS_REFUSING && !bus->stations[bus->sender].retry) {
        end_send(bus, port, true);
    }
    grant(bus);
}
