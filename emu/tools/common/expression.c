#include "emu/tools/common/expression.h"

#include "emu/tools/common/c_operators.h"
#include "emu/tools/common/c_words.h"

enum { MOST_DEPTH = 64, REPEAT_PRECEDENCE = 9, MOST_REPEAT_BYTES = 16 << 20 };

typedef struct {
    const stack_frame *frame;
    const char *text;
    aries_error *error;
    unsigned depth;
    bool knows_c, wants_address;
    bool is_trial; /* as is the side of && or ?: that does not count */
} parser;

/* Longer spellings come before their beginnings. */
static const struct {
    const char *spelling;
    int precedence;
} operators[OPERATORS] = {
    [OPERATOR_OR] = {"||", 1},       [OPERATOR_AND] = {"&&", 2},      [OPERATOR_LEFT] = {"<<", 8},
    [OPERATOR_RIGHT] = {">>", 8},    [OPERATOR_EQUAL] = {"==", 6},    [OPERATOR_UNEQUAL] = {"!=", 6},
    [OPERATOR_AT_MOST] = {"<=", 7},  [OPERATOR_AT_LEAST] = {">=", 7}, [OPERATOR_LESS] = {"<", 7},
    [OPERATOR_MORE] = {">", 7},      [OPERATOR_BIT_OR] = {"|", 3},    [OPERATOR_BIT_XOR] = {"^", 4},
    [OPERATOR_BIT_AND] = {"&", 5},   [OPERATOR_ADD] = {"+", 10},      [OPERATOR_SUBTRACT] = {"-", 10},
    [OPERATOR_MULTIPLY] = {"*", 11}, [OPERATOR_DIVIDE] = {"/", 11},   [OPERATOR_REMAINDER] = {"%", 11},
};

static bool parse_choice(parser *in, c_value *value);
static bool parse_unary(parser *in, c_value *value);

static bool take(parser *in, const char *spelling)
{
    c_words_peek(&in->text);
    bool is_there = strncmp(in->text, spelling, strlen(spelling)) == 0;
    in->text += is_there ? strlen(spelling) : 0;
    return is_there;
}

static bool expect(parser *in, const char *spelling)
{
    return take(in, spelling) || fail_with(in->error, "a '%s' is missing", spelling);
}

static bool to_number(parser *in, c_value *value)
{
    const c_type *type = value->type;
    if (!in->is_trial || value->home == VALUE_NUMBER)
        return c_value_read(in->frame, value, in->error);
    value->home = type && (type->kind >= C_ARRAY || type->kind == C_VOID) ? VALUE_IN_MEMORY : VALUE_NUMBER;
    return c_value_read(in->frame, value, in->error);
}

static bool parse_within(parser *in, c_value *value, bool wants_address, bool is_trial,
                         bool (*parse)(parser *, c_value *))
{
    parser inner = *in;
    inner.wants_address = wants_address;
    inner.is_trial |= is_trial;
    if (++inner.depth > MOST_DEPTH)
        return fail_with(in->error, "the expression is nested over %d deep", MOST_DEPTH);
    bool is_valid = parse(&inner, value);
    in->text = inner.text;
    return is_valid;
}

static bool starts_postfix(parser *in)
{
    return c_words_peek(&in->text) == '[' || *in->text == '.' || strncmp(in->text, "->", 2) == 0;
}

static c_value address_of_global(parser *in, const c_variable *variable)
{
    c_value value = c_number_of_word(variable->where);
    value.place = code_map_place(in->frame->map, in->frame->mpe, variable->where);
    value.place = value.place.address == variable->where ? value.place : (code_place){0};
    return value;
}

