#include "emu/tools/debug/travel.h"

#include "emu/tools/debug/marks.h"

enum { FIELD_CYCLES = 900900, FRAMES_BETWEEN_FAST_MOMENTS = 120 };

static const aries_chip *chip_of(const debugger *session)
{
    return inspect_chip(session->runner.machine);
}

static void set_watching(debugger *session, bool is_watching)
{
    session->is_watching = is_watching;
    inspect_watch(session->runner.machine, is_watching ? &session->traps.tracker.observer : NULL);
}

void travel_resume_watching(debugger *session)
{
    code_map_recognise(debugger_map(session));
    for (tracked_core *core = session->traps.tracker.cores; core < session->traps.tracker.cores + ARIES_CORES; core++) {
        memset(core->queues, 0, sizeof core->queues);
        backtrace_resume_flow(&core->flow);
        flow_look_ahead(&core->flow);
    }
    set_watching(session, true);
}

static bool return_to(debugger *session, const past_moment *moment)
{
    if (!runner_restore(&session->runner, moment->state, moment->state_size, &session->error))
        return false;
    for (unsigned mpe = 0; moment->was_watched && mpe < ARIES_CORES; mpe++) {
        tracked_core *core = &session->traps.tracker.cores[mpe];
        uint64_t serials = core->flow.serials;
        *core = moment->cores[mpe];
        core->flow.serials = serials;
    }
    debugger_map(session)->local = moment->origins;
    set_watching(session, moment->was_watched);
    return true;
}

static void run_frame(debugger *session)
{
    uint64_t frame = chip_of(session)->frames;
    if (session->display.take_pads && frame >= session->history.played_frames) {
        pad_state pads[PAD_SLOTS];
        session->display.take_pads(session->display.context, pads);
        if (!moments_add_pads(&session->history, frame, pads))
            session->runner.stop = RUN_QUIT;
    }
    const pad_state *pads = moments_pads(&session->history, frame);
    if (pads)
        runner_play_frame(&session->runner, pads);
    else
        runner_run_frame(&session->runner, (pad_state){0});
    if (debugger_cycle(session) > session->furthest_cycle)
        session->furthest_cycle = debugger_cycle(session);
}

static void look_for_interruption(debugger *session)
{
    session->was_interrupted |= runner_take_interrupt();
    if (session->front_end.wants_pause && session->front_end.wants_pause(session->front_end.context))
        session->was_interrupted = true;
}

static void end_frame(debugger *session)
{
    moment_list *history = &session->history;
    uint64_t last = history->moment_count ? moments_before(history, debugger_cycle(session), ARIES_NO_LIMIT)->frame : 0;
    if (!session->traps.is_replaying && session->display.show_frame &&
        !session->display.show_frame(session->display.context))
        session->was_interrupted = true;
    if (session->is_watching ? !session->traps.is_replaying
                             : chip_of(session)->frames - last >= FRAMES_BETWEEN_FAST_MOMENTS)
        moments_keep(history, session->runner.machine, session->is_watching ? &session->traps.tracker : NULL);
    look_for_interruption(session);
}

/* Until a cycle, a frame, a goal or a trap. A replay is never cut short, so that it ends where it was meant to. */
static void run(debugger *session, uint64_t cycle, uint64_t frame, bool is_armed, bool is_watched)
{
    program_runner *runner = &session->runner;
    trap_set *traps = &session->traps;
    aries_listener *listen = runner->listen;
    packet_marks marks = {0};
    if (is_watched && !session->is_watching)
        travel_resume_watching(session);
    set_watching(session, is_watched);
    traps->is_armed = is_armed;
    traps_prepare(traps);
    if (!is_watched)
        marks_begin(&marks, traps);
    runner->pause_cycle = cycle;
    runner->listen = traps->is_replaying ? NULL : listen;
    while (!traps->wants_stop && debugger_cycle(session) < cycle && chip_of(session)->frames < frame) {
        session->was_interrupted |= runner_take_interrupt();
        if ((session->was_interrupted && !traps->is_replaying) || !runner_is_going(runner))
            break;
        uint64_t frames = chip_of(session)->frames;
        run_frame(session);
        marks_look(&marks);
        if (chip_of(session)->frames != frames)
            end_frame(session);
    }
    marks_end(&marks);
    runner->listen = listen;
    session->was_interrupted |= runner_take_interrupt();
    runner_is_going(runner);
}

