/*
 * What the assembler's stages share.
 *
 * Parsing reads the source a line at a time, into segments of items. What is constant is encoded there and then.
 * Layout chooses the remaining forms and all addresses, in turn, until neither changes. Last come the hazard checks,
 * the image and the listing.
 *
 * Memory is in an arena, and an error jumps out to the nearest asm_try, so the stages neither free nor pass errors up.
 */
#ifndef ISA_ASM_STATE_H
#define ISA_ASM_STATE_H

#include "isa/asm/assembler.h"
#include "isa/asm/expression.h"
#include "isa/object/object.h"
#include "isa/table.h"

#include <setjmp.h>

enum {
    ASM_MAX_OPERANDS = 4,
    ASM_MAX_INSTRUCTIONS = 16, /* in a packet, with nop, pad and dec */
    ASM_MAX_NESTING = 200,     /* of includes and macros, and of .if and .while */
    ASM_MAX_INCLUDES = 20000,
    ASM_MAX_SEGMENTS = 1024,
    ASM_MAX_PROGRAM_BYTES = 64 << 20,
    ASM_MAX_MEMORY = 1 << 30,
    ASM_MAX_ERRORS = 25,
    ASM_MAX_WARNINGS = 100,
    ASM_LINE_WORDS = 16, /* in a line of the instruction cache */
};

static const uint32_t ASM_LLAMAS_LINK_BASE = 0x80000000;

typedef enum { SHIFT_NONE, SHIFT_RIGHT, SHIFT_ROTATE } asm_shift;

typedef struct {
    asm_expression expression;
    uint32_t offset;   /* in the file */
    uint8_t shift;     /* asm_shift: after >> or <> */
    bool is_immediate; /* after # */
    bool is_bracketed;
} asm_operand;

typedef enum {
    MNEMONIC_ROWS,
    MNEMONIC_IO,
    MNEMONIC_NOP,
    MNEMONIC_PAD,
    MNEMONIC_BREAKPOINT,
    MNEMONIC_DEC
} asm_mnemonic_kind;

typedef struct asm_mnemonic {
    const char *name; /* as the table spells it */
    asm_mnemonic_kind kind;
    uint16_t first_row, end_row;
    uint8_t size; /* in bytes, if a suffix such as .48 fixes it */
} asm_mnemonic;

typedef struct {
    asm_place place;
    const asm_mnemonic *mnemonic;
    uint8_t revision;
    uint8_t least_size; /* the size last chosen, for when forms may no longer shrink */
    uint8_t operand_count;
    bool is_cached;
    bool may_change_carry; /* the flag that it sets is never read */
    asm_operand *operands;
} asm_instruction;

typedef struct {
    asm_instruction *instructions; /* NULL once no address can change its bytes */
    uint8_t instruction_count;
    bool is_cached;
    bool follows_error; /* a line before it is missing */

    /* Set by encoding. */
    bool is_broken;
    bool has_ecu, has_delay_slots;
    bool reads_carry, writes_carry;
    bool always_leaves; /* by a jump, a call, a return or a halt */
    bool is_call;
    bool has_unknown_target; /* the linker fills it in */
    uint8_t length;
    uint8_t bytes[ISA_MAX_PACKET_BYTES];

    /* Set by padding. */
    uint8_t padding; /* bytes of pad at its front */
    uint8_t least_padding;
    uint8_t filler; /* bytes of a nop packet before it */
} asm_packet;

/* What the linker is to put in a field. There is nothing if `base` is NULL. */
typedef struct {
    const asm_base *base;
    uint32_t addend;
    uint8_t field; /* object_field */
} asm_link;

typedef struct {
    uint32_t offset; /* in the segment */
    asm_link link;
} asm_relocation;

/* A number among data whose value has to wait for layout. */
typedef struct asm_fixup {
    asm_place place;
    asm_expression expression;
    uint8_t *bytes;
    uint8_t width;
    bool is_float;
    asm_segment *segment;
    uint32_t item, offset; /* where the bytes are in that */
    struct asm_fixup *next;
} asm_fixup;

typedef enum { ITEM_PACKET, ITEM_BYTES, ITEM_SPACE, ITEM_ALIGN, ITEM_NOPS } asm_item_kind;

typedef struct {
    asm_place place;
    uint8_t kind; /* asm_item_kind. ITEM_NOPS is an alignment whose gap can be run. */
    uint8_t unit; /* bytes in each unit of space; for data, the alignment that its kind is meant to have */
    bool is_labelled;
    uint16_t alignment;
    union {
        asm_packet *packet;
        const uint8_t *bytes;
        const asm_expression *count; /* of units of space */
    };
    uint32_t size;
    uint32_t address, gap; /* set by layout. The gap is that which aligned it, and its labels stand before the gap. */
} asm_item;

