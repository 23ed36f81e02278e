/* The debugger's expressions: C's operators on 32 bits, numbers, symbols, registers, and *ADDRESS for a word. */
#ifndef EMU_TOOLS_COMMON_EXPRESSION_H
#define EMU_TOOLS_COMMON_EXPRESSION_H

#include "emu/tools/common/code_map.h"

/* Reads as much of `*text` as is an expression, and moves it on. A lone symbol gives its whole place. */
bool expression_evaluate(code_map *map, unsigned mpe, const char **text, code_place *value, aries_error *error);

/* The same for all of the text. */
bool expression_value(code_map *map, unsigned mpe, const char *text, uint32_t *value, aries_error *error);

/* Whether it is well formed, and its names are known. What it points to need not be there yet. */
bool expression_check(code_map *map, unsigned mpe, const char *text, aries_error *error);

#endif
