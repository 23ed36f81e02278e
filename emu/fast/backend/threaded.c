/* Turns a block into threaded code. A value stays in the guest's register that it came from or goes to, if it can. */
#include "emu/fast/backend/threaded.h"

enum {
    VECTOR_HOLDERS = ISA_ENGINE_REGISTERS, /* come after those of single registers */
    HOLDERS = VECTOR_HOLDERS + (ISA_ENGINE_REGISTERS + 3) / 4,
    FURTHEST_PUT = 24, /* in nodes, from the one that makes its value */
};

/* What a side region may change, without effect on what follows it. */
typedef struct {
    ir_ref holders[HOLDERS];
    uint32_t free_value;
} path_state;

typedef struct {
    const ir_node *nodes;
    uint32_t *homes;
    const ir_ref *last_use;
    uint32_t pool;
    threaded_node *next;
    ir_ref at;
    path_state path;
} threader;

fast_interpreter *interpret_create(fast_arena *arena)
{
    fast_interpreter *interpreter = (fast_interpreter *)(arena->bytes + arena->used);
    arena->used += sizeof *interpreter;
    interpreter->arena = arena;
    return interpreter;
}

static uint32_t offset_of(const fast_interpreter *interpreter, const void *inside)
{
    return (uint32_t)((const uint8_t *)inside - (const uint8_t *)interpreter);
}

static threaded_node *add(threader *work, unsigned operation, uint32_t to, uint32_t a, uint32_t b)
{
    *work->next = (threaded_node){.operation = (uint8_t)operation, .to = to, .a = a, .b = b};
    return work->next++;
}

/* Where values are */

static uint32_t new_home(threader *work, bool has_lanes)
{
    uint32_t bytes = has_lanes ? sizeof(isa_vector) : sizeof(uint32_t);
    uint32_t home = (work->path.free_value + bytes - 1) & -bytes;
    work->path.free_value = home + bytes;
    return home;
}

static uint32_t register_home(uint32_t reg)
{
    return (uint32_t)offsetof(fast_interpreter, r) + 4 * reg;
}

static uint32_t holder_home(unsigned holder)
{
    return register_home(holder < VECTOR_HOLDERS ? holder : 4 * (holder - VECTOR_HOLDERS));
}

/* These two take a GET or a PUT of either kind. */
static unsigned holder_of(const ir_node *node)
{
    return node->operation == IR_GET || node->operation == IR_PUT ? node->k : VECTOR_HOLDERS + node->k / 4;
}

static unsigned count_of(const ir_node *node)
{
    return holder_of(node) < VECTOR_HOLDERS ? 1 : node->n;
}

static bool is_wanted_later(const threader *work, unsigned holder)
{
    return work->last_use[work->path.holders[holder]] > work->at;
}

static void evict(threader *work, unsigned holder)
{
    if (is_wanted_later(work, holder)) {
        bool has_lanes = holder >= VECTOR_HOLDERS;
        uint32_t home = work->homes[work->path.holders[holder]] = new_home(work, has_lanes);
        add(work, has_lanes ? THREADED_COPY_FOUR : THREADED_COPY, home, holder_home(holder), 0);
    }
    work->path.holders[holder] = 0;
}

static void make_way_for(threader *work, const ir_node *put)
{
    for (unsigned lane = 0; lane < count_of(put); lane++)
        evict(work, put->k + lane);
    evict(work, VECTOR_HOLDERS + put->k / 4);
}

static uint32_t move_in(threader *work, unsigned holder)
{
    evict(work, holder);
    work->path.holders[holder] = work->at;
    return work->homes[work->at] = holder_home(holder);
}

static bool is_put(const ir_node *node)
{
    return node->operation == IR_PUT || node->operation == IR_PUT_LANES;
}

/* The PUT of this node's value, if nothing could tell were it made now. */
static const ir_node *early_put(const threader *work)
{
    uint64_t touched = 0;
    const ir_node *first = &work->nodes[work->at + 1];
    for (const ir_node *node = first; node < first + FURTHEST_PUT && node->operation < IR_IF; node++) {
        if (!is_put(node) && node->operation != IR_GET && node->operation != IR_GET_LANES)
            continue;
        uint64_t registers = (((uint64_t)1 << count_of(node)) - 1) << node->k;
        if (node->a == work->at && count_of(node) != 3 && !(touched & registers)) {
            bool is_free = !is_wanted_later(work, VECTOR_HOLDERS + node->k / 4);
            for (unsigned lane = 0; lane < count_of(node); lane++)
                is_free &= !is_wanted_later(work, node->k + lane);
            if (is_free)
                return node;
        }
        touched |= registers;
    }
    return NULL;
}

static uint32_t result_home(threader *work)
{
    if (!work->last_use[work->at])
        return work->path.free_value;
    const ir_node *put = early_put(work);
    if (!put)
        return work->homes[work->at] = new_home(work, ir_gives_lanes(work->nodes[work->at].operation));
    make_way_for(work, put);
    return move_in(work, holder_of(put));
}

/* Nodes */

static void thread_put(threader *work, const ir_node *node)
{
    if (work->path.holders[holder_of(node)] == node->a)
        return;
    unsigned count = count_of(node);
    make_way_for(work, node);
    add(work,
        count == 1   ? THREADED_COPY
        : count == 3 ? THREADED_COPY_THREE
                     : THREADED_COPY_FOUR,
        register_home(node->k), work->homes[node->a], 0);
}

