/* One instruction as text: the syntax of its row, filled in with the user's words wherever they still hold. */
#include "emu/tools/optimise/writer.h"

#include "isa/names.h"

#include <string.h>

enum { LARGEST_DECIMAL = 4096 };

static const asm_statement *statement_of(const routine_writer *writer, const code_op *op)
{
    return op->packet == NO_OP ? NULL : writer->span->routine->packets[op->packet].parts[op->part];
}

/* For a copy that the optimiser has added: the routine's name for the scalar, if it has only one. */
static const asm_statement *statement_naming(const routine_span *span, unsigned reg)
{
    const asm_statement *found = NULL;
    const char *name = NULL;
    for (const asm_statement *each = span->routine->label; each <= span->last; each++) {
        for (const asm_outline_operand *operand = each->operands; operand < each->operands + each->operand_count;
             operand++) {
            if (operand->kind != OPERAND_SCALAR || operand->number != reg || operand->text[0] == '(')
                continue;
            if (name && strcmp(name, operand->text) != 0)
                return NULL;
            name = operand->text;
            found = each;
        }
    }
    return found;
}

/* What the user called the register, without the brackets of an address; or NULL. */
static char *users_name(const routine_writer *writer, const code_op *op, isa_role_index role, bool is_vector)
{
    isa_operand original = isa_get_operand(&op->original, role);
    const asm_statement *statement =
        op->packet == NO_OP ? statement_naming(writer->span, original.reg) : statement_of(writer, op);
    for (int i = 0; statement && original.kind == ISA_REGISTER && i < statement->operand_count; i++) {
        const asm_outline_operand *operand =
            &statement->operands[role == ISA_ROLE_DEST ? statement->operand_count - 1 - i : i];
        if (operand->kind == (is_vector ? OPERAND_VECTOR : OPERAND_SCALAR) &&
            operand->number == (is_vector ? original.reg / 4U : original.reg) &&
            span_can_move(writer->span, operand->text)) {
            size_t brackets = operand->text[0] == '(' && g_str_has_suffix(operand->text, ")");
            return g_strndup(operand->text + brackets, strlen(operand->text) - 2 * brackets);
        }
    }
    return NULL;
}

static bool is_taken(const routine_writer *writer, const char *name)
{
    const outlined_source *source = writer->span->routine->source;
    for (const asm_statement *each = outlined_first(source); each < outlined_end(source); each++)
        if (strcmp(each->name, name) == 0 || statement_mentions(each, name))
            return true;
    return false;
}

/* A value that the user has named keeps that name in its new register, as in `pixel_r9`. */
static void append_register(routine_writer *writer, const code_op *op, isa_role_index role, bool is_vector,
                            GString *text)
{
    unsigned reg = isa_get_operand(&op->instruction, role).reg;
    g_autofree char *plain = g_strdup_printf(is_vector ? "v%u" : "r%u", is_vector ? reg / 4 : reg);
    g_autofree char *name = users_name(writer, op, role, is_vector);
    if (name && isa_get_operand(&op->original, role).reg == reg) {
        g_string_append(text, name);
        return;
    }
    g_autofree char *alias =
        name && asm_is_free_name(name) && !strchr(name, '[') ? g_strdup_printf("%s_%s", name, plain) : NULL;
    if (!alias || is_taken(writer, alias)) {
        g_string_append(text, plain);
        return;
    }
    g_string_append(text, alias);
    g_autofree char *equate = g_strdup_printf("%-15s = %s", alias, plain);
    if (!g_ptr_array_find_with_equal_func(writer->aliases, equate, g_str_equal, NULL))
        g_ptr_array_add(writer->aliases, g_steal_pointer(&equate));
}

static void append_number(const routine_writer *writer, const code_op *op, isa_role_index role, GString *text)
{
    const asm_outline_operand *written =
        op->packet == NO_OP ? NULL : spelling_of(&writer->span->routine->packets[op->packet], op->part).numbers[role];
    bool is_negated = op->negated >> role & 1;
    if (written && span_can_move(writer->span, written->text) &&
        !(is_negated && strspn(written->text, "-$0123456789") == strlen(written->text))) {
        g_string_append_printf(text, is_negated ? "-(%s)" : "%s", written->text);
        return;
    }
    const isa_field *field = isa_forms[op->instruction.form].roles[role].field;
    uint32_t number = isa_field_to_text(field, isa_get_operand(&op->instruction, role).value, 0);
    const isa_control_register *control =
        role == ISA_ROLE_B && instruction_reaches_control(&op->instruction) ? isa_control_register_at(number) : NULL;
    if (control)
        g_string_append(text, control->name);
    else
        g_string_append_printf(text, number + LARGEST_DECIMAL < 2 * LARGEST_DECIMAL ? "%d" : "$%x", number);
}

