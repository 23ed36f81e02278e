/*
 * What the assembler's stages share.
 *
 * Parsing reads the source once, into segments of items whose operands are expressions. Layout then chooses forms and
 * addresses, in turn, until neither changes. Last come the hazard checks and the image.
 *
 * All memory is in an arena and an error jumps straight out, so the stages neither free nor pass errors up.
 */
#ifndef ISA_ASM_STATE_H
#define ISA_ASM_STATE_H

#include "isa/asm/assembler.h"
#include "isa/instruction.h"

#include <setjmp.h>

enum {
    ASM_MAX_OPERANDS = 4,
    ASM_MAX_NESTING = 64, /* of includes, macros and .if */
    ASM_MAX_SEGMENTS = 1024,
    ASM_MAX_PROGRAM_BYTES = 64 << 20,
    ASM_MAX_MEMORY = 512 << 20,
};

typedef struct asm_place {
    const char *file;
    int line;
    const struct asm_place *macro_use; /* NULL outside a macro */
} asm_place;

typedef enum { TOKEN_END, TOKEN_NEWLINE, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK, TOKEN_BAD } asm_token_kind;

typedef struct {
    asm_token_kind kind;
    int line;
    uint32_t scope;   /* of a local name that a macro brought here, else 0 */
    const char *text; /* a string's lacks its quotes; a bad token's is the complaint */
    double number;
} asm_token;

typedef enum { VALUE_NUMBER, VALUE_SCALAR, VALUE_VECTOR, VALUE_KEYWORD } asm_value_kind;

typedef struct {
    asm_value_kind kind;
    double number;       /* a register's number too */
    const char *keyword; /* a control register, a condition, xy, uv or nop; in lower case */
} asm_value;

typedef struct asm_expression asm_expression;
typedef struct asm_segment asm_segment;

typedef struct {
    const char *file;
    const asm_token *parameters; /* with commas between */
    int parameter_count;
    const asm_token *body, *body_end;
} asm_macro;

typedef enum { SYMBOL_UNDEFINED, SYMBOL_EQUATE, SYMBOL_LABEL, SYMBOL_LOAD_ADDRESS, SYMBOL_SIZE } asm_symbol_kind;

typedef struct asm_symbol {
    const char *name;
    uint32_t scope; /* 0 unless local */
    asm_symbol_kind kind;
    asm_place place;
    asm_expression *expression; /* of an equate */
    const asm_segment *segment; /* of the other kinds */
    size_t item;                /* the one that a label stands before */
    const asm_macro *macro;     /* of the same name */
    struct asm_symbol *next_in_bucket, *next;
} asm_symbol;

typedef enum { SHIFT_NONE, SHIFT_RIGHT, SHIFT_ROTATE } asm_shift;

typedef struct {
    asm_shift shift;   /* after >> or <> */
    bool is_immediate; /* after # */
    bool is_bracketed;
    asm_expression *expression;
} asm_operand;

typedef struct asm_instruction {
    asm_place place;
    const char *mnemonic; /* as the table spells it */
    uint16_t first_form;
    uint8_t least_size; /* the size last chosen, once forms may no longer shrink */
    int operand_count;
    asm_operand operands[ASM_MAX_OPERANDS];
    struct asm_instruction *next;
} asm_instruction;

typedef struct {
    asm_instruction *instructions;
    bool is_cached, allows_hazards;

    /* Set by encoding. */
    bool is_final; /* no address can change it */
    bool has_delay_slots;
    bool always_leaves; /* by a jump, a call, a return or a halt */
    bool is_call;
    uint8_t length;
    uint8_t bytes[ISA_MAX_PACKET_BYTES];

    /* Set by padding. */
    uint8_t padding; /* bytes of pad at its front */
    uint8_t filler;  /* bytes of a nop packet before it */
} asm_packet;

typedef enum { ITEM_PACKET, ITEM_NUMBER, ITEM_BYTES, ITEM_SPACE, ITEM_ALIGN } asm_item_kind;

typedef struct {
    asm_item_kind kind;
    asm_place place;
    uint32_t alignment;
    uint32_t unit;              /* bytes in a number, in each unit of space, or in `bytes` */
    asm_expression *expression; /* the number, or the count of units */
    const uint8_t *bytes;
    asm_packet *packet;
    uint32_t address, size; /* set by layout */
} asm_item;

struct asm_segment {
    const char *name;
    asm_place place;
    asm_expression *origin;
    bool has_code, is_overlay;
    asm_item *items;
    size_t item_count, item_capacity;
    uint32_t address, load_address, size; /* set by layout */
    asm_segment *next;
};

