/* The profile as one page: the last picture, the verdicts, two charts, and each core's tables and code. */
#include "emu/io/markup.h"
#include "emu/io/number.h"
#include "emu/session/report.h"
#include "emu/tools/profile/outputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LEFT = 80, WIDTH = 1000, LANE = 34, GAP = 6, CHART = 190, AXIS = 22, MOST_ROWS = 25, MOST_FRAME_LINES = 64 };

static const char style[] =
    "header { display: flex; gap: 1.5em; flex-wrap: wrap } header img { width: 400px; height: 300px }\n"
    "header div { flex: 1; min-width: 20em } header p { margin: 0 0 .6em }\n"
    "svg { width: 100%; font-size: 12px } svg line { stroke: #1d2330; stroke-opacity: .25 }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .6em 0 }\n"
    "th, td { text-align: right; padding: 1px 9px; white-space: nowrap } th { color: #5b6475; font-weight: 500 }\n"
    ".name { text-align: left; font-family: ui-monospace, monospace; font-size: 13px }\n"
    "details { overflow-x: auto } summary { cursor: pointer; font-variant-numeric: tabular-nums }\n";

static const char *const core_colours[ARIES_CORES] = {"#2f6fdb", "#1a9e77", "#d9730d", "#8a4fd0"};
static const char *const bus_titles[ARIES_BUSES] = {"Main Bus", "Other Bus", "Comm Bus"};

static void print_header(const profile_results *results, FILE *file)
{
    uint8_t *png = NULL;
    size_t size = 0;
    aries_error error;
    fputs("<header>", file);
    if (aries_encode_png(results->runner->machine, &png, &size, &error)) {
        fputs("<img alt=\"The last frame\" src=\"", file);
        markup_put_png(png, size, file);
        fputs("\">", file);
    }
    free(png);
    fprintf(file, "\n<div><p>%s cycles, from frame %" PRIu64 " to frame %" PRIu64 ".</p>\n",
            number_grouped(results->profile->cycles).text, results->profile->first_frame,
            aries_get_report(results->runner->machine)->frames);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        fprintf(file, "<p><a href=\"#mpe%d\" style=\"color:%s\"><b>MPE %d</b></a> is %s</p>\n", mpe, core_colours[mpe],
                mpe, profile_verdict(&results->profile->cores[mpe]).text);
    fputs("</div></header>\n", file);
}

static double x_of(const counter_series *series, size_t index)
{
    uint64_t start = series->samples[0].cycles;
    return LEFT + WIDTH *
                      profile_percent(series->samples[index].cycles - start,
                                      series->samples[series->count - 1].cycles - start) /
                      100;
}

/* A core's cycles, or a bus's, in the step that ends at `index`, as a share of the most that there could be. */
static double load_at(const profile_results *results, const counter_series *series, size_t index, int lane,
                      bool with_waiting)
{
    const counter_sample *to = &series->samples[index];
    const counter_sample *from = to - 1;
    double span = (double)(to->cycles - from->cycles);
    if (lane >= ARIES_CORES)
        return ((double)to->busy[lane - ARIES_CORES] - (double)from->busy[lane - ARIES_CORES]) / span;
    double cycles = (double)to->working[lane] - (double)from->working[lane] +
                    (with_waiting ? (double)(to->waiting[lane] - from->waiting[lane]) : 0);
    return cycles / span / (inspect_chip(results->runner->machine)->cores[lane].mpectl & MPECTL_DOUBLE_SPEED ? 2 : 1);
}

static void print_steps(const profile_results *results, const counter_series *series, int lane, bool with_waiting,
                        int floor, int height, FILE *file)
{
    fprintf(file, " d=\"M%d %d", LEFT, floor);
    for (size_t i = 1; i < series->count; i++)
        fprintf(file, "V%.1fH%.1f", floor - height * fmin(1, fmax(0, load_at(results, series, i, lane, with_waiting))),
                x_of(series, i));
    fprintf(file, "V%d\"/>\n", floor);
}

