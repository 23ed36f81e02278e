/* Reads a core's code from memory, for the tools that follow it on paper. */
#ifndef EMU_TOOLS_COMMON_CODE_READER_H
#define EMU_TOOLS_COMMON_CODE_READER_H

#include "emu/tools/common/code_map.h"

/* False where there is no packet. */
bool code_decode(const code_map *map, unsigned mpe, uint32_t pc, isa_packet *packet);

/* Where the code goes on after a packet, and after its delay slots if it is a jump. 0 if those are not code. */
uint32_t code_after_slots(const code_map *map, unsigned mpe, uint32_t pc, const isa_packet *packet);

/* 0 if it is in a register. */
uint32_t code_jump_target(const isa_instruction *jump, uint32_t pc);

/* A call that a return address may belong to. Start with `pc` at 0. */
typedef struct {
    uint32_t pc;
    isa_packet packet;
} code_call;

/* Packets cannot be decoded backwards, so each address is tried. Moves on to the next, earliest first, if there is one.
 */
bool code_next_call_before(const code_map *map, unsigned mpe, uint32_t return_address, code_call *call);

#endif
