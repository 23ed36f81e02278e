/* How often each pixel of a buffer was written. */
#ifndef EMU_TOOLS_PIXEL_OVERDRAW_H
#define EMU_TOOLS_PIXEL_OVERDRAW_H

#include "emu/tools/common/shown_buffer.h"
#include "emu/tools/common/snapshot.h"

typedef struct {
    video_bitmap bitmap;
    uint32_t *counts;     /* for the part that is shown, row after row */
    uint64_t first_frame; /* a write counts if it is started from that frame on, and between these cycles */
    uint64_t first_cycle, last_cycle;
} overdraw_map;

/* The counts that share a colour in the picture. */
typedef struct {
    uint32_t least;
    const char *name, *colour_name;
    uint8_t colour[3];
} overdraw_band;

enum { OVERDRAW_BANDS = 7 };

extern const overdraw_band overdraw_bands[OVERDRAW_BANDS];

typedef struct {
    uint64_t pixels, writes;
    uint64_t in_band[OVERDRAW_BANDS];
    uint32_t most, most_x, most_y;
} overdraw_totals;

/* Counts nothing so far, and all that follows. False if there is no memory. */
bool overdraw_open(overdraw_map *map, video_bitmap bitmap);
void overdraw_close(overdraw_map *map);

void overdraw_count(overdraw_map *map, const aries_chip *chip, memory_range written);

overdraw_totals overdraw_sum(const overdraw_map *map);

/* It has no pixels if there is no memory. */
still_picture overdraw_draw(const overdraw_map *map);

#endif
