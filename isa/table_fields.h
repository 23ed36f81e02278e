/* Where operands lie in an instruction's bits. Only table.c includes this. */
#ifndef ISA_TABLE_FIELDS_H
#define ISA_TABLE_FIELDS_H

#include "isa/names.h"
#include "isa/table.h"

/* Most operands are in one of three 5-bit places: two in the first word, and one in the second. */
enum { HI_AT = 21, MID_AT = 16, LO_AT = 0, PREFIX_AT = ISA_PREFIX_AT };

static const isa_field HI = {.slices = {{HI_AT, 5, 0}}};
static const isa_field MID = {.slices = {{MID_AT, 5, 0}}};
static const isa_field LO = {.slices = {{LO_AT, 5, 0}}};

/* Registers. */
static const isa_field VECTOR_HI = {.slices = {{HI_AT + 2, 3, 2}}};
static const isa_field VECTOR_MID = {.slices = {{MID_AT + 2, 3, 2}}};
static const isa_field VECTOR_LO = {.slices = {{LO_AT + 2, 3, 2}}};
static const isa_field EVEN_LO = {.slices = {{LO_AT + 1, 4, 1}}};
static const isa_field INDEX_NUMBER = {.slices = {{MID_AT + 3, 2, 0}}};

/* The index number's upper bit, twice over, is the distance from xyrange to the range register. */
static const isa_field INDEX_RANGE = {.slices = {{MID_AT + 4, 1, 1}, {MID_AT + 4, 1, 0}}};
_Static_assert(ISA_UVRANGE - ISA_XYRANGE == 3, "INDEX_RANGE relies on it");

/* Immediates. */
static const isa_field SIGNED_HI = {.slices = {{HI_AT, 5, 0}}, .coding = ISA_SIGNED};
static const isa_field SIGNED_MID = {.slices = {{MID_AT, 5, 0}}, .coding = ISA_SIGNED};
static const isa_field SIGNED_LO = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_SIGNED};
static const isa_field LONG_HI = {.slices = {{PREFIX_AT, 27, 5}, {HI_AT, 5, 0}}};
static const isa_field LONG_MID = {.slices = {{PREFIX_AT, 27, 5}, {MID_AT, 5, 0}}};
static const isa_field LONG_LO = {.slices = {{PREFIX_AT, 27, 5}, {LO_AT, 5, 0}}};
static const isa_field TEN_BITS = {.slices = {{LO_AT, 5, 5}, {HI_AT, 5, 0}}};
static const isa_field TWELVE_BITS = {.slices = {{LO_AT, 7, 5}, {MID_AT, 5, 0}}, .coding = ISA_SIGNED};
static const isa_field STORED = {.slices = {{LO_AT, 5, 5}, {MID_AT, 5, 0}}};
static const isa_field LONG_STORED = {.slices = {{PREFIX_AT + 5, 22, 10}, {LO_AT, 5, 5}, {MID_AT, 5, 0}}};
static const isa_field WHOLE_STEP = {.slices = {{HI_AT, 5, 16}}, .coding = ISA_SIGNED};
static const isa_field LONG_STEP = {.slices = {{PREFIX_AT + 16, 11, 21}, {HI_AT, 5, 16}, {PREFIX_AT, 16, 0}}};
static const isa_field WIDTH = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_LESS_ONE};

/* Shifts. */
static const isa_field LEFT_SHIFT = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_NOT_POSITIVE};
static const isa_field NEGATED_MID = {.slices = {{MID_AT, 5, 0}}, .coding = ISA_NEGATED};
static const isa_field NEGATED_LO = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_NEGATED};
static const isa_field ROTATION = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_SIGNED, .notation = ISA_ROTATION};
static const isa_field BIT = {.slices = {{LO_AT, 5, 0}}, .coding = ISA_SIGNED, .notation = ISA_BIT_NUMBER};
static const isa_field MUL_SHIFT = {.slices = {{LO_AT, 7, 0}}, .coding = ISA_SIGNED};
static const isa_field SV_SHIFT = {.slices = {{5, 2, 0}}, .notation = ISA_VECTOR_SHIFT};

/* Data addresses. Most are one of three bases and an 11-bit count of units of 1 << scale bytes. */
#define LOCAL(scale)                                                                                      \
    {                                                                                                     \
        .slices = {{6, 2, 20}, {LO_AT, 6, (scale) + 5}, {HI_AT, 5, (scale)}}, .coding = ISA_LOCAL_ADDRESS \
    }
static const isa_field BYTE_AT = LOCAL(0);
static const isa_field WORD_AT = LOCAL(1);
static const isa_field SCALAR_AT = LOCAL(2);
static const isa_field SMALL_AT = LOCAL(3);
static const isa_field VECTOR_AT = LOCAL(4);
static const isa_field CONTROL = {.slices = {{HI_AT, 5, 4}}, .base = ISA_CONTROL_BASE};
static const isa_field STORED_AT = {.slices = {{5, 4, 9}, {HI_AT, 5, 4}}, .base = ISA_CONTROL_BASE};
static const isa_field LONG_STORED_AT = {
    .slices = {{PREFIX_AT + 3, 2, 20}, {PREFIX_AT + 2, 1, 13}, {5, 4, 9}, {HI_AT, 5, 4}, {PREFIX_AT, 2, 2}},
    .coding = ISA_LOCAL_ADDRESS};

/* Code addresses. */
#define BRANCH_OFFSET .coding = ISA_SIGNED, .notation = ISA_RELATIVE
static const isa_field OFFSET_8 = {.slices = {{MID_AT, 7, 1}}, BRANCH_OFFSET};
static const isa_field OFFSET_11 = {.slices = {{MID_AT, 10, 1}}, BRANCH_OFFSET};
static const isa_field OFFSET_15 = {.slices = {{LO_AT, 9, 6}, {MID_AT, 5, 1}}, BRANCH_OFFSET};
static const isa_field OFFSET_32 = {.slices = {{PREFIX_AT + 3, 24, 8}, {MID_AT, 7, 1}}, BRANCH_OFFSET};
static const isa_field NEAR_TARGET = {.slices = {{8, 1, 20}, {LO_AT, 8, 6}, {MID_AT, 5, 1}}, .base = ISA_IROM_BASE};
static const isa_field FAR_TARGET = {.slices = {{PREFIX_AT + 9, 18, 14}, {LO_AT, 8, 6}, {MID_AT, 5, 1}},
                                     .coding = ISA_FAR_TARGET};

/* Conditions. The eight of the 16-bit bra are those whose low two bits are zero. */
static const isa_field ANY_CONDITION = {.slices = {{HI_AT, 5, 0}}, .coding = ISA_CONDITION};
static const isa_field COMMON_CONDITION = {.slices = {{HI_AT + 2, 3, 2}}, .coding = ISA_CONDITION};
static const isa_field FAR_CONDITION = {.slices = {{HI_AT + 2, 3, 2}, {PREFIX_AT, 2, 0}}, .coding = ISA_CONDITION};

#endif
