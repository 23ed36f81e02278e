/* The code of whatever reads or writes the core or the frame, and of the ends of paths. */
#include "emu/fast/backend/native/lowering.h"
#include "emu/fast/runtime/assist.h"

static void update(generator *out, unsigned operation, operand place, operand by)
{
    host_compute(out, operation, place, place, by);
}

static operand element(operand bytes, operand index)
{
    return index.kind == OPERAND_NUMBER ? operand_beyond(bytes, (uint32_t)index.value)
                                        : operand_indexed(bytes, index, 1);
}

/* Registers */

static void get(generator *out, const ir_node *node)
{
    values_overwrite(out, node->k, out->at); /* an earlier value may be there too */
    values_found_in(out, node->k, out->at);
}

static void put(generator *out, const ir_node *node)
{
    operand value = values_not_memory(out, node->a);
    values_overwrite(out, node->k, node->a);
    host_move(out, guest_register(node->k), value);
    values_found_in(out, node->k, node->a);
}

static operand guest_lanes(const ir_node *node)
{
    return operand_sized(guest_register(node->k), 4U * node->n);
}

static void put_lanes(generator *out, const ir_node *node)
{
    for (uint32_t lane = 0; lane < node->n; lane++)
        values_overwrite(out, node->k + lane, 0);
    host_move(out, guest_lanes(node), values_in_register(out, node->a));
}

/* Data RAM */

/* A constant offset may be any number in code that is never reached. */
static operand data_ram(generator *out, const ir_node *node, uint32_t beyond, unsigned bytes)
{
    operand offset = values_not_memory(out, node->a);
    operand start = HOST.data_ram == HOST.core ? IN_CORE(dtram[0]) : operand_memory(1, HOST.data_ram, 0);
    offset.value &= 2 * TRACE_STORE - 1;
    return element(operand_sized(operand_beyond(start, beyond), bytes), offset);
}

static void read_data(generator *out, const ir_node *node)
{
    operand memory = data_ram(out, node, node->k, node->n);
    host_move_swapped(out, values_result_over(out, node->a), memory);
}

static void write_data(generator *out, const ir_node *node)
{
    operand memory = data_ram(out, node, node->k, 4);
    if (node->n == 4) {
        host_move_swapped(out, memory, values_in_register(out, node->b));
        return;
    }
    host_move(out, SCRATCH_A, values_anywhere(out, node->b));
    host_move_swapped(out, SCRATCH_A, SCRATCH_A);
    host_move(out, operand_sized(memory, 2), SCRATCH_A);
    if (node->n == 3) {
        update(out, ISA_RIGHT, SCRATCH_A, operand_number(16));
        host_move(out, operand_sized(operand_beyond(memory, 2), 1), SCRATCH_A);
    }
}

static void read_lanes(generator *out, const ir_node *node)
{
    operand memory = data_ram(out, node, node->k, 4U * node->n);
    host_load_lanes(out, values_result(out), memory);
}

static void write_lanes(generator *out, const ir_node *node)
{
    operand lanes = values_in_register(out, node->b);
    host_store_lanes(out, data_ram(out, node, 0, 4U * node->n), lanes);
}

static void keep(generator *out, const ir_node *node)
{
    operand scratch = node->n == 16 ? generator_scratch_vector() : operand_sized(SCRATCH_A, node->n);
    host_move(out, scratch, data_ram(out, node, 0, node->n));
    host_move(out, operand_indexed(operand_sized(operand_beyond(IN_FRAME(old[0]), node->k), node->n), KEPT, 1),
              scratch);
}

/* Assists */

/* The function gets the frame, the node's a, and its k. */
static void call(generator *out, const ir_node *node, called_function function)
{
    host_move(out, SCRATCH_A, values_anywhere(out, node->a));
    host_move(out, SCRATCH_B, operand_number(node->k));
    host_call(out, generator_shared(out, out->shared.calls[function][values_have_live_vectors(out)]));
    host_move(out, values_result(out), SCRATCH_A);
}

/* The two cases that assist.h describes need no call. */
static void locate(generator *out, const ir_node *node)
{
    const ir_node *known = &out->program->nodes[node->a];
    if (known->operation == IR_CONSTANT && known->k & ASSIST_LOCAL_BIT) {
        call(out, node, CALLED_LOCATE);
        return;
    }
    operand address = values_in_register(out, node->a);
    operand result = values_result(out);
    out->has_failed |= out->detour_count == MOST_DETOURS;
    locate_detour *detour = &out->detours[out->detour_count++ % MOST_DETOURS];
    *detour = (locate_detour){
        .address = address.reg, .result = result.reg, .has_vectors = values_have_live_vectors(out), .request = node->k};
    detour->leaps[0] = host_leap_if(out, HOST_ANY_BITS, address, operand_number(ASSIST_LOCAL_BIT));
    host_compute(out, ISA_AND, result, address, IN_FRAME(window.offset_mask));
    host_move(out, SCRATCH_B, IN_FRAME(window.line_bits));
    host_compute(out, ISA_RIGHT, SCRATCH_A, result, SCRATCH_B);
    host_move(out, WIDE_B, IN_FRAME(window.tags));
    host_move_swapped(out, SCRATCH_A, operand_indexed(operand_memory(4, WIDE_B.reg, 0), SCRATCH_A, 4));
    host_compute(out, ISA_OR, SCRATCH_B, address, operand_number(ASSIST_TAG_FLAGS));
    update(out, ISA_XOR, SCRATCH_A, SCRATCH_B);
    operand tag_bits = operand_beyond(IN_FRAME(window.tag_bits[0]), node->k & ASSIST_STORE ? 4 : 0);
    detour->leaps[1] = host_leap_if(out, HOST_ANY_BITS, tag_bits, SCRATCH_A);
    update(out, ISA_ADD, result, IN_FRAME(window.base));
    detour->back = out->length;
    update(out, ISA_AND, result, operand_number(-(node->k & ASSIST_SIZE)));
}

