/*
 * A block is the translation of some cycles that begin with two consecutive packets in the pipeline, no jump under way
 * and no result in flight. It touches only its core's registers and data RAM, and can run on any core that it fits.
 */
#ifndef EMU_FAST_RUNTIME_BLOCK_H
#define EMU_FAST_RUNTIME_BLOCK_H

#include "emu/fast/ir/ir.h"
#include "emu/mpe/packet_store.h"

enum { BLOCK_MOST_MODES = 6, BLOCK_HEAD_LINES = 2, BLOCK_MOST_CYCLES = 72 };

/* Bits of a register that the translation took as given. */
typedef struct {
    uint32_t reg, bits, value;
} block_mode;

/* A line of the instruction cache: the key that its slot has to hold. */
typedef struct {
    uint32_t address, slot, key;
} block_line;

/* Bytes of instruction RAM that the block fetches. */
typedef struct {
    uint32_t at, length;
    const uint8_t *bytes;
} block_span;

typedef struct fast_block {
    uint32_t pc;
    uint32_t longest; /* path, in cycles; 0 if the first packet is the stepper's */
    const stored_packet *first, *second;
    const void *code;
    uint8_t mode_count, line_count;
    uint8_t resident_on; /* a bit for each core whose instruction RAM is known to hold the spans */
    block_mode modes[BLOCK_MOST_MODES];
    block_line lines[BLOCK_HEAD_LINES]; /* of the first two packets; the block checks later ones as it gets there */
    uint32_t span_count;
    const block_span *spans;
    ir_program program;      /* kept only for the interpreter */
    struct fast_block *next; /* in its bucket */
} fast_block;

typedef enum {
    EXIT_ONWARD,    /* another block may go on from here */
    EXIT_ITERATION, /* likewise, once the polling tracker has seen the jump back */
    EXIT_STEP,      /* the next cycle is the stepper's */
    EXIT_LINE,      /* the next fetch is from `line`, whose key is not there */
    EXIT_ABORT,     /* the packet in the execute stage reaches beyond data RAM, which was not provided for */
} exit_reason;

typedef struct {
    mpe_stage stage;
    const stored_packet *packet;
} block_stage;

/* What is known of the core at one way out of a block. The runner fills it in from this, which keeps code small. */
typedef struct {
    uint8_t reason; /* exit_reason */
    uint8_t delay_slots, jump_kind;
    bool is_computed; /* the jump's target, which is in the frame, and from which the runner has to fetch */
    uint8_t late_count, late_ports, late_registers[MPE_MOST_LATE_WRITES];
    uint32_t pcfetch, last_jump;
    block_stage execute, route;
    uint32_t cycles, kept, tally;
    polling_effects effects;
    bool has_stored;
    bool is_simple_poll; /* a whole iteration from the block's start, which takes nothing from the iteration before */
    block_line line;
    fast_block *block;
} fast_exit;

/* Whether a packet can tell that the results in flight before it have landed early, as they do in a stall. */
static inline bool block_meets_hazard(const stored_packet *packet, uint64_t late, uint32_t ports, bool late_write_wins)
{
    if (packet->effects.inputs & late || packet->ports_now & ports)
        return true;
    return late_write_wins && late && (packet->effects.outputs & late || packet->parts & PART_ACCESS);
}

#endif
