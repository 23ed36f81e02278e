/* The code of scalar effects: stores, the run's records, and the ends of paths. */
#include "emu/fast/backend/x86/generator.h"
#include "emu/fast/runtime/assist.h"

_Static_assert(sizeof(frame_entry) == 32, "effects_find_entry multiplies by this");

x86_operand effects_data_ram(generator *out, ir_ref offset, uint32_t beyond, unsigned bytes)
{
    x86_operand index = values_not_memory(out, offset);
    x86_operand memory = x86_sized(x86_beyond(IN_CORE(dtram[0]), beyond), bytes);
    return index.kind == X86_NUMBER ? x86_beyond(memory, (uint32_t)index.value % (2 * TRACE_STORE))
                                    : x86_indexed(memory, index.reg, 1);
}

x86_operand effects_find_entry(generator *out)
{
    EMIT(MOV, ECX, EAX);
    EMIT(AND, ECX, x86_number(2 * (FRAME_ENTRIES - 1)));
    EMIT(SHL, ECX, x86_number(4));
    return x86_indexed(IN_FRAME(entries[0].code), RCX, 1);
}

static void call_assist(generator *out, const ir_node *node, const uint32_t *by_vectors)
{
    EMIT(MOV, EAX, values_anywhere(out, node->a));
    EMIT(CALL, shared_target(out, by_vectors[values_have_live_vectors(out)]));
    EMIT(MOV, values_result(out), EAX);
}

/* The two cases that assist.h describes need no call. */
static void locate(generator *out, const ir_node *node)
{
    const ir_node *known = &out->program->nodes[node->a];
    if (known->operation == IR_CONSTANT && known->k & ASSIST_LOCAL_BIT) {
        EMIT(MOV, ECX, x86_number(node->k));
        call_assist(out, node, out->shared.locate);
        return;
    }
    x86_operand address = values_in_register(out, node->a);
    x86_operand result = values_result(out);
    out->encoder.has_failed |= out->detour_count == MOST_DETOURS;
    locate_detour *detour = &out->detours[out->detour_count++ % MOST_DETOURS];
    *detour = (locate_detour){
        .address = address.reg, .result = result.reg, .has_vectors = values_have_live_vectors(out), .request = node->k};
    EMIT(TEST, address, x86_number(ASSIST_LOCAL_BIT));
    detour->leaps[0] = x86_leap(&out->encoder, ZYDIS_MNEMONIC_JNZ);
    EMIT(MOV, result, address);
    EMIT(AND, result, IN_FRAME(window.offset_mask));
    EMIT(MOV, ECX, IN_FRAME(window.line_bits));
    EMIT(SHRX, EAX, result, ECX);
    EMIT(MOV, x86_quad(RCX), IN_FRAME(window.tags));
    EMIT(MOVBE, EAX, x86_indexed(x86_memory(4, RCX, 0), RAX, 4));
    EMIT(MOV, ECX, address);
    EMIT(OR, ECX, x86_number(ASSIST_TAG_FLAGS));
    EMIT(XOR, EAX, ECX);
    EMIT(TEST, x86_beyond(IN_FRAME(window.tag_bits[0]), node->k & ASSIST_STORE ? 4 : 0), EAX);
    detour->leaps[1] = x86_leap(&out->encoder, ZYDIS_MNEMONIC_JNZ);
    EMIT(ADD, result, IN_FRAME(window.base));
    detour->back = out->encoder.length;
    EMIT(AND, result, x86_number(-(node->k & ASSIST_SIZE)));
}

void effects_write_detour(generator *out, const locate_detour *detour)
{
    x86_operand result = x86_long(detour->result);
    x86_land(&out->encoder, detour->leaps[0]);
    EMIT(LEA, result, x86_memory(8, detour->address, -ASSIST_RAM_BASE));
    EMIT(CMP, result, IN_FRAME(ram_bytes));
    EMIT(JB, x86_code((int32_t)detour->back));
    x86_land(&out->encoder, detour->leaps[1]);
    EMIT(MOV, EAX, x86_long(detour->address));
    EMIT(MOV, ECX, x86_number(detour->request));
    EMIT(CALL, shared_target(out, out->shared.locate[detour->has_vectors]));
    EMIT(MOV, result, EAX);
    EMIT(JMP, x86_code((int32_t)detour->back));
}

static void put(generator *out, const ir_node *node)
{
    x86_operand value = values_not_memory(out, node->a);
    values_overwrite(out, node->k, node->a);
    EMIT(MOV, guest_register(node->k), value);
    values_found_in(out, node->k, node->a);
}

static void write_data(generator *out, const ir_node *node)
{
    x86_operand memory = effects_data_ram(out, node->a, node->k, 4);
    if (node->n == 4) {
        EMIT(MOVBE, memory, values_in_register(out, node->b));
        return;
    }
    EMIT(MOV, EAX, values_anywhere(out, node->b));
    EMIT(BSWAP, EAX);
    EMIT(MOV, x86_sized(memory, 2), x86_sized(EAX, 2));
    if (node->n == 3) {
        EMIT(SHR, EAX, x86_number(16));
        EMIT(MOV, x86_sized(x86_beyond(memory, 2), 1), x86_sized(EAX, 1));
    }
}

static void trace(generator *out, const ir_node *node)
{
    x86_operand entry = values_not_memory(out, node->a);
    entry = entry.kind == X86_NUMBER ? x86_number((uint32_t)(int16_t)entry.value) : x86_sized(entry, 2);
    EMIT(MOV, x86_indexed(x86_beyond(IN_FRAME(trace[0]), 2 * node->k), POSITION, 2), entry);
}

