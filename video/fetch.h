/* The DMA side of a video channel: rows of a bitmap in SDRAM, scaled and filtered vertically. */
#ifndef VIDEO_FETCH_H
#define VIDEO_FETCH_H

#include "video/runs.h"

enum { VIDEO_MAX_RUN = 4096 };

/* A channel's pixels for one line. An index into the CLUT is held as Y. */
typedef struct {
    size_t count;
    video_pixel *pixels; /* in `room`, with blocks to spare on both sides */
    _Alignas(64) video_pixel room[VIDEO_MAX_RUN + 4 * VIDEO_BLOCK];
} video_run;

bool video_channel_enabled(const video_display *display, video_channel channel);

/* The bits of colour in a pixel of the channel's display mode; 0 for a mode that it cannot show. */
uint32_t video_channel_depth(const video_display *display, video_channel channel);

/* A value that changes when the channel is given another buffer, and is never 0. */
uint32_t video_channel_buffer(const video_display *display, video_channel channel);

video_bitmap video_channel_bitmap(const video_display *display, video_channel channel);

/* Fetches the channel's `line`th line of this field, and returns the Main Bus words that it took. */
uint32_t video_fetch(const video_display *display, video_channel channel, uint32_t line, const uint8_t *sdram,
                     video_run *run);

#endif
