/* Watches a stretch of a run for the writes to one pixel, and counts those to every pixel of its buffer. */
#ifndef EMU_TOOLS_PIXEL_RECORDER_H
#define EMU_TOOLS_PIXEL_RECORDER_H

#include "emu/tools/pixel/overdraw.h"
#include "emu/tools/pixel/writes.h"

/* Writes are recorded from `first_frame` on. Before that the recorder only learns which calls are under way. */
typedef struct {
    shown_buffer buffer;
    uint32_t x, y;
    uint64_t first_frame;
    pixel_writes *writes;
    overdraw_map *overdraw; /* or NULL */
} recorder_task;

typedef struct pixel_recorder pixel_recorder;

/* NULL if there is no memory. */
pixel_recorder *recorder_start(aries_machine *machine, const recorder_task *task);
void recorder_finish(pixel_recorder *recorder);

#endif
