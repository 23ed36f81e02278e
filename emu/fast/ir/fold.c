/* Simplifies primitives as they are applied, so that the general definitions come down to what one packet needs. */
#include "emu/fast/ir/ir.h"

#include <string.h>

static bool is_number(const ir_builder *ir, ir_ref value, uint32_t number)
{
    return ir_is_constant(ir, value) && ir->nodes[value].k == number;
}

static bool is_comparison(unsigned operation)
{
    return operation >= ISA_EQUAL && operation <= ISA_NOT_LESS;
}

/* Each comparison has its opposite beside it. */
static isa_primitive opposite(unsigned comparison)
{
    return (isa_primitive)(ISA_EQUAL + ((comparison - ISA_EQUAL) ^ 1));
}

static bool commutes(isa_primitive primitive)
{
    return primitive == ISA_ADD || (primitive >= ISA_MULTIPLY && primitive <= ISA_XOR) || primitive == ISA_EQUAL ||
           primitive == ISA_UNEQUAL || primitive == ISA_ADD_OVERFLOWS;
}

static ir_ref with_number(ir_builder *ir, isa_primitive primitive, ir_ref a, uint32_t number)
{
    return ir_apply(ir, primitive, a, ir_constant(ir, number), 0);
}

ir_node ir_comparing(ir_builder *ir, unsigned operation, ir_ref test)
{
    ir_node compared = ir->nodes[test];
    if (!is_comparison(compared.operation))
        compared = (ir_node){.operation = ISA_UNEQUAL, .a = test, .b = ir_constant(ir, 0)};
    return (ir_node){.operation = (uint8_t)operation, .n = compared.operation, .a = compared.a, .b = compared.b};
}

/* This and the other folds return 0 if they find nothing simpler. Here a field is taken out and moved up again. */
static ir_ref fold_moved_field(ir_builder *ir, ir_node masked, uint32_t left)
{
    ir_node lowered = ir->nodes[masked.a];
    if (masked.operation != ISA_AND || !ir_is_constant(ir, masked.b) || lowered.operation != ISA_RIGHT ||
        !ir_is_constant(ir, lowered.b))
        return 0;
    uint32_t right = ir->nodes[lowered.b].k;
    uint32_t mask = (ir->nodes[masked.b].k & UINT32_MAX >> right) << left;
    ir_ref moved = left > right ? with_number(ir, ISA_LEFT, lowered.a, left - right)
                                : with_number(ir, ISA_RIGHT, lowered.a, right - left);
    return with_number(ir, ISA_AND, moved, mask);
}

static ir_ref fold_with_number(ir_builder *ir, isa_primitive primitive, ir_ref a, uint32_t number)
{
    ir_node inner = ir->nodes[a];
    bool repeats = inner.operation == primitive && ir_is_constant(ir, inner.b);
    uint32_t earlier = ir->nodes[inner.b].k;
    switch (primitive) {
    case ISA_ADD: return !number ? a : repeats ? with_number(ir, ISA_ADD, inner.a, earlier + number) : 0;
    case ISA_SUBTRACT: return with_number(ir, ISA_ADD, a, -number);
    case ISA_MULTIPLY:
        if (!number)
            return ir_constant(ir, 0);
        return number & (number - 1) ? 0 : with_number(ir, ISA_LEFT, a, (uint32_t)__builtin_ctz(number));
    case ISA_AND:
        if (!(ir->possible[a] & number))
            return ir_constant(ir, 0);
        return !(ir->possible[a] & ~number) ? a : repeats ? with_number(ir, ISA_AND, inner.a, earlier & number) : 0;
    case ISA_OR: return number ? 0 : a;
    case ISA_XOR:
        if (number == 1 && is_comparison(inner.operation))
            return ir_apply(ir, opposite(inner.operation), inner.a, inner.b, 0);
        return !number ? a : repeats ? with_number(ir, ISA_XOR, inner.a, earlier ^ number) : 0;
    case ISA_LEFT:
    case ISA_RIGHT:
    case ISA_SIGNED_RIGHT:
    case ISA_ROTATE:
        if (number > 31)
            return with_number(ir, primitive, a, number & 31);
        if (number && primitive == ISA_LEFT && !repeats)
            return fold_moved_field(ir, inner, number);
        return !number                            ? a
               : repeats && earlier + number < 32 ? with_number(ir, primitive, inner.a, earlier + number)
                                                  : 0;
    case ISA_BELOW:
    case ISA_ADD_OVERFLOWS:
    case ISA_SUBTRACT_OVERFLOWS: return number ? 0 : ir_constant(ir, 0);
    default: return 0;
    }
}

/* The conditions that combine flags are, after a subtraction, one comparison of its operands. */
static ir_ref fold_flags(ir_builder *ir, isa_primitive primitive, ir_ref a, ir_ref b)
{
    ir_node first = ir->nodes[a];
    ir_node second = ir->nodes[b];
    if (primitive == ISA_XOR && second.operation == ISA_SUBTRACT_OVERFLOWS &&
        a == with_number(ir, ISA_LESS, ir_apply(ir, ISA_SUBTRACT, second.a, second.b, 0), 0))
        return ir_apply(ir, ISA_LESS, second.a, second.b, 0);
    if (primitive == ISA_OR && (first.operation == ISA_LESS || first.operation == ISA_BELOW) &&
        b == with_number(ir, ISA_EQUAL, ir_apply(ir, ISA_SUBTRACT, first.a, first.b, 0), 0))
        return ir_apply(ir, opposite(first.operation), first.b, first.a, 0);
    return 0;
}

