/*
 * What the ALU, MUL, RCU and ECU do, and MEM's moves (Architecture manual, pp. 62-145). Each operation is defined here
 * once, in the terms of notation.h, and both engines are compiled from it.
 */
#ifndef ISA_SEMANTICS_H
#define ISA_SEMANTICS_H

#include "isa/hazards.h"
#include "isa/notation.h"

/* An engine gives a source that is no register ISA_ZERO, and an absent dest ISA_SINK. */
ISA_INLINE isa_value isa_source(isa_machine machine, const isa_operand *operand)
{
    return OF(ADD, isa_get(machine, operand->reg), K(operand->value));
}

ISA_INLINE isa_value isa_sign_extend(isa_value value, unsigned bits)
{
    return OF(SIGNED_RIGHT, OF(LEFT, value, K(32 - bits)), K(32 - bits));
}

/* Flags */

ISA_INLINE bool isa_flag_is_set_by_zero(unsigned flag)
{
    return flag == ISA_FLAG_Z || flag == ISA_FLAG_C0Z || flag == ISA_FLAG_C1Z;
}

ISA_INLINE isa_value isa_flag(isa_machine machine, unsigned flag)
{
    isa_value held = isa_get(machine, flag);
    if (flag == ISA_FLAG_N)
        return OF(LESS, held, K(0));
    return isa_flag_is_set_by_zero(flag) ? OF(EQUAL, held, K(0)) : held;
}

static inline isa_value isa_get_cc(isa_machine machine)
{
    isa_value cc = K(0);
    for (unsigned flag = ISA_FLAG_Z; flag <= ISA_FLAG_CF1; flag++)
        cc = OF(OR, cc, OF(LEFT, isa_flag(machine, flag), K(flag - ISA_FLAG_Z)));
    return cc;
}

static inline void isa_put_cc(isa_machine machine, isa_value cc)
{
    for (unsigned flag = ISA_FLAG_Z; flag <= ISA_FLAG_CF1; flag++) {
        isa_value bit = OF(XOR, FIELD(cc, flag - ISA_FLAG_Z, 1), K(isa_flag_is_set_by_zero(flag)));
        isa_put(machine, flag, OF(LEFT, bit, K(flag == ISA_FLAG_N ? 31 : 0)));
    }
}

ISA_INLINE isa_value isa_not(isa_value test)
{
    return OF(XOR, test, K(1));
}

ISA_INLINE isa_value isa_is_less(isa_machine machine)
{
    return OF(XOR, isa_flag(machine, ISA_FLAG_N), isa_flag(machine, ISA_FLAG_V));
}

/* p. 25 */
ISA_INLINE isa_value isa_condition_holds(isa_machine machine, isa_condition condition)
{
    switch (condition) {
    case ISA_IF_EQ: return isa_flag(machine, ISA_FLAG_Z);
    case ISA_IF_NE: return isa_not(isa_flag(machine, ISA_FLAG_Z));
    case ISA_IF_LT: return isa_is_less(machine);
    case ISA_IF_GE: return isa_not(isa_is_less(machine));
    case ISA_IF_LE: return OF(OR, isa_is_less(machine), isa_flag(machine, ISA_FLAG_Z));
    case ISA_IF_GT: return isa_not(OF(OR, isa_is_less(machine), isa_flag(machine, ISA_FLAG_Z)));
    case ISA_IF_LS: return OF(OR, isa_flag(machine, ISA_FLAG_C), isa_flag(machine, ISA_FLAG_Z));
    case ISA_IF_HI: return isa_not(OF(OR, isa_flag(machine, ISA_FLAG_C), isa_flag(machine, ISA_FLAG_Z)));
    case ISA_IF_C0EQ: return isa_flag(machine, ISA_FLAG_C0Z);
    case ISA_IF_C0NE: return isa_not(isa_flag(machine, ISA_FLAG_C0Z));
    case ISA_IF_C1EQ: return isa_flag(machine, ISA_FLAG_C1Z);
    case ISA_IF_C1NE: return isa_not(isa_flag(machine, ISA_FLAG_C1Z));
    case ISA_IF_CS: return isa_flag(machine, ISA_FLAG_C);
    case ISA_IF_CC: return isa_not(isa_flag(machine, ISA_FLAG_C));
    case ISA_IF_VS: return isa_flag(machine, ISA_FLAG_V);
    case ISA_IF_VC: return isa_not(isa_flag(machine, ISA_FLAG_V));
    case ISA_IF_MVS: return isa_flag(machine, ISA_FLAG_MV);
    case ISA_IF_MVC: return isa_not(isa_flag(machine, ISA_FLAG_MV));
    case ISA_IF_MI: return isa_flag(machine, ISA_FLAG_N);
    case ISA_IF_PL: return isa_not(isa_flag(machine, ISA_FLAG_N));
    case ISA_IF_MODMI: return isa_flag(machine, ISA_FLAG_MODMI);
    case ISA_IF_MODPL: return isa_not(isa_flag(machine, ISA_FLAG_MODMI));
    case ISA_IF_MODGE: return isa_flag(machine, ISA_FLAG_MODGE);
    case ISA_IF_MODLT: return isa_not(isa_flag(machine, ISA_FLAG_MODGE));
    case ISA_IF_CF0HI: return isa_flag(machine, ISA_FLAG_CF0);
    case ISA_IF_CF0LO: return isa_not(isa_flag(machine, ISA_FLAG_CF0));
    case ISA_IF_CF1HI: return isa_flag(machine, ISA_FLAG_CF1);
    case ISA_IF_CF1LO: return isa_not(isa_flag(machine, ISA_FLAG_CF1));
    default: return K(1);
    }
}

