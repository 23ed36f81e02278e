#include "emu/tools/optimise/span.h"

#include <string.h>

static bool is_among(const char *word, const char *words)
{
    g_autofree char *spaced = g_strdup_printf(" %s ", word + (*word == '.' || *word == '#'));
    g_autofree char *lower = g_ascii_strdown(spaced, -1);
    return strstr(words, lower);
}

/* Adds a line and its comment. Returns where the next starts. `depth` counts the conditions that are open. */
static size_t scan_line(routine_span *span, size_t start, bool *is_in_comment, int *depth)
{
    const char *text = span->routine->source->text;
    size_t end = start + strcspn(text + start, "\r\n\x1a");
    g_autoptr(GString) comment = g_string_new("");
    for (size_t at = start; at < end; at++) {
        const char *here = text + at;
        if (*is_in_comment ? g_str_has_prefix(here, "*/") : g_str_has_prefix(here, "/*")) {
            *is_in_comment = !*is_in_comment;
            at++;
        } else if (*is_in_comment) {
            g_string_append_c(comment, *here);
        } else if (*here == ';' || g_str_has_prefix(here, "//")) {
            at += *here == ';' ? 1 : 2;
            g_string_append_len(comment, text + at, (gssize)(end - at));
            break;
        } else if (*here == '"') {
            at += 1 + strcspn(here + 1, "\"\r\n");
        } else if ((*here == '.' || *here == '#') && (at == start || strchr(" \t:{", here[-1]))) {
            g_autofree char *word = g_strndup(here, strcspn(here, " \t\r\n;("));
            bool is_immediate = *here == '#' && start + strspn(text + start, " \t") != at;
            *depth += is_immediate ? 0 : is_among(word, " if ifdef ifndef while ") - is_among(word, " endif end ");
        }
    }
    bool is_kept = *g_strchomp(comment->str) && !g_str_has_prefix(text + start, HEADER_START);
    g_ptr_array_add(span->lines, g_strndup(text + start, end - start));
    g_ptr_array_add(span->comments, is_kept ? g_strdup(comment->str) : NULL);
    return end + (g_str_has_prefix(text + end, "\r\n") ? 2 : text[end] == '\r' || text[end] == '\n');
}

static void scan_lines(routine_span *span)
{
    const outlined_source *source = span->routine->source;
    uint32_t last_line = facts_last_statement(span->routine)->outer_line;
    bool is_in_comment = false;
    int depth = 0;
    span->end = span->start;
    for (size_t before = SIZE_MAX; span->end != before && span->end < source->size &&
                                   (span->first_line + span->lines->len <= last_line || is_in_comment || depth > 0);) {
        before = span->end;
        span->end = scan_line(span, span->end, &is_in_comment, &depth);
    }
    span->last = span->routine->label;
    while (span->last + 1 < outlined_end(source) && span->last[1].outer_offset < span->end)
        span->last++;
}

static bool is_repeated_as_written(const asm_statement *statement)
{
    return is_among(statement->name, " define export import optimize nooptimize warnings nowarnings ");
}

/* The alignment of the old packets means nothing to the new, unless code elsewhere can count on it. */
static bool is_idle_alignment(const routine_span *span, const asm_statement *statement)
{
    for (const asm_statement *each = statement; each <= span->last && each->kind != STATEMENT_INSTRUCTION; each++)
        if (each == span->last || (each->kind == STATEMENT_LABEL && facts_label_is_public(span->routine, each)))
            return false;
    return g_ascii_strncasecmp(statement->name, ".align", strlen(".align")) == 0;
}

static bool check_statement(const routine_span *span, const asm_statement *statement, aries_error *error)
{
    bool is_after = statement > facts_last_statement(span->routine);
    if (is_after &&
        (statement->kind == STATEMENT_INSTRUCTION || (statement->kind == STATEMENT_LABEL && statement->name[0] != '`')))
        return statement_fail(statement, error,
                              "this shares a line, a macro or an .if with the routine's end; put it apart");
    if (statement->kind == STATEMENT_DIRECTIVE && !is_repeated_as_written(statement) &&
        !is_idle_alignment(span, statement) &&
        !is_among(statement->name, " else endif end include warn file ln def line pragma "))
        return statement_fail(statement, error, "%s cannot keep its place in the routine; move it outside",
                              statement->name);
    for (const asm_outline_operand *operand = statement->operands;
         operand < statement->operands + statement->operand_count; operand++) {
        bool is_own_target =
            statement->part == ISA_ECU && operand->number - span->routine->label->address < span->routine->size;
        if (operand->kind == OPERAND_NUMBER && operand->waits_for_layout && !is_own_target &&
            !span_can_move(span, operand->text))
            return statement_fail(statement, error,
                                  "'%s' would mean something else on another line; give it a name of its own",
                                  operand->text);
    }
    return true;
}