/* `is_dereferenced` lets *score read the word at score, which is all that it can sensibly mean. */
static bool parse_primary(parser *in, c_value *value, bool is_dereferenced)
{
    const c_variable *variable = NULL;
    if (take(in, "("))
        return parse_within(in, value, in->wants_address, false, parse_choice) && expect(in, ")");
    if (c_words_take_number(&in->text, value))
        return true;
    if (!in->knows_c || !c_words_take_c_name(in->frame, &in->text, value, &variable))
        return c_words_take_symbol(in->frame, &in->text, value, in->error);
    bool is_global = variable && variable->storage == C_AT_ADDRESS && variable->type->kind != C_POINTER;
    if (is_global && !starts_postfix(in) && (is_dereferenced ? variable->type->kind != C_ARRAY : in->wants_address))
        *value = address_of_global(in, variable);
    return true;
}

static bool dereference(parser *in, c_value *value)
{
    if (value->type && value->type->kind == C_ARRAY) {
        *value = c_value_element(value, 0);
        return true;
    }
    if (!to_number(in, value))
        return false;
    if (c_number_is_real(value))
        return fail_with(in->error, "a floating-point number is not an address");
    const c_type *target = c_number_is_pointer(value) ? value->type->target : NULL;
    *value = (c_value){.type = target && target->kind != C_VOID ? target : NULL,
                       .home = VALUE_IN_MEMORY,
                       .address = (uint32_t)value->integer};
    return true;
}

/* As in GDB, . and -> are the same. */
static bool select_member(parser *in, c_value *value)
{
    c_word name = c_words_take_identifier(&in->text);
    if (value->type && value->type->target && !dereference(in, value))
        return false;
    if (!value->type || !c_type_has_fields(value->type))
        return fail_with(in->error, "what stands before '%.60s' is no struct or union", name.text);
    const c_member *member = c_type_member_named(value->type, name.text);
    if (!member)
        return fail_with(in->error,
                         value->type->members ? "'%s' has no member '%.60s'"
                                              : "'%s' is not described, so '%.60s' needs a cast",
                         value->type->name, name.text);
    *value = c_value_member(value, member);
    return true;
}

static bool select_element(parser *in, c_value *value)
{
    c_value index = {0};
    if (!parse_within(in, &index, false, false, parse_choice) || !to_number(in, &index) || !expect(in, "]"))
        return false;
    if (!value->type || (value->type->kind != C_ARRAY && value->type->kind != C_POINTER))
        return fail_with(in->error, "only an array or a pointer has elements");
    if (value->type->kind == C_POINTER || c_number_is_real(&index))
        return to_number(in, value) && c_operate(OPERATOR_ADD, *value, index, value, in->error) &&
               dereference(in, value);
    *value = c_value_element(value, (uint32_t)index.integer);
    return true;
}

static bool parse_postfix(parser *in, c_value *value, bool is_dereferenced)
{
    bool is_valid = parse_primary(in, value, is_dereferenced);
    while (is_valid && starts_postfix(in))
        is_valid =
            take(in, "[") ? select_element(in, value) : (take(in, ".") || take(in, "->")) && select_member(in, value);
    return is_valid;
}

static bool parse_dereferenced(parser *in, c_value *value)
{
    const char *rest = in->text;
    c_word name = c_words_take_identifier(&rest);
    return *name.text && strcmp(name.text, "sizeof") != 0 ? parse_postfix(in, value, true) : parse_unary(in, value);
}

static bool take_address(parser *in, c_value *value)
{
    if (value->home == VALUE_NUMBER && value->place.section) /* a label or a function is its own address */
        return true;
    if ((value->home != VALUE_IN_MEMORY && !in->is_trial) || value->home == VALUE_NUMBER || value->bits)
        return fail_with(in->error, value->home == VALUE_IN_REGISTERS ? "it is in a register, and has no address"
                                                                      : "that has no address");
    const c_type *target = value->type;
    *value = target ? (c_value){.type = c_type_derived(in->frame->map, C_POINTER, target, 0), .integer = value->address}
                    : c_number_of_word(value->address);
    return true;
}

