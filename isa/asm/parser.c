/* Statements: labels, equates, packets, instructions and conditional assembly. */
#include "isa/asm/state.h"

#include <string.h>
#include <strings.h>

asm_item *asm_add_item(assembler *as, asm_item_kind kind, uint32_t alignment)
{
    asm_segment *segment = as->segment;
    if (segment->item_count == segment->item_capacity)
        segment->items = asm_grow(as, segment->items, segment->item_count, &segment->item_capacity, sizeof(asm_item));
    asm_item *item = &segment->items[segment->item_count++];
    *item = (asm_item){.kind = kind, .place = as->place, .alignment = alignment};
    return item;
}

static void open_packet(assembler *as)
{
    if (as->open_packet)
        asm_fail(as, "the packet opened at line %d has no }", as->open_packet_place.line);
    as->open_packet = asm_allocate(as, sizeof(asm_packet));
    *as->open_packet = (asm_packet){.is_cached = as->is_cached, .allows_hazards = as->allows_hazards, .length = 2};
    as->open_packet_place = as->place;
}

static void close_packet(assembler *as)
{
    if (!as->open_packet)
        asm_fail(as, "} closes no packet");
    if (as->open_packet->instructions) {
        asm_item *item = asm_add_item(as, ITEM_PACKET, 2);
        item->packet = as->open_packet;
        item->place = as->open_packet_place;
        as->segment->has_code = true;
    }
    as->open_packet = NULL;
}

static bool at_statement_end(const assembler *as)
{
    return as->input.token->kind == TOKEN_NEWLINE || asm_is_mark(as->input.token, "}");
}

static asm_operand parse_operand(assembler *as)
{
    asm_operand operand = {SHIFT_NONE, false, false, NULL};
    if (asm_accept(as, ">>"))
        operand.shift = SHIFT_RIGHT;
    else if (asm_accept(as, "<>"))
        operand.shift = SHIFT_ROTATE;
    operand.is_immediate = asm_accept(as, "#");
    operand.is_bracketed = asm_is_mark(as->input.token, "(");
    operand.expression = asm_parse_expression(as);
    return operand;
}

static void add_to_open_packet(assembler *as, asm_instruction *instruction)
{
    enum { MAX_INSTRUCTIONS = 16 };
    asm_instruction **link = &as->open_packet->instructions;
    for (int count = 1; *link; link = &(*link)->next)
        if (++count > MAX_INSTRUCTIONS)
            asm_fail(as, "the packet opened at line %d has too many instructions", as->open_packet_place.line);
    *link = instruction;
}

static void parse_instruction(assembler *as, const char *name)
{
    asm_instruction *instruction = asm_allocate(as, sizeof *instruction);
    instruction->place = as->place;
    instruction->mnemonic = asm_lower_case(as, name);
    if (!asm_is_pseudo_instruction(instruction->mnemonic) && !asm_find_mnemonic(instruction->mnemonic, instruction))
        asm_fail(as, "there is no instruction or macro '%s'", name);
    for (bool more = !at_statement_end(as); more; more = asm_accept(as, ",")) {
        if (instruction->operand_count == ASM_MAX_OPERANDS)
            asm_fail(as, "'%s' has too many operands", name);
        instruction->operands[instruction->operand_count++] = parse_operand(as);
    }

    bool stands_alone = !as->open_packet;
    if (stands_alone)
        open_packet(as);
    add_to_open_packet(as, instruction);
    if (stands_alone)
        close_packet(as);
}

static void define_label(assembler *as, const asm_token *name)
{
    if (as->open_packet && as->open_packet->instructions)
        asm_fail(as, "a label cannot stand between the instructions of a packet");
    asm_symbol *symbol = asm_symbol_of(as, name);
    asm_define(as, symbol, SYMBOL_LABEL);
    symbol->segment = as->segment;
    symbol->item = as->segment->item_count;
    if (symbol->scope == 0)
        as->scope = ++as->scope_count;
}

static void define_equate(assembler *as, const asm_token *name)
{
    asm_expression *expression = asm_parse_expression(as);
    asm_symbol *symbol = asm_symbol_of(as, name);
    asm_define(as, symbol, SYMBOL_EQUATE);
    symbol->expression = expression;
}

