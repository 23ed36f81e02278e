/* Brings the operations that know of the core and the frame down to those of host.h. */
#ifndef EMU_FAST_BACKEND_NATIVE_LOWERING_H
#define EMU_FAST_BACKEND_NATIVE_LOWERING_H

#include "emu/fast/backend/native/generator.h"
#include "emu/fast/runtime/frame.h"

#define SCRATCH_A operand_word(HOST.scratch[0])
#define SCRATCH_B operand_word(HOST.scratch[1])
#define WIDE_A operand_wide(HOST.scratch[0])
#define WIDE_B operand_wide(HOST.scratch[1])
#define POSITION operand_word(HOST.position)
#define KEPT operand_word(HOST.kept)

#define IN_FRAME(field) \
    operand_memory(sizeof(__typeof__(((fast_frame *)0)->field)), HOST.frame, (int32_t)offsetof(fast_frame, field))
#define IN_CORE(field) \
    operand_memory(sizeof((mpe_core *)0)->field, HOST.core, (int32_t)offsetof(mpe_core, field) - HOST.core_bias)

static inline operand frame_word(uint32_t offset)
{
    return operand_memory(4, HOST.frame, (int32_t)offset);
}

static inline operand guest_register(uint32_t reg)
{
    return operand_beyond(IN_CORE(r[0]), 4 * reg);
}

static inline operand pool_constant(const generator *out, uint32_t word, unsigned bytes)
{
    return operand_constant(bytes, 8 * ((int32_t)word - (int32_t)out->program->pool_words));
}

/* effects.c writes the code of any node but an IF, and passes primitives on to the host. */
void effects_generate(generator *out, const ir_node *node);
void effects_write_detour(generator *out, const locate_detour *detour);

#endif
