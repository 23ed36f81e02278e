/* Writes one compilation unit, with a sequence of lines for each section. The numbers are the DWARF 3 standard's. */
#include "isa/object/dwarf.h"

#include "isa/base/bytes.h"

#include <stdio.h>
#include <string.h>

enum { VERSION = 3, ADDRESS_BYTES = 4, LENGTH_BYTES = 4, TAG_COMPILE_UNIT = 0x11, LANGUAGE_ASSEMBLER = 0x8001 };
enum { AT_NAME = 0x03, AT_LINES = 0x10, AT_LOW_PC = 0x11, AT_LANGUAGE = 0x13, AT_RANGES = 0x55 };
enum { FORM_ADDRESS = 0x01, FORM_DATA2 = 0x05, FORM_DATA4 = 0x06, FORM_STRING = 0x08 };
enum { OP_EXTENDED, OP_COPY, OP_ADVANCE_PC, OP_ADVANCE_LINE, OP_SET_FILE, OP_SET_ISA = 12, FIRST_SPECIAL_OP = 13 };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS = 2 };

/* A special opcode steps the line by 0 to 13 and the address by 0 to 16, which is the longest packet. */
enum { LINE_RANGE = 14, LONGEST_STEP = 16 };

const char *const DWARF_SECTION_NAMES[DWARF_SECTION_COUNT] = {".debug_abbrev", ".debug_info", ".debug_ranges",
                                                              ".debug_line"};

static void put(FILE *stream, uint32_t size, uint32_t value)
{
    uint8_t bytes[sizeof value];
    isa_put_bytes(bytes, size, value);
    fwrite(bytes, 1, size, stream);
}

static void put_text(FILE *stream, const char *text)
{
    fwrite(text, 1, strlen(text) + 1, stream);
}

/* Seven bits a byte. A number that is not negative reads the same as signed or unsigned LEB128. */
static void put_operation(FILE *stream, int operation, int64_t operand)
{
    fputc(operation, stream);
    for (; operand < -64 || operand > 63; operand = (operand - (operand & 0x7f)) / 128)
        fputc((int)(operand & 0x7f) | 0x80, stream);
    fputc((int)(operand & 0x7f), stream);
}

static void write_abbreviations(const program_image *image, FILE *stream)
{
    static const uint8_t UNIT[] = {
        1,         TAG_COMPILE_UNIT, 0,         AT_NAME,    FORM_STRING, AT_LANGUAGE, FORM_DATA2, AT_LINES, FORM_DATA4,
        AT_LOW_PC, FORM_ADDRESS,     AT_RANGES, FORM_DATA4, 0,           0,           0};
    (void)image;
    fwrite(UNIT, 1, sizeof UNIT, stream);
}

static void write_info(const program_image *image, FILE *stream)
{
    put(stream, LENGTH_BYTES, 0);
    put(stream, 2, VERSION);
    put(stream, 4, 0); /* where its abbreviations are */
    put(stream, 1, ADDRESS_BYTES);
    put(stream, 1, 1); /* the one abbreviation */
    put_text(stream, image->files[0]);
    put(stream, 2, LANGUAGE_ASSEMBLER);
    for (int i = 0; i < 3; i++)
        put(stream, 4, 0); /* its lines, its base address and its ranges */
}

static void write_ranges(const program_image *image, FILE *stream)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        if (section->is_code) {
            put(stream, ADDRESS_BYTES, section->run_address);
            put(stream, ADDRESS_BYTES, section->run_address + section->size);
        }
    }
    put(stream, ADDRESS_BYTES, 0);
    put(stream, ADDRESS_BYTES, 0);
}

static void write_line_header(const program_image *image, FILE *stream)
{
    /* Address unit, is_stmt, line base, line range, first special opcode, each opcode's operands, no folders. */
    static const uint8_t FIXED[] = {1, 1, 0, LINE_RANGE, FIRST_SPECIAL_OP, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    enum { FILE_DETAILS = 3 }; /* its folder, time and size, none of them given */
    size_t size = sizeof FIXED + 1;
    for (size_t i = 0; i < image->file_count; i++)
        size += strlen(image->files[i]) + 1 + FILE_DETAILS;
    put(stream, LENGTH_BYTES, 0);
    put(stream, 2, VERSION);
    put(stream, 4, (uint32_t)size);
    fwrite(FIXED, 1, sizeof FIXED, stream);
    for (size_t i = 0; i < image->file_count; i++) {
        put_text(stream, image->files[i]);
        put(stream, FILE_DETAILS, 0);
    }
    put(stream, 1, 0);
}

static void write_row(FILE *stream, image_line from, image_line to)
{
    uint32_t step = to.address - from.address;
    int64_t lines = (int64_t)to.line - from.line;
    if (to.file != from.file)
        put_operation(stream, OP_SET_FILE, to.file + 1);
    if (lines >= 0 && lines < LINE_RANGE && step <= LONGEST_STEP) {
        fputc(FIRST_SPECIAL_OP + (int)lines + LINE_RANGE * (int)step, stream);
        return;
    }
    put_operation(stream, OP_ADVANCE_PC, step);
    put_operation(stream, OP_ADVANCE_LINE, lines);
    fputc(OP_COPY, stream);
}

static void write_lines(const program_image *image, FILE *stream)
{
    write_line_header(image, stream);
    for (const image_line *row = image->lines, *end = row + image->line_count; row < end;) {
        image_line state = {row->address, 1, 0, row->section};
        put_operation(stream, OP_EXTENDED, 1 + ADDRESS_BYTES);
        fputc(EXTENDED_SET_ADDRESS, stream);
        put(stream, ADDRESS_BYTES, state.address);
        put_operation(stream, OP_SET_ISA, state.section); /* so that a reader can tell overlays apart */
        for (; row < end && row->section == state.section; state = *row++)
            write_row(stream, state, *row);
        const image_section *section = &image->sections[state.section - 1];
        put_operation(stream, OP_ADVANCE_PC, section->run_address + section->size - state.address);
        put_operation(stream, OP_EXTENDED, 1);
        fputc(EXTENDED_END_SEQUENCE, stream);
    }
}

bool dwarf_describe_lines(const program_image *image, dwarf_section sections[DWARF_SECTION_COUNT])
{
    static void (*const WRITERS[DWARF_SECTION_COUNT])(const program_image *, FILE *) = {write_abbreviations, write_info,
                                                                                        write_ranges, write_lines};
    for (int i = 0; image->line_count > 0 && i < DWARF_SECTION_COUNT; i++) {
        FILE *stream = open_memstream(&sections[i].bytes, &sections[i].size);
        if (!stream)
            return false;
        WRITERS[i](image, stream);
        bool has_failed = ferror(stream);
        if (fclose(stream) != 0 || has_failed)
            return false;
        if (i == DWARF_INFO || i == DWARF_LINES)
            isa_put_bytes((uint8_t *)sections[i].bytes, LENGTH_BYTES, (uint32_t)(sections[i].size - LENGTH_BYTES));
    }
    return true;
}