static bool is_if(const char *name)
{
    return !strcasecmp(name, ".if") || !strcasecmp(name, ".ifdef") || !strcasecmp(name, ".ifndef");
}

static bool is_endif(const char *name)
{
    return !strcasecmp(name, ".endif") || !strcasecmp(name, ".end");
}

/* Moves past the .else or .endif that ends a part that is not assembled. */
static void skip_part(assembler *as, bool may_have_else)
{
    for (int depth = 0; as->input.token->kind != TOKEN_END;) {
        const asm_token *token = as->input.token++;
        if (token->kind != TOKEN_NAME)
            continue;
        if (is_if(token->text)) {
            depth++;
        } else if (is_endif(token->text) && depth-- == 0) {
            as->input.open_ifs--;
            return;
        } else if (depth == 0 && !strcasecmp(token->text, ".else")) {
            if (!may_have_else)
                asm_fail(as, "a second .else follows at line %d", token->line);
            return;
        }
    }
    asm_fail(as, "there is no .endif for this");
}

static void parse_if(assembler *as, const char *name)
{
    bool holds = false;
    if (!strcasecmp(name, ".if")) {
        holds = asm_parse_constant(as) != 0;
    } else {
        bool is_defined = asm_symbol_of(as, asm_take(as, TOKEN_NAME, "a name"))->kind != SYMBOL_UNDEFINED;
        holds = is_defined == !strcasecmp(name, ".ifdef");
    }
    if (!at_statement_end(as))
        asm_fail_expecting(as, "the end of the line");
    as->input.open_ifs++;
    if (!holds)
        skip_part(as, true);
}

static bool parse_conditional(assembler *as, const char *name)
{
    if (is_if(name)) {
        parse_if(as, name);
        return true;
    }
    if (!is_endif(name) && strcasecmp(name, ".else") != 0)
        return false;
    if (as->input.open_ifs == 0)
        asm_fail(as, "%s has no .if", name);
    if (is_endif(name))
        as->input.open_ifs--;
    else
        skip_part(as, false);
    return true;
}

static void parse_statement(assembler *as, const asm_token *name)
{
    if (asm_accept(as, "=")) {
        define_equate(as, name);
    } else if (name->text[0] != '.') {
        const asm_macro *macro = asm_global_symbol(as, name->text)->macro;
        if (macro)
            asm_expand_macro(as, name->text, macro);
        else
            parse_instruction(as, name->text);
    } else if (!parse_conditional(as, name->text)) {
        if (as->open_packet)
            asm_fail(as, "%s cannot be inside the packet opened at line %d", name->text, as->open_packet_place.line);
        asm_parse_directive(as, name->text);
    }
    if (!at_statement_end(as))
        asm_fail_expecting(as, "the end of the line");
}

static void parse_line(assembler *as)
{
    as->place = (asm_place){as->input.file, as->input.token->line, as->input.macro_use};
    while (as->input.token->kind != TOKEN_NEWLINE) {
        if (asm_accept(as, "{")) {
            open_packet(as);
        } else if (asm_accept(as, "}")) {
            close_packet(as);
        } else {
            const asm_token *name = asm_take(as, TOKEN_NAME, "a label, an instruction or a directive");
            if (asm_accept(as, ":") || asm_accept(as, "::"))
                define_label(as, name);
            else
                parse_statement(as, name);
        }
    }
    as->input.token++;
}

void asm_parse(assembler *as, const char *file, const asm_token *tokens, const asm_place *macro_use)
{
    asm_input outer = as->input;
    asm_place outer_place = as->place;
    if (outer.depth >= ASM_MAX_NESTING)
        asm_fail(as, "includes and macros are nested more than %d deep", ASM_MAX_NESTING);
    as->input = (asm_input){file, macro_use, tokens, outer.depth + 1, 0};
    while (as->input.token->kind != TOKEN_END)
        parse_line(as);
    if (as->input.open_ifs > 0)
        asm_fail(as, "an .if has no .endif");
    as->input = outer;
    as->place = outer_place;
}
