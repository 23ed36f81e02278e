/* Finds loops from the jumps that a core takes backwards, and times their iterations. */
#ifndef EMU_TOOLS_PROFILE_LOOPS_H
#define EMU_TOOLS_PROFILE_LOOPS_H

#include "emu/tools/common/flow.h"

enum { LOOP_HISTOGRAM_SIZE = 64, LOOPS_MOST_OPEN = 256, LOOP_SHORT_CYCLES = 64 };

typedef struct {
    uint64_t cycles, iterations;
} iteration_length;

/* A whole iteration runs from the head back to the head. Interrupts are no part of any iteration. */
typedef struct profiled_loop {
    code_site *head;      /* whose `loop_bytes` reach into the furthest packet that has led back to it */
    flow_time total;      /* of all its iterations, with the loops and calls inside them */
    flow_time last_leave; /* the part of that which its last iteration took, if that left the loop */
    uint64_t own;         /* its working cycles, less those of the loops inside it */
    uint64_t iterations, whole_iterations;
    uint64_t whole_cycles, least, most;
    uint64_t least_unstalled, most_unstalled;
    size_t length_count;
    size_t last_length; /* the index of the one that was last counted */
    iteration_length
        lengths[LOOP_HISTOGRAM_SIZE]; /* of whole iterations without stalls, shortest first; the first so many seen */

    /* By length, the whole iterations with no stall, wait or loop in them. All but the first await loops_add_up. */
    uint64_t plain[LOOP_SHORT_CYCLES];
} profiled_loop;

typedef struct {
    profiled_loop *loop;
    const code_site *head; /* of that */
    size_t frame_depth;
    flow_time iteration_began;
} open_loop;

typedef struct {
    /* The innermost loop, if it is of the frame on top. Otherwise these are NULL, and it seems to hold every address.
     */
    open_loop *inner;
    const code_site *head;
    uint32_t start, bytes;

    size_t count;
    open_loop open[LOOPS_MOST_OPEN];
} loop_stack;

/* For a new frame, and at the start. */
EVERY_CYCLE void loops_hide_all(loop_stack *stack)
{
    stack->inner = NULL;
    stack->head = NULL;
    stack->start = 0;
    stack->bytes = UINT32_MAX;
}

EVERY_CYCLE void loops_show(loop_stack *stack, open_loop *inner)
{
    stack->inner = inner;
    stack->head = inner->head;
    stack->start = inner->head->key.pc;
    stack->bytes = inner->head->loop_bytes;
}

/* The frame on top is now the one at that depth. */
EVERY_CYCLE void loops_find_inner(loop_stack *stack, size_t depth)
{
    if (stack->count && stack->open[stack->count - 1].frame_depth == depth)
        loops_show(stack, &stack->open[stack->count - 1]);
    else
        loops_hide_all(stack);
}

static inline bool loops_inner_holds(const loop_stack *stack, uint32_t pc)
{
    return pc - stack->start < stack->bytes;
}

/*
 * The core has jumped back to a loop's head, from further on than ever before. The head last ran at `began`, and has
 * yet to be told to loops_arrive.
 */
void loops_extend(loop_stack *stack, core_flow *flow, profiled_loop *loop, uint32_t bytes, flow_time began);

/* The core is at the head of a loop, or outside the loop that it was in. */
void loops_pass_boundary(loop_stack *stack, core_flow *flow);

void loops_end_any_iteration(open_loop *inner, core_flow *flow);

/* The core has come round to the head of the innermost loop. */
EVERY_CYCLE void loops_end_iteration(open_loop *inner, core_flow *flow)
{
    flow_time *began = &inner->iteration_began;
    flow_time now = flow_time_read(&flow->now);
    uint64_t cycles = now.cycles - began->cycles;
    if (RARELY(now.stalled != began->stalled || now.waiting != began->waiting || now.in_loops != began->in_loops ||
               cycles >= LOOP_SHORT_CYCLES || !inner->loop->plain[cycles])) {
        loops_end_any_iteration(inner, flow);
        return;
    }
    inner->loop->plain[cycles]++;
    began->cycles = now.cycles;
    began->in_loops = flow->now.in_loops = now.in_loops + cycles;
}

/* For each packet as it reaches the execute stage. */
EVERY_CYCLE void loops_arrive(loop_stack *stack, core_flow *flow, const code_site *site)
{
    if (site == stack->head)
        loops_end_iteration(stack->inner, flow);
    else if (RARELY(site->loop_bytes || !loops_inner_holds(stack, site->key.pc)))
        loops_pass_boundary(stack, flow);
}

/*
 * An iteration of the innermost loop has just begun. It and others, so many in all, each take `cycles` with no stall or
 * loop in them, and the one after them is then under way. They are all work, or else all waiting.
 */
void loops_repeat(open_loop *inner, core_flow *flow, uint64_t cycles, uint64_t times, bool is_waiting);

/* Ends the loops of the frame on top. */
void loops_leave_frame(loop_stack *stack, core_flow *flow);

/* Once the run is over. */
void loops_add_up(profiled_loop *loop);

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
