#include "emu/app/cli/run_words.h"

#include "emu/app/cli/source_words.h"
#include "emu/session/machine_setup.h"

const command_option run_shared_options[] = {
    {"headless", 0, NULL, "open no window, and run as fast as possible"},
    {"overscan", 0, NULL, "crop the window's picture as a television does"},
    {"watch", 0, NULL, "for run: start again whenever the program's files change"},
    {"frames", 0, "N", "stop after N frames (59.94 to a second; PAL has 50)"},
    {"cycles", 0, "N", "stop after N cycles of the 54 MHz bus clock"},
    {"bare", 0, NULL, "no BIOS: start one MPE, and stop when all halt"},
    {"mpe", 0, "N", "which MPE --bare starts (default: the file's, else 0)"},
    {"chip", 0, "NAME", "aries2 (the default) or aries3"},
    {"mhz", 0, "N", "start the MPEs at 54 (the default) or 108, an Aries 3"},
    {"pal", 0, NULL, "a PAL console: 576 lines, 50 frames to a second"},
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
    {"frame-log", 0, "FILE", "write each frame's cycles by core and bus, as CSV"},
    {"flash", 0, "FILE", "keep the settings and game saves there"},
    {"root", 0, "DIR", "the disc's NUON folder (default: the program's)"},
    {"writable", 0, NULL, "let the guest write files there"},
    {INCLUDE_DIR_OPTION},
    {DEFINE_OPTION},
    {"source-dir", 0, "DIR", "look under there too for a binary's source files"},
    {0},
};

static const char *const speed_names[] = {"54", "108"};

static const char *const engine_names[] = {
    [ARIES_ENGINE_FAST] = "fast",
    [ARIES_ENGINE_STEP] = "step",
    [ARIES_ENGINE_INTERPRET] = "interpret",
};

static bool read_number(const command_line *line, const char *name, uint64_t most, given_number *number)
{
    number->is_given = command_has(line, name);
    return command_number(line, name, most, &number->value);
}

static bool read_word(const command_line *line, const char *name, const char *const *words, int count,
                      given_number *number)
{
    int index = 0;
    bool is_known = command_choice(line, name, words, count, &index);
    *number = (given_number){command_has(line, name), (uint64_t)index};
    return is_known;
}

static bool read_machine(const command_line *line, machine_options *machine)
{
    *machine = (machine_options){
        .is_pal = command_has(line, "pal"),
        .is_bare = command_has(line, "bare"),
        .is_writable = command_has(line, "writable"),
        .timing = command_value(line, "timing"),
        .root = command_value(line, "root"),
    };
    return read_number(line, "mpe", ARIES_CORES - 1, &machine->mpe) &&
           read_word(line, "mhz", speed_names, 2, &machine->is_108_mhz) &&
           read_word(line, "chip", machine_chip_names, 2, &machine->is_aries_3) &&
           read_word(line, "engine", engine_names, sizeof engine_names / sizeof *engine_names, &machine->engine);
}

bool run_words_read(const command_line *line, run_options *options)
{
    for (const command_setting *setting = line->settings; setting < line->settings + line->setting_count; setting++)
        if (setting->value && !*setting->value)
            return message_fail("--%s needs a value, and is empty", setting->option->name);
    if (command_has(line, "watch") && !options->can_watch)
        message_note("--watch has no effect here: only 'aries run' starts a program again");
    options->program = line->operand_count > 0 ? line->operands[0] : RUN_DEFAULT_PROGRAM;
    options->has_timing_range = command_has(line, "timing-range");
    options->input = command_value(line, "input");
    options->load_state = command_value(line, "load-state");
    options->flash = command_value(line, "flash");
    options->report = command_value(line, "report");
    options->screenshot = command_value(line, "screenshot");
    options->record = command_value(line, "record");
    options->save_state = command_value(line, "save-state");
    options->y4m = command_value(line, "y4m");
    options->wav = command_value(line, "wav");
    options->dump_frames = command_value(line, "dump-frames");
    options->frame_log = command_value(line, "frame-log");
    return source_words_read(line, &options->source) &&
           command_number(line, "from-frame", INT64_MAX, &options->from_frame) &&
           read_number(line, "frames", ARIES_NO_LIMIT, &options->frames) &&
           read_number(line, "cycles", ARIES_NO_LIMIT, &options->cycles) && read_machine(line, &options->machine);
}