/* ALU */

/* All that a scalar operation reads, so that an engine can let its results land at once. */
typedef struct {
    isa_value a, b, shift, carry, zero;
} isa_alu_inputs;

ISA_INLINE isa_alu_inputs isa_get_alu_inputs(isa_machine machine, const isa_instruction *instruction)
{
    return (isa_alu_inputs){isa_source(machine, &instruction->a), isa_source(machine, &instruction->b),
                            isa_source(machine, &instruction->shift), isa_get(machine, ISA_FLAG_C),
                            isa_get(machine, ISA_FLAG_Z)};
}

/* The shifter takes six bits: right by up to 31, or left by up to 32. */
ISA_INLINE isa_value isa_shift(isa_primitive right, isa_value value, isa_value shift)
{
    isa_value left = OF(LEFT, OF(LEFT, value, OF(XOR, shift, K(31))), K(1));
    return SELECT(OF(AND, shift, K(32)), left, isa_apply(right, value, shift, K(0)));
}

ISA_INLINE void isa_put_with_sign(isa_machine machine, unsigned dest, isa_value value)
{
    isa_put(machine, dest, value);
    isa_put(machine, ISA_FLAG_Z, value);
    isa_put(machine, ISA_FLAG_N, value);
}

ISA_INLINE void isa_put_logic(isa_machine machine, unsigned dest, isa_value value)
{
    isa_put_with_sign(machine, dest, value);
    isa_put(machine, ISA_FLAG_V, K(0));
}

ISA_INLINE void isa_put_arithmetic(isa_machine machine, unsigned dest, isa_value value, isa_value carry,
                                   isa_value overflow)
{
    isa_put_with_sign(machine, dest, value);
    isa_put(machine, ISA_FLAG_C, carry);
    isa_put(machine, ISA_FLAG_V, overflow);
}

typedef struct {
    isa_value value, carry, overflow;
} isa_sum;

ISA_INLINE isa_sum isa_sum_of(isa_value b, bool subtract, isa_value a)
{
    if (subtract)
        return (isa_sum){OF(SUBTRACT, b, a), OF(BELOW, b, a), OF(SUBTRACT_OVERFLOWS, b, a)};
    isa_value sum = OF(ADD, b, a);
    return (isa_sum){sum, OF(BELOW, sum, a), OF(ADD_OVERFLOWS, b, a)};
}

ISA_INLINE void isa_put_sum(isa_machine machine, unsigned dest, isa_alu_inputs in, bool subtract)
{
    isa_sum sum = isa_sum_of(in.b, subtract, isa_shift(ISA_SIGNED_RIGHT, in.a, in.shift));
    isa_put_arithmetic(machine, dest, sum.value, sum.carry, sum.overflow);
}

