/*
 * A section's table of lines. An entry with a line of 0 has the index of a symbol: a file, whose lines follow, or a
 * function, whose lines count from its opening brace. Any other entry has the address at which its code is loaded.
 */
#include "isa/base/bytes.h"
#include "isa/object/coff_debug.h"

#include <stdlib.h>

typedef struct {
    coff_debug *debug;
    uint16_t number; /* of the section in the image */
    const image_section *section;
    bool has_file;
    coff_symbol file;
    c_function *function; /* or NULL */
    bool has_body;
} line_reader;

/* The end of a section needs no mark. */
static bool add_line(line_reader *reader, uint32_t address, uint32_t line, uint32_t file)
{
    return address - reader->section->run_address >= reader->section->size ||
           image_read_line(reader->debug->file, (image_line){address, line, file, reader->number},
                           &reader->debug->flaw);
}

static bool take_symbol(line_reader *reader, uint32_t index)
{
    coff_debug *debug = reader->debug;
    if (index >= debug->table.count)
        return fail_with(&debug->flaw, "a table of lines refers to symbol %u, which is not there", index);
    c_function *function = reader->function = debug->meanings[index].function;
    reader->file = coff_symbol_at(&debug->table, index);
    reader->has_file = debug->meanings[index].has_lines;
    reader->has_body = false;
    if (!function)
        return true;
    uint32_t offset = function->start - reader->section->run_address;
    if (offset > reader->section->size || function->end - function->start > reader->section->size - offset)
        return coff_refuse(debug, reader->file, "is a function that lies outside its section");
    function->section = reader->number;
    return add_line(reader, function->start, function->line, function->file) && add_line(reader, function->end, 0, 0);
}

static bool take_line(line_reader *reader, uint32_t loaded_at, uint32_t line)
{
    c_function *function = reader->function;
    uint32_t offset = loaded_at - reader->section->load_address;
    uint32_t address = reader->section->run_address + offset;
    uint32_t file = 0;
    if (offset > reader->section->size || line > IMAGE_MOST_LINES)
        return fail_with(&reader->debug->flaw, "line %u at 0x%08x is out of range", line, loaded_at);
    if (!function)
        return !reader->has_file ||
               (coff_file_of(reader->debug, reader->file, &file) && add_line(reader, address, line, file));
    if (!reader->has_body && address >= function->start && address < function->end)
        function->body = address;
    reader->has_body = true;
    return address >= function->end || add_line(reader, address, function->line + line - 1, function->file);
}

static bool read_table(line_reader *reader, const uint8_t *header)
{
    image_reader *file = reader->debug->file;
    uint32_t at = isa_get32(header + SECTION_LINES);
    uint32_t count = at ? isa_get32(header + SECTION_LINE_COUNT) : 0;
    file->lines_size += (uint64_t)count * LINE_BYTES;
    if (at + (uint64_t)count * LINE_BYTES > file->size || file->lines_size > file->size)
        return !count ||
               fail_with(&reader->debug->flaw, "the table of lines at offset %u does not fit in the file", at);
    for (const uint8_t *entry = file->bytes + at; count--; entry += LINE_BYTES) {
        uint32_t line = isa_get32(entry + LINE_NUMBER);
        if (!(line ? take_line(reader, isa_get32(entry), line) : take_symbol(reader, isa_get32(entry))))
            return false;
    }
    return true;
}

/* The next object file may have no lines, and must not inherit this one's last. */
static bool end_objects(coff_debug *debug)
{
    const program_image *image = debug->file->image;
    for (uint32_t index = 0; index < debug->table.count; index = coff_symbol_at(&debug->table, index).next) {
        coff_symbol symbol = coff_symbol_at(&debug->table, index);
        uint16_t number =
            coff_names_a_section(symbol) && symbol.section > 0 ? debug->file->section_numbers[symbol.section] : 0;
        if (number &&
            !add_line(&(line_reader){.debug = debug, .number = number, .section = &image->sections[number - 1]},
                      symbol.value + isa_get32(symbol.auxiliary + AUXILIARY_SECTION_SIZE), 0, 0))
            return false;
    }
    return true;
}

static int compare_functions(const void *one, const void *other)
{
    const c_function *a = one;
    const c_function *b = other;
    return a->section != b->section ? a->section - b->section : (a->start > b->start) - (a->start < b->start);
}

/* Only the tables of lines say which section a function is in. */
static void sort_functions(c_info *info)
{
    size_t kept = 0;
    for (size_t i = 0; i < info->function_count; i++)
        if (info->functions[i].section)
            info->functions[kept++] = info->functions[i];
    info->function_count = kept;
    qsort(info->functions, kept, sizeof *info->functions, compare_functions);
}

bool coff_read_lines(coff_debug *debug, const uint8_t *section_headers, size_t count)
{
    program_image *image = debug->file->image;
    for (size_t i = 0; i < count; i++) {
        uint16_t number = debug->file->section_numbers[i + 1];
        if (number &&
            !read_table(&(line_reader){.debug = debug, .number = number, .section = &image->sections[number - 1]},
                        section_headers + i * SECTION_BYTES))
            return false;
    }
    sort_functions(&image->c);
    return end_objects(debug) && image_sort_lines(image, &debug->flaw);
}
