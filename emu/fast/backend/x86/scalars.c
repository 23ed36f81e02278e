/* Arithmetic and comparisons, and the code of the scalar primitives. */
#include "emu/fast/backend/x86/encoder.h"

/* Each is in the order of the comparisons. */
#define BY_COMPARISON(stem)                                                                                            \
    {                                                                                                                  \
        ZYDIS_MNEMONIC_##stem##Z, ZYDIS_MNEMONIC_##stem##NZ, ZYDIS_MNEMONIC_##stem##B, ZYDIS_MNEMONIC_##stem##NB,      \
            ZYDIS_MNEMONIC_##stem##L, ZYDIS_MNEMONIC_##stem##NL, ZYDIS_MNEMONIC_##stem##NBE, ZYDIS_MNEMONIC_##stem##NZ \
    }
static const ZydisMnemonic SETS[] = BY_COMPARISON(SET);
static const ZydisMnemonic MOVES[] = BY_COMPARISON(CMOV);
static const ZydisMnemonic JUMPS[] = BY_COMPARISON(J);

static const ZydisMnemonic IN_PLACE[] = {
    [ISA_ADD] = ZYDIS_MNEMONIC_ADD,    [ISA_SUBTRACT] = ZYDIS_MNEMONIC_SUB, [ISA_MULTIPLY] = ZYDIS_MNEMONIC_IMUL,
    [ISA_AND] = ZYDIS_MNEMONIC_AND,    [ISA_OR] = ZYDIS_MNEMONIC_OR,        [ISA_XOR] = ZYDIS_MNEMONIC_XOR,
    [ISA_LEFT] = ZYDIS_MNEMONIC_SHL,   [ISA_RIGHT] = ZYDIS_MNEMONIC_SHR,    [ISA_SIGNED_RIGHT] = ZYDIS_MNEMONIC_SAR,
    [ISA_ROTATE] = ZYDIS_MNEMONIC_ROR,
};
static const ZydisMnemonic BY_REGISTER[] = {
    [ISA_LEFT] = ZYDIS_MNEMONIC_SHLX, [ISA_RIGHT] = ZYDIS_MNEMONIC_SHRX, [ISA_SIGNED_RIGHT] = ZYDIS_MNEMONIC_SARX};

static operand sum_of(operand a, operand b)
{
    operand sum = operand_memory(8, a.reg, b.value);
    return b.kind == OPERAND_GENERAL ? operand_indexed(sum, b, 1) : sum;
}

void host_compute(generator *out, unsigned operation, operand to, operand a, operand b)
{
    bool is_in_place = operands_are_same(to, a);
    if (operation == HOST_AND_NOT) {
        EMIT(ANDN, to, b, a);
    } else if (operation >= ISA_LEFT && b.kind != OPERAND_NUMBER) {
        EMIT_AS(BY_REGISTER[operation], to, a, b);
    } else if (operation == ISA_MULTIPLY && b.kind == OPERAND_NUMBER) {
        EMIT(IMUL, to, a, b);
    } else if (operation == ISA_ADD && !is_in_place && a.kind == OPERAND_GENERAL && !operand_is_memory(b)) {
        EMIT(LEA, to, sum_of(a, b));
    } else {
        if (!is_in_place)
            EMIT(MOV, to, a);
        EMIT_AS(IN_PLACE[operation], to, b);
    }
}

static void compare(generator *out, unsigned comparison, operand a, operand b)
{
    if (comparison == HOST_ANY_BITS && operand_is_memory(b))
        EMIT(TEST, b, a);
    else if (comparison == HOST_ANY_BITS)
        EMIT(TEST, a, b);
    else if (a.kind == OPERAND_GENERAL && b.kind == OPERAND_NUMBER && !b.value)
        EMIT(TEST, a, a);
    else
        EMIT(CMP, a, b);
}

static void compare_values(generator *out, const ir_node *node)
{
    operand a = values_not_number(out, node->a);
    compare(out, ISA_EQUAL, a,
            a.kind == OPERAND_MEMORY ? values_not_memory(out, node->b) : values_anywhere(out, node->b));
}

static uint32_t leap(generator *out, unsigned comparison)
{
    EMIT_AS(JUMPS[comparison - ISA_EQUAL], operand_target(0));
    return out->length;
}

uint32_t host_leap_if(generator *out, unsigned comparison, operand a, operand b)
{
    compare(out, comparison, a, b);
    return leap(out, comparison);
}

uint32_t host_leap_on(generator *out, const ir_node *node)
{
    compare_values(out, node);
    return leap(out, node->n);
}

void host_set_if(generator *out, unsigned comparison, operand to, operand a, operand b)
{
    compare(out, comparison, a, b);
    EMIT_AS(SETS[comparison - ISA_EQUAL], operand_sized(to, 1));
    EMIT(MOVZX, to, operand_sized(to, 1));
}

static void give_flag(generator *out, ZydisMnemonic set)
{
    out->pinned = 0;
    EMIT_AS(set, operand_sized(EAX, 1));
    EMIT(MOVZX, values_result(out), operand_sized(EAX, 1));
}

