/* From a packet to bytes. */
#include "isa/base/bytes.h"
#include "isa/table.h"

#include <string.h>

static bool field_holds(const isa_field *field, uint64_t bits, uint32_t value)
{
    uint32_t read = 0;
    return isa_field_read(field, bits, &read) && read == value;
}

bool isa_encode_instruction(const isa_instruction *instruction, uint64_t *bits)
{
    const isa_form *form = &isa_forms[instruction->form];
    const isa_field *fields[ISA_ROLE_COUNT + 1];
    uint32_t values[ISA_ROLE_COUNT + 1];
    int count = 0;
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++) {
        isa_operand operand = isa_get_operand(instruction, role);
        if (operand.kind == ISA_ABSENT || !form->roles[role].field)
            continue;
        fields[count] = form->roles[role].field;
        values[count++] =
            operand.kind == ISA_REGISTER ? (uint32_t)operand.reg - form->roles[role].fixed.reg : operand.value;
    }
    if (form->condition) {
        fields[count] = form->condition;
        values[count++] = instruction->condition;
    }

    *bits = form->bits;
    if (isa_form_has_prefix(form))
        *bits |= (uint64_t)ISA_PREFIX_WORD << (ISA_PREFIX_AT + 16);
    for (int i = 0; i < count; i++)
        *bits |= isa_field_bits(fields[i], values[i]);

    /* Reading back catches values out of range or misaligned, and operands that share a field but differ. */
    for (int i = 0; i < count; i++)
        if (!field_holds(fields[i], *bits, values[i]))
            return false;
    return true;
}

enum { MAX_SLOT_BYTES = 8 };

/* Returns the slot's size, or 0 if it cannot be encoded. */
static size_t encode_slot(const isa_packet *packet, uint8_t slot, bool is_last, uint8_t bytes[MAX_SLOT_BYTES])
{
    if (slot >= ISA_UNIT_COUNT) {
        uint32_t word = slot == ISA_SLOT_PAD ? ISA_PAD_WORD : ISA_BREAKPOINT_WORD;
        isa_put_bytes(bytes, 2, is_last ? word | ISA_PAD_IS_LAST : word);
        return 2;
    }
    const isa_form *form = &isa_forms[packet->unit[slot].form];
    uint64_t bits = 0;
    if (!isa_encode_instruction(&packet->unit[slot], &bits))
        return 0;
    if (isa_form_has_prefix(form)) {
        isa_put_bytes(bytes, 4, (uint32_t)(bits >> ISA_PREFIX_AT));
        bytes += 4;
    }
    if (form->size % 4 == 0) {
        isa_put_bytes(bytes, 4, (uint32_t)bits | (is_last ? ISA_LONG_IS_LAST : 0));
        return form->size;
    }
    uint32_t word = (uint32_t)bits >> ISA_FIRST_WORD_AT;
    if (slot == ISA_RCU)
        word |= (packet->dec[0] ? ISA_DEC_RC0 : 0) | (packet->dec[1] ? ISA_DEC_RC1 : 0);
    if (slot == ISA_ALU && !is_last)
        return 0;
    isa_put_bytes(bytes, 2, is_last && slot != ISA_ALU ? word | ISA_SHORT_IS_LAST : word);
    return form->size;
}

size_t isa_encode(const isa_packet *packet, uint8_t bytes[ISA_MAX_PACKET_BYTES])
{
    size_t length = 0;
    for (int i = 0; i < packet->slot_count; i++) {
        uint8_t encoded[MAX_SLOT_BYTES] = {0};
        size_t size = encode_slot(packet, packet->slots[i], i + 1 == packet->slot_count, encoded);
        if (size == 0 || length + size > ISA_MAX_PACKET_BYTES)
            return 0;
        memcpy(bytes + length, encoded, size);
        length += size;
    }
    return length;
}
