#include "emu/app/window/pace.h"

#include "emu/io/host_clock.h"

#include <SDL.h>
#include <math.h>

/* Lateness beyond this is written off, so that a slow stretch is not followed by a dash to catch up. */
static const double MOST_LATE_SECONDS = 0.05;
/* A late run draws only this often, to leave its time to the guest. */
static const double LATE_DRAW_SECONDS = 1.0 / 30;

bool pace_end_frame(window_pace *pace, double guest_seconds)
{
    double now = host_clock_seconds();
    pace->due = guest_seconds > 0 ? fmax(pace->due + guest_seconds, now - MOST_LATE_SECONDS) : now;
    return now < pace->due || now - pace->drawn >= LATE_DRAW_SECONDS;
}

void pace_wait(const window_pace *pace)
{
    double early = pace->due - host_clock_seconds();
    if (early > 0)
        SDL_Delay((Uint32)(early * 1000));
}
