/*
 * libudfread prints its complaints on stderr, with an image's own bytes in them, and has no way to turn that off.
 * Between these calls, what this thread prints on `stderr` is dropped. Other threads' text is passed on.
 */
#ifndef EMU_DISC_HUSH_H
#define EMU_DISC_HUSH_H

void hush_begin(void);
void hush_end(void);

#endif
