#include "emu/tools/optimise/epilogue.h"

#include "isa/hazards.h"

#include <string.h>

/* The arrays go by pass, and then by what the loop's graph numbers. Values have a row for the pass before the first. */
typedef struct {
    loop_exit exit;
    op_graph *graph;
    bool (*is_needed)[MOST_VALUES];
    int16_t (*values)[MOST_VALUES]; /* 1 more than their numbers in the new graph */
    int16_t (*ops)[MOST_OPS];       /* likewise; before that, whether they are kept */
    uint8_t (*skips)[MOST_SKIPS];   /* likewise */
} epilogue_builder;

/* Whether it comes before the exit in the original, but after it in the schedule. */
static bool is_left_undone(loop_exit exit, int op, int pass)
{
    const op_schedule *schedule = exit.schedule;
    int leaves_at = schedule->times[exit.op] + 1 + (schedule->has_slots[exit.op] ? ISA_DELAY_SLOTS : 0);
    return pass >= 0 && (pass < exit.pass || op < exit.op) && op_is_scheduled(&exit.graph->ops[op]) &&
           exit.graph->ops[op].kind != OP_JOIN &&
           schedule->times[op] - (exit.pass - pass) * schedule->length >= leaves_at;
}

bool epilogue_is_shared(loop_exit one, loop_exit other)
{
    for (int back = 0; back <= MAX(one.pass, other.pass); back++)
        for (int op = 0; op < one.graph->op_count; op++)
            if (is_left_undone(one, op, one.pass - back) != is_left_undone(other, op, other.pass - back))
                return false;
    return one.op == other.op;
}

static int row_of(const epilogue_builder *builder, value_use use, int pass)
{
    return builder->exit.graph->values[use.value].is_invariant ? 0 : pass + 1 - use.passes;
}

static void need(epilogue_builder *builder, value_use use, int pass)
{
    builder->is_needed[row_of(builder, use, pass)][use.value] = true;
}

/* Work that only later iterations would have used is dropped. */
static void choose_ops(epilogue_builder *builder)
{
    const op_graph *loop = builder->exit.graph;
    const graph_op *exit = &loop->ops[builder->exit.op];
    EACH_BIT (place, exit->left)
        need(builder, exit->leaves[place], builder->exit.pass);
    for (int pass = builder->exit.pass; pass >= 0; pass--) {
        uint32_t needed_skips = 0;
        for (int i = loop->op_count - 1; i >= 0; i--) {
            const graph_op *op = &loop->ops[i];
            bool is_kept = op->kind == OP_SKIP ? needed_skips >> op->skip & 1
                                               : instruction_is_store(&op->instruction) &&
                                                     !instruction_reaches_control(&op->instruction);
            is_kept |= (op->writes & facts_stack_pointers(loop->facts)) != 0;
            EACH_BIT (place, op->writes)
                is_kept |= builder->is_needed[pass + 1][op->results[place]];
            if (!is_kept || !is_left_undone(builder->exit, i, pass))
                continue;
            builder->ops[pass][i] = true;
            needed_skips |= op->is_pinned ? op->inside : 0;
            EACH_BIT (place, op->reads)
                need(builder, op->sources[place], pass);
        }
    }
}

/* A value that nothing here has made is where the kernel left it. */
static value_use use_of(epilogue_builder *builder, value_use use, int pass)
{
    int16_t *known = &builder->values[row_of(builder, use, pass)][use.value];
    if (!*known)
        *known = (int16_t)(1 + graph_add_value(builder->graph, NO_OP, builder->exit.graph->values[use.value].home,
                                               builder->exit.schedule->registers[use.value]));
    builder->graph->values[*known - 1].is_read = true;
    return (value_use){(int16_t)(*known - 1), 0};
}

static graph_op *add_op(op_graph *graph)
{
    return graph_has_room(graph) ? &graph->ops[graph->op_count++] : NULL;
}