/* NULL, with nothing taken, unless a type in brackets comes next. */
static const c_type *take_bracketed_type(parser *in)
{
    parser ahead = *in;
    const c_type *type = in->knows_c && take(&ahead, "(") ? c_words_take_type(in->frame, &ahead.text) : NULL;
    if (!type || !take(&ahead, ")"))
        return NULL;
    in->text = ahead.text;
    return type;
}

static bool parse_size(parser *in, c_value *value)
{
    *value = (c_value){.type = take_bracketed_type(in)};
    if (!value->type && !parse_within(in, value, false, true, parse_unary))
        return false;
    *value = (c_value){.type = &c_basic_types[C_TYPE_UNSIGNED], .integer = value->type ? value->type->size : 4};
    return true;
}

static bool parse_cast(parser *in, const c_type *type, c_value *value)
{
    if (type->kind == C_VOID || type->kind >= C_ARRAY)
        return fail_with(in->error, "cast to a pointer to '%s', and not to that type itself",
                         c_type_describe(type).text);
    if (!parse_within(in, value, false, false, parse_unary) || !to_number(in, value))
        return false;
    *value = c_value_converted(*value, type);
    return true;
}

static bool parse_unary(parser *in, c_value *value)
{
    const char *rest = in->text;
    if (in->knows_c && strcmp(c_words_take_identifier(&rest).text, "sizeof") == 0) {
        in->text = rest;
        return parse_size(in, value);
    }
    const c_type *cast = take_bracketed_type(in);
    if (cast)
        return parse_cast(in, cast, value);
    char sign = c_words_peek(&in->text);
    if (!sign || !strchr("-+~!*&", sign))
        return parse_postfix(in, value, false);
    in->text++;
    if (!parse_within(in, value, in->wants_address && sign != '&', false,
                      sign == '*' ? parse_dereferenced : parse_unary))
        return false;
    if (sign == '*' || sign == '&')
        return sign == '*' ? dereference(in, value) : take_address(in, value);
    c_operator which = sign == '~' ? OPERATOR_BIT_XOR : sign == '!' ? OPERATOR_EQUAL : OPERATOR_MULTIPLY;
    uint32_t other = sign == '!' ? 0 : sign == '+' ? 1 : UINT32_MAX;
    return to_number(in, value) && c_operate(which, *value, c_number_of_word(other), value, in->error);
}

static bool parse_binary(parser *in, int precedence, c_value *value);

/* GDB's first@count, which makes an array of what starts at `first`. */
static bool parse_repeat(parser *in, c_value *value)
{
    c_value count = {0};
    const c_type *element = value->type ? value->type : &c_basic_types[C_TYPE_INT];
    if (!parse_binary(in, REPEAT_PRECEDENCE + 1, &count) || !to_number(in, &count))
        return false;
    if (value->home != VALUE_IN_MEMORY || value->bits)
        return fail_with(in->error, "only what is in memory can be repeated with @");
    if (!in->is_trial && (!count.integer || !element->size || count.integer > MOST_REPEAT_BYTES / element->size))
        return fail_with(in->error, "@ takes a count from 1, of up to %d MB", MOST_REPEAT_BYTES >> 20);
    value->type = c_type_derived(in->frame->map, C_ARRAY, element, (uint32_t)count.integer);
    return true;
}

static bool parse_right_side(parser *in, c_operator which, c_value *value)
{
    if (!to_number(in, value))
        return false;
    c_value right = {0};
    code_place place = value->place;
    bool was_trial = in->is_trial;
    in->is_trial |= which <= OPERATOR_AND && c_number_is_true(value) == (which == OPERATOR_OR);
    bool is_valid = parse_binary(in, operators[which].precedence + 1, &right) && to_number(in, &right);
    in->is_trial = was_trial;
    if (!is_valid || !c_operate(which, *value, right, value, in->error))
        return false;
    if ((which == OPERATOR_ADD || which == OPERATOR_SUBTRACT) && !right.place.section)
        value->place = code_place_moved(in->frame->map, place, (uint32_t)value->integer);
    return which < OPERATOR_DIVIDE || c_number_is_true(&right) || in->is_trial ||
           fail_with(in->error, "division by zero");
}

