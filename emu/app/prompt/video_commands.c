#include "emu/app/prompt/video_commands.h"

#include "emu/app/prompt/breakpoint_commands.h"
#include "emu/io/text_lines.h"
#include "emu/session/rerun.h"
#include "emu/tools/common/shown_buffer.h"
#include "emu/tools/common/view.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <strings.h>

#define PIXEL_USAGE "write: watch pixel X,Y [main|overlay] [if EXPR]"

enum { MOST_BUFFERS = 4, FRAMES_TO_FIRST_BUFFER = 600, FRAMES_TO_OTHER_BUFFERS = 60 };

static void print_channel(debugger *session, video_channel channel, const view_settings *settings)
{
    FILE *out = session->runner.text;
    const aries_machine *machine = session->runner.machine;
    shown_buffer shown;
    fprintf(out, "The %s ", view_part_names[channel]);
    if (shown_buffer_of(machine, channel, &shown)) {
        const video_bitmap *bitmap = &shown.bitmap;
        fprintf(out, "shows the buffer at $%08x: ", shown.base);
        if (shown_buffer_is_mpeg(&shown))
            fprintf(out, "MPEG, %u wide\n", bitmap->width);
        else
            fprintf(out, "%s, %u bits of colour\n", shown_buffer_format_name(shown.format).text, bitmap->colour_bits);
        fprintf(out, "  %u by %u pixels, from %u,%u\n", bitmap->columns, bitmap->rows, bitmap->left, bitmap->top);
        if (view_is_scanning(machine))
            fprintf(out, "  on screen as %s\n  the beam has reached %u of its rows\n", settings->parts[channel],
                    (unsigned)dma_earlier(view_rows_scanned(machine, channel), bitmap->rows));
    } else {
        fputs("shows nothing\n", out);
    }
    const bios_video *bios = &inspect_bios(machine)->video;
    const bios_video_channel *asked = &bios->channels[channel];
    if (asked->active && asked->base && !bios->is_inherited &&
        asked->base >> FETCH_BASE_SHIFT != shown.base >> FETCH_BASE_SHIFT)
        fprintf(out, "  the BIOS has been asked for the buffer at $%08x, with the DMA flags $%08x\n", asked->base,
                asked->dmaflags);
}

void video_commands_info(debugger *session)
{
    const aries_machine *machine = session->runner.machine;
    const aries_chip *chip = inspect_chip(machine);
    view_settings settings;
    view_read_settings(machine, &settings);
    fprintf(session->runner.text, "%s, frame %" PRIu64 ", line %u%s; %" PRIu64 " %s so far\n",
            chip->pal ? "PAL" : "NTSC", chip->frames, chip->video.line,
            view_is_scanning(machine) ? "" : ", between pictures", chip->flips, chip->flips == 1 ? "flip" : "flips");
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++)
        print_channel(session, channel, &settings);
    fprintf(session->runner.text, "The border is %s\n", settings.parts[VIEW_BORDER]);
}

typedef struct {
    video_channel channel;
    size_t count;
    shown_buffer all[MOST_BUFFERS];
} buffer_list;

static void note_buffer(buffer_list *list, const aries_machine *machine)
{
    shown_buffer shown;
    if (!shown_buffer_of(machine, list->channel, &shown) || list->count == MOST_BUFFERS)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (shown_buffer_is_same(&list->all[i], &shown))
            return;
    list->all[list->count++] = shown;
}

/* The next picture is drawn in a buffer that is not on screen yet, so a copy of the run goes ahead to see which. */
static bool find_buffers(debugger *session, buffer_list *list)
{
    const program_runner *runner = &session->runner;
    rerun_start start;
    program_runner ahead = {0};
    note_buffer(list, runner->machine);
    bool is_open =
        rerun_remember(runner, &start, &session->error) &&
        (start.state || aries_save_state(runner->machine, &start.state, &start.state_size, &session->error)) &&
        rerun_open(&start, TIMING_DEFAULT, &ahead, &session->error);
    ahead.frame_limit = ahead.cycle_limit = ARIES_NO_LIMIT;
    for (unsigned before = 0, after = 0;
         is_open && before < FRAMES_TO_FIRST_BUFFER && after < FRAMES_TO_OTHER_BUFFERS && runner_is_going(&ahead);) {
        runner_run_frame(&ahead, (pad_state){0});
        note_buffer(list, ahead.machine);
        ++*(list->count ? &after : &before);
    }
    rerun_close(&ahead);
    rerun_forget(&start);
    return is_open && (list->count || FAIL("the %s shows nothing, now or in the next %d frames",
                                           view_part_names[list->channel], FRAMES_TO_FIRST_BUFFER));
}

static bool watch_in(debugger *session, const shown_buffer *buffer, uint32_t x, uint32_t y, const char *condition,
                     int variant)
{
    char place[PATH_MAX];
    memory_range pixel = shown_buffer_pixel(buffer, x, y);
    (void)snprintf(place, sizeof place, "$%08x,%u %s", pixel.start, pixel.size, condition);
    if (!trap_commands_set(session, place, variant))
        return false;
    fprintf(session->runner.text, "  for pixel %u,%u of the buffer at $%08x\n", x, y, buffer->base);
    return true;
}

static bool watch_pixel(debugger *session, const char *rest, int variant)
{
    uint32_t x = 0;
    uint32_t y = 0;
    if (!take_number(session, &rest, 0, VIDEO_MOST_BITMAP, &x))
        return false;
    if (*rest++ != ',')
        return FAIL(PIXEL_USAGE);
    if (!take_number(session, &rest, 0, VIDEO_MOST_BITMAP, &y))
        return false;
    buffer_list buffers = {.channel = take_word(&rest, "overlay") ? VIDEO_OVERLAY : VIDEO_MAIN};
    if (buffers.channel == VIDEO_MAIN)
        take_word(&rest, "main");
    const char *condition = rest;
    if (!(take_word(&rest, "if") || take_end(session, rest)) || !find_buffers(session, &buffers))
        return false;
    size_t watched = 0;
    aries_error missing;
    for (const shown_buffer *buffer = buffers.all; buffer < buffers.all + buffers.count; buffer++) {
        if (!shown_buffer_check_point(buffer, x, y, &missing))
            continue;
        if (!watch_in(session, buffer, x, y, condition, variant))
            return false;
        watched++;
    }
    return watched || FAIL("%s", missing.message);
}

/* A program may have a variable of that name, which is followed by a size at most. */
bool video_commands_watch(debugger *session, const char *rest, int variant)
{
    static const char word[] = "pixel";
    size_t length = strcspn(rest, TEXT_SPACES);
    const char *point = skip_spaces(rest + length);
    bool has_point = strchr(point, ',') && (isalnum((unsigned char)*point) || strchr("$_(", *point));
    code_place place;
    if (length != strlen(word) || strncasecmp(rest, word, length) != 0 ||
        (!has_point && code_map_symbol(debugger_map(session), word, &place)))
        return trap_commands_set(session, rest, variant);
    return has_point ? watch_pixel(session, point, variant) : FAIL(PIXEL_USAGE);
}
