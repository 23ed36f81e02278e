/* The profile as text: the top of each table for each core, the buses, and the critical path. */
#include "emu/io/number.h"
#include "emu/session/report.h"
#include "emu/tools/profile/lines.h"
#include "emu/tools/profile/outputs.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LENGTHS_SHOWN = 3, LEAST_SHARE_SHOWN = 2000 };

static const double FULLY_BUSY = 0.95;

const char *const profile_unit_names[ISA_UNIT_COUNT] = {"mem", "alu", "mul", "rcu", "ecu"};

static const char *const awaited[WAIT_CAUSES] = {"DMA", "the Comm Bus", "video", "another core", "a timer", "nothing"};

const char *const profile_wait_names[SPAN_STATES] = {
    [SPAN_COMM] = "waiting for the Comm Bus", [SPAN_CORE] = "waiting for another core",
    [SPAN_VIDEO] = "waiting for video",       [SPAN_TIMER] = "waiting for a timer",
    [SPAN_NOTHING] = "in an empty loop",      [SPAN_HALTED] = "halted"};

static wait_cause longest_wait(const profiled_core *core)
{
    wait_cause longest = WAIT_COMM;
    for (wait_cause cause = WAIT_COMM; cause < WAIT_CAUSES; cause++)
        longest = core->waits.cycles[cause] > core->waits.cycles[longest] ? cause : longest;
    return longest;
}

profile_sentence profile_verdict(const profiled_core *core)
{
    const uint64_t *by = core->bound_by;
    uint64_t busy = by[VERDICT_COMPUTE] + by[VERDICT_DMA] + by[VERDICT_CACHE];
    char otherwise[32] = "halted";
    if (core->waiting > 1 - core->busy - core->waiting && longest_wait(core) == WAIT_NOTHING)
        snprintf(otherwise, sizeof otherwise, "in an empty loop");
    else if (core->waiting > 1 - core->busy - core->waiting)
        snprintf(otherwise, sizeof otherwise, "waiting for %s", awaited[longest_wait(core)]);
    profile_sentence verdict;
    if (!profile_cycles(&core->counts))
        snprintf(verdict.text, sizeof verdict.text, "idle: it never ran.");
    else if (core->verdict == VERDICT_IDLE)
        snprintf(verdict.text, sizeof verdict.text, "idle: busy for %.1f%% of the time, and otherwise mostly %s.",
                 100 * core->busy, otherwise);
    else
        snprintf(verdict.text, sizeof verdict.text,
                 "busy for %.0f%% of the time (%.0f%% computing, %.0f%% DMA, %.0f%% caches)%s%s.", 100 * core->busy,
                 profile_percent(by[VERDICT_COMPUTE], busy), profile_percent(by[VERDICT_DMA], busy),
                 profile_percent(by[VERDICT_CACHE], busy), core->busy < FULLY_BUSY ? ", and otherwise mostly " : "",
                 core->busy < FULLY_BUSY ? otherwise : "");
    return verdict;
}

profile_sentence profile_iteration_lengths(const profiled_loop *loop)
{
    profile_sentence lengths = {""};
    size_t shown = 0;
    for (size_t i = 0; i < loop->length_count && shown < LENGTHS_SHOWN; i++) {
        size_t commoner = 0;
        for (size_t k = 0; k < loop->length_count; k++)
            commoner += loop->lengths[k].iterations > loop->lengths[i].iterations;
        size_t used = strlen(lengths.text);
        if (commoner < LENGTHS_SHOWN)
            snprintf(lengths.text + used, sizeof lengths.text - used, "%s%" PRIu64 " (%.0f%%)", shown++ ? ", " : "",
                     loop->lengths[i].cycles, profile_percent(loop->lengths[i].iterations, loop->whole_iterations));
    }
    return lengths;
}

static void print_parts(const char *title, const uint64_t *parts, const char *const *names, size_t count, FILE *file)
{
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            fprintf(file, "%s%s %s", shown++ ? ", " : title, names[i], number_grouped(parts[i]).text);
    if (shown)
        fputc('\n', file);
}

static void print_totals(const profiled_core *core, unsigned mpe, FILE *file)
{
    fprintf(file, "\nMPE %u: %s cycles, %s working, %s waiting\n", mpe,
            number_grouped(profile_cycles(&core->counts)).text, number_grouped(profile_working(&core->counts)).text,
            number_grouped(core->counts.waiting).text);
    print_parts("  Waiting for: ", core->waits.cycles, awaited, WAIT_CAUSES, file);
    print_parts("  Stalls: ", core->counts.by_cause, report_stall_names, ARIES_STALL_CAUSES, file);
    uint64_t packets = core->counts.by_cause[PIPELINE_NO_STALL];
    fprintf(file, "  Units in use, in %s packets:", number_grouped(packets).text);
    for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++)
        fprintf(file, "%s %s %.0f%%", unit ? "," : "", profile_unit_names[unit],
                profile_percent(core->units[unit], packets));
    fputc('\n', file);
}

