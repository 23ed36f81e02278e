#include "emu/tools/profile/bounds.h"

#include "emu/io/markup.h"
#include "emu/tools/analyse/paths.h"

enum { MOST_PACKETS = 256 };

trace_cycle bounds_cycle_of(const code_site *site, const code_site *head)
{
    trace_cycle cycle = {.packet = &site->packet, .address = site->key.pc};
    for (int part = 0; part < PARTS && site->source.line; part++) {
        cycle.lines[part] = site->source.line->line;
        cycle.files[part] = site->source.file == head->source.file ? NULL : site->source.file;
    }
    return cycle;
}

static int compare_addresses(const void *one, const void *other)
{
    return (int)((*(const code_site *const *)one)->key.pc - (*(const code_site *const *)other)->key.pc);
}

/* The loop's packets that have run, in order. Returns how many, or 0 if there are too many. */
static int find_sites(const record_set *all, const code_site *head, const code_site *sites[MOST_PACKETS])
{
    int count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const code_site *site = all->all[i];
        if (site->key.mpe != head->key.mpe || site->body != head->body || !site->packet.length ||
            site->key.pc - head->key.pc >= head->loop_bytes)
            continue;
        if (count == MOST_PACKETS || (site != head && (site->loop_bytes || site->key.pc == head->key.pc)) ||
            site->packet.unit[ISA_ECU].operation == ISA_OP_JSR)
            return 0;
        sites[count++] = site;
    }
    qsort(sites, (size_t)count, sizeof(code_site *), compare_addresses);
    return count;
}

static packet_jump jump_of(const code_site *const *sites, int count, int at)
{
    const isa_instruction *ecu = &sites[at]->packet.unit[ISA_ECU];
    uint32_t pc = sites[at]->key.pc;
    bool goes_on = at + 1 < count && sites[at + 1]->key.pc == pc + sites[at]->packet.length;
    if (ecu->operation == ISA_OP_NONE || (!ecu->dead_cycles && at + ISA_DELAY_SLOTS >= count))
        return (packet_jump){.kind = goes_on ? JUMP_NONE : JUMP_AWAY};
    packet_jump jump = {JUMP_AWAY, ecu->condition != ISA_IF_T && goes_on, !ecu->dead_cycles, 0};
    for (int i = 0; i < count && ecu->a.kind == ISA_CONSTANT; i++)
        if (sites[i]->key.pc == ecu->a.value + isa_jump_origin(ecu, pc))
            jump = (packet_jump){JUMP_WITHIN, jump.is_conditional, jump.has_slots, i};
    return jump;
}

void bounds_print_row(const run_profile *profile, const profiled_loop *loop, int columns, FILE *file)
{
    const code_site *sites[MOST_PACKETS];
    packet_jump jumps[MOST_PACKETS];
    int count = find_sites(&profile->tracker.map.sites, loop->head, sites);
    for (int at = 0; at < count; at++)
        jumps[at] = jump_of(sites, count, at);
    cycle_trace trace = {.repeats = true};
    g_autofree int *packets = count ? paths_longest(jumps, 0, count, true, &trace.count) : NULL;
    if (!trace.count)
        return;
    g_autofree trace_cycle *cycles = g_new0(trace_cycle, (size_t)trace.count);
    for (int i = 0; i < trace.count; i++)
        cycles[i] = packets[i] < 0 ? (trace_cycle){0} : bounds_cycle_of(sites[packets[i]], loop->head);
    trace.cycles = cycles;

    loop_bound bound = bound_of(&trace);
    g_autoptr(GString) text = g_string_new("");
    bound_append_verdict(text, &trace, &bound);
    fprintf(file, "<tr><td colspan=\"%d\" class=\"name\"><details><summary>", columns);
    markup_put_text(text->str, file);
    bound_append_details(g_string_truncate(text, 0), &trace, &bound);
    for (int i = 0; i < trace.count; i++) {
        if (cycles[i].packet && !packet_is_empty(cycles[i].packet))
            continue;
        g_string_append_printf(text, "Cycle %d: ", i);
        bound_append_idleness(text, &trace, i);
        g_string_append(text, ".\n");
    }
    fputs("</summary><pre>", file);
    markup_put_text(text->str, file);
    fputs("</pre></details>\n", file);
}
