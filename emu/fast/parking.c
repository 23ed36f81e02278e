#include "emu/fast/parking.h"

static bool has_come_round(const parking_sample *sample, const fast_frame *frame)
{
    const mpe_core *core = frame->core;
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return sample->kept == frame->kept && sample->intctl == core->intctl && sample->data_way == cache->way &&
           cache->probed_by <= core->clock + sample->position && memcmp(sample->r, core->r, sizeof sample->r) == 0 &&
           polling_nests_are_equal(&sample->nest, &core->polling.nests[core->polling.level]);
}

parking_period parking_find_period(parking_sample *sample, const fast_frame *frame)
{
    const mpe_core *core = frame->core;
    if (sample->patience && sample->head != core->execute.pc && --sample->patience)
        return (parking_period){0};
    if (sample->patience && has_come_round(sample, frame))
        return (parking_period){frame->position - sample->position, frame->tally - sample->tally,
                                core->polling.waiting - sample->waiting,
                                core->counters.stalls[ARIES_STALL_DCACHE] - sample->data_stalls, NULL};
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
    polling_copy_nest(&sample->nest, &core->polling.nests[core->polling.level]);
    return (parking_period){0};
}

/* To the tracker, many turns of waiting are the same as one long one. */
void parking_skip(const parking_period *period, mpe_core *core, uint64_t times)
{
    frame_add_tally(core, period->tally, times);
    core->counters.stalls[ARIES_STALL_DCACHE] += times * period->data_stalls;
    core->polling.waiting += times * period->waiting;
    core->clock += times * period->cycles;
    if (!period->unseen) {
        core->recent.start = (uint32_t)core->clock;
    } else if (times) {
        polling_note(&core->recent.effects, period->unseen);
        polling_jump_back(&core->polling, &core->recent, core->execute.pc, core->clock, core->r);
    }
}
