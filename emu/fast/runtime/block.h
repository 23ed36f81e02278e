/*
 * A block is the translation of some cycles that begin with a known pipeline and no result in flight. It touches only
 * its core's registers and data RAM, and can run on any core that it fits.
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

typedef struct {
    mpe_stage stage;
    const stored_packet *packet;
} block_stage;

/* A core's pipeline between two cycles, under the names that the core has for it. */
typedef struct {
    block_stage execute, route;
    uint32_t pcfetch, last_jump;
    uint8_t delay_slots, jump_kind;
} block_pipeline;

/* One that starts in a jump's slots ends with them, and no link leads to it. */
typedef struct fast_block {
    const void *code;
    uint16_t longest; /* path, in cycles; 0 if the first packet is the stepper's */
    bool is_withdrawn;
    uint8_t mode_count, line_count;
    uint8_t resident_on; /* a bit for each core whose instruction RAM is known to hold the spans */
    uint8_t span_count;
    block_pipeline start;
    block_mode modes[BLOCK_MOST_MODES];
    block_line lines[BLOCK_HEAD_LINES]; /* of the first two packets; the block checks later ones as it gets there */
    const block_span *spans;
    ir_program program;      /* only until its code is made */
    struct fast_block *next; /* in its bucket */
} fast_block;

typedef enum {
    EXIT_ONWARD,    /* another block may go on from here */
    EXIT_ITERATION, /* likewise, once the polling tracker has seen the jump back */
    EXIT_POST,      /* its last packet stores to a bus's register, which has to wait for the rest of the chip */
    EXIT_STATUS,    /* the next packet reads a status word, which may have changed by then */
    EXIT_STEP,      /* the next cycle is the stepper's */
    EXIT_LINE,      /* the next fetch is from `line`, whose key is not there */
    EXIT_ABORT,     /* the packet in the execute stage reaches beyond data RAM, which was not provided for */
} exit_reason;

/* What is known of the core at one way out of a block. The runner fills it in from this, which keeps code small. */
typedef struct {
    uint8_t reason;   /* exit_reason */
    bool is_computed; /* the jump's target, which is in the frame, and from which the runner has to fetch */
    bool has_stored;
    bool has_turned;     /* the slots of a jump back have just ended */
    bool is_simple_poll; /* a whole iteration from the block's start, which takes nothing from the iteration before */
    bool can_link;       /* the next two packets have been fetched, and cannot tell if results land early */
    bool meets_hazard;   /* the next packet can */
    uint8_t post_size, late_count, late_ports;
    uint16_t cycles;
    uint32_t kept, tally;
    uint32_t post_pc;
    const fast_block *sequel; /* a block that starts from here, or NULL */
    block_pipeline pipeline;
    polling_effects effects;
    block_line line;
    uint8_t late_registers[MPE_MOST_LATE_WRITES];
    fast_block *block;
} fast_exit;

static inline uint32_t block_pc(const fast_block *block)
{
    return block->start.execute.stage.pc;
}

static inline bool block_is_resident(const fast_block *block, const mpe_core *core)
{
    return (block->span_count == 0) | (block->resident_on >> core->index & 1);
}

static inline bool block_stages_are_equal(const block_stage *one, const block_stage *other)
{
    return one->stage.pc == other->stage.pc && one->stage.kind == other->stage.kind && one->packet == other->packet;
}

static inline bool block_starts_at(const fast_block *block, const block_pipeline *at)
{
    const block_pipeline *start = &block->start;
    return block_stages_are_equal(&start->execute, &at->execute) && block_stages_are_equal(&start->route, &at->route) &&
           start->pcfetch == at->pcfetch && start->last_jump == at->last_jump &&
           start->delay_slots == at->delay_slots && start->jump_kind == at->jump_kind;
}

/* Whether a packet and the results in flight before it contend for a register or a port. */
static inline bool block_meets_clash(const stored_packet *packet, uint64_t late, uint32_t ports, bool late_write_wins)
{
    return packet->ports_now & ports ||
           (late_write_wins && late && (packet->effects.outputs & late || packet->parts & PART_ACCESS));
}

/* Whether it can tell that they have landed early, as they do in a stall. */
static inline bool block_meets_hazard(const stored_packet *packet, uint64_t late, uint32_t ports, bool late_write_wins)
{
    return packet->effects.inputs & late || block_meets_clash(packet, late, ports, late_write_wins);
}

#endif
