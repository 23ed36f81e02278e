/*
 * The instruction table: a row for each form, from which the decoder, encoder, printer and assembler work.
 *
 * An instruction's bits are held in 64: the prefix, if it has one, in 63:32, its first word in 31:16, and its second
 * word, if it has one, in 15:0. The bit that ends a packet is not among them.
 */
#ifndef ISA_TABLE_H
#define ISA_TABLE_H

#include "isa/instruction.h"

/* Words that frame a packet. */
enum {
    ISA_FIRST_WORD_AT = 16,
    ISA_PREFIX_AT = 32,
    ISA_SHORT_ALU_END = 0x4000, /* words below this are 16-bit ALU instructions, which always end the packet */
    ISA_SHORT_IS_LAST = 0x8000,
    ISA_PAD_WORD = 0x8000,
    ISA_BREAKPOINT_WORD = 0x8200,
    ISA_PAD_IS_LAST = 0x0100, /* for a breakpoint too */
    ISA_PREFIX_WORD = 0x8800,
    ISA_PREFIX_MASK = 0xf800,
    ISA_LONG_WORD = 0x9000,
    ISA_LONG_MASK = 0xf000,
    ISA_SECOND_WORD = 0xa000,
    ISA_SECOND_MASK = 0xe000,
    ISA_LONG_IS_LAST = 0x1000, /* in the second word */
    ISA_DEC_RC0 = 0x0002,      /* in any RCU instruction */
    ISA_DEC_RC1 = 0x0001,
};

/* How a field's bits stand for an operand's value. */
typedef enum {
    ISA_UNSIGNED,
    ISA_SIGNED,
    ISA_NOT_POSITIVE,  /* signed, with the positive values reserved */
    ISA_NEGATED,       /* 0 to 31, held as its negative */
    ISA_LESS_ONE,      /* 1 to 32, held as 0 to 31 */
    ISA_LOCAL_ADDRESS, /* bits 21:20 choose data ROM, data RAM or the control registers */
    ISA_FAR_TARGET,    /* unsigned; the short form's IRAM bit is still filled in, and ignored */
    ISA_CONDITION,
} isa_coding;

/* How source text writes an operand's value. */
typedef enum {
    ISA_AS_IS,
    ISA_ROTATION,     /* any integer, modulo 32 */
    ISA_BIT_NUMBER,   /* the bit to which the rotation brings bit 0 */
    ISA_VECTOR_SHIFT, /* 16, 24, 32 and 30 for 0 to 3 */
    ISA_RELATIVE,     /* the target, for an offset from the packet */
} isa_notation;

/* `width` bits at bit `at` of the instruction, which go to bit `to` of the value. */
typedef struct {
    uint8_t at, width, to;
} isa_slice;

enum { ISA_MAX_SLICES = 5 };

typedef struct {
    isa_slice slices[ISA_MAX_SLICES]; /* from the most significant down; unused ones have no width */
    uint8_t coding;                   /* isa_coding */
    uint8_t notation;                 /* isa_notation */
    uint32_t base;                    /* added to the value */
} isa_field;

/* An operand of a form: `fixed`, with the field, if there is one, added to its register or its value. */
typedef struct {
    isa_operand fixed;
    const isa_field *field;
} isa_role;

typedef enum { ISA_ROLE_A, ISA_ROLE_B, ISA_ROLE_SHIFT, ISA_ROLE_DEST, ISA_ROLE_COUNT } isa_role_index;

/*
 * `syntax` is the manual's, but its placeholders end in the letter of a role (a, b, s for shift, d for dest):
 * Sa is a scalar, Va a vector, Ia an index register, #a an immediate and @a an address. CC is a condition.
 */
typedef struct {
    uint64_t bits, mask;
    uint8_t size;      /* in bytes, with the prefix */
    uint8_t unit;      /* isa_unit */
    uint8_t operation; /* isa_operation */
    bool two_cycles;   /* results other than sp are not ready for the next packet */
    bool shared_port;  /* needs the register read port that four units share */
    bool dead_cycles;
    const char *syntax;
    const isa_field *condition; /* NULL for always */
    isa_role roles[ISA_ROLE_COUNT];
    isa_set reads, writes; /* beyond the operands */
} isa_form;

/* Where two rows fit the same bits or the same text equally well, the earlier is taken. */
extern const isa_form isa_forms[];
extern const uint16_t isa_form_count;

/* The row of the RCU instruction that does nothing but carry dec. */
enum { ISA_DEC_CARRIER = 0 };

#define ISA_REGISTER_BIT(reg) (UINT64_C(1) << (reg))

static inline bool isa_form_has_prefix(const isa_form *form)
{
    return form->size > 4;
}

/* The role that a placeholder's letter names. */
isa_role_index isa_role_of_letter(char letter);

isa_operand isa_get_operand(const isa_instruction *instruction, isa_role_index role);
void isa_set_operand(isa_instruction *instruction, isa_role_index role, isa_operand operand);

/* Returns false if the bits are reserved. */
bool isa_field_read(const isa_field *field, uint64_t bits, uint32_t *value);

/* Fills in every operand of a form, likewise. */
bool isa_read_operands(const isa_form *form, uint64_t bits, isa_instruction *instruction);

/* The bits for `value`. Whether it fitted shows in reading it back. */
uint64_t isa_field_bits(const isa_field *field, uint32_t value);

/* Whether the value is in the field's range, and aligned as it needs. */
bool isa_field_holds(const isa_field *field, uint32_t value);

/* The field holds multiples of 1 << this. */
unsigned isa_field_lowest_bit(const isa_field *field);

/* Says which numbers source may write for an immediate, such as "-16 to 15". */
enum { ISA_MAX_RANGE_TEXT = 48 };
void isa_field_range(const isa_field *field, char text[ISA_MAX_RANGE_TEXT]);

/* Convert between a value and the number written for it, in a packet at `address`. */
uint32_t isa_field_to_text(const isa_field *field, uint32_t value, uint32_t address);
bool isa_field_from_text(const isa_field *field, uint32_t written, uint32_t address, uint32_t *value);

/* What one instruction reads and writes. A control register counts when its address is a constant. */
void isa_instruction_effects(const isa_instruction *instruction, isa_set *reads, isa_set *writes);

/* What `dec rc0` or `dec rc1` writes. It reads the register alone. */
isa_set isa_dec_writes(int counter);

/* Operands that are absent are left to others in the same field. Returns false if the form cannot hold the rest. */
bool isa_encode_instruction(const isa_instruction *instruction, uint64_t *bits);

/* Writes the slots in their order. Returns the length, or 0 if they do not make a packet. */
size_t isa_encode(const isa_packet *packet, uint8_t bytes[ISA_MAX_PACKET_BYTES]);

#endif
