/* The video time-base: two counters, and the cycles at which lines start, fields end and the interrupt falls. */
#ifndef VIDEO_BEAM_H
#define VIDEO_BEAM_H

#include "video/display.h"

/* The part of the raster that a television shows. */
typedef struct {
    int left;   /* the horizontal count of its first pixel */
    int top;    /* the vertical count of its first line, in the first field */
    int height; /* both fields together */
} video_screen;

const video_screen *video_screen_of(const video_display *display);

uint32_t video_line_cycles(const video_display *display);

/* The vertical count as the start and end registers see it: less vidAoff in the second field (p. 193). */
int video_field_line(const video_display *display);

/* Whether the present line is above or below the screen. */
bool video_beam_is_between_pictures(const video_display *display);

/* Steps the counters to video_due(). Sets the interrupt and field events, and returns true if a line starts. */
bool video_beam_advance(video_display *display, video_events *events);

/* vidHcnt at `cycle`. */
uint32_t video_beam_column(const video_display *display, uint64_t cycle);

/* Takes a write to any VDG register, for those that move the counters or the next event. */
void video_beam_write(video_display *display, vdg_register target, uint32_t value, uint64_t cycle);

/* For a saved state: whether the registers and the beam are such as running could have left at cycle `now`. */
bool video_beam_is_possible(const video_display *display, uint64_t now);

/* After a reset that comes later than cycle 0. */
void video_beam_restart(video_display *display, uint64_t cycle);

#endif
