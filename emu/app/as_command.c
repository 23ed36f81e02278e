/* aries as: assembles a source file to ELF, COFF or raw bytes. */
#include "emu/app/command.h"
#include "emu/app/input_file.h"
#include "emu/app/output_file.h"
#include "isa/asm/assembler.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* As much as an .align can leave. A wider gap means segments in different memories. */
enum { WIDEST_RAW_GAP = 32768 };

static const char *format_of(const command_line *line, const char *output)
{
    const char *format = command_value(line, "format");
    const char *extension = strrchr(output, '.');
    if (format)
        return format;
    if (extension && strcasecmp(extension, ".bin") == 0)
        return "bin";
    if (extension && (strcasecmp(extension, ".cof") == 0 || strcasecmp(extension, ".coff") == 0))
        return "coff";
    return "elf";
}

static bool check_usage(const char *source, const char *output, const char *format)
{
    if (strcmp(format, "elf") != 0 && strcmp(format, "coff") != 0 && strcmp(format, "bin") != 0)
        return message_fail("as: unknown format '%s'; use elf, coff or bin", format);
    if (strcmp(source, "-") != 0 && output_file_replaces(output, source))
        return message_fail("%s: the output would replace the source", output);
    return true;
}

static int compare_load_addresses(const void *left, const void *right)
{
    const image_section *a = left;
    const image_section *b = right;
    return (a->load_address > b->load_address) - (a->load_address < b->load_address);
}

static bool make_raw(program_image *image, uint8_t **bytes, size_t *size, isa_error *error)
{
    if (image->section_count > 0)
        qsort(image->sections, image->section_count, sizeof *image->sections, compare_load_addresses);
    const image_section *first = NULL;
    *size = 0;
    for (size_t i = 0; i < image->section_count; i++) {
        const image_section *section = &image->sections[i];
        if (!section->bytes)
            continue;
        first = first ? first : section;
        size_t offset = section->load_address - first->load_address;
        if (offset - *size > WIDEST_RAW_GAP)
            return isa_fail(error, "raw output cannot span the gap before the segment '%s' at %08x; use --format elf",
                            section->name, section->load_address);
        *size = offset + section->size;
    }
    *bytes = calloc(*size + 1, 1);
    if (!*bytes)
        return isa_fail(error, "out of memory");
    for (size_t i = 0; first && i < image->section_count; i++) {
        const image_section *section = &image->sections[i];
        if (section->bytes)
            memcpy(*bytes + (section->load_address - first->load_address), section->bytes, section->size);
    }
    return true;
}

static bool assemble(const asm_source *source, const char *output, const char *format)
{
    program_image image;
    isa_error error;
    if (!asm_assemble(source, &image, &error)) {
        /* Without the program's name in front, so that editors can find the line. */
        message_put_escaped(error.message, stderr);
        fputc('\n', stderr);
        return false;
    }
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_made = strcmp(format, "bin") == 0    ? make_raw(&image, &bytes, &size, &error)
                   : strcmp(format, "coff") == 0 ? image_write_coff(&image, &bytes, &size, &error)
                                                 : image_write_elf(&image, &bytes, &size, &error);
    bool ok = is_made ? output_file_write(output, bytes, size) : message_fail("%s: %s", source->name, error.message);
    free(bytes);
    image_free(&image);
    return ok;
}

static int run_assembler(const command_line *line)
{
    const char *path = line->operands[0];
    const char *output = command_value(line, "output");
    if (!output) {
        message_note("as: name the output with -o FILE, or -o - for standard output");
        return STATUS_BAD_INPUT;
    }
    const char *format = format_of(line, output);
    uint64_t origin = 0;
    uint8_t *text = NULL;
    size_t size = 0;
    if (!check_usage(path, output, format) || !command_number(line, "origin", UINT32_MAX, &origin) ||
        !input_file_read(path, &text, &size))
        return STATUS_BAD_INPUT;
    asm_source source = {
        .name = input_file_name(path),
        .text = (const char *)text,
        .size = size,
        .origin = (uint32_t)origin,
        .has_origin = command_has(line, "origin"),
    };
    bool ok = assemble(&source, output, format);
    free(text);
    return ok ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"output", 'o', "FILE", "Write the result here."},
    {"format", 0, "elf|coff|bin", "The default goes by FILE: coff for .cof, bin for .bin, else elf."},
    {"origin", 0, "ADDR", "Where the code goes, unless the source says. The default is 0x20300000."},
    {0},
};

const command as_command = {
    .name = "as",
    .operands = "SOURCE -o FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Assemble source in the vendor's syntax.",
    .options = options,
    .run = run_assembler,
};
