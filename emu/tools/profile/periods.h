/*
 * A parked core may go round the same calls, loops and waits thousands of times. Every count and time that the profiler
 * keeps of it then grows by the same amount in each period, so a few periods are read, and the rest are multiplied out.
 */
#ifndef EMU_TOOLS_PROFILE_PERIODS_H
#define EMU_TOOLS_PROFILE_PERIODS_H

#include "emu/tools/profile/profile.h"

enum { PERIOD_MOST_RECORDS = 160, PERIOD_MOST_WORDS = 4096 };

typedef struct period_sample {
    run_profile *profile;
    unsigned mpe;
    bool has_failed;
    uint64_t began; /* a cycle of the bus */
    struct period_shape {
        size_t frames, loops, visits, spans;
        const core_span *first_span;
    } shape; /* which has to stay as it is */
    size_t record_count, word_count;
    struct {
        void *start;
        size_t words;
    } records[PERIOD_MOST_RECORDS];
    uint64_t values[PERIOD_MOST_WORDS], growths[PERIOD_MOST_WORDS];
} period_sample;

/* Before a first period, which is read a cycle at a time, like those after it. `clock` is that of the log. */
void periods_begin(period_sample *sample, run_profile *profile, unsigned mpe, log_clock *clock);

/* After each cycle of that period. */
void periods_note_cycle(period_sample *sample);

/* For any other record that it changes. The size is a whole number of 64-bit words. */
void periods_note(period_sample *sample, void *record, size_t size);

/* At its end. */
void periods_mark(period_sample *sample);

/* After each of two more. Returns whether the records have only grown, and by as much as the last time, if any. */
bool periods_measure(period_sample *sample, bool is_first);

/* The times at which packets last ran are not moved on, so at least one more period has to be read afterwards. */
void periods_multiply(const period_sample *sample, uint64_t times);

#endif
