/* Takes two recordings as far as each other: to the same picture, or to the same kind of end. Either may be the faster.
 */
#ifndef EMU_TOOLS_COMPARE_ALIGNMENT_H
#define EMU_TOOLS_COMPARE_ALIGNMENT_H

#include "emu/tools/compare/recording.h"

enum { BEFORE, AFTER, SIDES };

extern const char *const side_names[SIDES];

typedef enum {
    MISMATCH_NONE,
    MISMATCH_PICTURE, /* the two shots differ */
    MISMATCH_ON_WAY,  /* they are the same, but other things were seen on the way to them */
    MISMATCH_MISSING, /* one side never showed the other's shot */
} mismatch_kind;

typedef struct {
    mismatch_kind kind;
    uint64_t picture; /* counted from 1 */
    size_t shots[SIDES];
    int lacking; /* the side, for MISMATCH_MISSING */
} picture_mismatch;

typedef struct {
    run_recording *sides; /* both */
    uint64_t most_frames; /* for which either may run to keep up */
    uint64_t pictures, differing;
    picture_mismatch first_mismatch;
    size_t next_shots[SIDES];            /* those before them are dealt with */
    reel_shot first[SIDES], last[SIDES]; /* of the pairs, if there are any */
    bool ends_on_picture;                /* as against a still screen, or the end of the programs */
    bool was_drawing;                    /* the last pair are no whole pictures */
} run_alignment;

/* BEFORE runs for `frames`, and on to its next picture. */
void alignment_run(run_alignment *alignment, run_recording sides[SIDES], uint64_t frames);

/* Runs a side for a frame. False if it has stopped, or has had all the frames that it may. */
bool alignment_advance(run_alignment *alignment, int side);

#endif