void effects_write_detour(generator *out, const locate_detour *detour)
{
    operand address = operand_word(detour->address);
    operand result = operand_word(detour->result);
    generator_land(out, detour->leaps[0]);
    host_compute(out, ISA_ADD, result, address, operand_number(-(uint32_t)ASSIST_RAM_BASE));
    host_aim(out, host_leap_if(out, ISA_BELOW, result, IN_FRAME(ram_bytes)), detour->back);
    generator_land(out, detour->leaps[1]);
    host_move(out, SCRATCH_A, address);
    host_move(out, SCRATCH_B, operand_number(detour->request));
    host_call(out, generator_shared(out, out->shared.calls[CALLED_LOCATE][detour->has_vectors]));
    host_move(out, result, SCRATCH_A);
    host_jump(out, operand_target((int32_t)detour->back));
}

/* The run's records */

static void trace(generator *out, const ir_node *node)
{
    operand entry = operand_indexed(operand_beyond(IN_FRAME(trace[0]), 2 * node->k), POSITION, 2);
    host_move(out, entry, values_not_memory(out, node->a));
}

static void append(generator *out, const ir_node *node)
{
    operand word = values_not_memory(out, node->a);
    operand count = frame_word(node->k);
    host_move(out, SCRATCH_B, count);
    host_move(out, operand_indexed(operand_beyond(count, offsetof(logged_words, all)), SCRATCH_B, 4), word);
    update(out, ISA_ADD, SCRATCH_B, operand_number(1));
    host_move(out, count, SCRATCH_B);
}

static void add_unless_zero(generator *out, operand total, uint32_t number)
{
    if (number)
        update(out, ISA_ADD, total, operand_number(number));
}

/* Polling */

#define NOTED(field) pool_constant(out, node->k + (uint32_t)offsetof(polling_effects, field) / 8, 8)

/* As polling_note. Once there is work, which is the usual case, nothing else matters. */
static void note(generator *out, const ir_node *node)
{
    operand outputs = WIDE_B;
    uint32_t has_worked = host_leap_if(out, ISA_UNEQUAL, IN_CORE(recent.effects.work), operand_number(0));
    host_move(out, outputs, IN_CORE(recent.effects.outputs));
    host_compute(out, HOST_AND_NOT, WIDE_A, NOTED(inputs), outputs);
    update(out, ISA_OR, IN_CORE(recent.effects.inputs), WIDE_A);
    host_compute(out, HOST_AND_NOT, WIDE_A, NOTED(work), outputs);
    host_move(out, IN_CORE(recent.effects.work), WIDE_A);
    update(out, ISA_OR, outputs, NOTED(outputs));
    host_move(out, IN_CORE(recent.effects.outputs), outputs);
    generator_land(out, has_worked);
}

/* As polling_begin_stretch. */
static void restart(generator *out, const ir_node *node)
{
    operand head = values_not_memory(out, node->a);
    operand only_loop = head.kind == OPERAND_NUMBER ? operand_number((uint32_t)head.value + 1) : SCRATCH_A;
    update(out, ISA_XOR, SCRATCH_A, SCRATCH_A);
    host_move(out, IN_CORE(recent.effects.inputs), WIDE_A);
    host_move(out, IN_CORE(recent.effects.outputs), WIDE_A);
    host_move(out, IN_CORE(recent.effects.work), WIDE_A);
    host_compute(out, ISA_ADD, SCRATCH_A, operand_sized(IN_CORE(clock), 4), POSITION);
    host_move(out, IN_CORE(recent.start), SCRATCH_A);
    if (head.kind != OPERAND_NUMBER)
        host_compute(out, ISA_ADD, only_loop, head, operand_number(1));
    host_move(out, IN_CORE(recent.only_loop), only_loop);
}

static void find_work(generator *out, const ir_node *node)
{
    host_move(out, WIDE_A, IN_CORE(recent.effects.outputs));
    host_compute(out, HOST_AND_NOT, WIDE_A, pool_constant(out, node->k, 8), WIDE_A);
    update(out, ISA_OR, WIDE_A, IN_CORE(recent.effects.work));
    host_set_if(out, ISA_UNEQUAL, values_result(out), WIDE_A, operand_number(0));
}

