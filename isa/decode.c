/* From bytes to a packet. A packet has no length field: it is a run of instructions, of which the last is marked. */
#include "isa/base/bytes.h"
#include "isa/table.h"

#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t size, offset;
    isa_decode_status status;
} word_reader;

/* Once the status is bad it stays so, and every word is 0. */
static uint32_t next_word(word_reader *reader)
{
    if (reader->status != ISA_DECODED)
        return 0;
    if (reader->offset + 2 > ISA_MAX_PACKET_BYTES || reader->offset + 2 > reader->size) {
        reader->status = reader->offset + 2 > ISA_MAX_PACKET_BYTES ? ISA_ILLEGAL : ISA_TRUNCATED;
        return 0;
    }
    reader->offset += 2;
    return isa_get16(reader->bytes + reader->offset - 2);
}

bool isa_read_operands(const isa_form *form, uint64_t bits, isa_instruction *instruction)
{
    for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++) {
        isa_operand operand = form->roles[role].fixed;
        uint32_t value = 0;
        if (form->roles[role].field && !isa_field_read(form->roles[role].field, bits, &value))
            return false;
        if (operand.kind == ISA_REGISTER)
            operand.reg = (uint8_t)(operand.reg + value);
        else
            operand.value += value;
        isa_set_operand(instruction, role, operand);
    }
    return true;
}

static bool read_instruction(const isa_form *form, uint64_t bits, isa_instruction *instruction)
{
    uint32_t condition = ISA_IF_T;
    if (form->condition && !isa_field_read(form->condition, bits, &condition))
        return false;
    instruction->form = (uint16_t)(form - isa_forms);
    instruction->operation = form->operation;
    instruction->condition = (uint8_t)condition;
    instruction->dead_cycles = form->dead_cycles;
    return isa_read_operands(form, bits, instruction);
}

/* The first row that fits some bits of an instruction's first word. It is looked for once, by whichever thread. */
static const isa_form *first_candidate(uint64_t bits, bool has_prefix)
{
    enum { KEY_BITS = 8, KEY_AT = ISA_PREFIX_AT - KEY_BITS };
    static _Atomic uint16_t rows_plus_one[2][1 << KEY_BITS];
    const uint64_t key_mask = ((UINT64_C(1) << KEY_BITS) - 1) << KEY_AT;
    _Atomic uint16_t *known = &rows_plus_one[has_prefix][(bits & key_mask) >> KEY_AT];
    if (!*known) {
        const isa_form *form = isa_forms;
        while (form < isa_forms + isa_form_count &&
               ((bits ^ form->bits) & form->mask & key_mask || isa_form_has_prefix(form) != has_prefix))
            form++;
        *known = (uint16_t)(form - isa_forms + 1);
    }
    return &isa_forms[*known - 1];
}

static const isa_form *find_form(uint64_t bits, bool has_prefix)
{
    for (const isa_form *form = first_candidate(bits, has_prefix); form < isa_forms + isa_form_count; form++)
        if ((bits & form->mask) == form->bits && isa_form_has_prefix(form) == has_prefix)
            return form;
    return NULL;
}

static void add_effects(isa_packet *packet, isa_set reads, isa_set writes)
{
    packet->reads.registers |= reads.registers;
    packet->reads.flags |= reads.flags;
    packet->writes.registers |= writes.registers;
    packet->writes.flags |= writes.flags;
}

static void add_decrements(isa_packet *packet, uint64_t word)
{
    packet->dec[0] = word & ISA_DEC_RC0;
    packet->dec[1] = word & ISA_DEC_RC1;
    for (int counter = 0; counter < 2; counter++) {
        if (packet->dec[counter]) {
            isa_set writes = isa_dec_writes(counter);
            add_effects(packet, (isa_set){writes.registers, 0}, writes);
            packet->instruction_count++;
        }
    }
}

