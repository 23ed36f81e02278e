/*
 * The Main Bus: MPEs, audio, video fetch and refresh take turns at SDRAM (Architecture manual, pp. 146-158). One stage
 * arbitrates and reads commands into a queue, while another moves the data of the oldest.
 */
#ifndef DMA_MAIN_BUS_H
#define DMA_MAIN_BUS_H

#include "dma/channel.h"

enum { MAIN_BUS_PRIORITIES = 4, MAIN_BUS_QUEUE = 8 };

/* Its masters, after the MPEs. */
enum { MAIN_BUS_AUDIO = DMA_MPES, MAIN_BUS_VIDEO, MAIN_BUS_REFRESH };

typedef struct {
    bool counting; /* the done interrupt follows the counters */
    bool command_error, pointer_error;
    uint8_t reads_done, writes_done;
} main_bus_status;

/* A master that needs the bus every so often: it fills idle time, and goes first once it falls behind. */
typedef struct {
    uint64_t next;  /* or DMA_NEVER */
    uint32_t slack; /* how far behind it may fall */
} main_bus_stream;

typedef struct {
    _Alignas(128) dma_transfer transfer; /* a size that makes the queue cheap to index */
    uint8_t owner;                       /* an MPE, or MAIN_BUS_AUDIO */
    uint8_t requester;                   /* a dma_cache, or CHANNEL_PROGRAM */
    bool batch_goes_on;
} main_bus_command;

typedef enum { MAIN_BUS_IDLE, MAIN_BUS_HELD, MAIN_BUS_DATA, MAIN_BUS_ENDING } main_bus_phase;

typedef struct {
    uint64_t due; /* the earlier of the two stages' */

    uint64_t command_due;
    uint8_t fetching;                  /* the words of the command behind the queue's last, as far as known, or 0 */
    bool chain_open;                   /* the queue's last is still being read, as its data moves */
    uint8_t turn[MAIN_BUS_PRIORITIES]; /* the next slot of each ring */
    uint8_t audio_priority;
    uint32_t audio_words;

    uint64_t data_due;
    uint8_t phase;  /* main_bus_phase */
    uint8_t holder; /* the master that it served last, for observers; no part of the state */
    uint8_t first, queued;
    uint8_t aborted_batches; /* a bit for each MPE, the rest of whose batch is dropped after an error (p. 158) */
    sdram_rows rows;
    main_bus_stream video, refresh;
    uint32_t video_words, video_pace; /* still to fetch, and cycles for each in 24.8 */
    dma_counters counters;

    uint32_t mdmactl[DMA_MPES]; /* as it reads; worked out from the next two */
    dma_channel channels[DMA_MPES];
    main_bus_status status[DMA_MPES];
    main_bus_command queue[MAIN_BUS_QUEUE];
} main_bus;

void main_bus_reset(main_bus *bus, const dma_timing *timing, uint64_t now);

/* Runs the event at `bus->due`. */
void main_bus_step(main_bus *bus, const dma_port *port);

/* The same for one stage. The second may take in the events that follow up to cycle `until`, if they only move data. */
void main_bus_step_commands(main_bus *bus, const dma_port *port);
void main_bus_step_data(main_bus *bus, const dma_port *port, uint64_t until);

void main_bus_write_mdmactl(main_bus *bus, unsigned mpe, uint32_t value);
void main_bus_write_mdmacptr(main_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now);

/* Each of mdmactl's two error bits holds the MPE's error line high until it is cleared (pp. 157-158). */
void main_bus_flag_error(main_bus *bus, unsigned mpe, dma_error error);
void main_bus_clear_errors(main_bus *bus, unsigned mpe);
bool main_bus_error_level(const main_bus *bus, unsigned mpe);

/* Whether the done counters hold the done interrupt high. */
bool main_bus_done_level(const main_bus *bus, unsigned mpe);

void main_bus_request_line(main_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line);
void main_bus_request_audio(main_bus *bus, uint32_t words, unsigned priority, uint64_t now);

/* The display needs `words` more in the next `cycles`. With the overlay on, each channel has half the FIFO. */
void main_bus_request_video(main_bus *bus, const dma_timing *timing, uint32_t words, uint32_t cycles, bool overlay,
                            uint64_t now);

/* For this module's own files. */

static inline main_bus_command *main_bus_queued(main_bus *bus, unsigned place)
{
    return &bus->queue[(bus->first + place) % MAIN_BUS_QUEUE];
}

static inline void main_bus_wake_commands(main_bus *bus, uint64_t when)
{
    if (!bus->fetching)
        bus->command_due = dma_earlier(bus->command_due, when);
    bus->due = dma_earlier(bus->command_due, bus->data_due);
}

static inline void main_bus_wake_data(main_bus *bus, uint64_t when)
{
    if (bus->phase == MAIN_BUS_IDLE)
        bus->data_due = dma_earlier(bus->data_due, when);
    bus->due = dma_earlier(bus->command_due, bus->data_due);
}

void main_bus_publish(main_bus *bus, unsigned mpe);

/* The last command in the queue has been read to its end, at `now`. */
void main_bus_release_command(main_bus *bus, const dma_port *port, uint64_t now);

/* The first command in the queue has moved its data, at `now`. */
void main_bus_retire_command(main_bus *bus, const dma_port *port, uint64_t now);

#endif
