/* The part of a picture that a television shows. */
#ifndef EMU_IO_OVERSCAN_H
#define EMU_IO_OVERSCAN_H

#include <stdbool.h>

/* Sets differ. This is the action-safe area of the NUON's day, which keeps the picture's shape. */
enum { OVERSCAN_PERCENT = 5 }; /* at each edge */

typedef struct {
    int left, top, width, height;
} picture_part;

static inline picture_part overscan_part(int width, int height, bool crops)
{
    int left = crops ? (width * OVERSCAN_PERCENT + 50) / 100 : 0;
    int top = crops ? (height * OVERSCAN_PERCENT + 50) / 100 : 0;
    return (picture_part){left, top, width - 2 * left, height - 2 * top};
}

#endif
