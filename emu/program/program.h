/* What stands behind a program's handle. */
#ifndef EMU_PROGRAM_PROGRAM_H
#define EMU_PROGRAM_PROGRAM_H

#include "emu/aries.h"
#include "isa/asm/assembler.h"

enum { PROGRAM_MOST_BYTES = 256 << 20 };

struct aries_program {
    char *name;             /* for one in a container, a path that goes on into that */
    char *warnings;         /* or NULL */
    char *folder;           /* NULL unless its files lie in one */
    struct nuon_disc *disc; /* NULL unless it was found in a folder, an image or an archive */
    struct nuon_disc *rom;  /* the files of its NUON.CD; NULL unless it is in one */
    char *track_file;       /* the path of the image that a cue sheet led to, or NULL */
    uint64_t identity;      /* by which a saved state knows it */
    program_image image;
};

/* Reads COFF, ELF, packed COFF, NUON.CD or nuon.run, and never source. The error does not name the file. */
bool program_parse_binary(const uint8_t *bytes, size_t size, program_image *image, aries_error *error);

/* Reads any of those, or assembles source with `assembly`, unless that is NULL. Returns NULL on failure. */
aries_program *program_of_bytes(const char *name, const uint8_t *bytes, size_t size, const asm_options *assembly,
                                aries_error *error);

/* As aries_program_open, with options for the case that it is source. */
aries_program *program_open(const char *path, const asm_options *assembly, aries_error *error);

/* Returns NULL on failure. */
aries_program *program_of_builtin(const char *name, aries_error *error);

/*
 * Looks for the source files anywhere under `folders`, and then beside the program, and fills in the image's paths.
 * What the text shows and COFF cannot say goes into the debug information too. Without memory, it finds less.
 */
void program_find_sources(aries_program *program, const char *const *folders, size_t count);

bool program_is_builtin(const char *name);

#endif
