/* A decoded packet: what the table's rows turn bits into, and all that an engine needs to run them. */
#ifndef ISA_INSTRUCTION_H
#define ISA_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ISA_MAX_PACKET_BYTES = 16 };

typedef enum { ISA_MEM, ISA_ALU, ISA_MUL, ISA_RCU, ISA_ECU, ISA_UNIT_COUNT } isa_unit;

/* Every register that an instruction can name or imply. r0 to r31 are 0 to 31, and vector n starts at 4n. */
typedef enum {
    ISA_RX = 32,
    ISA_RY,
    ISA_RU,
    ISA_RV,
    ISA_RC0,
    ISA_RC1,
    ISA_RZ,
    ISA_RZI1,
    ISA_RZI2,
    ISA_SP,
    ISA_ACSHIFT,
    ISA_SVSHIFT,
    ISA_XYRANGE,
    ISA_XYBASE,
    ISA_XYCTL,
    ISA_UVRANGE,
    ISA_UVBASE,
    ISA_UVCTL,
    ISA_LINPIXCTL,
    ISA_CLUTBASE,
    ISA_REGISTER_COUNT,
} isa_register;

/* The bits of cc. */
enum {
    ISA_Z = 1 << 0,
    ISA_C = 1 << 1,
    ISA_V = 1 << 2,
    ISA_N = 1 << 3,
    ISA_MV = 1 << 4,
    ISA_C0Z = 1 << 5,
    ISA_C1Z = 1 << 6,
    ISA_MODGE = 1 << 7,
    ISA_MODMI = 1 << 8,
    ISA_CF0 = 1 << 9,
    ISA_CF1 = 1 << 10,
    ISA_ALL_FLAGS = (1 << 11) - 1,
};

/* Not the encoding's order. */
typedef enum {
    ISA_IF_T,
    ISA_IF_NE,
    ISA_IF_EQ,
    ISA_IF_LT,
    ISA_IF_LE,
    ISA_IF_GT,
    ISA_IF_GE,
    ISA_IF_C0NE,
    ISA_IF_C1NE,
    ISA_IF_C0EQ,
    ISA_IF_C1EQ,
    ISA_IF_CC,
    ISA_IF_CS,
    ISA_IF_VC,
    ISA_IF_VS,
    ISA_IF_MVC,
    ISA_IF_MVS,
    ISA_IF_HI,
    ISA_IF_LS,
    ISA_IF_PL,
    ISA_IF_MI,
    ISA_IF_MODMI,
    ISA_IF_MODPL,
    ISA_IF_MODGE,
    ISA_IF_MODLT,
    ISA_IF_CF0LO,
    ISA_IF_CF0HI,
    ISA_IF_CF1LO,
    ISA_IF_CF1HI,
    ISA_CONDITION_COUNT,
} isa_condition;

/*
 * What a form does, in terms of its operands a, b, shift and dest. The definitions are in semantics.h.
 * A form that only compares (cmp, cmpwc, ftst) is the plain operation with no dest.
 * A shift is to the right when positive and to the left when negative; one that is absent counts as 0.
 */
typedef enum {
    ISA_OP_NONE, /* the unit is idle, or the RCU only carries dec */

    ISA_OP_ADD,        /* dest = b + (a >> shift), shifted arithmetically */
    ISA_OP_ADDWC,      /* likewise, with carry */
    ISA_OP_SUB,        /* dest = b - (a >> shift); neg has b = #0 */
    ISA_OP_SUBWC,      /* likewise, with borrow */
    ISA_OP_AND,        /* dest = b & (a >> shift), shifted logically */
    ISA_OP_OR,         /* copy has b = #0 */
    ISA_OP_EOR,        /* not has a = #-1 */
    ISA_OP_AND_ROTATE, /* dest = b & (a <> shift) */
    ISA_OP_OR_ROTATE,  /* rot has b = #0 */
    ISA_OP_EOR_ROTATE,
    ISA_OP_AS,     /* dest = a >> shift, arithmetically: as, asr */
    ISA_OP_LS,     /* dest = a >> shift, logically: ls, lsr */
    ISA_OP_ASL,    /* dest = a << shift, which is 0 to 31: asl, lsl */
    ISA_OP_ABS,    /* dest = |a| */
    ISA_OP_BITS,   /* dest = the low a + 1 bits of b >> shift */
    ISA_OP_BTST,   /* tests bit a of b */
    ISA_OP_BUTT,   /* dest, dest + 1 = b + a, b - a */
    ISA_OP_MSB,    /* dest = the significant bits of a */
    ISA_OP_SAT,    /* dest = b, saturated to a bits, which is 1 to 32 */
    ISA_OP_ADD_SV, /* dest = b + a in each lane of dest: add_sv, add_p */
    ISA_OP_SUB_SV, /* dest = b - a in each lane of dest: sub_sv, sub_p */

    ISA_OP_ADDM,   /* dest = b + a */
    ISA_OP_SUBM,   /* dest = b - a */
    ISA_OP_MUL,    /* dest = (a * b) >> shift; shift may be acshift */
    ISA_OP_MUL_SV, /* mul_sv, mul_p. a is a vector, a scalar, ru or rv; shift is svshift, or 0 to 3 in its coding */
    ISA_OP_DOTP,   /* operands as for mul_sv, with a scalar dest */

    ISA_OP_ADDR,   /* dest += a, in 16.16 */
    ISA_OP_MVR,    /* dest = a */
    ISA_OP_MODULO, /* dest = a, wrapped by the range register b */
    ISA_OP_RANGE,  /* the same test, with no dest */

    ISA_OP_MV_S,   /* dest = a */
    ISA_OP_MV_V,   /* dest = a */
    ISA_OP_MIRROR, /* dest = a, reversed */
    ISA_OP_LD_B,   /* loads: b is the address, as a register, a constant or ISA_BILINEAR */
    ISA_OP_LD_W,
    ISA_OP_LD_S,
    ISA_OP_LD_SV,
    ISA_OP_LD_V,
    ISA_OP_LD_P,
    ISA_OP_LD_PZ,
    ISA_OP_ST_S, /* stores: a is the data and b the address */
    ISA_OP_ST_SV,
    ISA_OP_ST_V,
    ISA_OP_ST_P,
    ISA_OP_ST_PZ,
    ISA_OP_PUSH,     /* a is the vector */
    ISA_OP_PUSH_RZ,  /* a is the vector, of three lanes */
    ISA_OP_PUSH_RZI, /* a is the scalar, and b is rzi1 or rzi2 */
    ISA_OP_POP,      /* as for push, with dest in the place of a */
    ISA_OP_POP_RZ,
    ISA_OP_POP_RZI,

    ISA_OP_BRA, /* a is the offset in bytes from this packet */
    ISA_OP_JMP, /* a is the target */
    ISA_OP_JSR, /* a is the target, and dest is rz */
    ISA_OP_RTS, /* a is rz */
    ISA_OP_RTI, /* a is rzi1 or rzi2 */
    ISA_OP_HALT,

    ISA_OPERATION_COUNT,
} isa_operation;

