/*
 * The order of a packet's results, which decides the winner when two units write one register: a load or store, the
 * units here, the ECU, and last a scalar ALU instruction. An engine defines isa/notation.h before it includes this.
 */
#ifndef EMU_MPE_UNITS_H
#define EMU_MPE_UNITS_H

#include "emu/mpe/packet_store.h"
#include "isa/semantics.h"

ISA_INLINE void units_run_middle(isa_machine now, isa_machine late, const stored_packet *packet)
{
    const isa_instruction *unit = packet->decoded.unit;
    if (packet->parts & PART_MOVE)
        isa_run_move(now, &unit[ISA_MEM]);
    if (packet->parts & PART_ALU_LANES)
        isa_run_wide_alu(now, &unit[ISA_ALU]);
    if (packet->parts & PART_MUL)
        isa_run_mul(packet->ports_late & PORTS_OF_MUL ? late : now, &unit[ISA_MUL]);
    if (packet->parts & PART_RCU)
        isa_run_rcu(now, &unit[ISA_RCU]);
    if (packet->parts & PART_DEC)
        isa_run_dec(now, &packet->decoded);
}

#endif
