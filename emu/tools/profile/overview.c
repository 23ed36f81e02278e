#include "emu/tools/profile/overview.h"

#include <stdlib.h>

/* A merged span keeps the function of a part that is so many times as long as the other. */
enum { NEARLY_ALL = 8 };

run_overview *overview_create(size_t most_spans)
{
    run_overview *overview = calloc(1, sizeof *overview);
    if (!overview)
        return NULL;
    overview->most_spans = most_spans;
    overview->grain = 1;
    overview->bus_step = PAST_BUCKET_CYCLES;
    for (unsigned lane = 0; lane < OVERVIEW_LANES; lane++) {
        overview->lanes[lane].all = calloc(most_spans + 1, sizeof(overview_span));
        if (!overview->lanes[lane].all) {
            overview_free(overview);
            return NULL;
        }
    }
    return overview;
}

void overview_free(run_overview *overview)
{
    for (unsigned lane = 0; overview && lane < OVERVIEW_LANES; lane++)
        free(overview->lanes[lane].all);
    free(overview);
}

static uint64_t wait_of(const overview_span *span)
{
    return span->length - span->work - span->dma;
}

static bool is_alike(const overview_span *one, const overview_span *other)
{
    return one->context == other->context &&
           ((one->work == one->length && other->work == other->length) ||
            (wait_of(one) == one->length && wait_of(other) == other->length && one->wait == other->wait));
}

static void merge(overview_span *into, const overview_span *span)
{
    const overview_span *longer = span->length > into->length ? span : into;
    uint64_t shorter = into->length + span->length - longer->length;
    const call_context *common = call_tree_common_caller(into->context, span->context);
    *into = (overview_span){into->length + span->length, into->work + span->work, into->dma + span->dma,
                            common && longer->length < NEARLY_ALL * shorter ? common : longer->context,
                            wait_of(span) > wait_of(into) ? span->wait : into->wait};
}

static void append(overview_lane *lane, overview_span span, uint64_t grain)
{
    overview_span *end = lane->all + lane->count;
    if (lane->count && ((end[-1].length < grain && span.length < grain) || is_alike(end - 1, &span)))
        merge(end - 1, &span);
    else
        lane->all[lane->count++] = span;
}

static size_t count_spans(const run_overview *overview)
{
    size_t count = 0;
    for (unsigned lane = 0; lane < OVERVIEW_LANES; lane++)
        count += overview->lanes[lane].count;
    return count;
}

void overview_add_span(run_overview *overview, unsigned lane, const core_span *span)
{
    bool is_work = span->state == SPAN_WORK;
    append(&overview->lanes[lane],
           (overview_span){span->length, is_work ? span->length : 0,
                           !is_work && span_state_is_busy(span->state) ? span->length : 0,
                           span->state == SPAN_HALTED ? NULL : span->context, span->state},
           overview->grain);
    while (count_spans(overview) > overview->most_spans) {
        overview->grain *= 2;
        for (overview_lane *each = overview->lanes; each < overview->lanes + OVERVIEW_LANES; each++) {
            size_t count = each->count;
            each->count = 0;
            for (size_t i = 0; i < count; i++)
                append(each, each->all[i], overview->grain);
        }
    }
}

static void halve_steps(run_overview *overview)
{
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++) {
        float *busy = overview->bus_busy[bus];
        for (size_t i = 0; i < OVERVIEW_BUS_STEPS; i++)
            busy[i] = i < OVERVIEW_BUS_STEPS / 2 ? busy[2 * i] + busy[2 * i + 1] : 0;
    }
    overview->bus_step *= 2;
}

void overview_add_buses(run_overview *overview, const recent_past *history, uint64_t start, uint64_t end)
{
    while (start < end) {
        if (overview->bus_cycles == overview->bus_step * OVERVIEW_BUS_STEPS)
            halve_steps(overview);
        uint64_t room = overview->bus_step - overview->bus_cycles % overview->bus_step;
        uint64_t length = room < end - start ? room : end - start;
        for (aries_bus bus = 0; bus < ARIES_BUSES; bus++)
            overview->bus_busy[bus][overview->bus_cycles / overview->bus_step] +=
                (float)past_bus_busy(history, bus, start, start + length);
        overview->bus_cycles += length;
        start += length;
    }
}
