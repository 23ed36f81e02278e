#include "emu/tools/compare/speed.h"

/*
 * Busy time is sampled, and a wait ends at some place in its loop. So those times tell programs apart only if they
 * differ by so many cycles, and by such a part of the whole.
 */
enum { LEAST_CYCLES = 256, LEAST_PART = 500 };

static void measure_side(const run_alignment *alignment, int side, speed_verdict *verdict)
{
    const run_recording *recording = &alignment->sides[side];
    const reel_shot *first = &alignment->first[side];
    const reel_shot *last = &alignment->last[side];
    pace_counts *counts = &verdict->counts[side];
    *counts = alignment->ends_on_picture ? last->counts : recording->pace.counts;
    for (int mpe = 0; !alignment->ends_on_picture && mpe < ARIES_CORES; mpe++) {
        uint64_t working = aries_get_report(recording->runner->machine)->cores[mpe].working;
        counts->working[mpe] = working - dma_earlier(working, recording->pace.first_working[mpe]);
    }
    if (alignment->pictures > 1) {
        uint64_t field = view_field_cycles(recording->runner->machine);
        verdict->figures[MEASURE_PICTURE][side] = (last->frame - first->frame) * field / (alignment->pictures - 1);
        verdict->figures[MEASURE_READY][side] = (last->counts.busy - first->counts.busy) / (alignment->pictures - 1);
    }
    verdict->figures[MEASURE_RUN][side] = counts->cycles;
    verdict->figures[MEASURE_BUSY][side] = counts->busy;
    verdict->figures[MEASURE_WORKING][side] = pace_all_working(counts);
}

static uint64_t resolution(const run_alignment *alignment, speed_measure measure, uint64_t figure)
{
    bool has_waited = alignment->sides[BEFORE].pace.rested_at || alignment->sides[AFTER].pace.rested_at;
    if (measure == MEASURE_RUN)
        return has_waited ? LEAST_CYCLES : 0;
    return measure == MEASURE_READY || measure == MEASURE_BUSY ? LEAST_CYCLES + figure / LEAST_PART : 0;
}

speed_verdict speed_judge(const run_alignment *alignment)
{
    bool has_series = alignment->pictures > 1;
    bool has_ended = recording_has_ended(&alignment->sides[BEFORE]) && recording_has_ended(&alignment->sides[AFTER]);
    speed_verdict verdict = {.has = {has_series, has_series, has_ended && !has_series, true, true}};
    measure_side(alignment, BEFORE, &verdict);
    measure_side(alignment, AFTER, &verdict);
    for (verdict.decided_by = 0; verdict.decided_by < MEASURES; verdict.decided_by++) {
        const uint64_t *pair = verdict.figures[verdict.decided_by];
        uint64_t slack = resolution(alignment, verdict.decided_by, pair[BEFORE]);
        if (verdict.has[verdict.decided_by])
            verdict.gain = (pair[AFTER] + slack < pair[BEFORE]) - (pair[AFTER] > pair[BEFORE] + slack);
        if (verdict.gain)
            break;
    }
    return verdict;
}
