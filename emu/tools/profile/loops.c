#include "emu/tools/profile/loops.h"

SOMETIMES void count_other_length(profiled_loop *loop, uint64_t cycles, uint64_t times)
{
    size_t at = 0;
    for (size_t left = loop->length_count; left; left /= 2)
        at += loop->lengths[at + (left - 1) / 2].cycles < cycles ? (left + 1) / 2 : 0;
    if (at == loop->length_count || loop->lengths[at].cycles != cycles) {
        if (loop->length_count == LOOP_HISTOGRAM_SIZE)
            return;
        memmove(loop->lengths + at + 1, loop->lengths + at, (loop->length_count++ - at) * sizeof *loop->lengths);
        loop->lengths[at] = (iteration_length){cycles, 0};
    }
    loop->lengths[at].iterations += times;
    loop->last_length = at;
}

/* Returns the time of the iteration that has just ended. */
EVERY_CYCLE flow_time count_iteration(const open_loop *open, core_flow *flow)
{
    flow_time iteration = flow_time_since(flow_time_read(&flow->now), open->iteration_began);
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
    if (RARELY(is_first || iteration.cycles < loop->least))
        loop->least = iteration.cycles;
    if (RARELY(iteration.cycles > loop->most))
        loop->most = iteration.cycles;
    if (!is_first && loop->lengths[loop->last_length].cycles == unstalled) {
        loop->lengths[loop->last_length].iterations += times;
        return;
    }
    loop->least_unstalled = is_first || unstalled < loop->least_unstalled ? unstalled : loop->least_unstalled;
    loop->most_unstalled = unstalled > loop->most_unstalled ? unstalled : loop->most_unstalled;
    count_other_length(loop, unstalled, times);
}

EVERY_CYCLE void leave(loop_stack *stack, core_flow *flow)
{
    stack->inner->loop->last_leave = count_iteration(stack->inner, flow);
    stack->count--;
    loops_find_inner(stack, flow->depth);
}

EVERY_CYCLE void leave_those_without(loop_stack *stack, core_flow *flow, uint32_t pc)
{
    while (!loops_inner_holds(stack, pc) && stack->inner)
        leave(stack, flow);
}

EVERY_CYCLE void enter(loop_stack *stack, const core_flow *flow, profiled_loop *loop, flow_time began)
{
    if (stack->count == LOOPS_MOST_OPEN)
        return;
    open_loop *inner = &stack->open[stack->count++];
    *inner = (open_loop){loop, loop->head, flow->depth, began};
    loops_show(stack, inner);
}

/* The iteration which seemed to have left the loop was still going. */
void loops_extend(loop_stack *stack, core_flow *flow, profiled_loop *loop, uint32_t bytes, flow_time began)
{
    loop->head->loop_bytes = bytes;
    loops_find_inner(stack, flow->depth);
    leave_those_without(stack, flow, loop->head->key.pc);
    if (loop->head->frame != flow->serial || stack->head == loop->head)
        return;
    loop->total = flow_time_since(loop->total, loop->last_leave);
    loop->last_leave = (flow_time){0};
    enter(stack, flow, loop, began);
}

void loops_end_any_iteration(open_loop *inner, core_flow *flow)
{
    flow_time iteration = count_iteration(inner, flow);
    count_whole_iterations(inner->loop, iteration, 1);
    if (iteration.cycles < LOOP_SHORT_CYCLES && !(iteration.stalled | iteration.waiting | iteration.in_loops))
        inner->loop->plain[iteration.cycles] = 1;
    inner->iteration_began = flow_time_read(&flow->now);
}

void loops_pass_boundary(loop_stack *stack, core_flow *flow)
{
    leave_those_without(stack, flow, flow->site->key.pc);
    if (stack->head == flow->site)
        loops_end_iteration(stack->inner, flow);
    else if (flow->site->loop_bytes)
        enter(stack, flow, flow->site->loop, flow_time_read(&flow->now));
}

/* Returns their time, with what the loop has taken as its own in `in_loops`. */
EVERY_CYCLE flow_time count_even_iterations(profiled_loop *loop, uint64_t cycles, uint64_t times, bool is_waiting)
{
    flow_time all = {.cycles = times * cycles, .waiting = is_waiting ? times * cycles : 0};
    count_whole_iterations(loop, (flow_time){.cycles = cycles}, times);
    flow_time_add(&loop->total, all);
    all.in_loops = all.cycles - all.waiting;
    loop->own += all.in_loops;
    return all;
}

void loops_repeat(open_loop *inner, core_flow *flow, uint64_t cycles, uint64_t times, bool is_waiting)
{
    flow_time now = flow_time_read(&flow->now);
    flow_time_add(&now, count_even_iterations(inner->loop, cycles, times, is_waiting));
    inner->iteration_began = flow->now = now;
}

void loops_leave_frame(loop_stack *stack, core_flow *flow)
{
    while (stack->inner)
        leave(stack, flow);
}

void loops_add_up(profiled_loop *loop)
{
    for (uint64_t cycles = 0; cycles < LOOP_SHORT_CYCLES; cycles++)
        if (loop->plain[cycles] > 1)
            count_even_iterations(loop, cycles, loop->plain[cycles] - 1, false);
}
