/* Runs threaded code. Each operation ends with its own jump to the next, which lets the host predict them apart. */
#include "emu/fast/backend/threaded.h"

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

static inline isa_vector read_lanes(uint8_t *place, unsigned lane_bytes)
{
    if (lane_bytes == 1)
        return (isa_vector){place[0], place[1], place[2], place[3]};
    return lane_bytes == 2 ? isa_read_lanes(place, 2) : isa_read_lanes(place, 4);
}

static inline void write_lanes(uint8_t *place, unsigned lane_bytes, isa_vector lanes)
{
    if (lane_bytes == 2)
        isa_write_lanes(place, 2, lanes);
    else
        isa_write_lanes(place, 4, lanes);
}

/* These two give the compiler sizes that it can copy without a call. */
static inline void write_top(uint8_t *place, uint32_t value, unsigned bytes)
{
    if (bytes == 2)
        isa_write(place, 0, value, 2);
    else
        isa_write(place, 0, value, 3);
}

static inline void keep(uint8_t *old, const uint8_t *place, unsigned bytes)
{
    if (bytes == 16)
        memcpy(old, place, 16);
    else if (bytes == 8)
        memcpy(old, place, 8);
    else
        memcpy(old, place, bytes);
}

static void note(mpe_core *core, const uint8_t *bytes)
{
    polling_effects effects;
    memcpy(&effects, bytes, sizeof effects);
    polling_note(&core->recent.effects, &effects);
}

static bool has_worked(const mpe_core *core, const uint8_t *bytes)
{
    uint64_t steps;
    memcpy(&steps, bytes, sizeof steps);
    return core->recent.effects.work || steps & ~core->recent.effects.outputs;
}

static void append(logged_words *words, uint32_t word)
{
    words->all[words->count++] = word;
}

/* A place holds a scalar at one time and lanes at another. */
typedef uint32_t any_scalar __attribute__((may_alias));
typedef isa_vector any_lanes __attribute__((may_alias));

#define SCALAR(operand) (*(any_scalar *)(base + node->operand))
#define VECTOR(operand) (*(any_lanes *)(base + node->operand))
#define RAM (core->dtram + SCALAR(a))
#define OLD (frame->old + frame->kept + node->k)
#define IN_FRAME ((uint8_t *)frame + node->k)

#define OF_SCALARS(X, primitive) X(primitive, SCALAR(to) = isa_evaluate(primitive, SCALAR(a), SCALAR(b), 0))
#define OF_THREE(X, primitive) X(primitive, SCALAR(to) = isa_evaluate(primitive, SCALAR(a), SCALAR(b), SCALAR(c)))
#define OF_PAIR(X, primitive) X(primitive, VECTOR(to) = isa_evaluate_pair(primitive, VECTOR(a), VECTOR(b)))
#define OF_MIXED(X, primitive) X(primitive, VECTOR(to) = isa_evaluate_mixed(primitive, VECTOR(a), SCALAR(b), node->n))
#define OF_LANES(X, primitive) X(primitive, SCALAR(to) = isa_evaluate_reduced(primitive, VECTOR(a), 0))

