#include "emu/session/frame_log.h"

#include <inttypes.h>

void frame_meter_start(frame_meter *meter, const aries_report *report)
{
    *meter = (frame_meter){.flips = report->flips,
                           .cycles = report->cycles,
                           .main_busy = report->buses[ARIES_BUS_MAIN].busy,
                           .other_busy = report->buses[ARIES_BUS_OTHER].busy};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        meter->working[mpe] = report->cores[mpe].working;
        meter->core_cycles[mpe] = report->cores[mpe].cycles;
    }
}

/* An iteration of a wait counts as work until it ends, so the count of working cycles can fall back a little. */
static uint32_t take(uint64_t *given_out, uint64_t count)
{
    uint64_t more = count > *given_out ? count - *given_out : 0;
    *given_out += more;
    return (uint32_t)more;
}

frame_cost frame_meter_take(frame_meter *meter, const aries_report *report)
{
    frame_cost cost = {.flips = take(&meter->flips, report->flips),
                       .cycles = take(&meter->cycles, report->cycles),
                       .main_busy = take(&meter->main_busy, report->buses[ARIES_BUS_MAIN].busy),
                       .other_busy = take(&meter->other_busy, report->buses[ARIES_BUS_OTHER].busy)};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        cost.working[mpe] = take(&meter->working[mpe], report->cores[mpe].working);
        bool is_fast = take(&meter->core_cycles[mpe], report->cores[mpe].cycles) > cost.cycles;
        cost.fast_cores |= (uint8_t)((is_fast || report->mhz == 108) << mpe);
    }
    return cost;
}

bool frame_log_open(frame_log *log, const char *path, const aries_report *report, aries_error *error)
{
    *log = (frame_log){0};
    frame_meter_start(&log->meter, report);
    if (path && !output_stream_open(&log->stream, path, error))
        return false;
    if (path)
        fputs("frame,flips,working0,working1,working2,working3,main_busy,other_busy\n", log->stream.file);
    return true;
}

void frame_log_add(frame_log *log, const aries_report *report)
{
    FILE *file = log->stream.file;
    if (!file)
        return;
    frame_cost cost = frame_meter_take(&log->meter, report);
    fprintf(file, "%" PRIu64 ",%u", report->frames, cost.flips);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        fprintf(file, ",%u", cost.working[mpe]);
    fprintf(file, ",%u,%u\n", cost.main_busy, cost.other_busy);
    log->has_failed |= output_stream_has_failed(&log->stream);
}

bool frame_log_close(frame_log *log, aries_error *error)
{
    return !log->stream.file || output_stream_close(&log->stream, error);
}
