#include "emu/fast/backend/x86/encoder.h"

#include <string.h>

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

static void describe(ZydisEncoderRequest *request, x86_operand operand)
{
    ZydisEncoderOperand *described = &request->operands[request->operand_count++];
    switch (operand.kind) {
    case X86_GENERAL:
    case X86_VECTOR:
        described->type = ZYDIS_OPERAND_TYPE_REGISTER;
        described->reg.value = operand.kind == X86_VECTOR ? (ZydisRegister)(ZYDIS_REGISTER_XMM0 + operand.reg)
                                                          : general_register(operand.reg, operand.bytes);
        break;
    case X86_MEMORY:
    case X86_CONSTANT:
        described->type = ZYDIS_OPERAND_TYPE_MEMORY;
        described->mem.base = operand.kind == X86_MEMORY ? general_register(operand.reg, 8) : ZYDIS_REGISTER_RIP;
        described->mem.index = operand.index ? general_register(operand.index & 15U, 8) : ZYDIS_REGISTER_NONE;
        described->mem.scale = operand.index >> 4;
        described->mem.displacement = operand.value;
        described->mem.size = operand.bytes;
        break;
    case X86_CODE: request->branch_width = ZYDIS_BRANCH_WIDTH_32; /* fall through */
    default: described->type = ZYDIS_OPERAND_TYPE_IMMEDIATE; described->imm.s = operand.value;
    }
}

static bool encode(x86_encoding *encoding, const x86_instruction *instruction)
{
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX,
                                   .mnemonic = (ZydisMnemonic)instruction->mnemonic};
    for (unsigned i = 0; i < X86_OPERANDS && instruction->operands[i].kind; i++)
        describe(&request, instruction->operands[i]);
    ZyanUSize length = sizeof encoding->bytes;
    bool is_encoded = ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, encoding->bytes, &length));
    encoding->instruction = is_encoded ? *instruction : (x86_instruction){0};
    encoding->length = (uint8_t)length;
    return is_encoded;
}

static x86_encoding *place_of(x86_encoder *encoder, const x86_instruction *instruction)
{
    uint64_t words[sizeof *instruction / 8];
    uint64_t mixed = 0;
    memcpy(words, instruction, sizeof words);
    for (unsigned i = 0; i < sizeof words / 8; i++)
        mixed = (mixed ^ mixed >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return &encoder->remembered[(mixed >> 40) % X86_REMEMBERED];
}

/* The last four bytes before `end` are a distance from there. */
static void aim(x86_encoder *encoder, uint32_t end, int32_t target)
{
    int32_t distance = target - (int32_t)end;
    memcpy(encoder->bytes + end - sizeof distance, &distance, sizeof distance);
}

void x86_emit(x86_encoder *encoder, const x86_instruction *instruction)
{
    x86_instruction anywhere = *instruction;
    const x86_operand *relative = NULL;
    for (unsigned i = 0; i < X86_OPERANDS; i++) {
        if (anywhere.operands[i].kind >= X86_CODE) {
            relative = &instruction->operands[i];
            anywhere.operands[i].value = 0;
        }
    }
    x86_encoding *encoding = place_of(encoder, &anywhere);
    encoder->has_failed |=
        encoder->length > X86_MOST_BYTES - sizeof encoding->bytes ||
        (memcmp(&encoding->instruction, &anywhere, sizeof anywhere) != 0 && !encode(encoding, &anywhere));
    if (encoder->has_failed)
        return;
    memcpy(encoder->bytes + encoder->length, encoding->bytes, sizeof encoding->bytes);
    encoder->length += encoding->length;
    if (relative)
        aim(encoder, encoder->length, relative->value);
}

uint32_t x86_leap(x86_encoder *encoder, ZydisMnemonic mnemonic)
{
    X86_EMIT(encoder, mnemonic, x86_code(0));
    return encoder->length;
}

void x86_land(x86_encoder *encoder, uint32_t leap)
{
    if (!encoder->has_failed)
        aim(encoder, leap, (int32_t)encoder->length);
}
