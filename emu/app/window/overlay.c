/* Laid out in characters of SDL2_gfx's font, enlarged by a whole number to suit the picture. */
#include "emu/app/window/overlay.h"

#include "emu/io/host_clock.h"

#include <SDL2_gfxPrimitives.h>
#include <math.h>

enum {
    GLYPH = 8,
    LINE = 11,
    MARGIN = 6,
    LEAST_WIDTH = 400, /* of the picture, in the font's dots */
    METER_COLUMNS = 22,
    BAR_COLUMN = 11,
    MOST_MESSAGE_LINES = 6,
    MOST_PROBLEM_LINES = 14,
    MEASURED_CYCLES = ARIES_BUS_HZ / 5,
};

static const double MESSAGE_SECONDS = 2;
static const double SECONDS_A_LETTER = 0.04;
static const double HEAVY_LOAD = 0.9;

static const SDL_Color shade = {0, 0, 0, 200}, track = {70, 70, 70, 255}, warning = {120, 0, 0, 230};
static const SDL_Color light = {80, 200, 120, 255}, heavy = {240, 110, 70, 255};

/* The font has ASCII alone. Returns the length. */
static size_t copy_for_font(char *to, size_t room, const char *text, char newline)
{
    size_t length = 0;
    for (; *text && length < room - 1; text++)
        if ((*text & 0xc0) != 0x80)
            to[length++] = (char)(*text == '\n'                  ? newline
                                  : *text == '\t'                ? ' '
                                  : *text >= ' ' && *text <= '~' ? *text
                                                                 : '?');
    to[length] = '\0';
    return length;
}

void overlay_say(window_overlay *overlay, const char *message)
{
    size_t length = copy_for_font(overlay->message, sizeof overlay->message, message, ' ');
    overlay->message_end = host_clock_seconds() + MESSAGE_SECONDS + SECONDS_A_LETTER * (double)length;
}

void overlay_set_problem(window_overlay *overlay, const char *problem)
{
    char *line = overlay->problem;
    copy_for_font(line, sizeof overlay->problem, problem, '\n');
    while ((line = strchr(line, '\n'))) { /* a caret would point at the wrong place in a line that has been wrapped */
        const char *rest = line + 1 + strspn(line + 1, " ");
        if (rest[0] == '^' && (rest[1] == '\n' || !rest[1]))
            memmove(line, rest + 1, strlen(rest + 1) + 1);
        else
            line++;
    }
}

int overlay_row_length(const char *text, int columns)
{
    int length = (int)strcspn(text, "\n");
    if (length <= columns)
        return length;
    int indent = (int)strspn(text, " ");
    for (length = columns; length > indent; length--)
        if (text[length] == ' ')
            return length;
    return columns;
}

void overlay_measure(window_overlay *overlay, const aries_report *report)
{
    const aries_report *before = &overlay->counted;
    frame_graph_add(&overlay->graph, report);
    if (report->cycles - before->cycles < MEASURED_CYCLES)
        return;
    double cycles = (double)(report->cycles - before->cycles);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const aries_core_report *core = &report->cores[mpe];
        double own_cycles =
            fmax(cycles * report->mhz * 1e6 / ARIES_BUS_HZ, (double)(core->cycles - before->cores[mpe].cycles));
        overlay->loads[mpe] = (double)(core->working - before->cores[mpe].working) / own_cycles;
    }
    overlay->bus_load = (double)(report->buses[ARIES_BUS_MAIN].busy - before->buses[ARIES_BUS_MAIN].busy) / cycles;
    overlay->flips_a_second = (double)(report->flips - before->flips) * ARIES_BUS_HZ / cycles;
    overlay->counted = *report;
}

static void fill(SDL_Renderer *renderer, SDL_Rect area, SDL_Color colour)
{
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(renderer, &area);
}

static SDL_Rect panel_for(int columns, int rows)
{
    return (SDL_Rect){0, 0, columns * GLYPH + 2 * MARGIN, rows * LINE - (LINE - GLYPH) + 2 * MARGIN};
}

static void put_row(SDL_Renderer *renderer, SDL_Rect panel, int row, const char *text)
{
    stringColor(renderer, (Sint16)(panel.x + MARGIN), (Sint16)(panel.y + MARGIN + row * LINE), text, UINT32_MAX);
}

static void draw_meter(SDL_Renderer *renderer, SDL_Rect panel, int row, const char *name, double load)
{
    char text[32];
    snprintf(text, sizeof text, "%-5s%4.0f%%", name, 100 * load);
    put_row(renderer, panel, row, text);
    SDL_Rect bar = {panel.x + MARGIN + BAR_COLUMN * GLYPH, panel.y + MARGIN + row * LINE,
                    (METER_COLUMNS - BAR_COLUMN) * GLYPH, GLYPH - 1};
    fill(renderer, bar, track);
    bar.w = (int)lround(bar.w * fmin(load, 1));
    if (bar.w > 0)
        fill(renderer, bar, load < HEAVY_LOAD ? light : heavy);
}