static void print_functions(const profile_results *results, unsigned mpe, FILE *file)
{
    const record_set *functions = &results->findings.profile->functions;
    fprintf(file, "\n  %14s %14s %14s %11s  %s\n", "working", "self", "total", "calls", "Function");
    for (size_t i = 0, shown = 0; i < functions->count && shown < results->top; i++) {
        const profiled_function *function = functions->all[i];
        if (function->key.mpe != mpe)
            continue;
        shown++;
        fprintf(file, "  %14s %14s %14s %11s  %s\n", number_grouped(profile_working(&function->self)).text,
                number_grouped(profile_cycles(&function->self)).text, number_grouped(function->total).text,
                number_grouped(function->calls).text, profile_function_name(function).text);
    }
}

static void print_loops(const profile_results *results, unsigned mpe, FILE *file)
{
    const record_set *loops = &results->findings.profile->loops;
    for (size_t i = 0, shown = 0; i < loops->count && shown < results->top; i++) {
        const profiled_loop *loop = loops->all[i];
        if (loop->head->key.mpe != mpe || !loop->whole_iterations)
            continue;
        if (!shown++)
            fprintf(file, "\n  %14s %14s %12s %7s %9s %8s  %-9s %-28s  %s\n", "working", "with inner", "iterations",
                    "least", "mean", "most", "at", "Loop", "Cycles an iteration, stalls apart");
        fprintf(file, "  %14s %14s %12s %7" PRIu64 " %9.1f %8" PRIu64 "  $%08x %-28s  %s\n",
                number_grouped(loops_own(loop)).text, number_grouped(loops_working(loop)).text,
                number_grouped(loop->iterations).text, loop->least,
                (double)loop->whole_cycles / (double)loop->whole_iterations, loop->most, loop->head->key.pc,
                code_site_name(loop->head).text, profile_iteration_lengths(loop).text);
    }
}

static uint64_t stalls_of(const profiled_packet *packet)
{
    return profile_cycles(&packet->counts) - packet->counts.by_cause[PIPELINE_NO_STALL] -
           packet->counts.by_cause[ARIES_STALL_BRANCH];
}

static int most_stalled_first(const void *left, const void *right)
{
    const profiled_packet *one = *(void *const *)left;
    const profiled_packet *other = *(void *const *)right;
    if (stalls_of(one) != stalls_of(other))
        return stalls_of(one) > stalls_of(other) ? -1 : 1;
    return (one->site->key.pc > other->site->key.pc) - (one->site->key.pc < other->site->key.pc);
}

static void print_stalled_packets(const profile_results *results, void *const *by_stalls, unsigned mpe, FILE *file)
{
    run_profile *profile = results->findings.profile;
    uint64_t least = profile_working(&profile->cores[mpe].counts) / LEAST_SHARE_SHOWN;
    for (size_t i = 0, shown = 0; i < profile->packets.count && shown < (results->top + 1) / 2; i++) {
        const profiled_packet *packet = by_stalls[i];
        const uint64_t *by_cause = packet->counts.by_cause;
        if (packet->site->key.mpe != mpe || stalls_of(packet) <= least)
            continue;
        if (!shown++)
            fprintf(file, "\n  %14s %11s %11s %11s %11s  %s\n", "runs", "icache", "dcache", "dma", "bios",
                    "Most stalled packets");
        char text[ISA_MAX_PACKET_TEXT];
        code_map_print(&profile->tracker.map, packet->site->place, &packet->site->packet, packet->site->key.pc, text);
        fprintf(file, "  %14s", number_grouped(by_cause[PIPELINE_NO_STALL]).text);
        for (aries_stall cause = ARIES_STALL_ICACHE; cause <= ARIES_STALL_BIOS; cause++)
            fprintf(file, " %11s", number_grouped(by_cause[cause]).text);
        fprintf(file, "  %s: %s\n", code_site_name(packet->site).text, text);
    }
}

