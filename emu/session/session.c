#include "emu/session/session.h"

#include "emu/io/input_file.h"
#include "emu/io/output_file.h"
#include "emu/machine/inspect.h"
#include "emu/session/outcome.h"
#include "emu/session/protect.h"
#include "emu/session/report.h"
#include "emu/session/timing_range.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const command_option session_options[] = {
    {"headless", 0, NULL, "open no window, and run as fast as possible"},
    {"overscan", 0, NULL, "crop the window's picture as a television does"},
    {"frames", 0, "N", "stop after N frames (59.94 to a second; PAL has 50)"},
    {"cycles", 0, "N", "stop after N cycles of the 54 MHz bus clock"},
    {"bare", 0, NULL, "no BIOS: start one MPE, and stop when all halt"},
    {"mpe", 0, "N", "which MPE --bare starts (default: the file's, else 0)"},
    {"chip", 0, "NAME", "aries2 (the default) or aries3"},
    {"mhz", 0, "N", "start the MPEs at 54 (the default) or 108, an Aries 3"},
    {"pal", 0, NULL, "a PAL player: 576 lines, 50 frames to a second"},
    {"engine", 0, "NAME", "fast (the default), interpret or step: same results"},
    {"timing", 0, "FILE", "set the assumed timing, which 'aries timing' lists"},
    {"input", 0, "FILE", "play an input script, of lines like: 120 start"},
    {"record", 0, "FILE", "write what the pads did, as an input script"},
    {"load-state", 0, "FILE", "resume from a saved state"},
    {"save-state", 0, "FILE", "save the state at the stop"},
    {"report", 0, "FILE", "write the counters and hashes at the stop, as JSON"},
    {"screenshot", 0, "FILE", "write the display at the stop, as a PNG"},
    {"wav", 0, "FILE", "write the sound, as 16-bit stereo"},
    {"dump-frames", 0, "DIR", "write every frame there, as NNNNNN.png"},
    {"y4m", 0, "FILE", "write every frame as a video stream, for ffmpeg"},
    {"flash", 0, "FILE", "keep the settings and game saves there"},
    {"root", 0, "DIR", "the disc's NUON folder (default: the program's)"},
    {"writable", 0, NULL, "let the guest write files there"},
    {0},
};

static bool write_recording(const program_runner *runner, const char *path)
{
    output_stream output;
    if (!output_stream_open(&output, path))
        return false;
    const aries_report *report = aries_get_report(runner->machine);
    bool is_mid_frame = report->cycles != runner->whole_frame_cycles;
    bool goes_by_cycles = is_mid_frame && (runner->stop == RUN_CYCLES || runner->stop == RUN_QUIT);
    fprintf(output.file, "# To replay all of it, run with --%s %" PRIu64 "%s\n", goes_by_cycles ? "cycles" : "frames",
            goes_by_cycles ? report->cycles - runner->first_cycle : report->frames - runner->first_frame + is_mid_frame,
            runner->first_cycle ? " from the same saved state" : "");
    input_script_print(&runner->pads.recording, output.file);
    return output_stream_close(&output);
}

static const struct {
    const char *option;
    bool (*write)(const program_runner *runner, const char *path); /* at the stop, or NULL */
} outputs[] = {
    {"report", report_write_json},
    {"screenshot", report_write_screenshot},
    {"record", write_recording},
    {"save-state", session_save_state},
    {"y4m", NULL},
    {"wav", NULL},
    {"flash", NULL},
};

/* What any command's option of that name writes. One that is not here is checked when its file is complete. */
static content_kind kind_written_by(const char *option)
{
    static const struct {
        const char *option;
        content_kind kind;
    } kinds[] = {
        {"report", CONTENT_JSON},
        {"json", CONTENT_JSON},
        {"trace", CONTENT_JSON},
        {"html", CONTENT_PAGE},
        {"callgrind", CONTENT_CALL_GRAPH},
        {"screenshot", CONTENT_PICTURE},
        {"y4m", CONTENT_FILM},
        {"wav", CONTENT_SOUND},
        {"save-state", CONTENT_STATE},
        {"record", CONTENT_INPUT_SCRIPT},
        {"flash", CONTENT_FLASH},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(option, kinds[i].option) == 0)
            return kinds[i].kind;
    return CONTENT_UNDECLARED;
}

static const struct {
    const char *option, *noun;
} inputs[] = {
    {"input", "input script"},        {"timing", "timing file"},       {"load-state", "saved state"},
    {"controls", "file of controls"}, {"script", "debugger's script"}, {"suppress", "file of suppressions"},
};

