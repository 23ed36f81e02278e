/* The Main Bus's second stage: who has the SDRAM, in the order of p. 146. */
#include "dma/main_bus.h"

enum { VIDEO_FIFO_WORDS = 128, VIDEO_ENTRY_WORDS = 4, REFRESH_SLACK_PERIODS = 3, PACE_BITS = 8 };

void main_bus_reset(main_bus *bus, const dma_timing *timing, uint64_t now)
{
    uint64_t refresh = now + timing->refresh_period;
    *bus = (main_bus){
        .due = refresh,
        .command_due = DMA_NEVER,
        .data_due = refresh,
        .video.next = DMA_NEVER,
        .refresh = {refresh, REFRESH_SLACK_PERIODS * timing->refresh_period},
    };
    for (unsigned mpe = 0; mpe < DMA_MPES; mpe++) {
        bus->channels[mpe].priority = (uint8_t)timing->main_reset_priority;
        main_bus_publish(bus, mpe);
    }
}

/* The FIFO asks whenever it has room for a burst, and turns urgent below a set level (pp. 189 and 211). */
void main_bus_request_video(main_bus *bus, const dma_timing *timing, uint32_t words, uint32_t cycles, bool overlay,
                            uint64_t now)
{
    uint32_t fifo = overlay ? VIDEO_FIFO_WORDS / 2 : VIDEO_FIFO_WORDS;
    uint32_t reserve = timing->video_urgent_level * VIDEO_ENTRY_WORDS + timing->video_burst;
    uint32_t behind = bus->video_words < VIDEO_FIFO_WORDS ? bus->video_words : VIDEO_FIFO_WORDS;
    bus->video_words = behind + words;
    bus->video_pace = (cycles << PACE_BITS) / words;
    bus->video.slack = fifo > reserve ? (fifo - reserve) * bus->video_pace >> PACE_BITS : 0;
    bus->video.next = now - dma_earlier(now, behind * bus->video_pace >> PACE_BITS);
    main_bus_wake_data(bus, now);
}

static void hold(main_bus *bus, unsigned cycles, unsigned words)
{
    bus->data_due += cycles;
    bus->counters.busy += cycles;
    bus->counters.bytes += 4 * (uint64_t)words;
}

static uint64_t urgent_from(const main_bus_stream *stream)
{
    return stream->next == DMA_NEVER ? DMA_NEVER : stream->next + stream->slack;
}

static void serve_refresh(main_bus *bus, const dma_timing *timing)
{
    bus->holder = MAIN_BUS_REFRESH;
    bus->refresh.next += timing->refresh_period;
    sdram_close_rows(&bus->rows);
    hold(bus, timing->refresh, 0);
}

/* Returns the cycles that it takes. */
static unsigned fetch_video(main_bus *bus, const dma_timing *timing)
{
    uint32_t words = bus->video_words < timing->video_burst ? bus->video_words : timing->video_burst;
    bus->holder = MAIN_BUS_VIDEO;
    bus->video_words -= words;
    bus->video.next = bus->video_words ? bus->video.next + (words * bus->video_pace >> PACE_BITS) : DMA_NEVER;
    bus->counters.bytes += 4 * (uint64_t)words;
    return sdram_fetch_elsewhere(&bus->rows, timing) + words;
}

static void start_command(main_bus *bus, const dma_timing *timing)
{
    main_bus_command *command = main_bus_queued(bus, 0);
    bus->holder = command->owner;
    if (command->owner == MAIN_BUS_AUDIO) {
        hold(bus, sdram_fetch_elsewhere(&bus->rows, timing) + command->transfer.left, command->transfer.left);
        bus->phase = MAIN_BUS_ENDING;
        return;
    }
    if (command->requester == CHANNEL_PROGRAM && bus->aborted_batches >> command->owner & 1)
        command->transfer.finished = command->transfer.failed = true;
    hold(bus, timing->main_start + transfer_open(&command->transfer, timing, &bus->rows), 0);
    bus->phase = command->transfer.finished ? MAIN_BUS_ENDING : MAIN_BUS_DATA;
}

/* Returns false once the bus is idle, or has begun a command. */
static bool serve_next(main_bus *bus, const dma_timing *timing)
{
    uint64_t now = bus->data_due;
    uint64_t ready = bus->queued ? main_bus_queued(bus, 0)->transfer.ready : DMA_NEVER;
    bool refresh_is_urgent = urgent_from(&bus->refresh) <= now;
    bus->phase = MAIN_BUS_HELD;
    if (!refresh_is_urgent && (ready <= now ? urgent_from(&bus->video) : bus->video.next) <= now) {
        hold(bus, fetch_video(bus, timing), 0);
    } else if (refresh_is_urgent || (ready > now && bus->refresh.next <= now)) {
        serve_refresh(bus, timing);
    } else if (ready <= now) {
        start_command(bus, timing);
        return false;
    } else {
        bus->phase = MAIN_BUS_IDLE;
        bus->data_due = dma_earlier(ready, dma_earlier(bus->video.next, bus->refresh.next));
    }
    return true;
}

static void move_data(main_bus *bus, const dma_port *port, uint64_t until)
{
    const dma_timing *timing = port->timing;
    dma_transfer *transfer = &main_bus_queued(bus, 0)->transfer;
    uint64_t now = bus->data_due;
    bool leaves_sdram_free = dma_is_mpe_space(transfer->base);
    uint64_t refresh_from = urgent_from(&bus->refresh);
    uint64_t video_from = timing->video_splits || leaves_sdram_free ? urgent_from(&bus->video) : DMA_NEVER;
    if (refresh_from <= now) {
        serve_refresh(bus, timing);
        return;
    }
    if (video_from <= now) {
        unsigned cycles = fetch_video(bus, timing);
        hold(bus, leaves_sdram_free ? 0 : cycles, 0); /* it overlaps a transfer between MPEs (p. 148) */
        return;
    }
    until = dma_earlier(until, dma_earlier(refresh_from, video_from) - 1);
    bus->holder = transfer->mpe;
    transfer_beat moved = transfer_move(transfer, port, &bus->rows, until - now);
    hold(bus, moved.cycles, moved.words);
    if (bus->chain_open && bus->queued == 1 && !transfer->chain_open)
        main_bus_release_command(bus, port, now);
    if (transfer->finished) {
        hold(bus, timing->main_done, 0);
        bus->phase = MAIN_BUS_ENDING;
    }
}

void main_bus_step_data(main_bus *bus, const dma_port *port, uint64_t until)
{
    if (bus->phase == MAIN_BUS_DATA) {
        move_data(bus, port, until);
    } else {
        if (bus->phase == MAIN_BUS_ENDING) {
            if (bus->chain_open && bus->queued == 1) /* it was dropped unread */
                main_bus_release_command(bus, port, bus->data_due);
            main_bus_retire_command(bus, port, bus->data_due);
            until = bus->data_due;
        }
        while (bus->data_due <= until && serve_next(bus, port->timing))
            continue;
    }
    bus->due = dma_earlier(bus->command_due, bus->data_due);
}

/* In one cycle, data comes before commands. */
void main_bus_step(main_bus *bus, const dma_port *port)
{
    if (bus->command_due < bus->data_due)
        main_bus_step_commands(bus, port);
    else
        main_bus_step_data(bus, port, bus->data_due);
}
