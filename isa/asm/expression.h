/* Values, the expressions that give them, and the symbols that name them. */
#ifndef ISA_ASM_EXPRESSION_H
#define ISA_ASM_EXPRESSION_H

#include "isa/asm/source.h"

typedef struct asm_segment asm_segment;

/* An address that only the linker knows: that of a segment, or of a name that is defined elsewhere. */
typedef struct {
    const char *name;
    const asm_segment *segment; /* or NULL */
} asm_base;

/* Registers are values like numbers, so that equates can name them. */
typedef enum {
    VALUE_NUMBER,
    VALUE_SCALAR,
    VALUE_VECTOR,
    VALUE_KEYWORD,
    VALUE_UNKNOWN, /* while parsing: it depends on a label, or on a name that is not yet defined */
    VALUE_BROKEN,  /* its error has been reported */
} asm_value_kind;

typedef struct {
    double number;        /* a register's number too */
    const char *keyword;  /* a control register, a condition, xy, uv or nop; in lower case */
    const asm_base *base; /* to which the number is to be added, or NULL */
    int16_t scale;        /* bits of fraction that fix() gave it */
    uint8_t kind;         /* asm_value_kind */
    bool is_literal;      /* an integer as it was written, which may not wrap round */
} asm_value;

/* A constant has no node. */
typedef struct {
    asm_value value;
    struct asm_node *node;
} asm_expression;

typedef enum {
    /* Two operands. */
    OP_EITHER,
    OP_BOTH,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AT_LEAST,
    OP_AT_MOST,
    OP_ABOVE,
    OP_BELOW,
    OP_OR,
    OP_EOR,
    OP_AND,
    OP_LEFT,
    OP_RIGHT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_LANE,
    /* One. */
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,
    /* None. */
    OP_SYMBOL,
    OP_DEFINED,
    /* The functions follow. */
    OP_FIRST_FUNCTION,
} asm_operator;

typedef enum {
    DEFINED_NOT_YET,
    DEFINED_AS_EQUATE,
    DEFINED_AS_LABEL,
    DEFINED_AS_LOAD_ADDRESS,
    DEFINED_AS_SIZE,
} asm_definition_kind;

/* A name gets a new one when it is redefined, and what referred to the old one still does. */
typedef struct asm_definition {
    asm_definition_kind kind;
    bool is_referred_to, is_built_in;
    const char *name;
    asm_place place;
    asm_expression expression;  /* of an equate */
    const asm_segment *segment; /* of the other kinds */
    size_t item;                /* the one that a label stands before */
    const asm_symbol *fallback; /* the same name further out, which counts if this is never defined */
} asm_definition;

/* A name in one scope: the global one, a module's, or that of the local names between two labels. */
struct asm_symbol {
    const char *name;
    uint32_t scope;
    const char *module;         /* the name of the module that it is in, or NULL */
    asm_definition *definition; /* NULL until it is used as a value */
    asm_symbol *exported_as;
    uint32_t object_index; /* among the symbols of an object file, or 0 */
    asm_symbol *next_in_bucket, *next;

    /* What else a name can be. Only the global scope has these. */
    const asm_macro *macro;
    const struct asm_mnemonic *mnemonic;
    struct asm_common *common;
    asm_base *external;           /* once it has been used without being defined */
    const struct asm_record *tag; /* the compiler's latest structure, union or enumeration of this name */
    uint32_t module_scope;
    bool is_exported;   /* or imported */
    bool was_looked_up; /* among the built-in names */
};

/* symbols.c */

enum { ASM_GLOBAL_SCOPE = 0 };

/* Adds the entry if there is none. */
asm_symbol *asm_global_symbol(assembler *as, const char *name, size_t length);

/* The definition that a name stands for at this point, which may be one to come. */
asm_definition *asm_look_up(assembler *as, const asm_token *name);

/* Starts a definition, which the caller fills in. */
asm_definition *asm_define(assembler *as, const asm_token *name, asm_definition_kind kind);
asm_definition *asm_define_symbol(assembler *as, asm_symbol *symbol, asm_definition_kind kind);

/* For .export and .import: the name means the global one from now on in this module, and the linker knows it. */
void asm_export(assembler *as, const asm_token *name);

/* built_in.c */

bool asm_built_in_value(const char *name, asm_value *value);

/* Registers and keywords count in upper case too, unless the source has its own use for that spelling. */
bool asm_register_in_any_case(const char *name, asm_value *value);

/* value.c */

asm_value asm_number(double number);
asm_value asm_scaled(assembler *as, double number, int64_t scale);
double asm_real(assembler *as, asm_value value);

/* Applies the scale, drops any fraction, and keeps the low 32 bits. */
uint32_t asm_integer(assembler *as, asm_value value);

/* `right` is ignored if there is one operand. */
asm_value asm_apply(assembler *as, int operation, asm_value left, asm_value right);

/* relocations.c */

asm_value asm_address_in(const asm_segment *segment, uint32_t address);
asm_value asm_external(assembler *as, const char *name);
_Noreturn void asm_fail_unlinked(assembler *as, const asm_base *base);

/* As asm_apply, where a value has that base. */
asm_value asm_apply_to_base(assembler *as, int operation, const asm_base *base, asm_value left, asm_value right);

/* As asm_integer, leaving out any base. */
uint32_t asm_addend(assembler *as, asm_value value);

/* functions.c */

/* Returns the function's operation, or 0. */
int asm_find_function(const char *name, int *argument_count);
asm_value asm_call(assembler *as, int operation, asm_value first, asm_value second);

/* As an IEEE single. */
uint32_t asm_float_bits(assembler *as, asm_value value);

/* expression.c */

asm_expression asm_constant(asm_value value);

/* Folds what is constant. `place` is where an error in the operation is shown. */
asm_expression asm_combine(assembler *as, int operation, asm_expression left, asm_expression right, asm_place place);
asm_expression asm_refer(assembler *as, asm_operator operation, asm_definition *definition, asm_place place);
asm_value asm_evaluate(assembler *as, const asm_expression *expression);
asm_value asm_value_of(assembler *as, const asm_definition *definition);

/* For use while parsing. The value may be VALUE_UNKNOWN. */
asm_value asm_evaluate_early(assembler *as, const asm_expression *expression, bool is_condition);

/* What a condition makes of a value that is not known. Warns. */
asm_value asm_take_as_false(assembler *as);

/* expression_parser.c */

asm_expression asm_parse_expression(assembler *as);

/* The same, in a line that C reads too. Warns if C would group it otherwise. */
asm_expression asm_parse_shared_expression(assembler *as);

/* Parses an expression whose value is needed at once. */
int32_t asm_parse_constant(assembler *as, const char *what, int32_t least, int32_t most);

#endif
