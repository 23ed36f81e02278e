/*
 * Decoded packets, kept by their bytes, so that each is decoded once however often it is run, moved or reloaded as
 * an overlay. This is the host's memory of the code, and no part of the guest's state.
 */
#ifndef EMU_MPE_PACKET_STORE_H
#define EMU_MPE_PACKET_STORE_H

#include "emu/chip/core.h"

#include <string.h>

enum { PACKET_STORE_SIZE = 1 << 15, PACKET_STORE_BUCKETS = 1 << 16 };

/* What a packet has, so that the stepper passes over the rest with one test. */
enum {
    PART_ACCESS = 1 << 0,
    PART_MOVE = 1 << 1,
    PART_ALU_SCALAR = 1 << 2,
    PART_ALU_LANES = 1 << 3,
    PART_MUL = 1 << 4,
    PART_RCU = 1 << 5,
    PART_DEC = 1 << 6,
    PART_ECU = 1 << 7,
    PART_BREAKPOINT = 1 << 8,
};

/* In `decoded`, a source that is no register has ISA_ZERO, and an absent dest has ISA_SINK. */
typedef struct stored_packet {
    uint64_t bits[2], mask[2]; /* its bytes, with zeros after them */
    polling_effects effects;
    uint32_t parts;                /* PART_ bits */
    uint8_t ports_now, ports_late; /* PORT_ bits, for results at the end of its cycle and of the next */
    isa_packet decoded;
    const struct stored_packet *next; /* in its bucket */
} stored_packet;

typedef struct {
    size_t count;
    uint64_t generation; /* how often it has been cleared */
    uint64_t decodes;    /* since the start, for tests and benchmarks */
    const stored_packet *buckets[PACKET_STORE_BUCKETS];
    stored_packet packets[PACKET_STORE_SIZE];
} packet_store;

/* Packets that a debugger wants to stop at. The test is NULL if there are none. */
typedef struct {
    bool (*test)(void *context, uint32_t pc, const uint8_t *bytes, size_t length);
    void *context;
} packet_filter;

static inline bool packet_is_marked(const packet_filter *marks, mpe_stage stage, const stored_packet *packet)
{
    return marks->test && stage.kind == STAGE_PACKET &&
           marks->test(marks->context, stage.pc, (const uint8_t *)packet->bits, packet->decoded.length);
}

/* `bytes` has to have ISA_MAX_PACKET_BYTES, here and below. */
static inline bool packet_matches(const stored_packet *packet, const uint8_t *bytes)
{
    uint64_t bits[2];
    memcpy(bits, bytes, sizeof bits);
    return (((bits[0] ^ packet->bits[0]) & packet->mask[0]) | ((bits[1] ^ packet->bits[1]) & packet->mask[1])) == 0;
}

static inline bool packet_store_is_full(const packet_store *store)
{
    return store->count == PACKET_STORE_SIZE;
}

/* Invalidates every pointer into the store. */
void packet_store_clear(packet_store *store);

/* Returns NULL if the bytes are no packet. The store must not be full. */
const stored_packet *packet_store_find(packet_store *store, const uint8_t *bytes);

#endif
