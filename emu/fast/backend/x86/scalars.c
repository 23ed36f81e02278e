/* The code of the scalar primitives. */
#include "emu/fast/backend/x86/generator.h"

static const ZydisMnemonic SETS[] = {ZYDIS_MNEMONIC_SETZ,  ZYDIS_MNEMONIC_SETNZ, ZYDIS_MNEMONIC_SETB,
                                     ZYDIS_MNEMONIC_SETNB, ZYDIS_MNEMONIC_SETL,  ZYDIS_MNEMONIC_SETNL};
static const ZydisMnemonic MOVES[] = {ZYDIS_MNEMONIC_CMOVZ,  ZYDIS_MNEMONIC_CMOVNZ, ZYDIS_MNEMONIC_CMOVB,
                                      ZYDIS_MNEMONIC_CMOVNB, ZYDIS_MNEMONIC_CMOVL,  ZYDIS_MNEMONIC_CMOVNL};

ZydisMnemonic scalars_compare(generator *out, const ir_node *node, unsigned comparison,
                              const ZydisMnemonic *by_comparison)
{
    x86_operand a = values_not_number(out, node->a);
    x86_operand b = a.kind == X86_MEMORY ? values_not_memory(out, node->b) : values_anywhere(out, node->b);
    if (a.kind == X86_GENERAL && b.kind == X86_NUMBER && !b.value)
        EMIT(TEST, a, a);
    else
        EMIT(CMP, a, b);
    return by_comparison[comparison - ISA_EQUAL];
}

static void give_flag(generator *out, ZydisMnemonic set)
{
    out->pinned = 0;
    X86_EMIT(&out->encoder, set, x86_sized(EAX, 1));
    EMIT(MOVZX, values_result(out), x86_sized(EAX, 1));
}

static void combine(generator *out, const ir_node *node, ZydisMnemonic mnemonic)
{
    bool is_swapped = node->operation != ISA_SUBTRACT && out->last_use[node->a] > out->at &&
                      out->last_use[node->b] == out->at && values_anywhere(out, node->b).kind == X86_GENERAL;
    x86_operand second = values_anywhere(out, is_swapped ? node->a : node->b);
    X86_EMIT(&out->encoder, mnemonic, values_result_from(out, is_swapped ? node->b : node->a), second);
}

static void add(generator *out, const ir_node *node)
{
    x86_operand a = values_anywhere(out, node->a);
    x86_operand b = values_anywhere(out, node->b);
    if (a.kind != X86_GENERAL || b.kind == X86_MEMORY) {
        combine(out, node, ZYDIS_MNEMONIC_ADD);
        return;
    }
    x86_operand sum = x86_memory(8, a.reg, b.value);
    EMIT(LEA, values_result_over(out, node->a), b.kind == X86_GENERAL ? x86_indexed(sum, b.reg, 1) : sum);
}

static void multiply(generator *out, const ir_node *node)
{
    x86_operand b = values_anywhere(out, node->b);
    if (b.kind != X86_NUMBER) {
        combine(out, node, ZYDIS_MNEMONIC_IMUL);
        return;
    }
    x86_operand a = values_not_number(out, node->a);
    EMIT(IMUL, values_result_over(out, node->a), a, b);
}

static void shift(generator *out, const ir_node *node, ZydisMnemonic by_number, ZydisMnemonic by_register)
{
    x86_operand distance = values_not_memory(out, node->b);
    if (distance.kind == X86_NUMBER) {
        X86_EMIT(&out->encoder, by_number, values_result_from(out, node->a), distance);
    } else if (node->operation == ISA_ROTATE) {
        EMIT(MOV, ECX, distance);
        EMIT(ROR, values_result_from(out, node->a), x86_sized(ECX, 1));
    } else {
        x86_operand a = values_not_number(out, node->a);
        X86_EMIT(&out->encoder, by_register, values_result_over(out, node->a), a, distance);
    }
}

/* Loads and spills are moves, which leave the host's flags alone. */
static void choose(generator *out, const ir_node *node)
{
    ZydisMnemonic move = scalars_compare(out, node, node->n, MOVES);
    out->pinned = 0;
    x86_operand then = values_not_number(out, node->c);
    X86_EMIT(&out->encoder, move, values_result_from(out, node->d), then);
}

static void widen(generator *out, unsigned reg, ir_ref value)
{
    x86_operand from = values_anywhere(out, value);
    X86_EMIT(&out->encoder, from.kind == X86_NUMBER ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVSXD, x86_quad(reg), from);
}

static void multiply_wide(generator *out, const ir_node *node)
{
    x86_operand distance = values_not_memory(out, node->c);
    widen(out, RAX, node->a);
    widen(out, RCX, node->b);
    EMIT(IMUL, x86_quad(RAX), x86_quad(RCX));
    if (distance.kind != X86_NUMBER)
        EMIT(SARX, x86_quad(RAX), x86_quad(RAX), x86_sized(distance, 8));
    else if (distance.value & 63)
        EMIT(SAR, x86_quad(RAX), x86_number((uint32_t)distance.value & 63));
    if (node->operation == ISA_PRODUCT) {
        out->pinned = 0;
        EMIT(MOV, values_result(out), EAX);
        return;
    }
    EMIT(MOVSXD, x86_quad(RCX), EAX);
    EMIT(CMP, x86_quad(RAX), x86_quad(RCX));
    give_flag(out, ZYDIS_MNEMONIC_SETNZ);
}

