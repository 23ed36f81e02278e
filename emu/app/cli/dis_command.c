/* aries dis: lists a program's code, or prints source that assembles to the same bytes. */
#include "emu/app/cli/source_words.h"
#include "emu/io/input_file.h"
#include "emu/machine/inspect.h"
#include "emu/tools/common/labels.h"
#include "isa/asm/assembler.h"

#include <stdlib.h>
#include <string.h>

enum { DATA_BYTES_PER_LINE = 16, NAMED_TEXT = ISA_MAX_PACKET_TEXT + 2 * IMAGE_LONGEST_NAME };

typedef struct {
    FILE *out;
    label_index labels;
    bool as_source, pins_sizes;
} listing;

static void print_data(const listing *list, const uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        fprintf(list->out, "%s$%02x", i == 0 ? ".dc.b " : ",", bytes[i]);
}

static const char *name_of(const void *labels, uint32_t address)
{
    return labels_name(labels, address);
}

/* A constant may be any number, so a name for it only goes in a comment. */
static void comment_on_constant(const listing *list, const isa_packet *packet)
{
    const isa_instruction *move = &packet->unit[ISA_MEM];
    bool has_constant =
        (move->operation == ISA_OP_MV_S || move->operation == ISA_OP_ST_S) && move->a.kind == ISA_CONSTANT;
    const char *name = has_constant ? labels_name(&list->labels, move->a.value) : NULL;
    if (name) {
        fputs("  ; ", list->out);
        message_put_escaped(name, list->out);
    }
}

static void print_named(const listing *list, const isa_packet *packet, uint32_t address)
{
    char text[NAMED_TEXT];
    isa_print_named(packet, address, &(isa_namer){name_of, &list->labels}, text, sizeof text);
    message_put_escaped(text, list->out);
    comment_on_constant(list, packet);
}

static bool names_anything(const listing *list, const isa_packet *packet, uint32_t address)
{
    char plain[NAMED_TEXT];
    char named[NAMED_TEXT];
    isa_print(packet, address, plain, sizeof plain);
    isa_print_named(packet, address, &(isa_namer){name_of, &list->labels}, named, sizeof named);
    return strcmp(plain, named) != 0;
}

/* `packet` is NULL for bytes that are not one. Operands stay numbers, so that every packet keeps its form. */
static void print_source(const listing *list, const isa_packet *packet, const uint8_t *bytes, uint32_t size,
                         uint32_t address)
{
    char text[ISA_MAX_PACKET_TEXT];
    bool has_source = packet && asm_source_of_packet(packet, bytes, address, list->pins_sizes, text);
    if (has_source) {
        fwrite(text, 1, strlen(text) - 1, list->out);
    } else {
        fputc('\t', list->out);
        print_data(list, bytes, size);
    }
    if (packet && (!has_source || names_anything(list, packet, address))) {
        fputs("\t; ", list->out);
        print_named(list, packet, address);
    } else if (packet) {
        comment_on_constant(list, packet);
    }
    fputc('\n', list->out);
}

static void print_listed(const listing *list, const isa_packet *packet, const uint8_t *bytes, uint32_t size,
                         uint32_t address)
{
    fprintf(list->out, "%08x  ", address);
    for (uint32_t i = 0; i < size; i++)
        fprintf(list->out, "%02x", bytes[i]);
    fprintf(list->out, "%*s  ", 2 * (ISA_MAX_PACKET_BYTES - (int)size), "");
    if (packet)
        print_named(list, packet, address);
    else
        print_data(list, bytes, size);
    fputc('\n', list->out);
}

/* Prints the labels at `address`. Returns how many of `most` bytes lie before the next, which no packet may straddle.
 */
static uint32_t pass_labels(const listing *list, uint32_t address, uint32_t most)
{
    const image_symbol *label = labels_from(&list->labels, address);
    for (; label && label->value == address; label = labels_after(&list->labels, label)) {
        fputs(list->as_source && !(asm_is_free_name(label->name) && labels_is_unique(&list->labels, label)) ? "; " : "",
              list->out);
        message_put_escaped(label->name, list->out);
        fputs(":\n", list->out);
    }
    return label && label->value - address < most ? label->value - address : most;
}

static void print_contents(const listing *list, const image_section *section)
{
    for (uint32_t offset = 0, size = 0; offset < section->size; offset += size) {
        uint32_t address = section->run_address + offset;
        size = pass_labels(list, address, section->size - offset);
        if (!section->bytes) {
            fprintf(list->out, "\t.ds.b %u\n", size);
            continue;
        }
        const uint8_t *bytes = section->bytes + offset;
        isa_packet packet;
        bool is_packet = section->is_code && address % 2 == 0 && isa_decode(bytes, size, &packet) == ISA_DECODED;
        uint32_t step = is_packet ? packet.length : section->is_code ? 2 - address % 2 : DATA_BYTES_PER_LINE;
        size = step < size ? step : size;
        (list->as_source ? print_source : print_listed)(list, is_packet ? &packet : NULL, bytes, size, address);
    }
}