typedef enum {
    ISA_ABSENT,
    ISA_CONSTANT, /* `value`, extended and scaled to what the operation uses */
    ISA_REGISTER, /* `lanes` registers from `reg` on: 1, 2 for a half vector, 3 for a pixel, or 4 */
    ISA_BILINEAR, /* (xy) or (uv): `reg` is ISA_RX or ISA_RU */
} isa_operand_kind;

/* Fields that the kind does not use are 0. */
typedef struct {
    uint8_t kind; /* isa_operand_kind */
    uint8_t reg;  /* isa_register */
    uint8_t lanes;
    uint32_t value;
} isa_operand;

typedef struct {
    uint16_t form;     /* the row of the table */
    uint8_t operation; /* isa_operation */
    uint8_t condition; /* isa_condition, for the ECU */
    bool dead_cycles;  /* the ECU's nop form */
    isa_operand a, b, shift, dest;
} isa_instruction;

/* Registers, a bit for each isa_register, and flags of cc. Implied ones are included. */
typedef struct {
    uint64_t registers;
    uint16_t flags;
} isa_set;

/* A slot is a place in a packet's bytes. It holds a unit's instruction, and is then an isa_unit, or one of these. */
enum { ISA_SLOT_PAD = ISA_UNIT_COUNT, ISA_SLOT_BREAKPOINT, ISA_MAX_SLOTS = ISA_MAX_PACKET_BYTES / 2 };

typedef struct {
    uint8_t length;                       /* in bytes, with padding */
    uint8_t instruction_count;            /* each dec counts; nop and pad do not */
    bool dec[2];                          /* dec rc0, dec rc1 */
    bool breakpoint;                      /* holds the breakpoint instruction */
    isa_instruction unit[ISA_UNIT_COUNT]; /* ISA_OP_NONE where the unit is idle */
    isa_set reads, writes;
    uint8_t slot_count;
    uint8_t slots[ISA_MAX_SLOTS]; /* in memory order, which matters only to printing and encoding */
} isa_packet;

typedef enum {
    ISA_DECODED,
    ISA_TRUNCATED, /* the bytes end before the packet does */
    ISA_ILLEGAL,   /* no such form, a unit used twice, or more than 16 bytes */
} isa_decode_status;

/* Decodes the packet that starts at `bytes`. The result depends on its bytes alone, not on its address. */
isa_decode_status isa_decode(const uint8_t *bytes, size_t size, isa_packet *packet);

/* The length that isa_decode would find, much sooner. For bytes that are no packet, it is any up to the greatest. */
size_t isa_packet_length(const uint8_t bytes[ISA_MAX_PACKET_BYTES]);

/* Room for the text of any packet. */
enum { ISA_MAX_PACKET_TEXT = 256 };

/* Prints a packet that lies at `address` on one line, with " | " between instructions. */
void isa_print(const isa_packet *packet, uint32_t address, char *text, size_t size);

/* Gives the name of an address, or NULL. */
typedef struct {
    const char *(*name)(const void *context, uint32_t address);
    const void *context;
} isa_namer;

/* The same, with the names of targets and of absolute addresses. */
void isa_print_named(const isa_packet *packet, uint32_t address, const isa_namer *namer, char *text, size_t size);

#endif
