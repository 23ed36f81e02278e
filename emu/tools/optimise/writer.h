/* Writes the new routine as source, with the user's names, expressions and comments. */
#ifndef EMU_TOOLS_OPTIMISE_WRITER_H
#define EMU_TOOLS_OPTIMISE_WRITER_H

#include "emu/tools/optimise/code.h"
#include "emu/tools/optimise/span.h"

typedef struct {
    const code_list *code;
    routine_span *span;
    GPtrArray *label_names; /* for each item; NULL unless it is a label */
    GPtrArray *aliases;     /* equates for the registers that named values have moved to */
} routine_writer;

/* Gives every label its name. */
void writer_open(routine_writer *writer, const code_list *code, routine_span *span);
void writer_close(routine_writer *writer);

/* NULL if the code has no such label. */
const char *writer_label_name(const routine_writer *writer, code_label label);

/* Appends all that follows the routine's own label. It uses up the span's comments. */
void writer_append_body(routine_writer *writer, GString *text);

/* operands.c */

void writer_append_instruction(routine_writer *writer, const code_op *op, GString *text);

#endif
