/* Translates the units of one packet, with their results in the stepper's order. */
#include "emu/chip/memory_map.h"
#include "emu/fast/runtime/assist.h"
#include "emu/fast/runtime/posting.h"
#include "emu/fast/translate/expressions.h"
#include "emu/mpe/control.h"
#include "emu/mpe/units.h"

enum { SMALLEST_RAM = 4096, NEARBY_BYTES = 1024 };

typedef struct {
    translation *work;
    isa_machine now, late;
    const isa_instruction *instruction;
    isa_access access;
    bool storing;
} request;

static void exit_if_refused(translation *work, ir_ref result)
{
    path_exit_if(work, ir_apply(work->ir, ISA_LESS, result, ir_constant(work->ir, 0), 0), EXIT_STEP);
}

static bool load_register(const request *wanted, uint32_t address, isa_value *value)
{
    const block_path *path = wanted->work->path;
    control_file_register in_file = control_file_register_at(address);
    uint64_t late = path_late_registers(path);
    if (in_file.bits && !(late >> in_file.reg & 1))
        *value = isa_get(wanted->now, in_file.reg);
    else if (address == CONTROL_CC && !(late >> ISA_FLAG_Z))
        *value = isa_get_cc(wanted->now);
    else if (address == CONTROL_PCEXEC && !path->computed_target)
        *value = K(path->at.route.stage.pc);
    else
        return false;
    return true;
}

static bool store_register(const request *wanted, uint32_t address)
{
    translation *work = wanted->work;
    control_file_register in_file = control_file_register_at(address);
    isa_value value = isa_source(wanted->now, &wanted->instruction->a);
    if (address == CONTROL_INTCTL) {
        exit_if_refused(work, ir_add(work->ir, (ir_node){.operation = IR_SET_MASKS, .a = node_of(work->ir, value)}));
        return true;
    }
    if (in_file.bits)
        isa_put_control(wanted->now, in_file.reg, in_file.bits, value);
    else if (address == CONTROL_CC)
        isa_put_cc(wanted->now, value);
    else
        return false;
    work->path->has_stored = true;
    return true;
}

/* The control registers that are the core's own. */
static bool access_own_register(const request *wanted, uint32_t address)
{
    isa_value value;
    wanted->work->path->has_hidden_state |= wanted->storing || !assist_serves_register(address);
    if (wanted->instruction->operation == ISA_OP_ST_S)
        return store_register(wanted, address);
    if (wanted->instruction->operation != ISA_OP_LD_S || !load_register(wanted, address, &value))
        return false;
    isa_put(wanted->late, wanted->instruction->dest.reg, value);
    return true;
}

static site_kind site_of(const translation *work)
{
    return work->context->sites[translate_site(work->path->at.execute.stage.pc)];
}

static bool is_posted(const request *wanted)
{
    isa_value address = wanted->access.address;
    if (!posting_takes(wanted->instruction->operation))
        return false;
    return address.ir ? site_of(wanted->work) == SITE_BUS_REGISTERS
                      : control_is_of_bus(address.number & -wanted->access.size);
}

/* The runner finds the address in the frame, and the data in the scratch bytes. */
static void post(const request *wanted)
{
    block_path *path = wanted->work->path;
    ir_builder *ir = wanted->work->ir;
    ir_ref address = node_of(ir, OF(AND, wanted->access.address, K(-wanted->access.size)));
    ir_add(ir, (ir_node){.operation = IR_SET_FIELD, .a = address, .k = offsetof(fast_frame, post_address)});
    isa_run_access(wanted->late, wanted->instruction, wanted->instruction->operation, &wanted->access,
                   (isa_place){ir, ir_constant(ir, FRAME_SCRATCH)});
    path->post_size = (uint8_t)wanted->access.size;
    path->post_pc = path->at.execute.stage.pc;
}

