/* The assembler, for the vendor's syntax. */
#ifndef ISA_ASM_ASSEMBLER_H
#define ISA_ASM_ASSEMBLER_H

#include "isa/instruction.h"
#include "isa/object/image.h"

typedef struct {
    const char *name; /* for messages; included files are found beside it */
    const char *text;
    size_t size;
    uint32_t origin; /* of the first segment, unless the source gives one; 0 means the start of instruction RAM */
    bool has_origin; /* `origin` counts even if it is 0 */
} asm_source;

/* The error has the form "file:line: error: cause". */
bool asm_assemble(const asm_source *source, program_image *image, isa_error *error);

/*
 * Writes the packet at `bytes` as lines of source. Returns
 * whether, at `address` and under .nowarnings, they assemble to those bytes: unused bits and needlessly long forms do
 * not.
 */
bool asm_source_of_packet(const isa_packet *packet, const uint8_t *bytes, uint32_t address,
                          char text[ISA_MAX_PACKET_TEXT]);

#endif
