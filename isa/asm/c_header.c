/* The little of C that lets one header serve both languages: #define of a number, and enum. */
#include "isa/asm/state.h"

#include <string.h>

void asm_parse_define(assembler *as)
{
    const asm_token *name = asm_take(as, TOKEN_NAME, "a name");
    const asm_token *next = as->input->token;
    if (next->kind == TOKEN_NEWLINE) {
        asm_define(as, name, DEFINED_AS_EQUATE)->expression = asm_constant(asm_number(1));
        return;
    }
    asm_parse_equate(as, name, asm_parse_shared_expression);
    if (asm_is_mark(next, "(") && next->offset == name->offset + strlen(name->text) && !asm_at_statement_end(as))
        asm_fail(as, "#define can only name a number: use .macro");
}

static void skip_line_ends(assembler *as, asm_place opening)
{
    while (as->input->token->kind == TOKEN_NEWLINE) {
        if (!asm_read_line(as)) {
            as->place = opening;
            asm_fail(as, "the enum has no }");
        }
    }
}

/* As in C, a member without a value follows the one before. */
void asm_parse_enum(assembler *as)
{
    asm_place opening = as->place;
    as->input->token += as->input->token->kind == TOKEN_NAME;
    skip_line_ends(as, opening);
    asm_expect(as, "{");
    asm_expression next = asm_constant(asm_number(0));
    for (skip_line_ends(as, opening); !asm_accept(as, "}"); skip_line_ends(as, opening)) {
        const asm_token *name = asm_take(as, TOKEN_NAME, "a name");
        if (asm_accept(as, "="))
            next = asm_parse_shared_expression(as);
        asm_define(as, name, DEFINED_AS_EQUATE)->expression = next;
        next = asm_combine(as, OP_ADD, next, asm_constant(asm_number(1)), as->place);
        asm_accept(as, ",");
    }
}