struct asm_segment {
    const char *name;
    asm_place place;
    bool has_origin, has_code, is_overlay, is_cached;
    bool has_given_store; /* an overlay whose load address is in the source */
    bool is_labelled;     /* the next item is */
    bool is_at_link_base; /* set by layout */
    bool is_named;        /* by the source, as the one that source starts in need not be */
    asm_expression origin;
    uint32_t most_bytes; /* 0 if there is no limit */
    uint32_t alignment;  /* the strictest of its items */
    asm_item *items;
    size_t item_count, item_capacity;
    uint32_t address, load_address, size; /* set by layout */
    uint16_t section;                     /* its number in the image, or 0 */
    const asm_base *base;                 /* NULL unless the linker is to place it */
    asm_relocation *relocations;
    size_t relocation_count, relocation_capacity;
    asm_segment *next;
};

/* A .comm area, which is as large as its largest declaration. */
struct asm_common {
    asm_definition *label;
    uint32_t size, alignment;
    struct asm_common *next;
};

typedef struct {
    asm_place place;
    enum { BLOCK_IF, BLOCK_ELSE, BLOCK_WHILE } kind;
    asm_cursor line_start; /* of a .while */
    size_t condition;      /* its first token in that line */
    uint32_t iterations;
} asm_block;

typedef struct {
    asm_place place;
    bool is_error;
    char *cause;
} asm_diagnostic;

/* A line for the listing, and where its items start. */
typedef struct {
    asm_place place;
    const asm_segment *segment;
    size_t item;
} asm_listed_line;

struct assembler {
    const asm_source *source;
    asm_place place; /* of the statement in hand */
    struct asm_chunk *chunks;
    size_t allocated;

    jmp_buf *on_error, *on_limit;
    asm_diagnostic diagnostics[ASM_MAX_ERRORS + ASM_MAX_WARNINGS + 1];
    int error_count, warning_count;
    bool has_more_warnings;
    bool has_gaps; /* an error has cost an item, so that what follows it is out of place */

    asm_file *files, *last_file;
    asm_input *input, *inputs; /* the innermost, and the stack */
    uint32_t include_count, lines_read, lines_repeated;
    uint64_t bytes_repeated;
    asm_block *blocks;
    int block_count;
    asm_listed_line *listed_lines;
    size_t listed_count, listed_capacity;
    struct asm_noted_statement *noted, *last_noted; /* for the outliner */

    asm_symbol **buckets;
    size_t bucket_count, symbol_count;
    asm_symbol *symbols, *last_symbol; /* in order of first mention */
    uint32_t scope, scope_count;       /* of local names */
    const asm_symbol *module;          /* NULL outside one */

    int expression_depth;
    bool is_in_condition;
    uint64_t evaluations;
    uint64_t stamp; /* changes whenever a value may have */
    asm_fixup *fixups, *last_fixup;

    asm_segment *segments, *segment, *first_segment;
    struct asm_common *commons, *last_common;
    struct asm_record *records, *last_record;
    bool is_in_packet, is_cached, is_quiet;
    bool follows_error; /* the next packet does */
    asm_place packet_place;
    asm_instruction instructions[ASM_MAX_INSTRUCTIONS]; /* of the open packet */
    asm_operand operands[ASM_MAX_INSTRUCTIONS][ASM_MAX_OPERANDS];
    int instruction_count;
    int revision;
    bool has_start, has_link_base;
    asm_place start_place, link_base_place;
    asm_expression start;
    uint32_t link_base, most_linked_bytes;

    enum { STAGE_PARSING, STAGE_LONGEST, STAGE_MOVING, STAGE_SETTLED } stage;
    bool awaits_linking, has_assumed_near;     /* jumps into segments at the link base count as local until then */
    bool keeps_sizes;                          /* no form may shrink */
    asm_place moving_place;                    /* of the last size or origin that depends on a label */
    uint32_t (*padding_costs)[ASM_LINE_WORDS]; /* scratch, with a row for each item of the longest segment */
};

/* memory.c */

/* The memory is zeroed. */
void *asm_allocate(assembler *as, size_t size);

/* Makes room for one more in an array that asm_free_all knows of. */
void *asm_grow(assembler *as, void *array, size_t count, size_t *capacity, size_t item_size);

