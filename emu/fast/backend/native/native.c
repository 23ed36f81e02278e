/* The code that blocks share, a block's outline, and where each goes in code memory. */
#include "emu/fast/backend/backend.h"

#include "emu/fast/backend/native/lowering.h"
#include "emu/fast/backend/native/memory.h"
#include "emu/fast/runtime/assist.h"

#include <stdlib.h>

enum {
    CODE_ALIGNMENT = 32,
    MOST_BLOCK_BYTES = 8 * IR_POOL_WORDS + CODE_ALIGNMENT + MOST_CODE_BYTES,
    MOST_CHECKS = 2 + BLOCK_MOST_MODES + BLOCK_HEAD_LINES,
};

struct fast_native {
    code_memory memory;
    uint32_t shared_bytes, used;
    generator out;
};

/* Shared code */

static void store_run(generator *out)
{
    host_move(out, IN_FRAME(position), POSITION);
    host_move(out, IN_FRAME(kept), KEPT);
}

/* uint32_t enter(fast_frame *frame, const void *code, uint32_t pc) */
static void write_enter_and_leave(generator *out)
{
    operand core = operand_wide(HOST.core);
    out->shared.enter = out->length;
    operand code = host_enter(out);
    host_move(out, core, IN_FRAME(core));
    if (HOST.data_ram != HOST.core)
        host_compute(out, ISA_ADD, operand_wide(HOST.data_ram), core, operand_number(offsetof(mpe_core, dtram)));
    if (HOST.core_bias)
        host_compute(out, ISA_ADD, core, core, operand_number(HOST.core_bias));
    host_move(out, POSITION, IN_FRAME(position));
    host_move(out, KEPT, IN_FRAME(kept));
    host_jump(out, code);

    out->shared.refusal = out->length;
    host_move(out, IN_FRAME(next_pc), SCRATCH_A);
    host_move(out, SCRATCH_A, operand_number(0));
    out->shared.leave = out->length;
    store_run(out);
    host_leave(out);
}

static void write_calls(generator *out)
{
    const uintptr_t functions[CALLED_FUNCTIONS] = {
        [CALLED_LOCATE] = (uintptr_t)assist_locate,
        [CALLED_SET_MASKS] = (uintptr_t)assist_set_masks,
    };
    uint32_t table = (out->length + 7) & -8U;
    memcpy(out->bytes + table, functions, sizeof functions);
    out->length = table + sizeof functions;
    for (unsigned function = 0; function < CALLED_FUNCTIONS; function++) {
        for (unsigned keeps_vectors = 0; keeps_vectors < 2; keeps_vectors++) {
            out->shared.calls[function][keeps_vectors] = out->length;
            store_run(out);
            host_call_function(out, operand_constant(8, (int32_t)(table + 8 * function)), keeps_vectors);
            host_move(out, POSITION, IN_FRAME(position));
            host_return(out);
        }
    }
}

/* Blocks */

/* As frame_has_time_for and frame_suits. Returns the number of leaps, which keep the wanted address for the refusal. */
static unsigned write_checks(generator *out, const fast_block *block, uint32_t *leaps)
{
    unsigned count = 0;
    leaps[count++] = host_leap_if(out, ISA_UNEQUAL, SCRATCH_A, operand_number(block_pc(block)));
    host_compute(out, ISA_ADD, SCRATCH_B, POSITION, operand_number(block->longest));
    leaps[count++] = host_leap_if(out, HOST_ABOVE, SCRATCH_B, IN_FRAME(limit));
    for (const block_mode *mode = block->modes; mode < block->modes + block->mode_count; mode++) {
        host_compute(out, ISA_XOR, SCRATCH_B, guest_register(mode->reg), operand_number(mode->value));
        leaps[count++] = host_leap_if(out, HOST_ANY_BITS, SCRATCH_B, operand_number(mode->bits));
    }
    for (const block_line *line = block->lines; line < block->lines + block->line_count; line++) {
        operand key = operand_beyond(IN_FRAME(line_keys[0]), 4 * line->slot);
        leaps[count++] = host_leap_if(out, ISA_UNEQUAL, key, operand_number(line->key));
    }
    return count;
}

static void put_off_region(generator *out, const ir_node *node)
{
    uint32_t leap = host_leap_on(out, node);
    out->has_failed |= out->region_count == MOST_SIDE_REGIONS;
    out->regions[out->region_count++ % MOST_SIDE_REGIONS] = (side_region){leap, out->at, out->places};
    out->at = (ir_ref)node->k;
}

