/* From a decoded packet back to source, checked by assembling it. */
#include "isa/asm/assembler.h"
#include "isa/table.h"

#include <stdio.h>
#include <string.h>

static bool assembles_to(const char *text, uint32_t address, const uint8_t *bytes, size_t size)
{
    char whole[2 * ISA_MAX_PACKET_TEXT];
    snprintf(whole, sizeof whole, ".nowarnings\n%s", text);
    asm_source source = {.name = "", .text = whole, .size = strlen(whole), .origin = address, .has_origin = true};
    program_image image;
    aries_error error;
    if (!asm_assemble(&source, &image, &error))
        return false;
    bool is_same =
        image.section_count == 1 && image.sections[0].size == size && memcmp(image.sections[0].bytes, bytes, size) == 0;
    image_free(&image);
    return is_same;
}

/* The form of a branch depends on the sizes around it, and that of a negative sum on who reads the carry. */
static unsigned size_to_pin(const isa_packet *packet, const char *instruction)
{
    const isa_instruction *alu = &packet->unit[ISA_ALU];
    if (strncmp(instruction, "bra ", 4) == 0)
        return isa_forms[packet->unit[ISA_ECU].form].size;
    bool is_negative_sum = strncmp(instruction, "add #-", 6) == 0 || strncmp(instruction, "sub #-", 6) == 0;
    return is_negative_sum ? isa_forms[alu->form].size : 0;
}

bool asm_source_of_packet(const isa_packet *packet, const uint8_t *bytes, uint32_t address, bool pins_sizes,
                          char text[ISA_MAX_PACKET_TEXT])
{
    enum { ROOM_FOR_MARKS = 16, MNEMONIC_LETTERS = 3 };
    char line[ISA_MAX_PACKET_TEXT - ROOM_FOR_MARKS];
    isa_print(packet, address, line, sizeof line);
    bool has_several = strchr(line, '|');
    size_t length = (size_t)snprintf(text, ISA_MAX_PACKET_TEXT, "%s", has_several ? "{" : "");
    for (char *instruction = line, *end; instruction; instruction = end ? end + strlen(" | ") : NULL) {
        end = strstr(instruction, " | ");
        if (end)
            *end = '\0';
        unsigned size = pins_sizes ? size_to_pin(packet, instruction) : 0;
        char *at = text + length;
        size_t room = ISA_MAX_PACKET_TEXT - length;
        length +=
            (size_t)(size ? snprintf(at, room, "\t%.3s.%u%s\n", instruction, 8 * size, instruction + MNEMONIC_LETTERS)
                          : snprintf(at, room, "\t%s\n", instruction));
    }
    snprintf(text + length, ISA_MAX_PACKET_TEXT - length, "%s", has_several ? "}\n" : "");
    return assembles_to(text, address, bytes, packet->length);
}