static void stop_counting(debugger *session)
{
    session->traps.steps.is_counting = false;
}

/* Goes to a watched moment that is before `end`, and not long before it. NULL on failure. */
static const past_moment *return_to_before(debugger *session, uint64_t end)
{
    const past_moment *moment = moments_before(&session->history, end - 1, ARIES_NO_LIMIT);
    stop_counting(session);
    if (!return_to(session, moment))
        return NULL;
    if (end - moment->cycle > 2 * FIELD_CYCLES) {
        run(session, end - FIELD_CYCLES, ARIES_NO_LIMIT, false, false);
        travel_resume_watching(session);
        moments_keep(&session->history, session->runner.machine, &session->traps.tracker);
        return moments_before(&session->history, debugger_cycle(session), ARIES_NO_LIMIT);
    }
    if (!session->is_watching)
        travel_resume_watching(session);
    return moment;
}

/* Runs the stretch before a cycle again under watch, unless that would write the guest's files a second time. */
static bool catch_up(debugger *session, uint64_t cycle)
{
    if (session->is_watching)
        return true;
    if (session->runner.setup.is_writable || session->runner.stop == RUN_QUIT || !session->history.moment_count ||
        cycle == session->history.moments[0]->cycle) {
        travel_resume_watching(session);
        return true;
    }
    sound_tap *tap = inspect_sound_tap(session->runner.machine);
    sound_tap heard = *tap;
    double repeated_seconds = session->runner.repeated_seconds;
    tap->listener = NULL;
    session->traps.is_replaying = true;
    bool has_returned = return_to_before(session, cycle);
    if (has_returned)
        run(session, cycle, ARIES_NO_LIMIT, false, true);
    *tap = heard;
    session->runner.repeated_seconds = repeated_seconds;
    return has_returned;
}

/* A core at 108 MHz may have run a marked packet by the end of the bus cycle, which is too late for its condition. */
static bool can_use_marks(const debugger *session)
{
    return chip_of(session)->model != ARIES_CHIP_3;
}

static bool can_run_fast(const debugger *session)
{
    return !session->traps.steps.is_counting && !traps_need_watching(&session->traps) &&
           (can_use_marks(session) || !session->traps.count);
}

static bool has_stopped(const debugger *session)
{
    return session->traps.wants_stop || session->was_interrupted || session->runner.stop != RUN_GOING;
}

/* At the call that the stepping core's frame at `level` has made, or at its return. False if that is not known. */
static bool set_waypoint(debugger *session, size_t level, bool is_at_return)
{
    trap_set *traps = &session->traps;
    backtrace_of_flow(&traps->tracker.cores[traps->steps.mpe].flow, &traps->scratch);
    const unwound_call *call = level && level < traps->scratch.count ? &traps->scratch.frames[level].call : NULL;
    if (!call || !can_use_marks(session) || !call->is_caller || !call->r[CALLERS_C_STACK].held || !call->r[ISA_SP].held)
        return false;
    traps->waypoint = (call_waypoint){true,
                                      false,
                                      traps->steps.mpe,
                                      is_at_return ? call->resumes_at : call->pc,
                                      call->r[CALLERS_C_STACK].value,
                                      call->r[ISA_SP].value};
    return true;
}

/* If a step is within a call that it has no need to watch, runs to the cycle before that call's return, or to a stop.
 */
