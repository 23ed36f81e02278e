/* Finds loops from the jumps that a core takes backwards, and times their iterations. */
#ifndef EMU_TOOLS_PROFILE_LOOPS_H
#define EMU_TOOLS_PROFILE_LOOPS_H

#include "emu/tools/common/flow.h"

enum { LOOP_HISTOGRAM_SIZE = 64, LOOPS_MOST_OPEN = 256 };

typedef struct {
    uint64_t cycles, iterations;
} iteration_length;

/* A whole iteration runs from the head back to the head. Interrupts are no part of any iteration. */
typedef struct {
    code_site *head; /* whose `loop_bytes` reach into the furthest packet that has led back to it */
    uint64_t iterations, whole_iterations;
    flow_time total;      /* of all its iterations, with the loops and calls inside them */
    flow_time last_leave; /* the part of that which its last iteration took, if that left the loop */
    uint64_t own;         /* its working cycles, less those of the loops inside it */
    uint64_t whole_cycles, least, most;
    uint64_t least_unstalled, most_unstalled;
    size_t length_count;
    iteration_length
        lengths[LOOP_HISTOGRAM_SIZE]; /* of whole iterations without stalls, shortest first; the first so many seen */
} profiled_loop;

/* Kept for every packet, since any may iteration out to head a loop. */
typedef struct {
    flow_time began;
    profiled_loop *loop;
} loop_head;

typedef struct {
    profiled_loop *loop;
    size_t frame_depth;
    flow_time iteration_began;
} open_loop;

typedef struct {
    size_t count;
    open_loop open[LOOPS_MOST_OPEN];
} loop_stack;

/* The core has jumped back to `loop`'s head, which has yet to be told to loops_arrive. */
void loops_jump_back(loop_stack *stack, core_flow *flow, loop_head *head, const flow_jump *jump);

static inline bool loops_hold(const profiled_loop *loop, uint32_t pc)
{
    return pc - loop->head->key.pc < loop->head->loop_bytes;
}

/* The core is at a loop's head, or outside the loop that it was in. */
void loops_pass_boundary(loop_stack *stack, core_flow *flow, loop_head *head);

/* The cycles go apart, since one wide load of what has just been stored in a narrow one would hold up the host. */
EVERY_CYCLE void loops_note_time(loop_head *head, const core_flow *flow)
{
    head->began.cycles = *(const volatile uint64_t *)&flow->now.cycles;
    head->began.stalled = flow->now.stalled;
    head->began.waiting = flow->now.waiting;
    head->began.in_loops = flow->now.in_loops;
}

/* For each packet as it reaches the execute stage. */
EVERY_CYCLE void loops_arrive(loop_stack *stack, core_flow *flow, loop_head *head)
{
    const open_loop *top = stack->open + stack->count;
    if (RARELY(head->loop ||
               (stack->count && top[-1].frame_depth == flow->depth && !loops_hold(top[-1].loop, flow->site->key.pc))))
        loops_pass_boundary(stack, flow, head);
    else
        loops_note_time(head, flow);
}

/*
 * The iteration under way, of the innermost loop, is about to end without a stall or another loop in it. So many more
 * just like it come first. Returns the time that they add.
 */
flow_time loops_repeat(loop_stack *stack, core_flow *flow, uint64_t times);

/* Ends the loops of the frame on top. */
void loops_leave_frame(loop_stack *stack, core_flow *flow);

static inline uint64_t loops_working(const profiled_loop *loop)
{
    return loop->total.cycles - dma_earlier(loop->total.waiting, loop->total.cycles);
}

static inline uint64_t loops_own(const profiled_loop *loop)
{
    return loop->own;
}

static inline flow_time flow_time_since(flow_time now, flow_time then)
{
    return (flow_time){now.cycles - then.cycles, now.stalled - then.stalled, now.waiting - then.waiting,
                       now.in_loops - then.in_loops};
}

static inline void flow_time_add(flow_time *sum, flow_time part)
{
    *sum = (flow_time){sum->cycles + part.cycles, sum->stalled + part.stalled, sum->waiting + part.waiting,
                       sum->in_loops + part.in_loops};
}

#endif
