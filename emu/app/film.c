#include "emu/app/film.h"

#include "emu/app/report.h"
#include "emu/observe.h"

#include <inttypes.h>

bool film_open(run_film *film, const char *folder, const char *stream)
{
    *film = (run_film){.folder = folder};
    return (!folder || output_folder_make(folder)) && (!stream || output_stream_open(&film->stream, stream));
}

/* The planes are Y, Cb and Cr. A stream keeps the size that it began with, whatever the guest does to the display. */
static void add_to_stream(run_film *film, aries_machine *machine)
{
    static const int planes[] = {VIDEO_Y, VIDEO_CB, VIDEO_CR};
    static const uint8_t black[] = {16, 128, 128};
    FILE *file = film->stream.file;
    int height = video_weave(&machine->chip.video, machine->pixels);
    if (!film->height) {
        film->height = height;
        fprintf(file, "YUV4MPEG2 W%d H%d %s Ip C444 XCOLORRANGE=LIMITED\n", VIDEO_WIDTH, height,
                height == VIDEO_PAL_HEIGHT ? "F50:1 A16:15" : "F60000:1001 A8:9");
    }
    fputs("FRAME\n", file);
    for (size_t plane = 0; plane < 3; plane++) {
        for (int y = 0; y < film->height; y++) {
            uint8_t row[VIDEO_WIDTH];
            for (int x = 0; x < VIDEO_WIDTH; x++)
                row[x] = y < height ? machine->pixels[3 * (y * VIDEO_WIDTH + x) + planes[plane]] : black[plane];
            fwrite(row, 1, sizeof row, file);
        }
    }
    film->has_failed |= output_stream_has_failed(&film->stream);
}

void film_add_frame(run_film *film, aries_machine *machine)
{
    if (film->stream.file)
        add_to_stream(film, machine);
    if (film->folder) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%06" PRIu64 ".png", film->folder, aries_get_report(machine)->frames);
        film->has_failed |= !report_write_display(machine, path);
    }
}

bool film_close(run_film *film)
{
    return (!film->stream.file || output_stream_close(&film->stream)) && !film->has_failed;
}
