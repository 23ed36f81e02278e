/* An instruction's operands, evaluated, and the other ways of writing them that may reach a row of the table. */
#ifndef ISA_ASM_SPELLING_H
#define ISA_ASM_SPELLING_H

#include "isa/asm/state.h"

typedef struct {
    asm_shift shift;
    bool is_immediate;
    bool is_indirect; /* a register or keyword in brackets */
    asm_value_kind kind;
    uint32_t number;
    const char *keyword;
    const asm_base *base; /* unless this is NULL, the linker supplies the number: this plus `addend` */
    uint32_t addend;
    bool is_far;     /* as a jump's target, it may lie outside the core */
    uint32_t offset; /* in the file; 0 if the source did not write it */
} asm_argument;

/* Which rows a spelling may use. These follow the vendor's assembler, so that code has the same size. */
typedef enum { FITS_ANY, FITS_ONE_WORD, FITS_16_BITS } asm_size_rule;

typedef struct {
    asm_size_rule sizes;
    int count;
    asm_argument arguments[ASM_MAX_OPERANDS];
} asm_spelling;

enum { ASM_MAX_SPELLINGS = 6 };

/* Gives `written` and its equivalents, the preferred first. Returns how many. */
int asm_spellings(const char *mnemonic, asm_spelling written, asm_spelling spellings[ASM_MAX_SPELLINGS]);

/* Returns the mnemonic that llama puts in this one's place, having rewritten the operands for it; or NULL. */
const char *asm_shorter_instruction(const char *mnemonic, asm_spelling *written, bool may_change_carry);

/* Turns the operands of the older revisions of the language into today's. */
void asm_update_old_operands(assembler *as, const char *mnemonic, int revision, asm_spelling *written);

#endif
