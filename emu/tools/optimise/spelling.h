/* An instruction as the user wrote it, which is not always as the assembler encoded it. */
#ifndef EMU_TOOLS_OPTIMISE_SPELLING_H
#define EMU_TOOLS_OPTIMISE_SPELLING_H

#include "emu/tools/analyse/forms.h"
#include "emu/tools/analyse/routine.h"

typedef struct {
    isa_instruction instruction;
    const asm_outline_operand *numbers[ISA_ROLE_COUNT]; /* the operand that gave each role its number, or NULL */
    uint8_t folded_size; /* that the assembler reached by writing the number as a shifted one; or 0 */
} written_instruction;

written_instruction spelling_of(const routine_packet *packet, int part);

/* As forms_of, with only those that can be written with the user's expressions. */
int spelling_forms(const written_instruction *written, place_set needed_flags, form_choice choices[MOST_FORMS]);

#endif
