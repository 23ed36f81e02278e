#include "emu/tools/profile/timeline.h"

#include "emu/session/report.h"
#include "emu/tools/profile/outputs.h"

enum { JUMP_CYCLES = 3 };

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

static void print_aside(const timeline_row *row, FILE *file)
{
    static const char *const buses[] = {"main", "other"};
    if (row->stall != PIPELINE_NO_STALL)
        fprintf(file, " stall: %s", report_stall_names[row->stall]);
    for (size_t bus = 0; bus < 2; bus++)
        if (row->dma[bus] & (CHANNEL_PENDING | 15))
            fprintf(file, " [%s DMA: %d active%s]", buses[bus], row->dma[bus] & 15,
                    row->dma[bus] & CHANNEL_PENDING ? ", 1 pending" : "");
    fputc('\n', file);
}

static void print_bound(const timeline_take *take, FILE *file)
{
    size_t uses[ISA_UNIT_COUNT] = {0};
    size_t busiest = 0;
    for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        for (const timeline_row *row = take->rows; row < take->rows + take->count; row++)
            uses[unit] += row->stall == PIPELINE_NO_STALL && profile_uses_unit(&row->site->packet, (isa_unit)unit);
        busiest = uses[unit] > uses[busiest] ? unit : busiest;
    }
    double iterations = (double)take->iterations;
    fprintf(file, "\n%.3g cycles an iteration. The busiest unit, %s, has work for %.3g: that is the lower bound%s.\n",
            (double)take->count / iterations, profile_unit_names[busiest], (double)uses[busiest] / iterations,
            uses[busiest] < JUMP_CYCLES * take->iterations ? ", but a jump takes 3 unless the loop is unrolled" : "");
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
    for (size_t i = 0, iteration = 0; i < take->count; i++) {
        const timeline_row *row = &take->rows[i];
        iteration += row->starts_iteration;
        fprintf(file, "%4.0zu %5zu $%08x", row->starts_iteration ? iteration : 0, i, row->site->key.pc);
        for (isa_unit unit = 0; unit < ISA_UNIT_COUNT; unit++) {
            print_cell(map, row, unit, text);
            fprintf(file, " | %-*s", widths[unit], text);
        }
        fputs(" |", file);
        print_aside(row, file);
    }
    if (take->iterations)
        print_bound(take, file);
    else
        fprintf(file, "\nIt did not come round within %d cycles, so this is no whole iteration.\n", TIMELINE_MOST_ROWS);
    return true;
}
