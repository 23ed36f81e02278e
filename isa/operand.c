/* Operands: between an instruction's bits, the value that an engine uses, and the number in the source. */
#include "isa/names.h"
#include "isa/table.h"

#include <stdio.h>

enum { LOCAL_SPACE_AT = 20, LOCAL_SPACE_COUNT = 3, JUMP_TO_IRAM = 0x100, ROTATION_BITS = 5, VECTOR_SHIFT_COUNT = 4 };

static const uint32_t LOCAL_SPACES[LOCAL_SPACE_COUNT] = {ISA_DTROM_BASE, ISA_DTRAM_BASE, ISA_CONTROL_BASE};
static const uint32_t VECTOR_SHIFTS[VECTOR_SHIFT_COUNT] = {16, 24, 32, 30};

isa_role_index isa_role_of_letter(char letter)
{
    switch (letter) {
    case 'a': return ISA_ROLE_A;
    case 'b': return ISA_ROLE_B;
    case 's': return ISA_ROLE_SHIFT;
    default: return ISA_ROLE_DEST;
    }
}

isa_operand isa_get_operand(const isa_instruction *instruction, isa_role_index role)
{
    const isa_operand *operands[] = {&instruction->a, &instruction->b, &instruction->shift, &instruction->dest};
    return *operands[role];
}

void isa_set_operand(isa_instruction *instruction, isa_role_index role, isa_operand operand)
{
    isa_operand *operands[] = {&instruction->a, &instruction->b, &instruction->shift, &instruction->dest};
    *operands[role] = operand;
}

static uint32_t low_bits(uint64_t value, unsigned width)
{
    return (uint32_t)(value & ((UINT64_C(1) << width) - 1));
}

static uint32_t sign_extend(uint32_t value, unsigned width)
{
    uint32_t sign = (uint32_t)((UINT64_C(1) << width) >> 1);
    return (low_bits(value, width) ^ sign) - sign;
}

static unsigned value_width(const isa_field *field)
{
    return (unsigned)field->slices[0].to + field->slices[0].width;
}

bool isa_field_read(const isa_field *field, uint64_t bits, uint32_t *value)
{
    uint32_t held = 0;
    for (int i = 0; i < ISA_MAX_SLICES && field->slices[i].width; i++)
        held |= low_bits(bits >> field->slices[i].at, field->slices[i].width) << field->slices[i].to;

    isa_condition condition = ISA_IF_T;
    switch (field->coding) {
    case ISA_SIGNED: *value = sign_extend(held, value_width(field)); return true;
    case ISA_NOT_POSITIVE: *value = sign_extend(held, value_width(field)); return (int32_t)*value <= 0;
    case ISA_NEGATED: *value = low_bits(0U - held, value_width(field)); return true;
    case ISA_LESS_ONE: *value = held + 1; return true;
    case ISA_LOCAL_ADDRESS:
        if (held >> LOCAL_SPACE_AT >= LOCAL_SPACE_COUNT)
            return false;
        *value = LOCAL_SPACES[held >> LOCAL_SPACE_AT] + low_bits(held, LOCAL_SPACE_AT);
        return true;
    case ISA_CONDITION:
        if (!isa_condition_with_code(held, &condition))
            return false;
        *value = condition;
        return true;
    default: *value = field->base + held; return true;
    }
}

static uint32_t local_address_code(uint32_t address)
{
    for (uint32_t space = 0; space < LOCAL_SPACE_COUNT; space++)
        if (isa_in_space(address, LOCAL_SPACES[space]))
            return space << LOCAL_SPACE_AT | low_bits(address, LOCAL_SPACE_AT);
    return 0;
}

uint64_t isa_field_bits(const isa_field *field, uint32_t value)
{
    uint64_t bits = 0;
    uint32_t held = value - field->base;
    switch (field->coding) {
    case ISA_NEGATED: held = -value; break;
    case ISA_LESS_ONE: held = value - 1; break;
    case ISA_LOCAL_ADDRESS: held = local_address_code(value); break;
    case ISA_FAR_TARGET: bits = isa_in_space(value, ISA_IRAM_BASE) ? JUMP_TO_IRAM : 0; break;
    case ISA_CONDITION: held = isa_condition_code((isa_condition)value); break;
    default: break;
    }
    for (int i = 0; i < ISA_MAX_SLICES && field->slices[i].width; i++)
        bits |= (uint64_t)low_bits(held >> field->slices[i].to, field->slices[i].width) << field->slices[i].at;
    return bits;
}

bool isa_field_holds(const isa_field *field, uint32_t value)
{
    uint32_t read = 0;
    return isa_field_read(field, isa_field_bits(field, value), &read) && read == value;
}

unsigned isa_field_lowest_bit(const isa_field *field)
{
    unsigned lowest_bit = 0;
    for (int i = 0; i < ISA_MAX_SLICES && field->slices[i].width; i++)
        lowest_bit = field->slices[i].to;
    return lowest_bit;
}

void isa_field_range(const isa_field *field, char text[ISA_MAX_RANGE_TEXT])
{
    unsigned lowest_bit = isa_field_lowest_bit(field);
    long long count = 1LL << (value_width(field) - lowest_bit);
    bool is_signed = field->coding == ISA_SIGNED || field->coding == ISA_NOT_POSITIVE;
    long long least = is_signed && field->notation != ISA_BIT_NUMBER ? -count / 2 : field->coding == ISA_LESS_ONE;
    long long most = field->coding == ISA_NOT_POSITIVE ? 0 : least + count - 1;
    if (field->notation == ISA_VECTOR_SHIFT)
        (void)snprintf(text, ISA_MAX_RANGE_TEXT, "16, 24, 30 or 32");
    else if (field->notation == ISA_ROTATION || count > UINT32_MAX)
        (void)snprintf(text, ISA_MAX_RANGE_TEXT, "any number");
    else if (lowest_bit)
        (void)snprintf(text, ISA_MAX_RANGE_TEXT, "%d<<%u to %d<<%u", (int16_t)least, (uint8_t)lowest_bit, (int16_t)most,
                       (uint8_t)lowest_bit);
    else
        (void)snprintf(text, ISA_MAX_RANGE_TEXT, "%lld to %lld", least, most);
}

uint32_t isa_field_to_text(const isa_field *field, uint32_t value, uint32_t address)
{
    switch (field->notation) {
    case ISA_BIT_NUMBER: return low_bits(0U - value, ROTATION_BITS);
    case ISA_VECTOR_SHIFT: return VECTOR_SHIFTS[value % VECTOR_SHIFT_COUNT];
    case ISA_RELATIVE: return address + value;
    default: return value;
    }
}

bool isa_field_from_text(const isa_field *field, uint32_t written, uint32_t address, uint32_t *value)
{
    switch (field->notation) {
    case ISA_ROTATION: *value = sign_extend(written, ROTATION_BITS); return true;
    case ISA_BIT_NUMBER: *value = sign_extend(-written, ROTATION_BITS); return written >> ROTATION_BITS == 0;
    case ISA_VECTOR_SHIFT:
        for (*value = 0; *value < VECTOR_SHIFT_COUNT; ++*value)
            if (VECTOR_SHIFTS[*value] == written)
                return true;
        return false;
    case ISA_RELATIVE: *value = written - address; return true;
    default: *value = written; return true;
    }
}
