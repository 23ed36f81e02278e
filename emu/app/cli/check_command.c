/* aries check: runs a program under the checker, and lists what it found. */
#include "emu/app/cli/run_words.h"
#include "emu/io/number.h"
#include "emu/session/outcome.h"
#include "emu/session/session.h"
#include "emu/tools/check/checker.h"
#include "emu/tools/check/suppressions.h"

enum { USUAL_FRAMES = 120 };

static const command_option options[] = {
    {"from-frame", 0, "N", "run that many frames before the checking begins"},
    {"suppress", 0, "FILE", "pass over findings, by lines like: dirty-read draw_*"},
    {"assume-misses", 0, NULL, "report E1 and E4 even where the cache happened to hit"},
    {0},
};

static void print_notes(void)
{
    puts("Without --frames or --cycles it checks 120 frames. Status 1 if it finds anything, or is "
         "interrupted.\n\nFindings:");
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        printf("  %-18s %s\n", finding_wordings[kind].name, finding_wordings[kind].summary);
}

static void print_finding(code_map *map, const finding *found, FILE *file)
{
    const finding_wording *wording = &finding_wordings[found->key.kind];
    const code_site *site = found->key.party.site;
    fprintf(file, "%s: %s%s%s\n  %s\n", wording->name, wording->summary, *found->detail ? ": " : "", found->detail,
            *found->name.text ? found->name.text : flow_party_name(found->key.party).text);
    if (site) {
        char text[ISA_MAX_PACKET_TEXT];
        code_map_print(map, site->place, &site->packet, site->key.pc, text);
        fprintf(file, "    { %s }\n", text);
    }
    if (found->address && found->data.section)
        fprintf(file, "  memory $%08x (%s)\n", found->address, code_place_name(found->data, found->address).text);
    else if (found->address)
        fprintf(file, "  memory $%08x\n", found->address);
    if (found->has_other)
        fprintf(file, "  %s %s\n", wording->other_did, flow_party_name(found->other).text);
    fprintf(file, "  %s %s, first at cycle %s\n\n", number_grouped(found->count).text,
            found->count == 1 ? "time" : "times", number_grouped(found->cycle).text);
}

static int print_findings(const program_runner *runner, run_checker *checker, const suppression_list *suppressions,
                          uint64_t first_cycle)
{
    const record_set *findings = &checker->findings.all;
    size_t shown = 0;
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const finding *found = findings->all[i];
        count += found->count > 0;
        if (!found->count || suppressions_cover(suppressions, found))
            continue;
        print_finding(&checker->tracker.map, found, runner->text);
        shown++;
    }
    message_put_escaped(runner->name, runner->text);
    fprintf(runner->text, ": %zu %s", shown, shown == 1 ? "finding" : "findings");
    if (shown < count)
        fprintf(runner->text, ", and %zu suppressed", count - shown);
    fprintf(runner->text, ", up to frame %s; stop: %s\n",
            number_grouped(aries_get_report(runner->machine)->frames).text, runner_stop_names[runner->stop]);
    if (findings->has_failed || checker->shadow.origins.has_failed || checker->tracker.map.sites.has_failed) {
        message_note("out of memory, so there may be more");
        return STATUS_BAD_INPUT;
    }
    return shown ? STATUS_FAILED : outcome_of_examined_run(runner, first_cycle);
}

static int check(const command_line *line)
{
    aries_error error;
    program_runner runner = {0};
    run_options asked = {.prints = true,
                         .usual_frames = USUAL_FRAMES,
                         .other_inputs = {{command_value(line, "suppress"), "file of suppressions"}}};
    suppression_list suppressions = {0};
    run_checker *checker = NULL;
    int status = STATUS_BAD_INPUT;
    if (run_words_read(line, &asked) && ((session_open(&asked, &runner, &error) &&
                                          suppressions_read(command_value(line, "suppress"), &suppressions, &error) &&
                                          session_skip_ahead(&asked, &runner, &error)) ||
                                         message_error(&error))) {
        checker = checker_start(runner.machine);
        if (!checker)
            message_note("out of memory");
    }
    if (checker) {
        checker->assumes_misses = command_has(line, "assume-misses");
        uint64_t first_cycle = aries_get_report(runner.machine)->cycles;
        runner_run_headless(&runner);
        checker_finish(checker);
        for (unsigned mpe = 0; runner.stop == RUN_EXIT && mpe < ARIES_CORES; mpe++)
            checker_report_values_left(checker, mpe);
        console_start_line(&runner.console);
        status = session_close(&asked, &runner, print_findings(&runner, checker, &suppressions, first_cycle));
    }
    checker_free(checker);
    suppressions_free(&suppressions);
    runner_free(&runner);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "[PROGRAM]",
    .most_operands = 1,
    .summary = "Report hazards that real hardware punishes only sometimes.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = check,
};
