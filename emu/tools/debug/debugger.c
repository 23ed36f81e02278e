#include "emu/tools/debug/debugger.h"

#include "emu/tools/debug/travel.h"

static void write_if_new(void *context, aries_stream stream, const char *bytes, size_t size)
{
    debugger *session = context;
    if (debugger_cycle(session) <= session->furthest_cycle)
        return;
    if (session->front_end.write)
        session->front_end.write(session->front_end.context, stream, bytes, size);
    else
        console_write(&session->runner.console, stream, bytes, size);
}

void debugger_forget_past(debugger *session)
{
    moments_forget(&session->history, inspect_chip(session->runner.machine)->frames);
    session->furthest_cycle = debugger_cycle(session);
    moments_keep(&session->history, session->runner.machine, &session->traps.tracker);
    memset(session->knows_stack, 0, sizeof session->knows_stack);
    session->level = session->level < debugger_stack(session, session->mpe)->count ? session->level : 0;
}

const call_stack *debugger_stack(debugger *session, unsigned mpe)
{
    const core_flow *flow = &session->traps.tracker.cores[mpe].flow;
    call_stack *stack = &session->stacks[mpe];
    if (!session->knows_stack[mpe])
        backtrace_of_flow(flow, stack);
    if (!session->knows_stack[mpe] && !stack->count)
        stack->frames[0] = backtrace_innermost(flow->map, mpe, NULL);
    session->knows_stack[mpe] = true;
    return stack;
}

static stop_reason find_reason(debugger *session, bool is_backward)
{
    stop_reason reason = session->was_interrupted ? STOP_PAUSE : STOP_STEP;
    for (const debug_trap *trap = session->traps.all; trap < session->traps.all + session->traps.count; trap++) {
        session->mpe = trap->is_hit ? trap->hit_by : session->mpe;
        reason = trap->is_hit ? STOP_TRAP : reason;
    }
    if (session->runner.stop == RUN_FAULT)
        session->mpe = backtrace_faulted_core(session->runner.machine);
    if (session->runner.stop != RUN_GOING)
        return session->runner.stop == RUN_FAULT ? STOP_FAULT : STOP_END;
    return is_backward && debugger_cycle(session) == session->history.moments[0]->cycle ? STOP_HISTORY_START : reason;
}

static void record_stop(debugger *session, bool is_backward)
{
    session->stop = (debug_stop){.reason = find_reason(session, is_backward),
                                 .cycles = (int64_t)(debugger_cycle(session) - session->last_stop)};
    session->last_stop = debugger_cycle(session);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        uint64_t cycles = mpe_cycles(&inspect_chip(session->runner.machine)->cores[mpe]);
        session->stop.core_cycles[mpe] = (int64_t)(cycles - session->last_core_cycles[mpe]);
        session->last_core_cycles[mpe] = cycles;
        session->knows_stack[mpe] = false;
    }
    session->level = 0;
    session->listed_line = 0;
}

bool debugger_open(debugger *session)
{
    aries_machine *machine = session->runner.machine;
    if (!traps_open(&session->traps, machine))
        return false;
    travel_resume_watching(session);
    session->sources.image = code_map_program(debugger_map(session));
    session->last_stop = debugger_cycle(session);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        session->mpe = mpe_is_running(&inspect_chip(machine)->cores[mpe]) ? mpe : session->mpe;
        session->last_core_cycles[mpe] = mpe_cycles(&inspect_chip(machine)->cores[mpe]);
    }
    aries_set_writer(machine, write_if_new, session);
    debugger_forget_past(session);
    record_stop(session, false);
    return true;
}

void debugger_close(debugger *session)
{
    moments_free(&session->history);
    source_texts_free(&session->sources);
    tracker_close(&session->traps.tracker);
}

void debugger_clear_hits(debugger *session)
{
    for (size_t i = session->traps.count; i-- > 0;)
        if (session->traps.all[i].is_hit && session->traps.all[i].is_temporary)
            traps_remove(&session->traps, &session->traps.all[i]);
    traps_forget_hits(&session->traps);
}

static core_flow *chosen_flow(debugger *session)
{
    return &session->traps.tracker.cores[session->mpe].flow;
}