static void find_looks(generator *out, const ir_node *node)
{
    operand looks = element(IN_CORE(polling.known.looks[0]), values_not_memory(out, node->a));
    host_move(out, values_result_over(out, node->a), looks);
}

/* Links */

/* The frame's entry for the address in the first scratch register. It takes the second. */
static operand find_entry(generator *out)
{
    _Static_assert(sizeof(frame_entry) == 2 << 4, "an entry is for two bytes of code");
    host_compute(out, ISA_AND, SCRATCH_B, SCRATCH_A, operand_number(2 * (FRAME_ENTRIES - 1)));
    update(out, ISA_LEFT, SCRATCH_B, operand_number(4));
    return operand_indexed(IN_FRAME(entries[0].code), SCRATCH_B, 1);
}

static void find_obstacle(generator *out, const ir_node *node)
{
    host_move(out, SCRATCH_A, values_anywhere(out, node->a));
    operand entry = operand_sized(find_entry(out), 4);
    operand result = values_result(out);
    host_compute(out, ISA_XOR, result, operand_beyond(entry, offsetof(frame_entry, pc)), SCRATCH_A);
    uint32_t has_no_lines = host_leap_if(out, HOST_ANY_BITS, SCRATCH_A, operand_number(ASSIST_LOCAL_BIT));
    for (uint32_t line = 0; line < BLOCK_HEAD_LINES; line++) {
        operand slot = operand_sized(operand_beyond(entry, (uint32_t)offsetof(frame_entry, slots) + 2 * line), 2);
        host_move(out, SCRATCH_A, slot);
        host_move(out, SCRATCH_A, operand_indexed(IN_FRAME(line_keys[0]), SCRATCH_A, 4));
        update(out, ISA_XOR, SCRATCH_A, operand_beyond(entry, (uint32_t)offsetof(frame_entry, keys) + 4 * line));
        update(out, ISA_OR, result, SCRATCH_A);
    }
    generator_land(out, has_no_lines);
}

static void go_to_block(generator *out, const ir_node *node)
{
    operand pc = values_anywhere(out, node->a);
    host_move(out, SCRATCH_A, pc);
    if (pc.kind == OPERAND_NUMBER)
        host_jump(out, operand_beyond(IN_FRAME(entries[0].code),
                                      frame_entry_index((uint32_t)pc.value) * sizeof(frame_entry)));
    else
        host_jump(out, find_entry(out));
}

static void leave(generator *out, const ir_node *node)
{
    host_move(out, SCRATCH_A, operand_number(node->k));
    host_jump(out, generator_shared(out, out->shared.leave));
}

void effects_generate(generator *out, const ir_node *node)
{
    switch (node->operation) {
    case IR_CONSTANT:
    case IR_CONSTANT_LANES:
    case IR_FIELD: break;
    case IR_COUNT_DOWN: host_scalar(out, node); break;
    case IR_LOOKS: find_looks(out, node); break;
    case IR_OBSTACLE: find_obstacle(out, node); break;
    case IR_GET: get(out, node); break;
    case IR_GET_LANES: host_move(out, values_result(out), guest_lanes(node)); break;
    case IR_READ: read_data(out, node); break;
    case IR_READ_LANES: read_lanes(out, node); break;
    case IR_POSITION: host_move(out, values_result(out), POSITION); break;
    case IR_WORK: find_work(out, node); break;
    case IR_LOCATE: locate(out, node); break;
    case IR_SET_MASKS: call(out, node, CALLED_SET_MASKS); break;
    case IR_PUT: put(out, node); break;
    case IR_PUT_LANES: put_lanes(out, node); break;
    case IR_SET_FIELD: host_move(out, frame_word(node->k), values_not_memory(out, node->a)); break;
    case IR_WRITE: write_data(out, node); break;
    case IR_WRITE_LANES: write_lanes(out, node); break;
    case IR_TRACE: trace(out, node); break;
    case IR_APPEND: append(out, node); break;
    case IR_KEEP: keep(out, node); break;
    case IR_NOTE: note(out, node); break;
    case IR_WORKED: host_move(out, IN_CORE(recent.effects.work), operand_number(1)); break;
    case IR_RESTART: restart(out, node); break;
    case IR_ADVANCE:
        add_unless_zero(out, POSITION, node->k & 0xffff);
        add_unless_zero(out, KEPT, node->k >> 16);
        break;
    case IR_TALLY: add_unless_zero(out, IN_FRAME(tally), node->k); break;
    case IR_EXIT:
    case IR_ABORT: leave(out, node); break;
    case IR_LINK: go_to_block(out, node); break;
    case IR_LOOP: host_jump(out, operand_target((int32_t)out->loop)); break;
    default: (node->operation < ISA_LANES_ADD ? host_scalar : host_lanes)(out, node);
    }
}
