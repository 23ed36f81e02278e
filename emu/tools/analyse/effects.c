#include "emu/tools/analyse/effects.h"

#include "isa/hazards.h"
#include "isa/names.h"

#include <stdio.h>
#include <string.h>

static place_set places_of(isa_set set)
{
    return set.registers | (place_set)set.flags << FIRST_FLAG;
}

bool packet_has_part(const isa_packet *packet, int part)
{
    return part < ASM_PART_DEC ? packet->unit[part].operation != ISA_OP_NONE : packet->dec[part - ASM_PART_DEC];
}

bool packet_is_empty(const isa_packet *packet)
{
    return packet->instruction_count == 0;
}

part_effects effects_of(const isa_instruction *instruction, int part)
{
    if (part >= ASM_PART_DEC) {
        isa_set writes = isa_dec_writes(part - ASM_PART_DEC);
        return (part_effects){.reads = writes.registers, .writes = places_of(writes)};
    }
    isa_set reads;
    isa_set writes;
    isa_packet alone = {0};
    alone.unit[part] = *instruction;
    isa_instruction_effects(instruction, &reads, &writes);
    isa_landings landings = isa_landings_of(&alone);
    return (part_effects){places_of(reads), places_of(writes), places_of(landings.late.writes), landings.now.ports,
                          landings.late.ports};
}

part_effects effects_of_part(const isa_packet *packet, int part)
{
    return packet_has_part(packet, part) ? effects_of(&packet->unit[part % ISA_UNIT_COUNT], part) : (part_effects){0};
}

part_effects effects_joined(part_effects a, part_effects b)
{
    return (part_effects){a.reads | b.reads, a.writes | b.writes, a.late | b.late, a.ports_now | b.ports_now,
                          a.ports_late | b.ports_late};
}

part_effects effects_of_packet(const isa_packet *packet)
{
    part_effects all = {0};
    for (int part = 0; part < PARTS; part++)
        all = effects_joined(all, effects_of_part(packet, part));
    return all;
}

bool effects_clash(part_effects before, part_effects after)
{
    return before.late & (after.reads | (after.writes & ~after.late)) || before.ports_late & after.ports_now;
}

bool instruction_is_load(const isa_instruction *instruction)
{
    unsigned operation = instruction->operation;
    return (operation >= ISA_OP_LD_B && operation <= ISA_OP_LD_PZ) ||
           (operation >= ISA_OP_POP && operation <= ISA_OP_POP_RZI);
}

bool instruction_is_store(const isa_instruction *instruction)
{
    return instruction->operation >= ISA_OP_ST_S && instruction->operation <= ISA_OP_PUSH_RZI;
}

bool instruction_reaches_control(const isa_instruction *instruction)
{
    return (instruction_is_load(instruction) || instruction_is_store(instruction)) &&
           instruction->b.kind == ISA_CONSTANT && isa_in_space(instruction->b.value, ISA_CONTROL_BASE);
}

short_name mnemonic_of(const isa_packet *packet, int part)
{
    const char *syntax = part < ASM_PART_DEC ? isa_forms[packet->unit[part].form].syntax : "dec";
    short_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(syntax, " "), syntax);
    return name;
}

short_name place_name(unsigned place)
{
    short_name name;
    if (place < GENERAL_REGISTERS)
        snprintf(name.text, sizeof name.text, "r%u", place);
    else
        snprintf(name.text, sizeof name.text, "%s", place < FIRST_FLAG ? isa_register_name((isa_register)place) : "cc");
    return name;
}
