/*
 * Follows the pipeline from a block's start. The main path takes a jump back to that start and passes other conditional
 * jumps by; the way not chosen becomes a side path, which goes no further than the jump's slots.
 */
#include "emu/chip/memory_map.h"
#include "emu/fast/translate/translation.h"

/* Cached code is entered at many places, after each miss, so its blocks are kept shorter. */
enum { LOCAL_CYCLES = 64, CACHED_CYCLES = 32 };

_Static_assert(LOCAL_CYCLES + 2 * ISA_DELAY_SLOTS + 1 <= BLOCK_MOST_CYCLES,
               "a side path may add a jump, and an early read");

static void follow(translation *work);

static uint32_t length_of(const block_stage *stage)
{
    return stage->packet ? stage->packet->decoded.length : 2;
}

static void move_stages(block_path *path, const block_stage *fetched)
{
    path->at.execute = path->at.route;
    if (path->computed_target)
        return;
    path->at.route = *fetched;
    path->at.pcfetch += length_of(fetched);
}

/* The stages have moved on already, so that the execute stage holds the first slot. */
static void take_jump(translation *work, const block_stage *origin, const path_jump *jump, bool backward)
{
    block_path *path = work->path;
    const isa_instruction *instruction = &origin->packet->decoded.unit[ISA_ECU];
    uint32_t back = isa_return_address(instruction, path->at.execute.stage.pc, path->at.pcfetch);
    if (instruction->operation == ISA_OP_JSR)
        path_land(work, &(path_writes){1, {{ISA_RZ, 1, ir_constant(work->ir, back)}}});
    if (path->last) { /* the path that passes the jump by keeps the original */
        path->last = arena_copy(work->context->arena, path->last, sizeof *path->last);
        path->last->jumps = true;
        path->last->return_address = back;
    }
    if (instruction->dead_cycles)
        path->at.execute.stage.kind = path->at.route.stage.kind = STAGE_AFTER_JUMP;
    path->at.last_jump = origin->stage.pc;
    path->at.delay_slots = ISA_DELAY_SLOTS;
    path->at.jump_kind = backward ? POLLING_BACKWARD : POLLING_ONWARD;
    path->computed_target = jump->is_computed ? jump->target : 0;
    path->at.pcfetch = work->ir->nodes[jump->target].k;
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
    } else if (!work->path->is_side && !jump->is_computed && ir->nodes[jump->target].k == block_pc(work->block)) {
        begin_side(work, &side, ir_apply(ir, ISA_XOR, jump->taken, ir_constant(ir, 1), 0), ISA_DELAY_SLOTS);
        finish_side(work, &side);
        take_either_kind(work, origin, jump);
    } else {
        begin_side(work, &side, jump->taken, 0);
        take_either_kind(work, origin, jump);
        finish_side(work, &side);
    }
}

/* The cycle that brings a marked packet to the execute stage is the stepper's. */
static bool comes_to_mark(const translation *work)
{
    const block_path *path = work->path;
    bool is_route_known = !path->computed_target || path->at.delay_slots == ISA_DELAY_SLOTS;
    return is_route_known && packet_is_marked(&work->context->marks, path->at.route.stage, path->at.route.packet);
}

static void log_cycle(translation *work, const block_stage *executed, bool is_in_slot)
{
    block_path *path = work->path;
    logged_cycle cycle = {
        .before = path->last,
        .packet = executed->stage.kind == STAGE_PACKET ? executed->packet : NULL,
        .pc = executed->stage.pc,
        .is_in_slot = is_in_slot,
        .ends_iteration = path->has_turned,
        .has_load = path->has_load,
    };
    path->last = arena_copy(work->context->arena, &cycle, sizeof cycle);
    path->has_load = false;
    work->context->has_code[translate_page(cycle.pc)] |= !memory_is_local(cycle.pc);
}

