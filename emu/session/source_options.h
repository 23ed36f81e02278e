/* -I and -D: how a program that is given as source is assembled. --source-dir: where a binary's source is. */
#ifndef EMU_SESSION_SOURCE_OPTIONS_H
#define EMU_SESSION_SOURCE_OPTIONS_H

#include "emu/aries.h"
#include "isa/asm/assembler.h"

enum { SOURCE_MOST_OPTIONS = 64 }; /* of each kind */

typedef struct {
    const char *folders[SOURCE_MOST_OPTIONS], *definitions[SOURCE_MOST_OPTIONS];
    const char *source_folders[SOURCE_MOST_OPTIONS];
    size_t folder_count, definition_count, source_folder_count;
} source_options;

/* They borrow from `source`, and name the folder of the include files that come with Aries. */
asm_options source_options_for_assembler(const source_options *source);

/* As aries_program_open, and it looks for the program's source files. */
aries_program *source_options_open(const source_options *source, const char *path, aries_error *error);

#endif
