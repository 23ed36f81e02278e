/* All that translated code reads and writes beside its core. Positions are cycles since the run began. */
#ifndef EMU_FAST_RUNTIME_FRAME_H
#define EMU_FAST_RUNTIME_FRAME_H

#include "emu/fast/runtime/block.h"
#include "emu/fast/runtime/checkpoint.h"
#include "emu/step/run_log.h"

#include <string.h>

enum {
    FRAME_MOST_CYCLES = 2048,                    /* in one run */
    FRAME_SCAN_ENTRIES = 32,                     /* of the trace are searched at once */
    FRAME_EARLY_READ_MARGIN = BLOCK_MOST_CYCLES, /* a run stops at one that is so near its limit */
    FRAME_ENTRIES = 8192,
    FRAME_LINE_SLOTS = 512,
    FRAME_NO_SLOT = FRAME_LINE_SLOTS,  /* always holds key 0 */
    FRAME_TALLY_STALL = 1 << 16,       /* a tally counts instructions, and above them cycles lost to jumps */
    FRAME_SCRATCH = MPE_MOST_RAM + 32, /* spare bytes of data RAM, from which loads of other things are served */
};

/* An entry of the trace is 0, or the offset of a word in data RAM with these. */
enum { TRACE_STORE = 0x8000, TRACE_OFFSET = 0x7ffc, TRACE_SIZE = 3 };

static inline uint32_t trace_size_code(uint32_t bytes)
{
    return bytes == 16 ? 1 : bytes == 8 ? 2 : 3;
}

static inline uint32_t trace_bytes(uint32_t entry)
{
    return 32U >> (entry & TRACE_SIZE);
}

/* The block that was last used at one of the addresses that share this entry. */
typedef struct {
    const void *code;
    uint32_t pc;
    uint16_t slots[BLOCK_HEAD_LINES];
    uint32_t keys[BLOCK_HEAD_LINES];
    const fast_block *block;
} frame_entry;

/* The data cache's current way, for code that checks a tag itself. While it is shut, no check passes. */
typedef struct {
    const uint8_t *tags;
    uint32_t base, offset_mask, line_bits;
    uint32_t tag_bits[2];   /* that have to match, for a load and for a store */
    uint32_t control;       /* from which these were worked out */
    uint32_t way_tag_bytes; /* 0 if blocks cannot use the cache */
} frame_window;

/* Iterations of one loop that blocks recognise by themselves, and leave to be counted together (streak.h). */
typedef struct {
    uint32_t head;        /* odd if there is none */
    uint32_t length, due; /* in instructions: of an iteration, and of the run when this one should end */
    uint32_t length_bits; /* in which an iteration has to end when it is due */
    uint32_t end;         /* the position after the last that has yet to be counted, or 0 */
} frame_streak;

/* What one time round adds to the counters. */
typedef struct {
    uint32_t cycles; /* 0 unless the core is parked */
    uint32_t tally;
    uint32_t waiting, data_stalls;
    uint32_t to_alarm;             /* a known wait brings the next examination nearer */
    const polling_effects *unseen; /* of an iteration that the polling tracker has yet to judge; or NULL */
} parking_period;

/* The registers that others change, and that a run may read nonetheless. */
enum { STATUS_MDMACTL, STATUS_ODMACTL, STATUS_COMMCTL, STATUS_COMMINFO, STATUS_INTSRC, STATUS_WORDS };

/* What a run of blocks took for granted, and how it ended. It starts as zeros. */
typedef struct {
    uint32_t waking_interrupts;        /* that would have been taken */
    uint32_t words_read;               /* a bit for each status word, once the run has ended */
    uint32_t read_until[STATUS_WORDS]; /* the position after the last read of each, or 0 */
    uint32_t latest_stall;             /* the position at which it ended */
    uint32_t early_reads_passed;
    bool has_set_masks, has_stored_tags;
    bool passes_alarm; /* an examination may fall due in it */
    bool is_replay;
    bool met_obstacle;     /* the next cycle is not one for blocks... */
    bool waits_for_status; /* ...or only not yet */
    bool met_bus_register; /* in a store that was not expected to */
    uint32_t missed_load;  /* the address, if the next cycle's load is not in the data cache; or 0 */
    const fast_exit *post; /* if its last cycle stores to a bus */
    parking_period period;
} frame_run;