static void find_obstacle(generator *out, const ir_node *node)
{
    EMIT(MOV, EAX, values_anywhere(out, node->a));
    x86_operand entry = x86_sized(effects_find_entry(out), 4);
    x86_operand result = values_result(out);
    EMIT(MOV, result, x86_beyond(entry, offsetof(frame_entry, pc)));
    EMIT(XOR, result, EAX);
    for (uint32_t line = 0; line < BLOCK_HEAD_LINES; line++) {
        EMIT(MOVZX, EAX, x86_sized(x86_beyond(entry, (uint32_t)offsetof(frame_entry, slots) + 2 * line), 2));
        EMIT(MOV, EAX, x86_indexed(IN_FRAME(line_keys[0]), RAX, 4));
        EMIT(XOR, EAX, x86_beyond(entry, (uint32_t)offsetof(frame_entry, keys) + 4 * line));
        EMIT(OR, result, EAX);
    }
}

static void find_looks(generator *out, const ir_node *node)
{
    x86_operand slot = values_not_memory(out, node->a);
    x86_operand looks = IN_CORE(polling.known.looks[0]);
    looks = slot.kind == X86_NUMBER ? x86_beyond(looks, (uint32_t)slot.value) : x86_indexed(looks, slot.reg, 1);
    EMIT(MOVZX, values_result_over(out, node->a), looks);
}

static void find_work(generator *out, const ir_node *node)
{
    EMIT(MOV, x86_quad(RAX), IN_CORE(recent.effects.outputs));
    EMIT(ANDN, x86_quad(RAX), x86_quad(RAX), pool_constant(out, node->k, 8));
    EMIT(OR, x86_quad(RAX), IN_CORE(recent.effects.work));
    give_flag(out, ZYDIS_MNEMONIC_SETNZ);
}

static void read_data(generator *out, const ir_node *node)
{
    x86_operand memory = effects_data_ram(out, node->a, node->k, node->n);
    x86_operand result = values_result_over(out, node->a);
    X86_EMIT(&out->encoder, node->n == 4 ? ZYDIS_MNEMONIC_MOVBE : ZYDIS_MNEMONIC_MOVZX, result, memory);
    if (node->n == 2)
        EMIT(ROL, x86_sized(result, 2), x86_number(8));
}

void scalars_generate(generator *out, const ir_node *node)
{
    x86_operand result;
    switch (node->operation) {
    case IR_CONSTANT:
    case IR_FIELD: break;
    case IR_GET: values_found_in(out, node->k, out->at); break;
    case ISA_ADD: add(out, node); break;
    case ISA_SUBTRACT: combine(out, node, ZYDIS_MNEMONIC_SUB); break;
    case ISA_MULTIPLY: multiply(out, node); break;
    case ISA_AND: combine(out, node, ZYDIS_MNEMONIC_AND); break;
    case ISA_OR: combine(out, node, ZYDIS_MNEMONIC_OR); break;
    case ISA_XOR: combine(out, node, ZYDIS_MNEMONIC_XOR); break;
    case ISA_LEFT: shift(out, node, ZYDIS_MNEMONIC_SHL, ZYDIS_MNEMONIC_SHLX); break;
    case ISA_RIGHT: shift(out, node, ZYDIS_MNEMONIC_SHR, ZYDIS_MNEMONIC_SHRX); break;
    case ISA_SIGNED_RIGHT: shift(out, node, ZYDIS_MNEMONIC_SAR, ZYDIS_MNEMONIC_SARX); break;
    case ISA_ROTATE: shift(out, node, ZYDIS_MNEMONIC_ROR, ZYDIS_MNEMONIC_ROR); break;
    case ISA_ADD_OVERFLOWS:
    case ISA_SUBTRACT_OVERFLOWS:
        EMIT(MOV, EAX, values_anywhere(out, node->a));
        X86_EMIT(&out->encoder, node->operation == ISA_ADD_OVERFLOWS ? ZYDIS_MNEMONIC_ADD : ZYDIS_MNEMONIC_SUB, EAX,
                 values_anywhere(out, node->b));
        give_flag(out, ZYDIS_MNEMONIC_SETO);
        break;
    case ISA_SELECT: choose(out, node); break;
    case ISA_BIT_LENGTH:
        EMIT(LZCNT, EAX, values_not_number(out, node->a));
        EMIT(NEG, EAX);
        EMIT(LEA, values_result_over(out, node->a), x86_memory(8, RAX, 32));
        break;
    case ISA_PRODUCT:
    case ISA_PRODUCT_OVERFLOWS: multiply_wide(out, node); break;
    case IR_COUNT_DOWN:
        result = values_result_from(out, node->a);
        EMIT(CMP, result, x86_number(1));
        EMIT(ADC, result, x86_number(UINT32_MAX));
        break;
    case IR_LOOKS: find_looks(out, node); break;
    case IR_OBSTACLE: find_obstacle(out, node); break;
    case IR_READ: read_data(out, node); break;
    case IR_POSITION: EMIT(MOV, values_result(out), x86_long(POSITION)); break;
    case IR_WORK: find_work(out, node); break;
    default: give_flag(out, scalars_compare(out, node, node->operation, SETS));
    }
}
