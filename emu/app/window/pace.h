/* Keeps a run in a window to real time. */
#ifndef EMU_APP_WINDOW_PACE_H
#define EMU_APP_WINDOW_PACE_H

#include <stdbool.h>

/* By the host's clock. */
typedef struct {
    double due;   /* where the guest's present moment belongs */
    double drawn; /* when the picture was last drawn */
} window_pace;

/* After a frame that took the guest so long, or 0 to run flat out. Returns whether there is time to draw it. */
bool pace_end_frame(window_pace *pace, double guest_seconds);

void pace_wait(const window_pace *pace);

#endif
