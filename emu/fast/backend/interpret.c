#include "emu/fast/backend/interpret.h"

#include "emu/chip/evaluate.h"
#include "emu/fast/runtime/assist.h"

static uint32_t obstacle(const fast_frame *frame, uint32_t pc)
{
    const frame_entry *entry = &frame->entries[frame_entry_index(pc)];
    uint32_t differences = entry->pc ^ pc;
    for (unsigned line = 0; line < BLOCK_HEAD_LINES; line++)
        differences |= frame->line_keys[entry->slots[line]] ^ entry->keys[line];
    return differences;
}

static isa_vector read_lanes(uint8_t *place, unsigned lane_bytes)
{
    if (lane_bytes == 1)
        return (isa_vector){place[0], place[1], place[2], place[3]};
    return lane_bytes == 2 ? isa_read_lanes(place, 2) : isa_read_lanes(place, 4);
}

static void note(mpe_core *core, const uint64_t *words)
{
    polling_effects effects;
    memcpy(&effects, words, sizeof effects);
    polling_note(&core->recent.effects, &effects);
}

static void append(logged_words *words, uint32_t word)
{
    words->all[words->count++] = word;
}

#define SCALAR(operand) values[node->operand].scalar
#define VECTOR(operand) values[node->operand].lanes
#define SCALAR_CASE(primitive)                                                     \
    case primitive:                                                                \
        result->scalar = isa_evaluate(primitive, SCALAR(a), SCALAR(b), SCALAR(c)); \
        break
#define PAIR_CASE(primitive)                                                \
    case primitive:                                                         \
        result->lanes = isa_evaluate_pair(primitive, VECTOR(a), VECTOR(b)); \
        break
#define MIXED_CASE(primitive)                                                         \
    case primitive:                                                                   \
        result->lanes = isa_evaluate_mixed(primitive, VECTOR(a), SCALAR(b), node->n); \
        break
#define REDUCED_CASE(primitive) \
    case primitive: result->scalar = isa_evaluate_reduced(primitive, VECTOR(a), node->n); break

/* Returns the node that ends the path. */
static const ir_node *run_path(fast_frame *frame, const ir_program *program)
{
    mpe_core *core = frame->core;
    frame_value *values = frame->values;
    for (uint32_t at = 1;; at++) {
        const ir_node *node = &program->nodes[at];
        frame_value *result = &values[at];
        switch (node->operation) {
            SCALAR_CASE(ISA_ADD);
            SCALAR_CASE(ISA_SUBTRACT);
            SCALAR_CASE(ISA_MULTIPLY);
            SCALAR_CASE(ISA_AND);
            SCALAR_CASE(ISA_OR);
            SCALAR_CASE(ISA_XOR);
            SCALAR_CASE(ISA_LEFT);
            SCALAR_CASE(ISA_RIGHT);
            SCALAR_CASE(ISA_SIGNED_RIGHT);
            PAIR_CASE(ISA_LANES_ADD);
            PAIR_CASE(ISA_LANES_SUBTRACT);
            PAIR_CASE(ISA_LANES_AND);
            PAIR_CASE(ISA_LANES_PRODUCT);
            MIXED_CASE(ISA_LANES_LEFT);
            MIXED_CASE(ISA_LANES_SIGNED_RIGHT);
            MIXED_CASE(ISA_LANES_INSERT);
            MIXED_CASE(ISA_LANES_SPLAT);
            MIXED_CASE(ISA_LANES_OF_BYTES);
            REDUCED_CASE(ISA_LANES_EXTRACT);
            REDUCED_CASE(ISA_LANES_SUM);
            REDUCED_CASE(ISA_LANES_TO_BYTES);
        case ISA_SELECT: result->scalar = isa_evaluate(node->n, SCALAR(a), SCALAR(b), 0) ? SCALAR(c) : SCALAR(d); break;
        case IR_CONSTANT: result->scalar = node->k; break;
        case IR_CONSTANT_LANES: memcpy(&result->lanes, program->pool + node->k, sizeof result->lanes); break;
        case IR_COUNT_DOWN: result->scalar = SCALAR(a) - (SCALAR(a) != 0); break;
        case IR_FIELD: memcpy(&result->scalar, (uint8_t *)frame + node->k, sizeof result->scalar); break;
        case IR_LOOKS: result->scalar = core->polling.known.looks[SCALAR(a)]; break;
        case IR_OBSTACLE: result->scalar = obstacle(frame, SCALAR(a)); break;
        case IR_GET: result->scalar = core->r[node->k]; break;
        case IR_GET_LANES: memcpy(&result->lanes, core->r + node->k, sizeof result->lanes); break;
        case IR_READ: result->scalar = isa_read(core->dtram + SCALAR(a), node->k, node->n); break;
        case IR_READ_LANES: result->lanes = read_lanes(core->dtram + SCALAR(a) + node->k, node->n); break;
        case IR_POSITION: result->scalar = frame->position; break;
        case IR_WORK:
            result->scalar = core->recent.effects.work || program->pool[node->k] & ~core->recent.effects.outputs;
            break;
        case IR_LOCATE: result->scalar = assist_locate(frame, SCALAR(a), node->k); break;
        case IR_SET_MASKS: result->scalar = assist_set_masks(frame, SCALAR(a)); break;
        case IR_PUT: core->r[node->k] = SCALAR(a); break;
        case IR_PUT_LANES: memcpy(core->r + node->k, &VECTOR(a), node->n * sizeof *core->r); break;
        case IR_SET_FIELD: memcpy((uint8_t *)frame + node->k, &SCALAR(a), sizeof(uint32_t)); break;
        case IR_WRITE: isa_write(core->dtram + SCALAR(a), node->k, SCALAR(b), node->n); break;
        case IR_WRITE_LANES: isa_write_lanes(core->dtram + SCALAR(a), node->n, VECTOR(b)); break;
        case IR_TRACE: frame->trace[frame->position + node->k] = (uint16_t)SCALAR(a); break;
        case IR_APPEND: append((logged_words *)((uint8_t *)frame + node->k), SCALAR(a)); break;
        case IR_KEEP: memcpy(frame->old + frame->kept + node->k, core->dtram + SCALAR(a), node->n); break;
        case IR_NOTE: note(core, program->pool + node->k); break;
        case IR_WORKED: core->recent.effects.work = 1; break;
        case IR_RESTART: polling_begin_stretch(&core->recent, core->clock + frame->position, SCALAR(a) + 1); break;
        case IR_ADVANCE:
            frame->position += node->k & 0xffff;
            frame->kept += node->k >> 16;
            break;
        case IR_TALLY: frame->tally += node->k; break;
        case IR_IF: at = isa_evaluate(node->n, SCALAR(a), SCALAR(b), 0) ? at : node->k; break;
        case IR_LOOP: at = 0; break;
        case IR_EXIT:
        case IR_ABORT:
        case IR_LINK: return node;
        default: result->scalar = isa_evaluate(node->operation, SCALAR(a), SCALAR(b), SCALAR(c));
        }
    }
}

uint32_t interpret_blocks(fast_frame *frame, const fast_block *block)
{
    frame->next_pc = block_pc(block);
    while (block && frame_has_time_for(frame, block) && frame_suits(frame, block)) {
        const ir_node *end = run_path(frame, &block->program);
        if (end->operation != IR_LINK)
            return end->k;
        frame->next_pc = frame->values[end->a].scalar;
        const frame_entry *entry = &frame->entries[frame_entry_index(frame->next_pc)];
        block = entry->pc == frame->next_pc ? entry->block : NULL;
    }
    return 0;
}