enum { OUTPUT_COUNT = sizeof outputs / sizeof outputs[0], INPUT_COUNT = sizeof inputs / sizeof inputs[0] };

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool check_usage(const command_line *line, const char *program)
{
    for (int i = 0; i < line->setting_count; i++) {
        const command_setting *setting = &line->settings[i];
        if (setting->value && !*setting->value)
            return message_fail("--%s needs a value, and is empty", setting->option->name);
    }
    const char *reader = is_standard_input(program) ? "program" : NULL;
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (!is_standard_input(command_value(line, inputs[i].option)))
            continue;
        if (reader)
            return message_fail("the %s and the %s cannot both come from standard input", reader, inputs[i].noun);
        reader = inputs[i].noun;
    }
    if (is_standard_input(command_value(line, "flash")))
        return message_fail("--flash needs a file, which it reads and writes");
    if (command_has(line, "load-state") && command_has(line, "timing-range"))
        return message_fail("--timing-range cannot start from a saved state, which has its own timing");
    return true;
}

/* The shared ones, and then the command's own. NULL past the last. */
static const char *output_option(const session_plan *plan, int index)
{
    if (index < OUTPUT_COUNT)
        return outputs[index].option;
    return plan->outputs ? plan->outputs[index - OUTPUT_COUNT] : NULL;
}

/* A saved state is left out, since a later one may take its place. */
static bool protect_inputs(const command_line *line, const aries_program *program)
{
    for (int i = 0; i < line->operand_count; i++)
        if (!output_file_protect(line->operands[i], "program"))
            return false;
    for (int i = 0; i < INPUT_COUNT; i++) {
        const char *path = command_value(line, inputs[i].option);
        if (path && strcmp(inputs[i].option, "load-state") != 0 && !output_file_protect(path, inputs[i].noun))
            return false;
    }
    return protect_program(program);
}

static bool check_output(const command_line *line, const session_plan *plan, int index, const char *path)
{
    const char *option = output_option(plan, index);
    bool is_standard = output_file_is_standard_output(path);
    const char *state = command_value(line, "load-state");
    if (state && strcmp(option, "save-state") != 0 && output_file_replaces(path, state))
        return message_fail("%s: --%s would overwrite the saved state", path, option);
    content_kind kind = kind_written_by(option);
    if (content_kind_is_binary(kind) && is_standard && isatty(STDOUT_FILENO))
        return message_fail("--%s will not be written to a terminal; name a file", option);
    for (int i = 0; i < index; i++) {
        const char *other = command_value(line, output_option(plan, i));
        if (other && ((is_standard && output_file_is_standard_output(other)) ||
                      (!is_standard && output_file_replaces(path, other) && !is_standard_input(other))))
            return message_fail("%s: --%s and --%s need a file each", path, output_option(plan, i), option);
    }
    return output_file_check_as(path, kind);
}

/* A file on standard output would be spoilt by any other text. */
static bool check_outputs(const command_line *line, const session_plan *plan, program_runner *runner)
{
    runner->text = stdout;
    for (int i = 0; output_option(plan, i); i++) {
        const char *path = command_value(line, output_option(plan, i));
        if (path && !check_output(line, plan, i, path))
            return false;
        if (path && output_file_is_standard_output(path))
            runner->text = stderr;
    }
    return true;
}

static bool read_script(const command_line *line, input_script *script)
{
    const char *path = command_value(line, "input");
    if (!path)
        return true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size))
        return false;
    aries_error error;
    bool parsed = input_script_parse(input_file_name(path), bytes, size, script, &error);
    free(bytes);
    return parsed || message_fail("%s", error.message);
}

static bool open_program(const command_line *line, const char *program, program_runner *runner)
{
    aries_error error;
    runner->program = aries_program_open(program, &error);
    return runner->program ? protect_inputs(line, runner->program) : message_fail("%s", error.message);
}

static bool load_machine(const session_plan *plan, program_runner *runner)
{
    aries_error error;
    if (!runner->setup.root)
        runner->setup.root = aries_program_folder(runner->program);
    if (runner->setup.is_writable && !runner->setup.root)
        return message_fail("--writable needs --root, since this program has no folder");
    runner->machine = machine_setup_create(&runner->setup, plan->end ? *plan->end : TIMING_DEFAULT);
    if (!runner->machine)
        return false;
    console_open(&runner->console, plan->prints ? stderr : runner->text);
    if (!plan->end) {
        message_put_lines(aries_program_warnings(runner->program));
        aries_set_writer(runner->machine, console_write, &runner->console);
    }
    return aries_load(runner->machine, runner->program, &error) || message_fail("%s", error.message);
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

bool session_save_state(const program_runner *runner, const char *path)
{
    const char *reason = runner->first_state ? break_with_first_state(runner) : NULL;
    if (reason && output_file_replaces(path, runner->first_state)) {
        message_note("%s is left as it was, since the run that started from it %s; name another file for such a state",
                     path, reason);
        return true;
    }
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    if (!aries_save_state(runner->machine, &bytes, &size, &error))
        return message_fail("%s: %s", path, error.message);
    bool written = output_file_write(path, bytes, size);
    free(bytes);
    return written;
}

bool session_load_state(program_runner *runner, const char *path)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size))
        return false;
    aries_error error;
    bool loaded = runner_restore(runner, bytes, size, &error);
    free(bytes);
    return loaded || message_fail("%s: %s", input_file_name(path), error.message);
}

