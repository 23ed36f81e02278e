/* When each operation runs: the edges of the graph, and the cycles that each skip passes over. */
#include "emu/tools/optimise/encoding.h"

#include "isa/hazards.h"

void encoding_follow(schedule_encoding *problem, int from, int to, int cycles, int condition)
{
    for (int cycle = problem->ops[from].earliest; cycle <= problem->ops[from].latest; cycle++)
        CLAUSE(&problem->solver, -condition, encoding_by(problem, from, cycle - 1),
               -encoding_by(problem, to, cycle + cycles - 1));
}

static void add_cycles(schedule_encoding *problem, int op)
{
    sat_solver *solver = &problem->solver;
    op_literals *literals = &problem->ops[op];
    for (int cycle = literals->earliest; cycle < literals->latest; cycle++) {
        literals->by[cycle] = solver_variable(solver);
        CLAUSE(solver, -encoding_by(problem, op, cycle - 1), literals->by[cycle]);
    }
    for (int cycle = literals->earliest; cycle <= literals->latest; cycle++)
        literals->at[cycle] =
            solver_both(solver, encoding_by(problem, op, cycle), -encoding_by(problem, op, cycle - 1));
    for (int slot = 0; slot < problem->length; slot++) {
        int cycles[MOST_CYCLES];
        int count = 0;
        for (int cycle = slot; cycle <= literals->latest;
             cycle += problem->graph->repeats ? problem->length : MOST_CYCLES)
            cycles[count++] = encoding_at(problem, op, cycle);
        literals->in_slot[slot] = solver_any(solver, cycles, count);
    }
    if (problem->graph->repeats) { /* these follow from the rest, but help the search */
        solver_add(solver, literals->in_slot, problem->length);
        solver_at_most_one(solver, literals->in_slot, problem->length);
    }
}

static void add_forms(schedule_encoding *problem, int index)
{
    sat_solver *solver = &problem->solver;
    const graph_op *op = &problem->graph->ops[index];
    op_literals *literals = &problem->ops[index];
    int late[MOST_FORMS];
    int late_count = 0;
    for (int i = 0; i < op->form_count; i++) {
        literals->forms[i] = op->form_count == 1 ? ALWAYS : solver_variable(solver);
        if (form_row(&op->forms[i])->two_cycles)
            late[late_count++] = literals->forms[i];
    }
    if (op->form_count) {
        solver_add(solver, literals->forms, op->form_count);
        solver_at_most_one(solver, literals->forms, op->form_count);
    }
    if (op->kind == OP_SKIP || index == problem->last_exit)
        literals->is_slow = solver_variable(solver);
    else
        literals->is_slow = late_count && late_count == op->form_count ? ALWAYS : solver_any(solver, late, late_count);
}

/* The cycles that a taken skip passes over, for jumps or for other work. */
typedef struct {
    int cycles[MOST_CYCLES], slots[MOST_CYCLES];
} skip_shadow;

static void add_shadow(schedule_encoding *problem, int skip, int join, bool for_jumps, skip_shadow *shadow)
{
    sat_solver *solver = &problem->solver;
    for (int slot = 0; slot < problem->length; slot++)
        shadow->slots[slot] = solver_variable(solver);
    for (int cycle = 0; cycle < problem->horizon; cycle++) {
        int has_begun = encoding_by(problem, skip, cycle - 1);
        if (!for_jumps)
            has_begun =
                solver_any(solver, SOLVER_LITERALS(encoding_by(problem, skip, cycle - 1 - ISA_DELAY_SLOTS),
                                                   solver_both(solver, has_begun, -problem->ops[skip].is_slow)));
        shadow->cycles[cycle] = solver_both(solver, has_begun, -encoding_by(problem, join, cycle));
        CLAUSE(solver, -shadow->cycles[cycle], shadow->slots[encoding_slot(problem, cycle)]);
    }
}

/* What is inside a skip may be passed over by that skip in its own pass. Nothing else may. */
static void keep_out_of_shadow(schedule_encoding *problem, int index, int number, const skip_shadow *shadow)
{
    const op_literals *literals = &problem->ops[index];
    bool is_inside = problem->graph->ops[index].inside >> number & 1;
    for (int slot = 0; slot < problem->length && !is_inside; slot++)
        CLAUSE(&problem->solver, -literals->in_slot[slot], -shadow->slots[slot]);
    for (int cycle = literals->earliest; cycle <= literals->latest && is_inside; cycle++)
        CLAUSE(&problem->solver, -literals->at[cycle], -shadow->slots[encoding_slot(problem, cycle)],
               shadow->cycles[cycle]);
}

static void add_skip(schedule_encoding *problem, int skip, int join)
{
    const op_graph *graph = problem->graph;
    sat_solver *solver = &problem->solver;
    skip_shadow shadows[2];
    add_shadow(problem, skip, join, false, &shadows[0]);
    add_shadow(problem, skip, join, true, &shadows[1]);
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        if (op_is_scheduled(op) && op->kind != OP_JOIN && i != skip)
            keep_out_of_shadow(problem, i, graph->ops[skip].skip, &shadows[op_is_jump(op)]);
        if (op->kind == OP_SKIP && op->inside >> graph->ops[skip].skip & 1) /* no nop form in a delay slot */
            encoding_follow(problem, skip, i, 1 + ISA_DELAY_SLOTS,
                            solver_both(solver, problem->ops[skip].is_slow, -problem->ops[i].is_slow));
    }
    if (!graph->repeats)
        return;
    for (int top = problem->length; top < problem->horizon; top += problem->length)
        CLAUSE(solver, -encoding_by(problem, skip, top - 1), encoding_by(problem, join, top));
    /* It may pass over the jump back to the top only by going there itself. */
    CLAUSE(solver, -shadows[1].slots[problem->length - 1 - ISA_DELAY_SLOTS], problem->ops[join].in_slot[0]);
}

void encoding_add_times(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    for (int i = 0; i < graph->op_count; i++) {
        if (op_is_scheduled(&graph->ops[i]))
            add_cycles(problem, i);
        add_forms(problem, i);
    }
    for (unsigned i = 0; i < graph->edges->len; i++) {
        const graph_edge *edge = graph_edge_at(graph, i);
        int cycles = edge->cycles - edge->passes * problem->length;
        encoding_follow(problem, edge->from, edge->to, cycles, ALWAYS);
        if (edge->more)
            encoding_follow(problem, edge->from, edge->to, cycles + edge->more, problem->ops[edge->from].is_slow);
    }
    for (int skip = 0; skip < graph->op_count; skip++)
        for (int join = skip; join < graph->op_count && graph->ops[skip].kind == OP_SKIP; join++)
            if (graph->ops[join].kind == OP_JOIN && graph->ops[join].skip == graph->ops[skip].skip)
                add_skip(problem, skip, join);
}
