/* The code of everything that has four lanes. Lane 0 is the lowest of a host vector. */
#include "emu/fast/backend/x86/generator.h"

#include <string.h>

#define SCRATCH x86_vector(SCRATCH_VECTOR)

enum { NIL = 0x80, SWAP_HALVES = 0x4e };

void lanes_write_shuffles(generator *out)
{
    static const uint8_t shuffles[SHUFFLES][16] = {
        [SHUFFLE_WORDS] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12},
        [SHUFFLE_FROM_WORDS] = {NIL, NIL, 1, 0, NIL, NIL, 3, 2, NIL, NIL, 5, 4, NIL, NIL, 7, 6},
        [SHUFFLE_TO_WORDS] = {3, 2, 7, 6, 11, 10, 15, 14},
        [SHUFFLE_FROM_BYTES] = {3, NIL, NIL, NIL, 2, NIL, NIL, NIL, 1, NIL, NIL, NIL, 0, NIL, NIL, NIL},
    };
    out->shared.shuffles = out->encoder.length;
    memcpy(out->encoder.bytes + out->encoder.length, shuffles, sizeof shuffles);
    out->encoder.length += sizeof shuffles;
}

static void shuffle(generator *out, x86_operand to, x86_operand from, lane_shuffle which)
{
    int32_t offset = shared_target(out, out->shared.shuffles + 16 * which).value;
    EMIT(VPSHUFB, to, from, (x86_operand){X86_CONSTANT, 16, 0, 0, offset});
}

static void apply(generator *out, const ir_node *node, ZydisMnemonic mnemonic, x86_operand second)
{
    x86_operand a = values_in_register(out, node->a);
    X86_EMIT(&out->encoder, mnemonic, values_result_over(out, node->a), a, second);
}

static void insert(generator *out, const ir_node *node)
{
    x86_operand b = values_not_number(out, node->b);
    x86_operand a = values_in_register(out, node->a);
    EMIT(VPINSRD, values_result_over(out, node->a), a, b, x86_number(node->n));
}

static void spread(generator *out, const ir_node *node)
{
    x86_operand b = values_not_number(out, node->b);
    x86_operand result = values_result(out);
    EMIT(VMOVD, result, b);
    if (node->operation == ISA_LANES_SPLAT)
        EMIT(VPSHUFD, result, result, x86_number(0));
    else
        shuffle(out, result, result, SHUFFLE_FROM_BYTES);
}

static void reduce(generator *out, const ir_node *node)
{
    x86_operand a = values_in_register(out, node->a);
    x86_operand result = values_result(out);
    if (node->operation == ISA_LANES_TO_BYTES) {
        EMIT(VPACKSSDW, SCRATCH, a, a);
        EMIT(VPACKUSWB, SCRATCH, SCRATCH, SCRATCH);
        EMIT(VMOVD, result, SCRATCH);
        EMIT(BSWAP, result);
    } else if (node->operation == ISA_LANES_SUM) {
        EMIT(VPSHUFD, SCRATCH, a, x86_number(SWAP_HALVES));
        EMIT(VPADDD, SCRATCH, SCRATCH, a);
        EMIT(VMOVQ, x86_quad(RAX), SCRATCH);
        EMIT(RORX, x86_sized(result, 8), x86_quad(RAX), x86_number(32));
        EMIT(ADD, result, EAX);
    } else if (node->n) {
        EMIT(VPEXTRD, result, a, x86_number(node->n));
    } else {
        EMIT(VMOVD, result, a);
    }
}

/* Three lanes are read as they are written, so that the host can pass the stores on to the loads. */
static void get(generator *out, const ir_node *node)
{
    x86_operand result = values_result(out);
    if (node->n == 4) {
        EMIT(VMOVDQU, result, x86_sized(guest_register(node->k), 16));
        return;
    }
    EMIT(VMOVQ, result, x86_sized(guest_register(node->k), 8));
    EMIT(VPINSRD, result, result, guest_register(node->k + 2), x86_number(2));
}

static void put(generator *out, const ir_node *node)
{
    for (uint32_t lane = 0; lane < node->n; lane++)
        values_overwrite(out, node->k + lane, 0);
    x86_operand a = values_in_register(out, node->a);
    if (node->n == 4) {
        EMIT(VMOVDQU, x86_sized(guest_register(node->k), 16), a);
        return;
    }
    EMIT(VMOVQ, x86_sized(guest_register(node->k), 8), a);
    EMIT(VPEXTRD, guest_register(node->k + 2), a, x86_number(2));
}

static void read_data(generator *out, const ir_node *node)
{
    x86_operand memory = effects_data_ram(out, node->a, node->k, 4U * node->n);
    x86_operand result = values_result(out);
    if (node->n == 1) {
        EMIT(VPMOVZXBD, result, memory);
        return;
    }
    X86_EMIT(&out->encoder, node->n == 2 ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVDQU, result, memory);
    shuffle(out, result, result, node->n == 2 ? SHUFFLE_FROM_WORDS : SHUFFLE_WORDS);
}

static void write_data(generator *out, const ir_node *node)
{
    shuffle(out, SCRATCH, values_in_register(out, node->b), node->n == 2 ? SHUFFLE_TO_WORDS : SHUFFLE_WORDS);
    X86_EMIT(&out->encoder, node->n == 2 ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVDQU,
             effects_data_ram(out, node->a, 0, 4U * node->n), SCRATCH);
}

void lanes_generate(generator *out, const ir_node *node)
{
    switch (node->operation) {
    case IR_CONSTANT_LANES: break;
    case ISA_LANES_ADD: apply(out, node, ZYDIS_MNEMONIC_VPADDD, values_anywhere(out, node->b)); break;
    case ISA_LANES_SUBTRACT: apply(out, node, ZYDIS_MNEMONIC_VPSUBD, values_anywhere(out, node->b)); break;
    case ISA_LANES_AND: apply(out, node, ZYDIS_MNEMONIC_VPAND, values_anywhere(out, node->b)); break;
    case ISA_LANES_PRODUCT: apply(out, node, ZYDIS_MNEMONIC_VPMADDWD, values_anywhere(out, node->b)); break;
    case ISA_LANES_LEFT: apply(out, node, ZYDIS_MNEMONIC_VPSLLD, x86_number(node->n)); break;
    case ISA_LANES_SIGNED_RIGHT: apply(out, node, ZYDIS_MNEMONIC_VPSRAD, x86_number(node->n)); break;
    case ISA_LANES_INSERT: insert(out, node); break;
    case ISA_LANES_SPLAT:
    case ISA_LANES_OF_BYTES: spread(out, node); break;
    case IR_GET_LANES: get(out, node); break;
    case IR_PUT_LANES: put(out, node); break;
    case IR_READ_LANES: read_data(out, node); break;
    case IR_WRITE_LANES: write_data(out, node); break;
    default: reduce(out, node);
    }
}
