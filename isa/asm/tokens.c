/* Reading the tokens of the line in hand. */
#include "isa/asm/state.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTED = 80 };

bool asm_is_mark(const asm_token *token, const char *mark)
{
    return token->kind == TOKEN_MARK && token->text[0] == mark[0] && token->text[1] == mark[1];
}

bool asm_is_word(const asm_token *token, const char *lower_case_word)
{
    return token->kind == TOKEN_NAME && (token->text[0] | 0x20) == (lower_case_word[0] | 0x20) &&
           strcasecmp(token->text, lower_case_word) == 0;
}

bool asm_at_statement_end(const assembler *as)
{
    return as->input->token->kind == TOKEN_NEWLINE || asm_is_mark(as->input->token, "}");
}

bool asm_accept(assembler *as, const char *mark)
{
    if (!asm_is_mark(as->input->token, mark))
        return false;
    as->input->token++;
    return true;
}

asm_place asm_place_of(const assembler *as, const asm_token *token)
{
    return (asm_place){as->input->reading, token->offset, token->line, as->lines_read, as->is_quiet};
}

void asm_fail_expecting(assembler *as, const char *what)
{
    const asm_token *token = as->input->token;
    as->place = asm_place_of(as, token);
    if (token->kind == TOKEN_BAD)
        asm_fail(as, "%s", token->text);
    if (token->kind == TOKEN_NEWLINE)
        asm_fail(as, "expected %s before the end of the line", what);
    if (token->kind == TOKEN_STRING)
        asm_fail(as, "expected %s, not a string", what);
    asm_fail(as, "expected %s, not '%.*s'", what, token->kind == TOKEN_NUMBER ? (int)token->length : LONGEST_QUOTED,
             token->text);
}

void asm_expect(assembler *as, const char *mark)
{
    if (!asm_accept(as, mark))
        asm_fail_expecting(as, mark);
}

const asm_token *asm_take(assembler *as, asm_token_kind kind, const char *what)
{
    if (as->input->token->kind != kind)
        asm_fail_expecting(as, what);
    return as->input->token++;
}

void asm_skip_line(assembler *as)
{
    as->input->token = &as->input->tokens[as->input->token_count - 1];
}

const char *asm_take_strings(assembler *as, const char *what)
{
    const asm_token *first = asm_take(as, TOKEN_STRING, what);
    size_t length = strlen(first->text);
    while (as->input->token->kind == TOKEN_STRING && length <= ASM_MAX_MEMORY)
        length += strlen(as->input->token++->text);
    char *text = asm_allocate(as, length + 1);
    for (char *end = text; first < as->input->token; first++)
        end = stpcpy(end, first->text);
    return text;
}
