#include "emu/mpe/waiting.h"

#include "emu/mpe/verdict.h"

/* A flush spends fewer instructions than this on each line. */
enum { LINE_INSTRUCTIONS = 96 };

/* The cycles are taken from the plain polls that are open too, so that none is counted twice. */
static void count_wait(polling_tracker *tracker, const known_wait *wait, watch_time duration)
{
    polling_nest *nest = &tracker->nests[tracker->level];
    uint32_t cycles = (int32_t)duration.working > 0 ? duration.working : 0;
    uint32_t stalls = wait->subject.reads_by_dma && (int32_t)duration.stalls > 0 ? duration.stalls : 0;
    tracker->waiting += (uint64_t)cycles + stalls;
    tracker->stalls_waited += stalls;
    tracker->agenda.alarm -= cycles;
    tracker->latest = (polling_latest){tracker->waiting, duration.clock - cycles, wait->subject};
    for (uint32_t i = 0; i < nest->count; i++)
        nest->loops[i].cycles = 0;
}

static bool is_flush(const watched_loop *loop, uint32_t length)
{
    return loop->has_used_tags && length <= LINE_INSTRUCTIONS;
}

static void end_iteration(mpe_core *core, uint32_t head, watch_time now, bool is_plain)
{
    polling_tracker *tracker = &core->polling;
    loop_watch *watch = waiting_watch(core);
    const watched_loop *loop = watch_find(watch, head);
    watch_time duration = loop ? watch_age(watch, loop, now) : (watch_time){0};
    bool is_examined = tracker->agenda.is_running && tracker->agenda.head == head;
    if (is_examined && (is_plain || !loop || tracker->evidence.depth))
        verdict_close(core, false);
    else if (is_examined)
        verdict_end_iteration(core, loop, duration.instructions);

    const known_wait *wait = loop && !is_plain ? known_find(&tracker->known, head, duration.instructions) : NULL;
    bool has_flushed = loop && is_flush(loop, duration.instructions);
    if (wait)
        count_wait(tracker, wait, duration);
    if (loop && (is_plain || wait || has_flushed))
        watch_leave_out(watch, loop, duration.instructions);
    else if (loop)
        watch_close(watch, loop);
    if (tracker->agenda.is_running && !is_examined)
        verdict_note_inner_jump(core, head, is_plain || wait, has_flushed);
}

static bool is_due(const mpe_core *core, uint32_t head, uint32_t cycles)
{
    return known_is_new(&core->polling.known, head) ||
           (waiting_cycles_to_alarm(core) < cycles && head != core->polling.agenda.flush_head);
}

SOMETIMES void watch_jump_back(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions, bool is_plain)
{
    polling_tracker *tracker = &core->polling;
    polling_agenda *agenda = &tracker->agenda;
    bool was_running = agenda->is_running;
    end_iteration(core, head, waiting_time(core, cycles, instructions), is_plain);

    /* A handler's loop takes the place of one that was interrupted, in case the handler never returns. */
    if (!is_plain && !was_running && is_due(core, head, cycles)) {
        agenda->head = head;
        agenda->end = core->last_jump;
        agenda->level = tracker->level;
        agenda->is_open = agenda->is_running = true;
        agenda->has_begun = false;
    }
    bool is_examined = agenda->is_running && agenda->head == head;
    watch_begin_iteration(waiting_watch(core), head,
                          is_examined ? KNOWN_MOST_LENGTH : known_longest(&tracker->known, head),
                          waiting_time(core, cycles, instructions));
}

/* What watch_jump_back comes to at a settled head, while no examination is under way or due. */
static void watch_settled_loop(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions, bool is_plain)
{
    loop_watch *watch = waiting_watch(core);
    watch_time now = waiting_time(core, cycles, instructions);
    const watched_loop *loop = watch_find(watch, head);
    if (loop) {
        uint32_t length = watch_age(watch, loop, now).instructions;
        if (is_plain || is_flush(loop, length))
            watch_leave_out(watch, loop, length);
        else
            watch_close(watch, loop);
    }
    watch_begin_iteration(watch, head, 0, now);
}

bool waiting_jump_back(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions)
{
    polling_tracker *tracker = &core->polling;
    bool is_plain = polling_jump_back(tracker, &core->recent, head, core->clock + cycles, core->r);
    bool is_watched = waiting_watch(core)->count;
    if (is_plain && !is_watched && !tracker->agenda.is_running)
        return true;
    if (!waiting_is_routine(core, head, cycles))
        watch_jump_back(core, head, cycles, instructions, is_plain);
    else if (is_watched)
        watch_settled_loop(core, head, cycles, instructions, is_plain);
    return is_plain;
}

void waiting_repeat_work(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions)
{
    watch_settled_loop(core, head, cycles, instructions, false);
}

void waiting_repeat(mpe_core *core, uint32_t cycles, uint32_t instructions)
{
    loop_watch *watch = waiting_watch(core);
    count_wait(&core->polling, waiting_expected(core),
               watch_age(watch, watch->loops, waiting_time(core, cycles, instructions)));
    watch->origin = watch_since(waiting_time(core, cycles, instructions), watch->loops[0].began);
}

void waiting_enter_interrupt(mpe_core *core)
{
    waiting_note_stalls(core);
    watch_switch(waiting_watch(core), waiting_time(core, 0, 0));
    polling_enter_interrupt(&core->polling, &core->recent, core->clock);
}

void waiting_leave_interrupt(mpe_core *core)
{
    waiting_note_stalls(core);
    polling_leave_interrupt(&core->polling, &core->recent, core->clock);
    watch_switch(waiting_watch(core), waiting_time(core, 0, 0));
}
