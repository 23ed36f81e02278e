#include "emu/tools/golden/failure_pictures.h"

#include "emu/io/markup.h"
#include "emu/io/message.h"

#include <stdlib.h>

enum { CHANNELS = 4, OPACITY = 3, DIMMED_PERCENT = 45 };

static size_t bytes_of(const still_picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height * CHANNELS;
}

/* A browser would lose the colour of a transparent pixel, so all of this picture is opaque. NULL if there is no memory.
 */
static char *values_of(const still_picture *raw, bool has_palette)
{
    size_t half = bytes_of(raw);
    still_picture values = {raw->width, 2 * raw->height, calloc(2, half)};
    for (size_t at = 0; values.pixels && at < half; at += CHANNELS) {
        memcpy(values.pixels + at, raw->pixels + at, OPACITY);
        values.pixels[half + at] = UINT8_MAX - raw->pixels[at + OPACITY];
        values.pixels[at + OPACITY] = values.pixels[half + at + OPACITY] = UINT8_MAX;
    }
    uint8_t *png = NULL;
    size_t png_size = 0;
    char *text = NULL;
    size_t text_size = 0;
    FILE *file = values.pixels && picture_encode(&values, &png, &png_size) ? open_memstream(&text, &text_size) : NULL;
    if (file) {
        fputs(has_palette ? "index " : "ycrcb ", file);
        markup_put_png(png, png_size, file);
        fclose(file);
    }
    free(png);
    picture_free(&values);
    return text;
}

/* Returns its values. */
static char *bring_to_colour(const view_settings *view, picture_source source, still_picture *picture)
{
    if (!picture->pixels || source == PICTURE_DISPLAY)
        return NULL;
    char *values = values_of(picture, source == PICTURE_OVERLAY && view->has_palette);
    if (source == PICTURE_OVERLAY)
        view_apply_palette(view, picture->pixels, bytes_of(picture) / CHANNELS);
    still_picture rgb = picture_in_rgb(picture);
    picture_free(picture);
    *picture = rgb;
    return values;
}

/* The marks lie on a grey picture, which was made without knowing the colours. */
static void colour_background(still_picture *difference, const still_picture *actual)
{
    for (size_t at = 0; actual->pixels && at < bytes_of(difference); at += CHANNELS) {
        uint8_t *pixel = difference->pixels + at;
        bool is_mark = pixel[0] != pixel[1];
        for (size_t i = 0; !is_mark && i < OPACITY; i++)
            pixel[i] = (uint8_t)(actual->pixels[at + i] * DIMMED_PERCENT / 100);
    }
}

void failure_pictures_write(case_trial *trial, json_t *failure, const char *moment, picture_source source,
                            still_picture pictures[FAILURE_PICTURES])
{
    aries_error error;
    const suite_folders *folders = trial->setting->folders;
    const char *folder = folders_for_writing(folders, &folders->failures, trial->test_case);
    if (trial->test_case->expect.value == EXPECT_FAIL || !(output_folder_make(folder, &error) || message_error(&error)))
        return;
    for (size_t i = 0; i < FAILURE_PICTURES; i++) {
        char *values = i == DIFFERENCE ? NULL : bring_to_colour(&trial->view, source, &pictures[i]);
        if (i == DIFFERENCE)
            colour_background(&pictures[i], &pictures[ACTUAL]);
        path_buffer path = goldens_path_in(trial, folder, moment, folders_failure_endings[i]);
        uint8_t *bytes = NULL;
        size_t size = 0;
        if (pictures[i].pixels && picture_encode_noted(&pictures[i], values, &bytes, &size) &&
            !output_file_write(path.text, bytes, size, &error))
            message_error(&error);
        free(bytes);
        free(values);
    }
    json_object_set_new(failure, "pictures", trial_text(goldens_path_in(trial, folder, moment, "").text));
}
