/* A few saved states, spread evenly over a run, from which any frame of it can soon be reached again. */
#ifndef EMU_TOOLS_PROFILE_CHECKPOINTS_H
#define EMU_TOOLS_PROFILE_CHECKPOINTS_H

#include "emu/session/runner.h"

enum { CHECKPOINTS_MOST = 8 };

typedef struct {
    uint64_t frame;
    uint8_t *bytes;
    size_t size;
} run_checkpoint;

/* All zeros at first. When it is full, every other one is dropped. */
typedef struct {
    unsigned thinnings;
    size_t count;
    run_checkpoint all[CHECKPOINTS_MOST];
} checkpoint_list;

/* Call it after each frame. */
void checkpoints_note(checkpoint_list *checkpoints, const program_runner *runner);

/* Takes a repeat of that run on to the end of a frame, unless it stops first. False if a state would not load. */
bool checkpoints_reach(const checkpoint_list *checkpoints, program_runner *again, uint64_t frame, aries_error *error);

void checkpoints_free(checkpoint_list *checkpoints);

#endif