/* Programs read this one so often that it is worth sparing the call to assist_locate. */
static void load_mdmactl(const request *wanted)
{
    translation *work = wanted->work;
    ir_builder *ir = work->ir;
    isa_value position = OF(ADD, value_of(ir, ir_add(ir, (ir_node){.operation = IR_POSITION})), K(work->path->cycles));
    isa_value lasts = value_of(ir, path_field(work, offsetof(fast_frame, mdmactl_lasts)));
    path_exit_if(work, node_of(ir, OF(NOT_BELOW, position, lasts)), EXIT_STATUS);
    ir_add(ir, (ir_node){.operation = IR_SET_FIELD,
                         .a = node_of(ir, OF(ADD, position, K(1))),
                         .k = offsetof(fast_frame, run.read_until[STATUS_MDMACTL])});
    ir_add(ir, (ir_node){.operation = IR_TRACE,
                         .a = ir_constant(ir, FRAME_SCRATCH | trace_size_code(4)),
                         .k = work->path->cycles});
    isa_put(wanted->late, wanted->instruction->dest.reg, value_of(ir, path_field(work, offsetof(fast_frame, mdmactl))));
}

/* Code in local RAM, and any use of the stack, is taken to keep to data RAM until it is caught straying. */
static bool keeps_to_data_ram(const request *wanted)
{
    const translation *work = wanted->work;
    if (site_of(work) != SITE_DATA_RAM)
        return false;
    if (!wanted->access.address.ir)
        return wanted->access.address.number - MPE_DTRAM < MPE_MOST_RAM;
    return !work->is_cached || isa_uses_stack(wanted->instruction->operation);
}

static isa_value locate(const request *wanted)
{
    translation *work = wanted->work;
    ir_builder *ir = work->ir;
    isa_value offset = OF(AND, OF(SUBTRACT, wanted->access.address, K(MPE_DTRAM)), K(-wanted->access.size));
    if (!offset.ir && offset.number < SMALLEST_RAM)
        return offset;
    if (keeps_to_data_ram(wanted)) {
        ir_ref ram_bytes = path_field(work, offsetof(fast_frame, ram_bytes));
        path_exit_if(work, node_of(ir, OF(NOT_BELOW, offset, value_of(ir, ram_bytes))), EXIT_ABORT);
        return offset;
    }
    uint32_t details =
        wanted->access.size | (wanted->storing ? ASSIST_STORE : 0U) | work->path->cycles << ASSIST_CYCLE_AT;
    ir_ref found =
        ir_add(ir, (ir_node){.operation = IR_LOCATE, .a = node_of(ir, wanted->access.address), .k = details});
    exit_if_refused(work, found);
    return value_of(ir, found);
}

static void access_memory(const request *wanted)
{
    block_path *path = wanted->work->path;
    ir_builder *ir = wanted->work->ir;
    uint32_t size = wanted->access.size;
    isa_value offset = locate(wanted);
    isa_place place = {ir, node_of(ir, offset)};

    isa_value marks = K(trace_size_code(size) | (wanted->storing ? TRACE_STORE : 0U));
    isa_value entry = size < 4 ? OF(OR, offset, marks) : OF(ADD, offset, marks);
    ir_add(ir, (ir_node){.operation = IR_TRACE, .a = node_of(ir, entry), .k = path->cycles});
    if (wanted->storing) {
        ir_add(ir, (ir_node){.operation = IR_KEEP, .n = (uint8_t)size, .a = place.offset, .k = path->kept});
        path->kept += size;
        path->has_stored = true;
    }
    isa_run_access(wanted->late, wanted->instruction, wanted->instruction->operation, &wanted->access, place);
    isa_move_stack(wanted->now, wanted->instruction->operation, &wanted->access);
}

static bool make_access(const request *wanted)
{
    if (is_posted(wanted)) {
        post(wanted);
        return true;
    }
    uint32_t address = wanted->access.address.number & -wanted->access.size;
    if (!wanted->access.address.ir && memory_is_register(address)) {
        if (address == CONTROL_MDMACTL && wanted->instruction->operation == ISA_OP_LD_S) {
            load_mdmactl(wanted);
            return true;
        }
        if (access_own_register(wanted, address))
            return true;
        if (wanted->storing || !assist_serves_register(address & ~3U))
            return false;
    }
    access_memory(wanted);
    return true;
}

/* Only a poll's loads are of interest, and a poll stores nothing. */
static void log_load(const request *wanted)
{
    translation *work = wanted->work;
    block_path *path = work->path;
    path->has_load = !path->has_stored && path->at.execute.packet->ports_late & PORT_MEM;
    if (path->has_load)
        ir_add(work->ir, (ir_node){.operation = IR_APPEND,
                                   .a = node_of(work->ir, OF(AND, wanted->access.address, K(-wanted->access.size))),
                                   .k = offsetof(fast_frame, log_room.loads)});
}

