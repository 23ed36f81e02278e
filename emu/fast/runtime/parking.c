#include "emu/fast/runtime/parking.h"

#include "emu/mpe/waiting.h"

static watch_time time_of(const fast_frame *frame)
{
    return waiting_time(frame->core, frame->position, frame_instructions(frame));
}

static bool tracker_has_come_round(const parking_sample *sample, const fast_frame *frame)
{
    const polling_tracker *tracker = &frame->core->polling;
    return sample->time.working == time_of(frame).working && sample->stalls_waited == tracker->stalls_waited &&
           polling_nests_are_equal(&sample->nest, &tracker->nests[tracker->level]) &&
           watches_are_equal(&sample->watch, sample->time, &tracker->watches[tracker->level], time_of(frame));
}

static bool has_come_round(const parking_sample *sample, const fast_frame *frame)
{
    const mpe_core *core = frame->core;
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return sample->kept == frame->kept && sample->intctl == core->intctl && sample->data_way == cache->way &&
           cache->probed_by <= core->clock + sample->position && memcmp(sample->r, core->r, sizeof sample->r) == 0 &&
           tracker_has_come_round(sample, frame);
}

parking_period parking_find_period(parking_sample *sample, const fast_frame *frame)
{
    const mpe_core *core = frame->core;
    if (sample->patience && sample->head != core->execute.pc && --sample->patience)
        return (parking_period){0};
    if (sample->patience && has_come_round(sample, frame))
        return (parking_period){
            .cycles = frame->position - sample->position,
            .tally = frame->tally - sample->tally,
            .waiting = (uint32_t)(core->polling.waiting - sample->waiting),
            .data_stalls = (uint32_t)(core->counters.stalls[ARIES_STALL_DCACHE] - sample->data_stalls),
            .to_alarm = (uint32_t)(sample->alarm - core->polling.agenda.alarm),
        };
    sample->patience = POLLING_LOOPS;
    sample->head = core->execute.pc;
    sample->position = frame->position;
    sample->kept = frame->kept;
    sample->tally = frame->tally;
    sample->intctl = core->intctl;
    sample->data_way = core->caches[DMA_DCACHE].way;
    sample->waiting = core->polling.waiting;
    sample->data_stalls = core->counters.stalls[ARIES_STALL_DCACHE];
    memcpy(sample->r, core->r, sizeof sample->r);
    sample->stalls_waited = core->polling.stalls_waited;
    sample->alarm = core->polling.agenda.alarm;
    sample->time = time_of(frame);
    polling_copy_nest(&sample->nest, &core->polling.nests[core->polling.level]);
    watch_copy(&sample->watch, waiting_watch(frame->core));
    return (parking_period){0};
}

uint64_t parking_end(const fast_frame *frame)
{
    const parking_period *period = &frame->run.period;
    if (!period->to_alarm)
        return DMA_NEVER;
    int64_t room = waiting_cycles_to_alarm(frame->core) - period->cycles;
    return frame->position + (room > 0 ? (uint64_t)room / period->to_alarm * period->cycles : 0);
}

/* To the tracker, many iterations of waiting are the same as one long one. */
void parking_skip(const parking_period *period, mpe_core *core, uint64_t times)
{
    frame_add_tally(core, period->tally, times);
    core->counters.stalls[ARIES_STALL_DCACHE] += times * period->data_stalls;
    core->polling.waiting += times * period->waiting;
    core->polling.agenda.alarm -= times * period->to_alarm;
    core->clock += times * period->cycles;
    if (!period->unseen) {
        core->recent.start = (uint32_t)core->clock;
        watch_skip(waiting_watch(core), (uint32_t)times * (period->tally % FRAME_TALLY_STALL),
                   waiting_time(core, 0, 0));
    } else if (times) {
        polling_note(&core->recent.effects, period->unseen);
        waiting_jump_back(core, core->execute.pc, 0, 0);
    }
}
