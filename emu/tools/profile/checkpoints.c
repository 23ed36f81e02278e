#include "emu/tools/profile/checkpoints.h"

#include <stdlib.h>

/* Saving a state takes about as long as running a few frames. */
enum { FIRST_INTERVAL = 64 };

/* A state does not hold the files that a program has written. Without memory for one, going back only takes longer. */
void checkpoints_note(checkpoint_list *checkpoints, const program_runner *runner)
{
    uint64_t frame = aries_get_report(runner->machine)->frames;
    uint64_t last = checkpoints->count ? checkpoints->all[checkpoints->count - 1].frame : runner->first_frame;
    if (frame - last < (uint64_t)FIRST_INTERVAL << checkpoints->thinnings || runner->setup.is_writable)
        return;
    run_checkpoint *made = &checkpoints->all[checkpoints->count];
    aries_error error;
    made->frame = frame;
    checkpoints->count += aries_save_state(runner->machine, &made->bytes, &made->size, &error);
    if (checkpoints->count < CHECKPOINTS_MOST)
        return;
    checkpoints->count /= 2;
    checkpoints->thinnings++;
    for (size_t i = 0; i < checkpoints->count; i++) {
        free(checkpoints->all[2 * i].bytes);
        checkpoints->all[i] = checkpoints->all[2 * i + 1];
    }
}

bool checkpoints_reach(const checkpoint_list *checkpoints, program_runner *again, uint64_t frame, aries_error *error)
{
    const run_checkpoint *best = NULL;
    for (const run_checkpoint *each = checkpoints->all; each < checkpoints->all + checkpoints->count; each++)
        if (each->frame <= frame && each->frame > aries_get_report(again->machine)->frames)
            best = each;
    if (best && !runner_restore(again, best->bytes, best->size, error))
        return false;
    while (aries_get_report(again->machine)->frames < frame && runner_is_going(again))
        runner_run_frame(again, (pad_state){0});
    return true;
}

void checkpoints_free(checkpoint_list *checkpoints)
{
    for (size_t i = 0; i < checkpoints->count; i++)
        free(checkpoints->all[i].bytes);
}
