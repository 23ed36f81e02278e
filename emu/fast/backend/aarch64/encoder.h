/* The AArch64 instructions that the generator uses, all of ARMv8.0. Each function returns one instruction. */
#ifndef EMU_FAST_BACKEND_AARCH64_ENCODER_H
#define EMU_FAST_BACKEND_AARCH64_ENCODER_H

#include <stdbool.h>
#include <stdint.h>

/* Register 31 is the stack pointer as a base, and in sums with a number. Elsewhere it is zero. */
enum { A64_FP = 29, A64_LR = 30, A64_SP = 31, A64_ZR = 31 };

typedef enum { A64_EQ, A64_NE, A64_HS, A64_LO, A64_VS = 6, A64_HI = 8, A64_GE = 10, A64_LT } a64_condition;

/* Added to an operation on 32 bits, this makes it one on 64. */
#define A64_WIDE 0x80000000U

/* For a64_registers, with two sources... */
#define A64_ADD 0x0b000000U
#define A64_SUB 0x4b000000U
#define A64_ADDS 0x2b000000U
#define A64_SUBS 0x6b000000U
#define A64_AND 0x0a000000U
#define A64_BIC 0x0a200000U
#define A64_ORR 0x2a000000U
#define A64_EOR 0x4a000000U
#define A64_ANDS 0x6a000000U
#define A64_LSL 0x1ac02000U
#define A64_LSR 0x1ac02400U
#define A64_ASR 0x1ac02800U
#define A64_ROR 0x1ac02c00U
#define A64_MUL 0x1b007c00U
#define A64_SMULL 0x9b207c00U
#define A64_SUBS_SXTW 0xeb20c000U
#define A64_ADD_4S 0x4ea08400U
#define A64_SUB_4S 0x6ea08400U
#define A64_MUL_4S 0x4ea09c00U
#define A64_AND_16B 0x4e201c00U
#define A64_ORR_16B 0x4ea01c00U

/* ...with one... */
#define A64_REV 0x5ac00800U
#define A64_REV16 0x5ac00400U
#define A64_CLZ 0x5ac01000U
#define A64_FMOV_TO_S 0x1e270000U
#define A64_DUP_4S 0x4e040c00U
#define A64_ADDV_4S 0x4eb1b800U
#define A64_REV16_8B 0x0e201800U
#define A64_REV32_16B 0x6e200800U
#define A64_UXTL_8H 0x2f08a400U
#define A64_UXTL_4S 0x2f10a400U
#define A64_SHLL_4S 0x2e613800U /* by 16 */
#define A64_SHRN_4H 0x0f108400U /* by 16 */
#define A64_SQXTUN_4H 0x2e612800U
#define A64_UQXTN_8B 0x2e214800U

/* ...and with one and no destination. */
#define A64_BR 0xd61f0000U
#define A64_BLR 0xd63f0000U
#define A64_RET 0xd65f0000U

/* For a64_lane. The lane is of the destination for the first two, and of the source for the others. */
#define A64_INS_FROM_W 0x4e041c00U
#define A64_INS_FROM_S 0x6e040400U
#define A64_UMOV 0x0e043c00U
#define A64_DUP_TO_S 0x5e040400U

/* For a64_half. */
#define A64_MOVN 0x12800000U
#define A64_MOVZ 0x52800000U
#define A64_MOVK 0x72800000U

/* For a64_far, which reaches 128 MB each way, and for a64_near, which reaches 1 MB. */
#define A64_B 0x14000000U
#define A64_BL 0x94000000U
#define A64_B_IF 0x54000000U /* its "register" is the condition */
#define A64_CBZ 0x34000000U
#define A64_CBNZ 0x35000000U

/* A load or store of 1, 2, 4, 8 or 16 bytes. */
typedef struct {
    bool is_load, is_vector;
    uint8_t bytes, reg;
} a64_access;

static inline uint32_t a64_bit(bool is_set, unsigned at)
{
    return is_set ? 1U << at : 0;
}

static inline uint32_t a64_registers(uint32_t operation, unsigned to, unsigned a, unsigned b)
{
    return operation | b << 16 | a << 5 | to;
}

/* to = base + (the low half of index << shift) */
static inline uint32_t a64_add_index(unsigned to, unsigned base, unsigned index, unsigned shift)
{
    return a64_registers(0x8b204000U | shift << 10, to, base, index);
}

static inline bool a64_fits_sum(uint32_t number)
{
    return !(number & ~0xfffU) || !(number & ~0xfff000U);
}

/* For ADD, SUB, ADDS and SUBS. */
static inline uint32_t a64_sum(uint32_t operation, unsigned to, unsigned a, uint32_t number)
{
    uint32_t field = number > 0xfff ? 1 << 12 | number >> 12 : number;
    return (operation & 0xe0000000U) | 0x11000000U | field << 10 | a << 5 | to;
}

