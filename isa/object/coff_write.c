/* Writes executable COFF files: headers, the sections' contents, symbols, and last their names. */
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "isa/object/formats.h"

#include <stdlib.h>
#include <string.h>

enum { CONTENTS_ALIGNMENT = 4, CODE_ALIGNMENT = 8 };

/* The vendor's tools read contents back to back, in whole scalars. */
static size_t stored_size(const image_section *section)
{
    return section->bytes ? ((size_t)section->size + CONTENTS_ALIGNMENT - 1) & ~(size_t)(CONTENTS_ALIGNMENT - 1) : 0;
}

/* Returns the offset that follows the contents. */
static size_t write_section(uint8_t *file, uint8_t *header, const image_section *section, size_t offset)
{
    memcpy(header, section->name, strnlen(section->name, SHORT_NAME_BYTES));
    isa_put_bytes(header + SECTION_LOAD, 4, section->load_address);
    isa_put_bytes(header + SECTION_RUN, 4, section->run_address);
    isa_put_bytes(header + SECTION_SIZE, 4, section->bytes ? (uint32_t)stored_size(section) : section->size);
    isa_put_bytes(header + SECTION_ALIGNMENT, 2, section->is_code ? CODE_ALIGNMENT : CONTENTS_ALIGNMENT);
    isa_put_bytes(header + SECTION_FLAGS, 2, !section->bytes ? FLAG_BSS : section->is_code ? FLAG_TEXT : FLAG_DATA);
    if (section->bytes) {
        isa_put_bytes(header + SECTION_DATA, 4, (uint32_t)offset);
        memcpy(file + offset, section->bytes, section->size);
    }
    return offset + stored_size(section);
}

static void write_symbols(const program_image *image, uint8_t *record)
{
    uint8_t *strings = record + image->symbol_count * SYMBOL_BYTES;
    size_t strings_size = STRINGS_SIZE_BYTES;
    for (size_t i = 0; i < image->symbol_count; i++, record += SYMBOL_BYTES) {
        const image_symbol *symbol = &image->symbols[i];
        size_t section = image_section_number_of(image, symbol);
        isa_put_bytes(record + SYMBOL_STRING, 4, (uint32_t)strings_size);
        isa_put_bytes(record + SYMBOL_VALUE, 4, symbol->value);
        isa_put_bytes(record + SYMBOL_SECTION, 2, section ? (uint32_t)section : (uint32_t)IS_ABSOLUTE);
        record[SYMBOL_CLASS] = CLASS_EXTERNAL;
        size_t size = strlen(symbol->name) + 1;
        memcpy(strings + strings_size, symbol->name, size);
        strings_size += size;
    }
    isa_put_bytes(strings, STRINGS_SIZE_BYTES, (uint32_t)strings_size);
}

bool image_write_coff(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error)
{
    if (image->section_count == 0)
        return fail_with(error, "there is no code or data to write");
    uint32_t optional_size = image->target_mpe == IMAGE_NO_TARGET ? OPTIONAL_TARGET : OPTIONAL_BYTES;
    size_t sections_at = FILE_BYTES + optional_size;
    size_t contents_at = sections_at + image->section_count * SECTION_BYTES;
    size_t symbols_at = contents_at;
    for (size_t i = 0; i < image->section_count; i++)
        symbols_at += stored_size(&image->sections[i]);
    *size = symbols_at + image->symbol_count * SYMBOL_BYTES + STRINGS_SIZE_BYTES;
    for (size_t i = 0; i < image->symbol_count; i++)
        *size += strlen(image->symbols[i].name) + 1;
    if (image->section_count > INT16_MAX || *size > UINT32_MAX)
        return fail_with(error, "the program is too large for a COFF file");
    uint8_t *file = *bytes = calloc(*size, 1);
    if (!file)
        return fail_with(error, "out of memory");

    isa_put_bytes(file, 2, COFF_EXECUTABLE);
    isa_put_bytes(file + FILE_SECTION_COUNT, 2, (uint32_t)image->section_count);
    isa_put_bytes(file + FILE_SYMBOLS, 4, (uint32_t)symbols_at);
    isa_put_bytes(file + FILE_SYMBOL_COUNT, 4, (uint32_t)image->symbol_count);
    isa_put_bytes(file + FILE_OPTIONAL_SIZE, 2, optional_size);
    isa_put_bytes(file + FILE_FLAGS, 2, EXECUTABLE_FILE_FLAGS);
    isa_put_bytes(file + FILE_BYTES + OPTIONAL_ENTRY, 4, image->entry);
    if (image->target_mpe != IMAGE_NO_TARGET)
        isa_put_bytes(file + FILE_BYTES + OPTIONAL_TARGET, 4, (uint32_t)image->target_mpe);
    for (size_t i = 0; i < image->section_count; i++)
        contents_at = write_section(file, file + sections_at + i * SECTION_BYTES, &image->sections[i], contents_at);
    write_symbols(image, file + symbols_at);
    return true;
}
