/* Writes a relocatable COFF file: headers, contents, relocations, lines, symbols, and last their names. */
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "isa/object/formats.h"
#include "isa/object/object.h"

#include <stdlib.h>
#include <string.h>

enum { OBJECT_FILE_FLAGS = 0x4204, RELOCATION_SIZE = 14, LINE_SIZE = 10, FILE_NAME_PIECE = 14 };
enum { OF_SECTION = 1, OF_SYMBOL = 2 };

typedef struct {
    const object_file *object;
    FILE *stream;
    uint32_t *indexes;  /* in the file, of each symbol and of the end */
    uint32_t *lines_at; /* of each section */
} object_writer;

static void put(const object_writer *writer, uint32_t size, uint32_t value)
{
    uint8_t bytes[4];
    isa_put_bytes(bytes, size, value);
    (void)fwrite(bytes, 1, size, writer->stream);
}

/* Writes `length` bytes, and then zeros up to `room`. */
static void put_padded(const object_writer *writer, const void *bytes, size_t length, size_t room)
{
    (void)fwrite(bytes, 1, length, writer->stream);
    for (; length < room; length++)
        put(writer, 1, 0);
}

static uint32_t stored_size(const object_section *section)
{
    return (section->size + 3) & ~3U;
}

static uint32_t detail_count(const object_symbol *symbol)
{
    if (symbol->details == OBJECT_FILE_NAME)
        return (uint32_t)(strnlen(symbol->name, UINT8_MAX * FILE_NAME_PIECE - 1) / FILE_NAME_PIECE + 1);
    return symbol->details != OBJECT_NO_DETAILS;
}

static void put_headers(object_writer *writer)
{
    const object_file *object = writer->object;
    const object_section *end = object->sections + object->section_count;
    uint32_t contents_at = FILE_BYTES + (uint32_t)object->section_count * SECTION_BYTES;
    uint32_t relocations_at = contents_at;
    uint32_t relocation_bytes = 0;
    uint32_t line_bytes = 0;
    for (const object_section *section = object->sections; section < end; section++) {
        relocations_at += stored_size(section);
        relocation_bytes += (uint32_t)section->relocation_count * RELOCATION_SIZE;
        line_bytes += (uint32_t)section->line_count * LINE_SIZE;
    }
    uint32_t lines_at = relocations_at + relocation_bytes;
    put(writer, 2, COFF_OBJECT);
    put(writer, 2, (uint32_t)object->section_count);
    put(writer, 4, 0); /* the time */
    put(writer, 4, lines_at + line_bytes);
    put(writer, 4, writer->indexes[object->symbol_count]);
    put(writer, 2, 0); /* the size of the optional header */
    put(writer, 2, OBJECT_FILE_FLAGS);
    for (const object_section *section = object->sections; section < end; section++) {
        put_padded(writer, section->name, strnlen(section->name, SHORT_NAME_BYTES), SHORT_NAME_BYTES);
        put(writer, 4, 0); /* the linker chooses where it is loaded */
        put(writer, 4, section->origin);
        put(writer, 4, stored_size(section));
        put(writer, 4, contents_at);
        put(writer, 4, relocations_at);
        put(writer, 4, lines_at);
        put(writer, 4, (uint32_t)section->relocation_count);
        put(writer, 4, (uint32_t)section->line_count);
        put(writer, 2, section->alignment);
        put(writer, 2, (section->has_code ? FLAG_TEXT : 0U) | (section->has_data ? FLAG_DATA : 0U));
        writer->lines_at[section - object->sections] = lines_at;
        contents_at += stored_size(section);
        relocations_at += (uint32_t)section->relocation_count * RELOCATION_SIZE;
        lines_at += (uint32_t)section->line_count * LINE_SIZE;
    }
}

static void put_relocations(const object_writer *writer, const object_section *section)
{
    for (size_t i = 0; i < section->relocation_count; i++) {
        const object_relocation *relocation = &section->relocations[i];
        put(writer, 4, relocation->offset);
        put(writer, 4, relocation->is_of_section ? relocation->target : writer->indexes[relocation->target]);
        put(writer, 1, relocation->field);
        put(writer, 1, relocation->is_of_section ? OF_SECTION : OF_SYMBOL);
        put(writer, 4, relocation->addend);
    }
}

