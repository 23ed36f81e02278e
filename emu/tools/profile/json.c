/* The report, with the profile added. Scripts rely on every name here, so none may change or go. */
#include "emu/session/report.h"
#include "emu/tools/profile/lines.h"
#include "emu/tools/profile/outputs.h"
#include "isa/base/text.h"

static json_t *named_counts(const uint64_t *counts, const char *const *names, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        report_put(&object, names[i], report_count(counts[i]));
    return object;
}

/* `symbol` is the label at the very address, or null. `place` always names it somehow. */
static json_t *place_json(unsigned mpe, uint32_t pc, code_place place)
{
    code_name name = code_place_name(place, pc);
    code_name section = {""};
    snprintf(section.text, sizeof section.text, "%s", place.section ? place.section->name : "");
    text_make_ascii(section.text, "");
    return json_pack("{s:i, s:I, s:s?, s:s, s:s?}", "mpe", (int)mpe, "address", (json_int_t)pc, "symbol",
                     code_place_is_named(place) ? name.text : NULL, "place", name.text, "section",
                     place.section ? section.text : NULL);
}

static json_t *function_json(const profiled_function *function)
{
    json_t *object = place_json(function->key.mpe, function->pc, function->place);
    report_put(&object, "calls", report_count(function->calls));
    report_put(&object, "self", report_count(profile_cycles(&function->self)));
    report_put(&object, "total", report_count(function->total));
    report_put(&object, "working", report_count(profile_working(&function->self)));
    report_put(&object, "packets", report_count(function->self.by_cause[PIPELINE_NO_STALL]));
    report_put(&object, "stalls", named_counts(function->self.by_cause, report_stall_names, ARIES_STALL_CAUSES));
    return object;
}

static json_t *loop_json(const profiled_loop *loop)
{
    json_t *histogram = json_array();
    for (size_t i = 0; i < loop->length_count; i++)
        report_append(&histogram, json_pack("{s:o, s:o}", "cycles", report_count(loop->lengths[i].cycles), "turns",
                                            report_count(loop->lengths[i].iterations)));
    json_t *object = place_json(loop->head->key.mpe, loop->head->key.pc, loop->head->place);
    report_put(&object, "turns", report_count(loop->iterations));
    report_put(&object, "whole_turns", report_count(loop->whole_iterations));
    report_put(&object, "cycles", report_count(loop->total.cycles));
    report_put(&object, "working", report_count(loops_working(loop)));
    report_put(&object, "own_working", report_count(loops_own(loop)));
    report_put(&object, "stalled", report_count(loop->total.stalled));
    report_put(&object, "min", report_count(loop->least));
    report_put(&object, "mean", json_real((double)loop->whole_cycles / (double)loop->whole_iterations));
    report_put(&object, "max", report_count(loop->most));
    report_put(&object, "min_unstalled", report_count(loop->least_unstalled));
    report_put(&object, "max_unstalled", report_count(loop->most_unstalled));
    report_put(&object, "histogram", histogram);
    return object;
}

static json_t *packet_json(run_profile *profile, const profiled_packet *packet)
{
    const code_site *site = packet->site;
    char text[ISA_MAX_PACKET_TEXT];
    code_map_print(&profile->tracker.map, site->place, &site->packet, site->key.pc, text);
    json_t *object = place_json(site->key.mpe, site->key.pc, site->place);
    report_put(&object, "text", json_string(text));
    report_put(&object, "runs", report_count(packet->counts.by_cause[PIPELINE_NO_STALL]));
    report_put(&object, "cycles", report_count(profile_cycles(&packet->counts)));
    report_put(&object, "stalls", named_counts(packet->counts.by_cause, report_stall_names, ARIES_STALL_CAUSES));
    return object;
}

static json_t *core_json(const profiled_core *core, int mpe)
{
    return json_pack(
        "{s:i, s:o, s:o, s:o, s:o, s:o, s:s}", "mpe", mpe, "cycles", report_count(profile_cycles(&core->counts)),
        "working", report_count(profile_working(&core->counts)), "waiting_for",
        named_counts(core->waits.cycles, wait_cause_names, WAIT_CAUSES), "stalls",
        named_counts(core->counts.by_cause, report_stall_names, ARIES_STALL_CAUSES), "units",
        named_counts(core->units, profile_unit_names, ISA_UNIT_COUNT), "verdict", profile_verdict_names[core->verdict]);
}

static json_t *share_json(const path_share *share)
{
    static const char *const efforts[EFFORT_KINDS] = {"compute", "dma", "cache"};
    if (!share->function)
        return json_null();
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        if (share->cores >> mpe & 1)
            report_append(&cores, json_integer(mpe));
    json_t *object = named_counts(share->effort, efforts, EFFORT_KINDS);
    report_put(&object, "cycles", report_count(effort_sum(share->effort)));
    report_put(&object, "place", json_string(profile_function_name(share->function).text));
    report_put(&object, "cores", cores);
    return object;
}

