/* The Comm Bus: 128-bit packets between MPEs and devices, granted round-robin (Architecture manual, pp. 161-164). */
#ifndef DMA_COMM_BUS_H
#define DMA_COMM_BUS_H

#include "dma/port.h"

enum { COMM_VIDEO = 0x41, COMM_AUDIO = 0x43, COMM_MISC_IO = 0x45 };

/* The MPEs, the three devices that can answer, and the controller port, which only sends. */
enum { COMM_STATIONS = DMA_MPES + 4 };

typedef struct {
    uint32_t transmit[4], receive[4];
    uint64_t from;       /* when the request reaches the arbiter */
    uint8_t next_target; /* as commctl has it; a packet keeps the one that it was written with (p. 164) */
    uint8_t target, source, transmit_info, receive_info;
    bool transmit_full, transmit_failed, retry, lock, receive_full, receive_disabled;
} comm_station;

typedef enum {
    COMM_BUS_IDLE,
    COMM_BUS_CARRYING,  /* the ids and the first word */
    COMM_BUS_FINISHING, /* the other three */
    COMM_BUS_REFUSING,
    COMM_BUS_JAMMED, /* every sender is being refused and retries, which is not stepped until something changes */
} comm_bus_phase;

typedef struct {
    uint64_t due, jammed_since;
    uint8_t phase; /* comm_bus_phase */
    uint8_t sender, target;
    uint8_t senders; /* a bit for each station whose transmit buffer is full */
    uint32_t packet[4];
    uint32_t commctl[DMA_MPES], comminfo[DMA_MPES]; /* as they read; worked out from the stations */
    comm_station stations[COMM_STATIONS];
    dma_counters counters;
} comm_bus;

void comm_bus_reset(comm_bus *bus);

/* After the stations have been set from a saved state. */
void comm_bus_work_out_registers(comm_bus *bus);

/* Runs the event that falls at `bus->due`. */
void comm_bus_step(comm_bus *bus, const dma_port *port);

void comm_bus_write_commctl(comm_bus *bus, unsigned mpe, uint32_t value, uint64_t now);
void comm_bus_write_comminfo(comm_bus *bus, unsigned mpe, uint32_t value);

/* Reading the last long frees the buffer, and writing the last long sends the packet. */
uint32_t comm_bus_read_commrecv(comm_bus *bus, unsigned mpe, unsigned index, uint64_t now);
void comm_bus_write_commxmit(comm_bus *bus, unsigned mpe, unsigned index, uint32_t value, uint64_t now);

/* For a device that is taking a packet: has the controller port send `packet` from cycle `from`, until it is taken.
 * False if its last one has not been. */
bool comm_bus_forward(comm_bus *bus, unsigned target, const uint32_t packet[4], uint64_t from);

#endif
