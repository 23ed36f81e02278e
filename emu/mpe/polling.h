/*
 * Tells waiting from working. A turn of a loop runs from one backward jump to the next with the same target. It was
 * spent waiting if it stored nothing, and left every register that it depends on as it found it: only the outside
 * world can then make the next turn differ.
 */
#ifndef EMU_MPE_POLLING_H
#define EMU_MPE_POLLING_H

#include "isa/instruction.h"

enum {
    POLLING_LOOPS = 4,  /* that can be open inside one another */
    POLLING_LEVELS = 3, /* a program and two interrupt handlers */
};

/* What a taken jump means, once its delay slots are over. */
typedef enum { POLLING_ONWARD, POLLING_BACKWARD, POLLING_FROM_INTERRUPT } polling_jump;

/* What a stretch of packets did. A set has a bit for each register, then for each flag. */
typedef struct {
    uint64_t inputs; /* read before they were written */
    uint64_t outputs;
    bool stored;
} polling_effects;

typedef struct {
    uint32_t head;
    polling_effects effects;          /* since the head, less the loops above this one */
    uint64_t cycles;                  /* likewise, and not yet counted as waiting */
    uint64_t carried, carried_digest; /* the inputs that the last turn also wrote, and their values */
} polling_loop;

typedef struct {
    bool declared; /* all is waiting, because the BIOS says so */
    uint32_t count;
    polling_loop loops[POLLING_LOOPS];
} polling_nest;

typedef struct {
    uint64_t waiting;
    polling_effects recent; /* since... */
    uint64_t mark;          /* ...this cycle */
    uint32_t level;
    polling_nest nests[POLLING_LEVELS];
} polling_tracker;

static inline uint64_t polling_set(isa_set set)
{
    return set.registers | (uint64_t)set.flags << ISA_REGISTER_COUNT;
}

static inline void polling_note(polling_effects *effects, uint64_t reads, uint64_t writes)
{
    effects->inputs |= reads & ~effects->outputs;
    effects->outputs |= writes;
}

/* Forgets the open loops, as the core is to stand still. Each `cycles` below is the time. */
void polling_restart(polling_tracker *tracker);
void polling_declare(polling_tracker *tracker, bool waiting, uint64_t cycles);
void polling_jump_back(polling_tracker *tracker, uint32_t head, uint64_t cycles, const uint32_t *registers,
                       uint32_t cc);
void polling_enter_interrupt(polling_tracker *tracker, uint64_t cycles);
void polling_leave_interrupt(polling_tracker *tracker, uint64_t cycles);

#endif
