/* aries pixel: lists the writes that made one pixel, and draws how often each pixel was written. */
#include "emu/app/cli/run_words.h"
#include "emu/session/outcome.h"
#include "emu/session/session.h"
#include "emu/tools/pixel/outputs.h"

enum { USUAL_FRAMES = 120, MOST_POINT_BYTES = 64 };

static const command_option options[] = {
    {"channel", 0, "NAME", "main (the default) or overlay"},
    {"from-frame", 0, "N", "list every write from that frame on"},
    {"json", 0, "FILE", "write the list as JSON"},
    {"overdraw", 0, "FILE", "draw how often each pixel was written, as a PNG"},
    {0},
};

static void print_notes(void)
{
    puts("Without --frames or --cycles it stops after 120 frames. X and Y count from the top left corner of the\n"
         "buffer on screen, before it is scaled. With --overdraw, X,Y may be left out.");
}

static bool parse_point(const char *text, pixel_history *history)
{
    char numbers[2][MOST_POINT_BYTES];
    uint64_t values[2];
    int length = 0;
    history->has_point = sscanf(text, " %63[^, ] , %63s %n", numbers[0], numbers[1], &length) == 2 && !text[length] &&
                         number_parse(numbers[0], UINT32_MAX, &values[0]) &&
                         number_parse(numbers[1], UINT32_MAX, &values[1]);
    if (history->has_point) {
        history->x = (uint32_t)values[0];
        history->y = (uint32_t)values[1];
    }
    return history->has_point;
}

static bool read_question(const command_line *line, run_options *asked, pixel_history *history)
{
    static const char *const channels[] = {[VIDEO_MAIN] = "main", [VIDEO_OVERLAY] = "overlay"};
    int channel = VIDEO_MAIN;
    if (!run_words_read(line, asked) || !command_choice(line, "channel", channels, VIDEO_CHANNELS, &channel))
        return false;
    history->channel = (video_channel)channel;
    history->from_frame = (given_number){command_has(line, "from-frame"), asked->from_frame};
    history->wants_overdraw = command_has(line, "overdraw");
    if (line->operand_count == 2)
        return parse_point(line->operands[1], history) ||
               message_fail("a pixel is two numbers with a comma between, such as 160,120, not '%.40s'",
                            line->operands[1]);
    return history->wants_overdraw || message_fail("pixel needs a program and a pixel, such as: game.elf 160,120");
}

static int answer(const command_line *line, program_runner *runner, pixel_history *history)
{
    const char *json = command_value(line, "json");
    const char *overdraw = command_value(line, "overdraw");
    aries_error error;
    console_start_line(&runner->console);
    if (runner->stop == RUN_QUIT)
        return outcome_of_examined_run(runner, runner->first_cycle);
    if (!pixel_history_find(history, &error)) {
        message_note("%s: %s", runner->name, error.message);
        return runner_was_signalled() ? STATUS_FAILED : runner->stop == RUN_FAULT ? STATUS_FAULT : STATUS_BAD_INPUT;
    }
    if (history->has_point)
        pixel_print_history(history, runner->text);
    if (history->has_point && overdraw)
        fputc('\n', runner->text);
    if (overdraw)
        pixel_print_overdraw(history, runner->text);
    bool are_written = !json || pixel_write_json(history, json, &error) || message_error(&error);
    are_written &= !overdraw || pixel_write_overdraw(history, overdraw, &error) || message_error(&error);
    return are_written ? outcome_of_examined_run(runner, runner->first_cycle) : STATUS_BAD_INPUT;
}

static int pixel(const command_line *line)
{
    aries_error error;
    program_runner runner = {0};
    pixel_history history = {0};
    run_options asked = {.prints = true,
                         .usual_frames = USUAL_FRAMES,
                         .other_outputs = {{command_value(line, "json"), "json", CONTENT_JSON},
                                           {command_value(line, "overdraw"), "overdraw", CONTENT_PICTURE}}};
    int status = STATUS_BAD_INPUT;
    if (read_question(line, &asked, &history) &&
        ((session_open(&asked, &runner, &error) && pixel_history_open(&history, &runner, &error)) ||
         message_error(&error))) {
        runner_run_headless(&runner);
        status = session_close(&asked, &runner, answer(line, &runner, &history));
    }
    pixel_history_close(&history);
    runner_free(&runner);
    return status;
}

const command pixel_command = {
    .name = "pixel",
    .operands = "PROGRAM X,Y",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "List the writes that made a pixel, or draw the overdraw.",
    .options = options,
    .shared_options = run_shared_options,
    .print_notes = print_notes,
    .run = pixel,
};
