#include "emu/tools/golden/view_notes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COLOUR_NAME "palette entry "

static void put_palette(const view_settings *settings, const view_subject *subject, FILE *file)
{
    const still_picture *picture = subject->picture;
    const still_picture *mask = &subject->rule->mask;
    bool has_mask = mask->width == picture->width && mask->height == picture->height;
    bool is_used[VIDEO_CLUT_ENTRIES] = {0};
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++)
        is_used[picture->pixels[VIDEO_PIXEL_BYTES * i]] |= !has_mask || !picture_is_masked(mask, i);
    for (unsigned index = 0; index < VIDEO_CLUT_ENTRIES; index++)
        if (is_used[index])
            fprintf(file, COLOUR_NAME "%u: $%08x\n", index, bytes_get32(settings->palette[index]));
}

static bool put_overlay_hash(aries_machine *machine, const view_settings *settings, FILE *file)
{
    still_picture overlay = picture_take(machine, PICTURE_OVERLAY);
    bool is_taken = overlay.pixels || !video_channel_enabled(&inspect_chip(machine)->video, VIDEO_OVERLAY);
    view_apply_palette(settings, overlay.pixels, (size_t)overlay.width * (size_t)overlay.height);
    fprintf(file, "hash of the overlay's colours: %016" PRIx64 "\n", picture_hash(&overlay));
    picture_free(&overlay);
    return is_taken;
}

char *view_notes_make(aries_machine *machine, const view_settings *settings, const view_subject *subject)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    bool is_main = subject->source == PICTURE_MAIN;
    const bool has[VIEW_PARTS] = {is_main, !is_main || subject->covers_overlay, is_main};
    for (view_part part = VIEW_MAIN; part < VIEW_PARTS; part++)
        if (has[part])
            fprintf(file, "%s: %s\n", view_part_names[part], settings->parts[part]);
    bool is_whole = true;
    if (!is_main && settings->has_palette)
        put_palette(settings, subject, file);
    else if (subject->covers_overlay && subject->is_exact && settings->is_shown[VIDEO_OVERLAY])
        is_whole = put_overlay_hash(machine, settings, file);
    if (fclose(file) == 0 && is_whole)
        return text;
    free(text);
    return NULL;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* `name` ends with its colon and space. */
static const char *value_in(const char *notes, const char *name, size_t length)
{
    for (const char *line = notes; line && *line; line = next_line(line))
        if (strncmp(line, name, length) == 0)
            return line + length;
    return NULL;
}

static bool is_near_colour(const char *one, const char *other, int tolerance)
{
    if (*one != '$')
        return false;
    unsigned long colours[] = {strtoul(one + 1, NULL, 16), strtoul(other + 1, NULL, 16)};
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((uint8_t)(colours[0] >> shift) - (uint8_t)(colours[1] >> shift)) > tolerance)
            return false;
    return true;
}

notes_verdict view_notes_compare(const char *expected, const char *actual, int tolerance, aries_error *text)
{
    notes_verdict verdict = NOTES_SAME;
    for (const char *line = actual; *line; line = next_line(line)) {
        size_t name_length = strcspn(line, ":");
        const char *value = line + name_length + strlen(": ");
        const char *wanted = value_in(expected, line, (size_t)(value - line));
        bool is_colour = strncmp(line, COLOUR_NAME, strlen(COLOUR_NAME)) == 0;
        if (!wanted) {
            verdict = is_colour ? verdict : NOTES_INCOMPLETE; /* a pixel within the tolerance may use another entry */
            continue;
        }
        int lengths[] = {(int)strcspn(value, "\n"), (int)strcspn(wanted, "\n")};
        if (is_colour ? is_near_colour(wanted, value, tolerance)
                      : lengths[0] == lengths[1] && strncmp(value, wanted, (size_t)lengths[0]) == 0)
            continue;
        fail_with(text, "the %.*s is '%.*s', not '%.*s'", (int)name_length, line, lengths[0], value, lengths[1],
                  wanted);
        return NOTES_DIFFER;
    }
    return verdict;
}
