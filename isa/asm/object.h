/* What the two halves of making an object file share. */
#ifndef ISA_ASM_OBJECT_H
#define ISA_ASM_OBJECT_H

#include "isa/asm/state.h"

typedef struct {
    assembler *as;
    object_file file;
    size_t symbol_capacity;
    size_t *line_capacities; /* of each section */
} object_maker;

/* object.c */

/* Returns its index. */
uint32_t asm_add_object_symbol(object_maker *maker, object_symbol symbol);

/* Sets the value and the section. False if it is an offset from an external name, which a symbol cannot be. */
bool asm_place_object_symbol(assembler *as, asm_value value, object_symbol *symbol);

/* The same for the label, equate or common area of that name. False if there is none to list. */
bool asm_place_named_symbol(assembler *as, const asm_symbol *named, object_symbol *symbol);

/* Adds that, or the name as an import. */
void asm_add_named_symbol(object_maker *maker, asm_symbol *named);

/* object_lines.c */

/* Adds the symbols of files, and the lines: those of the compiler's C source if it made this, else the source's own. */
void asm_add_object_lines(object_maker *maker);

#endif
