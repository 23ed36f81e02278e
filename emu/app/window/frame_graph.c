#include "emu/app/window/frame_graph.h"

#include <math.h>

/* After so many frames without a flip, each frame stands for itself. */
enum { STILL_FRAMES = 30 };

enum { LEAST_FRAMES_HIGH = 4, PALE = 110, LINE_ALPHA = 70 };

static void restate_picture(frame_graph *graph)
{
    bool is_still = graph->frames_since_flip > STILL_FRAMES;
    float work = 0;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        work = fmaxf(work, graph->working[mpe]);
    for (unsigned back = 1; back <= graph->frames_since_flip; back++) {
        frame_column *column = &graph->columns[FRAME_GRAPH_COLUMNS - back];
        column->frames = is_still ? 1 : graph->frames_since_flip;
        column->work = is_still ? column->own_work : work;
    }
    graph->frames_since_flip = is_still ? 0 : graph->frames_since_flip;
}

void frame_graph_add(frame_graph *graph, const aries_report *report)
{
    if (report->frames + 1 == graph->next_frame)
        return; /* the run has stopped within the frame */
    if (report->frames != graph->next_frame || report->cycles <= graph->meter.cycles) {
        *graph = (frame_graph){.next_frame = report->frames + 1};
        frame_meter_start(&graph->meter, report);
        return;
    }
    graph->next_frame++;
    frame_cost cost = frame_meter_take(&graph->meter, report);
    if (cost.flips || !graph->frames_since_flip) {
        graph->last_milliseconds = 1000.0 * SDL_max(graph->frames_since_flip, 1) * cost.cycles / ARIES_BUS_HZ;
        graph->frames_since_flip = 0;
        memset(graph->working, 0, sizeof graph->working);
    }
    float most = 0;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        float share = (float)frame_cost_working_time(&cost, mpe) / (float)cost.cycles;
        graph->working[mpe] += share;
        most = fmaxf(most, share);
    }
    memmove(graph->columns, graph->columns + 1, sizeof graph->columns - sizeof *graph->columns);
    graph->columns[FRAME_GRAPH_COLUMNS - 1] = (frame_column){most, most, 1};
    graph->frames_since_flip += cost.flips || graph->frames_since_flip;
    restate_picture(graph);
}

static unsigned commonest_length(const frame_graph *graph)
{
    unsigned counts[STILL_FRAMES + 1] = {0};
    unsigned commonest = 1;
    for (const frame_column *column = graph->columns; column < graph->columns + FRAME_GRAPH_COLUMNS; column++)
        if (column->frames && ++counts[column->frames] * commonest > counts[commonest] * column->frames)
            commonest = column->frames;
    return commonest;
}

static void fill_column(SDL_Renderer *renderer, int x, int floor, float height, SDL_Color colour, Uint8 alpha)
{
    int dots = (int)lroundf(fminf(height, FRAME_GRAPH_HEIGHT));
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, alpha);
    if (dots > 0)
        SDL_RenderFillRect(renderer, &(SDL_Rect){x, floor - dots, 1, dots});
}

void frame_graph_draw(const frame_graph *graph, SDL_Renderer *renderer, SDL_Point corner, SDL_Color usual,
                      SDL_Color slow)
{
    unsigned commonest = commonest_length(graph);
    unsigned frames_high = SDL_max(LEAST_FRAMES_HIGH, 2 * commonest);
    float frame_height = (float)FRAME_GRAPH_HEIGHT / (float)frames_high;
    int floor = corner.y + FRAME_GRAPH_HEIGHT;
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    for (int i = 0; i < FRAME_GRAPH_COLUMNS; i++) {
        const frame_column *column = &graph->columns[i];
        SDL_Color colour = column->frames > commonest ? slow : usual;
        fill_column(renderer, corner.x + i, floor, frame_height * (float)column->frames, colour, PALE);
        fill_column(renderer, corner.x + i, floor, frame_height * column->work, colour, SDL_ALPHA_OPAQUE);
    }
    SDL_SetRenderDrawColor(renderer, UINT8_MAX, UINT8_MAX, UINT8_MAX, LINE_ALPHA);
    for (unsigned frames = 1; frames <= frames_high; frames += frames_high / LEAST_FRAMES_HIGH)
        SDL_RenderFillRect(renderer, &(SDL_Rect){corner.x, floor - (int)lroundf(frame_height * (float)frames),
                                                 FRAME_GRAPH_COLUMNS, 1});
}
