/* When results land, and when jumps take effect (Architecture manual, pp. 18-27): for engines and for checks alike. */
#ifndef ISA_HAZARDS_H
#define ISA_HAZARDS_H

#include "isa/instruction.h"

/* The packets that run after a taken jump, unless it is the nop form. A jump in one of them is ignored. */
enum { ISA_DELAY_SLOTS = 2 };

/* What a jump at `pc` adds to its operand to get its target. */
static inline uint32_t isa_jump_origin(const isa_instruction *jump, uint32_t pc)
{
    return jump->operation == ISA_OP_BRA ? pc : 0;
}

/* What jsr leaves in rz. */
static inline uint32_t isa_return_address(const isa_instruction *jump, uint32_t next_packet, uint32_t after_slots)
{
    return jump->dead_cycles ? next_packet : after_slots;
}

/* The register file's write ports. mul_p leaves MUL's to a fourth element free, which the SDK's MGL relies on. */
enum { PORT_MEM = 1 << 0, PORT_MUL = 1 << 1, PORT_MUL_FOURTH = 1 << 2, PORTS_OF_MUL = PORT_MUL | PORT_MUL_FOURTH };

static inline isa_set isa_set_union(isa_set a, isa_set b)
{
    return (isa_set){a.registers | b.registers, a.flags | b.flags};
}

/* What a packet writes at the end of one cycle. */
typedef struct {
    isa_set writes;
    uint64_t written_twice; /* registers, by two units */
    uint8_t ports;
} isa_results;

/* At the end of the packet's own cycle, and of the next. The next packet's `now` must not meet this one's `late`. */
typedef struct {
    isa_results now, late;
} isa_landings;

isa_landings isa_landings_of(const isa_packet *packet);

#endif
