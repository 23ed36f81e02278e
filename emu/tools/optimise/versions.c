/* Which schedules to look for: how far to unroll a loop, and what to move out of it. */
#include "emu/tools/optimise/loop_code.h"
#include "emu/tools/optimise/regions.h"

enum { MOST_COPIES = 8, MOST_UNROLLED_OPS = 56, MOST_SMALL_STAGES = 3 };

/* Unrolling further costs bytes, so it has to save at least this share of the cycles. */
static const double LEAST_GAIN = 0.09;

static double per_iteration(const region_version *version, int cycles)
{
    return (double)cycles / MAX(version->copies, 1);
}

/* Bytes only decide between versions that are equally quick. */
static double cost_of(const region_version *version)
{
    double longest = per_iteration(version, version->cycles.most);
    return longest + per_iteration(version, version->cycles.least) / 1e3 + code_bytes(version->code) / 1e8;
}

/* Takes over the code. A version is of use only if its longest path is no slower, and its paths are quicker overall. */
static void offer(routine_region *region, region_version version)
{
    cycle_range written = region_version_at(region, region->versions->len - 1)->cycles;
    if (per_iteration(&version, version.cycles.most) > written.most ||
        per_iteration(&version, version.cycles.least + version.cycles.most) >= written.least + written.most) {
        g_array_unref(version.code);
        return;
    }
    unsigned index = 0;
    while (index + 1 < region->versions->len && cost_of(region_version_at(region, index)) <= cost_of(&version))
        index++;
    g_array_insert_val(region->versions, index, version);
}

/* A schedule's length counts the slots of its last jump, and both arms of a choice. */
static void find_straight_version(routine_region *region, const routine_facts *facts, int64_t *effort)
{
    g_autoptr(op_graph) graph = graph_of_straight(facts, region->first, region->end);
    op_schedule schedule;
    if (!graph ||
        !schedule_find(graph, (schedule_limits){region->end - region->first + 2 + 2 * graph->skip_count, 0, effort},
                       &schedule))
        return;
    region_version version = {code_new(), 1, {0, 0}};
    code_add_straight(version.code, graph, &schedule, 0);
    code_tidy(version.code);
    version.cycles = code_cycles(version.code, (code_label){0});
    offer(region, version);
}

/* Returns the length, or 0 if it finds none. */
static int try_loop(routine_region *region, const op_graph *graph, schedule_limits limits)
{
    op_schedule schedule;
    if (!schedule_find(graph, limits, &schedule))
        return 0;
    code_list *code = loop_code_of(graph, &schedule);
    if (code)
        offer(region,
              (region_version){code, graph->copies, code_cycles(code, (code_label){LABEL_KERNEL, region->first, 0})});
    return code ? schedule.length : 0;
}

/* Half as many as this graph has, or -1 if it has none. */
static int fewer_hoisted(const op_graph *graph)
{
    int count = 0;
    for (int i = 0; i < graph->op_count; i++)
        count += graph->ops[i].kind == OP_SETUP;
    return count ? count / 2 : -1;
}

static bool has_moves(const op_graph *graph)
{
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i].kind == OP_WORK && graph->ops[i].packet == NO_OP)
            return true;
    return false;
}

static int length_as_written(const routine_region *region, const op_graph *graph)
{
    return region->end - region->first + 2 + 2 * graph->skip_count / graph->copies;
}

/*
 * Tries the plan with more and less moved out of the loop, and returns the length of the last kernel that it finds, or
 * 0. Reading ahead is a promise that is easy to break, so it is used only where it lowers the bound, or where bytes are
 * short.
 */
static int try_plans(routine_region *region, const routine_facts *facts, loop_plan plan, schedule_limits limits)
{
    loop_shape shape = shape_of_loop(facts, region->first, region->end);
    int copies = plan.copies;
    int shortest = 0;
    int bound = 0;
    for (plan.most_hoisted = MOST_OPS; plan.most_hoisted >= 0;) {
        g_autoptr(op_graph) graph = graph_of_loop(facts, &shape, plan);
        if (!graph || (copies > 1 && graph->op_count > MOST_UNROLLED_OPS) || (plan.copies_values && !has_moves(graph)))
            break;
        schedule_limits own = limits;
        own.most_length = MIN(limits.most_length, length_as_written(region, graph) * copies);
        if (shortest && !limits.most_stages) /* otherwise it is bytes that count */
            own.most_length = shortest - (copies > 1 || plan.reads_ahead);
        if (!plan.reads_ahead || limits.most_stages || schedule_bound(graph) < bound) {
            int length = try_loop(region, graph, own);
            shortest = length ? length : shortest;
        }
        bound = schedule_bound(graph);
        if (shortest == bound && !limits.most_stages && !graph->could_read_ahead)
            break;
        plan.reads_ahead = !plan.reads_ahead && graph->could_read_ahead;
        plan.most_hoisted = plan.reads_ahead ? plan.most_hoisted : fewer_hoisted(graph);
    }
    return shortest;
}

static void find_loop_versions(routine_region *region, const routine_facts *facts, int64_t *effort)
{
    double best = MOST_OPS;
    for (int copies = 1; copies <= MOST_COPIES; copies *= 2) {
        schedule_limits limits = {.most_length = (int)(best * (1 - LEAST_GAIN) * copies)};
        limits.effort = effort;
        for (int copies_values = 0; copies_values <= (copies <= 2); copies_values++) {
            int length = try_plans(region, facts, (loop_plan){copies, .copies_values = copies_values}, limits);
            best = length ? (double)length / copies : best;
            limits.most_length = length ? length - 1 : limits.most_length;
        }
    }
}

void region_find_versions(routine_region *region, const routine_facts *facts, int64_t *effort)
{
    if (region->kind == REGION_STRAIGHT)
        find_straight_version(region, facts, effort);
    else if (region->kind == REGION_LOOP)
        find_loop_versions(region, facts, effort);
}

void region_find_small_versions(routine_region *region, const routine_facts *facts, int64_t *effort)
{
    region->has_small_versions = true;
    for (int stages = 1; stages <= MOST_SMALL_STAGES; stages++) {
        int64_t share = *effort / (MOST_SMALL_STAGES + 1 - stages);
        *effort -= share;
        try_plans(region, facts, (loop_plan){.copies = 1}, (schedule_limits){MOST_OPS, stages, &share});
        *effort += share;
    }
}
