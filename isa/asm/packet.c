/* Makes the bytes of a packet from its instructions, and refuses what cannot be encoded. */
#include "isa/asm/state.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>

static const char *const UNIT_NAMES[ISA_UNIT_COUNT] = {
    [ISA_MEM] = "MEM", [ISA_ALU] = "ALU", [ISA_MUL] = "MUL", [ISA_RCU] = "RCU", [ISA_ECU] = "ECU"};

typedef struct {
    isa_packet packet;
    bool uses[ISA_UNIT_COUNT];
    int length, prefix_count;
} packet_builder;

bool asm_is_pseudo_instruction(const char *mnemonic)
{
    return !strcmp(mnemonic, "nop") || !strcmp(mnemonic, "pad") || !strcmp(mnemonic, "breakpoint") ||
           !strcmp(mnemonic, "dec");
}

/* Slots beyond the last are dropped, since the length is then too great anyway. */
static void add_slot(packet_builder *builder, int slot, int size)
{
    if (builder->packet.slot_count < ISA_MAX_SLOTS)
        builder->packet.slots[builder->packet.slot_count++] = (uint8_t)slot;
    builder->length += size;
}

static void add_decrement(assembler *as, packet_builder *builder, const asm_instruction *source)
{
    const asm_operand *operand = &source->operands[0];
    bool is_plain = source->operand_count == 1 && !operand->is_immediate && operand->shift == SHIFT_NONE;
    const char *name = is_plain ? asm_evaluate(as, operand->expression).keyword : NULL;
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
    if (!strcmp(source->mnemonic, "dec"))
        add_decrement(as, builder, source);
    else if (source->operand_count > 0)
        asm_fail(as, "'%s' takes no operands", source->mnemonic);
    else if (strcmp(source->mnemonic, "nop") != 0)
        add_slot(builder, !strcmp(source->mnemonic, "pad") ? ISA_SLOT_PAD : ISA_SLOT_BREAKPOINT, 2);
}

/* Nothing can follow a 16-bit ALU instruction, with or without a prefix. */
static bool must_be_last(const isa_form *form)
{
    return form->unit == ISA_ALU && form->size % 4 != 0;
}

static bool add_instruction(assembler *as, packet_builder *builder, asm_instruction *source, uint32_t address)
{
    isa_instruction instruction;
    if (!asm_select_form(as, source, address, &instruction))
        return false;
    const isa_form *form = &isa_forms[instruction.form];
    if (builder->uses[form->unit])
        asm_fail(as, "two %s instructions in one packet", UNIT_NAMES[form->unit]);
    builder->uses[form->unit] = true;
    builder->packet.unit[form->unit] = instruction;
    if (!must_be_last(form))
        add_slot(builder, form->unit, form->size);
    if (isa_form_has_prefix(form) && ++builder->prefix_count > 1)
        return asm_fail_if_settled(as, "two instructions in one packet need a 32-bit operand, and it has room for one");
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

static bool has_constant_operands(const asm_instruction *source)
{
    for (int i = 0; i < source->operand_count; i++)
        if (!asm_is_constant(source->operands[i].expression))
            return false;
    return true;
}

static void note_flow(asm_packet *packet, const isa_instruction *ecu)
{
    bool has_ecu = ecu->operation != ISA_OP_NONE;
    packet->has_delay_slots = has_ecu && ecu->operation != ISA_OP_HALT && !ecu->dead_cycles;
    packet->always_leaves = has_ecu && ecu->condition == ISA_IF_T;
    packet->is_call = ecu->operation == ISA_OP_JSR;
}

void asm_encode_packet(assembler *as, asm_item *item)
{
    asm_packet *packet = item->packet;
    packet_builder builder = {0};
    bool is_constant = true;
    as->has_put_off_error = false;
    for (asm_instruction *source = packet->instructions; source; source = source->next) {
        as->place = source->place;
        is_constant = is_constant && has_constant_operands(source);
        if (asm_is_pseudo_instruction(source->mnemonic))
            add_pseudo_instruction(as, &builder, source);
        else if (!add_instruction(as, &builder, source, item->address))
            return;
    }
    add_last_slots(&builder);
    as->place = item->place;
    if (builder.length > ISA_MAX_PACKET_BYTES) {
        asm_fail_if_settled(as, "the packet is %d bytes long, and the limit is %d", builder.length,
                            ISA_MAX_PACKET_BYTES);
        return;
    }
    packet->length = (uint8_t)isa_encode(&builder.packet, packet->bytes);
    packet->is_final = is_constant && !as->has_put_off_error && builder.packet.unit[ISA_ECU].operation != ISA_OP_BRA;
    note_flow(packet, &builder.packet.unit[ISA_ECU]);
}