static void print_conflicts(const profile_results *results, unsigned mpe, FILE *file)
{
    const profile_findings *findings = &results->findings;
    const eviction_log *log = &findings->profile->evictions;
    for (size_t i = 0, shown = 0; i < findings->conflict_count && shown < (results->top + 1) / 2; i++) {
        const cache_conflict *conflict = &findings->conflicts[i];
        if (conflict->mpe != mpe)
            continue;
        if (!shown++)
            fprintf(file, "\n  %14s %7s  %-6s  %-28s  %s\n", "misses", "of all", "cache", "In", "Evicted by");
        conflict_names names = conflict_name(findings->profile, conflict);
        fprintf(file, "  %14s %6.1f%%  %-6s  %-28s  %s", number_grouped(conflict->misses).text,
                profile_percent(conflict->misses, log->misses[mpe][conflict->cache]),
                conflict_cache_names[conflict->cache], names.missed.text, names.evicting.text);
        if (conflict->cache == DMA_DCACHE)
            fprintf(file, " (%s takes the place of %s)", names.evicting_line.text, names.line.text);
        fputc('\n', file);
    }
}

static void print_path(const profile_results *results, FILE *file)
{
    const run_profile *profile = results->findings.profile;
    const machine_bottleneck *bottleneck = &results->findings.bottleneck;
    fprintf(file, "\n  %14s %6s %9s %5s %6s  %s\n", "cycles", "share", "computing", "DMA", "caches", "Critical path");
    for (size_t i = 0; i < bottleneck->count && i < results->top; i++) {
        const path_share *share = &bottleneck->shares[i];
        uint64_t cycles = effort_sum(share->effort);
        fprintf(file, "  %14s %5.1f%% %8.0f%% %4.0f%% %5.0f%%  %s in %s\n", number_grouped(cycles).text,
                profile_percent(cycles, profile->cycles), profile_percent(share->effort[EFFORT_COMPUTE], cycles),
                profile_percent(share->effort[EFFORT_DMA], cycles),
                profile_percent(share->effort[EFFORT_CACHE], cycles), bottleneck_name_cores(share->cores).text,
                profile_function_name(share->function).text);
    }
    for (span_state state = SPAN_COMM; state < SPAN_STATES; state++) {
        uint64_t cycles = profile->path->by_state[state];
        if (cycles > profile->cycles / LEAST_SHARE_SHOWN)
            fprintf(file, "  %14s %5.1f%% %22s  %s\n", number_grouped(cycles).text,
                    profile_percent(cycles, profile->cycles), "", profile_wait_names[state]);
    }
    fprintf(file, "\n%s\n", bottleneck_verdict(profile, bottleneck).text);
}

static void print_buses(const run_profile *profile, FILE *file)
{
    static const char *const titles[ARIES_BUSES] = {"Main Bus", "Other Bus", "Comm Bus"};
    fputc('\n', file);
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++) {
        uint64_t busy = 0;
        for (unsigned master = 0; master < MASTERS; master++)
            busy += profile->bus_cycles[bus][master];
        fprintf(file, "%-9s %5.1f%% busy", titles[bus], profile_percent(busy, profile->cycles));
        for (unsigned master = 0, shown = 0; master < MASTERS; master++)
            if (profile_percent(profile->bus_cycles[bus][master], profile->cycles) >= 0.05)
                fprintf(file, "%s %s %.1f%%", shown++ ? "," : ":", profile_master_name(bus, master),
                        profile_percent(profile->bus_cycles[bus][master], profile->cycles));
        fputc('\n', file);
    }
}

void profile_print_text(const profile_results *results, FILE *file)
{
    const run_profile *profile = results->findings.profile;
    message_put_escaped(results->runner->name, file);
    fprintf(file, ": %s cycles, from frame %" PRIu64 " to frame %" PRIu64 "; stop: %s\n",
            number_grouped(profile->cycles).text, profile->first_frame,
            aries_get_report(results->runner->machine)->frames, runner_stop_names[results->runner->stop]);
    void **by_stalls = calloc(profile->packets.count + 1, sizeof *by_stalls);
    if (by_stalls && profile->packets.count)
        qsort(memcpy(by_stalls, profile->packets.all, profile->packets.count * sizeof *by_stalls),
              profile->packets.count, sizeof *by_stalls, most_stalled_first);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        if (!profile_cycles(&profile->cores[mpe].counts))
            continue;
        print_totals(&profile->cores[mpe], mpe, file);
        if (profile_working(&profile->cores[mpe].counts) <
            profile->cores[mpe].waits.cycles[WAIT_NOTHING] / LEAST_SHARE_SHOWN)
            continue;
        print_functions(results, mpe, file);
        profile_lines_print_text(profile, mpe, results->top, file);
        print_loops(results, mpe, file);
        if (by_stalls)
            print_stalled_packets(results, by_stalls, mpe, file);
        print_conflicts(results, mpe, file);
    }
    free(by_stalls);
    print_buses(profile, file);
    fputc('\n', file);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        fprintf(file, "MPE %u is %s\n", mpe, profile_verdict(&profile->cores[mpe]).text);
    print_path(results, file);
}