/* The same for any other array. Its old copies stay until the end. */
void *asm_grow_in_arena(assembler *as, void *array, size_t count, size_t *capacity, size_t item_size);
void asm_free_all(assembler *as);
void *asm_copy(assembler *as, const void *bytes, size_t size);
char *asm_copy_text(assembler *as, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *asm_format(assembler *as, const char *format, ...);

/* diagnostics.c. All speak of as->place. */

/* Returns false if the step failed. */
bool asm_try(assembler *as, void (*step)(assembler *as, void *subject), void *subject);

/* Gives up the step: with an error, or for one that has been reported. */
__attribute__((format(printf, 2, 3))) _Noreturn void asm_fail(assembler *as, const char *format, ...);
_Noreturn void asm_abandon(assembler *as);

/* Gives up the whole run. */
__attribute__((format(printf, 2, 3))) _Noreturn void asm_stop(assembler *as, const char *format, ...);

/* For what other addresses might cure. While they are moving, these do nothing, and the first returns false. */
__attribute__((format(printf, 2, 3))) bool asm_fail_if_settled(assembler *as, const char *format, ...);
__attribute__((format(printf, 2, 3))) void asm_warn(assembler *as, const char *format, ...);

/* report.c */

/* Writes out the diagnostics in the order of the source, and frees them. */
void asm_report(assembler *as, aries_error *error);

/* The line of a place, without its end. */
const char *asm_line_of(asm_place place, size_t *length);

/* parser.c, and the statements that have files of their own */

void asm_parse_file(assembler *as, asm_file *file);
void asm_parse_equate(assembler *as, const asm_token *name, asm_expression (*parse)(assembler *as));
bool asm_parse_conditional(assembler *as, const asm_token *name);
void asm_check_blocks_closed(assembler *as);
void asm_define_macro(assembler *as);
void asm_use_macro(assembler *as, const asm_macro *macro);
void asm_parse_directive(assembler *as, const asm_token *name);
bool asm_parse_data_directive(assembler *as, const asm_token *name);
uint32_t asm_parse_alignment(assembler *as);
void asm_apply_fixups(assembler *as);
void asm_parse_define(assembler *as);
void asm_parse_enum(assembler *as);
void asm_parse_file_record(assembler *as);
void asm_parse_line_record(assembler *as);
void asm_parse_symbol_record(assembler *as);

/* segments.c */

void asm_start_segments(assembler *as);
void asm_enter_segment(assembler *as, const char *name);
asm_item *asm_add_item(assembler *as, asm_item_kind kind, uint32_t alignment);
void asm_add_space(assembler *as, asm_expression count, uint32_t unit, uint32_t alignment);
void asm_define_label(assembler *as, asm_definition *label);
void asm_parse_common(assembler *as, bool is_global);
void asm_finish_segments(assembler *as);

/* mnemonics.c, select.c and packet.c */

/* Returns NULL if there is none. */
const asm_mnemonic *asm_find_mnemonic(assembler *as, asm_symbol *name);

/* Rows of other mnemonics may lie between a mnemonic's first and its last. */
bool asm_row_has_mnemonic(uint16_t row, const char *mnemonic);
bool asm_select_form(assembler *as, asm_instruction *source, uint32_t address, isa_instruction *chosen, asm_link *link);

/* Whether an operand has to wait for layout. */
bool asm_uses_symbols(const asm_instruction *source);

/* Whether its form can depend on may_change_carry. */
bool asm_is_reversible(const asm_instruction *source);

/* Makes an item of the open packet's instructions. */
void asm_add_packet(assembler *as);
void asm_encode_packet(assembler *as, asm_item *item);

/* layout.c, placement.c, padding.c, checks.c and hazards.c */

void asm_lay_out(assembler *as);

/* Gives every segment and item an address. Returns a checksum of them all. */
uint64_t asm_place_segments(assembler *as);
bool asm_uses_link_base(const assembler *as);
bool asm_has_given_origin(const assembler *as);

/* Places a run of packets from `address` on. */
void asm_pad_packets(assembler *as, asm_item *run, size_t count, uint32_t address);

/* Whether the item is a packet after which control can pass straight on; with `by_return`, after a call too. */
bool asm_falls_through(const asm_segment *segment, size_t item, bool by_return);
void asm_check_layout(assembler *as);
void asm_check_hazards(assembler *as, const asm_segment *segment);

/* outline.c. These do nothing without an outliner. The second and third add to the statement that the first noted. */

void asm_outline_statement(assembler *as);
void asm_outline_condition(assembler *as, bool holds);
void asm_outline_instruction(assembler *as, const asm_token *name, const asm_instruction *instruction);
void asm_write_outline(assembler *as);

/* Tools can read source that has yet to be linked. Gives a name that is imported, or is C's, an address to stand in. */
bool asm_outline_import(assembler *as, const char *name, asm_value *value);

/* relocations.c */

/* Whether the linker can put an address in that field of the form, and if so what it calls it. */
bool asm_linker_fills(const isa_form *form, const isa_field *field, object_field *kind);
void asm_add_relocation(assembler *as, asm_segment *segment, uint32_t address, asm_link link);

static inline bool asm_makes_object(const assembler *as)
{
    return as->source->options.object != NULL;
}

/* output.c, object.c and listing.c */

const uint8_t *asm_contents_of(assembler *as, const asm_segment *segment);

/* Whether an output has the symbol, and under what name. */
bool asm_is_listed(const asm_symbol *symbol);
const char *asm_listed_name(assembler *as, const asm_symbol *symbol);
void asm_write_object(assembler *as);
void asm_make_image(assembler *as, program_image *image);
void asm_write_listing(const assembler *as, const program_image *image, FILE *stream);

#endif
