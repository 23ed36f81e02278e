/* Reads the big-endian COFF files that the vendor's assembler and linker make. */
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "isa/object/formats.h"

#include <string.h>

/* A name ends at its NUL or its limit. What follows the NUL may be junk. */
static void copy_name(char *name, const uint8_t *bytes, size_t limit)
{
    size_t length = strnlen((const char *)bytes, limit);
    memcpy(name, bytes, length);
    name[length] = '\0';
}

static bool read_section(image_reader *reader, const uint8_t *header)
{
    uint16_t flags = isa_get16(header + SECTION_FLAGS);
    if (flags & (FLAG_DUMMY | FLAG_NO_LOAD | FLAG_INFO))
        return true;
    char name[SHORT_NAME_BYTES + 1];
    copy_name(name, header, SHORT_NAME_BYTES);
    image_section section = {
        .load_address = isa_get32(header + SECTION_LOAD),
        .run_address = isa_get32(header + SECTION_RUN),
        .size = isa_get32(header + SECTION_SIZE),
        .is_code = flags & FLAG_TEXT,
    };
    /* coffpack merges neighbours into sect000, sect001 and so on, and gives them no run address. */
    if (section.run_address == 0 && strncmp(name, "sect", 4) == 0) {
        section.run_address = section.load_address;
        if (reader->image->format == IMAGE_COFF)
            reader->image->format = IMAGE_PACKED_COFF;
    }
    uint32_t offset = isa_get32(header + SECTION_DATA);
    if ((flags & FLAG_BSS) || offset == 0)
        return image_read_section(reader, name, section, CONTENTS_NONE, offset);
    uint16_t alignment = isa_get16(header + SECTION_ALIGNMENT);
    if (alignment == 1 || !(alignment & ALIGNMENT_DEFLATED))
        return image_read_section(reader, name, section, CONTENTS_PLAIN, offset);
    reader->image->format = IMAGE_COMPRESSED_COFF;
    return image_read_section(reader, name, section, CONTENTS_DEFLATED, offset);
}

/* The compiler marks the start of each file's code, where the mark would hide the first function. */
static bool is_compiler_mark(const char *name)
{
    return strcmp(name, "gcc2_compiled.") == 0 || strstr(name, "___gnu_compiled_") == name;
}

static bool read_symbol(image_reader *reader, const uint8_t *record, const uint8_t *strings, uint32_t strings_size)
{
    uint8_t class = record[SYMBOL_CLASS];
    int16_t section = (int16_t)isa_get16(record + SYMBOL_SECTION);
    bool has_type = isa_get16(record + SYMBOL_TYPE) != TYPE_NONE;
    bool names_a_section = class == CLASS_STATIC && record[SYMBOL_AUXILIARIES] && !has_type;
    if ((class != CLASS_EXTERNAL && class != CLASS_STATIC && class != CLASS_LABEL) || names_a_section ||
        section == IN_NO_SECTION || section < IS_ABSOLUTE)
        return true;

    char name[IMAGE_LONGEST_NAME + 1];
    if (isa_get32(record) != 0) {
        copy_name(name, record, SHORT_NAME_BYTES);
    } else {
        uint32_t at = isa_get32(record + SYMBOL_STRING);
        if (at >= strings_size)
            return fail_with(reader->error, "corrupt: the symbol at offset %td has its name outside the string table",
                             record - reader->bytes);
        copy_name(name, strings + at, strings_size - at < IMAGE_LONGEST_NAME ? strings_size - at : IMAGE_LONGEST_NAME);
    }
    if (name[0] == '\0' || is_compiler_mark(name))
        return true;

    /* When the assembler does the linking, it leaves labels absolute, and only their type tells them from equates. */
    uint32_t value = isa_get32(record + SYMBOL_VALUE);
    bool is_label = section != IS_ABSOLUTE || (has_type && image_section_at(reader->image, value));
    uint16_t number = section > 0 ? reader->section_numbers[section] : 0;
    return image_read_symbol(reader, name, (image_symbol){NULL, value, is_label, number});
}

static bool read_symbols(image_reader *reader, uint32_t offset, uint32_t count)
{
    uint64_t strings_at = offset + (uint64_t)count * SYMBOL_BYTES;
    if (!image_require(reader, "the symbol table", offset, strings_at - offset) ||
        !image_require(reader, "the string table", strings_at, STRINGS_SIZE_BYTES))
        return false;
    const uint8_t *strings = reader->bytes + strings_at;
    uint32_t strings_size = isa_get32(strings);
    if (!image_require(reader, "the string table", strings_at, strings_size))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *record = reader->bytes + offset + i * SYMBOL_BYTES;
        if (!read_symbol(reader, record, strings, strings_size))
            return false;
        i += record[SYMBOL_AUXILIARIES];
    }
    return true;
}

static bool read_optional_header(image_reader *reader, uint16_t size)
{
    if (size < OPTIONAL_TARGET)
        return fail_with(reader->error, "the COFF header at offset %d has no entry point", FILE_BYTES);
    if (!image_require(reader, "the optional header", FILE_BYTES, size))
        return false;
    const uint8_t *header = reader->bytes + FILE_BYTES;
    reader->image->entry = isa_get32(header + OPTIONAL_ENTRY);
    if (size >= OPTIONAL_BYTES && isa_get32(header + OPTIONAL_TARGET) < IMAGE_MPE_COUNT)
        reader->image->target_mpe = (int)isa_get32(header + OPTIONAL_TARGET);
    return true;
}

bool coff_read(image_reader *reader)
{
    const uint8_t *file = reader->bytes;
    reader->image->format = IMAGE_COFF;
    if (!image_require(reader, "the COFF header", 0, FILE_BYTES))
        return false;
    if (isa_get16(file) == COFF_OBJECT)
        return fail_with(reader->error, "an object file (COFF magic 0x0121 at offset 0), not a program: link it first");

    uint16_t optional_size = isa_get16(file + FILE_OPTIONAL_SIZE);
    size_t sections_at = (size_t)FILE_BYTES + optional_size;
    size_t section_count = isa_get16(file + FILE_SECTION_COUNT);
    if (!read_optional_header(reader, optional_size) ||
        !image_require(reader, "the section table", sections_at, section_count * SECTION_BYTES) ||
        !image_allow_sections(reader, section_count))
        return false;
    for (size_t i = 0; i < section_count; i++) {
        size_t known = reader->image->section_count;
        if (!read_section(reader, file + sections_at + i * SECTION_BYTES))
            return false;
        image_number_section(reader, i + 1, known);
    }

    /* A console never reads the symbols, so a program for a disc may have lost them and kept their count. */
    uint32_t symbol_count = isa_get32(file + FILE_SYMBOL_COUNT);
    uint32_t symbols_at = isa_get32(file + FILE_SYMBOLS);
    bool is_stripped = reader->image->wrapper != IMAGE_UNWRAPPED && (symbols_at == 0 || symbols_at >= reader->size);
    return symbol_count == 0 || is_stripped || read_symbols(reader, symbols_at, symbol_count);
}
