#include "emu/session/session.h"

#include "emu/io/input_file.h"
#include "emu/io/output_file.h"
#include "emu/machine/machine.h"
#include "emu/session/outcome.h"
#include "emu/session/protect.h"
#include "emu/session/report.h"
#include "emu/session/timing_range.h"
#include "emu/tools/common/backtrace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool write_recording(const program_runner *runner, const char *path, aries_error *error)
{
    output_stream output;
    if (!output_stream_open(&output, path, error))
        return false;
    const aries_report *report = aries_get_report(runner->machine);
    bool is_mid_frame = report->cycles != runner->whole_frame_cycles;
    bool goes_by_cycles = is_mid_frame && (runner->stop == RUN_CYCLES || runner->stop == RUN_QUIT);
    fprintf(output.file, "# To replay all of it, run with --%s %" PRIu64 "%s\n", goes_by_cycles ? "cycles" : "frames",
            goes_by_cycles ? report->cycles - runner->first_cycle : report->frames - runner->first_frame + is_mid_frame,
            runner->first_cycle ? " from the same saved state" : "");
    input_script_print(&runner->pads.recording, output.file);
    return output_stream_close(&output, error);
}

enum {
    OWN_INPUTS = 3,
    INPUTS = OWN_INPUTS + RUN_OTHER_FILES,
    OWN_OUTPUTS = 8,
    OUTPUTS = OWN_OUTPUTS + RUN_OTHER_FILES
};

static run_input input_at(const run_options *options, int index)
{
    const run_input own[OWN_INPUTS] = {{options->input, "input script"},
                                       {options->machine.timing, "timing file"},
                                       {options->load_state, "saved state"}};
    return index < OWN_INPUTS ? own[index] : options->other_inputs[index - OWN_INPUTS];
}

static run_output output_at(const run_options *options, int index)
{
    const run_output own[OWN_OUTPUTS] = {
        {options->report, "report", CONTENT_JSON},
        {options->screenshot, "screenshot", CONTENT_PICTURE},
        {options->record, "record", CONTENT_INPUT_SCRIPT},
        {options->save_state, "save-state", CONTENT_STATE},
        {options->y4m, "y4m", CONTENT_FILM},
        {options->wav, "wav", CONTENT_SOUND},
        {options->flash, "flash", CONTENT_FLASH},
        {options->frame_log, "frame-log", CONTENT_FRAME_LOG},
    };
    return index < OWN_OUTPUTS ? own[index] : options->other_outputs[index - OWN_OUTPUTS];
}

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool check_usage(const run_options *options, aries_error *error)
{
    const char *reader = is_standard_input(options->program) ? "program" : NULL;
    for (int i = 0; i < INPUTS; i++) {
        run_input input = input_at(options, i);
        if (!is_standard_input(input.path))
            continue;
        if (reader)
            return fail_with(error, "the %s and the %s cannot both come from standard input", reader, input.noun);
        reader = input.noun;
    }
    if (is_standard_input(options->flash))
        return fail_with(error, "--flash needs a file, which it reads and writes");
    if (options->load_state && options->has_timing_range)
        return fail_with(error, "--timing-range cannot start from a saved state, which has its own timing");
    return true;
}

/* The saved state is left out, since a later one may take its place. */
static bool protect_inputs(const run_options *options, const aries_program *program, aries_error *error)
{
    for (int i = 0; i < INPUTS; i++) {
        run_input input = input_at(options, i);
        if (input.path && input.path != options->load_state && !output_file_protect(input.path, input.noun, error))
            return false;
    }
    return output_file_protect(options->program, "program", error) && protect_program(program, error);
}

static bool check_output(const run_options *options, int index, aries_error *error)
{
    run_output output = output_at(options, index);
    const char *path = output.path;
    bool is_standard = output_file_is_standard_output(path);
    if (options->load_state && output.kind != CONTENT_STATE && output_file_replaces(path, options->load_state))
        return fail_with(error, "%s: --%s would overwrite the saved state", path, output.option);
    if (content_kind_is_binary(output.kind) && is_standard && isatty(STDOUT_FILENO))
        return fail_with(error, "--%s will not be written to a terminal; name a file", output.option);
    for (int i = 0; i < index; i++) {
        run_output other = output_at(options, i);
        if (other.path && (is_standard ? output_file_is_standard_output(other.path)
                                       : output_file_replaces(path, other.path) && !is_standard_input(other.path)))
            return fail_with(error, "%s: --%s and --%s need a file each", path, other.option, output.option);
    }
    return output_file_check_as(path, output.kind, error);
}

