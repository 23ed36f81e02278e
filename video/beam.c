/* The video time-base (Architecture manual, pp. 184-185). Both counters start at 1. */
#include "video/beam.h"

enum {
    /* No television locks outside these, and holding a guest to them keeps events sparse and fields finite. */
    MIN_LINE_CYCLES = 1024,
    MAX_LINE_CYCLES = 4095,
    MIN_FRAME_LINES = 64,
    MAX_FRAME_LINES = 1023,
    MAX_FIELD_CYCLES = MAX_LINE_CYCLES * (MAX_FRAME_LINES + 1) / 2,

    /* pp. 202-203 */
    NTSC_FRAME_LINES = 525,
    PAL_FRAME_LINES = 625,
};

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

uint32_t video_line_cycles(const video_display *display)
{
    return clamp(display->vdg[VDG_VID_HLEN], MIN_LINE_CYCLES, MAX_LINE_CYCLES);
}

static uint32_t frame_lines(const video_display *display)
{
    return clamp(display->vdg[VDG_VID_VLEN], MIN_FRAME_LINES, MAX_FRAME_LINES);
}

/* The line in which the first field ends. */
static uint32_t middle_line(const video_display *display)
{
    return frame_lines(display) / 2 + 1;
}

static bool in_second_field(const video_display *display)
{
    return display->line > middle_line(display);
}

const video_screen *video_screen_of(const video_display *display)
{
    static const video_screen ntsc = {543, 21, VIDEO_NTSC_HEIGHT};
    static const video_screen pal = {567, 23, VIDEO_PAL_HEIGHT};
    return frame_lines(display) > (NTSC_FRAME_LINES + PAL_FRAME_LINES) / 2 ? &pal : &ntsc;
}

int video_field_line(const video_display *display)
{
    return (int)display->line - (in_second_field(display) ? (int)display->vdg[VDG_VID_AOFF] : 0);
}

bool video_beam_is_between_pictures(const video_display *display)
{
    const video_screen *screen = video_screen_of(display);
    int row = video_field_line(display) - screen->top;
    return row < 0 || row >= screen->height / 2;
}

/*
 * vidVint counts through the whole frame, yet gives one interrupt in each field (p. 196). So an interrupt is
 * repeated at the same place in the next field, unless the handler has moved it.
 */
static bool interrupts_in_this_line(const video_display *display)
{
    uint32_t line = display->vdg[VDG_VID_VINT];
    uint32_t offset = display->vdg[VDG_VID_AOFF];
    uint32_t repeat = line > offset ? line - offset : (line + offset - 1) % frame_lines(display) + 1;
    return display->line == line || (display->interrupt_repeats && display->line == repeat);
}

/* The cycles at which things fall in the present line, or NEVER. They may have passed. */
#define NEVER UINT64_MAX

static uint64_t interrupt_cycle(const video_display *display)
{
    uint32_t column = display->vdg[VDG_VID_HINT];
    if (column == 0 || column > video_line_cycles(display) || !interrupts_in_this_line(display))
        return NEVER;
    return display->line_start + column - 1;
}

static uint64_t mid_frame_cycle(const video_display *display)
{
    if (display->line != middle_line(display))
        return NEVER;
    return display->line_start + frame_lines(display) % 2 * video_line_cycles(display) / 2;
}

/* Comes only if the guest keeps setting the counters back. */
static uint64_t overdue_cycle(const video_display *display)
{
    return display->field_start + MAX_FIELD_CYCLES;
}

static void schedule(video_display *display)
{
    /* By differences, since a write to vidHcnt can put the start of the line before reset. */
    uint64_t elapsed = display->settled - display->line_start;
    uint64_t length = video_line_cycles(display);
    uint64_t due = display->settled + (elapsed < length ? length - elapsed : 0);
    const uint64_t others[] = {interrupt_cycle(display), mid_frame_cycle(display), overdue_cycle(display)};
    for (unsigned i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (others[i] >= display->settled && others[i] < due)
            due = others[i];
    }
    display->due = due;
}

static void end_field(video_display *display, bool second, uint64_t now)
{
    display->newest_parity = second;
    display->scanning = (uint8_t)((display->scanning + 1) % VIDEO_FIELDS);
    display->field_start = now;
    display->flipped = false;
}

bool video_beam_advance(video_display *display, video_events *events)
{
    uint64_t now = display->due;
    bool second = in_second_field(display);
    bool line_starts = now - display->line_start >= video_line_cycles(display);
    bool frame_ends = line_starts && display->line >= frame_lines(display);
    if (line_starts) {
        display->line = frame_ends ? 1 : display->line + 1;
        display->line_start = now;
    }

    events->field_ended = frame_ends || now == mid_frame_cycle(display) || now >= overdue_cycle(display);
    if (events->field_ended)
        end_field(display, second, now);

    events->interrupt = now == interrupt_cycle(display);
    if (events->interrupt)
        display->interrupt_repeats = true;

    display->settled = now + 1;
    schedule(display);
    return line_starts;
}

uint32_t video_beam_column(const video_display *display, uint64_t cycle)
{
    return (uint32_t)((cycle - display->line_start) % video_line_cycles(display)) + 1;
}

static void set_column(video_display *display, uint32_t column, uint64_t cycle)
{
    display->line_start = cycle - (clamp(column, 1, video_line_cycles(display)) - 1);
}

void video_beam_write(video_display *display, vdg_register target, uint32_t value, uint64_t cycle)
{
    /* An event of this very cycle may not have run yet. */
    uint64_t now = cycle < display->due ? cycle : display->due;
    if (display->settled < now)
        display->settled = now;

    if (target == VDG_VID_VINT && value != display->vdg[VDG_VID_VINT])
        display->interrupt_repeats = false;
    display->vdg[target] = value;

    if (target == VDG_VID_HCNT || target == VDG_VID_VRST)
        set_column(display, target == VDG_VID_HCNT ? value : 1, now);
    if (target == VDG_VID_VCNT || target == VDG_VID_VRST)
        display->line = clamp(target == VDG_VID_VCNT ? value : 1, 1, frame_lines(display));
    schedule(display);
}

void video_beam_restart(video_display *display, uint64_t cycle)
{
    display->due = display->field_start = cycle;
    video_beam_write(display, VDG_VID_VRST, 0, cycle);
}

bool video_beam_is_possible(const video_display *display, uint64_t now)
{
    for (int i = 0; i < VDG_REGISTERS; i++)
        if (display->vdg[i] != video_get(display->vdg[i], VDG_MODE2_DATA) && i != VDG_SUB_COLOR &&
            i != VDG_SUB_CONTRAST)
            return false;
    return display->line >= 1 && display->line <= MAX_FRAME_LINES && now - display->line_start <= 2 * MAX_LINE_CYCLES &&
           display->settled <= display->due && now <= overdue_cycle(display);
}
