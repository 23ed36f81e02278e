/*
 * Expressions. Registers are values like numbers, so that equates can name them. As in the vendor's assembler,
 * arithmetic is on real numbers, and shifts and bitwise operators are on 32 unsigned bits.
 *
 * An equate that is already defined stands for its expression at that point, and what is constant is folded at once.
 */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 500, LANE_COUNT = 4 };

typedef enum {
    CONSTANT,
    SYMBOL,
    NEGATE,
    COMPLEMENT,
    NOT,
    FLOOR,
    ADDRESS_OF,
    LANE,
    EITHER,
    BOTH,
    EQUAL,
    UNEQUAL,
    AT_LEAST,
    AT_MOST,
    ABOVE,
    BELOW,
    OR,
    EOR,
    AND,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    LEFT,
    RIGHT,
} operation;

struct asm_expression {
    operation operation;
    asm_expression *left, *right;
    asm_symbol *symbol;
    asm_value value; /* for a constant always; otherwise as of `stamp` */
    uint64_t stamp;
};

/* Not C's order: shifts bind tightest, and comparisons looser than the bitwise operators. */
static const struct {
    const char *mark;
    int precedence;
    operation operation;
} BINARY_OPERATORS[] = {
    {"||", 1, EITHER},  {"&&", 2, BOTH},   {"==", 3, EQUAL},   {"!=", 3, UNEQUAL}, {">=", 4, AT_LEAST},
    {"<=", 4, AT_MOST}, {">", 4, ABOVE},   {"<", 4, BELOW},    {"|", 5, OR},       {"^", 6, EOR},
    {"&", 7, AND},      {"+", 8, ADD},     {"-", 8, SUBTRACT}, {"*", 9, MULTIPLY}, {"/", 9, DIVIDE},
    {"<<", 10, LEFT},   {">>", 10, RIGHT},
};

static asm_value number_value(double number)
{
    return (asm_value){VALUE_NUMBER, number, NULL};
}

static double number_in(assembler *as, asm_value value)
{
    if (value.kind == VALUE_KEYWORD)
        asm_fail(as, "expected a number, not the reserved name '%s'", value.keyword);
    if (value.kind != VALUE_NUMBER)
        asm_fail(as, "expected a number, not a register");
    return value.number;
}

uint32_t asm_integer(assembler *as, asm_value value)
{
    double number = trunc(number_in(as, value));
    if (number >= INT32_MIN && number <= UINT32_MAX)
        return (uint32_t)(int64_t)number;
    asm_fail_if_settled(as, "%.0f does not fit in 32 bits", number);
    return 0;
}

static uint32_t shift_left(uint32_t bits, int64_t count)
{
    if (count <= -32 || count >= 32)
        return 0;
    return count >= 0 ? bits << count : bits >> -count;
}

static asm_value apply_unary(assembler *as, operation op, asm_value value)
{
    switch (op) {
    case NEGATE: return number_value(-number_in(as, value));
    case COMPLEMENT: return number_value(~asm_integer(as, value));
    case NOT: return number_value(number_in(as, value) == 0);
    case FLOOR: return number_value(floor(number_in(as, value)));
    default: break;
    }
    const isa_control_register *control = value.keyword ? isa_control_register_named(value.keyword) : NULL;
    if (!control)
        asm_fail(as, "addrof needs a control register");
    return number_value(ISA_CONTROL_BASE + control->offset);
}

static double apply_to_numbers(assembler *as, operation op, asm_value left, asm_value right)
{
    double a = number_in(as, left);
    double b = number_in(as, right);
    switch (op) {
    case EITHER: return a != 0 ? a : b;
    case BOTH: return a != 0 ? b : 0;
    case EQUAL: return a == b;
    case UNEQUAL: return a != b;
    case AT_LEAST: return a >= b;
    case AT_MOST: return a <= b;
    case ABOVE: return a > b;
    case BELOW: return a < b;
    case OR: return asm_integer(as, left) | asm_integer(as, right);
    case EOR: return asm_integer(as, left) ^ asm_integer(as, right);
    case AND: return asm_integer(as, left) & asm_integer(as, right);
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case LEFT: return shift_left(asm_integer(as, left), (int32_t)asm_integer(as, right));
    case RIGHT: return shift_left(asm_integer(as, left), -(int64_t)(int32_t)asm_integer(as, right));
    default: break;
    }
    if (b != 0)
        return a / b;
    asm_fail_if_settled(as, "division by zero");
    return 0;
}

static asm_value apply_binary(assembler *as, operation op, asm_value left, asm_value right)
{
    if (op != LANE)
        return number_value(apply_to_numbers(as, op, left, right));
    uint32_t lane = asm_integer(as, right);
    if (left.kind != VALUE_VECTOR || lane >= LANE_COUNT)
        asm_fail(as, "[] needs a vector register, and an index from 0 to 3");
    return (asm_value){VALUE_SCALAR, left.number * LANE_COUNT + lane, NULL};
}

static void descend(assembler *as)
{
    if (++as->expression_depth > MAX_DEPTH)
        asm_fail(as, "the expression is more than %d deep, or is defined by itself", MAX_DEPTH);
}

