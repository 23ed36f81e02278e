/*
 * The few operations on scalars and on four lanes in which semantics.h defines every instruction. An engine either
 * evaluates them, with the functions here, or translates them.
 */
#ifndef ISA_PRIMITIVES_H
#define ISA_PRIMITIVES_H

#include "isa/instruction.h"

/* With a constant operation, each of these comes down to a host instruction or two. */
#define ISA_INLINE __attribute__((always_inline)) static inline

/* After the architectural registers, an engine keeps each flag of cc apart, a zero, and a place for unwanted results.
 */
enum {
    ISA_FLAG_Z = ISA_REGISTER_COUNT, /* set if it holds 0, like those of the counters */
    ISA_FLAG_C,                      /* 0 or 1, like all that have no comment */
    ISA_FLAG_V,
    ISA_FLAG_N, /* set if its top bit is */
    ISA_FLAG_MV,
    ISA_FLAG_C0Z,
    ISA_FLAG_C1Z,
    ISA_FLAG_MODGE,
    ISA_FLAG_MODMI,
    ISA_FLAG_CF0,
    ISA_FLAG_CF1,
    ISA_ZERO,
    ISA_SINK,
    ISA_ENGINE_REGISTERS,
};

typedef enum {
    /* Of scalars a, b and c. Shifts count modulo 32, and a test gives 0 or 1. */
    ISA_ADD,
    ISA_SUBTRACT,
    ISA_MULTIPLY,
    ISA_AND,
    ISA_OR,
    ISA_XOR,
    ISA_LEFT,
    ISA_RIGHT,
    ISA_SIGNED_RIGHT,
    ISA_ROTATE,
    ISA_EQUAL,
    ISA_UNEQUAL,
    ISA_BELOW,
    ISA_NOT_BELOW,
    ISA_LESS,
    ISA_NOT_LESS,
    ISA_ADD_OVERFLOWS,
    ISA_SUBTRACT_OVERFLOWS,
    ISA_SELECT, /* a ? b : c */
    ISA_BIT_LENGTH,
    ISA_PRODUCT,           /* the signed 64-bit a * b, shifted right by c, which is 0 to 63 */
    ISA_PRODUCT_OVERFLOWS, /* whether that needs more than 32 bits */

    /* Of lanes a and b. */
    ISA_LANES_ADD,
    ISA_LANES_SUBTRACT,
    ISA_LANES_AND,
    ISA_LANES_PRODUCT, /* of the signed top halves */

    /* Lanes, from lanes a, scalar b and a constant n. */
    ISA_LANES_LEFT,
    ISA_LANES_SIGNED_RIGHT,
    ISA_LANES_INSERT,
    ISA_LANES_SPLAT,
    ISA_LANES_OF_BYTES, /* the top byte first */

    /* A scalar, from lanes a and a constant n. */
    ISA_LANES_EXTRACT,
    ISA_LANES_SUM,
    ISA_LANES_TO_BYTES, /* each saturated to 0 to 255 */

    ISA_PRIMITIVES,
} isa_primitive;

typedef uint32_t isa_vector __attribute__((vector_size(16)));
typedef int32_t isa_signed_vector __attribute__((vector_size(16)));

ISA_INLINE int64_t isa_wide_product(uint32_t a, uint32_t b, uint32_t right)
{
    return (int64_t)(int32_t)a * (int32_t)b >> (right & 63);
}

ISA_INLINE uint32_t isa_evaluate(isa_primitive primitive, uint32_t a, uint32_t b, uint32_t c)
{
    switch (primitive) {
    case ISA_ADD: return a + b;
    case ISA_SUBTRACT: return a - b;
    case ISA_MULTIPLY: return a * b;
    case ISA_AND: return a & b;
    case ISA_OR: return a | b;
    case ISA_XOR: return a ^ b;
    case ISA_LEFT: return a << (b & 31);
    case ISA_RIGHT: return a >> (b & 31);
    case ISA_SIGNED_RIGHT: return (uint32_t)((int32_t)a >> (b & 31));
    case ISA_ROTATE: return a >> (b & 31) | a << (-b & 31);
    case ISA_EQUAL: return a == b;
    case ISA_UNEQUAL: return a != b;
    case ISA_BELOW: return a < b;
    case ISA_NOT_BELOW: return a >= b;
    case ISA_LESS: return (int32_t)a < (int32_t)b;
    case ISA_NOT_LESS: return (int32_t)a >= (int32_t)b;
    case ISA_ADD_OVERFLOWS: return ((a ^ (a + b)) & (b ^ (a + b))) >> 31;
    case ISA_SUBTRACT_OVERFLOWS: return ((a ^ b) & (a ^ (a - b))) >> 31;
    case ISA_SELECT: return a ? b : c;
    case ISA_BIT_LENGTH: return a ? 32 - (uint32_t)__builtin_clz(a) : 0;
    case ISA_PRODUCT: return (uint32_t)isa_wide_product(a, b, c);
    default: return isa_wide_product(a, b, c) != (int32_t)isa_wide_product(a, b, c);
    }
}

ISA_INLINE isa_vector isa_evaluate_pair(isa_primitive primitive, isa_vector a, isa_vector b)
{
    switch (primitive) {
    case ISA_LANES_ADD: return a + b;
    case ISA_LANES_SUBTRACT: return a - b;
    case ISA_LANES_AND: return a & b;
    default: return (isa_vector)(((isa_signed_vector)a >> 16) * ((isa_signed_vector)b >> 16));
    }
}

ISA_INLINE isa_vector isa_evaluate_mixed(isa_primitive primitive, isa_vector a, uint32_t b, unsigned n)
{
    switch (primitive) {
    case ISA_LANES_LEFT: return a << n;
    case ISA_LANES_SIGNED_RIGHT: return (isa_vector)((isa_signed_vector)a >> n);
    case ISA_LANES_INSERT: a[n] = b; return a;
    case ISA_LANES_SPLAT: return (isa_vector){b, b, b, b};
    default: return (isa_vector){b >> 24, b >> 16 & 255, b >> 8 & 255, b & 255};
    }
}

ISA_INLINE uint32_t isa_saturated_byte(uint32_t lane)
{
    return (int32_t)lane < 0 ? 0 : lane > 255 ? 255 : lane;
}

ISA_INLINE uint32_t isa_evaluate_reduced(isa_primitive primitive, isa_vector a, unsigned n)
{
    switch (primitive) {
    case ISA_LANES_EXTRACT: return a[n];
    case ISA_LANES_SUM: return a[0] + a[1] + a[2] + a[3];
    default:
        return isa_saturated_byte(a[0]) << 24 | isa_saturated_byte(a[1]) << 16 | isa_saturated_byte(a[2]) << 8 |
               isa_saturated_byte(a[3]);
    }
}

#endif
