#include "dma/main_bus.h"

/* The slots of a ring: the MPEs, audio, and the gateway to the ring below (p. 147). */
enum { AUDIO_SLOT = DMA_MPES, GATEWAY_SLOT, SLOTS, NO_SLOT = SLOTS };

enum {
    COMMAND_ERROR = 1 << 15,
    POINTER_ERROR = 1 << 14,
    WRITE_DONE = 1 << 11,
    READ_DONE = 1 << 10,
    COUNT_ENABLE = 1 << 9,
    COUNT_DISABLE = 1 << 8,
    MOST_DONE = 0x1d,
    DONE_OVERFLOW = 0xfe,
    DONE_UNDERFLOW = 0xff,
    URGENT_BURSTS = 3, /* behind by so many, a stream cannot wait */
};

void main_bus_reset(main_bus *bus, const dma_timing *timing)
{
    *bus = (main_bus){
        .due = timing->refresh_period,
        .video.next = DMA_NEVER,
        .refresh = {.next = timing->refresh_period, .period = timing->refresh_period},
    };
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        bus->channels[mpe].priority = 1;
}

static void wake(main_bus *bus, uint64_t when)
{
    if (bus->phase == MAIN_BUS_IDLE)
        bus->due = dma_earlier(bus->due, when);
}

static void hold(main_bus *bus, unsigned cycles, unsigned longs)
{
    bus->due += cycles;
    bus->counters.busy += cycles;
    bus->counters.bytes += 4 * (uint64_t)longs;
}

static bool has_done(uint8_t count)
{
    return count > 0 && count <= MOST_DONE;
}

static uint8_t count_up(uint8_t count)
{
    if (count > MOST_DONE)
        return count;
    return count == MOST_DONE ? DONE_OVERFLOW : (uint8_t)(count + 1);
}

static uint8_t count_down(uint8_t count)
{
    if (count > MOST_DONE)
        return count;
    return count == 0 ? DONE_UNDERFLOW : (uint8_t)(count - 1);
}

uint32_t main_bus_read_mdmactl(const main_bus *bus, unsigned mpe)
{
    const dma_channel *channel = &bus->channels[mpe];
    const main_bus_status *status = &bus->status[mpe];
    return (uint32_t)status->writes_done << 24 | (uint32_t)status->reads_done << 16 |
           (status->command_error ? COMMAND_ERROR : 0U) | (status->pointer_error ? POINTER_ERROR : 0U) |
           (has_done(status->writes_done) ? WRITE_DONE : 0U) | (has_done(status->reads_done) ? READ_DONE : 0U) |
           (status->counting ? COUNT_ENABLE : 0U) | (uint32_t)channel->priority << CHANNEL_PRIORITY_AT |
           (channel->pending ? CHANNEL_PENDING : 0U) | channel->active;
}

void main_bus_write_mdmactl(main_bus *bus, unsigned mpe, uint32_t value)
{
    main_bus_status *status = &bus->status[mpe];
    bus->channels[mpe].priority = value >> CHANNEL_PRIORITY_AT & 3;
    if (value & COMMAND_ERROR)
        status->command_error = false;
    if (value & POINTER_ERROR)
        status->pointer_error = false;
    if (value & WRITE_DONE)
        status->writes_done = count_down(status->writes_done);
    if (value & READ_DONE)
        status->reads_done = count_down(status->reads_done);
    if (value & COUNT_ENABLE && value & COUNT_DISABLE)
        *status = (main_bus_status){0};
    if (value & (COUNT_ENABLE | COUNT_DISABLE))
        status->counting = value & COUNT_ENABLE;
}

void main_bus_write_mdmacptr(main_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now)
{
    if (channel_submit(&bus->channels[mpe], port, DMA_MAIN, mpe, pointer, now))
        wake(bus, bus->channels[mpe].from);
    else
        bus->status[mpe].pointer_error = true;
}

