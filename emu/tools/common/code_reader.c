#include "emu/tools/common/code_reader.h"

bool code_decode(const code_map *map, unsigned mpe, uint32_t pc, isa_packet *packet)
{
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    size_t known = sizeof bytes;
    while (known && !aries_peek(map->machine, (int)mpe, pc, bytes, known))
        known -= 2;
    return pc % 2 == 0 && known && isa_decode(bytes, known, packet) == ISA_DECODED;
}

uint32_t code_after_slots(const code_map *map, unsigned mpe, uint32_t pc, const isa_packet *packet)
{
    const isa_instruction *jump = &packet->unit[ISA_ECU];
    bool has_slots = jump->operation != ISA_OP_NONE && jump->operation != ISA_OP_HALT && !jump->dead_cycles;
    pc += packet->length;
    isa_packet slot;
    for (int i = 0; i < ISA_DELAY_SLOTS && has_slots; i++) {
        if (!code_decode(map, mpe, pc, &slot))
            return 0;
        pc += slot.length;
    }
    return pc;
}

uint32_t code_jump_target(const isa_instruction *jump, uint32_t pc)
{
    return jump->a.kind == ISA_CONSTANT ? (jump->a.value & ~1U) + isa_jump_origin(jump, pc) : 0;
}

bool code_next_call_before(const code_map *map, unsigned mpe, uint32_t return_address, code_call *call)
{
    call->pc = call->pc ? call->pc + 2 : return_address - (1 + ISA_DELAY_SLOTS) * ISA_MAX_PACKET_BYTES;
    for (; call->pc < return_address; call->pc += 2)
        if (code_decode(map, mpe, call->pc, &call->packet) && call->packet.unit[ISA_ECU].operation == ISA_OP_JSR &&
            code_after_slots(map, mpe, call->pc, &call->packet) == return_address)
            return true;
    return false;
}
