#include "isa/hazards.h"

#include "isa/table.h"

static uint8_t ports_of(isa_unit unit, const isa_instruction *instruction, bool is_late)
{
    if (unit == ISA_MEM)
        return instruction->dest.kind == ISA_ABSENT ? 0 : PORT_MEM;
    if (unit != ISA_MUL)
        return 0;
    if (is_late)
        return instruction->dest.lanes == 3 ? PORT_MUL : PORTS_OF_MUL;
    return instruction->dest.reg % 4 == 3 ? PORT_MUL_FOURTH : PORT_MUL;
}

isa_landings isa_landings_of(const isa_packet *packet)
{
    isa_landings landings = {0};
    for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        const isa_instruction *instruction = &packet->unit[unit];
        if (instruction->operation == ISA_OP_NONE)
            continue;
        isa_set reads, writes;
        isa_instruction_effects(instruction, &reads, &writes);
        bool is_late = isa_forms[instruction->form].two_cycles;
        if (is_late) /* a pop moves sp at once, and nothing can clash with that */
            writes.registers &= ~ISA_REGISTER_BIT(ISA_SP);
        isa_results *results = is_late ? &landings.late : &landings.now;
        results->written_twice |= results->writes.registers & writes.registers;
        results->writes = isa_set_union(results->writes, writes);
        results->ports |= ports_of(unit, instruction, is_late);
    }
    for (int counter = 0; counter < 2; counter++)
        if (packet->dec[counter])
            landings.now.writes = isa_set_union(landings.now.writes, isa_dec_writes(counter));
    return landings;
}
