/* The code of everything that has four lanes. Lane 0 is the lowest of a host vector. */
#include "emu/fast/backend/x86/encoder.h"

#include <string.h>

#define SCRATCH generator_scratch_vector()

enum { NIL = 0x80, SWAP_HALVES = 0x4e };

typedef enum { SHUFFLE_WORDS, SHUFFLE_FROM_WORDS, SHUFFLE_TO_WORDS, SHUFFLE_FROM_BYTES, SHUFFLES } lane_shuffle;

void host_write_tables(generator *out)
{
    static const uint8_t shuffles[SHUFFLES][16] = {
        [SHUFFLE_WORDS] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12},
        [SHUFFLE_FROM_WORDS] = {NIL, NIL, 1, 0, NIL, NIL, 3, 2, NIL, NIL, 5, 4, NIL, NIL, 7, 6},
        [SHUFFLE_TO_WORDS] = {3, 2, 7, 6, 11, 10, 15, 14},
        [SHUFFLE_FROM_BYTES] = {3, NIL, NIL, NIL, 2, NIL, NIL, NIL, 1, NIL, NIL, NIL, 0, NIL, NIL, NIL},
    };
    memcpy(out->bytes, shuffles, sizeof shuffles);
    out->length = sizeof shuffles;
}

static void shuffle(generator *out, operand to, operand from, lane_shuffle which)
{
    EMIT(VPSHUFB, to, from, operand_constant(16, generator_shared(out, 16 * which).value));
}

static void apply(generator *out, const ir_node *node, ZydisMnemonic mnemonic, operand second)
{
    operand a = values_in_register(out, node->a);
    EMIT_AS(mnemonic, values_result_over(out, node->a), a, second);
}

static void insert(generator *out, const ir_node *node)
{
    operand b = values_not_number(out, node->b);
    operand a = values_in_register(out, node->a);
    EMIT(VPINSRD, values_result_over(out, node->a), a, b, operand_number(node->n));
}

static void spread(generator *out, const ir_node *node)
{
    operand b = values_not_number(out, node->b);
    operand result = values_result(out);
    EMIT(VMOVD, result, b);
    if (node->operation == ISA_LANES_SPLAT)
        EMIT(VPSHUFD, result, result, operand_number(0));
    else
        shuffle(out, result, result, SHUFFLE_FROM_BYTES);
}

static void reduce(generator *out, const ir_node *node)
{
    operand a = values_in_register(out, node->a);
    operand result = values_result(out);
    if (node->operation == ISA_LANES_TO_BYTES) {
        EMIT(VPACKSSDW, SCRATCH, a, a);
        EMIT(VPACKUSWB, SCRATCH, SCRATCH, SCRATCH);
        EMIT(VMOVD, result, SCRATCH);
        EMIT(BSWAP, result);
    } else if (node->operation == ISA_LANES_SUM) {
        EMIT(VPSHUFD, SCRATCH, a, operand_number(SWAP_HALVES));
        EMIT(VPADDD, SCRATCH, SCRATCH, a);
        EMIT(VMOVQ, operand_wide(RAX), SCRATCH);
        EMIT(RORX, operand_sized(result, 8), operand_wide(RAX), operand_number(32));
        EMIT(ADD, result, EAX);
    } else if (node->n) {
        EMIT(VPEXTRD, result, a, operand_number(node->n));
    } else {
        EMIT(VMOVD, result, a);
    }
}

void host_load_lanes(generator *out, operand to, operand memory)
{
    if (memory.bytes == 4) {
        EMIT(VPMOVZXBD, to, memory);
        return;
    }
    EMIT_AS(memory.bytes == 8 ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVDQU, to, memory);
    shuffle(out, to, to, memory.bytes == 8 ? SHUFFLE_FROM_WORDS : SHUFFLE_WORDS);
}

void host_store_lanes(generator *out, operand memory, operand from)
{
    shuffle(out, SCRATCH, from, memory.bytes == 8 ? SHUFFLE_TO_WORDS : SHUFFLE_WORDS);
    EMIT_AS(memory.bytes == 8 ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVDQU, memory, SCRATCH);
}

void host_lanes(generator *out, const ir_node *node)
{
    switch (node->operation) {
    case ISA_LANES_ADD: apply(out, node, ZYDIS_MNEMONIC_VPADDD, values_anywhere(out, node->b)); break;
    case ISA_LANES_SUBTRACT: apply(out, node, ZYDIS_MNEMONIC_VPSUBD, values_anywhere(out, node->b)); break;
    case ISA_LANES_AND: apply(out, node, ZYDIS_MNEMONIC_VPAND, values_anywhere(out, node->b)); break;
    case ISA_LANES_PRODUCT: apply(out, node, ZYDIS_MNEMONIC_VPMADDWD, values_anywhere(out, node->b)); break;
    case ISA_LANES_LEFT: apply(out, node, ZYDIS_MNEMONIC_VPSLLD, operand_number(node->n)); break;
    case ISA_LANES_SIGNED_RIGHT: apply(out, node, ZYDIS_MNEMONIC_VPSRAD, operand_number(node->n)); break;
    case ISA_LANES_INSERT: insert(out, node); break;
    case ISA_LANES_SPLAT:
    case ISA_LANES_OF_BYTES: spread(out, node); break;
    default: reduce(out, node);
    }
}
