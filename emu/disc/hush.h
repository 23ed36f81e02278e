/*
 * libudfread prints its complaints on stderr, with an image's own bytes in them, and has no way to turn that off.
 * Between these calls, `stderr` leads nowhere. That holds for every thread, so nothing slow may come between them.
 */
#ifndef EMU_DISC_HUSH_H
#define EMU_DISC_HUSH_H

void hush_begin(void);
void hush_end(void);

#endif