typedef union {
    uint32_t scalar;
    isa_vector lanes;
} frame_value;

typedef struct fast_frame {
    uint32_t position, limit; /* a block starts only if it cannot pass the limit */
    uint32_t kept;            /* bytes of `old` */
    uint32_t tally;
    uint32_t next_pc, post_address;
    uint32_t ram_bytes;
    uint32_t enough_looks; /* a jump back to a head that has had fewer leaves the block, for waiting_jump_back */
    frame_streak streak;
    frame_window window;
    mpe_core *core;
    uint32_t late[MPE_MOST_LATE_WRITES];
    frame_run run;
    uint64_t start;                  /* a tick */
    uint32_t mdmactl, mdmactl_lasts; /* and the position up to which it probably will */
    uint32_t *status[STATUS_WORDS];
    uint32_t assumed[STATUS_WORDS];
    const uint64_t *lags_until; /* for each dma_bus, a cycle before which no transfer ends */
    aries_chip *chip;
    run_log *log; /* NULL unless an observer follows the run */
    core_checkpoint checkpoint;
    uint32_t line_keys[FRAME_LINE_SLOTS + 1];
    uint16_t trace[FRAME_MOST_CYCLES +
                   TICKS_A_CYCLE * (DMA_LATEST_BEAT + 1)]; /* the use of data RAM in each cycle, and then zeros */
    uint8_t old[FRAME_MOST_CYCLES * 16];                   /* what each store replaced */
    frame_entry entries[FRAME_ENTRIES];
    frame_value values[IR_MOST_NODES];
    logged_words early_reads; /* the positions at which a packet used data RAM and read a result in flight */
    run_log log_room;
} fast_frame;

static inline uint32_t frame_entry_index(uint32_t pc)
{
    return pc / 2 % FRAME_ENTRIES;
}

static inline void frame_clear_trace(fast_frame *frame)
{
    enum { AT_ONCE = 64 }; /* most runs are short, so this saves a call, and a branch that is hard to predict */
    memset(frame->trace, 0, AT_ONCE / 2 * sizeof *frame->trace);
    memset(frame->trace + AT_ONCE / 2, 0, AT_ONCE / 2 * sizeof *frame->trace);
    if (frame->position > AT_ONCE)
        memset(frame->trace + AT_ONCE, 0, (frame->position - AT_ONCE) * sizeof *frame->trace);
    frame->position = 0;
}

/* The instructions of the run so far, which the core has yet to count. */
static inline uint32_t frame_instructions(const fast_frame *frame)
{
    return frame->tally % FRAME_TALLY_STALL;
}

static inline void frame_add_tally(mpe_core *core, uint32_t tally, uint64_t times)
{
    core->counters.instructions += times * (tally % FRAME_TALLY_STALL);
    core->counters.stalls[ARIES_STALL_BRANCH] += times * (tally / FRAME_TALLY_STALL);
}

/* Whether the modes and the first lines are as the block expects. */
static inline bool frame_suits(const fast_frame *frame, const fast_block *block)
{
    for (const block_mode *mode = block->modes; mode < block->modes + block->mode_count; mode++)
        if ((frame->core->r[mode->reg] & mode->bits) != mode->value)
            return false;
    for (const block_line *line = block->lines; line < block->lines + block->line_count; line++)
        if (frame->line_keys[line->slot] != line->key)
            return false;
    return true;
}

static inline bool frame_has_time_for(const fast_frame *frame, const fast_block *block)
{
    return block->longest && frame->position + block->longest <= frame->limit;
}

#endif
