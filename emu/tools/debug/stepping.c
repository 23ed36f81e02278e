#include "emu/tools/debug/stepping.h"

#include "emu/tools/common/source_text.h"

static void fold(step_watch *steps, const core_flow *flow, size_t depth)
{
    if (steps->enters && flow->frames[depth - 1].kind != FRAME_INTERRUPT && steps->latest[depth])
        steps->latest[depth - 1] = steps->latest[depth];
    steps->latest[depth] = 0;
}

static void on_leaving(void *context, core_flow *flow)
{
    step_watch *steps = context;
    if (flow->mpe != steps->mpe)
        return;
    fold(steps, flow, flow->depth);
    steps->least_depth = dma_earlier(steps->least_depth, flow->depth - 1);
}

static void on_entered(void *context, core_flow *flow)
{
    (void)context, (void)flow;
}

static void on_jumped_back(void *context, core_flow *flow, code_site *head, const flow_jump *jump)
{
    (void)context, (void)flow, (void)head, (void)jump;
}

const flow_listener *stepping_listener(step_watch *steps)
{
    steps->listener = (flow_listener){steps, on_entered, on_leaving, on_jumped_back, NULL};
    return &steps->listener;
}

uint64_t stepping_latest(step_watch *steps, const core_flow *flow, size_t depth)
{
    for (size_t deeper = flow->depth; deeper > depth; deeper--)
        fold(steps, flow, deeper);
    uint64_t latest = 0;
    for (size_t each = 0; each <= depth && each <= flow->depth; each++)
        latest = steps->latest[each] > latest ? steps->latest[each] : latest;
    return latest;
}

/* The prologue has the line of the opening brace, and so has whatever an optimiser moved down from there. */
static bool is_set_up(const code_site *site)
{
    const c_function *function = site->source.function;
    return function && site->place.address != function->body &&
           (site->place.address < function->body || site->source.line->line == function->line);
}

/* As in GDB, coming into the middle of a line is not a start, and nor is going round a loop within one. */
static bool starts_line(core_flow *flow)
{
    const image_line *line = flow->site->source.line;
    const image_line *last = flow_top(flow)->line;
    if (!line || line == last || is_set_up(flow->site))
        return false;
    flow_top(flow)->line = line;
    return flow->site->place.address == line->address &&
           !(last && last->line == line->line && last->file == line->file);
}

static bool can_be_shown(const step_watch *steps, const core_flow *flow)
{
    return !steps->has_sources || source_path(code_map_program(flow->map), flow->site->source.line->file);
}

static bool is_in_new_handler(const step_watch *steps, const core_flow *flow)
{
    for (size_t depth = steps->most_depth; depth < flow->depth; depth++)
        if (flow->frames[depth].kind == FRAME_INTERRUPT)
            return true;
    return false;
}

/* A return into code without lines ends the step too, since it might never come to one. */
static bool ends_line_step(step_watch *steps, const core_flow *flow, bool is_start)
{
    bool has_returned = flow->depth < steps->most_depth;
    steps->most_depth = dma_earlier(steps->most_depth, flow->depth);
    if (flow->depth == steps->most_depth)
        return is_start || (has_returned && !flow->site->source.line && !flow->site->place.is_bios);
    return is_start && steps->enters && can_be_shown(steps, flow) && !is_in_new_handler(steps, flow);
}

bool stepping_reach(step_watch *steps, core_flow *flow)
{
    bool is_start = starts_line(flow);
    if (flow->mpe != steps->mpe || !steps->is_counting)
        return false;
    bool is_point = steps->looks_back ? !steps->by_lines || (is_start && can_be_shown(steps, flow))
                    : steps->by_lines ? ends_line_step(steps, flow, is_start)
                                      : flow->depth <= steps->most_depth;
    if (is_point)
        steps->latest[flow->depth] = ++steps->points;
    return is_point && steps->points == steps->goal;
}