asm_value asm_value_of_symbol(assembler *as, const asm_symbol *symbol)
{
    const asm_segment *segment = symbol->segment;
    asm_value reserved;
    switch (symbol->kind) {
    case SYMBOL_EQUATE: return asm_evaluate(as, symbol->expression);
    case SYMBOL_LOAD_ADDRESS: return number_value(segment->load_address);
    case SYMBOL_SIZE: return number_value(segment->size);
    case SYMBOL_LABEL:
        if (symbol->item < segment->item_count)
            return number_value(segment->items[symbol->item].address);
        return number_value(segment->address + segment->size);
    default:
        /* Reserved names count in upper case too, unless the source has its own use for that spelling. */
        if (!asm_reserved_value(asm_lower_case(as, symbol->name), &reserved))
            asm_fail(as, "'%s' is not defined", symbol->name);
        return reserved;
    }
}

asm_value asm_evaluate(assembler *as, asm_expression *expression)
{
    if (expression->operation == CONSTANT || expression->stamp == as->layout_stamp)
        return expression->value;
    descend(as);
    if (expression->symbol) {
        expression->value = asm_value_of_symbol(as, expression->symbol);
    } else if (expression->left) {
        asm_value left = asm_evaluate(as, expression->left);
        expression->value = expression->right
                                ? apply_binary(as, expression->operation, left, asm_evaluate(as, expression->right))
                                : apply_unary(as, expression->operation, left);
    }
    as->expression_depth--;
    expression->stamp = as->layout_stamp;
    return expression->value;
}

bool asm_is_constant(const asm_expression *expression)
{
    return expression->operation == CONSTANT;
}

static asm_expression *new_constant(assembler *as, asm_value value)
{
    asm_expression *expression = asm_allocate(as, sizeof *expression);
    expression->operation = CONSTANT;
    expression->value = value;
    return expression;
}

static asm_expression *combine(assembler *as, operation op, asm_expression *left, asm_expression *right)
{
    asm_expression *expression = asm_allocate(as, sizeof *expression);
    *expression = (asm_expression){.operation = op, .left = left, .right = right};
    if (asm_is_constant(left) && (!right || asm_is_constant(right))) {
        asm_evaluate(as, expression);
        expression->operation = CONSTANT;
    }
    return expression;
}

static asm_expression *parse_call(assembler *as, const char *function)
{
    asm_expression *result = NULL;
    if (strcmp(function, "defined") == 0) {
        const asm_symbol *symbol = asm_symbol_of(as, asm_take(as, TOKEN_NAME, "a name"));
        result = new_constant(as, number_value(symbol->kind != SYMBOL_UNDEFINED));
    } else if (strcmp(function, "floor") == 0) {
        result = combine(as, FLOOR, asm_parse_expression(as), NULL);
    } else if (strcmp(function, "addrof") == 0) {
        result = combine(as, ADDRESS_OF, asm_parse_expression(as), NULL);
    } else {
        asm_fail(as, "there is no function '%s'", function);
    }
    asm_expect(as, ")");
    return result;
}

static asm_expression *parse_primary(assembler *as)
{
    if (as->input.token->kind == TOKEN_NUMBER)
        return new_constant(as, number_value(as->input.token++->number));
    if (asm_accept(as, "(")) {
        asm_expression *inner = asm_parse_expression(as);
        asm_expect(as, ")");
        return inner;
    }
    const asm_token *name = asm_take(as, TOKEN_NAME, "a number, a name or a register");
    if (asm_accept(as, "("))
        return parse_call(as, name->text);
    asm_value reserved;
    if (asm_reserved_value(name->text, &reserved))
        return new_constant(as, reserved);
    asm_symbol *symbol = asm_symbol_of(as, name);
    if (symbol->kind == SYMBOL_EQUATE)
        return symbol->expression;
    asm_expression *expression = asm_allocate(as, sizeof *expression);
    *expression = (asm_expression){.operation = SYMBOL, .symbol = symbol};
    return expression;
}

static asm_expression *parse_unary(assembler *as)
{
    descend(as);
    asm_expression *expression = NULL;
    if (asm_accept(as, "-")) {
        expression = combine(as, NEGATE, parse_unary(as), NULL);
    } else if (asm_accept(as, "~")) {
        expression = combine(as, COMPLEMENT, parse_unary(as), NULL);
    } else if (asm_accept(as, "!")) {
        expression = combine(as, NOT, parse_unary(as), NULL);
    } else {
        expression = parse_primary(as);
        if (asm_accept(as, "[")) {
            expression = combine(as, LANE, expression, asm_parse_expression(as));
            asm_expect(as, "]");
        }
    }
    as->expression_depth--;
    return expression;
}

/* Takes a binary operator that binds tighter than `precedence`. Returns its index, or -1. */
static int accept_operator(assembler *as, int precedence)
{
    for (int i = 0; i < (int)(sizeof BINARY_OPERATORS / sizeof BINARY_OPERATORS[0]); i++)
        if (BINARY_OPERATORS[i].precedence > precedence && asm_accept(as, BINARY_OPERATORS[i].mark))
            return i;
    return -1;
}

static asm_expression *parse_binary(assembler *as, int precedence)
{
    asm_expression *left = parse_unary(as);
    for (int i = accept_operator(as, precedence); i >= 0; i = accept_operator(as, precedence))
        left = combine(as, BINARY_OPERATORS[i].operation, left, parse_binary(as, BINARY_OPERATORS[i].precedence));
    return left;
}

asm_expression *asm_parse_expression(assembler *as)
{
    return parse_binary(as, 0);
}

double asm_parse_constant(assembler *as)
{
    const asm_expression *expression = asm_parse_expression(as);
    if (!asm_is_constant(expression))
        asm_fail(as, "this value cannot depend on a label, or on a name that is not yet defined");
    return number_in(as, expression->value);
}
