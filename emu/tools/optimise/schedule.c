/* The search for the shortest length, and for the tidiest schedule of that length. */
#include "emu/tools/optimise/encoding.h"

#include "isa/hazards.h"

#include <math.h>

enum {
    CONFLICTS_FOR_A_LENGTH = 2500,
    EFFORT_FOR_TIDINESS = 700000,
    SPARE_CYCLES = 4,
    JUMP_CYCLES = 1 + ISA_DELAY_SLOTS
};

/* How many cycles must follow the one in which it runs, in straight code. */
static int cycles_after(const graph_op *op)
{
    if (op->kind == OP_END || op->kind == OP_JOIN)
        return op->kind == OP_END ? ISA_DELAY_SLOTS : -1;
    bool is_late = op->form_count > 0;
    for (int i = 0; i < op->form_count; i++)
        is_late &= form_row(&op->forms[i])->two_cycles;
    return is_late;
}

static int bound_of_work(const op_graph *graph)
{
    int work[1 << ISA_UNIT_COUNT] = {0};
    int shared_port = 0;
    for (const graph_op *op = graph->ops; op < graph->ops + graph->op_count; op++) {
        unsigned units = 0;
        for (int i = 0; i < op->form_count && op_is_scheduled(op); i++)
            units |= 1U << form_row(&op->forms[i])->unit;
        work[units]++;
        shared_port += units && form_row(&op->forms[0])->shared_port;
    }
    work[1 << ISA_ECU] += work[1 << ISA_ECU] ? ISA_DELAY_SLOTS : 0;
    unsigned busiest = 0;
    return MAX(shared_port, (int)ceil(bound_of_shared_work(work, &busiest)));
}

int schedule_bound(const op_graph *graph)
{
    int before[MOST_OPS];
    int length = MAX(bound_of_work(graph), 1);
    while (!order_distances(graph, length, true, before))
        length++;
    for (int i = 0; i < graph->op_count && !graph->repeats; i++)
        length = MAX(length, before[i] + 1 + cycles_after(&graph->ops[i]));
    return length;
}

/* A pass may start in any slot, its last copy starts almost a length later, and waits for units add a few cycles. */
static int horizon_of(const op_graph *graph, int length, const int *before, int most_stages)
{
    int longest = 0;
    for (int i = 0; i < graph->op_count; i++)
        longest = MAX(longest, graph->ops[i].copy == 0 ? before[i] : 0);
    int horizon = MIN(2 * length + longest + SPARE_CYCLES, MOST_CYCLES - 1);
    return most_stages ? MIN(horizon, most_stages * length) : horizon;
}

static bool find_windows(schedule_encoding *problem, int most_stages)
{
    const op_graph *graph = problem->graph;
    int before[MOST_OPS];
    int after[MOST_OPS];
    if (!order_distances(graph, problem->length, true, before) ||
        !order_distances(graph, problem->length, false, after))
        return false;
    problem->horizon = graph->repeats ? horizon_of(graph, problem->length, before, most_stages) : problem->length;
    problem->last_exit = NO_OP;
    for (int i = 0; i < graph->op_count; i++) {
        op_literals *literals = &problem->ops[i];
        op_kind kind = graph->ops[i].kind;
        literals->latest = MIN(problem->horizon - after[i], problem->horizon - (kind != OP_JOIN));
        literals->earliest = before[i];
        if (kind == OP_END) {
            literals->latest = problem->length - JUMP_CYCLES;
            literals->earliest = MAX(before[i], literals->latest);
        }
        if (literals->earliest > literals->latest)
            return false;
        problem->last_exit = kind == OP_EXIT ? i : problem->last_exit;
    }
    return true;
}

static void close_problem(schedule_encoding *problem)
{
    if (problem && problem->solver.engine)
        solver_close(&problem->solver);
    g_free(problem);
}

