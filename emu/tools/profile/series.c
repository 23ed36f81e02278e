#include "emu/tools/profile/series.h"

static void add(counter_series *series, const aries_report *report)
{
    counter_sample *sample = &series->samples[series->count++];
    sample->cycles = report->cycles;
    sample->frames = report->frames;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        sample->working[mpe] = report->cores[mpe].working;
        sample->waiting[mpe] = report->cores[mpe].waiting;
    }
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        sample->busy[bus] = report->buses[bus].busy;
}

void series_sample(counter_series *series, uint64_t now, const aries_report *report)
{
    if (now < series->next)
        return;
    add(series, report);
    if (series->count > SERIES_MOST_STEPS) {
        series->count = SERIES_MOST_STEPS / 2 + 1;
        for (size_t i = 1; i < series->count; i++)
            series->samples[i] = series->samples[2 * i];
        series->step *= 2;
    }
    series->next = now + series->step;
}

void series_end(counter_series *series, const aries_report *report)
{
    if (report->cycles > series->samples[series->count - 1].cycles)
        add(series, report);
}
