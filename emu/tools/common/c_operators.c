#include "emu/tools/common/c_operators.h"

static const c_type *const int_type = &c_basic_types[C_TYPE_INT];

static const c_type *promoted(const c_type *type)
{
    if (type && type->kind == C_POINTER)
        return &c_basic_types[C_TYPE_UNSIGNED];
    return !type || type->size < 4 || (type->kind == C_ENUM && type->size == 4) ? int_type : type;
}

static const c_type *common_type(const c_type *one, const c_type *other)
{
    if ((one->kind == C_FLOAT) != (other->kind == C_FLOAT))
        return one->kind == C_FLOAT ? one : other;
    if (one->size != other->size)
        return one->size > other->size ? one : other;
    return one->is_signed ? other : one;
}

static bool compare(c_operator which, bool is_less, bool is_equal, bool is_more)
{
    switch (which) {
    case OPERATOR_EQUAL: return is_equal;
    case OPERATOR_UNEQUAL: return !is_equal;
    case OPERATOR_AT_MOST: return is_less || is_equal;
    case OPERATOR_AT_LEAST: return is_more || is_equal;
    case OPERATOR_LESS: return is_less;
    default: return is_more;
    }
}

static bool compare_numbers(c_operator which, c_value left, c_value right)
{
    if (c_number_is_real(&left))
        return compare(which, left.real < right.real, left.real == right.real, right.real < left.real);
    uint64_t bias = (uint64_t)left.type->is_signed << 63;
    uint64_t a = left.integer ^ bias;
    uint64_t b = right.integer ^ bias;
    return compare(which, a < b, a == b, b < a);
}

static uint64_t divide(c_operator which, uint64_t left, uint64_t right, bool is_signed)
{
    bool wants_quotient = which == OPERATOR_DIVIDE;
    if (!right || (is_signed && right == UINT64_MAX))
        return right && wants_quotient ? -left : 0;
    if (is_signed)
        return (uint64_t)(wants_quotient ? (int64_t)left / (int64_t)right : (int64_t)left % (int64_t)right);
    return wants_quotient ? left / right : left % right;
}

static uint64_t on_integers(c_operator which, uint64_t left, uint64_t right, bool is_signed)
{
    switch (which) {
    case OPERATOR_LEFT: return right < 64 ? left << right : 0;
    case OPERATOR_RIGHT:
        if (is_signed)
            return (uint64_t)((int64_t)left >> (right < 64 ? right : 63));
        return right < 64 ? left >> right : 0;
    case OPERATOR_BIT_OR: return left | right;
    case OPERATOR_BIT_XOR: return left ^ right;
    case OPERATOR_BIT_AND: return left & right;
    case OPERATOR_ADD: return left + right;
    case OPERATOR_SUBTRACT: return left - right;
    case OPERATOR_MULTIPLY: return left * right;
    default: return divide(which, left, right, is_signed);
    }
}

static double on_reals(c_operator which, double left, double right)
{
    switch (which) {
    case OPERATOR_ADD: return left + right;
    case OPERATOR_SUBTRACT: return left - right;
    case OPERATOR_MULTIPLY: return left * right;
    default: return right == 0 ? 0 : left / right;
    }
}

static bool move_pointer(c_operator which, c_value left, c_value right, c_value *result, aries_error *error)
{
    bool has_two = c_number_is_pointer(&left) && c_number_is_pointer(&right);
    const c_type *type = c_number_is_pointer(&left) ? left.type : right.type;
    uint32_t size = type->target->kind == C_VOID || type->target->kind == C_FUNCTION ? 1 : type->target->size;
    if (c_number_is_real(&left) || c_number_is_real(&right) ||
        (which == OPERATOR_ADD ? has_two : !c_number_is_pointer(&left)))
        return fail_with(error, "that is no sum or difference that a pointer can have");
    if (!size)
        return fail_with(error, "the size of '%s' is not known; cast the pointer", c_type_describe(type->target).text);
    if (has_two) {
        int64_t distance = (int32_t)(uint32_t)(left.integer - right.integer);
        *result = (c_value){.type = int_type, .integer = (uint64_t)(distance / size)};
        return true;
    }
    (c_number_is_pointer(&left) ? &right : &left)->integer *= size;
    *result = c_value_converted((c_value){.integer = on_integers(which, left.integer, right.integer, false)}, type);
    return true;
}

bool c_operate(c_operator which, c_value left, c_value right, c_value *result, aries_error *error)
{
    bool is_plain = !left.type && !right.type;
    bool is_shift = which == OPERATOR_LEFT || which == OPERATOR_RIGHT;
    *result = (c_value){.type = is_plain ? NULL : int_type};
    if (which <= OPERATOR_AND) {
        result->integer = which == OPERATOR_OR ? c_number_is_true(&left) || c_number_is_true(&right)
                                               : c_number_is_true(&left) && c_number_is_true(&right);
        return true;
    }
    if ((which == OPERATOR_ADD || which == OPERATOR_SUBTRACT) &&
        (c_number_is_pointer(&left) || c_number_is_pointer(&right)))
        return move_pointer(which, left, right, result, error);
    bool takes_reals =
        (which >= OPERATOR_EQUAL && which <= OPERATOR_MORE) || (which >= OPERATOR_ADD && which <= OPERATOR_DIVIDE);
    if (!takes_reals && (c_number_is_real(&left) || c_number_is_real(&right)))
        return fail_with(error, "that operator needs integers");
    const c_type *type = is_shift ? promoted(left.type) : common_type(promoted(left.type), promoted(right.type));
    type = is_shift && is_plain ? &c_basic_types[C_TYPE_UNSIGNED] : type;
    left = c_value_converted(left, type);
    right = is_shift ? right : c_value_converted(right, type);
    if (which >= OPERATOR_EQUAL && which <= OPERATOR_MORE) {
        result->integer = compare_numbers(which, left, right);
        return true;
    }
    if (type->kind == C_FLOAT)
        left.real = on_reals(which, left.real, right.real);
    else
        left.integer = on_integers(which, left.integer, right.integer, type->is_signed);
    *result = c_value_converted(left, is_plain ? NULL : type);
    return true;
}
