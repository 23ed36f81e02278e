/* The stack of files and macro uses. Text is scanned afresh each time that a macro or a loop comes back to it. */
#include "isa/asm/state.h"

/* What macros, loops and repeated includes may add to the source. */
enum { MOST_REPEATED_LINES = 2000000, MOST_REPEATED_BYTES = 64 << 20, MOST_TOKENS_IN_A_LINE = 1 << 20 };

static void append(assembler *as, asm_input *input, asm_token token)
{
    if (input->token_count == MOST_TOKENS_IN_A_LINE)
        asm_stop(as, "the line has more than %d tokens", MOST_TOKENS_IN_A_LINE);
    input->tokens = asm_grow(as, input->tokens, input->token_count, &input->token_capacity, sizeof token);
    input->tokens[input->token_count++] = token;
}

static asm_input *push(assembler *as, asm_file *file, const char *macro)
{
    if (!as->inputs)
        as->inputs = asm_allocate(as, ASM_MAX_NESTING * sizeof *as->inputs);
    asm_input *input = as->input ? as->input + 1 : as->inputs;
    if (input == as->inputs + ASM_MAX_NESTING)
        asm_stop(as, "includes and macros are nested more than %d deep: does one use itself?", ASM_MAX_NESTING);
    asm_reading reading = {file, macro, as->input ? as->place : (asm_place){0}};
    *input = (asm_input){
        .reading = asm_copy(as, &reading, sizeof reading),
        .is_repeat = file->was_read,
        .cursor = {0, 1},
        .end = file->size,
        .outer_scope = as->scope,
        .outer_module = as->module,
        .first_block = as->block_count,
        .tokens = input->tokens,
        .token_capacity = input->token_capacity,
    };
    file->was_read = true;
    append(as, input, (asm_token){.kind = TOKEN_NEWLINE, .text = ""});
    input->token = input->tokens;
    as->input = input;
    return input;
}

void asm_push_file(assembler *as, asm_file *file)
{
    push(as, file, NULL);
}

void asm_push_macro(assembler *as, const asm_binding *binding)
{
    const asm_macro *macro = binding->macro;
    asm_input *input = push(as, macro->file, macro->name);
    input->binding = binding;
    input->cursor = macro->body;
    input->end = macro->body_end;
    as->scope = ++as->scope_count;
}

/* A module ends with its file, and a macro's local names with the macro. */
void asm_pop_input(assembler *as)
{
    const asm_input *input = as->input;
    if (input->binding)
        as->scope = input->outer_scope;
    else
        as->module = input->outer_module;
    as->input = input == as->inputs ? NULL : as->input - 1;
}

static const asm_tokens *argument_for(assembler *as, const asm_binding *binding, const asm_symbol *name)
{
    for (; binding; binding = binding->macro->outer) {
        as->bytes_repeated += binding != as->input->binding;
        for (int i = 0; i < binding->macro->parameter_count; i++)
            if (binding->macro->parameters[i] == name)
                return &binding->arguments[i];
    }
    return NULL;
}

static void append_expanded(assembler *as, asm_input *input, asm_token token)
{
    const asm_tokens *argument = token.symbol ? argument_for(as, input->binding, token.symbol) : NULL;
    if (!argument) {
        append(as, input, token);
        return;
    }
    for (const asm_token *each = argument->first; each < argument->end; each++) {
        asm_token copy = *each;
        copy.offset = token.offset;
        copy.line = token.line;
        append(as, input, copy);
    }
    as->bytes_repeated += 2 * (size_t)(argument->end - argument->first);
}

static void count_repeat(assembler *as, const asm_input *input)
{
    bool is_in_loop = false;
    for (int i = as->block_count - 1; i >= input->first_block && !is_in_loop; i--)
        is_in_loop = as->blocks[i].iterations > 0;
    if (!input->is_repeat && !is_in_loop)
        return;
    as->bytes_repeated += input->cursor.offset - input->line_start.offset;
    if (++as->lines_repeated > MOST_REPEATED_LINES || as->bytes_repeated > MOST_REPEATED_BYTES)
        asm_stop(as, "macros, loops and includes expand to more than %d lines or %d MB", MOST_REPEATED_LINES,
                 MOST_REPEATED_BYTES >> 20);
}

static void list_line(assembler *as)
{
    as->listed_lines = asm_grow(as, as->listed_lines, as->listed_count, &as->listed_capacity, sizeof *as->listed_lines);
    as->listed_lines[as->listed_count++] = (asm_listed_line){as->place, as->segment, as->segment->item_count};
}

bool asm_read_line(assembler *as)
{
    asm_input *input = as->input;
    if (input->cursor.offset >= input->end) {
        asm_skip_line(as);
        return false;
    }
    input->line_start = input->cursor;
    input->token_count = 0;
    as->place = (asm_place){input->reading, input->cursor.offset, input->cursor.line, ++as->lines_read, as->is_quiet};
    if (as->source->options.listing)
        list_line(as);
    for (bool starts_statement = true, is_ended = false; !is_ended;) {
        asm_token token = asm_scan_token(as, input, starts_statement);
        append_expanded(as, input, token);
        starts_statement = asm_is_mark(&token, "{");
        is_ended = token.kind == TOKEN_NEWLINE;
    }
    input->token = input->tokens;
    as->place = asm_place_of(as, input->token);
    count_repeat(as, input);
    return true;
}
