#include "dma/other_bus.h"

/* Read off the waveforms on pp. 342-347, and the layout on p. 348. */
enum {
    READ_LEAD_CYCLES = 7,
    READ_TAIL_CYCLES = 2,
    WRITE_LEAD_CYCLES = 8,
    ROW_CHANGE_CYCLES = 6,
    ROW_BITS = 11,
    REFRESH_CYCLES = 3,
    REFRESH_GAP_CYCLES = 1,
};

static void publish(other_bus *bus, unsigned mpe)
{
    bus->odmactl[mpe] = channel_status(&bus->channels[mpe]);
}

void other_bus_reset(other_bus *bus, const dma_timing *timing, uint64_t now)
{
    *bus = (other_bus){.due = DMA_NEVER, .owner = DMA_MPES - 1, .refresh_due = now + timing->other_refresh_period};
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        bus->channels[mpe].priority = 1;
    other_bus_work_out_registers(bus);
}

void other_bus_work_out_registers(other_bus *bus)
{
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        publish(bus, mpe);
}

static void wake(other_bus *bus, unsigned mpe, uint64_t when)
{
    if (bus->phase == OTHER_BUS_IDLE)
        bus->due = dma_earlier(bus->due, when);
    publish(bus, mpe);
}

static void hold(other_bus *bus, uint64_t cycles)
{
    bus->due += cycles;
    bus->counters.busy += cycles;
}

void other_bus_write_odmactl(other_bus *bus, unsigned mpe, uint32_t value, uint64_t now)
{
    bus->channels[mpe].priority = value >> CHANNEL_PRIORITY_AT & 3;
    wake(bus, mpe, now + 1);
}

void other_bus_write_odmacptr(other_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now)
{
    if (channel_submit(&bus->channels[mpe], port, DMA_OTHER, mpe, pointer, now))
        wake(bus, mpe, bus->channels[mpe].from);
}

void other_bus_request_line(other_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line)
{
    bus->channels[mpe].lines[cache] = line;
    wake(bus, mpe, line.from);
}

/* The higher priority wins, and equals take turns. Priority 0 keeps an MPE off the bus. */
static void grant(other_bus *bus, const dma_timing *timing)
{
    unsigned best = 0;
    uint64_t next = DMA_NEVER;
    unsigned first = (bus->owner + 1U) % DMA_MPES;
    unsigned pending = channels_pending(bus->odmactl);
    bus->phase = OTHER_BUS_IDLE;
    for (unsigned turns = (pending | pending << DMA_MPES) >> first & ((1U << DMA_MPES) - 1); turns;
         turns &= turns - 1) {
        unsigned mpe = (first + (unsigned)__builtin_ctz(turns)) % DMA_MPES;
        const dma_channel *channel = &bus->channels[mpe];
        if (channel->priority <= best)
            continue;
        uint64_t from = channel_next_request(channel);
        next = dma_earlier(next, from);
        if (from <= bus->due) {
            best = channel->priority;
            bus->owner = (uint8_t)mpe;
        }
    }
    if (!best) {
        bus->due = next;
        return;
    }
    bus->requester = (uint8_t)channel_requester(&bus->channels[bus->owner], bus->due);
    bus->phase = OTHER_BUS_COMMAND;
    hold(bus, timing->other_command);
}

/* The last refresh that has fallen due by then. There has to be one. */
static uint64_t latest_refresh(const other_bus *bus, const dma_timing *timing, uint64_t now)
{
    uint64_t period = timing->other_refresh_period;
    return bus->refresh_due + (now - bus->refresh_due) / period * period;
}

/* A refresh waits for a running transfer, and goes before a waiting one. Those of idle time are not counted as busy. */
static uint64_t wait_for_refresh(const other_bus *bus, const dma_timing *timing, uint64_t now, uint64_t *next_refresh)
{
    *next_refresh = bus->refresh_due;
    if (bus->refresh_due > now)
        return 0;
    uint64_t last = latest_refresh(bus, timing, now);
    *next_refresh = last + timing->other_refresh_period;
    return dma_later(dma_later(last, bus->sdram_free + REFRESH_GAP_CYCLES) + REFRESH_CYCLES, now) - now;
}

static bool reaches_sdram(const dma_transfer *transfer)
{
    return transfer->base >> 28 == SYSTEM_RAM_BASE >> 28;
}

