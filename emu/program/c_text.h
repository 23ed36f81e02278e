/*
 * The text of a C file and of its headers, as tokens. COFF leaves out three things that the text has: which header a
 * function is in, whether a long is a long long, and the tag of a struct that was defined after a pointer to it.
 */
#ifndef EMU_PROGRAM_C_TEXT_H
#define EMU_PROGRAM_C_TEXT_H

#include "isa/object/image.h"

enum { C_TEXT_MOST_FILES = 64 };

typedef struct {
    const char *text;
    uint32_t length, line;
    uint32_t depth; /* of the braces and brackets around it */
} c_token;

typedef struct {
    char *path, *text;
    size_t token_count;
    c_token *tokens; /* an #include "name" is one, with its quotation marks */
} c_text_file;

typedef struct {
    size_t count;
    c_text_file files[C_TEXT_MOST_FILES]; /* the first was compiled */
} c_text;

/* Adds a file, unless it is there already, cannot be read, or is one too many. */
bool c_text_add(c_text *text, const char *path);
void c_text_free(c_text *text);

bool c_token_is(const c_token *token, const char *word);

/* The first token on a line or after it. */
const c_token *c_text_from_line(const c_text_file *file, uint32_t line);

/* The function's name, if that stands just before the line that it begins on. NULL otherwise. */
const c_token *c_text_find_function(const c_text_file *file, const c_function *function);

/* Completes the types of what the compiled file, `unit`, declares. */
void c_text_complete_types(const c_text *text, program_image *image, uint32_t unit);

#endif
