/* Source as the assembler understood it, a statement at a time, for tools that explain or rewrite it. */
#ifndef ISA_ASM_OUTLINE_H
#define ISA_ASM_OUTLINE_H

#include "isa/instruction.h"

typedef enum {
    STATEMENT_LABEL,
    STATEMENT_EQUATE,
    STATEMENT_DIRECTIVE,
    STATEMENT_CONDITION, /* .if, .ifdef, .ifndef or .while */
    STATEMENT_MACRO_USE,
    STATEMENT_INSTRUCTION,
    STATEMENT_BRACE,
} asm_statement_kind;

/* The parts of a packet are its units' instructions, and these. nop and pad are no part. */
enum { ASM_PART_DEC = ISA_UNIT_COUNT, ASM_PART_NONE = ASM_PART_DEC + 2 };

typedef struct {
    const char *text; /* without the marks before it, such as # and >> */
    enum { OPERAND_NUMBER, OPERAND_SCALAR, OPERAND_VECTOR, OPERAND_WORD } kind;
    uint32_t number;
    bool waits_for_layout; /* it names a label, or an equate that is defined further down */
} asm_outline_operand;

enum { ASM_OUTLINE_OPERANDS = 4 };

typedef struct {
    asm_statement_kind kind;
    const char *name;  /* its first word; for an instruction, as the table spells it */
    const char *rest;  /* the remainder, with the arguments of macros put in */
    const char *names; /* those in the remainder, each between spaces */
    const char *file;
    uint32_t line;
    bool is_in_macro;
    bool is_outermost; /* in neither a macro nor an included file */
    bool is_global;    /* a label with two colons */
    bool is_cached;    /* under .cache */
    bool holds;        /* a condition */

    /* The statement of the outermost file that led to it. The text is NULL for a definition among the options. */
    const char *outer_text;
    uint32_t outer_size, outer_offset, outer_line;

    /* Of the next packet or data. */
    uint16_t section;
    uint32_t address;

    uint8_t part;
    uint8_t operand_count;
    asm_outline_operand operands[ASM_OUTLINE_OPERANDS];
} asm_statement;

/* Gets every statement in the order of reading, if there was no error. What it is given does not last. */
typedef struct {
    void (*take)(void *context, const asm_statement *statement);
    void *context;
} asm_outliner;

#endif
