/* Makes one line of the picture: border, main channel and overlay. */
#ifndef VIDEO_SCAN_H
#define VIDEO_SCAN_H

#include "video/display.h"

/* Scans the line that the beam is starting into the present field. Sets the events for its fetch and for a flip. */
void video_scan_line(video_display *display, const uint8_t *sdram, video_events *events);

#endif