static bool translate_cycle(translation *work)
{
    block_path *path = work->path;
    block_stage executed = path->at.execute;
    block_stage fetched = {0};
    path_jump jump = {0};
    if (executed.stage.kind > STAGE_AFTER_JUMP || comes_to_mark(work) ||
        (!path->computed_target && !translate_fetch(work, &fetched)))
        return false;
    if (executed.stage.kind == STAGE_AFTER_JUMP) {
        path_land(work, &path->late);
        path->late_ports = 0;
        path->tally += FRAME_TALLY_STALL;
    } else if (!translate_packet(work, &jump)) {
        return false;
    }
    path->cycles++;
    bool is_in_slot = path->at.delay_slots;
    path->has_turned = path->at.delay_slots && !--path->at.delay_slots && path->at.jump_kind == POLLING_BACKWARD;
    if (work->context->is_logged)
        log_cycle(work, &executed, is_in_slot);
    move_stages(path, &fetched);
    if (jump.taken)
        branch(work, &executed, &jump);
    return true;
}

static bool should_link(const translation *work)
{
    const block_path *path = work->path;
    if (path->at.delay_slots || !path->cycles)
        return false;
    return path->has_turned || path->computed_target || path->cycles >= path->enough_cycles ||
           (path->at.execute.packet && path->at.execute.packet->effects.inputs & path_unknown_modes(work));
}

/* No block can start at a packet that reads a result in flight, so the one before it takes that packet in. */
static bool should_extend(const translation *work)
{
    const block_path *path = work->path;
    const stored_packet *next = path->at.execute.packet;
    return !path->counted_cycles && !path->computed_target && next && !(next->parts & PART_ECU) &&
           next->effects.inputs & path_late_registers(path) && !path_meets_clash(work, next);
}

static void follow(translation *work)
{
    while (!work->path->post_size) {
        if (should_link(work)) {
            if (!should_extend(work)) {
                path_link(work);
                return;
            }
            path_extend(work);
        }
        if (!translate_cycle(work)) {
            path_exit(work, EXIT_STEP);
            return;
        }
    }
    path_exit(work, EXIT_POST);
}

/* The stages that hold no slot are fetched again, so that the block depends on the code that a link would find. */
static bool fill_pipeline(translation *work, const block_pipeline *start)
{
    block_path *path = work->path;
    const block_stage *stages[ISA_DELAY_SLOTS] = {&start->execute, &start->route};
    for (unsigned stage = start->delay_slots; stage < ISA_DELAY_SLOTS; stage++) {
        block_stage fetched;
        path->at.pcfetch = stages[stage]->stage.pc;
        if (!translate_fetch(work, &fetched) || fetched.packet != stages[stage]->packet)
            return false;
    }
    path->at = *start;
    work->has_started = true;
    return true;
}

static void keep_spans(translation *work)
{
    fast_arena *arena = work->context->arena;
    for (block_span *span = work->spans; span < work->spans + work->span_count; span++)
        span->bytes = arena_copy(arena, work->core->iram + span->at, span->length);
    work->block->span_count = (uint8_t)work->span_count;
    work->block->spans = arena_copy(arena, work->spans, work->span_count * sizeof *work->spans);
}

fast_block *translate_block(translate_context *context, mpe_core *core, const block_pipeline *start)
{
    /* With no block there, a jump through a register to a marked packet is left to the stepper too. */
    if (packet_is_marked(&context->marks, start->execute.stage, start->execute.packet))
        return NULL;
    uint32_t used = context->arena->used;
    fast_block *block = arena_copy(context->arena, &(fast_block){0}, sizeof *block);
    bool is_cached = !memory_is_local(start->pcfetch);
    for (uint32_t cycles = start->delay_slots ? 1 : is_cached ? CACHED_CYCLES : LOCAL_CYCLES;; cycles /= 4) {
        block_path path = {.enough_cycles = cycles};
        translation work = {context, core, &context->ir, block, &path, .is_cached = is_cached};
        *block = (fast_block){.start = *start};
        ir_begin(work.ir);
        if (!fill_pipeline(&work, start)) {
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
