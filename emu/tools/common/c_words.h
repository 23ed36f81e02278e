/* The words of an expression: numbers, names, and the names of types. Each reader moves `*text` past what it takes. */
#ifndef EMU_TOOLS_COMMON_C_WORDS_H
#define EMU_TOOLS_COMMON_C_WORDS_H

#include "emu/tools/common/c_value.h"

typedef struct {
    char text[IMAGE_LONGEST_NAME + 1];
} c_word;

/* Passes over spaces, and returns the next character. */
char c_words_peek(const char **text);

/* Empty if there is none. */
c_word c_words_take_identifier(const char **text);

/* Each of these returns false or NULL, and takes nothing, if the text does not start with one. */
bool c_words_take_number(const char **text, c_value *value);
bool c_words_take_c_name(const stack_frame *frame, const char **text, c_value *value, const c_variable **variable);
const c_type *c_words_take_type(const stack_frame *frame, const char **text);

/* A label, an equate or a register. */
bool c_words_take_symbol(const stack_frame *frame, const char **text, c_value *value, aries_error *error);

#endif
