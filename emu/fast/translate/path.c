/* A path's registers, and its ends. Registers are stored as they change, but flags only where the path ends. */
#include "emu/fast/translate/translation.h"

#define BIT(reg) ((uint64_t)1 << (reg))

static const uint64_t FLAGS = BIT(ISA_FLAG_CF1 + 1) - BIT(ISA_FLAG_Z);
static const uint8_t mode_registers[BLOCK_MOST_MODES] = {ISA_XYBASE, ISA_XYCTL,     ISA_UVBASE,
                                                         ISA_UVCTL,  ISA_LINPIXCTL, ISA_SVSHIFT};

ir_ref path_get(translation *work, unsigned reg)
{
    if (reg >= ISA_ZERO)
        return ir_constant(work->ir, 0);
    ir_ref *value = &work->path->r[reg];
    if (!*value)
        *value = ir_add(work->ir, (ir_node){.operation = IR_GET, .k = reg});
    return *value;
}

ir_ref path_field(translation *work, size_t offset)
{
    return ir_add(work->ir, (ir_node){.operation = IR_FIELD, .k = (uint32_t)offset});
}

/* The lanes that a register's value was taken from, if it is in its own place there. */
static ir_ref lanes_behind(const translation *work, unsigned reg)
{
    const ir_node *node = &work->ir->nodes[work->path->r[reg]];
    return node->operation == ISA_LANES_EXTRACT && node->n == reg % 4 ? node->a : 0;
}

ir_ref path_get_lanes(translation *work, unsigned reg, unsigned count)
{
    block_path *path = work->path;
    ir_ref base = 0;
    for (unsigned lane = 0; lane < count && !base; lane++)
        base = lanes_behind(work, reg + lane);
    bool is_stored = !base;
    if (is_stored) {
        ir_ref *stored = &path->vectors[reg / 4];
        if (!*stored || work->ir->nodes[*stored].n < count)
            *stored = ir_add(work->ir, (ir_node){.operation = IR_GET_LANES, .n = (uint8_t)count, .k = reg});
        base = *stored;
    }
    ir_ref lanes = base;
    for (unsigned lane = 0; lane < count; lane++)
        if (is_stored ? path->written & BIT(reg + lane) : lanes_behind(work, reg + lane) != base)
            lanes = ir_apply_lanes(work->ir, ISA_LANES_INSERT, lanes, path_get(work, reg + lane), lane);
    return lanes;
}

uint32_t path_get_mode(translation *work, unsigned reg, uint32_t bits)
{
    if (reg == ISA_ZERO || work->path->written & BIT(reg)) {
        ir_ref value = path_get(work, reg);
        work->has_failed |= !ir_is_constant(work->ir, value);
        return work->ir->nodes[value].k & bits;
    }
    fast_block *block = work->block;
    block_mode *mode = block->modes;
    while (mode < block->modes + block->mode_count && mode->reg != reg)
        mode++;
    if (mode == block->modes + block->mode_count)
        block->mode_count++;
    *mode = (block_mode){reg, mode->bits | bits, work->core->r[reg] & (mode->bits | bits)};
    return mode->value & bits;
}

uint64_t path_unknown_modes(const translation *work)
{
    uint64_t unknown = 0;
    for (const uint8_t *reg = mode_registers; reg < mode_registers + BLOCK_MOST_MODES; reg++)
        unknown |= ir_is_constant(work->ir, work->path->r[*reg]) ? 0 : BIT(*reg);
    return unknown & work->path->written;
}

uint64_t path_late_registers(const block_path *path)
{
    uint64_t registers = 0;
    for (uint32_t i = 0; i < path->late.count; i++)
        if (path->late.entries[i].reg < ISA_ZERO)
            registers |= (BIT(path->late.entries[i].count) - 1) << path->late.entries[i].reg;
    return registers;
}

bool path_meets_hazard(const translation *work, const stored_packet *packet)
{
    return block_meets_hazard(packet, path_late_registers(work->path), work->path->late_ports,
                              work->context->chip->timing.late_write_wins);
}

