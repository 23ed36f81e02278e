/*
 * Finds the writes that made a pixel. The run goes to its stop at full speed, which tells which buffer is on screen and
 * when its picture began. Then the run is repeated, and only the frames that matter are watched.
 */
#ifndef EMU_TOOLS_PIXEL_SEARCH_H
#define EMU_TOOLS_PIXEL_SEARCH_H

#include "emu/session/rerun.h"
#include "emu/tools/pixel/recorder.h"

enum { PIXEL_MOST_STRETCHES = 3, PIXEL_CHECKPOINTS = 2 };

typedef struct {
    uint64_t frame;
    uint8_t *state; /* or NULL */
    size_t state_size;
} run_checkpoint;

/* Frames from `first` up to `end`, which is not included. */
typedef struct {
    uint64_t first, end;
} frame_stretch;

/* From that frame on, the channel showed this buffer, or none. */
typedef struct {
    uint64_t frame;
    bool is_shown;
    shown_buffer buffer;
} buffer_showing;

typedef struct {
    /* The caller's question */
    video_channel channel;
    bool has_point; /* if not, it is the buffer's centre */
    uint32_t x, y;
    given_number from_frame; /* lists every write from then on */
    bool wants_overdraw;

    /* The first run */
    program_runner *runner;
    rerun_start start;
    run_checkpoint checkpoints[PIXEL_CHECKPOINTS]; /* the latest, oldest first */
    size_t showing_count;
    buffer_showing *showings;
    bool has_failed; /* to keep one */

    /* The answer */
    shown_buffer buffer;
    uint32_t value;
    pixel_writes writes; /* oldest first */
    size_t stretch_count;
    frame_stretch stretches[PIXEL_MOST_STRETCHES]; /* that were watched, latest first */
    uint64_t first_frame;                          /* from which the writes are listed */
    uint64_t last_change; /* the last frame that left the pixel changed, before those stretches */
    overdraw_map overdraw;
    frame_stretch overdraw_frames;
} pixel_history;

/* For a runner that is open, and has yet to run. Call pixel_history_close in any case. */
bool pixel_history_open(pixel_history *history, program_runner *runner, aries_error *error);

/* Once that has stopped. */
bool pixel_history_find(pixel_history *history, aries_error *error);

void pixel_history_close(pixel_history *history);

#endif