/* Tokens being read: a file's, or one use of a macro's. */
typedef struct {
    const char *file;
    const asm_place *macro_use;
    const asm_token *token;
    int depth;
    int open_ifs;
} asm_input;

typedef struct {
    jmp_buf on_error;
    isa_error *error;
    asm_place place; /* of the statement in hand */
    struct asm_block *blocks;
    size_t allocated;

    asm_symbol **buckets;
    size_t bucket_count, symbol_count;
    asm_symbol *symbols, *last_symbol; /* in order of first mention */

    asm_input input;
    uint32_t scope, scope_count;
    int expression_depth;
    asm_segment *segments, *segment;
    asm_packet *open_packet;
    asm_place open_packet_place;
    bool is_cached, allows_hazards;
    asm_expression *start;
    asm_place start_place;

    uint32_t default_origin;
    uint64_t layout_stamp;  /* changes whenever an address may have */
    bool only_grows;        /* forms may no longer shrink, so that layout ends */
    bool is_settled;        /* addresses are final */
    bool has_put_off_error; /* since this was last cleared */
} assembler;

/* support.c */

__attribute__((format(printf, 2, 3))) _Noreturn void asm_fail(assembler *as, const char *format, ...);

/* For an error that other addresses might cure: fails once they are final, and until then returns false. */
__attribute__((format(printf, 2, 3))) bool asm_fail_if_settled(assembler *as, const char *format, ...);

/* The memory is zeroed. */
void *asm_allocate(assembler *as, size_t size);
void *asm_grow(assembler *as, const void *array, size_t count, size_t *capacity, size_t item_size);
void asm_free_all(assembler *as);
char *asm_copy_text(assembler *as, const char *text, size_t length);
char *asm_lower_case(assembler *as, const char *text);

/* lexer.c */

/* The tokens end with a TOKEN_NEWLINE and a TOKEN_END. */
const asm_token *asm_tokenize(assembler *as, const char *text, size_t size);
bool asm_is_mark(const asm_token *token, const char *mark);
bool asm_accept(assembler *as, const char *mark);
void asm_expect(assembler *as, const char *mark);
const asm_token *asm_take(assembler *as, asm_token_kind kind, const char *what);
_Noreturn void asm_fail_expecting(assembler *as, const char *what);

/* symbols.c */

/* Each makes an undefined symbol at first mention. */
asm_symbol *asm_global_symbol(assembler *as, const char *name);
asm_symbol *asm_symbol_of(assembler *as, const asm_token *name);
void asm_define(assembler *as, asm_symbol *symbol, asm_symbol_kind kind);
bool asm_reserved_value(const char *name, asm_value *value);

/* expression.c */

asm_expression *asm_parse_expression(assembler *as);
bool asm_is_constant(const asm_expression *expression);
asm_value asm_evaluate(assembler *as, asm_expression *expression);
asm_value asm_value_of_symbol(assembler *as, const asm_symbol *symbol);

/* Requires a number of 32 bits, signed or not, and drops any fraction. */
uint32_t asm_integer(assembler *as, asm_value value);

/* Parses an expression whose value is needed at once. */
double asm_parse_constant(assembler *as);

/* parser.c, macros.c and directives.c */

void asm_parse(assembler *as, const char *file, const asm_token *tokens, const asm_place *macro_use);
asm_item *asm_add_item(assembler *as, asm_item_kind kind, uint32_t alignment);
void asm_define_macro(assembler *as);
void asm_expand_macro(assembler *as, const char *name, const asm_macro *macro);
void asm_parse_directive(assembler *as, const char *name);
void asm_enter_segment(assembler *as, const char *name);

/* select.c and packet.c */

/* Finds the table's spelling of a lower-case mnemonic, and its first row. */
bool asm_find_mnemonic(const char *name, asm_instruction *instruction);
bool asm_select_form(assembler *as, asm_instruction *source, uint32_t address, isa_instruction *chosen);
bool asm_is_pseudo_instruction(const char *mnemonic);
void asm_encode_packet(assembler *as, asm_item *item);

/* layout.c, padding.c and hazards.c */

void asm_lay_out(assembler *as);

/* Places a run of packets from `address` on. `costs` is scratch, with a row for each and one more. */
enum { ASM_LINE_WORDS = 16 };
typedef uint32_t asm_padding_costs[ASM_LINE_WORDS];
void asm_pad_packets(asm_item *run, size_t count, uint32_t address, asm_padding_costs *costs);

/* Whether the item is a packet after which control can pass straight on; with `by_return`, after a call too. */
bool asm_falls_through(const asm_segment *segment, size_t item, bool by_return);
void asm_check_hazards(assembler *as, const asm_segment *segment);

#endif