bool path_meets_clash(const translation *work, const stored_packet *packet)
{
    return block_meets_clash(packet, path_late_registers(work->path), work->path->late_ports,
                             work->context->chip->timing.late_write_wins);
}

static ir_ref lane_of(translation *work, ir_ref value, unsigned count, unsigned lane)
{
    return count == 1 ? value : ir_apply_lanes(work->ir, ISA_LANES_EXTRACT, value, 0, lane);
}

void path_land(translation *work, path_writes *writes)
{
    for (uint32_t i = 0; i < writes->count; i++) {
        unsigned reg = writes->entries[i].reg;
        uint8_t count = writes->entries[i].count;
        ir_ref value = writes->entries[i].value;
        if (reg >= ISA_ZERO)
            continue;
        for (unsigned lane = 0; lane < count; lane++)
            work->path->r[reg + lane] = lane_of(work, value, count, lane);
        work->path->written |= (BIT(count) - 1) << reg;
        if (count > 1)
            ir_add(work->ir, (ir_node){.operation = IR_PUT_LANES, .n = count, .a = value, .k = reg});
        else if (reg < ISA_FLAG_Z)
            ir_add(work->ir, (ir_node){.operation = IR_PUT, .a = value, .k = reg});
    }
    writes->count = 0;
}

static void put_flags(translation *work, uint8_t option)
{
    const block_path *path = work->path;
    for (unsigned flag = ISA_FLAG_Z; flag <= ISA_FLAG_CF1; flag++)
        if (path->written & BIT(flag))
            ir_add(work->ir, (ir_node){.operation = IR_PUT, .n = option, .a = path->r[flag], .k = flag});
    work->ir->exposed_registers |= FLAGS & ~path->written;
    work->ir->exposed_stretch |= !path->has_stored;
}

static void add_effect(translation *work, ir_operation operation, ir_ref a, uint32_t k)
{
    ir_add(work->ir, (ir_node){.operation = (uint8_t)operation, .a = a, .k = k});
}

static void log_path_taken(translation *work)
{
    if (work->path->last)
        add_effect(work, IR_APPEND, ir_constant(work->ir, arena_offset(work->context->arena, work->path->last)),
                   offsetof(fast_frame, log_room.paths));
}

static void note_length(translation *work)
{
    work->block->longest = (uint16_t)dma_later(work->block->longest, work->path->counted_cycles + work->path->cycles);
}

static void hand_over_late_results(translation *work, fast_exit *exit)
{
    const path_writes *late = &work->path->late;
    for (uint32_t i = 0; i < late->count; i++) {
        for (unsigned lane = 0; lane < late->entries[i].count; lane++) {
            add_effect(work, IR_SET_FIELD, lane_of(work, late->entries[i].value, late->entries[i].count, lane),
                       (uint32_t)offsetof(fast_frame, late) + 4U * exit->late_count);
            exit->late_registers[exit->late_count++] = (uint8_t)(late->entries[i].reg + lane);
        }
    }
}

static bool can_link(const translation *work)
{
    const block_path *path = work->path;
    if (path->computed_target)
        return !path->late.count;
    return path->at.execute.stage.kind == STAGE_PACKET && path->at.route.stage.kind == STAGE_PACKET &&
           !path_meets_hazard(work, path->at.execute.packet);
}

fast_exit *path_exit(translation *work, exit_reason reason)
{
    const block_path *path = work->path;
    fast_exit known = {
        .pipeline = path->at,
        .reason = (uint8_t)reason,
        .is_computed = path->computed_target,
        .has_turned = path->has_turned,
        .can_link = can_link(work),
        .meets_hazard = path->at.execute.packet && path_meets_hazard(work, path->at.execute.packet),
        .post_size = path->post_size,
        .post_pc = path->post_pc,
        .late_ports = path->late_ports,
        .cycles = (uint16_t)path->cycles,
        .kept = path->kept,
        .tally = path->tally,
        .effects = path->effects,
        .has_stored = path->has_stored,
        .block = work->block,
    };
    fast_exit *exit = arena_copy(work->context->arena, &known, sizeof known);
    if (reason != EXIT_ABORT) {
        log_path_taken(work);
        put_flags(work, 0);
        hand_over_late_results(work, exit);
        if (path->computed_target)
            add_effect(work, IR_SET_FIELD, path->computed_target, offsetof(fast_frame, next_pc));
    }
    add_effect(work, reason == EXIT_ABORT ? IR_ABORT : IR_EXIT, 0, arena_offset(work->context->arena, exit));
    note_length(work);
    return exit;
}

