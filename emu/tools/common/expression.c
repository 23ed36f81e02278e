#include "emu/tools/common/expression.h"

#include "emu/machine/inspect.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_DEPTH = 64 };

typedef struct {
    code_map *map;
    unsigned mpe;
    const char *text;
    aries_error *error;
    unsigned depth;
    bool is_trial; /* in which values are no cause for an error */
} parser;

typedef enum {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    LEFT,
    RIGHT,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERATORS
} binary_operator;

/* Longer spellings come before their beginnings. */
static const struct {
    const char *spelling;
    int precedence;
} operators[OPERATORS] = {
    [OR] = {"||", 1},     [AND] = {"&&", 2},       [EQUAL] = {"==", 6},   [UNEQUAL] = {"!=", 6},
    [LEFT] = {"<<", 8},   [RIGHT] = {">>", 8},     [AT_MOST] = {"<=", 7}, [AT_LEAST] = {">=", 7},
    [LESS] = {"<", 7},    [MORE] = {">", 7},       [BIT_OR] = {"|", 3},   [BIT_XOR] = {"^", 4},
    [BIT_AND] = {"&", 5}, [ADD] = {"+", 9},        [SUBTRACT] = {"-", 9}, [MULTIPLY] = {"*", 10},
    [DIVIDE] = {"/", 10}, [REMAINDER] = {"%", 10},
};

static bool parse_binary(parser *in, int precedence, code_place *value);

static char peek(parser *in)
{
    while (isspace((unsigned char)*in->text))
        in->text++;
    return *in->text;
}

static bool is_hex(const char *digits)
{
    return *digits && strlen(digits) <= 8 && !digits[strspn(digits, "0123456789abcdefABCDEF")];
}

/* A % is between a module and its label, or else an operator. */
static bool is_in_word(const char *at)
{
    return isalnum((unsigned char)*at) || (*at && strchr("_.$", *at)) ||
           (*at == '%' && (isalpha((unsigned char)at[1]) || at[1] == '_'));
}

/* A $ starts a hex number, or else a register as in GDB. Without one a symbol comes before a register. */
static bool parse_word(parser *in, code_place *value)
{
    char word[IMAGE_LONGEST_NAME + 1] = "";
    size_t length = 0;
    while (length < IMAGE_LONGEST_NAME && is_in_word(in->text))
        word[length++] = *in->text++;
    *value = (code_place){0};
    if (!length)
        return fail_with(in->error, "a value is missing%s%.20s", *in->text ? " at " : "", in->text);
    const char *hex = word[0] == '$'                                             ? word + 1
                      : word[0] == '0' && tolower((unsigned char)word[1]) == 'x' ? word + 2
                                                                                 : "";
    bool is_decimal = !word[strspn(word, "0123456789")] && strtoull(word, NULL, 10) <= UINT32_MAX;
    if (is_hex(hex) || is_decimal) {
        value->address = (uint32_t)strtoull(is_decimal ? word : hex, NULL, is_decimal ? 10 : 16);
        return true;
    }
    if (word[0] != '$' && code_map_symbol(in->map, word, value))
        return true;
    *value = (code_place){0};
    return aries_get_register(in->map->machine, (int)in->mpe, word + (word[0] == '$'), &value->address) ||
           fail_with(in->error, "'%.60s' is no number, symbol or register", word);
}

static bool parse_unary(parser *in, code_place *value)
{
    char sign = peek(in);
    if (!sign || !strchr("-~!*(", sign))
        return parse_word(in, value);
    in->text++;
    if (++in->depth > MOST_DEPTH)
        return fail_with(in->error, "the expression is nested over %d deep", MOST_DEPTH);
    if (!(sign == '(' ? parse_binary(in, 1, value) : parse_unary(in, value)))
        return false;
    in->depth--;
    uint32_t operand = value->address;
    uint8_t bytes[4] = {0};
    if (sign == '(' && peek(in) != ')')
        return fail_with(in->error, "a ')' is missing");
    if (sign == '*' && !aries_peek(in->map->machine, (int)in->mpe, operand, bytes, sizeof bytes) && !in->is_trial)
        return fail_with(in->error, "MPE %u has no memory at $%08x", in->mpe, operand);
    if (sign == '(')
        in->text++;
    else
        *value = (code_place){.address = sign == '*'   ? bytes_get32(bytes)
                                         : sign == '-' ? -operand
                                         : sign == '~' ? ~operand
                                                       : !operand};
    return true;
}

/* Comparisons and division are signed. */
static uint32_t apply(binary_operator which, uint32_t left, uint32_t right)
{
    switch (which) {
    case OR: return left || right;
    case AND: return left && right;
    case EQUAL: return left == right;
    case UNEQUAL: return left != right;
    case LEFT: return right < 32 ? left << right : 0;
    case RIGHT: return right < 32 ? left >> right : 0;
    case AT_MOST: return (int32_t)left <= (int32_t)right;
    case AT_LEAST: return (int32_t)left >= (int32_t)right;
    case LESS: return (int32_t)left < (int32_t)right;
    case MORE: return (int32_t)left > (int32_t)right;
    case BIT_OR: return left | right;
    case BIT_XOR: return left ^ right;
    case BIT_AND: return left & right;
    case ADD: return left + right;
    case SUBTRACT: return left - right;
    case MULTIPLY: return left * right;
    case REMAINDER: return right ? (uint32_t)((int64_t)(int32_t)left % (int32_t)right) : 0;
    default: return right ? (uint32_t)((int64_t)(int32_t)left / (int32_t)right) : 0;
    }
}

static bool parse_binary(parser *in, int precedence, code_place *value)
{
    if (!parse_unary(in, value))
        return false;
    for (;;) {
        peek(in);
        binary_operator which = 0;
        while (which < OPERATORS &&
               strncmp(in->text, operators[which].spelling, strlen(operators[which].spelling)) != 0)
            which++;
        if (which == OPERATORS || operators[which].precedence < precedence)
            return true;
        in->text += strlen(operators[which].spelling);
        code_place right = {0};
        if (!parse_binary(in, operators[which].precedence + 1, &right))
            return false;
        if (which >= DIVIDE && !right.address && !in->is_trial)
            return fail_with(in->error, "division by zero");
        bool is_offset = (which == ADD || which == SUBTRACT) && !right.section;
        *value = code_place_moved(in->map, is_offset ? *value : (code_place){0},
                                  apply(which, value->address, right.address));
    }
}

bool expression_evaluate(code_map *map, unsigned mpe, const char **text, code_place *value, aries_error *error)
{
    parser in = {.map = map, .mpe = mpe, .text = *text, .error = error};
    bool is_valid = parse_binary(&in, 1, value);
    *text = in.text;
    return is_valid;
}

bool expression_value(code_map *map, unsigned mpe, const char *text, uint32_t *value, aries_error *error)
{
    code_place place = {0};
    if (!expression_evaluate(map, mpe, &text, &place, error))
        return false;
    *value = place.address;
    return !*text || fail_with(error, "'%.40s' is left over", text);
}

bool expression_check(code_map *map, unsigned mpe, const char *text, aries_error *error)
{
    parser in = {.map = map, .mpe = mpe, .text = text, .error = error, .is_trial = true};
    code_place place = {0};
    return parse_binary(&in, 1, &place) && (!*in.text || fail_with(error, "'%.40s' is left over", in.text));
}
