/* aries image: turns a PNG into NUON pixels, or back. */
#include "emu/app/cli/command.h"
#include "emu/io/number.h"
#include "emu/tools/image/image_files.h"

#include <stdlib.h>
#include <string.h>

/* DMA's name for 16-bit pixels that have 32 bits in local RAM. */
enum { TYPE_16_BITS_IN_SDRAM = 8 };

static bool read_side(const char *text, uint32_t *side)
{
    uint64_t value = 0;
    bool is_number = number_parse(text, SHEET_LONGEST_SIDE, &value);
    *side = (uint32_t)value;
    return is_number && value > 0;
}

static bool read_cell(const char *text, image_request *request)
{
    char width[16];
    size_t length = strcspn(text, "xX");
    snprintf(width, sizeof width, "%.*s", (int)length, text);
    return (text[length] && length < sizeof width && read_side(width, &request->cell_width) &&
            read_side(text + length + 1, &request->cell_height)) ||
           message_fail("--cell: '%s' is not a width and a height from 1 to %d, such as 16x24", text,
                        SHEET_LONGEST_SIDE);
}

static bool read_type(const char *text, image_request *request)
{
    uint64_t type = 0;
    if (!number_parse(text, TYPE_16_BITS_IN_SDRAM, &type) || type == 0 ||
        (type > SHEET_32_BITS && type != TYPE_16_BITS_IN_SDRAM))
        return message_fail("--type: '%s' is not 4 (32 bits), 2 or 8 (16 bits), 3 (256 colours) or 1 (16 colours)",
                            text);
    request->type = type == TYPE_16_BITS_IN_SDRAM ? SHEET_16_BITS : (uint32_t)type;
    return true;
}

static bool read_request(const command_line *line, image_request *request)
{
    const char *type = command_value(line, "type");
    const char *cell = command_value(line, "cell");
    const char *key = command_value(line, "key");
    const char *width = command_value(line, "width");
    *request = (image_request){line->operands[0], command_value(line, "output"), command_value(line, "palette"),
                               .name = command_value(line, "name")};
    if (!request->output || image_files_form_of(request->output) == FORM_UNKNOWN)
        return message_fail("image: name the output with -o FILE, which has to end in .s, .h, .bin or .png");
    if (key && !colours_parse_key(key, &request->key))
        return message_fail("--key: '%s' is not alpha, or a colour such as magenta or ff00ff", key);
    if (width && !read_side(width, &request->width))
        return message_fail("--width: '%s' is not a number from 1 to %d", width, SHEET_LONGEST_SIDE);
    return (!type || read_type(type, request)) && (!cell || read_cell(cell, request));
}

static int convert(const command_line *line)
{
    image_request request;
    if (!read_request(line, &request))
        return STATUS_BAD_INPUT;
    aries_error error;
    pixel_sheet sheet;
    bool is_done = (image_files_read(&request, &sheet, &error) && image_files_write(&request, &sheet, &error)) ||
                   message_error(&error);
    free(sheet.pixels);
    return is_done ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"output", 'o', "FILE", "write assembly (.s), a C header (.h), raw bytes (.bin) or a .png"},
    {"type", 0, "N", "4, 2, 3 or 1: 32 bits (the default), 16 bits, 256 colours, 16 colours"},
    {"key", 0, "COLOUR", "make that colour transparent; 'alpha' rounds alpha to all or nothing"},
    {"cell", 0, "WxH", "cut the picture into frames of that size"},
    {"name", 0, "NAME", "what the symbols start with (default: the output's name)"},
    {"width", 0, "N", "how wide a picture raw bytes make (default: one cell)"},
    {"palette", 0, "FILE", "the palette of raw bytes (default: their name, with .clut)"},
    {0},
};

const command image_command = {
    .name = "image",
    .operands = "FILE -o OUT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Turn a PNG into NUON pixels, or pixels into a PNG.",
    .options = options,
    .run = convert,
};
