/* Building, searching and freeing a program image. */
#include "isa/object/formats.h"

#include <stdlib.h>
#include <string.h>

/* An array's capacity is the power of two at or above its count. Returns NULL if it cannot grow. */
static void *room_for_one_more(void *array, size_t count, size_t item_size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? realloc(array, (count ? 2 * count : 1) * item_size) : array;
}

bool image_add_section(program_image *image, const char *name, image_section section, const uint8_t *bytes)
{
    image_section *sections = room_for_one_more(image->sections, image->section_count, sizeof *sections);
    if (!sections)
        return false;
    image->sections = sections;
    section.name = strndup(name, IMAGE_LONGEST_NAME);
    section.bytes = bytes ? malloc(section.size ? section.size : 1) : NULL;
    if (!section.name || (bytes && !section.bytes)) {
        free(section.name);
        free(section.bytes);
        return false;
    }
    if (bytes)
        memcpy(section.bytes, bytes, section.size);
    sections[image->section_count++] = section;
    return true;
}

bool image_add_symbol(program_image *image, const char *name, image_symbol symbol)
{
    image_symbol *symbols = room_for_one_more(image->symbols, image->symbol_count, sizeof *symbols);
    if (!symbols)
        return false;
    image->symbols = symbols;
    symbol.name = strndup(name, IMAGE_LONGEST_NAME);
    if (!symbol.name)
        return false;
    symbols[image->symbol_count++] = symbol;
    return true;
}

bool image_add_file(program_image *image, const char *name)
{
    char **files = room_for_one_more(image->files, image->file_count, sizeof *files);
    if (!files)
        return false;
    image->files = files;
    files[image->file_count] = strdup(name);
    if (!files[image->file_count])
        return false;
    image->file_count++;
    return true;
}

bool image_add_line(program_image *image, image_line line)
{
    image_line *lines = room_for_one_more(image->lines, image->line_count, sizeof *lines);
    if (!lines)
        return false;
    image->lines = lines;
    lines[image->line_count++] = line;
    return true;
}

void image_free_debug_information(program_image *image)
{
    for (size_t i = 0; i < image->file_count; i++) {
        free(image->files[i]);
        free(image->paths ? image->paths[i] : NULL);
    }
    free((void *)image->files);
    free((void *)image->paths);
    free(image->lines);
    c_info_free(&image->c);
    image->files = image->paths = NULL;
    image->lines = NULL;
    image->file_count = image->line_count = 0;
}

void image_free(program_image *image)
{
    for (size_t i = 0; i < image->section_count; i++) {
        free(image->sections[i].name);
        free(image->sections[i].bytes);
    }
    for (size_t i = 0; i < image->symbol_count; i++)
        free(image->symbols[i].name);
    image_free_debug_information(image);
    free(image->debug_flaw);
    free(image->sections);
    free(image->symbols);
    *image = (program_image){.target_mpe = IMAGE_NO_TARGET};
}

const image_symbol *image_symbol_named(const program_image *image, const char *name)
{
    for (size_t i = 0; i < image->symbol_count; i++)
        if (strcmp(image->symbols[i].name, name) == 0)
            return &image->symbols[i];
    return NULL;
}

static int compare_labels(const void *left, const void *right)
{
    const image_symbol *a = left;
    const image_symbol *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return strcmp(a->name, b->name);
}

image_symbol *image_sorted_labels(const program_image *image, size_t *count)
{
    image_symbol *labels = calloc(image->symbol_count + 1, sizeof *labels);
    *count = 0;
    if (!labels)
        return NULL;
    for (size_t i = 0; i < image->symbol_count; i++)
        if (image->symbols[i].is_label)
            labels[(*count)++] = image->symbols[i];
    qsort(labels, *count, sizeof *labels, compare_labels);
    return labels;
}

const image_section *image_section_at(const program_image *image, uint32_t address)
{
    for (size_t i = 0; i < image->section_count; i++)
        if (address - image->sections[i].run_address < image->sections[i].size)
            return &image->sections[i];
    return NULL;
}

static const image_symbol *symbol_in(const program_image *image, const image_section *section, uint32_t address)
{
    const image_symbol *nearest = NULL;
    for (size_t i = 0; section && i < image->symbol_count; i++) {
        const image_symbol *symbol = &image->symbols[i];
        bool is_below = symbol->value >= section->run_address && symbol->value <= address;
        bool is_own = !symbol->section || symbol->section == section - image->sections + 1;
        if (symbol->is_label && is_below && is_own && (!nearest || symbol->value > nearest->value))
            nearest = symbol;
    }
    return nearest;
}

const image_symbol *image_symbol_at(const program_image *image, uint32_t address)
{
    return symbol_in(image, image_section_at(image, address), address);
}

const image_symbol *image_symbol_of_code(const program_image *image, uint32_t address, const uint8_t *bytes,
                                         size_t size)
{
    const image_section *best = image_section_at(image, address);
    size_t longest = 0;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        uint32_t offset = address - section->run_address;
        size_t length = 0;
        while (section->bytes && length < size && offset + length < section->size &&
               section->bytes[offset + length] == bytes[length])
            length++;
        best = length > longest ? section : best;
        longest = length > longest ? length : longest;
    }
    return symbol_in(image, best, address);
}

/* A label may stand at the very end of its section. */
size_t image_section_number_of(const program_image *image, const image_symbol *symbol)
{
    if (!symbol->is_label || symbol->section)
        return symbol->section;
    const image_section *section = image_section_at(image, symbol->value);
    if (!section)
        section = image_section_at(image, symbol->value - 1);
    return section ? (size_t)(section - image->sections) + 1 : 0;
}
