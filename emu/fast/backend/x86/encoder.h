/* x86-64 instructions, by Zydis's encoder. Blocks repeat the same few, so encodings are remembered. */
#ifndef EMU_FAST_BACKEND_X86_ENCODER_H
#define EMU_FAST_BACKEND_X86_ENCODER_H

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdint.h>

enum { X86_MOST_BYTES = 128 << 10, X86_OPERANDS = 4, X86_REMEMBERED = 1 << 13 };

typedef enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    X86_REGISTERS
} x86_register;

typedef enum { X86_NONE, X86_GENERAL, X86_VECTOR, X86_MEMORY, X86_NUMBER, X86_CODE, X86_CONSTANT } x86_kind;

/* The value of X86_CODE, a jump's target, and of X86_CONSTANT, in memory, is an offset from the first instruction. */
typedef struct {
    uint8_t kind, bytes;
    uint8_t reg;   /* or the base */
    uint8_t index; /* with the scale in its top half; 0 for none */
    int32_t value;
} x86_operand;

typedef struct {
    uint64_t mnemonic;
    x86_operand operands[X86_OPERANDS];
} x86_instruction;

typedef struct {
    x86_instruction instruction;
    uint8_t length, bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
} x86_encoding;

typedef struct {
    uint32_t length;
    bool has_failed;
    uint8_t bytes[X86_MOST_BYTES];
    x86_encoding remembered[X86_REMEMBERED];
} x86_encoder;

static inline x86_operand x86_sized(x86_operand operand, unsigned bytes)
{
    operand.bytes = (uint8_t)bytes;
    return operand;
}

static inline x86_operand x86_long(unsigned reg)
{
    return (x86_operand){X86_GENERAL, 4, (uint8_t)reg, 0, 0};
}

static inline x86_operand x86_quad(unsigned reg)
{
    return x86_sized(x86_long(reg), 8);
}

static inline x86_operand x86_vector(unsigned reg)
{
    return (x86_operand){X86_VECTOR, 16, (uint8_t)reg, 0, 0};
}

static inline x86_operand x86_number(uint32_t number)
{
    return (x86_operand){X86_NUMBER, 0, 0, 0, (int32_t)number};
}

static inline x86_operand x86_code(int32_t offset)
{
    return (x86_operand){X86_CODE, 0, 0, 0, offset};
}

static inline x86_operand x86_memory(unsigned bytes, unsigned base, int32_t offset)
{
    return (x86_operand){X86_MEMORY, (uint8_t)bytes, (uint8_t)base, 0, offset};
}

static inline x86_operand x86_indexed(x86_operand memory, unsigned index, unsigned scale)
{
    memory.index = (uint8_t)(scale << 4 | index);
    return memory;
}

static inline x86_operand x86_beyond(x86_operand memory, uint32_t offset)
{
    memory.value += (int32_t)offset;
    return memory;
}

/* An operand that counts from the first instruction has to be the last bytes of its own. */
void x86_emit(x86_encoder *encoder, const x86_instruction *instruction);

#define X86_EMIT(encoder, mnemonic, ...) x86_emit(encoder, &(x86_instruction){mnemonic, {__VA_ARGS__}})

/* A jump whose target is not yet known. x86_land takes what it returns, and aims it at the next instruction. */
uint32_t x86_leap(x86_encoder *encoder, ZydisMnemonic mnemonic);
void x86_land(x86_encoder *encoder, uint32_t leap);

#endif