/* The forms with carry can only clear z, so that it covers every word of a wide result. */
ISA_INLINE void isa_put_wide_sum(isa_machine machine, unsigned dest, isa_alu_inputs in, bool subtract)
{
    isa_sum first = isa_sum_of(in.b, subtract, isa_shift(ISA_SIGNED_RIGHT, in.a, in.shift));
    isa_sum sum = isa_sum_of(first.value, subtract, in.carry);
    isa_put_arithmetic(machine, dest, sum.value, OF(OR, first.carry, sum.carry), OF(XOR, first.overflow, sum.overflow));
    isa_put(machine, ISA_FLAG_Z, OF(OR, sum.value, in.zero));
}

/* Carry is the source's end bit, whatever the distance. */
ISA_INLINE void isa_put_shifted(isa_machine machine, unsigned dest, isa_primitive right, isa_alu_inputs in)
{
    isa_value carry = SELECT(OF(AND, in.shift, K(32)), OF(RIGHT, in.a, K(31)), OF(AND, in.a, K(1)));
    isa_put_arithmetic(machine, dest, isa_shift(right, in.a, in.shift), carry, K(0));
}

ISA_INLINE isa_value isa_saturate(isa_value value, isa_value bits)
{
    isa_value high = OF(RIGHT, K(INT32_MAX), OF(SUBTRACT, K(0), bits));
    isa_value low = OF(XOR, high, K(UINT32_MAX));
    return SELECT(OF(LESS, high, value), high, SELECT(OF(LESS, value, low), low, value));
}

ISA_INLINE void isa_run_scalar_alu(isa_machine machine, const isa_instruction *instruction, isa_alu_inputs in)
{
    unsigned dest = instruction->dest.reg;
    isa_value value;
    switch (instruction->operation) {
    case ISA_OP_ADD: isa_put_sum(machine, dest, in, false); break;
    case ISA_OP_SUB: isa_put_sum(machine, dest, in, true); break;
    case ISA_OP_ADDWC: isa_put_wide_sum(machine, dest, in, false); break;
    case ISA_OP_SUBWC: isa_put_wide_sum(machine, dest, in, true); break;
    case ISA_OP_AND: isa_put_logic(machine, dest, OF(AND, in.b, isa_shift(ISA_RIGHT, in.a, in.shift))); break;
    case ISA_OP_OR: isa_put_logic(machine, dest, OF(OR, in.b, isa_shift(ISA_RIGHT, in.a, in.shift))); break;
    case ISA_OP_EOR: isa_put_logic(machine, dest, OF(XOR, in.b, isa_shift(ISA_RIGHT, in.a, in.shift))); break;
    case ISA_OP_AND_ROTATE: isa_put_logic(machine, dest, OF(AND, in.b, OF(ROTATE, in.a, in.shift))); break;
    case ISA_OP_OR_ROTATE: isa_put_logic(machine, dest, OF(OR, in.b, OF(ROTATE, in.a, in.shift))); break;
    case ISA_OP_EOR_ROTATE: isa_put_logic(machine, dest, OF(XOR, in.b, OF(ROTATE, in.a, in.shift))); break;
    case ISA_OP_AS: isa_put_shifted(machine, dest, ISA_SIGNED_RIGHT, in); break;
    case ISA_OP_LS: isa_put_shifted(machine, dest, ISA_RIGHT, in); break;
    case ISA_OP_ASL: isa_put_arithmetic(machine, dest, OF(LEFT, in.a, in.shift), OF(RIGHT, in.a, K(31)), K(0)); break;
    case ISA_OP_ABS:
        value = SELECT(OF(LESS, in.a, K(0)), OF(SUBTRACT, K(0), in.a), in.a);
        isa_put_arithmetic(machine, dest, value, OF(RIGHT, in.a, K(31)), OF(RIGHT, value, K(31)));
        break;
    case ISA_OP_BITS:
        value = OF(RIGHT, K(UINT32_MAX), OF(XOR, in.a, K(31)));
        isa_put_with_sign(machine, dest, OF(AND, OF(RIGHT, in.b, in.shift), value));
        break;
    case ISA_OP_BTST: /* the silicon leaves n clear for bit 31 too, unlike p. 81 */
        isa_put(machine, ISA_FLAG_Z, OF(AND, in.b, OF(LEFT, K(1), in.a)));
        isa_put(machine, ISA_FLAG_N, K(0));
        isa_put(machine, ISA_FLAG_V, K(0));
        break;
    case ISA_OP_MSB:
        value = OF(BIT_LENGTH, OF(XOR, in.a, OF(SIGNED_RIGHT, in.a, K(31))), K(0));
        isa_put(machine, dest, value);
        isa_put(machine, ISA_FLAG_Z, value);
        break;
    default: isa_put_with_sign(machine, dest, isa_saturate(in.b, in.a));
    }
}

