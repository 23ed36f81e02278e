/* The profile as one page. The tables are written here, and profile_page.js draws the charts. */
#include "emu/io/markup.h"
#include "emu/io/number.h"
#include "emu/session/report.h"
#include "emu/tools/profile/bounds.h"
#include "emu/tools/profile/lines.h"
#include "emu/tools/profile/page_data.h"

#include <inttypes.h>

enum { MOST_ROWS = 25 };

/* The Makefile makes these from the files of the same names. */
extern const char profile_page_css[], profile_page_js[];

static void print_header(const profile_results *results, FILE *file)
{
    const profile_findings *findings = &results->findings;
    const run_profile *profile = findings->profile;
    fputs("<header><img alt=\"The last frame\" src=\"", file);
    markup_put_png(findings->picture, findings->picture_size, file);
    fprintf(file, "\">\n<div><p>%s%s cycles, from frame %" PRIu64 " to frame %" PRIu64 ".</p>\n<p id=\"verdict\">",
            results->worst && results->worst->count ? "The slowest picture: " : "",
            number_grouped(profile->cycles).text, profile->first_frame, profile->last_frame);
    markup_put_text(bottleneck_verdict(profile, &findings->bottleneck).text, file);
    fputs("</p>\n", file);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        fprintf(file, "<p><a href=\"#mpe%d\" class=\"mpe%d\">MPE %d</a> is %s</p>\n", mpe, mpe, mpe,
                profile_verdict(&profile->cores[mpe]).text);
    fputs("</div></header>\n", file);
}

static const char charts[] =
    "<noscript><p>The charts need JavaScript. The tables below do not.</p></noscript>\n"
    "<h2>Frame times</h2>\n"
    "<p>A bar is as high as its picture is slow. The lines are the working time of <b class=\"mpe0\">MPE 0</b>, "
    "<b class=\"mpe1\">1</b>, <b class=\"mpe2\">2</b> and <b class=\"mpe3\">3</b> in it. Click a picture for its "
    "timeline.</p>\n<canvas id=\"frames\" role=\"img\" aria-label=\"Frame times\"></canvas>\n"
    "<h2>Timeline</h2>\n<p class=\"tools\"><button id=\"previous\">Previous picture</button> "
    "<button id=\"next\">Next picture</button> <button id=\"slowest\">Slowest</button> "
    "<button id=\"zoom-in\">Zoom in</button> <button id=\"zoom-out\">Zoom out</button> "
    "<button id=\"everything\">Everything</button> <output id=\"range\"></output></p>\n"
    "<canvas id=\"timeline\" tabindex=\"0\" role=\"img\" aria-label=\"Timeline\"></canvas>\n"
    "<p class=\"hint\">Each core has its load (solid is work, lighter is waiting for DMA, pale is other waiting), and "
    "under that its calls. Zoom with the wheel or with + and &minus;, and move by dragging or with the arrow "
    "keys.</p>\n"
    "<h2>Flame graph</h2>\n<p>Working cycles by chain of calls, <span id=\"flame-range\"></span>. Click a function to "
    "widen it.</p>\n<div id=\"flame\"></div>\n<div id=\"tip\" hidden></div>\n";

static void print_name_cell(const char *name, FILE *file)
{
    fputs("<td class=\"name\">", file);
    markup_put_text(name, file);
}

static void print_loops(const run_profile *profile, unsigned mpe, FILE *file)
{
    enum { LOOP_COLUMNS = 7 };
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
        bounds_print_row(profile, loop, LOOP_COLUMNS, file);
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
            number_grouped(function->total).text, number_grouped(function->calls).text);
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
    profile_lines_print_html(profile, mpe, file);
    for (size_t first = 0, end = 0, shown = 0; first < profile->costs.count && shown < MOST_ROWS; first = end) {
        const profiled_function *function = ((const packet_cost *)profile->costs.all[first])->function;
        while (end < profile->costs.count && ((const packet_cost *)profile->costs.all[end])->function == function)
            end++;
        if (function->key.mpe == mpe)
            print_code(profile, profile->costs.all + first, end - first, !shown++ && end - first < 60, file);
    }
}

