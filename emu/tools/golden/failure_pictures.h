/*
 * The pictures that show how a case failed, in the colours that a viewer would see. One of a buffer also carries the
 * buffer's own values as its notes, for the page: "ycrcb" or "index", a space, and the data URL of a PNG of twice the
 * height, with Y, Cr and Cb in its upper half and the alpha in its lower.
 */
#ifndef EMU_TOOLS_GOLDEN_FAILURE_PICTURES_H
#define EMU_TOOLS_GOLDEN_FAILURE_PICTURES_H

#include "emu/tools/golden/trial.h"

enum { EXPECTED, ACTUAL, DIFFERENCE };

/* Any of them may be absent. They are left in some other form, for the caller to free. */
void failure_pictures_write(case_trial *trial, json_t *failure, const char *moment, picture_source source,
                            still_picture pictures[FAILURE_PICTURES]);

#endif
