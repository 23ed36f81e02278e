/* Arithmetic and comparisons, and the code of the scalar primitives. */
#include "emu/fast/backend/aarch64/emit.h"

static const uint32_t OPERATIONS[] = {
    [ISA_ADD] = A64_ADD,          [ISA_SUBTRACT] = A64_SUB, [ISA_MULTIPLY] = A64_MUL, [ISA_AND] = A64_AND,
    [ISA_OR] = A64_ORR,           [ISA_XOR] = A64_EOR,      [ISA_LEFT] = A64_LSL,     [ISA_RIGHT] = A64_LSR,
    [ISA_SIGNED_RIGHT] = A64_ASR, [ISA_ROTATE] = A64_ROR,   [HOST_AND_NOT] = A64_BIC,
};

static a64_condition condition_of(unsigned comparison)
{
    static const a64_condition conditions[] = {A64_EQ, A64_NE, A64_LO, A64_HS, A64_LT, A64_GE, A64_HI, A64_NE};
    return conditions[comparison - ISA_EQUAL];
}

static uint32_t width_of(operand any)
{
    return any.bytes == 8 ? A64_WIDE : 0;
}

/* Returns 0 if the operation has no form with that number. */
static uint32_t with_number(uint32_t operation, unsigned to, unsigned a, uint32_t number)
{
    switch (operation & ~A64_WIDE) {
    case A64_ADD:
    case A64_SUB:
    case A64_ADDS:
    case A64_SUBS:
        if (a64_fits_sum(number))
            return a64_sum(operation, to, a, number);
        return a64_fits_sum(-number) ? a64_sum(operation ^ A64_ADD ^ A64_SUB, to, a, -number) : 0;
    case A64_AND:
    case A64_ORR:
    case A64_EOR:
    case A64_ANDS: return operation & A64_WIDE ? 0 : a64_logic(operation, to, a, number);
    case A64_LSL:
    case A64_LSR:
    case A64_ASR:
    case A64_ROR: return a64_shift(operation, to, a, number & (operation & A64_WIDE ? 63 : 31));
    default: return 0;
    }
}

static void apply(generator *out, uint32_t operation, unsigned to, unsigned a, operand b)
{
    uint32_t instruction = 0;
    if (b.kind == OPERAND_NUMBER) {
        instruction = with_number(operation, to, a, (uint32_t)b.value);
        b.bytes = operation & A64_WIDE ? 8 : 4;
    }
    a64_emit(out, instruction ? instruction : a64_registers(operation, to, a, a64_fetch_or_zero(out, b, SPARE_B)));
}

void host_compute(generator *out, unsigned operation, operand to, operand a, operand b)
{
    unsigned result = operand_is_memory(to) ? SPARE_A : to.reg;
    apply(out, OPERATIONS[operation] | width_of(to), result, a64_fetch(out, a, SPARE_A), b);
    if (operand_is_memory(to))
        host_move(out, to, operand_word(result));
}

static a64_condition compare(generator *out, unsigned comparison, operand a, operand b)
{
    apply(out, (comparison == HOST_ANY_BITS ? A64_ANDS : A64_SUBS) | width_of(a), A64_ZR, a64_fetch(out, a, SPARE_A),
          b);
    return condition_of(comparison);
}

void host_set_if(generator *out, unsigned comparison, operand to, operand a, operand b)
{
    a64_emit(out, a64_set(compare(out, comparison, a, b), to.reg));
}

uint32_t host_leap_if(generator *out, unsigned comparison, operand a, operand b)
{
    if (comparison <= ISA_UNEQUAL && b.kind == OPERAND_NUMBER && !b.value)
        a64_emit(out,
                 a64_near((comparison == ISA_EQUAL ? A64_CBZ : A64_CBNZ) | width_of(a), a64_fetch(out, a, SPARE_A), 0));
    else
        a64_emit(out, a64_near(A64_B_IF, compare(out, comparison, a, b), 0));
    return out->length - 4;
}

uint32_t host_leap_on(generator *out, const ir_node *node)
{
    operand a = values_in_register(out, node->a);
    return host_leap_if(out, node->n, a, values_not_memory(out, node->b));
}

/* Loads and spills are moves, which leave the host's flags alone. */
static void choose(generator *out, const ir_node *node, operand a, operand b)
{
    a64_condition condition = compare(out, node->n, a, b);
    operand then = values_not_memory(out, node->c);
    operand otherwise = values_not_memory(out, node->d);
    operand result = values_result_over(out, node->d);
    unsigned first = a64_fetch_or_zero(out, then, SPARE_A);
    a64_emit(out, a64_select(condition, result.reg, first, a64_fetch_or_zero(out, otherwise, SPARE_B)));
}

static void multiply_wide(generator *out, const ir_node *node, operand a, operand b)
{
    operand distance = values_not_memory(out, node->c);
    operand result = values_result_over(out, node->a);
    EMIT(A64_SMULL, SPARE_A, a.reg, a64_fetch(out, b, SPARE_B));
    apply(out, A64_WIDE | A64_ASR, SPARE_A, SPARE_A, distance);
    if (node->operation == ISA_PRODUCT) {
        host_move(out, result, operand_word(SPARE_A));
        return;
    }
    EMIT(A64_SUBS_SXTW, A64_ZR, SPARE_A, SPARE_A);
    a64_emit(out, a64_set(A64_NE, result.reg));
}

static void apply_to_one(generator *out, const ir_node *node, operand a)
{
    unsigned result = values_result_over(out, node->a).reg;
    if (node->operation == IR_COUNT_DOWN) {
        a64_emit(out, a64_sum(A64_SUBS, result, a.reg, 1));
        a64_emit(out, a64_select(A64_HS, result, result, A64_ZR));
    } else {
        EMIT(A64_CLZ, result, a.reg, 0);
        EMIT(A64_SUB, result, a64_fetch(out, operand_number(32), SPARE_A), result);
    }
}

void host_scalar(generator *out, const ir_node *node)
{
    operand a = values_in_register(out, node->a);
    if (node->operation == IR_COUNT_DOWN || node->operation == ISA_BIT_LENGTH) {
        apply_to_one(out, node, a);
        return;
    }
    operand b = values_not_memory(out, node->b);
    switch (node->operation) {
    case ISA_SELECT: choose(out, node, a, b); break;
    case ISA_PRODUCT:
    case ISA_PRODUCT_OVERFLOWS: multiply_wide(out, node, a, b); break;
    case ISA_ADD_OVERFLOWS:
    case ISA_SUBTRACT_OVERFLOWS:
        apply(out, node->operation == ISA_ADD_OVERFLOWS ? A64_ADDS : A64_SUBS, A64_ZR, a.reg, b);
        a64_emit(out, a64_set(A64_VS, values_result_over(out, node->a).reg));
        break;
    default:
        (node->operation < ISA_EQUAL ? host_compute : host_set_if)(out, node->operation,
                                                                   values_result_over(out, node->a), a, b);
    }
}
