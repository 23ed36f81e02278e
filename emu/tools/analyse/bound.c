/* The two limits on a loop: the work of its units, and its chains of results. */
#include "emu/tools/analyse/bound.h"

#include "emu/tools/analyse/forms.h"

/* After so many iterations, the longest path spends most of its time on the slowest chain. */
enum { ITERATIONS = 48 };

const char *const load_names[LOADS] = {
    "mem", "alu", "mul", "rcu", "ecu", "the shared read port", "mem's write port", "mul's write port"};

typedef struct {
    int cycle, part;
    part_effects effects;
    place_set needed; /* of what it writes */
    bool is_invariant;
} trace_op;

typedef struct {
    const cycle_trace *trace;
    trace_op *ops;
    int count;
    int (*writers)[PLACES]; /* of what each op reads: less `count` if in the iteration before; or NO_WRITER */
} trace_graph;

static const int NO_WRITER = INT_MIN;

static const isa_instruction *instruction_of(const trace_graph *graph, const trace_op *op)
{
    return &graph->trace->cycles[op->cycle].packet->unit[op->part % ISA_UNIT_COUNT];
}

static void collect_ops(trace_graph *graph)
{
    const cycle_trace *trace = graph->trace;
    graph->ops = g_new0(trace_op, (size_t)trace->count * PARTS + 1);
    for (int cycle = 0; cycle < trace->count; cycle++)
        for (int part = 0; part < PARTS && trace->cycles[cycle].packet; part++)
            if (packet_has_part(trace->cycles[cycle].packet, part))
                graph->ops[graph->count++] =
                    (trace_op){cycle, part, .effects = effects_of_part(trace->cycles[cycle].packet, part)};
}

static void find_writers(trace_graph *graph)
{
    int latest[PLACES];
    graph->writers = g_malloc0_n((size_t)graph->count + 1, sizeof *graph->writers);
    for (int place = 0; place < PLACES; place++)
        latest[place] = NO_WRITER;
    for (int i = 0; i < graph->count && graph->trace->repeats; i++)
        EACH_BIT (place, graph->ops[i].effects.writes)
            latest[place] = i - graph->count;
    for (int i = 0, landed = 0; i < graph->count; i++) {
        for (; graph->ops[landed].cycle < graph->ops[i].cycle; landed++)
            EACH_BIT (place, graph->ops[landed].effects.writes)
                latest[place] = landed;
        EACH_BIT (place, graph->ops[i].effects.reads) {
            graph->writers[i][place] = latest[place];
            if (latest[place] != NO_WRITER)
                graph->ops[(latest[place] + graph->count) % graph->count].needed |= PLACE(place);
        }
    }
}

static void find_invariants(trace_graph *graph, loop_bound *bound)
{
    for (int i = 0; i < graph->count && graph->trace->repeats; i++) {
        trace_op *op = &graph->ops[i];
        const isa_instruction *instruction = instruction_of(graph, op);
        op->is_invariant = op->part < ISA_ECU && instruction->dest.kind != ISA_ABSENT &&
                           !instruction_reaches_control(instruction) && !(op->needed & FLAG_PLACES);
        EACH_BIT (place, op->effects.reads) {
            int writer = graph->writers[i][place];
            op->is_invariant &= writer == NO_WRITER || (writer >= 0 && graph->ops[writer].is_invariant);
        }
        bound->invariants += op->is_invariant;
    }
}

double bound_of_shared_work(const int work[1 << ISA_UNIT_COUNT], unsigned *busiest)
{
    double most = 0;
    for (int size = 1; size <= ISA_UNIT_COUNT; size++) {
        for (unsigned units = 1; units < 1U << ISA_UNIT_COUNT; units++) {
            int sum = 0;
            for (unsigned some = units; some && __builtin_popcount(units) == size; some = (some - 1) & units)
                sum += work[some];
            if ((double)sum / size > most) {
                most = (double)sum / size;
                *busiest = units;
            }
        }
    }
    return most;
}

