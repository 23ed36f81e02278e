/* The assembler, for the vendor's syntax. */
#ifndef ISA_ASM_ASSEMBLER_H
#define ISA_ASM_ASSEMBLER_H

#include "isa/object/image.h"

typedef struct {
    const char *name; /* for messages; included files are found beside it */
    const char *text;
    size_t size;
    uint32_t origin; /* of the first segment, unless the source gives one; 0 means the start of instruction RAM */
} asm_source;

/* The error has the form "file:line: error: cause". */
bool asm_assemble(const asm_source *source, program_image *image, isa_error *error);

#endif
