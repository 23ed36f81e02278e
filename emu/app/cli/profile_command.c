/* aries profile: runs a program under the profiler, and writes what was asked for. */
#include "emu/app/cli/run_words.h"
#include "emu/session/outcome.h"
#include "emu/session/report.h"
#include "emu/session/session.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/profile/page_data.h"
#include "emu/tools/profile/timeline.h"
#include "emu/tools/profile/trace.h"

#include <stdlib.h>

enum { USUAL_FRAMES = 120, USUAL_FRAMES_FOR_WORST = 3600, USUAL_ROWS = 8 };

static const command_option options[] = {
    {"from-frame", 0, "N", "run that many frames before the profile begins"},
    {"worst", 0, "N", "run at full speed, and profile the N slowest pictures"},
    {"top", 0, "N", "rows in each table (default: 8)"},
    {"timeline", 0, "ADDR", "show a few iterations of the loop there, cycle by cycle"},
    {"json", 0, "FILE", "write the report, with functions, loops and packets"},
    {"html", 0, "FILE", "write a page with charts and annotated code"},
    {"callgrind", 0, "FILE", "write a call graph, for KCachegrind"},
    {"trace", 0, "FILE", "write a Chrome trace, for Perfetto"},
    {0},
};

/* For the first of its outputs. */
static void (*const printers[])(const profile_results *, FILE *) = {profile_print_html, profile_print_callgrind};

typedef struct {
    run_options asked;
    program_runner runner;
    profile_results results;
    chrome_trace trace;
    loop_timeline timeline;
    uint64_t frames_seen;
    bool keeps_frames;
    uint64_t worst_count; /* 0 for an ordinary profile */
    worst_search worst;
} profile_run;

static void print_notes(void)
{
    puts("Without --frames or --cycles it runs 120 frames, or 3600 with --worst.\n"
         "The guest's output goes to standard error.\n"
         "ADDR is a number, or a place as the profile names it, such as draw or draw+$1c.");
}

static void on_cycle(void *context, const core_flow *flow, aries_stall stall, bool is_new)
{
    timeline_watch(&((profile_run *)context)->timeline, flow, stall, is_new);
}

static void on_call_ended(void *context, const profiled_function *function, uint64_t began_tick)
{
    trace_add_call(&((profile_run *)context)->trace, function, began_tick);
}

static void on_bus(void *context, const observed_bus *step)
{
    trace_add_bus(&((profile_run *)context)->trace, step);
}

static void keep_up(void *context)
{
    profile_run *run = context;
    const aries_report *report = aries_get_report(run->runner.machine);
    if (run->keeps_frames)
        frames_note(&run->results.frames, report);
    if (run->worst_count)
        checkpoints_note(&run->worst.checkpoints, &run->runner);
    if (run->results.findings.profile)
        run->runner.pause_cycle = profile_keep_up(run->results.findings.profile);
    if (run->trace.output.file && report->frames != run->frames_seen) {
        trace_add_frame(&run->trace);
        if (output_stream_has_failed(&run->trace.output))
            run->runner.stop = RUN_QUIT;
    }
    run->frames_seen = report->frames;
}

static bool find_loop(const char *text, run_profile *profile, code_place *place)
{
    aries_error error;
    if (!expression_evaluate(&profile->tracker.map, 0, &text, place, &error))
        return message_fail("--timeline: %s", error.message);
    return !*text || message_fail("--timeline: '%.40s' is left over", text);
}

static bool read_options(const command_line *line, profile_run *run)
{
    uint64_t top = USUAL_ROWS;
    bool finds_worst = command_has(line, "worst");
    run->asked = (run_options){.prints = true,
                               .usual_frames = finds_worst ? USUAL_FRAMES_FOR_WORST : USUAL_FRAMES,
                               .other_outputs = {{command_value(line, "html"), "html", CONTENT_PAGE},
                                                 {command_value(line, "callgrind"), "callgrind", CONTENT_CALL_GRAPH},
                                                 {command_value(line, "json"), "json", CONTENT_JSON},
                                                 {command_value(line, "trace"), "trace", CONTENT_JSON}}};
    if (!command_number(line, "top", UINT32_MAX, &top) || !run_words_read(line, &run->asked))
        return false;
    run->results.top = top;
    const char *worst = command_value(line, "worst");
    if (worst && (!number_parse(worst, WORST_MOST, &run->worst_count) || !run->worst_count))
        return message_fail("--worst: '%s' is not a number from 1 to %d", worst, WORST_MOST);
    if (worst && (command_has(line, "trace") || command_has(line, "timeline")))
        return message_fail("--%s does not go with --worst; find the picture first, and then give its frames to "
                            "--from-frame and --frames",
                            command_has(line, "trace") ? "trace" : "timeline");
    return true;
}

