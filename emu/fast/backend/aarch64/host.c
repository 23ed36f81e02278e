/* AArch64's registers and calling convention, and its moves and jumps. x18 belongs to the system, and is left alone. */
#include "emu/fast/backend/aarch64/emit.h"

#include <string.h>

enum { FIRST_VALUE = 2, FIRST_VECTOR = 16, FIRST_KEPT_BY_CALLS = 19 };

const host_description HOST = {
    .value_registers = (1 << SPARE_A) - (1 << FIRST_VALUE),
    .first_vector = FIRST_VECTOR,
    .scratch = {0, 1},
    .frame = FIRST_KEPT_BY_CALLS,
    .core = FIRST_KEPT_BY_CALLS + 1,
    .position = FIRST_KEPT_BY_CALLS + 2,
    .kept = FIRST_KEPT_BY_CALLS + 3,
    .data_ram = FIRST_KEPT_BY_CALLS + 4,
};

bool host_has_the_instructions(void)
{
    return true;
}

void host_write_tables(generator *out)
{
    (void)out;
}

void a64_emit(generator *out, uint32_t instruction)
{
    out->has_failed |= out->length == MOST_CODE_BYTES;
    if (out->has_failed)
        return;
    memcpy(out->bytes + out->length, &instruction, sizeof instruction);
    out->length += sizeof instruction;
}

/* Calls */

typedef enum { SAVE, RESTORE } direction;

static void pass_pair(generator *out, direction way, unsigned first, unsigned second, uint32_t offset)
{
    a64_emit(out, a64_access_pair((a64_access){way == RESTORE, false, 8, (uint8_t)first}, second, offset));
}

static void move_stack(generator *out, direction way, uint32_t bytes)
{
    a64_emit(out, a64_sum(A64_WIDE | (way == SAVE ? A64_SUB : A64_ADD), A64_SP, A64_SP, bytes));
}

enum { ENTRY_PAIRS = 3, ENTRY_BYTES = 16 * (1 + ENTRY_PAIRS) };

static void pass_callers_registers(generator *out, direction way)
{
    pass_pair(out, way, A64_FP, A64_LR, 0);
    for (unsigned pair = 0; pair < ENTRY_PAIRS; pair++)
        pass_pair(out, way, FIRST_KEPT_BY_CALLS + 2 * pair, FIRST_KEPT_BY_CALLS + 2 * pair + 1, 16 + 16 * pair);
}

operand host_enter(generator *out)
{
    move_stack(out, SAVE, ENTRY_BYTES);
    pass_callers_registers(out, SAVE);
    a64_emit(out, a64_sum(A64_WIDE | A64_ADD, A64_FP, A64_SP, 0));
    host_move(out, operand_wide(HOST.frame), operand_wide(0));
    host_move(out, operand_word(0), operand_word(2));
    return operand_wide(1);
}

void host_leave(generator *out)
{
    pass_callers_registers(out, RESTORE);
    move_stack(out, RESTORE, ENTRY_BYTES);
    host_return(out);
}

enum { VECTORS_AT = 8 * (SPARE_A - FIRST_VALUE + 1), CALL_BYTES = VECTORS_AT + 16 * HOST_VALUE_REGISTERS };

_Static_assert(VECTORS_AT % 16 == 0, "the values and the return address make whole pairs");

static void pass_values(generator *out, direction way, bool has_vectors)
{
    for (unsigned reg = FIRST_VALUE; reg < SPARE_A; reg += 2)
        pass_pair(out, way, reg, reg + 1 == SPARE_A ? A64_LR : reg + 1, 8 * (reg - FIRST_VALUE));
    for (unsigned i = 0; has_vectors && i < HOST_VALUE_REGISTERS; i += 2) {
        a64_access first = {way == RESTORE, true, 16, (uint8_t)(FIRST_VECTOR + i)};
        a64_emit(out, a64_access_pair(first, first.reg + 1U, VECTORS_AT + 16 * i));
    }
}

void host_call_function(generator *out, operand pointer, bool keeps_vectors)
{
    move_stack(out, SAVE, CALL_BYTES);
    pass_values(out, SAVE, keeps_vectors);
    host_move(out, operand_word(2), operand_word(1));
    host_move(out, operand_word(1), operand_word(0));
    host_move(out, operand_wide(0), operand_wide(HOST.frame));
    EMIT(A64_BLR, 0, a64_fetch(out, pointer, SPARE_B), 0);
    pass_values(out, RESTORE, keeps_vectors);
    move_stack(out, RESTORE, CALL_BYTES);
}

static int32_t distance_to(const generator *out, operand place)
{
    return place.value - (int32_t)out->length;
}

void host_call(generator *out, operand target)
{
    a64_emit(out, a64_far(A64_BL, distance_to(out, target)));
}

void host_return(generator *out)
{
    EMIT(A64_RET, 0, A64_LR, 0);
}

void host_jump(generator *out, operand to)
{
    if (to.kind == OPERAND_TARGET)
        a64_emit(out, a64_far(A64_B, distance_to(out, to)));
    else
        EMIT(A64_BR, 0, a64_fetch(out, to, SPARE_B), 0);
}