bool main_bus_done_level(const main_bus *bus, unsigned mpe)
{
    const main_bus_status *status = &bus->status[mpe];
    return status->counting && (has_done(status->reads_done) || has_done(status->writes_done));
}

void main_bus_request_line(main_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line)
{
    bus->channels[mpe].lines[cache] = line;
    wake(bus, line.from);
}

void main_bus_request_audio(main_bus *bus, uint32_t longs, unsigned priority, uint64_t now)
{
    bus->audio_longs = longs;
    bus->audio_priority = (uint8_t)priority;
    wake(bus, now);
}

void main_bus_request_video(main_bus *bus, const dma_timing *timing, uint32_t longs, uint32_t cycles, uint64_t now)
{
    uint32_t bursts = (longs + timing->video_burst - 1) / timing->video_burst;
    bus->video = (main_bus_stream){bursts ? now : DMA_NEVER, bursts ? cycles / bursts : 0, longs};
    wake(bus, bus->video.next);
}

static bool is_ready(const main_bus_stream *stream, uint64_t now, bool urgently)
{
    return stream->next <= now && (!urgently || now - stream->next >= (uint64_t)URGENT_BURSTS * stream->period);
}

static bool serve_refresh(main_bus *bus, const dma_timing *timing, bool urgently)
{
    if (!is_ready(&bus->refresh, bus->due, urgently))
        return false;
    bus->refresh.next += bus->refresh.period;
    hold(bus, timing->refresh, 0);
    return true;
}

static bool serve_video(main_bus *bus, const dma_timing *timing, bool urgently)
{
    main_bus_stream *video = &bus->video;
    if (!is_ready(video, bus->due, urgently))
        return false;
    uint32_t longs = video->longs < timing->video_burst ? video->longs : timing->video_burst;
    video->longs -= longs;
    video->next = video->longs ? video->next + video->period : DMA_NEVER;
    hold(bus, timing->main_row + longs, longs);
    return true;
}

static bool serve_urgent(main_bus *bus, const dma_timing *timing)
{
    return serve_refresh(bus, timing, true) || serve_video(bus, timing, true);
}

/* The priority at which a slot asks for the bus, or 0. An MPE left at the invalid priority 0 counts as 1. */
static unsigned asking_priority(const main_bus *bus, unsigned slot)
{
    if (slot == AUDIO_SLOT)
        return bus->audio_longs ? bus->audio_priority : 0;
    const dma_channel *channel = &bus->channels[slot];
    if (channel_requester(channel, bus->due) == CHANNEL_NOBODY)
        return 0;
    return channel->priority ? channel->priority : 1;
}

/* Goes round the rings from the highest priority down, through their gateways. */
static unsigned arbitrate(main_bus *bus)
{
    unsigned asking[MAIN_BUS_PRIORITIES + 1] = {0};
    for (unsigned slot = 0; slot < GATEWAY_SLOT; slot++) {
        unsigned priority = asking_priority(bus, slot);
        asking[priority] |= 1U << slot;
        for (unsigned above = priority + 1; priority && above <= MAIN_BUS_PRIORITIES; above++)
            asking[above] |= 1U << GATEWAY_SLOT;
    }
    for (unsigned priority = MAIN_BUS_PRIORITIES; priority && asking[priority]; priority--) {
        unsigned slot = bus->turn[priority - 1] % SLOTS;
        while (!(asking[priority] >> slot & 1))
            slot = (slot + 1) % SLOTS;
        bus->turn[priority - 1] = (uint8_t)((slot + 1) % SLOTS);
        if (slot != GATEWAY_SLOT)
            return slot;
    }
    return NO_SLOT;
}

static void go_idle(main_bus *bus)
{
    bus->phase = MAIN_BUS_IDLE;
    bus->due = dma_earlier(bus->video.next, bus->refresh.next);
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++)
        bus->due = dma_earlier(bus->due, channel_next_request(&bus->channels[mpe]));
}