/* A file on standard output would be spoilt by any other text. */
static bool check_outputs(const run_options *options, program_runner *runner, aries_error *error)
{
    runner->text = stdout;
    for (int i = 0; i < OUTPUTS; i++) {
        const char *path = output_at(options, i).path;
        if (path && !check_output(options, i, error))
            return false;
        if (path && output_file_is_standard_output(path))
            runner->text = stderr;
    }
    return true;
}

static bool read_script(const char *path, input_script *script, aries_error *error)
{
    if (!path)
        return true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size, error))
        return false;
    bool parsed = input_script_parse(input_file_name(path), bytes, size, script, error);
    free(bytes);
    return parsed;
}

static bool open_program(const run_options *options, program_runner *runner, aries_error *error)
{
    runner->program = source_options_open(&options->source, options->program, error);
    return runner->program ? protect_inputs(options, runner->program, error) : false;
}

static bool load_machine(const run_options *options, program_runner *runner, aries_error *error)
{
    if (!runner->setup.root)
        runner->setup.root = aries_program_folder(runner->program);
    if (runner->setup.is_writable && !runner->setup.root)
        return fail_with(error, "--writable needs --root, since this program has no folder");
    runner->machine = machine_setup_create(&runner->setup, TIMING_DEFAULT, error);
    if (!runner->machine)
        return false;
    console_open(&runner->console, options->prints ? stderr : runner->text);
    message_put_lines(aries_program_warnings(runner->program));
    aries_set_writer(runner->machine, console_write, &runner->console);
    return aries_load(runner->machine, runner->program, error);
}

/* A fault of a core other than the first may not have stopped the run yet. */
static bool has_faulted(const aries_machine *machine)
{
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        if (machine->chip.cores[mpe].fault.cause != FAULT_NONE)
            return true;
    return machine->host.faulted;
}

/* Why the present state is no successor to the one that the run began with, or NULL. */
static const char *break_with_first_state(const program_runner *runner)
{
    if (aries_program_identity(runner->program) != runner->first_identity)
        return "went on with another program";
    return has_faulted(runner->machine) ? "faulted" : NULL;
}

bool session_save_state(const program_runner *runner, const char *path, aries_error *error)
{
    const char *reason = runner->first_state ? break_with_first_state(runner) : NULL;
    if (reason && output_file_replaces(path, runner->first_state)) {
        message_note("%s is left as it was, since the run that started from it %s; name another file for such a state",
                     path, reason);
        return true;
    }
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error cause;
    if (!aries_save_state(runner->machine, &bytes, &size, &cause))
        return fail_with(error, "%s: %s", path, cause.message);
    bool written = output_file_write(path, bytes, size, error);
    free(bytes);
    return written;
}

bool session_load_state(program_runner *runner, const char *path, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size, error))
        return false;
    aries_error cause;
    bool loaded = runner_restore(runner, bytes, size, &cause);
    free(bytes);
    return loaded || fail_with(error, "%s: %s", input_file_name(path), cause.message);
}

static bool resume(const run_options *options, program_runner *runner, aries_error *error)
{
    const char *path = options->load_state;
    if (!path)
        return true;
    if (!session_load_state(runner, path, error))
        return false;
    const aries_report *report = aries_get_report(runner->machine);
    runner->first_frame = runner->filmed_frames = report->frames;
    runner->first_cycle = report->cycles;
    runner->first_state = path;
    runner->first_identity = aries_program_identity(runner->program);
    if (aries_run_frame(runner->machine, 0) == ARIES_STOP_FAULT) /* whatever the limits are */
        runner->stop = RUN_FAULT;
    const char *conflict = machine_setup_conflict(&options->machine, &runner->setup, runner->machine);
    return !conflict ||
           fail_with(error, "%s: it was saved with another --%s, and brings its own", input_file_name(path), conflict);
}

/* A recording has to find the same flash when it is replayed. */
static bool open_flash(const run_options *options, program_runner *runner, aries_error *error)
{
    const char *path = options->flash;
    if (!path)
        return true;
    runner->flash = flash_file_open(path, options->is_second || options->record, runner->machine, error);
    return runner->flash != NULL;
}

