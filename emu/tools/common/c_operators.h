/* C's binary operators on numbers, with its conversions and its arithmetic on pointers. */
#ifndef EMU_TOOLS_COMMON_C_OPERATORS_H
#define EMU_TOOLS_COMMON_C_OPERATORS_H

#include "emu/tools/common/c_value.h"

typedef enum {
    OPERATOR_OR,
    OPERATOR_AND,
    OPERATOR_LEFT,
    OPERATOR_RIGHT,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,
    OPERATOR_LESS,
    OPERATOR_MORE,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_BIT_AND,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATORS
} c_operator;

/* Two plain words give a plain word, and are signed except under >>. Division by zero gives 0. */
bool c_operate(c_operator which, c_value left, c_value right, c_value *result, aries_error *error);

static inline bool c_number_is_real(const c_value *number)
{
    return number->type && number->type->kind == C_FLOAT;
}

static inline bool c_number_is_pointer(const c_value *number)
{
    return number->type && number->type->kind == C_POINTER;
}

static inline bool c_number_is_true(const c_value *number)
{
    return c_number_is_real(number) ? number->real != 0 : number->integer != 0;
}

static inline c_value c_number_of_word(uint32_t word)
{
    return (c_value){.integer = (uint64_t)(int64_t)(int32_t)word};
}

#endif
