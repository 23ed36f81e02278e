/*
 * Every form of every instruction (Architecture manual, pp. 60-145). The manual gives no bits: they are those that the
 * vendor's assembler emits. Bits that are in neither a mask nor a field are written as zero and ignored.
 *
 * nop, pad, breakpoint and dec belong to the packet, not to a unit, and lsl, ld_io and st_io are other names for rows.
 */
#include "isa/table.h"

#include "isa/table_fields.h"

/* Bits and mask of a 16-bit word, or of a 32-bit instruction less its framing. 48 and 64 are these after a prefix. */
#define SHORT(unit_, size_, word, word_mask)                                         \
    .unit = (unit_), .size = (size_), .bits = (uint64_t)(word) << ISA_FIRST_WORD_AT, \
    .mask = (uint64_t)(word_mask) << ISA_FIRST_WORD_AT
#define LONG(unit_, size_, frame, opcode, opcode_mask) \
    .unit = (unit_), .size = (size_), .bits = (frame) | (opcode), .mask = 0xfc00e000U | (opcode_mask)
#define ECU16(bits, mask) SHORT(ISA_ECU, 2, bits, mask)
#define ECU32(bits, mask) LONG(ISA_ECU, 4, 0x9000a000U, bits, mask)
#define ECU64(bits, mask) LONG(ISA_ECU, 8, 0x9000a000U, bits, mask)
#define MEM16(bits, mask) SHORT(ISA_MEM, 2, bits, mask)
#define MEM32(bits, mask) LONG(ISA_MEM, 4, 0x9400a000U, bits, mask)
#define MEM48(bits, mask) SHORT(ISA_MEM, 6, bits, mask)
#define MEM64(bits, mask) LONG(ISA_MEM, 8, 0x9400a000U, bits, mask)
#define ALU16(bits, mask) SHORT(ISA_ALU, 2, bits, mask)
#define ALU32(bits, mask) LONG(ISA_ALU, 4, 0x9800a000U, bits, mask)
#define ALU48(bits, mask) SHORT(ISA_ALU, 6, bits, mask)
#define ALU64(bits, mask) LONG(ISA_ALU, 8, 0x9800a000U, bits, mask)
#define MUL16(bits, mask) SHORT(ISA_MUL, 2, bits, mask)
#define MUL32(bits, mask) LONG(ISA_MUL, 4, 0x9c00a000U, bits, mask)
#define RCU16(bits, mask) SHORT(ISA_RCU, 2, bits, mask)
#define RCU48(bits, mask) SHORT(ISA_RCU, 6, bits, mask)

/* The 48-bit bra keeps its nop bit in the prefix. */
#define FAR_NOP (UINT64_C(4) << ISA_PREFIX_AT)
#define FAR_BRANCH(nop) \
    .unit = ISA_ECU, .size = 6, .bits = 0x68000000U | ((nop) ? FAR_NOP : 0), .mask = 0x7c000000U | FAR_NOP

/* Operands: a scalar, a vector, a pixel or a number in a field; a particular register or number. */
// clang-format off
#define NONE      {{ISA_ABSENT, 0, 0, 0}, NULL}
#define S(field)  {{ISA_REGISTER, 0, 1, 0}, &(field)}
#define V(field)  {{ISA_REGISTER, 0, 4, 0}, &VECTOR_##field}
#define P(field)  {{ISA_REGISTER, 0, 3, 0}, &VECTOR_##field}
#define N(field)  {{ISA_CONSTANT, 0, 0, 0}, &(field)}
#define R(name)   {{ISA_REGISTER, ISA_##name, 1, 0}, NULL}
#define FIXED(n)  {{ISA_CONSTANT, 0, 0, (uint32_t)(n)}, NULL}
#define PAIR      {{ISA_REGISTER, 0, 2, 0}, &EVEN_LO}
#define INDEX     {{ISA_REGISTER, ISA_RX, 1, 0}, &INDEX_NUMBER}
#define LIMIT     {{ISA_REGISTER, ISA_XYRANGE, 1, 0}, &INDEX_RANGE}
#define XY        {{ISA_BILINEAR, ISA_RX, 0, 0}, NULL}
#define UV        {{ISA_BILINEAR, ISA_RU, 0, 0}, NULL}
// clang-format on

/* What a form does beyond reading a, b and shift, and writing dest in one cycle. */
#define PLAIN .two_cycles = false
#define LATE .two_cycles = true
#define PORT .shared_port = true
#define DEAD .dead_cycles = true
#define IF(field) .condition = (&field##_CONDITION)
#define READS(name) .reads.registers = ISA_REGISTER_BIT(ISA_##name)
#define Z .writes.flags = ISA_Z
#define NZ .writes.flags = (ISA_N | ISA_Z)
#define NZV .writes.flags = (ISA_N | ISA_Z | ISA_V)
#define NZCV .writes.flags = (ISA_N | ISA_Z | ISA_C | ISA_V)
#define CHAINED NZCV, .reads.flags = (ISA_C | ISA_Z)
#define MOD_FLAGS .writes.flags = (ISA_MODGE | ISA_MODMI)
#define PRODUCT LATE, .writes.flags = ISA_MV
#define FRACTION LATE, READS(UVCTL)
#define PIXEL LATE, READS(CLUTBASE)
#define LINEAR_PIXEL LATE, .reads.registers = (ISA_REGISTER_BIT(ISA_CLUTBASE) | ISA_REGISTER_BIT(ISA_LINPIXCTL))
#define SP ISA_REGISTER_BIT(ISA_SP)
#define RZ_BIT ISA_REGISTER_BIT(ISA_RZ)
#define CC ISA_ALL_FLAGS
#define PUSHES(more, flags_) .reads = {SP | (more), (flags_)}, .writes.registers = SP
#define POPS(more, flags_) LATE, .reads.registers = SP, .writes = {SP | (more), (flags_)}

#define FORM(syntax_, encoding, operation_, a, b, shift, dest, ...)                                                \
    {                                                                                                              \
        .syntax = (syntax_), encoding, .operation = ISA_OP_##operation_, .roles = {a, b, shift, dest}, __VA_ARGS__ \
    }

