/* A bound and its reasons in words, which aries analyse and the profiler share. */
#include "emu/tools/analyse/bound.h"

#include "isa/hazards.h"

void bound_append_part(GString *text, const cycle_trace *trace, int cycle, int part)
{
    const trace_cycle *row = &trace->cycles[cycle];
    g_string_append(text, mnemonic_of(row->packet, part).text);
    if (!row->lines[part])
        g_string_append_printf(text, " at $%08x", row->address);
    else
        g_string_append_printf(text, " on line %u", row->lines[part]);
    if (row->lines[part] && row->files[part])
        g_string_append_printf(text, " of %s", row->files[part]);
}

static void append_result(GString *text, const trace_cycle *row, int part, unsigned place)
{
    isa_operand dest = part < ASM_PART_DEC ? row->packet->unit[part].dest : (isa_operand){0};
    bool is_dest = place - dest.reg < dest.lanes;
    if (is_dest && row->result_names[part])
        g_string_append(text, row->result_names[part]);
    else if (is_dest && dest.lanes > 2)
        g_string_append_printf(text, "v%u", place / 4);
    else
        g_string_append(text, place_name(place).text);
}

/* The cycle that is `distance` from this one, or -1. */
static int neighbour(const cycle_trace *trace, int cycle, int distance)
{
    int other = cycle + distance;
    if (trace->repeats)
        return (other + ISA_DELAY_SLOTS * trace->count) % trace->count;
    return other < trace->count ? MAX(other, -1) : -1;
}

static const isa_packet *packet_in(const cycle_trace *trace, int cycle)
{
    return cycle < 0 ? NULL : trace->cycles[cycle].packet;
}

static bool append_wait(GString *text, const cycle_trace *trace, int cycle)
{
    int before = neighbour(trace, cycle, -1);
    const isa_packet *after = packet_in(trace, neighbour(trace, cycle, 1));
    for (int part = 0; part < ISA_UNIT_COUNT && packet_in(trace, before) && after; part++) {
        part_effects made = effects_of_part(packet_in(trace, before), part);
        part_effects next = effects_of_packet(after);
        if (!effects_clash(made, next))
            continue;
        place_set awaited = made.late & (next.reads | (next.writes & ~next.late));
        g_string_append(text, "waits for ");
        if (awaited)
            append_result(text, &trace->cycles[before], part, first_bit(awaited));
        else
            g_string_append(text, load_names[part == ISA_MEM ? LOAD_MEM_PORT : LOAD_MUL_PORT]);
        g_string_append(text, awaited ? ", from " : ", after ");
        bound_append_part(text, trace, before, part);
        return true;
    }
    return false;
}

/* The jump among the two cycles before, of the sort that has dead cycles or of the other; or -1. */
static int jump_before(const cycle_trace *trace, int cycle, bool dead_cycles)
{
    for (int distance = 1; distance <= ISA_DELAY_SLOTS; distance++) {
        const isa_packet *packet = packet_in(trace, neighbour(trace, cycle, -distance));
        if (packet && packet_has_part(packet, ISA_ECU) && packet->unit[ISA_ECU].dead_cycles == dead_cycles)
            return neighbour(trace, cycle, -distance);
    }
    return -1;
}

void bound_append_idleness(GString *text, const cycle_trace *trace, int cycle)
{
    const isa_packet *packet = trace->cycles[cycle].packet;
    if (packet && (!packet_is_empty(packet) || append_wait(text, trace, cycle)))
        return;
    int jump = jump_before(trace, cycle, !packet);
    if (jump < 0) {
        g_string_append(text, packet ? "nothing needs this nop" : "lost to a jump");
        return;
    }
    g_string_append(text, packet ? "an unused delay slot of " : "lost to ");
    bound_append_part(text, trace, jump, ISA_ECU);
    g_string_append(text, packet ? "" : ", which has no delay slots");
}

void bound_append_details(GString *text, const cycle_trace *trace, const loop_bound *bound)
{
    for (int load = 0; load < LOADS; load++) {
        const char *before = load == 0 ? "Units: " : load == LOAD_SHARED_PORT ? ".\nPorts: " : ", ";
        g_string_append_printf(text, "%s%s %d", before, load_names[load], bound->loads[load]);
    }
    g_string_append(text, ".\n");
    if (bound->invariants)
        g_string_append_printf(text, "%d of the instructions could run once, before the loop.\n", bound->invariants);
    if (!bound->link_count) {
        g_string_append(text, trace->repeats ? "No result passes from one iteration to the next.\n" : "");
        return;
    }
    g_string_append_printf(
        text, "The longest chain%s takes %.3g %s: ", trace->repeats ? " from one iteration to the next" : "",
        bound->chain, bound->chain == 1 ? "cycle" : "cycles");
    for (int i = 0; i < bound->link_count; i++) {
        g_string_append(text, i ? ", then " : "");
        bound_append_part(text, trace, bound->links[i].cycle, bound->links[i].part);
    }
    g_string_append(text, bound->link_count == MOST_LINKS ? ", and so on.\n" : ".\n");
}

void bound_append_verdict(GString *text, const cycle_trace *trace, const loop_bound *bound)
{
    g_string_append_printf(text, "The lower bound is %.3g", bound->bound);
    if (bound->chain > bound->work && trace->repeats) {
        const chain_link *link = &bound->links[bound->link_count - 1];
        g_string_append(text, ", from the chain through ");
        append_result(text, &trace->cycles[link->cycle], link->part, link->place);
    } else if (bound->chain > bound->work) {
        g_string_append(text, ", from that chain");
    } else {
        const char *before = ", from the work of ";
        EACH_BIT (load, bound->busiest) {
            g_string_append_printf(text, "%s%s", before, load_names[load]);
            before = " and ";
        }
        g_string_append(text, __builtin_popcount(bound->busiest) > 1 ? " together" : "");
    }
    bool is_short = trace->repeats && bound->bound < ISA_DELAY_SLOTS + 1;
    g_string_append(text, is_short ? ", but a jump takes 3 unless the loop is unrolled." : ".");
}