/* Each operation that goes on to the next node, and what it does. */
/* clang-format off */
#define OPERATIONS(X) \
    OF_SCALARS(X, ISA_ADD) OF_SCALARS(X, ISA_SUBTRACT) OF_SCALARS(X, ISA_MULTIPLY) \
    OF_SCALARS(X, ISA_AND) OF_SCALARS(X, ISA_OR) OF_SCALARS(X, ISA_XOR) \
    OF_SCALARS(X, ISA_LEFT) OF_SCALARS(X, ISA_RIGHT) OF_SCALARS(X, ISA_SIGNED_RIGHT) OF_SCALARS(X, ISA_ROTATE) \
    COMPARISONS(X, OF_SCALARS) OF_SCALARS(X, ISA_ADD_OVERFLOWS) OF_SCALARS(X, ISA_SUBTRACT_OVERFLOWS) \
    OF_SCALARS(X, ISA_BIT_LENGTH) OF_THREE(X, ISA_SELECT) OF_THREE(X, ISA_PRODUCT) OF_THREE(X, ISA_PRODUCT_OVERFLOWS) \
    OF_PAIR(X, ISA_LANES_ADD) OF_PAIR(X, ISA_LANES_SUBTRACT) OF_PAIR(X, ISA_LANES_AND) OF_PAIR(X, ISA_LANES_PRODUCT) \
    OF_MIXED(X, ISA_LANES_LEFT) OF_MIXED(X, ISA_LANES_SIGNED_RIGHT) OF_MIXED(X, ISA_LANES_INSERT) \
    OF_MIXED(X, ISA_LANES_SPLAT) OF_MIXED(X, ISA_LANES_OF_BYTES) \
    OF_LANES(X, ISA_LANES_SUM) OF_LANES(X, ISA_LANES_TO_BYTES) \
    X(THREADED_COPY, SCALAR(to) = SCALAR(a)) \
    X(THREADED_COPY_THREE, memmove(base + node->to, base + node->a, 12)) \
    X(THREADED_COPY_FOUR, VECTOR(to) = VECTOR(a)) \
    X(THREADED_MASKED_SUM, SCALAR(to) = (SCALAR(a) + SCALAR(b)) & SCALAR(c)) \
    X(IR_COUNT_DOWN, SCALAR(to) = SCALAR(a) - (SCALAR(a) != 0)) \
    X(IR_FIELD, memcpy(base + node->to, IN_FRAME, 4)) \
    X(IR_LOOKS, SCALAR(to) = core->polling.known.looks[SCALAR(a)]) \
    X(IR_OBSTACLE, SCALAR(to) = obstacle(frame, SCALAR(a))) \
    X(IR_READ, SCALAR(to) = node->n == 1 ? isa_read(RAM, node->k, 1) : isa_read(RAM, node->k, 2)) \
    X(THREADED_READ_WORD, SCALAR(to) = isa_read(RAM, node->k, 4)) \
    X(IR_READ_LANES, VECTOR(to) = read_lanes(RAM + node->k, node->n)) \
    X(IR_POSITION, SCALAR(to) = frame->position) \
    X(IR_WORK, SCALAR(to) = has_worked(core, base + node->k)) \
    X(IR_LOCATE, SCALAR(to) = assist_locate(frame, SCALAR(a), node->k)) \
    X(IR_SET_MASKS, SCALAR(to) = assist_set_masks(frame, SCALAR(a))) \
    X(IR_SET_FIELD, memcpy(IN_FRAME, base + node->a, 4)) \
    X(IR_WRITE, write_top(RAM + node->k, SCALAR(b), node->n)) \
    X(THREADED_WRITE_WORD, isa_write(RAM, node->k, SCALAR(b), 4)) \
    X(IR_WRITE_LANES, write_lanes(RAM, node->n, VECTOR(b))) \
    X(IR_TRACE, frame->trace[frame->position + node->k] = (uint16_t)SCALAR(a)) \
    X(THREADED_TRACE_SUM, frame->trace[frame->position + node->k] = (uint16_t)(SCALAR(a) + SCALAR(b))) \
    X(IR_APPEND, append((logged_words *)IN_FRAME, SCALAR(a))) \
    X(IR_KEEP, keep(OLD, RAM, node->n)) \
    X(THREADED_KEEP_WORD, memcpy(OLD, RAM, 4)) \
    X(IR_NOTE, note(core, base + node->k)) \
    X(IR_WORKED, core->recent.effects.work = 1) \
    X(IR_RESTART, polling_begin_stretch(&core->recent, core->clock + frame->position, SCALAR(a) + 1)) \
    X(IR_ADVANCE, frame->position += node->k & 0xffff; frame->kept += node->k >> 16) \
    X(IR_TALLY, frame->tally += node->k)

#define COMPARISONS(X, KIND) \
    KIND(X, ISA_EQUAL) KIND(X, ISA_UNEQUAL) KIND(X, ISA_BELOW) KIND(X, ISA_NOT_BELOW) KIND(X, ISA_LESS) KIND(X, ISA_NOT_LESS)

#define LABEL(operation, statement) [operation] = &&on_##operation,
#define LABEL_OF_IF(X, comparison) [THREADED_IF + (comparison) - ISA_EQUAL] = &&on_if_##comparison,
#define GO goto *LABELS[node->operation] /* NOLINT(bugprone-macro-parentheses): it is a statement */
#define BODY(operation, statement) on_##operation: statement; node++; GO; /* NOLINT(bugprone-macro-parentheses) */
#define BODY_OF_IF(X, comparison) \
    on_if_##comparison: \
    if (isa_evaluate(comparison, SCALAR(a), SCALAR(b), 0)) { node++; GO; } \
    node = (const threaded_node *)((const uint8_t *)node + node->k); GO;

/* Returns the node that ends the path. */
static const threaded_node *run_path(uint8_t *base, fast_frame *frame, const threaded_node *first)
{
    static const void *const LABELS[] = {
        OPERATIONS(LABEL) COMPARISONS(, LABEL_OF_IF)
        [IR_LOOP] = &&on_loop, [IR_EXIT] = &&on_end, [IR_ABORT] = &&on_end, [IR_LINK] = &&on_end,
    };
    mpe_core *core = frame->core;
    const threaded_node *node;
on_loop:
    node = first;
    GO;
    OPERATIONS(BODY)
    COMPARISONS(, BODY_OF_IF)
on_end:
    return node;
}
/* clang-format on */

static bool can_start(const fast_interpreter *interpreter, const fast_frame *frame, const fast_block *block)
{
    for (const block_mode *mode = block->modes; mode < block->modes + block->mode_count; mode++)
        frame->core->r[mode->reg] = interpreter->r[mode->reg];
    return frame_has_time_for(frame, block) && frame_suits(frame, block);
}

static uint32_t run_linked(fast_interpreter *interpreter, fast_frame *frame, const fast_block *block)
{
    uint8_t *base = (uint8_t *)interpreter;
    frame->next_pc = block_pc(block);
    while (block && can_start(interpreter, frame, block)) {
        const threaded_node *node = run_path(base, frame, block->code);
        if (node->operation != IR_LINK)
            return node->k;
        frame->next_pc = SCALAR(a);
        const frame_entry *entry = &frame->entries[frame_entry_index(frame->next_pc)];
        block = entry->pc == frame->next_pc ? entry->block : NULL;
    }
    return 0;
}

uint32_t interpret_blocks(fast_interpreter *interpreter, fast_frame *frame, const fast_block *block)
{
    memcpy(interpreter->r, frame->core->r, sizeof interpreter->r);
    uint32_t exit = run_linked(interpreter, frame, block);
    memcpy(frame->core->r, interpreter->r, sizeof interpreter->r);
    return exit;
}
