/*
 * Follows the pipeline from a block's start. The main path takes a jump back to that start and passes other conditional
 * jumps by; the way not chosen becomes a side path, which goes no further than the jump's slots.
 */
#include "emu/chip/memory_map.h"
#include "emu/fast/translate/translation.h"

/* Cached code is entered at many places, after each miss, so its blocks are kept shorter. */
enum { LOCAL_CYCLES = 64, CACHED_CYCLES = 32 };

_Static_assert(LOCAL_CYCLES + 2 * ISA_DELAY_SLOTS <= BLOCK_MOST_CYCLES, "a side path may add a jump of its own");

static void follow(translation *work);

static uint32_t length_of(const block_stage *stage)
{
    return stage->packet ? stage->packet->decoded.length : 2;
}

static void move_stages(block_path *path, const block_stage *fetched)
{
    path->execute = path->route;
    if (path->computed_target)
        return;
    path->route = *fetched;
    path->pcfetch += length_of(fetched);
}

/* The stages have moved on already, so that the execute stage holds the first slot. */
static void take_jump(translation *work, const block_stage *origin, const path_jump *jump, bool backward)
{
    block_path *path = work->path;
    const isa_instruction *instruction = &origin->packet->decoded.unit[ISA_ECU];
    if (instruction->operation == ISA_OP_JSR) {
        ir_ref back = ir_constant(work->ir, isa_return_address(instruction, path->execute.stage.pc, path->pcfetch));
        path_land(work, &(path_writes){1, {{ISA_RZ, 1, back}}});
    }
    if (instruction->dead_cycles)
        path->execute.stage.kind = path->route.stage.kind = STAGE_AFTER_JUMP;
    path->last_jump = origin->stage.pc;
    path->delay_slots = ISA_DELAY_SLOTS;
    path->jump_kind = backward ? POLLING_BACKWARD : POLLING_ONWARD;
    path->computed_target = jump->is_computed ? jump->target : 0;
    path->pcfetch = work->ir->nodes[jump->target].k;
}

typedef struct {
    block_path path, *parent;
    ir_ref opening;
} side_path;

static void begin_side(translation *work, side_path *side, ir_ref test, uint32_t cycles)
{
    side->opening = ir_if(work->ir, test);
    side->parent = work->path;
    side->path = *work->path;
    side->path.is_side = true;
    side->path.enough_cycles = side->path.cycles + cycles;
    work->path = &side->path;
}

static void finish_side(translation *work, const side_path *side)
{
    follow(work);
    ir_end(work->ir, side->opening);
    work->path = side->parent;
}

/* A jump through a register may close a loop or not. */
static void take_either_kind(translation *work, const block_stage *origin, const path_jump *jump)
{
    ir_builder *ir = work->ir;
    ir_ref backward = jump->backward;
    if (!ir_is_constant(ir, backward)) {
        side_path side;
        begin_side(work, &side, backward, 0);
        take_jump(work, origin, jump, true);
        finish_side(work, &side);
    }
    take_jump(work, origin, jump, ir_is_constant(ir, backward) && ir->nodes[backward].k);
}

static void branch(translation *work, const block_stage *origin, const path_jump *jump)
{
    ir_builder *ir = work->ir;
    side_path side;
    if (ir_is_constant(ir, jump->taken)) {
        if (ir->nodes[jump->taken].k)
            take_either_kind(work, origin, jump);
    } else if (!work->path->is_side && !jump->is_computed && ir->nodes[jump->target].k == work->block->pc) {
        begin_side(work, &side, ir_apply(ir, ISA_XOR, jump->taken, ir_constant(ir, 1), 0), ISA_DELAY_SLOTS);
        finish_side(work, &side);
        take_either_kind(work, origin, jump);
    } else {
        begin_side(work, &side, jump->taken, 0);
        take_either_kind(work, origin, jump);
        finish_side(work, &side);
    }
}

static bool translate_cycle(translation *work)
{
    block_path *path = work->path;
    block_stage executed = path->execute;
    block_stage fetched = {0};
    path_jump jump = {0};
    if (executed.stage.kind > STAGE_AFTER_JUMP || (!path->computed_target && !translate_fetch(work, &fetched)))
        return false;
    if (executed.stage.kind == STAGE_AFTER_JUMP) {
        path_land(work, &path->late);
        path->late_ports = 0;
        path->tally += FRAME_TALLY_STALL;
    } else if (!translate_packet(work, &jump)) {
        return false;
    }
    path->cycles++;
    path->has_turned = path->delay_slots && !--path->delay_slots && path->jump_kind == POLLING_BACKWARD;
    move_stages(path, &fetched);
    if (jump.taken)
        branch(work, &executed, &jump);
    return true;
}

static bool should_link(const translation *work)
{
    const block_path *path = work->path;
    if (path->delay_slots || !path->cycles)
        return false;
    return path->has_turned || path->computed_target || path->cycles >= path->enough_cycles ||
           (path->execute.packet && path->execute.packet->effects.inputs & path_unknown_modes(work));
}

static void follow(translation *work)
{
    while (!should_link(work)) {
        if (!translate_cycle(work)) {
            path_exit(work, EXIT_STEP);
            return;
        }
    }
    path_link(work);
}

static bool fill_pipeline(translation *work)
{
    for (unsigned stage = 0; stage < 2; stage++) {
        block_stage fetched;
        if (!translate_fetch(work, &fetched) || !fetched.packet)
            return false;
        move_stages(work->path, &fetched);
    }
    work->block->first = work->path->execute.packet;
    work->block->second = work->path->route.packet;
    return true;
}

static void keep_spans(translation *work)
{
    fast_arena *arena = work->context->arena;
    for (block_span *span = work->spans; span < work->spans + work->span_count; span++)
        span->bytes = arena_copy(arena, work->core->iram + span->at, span->length);
    work->block->span_count = work->span_count;
    work->block->spans = arena_copy(arena, work->spans, work->span_count * sizeof *work->spans);
}

fast_block *translate_block(translate_context *context, mpe_core *core)
{
    uint32_t pc = core->execute.pc;
    uint32_t used = context->arena->used;
    fast_block *block = arena_copy(context->arena, &(fast_block){0}, sizeof *block);
    bool is_cached = !memory_is_local(pc);
    for (uint32_t cycles = is_cached ? CACHED_CYCLES : LOCAL_CYCLES;; cycles /= 4) {
        block_path path = {.pcfetch = pc, .enough_cycles = cycles};
        translation work = {context, core, &context->ir, block, &path, .is_cached = is_cached};
        *block = (fast_block){.pc = pc};
        ir_begin(work.ir);
        if (!fill_pipeline(&work)) {
            if (!is_cached) /* keys may have been made since */
                context->arena->used = used;
            return NULL;
        }
        if (cycles)
            follow(&work);
        if (!block->longest ||
            (!work.has_failed && !work.ir->overflowed && ir_order(&context->orderer, work.ir, &block->program))) {
            keep_spans(&work);
            return block;
        }
    }
}