static bool reads_early(const block_path *path)
{
    return path->at.execute.packet->effects.inputs & path_late_registers(path);
}

/*
 * A packet that reads a result in flight finds the old value, unless it stalls. So it must keep clear of the cache, and
 * the runner has to make sure that DMA did not hold it up.
 */
static bool make_early_access(const request *wanted)
{
    translation *work = wanted->work;
    ir_builder *ir = work->ir;
    if (!keeps_to_data_ram(wanted))
        return false;
    isa_value position = OF(ADD, value_of(ir, ir_add(ir, (ir_node){.operation = IR_POSITION})), K(work->path->cycles));
    isa_value limit = value_of(ir, path_field(work, offsetof(fast_frame, limit)));
    path_exit_if(work, node_of(ir, OF(NOT_BELOW, OF(ADD, position, K(FRAME_EARLY_READ_MARGIN)), limit)), EXIT_STEP);
    access_memory(wanted);
    ir_add(ir, (ir_node){.operation = IR_APPEND, .a = node_of(ir, position), .k = offsetof(fast_frame, early_reads)});
    return true;
}

static bool translate_access(isa_machine now, isa_machine late, const isa_instruction *instruction)
{
    request wanted = {now.work,
                      now,
                      late,
                      instruction,
                      isa_find_access(now, instruction, instruction->operation),
                      isa_is_store(instruction->operation)};
    if (!wanted.access.size || !(reads_early(wanted.work->path) ? make_early_access(&wanted) : make_access(&wanted)))
        return false;
    if (wanted.work->context->is_logged)
        log_load(&wanted);
    return true;
}

/* Overlays come and go above the code that stays, so a block does not follow an absolute jump far up local RAM. */
static bool is_followed(const translation *work, uint32_t pc, uint32_t target)
{
    return work->is_cached ? !memory_is_local(target) : target >= MPE_IRAM && target < pc + NEARBY_BYTES;
}

static bool translate_jump(isa_machine machine, const isa_instruction *instruction, path_jump *jump)
{
    translation *work = machine.work;
    if (instruction->operation == ISA_OP_HALT || instruction->operation == ISA_OP_RTI)
        return false;
    isa_value taken = isa_condition_holds(machine, instruction->condition);
    uint32_t pc = work->path->at.execute.stage.pc;
    isa_value target = isa_jump_target(machine, instruction, pc);
    if (instruction->operation != ISA_OP_BRA)
        jump->is_computed = target.ir || !is_followed(work, pc, target.number);
    jump->backward = node_of(work->ir, isa_jumps_back(instruction, pc, target));
    jump->taken = node_of(work->ir, taken);
    jump->target = node_of(work->ir, target);
    if (jump->is_computed) {
        ir_ref obstacle = ir_add(work->ir, (ir_node){.operation = IR_OBSTACLE, .a = jump->target});
        path_exit_if(work, node_of(work->ir, SELECT(taken, value_of(work->ir, obstacle), K(0))), EXIT_STEP);
    }
    return true;
}

bool translate_packet(translation *work, path_jump *jump)
{
    block_path *path = work->path;
    const stored_packet *packet = path->at.execute.packet;
    const isa_instruction *unit = packet->decoded.unit;
    path_writes now_writes;
    path_writes late_writes;
    now_writes.count = late_writes.count = 0;
    isa_machine now = {work, &now_writes};
    isa_machine late = {work, &late_writes};

    if (packet->parts & PART_BREAKPOINT || path_meets_clash(work, packet) ||
        packet->effects.inputs & path_unknown_modes(work))
        return false;
    if (packet->parts & PART_ECU && !path->at.delay_slots && !translate_jump(now, &unit[ISA_ECU], jump))
        return false;
    if (packet->parts & PART_ACCESS && !translate_access(now, late, &unit[ISA_MEM]))
        return false;
    units_run_middle(now, late, packet);
    if (packet->parts & PART_ALU_SCALAR)
        isa_run_scalar_alu(now, &unit[ISA_ALU], isa_get_alu_inputs(now, &unit[ISA_ALU]));

    path->has_hidden_state |= reads_early(path);
    path_land(work, &path->late);
    path_land(work, &now_writes);
    path->late = late_writes;
    path->late_ports = late_writes.count ? packet->ports_late : 0;
    polling_note(&path->effects, &packet->effects);
    path->tally += packet->decoded.instruction_count;
    return true;
}
