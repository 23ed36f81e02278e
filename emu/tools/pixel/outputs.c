#include "emu/tools/pixel/outputs.h"

#include "emu/io/output_file.h"
#include "emu/session/report.h"
#include "emu/tools/common/view.h"

#include <stdlib.h>

enum { SCHEMA = 1 };

static const struct {
    const char *key, *text;
} means_names[] = {
    [WRITE_BY_PIXEL_DMA] = {"pixel-dma", "pixel DMA"},
    [WRITE_BY_LINEAR_DMA] = {"linear-dma", "linear DMA"},
    [WRITE_BY_STORE] = {"store", "a store, which the data cache wrote back"},
    [WRITE_BY_BIOS] = {"bios", "a BIOS service"},
    [WRITE_UNSEEN] = {"unknown", "something that was not seen to start"},
};

/* The frames that were passed over at full speed, between the last two stretches. It may be empty. */
static frame_stretch gap_of(const pixel_history *history)
{
    size_t count = history->stretch_count;
    return count > 1 ? (frame_stretch){history->stretches[count - 1].end, history->stretches[count - 2].first}
                     : (frame_stretch){0};
}

static bool has_z_test(const pixel_write *write)
{
    return transfer_is_pixel(write->flags) && pixel_format_of(write->flags).compare;
}

/* Text */

static void print_value(const pixel_history *history, uint32_t value, FILE *file)
{
    unsigned bits = history->buffer.bitmap.colour_bits;
    fprintf(file, "$%0*x", bits == MPEG_PIXEL_BITS ? 8 : (int)bits / 4, value);
}

static void print_colour(const pixel_history *history, uint32_t value, FILE *file)
{
    unsigned bits = history->buffer.bitmap.colour_bits;
    if (bits < MPEG_PIXEL_BITS) {
        fprintf(file, " (palette entry %u)", value);
        return;
    }
    uint8_t ycrcb[4];
    uint8_t rgb[3];
    bytes_set32(ycrcb, bits == 16 ? pixel_widen(value) : value);
    video_to_rgb(ycrcb, rgb, 1);
    fprintf(file, " (RGB %u, %u, %u)", rgb[0], rgb[1], rgb[2]);
}

static void print_write(const pixel_history *history, const pixel_write *write, FILE *file)
{
    fprintf(file, "\nCycle %s, frame %s: ", number_grouped(write->cycle).text, number_grouped(write->frame).text);
    print_value(history, write->before, file);
    if (write->before == write->after) {
        fputs(has_z_test(write) ? " stays, after a Z test" : " stays", file);
    } else {
        fputs(" becomes ", file);
        print_value(history, write->after, file);
        print_colour(history, write->after, file);
    }
    fprintf(file, "\n  MPE %u, by %s", write->mpe, means_names[write->means].text);
    if (write->area.rows)
        fprintf(file, ": %s%u by %u at %u,%u", write->flags & (DMA_DIRECT | DMA_DUP) ? "a fill of " : "",
                write->area.columns, write->area.rows, write->area.x, write->area.y);
    fputc('\n', file);
    for (size_t i = 0; i < write->depth; i++) {
        const write_call *call = &write->calls[i];
        fprintf(file, "  #%-2zu $%08x", i, call->pc);
        if (*call->place.text != '$')
            fprintf(file, " %s", call->place.text);
        fprintf(file, "%s%s\n", *call->source.text ? " at " : "", call->source.text);
    }
}

static void print_gap(const pixel_history *history, FILE *file)
{
    frame_stretch gap = gap_of(history);
    if (gap.first < gap.end)
        fprintf(file, "Frames %s to %s were not watched, since pixel %u,%u is the same at the end of each.\n",
                number_grouped(gap.first).text, number_grouped(gap.end - 1).text, history->x, history->y);
}

void pixel_print_history(const pixel_history *history, FILE *file)
{
    const pixel_writes *writes = &history->writes;
    fprintf(file, "Pixel %u,%u of the %s is ", history->x, history->y, view_part_names[history->channel]);
    print_value(history, history->value, file);
    print_colour(history, history->value, file);
    fprintf(file, ", at $%08x in the buffer at $%08x.\n",
            shown_buffer_pixel(&history->buffer, history->x, history->y).start, history->buffer.base);
    fprintf(file, "It was written %s %s from frame %s on.", number_grouped(writes->count).text,
            writes->count == 1 ? "time" : "times", number_grouped(history->first_frame).text);
    if (history->first_frame > history->runner->first_frame)
        fputs(" For earlier writes, give --from-frame.", file);
    fputc('\n', file);
    print_gap(history, file);
    for (size_t i = 0; i < writes->count; i++)
        print_write(history, &writes->all[i], file);
}