/* The ALU operations with more than one result. A small vector's lanes are the top halves of its registers. */
static inline void isa_run_wide_alu(isa_machine machine, const isa_instruction *instruction)
{
    unsigned dest = instruction->dest.reg;
    unsigned count = instruction->dest.lanes;
    if (instruction->operation == ISA_OP_BUTT) {
        isa_alu_inputs in = isa_get_alu_inputs(machine, instruction);
        isa_put_sum(machine, dest, in, false);
        isa_put(machine, dest + 1, OF(SUBTRACT, in.b, in.a));
        return;
    }
    isa_lanes top_halves = SPREAD(SPLAT, K(0xffff0000));
    isa_lanes a = EACH(AND, isa_get_lanes(machine, instruction->a.reg, count), top_halves);
    isa_lanes b = EACH(AND, isa_get_lanes(machine, instruction->b.reg, count), top_halves);
    isa_put_lanes(machine, dest, count,
                  instruction->operation == ISA_OP_SUB_SV ? EACH(SUBTRACT, b, a) : EACH(ADD, b, a));
}

/* MUL */

/* The shift has seven bits. mv is undefined for a left shift (p. 112); here it tells of the product before that. */
static inline void isa_put_product(isa_machine machine, unsigned dest, isa_value a, isa_value b, isa_value shift)
{
    isa_value leftwards = OF(AND, shift, K(64));
    isa_value right = SELECT(leftwards, K(0), OF(AND, shift, K(63)));
    isa_value product = isa_apply(ISA_PRODUCT, a, b, right);
    /* A shift to the left is a factor, which products with the same shift can share. */
    isa_value factor = OF(LEFT, FIELD(shift, 4, 2), OF(XOR, shift, K(31)));
    isa_put(machine, dest, OF(MULTIPLY, product, SELECT(leftwards, factor, K(1))));
    isa_put(machine, ISA_FLAG_MV, isa_apply(ISA_PRODUCT_OVERFLOWS, a, b, right));
}

/* For mul_sv, mul_p and dotp. ru and rv give the top 14 bits of their fraction, as a 2.14 number. */
static inline isa_lanes isa_small_products(isa_machine machine, const isa_instruction *instruction, unsigned count)
{
    static const uint8_t left_by_svshift[4] = {16, 8, 0, 2}; /* p. 52 */
    const isa_operand *a = &instruction->a;
    const isa_operand *shift = &instruction->shift;
    isa_lanes factors;
    if (a->lanes > 1) {
        factors = isa_get_lanes(machine, a->reg, count);
    } else if (a->reg == ISA_RU || a->reg == ISA_RV) {
        unsigned mipmap = isa_get_mode(machine, ISA_UVCTL, 7 << 24) >> 24;
        factors = SPREAD(SPLAT, OF(LEFT, FIELD(isa_get(machine, a->reg), 2 + mipmap, 0x3fff), K(16)));
    } else {
        factors = SPREAD(SPLAT, isa_get(machine, a->reg));
    }
    isa_lanes products = EACH(PRODUCT, factors, isa_get_lanes(machine, instruction->b.reg, count));
    return EACH_SHIFTED(LEFT, products, left_by_svshift[(isa_get_mode(machine, shift->reg, 3) + shift->value) & 3]);
}

static inline void isa_run_mul(isa_machine machine, const isa_instruction *instruction)
{
    unsigned dest = instruction->dest.reg;
    unsigned count = instruction->dest.lanes;
    if (instruction->operation == ISA_OP_MUL_SV) {
        isa_put_lanes(machine, dest, count, isa_small_products(machine, instruction, count));
    } else if (instruction->operation == ISA_OP_DOTP) {
        isa_put(machine, dest, GATHER(SUM, isa_small_products(machine, instruction, 4)));
    } else {
        isa_value a = isa_source(machine, &instruction->a);
        isa_value b = isa_source(machine, &instruction->b);
        if (instruction->operation == ISA_OP_MUL)
            isa_put_product(machine, dest, a, b, isa_source(machine, &instruction->shift));
        else
            isa_put(machine, dest, instruction->operation == ISA_OP_ADDM ? OF(ADD, b, a) : OF(SUBTRACT, b, a));
    }
}

