/* What one part of a packet reads and writes, and when. A place is a register or a flag. */
#ifndef EMU_TOOLS_ANALYSE_EFFECTS_H
#define EMU_TOOLS_ANALYSE_EFFECTS_H

#include "isa/asm/outline.h"
#include "isa/table.h"

typedef uint64_t place_set;

enum { PARTS = ASM_PART_NONE, GENERAL_REGISTERS = 32, FIRST_FLAG = ISA_REGISTER_COUNT, PLACES = FIRST_FLAG + 11 };

#define PLACE(number) ((place_set)1 << (number))
#define EVERY_PLACE (PLACE(PLACES) - 1)
#define GENERAL_PLACES (PLACE(GENERAL_REGISTERS) - 1)
#define FLAG_PLACES (EVERY_PLACE & ~(PLACE(FIRST_FLAG) - 1))

/* Runs the next statement for each member of a set of bits, lowest first. */
#define EACH_BIT(bit, set)                                                                         \
    for (uint64_t bit##_left = (set), (bit) = 0; bit##_left && ((bit) = first_bit(bit##_left), 1); \
         bit##_left &= bit##_left - 1)

static inline unsigned first_bit(uint64_t set)
{
    return (unsigned)__builtin_ctzll(set);
}

typedef struct {
    place_set reads, writes;
    place_set late; /* those of the writes that the next packet must leave alone */
    uint8_t ports_now, ports_late;
} part_effects;

bool packet_has_part(const isa_packet *packet, int part);
bool packet_is_empty(const isa_packet *packet);

/* The instruction is ignored for a dec. */
part_effects effects_of(const isa_instruction *instruction, int part);
part_effects effects_of_part(const isa_packet *packet, int part);
part_effects effects_of_packet(const isa_packet *packet);
part_effects effects_joined(part_effects a, part_effects b);

/* Whether `after` breaks a rule by running in the cycle after `before` (Architecture manual, p. 19). */
bool effects_clash(part_effects before, part_effects after);

bool instruction_is_load(const isa_instruction *instruction);
bool instruction_is_store(const isa_instruction *instruction);

/* Whether it loads or stores at the constant address of a control register. */
bool instruction_reaches_control(const isa_instruction *instruction);

typedef struct {
    char text[12];
} short_name;

short_name mnemonic_of(const isa_packet *packet, int part);
short_name place_name(unsigned place);

#endif
