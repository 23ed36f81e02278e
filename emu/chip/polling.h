/*
 * Recognises plain polls, and holds the rest of what waiting.h keeps. An iteration of a loop runs from one backward
 * jump to the next with the same target. It is a plain poll if it stored nothing, counted nothing, and left every
 * register that it depends on as it found it: only the outside world can then make the next one differ. Times are the
 * core's `clock`.
 */
#ifndef EMU_CHIP_POLLING_H
#define EMU_CHIP_POLLING_H

#include "emu/chip/evidence.h"
#include "isa/instruction.h"

enum {
    POLLING_LOOPS = 4,  /* that can be open inside one another */
    POLLING_LEVELS = 3, /* a program and two interrupt handlers */
};

/* What a taken jump means, once its delay slots are over. */
typedef enum { POLLING_ONWARD, POLLING_BACKWARD, POLLING_FROM_INTERRUPT } polling_jump;

/* What a packet, or a stretch of them, does. A set has a bit for each register, then for each flag. */
typedef struct {
    uint64_t inputs; /* read before they were written */
    uint64_t outputs;
    uint64_t work; /* inputs that were stepped by a constant; anything but 0 after a store */
} polling_effects;

/* The packets since the tracker last looked. Once they have done work, nothing else here matters. */
typedef struct {
    polling_effects effects;
    uint32_t start;     /* the low half of the time */
    uint32_t only_loop; /* its head + 1, if work has closed all the loops that the tracker has; or 0 */
} polling_stretch;

typedef struct {
    uint32_t head;
    polling_effects effects;          /* since the head, less the loops above this one */
    uint64_t cycles;                  /* likewise, and not yet counted as waiting */
    uint64_t carried, carried_digest; /* the inputs that the last iteration also wrote, and their values */
} polling_loop;

typedef struct {
    uint32_t count;
    polling_loop loops[POLLING_LOOPS];
} polling_nest;

/* Which loop is being examined, and when one next will be. */
typedef struct {
    bool is_open;
    bool is_running; /* open, and not interrupted */
    bool has_begun;  /* the evidence is of this loop */
    uint32_t head, end, level;
    uint32_t retries;
    uint32_t flush_head; /* of a loop over the cache's tags, which chance passes over for the loop around it */
    uint64_t alarm;      /* in working cycles; known waits bring it nearer */
} polling_agenda;

/* The last iteration of a known wait, for the profiler to read in the cycle that ends it. No part of the state. */
typedef struct {
    uint64_t waiting;       /* the total that it led to */
    uint32_t inner_waiting; /* cycles of it that were counted already */
    known_subject subject;
} polling_latest;

typedef struct {
    uint64_t waiting;
    uint64_t stalls_waited, stalls_noted; /* by DMA: those that are part of `waiting`, and see waiting_note_stalls */
    uint32_t level;
    polling_agenda agenda;
    polling_nest nests[POLLING_LEVELS];
    loop_watch watches[POLLING_LEVELS];
    polling_latest latest;

    /* Only an examination changes these, so the fast engine never has to put them back. */
    known_waits known;
    loop_evidence evidence;
} polling_tracker;

static inline uint64_t polling_set_of(isa_set set)
{
    return set.registers | (uint64_t)set.flags << ISA_FLAG_Z;
}

static inline void polling_drop_examination(polling_agenda *agenda)
{
    agenda->is_open = agenda->is_running = false;
}

/* Adds `later` to the end of `effects`. */
static inline void polling_note(polling_effects *effects, const polling_effects *later)
{
    effects->inputs |= later->inputs & ~effects->outputs;
    effects->work |= later->work & ~effects->outputs;
    effects->outputs |= later->outputs;
}

static inline void polling_begin_stretch(polling_stretch *recent, uint64_t clock, uint32_t only_loop)
{
    *recent = (polling_stretch){.start = (uint32_t)clock, .only_loop = only_loop};
}

polling_effects polling_effects_of(const isa_packet *packet);

/* Forgets the open loops, as the core is to stand still. */
void polling_restart(polling_tracker *tracker, polling_stretch *recent, uint64_t clock);
void polling_enter_interrupt(polling_tracker *tracker, polling_stretch *recent, uint64_t clock);
void polling_leave_interrupt(polling_tracker *tracker, polling_stretch *recent, uint64_t clock);

bool polling_end_idle_stretch(polling_tracker *tracker, polling_stretch *recent, uint32_t head, uint64_t clock,
                              const uint32_t *registers);

/* Returns whether an iteration of a plain poll has ended. */
static inline bool polling_jump_back(polling_tracker *tracker, polling_stretch *recent, uint32_t head, uint64_t clock,
                                     const uint32_t *registers)
{
    if (!recent->effects.work)
        return polling_end_idle_stretch(tracker, recent, head, clock, registers);
    polling_begin_stretch(recent, clock, head + 1);
    return false;
}

static inline void polling_copy_nest(polling_nest *copy, const polling_nest *nest)
{
    copy->count = nest->count;
    for (uint32_t i = 0; i < nest->count; i++)
        copy->loops[i] = nest->loops[i];
}

bool polling_nests_are_equal(const polling_nest *one, const polling_nest *other);

/* Takes in the recent packets, which leaves one form for states that mean the same. */
void polling_catch_up(polling_tracker *tracker, polling_stretch *recent, uint64_t clock);

#endif