static void print_time_axis(const counter_series *series, int top, FILE *file)
{
    double start = (double)series->samples[0].cycles;
    double span = (double)series->samples[series->count - 1].cycles - start;
    for (int tick = 0; tick <= 4; tick++)
        fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%.4g ms</text>\n", LEFT + tick * WIDTH / 4, top + 15,
                tick == 4 ? "end" : "middle", (start + span * tick / 4) * 1000 / ARIES_BUS_HZ);
}

static void print_lanes(const profile_results *results, FILE *file)
{
    const counter_series *series = &results->by_time;
    const int lanes = ARIES_CORES + ARIES_BUSES;
    fprintf(file,
            "<h2>Cores and buses</h2>\n<p>Solid is working, pale is waiting, and grey is halted or free. Lines mark "
            "frames.</p>\n"
            "<svg viewBox=\"0 0 %d %d\" role=\"img\">\n",
            LEFT + WIDTH, lanes * (LANE + GAP) + AXIS);
    for (int lane = 0; lane < lanes; lane++) {
        int floor = lane * (LANE + GAP) + LANE;
        const char *colour = lane < ARIES_CORES ? core_colours[lane] : "#4a5568";
        if (lane < ARIES_CORES)
            fprintf(file, "<text y=\"%d\">MPE %d</text>", floor - 12, lane);
        else
            fprintf(file, "<text y=\"%d\">%s</text>", floor - 12, bus_titles[lane - ARIES_CORES]);
        fprintf(file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#f0f2f5\"/>\n", LEFT, floor - LANE,
                WIDTH, LANE);
        for (int with_waiting = lane < ARIES_CORES; with_waiting >= 0; with_waiting--) {
            fprintf(file, "<path fill=\"%s\" opacity=\"%s\"", colour, with_waiting ? ".25" : "1");
            print_steps(results, series, lane, with_waiting, floor, LANE, file);
        }
    }
    bool has_few_frames = series->samples[series->count - 1].frames - series->samples[0].frames <= MOST_FRAME_LINES;
    for (size_t i = 1; has_few_frames && i < series->count; i++)
        if (series->samples[i].frames != series->samples[i - 1].frames)
            fprintf(file, "<line x1=\"%.1f\" x2=\"%.1f\" y2=\"%d\"/>\n", x_of(series, i), x_of(series, i),
                    lanes * (LANE + GAP) - GAP);
    print_time_axis(series, lanes * (LANE + GAP) - GAP, file);
    fputs("</svg>\n", file);
}

static void print_frames(const profile_results *results, FILE *file)
{
    const counter_series *series = &results->by_frame;
    const int floor = CHART + 10;
    if (series->count < 2)
        return;
    fputs("<h2>Time per frame</h2>\n<p>Each core's working time, as a share of the frame that is its budget:", file);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        fprintf(file, "%s <b style=\"color:%s\">MPE %d</b>", mpe ? "," : "", core_colours[mpe], mpe);
    fprintf(file, ".</p>\n<svg viewBox=\"0 0 %d %d\" role=\"img\">\n", LEFT + WIDTH, floor + AXIS);
    for (int quarter = 0; quarter <= 4; quarter++) {
        int y = floor - quarter * CHART / 4;
        fprintf(file,
                "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s%d%%</text><line x1=\"%d\" x2=\"%d\" y1=\"%d\" "
                "y2=\"%d\"/>\n",
                LEFT - 6, y + 4, quarter == 4 ? "budget " : "", 25 * quarter, LEFT, LEFT + WIDTH, y, y);
    }
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        fprintf(file, "<path fill=\"none\" stroke-width=\"1.5\" stroke=\"%s\"", core_colours[mpe]);
        print_steps(results, series, mpe, false, floor, CHART, file);
    }
    print_time_axis(series, floor, file);
    fputs("</svg>\n", file);
}

static void print_name_cell(const char *name, FILE *file)
{
    fputs("<td class=\"name\">", file);
    markup_put_text(name, file);
}

