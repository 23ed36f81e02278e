#include "emu/tools/profile/bottleneck.h"

#include "emu/tools/common/view.h"

#include <stdio.h>
#include <stdlib.h>

/* A bus that is busier than this while a core waits for it is short of time, and not just slow to answer. */
static const double SATURATED = 0.8;

/* A picture in every frame, give or take the ends of the run, and with some time to spare. */
static const double EVERY_FRAME = 1.05, SOME_TIME = 0.02;

const char *const bottleneck_limit_names[LIMITS] = {"compute",  "dma",   "cache", "main_bus", "other_bus",
                                                    "comm_bus", "video", "timer", "nothing"};

static bool is_same_code(const profiled_function *one, const profiled_function *other)
{
    return one->key.body == other->key.body && one->key.address == other->key.address;
}

static void add_effort(path_share *share, const call_context *context)
{
    share->cores |= (unsigned)(effort_sum(context->critical) > 0) << context->function->key.mpe;
    for (effort_kind kind = 0; kind < EFFORT_KINDS; kind++)
        share->effort[kind] += context->critical[kind];
}

static const profiled_function *outside_bios(const call_context *context)
{
    while (context->function->place.is_bios && context->parent)
        context = context->parent;
    return context->function;
}

static int greatest_first(const void *left, const void *right)
{
    const path_share *one = left;
    const path_share *other = right;
    if (effort_sum(one->effort) != effort_sum(other->effort))
        return effort_sum(one->effort) > effort_sum(other->effort) ? -1 : 1;
    return strcmp(profile_function_name(one->function).text, profile_function_name(other->function).text);
}

static void share_out(const call_tree *tree, machine_bottleneck *found)
{
    for (const call_context *context = tree->all; context < tree->all + tree->count; context++) {
        if (!effort_sum(context->critical))
            continue;
        const profiled_function *function = outside_bios(context);
        path_share *share = found->shares;
        while (share->function && !is_same_code(share->function, function))
            share++;
        found->count += !share->function;
        share->function = share->function ? share->function : function;
        add_effort(share, context);
        found->busy += effort_sum(context->critical);
    }
    qsort(found->shares, found->count, sizeof *found->shares, greatest_first);
}

static bool is_within(const call_context *context, const profiled_function *function)
{
    while (context && !is_same_code(context->function, function))
        context = context->parent;
    return context;
}

static path_share share_with_calls(const call_tree *tree, const profiled_function *function)
{
    path_share share = {.function = function};
    for (const call_context *context = tree->all; context < tree->all + tree->count; context++)
        if (effort_sum(context->critical) && is_within(context, function))
            add_effort(&share, context);
    return share;
}

/* Cores that run the same code take turns on the path, so they are counted together. */
static const call_context *greatest_root(const call_tree *tree)
{
    const call_context *best = NULL;
    uint64_t most = 0;
    for (const call_context *root = tree->roots; root; root = root->next) {
        uint64_t together = 0;
        for (const call_context *other = tree->roots; other; other = other->next)
            together += is_same_code(root->function, other->function) ? other->all_critical : 0;
        if (together > most || (best && together == most && root->all_critical > best->all_critical)) {
            most = together;
            best = root;
        }
    }
    return best;
}

/* The innermost function that still has half of the root's time. The BIOS is never to blame, unless it is all there is.
 */
static const profiled_function *chief_function(const call_context *root)
{
    const call_context *chief = root;
    for (const call_context *child = root->first_child; child;) {
        bool has_half = 2 * child->all_critical > root->all_critical;
        chief = has_half && !child->function->place.is_bios ? child : chief;
        child = has_half ? child->first_child : child->next;
    }
    return chief->function;
}

static machine_limit limit_of_waits(const uint64_t *by_state)
{
    uint64_t cycles[LIMITS] = {[LIMIT_COMM_BUS] = by_state[SPAN_COMM],
                               [LIMIT_VIDEO] = by_state[SPAN_VIDEO],
                               [LIMIT_TIMER] = by_state[SPAN_TIMER],
                               [LIMIT_NOTHING] = by_state[SPAN_CORE] + by_state[SPAN_NOTHING] + by_state[SPAN_HALTED]};
    machine_limit limit = LIMIT_NOTHING;
    for (machine_limit other = LIMIT_COMM_BUS; other < LIMIT_NOTHING; other++)
        limit = cycles[other] > cycles[limit] ? other : limit;
    return limit;
}