static void print_section(listing *list, size_t index)
{
    const image_section *section = &list->labels.image->sections[index];
    bool is_overlay = section->run_address != section->load_address;
    if (!list->as_source && (!section->is_code || !section->bytes))
        return;
    if (section->name[0]) {
        fputs("\n; section ", list->out);
        message_put_escaped(section->name, list->out);
        if (is_overlay)
            fprintf(list->out, ", an overlay that is stored at %08x", section->load_address);
        fputc('\n', list->out);
    }
    if (list->as_source && is_overlay)
        fprintf(list->out, "\t.overlay s%zu\n\t.origin $%08x,$%08x\n", index, section->run_address,
                section->load_address);
    else if (list->as_source)
        fprintf(list->out, "\t.segment s%zu\n\t.origin $%08x\n", index, section->run_address);
    list->labels.section = index;
    print_contents(list, section);
}

static void print_sections(listing *list)
{
    const program_image *image = list->labels.image;
    if (list->as_source)
        fprintf(list->out, "\t.nowarnings\n\t.start $%08x\n", image->entry);
    for (size_t i = 0; i < image->section_count; i++)
        print_section(list, i);
}

static bool has_contents_of(const program_image *image, const image_section *wanted)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->load_address == wanted->load_address && section->size == wanted->size && section->bytes &&
            memcmp(section->bytes, wanted->bytes, wanted->size) == 0)
            return true;
    return false;
}

static bool assembles_to(const char *text, size_t size, const program_image *image)
{
    program_image made;
    aries_error error;
    if (!asm_assemble(&(asm_source){.name = "", .text = text, .size = size}, &made, &error))
        return false;
    bool is_same = true;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        is_same = is_same && (!section->bytes || !section->size || has_contents_of(&made, section));
    image_free(&made);
    return is_same;
}

/* Sizes are pinned only if they have to be, since the vendor's assembler has no way to say that. */
static bool print_plain_source(listing list)
{
    char *text = NULL;
    size_t size = 0;
    list.out = open_memstream(&text, &size);
    if (!list.out)
        return false;
    print_sections(&list);
    bool serves = fclose(list.out) == 0 && assembles_to(text, size, list.labels.image);
    if (serves)
        fwrite(text, 1, size, stdout);
    free(text);
    return serves;
}

static bool print_image(const program_image *image, bool as_source)
{
    listing list = {.out = stdout, .as_source = as_source};
    if (!labels_open(&list.labels, image))
        return message_fail("out of memory");
    list.pins_sizes = as_source && !print_plain_source(list);
    if (!as_source || list.pins_sizes)
        print_sections(&list);
    labels_close(&list.labels);
    return true;
}

static bool print_raw_file(const char *path, uint32_t origin, bool as_source)
{
    aries_error error;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size, &error))
        return message_error(&error);
    char no_name[] = "";
    image_section section = {no_name, origin, origin, (uint32_t)size, true, bytes};
    program_image image = {.entry = origin, .section_count = 1, .sections = &section};
    bool ok =
        origin + (uint64_t)size <= UINT64_C(1) << 32
            ? print_image(&image, as_source)
            : message_fail("%s: at %08x it runs past the end of the address space", input_file_name(path), origin);
    free(bytes);
    return ok;
}

static bool print_program(const char *path, const source_options *source, bool as_source)
{
    aries_error error;
    aries_program *program = source_options_open(source, path, &error);
    if (!program) /* a list of programs, or the assembler's errors, goes without the hint */
        return message_fail("%s%s", error.message,
                            strchr(error.message, '\n') ? "" : " (for raw bytes, give --origin)");
    aries_error remark;
    for (size_t index = 0; file_host_remark(program->disc, program->rom, index, &remark); index++)
        message_note("%s", remark.message);
    bool ok = print_image(&program->image, as_source);
    aries_program_free(program);
    return ok;
}

static int disassemble(const command_line *line)
{
    uint64_t origin = 0;
    source_options source;
    if (!command_number(line, "origin", UINT32_MAX, &origin) || !source_words_read(line, &source))
        return STATUS_BAD_INPUT;
    bool as_source = command_has(line, "source");
    bool ok = command_has(line, "origin") ? print_raw_file(line->operands[0], (uint32_t)origin, as_source)
                                          : print_program(line->operands[0], &source, as_source);
    return ok ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"origin", 0, "ADDR", "Read FILE as raw code that starts at this address."},
    {"source", 0, NULL, "Print source that assembles to the same bytes, data included."},
    {INCLUDE_DIR_OPTION},
    {DEFINE_OPTION},
    {0},
};

const command dis_command = {
    .name = "dis",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Disassemble a program.",
    .options = options,
    .run = disassemble,
};
