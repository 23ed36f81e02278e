/* Puts a block's nodes in the order in which they run, without dead ones. Unread flags cost nothing after this. */
#include "emu/fast/ir/ir.h"

#include <string.h>

enum { NEEDED = 1 << 0, NEEDED_IN_ITS_REGION = 1 << 1, WANTED_HERE = NEEDED | NEEDED_IN_ITS_REGION };

static uint64_t registers_of(const ir_node *node)
{
    bool has_lanes = node->operation == IR_GET_LANES || node->operation == IR_PUT_LANES;
    return (((uint64_t)1 << (has_lanes ? node->n : 1)) - 1) << node->k;
}

static void find_depths(ir_orderer *orderer, const ir_builder *ir)
{
    unsigned depth = 0;
    for (uint32_t at = 1; at < ir->count; at++) {
        depth -= ir->nodes[at].operation == IR_END;
        orderer->depths[at] = (uint8_t)depth;
        depth += ir->nodes[at].operation == IR_IF;
    }
}

/* Going backwards: the registers that every path from here writes before it lets anyone see them. */
typedef struct {
    uint64_t doomed[IR_MOST_DEPTH];
    unsigned depth;
    uint64_t wanted_next_turn;
    bool stretch_is_wanted;
} liveness;

static bool is_live_effect(liveness *live, const ir_node *node)
{
    uint64_t *doomed = &live->doomed[live->depth];
    switch (node->operation) {
    case IR_END: live->depth++; return true;
    case IR_IF:
        doomed[-1] &= *doomed;
        live->depth--;
        return true;
    case IR_ABORT: *doomed = UINT64_MAX; return true;
    case IR_EXIT:
    case IR_LINK:
    case IR_LOOP: *doomed = 0; return true;
    case IR_RESTART: return node->n != IR_OPTIONAL || live->stretch_is_wanted;
    case IR_PUT:
    case IR_PUT_LANES: {
        uint64_t seen = registers_of(node) & ~*doomed;
        *doomed |= seen;
        return node->operation == IR_PUT && node->n == IR_OPTIONAL ? seen & live->wanted_next_turn : seen;
    }
    default: return true;
    }
}

/* Returns the registers that are read as the block found them. */
static uint64_t find_uses(ir_orderer *orderer, const ir_builder *ir, uint64_t wanted_next_turn)
{
    liveness live = {.wanted_next_turn = wanted_next_turn, .stretch_is_wanted = ir->exposed_stretch};
    uint64_t read = 0;
    memset(orderer->uses, 0, ir->count);
    for (uint32_t at = ir->count - 1; at; at--) {
        const ir_node *node = &ir->nodes[at];
        uint8_t *use = &orderer->uses[at];
        if (ir_has_effect(node->operation) ? is_live_effect(&live, node) : *use && !ir_is_movable(node->operation))
            *use = WANTED_HERE;
        if (!*use)
            continue;
        if (node->operation == IR_GET || node->operation == IR_GET_LANES)
            read |= registers_of(node);
        for (const ir_ref *operand = node->operands; operand < node->operands + IR_OPERANDS; operand++)
            orderer->uses[*operand] |= orderer->depths[*operand] == orderer->depths[at] ? *use : NEEDED;
    }
    return read;
}

static ir_ref place(ir_orderer *orderer, const ir_builder *ir, ir_ref source)
{
    if (!source || orderer->placed[source])
        return orderer->placed[source];
    ir_node node = ir->nodes[source];
    for (ir_ref *operand = node.operands; operand < node.operands + IR_OPERANDS; operand++)
        *operand = place(orderer, ir, *operand);
    orderer->count += orderer->count < IR_MOST_NODES;
    ir_ref at = (ir_ref)(orderer->count - 1);
    orderer->nodes[at] = node;
    orderer->sources[at] = source;
    return orderer->placed[source] = at;
}

bool ir_order(ir_orderer *orderer, const ir_builder *ir, ir_program *program)
{
    find_depths(orderer, ir);
    uint64_t read = find_uses(orderer, ir, UINT64_MAX);
    if (ir->has_loop)
        find_uses(orderer, ir, read | ir->exposed_registers);

    ir_ref openings[IR_MOST_DEPTH] = {0};
    orderer->count = 1;
    orderer->nodes[0] = ir->nodes[0];
    memset(orderer->placed, 0, ir->count * sizeof *orderer->placed);
    for (uint32_t source = 1; source < ir->count; source++) {
        if (orderer->uses[source] != WANTED_HERE)
            continue;
        ir_ref at = place(orderer, ir, (ir_ref)source);
        ir_ref *opening = &openings[orderer->depths[source]];
        if (ir->nodes[source].operation == IR_IF)
            *opening = at;
        if (ir->nodes[source].operation != IR_END)
            continue;
        orderer->nodes[*opening].k = at;
        for (ir_ref inside = *opening; inside < at; inside++)
            orderer->placed[orderer->sources[inside]] = 0;
    }
    *program = (ir_program){orderer->nodes, ir->pool, orderer->count, ir->pool_words};
    return orderer->count < IR_MOST_NODES;
}