static bool copy_op(epilogue_builder *builder, int index, int pass)
{
    op_graph *graph = builder->graph;
    const graph_op *from = &builder->exit.graph->ops[index];
    graph_op *op = graph->skip_count < MOST_SKIPS ? add_op(graph) : NULL;
    if (!op)
        return false;
    *op = *from;
    builder->ops[pass][index] = (int16_t)graph->op_count;
    op->form_count = 0;
    op->constant = NO_VALUE;
    for (int i = 0; i < from->form_count; i++)
        if (!from->forms[i].needs_register)
            op->forms[op->form_count++] = from->forms[i];
    op->inside = 0;
    EACH_BIT (skip, from->inside)
        op->inside |= builder->skips[pass][skip] ? 1U << (builder->skips[pass][skip] - 1) : 0;
    if (op->kind == OP_SKIP)
        builder->skips[pass][from->skip] = (uint8_t)++graph->skip_count;
    if (op->kind != OP_WORK)
        op->skip = builder->skips[pass][from->skip] - 1;
    EACH_BIT (place, op->reads)
        op->sources[place] = use_of(builder, from->sources[place], pass);
    EACH_BIT (place, op->writes) {
        op->results[place] =
            (int16_t)graph_add_value(graph, graph->op_count - 1, (int)place,
                                     facts_stack_pointers(graph->facts) & PLACE(place) ? (int)place : ANY_REGISTER);
        builder->values[pass + 1][from->results[place]] = (int16_t)(op->results[place] + 1);
    }
    return true;
}

static bool copy_ops(epilogue_builder *builder)
{
    const op_graph *loop = builder->exit.graph;
    for (int pass = 0; pass <= builder->exit.pass; pass++) {
        for (int i = 0; i < loop->op_count; i++) {
            bool is_kept =
                loop->ops[i].kind == OP_JOIN ? builder->skips[pass][loop->ops[i].skip] : builder->ops[pass][i];
            if (is_kept && !copy_op(builder, i, pass))
                return false;
        }
    }
    return true;
}

static bool leave_results(epilogue_builder *builder, bool uses_moves, int end)
{
    op_graph *graph = builder->graph;
    const graph_op *exit = &builder->exit.graph->ops[builder->exit.op];
    EACH_BIT (place, exit->left) {
        value_use use = use_of(builder, exit->leaves[place], builder->exit.pass);
        bool is_renamed = builder->exit.schedule->registers[exit->leaves[place].value] != (int)place;
        bool is_made = graph->values[use.value].writer != NO_OP;
        if (!graph_has_room(graph))
            return false;
        int value = is_renamed && (uses_moves || !is_made) ? graph_add_move(graph, use, (unsigned)place) : use.value;
        graph->values[value].fixed = (int)place;
        graph->values[value].lasts = graph->values[value].is_read = true;
    }
    if (end == TARGET_AS_WRITTEN)
        return true;
    graph_op *jump = add_op(graph);
    if (!jump)
        return false;
    *jump = (graph_op){.kind = OP_END, .packet = NO_OP, .target = end, .constant = NO_VALUE};
    graph_set_jump(jump, graph_make_jump(end == TARGET_RETURN ? ISA_OP_RTS : ISA_OP_BRA, ISA_IF_T));
    if (end == TARGET_RETURN)
        jump->sources[ISA_RZ] = use_of(builder, exit->leaves[ISA_RZ], builder->exit.pass);
    return true;
}

static void copy_memory_order(epilogue_builder *builder)
{
    const op_graph *loop = builder->exit.graph;
    for (unsigned i = 0; i < loop->edges->len; i++) {
        const graph_edge *edge = graph_edge_at(loop, i);
        for (int first = 0; first <= builder->exit.pass && edge->is_memory; first++) {
            for (int second = first + edge->passes; second <= builder->exit.pass; second++) {
                graph_edge copy = {builder->ops[first][edge->from] - 1, builder->ops[second][edge->to] - 1,
                                   .cycles = 1};
                if (copy.from >= 0 && copy.to >= 0)
                    g_array_append_val(builder->graph->edges, copy);
            }
        }
    }
}

op_graph *epilogue_graph(loop_exit exit, bool uses_moves, int end)
{
    size_t rows = (size_t)exit.pass + 2;
    epilogue_builder builder = {exit, graph_new(exit.graph->facts), .is_needed = NULL};
    builder.is_needed = g_malloc0_n(rows, sizeof *builder.is_needed);
    builder.values = g_malloc0_n(rows, sizeof *builder.values);
    builder.ops = g_malloc0_n(rows, sizeof *builder.ops);
    builder.skips = g_malloc0_n(rows, sizeof *builder.skips);
    choose_ops(&builder);
    if (copy_ops(&builder) && leave_results(&builder, uses_moves, end)) {
        order_by_values(builder.graph);
        copy_memory_order(&builder);
    } else {
        g_clear_pointer(&builder.graph, graph_free);
    }
    g_free(builder.is_needed);
    g_free(builder.values);
    g_free(builder.ops);
    g_free(builder.skips);
    return builder.graph;
}