static void aim_step(debugger *session, debug_motion motion, uint64_t goal, size_t levels)
{
    step_watch *steps = &session->traps.steps;
    const core_flow *flow = chosen_flow(session);
    const image_line *line = flow->site ? flow->site->source.line : NULL;
    steps->mpe = session->mpe;
    steps->by_lines = motion.unit == UNIT_LINES;
    steps->enters = motion.reach == STEP_INTO;
    steps->has_sources = line && source_path(session->sources.image, line->file);
    steps->looks_back = false;
    steps->is_counting = goal;
    steps->points = 0;
    steps->goal = goal;
    bool is_unbounded = !flow->depth || (steps->enters && !steps->by_lines);
    steps->most_depth = is_unbounded ? FLOW_MOST_FRAMES : flow->depth - dma_earlier(levels, flow->depth - 1);
}

static bool go_on(debugger *session, debug_motion motion, size_t levels)
{
    bool counts_points = motion.unit == UNIT_PACKETS || motion.unit == UNIT_LINES;
    uint32_t steps = motion.unit == UNIT_LINES ? motion.count : 1;
    for (bool goes_on = true; goes_on && steps--; levels = 0) {
        aim_step(session, motion, motion.unit == UNIT_LINES ? 1 : counts_points ? motion.count : 0, levels);
        if (!travel_on(session, motion.unit == UNIT_CYCLES ? debugger_cycle(session) + motion.count : ARIES_NO_LIMIT,
                       motion.unit == UNIT_FRAMES ? inspect_chip(session->runner.machine)->frames + motion.count
                                                  : ARIES_NO_LIMIT))
            return false;
        goes_on = session->traps.wants_stop && !traps_have_hit(&session->traps) && !session->was_interrupted;
    }
    return true;
}

static bool go_back(debugger *session, debug_motion motion, size_t levels)
{
    uint64_t cycle = debugger_cycle(session);
    uint64_t frame = inspect_chip(session->runner.machine)->frames;
    session->traps.is_replaying = true;
    aim_step(session, motion, 0, 0);
    if (motion.unit == UNIT_TRAPS)
        return travel_back_to_trap(session);
    if (motion.unit == UNIT_CYCLES)
        return travel_back_to(session, cycle - dma_earlier(cycle - session->history.moments[0]->cycle, motion.count),
                              ARIES_NO_LIMIT);
    if (motion.unit == UNIT_FRAMES)
        return travel_back_to(session, ARIES_NO_LIMIT, frame - dma_earlier(frame, motion.count));
    if (motion.unit == UNIT_PACKETS && motion.reach == STEP_INTO)
        return travel_back_by_packets(session, motion.count);
    for (; motion.count-- && !session->was_interrupted && debugger_cycle(session) > session->history.moments[0]->cycle;
         levels = 0)
        if (!travel_back_by_step(session, levels))
            return false;
    return true;
}

/* How many calls a motion leaves before it starts to count. */
static size_t levels_of(const debugger *session, debug_motion motion)
{
    if (motion.reach == STEP_OUT)
        return session->level + 1;
    return motion.unit == UNIT_LINES && motion.reach == STEP_OVER ? session->level : 0;
}

bool debugger_can_move(debugger *session, debug_motion motion)
{
    if (!motion.is_backward && session->runner.stop != RUN_GOING)
        return true;
    if (motion.is_backward && session->runner.setup.is_writable)
        return fail_with(&session->error, "there is no going back with --writable, since files may have changed");
    if (motion.is_backward && !session->history.moment_count)
        return fail_with(&session->error, "out of memory");
    if (motion.unit == UNIT_LINES && !session->sources.image->line_count)
        return fail_with(&session->error, "the program has no source lines; build it with -g, or step by packets");
    if (!motion.is_backward && (motion.unit == UNIT_PACKETS || motion.unit == UNIT_LINES) &&
        !mpe_is_running(debugger_core(session)))
        return fail_with(&session->error, "MPE %u is halted; choose another, or step by cycles", session->mpe);
    return motion.reach != STEP_OUT || chosen_flow(session)->depth > levels_of(session, motion) ||
           fail_with(&session->error, "no call of this function was seen");
}

bool debugger_move(debugger *session, debug_motion motion)
{
    const c_function *leaving = motion.reach == STEP_OUT ? debugger_frame(session)->source.function : NULL;
    bool can_move = motion.is_backward || session->runner.stop == RUN_GOING;
    if (!debugger_can_move(session, motion))
        return false;
    session->was_interrupted = false;
    traps_forget_hits(&session->traps);
    if (can_move && !(motion.is_backward ? go_back : go_on)(session, motion, levels_of(session, motion)))
        return false;
    record_stop(session, motion.is_backward);
    session->stop.returned_from = session->stop.reason == STOP_STEP && !motion.is_backward ? leaving : NULL;
    return true;
}
