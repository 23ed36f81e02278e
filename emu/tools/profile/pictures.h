/* How long each picture of a run took, from the costs of its frames. A picture lasts from one flip to the next. */
#ifndef EMU_TOOLS_PROFILE_PICTURES_H
#define EMU_TOOLS_PROFILE_PICTURES_H

#include "emu/session/frame_log.h"

/* The frame log, in memory. */
typedef struct {
    uint64_t first_frame, first_cycle, first_flips;
    frame_meter meter;
    size_t count, room;
    frame_cost *all;
    bool has_failed; /* for want of memory */
} frame_list;

void frames_open(frame_list *frames, const aries_report *report);

/* Adds a frame if one has just ended. */
void frames_note(frame_list *frames, const aries_report *report);

typedef struct {
    uint64_t frame;   /* how many had ended when it began */
    uint64_t frames;  /* that it lasted */
    uint64_t working; /* of all cores, in cycles of the bus clock */
} timed_picture;

typedef struct {
    size_t count;
    timed_picture *in_order, *slowest_first;
    uint64_t first_frame; /* of the run, or of the part that was looked at */
    bool are_frames;      /* the program hardly flips, so each frame counts as a picture */
    size_t pauses;        /* left out, since the screen stood still for want of anything to do */
    uint64_t last_frames; /* since the last flip */
} picture_list;

/* False if there is no memory. Call pictures_free in any case. */
bool pictures_find(const frame_list *frames, picture_list *pictures);
void pictures_free(picture_list *pictures);

/* The length of the median picture. There has to be one, here and for the next. */
uint64_t pictures_usual_frames(const picture_list *pictures);

/* A picture of usual cost, as near to `slow` as can be, so that it shows the same scene. */
timed_picture pictures_usual_near(const picture_list *pictures, timed_picture slow);

#endif
