/* What each frame cost, from the machine's counters alone, so that it is known at any engine's full speed. */
#ifndef EMU_SESSION_FRAME_LOG_H
#define EMU_SESSION_FRAME_LOG_H

#include "emu/aries.h"
#include "emu/io/output_file.h"

typedef struct {
    uint32_t flips;
    uint32_t cycles; /* of the bus clock */
    uint32_t working[ARIES_CORES];
    uint32_t main_busy, other_busy;
    uint8_t fast_cores; /* a bit for each core that ran at 108 MHz */
} frame_cost;

/* The counters as far as they have been given out. */
typedef struct {
    uint64_t flips, cycles, working[ARIES_CORES], core_cycles[ARIES_CORES], main_busy, other_busy;
} frame_meter;

/* At the start of a run, and after a jump. */
void frame_meter_start(frame_meter *meter, const aries_report *report);

/* At the end of a frame. */
frame_cost frame_meter_take(frame_meter *meter, const aries_report *report);

/* A core's working time, in cycles of the bus clock. */
static inline uint32_t frame_cost_working_time(const frame_cost *cost, int mpe)
{
    return cost->working[mpe] >> (cost->fast_cores >> mpe & 1);
}

/* --frame-log: those costs as CSV. */
typedef struct {
    output_stream stream; /* without a file if there is no log */
    frame_meter meter;
    bool has_failed;
} frame_log;

/* `path` may be NULL. */
bool frame_log_open(frame_log *log, const char *path, const aries_report *report, aries_error *error);
void frame_log_add(frame_log *log, const aries_report *report);
bool frame_log_close(frame_log *log, aries_error *error);

#endif