/* For AND, ORR, EOR and ANDS on 32 bits. Returns 0 unless the mask is a repeated and rotated run of ones. */
static inline uint32_t a64_logic(uint32_t operation, unsigned to, unsigned a, uint32_t mask)
{
    uint32_t starts = mask & ~(mask << 1 | mask >> 31);
    unsigned runs = (unsigned)__builtin_popcount(starts);
    if (!runs || runs & (runs - 1))
        return 0;
    unsigned period = 32 / runs;
    if (period < 32 && mask != (mask << period | mask >> (32 - period)))
        return 0;
    unsigned rotation = -(unsigned)__builtin_ctz(starts) & (period - 1);
    unsigned size = (-(2 * period) & 63) | ((unsigned)__builtin_popcount(mask) / runs - 1);
    return (operation & 0x60000000U) | 0x12000000U | rotation << 16 | size << 10 | a << 5 | to;
}

/* For LSL, LSR, ASR and ROR, by less than the width. */
static inline uint32_t a64_shift(uint32_t operation, unsigned to, unsigned a, unsigned distance)
{
    uint32_t wide = operation & A64_WIDE ? A64_WIDE | 1 << 22 : 0;
    unsigned top = wide ? 63 : 31;
    switch (operation & ~A64_WIDE) {
    case A64_LSL: return a64_registers(0x53000000U | wide | (top - distance) << 10, to, a, -distance & top);
    case A64_LSR: return a64_registers(0x53000000U | wide | top << 10, to, a, distance);
    case A64_ASR: return a64_registers(0x13000000U | wide | top << 10, to, a, distance);
    default: return a64_registers(0x13800000U | wide | distance << 10, to, a, a);
    }
}

static inline uint32_t a64_half(uint32_t operation, unsigned to, uint32_t half, bool is_top)
{
    return operation | a64_bit(is_top, 21) | half << 5 | to;
}

static inline uint32_t a64_select(a64_condition condition, unsigned to, unsigned then, unsigned otherwise)
{
    return a64_registers(0x1a800000U | condition << 12, to, then, otherwise);
}

static inline uint32_t a64_set(a64_condition condition, unsigned to)
{
    return a64_registers(0x1a800400U | (condition ^ 1) << 12, to, A64_ZR, A64_ZR);
}

static inline uint32_t a64_lane(uint32_t operation, unsigned to, unsigned from, unsigned lane)
{
    return a64_registers(operation, to, from, lane << 3);
}

/* By 0 to 31, and by 1 to 32. */
static inline uint32_t a64_lanes_left(unsigned to, unsigned from, unsigned distance)
{
    return a64_registers(0x4f205400U, to, from, distance);
}

static inline uint32_t a64_lanes_signed_right(unsigned to, unsigned from, unsigned distance)
{
    return a64_registers(0x4f200400U, to, from, 32 - distance);
}

/* Distances are in bytes, from the instruction itself. */
static inline uint32_t a64_far(uint32_t operation, int32_t distance)
{
    return operation | ((uint32_t)distance >> 2 & 0x3ffffff);
}

static inline uint32_t a64_near(uint32_t operation, unsigned reg, int32_t distance)
{
    return operation | ((uint32_t)distance >> 2 & 0x7ffff) << 5 | reg;
}

/* Of 4 bytes or more. */
static inline uint32_t a64_load_near(a64_access access, int32_t distance)
{
    return a64_near(0x18000000U | access.bytes / 8U << 30 | a64_bit(access.is_vector, 26), access.reg, distance);
}

static inline uint32_t a64_access_bits(a64_access access, unsigned base)
{
    uint32_t size = access.bytes == 16 ? 1U << 23 : (uint32_t)__builtin_ctz(access.bytes) << 30;
    return 0x38000000U | size | a64_bit(access.is_vector, 26) | a64_bit(access.is_load, 22) | base << 5 | access.reg;
}

/* Returns 0 if no instruction has room for the offset. */
static inline uint32_t a64_access_at(a64_access access, unsigned base, int32_t offset)
{
    if (offset >= 0 && offset % access.bytes == 0 && offset / access.bytes < 4096)
        return a64_access_bits(access, base) | 1 << 24 | (uint32_t)(offset / access.bytes) << 10;
    return offset >= -256 && offset < 256 ? a64_access_bits(access, base) | ((uint32_t)offset & 511) << 12 : 0;
}

/* The low half of the index counts bytes, or accesses of this size if it is scaled. */
static inline uint32_t a64_access_indexed(a64_access access, unsigned base, unsigned index, bool is_scaled)
{
    return a64_access_bits(access, base) | 0x00204800U | index << 16 | a64_bit(is_scaled, 12);
}

/* Two registers of 8 bytes, or two vectors of 16, on the stack. */
static inline uint32_t a64_access_pair(a64_access first, unsigned second, uint32_t offset)
{
    return 0xa9000000U | a64_bit(first.is_vector, 26) | a64_bit(first.is_load, 22) | offset / first.bytes << 15 |
           second << 10 | A64_SP << 5 | first.reg;
}

#endif
