/* Statements: labels, equates, packets and instructions. After an error, parsing goes on with the next line. */
#include "isa/asm/state.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>

static void open_packet(assembler *as)
{
    bool was_open = as->is_in_packet;
    uint32_t line = as->packet_place.line;
    as->is_in_packet = true;
    as->instruction_count = 0;
    as->packet_place = as->place;
    if (was_open)
        asm_fail(as, "the packet opened at line %u has no }", line);
}

static void close_packet(assembler *as)
{
    if (!as->is_in_packet)
        asm_fail(as, "} closes no packet");
    as->is_in_packet = false;
    asm_add_packet(as);
}

static asm_operand parse_operand(assembler *as)
{
    asm_operand operand = {.offset = as->input->token->offset};
    if (asm_accept(as, ">>"))
        operand.shift = SHIFT_RIGHT;
    else if (asm_accept(as, "<>"))
        operand.shift = SHIFT_ROTATE;
    operand.is_immediate = asm_accept(as, "#");
    operand.is_bracketed = asm_is_mark(as->input->token, "(");
    operand.expression = asm_parse_expression(as);
    return operand;
}

/* A condition keeps its meaning in its own place, even if the source has another use for the name. */
static bool accept_condition(assembler *as, const asm_mnemonic *mnemonic, asm_operand *operand)
{
    const asm_token *token = as->input->token;
    const isa_form *form = &isa_forms[mnemonic->first_row];
    isa_condition condition;
    if (form->unit != ISA_ECU || token->kind != TOKEN_NAME || !isa_condition_named(token->text, &condition))
        return false;
    bool has_target_after = asm_is_mark(token + 1, ",") && !asm_is_word(token + 2, "nop");
    if (!has_target_after && form->operation != ISA_OP_RTS)
        return false;
    asm_value value = {.kind = VALUE_KEYWORD, .keyword = token->text};
    *operand = (asm_operand){.expression = asm_constant(value), .offset = token->offset};
    as->input->token++;
    return true;
}

static void parse_instruction(assembler *as, const asm_token *name)
{
    const asm_mnemonic *mnemonic = asm_find_mnemonic(as, name->symbol);
    if (!mnemonic)
        asm_fail(as, "there is no instruction or macro '%s'", name->text);
    if (!as->is_in_packet)
        as->instruction_count = 0;
    if (as->instruction_count == ASM_MAX_INSTRUCTIONS)
        asm_fail(as, "the packet opened at line %u has too many instructions", as->packet_place.line);
    asm_operand *operands = as->operands[as->instruction_count];
    asm_instruction instruction = {as->place, mnemonic, .revision = (uint8_t)as->revision, .is_cached = as->is_cached,
                                   .operands = operands};
    for (bool more = !asm_at_statement_end(as); more; more = asm_accept(as, ","), instruction.operand_count++) {
        if (instruction.operand_count == ASM_MAX_OPERANDS)
            asm_fail(as, "'%s' has too many operands", name->text);
        if (instruction.operand_count > 0 || !accept_condition(as, mnemonic, operands))
            operands[instruction.operand_count] = parse_operand(as);
    }
    if (!asm_at_statement_end(as))
        asm_fail_expecting(as, "a comma or the end of the line");
    asm_outline_instruction(as, name, &instruction);
    as->instructions[as->instruction_count++] = instruction;
    if (!as->is_in_packet) {
        as->packet_place = as->place;
        asm_add_packet(as);
    }
}

static void define_label(assembler *as, const asm_token *name, bool is_global)
{
    if (name->text[0] != '`')
        as->scope = ++as->scope_count;
    if (is_global)
        asm_export(as, name);
    asm_define_label(as, asm_define(as, name, DEFINED_AS_LABEL));
    if (as->is_in_packet && as->instruction_count > 0)
        asm_fail(as, "a label cannot stand between the instructions of a packet");
}

typedef struct {
    asm_expression (*parse)(assembler *as);
    asm_expression expression;
} equate_value;

static void parse_value(assembler *as, void *subject)
{
    equate_value *value = subject;
    value->expression = value->parse(as);
}

/* A bad value still defines the name, so that its uses are not errors too. */
void asm_parse_equate(assembler *as, const asm_token *name, asm_expression (*parse)(assembler *as))
{
    equate_value value = {parse, asm_constant((asm_value){.kind = VALUE_BROKEN})};
    bool is_parsed = asm_try(as, parse_value, &value);
    as->place = asm_place_of(as, name);
    asm_define(as, name, DEFINED_AS_EQUATE)->expression = value.expression;
    if (!is_parsed)
        asm_abandon(as);
}

static void parse_statement(assembler *as, const asm_token *name)
{
    if (asm_accept(as, "=")) {
        asm_parse_equate(as, name, asm_parse_expression);
    } else if (name->text[0] == '.' || name->text[0] == '#') {
        if (!asm_parse_conditional(as, name))
            asm_parse_directive(as, name);
    } else if (name->symbol->macro) {
        asm_use_macro(as, name->symbol->macro);
    } else if (strcmp(name->text, "enum") == 0) {
        asm_parse_enum(as);
    } else {
        parse_instruction(as, name);
    }
    if (!asm_at_statement_end(as))
        asm_fail_expecting(as, "the end of the line");
}

static void parse_next(assembler *as)
{
    as->place = asm_place_of(as, as->input->token);
    asm_outline_statement(as);
    if (asm_accept(as, "{")) {
        open_packet(as);
    } else if (asm_accept(as, "}")) {
        close_packet(as);
    } else {
        const asm_token *name = asm_take(as, TOKEN_NAME, "a label, an instruction or a directive");
        bool is_global = asm_accept(as, "::");
        if (is_global || asm_accept(as, ":"))
            define_label(as, name, is_global);
        else
            parse_statement(as, name);
    }
}

static void parse_to_end(assembler *as, void *unused)
{
    (void)unused;
    while (as->input) {
        if (as->input->token->kind != TOKEN_NEWLINE) {
            parse_next(as);
        } else if (!asm_read_line(as)) {
            asm_check_blocks_closed(as);
            asm_pop_input(as);
        }
    }
}

/* A } on the line still counts, or every packet after it would be an error. */
void asm_parse_file(assembler *as, asm_file *file)
{
    asm_push_file(as, file);
    while (!asm_try(as, parse_to_end, NULL)) {
        as->has_gaps = as->follows_error = true;
        while (as->input->token->kind != TOKEN_NEWLINE && !(as->is_in_packet && asm_is_mark(as->input->token, "}")))
            as->input->token++;
    }
    if (as->is_in_packet) {
        as->is_in_packet = false;
        as->place = as->packet_place;
        asm_fail(as, "the packet has no }");
    }
}