fast_exit *path_exit_if(translation *work, ir_ref test, exit_reason reason)
{
    ir_ref opening = ir_if(work->ir, test);
    fast_exit *exit = path_exit(work, reason);
    ir_end(work->ir, opening);
    return exit;
}

static bool has_come_round(const translation *work)
{
    const block_path *path = work->path;
    return path->has_turned && !path->computed_target && !work->block->start.delay_slots &&
           path->at.execute.stage.pc == block_pc(work->block);
}

/*
 * The checks at the block's start need not be made again, and what the next iteration overwrites need not be stored. A
 * side path does not know which modes the rest of the block will depend on.
 */
static bool can_loop(const translation *work)
{
    const block_path *path = work->path;
    const fast_block *block = work->block;
    uint64_t modes = 0;
    for (unsigned i = 0; i < (path->is_side ? BLOCK_MOST_MODES : block->mode_count); i++)
        modes |= BIT(path->is_side ? mode_registers[i] : block->modes[i].reg);
    return !(path->written & modes) && has_come_round(work);
}

static bool is_simple_poll(const translation *work)
{
    const block_path *path = work->path;
    return has_come_round(work) && !path->has_stored && !path->has_hidden_state && !path->late.count &&
           !(path->effects.inputs & path->effects.outputs) && !path->effects.work;
}

static void note_stretch(translation *work, ir_ref next_pc)
{
    const block_path *path = work->path;
    if (path->has_turned)
        add_effect(work, IR_RESTART, next_pc, 0);
    else if (path->has_stored)
        add_effect(work, IR_WORKED, 0, 0);
    else
        add_effect(work, IR_NOTE, 0, ir_pool(work->ir, &path->effects, sizeof path->effects));
}

static void go_to_next_block(translation *work, ir_ref pc)
{
    put_flags(work, 0);
    note_stretch(work, pc);
    add_effect(work, IR_LINK, pc, 0);
}

static void loop(translation *work, ir_ref pc)
{
    ir_builder *ir = work->ir;
    ir_ref position = ir_add(ir, (ir_node){.operation = IR_POSITION});
    ir_ref limit = path_field(work, offsetof(fast_frame, limit));
    uint32_t longest = work->path->is_side ? BLOCK_MOST_CYCLES : work->block->longest;
    ir_ref furthest = ir_apply(ir, ISA_ADD, position, ir_constant(ir, longest), 0);
    ir_ref opening = ir_if(ir, ir_apply(ir, ISA_BELOW, limit, furthest, 0));
    go_to_next_block(work, pc);
    ir_end(ir, opening);
    put_flags(work, IR_OPTIONAL);
    ir_add(ir, (ir_node){.operation = IR_RESTART, .n = IR_OPTIONAL, .a = pc});
    add_effect(work, IR_LOOP, 0, 0);
    ir->has_loop = true;
}

static void go_on(translation *work, ir_ref pc)
{
    if (can_loop(work))
        loop(work, pc);
    else
        go_to_next_block(work, pc);
}

static void count_path(translation *work)
{
    block_path *path = work->path;
    note_length(work);
    log_path_taken(work);
    add_effect(work, IR_TALLY, 0, path->tally);
    add_effect(work, IR_ADVANCE, 0, path->kept << 16 | path->cycles);
}

static ir_ref with_constant(translation *work, isa_primitive primitive, ir_ref value, uint32_t number)
{
    return ir_apply(work->ir, primitive, value, ir_constant(work->ir, number), 0);
}

