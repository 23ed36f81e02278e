/* The part of the file that the routine takes up, and what in it has to survive the rewriting. */
#ifndef EMU_TOOLS_OPTIMISE_SPAN_H
#define EMU_TOOLS_OPTIMISE_SPAN_H

#include "emu/tools/optimise/facts.h"

/* How the lines that the optimiser adds begin. It drops them when it meets them again. */
#define HEADER_START "; aries optimise"

typedef struct {
    const source_routine *routine;
    size_t line_start, start, end; /* offsets: of the label's line, of the label, and of the line after the last */
    const char *line_end;          /* as the file has them */
    const asm_statement *last;
    uint32_t first_line;
    GPtrArray *lines, *comments; /* a string for each line; NULL where it has no comment */
    bool has_local_labels;       /* it has no other sort, so new labels have to be local too */
} routine_span;

/* Fails, with the line, if something in it cannot be carried over. It has to be freed either way. */
bool span_find(routine_span *span, const source_routine *routine, aries_error *error);
void span_free(routine_span *span);

/* Whether the text, which a statement of the routine has, means the same anywhere in the new routine. */
bool span_can_move(const routine_span *span, const char *text);

/* Whether the new routine can have that label of the old. */
bool span_can_keep(const routine_span *span, const asm_statement *label);

/* Appends its equates and directives, and a test that each of its conditions still has the same outcome. */
void span_append_definitions(routine_span *span, GString *text);

/* Returns the comment of a line, which the caller frees, and forgets it. NULL if there is none. */
char *span_take_comment(routine_span *span, uint32_t line);

#endif
