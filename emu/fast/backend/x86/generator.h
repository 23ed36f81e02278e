/*
 * The x86-64 generator's working state, for its own files.
 *
 * rbx points into the core and rbp at the frame; r15 is the position and r14 the bytes kept. rax, rcx and xmm15 are
 * scratch, and eax brings a block the address that was wanted. The other registers hold values, within one block.
 */
#ifndef EMU_FAST_BACKEND_X86_GENERATOR_H
#define EMU_FAST_BACKEND_X86_GENERATOR_H

#include "emu/fast/backend/x86/encoder.h"
#include "emu/fast/runtime/frame.h"

enum { CORE_BIAS = 128 }; /* so that a byte can reach every register */
enum { POSITION = R15, KEPT = R14, SCRATCH_VECTOR = 15 };

/* The places that can hold a value: general registers, vector registers, the guest's registers, and the frame. */
enum {
    PLACE_VECTORS = X86_REGISTERS,
    PLACE_GUEST = PLACE_VECTORS + X86_REGISTERS,
    PLACE_SPILLS = PLACE_GUEST + ISA_ENGINE_REGISTERS,
    PLACES = 256,
};

enum { MOST_SIDE_REGIONS = 512, MOST_DETOURS = 256 };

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

typedef enum { SHUFFLE_WORDS, SHUFFLE_FROM_WORDS, SHUFFLE_TO_WORDS, SHUFFLE_FROM_BYTES, SHUFFLES } lane_shuffle;

/* Code and constants that all blocks share, as offsets in code memory. */
typedef struct {
    uint32_t shuffles, enter, leave, refusal;
    uint32_t locate[2], set_masks[2]; /* by whether vector registers have to be kept */
} shared_code;

typedef struct {
    x86_encoder encoder;
    shared_code shared;
    uint32_t origin; /* of the encoder's first byte in code memory; the block's pool lies just before it */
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
} generator;

#define EMIT(mnemonic, ...) X86_EMIT(&out->encoder, ZYDIS_MNEMONIC_##mnemonic, __VA_ARGS__)
#define IN_FRAME(field) \
    x86_memory(sizeof(__typeof__(((fast_frame *)0)->field)), RBP, (int32_t)offsetof(fast_frame, field))
#define IN_CORE(field) x86_memory(sizeof((mpe_core *)0)->field, RBX, (int32_t)offsetof(mpe_core, field) - CORE_BIAS)
#define EAX x86_long(RAX)
#define ECX x86_long(RCX)

static inline x86_operand shared_target(const generator *out, uint32_t offset)
{
    return x86_code((int32_t)offset - (int32_t)out->origin);
}

static inline x86_operand pool_constant(const generator *out, uint32_t word, unsigned bytes)
{
    return (x86_operand){X86_CONSTANT, (uint8_t)bytes, 0, 0, 8 * ((int32_t)word - (int32_t)out->program->pool_words)};
}

static inline x86_operand guest_register(uint32_t reg)
{
    return x86_beyond(IN_CORE(r[0]), 4 * reg);
}

/* values.c */

/* For the nodes from `first` up to `end`, which begin with these places. */
void values_begin(generator *out, ir_ref first, ir_ref end, const value_places *places);

/* Wherever it is: in a register, in memory, or a number. */
x86_operand values_anywhere(generator *out, ir_ref value);
x86_operand values_not_number(generator *out, ir_ref value);
x86_operand values_not_memory(generator *out, ir_ref value);
x86_operand values_in_register(generator *out, ir_ref value);

/* A register for this node's value, apart from those of the operands that have been asked for. */
x86_operand values_result(generator *out);

/* The same, or the register of an operand that ends here. It may be written only once that has been read. */
x86_operand values_result_over(generator *out, ir_ref operand);

/* The same, holding the operand. */
x86_operand values_result_from(generator *out, ir_ref operand);

bool values_have_live_vectors(const generator *out);

/* A guest's register is about to be written, with `value` or with something unknown if that is 0. */
void values_overwrite(generator *out, uint32_t reg, ir_ref value);
void values_found_in(generator *out, uint32_t reg, ir_ref value);

/* scalars.c, lanes.c and effects.c: each writes the code of some operations. */

/* Compares a node's a and b. Returns the one of `by_comparison` that goes with its n. */
ZydisMnemonic scalars_compare(generator *out, const ir_node *node, unsigned comparison,
                              const ZydisMnemonic *by_comparison);
void scalars_generate(generator *out, const ir_node *node);
void lanes_generate(generator *out, const ir_node *node);
void lanes_write_shuffles(generator *out);
void effects_generate(generator *out, const ir_node *node);
void effects_write_detour(generator *out, const locate_detour *detour);

/* The `bytes` at a node's offset in data RAM. */
x86_operand effects_data_ram(generator *out, ir_ref offset, uint32_t beyond, unsigned bytes);

/* The frame's entry for the address in eax, at the offset of a field. It takes rcx. */
x86_operand effects_find_entry(generator *out);

#endif
