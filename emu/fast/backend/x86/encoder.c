#include "emu/fast/backend/x86/encoder.h"

#include <string.h>

/* Stands in for a wide value in operand 0, and those after it for the others. */
enum { PLACEHOLDER = 0x5a6b7c00 };

static ZydisRegister general_register(unsigned reg, unsigned bytes)
{
    enum { HIGH_BYTE_REGISTERS = 4 }; /* come between bl and spl */
    switch (bytes) {
    case 1: return (ZydisRegister)(ZYDIS_REGISTER_AL + reg + (reg >= RSP ? HIGH_BYTE_REGISTERS : 0));
    case 2: return (ZydisRegister)(ZYDIS_REGISTER_AX + reg);
    case 4: return (ZydisRegister)(ZYDIS_REGISTER_EAX + reg);
    default: return (ZydisRegister)(ZYDIS_REGISTER_RAX + reg);
    }
}

static void describe(ZydisEncoderRequest *request, operand given)
{
    ZydisEncoderOperand *described = &request->operands[request->operand_count++];
    switch (given.kind) {
    case OPERAND_GENERAL:
    case OPERAND_VECTOR:
        described->type = ZYDIS_OPERAND_TYPE_REGISTER;
        described->reg.value = given.kind == OPERAND_VECTOR ? (ZydisRegister)(ZYDIS_REGISTER_XMM0 + given.reg)
                                                            : general_register(given.reg, given.bytes);
        break;
    case OPERAND_MEMORY:
    case OPERAND_CONSTANT:
        described->type = ZYDIS_OPERAND_TYPE_MEMORY;
        described->mem.base = given.kind == OPERAND_MEMORY ? general_register(given.reg, 8) : ZYDIS_REGISTER_RIP;
        described->mem.index = given.index ? general_register(operand_index_register(given), 8) : ZYDIS_REGISTER_NONE;
        described->mem.scale = (uint8_t)(given.index ? 1U << operand_index_shift(given) : 0);
        described->mem.displacement = given.value;
        described->mem.size = given.bytes;
        break;
    case OPERAND_TARGET: request->branch_width = ZYDIS_BRANCH_WIDTH_32; /* fall through */
    default: described->type = ZYDIS_OPERAND_TYPE_IMMEDIATE; described->imm.s = given.value;
    }
}

static bool find_placeholder(x86_encoding *encoding, unsigned operand_number)
{
    int32_t placeholder = PLACEHOLDER + (int32_t)operand_number;
    for (uint8_t at = 1; at + sizeof placeholder <= encoding->length; at++) {
        encoding->value_at[operand_number] = at;
        if (memcmp(encoding->bytes + at, &placeholder, sizeof placeholder) == 0)
            return true;
    }
    return false;
}

static bool encode(x86_encoding *encoding, const x86_instruction *instruction, unsigned wide)
{
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX,
                                   .mnemonic = (ZydisMnemonic)instruction->mnemonic};
    for (unsigned i = 0; i < X86_OPERANDS && instruction->operands[i].kind; i++)
        describe(&request, instruction->operands[i]);
    ZyanUSize length = sizeof encoding->bytes;
    bool is_encoded = ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, encoding->bytes, &length));
    encoding->length = (uint8_t)length;
    for (; wide && is_encoded; wide &= wide - 1)
        is_encoded = find_placeholder(encoding, (unsigned)__builtin_ctz(wide));
    encoding->instruction = is_encoded ? *instruction : (x86_instruction){0};
    return is_encoded;
}

static x86_encoding *place_of(x86_encoding *remembered, const x86_instruction *instruction)
{
    uint64_t words[sizeof *instruction / 8];
    uint64_t mixed = 0;
    memcpy(words, instruction, sizeof words);
#pragma GCC unroll 5
    for (unsigned i = 0; i < sizeof words / 8; i++)
        mixed = (mixed ^ mixed >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return &remembered[(mixed >> 40) % X86_REMEMBERED];
}

/* The last four bytes before `end` are a distance from there. */
static void aim(generator *out, uint32_t end, int32_t target)
{
    int32_t distance = target - (int32_t)end;
    memcpy(out->bytes + end - sizeof distance, &distance, sizeof distance);
}

/* Whether its value takes four bytes of the instruction. */
static bool is_wide(const x86_instruction *instruction, operand given)
{
    if (given.kind >= OPERAND_TARGET)
        return true;
    return given.value != (int8_t)given.value && (given.kind == OPERAND_MEMORY || instruction->operands[0].bytes >= 4);
}

void x86_emit(generator *out, const x86_instruction *instruction)
{
    x86_instruction pattern = *instruction;
    unsigned wide = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < X86_OPERANDS; i++) {
        if (is_wide(instruction, instruction->operands[i])) {
            wide |= 1U << i;
            pattern.operands[i].value = PLACEHOLDER + (int32_t)i;
        }
    }
    x86_encoding *encoding = place_of(out->workspace, &pattern);
    out->has_failed |=
        out->length > MOST_CODE_BYTES - sizeof encoding->bytes ||
        (memcmp(&encoding->instruction, &pattern, sizeof pattern) != 0 && !encode(encoding, &pattern, wide));
    if (out->has_failed)
        return;
    uint8_t *bytes = memcpy(out->bytes + out->length, encoding->bytes, sizeof encoding->bytes);
    out->length += encoding->length;
    for (; wide; wide &= wide - 1) {
        unsigned i = (unsigned)__builtin_ctz(wide);
        operand given = instruction->operands[i];
        int32_t value = given.value - (given.kind >= OPERAND_TARGET ? (int32_t)out->length : 0);
        memcpy(bytes + encoding->value_at[i], &value, sizeof value);
    }
}

void host_aim(generator *out, uint32_t leap, uint32_t place)
{
    if (!out->has_failed)
        aim(out, leap, (int32_t)place);
}
