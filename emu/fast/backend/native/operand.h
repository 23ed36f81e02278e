/* What a host's instruction works on, in one form for every host. */
#ifndef EMU_FAST_BACKEND_NATIVE_OPERAND_H
#define EMU_FAST_BACKEND_NATIVE_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

/* The value of a target, which is for jumps, and of a constant, which is memory, counts from the block's first byte. */
typedef enum {
    OPERAND_NONE,
    OPERAND_GENERAL,
    OPERAND_VECTOR,
    OPERAND_MEMORY,
    OPERAND_NUMBER, /* signed, where it meets 8 bytes */
    OPERAND_TARGET,
    OPERAND_CONSTANT,
} operand_kind;

typedef struct {
    uint8_t kind, bytes;
    uint8_t reg;   /* or the base */
    uint8_t index; /* as operand_indexed packs it; 0 for none */
    int32_t value;
} operand;

static inline operand operand_sized(operand same, unsigned bytes)
{
    same.bytes = (uint8_t)bytes;
    return same;
}

static inline operand operand_word(unsigned reg)
{
    return (operand){OPERAND_GENERAL, 4, (uint8_t)reg, 0, 0};
}

static inline operand operand_wide(unsigned reg)
{
    return operand_sized(operand_word(reg), 8);
}

static inline operand operand_vector(unsigned reg)
{
    return (operand){OPERAND_VECTOR, 16, (uint8_t)reg, 0, 0};
}

static inline operand operand_number(uint32_t number)
{
    return (operand){OPERAND_NUMBER, 0, 0, 0, (int32_t)number};
}

static inline operand operand_target(int32_t offset)
{
    return (operand){OPERAND_TARGET, 0, 0, 0, offset};
}

static inline operand operand_constant(unsigned bytes, int32_t offset)
{
    return (operand){OPERAND_CONSTANT, (uint8_t)bytes, 0, 0, offset};
}

static inline operand operand_memory(unsigned bytes, unsigned base, int32_t offset)
{
    return (operand){OPERAND_MEMORY, (uint8_t)bytes, (uint8_t)base, 0, offset};
}

static inline operand operand_beyond(operand memory, uint32_t offset)
{
    memory.value += (int32_t)offset;
    return memory;
}

/* The scale is 1, 2, 4 or 8. */
static inline operand operand_indexed(operand memory, operand index, unsigned scale)
{
    memory.index = (uint8_t)((unsigned)(__builtin_ctz(scale) + 1) << 5 | index.reg);
    return memory;
}

static inline unsigned operand_index_register(operand memory)
{
    return memory.index & 31U;
}

static inline unsigned operand_index_shift(operand memory)
{
    return (memory.index >> 5U) - 1U;
}

static inline bool operand_is_memory(operand any)
{
    return any.kind == OPERAND_MEMORY || any.kind == OPERAND_CONSTANT;
}

static inline bool operands_are_same(operand one, operand other)
{
    return one.kind == other.kind && one.reg == other.reg && one.index == other.index && one.value == other.value;
}

#endif
