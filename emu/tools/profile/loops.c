#include "emu/tools/profile/loops.h"

EVERY_CYCLE void count_length(profiled_loop *loop, uint64_t cycles, uint64_t times)
{
    size_t at = 0;
    while (at < loop->length_count && loop->lengths[at].cycles < cycles)
        at++;
    if (at == loop->length_count || loop->lengths[at].cycles != cycles) {
        if (loop->length_count == LOOP_HISTOGRAM_SIZE)
            return;
        memmove(loop->lengths + at + 1, loop->lengths + at, (loop->length_count++ - at) * sizeof *loop->lengths);
        loop->lengths[at] = (iteration_length){cycles, 0};
    }
    loop->lengths[at].iterations += times;
}

/* Returns the time of the iteration that has just ended. */
EVERY_CYCLE flow_time count_iteration(const open_loop *open, core_flow *flow)
{
    flow_time iteration = flow_time_since(flow->now, open->iteration_began);
    uint64_t own = iteration.cycles - dma_earlier(iteration.cycles, iteration.waiting + iteration.in_loops);
    flow_time_add(&open->loop->total, iteration);
    open->loop->own += own;
    flow->now.in_loops += own;
    return iteration;
}

EVERY_CYCLE void count_whole_iterations(profiled_loop *loop, flow_time iteration, uint64_t times)
{
    uint64_t unstalled = iteration.cycles - iteration.stalled;
    bool is_first = !loop->whole_iterations;
    loop->whole_iterations += times;
    loop->whole_cycles += times * iteration.cycles;
    if (!iteration.stalled && iteration.cycles == loop->lengths[0].cycles && iteration.cycles == loop->least) {
        loop->lengths[0].iterations += times; /* the usual case, which sets no record */
        return;
    }
    loop->least = is_first || iteration.cycles < loop->least ? iteration.cycles : loop->least;
    loop->most = iteration.cycles > loop->most ? iteration.cycles : loop->most;
    loop->least_unstalled = is_first || unstalled < loop->least_unstalled ? unstalled : loop->least_unstalled;
    loop->most_unstalled = unstalled > loop->most_unstalled ? unstalled : loop->most_unstalled;
    count_length(loop, unstalled, times);
}

static open_loop *innermost(loop_stack *stack, const core_flow *flow)
{
    open_loop *top = stack->count ? &stack->open[stack->count - 1] : NULL;
    return top && top->frame_depth == flow->depth ? top : NULL;
}

static void leave(loop_stack *stack, core_flow *flow)
{
    const open_loop *top = &stack->open[--stack->count];
    top->loop->last_leave = count_iteration(top, flow);
}

static void leave_those_without(loop_stack *stack, core_flow *flow, uint32_t pc)
{
    for (const open_loop *top; (top = innermost(stack, flow)) && !loops_hold(top->loop, pc);)
        leave(stack, flow);
}

static void enter(loop_stack *stack, const core_flow *flow, profiled_loop *loop, flow_time began)
{
    if (stack->count < LOOPS_MOST_OPEN)
        stack->open[stack->count++] = (open_loop){loop, flow->depth, began};
}

/* A jump from further on than any before shows that the iteration which seemed to have left was still going. */
void loops_jump_back(loop_stack *stack, core_flow *flow, loop_head *head, const flow_jump *jump)
{
    profiled_loop *loop = head->loop;
    uint32_t bytes = jump->last->key.pc - loop->head->key.pc + 1;
    if (bytes <= loop->head->loop_bytes)
        return;
    loop->head->loop_bytes = bytes;
    leave_those_without(stack, flow, loop->head->key.pc);
    const open_loop *top = innermost(stack, flow);
    if (loop->head->frame != flow->serial || (top && top->loop == loop))
        return;
    loop->total = flow_time_since(loop->total, loop->last_leave);
    loop->last_leave = (flow_time){0};
    enter(stack, flow, loop, head->began);
}

void loops_pass_boundary(loop_stack *stack, core_flow *flow, loop_head *head)
{
    open_loop *top = innermost(stack, flow);
    if (top && top->loop != head->loop) {
        leave_those_without(stack, flow, flow->site->key.pc);
        top = innermost(stack, flow);
    }
    head->began = flow->now;
    if (!head->loop)
        return;
    if (top && top->loop == head->loop) {
        count_whole_iterations(top->loop, count_iteration(top, flow), 1);
        head->began = top->iteration_began = flow->now;
    } else {
        enter(stack, flow, head->loop, flow->now);
    }
}

flow_time loops_repeat(loop_stack *stack, core_flow *flow, uint64_t times)
{
    open_loop *top = &stack->open[stack->count - 1];
    flow_time one = flow_time_since(flow->now, top->iteration_began);
    flow_time all = {.cycles = times * one.cycles, .waiting = times * one.waiting};
    count_whole_iterations(top->loop, one, times);
    flow_time_add(&top->loop->total, all);
    all.in_loops = all.cycles - dma_earlier(all.cycles, all.waiting);
    top->loop->own += all.in_loops;
    flow_time_add(&top->iteration_began, all);
    flow_time_add(&flow->now, all);
    return all;
}

void loops_leave_frame(loop_stack *stack, core_flow *flow)
{
    while (innermost(stack, flow))
        leave(stack, flow);
}