static void grant(main_bus *bus, const dma_timing *timing)
{
    bus->phase = MAIN_BUS_HELD;
    if (serve_urgent(bus, timing))
        return;
    unsigned slot = arbitrate(bus);
    if (slot == AUDIO_SLOT) {
        hold(bus, timing->main_row + bus->audio_longs, bus->audio_longs);
        bus->audio_longs = 0;
    } else if (slot != NO_SLOT) {
        bus->owner = (uint8_t)slot;
        bus->requester = (uint8_t)channel_requester(&bus->channels[slot], bus->due);
        bus->phase = MAIN_BUS_COMMAND;
        hold(bus, TRANSFER_LINEAR_LONGS, 0);
    } else if (!serve_video(bus, timing, false) && !serve_refresh(bus, timing, false)) {
        go_idle(bus);
    }
}

/* Pending stays set to the end of a chain, and of a batch, whose next command starts on a vector (p. 156). */
static void release_command_when_read(main_bus *bus, const dma_port *port)
{
    dma_channel *channel = &bus->channels[bus->owner];
    if (!bus->reading_command || bus->transfer.chain_open)
        return;
    bus->reading_command = false;
    bus->batch_open = bus->transfer.flags & DMA_BATCH;
    if (bus->batch_open) {
        channel->pointer = dma_system_address(0, (bus->transfer.next_long + 15) & ~15U);
    } else {
        channel->pending = false;
        port->hooks->command_taken(port->chip, DMA_MAIN, bus->owner);
    }
}

static void take_command(main_bus *bus, const dma_port *port)
{
    dma_channel *channel = &bus->channels[bus->owner];
    if (bus->requester == CHANNEL_PROGRAM) {
        transfer_fetch(&bus->transfer, port, DMA_MAIN, bus->owner, dma_system_address(bus->owner, channel->pointer));
        channel->active = bus->reading_command = true;
        release_command_when_read(bus, port);
    } else {
        transfer_take_line(&bus->transfer, DMA_MAIN, bus->owner, &channel->lines[bus->requester]);
    }
    unsigned more_longs = transfer_is_pixel(bus->transfer.flags) ? TRANSFER_PIXEL_LONGS - TRANSFER_LINEAR_LONGS : 0;
    hold(bus, more_longs + port->timing->main_row, 0);
    bus->phase = bus->transfer.finished ? MAIN_BUS_ENDING : MAIN_BUS_DATA;
}

static void move_data(main_bus *bus, const dma_port *port)
{
    if (serve_urgent(bus, port->timing))
        return;
    transfer_beat beat = transfer_move(&bus->transfer, port);
    hold(bus, beat.cycles, beat.longs);
    release_command_when_read(bus, port);
    if (bus->transfer.finished) {
        hold(bus, port->timing->main_done, 0);
        bus->phase = MAIN_BUS_ENDING;
    }
}

static void end_transfer(main_bus *bus, const dma_port *port)
{
    const dma_transfer *transfer = &bus->transfer;
    main_bus_status *status = &bus->status[bus->owner];
    bus->phase = MAIN_BUS_HELD;
    if (bus->requester != CHANNEL_PROGRAM) {
        port->hooks->line_done(port->chip, bus->owner, bus->requester);
        return;
    }
    bus->channels[bus->owner].active = false;
    if (bus->batch_open && !transfer->failed)
        return;
    if (bus->batch_open) /* the rest of the batch is dropped (p. 158) */
        bus->channels[bus->owner].pending = false;
    status->command_error |= transfer->failed;
    uint8_t *count = transfer->flags & DMA_READ ? &status->reads_done : &status->writes_done;
    *count = count_up(*count);
    port->hooks->command_done(port->chip, DMA_MAIN, bus->owner);
}

void main_bus_step(main_bus *bus, const dma_port *port)
{
    switch (bus->phase) {
    case MAIN_BUS_COMMAND: take_command(bus, port); break;
    case MAIN_BUS_DATA: move_data(bus, port); break;
    case MAIN_BUS_ENDING: end_transfer(bus, port); break;
    default: grant(bus, port->timing); break;
    }
}