void host_aim(generator *out, uint32_t leap, uint32_t place)
{
    uint32_t instruction;
    if (out->has_failed)
        return;
    memcpy(&instruction, out->bytes + leap, sizeof instruction);
    instruction = a64_near(instruction, 0, (int32_t)(place - leap));
    memcpy(out->bytes + leap, &instruction, sizeof instruction);
}

/* Moves */

static void load_number(generator *out, operand to, uint32_t number)
{
    uint32_t wide = to.bytes == 8 && (int32_t)number < 0 ? A64_WIDE : 0;
    uint32_t as_mask = wide ? 0 : a64_logic(A64_ORR, to.reg, A64_ZR, number);
    uint32_t low = number & 0xffff;
    uint32_t top = number >> 16;
    if (!top || (!low && !wide)) {
        a64_emit(out, a64_half(A64_MOVZ, to.reg, low | top, top));
    } else if (as_mask) {
        a64_emit(out, as_mask);
    } else {
        a64_emit(out, a64_half(A64_MOVN | wide, to.reg, low ^ 0xffff, false));
        if (top != 0xffff)
            a64_emit(out, a64_half(A64_MOVK | wide, to.reg, top, true));
    }
}

/* Adds to the base as much of the offset as the access has no room for. */
static void access_at(generator *out, a64_access access, unsigned base, int32_t offset)
{
    for (uint32_t part = 0xfff000; part && !a64_access_at(access, base, offset); part >>= 12) {
        a64_emit(out, a64_sum(A64_WIDE | A64_ADD, SPARE_ADDRESS, base, (uint32_t)offset & part));
        offset &= ~(int32_t)part;
        base = SPARE_ADDRESS;
    }
    uint32_t instruction = a64_access_at(access, base, offset);
    out->has_failed |= !instruction;
    a64_emit(out, instruction);
}

static void access_memory(generator *out, bool is_load, operand reg, operand memory)
{
    a64_access access = {is_load, reg.kind == OPERAND_VECTOR, memory.bytes, reg.reg};
    unsigned index = operand_index_register(memory);
    unsigned shift = operand_index_shift(memory);
    if (memory.kind == OPERAND_CONSTANT) {
        a64_emit(out, a64_load_near(access, distance_to(out, memory)));
    } else if (!memory.index) {
        access_at(out, access, memory.reg, memory.value);
    } else if (!memory.value && (!shift || 1U << shift == memory.bytes)) {
        a64_emit(out, a64_access_indexed(access, memory.reg, index, shift));
    } else {
        a64_emit(out, a64_add_index(SPARE_ADDRESS, memory.reg, index, shift));
        access_at(out, access, SPARE_ADDRESS, memory.value);
    }
}

/* Three lanes are read as they are written, so that the host can pass the stores on to the loads. */
static void access_three_lanes(generator *out, bool is_load, operand lanes, operand memory)
{
    access_memory(out, is_load, lanes, operand_sized(memory, 8));
    if (!is_load)
        a64_emit(out, a64_lane(A64_DUP_TO_S, SPARE_LANES_A, lanes.reg, 2));
    access_memory(out, is_load, operand_vector(SPARE_LANES_A), operand_sized(operand_beyond(memory, 8), 4));
    if (is_load)
        a64_emit(out, a64_lane(A64_INS_FROM_S, lanes.reg, SPARE_LANES_A, 2));
}

void host_move(generator *out, operand to, operand from)
{
    if (operand_is_memory(from))
        (from.bytes == 12 ? access_three_lanes : access_memory)(out, true, to, from);
    else if (operand_is_memory(to) && from.kind == OPERAND_NUMBER)
        access_memory(out, false, operand_word(a64_fetch_or_zero(out, operand_sized(from, to.bytes), SPARE_B)), to);
    else if (operand_is_memory(to))
        (to.bytes == 12 ? access_three_lanes : access_memory)(out, false, from, to);
    else if (from.kind == OPERAND_NUMBER)
        load_number(out, to, (uint32_t)from.value);
    else if (from.kind == OPERAND_VECTOR)
        EMIT(A64_ORR_16B, to.reg, from.reg, from.reg);
    else
        EMIT(A64_ORR | (to.bytes == 8 ? A64_WIDE : 0), to.reg, A64_ZR, from.reg);
}

unsigned a64_fetch(generator *out, operand from, unsigned spare)
{
    if (from.kind == OPERAND_GENERAL)
        return from.reg;
    if (from.kind == OPERAND_NUMBER)
        load_number(out, operand_sized(operand_word(spare), from.bytes), (uint32_t)from.value);
    else
        access_memory(out, true, operand_word(spare), from);
    return spare;
}

unsigned a64_fetch_or_zero(generator *out, operand from, unsigned spare)
{
    return from.kind == OPERAND_NUMBER && !from.value ? A64_ZR : a64_fetch(out, from, spare);
}

void host_move_swapped(generator *out, operand to, operand from)
{
    if (operand_is_memory(to)) {
        EMIT(A64_REV, SPARE_B, from.reg, 0);
        host_move(out, to, operand_word(SPARE_B));
        return;
    }
    unsigned source = a64_fetch(out, from, to.reg);
    if (from.bytes > 1)
        EMIT(from.bytes == 2 ? A64_REV16 : A64_REV, to.reg, source, 0);
}
