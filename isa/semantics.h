/*
 * What the ALU, MUL, RCU and ECU operations compute (Architecture manual, pp. 62-145). Each is defined once, as a
 * pure function of operand values without loops or memory, so that an engine may call it or translate it.
 */
#ifndef ISA_SEMANTICS_H
#define ISA_SEMANTICS_H

#include "isa/instruction.h"

typedef struct {
    uint32_t value;
    uint32_t flags;   /* the new values of... */
    uint32_t changed; /* ...these bits of cc */
} isa_result;

static inline int32_t isa_sign_extend(uint32_t value, unsigned bits)
{
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

static inline uint32_t isa_flag_if(bool condition, uint32_t flag)
{
    return condition ? flag : 0;
}

static inline uint32_t isa_zero_and_sign(uint32_t value)
{
    return isa_flag_if(value == 0, ISA_Z) | isa_flag_if(value >> 31, ISA_N);
}

/* The shifter takes six bits: right by up to 31, or left by up to 32. */
static inline uint32_t isa_shift_logical(uint32_t value, uint32_t shift)
{
    return (uint32_t)(((uint64_t)value << 32) >> ((shift + 32) & 63));
}

static inline uint32_t isa_shift_arithmetic(uint32_t value, uint32_t shift)
{
    return (uint32_t)((int64_t)((uint64_t)value << 32) >> ((shift + 32) & 63));
}

static inline uint32_t isa_rotate(uint32_t value, uint32_t shift)
{
    return value >> (shift & 31) | value << (-shift & 31);
}

static inline isa_result isa_add(uint32_t a, uint32_t b, uint32_t carry)
{
    uint64_t wide = (uint64_t)b + a + carry;
    uint32_t sum = (uint32_t)wide;
    uint32_t flags = isa_flag_if(wide >> 32, ISA_C) | isa_flag_if(((a ^ sum) & (b ^ sum)) >> 31, ISA_V);
    return (isa_result){sum, flags | isa_zero_and_sign(sum), ISA_Z | ISA_C | ISA_V | ISA_N};
}

static inline isa_result isa_subtract(uint32_t a, uint32_t b, uint32_t borrow)
{
    uint64_t wide = (uint64_t)b - a - borrow;
    uint32_t difference = (uint32_t)wide;
    uint32_t flags = isa_flag_if(wide >> 63, ISA_C) | isa_flag_if(((a ^ b) & (b ^ difference)) >> 31, ISA_V);
    return (isa_result){difference, flags | isa_zero_and_sign(difference), ISA_Z | ISA_C | ISA_V | ISA_N};
}

/* The forms with carry can only clear z, so that it covers every long of a wide result. */
static inline isa_result isa_continue_wide(isa_result result, uint32_t cc)
{
    result.flags &= cc | ~(uint32_t)ISA_Z;
    return result;
}

static inline isa_result isa_logic(uint32_t value)
{
    return (isa_result){value, isa_zero_and_sign(value), ISA_Z | ISA_V | ISA_N};
}

/* Carry is the source's end bit, whatever the distance. */
static inline isa_result isa_shifted(uint32_t value, uint32_t source, bool leftwards)
{
    uint32_t carry = isa_flag_if(leftwards ? source >> 31 : source & 1, ISA_C);
    return (isa_result){value, isa_zero_and_sign(value) | carry, ISA_Z | ISA_C | ISA_V | ISA_N};
}

static inline isa_result isa_abs(uint32_t a)
{
    uint32_t value = a >> 31 ? -a : a;
    uint32_t flags = isa_zero_and_sign(value) | isa_flag_if(a >> 31, ISA_C) | isa_flag_if(value >> 31, ISA_V);
    return (isa_result){value, flags, ISA_Z | ISA_C | ISA_V | ISA_N};
}

static inline isa_result isa_bits(uint32_t top, uint32_t source, uint32_t shift)
{
    uint32_t value = (source >> (shift & 31)) & (UINT32_MAX >> (31 - (top & 31)));
    return (isa_result){value, isa_zero_and_sign(value), ISA_Z | ISA_N};
}

/* The silicon leaves n clear for bit 31 too, unlike p. 81. */
static inline isa_result isa_bit_test(uint32_t bit, uint32_t source)
{
    return (isa_result){0, isa_flag_if(!(source >> (bit & 31) & 1), ISA_Z), ISA_Z | ISA_V | ISA_N};
}

static inline isa_result isa_significant_bits(uint32_t a)
{
    uint32_t magnitude = a >> 31 ? ~a : a;
    uint32_t value = magnitude ? 32 - (uint32_t)__builtin_clz(magnitude) : 0;
    return (isa_result){value, isa_flag_if(value == 0, ISA_Z), ISA_Z};
}

static inline int32_t isa_clamp(int32_t value, int32_t low, int32_t high)
{
    int32_t raised = value < low ? low : value;
    return raised > high ? high : raised;
}

static inline isa_result isa_saturate(uint32_t bits, uint32_t source)
{
    int32_t high = INT32_MAX >> (-bits & 31);
    uint32_t value = (uint32_t)isa_clamp((int32_t)source, -high - 1, high);
    return (isa_result){value, isa_zero_and_sign(value), ISA_Z | ISA_N};
}

/* The ALU operations with one scalar result. */
__attribute__((always_inline)) static inline isa_result isa_alu(isa_operation operation, uint32_t a, uint32_t b,
                                                                uint32_t shift, uint32_t cc)
{
    uint32_t carry = (cc & ISA_C) != 0;
    bool leftwards = shift & 32;
    switch (operation) {
    case ISA_OP_ADD: return isa_add(isa_shift_arithmetic(a, shift), b, 0);
    case ISA_OP_ADDWC: return isa_continue_wide(isa_add(isa_shift_arithmetic(a, shift), b, carry), cc);
    case ISA_OP_SUB: return isa_subtract(isa_shift_arithmetic(a, shift), b, 0);
    case ISA_OP_SUBWC: return isa_continue_wide(isa_subtract(isa_shift_arithmetic(a, shift), b, carry), cc);
    case ISA_OP_AND: return isa_logic(b & isa_shift_logical(a, shift));
    case ISA_OP_OR: return isa_logic(b | isa_shift_logical(a, shift));
    case ISA_OP_EOR: return isa_logic(b ^ isa_shift_logical(a, shift));
    case ISA_OP_AND_ROTATE: return isa_logic(b & isa_rotate(a, shift));
    case ISA_OP_OR_ROTATE: return isa_logic(b | isa_rotate(a, shift));
    case ISA_OP_EOR_ROTATE: return isa_logic(b ^ isa_rotate(a, shift));
    case ISA_OP_AS: return isa_shifted(isa_shift_arithmetic(a, shift), a, leftwards);
    case ISA_OP_LS: return isa_shifted(isa_shift_logical(a, shift), a, leftwards);
    case ISA_OP_ASL: return isa_shifted(a << (shift & 31), a, true);
    case ISA_OP_ABS: return isa_abs(a);
    case ISA_OP_BITS: return isa_bits(a, b, shift);
    case ISA_OP_BTST: return isa_bit_test(a, b);
    case ISA_OP_MSB: return isa_significant_bits(a);
    case ISA_OP_SAT: return isa_saturate(a, b);
    default: return (isa_result){0};
    }
}

/* One lane of add_sv, add_p, sub_sv or sub_p. */
static inline uint32_t isa_small_sum(uint32_t a, uint32_t b, bool subtract)
{
    return ((b >> 16) + (subtract ? -(a >> 16) : a >> 16)) << 16;
}

/* The shift has seven bits. mv is undefined for a left shift (p. 112); here it follows the same rule. */
static inline isa_result isa_multiply(uint32_t a, uint32_t b, uint32_t shift)
{
    int64_t product = (int64_t)(int32_t)a * (int32_t)b;
    int32_t right = isa_sign_extend(shift, 7);
    int64_t shifted = right >= 0 ? product >> right : (int64_t)((uint64_t)product << (-right - 1) << 1);
    return (isa_result){(uint32_t)shifted, isa_flag_if(shifted != (int32_t)shifted, ISA_MV), ISA_MV};
}

/* One lane of mul_sv, mul_p or dotp. `shift` is in svshift's coding (p. 52). */
static inline uint32_t isa_small_product(uint32_t a, uint32_t b, uint32_t shift)
{
    static const uint8_t left[4] = {16, 8, 0, 2};
    return (uint32_t)(((int32_t)a >> 16) * ((int32_t)b >> 16)) << left[shift & 3];
}

/* The top 14 bits of the fraction of ru or rv, as a lane that holds a 2.14 number. */
static inline uint32_t isa_index_fraction(uint32_t index, uint32_t mipmap)
{
    return (index >> (2 + mipmap) & 0x3fff) << 16;
}

/* modulo and range. `ranges` is xyrange or uvrange, whose low half is for ry and rv. */
static inline isa_result isa_modulo(uint32_t index, uint32_t ranges, bool second_of_pair)
{
    uint32_t range = (second_of_pair ? ranges << 16 : ranges) & 0x03ff0000;
    bool below = (int32_t)index < 0;
    bool above = (int32_t)index >= (int32_t)range;
    uint32_t value = index + (below ? range : 0) - (above ? range : 0);
    return (isa_result){value, isa_flag_if(below, ISA_MODMI) | isa_flag_if(above, ISA_MODGE), ISA_MODMI | ISA_MODGE};
}

/* rc0 or rc1 after a write or a dec. */
static inline isa_result isa_counter(uint32_t value, unsigned counter)
{
    uint32_t zero = counter ? ISA_C1Z : ISA_C0Z;
    return (isa_result){value & 0xffff, isa_flag_if((value & 0xffff) == 0, zero), zero};
}

static inline isa_result isa_decrement(uint32_t value, unsigned counter)
{
    return isa_counter(value - (value != 0), counter);
}

static inline uint32_t isa_mirror(uint32_t value)
{
    value = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1;
    value = (value >> 2 & 0x33333333) | (value & 0x33333333) << 2;
    value = (value >> 4 & 0x0f0f0f0f) | (value & 0x0f0f0f0f) << 4;
    return __builtin_bswap32(value);
}

/* Every condition (p. 25) asks whether any of some flags is set, once n != v counts as a flag. */
static inline bool isa_condition_holds(isa_condition condition, uint32_t cc)
{
    enum { LESS = ISA_ALL_FLAGS + 1 };
    static const struct {
        uint16_t any;
        bool set;
    } tests[ISA_CONDITION_COUNT] = {
        [ISA_IF_T] = {0, false},
        [ISA_IF_NE] = {ISA_Z, false},
        [ISA_IF_EQ] = {ISA_Z, true},
        [ISA_IF_LT] = {LESS, true},
        [ISA_IF_LE] = {LESS | ISA_Z, true},
        [ISA_IF_GT] = {LESS | ISA_Z, false},
        [ISA_IF_GE] = {LESS, false},
        [ISA_IF_C0NE] = {ISA_C0Z, false},
        [ISA_IF_C1NE] = {ISA_C1Z, false},
        [ISA_IF_C0EQ] = {ISA_C0Z, true},
        [ISA_IF_C1EQ] = {ISA_C1Z, true},
        [ISA_IF_CC] = {ISA_C, false},
        [ISA_IF_CS] = {ISA_C, true},
        [ISA_IF_VC] = {ISA_V, false},
        [ISA_IF_VS] = {ISA_V, true},
        [ISA_IF_MVC] = {ISA_MV, false},
        [ISA_IF_MVS] = {ISA_MV, true},
        [ISA_IF_HI] = {ISA_C | ISA_Z, false},
        [ISA_IF_LS] = {ISA_C | ISA_Z, true},
        [ISA_IF_PL] = {ISA_N, false},
        [ISA_IF_MI] = {ISA_N, true},
        [ISA_IF_MODMI] = {ISA_MODMI, true},
        [ISA_IF_MODPL] = {ISA_MODMI, false},
        [ISA_IF_MODGE] = {ISA_MODGE, true},
        [ISA_IF_MODLT] = {ISA_MODGE, false},
        [ISA_IF_CF0LO] = {ISA_CF0, false},
        [ISA_IF_CF0HI] = {ISA_CF0, true},
        [ISA_IF_CF1LO] = {ISA_CF1, false},
        [ISA_IF_CF1HI] = {ISA_CF1, true},
    };
    uint32_t flags = cc | isa_flag_if(((cc & ISA_N) != 0) != ((cc & ISA_V) != 0), LESS);
    return ((flags & tests[condition].any) != 0) == tests[condition].set;
}

#endif
