/* The edges of a graph: what has to run after what. */
#include "emu/tools/optimise/graph.h"

#include "isa/hazards.h"

#include <stdlib.h>

/* Iterations are never further apart than this, since schedules have fewer stages. */
enum { MOST_PASSES_APART = 64 };

static void add_edge(op_graph *graph, graph_edge edge)
{
    for (unsigned i = graph->edges->len; i-- > 0 && graph_edge_at(graph, i)->to == edge.to;) {
        const graph_edge *known = graph_edge_at(graph, i);
        if (known->from == edge.from && known->passes == edge.passes && known->cycles == edge.cycles &&
            known->more == edge.more && known->is_memory == edge.is_memory)
            return;
    }
    g_array_append_val(graph->edges, edge);
}

static void add_value_edge(op_graph *graph, value_use use, int to)
{
    const graph_value *value = &graph->values[use.value];
    if (value->writer == NO_OP)
        return;
    const graph_op *writer = &graph->ops[value->writer];
    int late_forms = 0;
    for (int i = 0; i < writer->form_count && value->home != ISA_SP; i++)
        late_forms += form_row(&writer->forms[i])->two_cycles;
    bool is_late = late_forms && late_forms == writer->form_count;
    add_edge(graph, (graph_edge){value->writer, to, use.passes, 1 + is_late, late_forms && !is_late, false});
}

static int op_of_skip(const op_graph *graph, op_kind kind, int skip)
{
    int found = 0;
    while (graph->ops[found].kind != kind || graph->ops[found].skip != skip)
        found++;
    return found;
}

void order_by_values(op_graph *graph)
{
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        EACH_BIT (place, op_is_scheduled(op) ? op->reads : 0)
            add_value_edge(graph, op->sources[place], i);
        /* With no slots it may skip no fewer cycles than it loses, so that the path without skips is the longest. */
        if (op->kind == OP_JOIN)
            add_edge(graph, (graph_edge){op_of_skip(graph, OP_SKIP, op->skip), i, .cycles = 1 + ISA_DELAY_SLOTS});
        EACH_BIT (skip, op->is_pinned ? op->inside : 0) {
            int more = op->kind == OP_SKIP ? 0 : ISA_DELAY_SLOTS; /* a jump in a delay slot is ignored anyway */
            add_edge(graph, (graph_edge){op_of_skip(graph, OP_SKIP, (int)skip), i, .cycles = 1, .more = more});
            add_edge(graph, (graph_edge){i, op_of_skip(graph, OP_JOIN, (int)skip), .cycles = 1});
        }
    }
}

/* An address as a value and a distance from it. */
typedef struct {
    bool is_known;
    value_use base; /* NO_VALUE for an absolute address */
    int64_t offset;
} linear_address;

/* A step that -D gives may be another when the result is assembled. */
static bool is_from_options(const op_graph *graph, const graph_op *op)
{
    const source_routine *routine = graph->facts->routine;
    const asm_statement *statement = routine->packets[op->packet].parts[op->part];
    for (const asm_statement *option = outlined_first(routine->source); !option->outer_text; option++)
        if (statement && statement_mentions(statement, option->name))
            return true;
    return false;
}

static linear_address address_in(const op_graph *graph, value_use use)
{
    int writer = use.passes ? NO_OP : graph->values[use.value].writer;
    const graph_op *op = writer == NO_OP ? NULL : &graph->ops[writer];
    const isa_instruction *in = op && !op->merges && op->part < ISA_RCU ? &op->instruction : NULL;
    if (in && in->shift.kind == ISA_ABSENT && in->a.kind == ISA_REGISTER &&
        (in->operation == ISA_OP_MV_S || (in->operation == ISA_OP_OR && in->b.kind == ISA_CONSTANT)))
        return address_in(graph, op->sources[in->a.reg]);
    if (in && in->shift.kind == ISA_ABSENT && in->a.kind == ISA_CONSTANT &&
        (in->operation == ISA_OP_ADD || in->operation == ISA_OP_SUB) && !is_from_options(graph, op)) {
        linear_address address = address_in(graph, op->sources[in->b.reg]);
        address.offset += (in->operation == ISA_OP_ADD ? 1 : -1) * (int64_t)(int32_t)in->a.value;
        return address;
    }
    return (linear_address){true, use, 0};
}

static linear_address address_of(const op_graph *graph, const graph_op *op)
{
    isa_operand b = op->instruction.b;
    if (b.kind == ISA_CONSTANT)
        return (linear_address){!is_from_options(graph, op), {NO_VALUE, 0}, b.value};
    return b.kind == ISA_REGISTER ? address_in(graph, op->sources[b.reg]) : (linear_address){0};
}

/* How far a base moves in a pass. False if that is not known. */
static bool find_stride(const op_graph *graph, value_use base, int64_t *stride)
{
    *stride = 0;
    if (base.value == NO_VALUE || graph->values[base.value].is_invariant)
        return true;
    linear_address next = address_in(graph, (value_use){base.value, 0});
    *stride = next.offset;
    return base.passes && next.base.passes && next.base.value == base.value;
}

