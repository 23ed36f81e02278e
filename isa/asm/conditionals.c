/* Conditional assembly and loops: .if, .while and their relatives, in llama's spelling and in C's. */
#include "isa/asm/state.h"

#include <strings.h>

enum { MOST_ITERATIONS = 65536 };

typedef enum { WORD_NONE, WORD_IF, WORD_IFDEF, WORD_IFNDEF, WORD_WHILE, WORD_ELSE, WORD_ELIF, WORD_END } block_word;

static const struct {
    const char *name;
    block_word word;
} WORDS[] = {
    {"if", WORD_IF},     {"ifdef", WORD_IFDEF}, {"ifndef", WORD_IFNDEF}, {"while", WORD_WHILE},
    {"else", WORD_ELSE}, {"elif", WORD_ELIF},   {"endif", WORD_END},     {"end", WORD_END},
};

static block_word word_of(const asm_token *token)
{
    if (token->kind != TOKEN_NAME || (token->text[0] != '.' && token->text[0] != '#'))
        return WORD_NONE;
    for (size_t i = 0; i < sizeof WORDS / sizeof WORDS[0]; i++)
        if ((token->text[1] | 0x20) == WORDS[i].name[0] && strcasecmp(token->text + 1, WORDS[i].name) == 0)
            return WORDS[i].word;
    return WORD_NONE;
}

static asm_block *innermost(const assembler *as)
{
    return &as->blocks[as->block_count - 1];
}

void asm_check_blocks_closed(assembler *as)
{
    if (as->block_count == as->input->first_block)
        return;
    const asm_block *block = &as->blocks[--as->block_count];
    as->place = block->place;
    asm_fail(as, "%s", block->kind == BLOCK_WHILE ? "there is no .end for this" : "there is no .endif for this");
}

static void enter_else(assembler *as)
{
    if (innermost(as)->kind != BLOCK_IF)
        asm_stop(as, "this .else is in the %s of line %u", innermost(as)->kind == BLOCK_ELSE ? "other half" : ".while",
                 innermost(as)->place.line);
    innermost(as)->kind = BLOCK_ELSE;
}

static _Noreturn void refuse_elif(assembler *as)
{
    asm_stop(as, "llama has no elif: write else, and an if inside it");
}

/* Moves past the .else or .end that ends a part that is not assembled. */
static void skip_part(assembler *as)
{
    for (int depth = 0; as->input->token->kind != TOKEN_NEWLINE || asm_read_line(as);) {
        block_word word = as->input->token->kind == TOKEN_NEWLINE ? WORD_NONE : word_of(as->input->token++);
        if (word >= WORD_IF && word <= WORD_WHILE) {
            depth++;
        } else if (word == WORD_END && depth-- == 0) {
            as->block_count--;
            return;
        } else if (word == WORD_ELSE && depth == 0) {
            enter_else(as);
            return;
        } else if (word == WORD_ELIF && depth == 0) {
            refuse_elif(as);
        }
    }
}

typedef struct {
    block_word word;
    bool is_shared_with_c, holds;
} condition;

static void parse_condition(assembler *as, void *subject)
{
    condition *test = subject;
    asm_expression expression;
    if (test->word == WORD_IFDEF || test->word == WORD_IFNDEF) {
        asm_definition *definition = asm_look_up(as, asm_take(as, TOKEN_NAME, "a name"));
        expression = asm_refer(as, OP_DEFINED, definition, as->place);
    } else {
        expression = test->is_shared_with_c ? asm_parse_shared_expression(as) : asm_parse_expression(as);
    }
    if (!asm_at_statement_end(as))
        asm_fail_expecting(as, "the end of the line");
    asm_value value = asm_evaluate_early(as, &expression, true);
    bool is_true = asm_real(as, value.kind == VALUE_UNKNOWN ? asm_take_as_false(as) : value) != 0;
    test->holds = is_true != (test->word == WORD_IFNDEF);
}

/* A condition with an error in it is false. */
static void test_or_skip(assembler *as, condition test)
{
    if (!asm_try(as, parse_condition, &test))
        asm_skip_line(as);
    asm_outline_condition(as, test.holds);
    if (!test.holds)
        skip_part(as);
}

static void open_block(assembler *as, block_word word, bool is_shared_with_c)
{
    if (!as->blocks)
        as->blocks = asm_allocate(as, ASM_MAX_NESTING * sizeof *as->blocks);
    if (as->block_count == ASM_MAX_NESTING)
        asm_stop(as, ".if and .while are nested more than %d deep", ASM_MAX_NESTING);
    as->blocks[as->block_count++] = (asm_block){
        .place = as->place,
        .kind = word == WORD_WHILE ? BLOCK_WHILE : BLOCK_IF,
        .line_start = as->input->line_start,
        .condition = (size_t)(as->input->token - as->input->tokens),
    };
    test_or_skip(as, (condition){word, is_shared_with_c, false});
}

static void repeat_loop(assembler *as, asm_block *loop)
{
    if (loop->iterations++ == MOST_ITERATIONS) {
        as->place = loop->place;
        asm_stop(as, "the .while has not ended after %d iterations", MOST_ITERATIONS);
    }
    as->input->cursor = loop->line_start;
    asm_read_line(as);
    as->input->token = as->input->tokens + loop->condition;
    test_or_skip(as, (condition){WORD_WHILE, false, false});
}

bool asm_parse_conditional(assembler *as, const asm_token *name)
{
    block_word word = word_of(name);
    if (word == WORD_NONE)
        return false;
    if (word <= WORD_WHILE) {
        open_block(as, word, name->text[0] == '#');
    } else if (word == WORD_ELIF) {
        refuse_elif(as);
    } else if (as->block_count == as->input->first_block) {
        asm_fail(as, "%s has no .if", name->text);
    } else if (word == WORD_ELSE) {
        enter_else(as);
        skip_part(as);
    } else if (innermost(as)->kind == BLOCK_WHILE) {
        repeat_loop(as, innermost(as));
    } else {
        as->block_count--;
    }
    return true;
}