bool span_find(routine_span *span, const source_routine *routine, aries_error *error)
{
    const asm_statement *label = routine->label;
    const char *text = routine->source->text;
    *span = (routine_span){routine, .first_line = label->outer_line, .has_local_labels = true};
    span->lines = g_ptr_array_new_with_free_func(g_free);
    span->comments = g_ptr_array_new_with_free_func(g_free);
    if (!label->is_outermost)
        return statement_fail(label, error, "the routine has to start in the file itself, and not in %s",
                              label->is_in_macro ? "a macro" : "one that it includes");
    span->line_start = span->start = label->outer_offset;
    while (span->line_start > 0 && !strchr("\r\n", text[span->line_start - 1]))
        span->line_start--;
    const char *line_end = text + strcspn(text, "\r\n");
    span->line_end = g_str_has_prefix(line_end, "\r\n") ? "\r\n" : *line_end == '\r' ? "\r" : "\n";
    scan_lines(span);
    bool has_local_names = false;
    for (const asm_statement *each = label + 1; each <= span->last; each++) {
        span->has_local_labels &= each->kind != STATEMENT_LABEL || each->name[0] == '`';
        has_local_names |= each->name[0] == '`' || strchr(each->names, '`');
    }
    span->has_local_labels &= has_local_names;
    for (const asm_statement *each = label; each <= span->last; each++)
        if (!check_statement(span, each, error))
            return false;
    return true;
}

void span_free(routine_span *span)
{
    g_clear_pointer(&span->lines, g_ptr_array_unref);
    g_clear_pointer(&span->comments, g_ptr_array_unref);
}

static bool defines(const asm_statement *statement, const char *name)
{
    return (statement->kind == STATEMENT_EQUATE || statement->kind == STATEMENT_LABEL) &&
           strcmp(statement->name, name) == 0;
}

static bool keeps_meaning(const routine_span *span, const char *name)
{
    const outlined_source *source = span->routine->source;
    int inside = 0;
    int before = 0;
    bool is_in_macro = false;
    for (const asm_statement *each = outlined_first(source); each <= span->last; each++) {
        if (!defines(each, name))
            continue;
        before += each < span->routine->label;
        inside += each >= span->routine->label;
        is_in_macro |= each >= span->routine->label && each->is_in_macro;
    }
    if (name[0] == '`')
        return span->has_local_labels && inside <= 1 && !is_in_macro;
    return inside == 0 || inside + before == 1;
}

bool span_can_move(const routine_span *span, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " +-*/|&^~!<>=()[],#", -1);
    for (char **word = words; *word; word++)
        if (**word && !keeps_meaning(span, *word))
            return false;
    return true;
}

bool span_can_keep(const routine_span *span, const asm_statement *label)
{
    return label->name[0] != '`' || keeps_meaning(span, label->name) || label == span->routine->label;
}

char *span_take_comment(routine_span *span, uint32_t line)
{
    uint32_t index = line - span->first_line;
    return index < span->comments->len ? g_steal_pointer(&span->comments->pdata[index]) : NULL;
}

static void append_guard(GString *text, const char *directive, const char *condition, bool holds)
{
    g_autofree char *guard =
        g_strdup_printf("%s %s\n%s        .error  \"this routine was optimised for other equates\"\n.endif\n",
                        directive, condition, holds ? ".else\n" : "");
    if (!strstr(text->str, guard))
        g_string_append(text, guard);
}

/* Only one outcome of a condition is left, so another must not assemble in silence. */
static void append_guards(const routine_span *span, const asm_statement *condition, GString *text)
{
    if (!is_among(condition->name, " while ") && span_can_move(span, condition->rest)) {
        g_autofree char *directive = g_strdup_printf(".%s", condition->name + 1);
        if (condition->names[1])
            append_guard(text, directive, condition->rest, condition->holds);
        return;
    }
    g_auto(GStrv) names = g_strsplit(condition->names, " ", -1);
    for (char **name = names; *name; name++) {
        const image_symbol *symbol = image_symbol_named(&span->routine->source->image, *name);
        g_autofree char *test = symbol ? g_strdup_printf("%s != %d", *name, (int32_t)symbol->value) : NULL;
        if (symbol && !symbol->is_label && (int32_t)symbol->value >= 0 && keeps_meaning(span, *name))
            append_guard(text, ".if", test, false);
    }
}

static bool has_line_to_itself(const routine_span *span, const asm_statement *statement)
{
    return statement->is_outermost && statement[-1].outer_line != statement->line &&
           (statement == span->last || statement[1].outer_line != statement->line) &&
           !strstr(span->lines->pdata[statement->line - span->first_line], "/*") &&
           !strstr(span->lines->pdata[statement->line - span->first_line], "*/");
}

void span_append_definitions(routine_span *span, GString *text)
{
    for (const asm_statement *each = span->routine->label + 1; each <= span->last; each++) {
        bool is_equate = each->kind == STATEMENT_EQUATE;
        if (each->kind == STATEMENT_CONDITION)
            append_guards(span, each, text);
        if (is_equate ? each->name[0] == '`' && (!span->has_local_labels || each->is_in_macro)
                      : each->kind != STATEMENT_DIRECTIVE || !is_repeated_as_written(each))
            continue;
        if (has_line_to_itself(span, each)) {
            g_string_append_printf(text, "%s\n", (const char *)span->lines->pdata[each->line - span->first_line]);
            g_free(span_take_comment(span, each->line));
        } else {
            g_string_append_printf(text, "%s %s\n", each->name, each->rest);
        }
    }
}