static bool pass_over_call(debugger *session)
{
    trap_set *traps = &session->traps;
    const core_flow *flow = &traps->tracker.cores[traps->steps.mpe].flow;
    if (traps->steps.enters || flow->depth <= traps->steps.most_depth || !flow->is_held || traps_need_watching(traps) ||
        session->runner.setup.is_writable || !session->history.moment_count ||
        !set_waypoint(session, flow->depth - traps->steps.most_depth, true))
        return true;
    run(session, ARIES_NO_LIMIT, ARIES_NO_LIMIT, true, false);
    bool has_returned = traps->waypoint.is_reached && !traps_have_hit(traps) && session->runner.stop == RUN_GOING;
    bool wants_stop = traps->wants_stop;
    traps->waypoint = (call_waypoint){0};
    if (!catch_up(session, debugger_cycle(session) - has_returned))
        return false;
    traps->wants_stop = wants_stop && !has_returned;
    traps->is_replaying = false;
    traps->steps.is_counting = true;
    traps->steps.most_depth = flow->depth - (flow->depth > 1);
    return true;
}

static bool step_on(debugger *session)
{
    do {
        run(session, debugger_cycle(session) + FIELD_CYCLES, ARIES_NO_LIMIT, true, true);
        if (!has_stopped(session) && !pass_over_call(session))
            return false;
    } while (!has_stopped(session));
    return true;
}

/* The first field is watched, so a stop that comes soon has a recorded stack, and costs no replay. */
bool travel_on(debugger *session, uint64_t cycle, uint64_t frame)
{
    uint64_t soon = debugger_cycle(session) + FIELD_CYCLES;
    bool is_far = can_run_fast(session) && cycle > soon + FIELD_CYCLES && frame - chip_of(session)->frames > 2;
    session->traps.is_replaying = false;
    if (session->traps.steps.is_counting)
        return step_on(session);
    run(session, is_far ? soon : cycle, frame, true, true);
    if (!is_far || has_stopped(session))
        return true;
    run(session, cycle, frame, true, false);
    return catch_up(session, debugger_cycle(session));
}

bool travel_back_to(debugger *session, uint64_t cycle, uint64_t frame)
{
    /* A moment within the frame is after its start. */
    const past_moment *moment =
        moments_before(&session->history, cycle, frame == ARIES_NO_LIMIT || !frame ? frame : frame - 1);
    moment = frame ? moment : session->history.moments[0];
    stop_counting(session);
    if (!return_to(session, moment))
        return false;
    bool is_near = cycle - moment->cycle <= 2 * FIELD_CYCLES || frame - moment->frame <= 2;
    run(session, cycle, frame, false, is_near);
    return catch_up(session, debugger_cycle(session));
}

static bool return_to_start(debugger *session)
{
    traps_forget_hits(&session->traps);
    return return_to(session, session->history.moments[0]);
}

/* The cycle of the last hit up to `end`, or 0. It is the waypoint's, if that is set. */
static uint64_t find_last_hit(debugger *session, uint64_t end)
{
    uint64_t last = 0;
    bool is_armed = !session->traps.waypoint.is_set;
    bool is_watched = is_armed && (!can_run_fast(session) || end - debugger_cycle(session) <= 2 * FIELD_CYCLES);
    do {
        traps_forget_hits(&session->traps);
        run(session, end, ARIES_NO_LIMIT, is_armed, is_watched);
        last = session->traps.wants_stop ? debugger_cycle(session) : last;
    } while (session->traps.wants_stop);
    return last;
}

static bool return_to_hit(debugger *session, uint64_t cycle)
{
    if (!return_to_before(session, cycle))
        return false;
    do {
        traps_forget_hits(&session->traps);
        run(session, cycle, ARIES_NO_LIMIT, true, true);
    } while (session->traps.wants_stop && debugger_cycle(session) < cycle);
    return true;
}

/* The stretches between moments are searched latest first. An interruption stops where the search has got to. */
bool travel_back_to_trap(debugger *session)
{
    stop_counting(session);
    for (uint64_t end = debugger_cycle(session) - (debugger_cycle(session) > 0);
         end > session->history.moments[0]->cycle;) {
        const past_moment *moment = moments_before(&session->history, end - 1, ARIES_NO_LIMIT);
        if (session->was_interrupted)
            return travel_back_to(session, end, ARIES_NO_LIMIT);
        if (!(can_run_fast(session) ? return_to(session, moment) : return_to_before(session, end) != NULL))
            return false;
        uint64_t start = debugger_cycle(session);
        uint64_t hit = find_last_hit(session, end);
        if (hit)
            return return_to_hit(session, hit);
        end = start;
    }
    return return_to_start(session);
}

