/* The main channel's horizontal scaler. */
#ifndef VIDEO_SCALER_H
#define VIDEO_SCALER_H

#include "video/fetch.h"

/* Scales `run`, which is not empty, as pixHscale says. Writes `count` pixels, leaving out the first `skip`. */
void video_scale(const video_display *display, const video_run *run, size_t skip, size_t count, uint8_t *to);

#endif
