/* The meters' graph of frame times: a column for each recent frame, as high as the picture that it belongs to was slow.
 */
#ifndef EMU_APP_WINDOW_FRAME_GRAPH_H
#define EMU_APP_WINDOW_FRAME_GRAPH_H

#include "emu/session/frame_log.h"

#include <SDL.h>

enum { FRAME_GRAPH_COLUMNS = 176, FRAME_GRAPH_HEIGHT = 36 };

typedef struct {
    float own_work;  /* of the busiest core in this frame, as a share of it */
    float work;      /* the same for the whole picture, in frames */
    unsigned frames; /* that the picture took; 0 for a column that is not yet used */
} frame_column;

/* All zeros at first. */
typedef struct {
    frame_meter meter;
    uint64_t next_frame;
    unsigned frames_since_flip;                /* 0 while the screen stands still, or the program does not flip */
    float working[ARIES_CORES];                /* in those, in frames */
    double last_milliseconds;                  /* that the last whole picture took */
    frame_column columns[FRAME_GRAPH_COLUMNS]; /* the newest last */
} frame_graph;

/* After each frame. A jump to another moment empties the graph. */
void frame_graph_add(frame_graph *graph, const aries_report *report);

/* `corner` is its top left. A picture that is slower than most gets the second colour. */
void frame_graph_draw(const frame_graph *graph, SDL_Renderer *renderer, SDL_Point corner, SDL_Color usual,
                      SDL_Color slow);

#endif
