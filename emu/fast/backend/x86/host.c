/* x86-64's registers and calling convention, and its moves and jumps. */
#include "emu/fast/backend/x86/encoder.h"

#include <cpuid.h>

const host_description HOST = {
    .value_registers = 1 << RDX | 1 << RSI | 1 << RDI | 1 << R8 | 1 << R9 | 1 << R10 | 1 << R11 | 1 << R12 | 1 << R13,
    .scratch = {RAX, RCX},
    .frame = RBP,
    .core = RBX,
    .position = R15,
    .kept = R14,
    .data_ram = RBX,
    .core_bias = 128, /* so that a byte can reach every register */
    .workspace_bytes = X86_REMEMBERED * sizeof(x86_encoding),
};

static const uint8_t KEPT_BY_CALLS[] = {RBX, RBP, R12, R13, R14, R15};
static const uint8_t LOST_IN_CALLS[] = {RDX, RSI, RDI, R8, R9, R10, R11};

bool host_has_the_instructions(void)
{
    unsigned unused;
    unsigned basic = 0;
    unsigned extended = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
    return __builtin_cpu_supports("avx") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           basic & bit_MOVBE && extended & bit_LZCNT;
}

operand host_enter(generator *out)
{
    for (unsigned i = 0; i < sizeof KEPT_BY_CALLS; i++)
        EMIT(PUSH, operand_wide(KEPT_BY_CALLS[i]));
    EMIT(MOV, operand_wide(HOST.frame), operand_wide(RDI));
    EMIT(MOV, EAX, operand_word(RDX));
    return operand_wide(RSI);
}

void host_leave(generator *out)
{
    for (unsigned i = sizeof KEPT_BY_CALLS; i--;)
        EMIT(POP, operand_wide(KEPT_BY_CALLS[i]));
    host_return(out);
}

/* The stack is aligned here, as blocks leave it 8 short. */
void host_call_function(generator *out, operand pointer, bool keeps_vectors)
{
    enum { VECTORS = HOST_VALUE_REGISTERS - 1, VECTORS_AT = 8 * (sizeof LOST_IN_CALLS + 1) };
    operand room = operand_number(VECTORS_AT + 16 * VECTORS);
    unsigned vectors = keeps_vectors ? VECTORS : 0;
    EMIT(SUB, operand_wide(RSP), room);
    for (int i = 0; i < (int)sizeof LOST_IN_CALLS; i++)
        EMIT(MOV, operand_memory(8, RSP, 8 * i), operand_wide(LOST_IN_CALLS[i]));
    for (unsigned i = 0; i < vectors; i++)
        EMIT(VMOVDQU, operand_beyond(operand_memory(16, RSP, VECTORS_AT), 16 * i), operand_vector(i));
    EMIT(MOV, operand_wide(RDI), operand_wide(HOST.frame));
    EMIT(MOV, operand_word(RSI), EAX);
    EMIT(MOV, operand_word(RDX), ECX);
    EMIT(CALL, pointer);
    for (int i = 0; i < (int)sizeof LOST_IN_CALLS; i++)
        EMIT(MOV, operand_wide(LOST_IN_CALLS[i]), operand_memory(8, RSP, 8 * i));
    for (unsigned i = 0; i < vectors; i++)
        EMIT(VMOVDQU, operand_vector(i), operand_beyond(operand_memory(16, RSP, VECTORS_AT), 16 * i));
    EMIT(ADD, operand_wide(RSP), room);
}

void host_call(generator *out, operand target)
{
    EMIT(CALL, target);
}

void host_return(generator *out)
{
    EMIT(RET, {0});
}

void host_jump(generator *out, operand to)
{
    EMIT(JMP, to);
}

/* Three lanes are read as they are written, so that the host can pass the stores on to the loads. */
static void move_three_lanes(generator *out, operand to, operand from)
{
    if (to.kind == OPERAND_VECTOR) {
        EMIT(VMOVQ, to, operand_sized(from, 8));
        EMIT(VPINSRD, to, to, operand_sized(operand_beyond(from, 8), 4), operand_number(2));
    } else {
        EMIT(VMOVQ, operand_sized(to, 8), from);
        EMIT(VPEXTRD, operand_sized(operand_beyond(to, 8), 4), from, operand_number(2));
    }
}

/* Zydis wants a number to fit its place with its sign. */
static operand narrowed(operand from, unsigned bytes)
{
    if (from.kind != OPERAND_NUMBER)
        return operand_sized(from, bytes);
    unsigned spare_bits = 32 - 8 * bytes;
    return operand_number((uint32_t)((int32_t)((uint32_t)from.value << spare_bits) >> spare_bits));
}

void host_move(generator *out, operand to, operand from)
{
    if (to.bytes == 12 || from.bytes == 12)
        move_three_lanes(out, to, from);
    else if (to.bytes == 16)
        EMIT(VMOVDQU, to, from);
    else if (operand_is_memory(from) && from.bytes < 4)
        EMIT(MOVZX, operand_sized(to, 4), from);
    else
        EMIT(MOV, to, to.bytes < 4 ? narrowed(from, to.bytes) : from);
}

void host_move_swapped(generator *out, operand to, operand from)
{
    if (to.kind == from.kind)
        EMIT(BSWAP, to);
    else
        EMIT_AS(from.bytes == 4 ? ZYDIS_MNEMONIC_MOVBE : ZYDIS_MNEMONIC_MOVZX, to, from);
    if (from.bytes == 2)
        EMIT(ROL, operand_sized(to, 2), operand_number(8));
}