static void print_loops(const run_profile *profile, unsigned mpe, FILE *file)
{
    fputs("<table>\n<tr><th class=\"name\">Loop<th>working<th>iterations<th>least<th>mean<th>most"
          "<th class=\"name\">Cycles an iteration, stalls apart\n",
          file);
    for (size_t i = 0, shown = 0; i < profile->loops.count && shown < MOST_ROWS / 2; i++) {
        const profiled_loop *loop = profile->loops.all[i];
        if (loop->head->key.mpe != mpe || !loop->whole_iterations)
            continue;
        shown++;
        fputs("<tr>", file);
        print_name_cell(code_site_name(loop->head).text, file);
        fprintf(file, "<td>%s<td>%s<td>%" PRIu64 "<td>%.1f<td>%" PRIu64, number_grouped(loops_own(loop)).text,
                number_grouped(loop->iterations).text, loop->least,
                (double)loop->whole_cycles / (double)loop->whole_iterations, loop->most);
        print_name_cell(profile_iteration_lengths(loop).text, file);
        fputc('\n', file);
    }
    fputs("</table>\n", file);
}

/* `costs` are those of one function. A row is shaded by its share of the dearest. */
static void print_code(run_profile *profile, void *const *costs, size_t count, bool is_open, FILE *file)
{
    const profiled_function *function = ((const packet_cost *)costs[0])->function;
    fprintf(file, "<details%s><summary><span class=\"name\">", is_open ? " open" : "");
    markup_put_text(profile_function_name(function).text, file);
    fprintf(file, "</span>: %s working, %s self, %s total, %s calls</summary>\n<table>\n<tr><th>cycles<th>runs",
            number_grouped(profile_working(&function->self)).text, number_grouped(profile_cycles(&function->self)).text,
            number_grouped(function->total.cycles).text, number_grouped(function->calls).text);
    for (size_t cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        if (function->self.by_cause[cause])
            fprintf(file, "<th>%s", report_stall_names[cause]);
    uint64_t dearest = 0;
    for (size_t i = 0; i < count; i++)
        if (profile_cycles(&((const packet_cost *)costs[i])->counts) > dearest)
            dearest = profile_cycles(&((const packet_cost *)costs[i])->counts);
    for (size_t i = 0; i < count; i++) {
        const packet_cost *cost = costs[i];
        const code_site *site = cost->site;
        fprintf(file, "\n<tr style=\"background:rgba(240,140,30,%.2f)\"><td>%s<td>%s",
                profile_percent(profile_cycles(&cost->counts), dearest) / 250,
                number_grouped(profile_cycles(&cost->counts)).text,
                number_grouped(cost->counts.by_cause[PIPELINE_NO_STALL]).text);
        for (size_t cause = 0; cause < ARIES_STALL_CAUSES; cause++)
            if (function->self.by_cause[cause])
                fprintf(file, "<td>%s",
                        cost->counts.by_cause[cause] ? number_grouped(cost->counts.by_cause[cause]).text : "");
        fprintf(file, "<td class=\"name\">%08x", site->key.pc);
        print_name_cell(code_place_is_named(site->place) ? code_site_name(site).text : "", file);
        char text[ISA_MAX_PACKET_TEXT];
        code_map_print(&profile->tracker.map, site->place, &site->packet, site->key.pc, text);
        print_name_cell(text, file);
    }
    fputs("\n</table></details>\n", file);
}

static void print_core(run_profile *profile, unsigned mpe, FILE *file)
{
    fprintf(file, "<h2 id=\"mpe%u\">MPE %u</h2>\n", mpe, mpe);
    if (profile_cycles(&profile->cores[mpe].counts))
        print_loops(profile, mpe, file);
    for (size_t first = 0, end = 0, shown = 0; first < profile->costs.count && shown < MOST_ROWS; first = end) {
        const profiled_function *function = ((const packet_cost *)profile->costs.all[first])->function;
        while (end < profile->costs.count && ((const packet_cost *)profile->costs.all[end])->function == function)
            end++;
        if (function->key.mpe == mpe)
            print_code(profile, profile->costs.all + first, end - first, !shown++ && end - first < 60, file);
    }
}

void profile_print_html(const profile_results *results, FILE *file)
{
    markup_begin_page(results->runner->name, style, file);
    print_header(results, file);
    print_lanes(results, file);
    print_frames(results, file);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        print_core(results->profile, mpe, file);
    fputs("</body>\n</html>\n", file);
}
