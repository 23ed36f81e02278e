#include "emu/tools/profile/lines.h"

#include "emu/io/markup.h"
#include "emu/io/number.h"
#include "emu/tools/common/source_text.h"
#include "isa/base/text.h"

#include <stdlib.h>

enum { LONGEST_TEXT = 60, LINES_OF_CONTEXT = 3, MOST_FILES_SHOWN = 25 };

typedef struct {
    code_source source;
    uint64_t cycles, stalled; /* by the caches, DMA or the BIOS */
    uint64_t in_calls;
    uint64_t file_cycles;
} line_cost;

typedef struct {
    size_t count;
    line_cost *all;
    source_texts texts;
} line_costs;

static int by_place(const void *left, const void *right)
{
    const image_line *one = ((const line_cost *)left)->source.line;
    const image_line *other = ((const line_cost *)right)->source.line;
    if (one->file != other->file)
        return one->file < other->file ? -1 : 1;
    return (one->line > other->line) - (one->line < other->line);
}

static int dearest_first(const void *left, const void *right)
{
    const line_cost *one = left;
    const line_cost *other = right;
    return one->cycles != other->cycles ? (one->cycles < other->cycles ? 1 : -1) : by_place(left, right);
}

static int dearest_file_first(const void *left, const void *right)
{
    const line_cost *one = left;
    const line_cost *other = right;
    return one->file_cycles != other->file_cycles ? (one->file_cycles < other->file_cycles ? 1 : -1)
                                                  : by_place(left, right);
}

static void add(line_costs *lines, unsigned mpe, const code_site *site, line_cost cost)
{
    cost.source = site->source;
    if (lines->all && site->key.mpe == mpe && site->source.line &&
        (site->source.function || source_path(lines->texts.image, site->source.line->file)))
        lines->all[lines->count++] = cost;
}

static void merge(line_costs *lines)
{
    size_t kept = 0;
    for (const line_cost *cost = lines->all; cost < lines->all + lines->count; cost++) {
        line_cost *last = kept && by_place(&lines->all[kept - 1], cost) == 0 ? &lines->all[kept - 1] : NULL;
        if (!last) {
            lines->all[kept++] = *cost;
            continue;
        }
        last->cycles += cost->cycles;
        last->stalled += cost->stalled;
        last->in_calls += cost->in_calls;
    }
    lines->count = kept;
}

static void add_up_files(line_costs *lines)
{
    for (size_t first = 0, end = 0; first < lines->count; first = end) {
        uint64_t cycles = 0;
        for (; end < lines->count && lines->all[end].source.line->file == lines->all[first].source.line->file; end++)
            cycles += lines->all[end].cycles;
        for (size_t i = first; i < end; i++)
            lines->all[i].file_cycles = cycles;
    }
}

static line_costs gather(const run_profile *profile, unsigned mpe, int (*order)(const void *, const void *))
{
    line_costs lines = {.all = calloc(profile->costs.count + profile->arcs.count + 1, sizeof *lines.all),
                        .texts.image = code_map_program(&profile->tracker.map)};
    for (size_t i = 0; i < profile->costs.count; i++) {
        const packet_cost *cost = profile->costs.all[i];
        uint64_t stalled = 0;
        for (aries_stall cause = ARIES_STALL_ICACHE; cause <= ARIES_STALL_BIOS; cause++)
            stalled += cost->counts.by_cause[cause];
        add(&lines, mpe, cost->site, (line_cost){.cycles = profile_cycles(&cost->counts), .stalled = stalled});
    }
    for (size_t i = 0; i < profile->arcs.count; i++) {
        const call_arc *arc = profile->arcs.all[i];
        if (arc->caller != arc->callee)
            add(&lines, mpe, arc->site, (line_cost){.in_calls = arc->cycles});
    }
    if (lines.count) {
        qsort(lines.all, lines.count, sizeof *lines.all, by_place);
        merge(&lines);
        add_up_files(&lines);
        qsort(lines.all, lines.count, sizeof *lines.all, order);
    }
    return lines;
}

static void release(line_costs *lines)
{
    free(lines->all);
    source_texts_free(&lines->texts);
}

static void print_start_of(const char *text, FILE *file)
{
    text += strspn(text, " \t");
    for (size_t shown = 0; *text && shown < LONGEST_TEXT; shown++) {
        size_t length = isa_printable_length(text);
        fwrite(length ? text : *text == '\t' ? " " : "?", 1, length ? length : 1, file);
        text += length ? length : 1;
    }
    fputs(*text ? "..." : "", file);
}

