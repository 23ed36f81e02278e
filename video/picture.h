/* The picture that a viewer sees: the last two complete fields, woven, and its conversion to RGB. */
#ifndef VIDEO_PICTURE_H
#define VIDEO_PICTURE_H

#include "video/display.h"

#include <stddef.h>

/* Room for the largest picture, at three bytes a pixel. */
enum { VIDEO_PICTURE_BYTES = VIDEO_WIDTH * VIDEO_PAL_HEIGHT * 3 };

/* Writes Y, Cr and Cb for each pixel, row after row, and returns the number of rows. */
int video_weave(const video_display *display, uint8_t ycrcb[VIDEO_PICTURE_BYTES]);

/* Converts studio-range BT.601 to full-range RGB, three bytes a pixel. `rgb` may be `ycrcb`. */
void video_to_rgb(const uint8_t *ycrcb, uint8_t *rgb, size_t pixels);

#endif
