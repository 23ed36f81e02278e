/* The Main Bus: MPEs, audio, video fetch and refresh take turns at SDRAM (Architecture manual, pp. 146-158). */
#ifndef DMA_MAIN_BUS_H
#define DMA_MAIN_BUS_H

#include "dma/channel.h"

enum { MAIN_BUS_PRIORITIES = 4 };

typedef struct {
    bool counting; /* the done interrupt follows the counters */
    bool command_error, pointer_error;
    uint8_t reads_done, writes_done;
} main_bus_status;

/* A master that needs a burst every so often: it fills idle time, and interrupts others once it falls behind. */
typedef struct {
    uint64_t next; /* or DMA_NEVER */
    uint32_t period, longs;
} main_bus_stream;

typedef enum { MAIN_BUS_IDLE, MAIN_BUS_HELD, MAIN_BUS_COMMAND, MAIN_BUS_DATA, MAIN_BUS_ENDING } main_bus_phase;

typedef struct {
    uint64_t due;
    uint8_t phase; /* main_bus_phase */
    uint8_t owner, requester;
    bool reading_command;              /* the owner's command is not all read yet */
    bool batch_open;                   /* and another follows it */
    uint8_t turn[MAIN_BUS_PRIORITIES]; /* the next slot of each ring */
    uint8_t audio_priority;
    uint32_t audio_longs;
    dma_transfer transfer;
    dma_channel channels[DMA_MPES];
    main_bus_status status[DMA_MPES];
    main_bus_stream video, refresh;
    dma_counters counters;
} main_bus;

void main_bus_reset(main_bus *bus, const dma_timing *timing);

/* Runs the event that falls at `bus->due`. */
void main_bus_step(main_bus *bus, const dma_port *port);

uint32_t main_bus_read_mdmactl(const main_bus *bus, unsigned mpe);
void main_bus_write_mdmactl(main_bus *bus, unsigned mpe, uint32_t value);
void main_bus_write_mdmacptr(main_bus *bus, const dma_port *port, unsigned mpe, uint32_t pointer, uint64_t now);

/* Whether the done counters hold the done interrupt high. */
bool main_bus_done_level(const main_bus *bus, unsigned mpe);

void main_bus_request_line(main_bus *bus, unsigned mpe, dma_cache cache, dma_line_request line);
void main_bus_request_audio(main_bus *bus, uint32_t longs, unsigned priority, uint64_t now);

/* The display needs `longs` in the next `cycles`. What it had not fetched of the last line is given up. */
void main_bus_request_video(main_bus *bus, const dma_timing *timing, uint32_t longs, uint32_t cycles, uint64_t now);

#endif
