#include "emu/session/film.h"

#include "emu/io/message.h"
#include "emu/machine/machine.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NUMBER_DIGITS = 6 };

bool film_open(run_film *film, const char *folder, const char *stream, aries_error *error)
{
    *film = (run_film){.folder = folder, .first = UINT64_MAX};
    return (!folder || output_folder_make(folder, error)) &&
           (!stream || output_stream_open(&film->stream, stream, error));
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

static int is_named_as_frame(const struct dirent *entry)
{
    size_t digits = strspn(entry->d_name, "0123456789");
    return digits >= NUMBER_DIGITS && strcmp(entry->d_name + digits, ".png") == 0 &&
           (digits == NUMBER_DIGITS || entry->d_name[0] != '0');
}

static bool make_folder_for_old_frames(const char *folder, path_buffer *made)
{
    for (unsigned number = 1;; number++) {
        snprintf(made->text, sizeof made->text, "%s/earlier-%u", folder, number);
        if (mkdir(made->text, ACCESSPERMS) == 0)
            return true;
        if (errno != EEXIST)
            return false;
    }
}

/* `aside` is empty until it has been made. */
static bool set_aside(const char *folder, const char *name, path_buffer *aside, aries_error *error)
{
    char from[PATH_MAX];
    char to[2 * PATH_MAX];
    snprintf(from, sizeof from, "%s/%s", folder, name);
    if (output_file_is_protected(from))
        return fail_with(error, "%s is an input, and not one of this run's frames", from);
    bool has_folder = aside->text[0] || make_folder_for_old_frames(folder, aside);
    snprintf(to, sizeof to, "%s/%s", aside->text, name);
    return (has_folder && rename(from, to) == 0) ||
           fail_with(error, "%s is not one of this run's frames, and cannot be moved: %s", from, strerror(errno));
}

/*
 * Frames of a longer run would pass for the end of this one. Those before its first stay, since a run that resumes from
 * a saved state may be going on with them.
 */
static bool set_old_frames_aside(const run_film *film, uint64_t start, aries_error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(film->folder, &entries, is_named_as_frame, NULL);
    path_buffer aside = {""};
    int moved = 0;
    int before = 0;
    bool is_clear = true;
    for (int i = 0; i < count; i++) {
        uint64_t frame = strtoull(entries[i]->d_name, NULL, 10);
        if (frame < film->first && frame <= start && start > 0)
            before++;
        else if (is_clear && (frame < film->first || frame > film->last))
            moved += is_clear = set_aside(film->folder, entries[i]->d_name, &aside, error);
        free(entries[i]);
    }
    free((void *)entries);
    if (before)
        message_note("%s: the frames up to %" PRIu64 " are an earlier run's", film->folder, start);
    if (moved)
        message_note("moved %d %s of an earlier run to %s", moved, moved == 1 ? "frame" : "frames", aside.text);
    return is_clear;
}

void film_add_frame(run_film *film, aries_machine *machine)
{
    if (film->stream.file)
        add_to_stream(film, machine);
    if (film->folder) {
        uint64_t frame = aries_get_report(machine)->frames;
        if (film->first <= film->last && (frame > film->last + 1 || frame < film->first)) /* a jump leaves a gap */
            film->has_failed |= !set_old_frames_aside(film, 0, &film->error);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%0*" PRIu64 ".png", film->folder, NUMBER_DIGITS, frame);
        film->has_failed |= !film_write_still(machine, path, &film->error);
        film->first = frame < film->first ? frame : film->first;
        film->last = frame > film->last ? frame : film->last;
    }
}

bool film_close(run_film *film, uint64_t start, aries_error *error)
{
    *error = film->error;
    bool is_clear = !film->folder || set_old_frames_aside(film, start, error);
    return (!film->stream.file || output_stream_close(&film->stream, error)) && is_clear && !film->has_failed;
}

bool film_write_still(aries_machine *machine, const char *path, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error cause;
    if (!aries_encode_png(machine, &bytes, &size, &cause))
        return fail_with(error, "%s: %s", path, cause.message);
    bool written = output_file_write(path, bytes, size, error);
    free(bytes);
    return written;
}
