/* aries dis: lists a program's code, or prints source that assembles to the same bytes. */
#include "emu/app/command.h"
#include "emu/app/input_file.h"
#include "emu/observe.h"
#include "isa/asm/assembler.h"

#include <stdlib.h>

enum { DATA_BYTES_PER_LINE = 16 };

typedef struct {
    const image_section *section;
    uint32_t address; /* at which the section is shown */
    bool as_source;
    const image_symbol *label, *labels_end; /* those not yet passed, by address */
} listing;

static void print_data(const uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        printf("%s$%02x", i == 0 ? "\t.dc.b " : ",", bytes[i]);
}

/* `packet` is NULL for bytes that are not one. */
static void print_source(const isa_packet *packet, const uint8_t *bytes, uint32_t size, uint32_t address)
{
    char text[ISA_MAX_PACKET_TEXT];
    if (packet && asm_source_of_packet(packet, bytes, address, text)) {
        fputs(text, stdout);
        return;
    }
    print_data(bytes, size);
    if (packet) {
        isa_print(packet, address, text, sizeof text);
        printf("\t; %s", text);
    }
    putchar('\n');
}

static void print_listed(const isa_packet *packet, const uint8_t *bytes, uint32_t size, uint32_t address)
{
    char text[ISA_MAX_PACKET_TEXT] = "(not an instruction)";
    if (packet)
        isa_print(packet, address, text, sizeof text);
    printf("%08x  ", address);
    for (uint32_t i = 0; i < size; i++)
        printf("%02x", bytes[i]);
    printf("%*s  %s\n", 2 * (ISA_MAX_PACKET_BYTES - (int)size), "", text);
}

/* Prints the labels at `offset`. Returns how many of `most` bytes lie before the next, which no packet may straddle. */
static uint32_t pass_labels(listing *list, uint32_t offset, uint32_t most)
{
    uint32_t address = list->section->run_address + offset;
    for (; list->label < list->labels_end && list->label->value <= address; list->label++) {
        if (list->label->value < address)
            continue;
        fputs(list->as_source ? "; " : "", stdout);
        message_put_escaped(list->label->name, stdout);
        puts(":");
    }
    bool is_near = list->label < list->labels_end && list->label->value - address < most;
    return is_near ? list->label->value - address : most;
}

static void print_contents(listing *list)
{
    const image_section *section = list->section;
    for (uint32_t offset = 0, size = 0; offset < section->size; offset += size) {
        const uint8_t *bytes = section->bytes + offset;
        uint32_t address = list->address + offset;
        uint32_t room = pass_labels(list, offset, section->size - offset);
        isa_packet packet;
        bool is_packet = section->is_code && address % 2 == 0 && isa_decode(bytes, room, &packet) == ISA_DECODED;
        uint32_t step = section->is_code ? 2 - address % 2 : DATA_BYTES_PER_LINE;
        size = step < room ? step : room;
        if (is_packet)
            size = packet.length;
        (list->as_source ? print_source : print_listed)(is_packet ? &packet : NULL, bytes, size, address);
    }
}

/* Symbols do not say to which of the overlays at one address they belong. */
static bool shares_run_address(const program_image *image, const image_section *section)
{
    for (const image_section *other = image->sections; other < image->sections + image->section_count; other++)
        if (other != section && (other->run_address - section->run_address < section->size ||
                                 section->run_address - other->run_address < other->size))
            return true;
    return false;
}

/* In source an overlay stands at its load address, so that the bytes come out in the same place. */
static void print_section(const program_image *image, size_t index, listing list)
{
    const image_section *section = &image->sections[index];
    if (!list.as_source && (!section->is_code || !section->bytes))
        return;
    list.section = section;
    list.address = list.as_source ? section->load_address : section->run_address;
    if (shares_run_address(image, section))
        list.label = list.labels_end;
    if (section->name[0]) {
        fputs("\n; section ", stdout);
        message_put_escaped(section->name, stdout);
        putchar('\n');
    }
    if (list.as_source)
        printf("\t.segment s%zu\n\t.origin $%08x\n", index, list.address);
    if (section->bytes)
        print_contents(&list);
    else
        printf("\t.ds.b %u\n", section->size);
}

static bool print_image(const program_image *image, bool as_source)
{
    size_t count = 0;
    image_symbol *labels = image_sorted_labels(image, &count);
    if (!labels)
        return message_fail("out of memory");
    if (as_source)
        printf("\t.nowarnings\n\t.start $%08x\n", image->entry);
    for (size_t i = 0; i < image->section_count; i++)
        print_section(image, i, (listing){.as_source = as_source, .label = labels, .labels_end = labels + count});
    free(labels);
    return true;
}

static bool print_raw_file(const char *path, uint32_t origin, bool as_source)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size))
        return false;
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

static bool print_program(const char *path, bool as_source)
{
    aries_error error;
    aries_program *program = aries_program_open(path, &error);
    if (!program)
        return message_fail("%s (for raw bytes, give --origin)", error.message);
    bool ok = print_image(observe_image(program), as_source);
    aries_program_free(program);
    return ok;
}

static int disassemble(const command_line *line)
{
    uint64_t origin = 0;
    if (!command_number(line, "origin", UINT32_MAX, &origin))
        return STATUS_BAD_INPUT;
    bool as_source = command_has(line, "source");
    bool ok = command_has(line, "origin") ? print_raw_file(line->operands[0], (uint32_t)origin, as_source)
                                          : print_program(line->operands[0], as_source);
    return ok ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"origin", 0, "ADDR", "Read FILE as raw code that starts at this address."},
    {"source", 0, NULL, "Print source that assembles to the same bytes, data included."},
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