/*
 * A literal for the schedules in which the copies do their work at even intervals. There are far fewer of those to
 * search, and they are easier to read. NEVER if the length does not allow that.
 */
static int is_regular(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    int parts = graph->copies;
    while (problem->length % parts)
        parts /= 2;
    int work[MOST_OPS];
    int count = 0;
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i].kind == OP_WORK && graph->ops[i].part < ASM_PART_DEC)
            work[count++] = i;
    int regular = parts > 1 ? solver_variable(&problem->solver) : NEVER;
    for (int i = count / parts; i < count; i++) {
        encoding_follow(problem, work[i - count / parts], work[i], problem->length / parts, regular);
        encoding_follow(problem, work[i], work[i - count / parts], -problem->length / parts, regular);
    }
    return regular;
}

/* Returns NULL if it finds no schedule. */
static schedule_encoding *solve(const op_graph *graph, int length, schedule_limits limits)
{
    schedule_encoding *problem = g_new0(schedule_encoding, 1);
    problem->graph = graph;
    problem->length = length;
    if (find_windows(problem, limits.most_stages)) {
        solver_open(&problem->solver, limits.effort);
        encoding_add_times(problem);
        encoding_add_packets(problem);
        encoding_add_registers(problem);
        int regular = is_regular(problem);
        if (regular != NEVER && solver_solve(&problem->solver, regular, CONFLICTS_FOR_A_LENGTH / 2)) {
            CLAUSE(&problem->solver, regular);
            return problem;
        }
        CLAUSE(&problem->solver, -regular);
        if (solver_solve(&problem->solver, ALWAYS, CONFLICTS_FOR_A_LENGTH))
            return problem;
    }
    close_problem(problem);
    return NULL;
}

static int time_of(const schedule_encoding *problem, int op)
{
    int cycle = problem->ops[op].earliest;
    while (!solver_holds(&problem->solver, encoding_by(problem, op, cycle)))
        cycle++;
    return cycle;
}

static bool prefer_within(schedule_encoding *problem, int first, int end)
{
    int wish = solver_variable(&problem->solver);
    for (int i = 0; i < problem->graph->op_count; i++) {
        if (!op_is_scheduled(&problem->graph->ops[i]))
            continue;
        CLAUSE(&problem->solver, -wish, -encoding_by(problem, i, first - 1));
        CLAUSE(&problem->solver, -wish, encoding_by(problem, i, end - (problem->graph->ops[i].kind != OP_JOIN)));
    }
    return solver_prefer(&problem->solver, wish);
}

/* The further a skip goes, the more it saves when it is taken. */
static void prefer_long_skips(schedule_encoding *problem)
{
    for (unsigned i = 0; i < problem->graph->edges->len; i++) {
        const graph_edge *edge = graph_edge_at(problem->graph, i);
        const graph_op *from = &problem->graph->ops[edge->from];
        const graph_op *to = &problem->graph->ops[edge->to];
        if (from->kind != OP_SKIP || to->kind != OP_JOIN || from->skip != to->skip)
            continue;
        for (int more = 0, wish = ALWAYS; more == 0 || solver_prefer(&problem->solver, wish); more = 1) {
            int cycles = time_of(problem, edge->to) - time_of(problem, edge->from);
            encoding_follow(problem, edge->from, edge->to, cycles, ALWAYS);
            wish = solver_variable(&problem->solver);
            encoding_follow(problem, edge->from, edge->to, cycles + 1, wish);
        }
    }
}

/* The less that is left undone at an exit, the shorter its epilogue. */
static void prefer_little_after(schedule_encoding *problem, int exit)
{
    for (int slack = 0; slack < 2 * problem->length; slack += 1 + slack / 2) {
        int wish = solver_variable(&problem->solver);
        for (int i = 0; i < problem->graph->op_count; i++)
            if (problem->graph->ops[i].kind == OP_WORK)
                encoding_follow(problem, i, exit, -slack - (i < exit ? 0 : problem->length), wish);
        if (solver_prefer(&problem->solver, wish))
            return;
    }
}

