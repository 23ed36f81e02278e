/* Shows errors and warnings in source order, each with its line, a caret, and the includes and macros that led there.
 */
#include "isa/asm/state.h"
#include "isa/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { NOTE_BYTES = 512, SHOWN_BEFORE_CARET = 100, SHOWN_IN_ALL = 160, MOST_CALLERS = 6 };

const char *asm_line_of(asm_place place, size_t *length)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    const asm_file *file = place.reading->file;
    const char *start = file->text + place.offset;
    const char *end = start;
    while (start > file->text && start[-1] != '\n' && start[-1] != '\r')
        start--;
    while (end < file->text + file->size && *end != '\n' && *end != '\r')
        end++;
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    *length = (size_t)(end - start);
    return start;
}

static const char *after_character(const char *text)
{
    size_t length = isa_printable_length(text);
    return text + (length ? length : 1);
}

/* Columns count characters from 1, and a tab is one. */
static int column_of(asm_place place)
{
    size_t length = 0;
    int column = 1;
    for (const char *at = asm_line_of(place, &length); at < place.reading->file->text + place.offset; column++)
        at = after_character(at);
    return column;
}

static void write_excerpt(asm_place place, FILE *stream)
{
    size_t length = 0;
    const char *at = asm_line_of(place, &length);
    const char *end = at + length;
    int before = column_of(place) - 1;
    for (; before > SHOWN_BEFORE_CARET; before--)
        at = after_character(at);
    for (int shown = 0; at < end && shown < SHOWN_IN_ALL; shown++, at = after_character(at)) {
        if (isa_printable_length(at))
            fwrite(at, 1, isa_printable_length(at), stream);
        else
            fputc(*at == '\t' ? ' ' : '?', stream);
    }
    fprintf(stream, "\n%*s^\n", before, "");
}

static void format_heading(const assembler *as, asm_place place, const char *kind, const char *cause, aries_error *line)
{
    if (place.reading)
        fail_with(line, "%s:%u:%d: %s: %s", place.reading->file->name, place.line, column_of(place), kind, cause);
    else
        fail_with(line, "%s: %s: %s", as->source->name, kind, cause);
}

/* Of a long chain, the innermost and the outermost matter. */
static void write_callers(const assembler *as, const asm_reading *reading, FILE *stream)
{
    for (int count = 1; reading->caller.reading; reading = reading->caller.reading, count++) {
        if (count >= MOST_CALLERS && reading->caller.reading->caller.reading)
            continue;
        char cause[NOTE_BYTES] = "in the file included here";
        if (reading->macro)
            (void)snprintf(cause, sizeof cause, "in the macro '%s', used here", reading->macro);
        if (count > MOST_CALLERS)
            fprintf(stream, "(%d more levels)\n", count - MOST_CALLERS);
        aries_error line;
        format_heading(as, reading->caller, "note", cause, &line);
        fprintf(stream, "%s\n", line.message);
    }
}

/* An insertion sort, since it keeps the order of those on one line. */
static void sort_by_order(asm_diagnostic *list, int count)
{
    for (int i = 1; i < count; i++) {
        asm_diagnostic moved = list[i];
        int at = i;
        for (; at > 0 && list[at - 1].place.order > moved.place.order; at--)
            list[at] = list[at - 1];
        list[at] = moved;
    }
}

void asm_report(assembler *as, aries_error *error)
{
    FILE *stream = as->source->options.messages;
    int count = as->error_count + as->warning_count;
    bool has_error = false;
    sort_by_order(as->diagnostics, count);
    for (const asm_diagnostic *each = as->diagnostics; each < as->diagnostics + count; each++) {
        aries_error line;
        format_heading(as, each->place, each->is_error ? "error" : "warning",
                       each->cause ? each->cause : "out of memory", &line);
        if (each->is_error && !has_error)
            *error = line;
        has_error = has_error || each->is_error;
        if (stream)
            fprintf(stream, "%s\n", line.message);
        if (stream && each->place.reading) {
            write_excerpt(each->place, stream);
            write_callers(as, each->place.reading, stream);
        }
        free(each->cause);
    }
    if (stream && as->has_more_warnings)
        fprintf(stream, "%s: only the first %d warnings are shown\n", as->source->name, ASM_MAX_WARNINGS);
    if (stream && as->error_count >= ASM_MAX_ERRORS)
        fprintf(stream, "%s: stopped after %d errors\n", as->source->name, ASM_MAX_ERRORS);
}
