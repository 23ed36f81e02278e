/* Code memory, which is never writable and executable at once; the code that blocks share; and a block's outline. */
#include "emu/fast/backend/backend.h"

#include "emu/fast/backend/x86/generator.h"
#include "emu/fast/runtime/assist.h"

#include <cpuid.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    CODE_BYTES = 24 << 20,
    PAGE_BYTES = 4096,
    CODE_ALIGNMENT = 32,
    MOST_BLOCK_BYTES = X86_MOST_BYTES + 2 * PAGE_BYTES
};

struct fast_native {
    uint8_t *memory;
    uint32_t shared_bytes, used;
    generator out;
};

static const uint8_t KEPT_BY_CALLS[] = {RBX, RBP, R12, R13, R14, R15};
static const uint8_t LOST_IN_CALLS[] = {RDX, RSI, RDI, R8, R9, R10, R11};

/* Shared code */

static void store_run(generator *out)
{
    EMIT(MOV, IN_FRAME(position), x86_long(POSITION));
    EMIT(MOV, IN_FRAME(kept), x86_long(KEPT));
}

/* uint32_t enter(fast_frame *frame, const void *code, uint32_t pc) */
static void write_enter_and_leave(generator *out)
{
    out->shared.enter = out->encoder.length;
    for (unsigned i = 0; i < sizeof KEPT_BY_CALLS; i++)
        EMIT(PUSH, x86_quad(KEPT_BY_CALLS[i]));
    EMIT(MOV, x86_quad(RBP), x86_quad(RDI));
    EMIT(MOV, x86_quad(RBX), IN_FRAME(core));
    EMIT(ADD, x86_quad(RBX), x86_number(CORE_BIAS));
    EMIT(MOV, x86_long(POSITION), IN_FRAME(position));
    EMIT(MOV, x86_long(KEPT), IN_FRAME(kept));
    EMIT(MOV, EAX, x86_long(RDX));
    EMIT(JMP, x86_quad(RSI));

    out->shared.refusal = out->encoder.length;
    EMIT(MOV, IN_FRAME(next_pc), EAX);
    EMIT(XOR, EAX, EAX);
    out->shared.leave = out->encoder.length;
    store_run(out);
    for (unsigned i = sizeof KEPT_BY_CALLS; i--;)
        EMIT(POP, x86_quad(KEPT_BY_CALLS[i]));
    EMIT(RET, {0});
}

/* Calls function(frame, eax, ecx), and keeps the values in general registers and so many vectors. The stack is aligned
 * here, as blocks leave it 8 short. */
static uint32_t write_assist(generator *out, uintptr_t function, unsigned vectors)
{
    enum { VECTORS_AT = 8 * (sizeof LOST_IN_CALLS + 1), ROOM = VECTORS_AT + 16 * SCRATCH_VECTOR };
    int32_t pointer = (int32_t)out->encoder.length;
    memcpy(out->encoder.bytes + pointer, &function, sizeof function);
    uint32_t start = out->encoder.length += sizeof function;
    EMIT(SUB, x86_quad(RSP), x86_number(ROOM));
    for (int i = 0; i < (int)sizeof LOST_IN_CALLS; i++)
        EMIT(MOV, x86_memory(8, RSP, 8 * i), x86_quad(LOST_IN_CALLS[i]));
    for (unsigned i = 0; i < vectors; i++)
        EMIT(VMOVDQU, x86_beyond(x86_memory(16, RSP, VECTORS_AT), 16 * i), x86_vector(i));
    store_run(out);
    EMIT(MOV, x86_quad(RDI), x86_quad(RBP));
    EMIT(MOV, x86_long(RSI), EAX);
    EMIT(MOV, x86_long(RDX), ECX);
    EMIT(CALL, (x86_operand){X86_CONSTANT, 8, 0, 0, pointer});
    EMIT(MOV, x86_long(POSITION), IN_FRAME(position));
    for (int i = 0; i < (int)sizeof LOST_IN_CALLS; i++)
        EMIT(MOV, x86_quad(LOST_IN_CALLS[i]), x86_memory(8, RSP, 8 * i));
    for (unsigned i = 0; i < vectors; i++)
        EMIT(VMOVDQU, x86_vector(i), x86_beyond(x86_memory(16, RSP, VECTORS_AT), 16 * i));
    EMIT(ADD, x86_quad(RSP), x86_number(ROOM));
    EMIT(RET, {0});
    return start;
}

/* Blocks */

/* Each check goes to the refusal with the wanted address still in eax. */
static void write_checks(generator *out, const fast_block *block)
{
    x86_operand refusal = shared_target(out, out->shared.refusal);
    EMIT(CMP, EAX, x86_number(block_pc(block)));
    EMIT(JNZ, refusal);
    EMIT(LEA, ECX, x86_memory(8, POSITION, (int32_t)block->longest));
    EMIT(CMP, ECX, IN_FRAME(limit));
    EMIT(JNBE, refusal);
    for (const block_mode *mode = block->modes; mode < block->modes + block->mode_count; mode++) {
        EMIT(MOV, ECX, guest_register(mode->reg));
        EMIT(XOR, ECX, x86_number(mode->value));
        EMIT(TEST, ECX, x86_number(mode->bits));
        EMIT(JNZ, refusal);
    }
    for (const block_line *line = block->lines; line < block->lines + block->line_count; line++) {
        EMIT(CMP, x86_beyond(IN_FRAME(line_keys[0]), 4 * line->slot), x86_number(line->key));
        EMIT(JNZ, refusal);
    }
}