static uint64_t limit_after(uint64_t start, uint64_t count)
{
    return count < ARIES_NO_LIMIT - start ? start + count : ARIES_NO_LIMIT;
}

static bool open_streams(const run_options *options, program_runner *runner, aries_error *error)
{
    if (options->wav)
        runner_listen(runner);
    return film_open(&runner->film, options->dump_frames, options->y4m, error) &&
           frame_log_open(&runner->log, options->frame_log, aries_get_report(runner->machine), error) &&
           wav_file_open(&runner->wav, options->wav, error);
}

bool session_open(const run_options *options, program_runner *runner, aries_error *error)
{
    *runner = (program_runner){.name = input_file_name(options->program), .source = options->source};
    uint64_t cycles = options->cycles.is_given ? options->cycles.value : ARIES_NO_LIMIT;
    uint64_t frames = options->frames.is_given ? options->frames.value : ARIES_NO_LIMIT;
    if (options->usual_frames && !options->frames.is_given && !options->cycles.is_given)
        frames = limit_after(options->from_frame, options->usual_frames);
    if (!check_usage(options, error) || !machine_setup_make(&options->machine, &runner->setup, error))
        return false;
    if (options->from_frame && options->from_frame >= frames)
        return fail_with(error, "--from-frame has to be less than --frames, which is where the run stops");
    if (!open_program(options, runner, error) || !check_outputs(options, runner, error) ||
        !read_script(options->input, &runner->script, error) || !load_machine(options, runner, error) ||
        !resume(options, runner, error) || !open_flash(options, runner, error))
        return false;
    runner->frame_limit = limit_after(runner->first_frame, frames);
    runner->cycle_limit = limit_after(runner->first_cycle, cycles);
    runner->pads.is_recording = options->record != NULL;
    runner_catch_signals(); /* from here on there may be temporary files to remove */
    return options->is_second ||
           (open_streams(options, runner, error) && (!options->has_timing_range || timing_range_start(runner, error)));
}

bool session_skip_ahead(const run_options *options, program_runner *runner, aries_error *error)
{
    while (aries_get_report(runner->machine)->frames - runner->first_frame < options->from_frame &&
           runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
    if (runner->stop == RUN_FAULT)
        message_note("%s: %s", runner->name, aries_fault_message(runner->machine));
    return runner->stop == RUN_GOING ||
           fail_with(error, "%s: it stopped (%s) before --from-frame", runner->name, runner_stop_names[runner->stop]);
}

/* One output that fails does not keep the others from being written. */
static void note_output(bool is_written, const aries_error *error, int *status)
{
    if (!is_written) {
        message_error(error);
        *status = STATUS_BAD_INPUT;
    }
}

void session_tell_fault(const program_runner *runner)
{
    message_note("%s: %s", runner->name, aries_fault_message(runner->machine));
    backtrace_print_fault(runner->machine, stderr);
}

int session_close(const run_options *options, program_runner *runner, int status)
{
    console_start_line(&runner->console);
    if (runner->stop == RUN_FAULT) {
        fflush(stdout);
        fputc('\n', stderr);
        session_tell_fault(runner);
    }
    status = outcome_close(runner, status);
    if (runner->console.write_error == EINTR) {
        clearerr(stdout); /* the user asked to stop, and was not waiting for the rest */
    } else if (runner->console.write_error) {
        message_note("standard output: %s", strerror(runner->console.write_error));
        status = STATUS_BAD_INPUT;
    }
    aries_error error;
    note_output(film_close(&runner->film, runner->first_frame, &error), &error, &status);
    note_output(frame_log_close(&runner->log, &error), &error, &status);
    note_output(wav_file_close(&runner->wav, &error), &error, &status);
    note_output(runner_is_behind(runner) || flash_file_finish(runner->flash, runner->machine, &error), &error, &status);
    note_output(!options->report || report_write_json(runner, options->report, &error), &error, &status);
    note_output(!options->screenshot || film_write_still(runner->machine, options->screenshot, &error), &error,
                &status);
    note_output(!options->record || write_recording(runner, options->record, &error), &error, &status);
    note_output(!options->save_state || session_save_state(runner, options->save_state, &error), &error, &status);
    return status;
}