static bool parse_binary(parser *in, int precedence, c_value *value)
{
    for (bool is_valid = parse_unary(in, value); is_valid;) {
        if (precedence <= REPEAT_PRECEDENCE && take(in, "@")) {
            is_valid = parse_repeat(in, value);
            continue;
        }
        c_operator which = 0;
        const char *start = in->text;
        while (which < OPERATORS && !take(in, operators[which].spelling))
            which++;
        if (which == OPERATORS || operators[which].precedence < precedence) {
            in->text = start;
            c_words_peek(&in->text);
            return true;
        }
        is_valid = parse_right_side(in, which, value);
    }
    return false;
}

static bool parse_choice(parser *in, c_value *value)
{
    if (!parse_binary(in, 1, value))
        return false;
    if (!take(in, "?"))
        return true;
    c_value sides[2] = {0};
    if (!to_number(in, value))
        return false;
    bool holds = c_number_is_true(value);
    if (!parse_within(in, &sides[true], in->wants_address, !holds, parse_choice) || !expect(in, ":") ||
        !parse_within(in, &sides[false], in->wants_address, holds, parse_choice))
        return false;
    *value = sides[holds];
    return true;
}

bool expression_read(const stack_frame *frame, expression_mode mode, const char **text, c_value *value,
                     aries_error *error)
{
    parser in = {
        frame, *text, error, 0, mode != EXPRESSION_LABELS, mode == EXPRESSION_ADDRESS, mode == EXPRESSION_TRIAL};
    bool is_valid = parse_choice(&in, value);
    *text = in.text;
    return is_valid;
}

static bool is_all(const char *rest, aries_error *error)
{
    return !*rest ||
           fail_with(error, *rest == '(' ? "'%.40s' is left over; functions cannot be called" : "'%.40s' is left over",
                     rest);
}

bool expression_read_all(const stack_frame *frame, expression_mode mode, const char *text, c_value *value,
                         aries_error *error)
{
    return expression_read(frame, mode, &text, value, error) && is_all(text, error);
}

bool expression_read_place(const stack_frame *frame, expression_mode mode, const char **text, code_place *place,
                           aries_error *error)
{
    c_value value = {0};
    if (!expression_read(frame, mode, text, &value, error))
        return false;
    if (mode == EXPRESSION_ADDRESS && value.home == VALUE_IN_MEMORY && value.type && c_type_has_fields(value.type))
        value = c_number_of_word(value.address);
    if (!c_value_read(frame, &value, error))
        return false;
    *place = value.place;
    place->address = (uint32_t)c_value_converted(value, NULL).integer;
    return true;
}

bool expression_is_true(const stack_frame *frame, const char *text, bool *is_true, aries_error *error)
{
    c_value value = {0};
    if (!expression_read_all(frame, EXPRESSION_VALUE, text, &value, error) || !c_value_read(frame, &value, error))
        return false;
    *is_true = c_number_is_true(&value);
    return true;
}

const c_type *expression_type_named(const stack_frame *frame, const char *text)
{
    const c_type *type = c_words_take_type(frame, &text);
    return c_words_peek(&text) ? NULL : type;
}

bool expression_evaluate(code_map *map, unsigned mpe, const char **text, code_place *value, aries_error *error)
{
    return expression_read_place(&(stack_frame){.map = map, .mpe = mpe}, EXPRESSION_LABELS, text, value, error);
}

bool expression_value(code_map *map, unsigned mpe, const char *text, uint32_t *value, aries_error *error)
{
    code_place place = {0};
    if (!expression_evaluate(map, mpe, &text, &place, error))
        return false;
    *value = place.address;
    return is_all(text, error);
}