/* Goes on if this is the next iteration of the frame's streak, and otherwise leaves the jump to the runner. */
static void continue_streak(translation *work, ir_ref head, ir_ref has_worked)
{
    ir_builder *ir = work->ir;
    block_path *parent = work->path;
    block_path path = *parent;
    work->path = &path;
    ir_ref tally = with_constant(work, ISA_ADD, path_field(work, offsetof(fast_frame, tally)), path.tally);
    ir_ref lateness = ir_apply(ir, ISA_XOR, tally, path_field(work, offsetof(fast_frame, streak.due)), 0);
    ir_ref differences = ir_apply(
        ir, ISA_OR, ir_apply(ir, ISA_AND, lateness, path_field(work, offsetof(fast_frame, streak.length_bits)), 0),
        ir_apply(ir, ISA_XOR, path_field(work, offsetof(fast_frame, streak.head)), head, 0), 0);
    path_exit_if(work, ir_apply(ir, ISA_OR, differences, with_constant(work, ISA_XOR, has_worked, 1), 0),
                 EXIT_ITERATION);
    add_effect(work, IR_SET_FIELD,
               ir_apply(ir, ISA_ADD, tally, path_field(work, offsetof(fast_frame, streak.length)), 0),
               offsetof(fast_frame, streak.due));
    path_land(work, &path.late);
    count_path(work);
    add_effect(work, IR_SET_FIELD, ir_add(ir, (ir_node){.operation = IR_POSITION}), offsetof(fast_frame, streak.end));
    go_on(work, head);
    work->path = parent;
}

/* The main path goes on only if waiting_jump_back would do no more than begin a stretch. The slot is known_slot's. */
static void turn_aside_for_waits(translation *work, ir_ref head)
{
    const block_path *path = work->path;
    ir_builder *ir = work->ir;
    ir_ref slot = with_constant(work, ISA_AND, with_constant(work, ISA_RIGHT, head, 1), KNOWN_HEAD_SLOTS - 1);
    ir_ref looks = ir_add(ir, (ir_node){.operation = IR_LOOKS, .a = slot});
    ir_ref has_worked = ir_constant(ir, 1);
    if (!path->has_stored) { /* without work, it counts as having had no looks */
        uint32_t steps = ir_pool(ir, &path->effects.work, sizeof path->effects.work);
        has_worked = ir_add(ir, (ir_node){.operation = IR_WORK, .k = steps});
        looks = ir_apply(ir, ISA_MULTIPLY, looks, has_worked, 0);
    }
    ir_ref opening = ir_if(ir, ir_apply(ir, ISA_BELOW, looks, path_field(work, offsetof(fast_frame, enough_looks)), 0));
    if (can_link(work))
        continue_streak(work, head, has_worked);
    else
        path_exit(work, EXIT_ITERATION);
    ir_end(ir, opening);
}

void path_link(translation *work)
{
    block_path *path = work->path;
    ir_builder *ir = work->ir;
    if (!can_link(work)) {
        path_exit(work, path->has_turned ? EXIT_ITERATION : EXIT_ONWARD);
        return;
    }
    if (is_simple_poll(work)) {
        path_exit(work, EXIT_ITERATION)->is_simple_poll = true;
        return;
    }
    ir_ref pc = path->computed_target ? path->computed_target : ir_constant(ir, path->at.execute.stage.pc);
    if (path->has_turned)
        turn_aside_for_waits(work, pc);
    path_land(work, &path->late);
    count_path(work);
    go_on(work, pc);
}

void path_extend(translation *work)
{
    block_path *path = work->path;
    ir_ref pc = ir_constant(work->ir, path->at.execute.stage.pc);
    if (path->has_turned)
        turn_aside_for_waits(work, pc);
    count_path(work);
    note_stretch(work, pc);
    path->counted_cycles = path->cycles;
    path->cycles = path->kept = path->tally = 0;
    path->enough_cycles = 1;
    path->effects = (polling_effects){0};
    path->has_stored = path->has_turned = false;
    path->last = NULL;
}
