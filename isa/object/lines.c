/* An image's source lines: collecting them from a file, and finding the line of an address. */
#include "isa/object/formats.h"

#include <stdlib.h>
#include <string.h>

bool image_read_line(image_reader *reader, image_line line, aries_error *flaw)
{
    if (reader->image->line_count == IMAGE_MOST_LINES)
        return fail_with(flaw, "it has over %d lines", IMAGE_MOST_LINES);
    return image_add_line(reader->image, line) || fail_with(flaw, "out of memory");
}

static uint64_t place_of(const image_line *line)
{
    return (uint64_t)line->section << 32 | line->address;
}

/* At one address, a gap comes first, and lines keep the order that they had. */
static int compare_lines(const void *one, const void *other)
{
    const image_line *a = *(const image_line *const *)one;
    const image_line *b = *(const image_line *const *)other;
    if (place_of(a) != place_of(b))
        return place_of(a) < place_of(b) ? -1 : 1;
    return !a->line != !b->line ? !b->line - !a->line : (a > b) - (a < b);
}

bool image_sort_lines(program_image *image, aries_error *flaw)
{
    size_t count = image->line_count;
    const image_line **order = calloc(count + 1, sizeof(const image_line *));
    image_line *sorted = calloc(count + 1, sizeof *sorted);
    for (size_t i = 0; order && i < count; i++)
        order[i] = &image->lines[i];
    bool has_room = order && sorted;
    if (has_room) {
        qsort((void *)order, count, sizeof(const image_line *), compare_lines);
        image->line_count = 0;
        for (size_t i = 0; i < count; i++) {
            const image_line *last = image->line_count ? &sorted[image->line_count - 1] : NULL;
            bool ends_a_line = last && last->line && last->section == order[i]->section &&
                               (i + 1 == count || place_of(order[i + 1]) != place_of(order[i]));
            if (order[i]->line || ends_a_line)
                sorted[image->line_count++] = *order[i];
        }
        if (image->line_count)
            memcpy(image->lines, sorted, image->line_count * sizeof *sorted);
    }
    free((void *)order);
    free(sorted);
    return has_room || fail_with(flaw, "out of memory");
}

void image_lose_debug_information(program_image *image, const aries_error *flaw)
{
    image_free_debug_information(image);
    image->debug_flaw = strdup(flaw->message);
}

const image_line *image_line_at(const program_image *image, uint16_t section, uint32_t address)
{
    uint64_t wanted = place_of(&(image_line){.address = address, .section = section});
    size_t low = 0;
    for (size_t high = image->line_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (place_of(&image->lines[middle]) <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    const image_line *line = low ? &image->lines[low - 1] : NULL;
    return line && line->section == section && line->line ? line : NULL;
}
