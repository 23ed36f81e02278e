/* The code of everything that has four lanes, in NEON. Lane 0 is the lowest of a host vector. */
#include "emu/fast/backend/aarch64/emit.h"

static void widen_bytes(generator *out, unsigned lanes)
{
    EMIT(A64_UXTL_8H, lanes, lanes, 0);
    EMIT(A64_UXTL_4S, lanes, lanes, 0);
}

void host_load_lanes(generator *out, operand to, operand memory)
{
    host_move(out, to, memory);
    if (memory.bytes == 4) {
        widen_bytes(out, to.reg);
    } else if (memory.bytes == 8) {
        EMIT(A64_REV16_8B, to.reg, to.reg, 0);
        EMIT(A64_SHLL_4S, to.reg, to.reg, 0);
    } else {
        EMIT(A64_REV32_16B, to.reg, to.reg, 0);
    }
}

void host_store_lanes(generator *out, operand memory, operand from)
{
    if (memory.bytes == 8) {
        EMIT(A64_SHRN_4H, SPARE_LANES_A, from.reg, 0);
        EMIT(A64_REV16_8B, SPARE_LANES_A, SPARE_LANES_A, 0);
    } else {
        EMIT(A64_REV32_16B, SPARE_LANES_A, from.reg, 0);
    }
    host_move(out, memory, operand_vector(SPARE_LANES_A));
}

static void combine(generator *out, const ir_node *node, uint32_t operation)
{
    unsigned a = values_in_register(out, node->a).reg;
    unsigned b = values_in_register(out, node->b).reg;
    unsigned result = values_result_over(out, node->a).reg;
    if (node->operation == ISA_LANES_PRODUCT) {
        a64_emit(out, a64_lanes_signed_right(SPARE_LANES_A, a, 16));
        a64_emit(out, a64_lanes_signed_right(SPARE_LANES_B, b, 16));
        a = SPARE_LANES_A;
        b = SPARE_LANES_B;
    }
    EMIT(operation, result, a, b);
}

/* Shifts by 0 have been folded away. */
static void shift(generator *out, const ir_node *node)
{
    unsigned a = values_in_register(out, node->a).reg;
    unsigned result = values_result_over(out, node->a).reg;
    a64_emit(out, (node->operation == ISA_LANES_LEFT ? a64_lanes_left : a64_lanes_signed_right)(result, a, node->n));
}

static void take_scalar(generator *out, const ir_node *node)
{
    operand scalar = values_not_memory(out, node->b);
    unsigned result = (node->operation == ISA_LANES_INSERT ? values_result_from(out, node->a) : values_result(out)).reg;
    unsigned b = a64_fetch_or_zero(out, scalar, SPARE_B);
    if (node->operation == ISA_LANES_INSERT) {
        a64_emit(out, a64_lane(A64_INS_FROM_W, result, b, node->n));
    } else if (node->operation == ISA_LANES_SPLAT) {
        EMIT(A64_DUP_4S, result, b, 0);
    } else {
        EMIT(A64_REV, SPARE_B, b, 0);
        EMIT(A64_FMOV_TO_S, result, SPARE_B, 0);
        widen_bytes(out, result);
    }
}

static void reduce(generator *out, const ir_node *node)
{
    unsigned a = values_in_register(out, node->a).reg;
    unsigned result = values_result(out).reg;
    if (node->operation == ISA_LANES_EXTRACT) {
        a64_emit(out, a64_lane(A64_UMOV, result, a, node->n));
    } else if (node->operation == ISA_LANES_SUM) {
        EMIT(A64_ADDV_4S, SPARE_LANES_A, a, 0);
        a64_emit(out, a64_lane(A64_UMOV, result, SPARE_LANES_A, 0));
    } else {
        EMIT(A64_SQXTUN_4H, SPARE_LANES_A, a, 0);
        EMIT(A64_UQXTN_8B, SPARE_LANES_A, SPARE_LANES_A, 0);
        a64_emit(out, a64_lane(A64_UMOV, result, SPARE_LANES_A, 0));
        EMIT(A64_REV, result, result, 0);
    }
}

void host_lanes(generator *out, const ir_node *node)
{
    switch (node->operation) {
    case ISA_LANES_ADD: combine(out, node, A64_ADD_4S); break;
    case ISA_LANES_SUBTRACT: combine(out, node, A64_SUB_4S); break;
    case ISA_LANES_AND: combine(out, node, A64_AND_16B); break;
    case ISA_LANES_PRODUCT: combine(out, node, A64_MUL_4S); break;
    case ISA_LANES_LEFT:
    case ISA_LANES_SIGNED_RIGHT: shift(out, node); break;
    case ISA_LANES_INSERT:
    case ISA_LANES_SPLAT:
    case ISA_LANES_OF_BYTES: take_scalar(out, node); break;
    default: reduce(out, node);
    }
}
