/* Macros. A use copies the body's tokens, with each parameter replaced by the tokens of its argument. */
#include "isa/asm/state.h"

#include <string.h>
#include <strings.h>

enum { MAX_PARAMETERS = 32 };

typedef struct {
    const asm_token *first, *end;
} argument;

void asm_define_macro(assembler *as)
{
    asm_symbol *symbol = asm_global_symbol(as, asm_take(as, TOKEN_NAME, "the macro's name")->text);
    if (symbol->macro)
        asm_fail(as, "the macro '%s' is already defined", symbol->name);
    asm_macro *macro = asm_allocate(as, sizeof *macro);
    macro->file = as->input.file;
    macro->parameters = as->input.token;
    for (bool more = as->input.token->kind != TOKEN_NEWLINE; more; more = asm_accept(as, ",")) {
        asm_take(as, TOKEN_NAME, "a parameter's name");
        if (++macro->parameter_count > MAX_PARAMETERS)
            asm_fail(as, "a macro can have at most %d parameters", MAX_PARAMETERS);
    }
    macro->body = asm_take(as, TOKEN_NEWLINE, "the end of the line") + 1;
    for (; as->input.token->kind != TOKEN_NAME || strcasecmp(as->input.token->text, ".mend") != 0; as->input.token++)
        if (as->input.token->kind == TOKEN_END)
            asm_fail(as, "the macro '%s' has no .mend", symbol->name);
    macro->body_end = as->input.token++;
    symbol->macro = macro;
}

static bool ends_arguments(const asm_token *token)
{
    return token->kind == TOKEN_NEWLINE || asm_is_mark(token, "}");
}

static argument parse_argument(assembler *as)
{
    const asm_token *first = as->input.token;
    for (int depth = 0; !ends_arguments(as->input.token); as->input.token++) {
        if (depth == 0 && asm_is_mark(as->input.token, ","))
            break;
        depth += asm_is_mark(as->input.token, "(") - asm_is_mark(as->input.token, ")");
    }
    return (argument){first, as->input.token};
}

static int parameter_index(const asm_macro *macro, const asm_token *token)
{
    const asm_token *parameter = macro->parameters;
    for (int i = 0; token->kind == TOKEN_NAME && i < macro->parameter_count; i++, parameter += 2)
        if (strcmp(parameter->text, token->text) == 0)
            return i;
    return -1;
}

/* Local names in the body get a scope of their own, and those in arguments keep the user's. */
static const asm_token *substitute(assembler *as, const asm_macro *macro, const argument *arguments)
{
    size_t count = 2;
    for (const asm_token *token = macro->body; token < macro->body_end; token++) {
        int index = parameter_index(macro, token);
        count += index < 0 ? 1 : (size_t)(arguments[index].end - arguments[index].first);
    }
    asm_token *tokens = asm_allocate(as, count * sizeof *tokens);
    asm_token *out = tokens;
    uint32_t body_scope = ++as->scope_count;
    for (const asm_token *token = macro->body; token < macro->body_end; token++) {
        int index = parameter_index(macro, token);
        argument text = index < 0 ? (argument){token, token + 1} : arguments[index];
        for (const asm_token *in = text.first; in < text.end; in++, out++) {
            *out = *in;
            out->line = token->line;
            if (out->scope == 0)
                out->scope = index < 0 ? body_scope : as->scope;
        }
    }
    out[0] = (asm_token){.kind = TOKEN_NEWLINE, .line = macro->body_end->line, .text = ""};
    out[1] = (asm_token){.kind = TOKEN_END, .line = macro->body_end->line, .text = ""};
    return tokens;
}

void asm_expand_macro(assembler *as, const char *name, const asm_macro *macro)
{
    argument arguments[MAX_PARAMETERS] = {0};
    int count = 0;
    for (bool more = !ends_arguments(as->input.token); more; more = asm_accept(as, ","), count++) {
        argument next = parse_argument(as);
        if (count < MAX_PARAMETERS)
            arguments[count] = next;
    }
    if (count != macro->parameter_count)
        asm_fail(as, "the macro '%s' takes %d arguments, not %d", name, macro->parameter_count, count);
    asm_place *use = asm_allocate(as, sizeof *use);
    *use = as->place;
    asm_parse(as, macro->file, substitute(as, macro, arguments), use);
}