/* Each transfer opens its row and closes it again. Changes of row are paid for here, ahead of the data. */
static void start_data(other_bus *bus, const dma_timing *timing)
{
    const dma_transfer *transfer = &bus->transfer;
    if (!reaches_sdram(transfer) || transfer->finished) {
        hold(bus, timing->other_local);
        return;
    }
    hold(bus, wait_for_refresh(bus, timing, bus->due, &bus->refresh_due));
    uint32_t row_changes = ((transfer->base + 4 * transfer->left - 1) >> ROW_BITS) - (transfer->base >> ROW_BITS);
    hold(bus, (transfer->flags & DMA_READ ? READ_LEAD_CYCLES : WRITE_LEAD_CYCLES) + row_changes * ROW_CHANGE_CYCLES);
}

static void take_command(other_bus *bus, const dma_port *port)
{
    dma_channel *channel = &bus->channels[bus->owner];
    if (bus->requester == CHANNEL_PROGRAM) {
        transfer_fetch(&bus->transfer, port, DMA_OTHER, bus->owner, dma_system_address(bus->owner, channel->pointer));
        channel->pending = false;
    } else {
        transfer_take_line(&bus->transfer, DMA_OTHER, bus->owner, &channel->lines[bus->requester]);
    }
    channel->active = 1;
    publish(bus, bus->owner);
    port->hooks->command_taken(port->chip, DMA_OTHER, bus->owner);
    bus->phase = OTHER_BUS_DATA;
    start_data(bus, port->timing);
}

unsigned other_bus_tail(const dma_transfer *transfer)
{
    return reaches_sdram(transfer) && transfer->flags & DMA_READ ? READ_TAIL_CYCLES : 0;
}

unsigned other_bus_least_cycles(const dma_line_request *line)
{
    return dma_length(line->flags) * OTHER_BUS_WORD_CYCLES +
           (line->flags & DMA_READ ? READ_LEAD_CYCLES + READ_TAIL_CYCLES : WRITE_LEAD_CYCLES);
}

static void move_data(other_bus *bus, const dma_port *port, uint64_t until)
{
    dma_transfer *transfer = &bus->transfer;
    transfer_beat moved = transfer_move(transfer, port, NULL, until - bus->due);
    bus->counters.bytes += 4 * (uint64_t)moved.words;
    hold(bus, moved.cycles);
    if (transfer->finished && reaches_sdram(transfer)) {
        hold(bus, other_bus_tail(transfer));
        bus->sdram_free = bus->due;
    }
}

static void end_transfer(other_bus *bus, const dma_port *port)
{
    bus->channels[bus->owner].active = 0;
    publish(bus, bus->owner);
    if (bus->requester == CHANNEL_PROGRAM)
        port->hooks->command_done(port->chip, DMA_OTHER, bus->owner);
    else
        port->hooks->line_done(port->chip, DMA_OTHER, bus->owner, bus->requester);
    grant(bus, port->timing);
}

void other_bus_step(other_bus *bus, const dma_port *port, uint64_t until)
{
    if (bus->phase == OTHER_BUS_IDLE)
        grant(bus, port->timing);
    else if (bus->phase == OTHER_BUS_COMMAND)
        take_command(bus, port);
    else if (bus->transfer.finished)
        end_transfer(bus, port);
    else
        move_data(bus, port, until);
}

other_bus_fill other_bus_plan_fill(const other_bus *bus, const dma_timing *timing, uint64_t from, uint32_t words)
{
    other_bus_fill fill = {.from = from, .words = words};
    uint64_t taken = from + timing->other_command;
    uint64_t data = taken + wait_for_refresh(bus, timing, taken, &fill.next_refresh) + READ_LEAD_CYCLES;
    fill.last_beat = data + (words - DMA_BEAT_WORDS) * OTHER_BUS_WORD_CYCLES;
    fill.end = data + words * OTHER_BUS_WORD_CYCLES + READ_TAIL_CYCLES;
    return fill;
}

void other_bus_count_fill(other_bus *bus, unsigned mpe, dma_cache cache, const other_bus_fill *fill)
{
    bus->owner = (uint8_t)mpe;
    bus->requester = (uint8_t)cache;
    bus->refresh_due = fill->next_refresh;
    bus->sdram_free = fill->end;
    bus->counters.busy += fill->end - fill->from;
    bus->counters.bytes += 4 * (uint64_t)fill->words;
}
