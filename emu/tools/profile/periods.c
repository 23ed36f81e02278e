#include "emu/tools/profile/periods.h"

#include "emu/tools/profile/events.h"

/* The frames and loops that a period can open and close are among so many on top. */
enum { MOST_NESTED = 8 };

typedef uint64_t __attribute__((may_alias)) record_word;

void periods_note(period_sample *sample, void *record, size_t size)
{
    size_t words = size / sizeof(record_word);
    for (size_t i = sample->record_count; i-- > 0;)
        if (sample->records[i].start == record)
            return;
    sample->has_failed |= sample->record_count == PERIOD_MOST_RECORDS || sample->word_count + words > PERIOD_MOST_WORDS;
    if (!record || sample->has_failed)
        return;
    sample->records[sample->record_count].start = record;
    sample->records[sample->record_count++].words = words;
    sample->word_count += words;
}

#define NOTE(sample, record) periods_note(sample, record, sizeof *(record))

static struct period_shape shape_of(const period_sample *sample)
{
    const profiled_core *core = &sample->profile->cores[sample->mpe];
    const core_past *past = core->past;
    return (struct period_shape){sample->profile->tracker.cores[sample->mpe].flow.depth, core->loops.count,
                                 core->visits[core->waits.level].count, past ? past->spans.count : 0,
                                 past ? past->spans.all : NULL};
}

void periods_begin(period_sample *sample, run_profile *profile, unsigned mpe, log_clock *clock)
{
    sample->profile = profile;
    sample->mpe = mpe;
    sample->has_failed = false;
    sample->record_count = sample->word_count = 0;
    sample->began = (clock->start + (clock->position << clock->order)) / TICKS_A_CYCLE;
    sample->shape = shape_of(sample);
    NOTE(sample, &clock->position);
    NOTE(sample, &clock->cache_stalls);
    profile->sample = sample;
}

void periods_note_cycle(period_sample *sample)
{
    profiled_core *core = &sample->profile->cores[sample->mpe];
    NOTE(sample, core->counting);
    NOTE(sample, core->function);
    NOTE(sample, core->context);
    if (core->loops.inner)
        NOTE(sample, core->loops.inner->loop);
    struct period_shape shape = shape_of(sample);
    sample->has_failed |=
        shape.frames + MOST_NESTED <= sample->shape.frames || shape.loops + MOST_NESTED <= sample->shape.loops;
}

static void note_past(period_sample *sample, core_past *past)
{
    NOTE(sample, &past->open);
    NOTE(sample, &past->cache_stalls);
    for (size_t i = past->spans.count; i-- > 0 && !sample->has_failed;) {
        NOTE(sample, &past->spans.all[i]);
        if (past->spans.all[i].start < sample->began)
            break;
    }
}

void periods_mark(period_sample *sample)
{
    profiled_core *core = &sample->profile->cores[sample->mpe];
    core_flow *flow = &sample->profile->tracker.cores[sample->mpe].flow;
    sample->profile->sample = NULL;
    NOTE(sample, &flow->now);
    NOTE(sample, &flow->waiting_seen);
    NOTE(sample, &core->waits.cycles);
    NOTE(sample, &core->waits.present->unexplained);
    NOTE(sample, profile_visits(core));
    for (size_t i = 1; i <= dma_earlier(flow->depth, MOST_NESTED); i++)
        NOTE(sample, &flow->frames[flow->depth - i].began);
    for (size_t i = 1; i <= dma_earlier(core->loops.count, MOST_NESTED); i++)
        NOTE(sample, &core->loops.open[core->loops.count - i].iteration_began);
    if (core->past)
        note_past(sample, core->past);
    sample->shape = shape_of(sample);
    uint64_t *values = sample->values;
    for (size_t i = 0; i < sample->record_count; values += sample->records[i++].words)
        memcpy(values, sample->records[i].start, sample->records[i].words * sizeof *values);
}

bool periods_measure(period_sample *sample, bool is_first)
{
    struct period_shape shape = shape_of(sample);
    if (sample->has_failed || memcmp(&shape, &sample->shape, sizeof shape) != 0)
        return false;
    size_t at = 0;
    for (size_t i = 0; i < sample->record_count; i++) {
        const record_word *word = sample->records[i].start;
        for (const record_word *end = word + sample->records[i].words; word < end; word++, at++) {
            uint64_t growth = *word - sample->values[at];
            if ((int64_t)growth < 0 || (!is_first && growth != sample->growths[at]))
                return false;
            sample->growths[at] = growth;
            sample->values[at] = *word;
        }
    }
    return true;
}

void periods_multiply(const period_sample *sample, uint64_t times)
{
    const uint64_t *growth = sample->growths;
    for (size_t i = 0; i < sample->record_count; i++) {
        record_word *word = sample->records[i].start;
        for (const record_word *end = word + sample->records[i].words; word < end; word++)
            *word += times * *growth++;
    }
}
