/* The grammar of expressions. An equate that is defined by now stands for its expression at this point. */
#include "isa/asm/state.h"

enum { MAX_DEPTH = 200, MOST_ARGUMENTS = 2 };

typedef enum { AS_IN_LLAMA, AS_IN_C } grouping;

/* In llama, shifts bind tightest, and comparisons looser than the bitwise operators. */
static const struct {
    const char *mark;
    asm_operator operation;
    int precedence[2]; /* for each grouping */
} BINARY_OPERATORS[] = {
    {"+", OP_ADD, {8, 9}},     {"-", OP_SUBTRACT, {8, 9}},  {"*", OP_MULTIPLY, {9, 10}}, {"/", OP_DIVIDE, {9, 10}},
    {"<<", OP_LEFT, {10, 8}},  {">>", OP_RIGHT, {10, 8}},   {"&", OP_AND, {7, 5}},       {"^", OP_EOR, {6, 4}},
    {"|", OP_OR, {5, 3}},      {">=", OP_AT_LEAST, {4, 7}}, {"<=", OP_AT_MOST, {4, 7}},  {">", OP_ABOVE, {4, 7}},
    {"<", OP_BELOW, {4, 7}},   {"==", OP_EQUAL, {3, 6}},    {"!=", OP_UNEQUAL, {3, 6}},  {"&&", OP_BOTH, {2, 2}},
    {"||", OP_EITHER, {1, 1}},
};

static const struct {
    const char *mark;
    asm_operator operation;
} UNARY_OPERATORS[] = {{"-", OP_NEGATE}, {"~", OP_COMPLEMENT}, {"!", OP_NOT}};

static const asm_expression NOTHING = {0};

static asm_expression parse_binary(assembler *as, grouping rules, int precedence);

/* Outside a condition, a later definition counts too. */
static asm_expression parse_defined(assembler *as)
{
    bool is_bracketed = asm_accept(as, "(");
    const asm_token *name = asm_take(as, TOKEN_NAME, "a name");
    if (is_bracketed)
        asm_expect(as, ")");
    asm_definition *definition = asm_look_up(as, name);
    if (definition->kind != DEFINED_NOT_YET)
        return asm_constant(asm_number(1));
    return asm_refer(as, OP_DEFINED, definition, asm_place_of(as, name));
}

static asm_expression parse_call(assembler *as, grouping rules, const asm_token *name)
{
    int wanted = 0;
    int operation = asm_find_function(name->text, &wanted);
    asm_expression arguments[MOST_ARGUMENTS] = {NOTHING, NOTHING};
    int count = 0;
    for (bool more = operation && !asm_is_mark(as->input->token, ")"); more; more = asm_accept(as, ","), count++)
        arguments[count % MOST_ARGUMENTS] = parse_binary(as, rules, 0);
    if (!operation || count != wanted) {
        as->place = asm_place_of(as, name);
        if (!operation)
            asm_fail(as, "there is no function '%s'", name->text);
        asm_fail(as, "'%s' takes %d argument%s, not %d", name->text, wanted, wanted == 1 ? "" : "s", count);
    }
    asm_expect(as, ")");
    return asm_combine(as, operation, arguments[0], arguments[1], asm_place_of(as, name));
}

static asm_expression parse_primary(assembler *as, grouping rules)
{
    const asm_token *token = as->input->token;
    if (token->kind == TOKEN_NUMBER) {
        as->input->token++;
        return asm_constant(
            (asm_value){.kind = VALUE_NUMBER, .number = token->number, .is_literal = token->is_integer});
    }
    if (asm_accept(as, "(")) {
        asm_expression inner = parse_binary(as, rules, 0);
        asm_expect(as, ")");
        return inner;
    }
    asm_take(as, TOKEN_NAME, "a number, a name or a register");
    if (asm_is_word(token, "defined") && (asm_is_mark(token + 1, "(") || token[1].kind == TOKEN_NAME))
        return parse_defined(as);
    if (asm_accept(as, "("))
        return parse_call(as, rules, token);
    asm_definition *definition = asm_look_up(as, token);
    if (definition->kind == DEFINED_AS_EQUATE)
        return definition->expression;
    return asm_refer(as, OP_SYMBOL, definition, asm_place_of(as, token));
}

