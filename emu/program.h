/* What stands behind a program's handle. */
#ifndef EMU_PROGRAM_H
#define EMU_PROGRAM_H

#include "emu/aries.h"
#include "isa/object/image.h"

struct aries_program {
    char *name;
    char *warnings;    /* NULL unless it was assembled */
    char *folder;      /* NULL unless its files lie in one */
    uint64_t identity; /* by which a saved state knows it */
    program_image image;
};

/* Reads COFF, ELF, packed COFF, NUON.CD or nuon.run, and never source. The error does not name the file. */
bool program_parse_binary(const uint8_t *bytes, size_t size, program_image *image, isa_error *error);

#endif