/* RCU */

static inline void isa_run_rcu(isa_machine machine, const isa_instruction *instruction)
{
    unsigned dest = instruction->dest.reg;
    isa_value a = isa_source(machine, &instruction->a);
    if (instruction->operation == ISA_OP_ADDR || instruction->operation == ISA_OP_MVR) {
        isa_put(machine, dest, instruction->operation == ISA_OP_ADDR ? OF(ADD, isa_get(machine, dest), a) : a);
        return;
    }
    /* modulo and range. The low half of xyrange and uvrange is for ry and rv. */
    bool is_second = instruction->a.reg == ISA_RY || instruction->a.reg == ISA_RV;
    isa_value range = OF(AND, OF(LEFT, isa_source(machine, &instruction->b), K(is_second ? 16 : 0)), K(0x03ff0000));
    isa_value below = OF(LESS, a, K(0));
    isa_value above = OF(NOT_LESS, a, range);
    isa_put(machine, dest, SELECT(below, OF(ADD, a, range), SELECT(above, OF(SUBTRACT, a, range), a)));
    isa_put(machine, ISA_FLAG_MODMI, below);
    isa_put(machine, ISA_FLAG_MODGE, above);
}

ISA_INLINE void isa_put_counter(isa_machine machine, unsigned counter, isa_value count)
{
    isa_put(machine, ISA_RC0 + counter, count);
    isa_put(machine, ISA_FLAG_C0Z + counter, count);
}

/* A counter stops at 0. */
static inline void isa_run_dec(isa_machine machine, const isa_packet *packet)
{
    for (unsigned counter = 0; counter < 2; counter++) {
        if (packet->dec[counter]) {
            isa_value count = isa_get(machine, ISA_RC0 + counter);
            isa_put_counter(machine, counter, OF(SUBTRACT, count, OF(UNEQUAL, count, K(0))));
        }
    }
}

/* ECU */

ISA_INLINE isa_value isa_jump_target(isa_machine machine, const isa_instruction *jump, uint32_t pc)
{
    return OF(ADD, OF(AND, isa_source(machine, &jump->a), K(~1U)), K(isa_jump_origin(jump, pc)));
}

/* Whether a jump closes a loop. Calls and returns do not. */
ISA_INLINE isa_value isa_jumps_back(const isa_instruction *jump, uint32_t pc, isa_value target)
{
    return jump->operation == ISA_OP_BRA || jump->operation == ISA_OP_JMP ? OF(NOT_BELOW, K(pc), target) : K(0);
}

/* MEM's moves */

static inline isa_value isa_mirror(isa_value value)
{
    static const uint32_t halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff};
    for (unsigned i = 0; i < 4; i++)
        value = OF(OR, FIELD(value, 1U << i, halves[i]), OF(LEFT, OF(AND, value, K(halves[i])), K(1U << i)));
    return OF(ROTATE, value, K(16));
}

ISA_INLINE void isa_run_move(isa_machine machine, const isa_instruction *instruction)
{
    unsigned dest = instruction->dest.reg;
    if (instruction->operation == ISA_OP_MV_V)
        isa_put_lanes(machine, dest, 4, isa_get_lanes(machine, instruction->a.reg, 4));
    else if (instruction->operation == ISA_OP_MIRROR)
        isa_put(machine, dest, isa_mirror(isa_source(machine, &instruction->a)));
    else
        isa_put(machine, dest, isa_source(machine, &instruction->a));
}

/* A store to a register that instructions also name or imply, and which keeps only `bits`. */
static inline void isa_put_control(isa_machine machine, unsigned reg, uint32_t bits, isa_value value)
{
    if (reg == ISA_RC0 || reg == ISA_RC1)
        isa_put_counter(machine, reg - ISA_RC0, OF(AND, value, K(bits)));
    else
        isa_put(machine, reg, reg == ISA_ACSHIFT ? isa_sign_extend(value, 7) : OF(AND, value, K(bits)));
}

#endif