static ir_ref select_between(ir_builder *ir, ir_ref test, ir_ref then, ir_ref otherwise)
{
    if (ir_is_constant(ir, test) || then == otherwise)
        return ir->nodes[test].k ? then : otherwise;
    ir_node node = ir_comparing(ir, ISA_SELECT, test);
    node.c = then;
    node.d = otherwise;
    return ir_add(ir, node);
}

ir_ref ir_apply(ir_builder *ir, isa_primitive primitive, ir_ref a, ir_ref b, ir_ref c)
{
    if (ir->overflowed)
        return 0;
    if (primitive == ISA_SELECT)
        return select_between(ir, a, b, c);
    if (primitive == ISA_PRODUCT && is_number(ir, c, 0))
        primitive = ISA_MULTIPLY;
    if (primitive < ISA_PRODUCT)
        c = 0;
    if (ir_is_constant(ir, a) && ir_is_constant(ir, b) && (!c || ir_is_constant(ir, c)))
        return ir_constant(ir, isa_evaluate(primitive, ir->nodes[a].k, ir->nodes[b].k, ir->nodes[c].k));
    if (ir_is_constant(ir, a) && commutes(primitive))
        return ir_apply(ir, primitive, b, a, c);

    if (a == b && (primitive == ISA_SUBTRACT || primitive == ISA_XOR || primitive == ISA_SUBTRACT_OVERFLOWS ||
                   primitive == ISA_BELOW))
        return ir_constant(ir, 0);
    if (a == b && (primitive == ISA_AND || primitive == ISA_OR))
        return a;

    const ir_node *second = &ir->nodes[b];
    if (primitive == ISA_SUBTRACT && second->operation == ISA_UNEQUAL && second->a == a && is_number(ir, second->b, 0))
        return ir_add(ir, (ir_node){.operation = IR_COUNT_DOWN, .a = a});
    ir_ref simpler =
        ir_is_constant(ir, b) ? fold_with_number(ir, primitive, a, second->k) : fold_flags(ir, primitive, a, b);
    return simpler ? simpler : ir_add(ir, (ir_node){.operation = (uint8_t)primitive, .a = a, .b = b, .c = c});
}

static bool keeps_every_lane(const ir_builder *ir, ir_ref mask, ir_ref lanes)
{
    if (ir->nodes[mask].operation != IR_CONSTANT_LANES)
        return false;
    isa_vector bits;
    memcpy(&bits, ir->pool + ir->nodes[mask].k, sizeof bits);
    return !(ir->possible[lanes] & ~(bits[0] & bits[1] & bits[2] & bits[3]));
}

/* A product ignores the low halves of its factors, so they need not be cleared. */
static ir_ref with_any_low_halves(ir_builder *ir, ir_ref lanes)
{
    ir_node splat = ir->nodes[lanes];
    ir_node masked = ir->nodes[splat.b];
    if (splat.operation != ISA_LANES_SPLAT || masked.operation != ISA_AND || !is_number(ir, masked.b, 0xffff0000))
        return lanes;
    return ir_apply_lanes(ir, ISA_LANES_SPLAT, 0, masked.a, 0);
}

/* Afterwards, a product's first factor has empty low halves, which suits hosts that multiply pairs of halves. */
static ir_ref multiply_lanes(ir_builder *ir, ir_ref a, ir_ref b)
{
    const uint32_t top = 0xffff0000;
    bool swapped = !(ir->possible[b] & ~top);
    ir_ref tops = ir_apply_lanes(ir, ISA_LANES_AND, swapped ? b : a, ir_constant_lanes(ir, (isa_vector){0} + top), 0);
    return ir_add(ir,
                  (ir_node){.operation = ISA_LANES_PRODUCT, .a = tops, .b = with_any_low_halves(ir, swapped ? a : b)});
}

ir_ref ir_apply_lanes(ir_builder *ir, isa_primitive primitive, ir_ref a, ir_ref b, unsigned n)
{
    bool is_neutral = false;
    switch (primitive) {
    case ISA_LANES_ADD:
    case ISA_LANES_SUBTRACT: is_neutral = !ir->possible[b]; break;
    case ISA_LANES_AND: is_neutral = keeps_every_lane(ir, b, a); break;
    case ISA_LANES_PRODUCT: return multiply_lanes(ir, a, b);
    case ISA_LANES_LEFT:
    case ISA_LANES_SIGNED_RIGHT:
        is_neutral = !n;
        b = 0;
        break;
    case ISA_LANES_OF_BYTES:
    case ISA_LANES_SPLAT: a = 0; break;
    default: break;
    }
    return is_neutral ? a : ir_add(ir, (ir_node){.operation = (uint8_t)primitive, .n = (uint8_t)n, .a = a, .b = b});
}