/* A stop at the end of a frame has none of the next. */
static uint64_t last_overdraw_frame(const pixel_history *history)
{
    const aries_chip *chip = inspect_chip(history->runner->machine);
    uint64_t last = chip->frames - (chip->frames && chip_cycle(chip) == history->runner->whole_frame_cycles);
    return dma_earlier(history->overdraw_frames.end - 1, last);
}

void pixel_print_overdraw(const pixel_history *history, FILE *file)
{
    overdraw_totals totals = overdraw_sum(&history->overdraw);
    fprintf(file, "Overdraw in frames %s to %s: %s writes to %s pixels, or %.2f each",
            number_grouped(history->overdraw_frames.first).text, number_grouped(last_overdraw_frame(history)).text,
            number_grouped(totals.writes).text, number_grouped(totals.pixels).text,
            (double)totals.writes / (double)totals.pixels);
    if (totals.most)
        fprintf(file, ". The most is %s, at %u,%u", number_grouped(totals.most).text, totals.most_x, totals.most_y);
    fputs(".\n", file);
    if (!history->has_point)
        print_gap(history, file);
    fputs("  Writes     Colour     Pixels\n", file);
    for (size_t band = 0; band < OVERDRAW_BANDS; band++)
        fprintf(file, "  %-10s %-7s %9s %5.1f%%\n", overdraw_bands[band].name, overdraw_bands[band].colour_name,
                number_grouped(totals.in_band[band]).text,
                100.0 * (double)totals.in_band[band] / (double)totals.pixels);
}

/* Files */

static json_t *write_json(const pixel_write *write)
{
    json_t *places = json_array();
    for (size_t i = 0; i < write->depth; i++)
        report_append(&places, json_string(write->calls[i].place.text));
    json_t *object = json_object();
    report_put(&object, "cycle", report_count(write->cycle));
    report_put(&object, "frame", report_count(write->frame));
    report_put(&object, "mpe", json_integer(write->mpe));
    report_put(&object, "by", json_string(means_names[write->means].key));
    report_put(&object, "z_test", json_boolean(has_z_test(write)));
    report_put(&object, "backtrace", places);
    report_put(&object, "before", json_integer(write->before));
    report_put(&object, "after", json_integer(write->after));
    return object;
}

static json_t *overdraw_json(const pixel_history *history)
{
    overdraw_totals totals = overdraw_sum(&history->overdraw);
    json_t *object = json_object();
    report_put(&object, "first_frame", report_count(history->overdraw_frames.first));
    report_put(&object, "last_frame", report_count(last_overdraw_frame(history)));
    report_put(&object, "pixels", report_count(totals.pixels));
    report_put(&object, "writes", report_count(totals.writes));
    report_put(&object, "most", json_integer(totals.most));
    return object;
}

bool pixel_write_json(const pixel_history *history, const char *path, aries_error *error)
{
    json_t *writes = json_array();
    for (size_t i = 0; i < history->writes.count; i++)
        report_append(&writes, write_json(&history->writes.all[i]));
    frame_stretch gap = gap_of(history);
    json_t *object = json_object();
    report_put(&object, "schema", json_integer(SCHEMA));
    report_put(&object, "channel", json_string(history->channel == VIDEO_MAIN ? "main" : "overlay"));
    report_put(&object, "x", json_integer(history->x));
    report_put(&object, "y", json_integer(history->y));
    report_put(&object, "buffer", json_integer(history->buffer.base));
    report_put(&object, "address", json_integer(shown_buffer_pixel(&history->buffer, history->x, history->y).start));
    report_put(&object, "value", json_integer(history->value));
    report_put(&object, "first_frame", report_count(history->first_frame));
    report_put(&object, "frames_not_watched", report_count(gap.end - gap.first));
    report_put(&object, "writes", writes);
    if (history->wants_overdraw)
        report_put(&object, "overdraw", overdraw_json(history));
    return report_write(object, path, error);
}

bool pixel_write_overdraw(const pixel_history *history, const char *path, aries_error *error)
{
    still_picture picture = overdraw_draw(&history->overdraw);
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_written = picture_encode(&picture, &bytes, &size)
                          ? output_file_write_as(path, CONTENT_PICTURE, bytes, size, error)
                          : fail_with(error, "out of memory");
    free(bytes);
    picture_free(&picture);
    return is_written;
}
