/*
 * The code generator's working state, for its own files and the host's.
 *
 * Some registers point at the core and the frame, and hold the position and the bytes kept. Two are scratch, of which
 * the first brings a block the address that was wanted. The others hold values, within one block.
 */
#ifndef EMU_FAST_BACKEND_NATIVE_GENERATOR_H
#define EMU_FAST_BACKEND_NATIVE_GENERATOR_H

#include "emu/fast/backend/native/host.h"

/* The places that can hold a value: general registers, vector registers, the guest's registers, and the frame. */
enum {
    PLACE_VECTORS = HOST_VALUE_REGISTERS,
    PLACE_GUEST = PLACE_VECTORS + HOST_VALUE_REGISTERS,
    PLACE_SPILLS = PLACE_GUEST + ISA_ENGINE_REGISTERS,
    PLACES = 256,
};

enum { MOST_CODE_BYTES = 128 << 10, MOST_SIDE_REGIONS = 512, MOST_DETOURS = 256 };

typedef struct {
    ir_ref holder[PLACES];
    uint16_t spills; /* the places in the frame that have been used */
} value_places;

/* These two are written after the main path, to keep it dense. */
typedef struct {
    uint32_t leap;
    ir_ref opening;
    value_places places;
} side_region;

typedef struct {
    uint32_t leaps[2], back;
    uint8_t address, result;
    bool has_vectors;
    uint32_t request;
} locate_detour;

/* The C functions that blocks call. native.c lists them. */
typedef enum { CALLED_LOCATE, CALLED_SET_MASKS, CALLED_FUNCTIONS } called_function;

/* Code that all blocks share, as offsets in code memory. */
typedef struct {
    uint32_t enter, leave, refusal;
    uint32_t calls[CALLED_FUNCTIONS][2]; /* by whether vector registers have to be kept */
} shared_code;

struct generator {
    uint32_t length;
    bool has_failed;
    void *workspace; /* the host's */
    shared_code shared;
    uint32_t origin; /* of the first byte in code memory; the block's pool lies just before it */
    uint32_t loop;
    const ir_program *program;

    ir_ref at;
    uint32_t pinned; /* a bit for each register that this node is using */
    value_places places;
    ir_ref last_use[IR_MOST_NODES];
    uint8_t in_register[IR_MOST_NODES], in_memory[IR_MOST_NODES]; /* true only if that place's holder agrees */

    uint32_t region_count, detour_count;
    side_region regions[MOST_SIDE_REGIONS];
    locate_detour detours[MOST_DETOURS];
    uint8_t bytes[MOST_CODE_BYTES];
};

static inline operand generator_scratch_vector(void)
{
    return operand_vector(HOST.first_vector + HOST_VALUE_REGISTERS - 1U);
}

static inline operand generator_shared(const generator *out, uint32_t offset)
{
    return operand_target((int32_t)offset - (int32_t)out->origin);
}

static inline void generator_land(generator *out, uint32_t leap)
{
    host_aim(out, leap, out->length);
}

/* values.c */

/* For the nodes from `first` up to `end`, which begin with these places. */
void values_begin(generator *out, ir_ref first, ir_ref end, const value_places *places);

/* Wherever it is: in a register, in memory, or a number. */
operand values_anywhere(generator *out, ir_ref value);
operand values_not_number(generator *out, ir_ref value);
operand values_not_memory(generator *out, ir_ref value);
operand values_in_register(generator *out, ir_ref value);

/* A register for this node's value, apart from those of the operands that have been asked for. */
operand values_result(generator *out);

/* The same, or the register of an operand that ends here. It may be written only once that has been read. */
operand values_result_over(generator *out, ir_ref source);

/* The same, holding the operand. */
operand values_result_from(generator *out, ir_ref source);

bool values_have_live_vectors(const generator *out);

/* A guest's register is about to be written, with `value` or with something unknown if that is 0. */
void values_overwrite(generator *out, uint32_t reg, ir_ref value);
void values_found_in(generator *out, uint32_t reg, ir_ref value);

#endif