static void put_lines(const object_writer *writer, const object_section *section)
{
    for (size_t i = 0; i < section->line_count; i++) {
        const object_line *line = &section->lines[i];
        put(writer, 4, line->line ? line->offset : writer->indexes[line->offset]);
        put(writer, 4, line->line);
        put(writer, 2, 1); /* how many lines it stands for */
    }
}

static void put_file_name(const object_writer *writer, const object_symbol *symbol)
{
    const char *rest = symbol->name;
    for (uint32_t left = detail_count(symbol); left > 0; left--) {
        size_t length = strnlen(rest, FILE_NAME_PIECE);
        put_padded(writer, rest, length, SYMBOL_BYTES);
        rest += length;
    }
}

static void put_section_sizes(const object_writer *writer, const object_section *section)
{
    put(writer, 4, stored_size(section));
    put(writer, 2, (uint32_t)section->relocation_count);
    put(writer, 2, (uint32_t)section->line_count);
    put_padded(writer, "", 0, SYMBOL_BYTES - 8);
}

static void put_debug_details(const object_writer *writer, const object_symbol *symbol)
{
    bool is_function = symbol->details == OBJECT_FUNCTION_DETAILS;
    put(writer, 4, writer->indexes[symbol->tag]);
    put(writer, 4, is_function ? symbol->size : (uint32_t)symbol->line << 16 | (symbol->size & UINT16_MAX));
    if (symbol->dimensions[0]) {
        for (int i = 0; i < OBJECT_DIMENSIONS; i++)
            put(writer, 2, symbol->dimensions[i]);
    } else {
        bool has_lines = is_function && symbol->section > 0;
        put(writer, 4, has_lines ? writer->lines_at[symbol->section - 1] + symbol->first_line * LINE_SIZE : 0);
        put(writer, 4, writer->indexes[symbol->end]);
    }
    put(writer, 2, 0);
}

static const char *name_in_table(const object_symbol *symbol)
{
    return symbol->details == OBJECT_FILE_NAME ? ".file" : symbol->name;
}

static void put_symbols(const object_writer *writer)
{
    const object_file *object = writer->object;
    const object_symbol *end = object->symbols + object->symbol_count;
    uint32_t name_at = STRINGS_SIZE_BYTES;
    for (const object_symbol *symbol = object->symbols; symbol < end; symbol++) {
        put(writer, 4, 0);
        put(writer, 4, name_at);
        put(writer, 4, symbol->value);
        put(writer, 2, (uint32_t)symbol->section);
        put(writer, 2, symbol->type);
        put(writer, 1, symbol->storage_class);
        put(writer, 1, detail_count(symbol));
        if (symbol->details == OBJECT_FILE_NAME)
            put_file_name(writer, symbol);
        else if (symbol->details == OBJECT_SECTION_SIZES)
            put_section_sizes(writer, &object->sections[symbol->section - 1]);
        else if (symbol->details != OBJECT_NO_DETAILS)
            put_debug_details(writer, symbol);
        name_at += (uint32_t)strlen(name_in_table(symbol)) + 1;
    }
    put(writer, STRINGS_SIZE_BYTES, name_at);
    for (const object_symbol *symbol = object->symbols; symbol < end; symbol++)
        (void)fwrite(name_in_table(symbol), 1, strlen(name_in_table(symbol)) + 1, writer->stream);
}

bool object_write(const object_file *object, FILE *stream)
{
    uint32_t *numbers = calloc(object->symbol_count + 1 + object->section_count, sizeof *numbers);
    if (!numbers)
        return false;
    object_writer writer = {object, stream, numbers, numbers + object->symbol_count + 1};
    for (size_t i = 0; i < object->symbol_count; i++)
        writer.indexes[i + 1] = writer.indexes[i] + 1 + detail_count(&object->symbols[i]);
    put_headers(&writer);
    for (size_t i = 0; i < object->section_count; i++)
        put_padded(&writer, object->sections[i].bytes, object->sections[i].size, stored_size(&object->sections[i]));
    for (size_t i = 0; i < object->section_count; i++)
        put_relocations(&writer, &object->sections[i]);
    for (size_t i = 0; i < object->section_count; i++)
        put_lines(&writer, &object->sections[i]);
    put_symbols(&writer);
    free(numbers);
    return !ferror(stream);
}