static void draw_meters(const window_overlay *overlay, SDL_Renderer *renderer, SDL_Rect area)
{
    char text[32];
    SDL_Rect panel = panel_for(METER_COLUMNS, ARIES_CORES + 3);
    SDL_Point graph = {area.x + area.w - panel.w + MARGIN, area.y + panel.h - MARGIN / 2};
    panel.h += FRAME_GRAPH_HEIGHT + MARGIN / 2;
    panel.x = area.x + area.w - panel.w;
    panel.y = area.y;
    fill(renderer, panel, shade);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        snprintf(text, sizeof text, "MPE %d", mpe);
        draw_meter(renderer, panel, mpe, text, overlay->loads[mpe]);
    }
    draw_meter(renderer, panel, ARIES_CORES, "Bus", overlay->bus_load);
    snprintf(text, sizeof text, "%.0f flips a second", overlay->flips_a_second);
    put_row(renderer, panel, ARIES_CORES + 1, text);
    snprintf(text, sizeof text, "%.1f ms a picture", overlay->graph.last_milliseconds);
    put_row(renderer, panel, ARIES_CORES + 2, text);
    frame_graph_draw(&overlay->graph, renderer, graph, light, heavy);
}

static void draw_keys(const window_overlay *overlay, SDL_Renderer *renderer, SDL_Rect area)
{
    int columns = 0;
    for (int row = 0; row < CONTROLS_HELP_ROWS; row++)
        columns = SDL_max(columns, (int)strlen(overlay->keys.rows[row]));
    SDL_Rect panel = panel_for(columns, CONTROLS_HELP_ROWS);
    panel.x = area.x + (area.w - panel.w) / 2;
    panel.y = area.y + (area.h - panel.h) * 5 / 6; /* between the meters and a message */
    fill(renderer, panel, shade);
    for (int row = 0; row < CONTROLS_HELP_ROWS; row++)
        put_row(renderer, panel, row, overlay->keys.rows[row]);
}

/* The space or the newline at which a row ends is dropped. */
static const char *after_row(const char *text, int length)
{
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

static SDL_Rect panel_for_text(const char *text, int columns, int most_rows)
{
    int widest = 0;
    int rows = 0;
    for (; *text && rows < most_rows; rows++) {
        int length = overlay_row_length(text, columns);
        widest = SDL_max(widest, length);
        text = after_row(text, length);
    }
    return panel_for(widest, rows);
}

static void draw_text(const char *text, bool is_problem, SDL_Renderer *renderer, SDL_Rect area)
{
    char row_text[256];
    int columns = SDL_clamp((area.w - 2 * MARGIN) / GLYPH, 1, (int)sizeof row_text - 1);
    int most_rows = is_problem ? MOST_PROBLEM_LINES : MOST_MESSAGE_LINES;
    SDL_Rect panel = panel_for_text(text, columns, most_rows);
    panel.x = area.x;
    panel.y = is_problem ? area.y : area.y + area.h - panel.h;
    fill(renderer, panel, is_problem ? warning : shade);
    for (int row = 0; *text && row < most_rows; row++) {
        int length = overlay_row_length(text, columns);
        snprintf(row_text, sizeof row_text, "%.*s", length, text);
        put_row(renderer, panel, row, row_text);
        text = after_row(text, length);
    }
}

static void draw_filming(int seconds, SDL_Renderer *renderer, SDL_Rect area)
{
    char text[32];
    SDL_Rect panel = panel_for(snprintf(text, sizeof text, "REC %d:%02d", seconds / 60, seconds % 60), 1);
    panel.x = area.x + area.w - panel.w;
    panel.y = area.y + area.h - panel.h;
    fill(renderer, panel, warning);
    put_row(renderer, panel, 0, text);
}

void overlay_draw(const window_overlay *overlay, SDL_Renderer *renderer, SDL_Rect place)
{
    int scale = SDL_max(1, place.w / LEAST_WIDTH);
    SDL_Rect area = {place.x / scale, place.y / scale, place.w / scale, place.h / scale};
    SDL_RenderSetScale(renderer, (float)scale, (float)scale);
    if (overlay->shows_meters)
        draw_meters(overlay, renderer, area);
    if (overlay->shows_keys)
        draw_keys(overlay, renderer, area);
    if (overlay->problem[0])
        draw_text(overlay->problem, true, renderer, area);
    if (overlay->filmed_seconds >= 0)
        draw_filming((int)overlay->filmed_seconds, renderer, area);
    if (overlay->message[0] && host_clock_seconds() < overlay->message_end)
        draw_text(overlay->message, false, renderer, area);
    SDL_RenderSetScale(renderer, 1, 1);
}

/* The font keeps a texture for each character that it has drawn. */
void overlay_close(void)
{
    gfxPrimitivesSetFont(NULL, 0, 0);
}
