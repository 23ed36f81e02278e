/* The profile in Valgrind's callgrind format. Each MPE is an object, and its functions carry its number. */
#include "emu/tools/profile/outputs.h"

#include <inttypes.h>

/* Where the program has source lines, the line of a place; otherwise 0, in a file named for its section. */
static const image_line *line_of(const run_profile *profile, code_place place)
{
    return code_map_source(&profile->tracker.map, place).line;
}

/* A name that began with a bracket would be read as a number for one. */
static void print_file(const run_profile *profile, const char *key, code_place place, FILE *file)
{
    const image_line *line = line_of(profile, place);
    const char *name = line ? inspect_host(profile->tracker.map.machine)->program->image.files[line->file] : "???";
    fprintf(file, "%s=%s", key, name[0] == '(' ? "./" : "");
    message_put_escaped(name, file);
    fputc('\n', file);
}

static void print_function(const run_profile *profile, const char *prefix, const profiled_function *function,
                           FILE *file)
{
    fprintf(file, "%sob=MPE %u\n", prefix, function->key.mpe);
    print_file(profile, *prefix ? "cfi" : "fl", function->place, file);
    fprintf(file, "%sfn=mpe%u:%s\n", prefix, function->key.mpe, profile_function_name(function).text);
}

static void print_position(const run_profile *profile, uint32_t pc, code_place place, FILE *file)
{
    const image_line *line = line_of(profile, place);
    fprintf(file, "0x%x %u", pc, line ? line->line : 0);
}

static void print_counts(const cycle_counts *counts, FILE *file)
{
    fprintf(file, " %" PRIu64 " %" PRIu64, profile_cycles(counts), counts->by_cause[PIPELINE_NO_STALL]);
    for (size_t cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        fprintf(file, " %" PRIu64, counts->by_cause[cause]);
    fprintf(file, " %" PRIu64 "\n", counts->waiting);
}

static void print_calls(const run_profile *profile, const profiled_function *caller, FILE *file)
{
    for (size_t i = 0; i < profile->arcs.count; i++) {
        const call_arc *arc = profile->arcs.all[i];
        if (arc->caller != caller)
            continue;
        print_file(profile, "fi", arc->site->place, file);
        print_function(profile, "c", arc->callee, file);
        fprintf(file, "calls=%" PRIu64 " ", arc->calls);
        print_position(profile, arc->callee->pc, arc->callee->place, file);
        fputc('\n', file);
        print_position(profile, arc->site->key.pc, arc->site->place, file);
        fprintf(file, " %" PRIu64 "\n", arc->cycles);
    }
}

void profile_print_callgrind(const profile_results *results, FILE *file)
{
    const run_profile *profile = results->findings.profile;
    cycle_counts totals = {0};
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        profile_add_counts(&totals, &profile->cores[mpe].counts);
    fputs("# callgrind format\nversion: 1\ncreator: aries " ARIES_VERSION "\ncmd: ", file);
    message_put_escaped(results->runner->name, file);
    fputs("\npositions: instr line\nevents: Cycles Packets Branch Interrupt Icache Dcache Dma Bios Waiting\nsummary:",
          file);
    print_counts(&totals, file);
    const packet_cost *previous = NULL;
    for (size_t i = 0; i < profile->costs.count; i++) {
        const packet_cost *cost = profile->costs.all[i];
        bool begins = !previous || previous->function != cost->function;
        if (begins) {
            fputc('\n', file);
            print_function(profile, "", cost->function, file);
            print_calls(profile, cost->function, file);
        }
        const image_line *line = line_of(profile, cost->site->place);
        const image_line *last = begins ? NULL : line_of(profile, previous->site->place);
        if (begins || (line ? line->file + 1 : 0) != (last ? last->file + 1 : 0))
            print_file(profile, "fi", cost->site->place, file);
        print_position(profile, cost->site->key.pc, cost->site->place, file);
        print_counts(&cost->counts, file);
        previous = cost;
    }
    for (size_t i = 0; i < profile->functions.count; i++) {
        const profiled_function *function = profile->functions.all[i];
        if (profile_cycles(&function->self))
            continue;
        fputc('\n', file); /* its call was under way throughout */
        print_function(profile, "", function, file);
        print_calls(profile, function, file);
    }
    fputs("\ntotals:", file);
    print_counts(&totals, file);
}
