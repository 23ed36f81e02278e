/* The ways to do one instruction's work: its other rows of the table, and its equals in other units. */
#ifndef EMU_TOOLS_ANALYSE_FORMS_H
#define EMU_TOOLS_ANALYSE_FORMS_H

#include "emu/tools/analyse/effects.h"

enum { MOST_FORMS = 10, NOT_TIED = ISA_ROLE_DEST };

typedef struct {
    isa_instruction instruction; /* with the registers of the original */
    uint8_t size;
    uint8_t tied_role;   /* the source whose register the result has to take, or NOT_TIED */
    uint8_t negated;     /* a bit for each role whose number is the negative of the original's */
    bool needs_register; /* a is still the constant, which a register has to hold */
    bool is_equivalent;  /* it is another operation */
} form_choice;

/*
 * `needed_flags` are those that it writes and that are read afterwards. `named_roles` has a bit for each number that
 * the source gave, which every choice then has an operand for. The original operation comes first. Returns how many.
 */
int forms_of(const isa_instruction *instruction, place_set needed_flags, unsigned named_roles,
             form_choice choices[MOST_FORMS]);

static inline const isa_form *form_row(const form_choice *choice)
{
    return &isa_forms[choice->instruction.form];
}

#endif
