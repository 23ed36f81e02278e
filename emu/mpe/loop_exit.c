#include "emu/mpe/loop_exit.h"

#include "emu/chip/memory_map.h"

enum { MOST_PACKETS = 48 };

static bool decode_at(aries_chip *chip, mpe_core *core, uint32_t pc, isa_packet *packet)
{
    for (uint32_t size = ISA_MAX_PACKET_BYTES; size; size -= 2) {
        const uint8_t *bytes = memory_is_local(pc) ? memory_local_ram(core, pc, size) : memory_external(chip, pc, size);
        if (bytes)
            return isa_decode(bytes, size, packet) == ISA_DECODED;
    }
    return false;
}

static bool is_outside(const polling_agenda *loop, uint32_t pc)
{
    return pc < loop->head || pc > loop->end;
}

static bool has_run(const loop_evidence *evidence, uint32_t branch)
{
    for (uint32_t i = 0; i < evidence->branch_count; i++)
        if (evidence->branches[i] == branch)
            return true;
    return false;
}

bool loop_exit_lies_at(aries_chip *chip, mpe_core *core, uint32_t pc)
{
    const polling_agenda *loop = &core->polling.agenda;
    isa_packet packet;
    for (unsigned count = 0; count < MOST_PACKETS && pc != loop->head; count++) {
        if (is_outside(loop, pc))
            return true;
        if (has_run(&core->polling.evidence, pc) || !decode_at(chip, core, pc, &packet))
            return false;
        const isa_instruction *jump = &packet.unit[ISA_ECU];
        uint32_t next = pc + packet.length;
        if (jump->operation != ISA_OP_NONE && jump->operation != ISA_OP_JSR) {
            uint32_t target = jump->a.value + isa_jump_origin(jump, pc);
            if (jump->a.kind != ISA_CONSTANT || is_outside(loop, target))
                return true;
            next = jump->condition == ISA_IF_T ? target : next;
        }
        pc = next;
    }
    return false;
}
