/* The assembler, for the syntax of llama, the vendor's assembler. */
#ifndef ISA_ASM_ASSEMBLER_H
#define ISA_ASM_ASSEMBLER_H

#include "isa/asm/outline.h"
#include "isa/instruction.h"
#include "isa/object/image.h"

#include <stdio.h>

enum { ASM_LATEST_REVISION = 21, ASM_MAX_FILE_BYTES = 32 << 20 };

typedef struct {
    const char *name; /* for messages; included files are found beside it */
    const char *text;
    size_t size;
} asm_text;

/* Every member may be zero. */
typedef struct {
    const asm_text *later_sources; /* assembled after the first, into the same program */
    size_t later_source_count;
    const char *const *include_folders;
    size_t include_folder_count;
    const char *share_folder;       /* with the include files that come with Aries, which is searched last */
    const char *const *definitions; /* NAME or NAME=EXPRESSION */
    size_t definition_count;
    int revision;        /* as .revision sets it */
    bool links_as_llama; /* segments without an origin go to $80000000, not to where they can run at once */
    FILE *messages;      /* gets every error and warning. Without it, a warning is an error. */
    bool is_cached;      /* as if the source began with .cache */
    uint32_t link_base;  /* as if it began with .linkbase, unless this is 0 */

    FILE *object;       /* gets a relocatable file. The image then has each segment without an origin at 0. */
    bool is_library;    /* that file is put in an archive */
    bool has_far_jumps; /* its jumps reach any address, as they do under .cache */

    FILE *listing; /* written only if there is no error */
    asm_outliner outliner;
} asm_options;

typedef struct {
    const char *name;
    const char *text;
    size_t size;
    uint32_t origin; /* of the first segment, unless the source gives one; 0 means the start of instruction RAM */
    bool has_origin; /* `origin` counts even if it is 0 */
    asm_options options;
} asm_source;

/* `error` gets the first error, as "file:line:column: error: cause". */
bool asm_assemble(const asm_source *source, program_image *image, aries_error *error);

/* Whether the bytes are text, in one of the encodings that the assembler reads. */
bool asm_is_text(const uint8_t *bytes, size_t size);

/* Whether source can use the name for a label. */
bool asm_is_free_name(const char *name);

/*
 * Writes the packet at `bytes` as lines of source. Returns whether, at `address` and under .nowarnings, they assemble
 * to those bytes: unused bits and needlessly long forms do not. `pins_sizes` makes that so among other packets too.
 */
bool asm_source_of_packet(const isa_packet *packet, const uint8_t *bytes, uint32_t address, bool pins_sizes,
                          char text[ISA_MAX_PACKET_TEXT]);

#endif
