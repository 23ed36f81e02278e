/* What an examination has seen of a loop so far, as plain data. examination.h says what it is for. */
#ifndef EMU_CHIP_EVIDENCE_H
#define EMU_CHIP_EVIDENCE_H

#include "emu/chip/known_waits.h"
#include "isa/primitives.h"

enum {
    EVIDENCE_REGISTERS = ISA_FLAG_CF1 + 1, /* the first places; flags are among them */
    EVIDENCE_PLACES = EVIDENCE_REGISTERS + 160,
    EVIDENCE_CALLS = 8,
    EVIDENCE_BRANCHES = 16,
};

/* What a value was worked out from. */
enum {
    FROM_LOOP = 1 << 0,    /* something that the loop itself changes in each iteration */
    FROM_STACK = 1 << 1,   /* a word of the stack that the loop never stores to */
    FROM_OUTSIDE = 1 << 2, /* any other such word, a status register, or an answer of the BIOS */
    FROM_DMA = 1 << 3,     /* ...that the loop fetched by DMA */
    FROM_CLOCK = 1 << 4,   /* ...that gives the time */
    FROM_ANYTHING = (1 << 5) - 1,
};

/* A register, a flag, or a word of memory that the loop stores to. */
typedef struct {
    uint32_t address, value; /* of a word */
    uint32_t at_head, step;  /* its value when this iteration began, and what the last one added */
    uint8_t origins, origins_at_head;
    bool is_new;
    bool is_scratch;          /* part of a stack frame or of a DMA command, and so no result */
    bool is_input, is_output; /* read before it was written, and written, in this iteration */
} evidence_place;

typedef struct {
    uint32_t return_address;
    uint32_t last_head; /* of a jump back within this call, or 0 */
    bool has_used_tags, has_tested_time;
} evidence_call;

/* Of one iteration. */
typedef struct {
    uint32_t packets, inner_jumps, inner_repeats;
    uint8_t tested;     /* the origins of the conditions that do not come from the loop */
    bool is_bounded;    /* one that does may end the loop */
    bool can_be_let_go; /* the outside world decides a way out of the loop */
    bool has_moved_on;  /* it loaded from an address that comes from the loop */
    bool has_inner_wait, has_used_tags, has_sent, has_multiplied;
    bool has_just_used_time; /* since the last jump back */
    bool has_converted_time; /* in a loop, such as a division's */
    known_subject subject;
} evidence_iteration;

typedef struct {
    bool is_by_chance, has_worked, has_waited;
    bool goes_round; /* it moves on, but only to look at a few words in turn */
    uint32_t iterations, packets;
    uint32_t moves;
    uint64_t first_digest; /* of what it carried after its first move */
    evidence_iteration now;
    uint32_t depth;
    evidence_call calls[EVIDENCE_CALLS];                /* the first is the loop's own */
    uint32_t branch_count, branches[EVIDENCE_BRANCHES]; /* the conditional jumps that have run in that one */
    uint32_t place_count;
    evidence_place places[EVIDENCE_PLACES];
} loop_evidence;

#endif