static void thread_extract(threader *work, const ir_node *node)
{
    uint32_t lane = work->homes[node->a] + 4U * node->n;
    if (lane >= offsetof(fast_interpreter, values))
        work->homes[work->at] = lane;
    else
        add(work, THREADED_COPY, result_home(work), lane, 0);
}

static void thread_select(threader *work, const ir_node *node)
{
    uint32_t test = work->homes[node->a];
    if (node->n != ISA_UNEQUAL || work->nodes[node->b].operation != IR_CONSTANT || work->nodes[node->b].k)
        test = add(work, node->n, new_home(work, false), test, work->homes[node->b])->to;
    add(work, ISA_SELECT, result_home(work), test, work->homes[node->c])->c = work->homes[node->d];
}

static unsigned operation_for(const ir_node *node)
{
    switch (node->operation) {
    case IR_READ: return node->n == 4 ? THREADED_READ_WORD : IR_READ;
    case IR_WRITE: return node->n == 4 ? THREADED_WRITE_WORD : IR_WRITE;
    case IR_KEEP: return node->n == 4 ? THREADED_KEEP_WORD : IR_KEEP;
    default: return node->operation;
    }
}

static void thread_plainly(threader *work, const ir_node *node)
{
    bool uses_pool = node->operation == IR_WORK || node->operation == IR_NOTE;
    threaded_node *added =
        add(work, operation_for(node), result_home(work), work->homes[node->a], work->homes[node->b]);
    added->n = node->n;
    added->k = node->c ? work->homes[node->c] : uses_pool ? work->pool + 8 * node->k : node->k;
}

/* Addresses and entries of the trace are made of a sum that only the next node but for constants uses. */
static bool thread_with_next(threader *work, const ir_node *sum)
{
    ir_ref user = work->last_use[work->at];
    const ir_node *next = sum + 1;
    while (next->operation == IR_CONSTANT)
        next++;
    if (next != &work->nodes[user] || next->a != work->at || next->b == work->at ||
        (next->operation != ISA_AND && next->operation != IR_TRACE))
        return false;
    work->at = user;
    bool is_trace = next->operation == IR_TRACE;
    add(work, is_trace ? THREADED_TRACE_SUM : THREADED_MASKED_SUM, result_home(work), work->homes[sum->a],
        work->homes[sum->b])
        ->k = is_trace ? next->k : work->homes[next->b];
    return true;
}

static void thread_path(threader *work, uint32_t end);

static void thread_region(threader *work, const ir_node *node)
{
    threaded_node *opening =
        add(work, THREADED_IF + node->n - ISA_EQUAL, 0, work->homes[node->a], work->homes[node->b]);
    path_state before = work->path;
    work->at++;
    thread_path(work, node->k);
    opening->k = (uint32_t)((size_t)(work->next - opening) * sizeof *opening);
    work->path = before;
    for (unsigned holder = 0; holder < HOLDERS; holder++)
        if (before.holders[holder])
            work->homes[before.holders[holder]] = holder_home(holder);
}

static void thread_path(threader *work, uint32_t end)
{
    for (; work->at < end; work->at++) {
        const ir_node *node = &work->nodes[work->at];
        switch (node->operation) {
        case IR_CONSTANT:
        case IR_CONSTANT_LANES: break;
        case IR_GET:
        case IR_GET_LANES: move_in(work, holder_of(node)); break;
        case IR_PUT:
        case IR_PUT_LANES: thread_put(work, node); break;
        case ISA_LANES_EXTRACT: thread_extract(work, node); break;
        case ISA_SELECT: thread_select(work, node); break;
        case IR_IF: thread_region(work, node); break;
        default:
            if (node->operation != ISA_ADD || !thread_with_next(work, node))
                thread_plainly(work, node);
        }
    }
}

/* Puts the constants in the arena, and finds each value's last use. Returns where the pool is. */
static uint32_t survey(fast_interpreter *interpreter, const ir_program *program)
{
    fast_arena *arena = interpreter->arena;
    uint32_t pool =
        offset_of(interpreter, arena_copy(arena, program->pool, program->pool_words * sizeof *program->pool));
    ir_ref *last_use = interpreter->last_use;
    for (ir_ref at = 1; at < program->count; at++) {
        const ir_node *node = &program->nodes[at];
        last_use[at] = 0;
        last_use[node->a] = last_use[node->b] = last_use[node->c] = last_use[node->d] = at;
        if (node->operation == IR_CONSTANT_LANES)
            interpreter->homes[at] = pool + 8 * node->k;
        if (node->operation == IR_CONSTANT) {
            interpreter->homes[at] =
                offset_of(interpreter, memcpy(arena->bytes + arena->used, &node->k, sizeof node->k));
            arena->used += sizeof node->k;
        }
    }
    last_use[0] = 0;
    interpreter->homes[0] = 0;
    return pool;
}

const void *interpret_compile(fast_interpreter *interpreter, const fast_block *block)
{
    fast_arena *arena = interpreter->arena;
    uint32_t pool = survey(interpreter, &block->program);
    threaded_node *code = (threaded_node *)(arena->bytes + arena->used);
    threader work = {.nodes = block->program.nodes,
                     .homes = interpreter->homes,
                     .last_use = interpreter->last_use,
                     .pool = pool,
                     .next = code,
                     .at = 1,
                     .path.free_value = offsetof(fast_interpreter, values)};
    thread_path(&work, block->program.count);
    arena->used = (arena_offset(arena, work.next) + ARENA_ALIGNMENT - 1) & -(uint32_t)ARENA_ALIGNMENT;
    return code;
}