static void print_worst_picture(const profile_results *results, const worst_picture *worst, FILE *file)
{
    const timed_picture *pictures[] = {&worst->slow->picture, &worst->usual->picture};
    for (int i = 0; i < 2; i++)
        fprintf(file, "%s <a href=\"#timeline\" data-frame=\"%" PRIu64 "\">frame %" PRIu64 "</a> took %s.",
                i ? " The usual one at" : "<p>The picture at", pictures[i]->frame, pictures[i]->frame,
                profile_picture_time(results, *pictures[i]).text);
    fputc(' ', file);
    markup_put_text(worst->slow->verdict.text, file);
    fputs("</p>\n<table>\n<tr><th>excess<th>working<th>usual<th>MPE<th class=\"name\">Function\n", file);
    for (size_t i = 0; i < worst->function_count && i < results->top && function_excess(&worst->functions[i]) > 0;
         i++) {
        const function_work *function = &worst->functions[i];
        fprintf(file, "<tr><td>%s<td>%s<td>%s<td>%u", number_grouped(function->working - function->usual).text,
                number_grouped(function->working).text, number_grouped(function->usual).text, function->mpe);
        print_name_cell(function->place.text, file);
        fputc('\n', file);
    }
    fputs("</table>\n", file);
}

static void print_path(const profile_findings *findings, FILE *file)
{
    const run_profile *profile = findings->profile;
    fputs("<h2>Critical path</h2>\n<table>\n<tr><th>cycles<th>share<th>computing<th>DMA<th>caches"
          "<th class=\"name\">Cores<th class=\"name\">Function\n",
          file);
    for (size_t i = 0; i < findings->bottleneck.count && i < MOST_ROWS / 2; i++) {
        const path_share *share = &findings->bottleneck.shares[i];
        uint64_t cycles = effort_sum(share->effort);
        fprintf(file, "<tr><td>%s<td>%.1f%%", number_grouped(cycles).text, profile_percent(cycles, profile->cycles));
        for (effort_kind kind = 0; kind < EFFORT_KINDS; kind++)
            fprintf(file, "<td>%.0f%%", profile_percent(share->effort[kind], cycles));
        print_name_cell(bottleneck_name_cores(share->cores).text, file);
        print_name_cell(profile_function_name(share->function).text, file);
        fputc('\n', file);
    }
    for (span_state state = SPAN_COMM; state < SPAN_STATES; state++)
        if (profile->path->by_state[state])
            fprintf(file, "<tr><td>%s<td>%.1f%%<td colspan=\"3\"><td class=\"name\" colspan=\"2\">%s\n",
                    number_grouped(profile->path->by_state[state]).text,
                    profile_percent(profile->path->by_state[state], profile->cycles), profile_wait_names[state]);
    fputs("</table>\n", file);
}

static void print_conflicts(const profile_findings *findings, FILE *file)
{
    if (!findings->conflict_count)
        return;
    fputs("<h2>Evictions</h2>\n<table>\n<tr><th>MPE<th>misses<th class=\"name\">Cache<th class=\"name\">In"
          "<th class=\"name\">Evicted by<th class=\"name\">Such as<th class=\"name\">Replaced by\n",
          file);
    size_t shown[ARIES_CORES] = {0};
    for (size_t i = 0; i < findings->conflict_count; i++) {
        const cache_conflict *conflict = &findings->conflicts[i];
        if (shown[conflict->mpe]++ >= MOST_ROWS / 2)
            continue;
        conflict_names names = conflict_name(findings->profile, conflict);
        const char *const cells[] = {conflict_cache_names[conflict->cache], names.missed.text, names.evicting.text,
                                     names.line.text, names.evicting_line.text};
        fprintf(file, "<tr><td>%u<td>%s", conflict->mpe, number_grouped(conflict->misses).text);
        for (size_t cell = 0; cell < sizeof cells / sizeof *cells; cell++)
            print_name_cell(cells[cell], file);
        fputc('\n', file);
    }
    fputs("</table>\n", file);
}

void profile_print_html(const profile_results *results, FILE *file)
{
    markup_begin_page(results->runner->name, profile_page_css, file);
    print_header(results, file);
    fputs(charts, file);
    for (size_t i = 0; results->worst && i < results->worst->count; i++) {
        fputs(i ? "" : "<h2>The slowest pictures</h2>\n", file);
        print_worst_picture(results, &results->worst->all[i], file);
    }
    print_path(&results->findings, file);
    print_conflicts(&results->findings, file);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        print_core(results->findings.profile, mpe, file);
    fputs("<script type=\"application/json\" id=\"data\">", file);
    page_data_print(results, file);
    fprintf(file, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", profile_page_js);
}