static bool resume(const command_line *line, program_runner *runner)
{
    const char *path = command_value(line, "load-state");
    if (!path)
        return true;
    if (!session_load_state(runner, path))
        return false;
    const aries_report *report = aries_get_report(runner->machine);
    runner->first_frame = runner->filmed_frames = report->frames;
    runner->first_cycle = report->cycles;
    runner->first_state = path;
    runner->first_identity = aries_program_identity(runner->program);
    if (aries_run_frame(runner->machine, 0) == ARIES_STOP_FAULT) /* whatever the limits are */
        runner->stop = RUN_FAULT;
    const char *conflict = machine_setup_conflict(line, &runner->setup, runner->machine);
    return !conflict ||
           message_fail("%s: it was saved with another --%s, and brings its own", input_file_name(path), conflict);
}

/* A recording has to find the same flash when it is replayed. */
static bool open_flash(const command_line *line, const session_plan *plan, program_runner *runner)
{
    const char *path = command_value(line, "flash");
    if (!path)
        return true;
    runner->flash = flash_file_open(path, plan->is_second || command_has(line, "record"), runner->machine);
    return runner->flash != NULL;
}

static uint64_t limit_after(uint64_t start, uint64_t count)
{
    return count < ARIES_NO_LIMIT - start ? start + count : ARIES_NO_LIMIT;
}

static bool open_streams(const command_line *line, program_runner *runner)
{
    if (command_has(line, "wav"))
        runner_listen(runner);
    return film_open(&runner->film, command_value(line, "dump-frames"), command_value(line, "y4m")) &&
           wav_file_open(&runner->wav, command_value(line, "wav"));
}

bool session_open(const command_line *line, const session_plan *plan, program_runner *runner)
{
    const char *program = plan->program;
    if (!program)
        program = line->operand_count > 0 ? line->operands[0] : SESSION_DEFAULT_PROGRAM;
    *runner = (program_runner){.name = input_file_name(program)};
    uint64_t frames = plan->usual_frames && !command_has(line, "cycles") ? plan->usual_frames : ARIES_NO_LIMIT;
    uint64_t cycles = ARIES_NO_LIMIT;
    uint64_t skipped = 0;
    if (!check_usage(line, program) || !command_number(line, "from-frame", INT64_MAX, &skipped))
        return false;
    frames = limit_after(skipped, frames);
    if (!command_number(line, "frames", ARIES_NO_LIMIT, &frames) ||
        !command_number(line, "cycles", ARIES_NO_LIMIT, &cycles) || !machine_setup_read(line, &runner->setup))
        return false;
    if (skipped && skipped >= frames)
        return message_fail("--from-frame has to be less than --frames, which is where the run stops");
    runner->setup.root = command_value(line, "root");
    if (!open_program(line, program, runner) || !check_outputs(line, plan, runner) ||
        !read_script(line, &runner->script) || !load_machine(plan, runner) || !resume(line, runner) ||
        !open_flash(line, plan, runner))
        return false;
    runner->frame_limit = limit_after(runner->first_frame, frames);
    runner->cycle_limit = limit_after(runner->first_cycle, cycles);
    runner->pads.is_recording = command_has(line, "record");
    runner_catch_signals(); /* from here on there may be temporary files to remove */
    return plan->is_second ||
           (open_streams(line, runner) && (!command_has(line, "timing-range") || timing_range_start(runner)));
}

bool session_skip_ahead(const command_line *line, program_runner *runner)
{
    uint64_t frames = 0;
    command_number(line, "from-frame", INT64_MAX, &frames);
    while (aries_get_report(runner->machine)->frames - runner->first_frame < frames && runner_is_going(runner))
        runner_run_frame(runner, (pad_state){0});
    if (runner->stop == RUN_FAULT)
        message_note("%s: %s", runner->name, aries_fault_message(runner->machine));
    return runner->stop == RUN_GOING ||
           message_fail("%s: it stopped (%s) before --from-frame", runner->name, runner_stop_names[runner->stop]);
}

int session_close(const command_line *line, program_runner *runner, int status)
{
    console_start_line(&runner->console);
    if (runner->stop == RUN_FAULT) {
        fflush(stdout);
        fputc('\n', stderr);
        message_note("%s: %s", runner->name, aries_fault_message(runner->machine));
    }
    status = outcome_close(runner, status);
    if (runner->console.write_error == EINTR) {
        clearerr(stdout); /* the user asked to stop, and was not waiting for the rest */
    } else if (runner->console.write_error) {
        message_note("standard output: %s", strerror(runner->console.write_error));
        status = STATUS_BAD_INPUT;
    }
    if (!film_close(&runner->film, runner->first_frame))
        status = STATUS_BAD_INPUT;
    if (!wav_file_close(&runner->wav))
        status = STATUS_BAD_INPUT;
    if (!runner_is_behind(runner) && !flash_file_finish(runner->flash, runner->machine))
        status = STATUS_BAD_INPUT;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = command_value(line, outputs[i].option);
        if (path && outputs[i].write && !outputs[i].write(runner, path))
            status = STATUS_BAD_INPUT;
    }
    return status;
}
