#include "emu/tools/profile/timeline.h"

#include "emu/session/report.h"
#include "emu/tools/profile/bounds.h"
#include "emu/tools/profile/outputs.h"
#include "isa/base/text.h"

static void end_take(loop_timeline *timeline)
{
    timeline_take *take = &timeline->taking;
    while (take->iterations && !take->rows[--take->count].starts_iteration)
        continue;
    const timeline_take *best = &timeline->best;
    if (!best->head || take->iterations > best->iterations ||
        (take->iterations == best->iterations && take->cold < best->cold))
        timeline->best = *take;
    take->head = NULL;
}

/*
 * A take ends when it has its iterations, or when the core leaves the loop: for its caller, or for code above the head.
 * The first iterations of cached code are mostly misses, so it goes on taking until it has some without any.
 */
void timeline_watch(loop_timeline *timeline, const core_flow *flow, aries_stall stall, bool is_new)
{
    timeline_take *take = &timeline->taking;
    const code_site *site = flow->site;
    if ((timeline->best.iterations == TIMELINE_ITERATIONS && !timeline->best.cold) ||
        (take->head && take->head->key.mpe != flow->mpe))
        return;
    uint64_t frame = flow->serial;
    if (take->head && (!site || take->count == TIMELINE_MOST_ROWS || frame < take->frame ||
                       (frame == take->frame && site->key.pc < take->head->key.pc)))
        end_take(timeline);
    if (!take->head && !(is_new && code_site_is_at(site, timeline->place)))
        return;
    if (!take->head) {
        take->head = site;
        take->frame = frame;
        take->count = take->iterations = take->cold = 0;
    }
    const aries_chip *chip = inspect_chip(flow->map->machine);
    bool starts_iteration = is_new && site == take->head;
    take->iterations += starts_iteration && take->count;
    take->cold += stall == ARIES_STALL_ICACHE;
    take->rows[take->count++] =
        (timeline_row){site,
                       stall,
                       starts_iteration,
                       {(uint8_t)chip->main.mdmactl[flow->mpe], (uint8_t)chip->other.odmactl[flow->mpe]}};
    if (take->iterations == TIMELINE_ITERATIONS)
        end_take(timeline);
}

/* The counters' decrements go with the RCU's instruction. */
static void print_cell(code_map *map, const timeline_row *row, isa_unit unit, char text[ISA_MAX_PACKET_TEXT])
{
    isa_packet alone = row->site->packet;
    bool decrements = unit == ISA_RCU && (alone.dec[0] || alone.dec[1]);
    alone.slot_count = 1;
    alone.slots[0] = (uint8_t)unit;
    text[0] = '\0';
    if (row->stall == PIPELINE_NO_STALL && (profile_uses_unit(&alone, unit) || decrements))
        code_map_print(map, row->site->place, &alone, row->site->key.pc, text);
}

static bool is_traced(const timeline_row *row)
{
    return row->stall == PIPELINE_NO_STALL || row->stall == ARIES_STALL_BRANCH;
}

/* `cycle` is the row's in the trace. */
static void print_aside(const timeline_row *row, const cycle_trace *trace, int cycle, FILE *file)
{
    static const char *const buses[] = {"main", "other"};
    if (row->stall != PIPELINE_NO_STALL)
        fprintf(file, " stall: %s", report_stall_names[row->stall]);
    for (size_t bus = 0; bus < 2; bus++)
        if (row->dma[bus] & (CHANNEL_PENDING | 15))
            fprintf(file, " [%s DMA: %d active%s]", buses[bus], row->dma[bus] & 15,
                    row->dma[bus] & CHANNEL_PENDING ? ", 1 pending" : "");
    g_autoptr(GString) reason = g_string_new("");
    if (is_traced(row))
        bound_append_idleness(reason, trace, cycle);
    fputs(!reason->len ? "" : row->stall == PIPELINE_NO_STALL ? " " : ", ", file);
    text_put_escaped(reason->str, reason->len, "", file);
    fputc('\n', file);
}

/* The cycles in which a packet runs or a jump is taken, from row `first` up to `end`. The caller frees them. */
static cycle_trace trace_of(const timeline_take *take, size_t first, size_t end)
{
    trace_cycle *cycles = g_new0(trace_cycle, end - first + 1);
    int count = 0;
    for (const timeline_row *row = take->rows + first; row < take->rows + end; row++)
        if (is_traced(row))
            cycles[count++] =
                row->stall == PIPELINE_NO_STALL ? bounds_cycle_of(row->site, take->head) : (trace_cycle){0};
    return (cycle_trace){cycles, count, take->iterations > 0};
}

/* Iterations may take different paths. The bound is that of the first. */
static void print_bound(const timeline_take *take, FILE *file)
{
    size_t end = 1;
    while (end < take->count && !take->rows[end].starts_iteration)
        end++;
    cycle_trace trace = trace_of(take, 0, end);
    loop_bound bound = bound_of(&trace);
    g_autoptr(GString) text = g_string_new("\n");
    bound_append_details(text, &trace, &bound);
    g_string_append_printf(text, "%.3g cycles an iteration. ", (double)take->count / (double)take->iterations);
    bound_append_verdict(text, &trace, &bound);
    text_put_escaped(text->str, text->len, "\n", file);
    fputc('\n', file);
    g_free((void *)trace.cycles);
}

bool timeline_print(const loop_timeline *timeline, code_map *map, FILE *file)
{
    loop_timeline ended = *timeline;
    if (ended.taking.head)
        end_take(&ended);
    const timeline_take *take = &ended.best;
    if (!take->head)
        return false;
    char text[ISA_MAX_PACKET_TEXT];
    int widths[ISA_UNIT_COUNT] = {3, 3, 3, 3, 3};
    for (const timeline_row *row = take->rows; row < take->rows + take->count; row++) {
        for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
            print_cell(map, row, unit, text);
            widths[unit] = (int)strlen(text) > widths[unit] ? (int)strlen(text) : widths[unit];
        }
    }
    fprintf(file, "\nMPE %u, %s\niter cycle address  ", take->head->key.mpe, code_site_name(take->head).text);
    for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++)
        fprintf(file, " | %-*s", widths[unit], profile_unit_names[unit]);
    fputs(" |\n", file);
    cycle_trace trace = trace_of(take, 0, take->count);
    int traced = 0;
    for (size_t i = 0, iteration = 0; i < take->count; i++) {
        const timeline_row *row = &take->rows[i];
        iteration += row->starts_iteration;
        fprintf(file, "%4.0zu %5zu $%08x", row->starts_iteration ? iteration : 0, i, row->site->key.pc);
        for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
            print_cell(map, row, unit, text);
            fprintf(file, " | %-*s", widths[unit], text);
        }
        fputs(" |", file);
        print_aside(row, &trace, traced, file);
        traced += is_traced(row);
    }
    g_free((void *)trace.cycles);
    if (take->iterations)
        print_bound(take, file);
    else
        fprintf(file, "\nIt did not come round within %d cycles, so this is no whole iteration.\n", TIMELINE_MOST_ROWS);
    return true;
}
