/* What lets a run be repeated from an earlier time: saved states, and what the people at the window pressed. */
#ifndef EMU_TOOLS_DEBUG_MOMENTS_H
#define EMU_TOOLS_DEBUG_MOMENTS_H

#include "emu/session/runner.h"
#include "emu/tools/common/tracker.h"

enum { MOMENTS_MOST = 48 };

typedef struct {
    uint64_t cycle, frame;
    uint8_t *state;
    size_t state_size;
    bool was_watched; /* so that the rest is known */
    tracked_core cores[ARIES_CORES];
    local_origins origins;
} past_moment;

typedef struct {
    uint64_t frame; /* from which they hold */
    pad_state pads[PAD_SLOTS];
} played_pads;

typedef struct {
    size_t moment_count;
    past_moment *moments[MOMENTS_MOST]; /* oldest first, and sparser the further from the present */
    size_t change_count;
    played_pads *changes;
    uint64_t played_frames; /* whose pads are settled */
} moment_list;

/* Keeps the present, unless it has it. `tracker` is NULL if nothing is watching. Without memory, going back is slower.
 */
void moments_keep(moment_list *history, const aries_machine *machine, const run_tracker *tracker);

/* The latest at or before both a cycle and a frame; or else the oldest. There is one. */
const past_moment *moments_before(const moment_list *history, uint64_t cycle, uint64_t frame);

/* Drops every moment, and the pads of the frames after `frame`. */
void moments_forget(moment_list *history, uint64_t frame);

void moments_free(moment_list *history);

/* For the frame after those that are settled. False if there is no memory. */
bool moments_add_pads(moment_list *history, uint64_t frame, const pad_state pads[PAD_SLOTS]);

/* NULL if nobody played in that frame or before it. */
const pad_state *moments_pads(const moment_list *history, uint64_t frame);

#endif