static void put_off_region(generator *out, const ir_node *node)
{
    static const ZydisMnemonic jumps[] = {ZYDIS_MNEMONIC_JZ,  ZYDIS_MNEMONIC_JNZ, ZYDIS_MNEMONIC_JB,
                                          ZYDIS_MNEMONIC_JNB, ZYDIS_MNEMONIC_JL,  ZYDIS_MNEMONIC_JNL};
    uint32_t leap = x86_leap(&out->encoder, scalars_compare(out, node, node->n, jumps));
    out->encoder.has_failed |= out->region_count == MOST_SIDE_REGIONS;
    out->regions[out->region_count++ % MOST_SIDE_REGIONS] = (side_region){leap, out->at, out->places};
    out->at = (ir_ref)node->k;
}

static bool has_lanes(unsigned operation)
{
    return ir_gives_lanes(operation) || (operation >= ISA_LANES_EXTRACT && operation < ISA_PRIMITIVES) ||
           operation == IR_PUT_LANES || operation == IR_WRITE_LANES;
}

static void write_path(generator *out, ir_ref first, ir_ref end, const value_places *places)
{
    values_begin(out, first, end, places);
    for (out->at = first; out->at < end && !out->encoder.has_failed; out->at++) {
        const ir_node *node = &out->program->nodes[out->at];
        out->pinned = 0;
        if (node->operation == IR_IF)
            put_off_region(out, node);
        else if (has_lanes(node->operation))
            lanes_generate(out, node);
        else if (ir_has_effect(node->operation))
            effects_generate(out, node);
        else
            scalars_generate(out, node);
    }
}

static void write_block(generator *out, const fast_block *block)
{
    out->program = &block->program;
    out->encoder.length = out->region_count = out->detour_count = 0;
    out->encoder.has_failed = false;
    write_checks(out, block);
    out->loop = out->encoder.length;
    write_path(out, 1, (ir_ref)block->program.count, &(value_places){0});
    for (uint32_t i = 0; i < out->region_count && !out->encoder.has_failed; i++) {
        const side_region *region = &out->regions[i];
        x86_land(&out->encoder, region->leap);
        write_path(out, (ir_ref)(region->opening + 1), (ir_ref)block->program.nodes[region->opening].k,
                   &region->places);
    }
    for (uint32_t i = 0; i < out->detour_count && !out->encoder.has_failed; i++)
        effects_write_detour(out, &out->detours[i]);
}

/* Code memory */

/* Puts the encoder's bytes at its origin, and the pool before them. */
static bool publish(fast_native *native, const void *pool, uint32_t pool_bytes)
{
    const generator *out = &native->out;
    uint32_t first_page = native->used - native->used % PAGE_BYTES;
    native->used = out->origin + out->encoder.length;
    if (mprotect(native->memory + first_page, native->used - first_page, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy(native->memory + out->origin - pool_bytes, pool, pool_bytes);
    memcpy(native->memory + out->origin, out->encoder.bytes, out->encoder.length);
    return mprotect(native->memory + first_page, native->used - first_page, PROT_READ | PROT_EXEC) == 0;
}

static bool host_has_the_instructions(void)
{
    unsigned unused;
    unsigned basic = 0;
    unsigned extended = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
    return __builtin_cpu_supports("avx") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           basic & bit_MOVBE && extended & bit_LZCNT;
}

fast_native *native_create(void)
{
    fast_native *native = host_has_the_instructions() ? calloc(1, sizeof *native) : NULL;
    if (!native)
        return NULL;
    generator *out = &native->out;
    lanes_write_shuffles(out);
    write_enter_and_leave(out);
    for (unsigned keeps_vectors = 0; keeps_vectors < 2; keeps_vectors++) {
        out->shared.locate[keeps_vectors] = write_assist(out, (uintptr_t)assist_locate, keeps_vectors * SCRATCH_VECTOR);
        out->shared.set_masks[keeps_vectors] =
            write_assist(out, (uintptr_t)assist_set_masks, keeps_vectors * SCRATCH_VECTOR);
    }
    native->shared_bytes = out->encoder.length;
    native->memory = mmap(NULL, CODE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (native->memory != MAP_FAILED && !out->encoder.has_failed && publish(native, "", 0))
        return native;
    native_destroy(native);
    return NULL;
}

void native_destroy(fast_native *native)
{
    if (native && native->memory != MAP_FAILED)
        munmap(native->memory, CODE_BYTES);
    free(native);
}

void native_clear(fast_native *native)
{
    native->used = native->shared_bytes;
}

bool native_is_full(const fast_native *native)
{
    return native->used > CODE_BYTES - MOST_BLOCK_BYTES;
}

const void *native_refusal(const fast_native *native)
{
    return native->memory + native->out.shared.refusal;
}

const void *native_compile(fast_native *native, const fast_block *block)
{
    generator *out = &native->out;
    uint32_t pool_bytes = block->program.pool_words * (uint32_t)sizeof *block->program.pool;
    out->origin = (native->used + pool_bytes + CODE_ALIGNMENT - 1) & -(uint32_t)CODE_ALIGNMENT;
    write_block(out, block);
    if (out->encoder.has_failed)
        return native_refusal(native);
    return publish(native, block->program.pool, pool_bytes) ? native->memory + out->origin : NULL;
}

/* The sanitiser for function types would look for a signature before the code. */
__attribute__((no_sanitize("undefined"))) uint32_t native_run(const fast_native *native, fast_frame *frame,
                                                              const fast_block *block)
{
    uint32_t (*enter)(fast_frame *, const void *, uint32_t);
    const uint8_t *address = native->memory + native->out.shared.enter;
    memcpy((void *)&enter, (const void *)&address, sizeof enter);
    return enter(frame, block->code, block_pc(block));
}