static void count_points(debugger *session, uint64_t goal, uint64_t end)
{
    step_watch *steps = &session->traps.steps;
    steps->looks_back = steps->is_counting = true;
    steps->points = 0;
    steps->goal = goal;
    steps->least_depth = session->traps.tracker.cores[steps->mpe].flow.depth;
    memset(steps->latest, 0, sizeof steps->latest);
    run(session, end, ARIES_NO_LIMIT, false, true);
}

static bool return_to_point(debugger *session, uint64_t point, uint64_t end)
{
    if (!return_to_before(session, end))
        return false;
    count_points(session, point, end);
    return true;
}

bool travel_back_by_packets(debugger *session, uint64_t count)
{
    for (uint64_t end = debugger_cycle(session) - (debugger_cycle(session) > 0);
         end > session->history.moments[0]->cycle;) {
        if (session->was_interrupted)
            return travel_back_to(session, end, ARIES_NO_LIMIT);
        if (!return_to_before(session, end))
            return false;
        uint64_t start = debugger_cycle(session);
        count_points(session, 0, end);
        uint64_t found = session->traps.steps.points;
        if (found >= count)
            return return_to_point(session, found - count + 1, end);
        count -= found;
        end = start;
    }
    return return_to_start(session);
}

/* Moves `end` back to the call that the frame `levels` out is making there, and `levels` with it, if that is known. */
static bool pass_back_over_call(debugger *session, uint64_t *end, size_t *levels)
{
    const past_moment *start = moments_before(&session->history, *end, ARIES_NO_LIMIT);
    if (!*levels || start->cycle != *end || !start->was_watched)
        return true;
    if (!return_to(session, start))
        return false;
    if (!session->traps.tracker.cores[session->traps.steps.mpe].flow.is_held || !set_waypoint(session, *levels, false))
        return true;
    bool is_loaded = true;
    for (uint64_t until = *end;
         is_loaded && *levels && until > session->history.moments[0]->cycle && !session->was_interrupted;) {
        is_loaded = return_to(session, moments_before(&session->history, until - 1, ARIES_NO_LIMIT));
        uint64_t from = debugger_cycle(session);
        uint64_t call = is_loaded ? find_last_hit(session, until) : 0;
        *end = call ? call : *end;
        *levels = call ? 0 : *levels;
        until = from;
    }
    session->traps.waypoint = (call_waypoint){0};
    return is_loaded;
}

/* Depths are compared only within one stretch, since the stack at its start may have been inferred. */
bool travel_back_by_step(debugger *session, size_t levels)
{
    step_watch *steps = &session->traps.steps;
    const core_flow *flow = &session->traps.tracker.cores[steps->mpe].flow;
    uint64_t now = debugger_cycle(session);
    for (uint64_t end = now; end > session->history.moments[0]->cycle;) {
        if (session->was_interrupted)
            return travel_back_to(session, end, ARIES_NO_LIMIT);
        if (!return_to_before(session, end))
            return false;
        uint64_t start = debugger_cycle(session);
        size_t first_depth = flow->depth;
        count_points(session, 0, end - (end == now));
        stop_counting(session);
        run(session, end, ARIES_NO_LIMIT, false, true);
        size_t depth = flow->depth - dma_earlier(levels, flow->depth);
        uint64_t point = stepping_latest(steps, flow, depth);
        if (point)
            return return_to_point(session, point, end);
        levels = first_depth - dma_earlier(dma_earlier(depth, steps->least_depth), first_depth);
        end = start;
        if (!steps->enters && !pass_back_over_call(session, &end, &levels))
            return false;
    }
    return return_to_start(session);
}