// clang-format off
const isa_form isa_forms[] = {
    /* syntax, bits, operation, a, b, shift, dest, and the rest */

    /* RCU. The low two bits of each are dec rc0 and dec rc1. */
    FORM("",           RCU16(0x7904, 0x7f04), NONE,  NONE,         NONE,  NONE, NONE,  PLAIN),
    FORM("addr Sa,Id", RCU16(0x7400, 0x7c04), ADDR,  S(HI),        INDEX, NONE, INDEX, PORT),
    FORM("addr #a,Id", RCU16(0x7404, 0x7c04), ADDR,  N(WHOLE_STEP), INDEX, NONE, INDEX, PLAIN),
    FORM("addr #a,Id", RCU48(0x7404, 0x7c04), ADDR,  N(LONG_STEP), INDEX, NONE, INDEX, PLAIN),
    FORM("mvr Sa,Id",  RCU16(0x7800, 0x7c04), MVR,   S(HI),        NONE,  NONE, INDEX, PORT),
    FORM("mvr #a,Id",  RCU48(0x7800, 0x7c04), MVR,   N(LONG_STEP), NONE,  NONE, INDEX, PLAIN),
    FORM("modulo Ia",  RCU16(0x7804, 0x7f04), MODULO, INDEX,       LIMIT, NONE, INDEX, MOD_FLAGS),
    FORM("range Ia",   RCU16(0x7a04, 0x7f04), RANGE, INDEX,        LIMIT, NONE, NONE,  MOD_FLAGS),

    /* ALU: arithmetic. */
    FORM("add Sa,Sd",        ALU16(0x0000, 0xfc00), ADD, S(HI),      S(MID), NONE,         S(MID), NZCV),
    FORM("add #a,Sd",        ALU16(0x0400, 0xfc00), ADD, N(HI),      S(MID), NONE,         S(MID), NZCV),
    FORM("add #a,Sd",        ALU48(0x0400, 0xfc00), ADD, N(LONG_HI), S(MID), NONE,         S(MID), NZCV),
    FORM("add Sa,Sb,Sd",     ALU32(0x000, 0xfe0), ADD,   S(HI),      S(MID), NONE,         S(LO),  NZCV),
    FORM("add #a,Sd",        ALU32(0x040, 0xfe0), ADD,   N(TEN_BITS), S(MID), NONE,        S(MID), NZCV),
    FORM("add #a,Sb,Sd",     ALU32(0x020, 0xfe0), ADD,   N(HI),      S(MID), NONE,         S(LO),  NZCV),
    FORM("add #a,Sb,Sd",     ALU64(0x020, 0xfe0), ADD,   N(LONG_HI), S(MID), NONE,         S(LO),  NZCV),
    FORM("add #a,>>#s,Sd",   ALU32(0x060, 0xfe0), ADD,   N(HI),      S(MID), N(LEFT_SHIFT), S(MID), NZCV),
    FORM("add #a,>>#s,Sd",   ALU64(0x060, 0xfe0), ADD,   N(LONG_HI), S(MID), N(LEFT_SHIFT), S(MID), NZCV),
    FORM("add Sa,>>#s,Sd",   ALU32(0x0a0, 0xfe0), ADD,   S(HI),      S(MID), N(SIGNED_LO), S(MID), NZCV),
    FORM("addwc Sa,Sb,Sd",   ALU32(0xc00, 0xfe0), ADDWC, S(HI),      S(MID), NONE,         S(LO),  CHAINED),
    FORM("addwc #a,Sd",      ALU32(0xc40, 0xfe0), ADDWC, N(TEN_BITS), S(MID), NONE,        S(MID), CHAINED),
    FORM("addwc #a,Sb,Sd",   ALU32(0xc20, 0xfe0), ADDWC, N(HI),      S(MID), NONE,         S(LO),  CHAINED),
    FORM("addwc #a,Sb,Sd",   ALU64(0xc20, 0xfe0), ADDWC, N(LONG_HI), S(MID), NONE,         S(LO),  CHAINED),
    FORM("addwc #a,>>#s,Sd", ALU32(0xc60, 0xfe0), ADDWC, N(HI),      S(MID), N(LEFT_SHIFT), S(MID), CHAINED),
    FORM("addwc #a,>>#s,Sd", ALU64(0xc60, 0xfe0), ADDWC, N(LONG_HI), S(MID), N(LEFT_SHIFT), S(MID), CHAINED),
    FORM("addwc Sa,>>#s,Sd", ALU32(0xca0, 0xfe0), ADDWC, S(HI),      S(MID), N(SIGNED_LO), S(MID), CHAINED),
    FORM("sub Sa,Sd",        ALU16(0x1000, 0xfc00), SUB, S(HI),      S(MID), NONE,         S(MID), NZCV),
    FORM("sub #a,Sd",        ALU16(0x1400, 0xfc00), SUB, N(HI),      S(MID), NONE,         S(MID), NZCV),
    FORM("sub #a,Sd",        ALU48(0x1400, 0xfc00), SUB, N(LONG_HI), S(MID), NONE,         S(MID), NZCV),
    FORM("sub Sa,Sb,Sd",     ALU32(0x100, 0xfe0), SUB,   S(HI),      S(MID), NONE,         S(LO),  NZCV),
    FORM("sub #a,Sd",        ALU32(0x140, 0xfe0), SUB,   N(TEN_BITS), S(MID), NONE,        S(MID), NZCV),
    FORM("sub #a,Sb,Sd",     ALU32(0x120, 0xfe0), SUB,   N(HI),      S(MID), NONE,         S(LO),  NZCV),
    FORM("sub #a,Sb,Sd",     ALU64(0x120, 0xfe0), SUB,   N(LONG_HI), S(MID), NONE,         S(LO),  NZCV),
    FORM("sub #a,>>#s,Sd",   ALU32(0x160, 0xfe0), SUB,   N(HI),      S(MID), N(LEFT_SHIFT), S(MID), NZCV),
    FORM("sub #a,>>#s,Sd",   ALU64(0x160, 0xfe0), SUB,   N(LONG_HI), S(MID), N(LEFT_SHIFT), S(MID), NZCV),
    FORM("sub Sa,#b,Sd",     ALU32(0x180, 0xfe0), SUB,   S(HI),      N(MID), NONE,         S(LO),  NZCV),
    FORM("sub Sa,#b,Sd",     ALU64(0x180, 0xfe0), SUB,   S(HI),      N(LONG_MID), NONE,    S(LO),  NZCV),
    FORM("sub Sa,>>#s,Sd",   ALU32(0x1a0, 0xfe0), SUB,   S(HI),      S(MID), N(SIGNED_LO), S(MID), NZCV),
    FORM("subwc Sa,Sb,Sd",   ALU32(0xd00, 0xfe0), SUBWC, S(HI),      S(MID), NONE,         S(LO),  CHAINED),
    FORM("subwc #a,Sd",      ALU32(0xd40, 0xfe0), SUBWC, N(TEN_BITS), S(MID), NONE,        S(MID), CHAINED),
    FORM("subwc #a,Sb,Sd",   ALU32(0xd20, 0xfe0), SUBWC, N(HI),      S(MID), NONE,         S(LO),  CHAINED),
    FORM("subwc #a,Sb,Sd",   ALU64(0xd20, 0xfe0), SUBWC, N(LONG_HI), S(MID), NONE,         S(LO),  CHAINED),
    FORM("subwc #a,>>#s,Sd", ALU32(0xd60, 0xfe0), SUBWC, N(HI),      S(MID), N(LEFT_SHIFT), S(MID), CHAINED),
    FORM("subwc #a,>>#s,Sd", ALU64(0xd60, 0xfe0), SUBWC, N(LONG_HI), S(MID), N(LEFT_SHIFT), S(MID), CHAINED),
    FORM("subwc Sa,#b,Sd",   ALU32(0xd80, 0xfe0), SUBWC, S(HI),      N(MID), NONE,         S(LO),  CHAINED),
    FORM("subwc Sa,#b,Sd",   ALU64(0xd80, 0xfe0), SUBWC, S(HI),      N(LONG_MID), NONE,    S(LO),  CHAINED),
    FORM("subwc Sa,>>#s,Sd", ALU32(0xda0, 0xfe0), SUBWC, S(HI),      S(MID), N(SIGNED_LO), S(MID), CHAINED),
    FORM("cmp Sa,Sb",        ALU16(0x1c00, 0xfc00), SUB, S(HI),      S(MID), NONE,         NONE,   NZCV),
    FORM("cmp #a,Sb",        ALU16(0x2000, 0xfc00), SUB, N(HI),      S(MID), NONE,         NONE,   NZCV),
    FORM("cmp #a,Sb",        ALU48(0x2000, 0xfc00), SUB, N(LONG_HI), S(MID), NONE,         NONE,   NZCV),
    FORM("cmp #a,Sb",        ALU32(0x240, 0xfe0), SUB,   N(TEN_BITS), S(MID), NONE,        NONE,   NZCV),
    FORM("cmp #a,>>#s,Sb",   ALU32(0x260, 0xfe0), SUB,   N(HI),      S(MID), N(LEFT_SHIFT), NONE,  NZCV),
    FORM("cmp #a,>>#s,Sb",   ALU64(0x260, 0xfe0), SUB,   N(LONG_HI), S(MID), N(LEFT_SHIFT), NONE,  NZCV),
    FORM("cmp Sa,#b",        ALU32(0x280, 0xfe0), SUB,   S(HI),      N(MID), NONE,         NONE,   NZCV),
    FORM("cmp Sa,#b",        ALU64(0x280, 0xfe0), SUB,   S(HI),      N(LONG_MID), NONE,    NONE,   NZCV),
    FORM("cmp Sa,>>#s,Sb",   ALU32(0x2a0, 0xfe0), SUB,   S(HI),      S(MID), N(SIGNED_LO), NONE,   NZCV),
    FORM("cmpwc Sa,Sb",      ALU32(0xe00, 0xfe0), SUBWC, S(HI),      S(MID), NONE,         NONE,   CHAINED),
    FORM("cmpwc #a,Sb",      ALU32(0xe40, 0xfe0), SUBWC, N(TEN_BITS), S(MID), NONE,        NONE,   CHAINED),
    FORM("cmpwc #a,Sb",      ALU32(0xe20, 0xfe0), SUBWC, N(HI),      S(MID), NONE,         NONE,   CHAINED),
    FORM("cmpwc #a,Sb",      ALU64(0xe20, 0xfe0), SUBWC, N(LONG_HI), S(MID), NONE,         NONE,   CHAINED),
    FORM("cmpwc #a,>>#s,Sb", ALU32(0xe60, 0xfe0), SUBWC, N(HI),      S(MID), N(LEFT_SHIFT), NONE,  CHAINED),
    FORM("cmpwc #a,>>#s,Sb", ALU64(0xe60, 0xfe0), SUBWC, N(LONG_HI), S(MID), N(LEFT_SHIFT), NONE,  CHAINED),
    FORM("cmpwc Sa,#b",      ALU32(0xe80, 0xfe0), SUBWC, S(HI),      N(MID), NONE,         NONE,   CHAINED),
    FORM("cmpwc Sa,#b",      ALU64(0xe80, 0xfe0), SUBWC, S(HI),      N(LONG_MID), NONE,    NONE,   CHAINED),
    FORM("cmpwc Sa,>>#s,Sb", ALU32(0xea0, 0xfe0), SUBWC, S(HI),      S(MID), N(SIGNED_LO), NONE,   CHAINED),
    FORM("neg Sd",           ALU16(0x0c02, 0xfc03), SUB, S(HI),      FIXED(0), NONE,       S(HI),  NZCV),
    FORM("abs Sd",           ALU16(0x0c03, 0xfc03), ABS, S(HI),      NONE,   NONE,         S(HI),  NZCV),
    FORM("butt Sa,Sb,Sd",    ALU32(0x840, 0xfe0), BUTT,  S(HI),      S(MID), NONE,         PAIR,   NZCV),
    FORM("sat #a,Sb,Sd",     ALU32(0x860, 0xfe0), SAT,   N(WIDTH),   S(HI),  NONE,         S(MID), NZ),
    FORM("msb Sa,Sd",        ALU32(0x980, 0xf80), MSB,   S(MID),     NONE,   NONE,         S(HI),  Z),
    FORM("add_sv Va,Vd",     ALU16(0x0c00, 0xfc03), ADD_SV, V(HI),   V(MID), NONE,         V(MID), PLAIN),
    FORM("add_sv Va,Vb,Vd",  ALU32(0x0c0, 0xfe0), ADD_SV, V(HI),     V(MID), NONE,         V(LO),  PLAIN),
    FORM("add_p Va,Vb,Vd",   ALU32(0x0e0, 0xfe0), ADD_SV, P(HI),     P(MID), NONE,         P(LO),  PLAIN),
    FORM("sub_sv Va,Vd",     ALU16(0x0c01, 0xfc03), SUB_SV, V(HI),   V(MID), NONE,         V(MID), PLAIN),
    FORM("sub_sv Va,Vb,Vd",  ALU32(0x1c0, 0xfe0), SUB_SV, V(HI),     V(MID), NONE,         V(LO),  PLAIN),
    FORM("sub_p Va,Vb,Vd",   ALU32(0x1e0, 0xfe0), SUB_SV, P(HI),     P(MID), NONE,         P(LO),  PLAIN),

    /* ALU: logic. not, bclr and bset are special cases of rows further down. */
    FORM("copy Sa,Sd",      ALU16(0x0800, 0xfc00), OR,      S(HI),        FIXED(0), NONE, S(MID), NZV),
    FORM("not Sd",          ALU16(0x1be0, 0xffe0), EOR,     FIXED(-1),    S(MID), NONE,   S(MID), NZV),
    FORM("bclr #s,Sd",      ALU32(0x3c00340, 0x3e00fe0), AND_ROTATE, FIXED(-2), S(MID), N(BIT), S(MID), NZV),
    FORM("bset #s,Sd",      ALU32(0x0200540, 0x3e00fe0), OR_ROTATE, FIXED(1), S(MID), N(BIT), S(MID), NZV),
    FORM("btst #a,Sb",      ALU16(0x3c00, 0xfc00), BTST,    N(MID),       S(HI),  NONE,   NONE,   NZV),
    FORM("and Sa,Sd",       ALU16(0x2400, 0xfc00), AND,     S(HI),        S(MID), NONE,   S(MID), NZV),
    FORM("and Sa,Sb,Sd",    ALU32(0x300, 0xfe0), AND,       S(HI),        S(MID), NONE,   S(LO),  NZV),
    FORM("and #a,Sb,Sd",    ALU32(0x320, 0xfe0), AND,       N(SIGNED_HI), S(MID), NONE,   S(LO),  NZV),
    FORM("and #a,Sb,Sd",    ALU64(0x320, 0xfe0), AND,       N(LONG_HI),   S(MID), NONE,   S(LO),  NZV),
    FORM("and #a,<>#s,Sd",  ALU32(0x340, 0xfe0), AND_ROTATE, N(SIGNED_HI), S(MID), N(ROTATION), S(MID), NZV),
    FORM("and #a,<>#s,Sd",  ALU64(0x340, 0xfe0), AND_ROTATE, N(LONG_HI),  S(MID), N(ROTATION), S(MID), NZV),
    FORM("and #a,>>Ss,Sd",  ALU32(0x360, 0xfe0), AND,       N(SIGNED_LO), S(HI),  S(MID), S(HI),  NZV),
    FORM("and #a,>>Ss,Sd",  ALU64(0x360, 0xfe0), AND,       N(LONG_LO),   S(HI),  S(MID), S(HI),  NZV),
    FORM("and Sa,>>#s,Sd",  ALU32(0x380, 0xfe0), AND,       S(HI),        S(MID), N(SIGNED_LO), S(MID), NZV),
    FORM("and Sa,>>Ss,Sd",  ALU32(0x3a0, 0xfe0), AND,       S(HI),        S(LO),  S(MID), S(LO),  NZV, PORT),
    FORM("and Sa,<>Ss,Sd",  ALU32(0x3c0, 0xfe0), AND_ROTATE, S(HI),       S(LO),  S(MID), S(LO),  NZV, PORT),
    FORM("ftst Sa,Sb",      ALU32(0x400, 0xfe0), AND,       S(HI),        S(MID), NONE,   NONE,   NZV),
    FORM("ftst #a,Sb",      ALU32(0x420, 0xfe0), AND,       N(SIGNED_HI), S(MID), NONE,   NONE,   NZV),
    FORM("ftst #a,Sb",      ALU64(0x420, 0xfe0), AND,       N(LONG_HI),   S(MID), NONE,   NONE,   NZV),
    FORM("ftst #a,<>#s,Sb", ALU32(0x440, 0xfe0), AND_ROTATE, N(SIGNED_HI), S(MID), N(ROTATION), NONE, NZV),
    FORM("ftst #a,<>#s,Sb", ALU64(0x440, 0xfe0), AND_ROTATE, N(LONG_HI),  S(MID), N(ROTATION), NONE, NZV),
    FORM("ftst #a,>>Ss,Sb", ALU32(0x460, 0xfe0), AND,       N(SIGNED_LO), S(HI),  S(MID), NONE,   NZV),
    FORM("ftst #a,>>Ss,Sb", ALU64(0x460, 0xfe0), AND,       N(LONG_LO),   S(HI),  S(MID), NONE,   NZV),
    FORM("ftst Sa,>>#s,Sb", ALU32(0x480, 0xfe0), AND,       S(HI),        S(MID), N(SIGNED_LO), NONE, NZV),
    FORM("ftst Sa,>>Ss,Sb", ALU32(0x4a0, 0xfe0), AND,       S(HI),        S(LO),  S(MID), NONE,   NZV, PORT),
    FORM("ftst Sa,<>Ss,Sb", ALU32(0x4c0, 0xfe0), AND_ROTATE, S(HI),       S(LO),  S(MID), NONE,   NZV, PORT),
    FORM("or Sa,Sd",        ALU16(0x2800, 0xfc00), OR,      S(HI),        S(MID), NONE,   S(MID), NZV),
    FORM("or Sa,Sb,Sd",     ALU32(0x500, 0xfe0), OR,        S(HI),        S(MID), NONE,   S(LO),  NZV),
    FORM("or #a,Sb,Sd",     ALU32(0x520, 0xfe0), OR,        N(SIGNED_HI), S(MID), NONE,   S(LO),  NZV),
    FORM("or #a,Sb,Sd",     ALU64(0x520, 0xfe0), OR,        N(LONG_HI),   S(MID), NONE,   S(LO),  NZV),
    FORM("or #a,<>#s,Sd",   ALU32(0x540, 0xfe0), OR_ROTATE, N(SIGNED_HI), S(MID), N(ROTATION), S(MID), NZV),
    FORM("or #a,<>#s,Sd",   ALU64(0x540, 0xfe0), OR_ROTATE, N(LONG_HI),   S(MID), N(ROTATION), S(MID), NZV),
    FORM("or #a,>>Ss,Sd",   ALU32(0x560, 0xfe0), OR,        N(SIGNED_LO), S(HI),  S(MID), S(HI),  NZV),
    FORM("or #a,>>Ss,Sd",   ALU64(0x560, 0xfe0), OR,        N(LONG_LO),   S(HI),  S(MID), S(HI),  NZV),
    FORM("or Sa,>>#s,Sd",   ALU32(0x580, 0xfe0), OR,        S(HI),        S(MID), N(SIGNED_LO), S(MID), NZV),
    FORM("or Sa,>>Ss,Sd",   ALU32(0x5a0, 0xfe0), OR,        S(HI),        S(LO),  S(MID), S(LO),  NZV, PORT),
    FORM("or Sa,<>Ss,Sd",   ALU32(0x5c0, 0xfe0), OR_ROTATE, S(HI),        S(LO),  S(MID), S(LO),  NZV, PORT),
    FORM("eor Sa,Sd",       ALU16(0x2c00, 0xfc00), EOR,     S(HI),        S(MID), NONE,   S(MID), NZV),
    FORM("eor #a,Sd",       ALU16(0x1800, 0xfc00), EOR,     N(SIGNED_HI), S(MID), NONE,   S(MID), NZV),
    FORM("eor #a,Sd",       ALU48(0x1800, 0xfc00), EOR,     N(LONG_HI),   S(MID), NONE,   S(MID), NZV),
    FORM("eor Sa,Sb,Sd",    ALU32(0x600, 0xfe0), EOR,       S(HI),        S(MID), NONE,   S(LO),  NZV),
    FORM("eor #a,Sb,Sd",    ALU32(0x620, 0xfe0), EOR,       N(SIGNED_HI), S(MID), NONE,   S(LO),  NZV),
    FORM("eor #a,Sb,Sd",    ALU64(0x620, 0xfe0), EOR,       N(LONG_HI),   S(MID), NONE,   S(LO),  NZV),
    FORM("eor #a,<>#s,Sd",  ALU32(0x640, 0xfe0), EOR_ROTATE, N(SIGNED_HI), S(MID), N(ROTATION), S(MID), NZV),
    FORM("eor #a,<>#s,Sd",  ALU64(0x640, 0xfe0), EOR_ROTATE, N(LONG_HI),  S(MID), N(ROTATION), S(MID), NZV),
    FORM("eor #a,>>Ss,Sd",  ALU32(0x660, 0xfe0), EOR,       N(SIGNED_LO), S(HI),  S(MID), S(HI),  NZV),
    FORM("eor #a,>>Ss,Sd",  ALU64(0x660, 0xfe0), EOR,       N(LONG_LO),   S(HI),  S(MID), S(HI),  NZV),
    FORM("eor Sa,>>#s,Sd",  ALU32(0x680, 0xfe0), EOR,       S(HI),        S(MID), N(SIGNED_LO), S(MID), NZV),
    FORM("eor Sa,>>Ss,Sd",  ALU32(0x6a0, 0xfe0), EOR,       S(HI),        S(LO),  S(MID), S(LO),  NZV, PORT),
    FORM("eor Sa,<>Ss,Sd",  ALU32(0x6c0, 0xfe0), EOR_ROTATE, S(HI),       S(LO),  S(MID), S(LO),  NZV, PORT),

    /* ALU: shifts. */
    FORM("as >>Ss,Sa,Sd",   ALU32(0x700, 0xfe0),   AS,   S(HI), NONE,  S(MID),      S(LO),  NZCV),
    FORM("ls >>Ss,Sa,Sd",   ALU32(0x760, 0xfe0),   LS,   S(HI), NONE,  S(MID),      S(LO),  NZCV),
    FORM("asl #s,Sd",       ALU16(0x3000, 0xfc00), ASL,  S(HI), NONE,  N(NEGATED_MID), S(HI), NZCV),
    FORM("asl #s,Sa,Sd",    ALU32(0x720, 0xfe0),   ASL,  S(HI), NONE,  N(NEGATED_LO), S(MID), NZCV),
    FORM("asr #s,Sd",       ALU16(0x3400, 0xfc00), AS,   S(HI), NONE,  N(MID),      S(HI),  NZCV),
    FORM("asr #s,Sa,Sd",    ALU32(0x740, 0xfe0),   AS,   S(HI), NONE,  N(LO),       S(MID), NZCV),
    FORM("lsr #s,Sd",       ALU16(0x3800, 0xfc00), LS,   S(HI), NONE,  N(MID),      S(HI),  NZCV),
    FORM("lsr #s,Sa,Sd",    ALU32(0x780, 0xfe0),   LS,   S(HI), NONE,  N(LO),       S(MID), NZCV),
    FORM("rot <>Ss,Sa,Sd",  ALU32(0x7a0, 0xfe0),   OR_ROTATE, S(HI), FIXED(0), S(MID), S(LO), NZV),
    FORM("rot #s,Sa,Sd",    ALU32(0x7c0, 0xfe0),   OR_ROTATE, S(HI), FIXED(0), N(ROTATION), S(MID), NZV),
    FORM("bits #a,>>Ss,Sd", ALU32(0x800, 0xfe0),   BITS, N(LO), S(HI), S(MID),      S(HI),  NZ),
    FORM("bits #a,>>#s,Sd", ALU32(0x820, 0xfe0),   BITS, N(LO), S(HI), N(MID),      S(HI),  NZ),

    /* MUL. */
    FORM("addm Sa,Sb,Sd",             MUL32(0xe80, 0xf80), ADDM,   S(MID), S(HI),  NONE,        S(LO), PLAIN),
    FORM("subm Sa,Sb,Sd",             MUL32(0xf00, 0xf80), SUBM,   S(MID), S(HI),  NONE,        S(LO), PLAIN),
    FORM("mul Sa,Sb,>>acshift,Sd",    MUL16(0x4000, 0x7c00), MUL,  S(MID), S(HI),  R(ACSHIFT),  S(HI), PRODUCT),
    FORM("mul Sa,Sb,>>acshift,Sd",    MUL32(0x000, 0xf80), MUL,    S(MID), S(HI),  R(ACSHIFT),  S(LO), PRODUCT),
    FORM("mul Sa,Sb,>>#s,Sd",         MUL32(0x080, 0xf80), MUL,    S(MID), S(HI),  N(MUL_SHIFT), S(HI), PRODUCT),
    FORM("mul Sa,Sb,>>Ss,Sd",         MUL32(0x100, 0xf80), MUL,    S(MID), S(HI),  S(LO),       S(HI), PRODUCT, PORT),
    FORM("mul #a,Sb,>>acshift,Sd",    MUL32(0x180, 0xf80), MUL,    N(MID), S(HI),  R(ACSHIFT),  S(LO), PRODUCT),
    FORM("mul #a,Sb,>>#s,Sd",         MUL32(0x200, 0xf80), MUL,    N(MID), S(HI),  N(MUL_SHIFT), S(HI), PRODUCT),
    FORM("mul #a,Sb,>>Ss,Sd",         MUL32(0x280, 0xf80), MUL,    N(MID), S(HI),  S(LO),       S(HI), PRODUCT, PORT),
    FORM("mul_sv Va,Vd",              MUL16(0x4400, 0x7c00), MUL_SV, V(MID), V(HI), R(SVSHIFT), V(HI), LATE),
    FORM("mul_sv Sa,Vb,>>svshift,Vd", MUL32(0x400, 0xf80), MUL_SV, S(HI),  V(MID), R(SVSHIFT),  V(LO), LATE),
    FORM("mul_sv Sa,Vb,>>#s,Vd",      MUL32(0x480, 0xf80), MUL_SV, S(HI),  V(MID), N(SV_SHIFT), V(LO), LATE),
    FORM("mul_sv ru,Vb,>>svshift,Vd", MUL32(0x500, 0xf80), MUL_SV, R(RU),  V(HI),  R(SVSHIFT),  V(LO), FRACTION),
    FORM("mul_sv ru,Vb,>>#s,Vd",      MUL32(0x580, 0xf80), MUL_SV, R(RU),  V(HI),  N(SV_SHIFT), V(LO), FRACTION),
    FORM("mul_sv rv,Vb,>>svshift,Vd", MUL32(0x600, 0xf80), MUL_SV, R(RV),  V(HI),  R(SVSHIFT),  V(LO), FRACTION),
    FORM("mul_sv rv,Vb,>>#s,Vd",      MUL32(0x680, 0xf80), MUL_SV, R(RV),  V(HI),  N(SV_SHIFT), V(LO), FRACTION),
    FORM("mul_sv Va,Vb,>>svshift,Vd", MUL32(0x700, 0xf80), MUL_SV, V(MID), V(HI),  R(SVSHIFT),  V(LO), LATE),
    FORM("mul_sv Va,Vb,>>#s,Vd",      MUL32(0x780, 0xf80), MUL_SV, V(MID), V(HI),  N(SV_SHIFT), V(LO), LATE),
    FORM("mul_p Sa,Vb,>>svshift,Vd",  MUL32(0x800, 0xf80), MUL_SV, S(HI),  P(MID), R(SVSHIFT),  P(LO), LATE),
    FORM("mul_p Sa,Vb,>>#s,Vd",       MUL32(0x880, 0xf80), MUL_SV, S(HI),  P(MID), N(SV_SHIFT), P(LO), LATE),
    FORM("mul_p ru,Vb,>>svshift,Vd",  MUL32(0x900, 0xf80), MUL_SV, R(RU),  P(HI),  R(SVSHIFT),  P(LO), FRACTION),
    FORM("mul_p ru,Vb,>>#s,Vd",       MUL32(0x980, 0xf80), MUL_SV, R(RU),  P(HI),  N(SV_SHIFT), P(LO), FRACTION),
    FORM("mul_p rv,Vb,>>svshift,Vd",  MUL32(0xa00, 0xf80), MUL_SV, R(RV),  P(HI),  R(SVSHIFT),  P(LO), FRACTION),
    FORM("mul_p rv,Vb,>>#s,Vd",       MUL32(0xa80, 0xf80), MUL_SV, R(RV),  P(HI),  N(SV_SHIFT), P(LO), FRACTION),
    FORM("mul_p Va,Vb,>>svshift,Vd",  MUL32(0xb00, 0xf80), MUL_SV, P(MID), P(HI),  R(SVSHIFT),  P(LO), LATE),
    FORM("mul_p Va,Vb,>>#s,Vd",       MUL32(0xb80, 0xf80), MUL_SV, P(MID), P(HI),  N(SV_SHIFT), P(LO), LATE),
    FORM("dotp Sa,Vb,>>svshift,Sd",   MUL32(0xc00, 0xf80), DOTP,   S(HI),  V(MID), R(SVSHIFT),  S(LO), LATE),
    FORM("dotp Sa,Vb,>>#s,Sd",        MUL32(0xc80, 0xf80), DOTP,   S(HI),  V(MID), N(SV_SHIFT), S(LO), LATE),
    FORM("dotp Va,Vb,>>svshift,Sd",   MUL32(0xd00, 0xf80), DOTP,   V(HI),  V(MID), R(SVSHIFT),  S(LO), LATE),
    FORM("dotp Va,Vb,>>#s,Sd",        MUL32(0xd80, 0xf80), DOTP,   V(HI),  V(MID), N(SV_SHIFT), S(LO), LATE),

    /* MEM: moves. */
    FORM("mv_s Sa,Sd",   MEM16(0x5800, 0x7c00), MV_S, S(MID),        NONE, NONE, S(HI), PLAIN),
    FORM("mv_s #a,Sd",   MEM16(0x5c00, 0x7c00), MV_S, N(SIGNED_MID), NONE, NONE, S(HI), PLAIN),
    FORM("mv_s #a,Sd",   MEM32(0x600, 0xf00),   MV_S, N(TWELVE_BITS), NONE, NONE, S(HI), PLAIN),
    FORM("mv_s #a,Sd",   MEM48(0x5c00, 0x7c00), MV_S, N(LONG_MID),   NONE, NONE, S(HI), PLAIN),
    FORM("mv_v Va,Vd",   MEM16(0x6000, 0x7c60), MV_V, V(MID),        NONE, NONE, V(HI), PLAIN),
    FORM("mirror Sa,Sd", MEM32(0x500, 0xf00),   MIRROR, S(MID),      NONE, NONE, S(HI), PLAIN),

    /* MEM: loads. */
    FORM("ld_b (Sb),Sd",  MEM32(0x400, 0xfff), LD_B,  NONE, S(HI),      NONE, S(MID), LATE),
    FORM("ld_b @b,Sd",    MEM32(0x000, 0xf00), LD_B,  NONE, N(BYTE_AT), NONE, S(MID), LATE),
    FORM("ld_b (xy),Sd",  MEM32(0x403, 0xfff), LD_B,  NONE, XY,         NONE, S(MID), LATE),
    FORM("ld_b (uv),Sd",  MEM32(0x402, 0xfff), LD_B,  NONE, UV,         NONE, S(MID), LATE),
    FORM("ld_w (Sb),Sd",  MEM32(0x404, 0xfff), LD_W,  NONE, S(HI),      NONE, S(MID), LATE),
    FORM("ld_w @b,Sd",    MEM32(0x100, 0xf00), LD_W,  NONE, N(WORD_AT), NONE, S(MID), LATE),
    FORM("ld_w (xy),Sd",  MEM32(0x407, 0xfff), LD_W,  NONE, XY,         NONE, S(MID), LATE),
    FORM("ld_w (uv),Sd",  MEM32(0x406, 0xfff), LD_W,  NONE, UV,         NONE, S(MID), LATE),
    FORM("ld_s (Sb),Sd",  MEM16(0x4800, 0x7c00), LD_S, NONE, S(HI),     NONE, S(MID), LATE),
    FORM("ld_s @b,Sd",    MEM16(0x5000, 0x7c00), LD_S, NONE, N(CONTROL), NONE, S(MID), LATE),
    FORM("ld_s @b,Sd",    MEM32(0x200, 0xf00), LD_S,  NONE, N(SCALAR_AT), NONE, S(MID), LATE),
    FORM("ld_s (xy),Sd",  MEM32(0x40b, 0xfff), LD_S,  NONE, XY,         NONE, S(MID), LATE),
    FORM("ld_s (uv),Sd",  MEM32(0x40a, 0xfff), LD_S,  NONE, UV,         NONE, S(MID), LATE),
    FORM("ld_sv (Sb),Vd", MEM32(0x40c, 0xfff), LD_SV, NONE, S(HI),      NONE, V(MID), LATE),
    FORM("ld_sv @b,Vd",   MEM32(0x0000300, 0x0030f00), LD_SV, NONE, N(SMALL_AT), NONE, V(MID), LATE),
    FORM("ld_sv (xy),Vd", MEM32(0x40f, 0xfff), LD_SV, NONE, XY,         NONE, V(MID), LATE),
    FORM("ld_sv (uv),Vd", MEM32(0x40e, 0xfff), LD_SV, NONE, UV,         NONE, V(MID), LATE),
    FORM("ld_v (Sb),Vd",  MEM32(0x410, 0xfff), LD_V,  NONE, S(HI),      NONE, V(MID), LATE),
    FORM("ld_v @b,Vd",    MEM32(0x0010300, 0x0030f00), LD_V, NONE, N(VECTOR_AT), NONE, V(MID), LATE),
    FORM("ld_v (xy),Vd",  MEM32(0x413, 0xfff), LD_V,  NONE, XY,         NONE, V(MID), LATE),
    FORM("ld_v (uv),Vd",  MEM32(0x412, 0xfff), LD_V,  NONE, UV,         NONE, V(MID), LATE),
    FORM("ld_p (Sb),Vd",  MEM32(0x414, 0xfff), LD_P,  NONE, S(HI),      NONE, P(MID), LINEAR_PIXEL),
    FORM("ld_p @b,Vd",    MEM32(0x0020300, 0x0030f00), LD_P, NONE, N(WORD_AT), NONE, P(MID), LINEAR_PIXEL),
    FORM("ld_p (xy),Vd",  MEM32(0x417, 0xfff), LD_P,  NONE, XY,         NONE, P(MID), PIXEL),
    FORM("ld_p (uv),Vd",  MEM32(0x416, 0xfff), LD_P,  NONE, UV,         NONE, P(MID), PIXEL),
    FORM("ld_pz (Sb),Vd", MEM32(0x418, 0xfff), LD_PZ, NONE, S(HI),      NONE, V(MID), LINEAR_PIXEL),
    FORM("ld_pz @b,Vd",   MEM32(0x0030300, 0x0030f00), LD_PZ, NONE, N(WORD_AT), NONE, V(MID), LINEAR_PIXEL),
    FORM("ld_pz (xy),Vd", MEM32(0x41b, 0xfff), LD_PZ, NONE, XY,         NONE, V(MID), PIXEL),
    FORM("ld_pz (uv),Vd", MEM32(0x41a, 0xfff), LD_PZ, NONE, UV,         NONE, V(MID), PIXEL),

    /* MEM: stores. */
    FORM("st_s Sa,(Sb)",  MEM16(0x4c00, 0x7c00), ST_S,  S(MID), S(HI),      NONE, NONE, PLAIN),
    FORM("st_s Sa,@b",    MEM16(0x5400, 0x7c00), ST_S,  S(MID), N(CONTROL), NONE, NONE, PLAIN),
    FORM("st_s Sa,@b",    MEM32(0xa00, 0xf00),   ST_S,  S(MID), N(SCALAR_AT), NONE, NONE, PLAIN),
    FORM("st_s Sa,(xy)",  MEM32(0xc0b, 0xfff),   ST_S,  S(MID), XY,         NONE, NONE, PLAIN),
    FORM("st_s Sa,(uv)",  MEM32(0xc0a, 0xfff),   ST_S,  S(MID), UV,         NONE, NONE, PLAIN),
    FORM("st_s #a,@b",    MEM32(0xe00, 0xe00),   ST_S,  N(STORED), N(STORED_AT), NONE, NONE, PLAIN),
    FORM("st_s #a,@b",    MEM64(0xe00, 0xe00),   ST_S,  N(LONG_STORED), N(LONG_STORED_AT), NONE, NONE, PLAIN),
    FORM("st_sv Va,(Sb)", MEM32(0xc0c, 0xfff),   ST_SV, V(MID), S(HI),      NONE, NONE, PLAIN),
    FORM("st_sv Va,@b",   MEM32(0x0000b00, 0x0030f00), ST_SV, V(MID), N(SMALL_AT), NONE, NONE, PLAIN),
    FORM("st_sv Va,(xy)", MEM32(0xc0f, 0xfff),   ST_SV, V(MID), XY,         NONE, NONE, PLAIN),
    FORM("st_sv Va,(uv)", MEM32(0xc0e, 0xfff),   ST_SV, V(MID), UV,         NONE, NONE, PLAIN),
    FORM("st_v Va,(Sb)",  MEM32(0xc10, 0xfff),   ST_V,  V(MID), S(HI),      NONE, NONE, PLAIN),
    FORM("st_v Va,@b",    MEM32(0x0010b00, 0x0030f00), ST_V, V(MID), N(VECTOR_AT), NONE, NONE, PLAIN),
    FORM("st_v Va,(xy)",  MEM32(0xc13, 0xfff),   ST_V,  V(MID), XY,         NONE, NONE, PLAIN),
    FORM("st_v Va,(uv)",  MEM32(0xc12, 0xfff),   ST_V,  V(MID), UV,         NONE, NONE, PLAIN),
    FORM("st_p Va,(Sb)",  MEM32(0xc14, 0xfff),   ST_P,  P(MID), S(HI),      NONE, NONE, READS(LINPIXCTL)),
    FORM("st_p Va,@b",    MEM32(0x0020b00, 0x0030f00), ST_P, P(MID), N(WORD_AT), NONE, NONE, READS(LINPIXCTL)),
    FORM("st_p Va,(xy)",  MEM32(0xc17, 0xfff),   ST_P,  P(MID), XY,         NONE, NONE, PLAIN),
    FORM("st_p Va,(uv)",  MEM32(0xc16, 0xfff),   ST_P,  P(MID), UV,         NONE, NONE, PLAIN),
    FORM("st_pz Va,(Sb)", MEM32(0xc18, 0xfff),   ST_PZ, V(MID), S(HI),      NONE, NONE, READS(LINPIXCTL)),
    FORM("st_pz Va,@b",   MEM32(0x0030b00, 0x0030f00), ST_PZ, V(MID), N(WORD_AT), NONE, NONE, READS(LINPIXCTL)),
    FORM("st_pz Va,(xy)", MEM32(0xc1b, 0xfff),   ST_PZ, V(MID), XY,         NONE, NONE, PLAIN),
    FORM("st_pz Va,(uv)", MEM32(0xc1a, 0xfff),   ST_PZ, V(MID), UV,         NONE, NONE, PLAIN),

    /* MEM: the stack. */
    FORM("push Va",            MEM16(0x6020, 0x7f60), PUSH,     V(MID), NONE,    NONE, NONE,   PUSHES(0, 0)),
    FORM("push Va,rz",         MEM16(0x6120, 0x7f60), PUSH_RZ,  P(MID), NONE,    NONE, NONE,   PUSHES(RZ_BIT, 0)),
    FORM("push Sa,cc,rzi1,rz", MEM16(0x6220, 0x7f60), PUSH_RZI, S(MID), R(RZI1), NONE, NONE,   PUSHES(RZ_BIT, CC)),
    FORM("push Sa,cc,rzi2,rz", MEM16(0x6320, 0x7f60), PUSH_RZI, S(MID), R(RZI2), NONE, NONE,   PUSHES(RZ_BIT, CC)),
    FORM("pop Vd",             MEM16(0x6040, 0x7f60), POP,      NONE,   NONE,    NONE, V(MID), POPS(0, 0)),
    FORM("pop Vd,rz",          MEM16(0x6140, 0x7f60), POP_RZ,   NONE,   NONE,    NONE, P(MID), POPS(RZ_BIT, 0)),
    FORM("pop Sd,cc,rzi1,rz",  MEM16(0x6240, 0x7f60), POP_RZI,  NONE,   R(RZI1), NONE, S(MID), POPS(RZ_BIT, CC)),
    FORM("pop Sd,cc,rzi2,rz",  MEM16(0x6340, 0x7f60), POP_RZI,  NONE,   R(RZI2), NONE, S(MID), POPS(RZ_BIT, CC)),

    /* ECU. */
    FORM("halt",              ECU16(0x7001, 0x7c1f), HALT, NONE,         NONE, NONE, NONE, PLAIN),
    FORM("bra @a",            ECU16(0x6c00, 0x7c00), BRA, N(OFFSET_11),  NONE, NONE, NONE, PLAIN),
    FORM("bra CC,@a",         ECU16(0x6800, 0x7c00), BRA, N(OFFSET_8),   NONE, NONE, NONE, IF(COMMON)),
    FORM("bra CC,@a",         ECU32(0x000, 0xe00),   BRA, N(OFFSET_15),  NONE, NONE, NONE, IF(ANY)),
    FORM("bra CC,@a,nop",     ECU32(0x800, 0xe00),   BRA, N(OFFSET_15),  NONE, NONE, NONE, IF(ANY), DEAD),
    FORM("bra CC,@a",         FAR_BRANCH(0),         BRA, N(OFFSET_32),  NONE, NONE, NONE, IF(FAR)),
    FORM("bra CC,@a,nop",     FAR_BRANCH(1),         BRA, N(OFFSET_32),  NONE, NONE, NONE, IF(FAR), DEAD),
    FORM("jmp CC,(Sa)",       ECU32(0x680, 0xf80),   JMP, S(MID),        NONE, NONE, NONE, IF(ANY), PORT),
    FORM("jmp CC,(Sa),nop",   ECU32(0xe80, 0xf80),   JMP, S(MID),        NONE, NONE, NONE, IF(ANY), DEAD, PORT),
    FORM("jmp CC,@a",         ECU32(0x200, 0xe00),   JMP, N(NEAR_TARGET), NONE, NONE, NONE, IF(ANY)),
    FORM("jmp CC,@a,nop",     ECU32(0xa00, 0xe00),   JMP, N(NEAR_TARGET), NONE, NONE, NONE, IF(ANY), DEAD),
    FORM("jmp CC,@a",         ECU64(0x200, 0xe00),   JMP, N(FAR_TARGET), NONE, NONE, NONE, IF(ANY)),
    FORM("jmp CC,@a,nop",     ECU64(0xa00, 0xe00),   JMP, N(FAR_TARGET), NONE, NONE, NONE, IF(ANY), DEAD),
    FORM("jsr CC,(Sa)",       ECU32(0x700, 0xf80),   JSR, S(MID),        NONE, NONE, R(RZ), IF(ANY), PORT),
    FORM("jsr CC,(Sa),nop",   ECU32(0xf00, 0xf80),   JSR, S(MID),        NONE, NONE, R(RZ), IF(ANY), DEAD, PORT),
    FORM("jsr CC,@a",         ECU32(0x400, 0xe00),   JSR, N(NEAR_TARGET), NONE, NONE, R(RZ), IF(ANY)),
    FORM("jsr CC,@a,nop",     ECU32(0xc00, 0xe00),   JSR, N(NEAR_TARGET), NONE, NONE, R(RZ), IF(ANY), DEAD),
    FORM("jsr CC,@a",         ECU64(0x400, 0xe00),   JSR, N(FAR_TARGET), NONE, NONE, R(RZ), IF(ANY)),
    FORM("jsr CC,@a,nop",     ECU64(0xc00, 0xe00),   JSR, N(FAR_TARGET), NONE, NONE, R(RZ), IF(ANY), DEAD),
    FORM("rts CC",            ECU16(0x7010, 0x7c17), RTS, R(RZ),         NONE, NONE, NONE, IF(ANY)),
    FORM("rts CC,nop",        ECU16(0x7011, 0x7c17), RTS, R(RZ),         NONE, NONE, NONE, IF(ANY), DEAD),
    FORM("rti CC,(rzi1)",     ECU16(0x7012, 0x7c17), RTI, R(RZI1),       NONE, NONE, NONE, IF(ANY)),
    FORM("rti CC,(rzi1),nop", ECU16(0x7013, 0x7c17), RTI, R(RZI1),       NONE, NONE, NONE, IF(ANY), DEAD),
    FORM("rti CC,(rzi2)",     ECU16(0x7014, 0x7c17), RTI, R(RZI2),       NONE, NONE, NONE, IF(ANY)),
    FORM("rti CC,(rzi2),nop", ECU16(0x7015, 0x7c17), RTI, R(RZI2),       NONE, NONE, NONE, IF(ANY), DEAD),
};
// clang-format on

const uint16_t isa_form_count = sizeof isa_forms / sizeof isa_forms[0];