/* Unrolling spreads the cost of the jump that closes a loop over any number of iterations, so that is left out. */
static void count_work(const trace_graph *graph, loop_bound *bound)
{
    int work[1 << ISA_UNIT_COUNT] = {0};
    int shared_port = 0;
    for (const trace_op *op = graph->ops; op < graph->ops + graph->count; op++) {
        if (op->part >= ASM_PART_DEC)
            continue;
        const isa_instruction *instruction = instruction_of(graph, op);
        unsigned ports = op->effects.ports_now | op->effects.ports_late;
        bound->loads[op->part]++;
        bound->loads[LOAD_SHARED_PORT] += isa_forms[instruction->form].shared_port;
        bound->loads[LOAD_MEM_PORT] += ports && op->part == ISA_MEM;
        bound->loads[LOAD_MUL_PORT] += ports && op->part == ISA_MUL;
        if (op->is_invariant || (op->part == ISA_ECU && op->effects.reads & ~FLAG_PLACES) ||
            (op->part == ISA_ECU && graph->trace->repeats && bound->loads[ISA_ECU] == 1))
            continue;
        form_choice choices[MOST_FORMS];
        unsigned units = 1U << op->part;
        for (int i = op->part == ISA_ECU ? 0 : forms_of(instruction, op->needed & FLAG_PLACES, 0, choices); i-- > 0;)
            units |= 1U << form_row(&choices[i])->unit;
        work[units]++;
        shared_port += isa_forms[instruction->form].shared_port;
    }
    bound->work = bound_of_shared_work(work, &bound->busiest);
    if (shared_port > bound->work) {
        bound->work = shared_port;
        bound->busiest = 1U << LOAD_SHARED_PORT;
    }
}

/* One instruction in one iteration, on the longest path that leads to it. */
typedef struct {
    int time, before;
    unsigned place;
} path_node;

static int latency_of(const trace_op *op, unsigned place)
{
    return op->effects.late & PLACE(place) ? 2 : 1;
}

/* Returns the node that is last to start. */
static int find_paths(const trace_graph *graph, path_node *nodes, int node_count)
{
    int last = 0;
    for (int at = 0; at < node_count; at++) {
        int op = at % graph->count;
        nodes[at] = (path_node){.before = -1};
        EACH_BIT (place, graph->ops[op].effects.reads) {
            int writer = graph->writers[op][place];
            int before = writer == NO_WRITER ? -1 : at - op + writer;
            int time =
                before < 0 ? 0 : nodes[before].time + latency_of(&graph->ops[before % graph->count], (unsigned)place);
            if (time > nodes[at].time)
                nodes[at] = (path_node){time, before, (unsigned)place};
        }
        last = nodes[at].time > nodes[last].time ? at : last;
    }
    return last;
}

static int compare_links(const void *a, const void *b)
{
    return ((const chain_link *)a)->cycle - ((const chain_link *)b)->cycle;
}

/* The links are the nodes before `last`, back to `first`. */
static void keep_links(const trace_graph *graph, const path_node *nodes, int first, int last, loop_bound *bound)
{
    for (int at = last; at != first && bound->link_count < MOST_LINKS; at = nodes[at].before) {
        const trace_op *op = &graph->ops[nodes[at].before % graph->count];
        bound->links[bound->link_count++] = (chain_link){op->cycle, op->part, nodes[at].place};
    }
    qsort(bound->links, (size_t)bound->link_count, sizeof *bound->links, compare_links);
}

static void find_chain(const trace_graph *graph, loop_bound *bound)
{
    int node_count = graph->count * (graph->trace->repeats ? ITERATIONS : 1);
    path_node *nodes = g_new0(path_node, (size_t)node_count);
    int *seen_at = g_new0(int, (size_t)graph->count);
    int last = find_paths(graph, nodes, node_count);
    int at = last;
    for (; nodes[at].before >= 0; at = nodes[at].before) {
        int later = seen_at[at % graph->count];
        int iterations = (later - at) / graph->count;
        if (later && (double)(nodes[later].time - nodes[at].time) / iterations > bound->chain) {
            bound->chain = (double)(nodes[later].time - nodes[at].time) / iterations;
            bound->link_count = 0;
            keep_links(graph, nodes, at, later, bound);
        }
        seen_at[at % graph->count] = at;
    }
    if (!graph->trace->repeats) {
        bound->chain = nodes[last].time + 1;
        keep_links(graph, nodes, at, last, bound);
        if (bound->link_count < MOST_LINKS)
            bound->links[bound->link_count++] = (chain_link){graph->ops[last].cycle, graph->ops[last].part, 0};
    }
    g_free(nodes);
    g_free(seen_at);
}

loop_bound bound_of(const cycle_trace *trace)
{
    loop_bound bound = {0};
    trace_graph graph = {.trace = trace};
    collect_ops(&graph);
    if (graph.count) {
        find_writers(&graph);
        find_invariants(&graph, &bound);
        count_work(&graph, &bound);
        find_chain(&graph, &bound);
    }
    bound.bound = MAX(MAX(bound.work, bound.chain), 1);
    g_free(graph.ops);
    g_free(graph.writers);
    return bound;
}