static void append(generator *out, const ir_node *node)
{
    x86_operand word = values_not_memory(out, node->a);
    x86_operand count = x86_memory(4, RBP, (int32_t)node->k);
    EMIT(MOV, ECX, count);
    EMIT(MOV, x86_indexed(x86_beyond(count, offsetof(logged_words, all)), RCX, 4), word);
    EMIT(ADD, ECX, x86_number(1));
    EMIT(MOV, count, ECX);
}

static void keep(generator *out, const ir_node *node)
{
    x86_operand scratch = node->n == 16 ? x86_vector(SCRATCH_VECTOR) : x86_sized(EAX, node->n);
    ZydisMnemonic move = node->n == 16 ? ZYDIS_MNEMONIC_VMOVDQU : ZYDIS_MNEMONIC_MOV;
    X86_EMIT(&out->encoder, move, scratch, effects_data_ram(out, node->a, 0, node->n));
    X86_EMIT(&out->encoder, move, x86_indexed(x86_sized(x86_beyond(IN_FRAME(old[0]), node->k), node->n), KEPT, 1),
             scratch);
}

/* As polling_note. Once there is work, which is the usual case, nothing else matters. */
static void note(generator *out, const ir_node *node)
{
    x86_operand outputs = x86_quad(RCX);
    EMIT(CMP, IN_CORE(recent.effects.work), x86_number(0));
    uint32_t has_worked = x86_leap(&out->encoder, ZYDIS_MNEMONIC_JNZ);
    EMIT(MOV, outputs, IN_CORE(recent.effects.outputs));
    EMIT(ANDN, x86_quad(RAX), outputs, pool_constant(out, node->k + offsetof(polling_effects, inputs) / 8, 8));
    EMIT(OR, IN_CORE(recent.effects.inputs), x86_quad(RAX));
    EMIT(ANDN, x86_quad(RAX), outputs, pool_constant(out, node->k + (uint32_t)offsetof(polling_effects, work) / 8, 8));
    EMIT(MOV, IN_CORE(recent.effects.work), x86_quad(RAX));
    EMIT(OR, outputs, pool_constant(out, node->k + (uint32_t)offsetof(polling_effects, outputs) / 8, 8));
    EMIT(MOV, IN_CORE(recent.effects.outputs), outputs);
    x86_land(&out->encoder, has_worked);
}

/* As polling_begin_stretch. */
static void restart(generator *out, const ir_node *node)
{
    x86_operand head = values_not_memory(out, node->a);
    EMIT(XOR, EAX, EAX);
    EMIT(MOV, IN_CORE(recent.effects.inputs), x86_quad(RAX));
    EMIT(MOV, IN_CORE(recent.effects.outputs), x86_quad(RAX));
    EMIT(MOV, IN_CORE(recent.effects.work), x86_quad(RAX));
    EMIT(MOV, EAX, x86_sized(IN_CORE(clock), 4));
    EMIT(ADD, EAX, x86_long(POSITION));
    EMIT(MOV, IN_CORE(recent.start), EAX);
    if (head.kind != X86_NUMBER)
        EMIT(LEA, EAX, x86_memory(8, head.reg, 1));
    EMIT(MOV, IN_CORE(recent.only_loop), head.kind == X86_NUMBER ? x86_number((uint32_t)head.value + 1) : EAX);
}

static void go_to_block(generator *out, const ir_node *node)
{
    x86_operand pc = values_anywhere(out, node->a);
    EMIT(MOV, EAX, pc);
    if (pc.kind == X86_NUMBER)
        EMIT(JMP, x86_beyond(IN_FRAME(entries[0].code), frame_entry_index((uint32_t)pc.value) * sizeof(frame_entry)));
    else
        EMIT(JMP, effects_find_entry(out));
}

static void add_unless_zero(generator *out, x86_operand total, uint32_t number)
{
    if (number)
        EMIT(ADD, total, x86_number(number));
}

void effects_generate(generator *out, const ir_node *node)
{
    switch (node->operation) {
    case IR_LOCATE: locate(out, node); break;
    case IR_SET_MASKS: call_assist(out, node, out->shared.set_masks); break;
    case IR_PUT: put(out, node); break;
    case IR_SET_FIELD: EMIT(MOV, x86_memory(4, RBP, (int32_t)node->k), values_not_memory(out, node->a)); break;
    case IR_WRITE: write_data(out, node); break;
    case IR_TRACE: trace(out, node); break;
    case IR_APPEND: append(out, node); break;
    case IR_KEEP: keep(out, node); break;
    case IR_NOTE: note(out, node); break;
    case IR_WORKED: EMIT(MOV, IN_CORE(recent.effects.work), x86_number(1)); break;
    case IR_RESTART: restart(out, node); break;
    case IR_ADVANCE:
        add_unless_zero(out, x86_long(POSITION), node->k & 0xffff);
        add_unless_zero(out, x86_long(KEPT), node->k >> 16);
        break;
    case IR_TALLY: add_unless_zero(out, IN_FRAME(tally), node->k); break;
    case IR_LINK: go_to_block(out, node); break;
    case IR_LOOP: EMIT(JMP, x86_code((int32_t)out->loop)); break;
    default: EMIT(MOV, EAX, x86_number(node->k)); EMIT(JMP, shared_target(out, out->shared.leave));
    }
}
