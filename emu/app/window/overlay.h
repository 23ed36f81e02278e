/* What the window draws over the picture: a message, a problem, the keys, and each core's load. */
#ifndef EMU_APP_WINDOW_OVERLAY_H
#define EMU_APP_WINDOW_OVERLAY_H

#include "emu/app/window/controls.h"
#include "emu/app/window/frame_graph.h"

typedef struct {
    bool shows_keys, shows_meters;
    controls_help keys;
    char message[512];
    double message_end;                /* by the host's clock */
    char problem[sizeof(aries_error)]; /* which stays until it is put right */
    double filmed_seconds;             /* negative unless a video is being recorded */

    aries_report counted;      /* at the last measurement */
    double loads[ARIES_CORES]; /* working cycles as a share of the time before that */
    double bus_load, flips_a_second;
    frame_graph graph;
} window_overlay;

void overlay_say(window_overlay *overlay, const char *message);

/* It keeps its lines. An empty one clears it. */
void overlay_set_problem(window_overlay *overlay, const char *problem);

/* The length of the first row of `text`, which ends at a newline, or else after a whole word if it can. */
int overlay_row_length(const char *text, int columns);

/* After each frame, and after a jump. */
void overlay_measure(window_overlay *overlay, const aries_report *report);

/* Over a picture that is in `place`. */
void overlay_draw(const window_overlay *overlay, SDL_Renderer *renderer, SDL_Rect place);

/* Before that renderer goes. */
void overlay_close(void);

#endif
