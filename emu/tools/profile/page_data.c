#include "emu/tools/profile/page_data.h"

#include "emu/tools/common/view.h"

#include <inttypes.h>
#include <stdlib.h>

/* A span takes about 16 bytes of the page. */
enum { ALL_SPANS = 150000, LEAST_SPANS = 3000 };

size_t page_data_spans(size_t timelines)
{
    return ALL_SPANS / timelines > LEAST_SPANS ? ALL_SPANS / timelines : LEAST_SPANS;
}

/* `text` is printable ASCII. */
static void print_string(const char *text, FILE *file)
{
    fputc('"', file);
    for (; *text; text++)
        fprintf(file, strchr("\"\\<>&", *text) ? "\\u%04x" : "%c", *text);
    fputc('"', file);
}

static long index_of(const call_tree *tree, const call_context *context)
{
    return context ? context - tree->all : -1;
}

static void print_contexts(const call_tree *tree, FILE *file)
{
    fputs(",\"contexts\":[", file);
    for (const call_context *context = tree->all; context < tree->all + tree->count; context++) {
        fputs(context == tree->all ? "[" : ",\n[", file);
        print_string(profile_function_name(context->function).text, file);
        fprintf(file, ",%u,%ld,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", context->function->key.mpe,
                index_of(tree, context->parent), context->all_working, context->total, context->calls);
    }
    fputc(']', file);
}

static void print_lanes(const run_overview *overview, const call_tree *tree, FILE *file)
{
    for (unsigned lane = 0; lane < OVERVIEW_LANES; lane++) {
        fputs(lane ? "],\n[" : ",\"lanes\":[[", file);
        for (size_t i = 0; i < overview->lanes[lane].count; i++) {
            const overview_span *span = &overview->lanes[lane].all[i];
            fprintf(file, "%s%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%ld,%u", i ? "," : "", span->length, span->work,
                    span->dma, index_of(tree, span->context), span->wait);
        }
    }
    fputs("]]", file);
}

static void print_buses(const run_overview *overview, FILE *file)
{
    fprintf(file, ",\"grain\":%" PRIu64 ",\"busStep\":%" PRIu64, overview->grain, overview->bus_step);
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++) {
        fputs(bus ? "],\n[" : ",\"buses\":[[", file);
        for (uint64_t at = 0; at < overview->bus_cycles; at += overview->bus_step)
            fprintf(file, "%s%.0f", at ? "," : "",
                    100.0 * overview->bus_busy[bus][at / overview->bus_step] /
                        (double)dma_earlier(overview->bus_step, overview->bus_cycles - at));
    }
    fputs("]]", file);
}

static void print_profile(const profile_findings *findings, FILE *file)
{
    const run_profile *profile = findings->profile;
    fprintf(file, "{\"start\":%" PRIu64 ",\"length\":%" PRIu64 ",\"frame\":%" PRIu64 ",\"lastFrame\":%" PRIu64,
            profile->first_cycle, profile->cycles, profile->first_frame, profile->last_frame);
    print_contexts(&profile->tree, file);
    print_lanes(profile->path->overview, &profile->tree, file);
    print_buses(profile->path->overview, file);
    fputc('}', file);
}

char *page_data_of_profile(const profile_findings *findings)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    print_profile(findings, file);
    if (!(ferror(file) | fclose(file)))
        return text;
    free(text);
    return NULL;
}

static void print_frames(const frame_list *frames, FILE *file)
{
    fprintf(file, ",\"firstFrame\":%" PRIu64 ",\"firstCycle\":%" PRIu64 ",\"frames\":[", frames->first_frame,
            frames->first_cycle);
    for (const frame_cost *cost = frames->all; cost && cost < frames->all + frames->count; cost++) {
        fprintf(file, "%s[%u,%u", cost == frames->all ? "" : ",\n", cost->cycles, cost->flips);
        for (int mpe = 0; mpe < ARIES_CORES; mpe++)
            fprintf(file, ",%u", frame_cost_working_time(cost, mpe));
        fprintf(file, ",%u,%u]", cost->main_busy, cost->other_busy);
    }
    fputc(']', file);
}

void page_data_print(const profile_results *results, FILE *file)
{
    const picture_list *pictures = &results->pictures;
    fprintf(file, "{\"fieldCycles\":%" PRIu64 ",\"lastCycle\":%" PRIu64, view_field_cycles(results->runner->machine),
            aries_get_report(results->runner->machine)->cycles);
    print_frames(&results->frames, file);
    fputs(",\"pictures\":[", file);
    for (size_t i = 0; i < pictures->count; i++)
        fprintf(file, "%s[%" PRIu64 ",%" PRIu64 "]", i ? "," : "", pictures->in_order[i].frame,
                pictures->in_order[i].frames);
    fprintf(file, "],\"usualFrames\":%" PRIu64 ",\"profiles\":[",
            pictures->count ? pictures_usual_frames(pictures) : 1);
    size_t shown = 0;
    for (size_t i = 0; results->worst && i < results->worst->examined_count; i++)
        if (results->worst->examined[i].page_data)
            fprintf(file, "%s%s", shown++ ? ",\n" : "", results->worst->examined[i].page_data);
    if (!shown)
        print_profile(&results->findings, file);
    fputs("]}", file);
}
