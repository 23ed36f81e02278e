/* Macros. A use reads the body's text again, with each parameter replaced by the tokens of its argument. */
#include "isa/asm/state.h"

enum { MAX_PARAMETERS = 32 };

typedef struct {
    asm_symbol *name;
    asm_macro macro;
} macro_heading;

static void parse_heading(assembler *as, void *subject)
{
    macro_heading *heading = subject;
    asm_symbol *name = asm_take(as, TOKEN_NAME, "the macro's name")->symbol;
    asm_symbol *parameters[MAX_PARAMETERS];
    int count = 0;
    for (bool more = as->input->token->kind != TOKEN_NEWLINE; more; more = asm_accept(as, ",")) {
        if (count == MAX_PARAMETERS)
            asm_fail(as, "a macro can have at most %d parameters", MAX_PARAMETERS);
        parameters[count++] = asm_take(as, TOKEN_NAME, "a parameter's name")->symbol;
    }
    if (as->input->token->kind != TOKEN_NEWLINE)
        asm_fail_expecting(as, "a comma or the end of the line");
    if (name->macro)
        asm_fail(as, "the macro '%s' is already defined", name->name);
    heading->name = name;
    heading->macro.name = name->name;
    heading->macro.parameter_count = count;
    heading->macro.parameters = asm_copy(as, parameters, (size_t)count * sizeof(asm_symbol *));
}

/* Moves past the matching .mend, and returns it. */
static const asm_token *skip_body(assembler *as)
{
    for (int depth = 0; asm_read_line(as);) {
        while (as->input->token->kind != TOKEN_NEWLINE) {
            const asm_token *token = as->input->token++;
            depth += asm_is_word(token, ".macro");
            if (asm_is_word(token, ".mend") && depth-- == 0)
                return token;
        }
    }
    return NULL;
}

void asm_define_macro(assembler *as)
{
    asm_input *input = as->input;
    asm_place place = as->place;
    macro_heading heading = {.macro = {.file = input->reading->file, .body = input->cursor, .outer = input->binding}};
    asm_try(as, parse_heading, &heading);
    const asm_token *end = skip_body(as);
    as->place = place;
    if (!end)
        asm_stop(as, "the macro has no .mend");
    heading.macro.body_end = end->offset;
    if (heading.name)
        heading.name->macro = asm_copy(as, &heading.macro, sizeof heading.macro);
}

/* Local names in an argument keep the user's scope. */
static asm_tokens parse_argument(assembler *as)
{
    const asm_token *first = as->input->token;
    for (int depth = 0; !asm_at_statement_end(as); as->input->token++) {
        if (depth == 0 && asm_is_mark(as->input->token, ","))
            break;
        depth += asm_is_mark(as->input->token, "(") - asm_is_mark(as->input->token, ")");
    }
    size_t count = (size_t)(as->input->token - first);
    asm_token *copy = asm_copy(as, first, count * sizeof *first);
    for (size_t i = 0; i < count; i++)
        copy[i].scope = copy[i].scope ? copy[i].scope : as->scope;
    return (asm_tokens){copy, copy + count};
}

void asm_use_macro(assembler *as, const asm_macro *macro)
{
    asm_tokens *arguments = asm_allocate(as, (size_t)macro->parameter_count * sizeof *arguments);
    int count = 0;
    for (bool more = !asm_at_statement_end(as); more; more = asm_accept(as, ","), count++) {
        asm_tokens argument = parse_argument(as);
        if (count < macro->parameter_count)
            arguments[count] = argument;
    }
    if (count != macro->parameter_count)
        asm_fail(as, "the macro '%s' takes %d argument%s, not %d", macro->name, macro->parameter_count,
                 macro->parameter_count == 1 ? "" : "s", count);
    asm_binding binding = {macro, arguments};
    asm_push_macro(as, asm_copy(as, &binding, sizeof binding));
}
