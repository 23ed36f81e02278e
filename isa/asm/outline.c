/* Notes each statement as it is parsed, and hands them over once they have their addresses. */
#include "isa/asm/state.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>
#include <xxhash.h>

struct asm_noted_statement {
    asm_statement statement;
    const asm_segment *segment;
    size_t item;
    const asm_operand *operands;
    struct asm_noted_statement *next;
};

static size_t length_of(const asm_token *token)
{
    return token->kind == TOKEN_NUMBER ? token->length : strlen(token->text);
}

/* Tokens that stood apart still do. Those of a macro's argument all have the parameter's place. */
static const char *text_of(assembler *as, const asm_token *first, const asm_token *end, bool names_only)
{
    size_t size = sizeof " ";
    for (const asm_token *token = first; token < end; token++)
        size += length_of(token) + 1;
    char *text = asm_allocate(as, size);
    char *at = text;
    for (const asm_token *token = first; token < end; token++) {
        if (names_only && token->kind != TOKEN_NAME)
            continue;
        bool is_operator = token > first && (token->kind == TOKEN_MARK) != (token[-1].kind == TOKEN_MARK) &&
                           strchr("+-*/|&^<>=", *(token->kind == TOKEN_MARK ? token : token - 1)->text);
        if (names_only || (is_operator && token->offset > token[-1].offset + length_of(token - 1)))
            *at++ = ' ';
        at = (char *)memcpy(at, token->text, length_of(token)) + length_of(token);
    }
    if (names_only)
        *at = ' ';
    return text;
}

static const asm_token *statement_end(const asm_token *token)
{
    while (token->kind != TOKEN_NEWLINE && !asm_is_mark(token, "}"))
        token++;
    return token;
}

static asm_statement_kind kind_of(const asm_token *first)
{
    if (first->kind != TOKEN_NAME)
        return STATEMENT_BRACE;
    if (asm_is_mark(first + 1, ":") || asm_is_mark(first + 1, "::"))
        return STATEMENT_LABEL;
    if (asm_is_mark(first + 1, "="))
        return STATEMENT_EQUATE;
    return first->symbol->macro ? STATEMENT_MACRO_USE : STATEMENT_DIRECTIVE;
}

void asm_outline_statement(assembler *as)
{
    if (!as->source->options.outliner.take)
        return;
    const asm_token *first = as->input->token;
    asm_statement_kind kind = kind_of(first);
    const asm_token *end = kind == STATEMENT_LABEL || kind == STATEMENT_BRACE ? first + 1 : statement_end(first);
    asm_place outer = as->place;
    while (outer.reading->caller.reading)
        outer = outer.reading->caller;
    struct asm_noted_statement *noted = asm_allocate(as, sizeof *noted);
    noted->statement = (asm_statement){
        .kind = kind,
        .name = first->text,
        .rest = text_of(as, first + 1, end, false),
        .names = text_of(as, first + 1, end, true),
        .file = as->place.reading->file->name,
        .line = as->place.line,
        .is_in_macro = as->place.reading->macro,
        .is_outermost = outer.reading == as->place.reading,
        .is_global = asm_is_mark(first + 1, "::"),
        .is_cached = as->is_cached,
        .outer_text = outer.reading->file->name == ASM_OPTION_FILE ? NULL : outer.reading->file->text,
        .outer_size = outer.reading->file->size,
        .outer_offset = outer.offset,
        .outer_line = outer.line,
        .part = ASM_PART_NONE,
    };
    noted->segment = as->segment;
    noted->item = as->segment->item_count;
    *(as->last_noted ? &as->last_noted->next : &as->noted) = noted;
    as->last_noted = noted;
}

/* The end of a .while tests its condition again. */
void asm_outline_condition(assembler *as, bool holds)
{
    if (as->last_noted && as->last_noted->statement.rest[0]) {
        as->last_noted->statement.kind = STATEMENT_CONDITION;
        as->last_noted->statement.holds = holds;
    }
}

static uint8_t part_of(const asm_mnemonic *mnemonic)
{
    switch (mnemonic->kind) {
    case MNEMONIC_ROWS: return isa_forms[mnemonic->first_row].unit;
    case MNEMONIC_IO: return ISA_MEM;
    case MNEMONIC_DEC: return ASM_PART_DEC;
    default: return ASM_PART_NONE;
    }
}

void asm_outline_instruction(assembler *as, const asm_token *name, const asm_instruction *instruction)
{
    if (!as->last_noted)
        return;
    asm_statement *statement = &as->last_noted->statement;
    statement->kind = STATEMENT_INSTRUCTION;
    statement->name = instruction->mnemonic->name;
    statement->part = part_of(instruction->mnemonic);
    statement->operand_count = instruction->operand_count;
    as->last_noted->operands = asm_copy(as, instruction->operands, instruction->operand_count * sizeof(asm_operand));
    const asm_token *token = name + 1;
    for (int i = 0; i < instruction->operand_count; i++) {
        token += (instruction->operands[i].shift != SHIFT_NONE) + instruction->operands[i].is_immediate;
        const asm_token *first = token;
        for (int depth = 0; token < as->input->token && (depth || !asm_is_mark(token, ",")); token++)
            depth += asm_is_mark(token, "(") - asm_is_mark(token, ")");
        statement->operands[i].text = text_of(as, first, token++, false);
    }
}

/* The addresses are within reach of every load, and need the longest form of every other operand. */
bool asm_outline_import(assembler *as, const char *name, asm_value *value)
{
    enum { STAND_INS = 96, VECTOR_BYTES = 16 };
    size_t length = strlen(name);
    if (!as->source->options.outliner.take || !(name[0] == '_' || asm_global_symbol(as, name, length)->is_exported))
        return false;
    *value = asm_number((double)(ISA_DTRAM_BASE + VECTOR_BYTES * (XXH3_64bits(name, length) % STAND_INS)));
    return true;
}

static void evaluate_operand(assembler *as, const asm_operand *source, asm_outline_operand *operand)
{
    asm_value value = asm_evaluate(as, &source->expression);
    const isa_control_register *control = value.keyword ? isa_control_register_named(value.keyword) : NULL;
    operand->waits_for_layout = source->expression.node;
    if (value.kind == VALUE_NUMBER) {
        operand->kind = OPERAND_NUMBER;
        operand->number = asm_integer(as, value);
    } else if (value.kind == VALUE_SCALAR || value.kind == VALUE_VECTOR) {
        operand->kind = value.kind == VALUE_SCALAR ? OPERAND_SCALAR : OPERAND_VECTOR;
        operand->number = (uint32_t)value.number;
    } else {
        operand->kind = OPERAND_WORD;
        operand->number = control ? control->reg : 0;
    }
}

void asm_write_outline(assembler *as)
{
    const asm_outliner *outliner = &as->source->options.outliner;
    as->place.is_quiet = true; /* every operand has been warned of already */
    for (struct asm_noted_statement *noted = as->noted; noted; noted = noted->next) {
        asm_statement *statement = &noted->statement;
        const asm_segment *segment = noted->segment;
        statement->section = segment->section;
        statement->address =
            noted->item < segment->item_count ? segment->items[noted->item].address : segment->address + segment->size;
        for (int i = 0; i < statement->operand_count; i++)
            evaluate_operand(as, &noted->operands[i], &statement->operands[i]);
        if (statement->part == ASM_PART_DEC && statement->operands[0].number == ISA_RC1)
            statement->part++;
        outliner->take(outliner->context, statement);
    }
}
