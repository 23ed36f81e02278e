/*
 * The operators, as llama has them. Arithmetic is on real numbers, each with a scale that counts only when an integer
 * is needed. Shifts and bitwise operators work on 32 unsigned bits.
 */
#include "isa/asm/state.h"

#include <math.h>

enum { LANE_COUNT = 4, WORD_BITS = 32, LARGEST_SCALE = 1024 };

static const double WORD_RANGE = 4294967296.0;

asm_value asm_number(double number)
{
    return (asm_value){.kind = VALUE_NUMBER, .number = number};
}

asm_value asm_scaled(assembler *as, double number, int64_t scale)
{
    if (!isfinite(number) || scale < -LARGEST_SCALE || scale > LARGEST_SCALE) {
        asm_fail_if_settled(as, "the result is too large, or is not a number");
        return asm_number(0);
    }
    return (asm_value){.kind = VALUE_NUMBER, .number = number, .scale = (int16_t)scale};
}

double asm_real(assembler *as, asm_value value)
{
    if (value.base)
        asm_fail_unlinked(as, value.base);
    switch (value.kind) {
    case VALUE_NUMBER: return value.number;
    case VALUE_BROKEN: asm_abandon(as);
    case VALUE_UNKNOWN: asm_fail(as, "this value cannot depend on a label, or on a name that is not yet defined");
    case VALUE_KEYWORD: asm_fail(as, "expected a number, not the reserved name '%s'", value.keyword);
    default: asm_fail(as, "expected a number, not a register");
    }
}

/* llama hands the count to its host's shifter, and sources hold the bytes that came of that. */
static int shift_count(assembler *as, int64_t count, const char *what)
{
    if (count <= -WORD_BITS || count >= WORD_BITS)
        asm_warn(as, "%s of %lld bits counts as %d, as it does in llama", what, (long long)count,
                 (int)(count % WORD_BITS));
    return (int)(count % WORD_BITS);
}

/* Adding two shifted negative numbers can pass 32 bits by one, which is no mistake. */
uint32_t asm_integer(assembler *as, asm_value value)
{
    double number = asm_real(as, value);
    if (value.scale)
        number = ldexp(number, shift_count(as, value.scale, "a scale"));
    if (number >= INT32_MIN && number < WORD_RANGE)
        return (uint32_t)(int64_t)number;
    number = trunc(number);
    if (value.is_literal || !isfinite(number))
        return asm_fail_if_settled(as, "%.0f does not fit in 32 bits", number);
    if (number <= -WORD_RANGE || number >= 2 * WORD_RANGE)
        asm_warn(as, "%.17g does not fit in 32 bits, and only the lowest are kept", number);
    return (uint32_t)(int64_t)fmod(number, WORD_RANGE);
}

static uint32_t shift_left(assembler *as, uint32_t bits, int64_t written)
{
    int count = shift_count(as, written, "a shift");
    return count >= 0 ? bits << count : bits >> -count;
}

static uint32_t apply_to_bits(assembler *as, int operation, uint32_t a, uint32_t b)
{
    switch (operation) {
    case OP_OR: return a | b;
    case OP_EOR: return a ^ b;
    case OP_AND: return a & b;
    case OP_LEFT: return shift_left(as, a, (int32_t)b);
    default: return shift_left(as, a, -(int64_t)(int32_t)b);
    }
}

static bool compare(int operation, double a, double b)
{
    switch (operation) {
    case OP_EQUAL: return a == b;
    case OP_UNEQUAL: return a != b;
    case OP_AT_LEAST: return a >= b;
    case OP_AT_MOST: return a <= b;
    case OP_ABOVE: return a > b;
    default: return a < b;
    }
}

static asm_value apply_arithmetic(assembler *as, int operation, asm_value left, asm_value right)
{
    double a = asm_real(as, left);
    double b = asm_real(as, right);
    int scale = left.scale > right.scale ? left.scale : right.scale;
    switch (operation) {
    case OP_ADD: return asm_scaled(as, a + b, scale);
    case OP_SUBTRACT: return asm_scaled(as, a - b, scale);
    case OP_MULTIPLY: return asm_scaled(as, a * b, left.scale + right.scale);
    default: return b != 0 ? asm_scaled(as, a / b, scale) : asm_number(asm_fail_if_settled(as, "division by zero"));
    }
}

static asm_value lane_of(assembler *as, asm_value vector, asm_value index)
{
    uint32_t lane = asm_integer(as, index);
    if (vector.kind == VALUE_BROKEN)
        asm_abandon(as);
    if (vector.kind != VALUE_VECTOR || lane >= LANE_COUNT)
        asm_fail(as, "[] needs a vector register, and an index from 0 to 3");
    return (asm_value){.kind = VALUE_SCALAR, .number = vector.number * LANE_COUNT + lane};
}

asm_value asm_apply(assembler *as, int operation, asm_value left, asm_value right)
{
    if (left.base || right.base)
        return asm_apply_to_base(as, operation, right.base ? right.base : left.base, left, right);
    switch (operation) {
    case OP_EITHER: return asm_number(asm_real(as, left) != 0 || asm_real(as, right) != 0);
    case OP_BOTH: return asm_number(asm_real(as, left) != 0 && asm_real(as, right) != 0);
    case OP_LANE: return lane_of(as, left, right);
    case OP_NEGATE: left.number = -asm_real(as, left); return left;
    case OP_COMPLEMENT: return asm_number(~asm_integer(as, left));
    case OP_NOT: return asm_number(asm_real(as, left) == 0);
    default: break;
    }
    if (operation >= OP_FIRST_FUNCTION)
        return asm_call(as, operation, left, right);
    if (operation >= OP_ADD)
        return apply_arithmetic(as, operation, left, right);
    if (operation < OP_OR)
        return asm_number(compare(operation, asm_real(as, left), asm_real(as, right)));
    uint32_t bits = asm_integer(as, left);
    return asm_number(apply_to_bits(as, operation, bits, asm_integer(as, right)));
}
