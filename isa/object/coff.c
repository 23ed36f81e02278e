/* Reads the big-endian COFF files that the vendor's assembler and linker make. */
#include "isa/base/bytes.h"
#include "isa/object/coff_debug.h"

#include <stdlib.h>
#include <string.h>

static bool read_section(image_reader *reader, const uint8_t *header)
{
    uint16_t flags = isa_get16(header + SECTION_FLAGS);
    if (flags & (FLAG_DUMMY | FLAG_NO_LOAD | FLAG_INFO))
        return true;
    char name[SHORT_NAME_BYTES + 1] = "";
    strncat(name, (const char *)header, SHORT_NAME_BYTES);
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

/* An overlay that the file has, with its place among the sections of the object file that it came from. */
typedef struct {
    uint16_t ordinal, number;
    uint32_t object; /* the index of that file's first section's symbol */
} listed_overlay;

typedef struct {
    size_t count;
    listed_overlay all[IMAGE_MOST_SECTIONS];
} overlay_list;

static void list_overlays(const image_reader *reader, const coff_table *table, overlay_list *overlays)
{
    listed_overlay next = {0};
    for (uint32_t index = 0; index < table->count; index = coff_symbol_at(table, index).next) {
        coff_symbol symbol = coff_symbol_at(table, index);
        next.ordinal = coff_names_a_section(symbol) ? (uint16_t)(next.ordinal + 1) : 0;
        next.object = next.ordinal == 1 ? index : next.object;
        next.number = next.ordinal && symbol.section > 0 ? reader->section_numbers[symbol.section] : 0;
        const image_section *section = next.number ? &reader->image->sections[next.number - 1] : NULL;
        if (section && section->run_address != section->load_address && overlays->count < IMAGE_MOST_SECTIONS)
            overlays->all[overlays->count++] = next;
    }
}

/*
 * A label in an overlay is absolute, and has the overlay's place in its object file for a type. A private label comes
 * before that file's sections. An exported one may have been moved to the end, and then any file could be its own.
 */
static uint16_t overlay_of(const program_image *image, const overlay_list *overlays, coff_symbol symbol)
{
    uint16_t found = 0;
    for (const listed_overlay *overlay = overlays->all; overlay < overlays->all + overlays->count; overlay++) {
        const image_section *section = &image->sections[overlay->number - 1];
        if (overlay->ordinal != symbol.type || symbol.value - section->run_address >= section->size)
            continue;
        if (overlay->object > symbol.index)
            return overlay->number;
        if (found && found != overlay->number && symbol.class == CLASS_EXTERNAL)
            return 0;
        found = symbol.class == CLASS_EXTERNAL ? overlay->number : 0;
    }
    return found;
}

static bool read_symbol(image_reader *reader, const coff_table *table, const overlay_list *overlays, coff_symbol symbol)
{
    if ((symbol.class != CLASS_EXTERNAL && symbol.class != CLASS_STATIC && symbol.class != CLASS_LABEL) ||
        coff_names_a_section(symbol) || symbol.section == IN_NO_SECTION || symbol.section < IS_ABSOLUTE)
        return true;
    char name[IMAGE_LONGEST_NAME + 1];
    if (!coff_symbol_name(table, symbol, name))
        return fail_with(reader->error, "corrupt: the symbol at offset %td has its name outside the string table",
                         table->records + (size_t)symbol.index * SYMBOL_BYTES - reader->bytes);
    if (name[0] == '\0' || is_compiler_mark(name))
        return true;

    /* When the assembler does the linking, it leaves labels absolute, and only their type tells them from equates. */
    bool is_label =
        symbol.section != IS_ABSOLUTE || (symbol.type != TYPE_NONE && image_section_at(reader->image, symbol.value));
    uint16_t number = symbol.section > 0 ? reader->section_numbers[symbol.section]
                      : is_label         ? overlay_of(reader->image, overlays, symbol)
                                         : 0;
    return image_read_symbol(reader, name, (image_symbol){NULL, symbol.value, is_label, number});
}

static bool find_table(image_reader *reader, uint32_t offset, coff_table *table)
{
    uint64_t strings_at = offset + (uint64_t)table->count * SYMBOL_BYTES;
    if (!image_require(reader, "the symbol table", offset, strings_at - offset) ||
        !image_require(reader, "the string table", strings_at, STRINGS_SIZE_BYTES))
        return false;
    table->records = reader->bytes + offset;
    table->strings = reader->bytes + strings_at;
    table->strings_size = isa_get32(table->strings);
    return image_require(reader, "the string table", strings_at, table->strings_size);
}

static bool read_symbols(image_reader *reader, const coff_table *table)
{
    overlay_list overlays = {0};
    list_overlays(reader, table, &overlays);
    for (uint32_t index = 0; index < table->count; index = coff_symbol_at(table, index).next)
        if (!read_symbol(reader, table, &overlays, coff_symbol_at(table, index)))
            return false;
    return true;
}

static void read_debug_information(image_reader *reader, coff_table table, const uint8_t *section_headers, size_t count)
{
    coff_debug debug = {.file = reader, .table = table};
    debug.meanings = table.count <= 4 * IMAGE_MOST_SYMBOLS ? calloc(table.count, sizeof *debug.meanings) : NULL;
    if (!debug.meanings)
        fail_with(&debug.flaw, "it has too many records");
    if (!debug.meanings || !coff_read_c(&debug) || !coff_read_lines(&debug, section_headers, count))
        image_lose_debug_information(reader->image, &debug.flaw);
    free(debug.meanings);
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
    coff_table table = {.count = symbol_count};
    if (symbol_count == 0 || is_stripped)
        return true;
    if (!find_table(reader, symbols_at, &table) || !read_symbols(reader, &table))
        return false;
    read_debug_information(reader, table, file + sections_at, section_count);
    return true;
}