void profile_lines_print_text(const run_profile *profile, unsigned mpe, size_t top, FILE *file)
{
    line_costs lines = gather(profile, mpe, dearest_first);
    for (size_t i = 0; i < lines.count && i < top; i++) {
        const line_cost *cost = &lines.all[i];
        const char *text = source_texts_line(&lines.texts, cost->source.line->file, cost->source.line->line);
        if (!i)
            fprintf(file, "\n  %14s %14s %14s  %s\n", "cycles", "stalled", "in calls", "Source line");
        fprintf(file, "  %14s %14s %14s  %-*s", number_grouped(cost->cycles).text, number_grouped(cost->stalled).text,
                number_grouped(cost->in_calls).text, text ? 20 : 0, code_source_name(cost->source).text);
        fputs(text ? "  " : "", file);
        print_start_of(text ? text : "", file);
        fputc('\n', file);
    }
    release(&lines);
}

static void print_with_tabs(const char *text, FILE *file)
{
    char *copy = strdup(text);
    for (char *rest = copy; rest;) {
        markup_put_text(strsep(&rest, "\t"), file);
        fputs(rest ? "\t" : "", file);
    }
    free(copy);
}

static void print_row(line_costs *lines, uint32_t file_index, uint32_t line, const line_cost *cost, uint64_t dearest,
                      FILE *file)
{
    const char *text = source_texts_line(&lines->texts, file_index, line);
    if (cost) {
        const uint64_t figures[] = {cost->cycles, cost->stalled, cost->in_calls};
        fprintf(file, "<tr style=\"background:rgba(240,140,30,%.2f)\">", 0.4 * (double)cost->cycles / (double)dearest);
        for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
            fprintf(file, "<td>%s", figures[i] ? number_grouped(figures[i]).text : "");
    } else if (text) {
        fputs("<tr><td><td><td>", file);
    } else {
        return;
    }
    fprintf(file, "<td>%u<td class=\"name\" style=\"white-space:pre;tab-size:4\">", line);
    print_with_tabs(text ? text : "", file);
    fputc('\n', file);
}

/* `costs` are those of one file, in order. Lines that did not run are shown only next to those that did. */
static void print_file(line_costs *lines, const line_cost *costs, size_t count, bool is_open, FILE *file)
{
    uint32_t index = costs->source.line->file;
    uint64_t dearest = 1;
    for (size_t i = 0; i < count; i++)
        dearest = costs[i].cycles > dearest ? costs[i].cycles : dearest;
    fprintf(file, "<details%s><summary><span class=\"name\">", is_open ? " open" : "");
    markup_put_text(costs->source.file, file);
    fprintf(file,
            "</span>: %s cycles, by source line%s</summary>\n<table>\n"
            "<tr><th>cycles<th>stalled<th>in calls<th>line<th class=\"name\">Source\n",
            number_grouped(costs->file_cycles).text,
            source_path(lines->texts.image, index) ? "" : "; the file was not found");
    for (size_t i = 0, shown = 0; i < count; i++) {
        uint32_t own = costs[i].source.line->line;
        uint32_t first = own - (uint32_t)dma_earlier(LINES_OF_CONTEXT, own - shown - 1);
        uint32_t end = (uint32_t)dma_earlier(own + LINES_OF_CONTEXT + 1,
                                             i + 1 < count ? costs[i + 1].source.line->line : UINT32_MAX);
        if (shown && first > shown + 1 && source_path(lines->texts.image, index))
            fputs("<tr><td colspan=\"4\">&vellip;<td>\n", file);
        for (uint32_t line = first; line < end; line++)
            print_row(lines, index, line, line == own ? &costs[i] : NULL, dearest, file);
        shown = end - 1;
    }
    fputs("</table></details>\n", file);
}

void profile_lines_print_html(const run_profile *profile, unsigned mpe, FILE *file)
{
    enum { MOST_OPEN_LINES = 60 };
    line_costs lines = gather(profile, mpe, dearest_file_first);
    for (size_t first = 0, end = 0, shown = 0; first < lines.count && shown < MOST_FILES_SHOWN; first = end, shown++) {
        while (end < lines.count && lines.all[end].source.line->file == lines.all[first].source.line->file)
            end++;
        print_file(&lines, lines.all + first, end - first, !shown && end - first < MOST_OPEN_LINES, file);
    }
    release(&lines);
}

json_t *profile_lines_json(const run_profile *profile, unsigned mpe)
{
    line_costs lines = gather(profile, mpe, dearest_first);
    json_t *list = json_array();
    for (size_t i = 0; i < lines.count; i++) {
        const line_cost *cost = &lines.all[i];
        char name[IMAGE_LONGEST_NAME + 1];
        snprintf(name, sizeof name, "%s", cost->source.file);
        json_t *file = json_string(name);
        json_array_append_new(
            list, json_pack("{so sI sI sI sI}", "file", file ? file : json_string(text_make_ascii(name, "")), "line",
                            (json_int_t)cost->source.line->line, "cycles", (json_int_t)cost->cycles, "stalled",
                            (json_int_t)cost->stalled, "in_calls", (json_int_t)cost->in_calls));
    }
    release(&lines);
    return list;
}
