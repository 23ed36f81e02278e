/*
 * Whether the optimiser's solver is worth having. The other side is Rau's iterative modulo scheduling, on the same
 * graphs. It chooses only the cycles, and is then given the best forms and registers that those cycles allow.
 */
#include "emu/tools/optimise/encoding.h"

#include <math.h>
#include <stdio.h>

enum { MOST_COPIES = 4, PLACINGS_FOR_AN_OP = 8, UNPLACED = -1, EFFORT = 3000000 };

/* Those of the tests that have one loop, and no forward branch, which the heuristic has no way to place. */
static const char *const loops[] = {
    "cases/naive/blend", "cases/naive/palette", "cases/naive/rotozoom", "cases/naive/noise",  "optimise/average",
    "optimise/dot",      "optimise/fade",       "optimise/fill",        "optimise/filter",    "optimise/histogram",
    "optimise/reverse",  "optimise/search",     "optimise/smear",       "optimise/transform",
};

typedef struct {
    const op_graph *graph;
    int length, last_exit;
    int times[MOST_OPS], forms[MOST_OPS], last_times[MOST_OPS];
} placing;

static bool conflicts(const placing *plan, int op, int time, int form, int other)
{
    const graph_op *ops = plan->graph->ops;
    if (other == op || plan->times[other] == UNPLACED || !ops[op].form_count || !ops[other].form_count)
        return false;
    const isa_form *own = form_row(&ops[op].forms[form]);
    const isa_form *others = form_row(&ops[other].forms[plan->forms[other]]);
    int apart = (time % plan->length - plan->times[other] % plan->length + plan->length) % plan->length;
    part_effects mine = effects_of(&ops[op].forms[form].instruction, own->unit);
    part_effects theirs = effects_of(&ops[other].forms[plan->forms[other]].instruction, others->unit);
    return (apart == 0 && (own->unit == others->unit || (own->shared_port && others->shared_port))) ||
           (apart == 1 && theirs.ports_late & mine.ports_now) ||
           (apart == plan->length - 1 && mine.ports_late & theirs.ports_now);
}

static bool is_free(const placing *plan, int op, int time, int form)
{
    for (int other = 0; other < plan->graph->op_count; other++)
        if (conflicts(plan, op, time, form, other))
            return false;
    return true;
}

/* The last exit closes the kernel, and no jump can be in its slots. */
static bool suits_jump(const placing *plan, int op, int time)
{
    int slot = time % plan->length;
    return plan->graph->ops[op].kind != OP_EXIT ||
           (op == plan->last_exit ? slot == plan->length - 3 : slot < plan->length - 3);
}

static int cycles_of(const placing *plan, const graph_edge *edge)
{
    const graph_op *from = &plan->graph->ops[edge->from];
    bool is_slow = edge->from == plan->last_exit ||
                   (from->form_count && form_row(&from->forms[plan->forms[edge->from]])->two_cycles);
    return edge->cycles + (is_slow ? edge->more : 0) - edge->passes * plan->length;
}

/* Takes the first free cycle, or else takes one by force, and evicts whatever that upsets. */
static void place(placing *plan, int op)
{
    const op_graph *graph = plan->graph;
    int earliest = 0;
    for (const graph_edge *edge = graph_edge_at(graph, 0); edge < graph_edge_at(graph, graph->edges->len); edge++)
        if (edge->to == op && plan->times[edge->from] != UNPLACED)
            earliest = MAX(earliest, plan->times[edge->from] + cycles_of(plan, edge));
    for (int time = earliest; time < earliest + plan->length && plan->times[op] == UNPLACED; time++) {
        for (int form = 0; form < MAX(graph->ops[op].form_count, 1) && plan->times[op] == UNPLACED; form++) {
            plan->forms[op] = form;
            plan->times[op] = suits_jump(plan, op, time) && is_free(plan, op, time, form) ? time : UNPLACED;
        }
    }
    for (int time = MAX(earliest, plan->last_times[op] + 1); plan->times[op] == UNPLACED; time++) {
        plan->forms[op] = 0;
        plan->times[op] = suits_jump(plan, op, time) ? time : UNPLACED;
    }
    plan->last_times[op] = plan->times[op];
    for (int other = 0; other < graph->op_count; other++)
        plan->times[other] =
            conflicts(plan, op, plan->times[op], plan->forms[op], other) ? UNPLACED : plan->times[other];
    for (const graph_edge *edge = graph_edge_at(graph, 0); edge < graph_edge_at(graph, graph->edges->len); edge++)
        if (edge->from == op && edge->to != op && plan->times[edge->to] < plan->times[op] + cycles_of(plan, edge))
            plan->times[edge->to] = UNPLACED;
}

