#include "emu/tools/debug/debugger.h"

#include <stdlib.h>

static void write_if_new(void *context, aries_stream stream, const char *bytes, size_t size)
{
    debugger *session = context;
    if (debugger_cycle(session) > session->furthest_cycle)
        console_write(&session->runner.console, stream, bytes, size);
}

static void drop_moment(debugger *session, size_t index)
{
    free(session->moments[index]->state);
    free(session->moments[index]);
    for (session->moment_count--; index < session->moment_count; index++)
        session->moments[index] = session->moments[index + 1];
}

/* The one whose loss leaves the smallest gap for its age. */
static size_t least_needed(const debugger *session)
{
    size_t best = 1;
    double best_gap = 0;
    for (size_t i = 1; i + 1 < session->moment_count; i++) {
        double gap = (double)(session->moments[i + 1]->cycle - session->moments[i - 1]->cycle) /
                     (double)(debugger_cycle(session) - session->moments[i]->cycle);
        if (i == 1 || gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    return best;
}

/* Without memory for one, going back only takes longer. */
static void keep_moment(debugger *session)
{
    if (session->moment_count == DEBUGGER_MOST_MOMENTS)
        drop_moment(session, least_needed(session));
    past_moment *moment = malloc(sizeof *moment);
    aries_error error;
    if (!moment || !aries_save_state(session->runner.machine, &moment->state, &moment->state_size, &error)) {
        free(moment);
        return;
    }
    moment->cycle = debugger_cycle(session);
    moment->frame = inspect_chip(session->runner.machine)->frames;
    memcpy(moment->cores, session->traps.tracker.cores, sizeof moment->cores);
    moment->origins = debugger_map(session)->local;
    session->moments[session->moment_count++] = moment;
}

static bool return_to(debugger *session, const past_moment *moment)
{
    if (!runner_restore(&session->runner, moment->state, moment->state_size, &session->error))
        return false;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        tracked_core *core = &session->traps.tracker.cores[mpe];
        uint64_t serials = core->flow.serials;
        *core = moment->cores[mpe];
        core->flow.serials = serials;
    }
    debugger_map(session)->local = moment->origins;
    traps_prepare(&session->traps);
    return true;
}

void debugger_forget_past(debugger *session)
{
    while (session->moment_count)
        drop_moment(session, session->moment_count - 1);
    session->furthest_cycle = debugger_cycle(session);
    keep_moment(session);
}

bool debugger_open(debugger *session)
{
    aries_machine *machine = session->runner.machine;
    if (!traps_open(&session->traps, machine))
        return false;
    session->last_stop = debugger_cycle(session);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        session->mpe = mpe_is_running(&inspect_chip(machine)->cores[mpe]) ? mpe : session->mpe;
        session->last_core_cycles[mpe] = mpe_cycles(&inspect_chip(machine)->cores[mpe]);
    }
    aries_set_writer(machine, write_if_new, session);
    debugger_forget_past(session);
    return true;
}

void debugger_close(debugger *session)
{
    while (session->moment_count)
        drop_moment(session, session->moment_count - 1);
    tracker_close(&session->traps.tracker);
}

/* Until a cycle, a frame, a packet goal or a trap. Ctrl-C stops it if it is going somewhere new. */
static void run(debugger *session, uint64_t cycle, uint64_t frame, bool is_armed)
{
    program_runner *runner = &session->runner;
    const aries_chip *chip = inspect_chip(runner->machine);
    session->traps.is_armed = is_armed;
    session->traps.mpe = session->mpe;
    runner->pause_cycle = cycle;
    traps_prepare(&session->traps);
    while (!session->traps.wants_stop && debugger_cycle(session) < cycle && chip->frames < frame) {
        bool is_new = debugger_cycle(session) >= session->furthest_cycle;
        session->was_interrupted |= runner_take_interrupt();
        if ((session->was_interrupted && is_new) || !runner_is_going(runner))
            break;
        uint64_t frames = chip->frames;
        runner_run_frame(runner, (pad_state){0});
        if (chip->frames != frames &&
            (!session->moment_count || debugger_cycle(session) > session->moments[session->moment_count - 1]->cycle))
            keep_moment(session);
        if (debugger_cycle(session) > session->furthest_cycle)
            session->furthest_cycle = debugger_cycle(session);
    }
    runner_is_going(runner);
}

static void aim_at_packet(debugger *session, uint64_t count, size_t most_depth)
{
    session->traps.packets = 0;
    session->traps.packet_goal = count;
    session->traps.most_depth = most_depth;
}

void debugger_go_on(debugger *session, step_unit unit, uint64_t count, size_t most_depth)
{
    session->traps.is_replaying = false;
    aim_at_packet(session, unit == UNIT_PACKETS ? count : 0, most_depth);
    run(session, unit == UNIT_CYCLES ? debugger_cycle(session) + count : ARIES_NO_LIMIT,
        unit == UNIT_FRAMES ? inspect_chip(session->runner.machine)->frames + count : ARIES_NO_LIMIT, true);
}

/* Counts the packets or traps after a moment, up to a cycle, and stops at number `wanted` if that is not 0. */
static uint64_t replay(debugger *session, step_unit unit, uint64_t cycle, uint64_t wanted)
{
    aim_at_packet(session, unit == UNIT_PACKETS ? wanted : 0, FLOW_MOST_FRAMES);
    uint64_t stops = 0;
    do {
        run(session, cycle, ARIES_NO_LIMIT, unit == UNIT_TRAPS);
        stops += session->traps.wants_stop;
    } while (unit == UNIT_TRAPS && session->traps.wants_stop && stops != wanted);
    return unit == UNIT_PACKETS ? session->traps.packets : stops;
}

/* Searches the stretches between moments, latest first. */
static bool search_back(debugger *session, step_unit unit, uint64_t count)
{
    uint64_t end = debugger_cycle(session) - 1;
    for (size_t index = session->moment_count; index-- > 0;) {
        const past_moment *moment = session->moments[index];
        if (moment->cycle >= end || end == UINT64_MAX)
            continue;
        if (!return_to(session, moment))
            return false;
        uint64_t found = replay(session, unit, end, 0);
        if (found >= count)
            return return_to(session, moment) && replay(session, unit, end, found - count + 1);
        count -= found;
        end = moment->cycle;
    }
    return return_to(session, session->moments[0]);
}

bool debugger_go_back(debugger *session, step_unit unit, uint64_t count)
{
    if (session->runner.setup.is_writable)
        return fail_with(&session->error, "there is no going back with --writable, since files may have changed");
    if (!session->moment_count)
        return fail_with(&session->error, "out of memory");
    session->traps.is_replaying = true;
    if (unit == UNIT_PACKETS || unit == UNIT_TRAPS)
        return search_back(session, unit, count);
    uint64_t now = unit == UNIT_CYCLES ? debugger_cycle(session) : inspect_chip(session->runner.machine)->frames;
    uint64_t goal = now - dma_earlier(now, count);
    size_t index = session->moment_count - 1;
    while (index && (unit == UNIT_CYCLES ? session->moments[index]->cycle : session->moments[index]->frame) > goal)
        index--;
    if (!return_to(session, session->moments[index]))
        return false;
    aim_at_packet(session, 0, 0);
    run(session, unit == UNIT_CYCLES ? goal : ARIES_NO_LIMIT, unit == UNIT_FRAMES ? goal : ARIES_NO_LIMIT, false);
    return true;
}