static void write_path(generator *out, ir_ref first, ir_ref end, const value_places *places)
{
    values_begin(out, first, end, places);
    for (out->at = first; out->at < end && !out->has_failed; out->at++) {
        const ir_node *node = &out->program->nodes[out->at];
        out->pinned = 0;
        if (node->operation == IR_IF)
            put_off_region(out, node);
        else
            effects_generate(out, node);
    }
}

static void write_block(generator *out, const fast_block *block)
{
    out->program = &block->program;
    out->length = out->region_count = out->detour_count = 0;
    out->has_failed = false;
    uint32_t refusals[MOST_CHECKS];
    unsigned checks = write_checks(out, block, refusals);
    out->loop = out->length;
    write_path(out, 1, (ir_ref)block->program.count, &(value_places){0});
    while (checks--) /* a leap may not reach as far as the shared code */
        generator_land(out, refusals[checks]);
    host_jump(out, generator_shared(out, out->shared.refusal));
    for (uint32_t i = 0; i < out->region_count && !out->has_failed; i++) {
        const side_region *region = &out->regions[i];
        generator_land(out, region->leap);
        write_path(out, (ir_ref)(region->opening + 1), (ir_ref)block->program.nodes[region->opening].k,
                   &region->places);
    }
    for (uint32_t i = 0; i < out->detour_count && !out->has_failed; i++)
        effects_write_detour(out, &out->detours[i]);
}

/* Puts the generator's bytes at its origin, and the pool before them. */
static bool publish(fast_native *native, const void *pool, uint32_t pool_bytes)
{
    const generator *out = &native->out;
    uint32_t first = out->origin - pool_bytes;
    native->used = out->origin + out->length;
    if (!code_memory_open(&native->memory, first, native->used))
        return false;
    memcpy(native->memory.bytes + first, pool, pool_bytes);
    memcpy(native->memory.bytes + out->origin, out->bytes, out->length);
    return code_memory_seal(&native->memory, first, native->used);
}

static bool prepare(fast_native *native)
{
    generator *out = &native->out;
    out->workspace = HOST.workspace_bytes ? calloc(1, HOST.workspace_bytes) : NULL;
    if ((HOST.workspace_bytes && !out->workspace) || !code_memory_reserve(&native->memory))
        return false;
    host_write_tables(out);
    write_enter_and_leave(out);
    write_calls(out);
    native->shared_bytes = out->length;
    return !out->has_failed && publish(native, "", 0);
}

fast_native *native_create(void)
{
    fast_native *native = host_has_the_instructions() ? calloc(1, sizeof *native) : NULL;
    if (native && prepare(native))
        return native;
    native_destroy(native);
    return NULL;
}

void native_destroy(fast_native *native)
{
    if (!native)
        return;
    code_memory_release(&native->memory);
    free(native->out.workspace);
    free(native);
}

void native_clear(fast_native *native)
{
    native->used = native->shared_bytes;
}

bool native_is_full(const fast_native *native)
{
    return native->used > CODE_MEMORY_BYTES - MOST_BLOCK_BYTES;
}

const void *native_refusal(const fast_native *native)
{
    return native->memory.bytes + native->out.shared.refusal;
}

const void *native_compile(fast_native *native, const fast_block *block)
{
    generator *out = &native->out;
    uint32_t pool_bytes = block->program.pool_words * (uint32_t)sizeof *block->program.pool;
    out->origin = (native->used + pool_bytes + CODE_ALIGNMENT - 1) & -(uint32_t)CODE_ALIGNMENT;
    write_block(out, block);
    if (out->has_failed)
        return native_refusal(native);
    return publish(native, block->program.pool, pool_bytes) ? native->memory.bytes + out->origin : NULL;
}

/* The sanitiser for function types would look for a signature before the code. */
__attribute__((no_sanitize("undefined"))) uint32_t native_run(const fast_native *native, fast_frame *frame,
                                                              const fast_block *block)
{
    uint32_t (*enter)(fast_frame *, const void *, uint32_t);
    const uint8_t *address = native->memory.bytes + native->out.shared.enter;
    memcpy((void *)&enter, (const void *)&address, sizeof enter);
    return enter(frame, block->code, block_pc(block));
}
