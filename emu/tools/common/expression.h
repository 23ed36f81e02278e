/*
 * The debugger's expressions: C's, on the program's variables with their types, and on plain 32-bit words. Numbers,
 * labels and registers are plain, and *ADDRESS reads a word.
 */
#ifndef EMU_TOOLS_COMMON_EXPRESSION_H
#define EMU_TOOLS_COMMON_EXPRESSION_H

#include "emu/tools/common/c_value.h"

typedef enum {
    EXPRESSION_VALUE,
    EXPRESSION_ADDRESS, /* a global that is no pointer, and is named without [], . or ->, stands for its address */
    EXPRESSION_TRIAL,   /* reads nothing, so it shows only that the text is well formed, and what its type is */
    EXPRESSION_LABELS,  /* knows nothing of C's variables */
} expression_mode;

/* Reads as much of `*text` as is an expression, and moves it on. A variable is located, but not read. */
bool expression_read(const stack_frame *frame, expression_mode mode, const char **text, c_value *value,
                     aries_error *error);

/* The same for all of the text. */
bool expression_read_all(const stack_frame *frame, expression_mode mode, const char *text, c_value *value,
                         aries_error *error);

/* For a 32-bit number. A lone symbol gives its whole place. */
bool expression_read_place(const stack_frame *frame, expression_mode mode, const char **text, code_place *place,
                           aries_error *error);

bool expression_is_true(const stack_frame *frame, const char *text, bool *is_true, aries_error *error);

/* The type that all of the text names, as in a cast; or NULL. */
const c_type *expression_type_named(const stack_frame *frame, const char *text);

/* With labels and a core's registers only: as much of the text as is an expression, and all of it. */
bool expression_evaluate(code_map *map, unsigned mpe, const char **text, code_place *value, aries_error *error);
bool expression_value(code_map *map, unsigned mpe, const char *text, uint32_t *value, aries_error *error);

#endif
