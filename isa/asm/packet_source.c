/* From a decoded packet back to source, checked by assembling it. */
#include "isa/asm/assembler.h"

#include <stdio.h>
#include <string.h>

static bool assembles_to(const char *text, uint32_t address, const uint8_t *bytes, size_t size)
{
    char whole[2 * ISA_MAX_PACKET_TEXT];
    snprintf(whole, sizeof whole, ".nowarnings\n%s", text);
    asm_source source = {.name = "", .text = whole, .size = strlen(whole), .origin = address, .has_origin = true};
    program_image image;
    isa_error error;
    if (!asm_assemble(&source, &image, &error))
        return false;
    bool is_same =
        image.section_count == 1 && image.sections[0].size == size && memcmp(image.sections[0].bytes, bytes, size) == 0;
    image_free(&image);
    return is_same;
}

bool asm_source_of_packet(const isa_packet *packet, const uint8_t *bytes, uint32_t address,
                          char text[ISA_MAX_PACKET_TEXT])
{
    /* Less room for the braces and tabs. */
    char line[ISA_MAX_PACKET_TEXT - 8];
    isa_print(packet, address, line, sizeof line);
    bool has_several = strchr(line, '|');
    size_t length = 0;
    if (has_several)
        text[length++] = '{';
    text[length++] = '\t';
    for (const char *at = line; *at; at++) {
        if (strncmp(at, " | ", 3) == 0) {
            text[length++] = '\n';
            text[length++] = '\t';
            at += 2;
        } else {
            text[length++] = *at;
        }
    }
    snprintf(text + length, ISA_MAX_PACKET_TEXT - length, "%s", has_several ? "\n}\n" : "\n");
    return assembles_to(text, address, bytes, packet->length);
}