/* The fewer cycles a pass spans, and the later its exits, the less code it takes to enter and leave the kernel. */
static void prefer_little_code(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    int end = problem->horizon + problem->length - 1 - (problem->horizon - 1) % problem->length;
    while (end > problem->length && prefer_within(problem, 0, end - problem->length))
        end -= problem->length;
    prefer_within(problem, 0, end);
    for (int i = 0; i < graph->op_count; i++)
        for (int stage = problem->length; graph->ops[i].kind == OP_EXIT && stage < end; stage += problem->length)
            solver_prefer(&problem->solver, -encoding_by(problem, i, stage - 1));
    solver_prefer(&problem->solver, problem->ops[problem->last_exit].is_slow);
    for (int first = 1; first < end && prefer_within(problem, first, end);)
        first++;
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i].kind == OP_EXIT)
            prefer_little_after(problem, i);
}

static void prefer_as_written(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    for (int i = 0; i < graph->op_count; i++)
        for (int form = 0; form < graph->ops[i].form_count; form++)
            if (graph->ops[i].forms[form].is_equivalent &&
                graph->ops[i].forms[form].size >= graph->ops[i].forms[0].size)
                solver_prefer(&problem->solver, -problem->ops[i].forms[form]);
    for (int i = 0; i < graph->value_count; i++)
        if (graph->values[i].home != ANY_REGISTER)
            solver_prefer(&problem->solver, problem->values[i].in[graph->values[i].home]);
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i].form_count)
            solver_prefer(&problem->solver, problem->ops[i].forms[0]);
}

static void read_solution(const schedule_encoding *problem, op_schedule *schedule)
{
    const op_graph *graph = problem->graph;
    const sat_solver *solver = &problem->solver;
    *schedule = (op_schedule){.length = problem->length, .closing_exit = NO_OP};
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        schedule->times[i] = op_is_scheduled(op) ? time_of(problem, i) : 0;
        schedule->has_slots[i] =
            op->kind == OP_END || (op_is_jump(op) && solver_holds(solver, problem->ops[i].is_slow));
        while (schedule->forms[i] + 1 < op->form_count &&
               !solver_holds(solver, problem->ops[i].forms[schedule->forms[i]]))
            schedule->forms[i]++;
        if (op->kind == OP_EXIT && schedule->has_slots[i])
            schedule->closing_exit = i;
    }
    for (int i = 0; i < graph->value_count; i++) {
        schedule->registers[i] = graph->values[i].fixed;
        for (int place = 0; place < PLACES; place++)
            if (solver_holds(solver, problem->values[i].in[place]))
                schedule->registers[i] = place;
    }
}

/* The bound is often reached, or nearly, so it tries that and the next length first. Then it halves the range. */
bool schedule_find(const op_graph *graph, schedule_limits limits, op_schedule *schedule)
{
    schedule_encoding *best = NULL;
    int low = schedule_bound(graph);
    int high = MIN(limits.most_length, MOST_CYCLES / 2);
    for (int tries = 0; low <= high && *limits.effort > 0; tries++) {
        int length = tries < 2 ? low : tries == 2 && graph->repeats ? high : (low + high) / 2;
        schedule_encoding *found = solve(graph, length, limits);
        if (found) {
            close_problem(best);
            best = found;
            high = length - 1;
        } else {
            low = length + 1;
        }
    }
    if (!best)
        return false;
    int64_t effort = EFFORT_FOR_TIDINESS;
    best->solver.effort = &effort;
    prefer_long_skips(best);
    if (graph->repeats)
        prefer_little_code(best);
    prefer_as_written(best);
    *limits.effort -= (EFFORT_FOR_TIDINESS - effort) / 2;
    read_solution(best, schedule);
    close_problem(best);
    return true;
}