/* A value cannot stay in its register for longer than a pass, so its reader may not be further behind than that. */
static void limit_lifetimes(op_graph *graph)
{
    for (unsigned i = graph->edges->len; i-- > 0;) {
        const graph_edge *edge = graph_edge_at(graph, i);
        graph_edge back = {edge->to, edge->from, 1 - edge->passes, .cycles = 0};
        if (!edge->is_memory && graph->ops[edge->from].kind == OP_WORK && edge->from != edge->to)
            g_array_append_val(graph->edges, back);
    }
}

static bool has_registers(const placing *plan)
{
    int64_t effort = EFFORT;
    g_autofree schedule_encoding *problem = g_new0(schedule_encoding, 1);
    problem->graph = plan->graph;
    problem->length = plan->length;
    problem->last_exit = plan->last_exit;
    problem->horizon = MOST_CYCLES - 1;
    for (int i = 0; i < plan->graph->op_count; i++) {
        problem->ops[i].earliest = problem->ops[i].latest = plan->times[i];
        if (plan->times[i] >= problem->horizon)
            return false;
    }
    solver_open(&problem->solver, &effort);
    encoding_add_times(problem);
    encoding_add_packets(problem);
    encoding_add_registers(problem);
    bool fits = solver_solve(&problem->solver, ALWAYS, EFFORT);
    solver_close(&problem->solver);
    return fits;
}

static bool heuristic_fits(const op_graph *graph, int length)
{
    placing plan = {graph, length, .last_exit = NO_OP};
    int heights[MOST_OPS];
    if (!order_distances(graph, length, false, heights))
        return false;
    for (int i = 0; i < graph->op_count; i++) {
        plan.times[i] = plan.last_times[i] = UNPLACED;
        plan.last_exit = graph->ops[i].kind == OP_EXIT ? i : plan.last_exit;
    }
    for (int budget = PLACINGS_FOR_AN_OP * graph->op_count; budget > 0; budget--) {
        int next = NO_OP;
        for (int i = 0; i < graph->op_count; i++)
            if (op_is_scheduled(&graph->ops[i]) && plan.times[i] == UNPLACED &&
                (next == NO_OP || heights[i] > heights[next]))
                next = i;
        if (next == NO_OP)
            return has_registers(&plan);
        place(&plan, next);
    }
    return false;
}

static void compare_on(const routine_facts *facts, double *heuristic, double *solver)
{
    int head = 0;
    while (!routine_inner_loop_end(facts->routine, head))
        head++;
    int end = routine_inner_loop_end(facts->routine, head);
    loop_shape shape = shape_of_loop(facts, head, end);
    *heuristic = *solver = paths_measure(facts->routine->jumps, head, end, true).most;
    for (int copies = 1; copies <= MOST_COPIES; copies *= 2) {
        int64_t effort = EFFORT;
        g_autoptr(op_graph) graph = graph_of_loop(facts, &shape, (loop_plan){copies, .most_hoisted = MOST_OPS});
        op_schedule schedule;
        if (schedule_find(graph, (schedule_limits){(int)ceil(*solver * copies) - 1, 0, &effort}, &schedule))
            *solver = (double)schedule.length / copies;
        int length = schedule_bound(graph);
        limit_lifetimes(graph);
        while (length < *heuristic * copies && !heuristic_fits(graph, length))
            length++;
        *heuristic = fmin(*heuristic, (double)length / copies);
    }
}

int main(void)
{
    static const char *const definitions[] = {"COUNT=64"};
    size_t count = G_N_ELEMENTS(loops);
    double logarithms = 0;
    printf("%-22s %9s %6s  (cycles an iteration)\n", "loop", "heuristic", "solver");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("tests/data/%s.s", loops[i]);
        g_autofree char *text = NULL;
        asm_source input = {path, .options = {.definitions = definitions, .definition_count = 1}};
        outlined_source source;
        source_routine routine;
        routine_facts facts;
        aries_error error = {"run this from the top folder"};
        if (!g_file_get_contents(path, &text, &input.size, NULL) ||
            !(input.text = text, outlined_source_assemble(&source, &input, &error)) ||
            !routine_find(&routine, &source, "routine", &error) ||
            !facts_find(&facts, &routine, (caller_promises){PLACE(28) - 1, .is_disjoint = true}, &error))
            return fprintf(stderr, "%s\n", error.message) != 0;
        double heuristic = 0;
        double solver = 0;
        compare_on(&facts, &heuristic, &solver);
        printf("%-22s %9.3g %6.3g\n", loops[i], heuristic, solver);
        logarithms += log(heuristic / solver);
        facts_free(&facts);
        routine_free(&routine);
        outlined_source_free(&source);
    }
    printf("The heuristic takes %.2f times the solver's cycles, as a geometric mean.\n",
           exp(logarithms / (double)count));
    return 0;
}
