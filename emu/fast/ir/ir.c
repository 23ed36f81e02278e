/* Appending nodes, sharing equal ones, and keeping track of the bits that each can have. */
#include "emu/fast/ir/ir.h"

#include <string.h>

void ir_begin(ir_builder *ir)
{
    ir->count = 1;
    ir->pool_words = 0;
    ir->overflowed = ir->has_loop = ir->exposed_stretch = false;
    ir->exposed_registers = 0;
    ir->nodes[0] = (ir_node){.operation = IR_END};
    ir->possible[0] = 0;
    memset(ir->buckets, 0, sizeof ir->buckets);
}

static ir_ref *bucket_of(ir_builder *ir, const ir_node *node)
{
    uint32_t mixed = ((node->k * 31 + node->a) * 127 + node->b) * 61 + node->operation + 64U * node->n;
    return &ir->buckets[(mixed * 0x9e3779b1U >> 16) % IR_BUCKETS];
}

static bool are_equal(const ir_node *one, const ir_node *other)
{
    return one->operation == other->operation && one->n == other->n && one->k == other->k &&
           memcmp(one->operands, other->operands, sizeof one->operands) == 0;
}

static uint32_t from_lowest_bit(uint32_t bits)
{
    return bits | -bits;
}

static uint32_t possible_bits(const ir_builder *ir, const ir_node *node)
{
    uint32_t a = ir->possible[node->a];
    uint32_t b = ir->possible[node->b];
    bool by_constant = ir_is_constant(ir, node->b);
    uint32_t distance = ir->nodes[node->b].k & 31;
    switch (node->operation) {
    case IR_CONSTANT: return node->k;
    case IR_CONSTANT_LANES: {
        uint64_t halves = ir->pool[node->k] | ir->pool[node->k + 1];
        return (uint32_t)(halves | halves >> 32);
    }
    case ISA_AND:
    case ISA_LANES_AND: return a & b;
    case ISA_OR:
    case ISA_XOR:
    case ISA_LANES_INSERT: return a | b;
    case ISA_ADD:
    case ISA_SUBTRACT:
    case ISA_LANES_ADD:
    case ISA_LANES_SUBTRACT: return from_lowest_bit(a | b);
    case ISA_LEFT: return by_constant ? a << distance : UINT32_MAX;
    case ISA_RIGHT: return by_constant ? a >> distance : UINT32_MAX;
    case ISA_SELECT: return ir->possible[node->c] | ir->possible[node->d];
    case ISA_LANES_LEFT: return a << node->n;
    case ISA_LANES_SPLAT: return b;
    case ISA_LANES_EXTRACT: return a;
    case ISA_LANES_OF_BYTES: return 255;
    case IR_READ: return UINT32_MAX >> (32 - 8 * node->n);
    case IR_READ_LANES: return node->n == 1 ? 255 : UINT32_MAX << (32 - 8 * node->n);
    default: return node->operation >= ISA_EQUAL && node->operation <= ISA_SUBTRACT_OVERFLOWS ? 1 : UINT32_MAX;
    }
}

ir_ref ir_add(ir_builder *ir, ir_node node)
{
    bool is_shared = ir_is_movable(node.operation);
    ir_ref *bucket = bucket_of(ir, &node);
    for (ir_ref known = is_shared ? *bucket : 0; known; known = ir->next[known])
        if (are_equal(&ir->nodes[known], &node))
            return known;
    if (ir->count == IR_MOST_NODES) {
        ir->overflowed = true;
        return 0;
    }
    ir_ref added = (ir_ref)ir->count++;
    ir->nodes[added] = node;
    ir->possible[added] = possible_bits(ir, &node);
    if (is_shared) {
        ir->next[added] = *bucket;
        *bucket = added;
    }
    return added;
}

/* Entries take pairs of words, so that lanes are aligned. */
uint32_t ir_pool(ir_builder *ir, const void *data, size_t size)
{
    uint32_t words = (uint32_t)(size + 15) / 16 * 2;
    for (uint32_t at = 0; at + words <= ir->pool_words; at += 2)
        if (memcmp(ir->pool + at, data, size) == 0)
            return at;
    if (ir->pool_words + words > IR_POOL_WORDS) {
        ir->overflowed = true;
        return 0;
    }
    uint32_t at = ir->pool_words;
    ir->pool_words += words;
    ir->pool[ir->pool_words - 1] = 0;
    memcpy(ir->pool + at, data, size);
    return at;
}

ir_ref ir_constant(ir_builder *ir, uint32_t number)
{
    return ir_add(ir, (ir_node){.operation = IR_CONSTANT, .k = number});
}

ir_ref ir_constant_lanes(ir_builder *ir, isa_vector numbers)
{
    return ir_add(ir, (ir_node){.operation = IR_CONSTANT_LANES, .k = ir_pool(ir, &numbers, sizeof numbers)});
}

ir_ref ir_if(ir_builder *ir, ir_ref test)
{
    return ir_add(ir, ir_comparing(ir, IR_IF, test));
}

/* The region's values cannot be shared with what follows it. The newest of a bucket is at its head. */
void ir_end(ir_builder *ir, ir_ref opening)
{
    for (uint32_t at = ir->count - 1; at > opening; at--) {
        ir_ref *bucket = bucket_of(ir, &ir->nodes[at]);
        if (*bucket == at)
            *bucket = ir->next[at];
    }
    ir_add(ir, (ir_node){.operation = IR_END});
}
