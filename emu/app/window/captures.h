/* The window's screenshots and videos. Each goes in the current folder under a free name, and prints its outcome. */
#ifndef EMU_APP_WINDOW_CAPTURES_H
#define EMU_APP_WINDOW_CAPTURES_H

#include "emu/session/avi_file.h"

void captures_save_screenshot(aries_machine *machine);

static inline bool captures_are_filming(const avi_file *video)
{
    return video->stream.file != NULL;
}

void captures_start_video(avi_file *video, aries_machine *machine);
void captures_stop_video(avi_file *video);

/* After each frame. Returns true if that has ended the video. */
bool captures_add_frame(avi_file *video, aries_machine *machine);

#endif