static bool start_profile(const command_line *line, profile_run *run)
{
    aries_error error;
    run_profile *profile = run->results.findings.profile =
        profile_start_with_path(run->runner.machine, command_has(line, "html") ? page_data_spans(1) : 0);
    if (!profile)
        return message_fail("out of memory");
    run->runner.pause_cycle = profile_keep_up(profile);
    const char *loop = command_value(line, "timeline");
    const char *trace = command_value(line, "trace");
    if (loop || trace)
        profile_listen(profile, (profile_listener){run, loop ? on_cycle : NULL, trace ? on_call_ended : NULL,
                                                   trace ? on_bus : NULL});
    return (!loop || find_loop(loop, profile, &run->timeline.place)) &&
           (!trace || (trace_open(&run->trace, trace, run->runner.machine, &error) || message_error(&error)));
}

static bool start(const command_line *line, profile_run *run)
{
    aries_error error;
    program_runner *runner = &run->runner;
    if (!read_options(line, run))
        return false;
    if (!session_open(&run->asked, runner, &error) ||
        (run->worst_count && !rerun_remember(runner, &run->worst.start, &error)))
        return message_error(&error);
    run->results.runner = runner;
    runner->watch = keep_up;
    runner->watcher = run;
    if (!session_skip_ahead(&run->asked, runner, &error))
        return message_error(&error);
    frames_open(&run->results.frames, aries_get_report(runner->machine));
    run->keeps_frames = run->worst_count || command_has(line, "html");
    run->frames_seen = run->results.frames.first_frame;
    return run->worst_count || start_profile(line, run);
}

/* After Ctrl-C, the slowest pictures so far are still wanted, unless it comes again. */
static bool finish(const command_line *line, profile_run *run)
{
    aries_error error;
    profile_results *results = &run->results;
    bool is_for_page = command_has(line, "html");
    if (!pictures_find(&results->frames, &results->pictures))
        return message_fail("out of memory");
    if (!run->worst_count)
        return profile_find_all(&results->findings, is_for_page) || message_fail("out of memory");
    results->worst = &run->worst;
    if (runner_take_interrupt())
        message_note("%s: the run was interrupted; its slowest pictures so far follow", run->runner.name);
    if (!worst_examine(&run->worst, &results->pictures, run->worst_count, is_for_page, &results->findings, &error))
        return message_error(&error);
    if (runner_was_signalled())
        run->runner.stop = RUN_QUIT;
    return true;
}

static bool write_results(const command_line *line, profile_run *run)
{
    aries_error error;
    console_start_line(&run->runner.console);
    bool is_whole = finish(line, run);
    bool written = !run->trace.output.file || (trace_close(&run->trace, &error) || message_error(&error));
    if (!is_whole)
        return false;
    (run->worst_count ? profile_print_worst : profile_print_text)(&run->results, run->runner.text);
    const char *loop = command_value(line, "timeline");
    if (loop && !timeline_print(&run->timeline, &run->results.findings.profile->tracker.map, run->runner.text))
        written = message_fail("--timeline: no core came to %s", loop);
    for (size_t i = 0; i < sizeof printers / sizeof *printers; i++) {
        const char *path = run->asked.other_outputs[i].path;
        output_stream output;
        if (path && (output_stream_open(&output, path, &error) || message_error(&error))) {
            printers[i](&run->results, output.file);
            written &= output_stream_close(&output, &error) || message_error(&error);
        } else if (path) {
            written = false;
        }
    }
    if (command_has(line, "json"))
        written &=
            report_write(profile_json(&run->results), command_value(line, "json"), &error) || message_error(&error);
    return written;
}

static int profile(const command_line *line)
{
    profile_run *run = calloc(1, sizeof *run);
    int status = STATUS_BAD_INPUT;
    if (!run) {
        message_note("out of memory");
        return status;
    }
    if (start(line, run)) {
        runner_run_headless(&run->runner);
        if (write_results(line, run))
            status = outcome_of_examined_run(&run->runner, run->results.frames.first_cycle);
        status = session_close(&run->asked, &run->runner, status);
    }
    output_stream_abandon(&run->trace.output);
    profile_free_findings(&run->results.findings);
    pictures_free(&run->results.pictures);
    free(run->results.frames.all);
    worst_free(&run->worst);
    runner_free(&run->runner);
    free(run);
    return status;
}

const command profile_command = {
    .name = "profile",
    .operands = "[PROGRAM]",
    .most_operands = 1,
    .summary = "Show where the cycles go: by function, loop and packet.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = profile,
};