static json_t *path_json(const profile_findings *findings)
{
    static const char *const states[SPAN_STATES] = {"working", "main_dma", "other_dma", "comm",  "core",
                                                    "video",   "timer",    "nothing",   "halted"};
    const machine_bottleneck *bottleneck = &findings->bottleneck;
    json_t *functions = json_array();
    for (size_t i = 0; i < bottleneck->count; i++)
        report_append(&functions, share_json(&bottleneck->shares[i]));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "bound_by", bottleneck_limit_names[bottleneck->limit], "chief",
                     share_json(&bottleneck->chief), "pictures", report_count(findings->profile->pictures), "busy",
                     report_count(bottleneck->busy), "states",
                     named_counts(findings->profile->path->by_state, states, SPAN_STATES), "functions", functions);
}

static json_t *evictions_json(const profile_findings *findings)
{
    json_t *all = json_array();
    for (size_t i = 0; i < findings->conflict_count; i++) {
        const cache_conflict *conflict = &findings->conflicts[i];
        conflict_names names = conflict_name(findings->profile, conflict);
        report_append(&all, json_pack("{s:i, s:s, s:o, s:s, s:s, s:s, s:s}", "mpe", (int)conflict->mpe, "cache",
                                      conflict_cache_names[conflict->cache], "misses", report_count(conflict->misses),
                                      "place", names.missed.text, "evicted_by", names.evicting.text, "line",
                                      names.line.text, "evicting_line", names.evicting_line.text));
    }
    return all;
}

static json_t *worst_json(const worst_picture *worst)
{
    json_t *functions = json_array();
    for (const function_work *each = worst->functions; each < worst->functions + worst->function_count; each++)
        report_append(&functions,
                      json_pack("{s:i, s:s, s:o, s:o}", "mpe", (int)each->mpe, "place", each->place.text, "working",
                                report_count(each->working), "usual", report_count(each->usual)));
    return json_pack("{s:o, s:o, s:o, s:o, s:s, s:o}", "frame", report_count(worst->slow->picture.frame), "frames",
                     report_count(worst->slow->picture.frames), "usual_frame",
                     report_count(worst->usual->picture.frame), "usual_frames",
                     report_count(worst->usual->picture.frames), "bound_by", bottleneck_limit_names[worst->slow->limit],
                     "functions", functions);
}

static json_t *summary_json(const run_profile *profile)
{
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        json_t *core = core_json(&profile->cores[mpe], mpe);
        report_put(&core, "lines", profile_lines_json(profile, (unsigned)mpe));
        report_put(&core, "misses", named_counts(profile->evictions.misses[mpe], conflict_cache_names, DMA_CACHES));
        report_append(&cores, core);
    }
    json_t *buses = json_object();
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++) {
        json_t *masters = json_object();
        for (unsigned master = 0; master < MASTERS; master++)
            if (profile_master_name(bus, master))
                report_put(&masters, profile_master_name(bus, master), report_count(profile->bus_cycles[bus][master]));
        report_put(&buses, report_bus_names[bus], masters);
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "from_frame", report_count(profile->first_frame), "cycles",
                     report_count(profile->cycles), "cores", cores, "buses", buses);
}

json_t *profile_json(const profile_results *results)
{
    run_profile *profile = results->findings.profile;
    json_t *functions = json_array();
    json_t *loops = json_array();
    json_t *packets = json_array();
    for (size_t i = 0; i < profile->functions.count; i++)
        report_append(&functions, function_json(profile->functions.all[i]));
    for (size_t i = 0; i < profile->loops.count; i++)
        if (((const profiled_loop *)profile->loops.all[i])->whole_iterations)
            report_append(&loops, loop_json(profile->loops.all[i]));
    for (size_t i = 0; i < profile->packets.count; i++)
        if (profile_cycles(&((const profiled_packet *)profile->packets.all[i])->counts))
            report_append(&packets, packet_json(profile, profile->packets.all[i]));
    json_t *report = report_json(results->runner);
    report_put(&report, "profile", summary_json(profile));
    report_put(&report, "functions", functions);
    report_put(&report, "loops", loops);
    report_put(&report, "packets", packets);
    report_put(&report, "critical_path", path_json(&results->findings));
    report_put(&report, "evictions", evictions_json(&results->findings));
    if (results->worst) {
        json_t *worst = json_array();
        for (size_t i = 0; i < results->worst->count; i++)
            report_append(&worst, worst_json(&results->worst->all[i]));
        report_put(&report, "worst", worst);
    }
    return report;
}
