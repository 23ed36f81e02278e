/* The main channel's horizontal scaler. */
#ifndef VIDEO_SCALER_H
#define VIDEO_SCALER_H

#include "video/fetch.h"

/*
 * Scales `run`, which is not empty, as pixHscale says. Writes `count` pixels, leaving out the first `skip`, and up to
 * two blocks more. The room around the run is written too.
 */
void video_scale(const video_display *display, video_run *run, size_t skip, size_t count, video_pixel *to);

#endif
