/* What the window draws over the picture: a message, the keys, and each core's load. */
#ifndef EMU_APP_WINDOW_OVERLAY_H
#define EMU_APP_WINDOW_OVERLAY_H

#include "emu/app/window/controls.h"

typedef struct {
    bool shows_keys, shows_meters;
    controls_help keys;
    char message[512];
    double message_end; /* by the host's clock */

    aries_report counted;      /* at the last measurement */
    double loads[ARIES_CORES]; /* working cycles as a share of the time before that */
    double bus_load, flips_a_second;
} window_overlay;

void overlay_say(window_overlay *overlay, const char *message);

/* After each frame, and after a jump. */
void overlay_measure(window_overlay *overlay, const aries_report *report);

/* Over a picture that is in `place`. */
void overlay_draw(const window_overlay *overlay, SDL_Renderer *renderer, SDL_Rect place);

/* Before that renderer goes. */
void overlay_close(void);

#endif