/* The most that it can reach. A pixel's size is chosen at run time, and only one of 4 or 8 bytes can be stored. */
static int64_t reach_of(const graph_op *op)
{
    switch (op->instruction.operation) {
    case ISA_OP_LD_B: return 1;
    case ISA_OP_LD_W: return 2;
    case ISA_OP_LD_S:
    case ISA_OP_ST_S: return 4;
    case ISA_OP_LD_SV:
    case ISA_OP_ST_SV: return 8;
    case ISA_OP_LD_V:
    case ISA_OP_ST_V: return 16;
    default: return instruction_is_store(&op->instruction) ? 8 : 16;
    }
}

static bool moves_pixel(const graph_op *op)
{
    unsigned operation = op->instruction.operation;
    return operation == ISA_OP_LD_P || operation == ISA_OP_LD_PZ || operation == ISA_OP_ST_P ||
           operation == ISA_OP_ST_PZ;
}

/* --disjoint also promises that a pointer to pixels steps by whole ones. */
static int64_t reach_between(const op_graph *graph, const graph_op *first, const graph_op *second)
{
    if (moves_pixel(first) && moves_pixel(second) && graph->facts->promises.is_disjoint &&
        !graph->facts->has_wide_pixels)
        return 4;
    return MAX(reach_of(first), reach_of(second));
}

static bool moves_stack(const op_graph *graph, const graph_op *op)
{
    return op->writes & facts_stack_pointers(graph->facts);
}

/* The fewest passes after which `second` may reach what `first` did, or -1 if it never can. */
static int passes_to_meet(const op_graph *graph, const graph_op *first, const graph_op *second)
{
    int soonest = first < second ? 0 : 1;
    if (moves_stack(graph, first) || moves_stack(graph, second))
        return soonest;
    if (instruction_reaches_control(&first->instruction) || instruction_reaches_control(&second->instruction) ||
        (!instruction_is_store(&first->instruction) && !instruction_is_store(&second->instruction)))
        return -1;
    linear_address from = address_of(graph, first);
    linear_address to = address_of(graph, second);
    if (!from.is_known || !to.is_known || from.base.value != to.base.value || from.base.passes != to.base.passes) {
        bool are_different = !(first->access.pointers & second->access.pointers);
        return graph->facts->promises.is_disjoint && are_different ? -1 : soonest;
    }
    int64_t stride = 0;
    bool has_stride = graph->repeats && find_stride(graph, from.base, &stride);
    int64_t reach = reach_between(graph, first, second);
    for (int passes = soonest; passes < MOST_PASSES_APART; passes++)
        if (llabs((int32_t)(to.offset + passes * stride - from.offset)) < reach || (passes > 0 && !has_stride))
            return passes;
    return -1;
}

static bool affects_memory(const op_graph *graph, const graph_op *op)
{
    return op->kind == OP_WORK && (op->access.pointers || moves_stack(graph, op));
}

void order_by_memory(op_graph *graph)
{
    for (int to = 0; to < graph->op_count; to++) {
        for (int from = 0; from < graph->op_count; from++) {
            const graph_op *first = &graph->ops[from];
            const graph_op *second = &graph->ops[to];
            if (!affects_memory(graph, first) || !affects_memory(graph, second))
                continue;
            int passes = passes_to_meet(graph, first, second);
            if (passes == 0 || (passes > 0 && graph->repeats))
                add_edge(graph, (graph_edge){from, to, passes, .cycles = 1, .is_memory = true});
        }
    }
}

/* Whether an iteration that is one too many would load just past the end of a buffer, and not at a wild address. */
static bool steps_forward(const op_graph *graph, const graph_op *load)
{
    enum { LONGEST_STEP = 16 };
    linear_address address = address_of(graph, load);
    int64_t stride = 0;
    return address.is_known && find_stride(graph, address.base, &stride) && stride > 0 &&
           stride <= LONGEST_STEP * graph->copies && !load->is_pinned;
}

void order_by_exits(op_graph *graph, bool reads_ahead)
{
    int exit = NO_OP;
    for (int i = 0; i < graph->op_count; i++)
        exit = graph->ops[i].kind == OP_EXIT ? i : exit;
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        bool is_load = op->access.pointers && instruction_is_load(&op->instruction);
        bool is_harmless = op->instruction.b.kind == ISA_CONSTANT && !moves_stack(graph, op) &&
                           (is_load || instruction_reaches_control(&op->instruction));
        bool may_read_ahead = is_load && graph->facts->promises.is_disjoint && steps_forward(graph, op);
        graph->could_read_ahead |= may_read_ahead && op->kind == OP_WORK;
        if (op->kind == OP_EXIT || (affects_memory(graph, op) && !is_harmless && !(may_read_ahead && reads_ahead)))
            add_edge(graph, (graph_edge){exit, i, exit >= i, 1, ISA_DELAY_SLOTS, false});
        exit = op->kind == OP_EXIT ? i : exit;
    }
}

bool order_distances(const op_graph *graph, int length, bool is_forward, int distances[MOST_OPS])
{
    for (int i = 0; i < graph->op_count; i++)
        distances[i] = 0;
    for (int round = 0; round <= graph->op_count; round++) {
        bool has_changed = false;
        for (unsigned i = 0; i < graph->edges->len; i++) {
            const graph_edge *edge = graph_edge_at(graph, i);
            int distance = distances[is_forward ? edge->from : edge->to] + edge->cycles - edge->passes * length;
            int *known = &distances[is_forward ? edge->to : edge->from];
            has_changed |= distance > *known;
            *known = MAX(*known, distance);
        }
        if (!has_changed)
            return true;
    }
    return false;
}