static void combine(generator *out, const ir_node *node)
{
    bool is_swapped = node->operation != ISA_SUBTRACT && out->last_use[node->a] > out->at &&
                      out->last_use[node->b] == out->at && values_anywhere(out, node->b).kind == OPERAND_GENERAL;
    operand second = values_anywhere(out, is_swapped ? node->a : node->b);
    EMIT_AS(IN_PLACE[node->operation], values_result_from(out, is_swapped ? node->b : node->a), second);
}

static void add(generator *out, const ir_node *node)
{
    operand a = values_anywhere(out, node->a);
    operand b = values_anywhere(out, node->b);
    if (a.kind != OPERAND_GENERAL || b.kind == OPERAND_MEMORY)
        combine(out, node);
    else
        EMIT(LEA, values_result_over(out, node->a), sum_of(a, b));
}

static void multiply(generator *out, const ir_node *node)
{
    operand b = values_anywhere(out, node->b);
    if (b.kind != OPERAND_NUMBER) {
        combine(out, node);
        return;
    }
    operand a = values_not_number(out, node->a);
    EMIT(IMUL, values_result_over(out, node->a), a, b);
}

static void shift(generator *out, const ir_node *node)
{
    operand distance = values_not_memory(out, node->b);
    if (distance.kind == OPERAND_NUMBER) {
        EMIT_AS(IN_PLACE[node->operation], values_result_from(out, node->a), distance);
    } else if (node->operation == ISA_ROTATE) {
        EMIT(MOV, ECX, distance);
        EMIT(ROR, values_result_from(out, node->a), operand_sized(ECX, 1));
    } else {
        operand a = values_not_number(out, node->a);
        EMIT_AS(BY_REGISTER[node->operation], values_result_over(out, node->a), a, distance);
    }
}

/* Loads and spills are moves, which leave the host's flags alone. */
static void choose(generator *out, const ir_node *node)
{
    compare_values(out, node);
    out->pinned = 0;
    operand then = values_not_number(out, node->c);
    EMIT_AS(MOVES[node->n - ISA_EQUAL], values_result_from(out, node->d), then);
}

static void widen(generator *out, unsigned reg, ir_ref value)
{
    operand from = values_anywhere(out, value);
    EMIT_AS(from.kind == OPERAND_NUMBER ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVSXD, operand_wide(reg), from);
}

static void multiply_wide(generator *out, const ir_node *node)
{
    operand distance = values_not_memory(out, node->c);
    widen(out, RAX, node->a);
    widen(out, RCX, node->b);
    EMIT(IMUL, operand_wide(RAX), operand_wide(RCX));
    if (distance.kind != OPERAND_NUMBER)
        EMIT(SARX, operand_wide(RAX), operand_wide(RAX), operand_sized(distance, 8));
    else if (distance.value & 63)
        EMIT(SAR, operand_wide(RAX), operand_number((uint32_t)distance.value & 63));
    if (node->operation == ISA_PRODUCT) {
        out->pinned = 0;
        EMIT(MOV, values_result(out), EAX);
        return;
    }
    EMIT(MOVSXD, operand_wide(RCX), EAX);
    EMIT(CMP, operand_wide(RAX), operand_wide(RCX));
    give_flag(out, ZYDIS_MNEMONIC_SETNZ);
}

void host_scalar(generator *out, const ir_node *node)
{
    operand result;
    switch (node->operation) {
    case ISA_ADD: add(out, node); break;
    case ISA_MULTIPLY: multiply(out, node); break;
    case ISA_SUBTRACT:
    case ISA_AND:
    case ISA_OR:
    case ISA_XOR: combine(out, node); break;
    case ISA_LEFT:
    case ISA_RIGHT:
    case ISA_SIGNED_RIGHT:
    case ISA_ROTATE: shift(out, node); break;
    case ISA_ADD_OVERFLOWS:
    case ISA_SUBTRACT_OVERFLOWS:
        EMIT(MOV, EAX, values_anywhere(out, node->a));
        EMIT_AS(node->operation == ISA_ADD_OVERFLOWS ? ZYDIS_MNEMONIC_ADD : ZYDIS_MNEMONIC_SUB, EAX,
                values_anywhere(out, node->b));
        give_flag(out, ZYDIS_MNEMONIC_SETO);
        break;
    case ISA_SELECT: choose(out, node); break;
    case ISA_BIT_LENGTH:
        EMIT(LZCNT, EAX, values_not_number(out, node->a));
        EMIT(NEG, EAX);
        EMIT(LEA, values_result_over(out, node->a), operand_memory(8, RAX, 32));
        break;
    case ISA_PRODUCT:
    case ISA_PRODUCT_OVERFLOWS: multiply_wide(out, node); break;
    case IR_COUNT_DOWN:
        result = values_result_from(out, node->a);
        EMIT(CMP, result, operand_number(1));
        EMIT(ADC, result, operand_number(UINT32_MAX));
        break;
    default: compare_values(out, node); give_flag(out, SETS[node->operation - ISA_EQUAL]);
    }
}
