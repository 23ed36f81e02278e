/* Makes the bytes of a packet from its instructions, and refuses what cannot be encoded. */
#include "isa/asm/state.h"
#include "isa/names.h"
#include "isa/table.h"

typedef struct {
    isa_packet packet;
    bool uses[ISA_UNIT_COUNT];
    asm_link links[ISA_UNIT_COUNT];
    int length, prefix_count;
} packet_builder;

/* Slots beyond the last are dropped, since the length is then too great anyway. */
static void add_slot(packet_builder *builder, int slot, int size)
{
    if (builder->packet.slot_count < ISA_MAX_SLOTS)
        builder->packet.slots[builder->packet.slot_count++] = (uint8_t)slot;
    builder->length += size;
}

static void add_decrement(assembler *as, packet_builder *builder, const asm_instruction *source)
{
    const asm_operand *operand = source->operands;
    bool is_plain = source->operand_count == 1 && !operand->is_immediate && operand->shift == SHIFT_NONE;
    const char *name = is_plain ? asm_evaluate(as, &operand->expression).keyword : NULL;
    const isa_control_register *control = name ? isa_control_register_named(name) : NULL;
    if (!control || (control->reg != ISA_RC0 && control->reg != ISA_RC1))
        asm_fail(as, "'dec' takes rc0 or rc1");
    bool *dec = &builder->packet.dec[control->reg - ISA_RC0];
    if (*dec)
        asm_fail(as, "%s is decremented twice in one packet", name);
    *dec = true;
}

static void add_pseudo_instruction(assembler *as, packet_builder *builder, const asm_instruction *source)
{
    if (source->mnemonic->kind == MNEMONIC_DEC)
        add_decrement(as, builder, source);
    else if (source->operand_count > 0)
        asm_fail(as, "'%s' takes no operands", source->mnemonic->name);
    else if (source->mnemonic->kind != MNEMONIC_NOP)
        add_slot(builder, source->mnemonic->kind == MNEMONIC_PAD ? ISA_SLOT_PAD : ISA_SLOT_BREAKPOINT, 2);
}

/* Nothing can follow a 16-bit ALU instruction, with or without a prefix. */
static bool must_be_last(const isa_form *form)
{
    return form->unit == ISA_ALU && form->size % 4 != 0;
}

static bool add_instruction(assembler *as, packet_builder *builder, asm_instruction *source, uint32_t address)
{
    isa_instruction instruction;
    asm_link link;
    if (!asm_select_form(as, source, address, &instruction, &link))
        return false;
    as->place = source->place;
    const isa_form *form = &isa_forms[instruction.form];
    if (builder->uses[form->unit])
        asm_fail(as, "two %s instructions in one packet", isa_unit_name(form->unit));
    builder->uses[form->unit] = true;
    builder->links[form->unit] = link;
    builder->packet.unit[form->unit] = instruction;
    if (!must_be_last(form))
        add_slot(builder, form->unit, form->size);
    if (isa_form_has_prefix(form) && ++builder->prefix_count > 1)
        asm_fail_if_settled(as, "two instructions in one packet need a 32-bit operand, and it has room for one");
    return true;
}

static void add_last_slots(packet_builder *builder)
{
    isa_packet *packet = &builder->packet;
    if ((packet->dec[0] || packet->dec[1]) && !builder->uses[ISA_RCU]) {
        packet->unit[ISA_RCU].form = ISA_DEC_CARRIER;
        add_slot(builder, ISA_RCU, isa_forms[ISA_DEC_CARRIER].size);
    }
    const isa_form *alu = &isa_forms[packet->unit[ISA_ALU].form];
    if (builder->uses[ISA_ALU] && must_be_last(alu))
        add_slot(builder, ISA_ALU, alu->size);
    if (builder->length == 0)
        add_slot(builder, ISA_SLOT_PAD, 2);
}