static bool add_instruction(isa_packet *packet, uint64_t bits)
{
    const isa_form *form = find_form(bits, bits >> ISA_PREFIX_AT != 0);
    if (!form || memchr(packet->slots, form->unit, packet->slot_count))
        return false;
    isa_instruction *instruction = &packet->unit[form->unit];
    if (!read_instruction(form, bits, instruction))
        return false;

    isa_set reads;
    isa_set writes;
    isa_instruction_effects(instruction, &reads, &writes);
    add_effects(packet, reads, writes);
    if (form->unit == ISA_RCU)
        add_decrements(packet, bits >> ISA_FIRST_WORD_AT);
    if (form->operation != ISA_OP_NONE)
        packet->instruction_count++;
    packet->slots[packet->slot_count++] = form->unit;
    return true;
}

static bool is_pad_or_breakpoint(uint32_t word)
{
    word &= ~(uint32_t)ISA_PAD_IS_LAST;
    return word == ISA_PAD_WORD || word == ISA_BREAKPOINT_WORD;
}

static void add_pad_or_breakpoint(isa_packet *packet, uint32_t word)
{
    bool is_breakpoint = (word & ISA_BREAKPOINT_WORD) == ISA_BREAKPOINT_WORD;
    packet->slots[packet->slot_count++] = is_breakpoint ? ISA_SLOT_BREAKPOINT : ISA_SLOT_PAD;
    if (is_breakpoint) {
        packet->breakpoint = true;
        packet->instruction_count++;
    }
}

/* Reads the rest of the instruction that starts with `word`. Returns false if none starts so. */
static bool read_bits(word_reader *reader, uint32_t word, uint64_t *bits, bool *is_last)
{
    if ((word & ISA_LONG_MASK) == ISA_LONG_WORD) {
        uint32_t second = next_word(reader);
        *bits |= word << ISA_FIRST_WORD_AT | (second & ~(uint32_t)ISA_LONG_IS_LAST);
        *is_last = second & ISA_LONG_IS_LAST;
        return (second & ISA_SECOND_MASK) == ISA_SECOND_WORD;
    }
    uint32_t unmarked = word & ~(uint32_t)ISA_SHORT_IS_LAST;
    *bits |= unmarked << ISA_FIRST_WORD_AT;
    *is_last = word < ISA_SHORT_ALU_END || (word & ISA_SHORT_IS_LAST);
    return word < ISA_SHORT_ALU_END || unmarked >= ISA_SHORT_ALU_END;
}

size_t isa_packet_length(const uint8_t bytes[ISA_MAX_PACKET_BYTES])
{
    for (size_t at = 0; at + 2 < ISA_MAX_PACKET_BYTES; at += 2) {
        uint32_t word = isa_get16(bytes + at);
        bool is_last = word < ISA_SHORT_ALU_END || word & ISA_SHORT_IS_LAST;
        if (is_pad_or_breakpoint(word)) {
            is_last = word & ISA_PAD_IS_LAST;
        } else if ((word & ISA_PREFIX_MASK) == ISA_PREFIX_WORD) {
            at += 2;
            is_last = false;
        } else if ((word & ISA_LONG_MASK) == ISA_LONG_WORD) {
            at += 2;
            is_last = isa_get16(bytes + at) & ISA_LONG_IS_LAST;
        }
        if (is_last)
            return at + 2;
    }
    return ISA_MAX_PACKET_BYTES;
}

isa_decode_status isa_decode(const uint8_t *bytes, size_t size, isa_packet *packet)
{
    word_reader reader = {bytes, size, 0, ISA_DECODED};
    memset(packet, 0, sizeof *packet);
    bool seen_prefix = false;
    for (bool is_last = false; !is_last;) {
        uint32_t word = next_word(&reader);
        if (is_pad_or_breakpoint(word)) {
            add_pad_or_breakpoint(packet, word);
            is_last = word & ISA_PAD_IS_LAST;
            continue;
        }
        uint64_t bits = 0;
        if ((word & ISA_PREFIX_MASK) == ISA_PREFIX_WORD && !seen_prefix) {
            seen_prefix = true;
            bits = (uint64_t)(word << 16 | next_word(&reader)) << ISA_PREFIX_AT;
            word = next_word(&reader);
        }
        bool is_framed = read_bits(&reader, word, &bits, &is_last);
        if (reader.status != ISA_DECODED)
            return reader.status;
        if (!is_framed || !add_instruction(packet, bits))
            return ISA_ILLEGAL;
    }
    packet->length = (uint8_t)reader.offset;
    return ISA_DECODED;
}
