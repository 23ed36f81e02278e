/* x86-64 instructions, by Zydis's encoder. Blocks repeat the same few but for 32-bit values, so encodings are
 * remembered. */
#ifndef EMU_FAST_BACKEND_X86_ENCODER_H
#define EMU_FAST_BACKEND_X86_ENCODER_H

#include "emu/fast/backend/native/generator.h"

#include <Zydis/Zydis.h>

enum { X86_OPERANDS = 4, X86_REMEMBERED = 1 << 12 };

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

typedef struct {
    uint64_t mnemonic;
    operand operands[X86_OPERANDS];
} x86_instruction;

/* The generator's workspace holds X86_REMEMBERED of these. */
typedef struct {
    x86_instruction instruction;
    uint8_t length, bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    uint8_t value_at[X86_OPERANDS]; /* in the bytes, for those that have 32 bits */
} x86_encoding;

void x86_emit(generator *out, const x86_instruction *instruction);

#define EMIT_AS(mnemonic, ...) x86_emit(out, &(x86_instruction){mnemonic, {__VA_ARGS__}})
#define EMIT(mnemonic, ...) EMIT_AS(ZYDIS_MNEMONIC_##mnemonic, __VA_ARGS__)
#define EAX operand_word(RAX)
#define ECX operand_word(RCX)

#endif