static void note_flow(asm_packet *packet, const packet_builder *builder)
{
    const isa_instruction *ecu = &builder->packet.unit[ISA_ECU];
    packet->has_ecu = builder->uses[ISA_ECU];
    packet->has_delay_slots = packet->has_ecu && ecu->operation != ISA_OP_HALT && !ecu->dead_cycles;
    packet->always_leaves = packet->has_ecu && ecu->condition == ISA_IF_T;
    packet->has_unknown_target = builder->links[ISA_ECU].base != NULL;
    packet->is_call = ecu->operation == ISA_OP_JSR;
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        isa_set reads = {0};
        isa_set writes = {0};
        if (builder->uses[unit])
            isa_instruction_effects(&builder->packet.unit[unit], &reads, &writes);
        packet->reads_carry = packet->reads_carry || reads.flags & ISA_C;
        packet->writes_carry = packet->writes_carry || writes.flags & ISA_C;
    }
}

static void add_relocations(assembler *as, const asm_item *item, const packet_builder *builder)
{
    uint32_t address = item->address + item->packet->padding;
    for (int i = 0; i < builder->packet.slot_count; i++) {
        int slot = builder->packet.slots[i];
        if (slot < ISA_UNIT_COUNT && builder->links[slot].base)
            asm_add_relocation(as, as->segment, address, builder->links[slot]);
        address += slot < ISA_UNIT_COUNT ? isa_forms[builder->packet.unit[slot].form].size : 2U;
    }
}

void asm_encode_packet(assembler *as, asm_item *item)
{
    asm_packet *packet = item->packet;
    packet_builder builder = {0};
    for (int i = 0; i < packet->instruction_count; i++) {
        asm_instruction *source = &packet->instructions[i];
        as->place = source->place;
        if (source->mnemonic->kind >= MNEMONIC_NOP)
            add_pseudo_instruction(as, &builder, source);
        else if (!add_instruction(as, &builder, source, item->address))
            return;
    }
    add_last_slots(&builder);
    note_flow(packet, &builder);
    as->place = item->place;
    if (builder.length > ISA_MAX_PACKET_BYTES)
        asm_fail_if_settled(as, "the packet is %d bytes long, and the limit is %d", builder.length,
                            ISA_MAX_PACKET_BYTES);
    packet->length = (uint8_t)(builder.length < ISA_MAX_PACKET_BYTES ? builder.length : ISA_MAX_PACKET_BYTES);
    isa_encode(&builder.packet, packet->bytes);
    if (as->stage == STAGE_SETTLED)
        add_relocations(as, item, &builder);
}

static bool is_relative(const asm_instruction *source)
{
    return source->mnemonic->kind == MNEMONIC_ROWS && isa_forms[source->mnemonic->first_row].operation == ISA_OP_BRA;
}

static void keep_instructions(assembler *as, asm_packet *packet)
{
    packet->instructions = asm_copy(as, as->instructions, packet->instruction_count * sizeof(asm_instruction));
    for (asm_instruction *each = packet->instructions; each < packet->instructions + packet->instruction_count; each++)
        each->operands = asm_copy(as, each->operands, each->operand_count * sizeof(asm_operand));
}

void asm_add_packet(assembler *as)
{
    asm_packet *packet = asm_allocate(as, sizeof *packet);
    *packet = (asm_packet){.instruction_count = (uint8_t)as->instruction_count,
                           .is_cached = as->is_cached,
                           .follows_error = as->follows_error,
                           .length = 2};
    bool has_to_wait = false;
    for (const asm_instruction *each = as->instructions; each < as->instructions + as->instruction_count; each++)
        has_to_wait = has_to_wait || asm_uses_symbols(each) || is_relative(each) || asm_is_reversible(each);
    as->place = as->packet_place;
    asm_item item = {.place = as->place, .packet = packet};
    if (has_to_wait) {
        keep_instructions(as, packet);
    } else {
        packet->instructions = as->instructions;
        asm_encode_packet(as, &item);
        packet->instructions = NULL;
    }
    asm_add_item(as, ITEM_PACKET, 2)->packet = packet;
    as->follows_error = false;
    as->segment->has_code = true;
    as->segment->is_cached = as->segment->is_cached || as->is_cached;
}
