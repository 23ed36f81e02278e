#include "emu/tools/optimise/writer.h"

#include <string.h>

enum { COMMENT_COLUMN = 40 };

static bool is_at(const routine_span *span, const asm_statement *statement, int packet)
{
    return statement->kind == STATEMENT_LABEL && statement->address == span->routine->packets[packet].address;
}

static bool is_given(const routine_writer *writer, const char *name)
{
    for (unsigned i = 0; i < writer->label_names->len; i++)
        if (g_strcmp0(writer->label_names->pdata[i], name) == 0)
            return true;
    return false;
}

/* One of the user's labels for the packet that is still free, the nearest first. Public ones mean the packet itself. */
static char *users_label(const routine_writer *writer, code_label label)
{
    const routine_span *span = writer->span;
    for (const asm_statement *each = span->last; each >= span->routine->label && label.role != LABEL_EXIT; each--)
        if (is_at(span, each, label.packet) && span_can_keep(span, each) && !is_given(writer, each->name) &&
            (label.role == LABEL_PACKET || !facts_label_is_public(span->routine, each)))
            return g_strdup(each->name);
    return NULL;
}

static bool is_in_source(const routine_span *span, const char *name)
{
    const outlined_source *source = span->routine->source;
    for (const asm_statement *each = outlined_first(source); each < outlined_end(source); each++) {
        bool is_replaced = each->kind == STATEMENT_LABEL && each >= span->routine->label && each <= span->last &&
                           !facts_label_is_public(span->routine, each);
        if (!is_replaced && strcmp(each->name, name) == 0)
            return true;
    }
    return false;
}

static char *new_label(const routine_writer *writer, code_label label)
{
    static const char *const endings[] = {"", "loop", "start", "", "exit"};
    const routine_span *span = writer->span;
    const asm_statement *nearest = span->routine->packets[label.packet].label;
    const char *stem = (nearest ? nearest : span->routine->label)->name;
    for (int serial = label.role == LABEL_JOIN ? 2 : 1;; serial++) {
        g_autofree char *name = g_strdup_printf("%s%s_%s%.0d", span->has_local_labels ? "`" : "", stem + (*stem == '`'),
                                                endings[label.role], serial > 1 ? serial : 0);
        if (!is_given(writer, name) && !is_in_source(span, name))
            return g_steal_pointer(&name);
    }
}

void writer_open(routine_writer *writer, const code_list *code, routine_span *span)
{
    *writer =
        (routine_writer){code, span, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(writer->label_names, (int)code->len);
    for (int round = 0; round < 2; round++)
        for (label_role role = LABEL_KERNEL; role <= LABEL_EXIT; role++)
            for (int i = 0; i < (int)code->len; i++)
                if (code_at(code, i)->label.role == role && !writer->label_names->pdata[i])
                    writer->label_names->pdata[i] = (round ? new_label : users_label)(writer, code_at(code, i)->label);
}

void writer_close(routine_writer *writer)
{
    g_ptr_array_unref(writer->label_names);
    g_ptr_array_unref(writer->aliases);
}

const char *writer_label_name(const routine_writer *writer, code_label label)
{
    int index = code_find(writer->code, label);
    return index < 0 ? NULL : writer->label_names->pdata[index];
}

static void append_label(const routine_writer *writer, int index, GString *text)
{
    const routine_span *span = writer->span;
    code_label label = code_at(writer->code, index)->label;
    const char *name = writer->label_names->pdata[index];
    bool is_written = strcmp(name, span->routine->label->name) == 0;
    for (const asm_statement *each = span->routine->label + 1; each <= span->last && label.role == LABEL_PACKET;
         each++) {
        if (!is_at(span, each, label.packet) || !facts_label_is_public(span->routine, each))
            continue;
        g_string_append_printf(text, "%s%s\n", each->name, each->is_global ? "::" : ":");
        is_written |= strcmp(name, each->name) == 0;
    }
    if (!is_written)
        g_string_append_printf(text, "%s:\n", name);
}

static uint32_t line_of(const routine_writer *writer, const code_op *op)
{
    const asm_statement *statement =
        op->has_comments && op->packet != NO_OP ? writer->span->routine->packets[op->packet].parts[op->part] : NULL;
    return statement ? statement->outer_line : 0;
}

static void append_comments(routine_writer *writer, uint32_t first, uint32_t end, GString *text)
{
    for (uint32_t line = first; line < end; line++) {
        g_autofree char *comment = span_take_comment(writer->span, line);
        if (comment)
            g_string_append_printf(text, ";%s\n", comment);
    }
}

/* Comments that stood above an instruction, or beside a nop or a brace that has gone, stay above it. */
static void append_comments_above(routine_writer *writer, const code_op *op, GString *text)
{
    const source_routine *routine = writer->span->routine;
    uint32_t line = line_of(writer, op);
    uint32_t first = writer->span->first_line;
    for (const asm_statement *each = routine->label; line && each->outer_line < line; each++)
        if (each->part < PARTS)
            first = each->outer_line + 1;
    append_comments(writer, first, line, text);
}

static void append_packet(routine_writer *writer, const code_item *packet, GString *text)
{
    static const int order[PARTS] = {ISA_MEM, ISA_ALU, ISA_MUL, ISA_RCU, ASM_PART_DEC, ASM_PART_DEC + 1, ISA_ECU};
    const code_op *ops[PARTS];
    int count = 0;
    for (int i = 0; i < PARTS; i++) {
        if (packet->ops[order[i]].is_present) {
            ops[count] = &packet->ops[order[i]];
            append_comments_above(writer, ops[count++], text);
        }
    }
    g_string_append(text, count ? "" : "        nop\n");
    for (int i = 0; i < count; i++) {
        size_t start = text->len;
        writer_append_instruction(writer, ops[i], g_string_append(text, count > 1 && i == 0 ? "{       " : "        "));
        g_string_append(text, count > 1 && i == count - 1 ? " }" : "");
        g_autofree char *comment = span_take_comment(writer->span, line_of(writer, ops[i]));
        if (comment)
            g_string_append_printf(text, "%*s;%s", MAX(COMMENT_COLUMN - (int)(text->len - start), 1), "", comment);
        g_string_append_c(text, '\n');
    }
}

void writer_append_body(routine_writer *writer, GString *text)
{
    routine_span *span = writer->span;
    uint32_t opening = span->first_line;
    for (const asm_statement *each = span->last; each > span->routine->label; each--)
        if (each->kind != STATEMENT_LABEL)
            opening = each->outer_line;
    append_comments(writer, span->first_line, opening, text);
    span_append_definitions(span, text);
    g_autoptr(GString) code = g_string_new("");
    for (int i = 0; i < (int)writer->code->len; i++) {
        const code_item *item = code_at(writer->code, i);
        if (item->label.role)
            append_label(writer, i, code);
        else if (item->note)
            g_string_append_printf(code, HEADER_START ": %s\n", item->note);
        else
            append_packet(writer, item, code);
    }
    append_comments(writer, span->first_line, span->first_line + span->comments->len, code);
    for (unsigned i = 0; i < writer->aliases->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)writer->aliases->pdata[i]);
    g_string_append(text, code->str);
}