/* The assembler finds the shortest form, and the most of them, when the destination is not repeated. */
static const char *operands_of(const isa_instruction *instruction)
{
    static const char *const shorter[][2] = {
        {"Sa,Sb,Sd", "Sa,Sd"},
        {"#a,Sb,Sd", "#a,Sd"},
        {"#s,Sa,Sd", "#s,Sd"},
    };
    const char *syntax = isa_forms[instruction->form].syntax;
    const char *operands = syntax + strcspn(syntax, " ") + 1;
    unsigned operation = instruction->operation;
    bool is_shift = operation >= ISA_OP_AS && operation <= ISA_OP_ASL;
    bool has_shorter = is_shift || operation == ISA_OP_ADD || operation == ISA_OP_SUB ||
                       (operation >= ISA_OP_AND && operation <= ISA_OP_EOR);
    isa_operand last_source = is_shift ? instruction->a : instruction->b;
    for (size_t i = 0; i < G_N_ELEMENTS(shorter) && has_shorter && last_source.reg == instruction->dest.reg; i++)
        if (strcmp(operands, shorter[i][0]) == 0)
            return shorter[i][1];
    return operands;
}

static void append_work(routine_writer *writer, const code_op *op, GString *text)
{
    const char *syntax = isa_forms[op->instruction.form].syntax;
    g_string_append_printf(text, "%-7.*s ", (int)strcspn(syntax, " "), syntax);
    for (const char *at = operands_of(&op->instruction); *at; at++) {
        if (!strchr("SVI#@", *at)) {
            g_string_append_c(text, *at);
            continue;
        }
        char kind = *at++;
        isa_role_index role = isa_role_of_letter(*at);
        if (kind == 'S' || kind == 'V')
            append_register(writer, op, role, kind == 'V', text);
        else if (kind == 'I')
            g_string_append(text, isa_register_name(isa_get_operand(&op->instruction, role).reg));
        else
            append_number(writer, op, role, g_string_append(text, kind == '#' ? "#" : ""));
    }
}

static void append_target(routine_writer *writer, const code_op *op, GString *text)
{
    const asm_statement *statement = statement_of(writer, op);
    if (op->target.role) {
        g_string_append(text, writer_label_name(writer, op->target));
    } else if (op->instruction.a.kind == ISA_REGISTER) {
        append_register(writer, op, ISA_ROLE_A, false, g_string_append_c(text, '('));
        g_string_append_c(text, ')');
    } else {
        for (const asm_outline_operand *each = statement->operands;
             each < statement->operands + statement->operand_count; each++)
            if (each->kind == OPERAND_NUMBER && span_can_move(writer->span, each->text))
                g_string_append(text, each->text);
            else if (each->kind == OPERAND_NUMBER)
                g_string_append_printf(text, "$%x", each->number);
    }
}

static void append_jump(routine_writer *writer, const code_op *op, GString *text)
{
    const isa_instruction *jump = &op->instruction;
    const char *syntax = op->target.role ? "bra" : isa_forms[jump->form].syntax;
    g_autoptr(GString) operands = g_string_new("");
    if (jump->condition != ISA_IF_T)
        g_string_append_printf(operands, ",%s", isa_condition_name(jump->condition));
    if (jump->operation != ISA_OP_RTS && jump->operation != ISA_OP_HALT)
        append_target(writer, op, g_string_append_c(operands, ','));
    g_string_append(operands, jump->dead_cycles ? ",nop" : "");
    g_string_append_printf(text, "%-*.*s%s", operands->len ? 8 : 0, (int)strcspn(syntax, " "), syntax,
                           operands->str + (operands->len > 0));
}

void writer_append_instruction(routine_writer *writer, const code_op *op, GString *text)
{
    if (op->part >= ASM_PART_DEC)
        g_string_append_printf(text, "dec     rc%d", op->part - ASM_PART_DEC);
    else if (op->part == ISA_ECU)
        append_jump(writer, op, text);
    else
        append_work(writer, op, text);
}