static machine_limit limit_of_effort(const machine_bottleneck *found, const uint64_t *by_state)
{
    effort_kind most = EFFORT_COMPUTE;
    for (effort_kind kind = EFFORT_DMA; kind < EFFORT_KINDS; kind++)
        most = found->chief.effort[kind] > found->chief.effort[most] ? kind : most;
    aries_bus bus = by_state[SPAN_OTHER_DMA] > by_state[SPAN_MAIN_DMA] ? ARIES_BUS_OTHER : ARIES_BUS_MAIN;
    if (most == EFFORT_DMA && found->bus_loads[bus] >= SATURATED)
        return bus == ARIES_BUS_MAIN ? LIMIT_MAIN_BUS : LIMIT_OTHER_BUS;
    return (machine_limit)most;
}

/* Whether faster code would bring no more pictures. */
static bool is_limited_by_waits(const run_profile *profile, const machine_bottleneck *found)
{
    double spare = found->frames_a_picture - found->frames_until_ready;
    if (!found->chief.function || !profile->pictures)
        return 2 * found->busy <= profile->cycles;
    return spare >= (found->frames_a_picture <= EVERY_FRAME ? SOME_TIME : 1);
}

bool bottleneck_find(const run_profile *profile, machine_bottleneck *found)
{
    const call_tree *tree = &profile->tree;
    const uint64_t *by_state = profile->path->by_state;
    *found = (machine_bottleneck){.shares = calloc(tree->count + 1, sizeof *found->shares)};
    if (!found->shares)
        return false;
    share_out(tree, found);
    const call_context *root = greatest_root(tree);
    if (root)
        found->chief = share_with_calls(tree, chief_function(root));
    for (aries_bus bus = ARIES_BUS_MAIN; bus <= ARIES_BUS_OTHER; bus++)
        if (by_state[SPAN_MAIN_DMA + bus])
            found->bus_loads[bus] = profile->path->bus_busy[bus] / (double)by_state[SPAN_MAIN_DMA + bus];
    if (profile->pictures) {
        double field_cycles = (double)(view_field_cycles(profile->tracker.map.machine) * profile->pictures);
        found->frames_a_picture = (double)profile->cycles / field_cycles;
        found->frames_until_ready = (double)found->busy / field_cycles;
    }
    found->limit = is_limited_by_waits(profile, found) ? limit_of_waits(by_state) : limit_of_effort(found, by_state);
    return true;
}

code_name bottleneck_name_cores(unsigned cores)
{
    code_name name;
    int length = sprintf(name.text, "MPE%s", cores & (cores - 1) ? "s" : "");
    for (const char *before = " "; cores; before = cores & (cores - 1) ? ", " : " and ") {
        length += sprintf(name.text + length, "%s%d", before, __builtin_ctz(cores));
        cores &= cores - 1;
    }
    return name;
}

bottleneck_sentence bottleneck_verdict(const run_profile *profile, const machine_bottleneck *found)
{
    static const char *const limits[LIMITS] = {[LIMIT_MAIN_BUS] = "bound by the Main Bus",
                                               [LIMIT_OTHER_BUS] = "bound by the Other Bus",
                                               [LIMIT_COMM_BUS] = "waiting for the Comm Bus",
                                               [LIMIT_VIDEO] = "bound by the display",
                                               [LIMIT_TIMER] = "bound by a timer",
                                               [LIMIT_NOTHING] = "idle"};
    bottleneck_sentence verdict = {""};
    FILE *file = fmemopen(verdict.text, sizeof verdict.text, "w");
    if (!file)
        return verdict;
    const path_share *chief = &found->chief;
    uint64_t cycles = effort_sum(chief->effort);
    bool names_chief = chief->function && (!limits[found->limit] || profile_percent(cycles, profile->cycles) >= 1);
    if (limits[found->limit])
        fprintf(file, "The machine is %s.%s", limits[found->limit], names_chief ? " The longest job is that of " : "");
    else
        fputs("The machine is bound by ", file);
    if (names_chief)
        fprintf(file, "%s in %s, with %.0f%% of the critical path (%.0f%% computing, %.0f%% DMA, %.0f%% caches).",
                bottleneck_name_cores(chief->cores).text, profile_function_name(chief->function).text,
                profile_percent(cycles, profile->cycles), profile_percent(chief->effort[EFFORT_COMPUTE], cycles),
                profile_percent(chief->effort[EFFORT_DMA], cycles),
                profile_percent(chief->effort[EFFORT_CACHE], cycles));
    if (profile->pictures)
        fprintf(file, "\n%s takes %.2f frames, and is ready after %.2f.",
                profile->pictures > 1 ? "On average, a picture" : "The picture", found->frames_a_picture,
                found->frames_until_ready);
    fclose(file);
    return verdict;
}
