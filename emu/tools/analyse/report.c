#include "emu/tools/analyse/report.h"

static const char *const load_keys[LOADS] = {"mem", "alu",         "mul",       "rcu",
                                             "ecu", "shared_read", "mem_write", "mul_write"};

void analysis_append_range(GString *text, cycle_range range, int iterations)
{
    if (range.least != range.most)
        g_string_append_printf(text, "%.4g to ", (double)range.least / iterations);
    g_string_append_printf(text, "%.4g", (double)range.most / iterations);
}

/* A file's name need not be UTF-8. Empties the text. */
static json_t *take_string(GString *text)
{
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    g_string_truncate(text, 0);
    return json_string(valid);
}

static GString *packet_text(const source_routine *routine, const trace_cycle *cycle)
{
    GString *text = g_string_new("");
    const routine_packet *packet = routine->packets;
    while (cycle->packet && &packet->packet != cycle->packet)
        packet++;
    for (const asm_statement *each = packet->first; cycle->packet && each && each <= packet->last; each++)
        if (each->kind == STATEMENT_INSTRUCTION)
            g_string_append_printf(text, "%s%s%s%s", text->len ? " | " : "", each->name, *each->rest ? " " : "",
                                   each->rest);
    return text->len || !cycle->packet ? text : g_string_append(text, "nop");
}

/* Returns the empty ones. */
static json_t *report_cycles(const source_routine *routine, const cycle_trace *trace, GString *text)
{
    json_t *empty = json_array();
    g_autoptr(GString) reason = g_string_new("");
    g_string_append(text, "cycle  line  packet\n");
    for (int i = 0; i < trace->count; i++) {
        const trace_cycle *cycle = &trace->cycles[i];
        g_autoptr(GString) packet = packet_text(routine, cycle);
        uint32_t line = cycle->lines[0];
        for (int part = 0; part < PARTS; part++)
            line = MIN(line, cycle->lines[part]);
        bound_append_idleness(reason, trace, i);
        g_string_append_printf(text, "%5d %5.0u  %-*s%s\n", i, line, reason->len ? 8 : 0, packet->str, reason->str);
        if (reason->len)
            json_array_append_new(empty, json_pack("{s:i, s:o}", "cycle", i, "reason", take_string(reason)));
    }
    return empty;
}

static json_t *loads_json(const loop_bound *bound, int first, int end)
{
    json_t *loads = json_object();
    for (int load = first; load < end; load++)
        json_object_set_new(loads, load_keys[load], json_integer(bound->loads[load]));
    return loads;
}

static json_t *chain_json(const cycle_trace *trace, const loop_bound *bound)
{
    json_t *links = json_array();
    for (const chain_link *link = bound->links; link < bound->links + bound->link_count; link++) {
        const trace_cycle *cycle = &trace->cycles[link->cycle];
        json_array_append_new(links, json_pack("{s:s, s:i}", "instruction", mnemonic_of(cycle->packet, link->part).text,
                                               "line", (int)cycle->lines[link->part]));
    }
    return json_pack("{s:f, s:o}", "cycles", bound->chain, "links", links);
}

static int count_decrements(const cycle_trace *trace)
{
    int counts[2] = {0};
    for (int i = 0; i < trace->count; i++)
        for (int counter = 0; counter < 2 && trace->cycles[i].packet; counter++)
            counts[counter] += trace->cycles[i].packet->dec[counter];
    return MAX(counts[0], counts[1]);
}

static json_t *report_stretch(const source_routine *routine, int first, int end, bool repeats, GString *text)
{
    cycle_trace trace = routine_trace(routine, first, end, repeats);
    cycle_range range = paths_measure(routine->jumps, first, end, repeats);
    loop_bound bound = bound_of(&trace);
    const asm_statement *label = routine->packets[first].label;
    const asm_statement *head = routine_statement(routine, first);
    g_string_append_printf(text, "%s%s:%u: %s%s takes ", text->len ? "\n" : "", head->file, head->line,
                           repeats ? "the loop at " : "", label ? label->name : "this line");
    analysis_append_range(text, range, 1);
    g_string_append(text, repeats ? " cycles an iteration" : " cycles");
    if (repeats && count_decrements(&trace) > 1)
        g_string_append_printf(text, ", in which it counts %d items", count_decrements(&trace));
    g_string_append(text, range.least == range.most ? ".\n\n" : ". This is its longest path.\n\n");
    json_t *empty = report_cycles(routine, &trace, text);
    g_autoptr(GString) verdict = g_string_new("");
    bound_append_verdict(verdict, &trace, &bound);
    bound_append_details(g_string_append_c(text, '\n'), &trace, &bound);
    g_string_append_printf(text, "%s\n", verdict->str);
    json_t *json = json_pack("{s:s?, s:i, s:i, s:i, s:f, s:o, s:o, s:o, s:o, s:o}", "label", label ? label->name : NULL,
                             "line", (int)head->line, "cycles", range.most, "least_cycles", range.least, "bound",
                             bound.bound, "reason", take_string(verdict), "units",
                             loads_json(&bound, 0, ISA_UNIT_COUNT), "ports", loads_json(&bound, ISA_UNIT_COUNT, LOADS),
                             "chain", chain_json(&trace, &bound), "empty_cycles", empty);
    g_free((void *)trace.cycles);
    return json;
}

json_t *analysis_report(const source_routine *routine, GString *text)
{
    json_t *loops = json_array();
    for (int head = 0; head < routine->count; head++) {
        int end = routine_inner_loop_end(routine, head);
        if (end)
            json_array_append_new(loops, report_stretch(routine, head, end, true, text));
    }
    json_t *report = json_array_size(loops) ? json_deep_copy(json_array_get(loops, 0))
                                            : report_stretch(routine, 0, routine->count, false, text);
    json_object_set_new(report, "routine", json_string(routine->label->name));
    json_object_set_new(report, "bytes", json_integer(routine->size));
    json_object_set_new(report, "loops", loops);
    return report;
}