static asm_expression parse_operand(assembler *as, grouping rules);

static asm_expression parse_unary(assembler *as, grouping rules)
{
    const asm_token *first = as->input->token;
    for (size_t i = 0; first->kind == TOKEN_MARK && i < sizeof UNARY_OPERATORS / sizeof UNARY_OPERATORS[0]; i++)
        if (asm_accept(as, UNARY_OPERATORS[i].mark))
            return asm_combine(as, (int)UNARY_OPERATORS[i].operation, parse_operand(as, rules), NOTHING,
                               asm_place_of(as, first));
    asm_expression expression = parse_primary(as, rules);
    if (!asm_accept(as, "["))
        return expression;
    asm_expression lane = parse_binary(as, rules, 0);
    asm_expect(as, "]");
    return asm_combine(as, OP_LANE, expression, lane, asm_place_of(as, first));
}

static asm_expression parse_operand(assembler *as, grouping rules)
{
    if (++as->expression_depth > MAX_DEPTH)
        asm_fail(as, "the expression is more than %d deep", MAX_DEPTH);
    asm_expression expression = parse_unary(as, rules);
    as->expression_depth--;
    return expression;
}

/* Takes a binary operator that binds tighter than `precedence`. Returns its index, or -1. */
static int accept_operator(assembler *as, grouping rules, int precedence)
{
    if (as->input->token->kind != TOKEN_MARK || as->input->token->text[0] == ',')
        return -1;
    for (int i = 0; i < (int)(sizeof BINARY_OPERATORS / sizeof BINARY_OPERATORS[0]); i++)
        if (BINARY_OPERATORS[i].precedence[rules] > precedence && asm_accept(as, BINARY_OPERATORS[i].mark))
            return i;
    return -1;
}

static asm_expression parse_binary(assembler *as, grouping rules, int precedence)
{
    asm_expression left = parse_operand(as, rules);
    for (int i; (i = accept_operator(as, rules, precedence)) >= 0;) {
        asm_place place = asm_place_of(as, as->input->token - 1);
        asm_expression right = parse_binary(as, rules, BINARY_OPERATORS[i].precedence[rules]);
        left = asm_combine(as, (int)BINARY_OPERATORS[i].operation, left, right, place);
    }
    return left;
}

asm_expression asm_parse_expression(assembler *as)
{
    return parse_binary(as, AS_IN_LLAMA, 0);
}

/* The manual of a later llama says that these lines are grouped as in C, but the SDK's does not do so. */
asm_expression asm_parse_shared_expression(assembler *as)
{
    const asm_token *first = as->input->token;
    asm_expression expression = asm_parse_expression(as);
    if (expression.node)
        return expression;

    /* What is wrong only with C's grouping is no error, so its messages are put off for good. */
    as->input->token = first;
    as->stage = STAGE_MOVING;
    asm_expression in_c = parse_binary(as, AS_IN_C, 0);
    as->stage = STAGE_PARSING;
    if (in_c.value.number != expression.value.number)
        asm_warn(as, "this is %.17g here and in llama, but C's precedence makes it %.17g: add brackets",
                 expression.value.number, in_c.value.number);
    return expression;
}

int32_t asm_parse_constant(assembler *as, const char *what, int32_t least, int32_t most)
{
    asm_place statement = as->place;
    as->place = asm_place_of(as, as->input->token);
    asm_expression expression = asm_parse_expression(as);
    int32_t number = (int32_t)asm_integer(as, asm_evaluate_early(as, &expression, false));
    if (number < least || number > most)
        asm_fail(as, "%s must be from %d to %d", what, least, most);
    as->place = statement;
    return number;
}
