#include "emu/app/prompt/commands.h"

#include "emu/app/prompt/breakpoint_commands.h"
#include "emu/app/prompt/move_commands.h"
#include "emu/app/prompt/source_commands.h"
#include "emu/app/prompt/value_commands.h"
#include "emu/app/prompt/video_commands.h"
#include "emu/app/prompt/views.h"
#include "emu/io/nearest_name.h"
#include "emu/io/text_lines.h"
#include "emu/session/session.h"
#include "emu/tools/common/snapshot.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_PIXELS_EACH_WAY = 2048, COMMAND_NAME_BYTES = 32 };

/* Looking */

static void show_stack(debugger *session)
{
    source_commands_backtrace(session, "", 0);
}

static const struct {
    const char *name;
    void (*show)(debugger *session);
} views[] = {
    {"registers", view_registers},
    {"all-registers", view_registers},
    {"vectors", view_vectors},
    {"pixels", view_pixels},
    {"pipeline", view_pipeline},
    {"cache", view_cache},
    {"dma", view_dma},
    {"cores", view_cores},
    {"threads", view_cores},
    {"breakpoints", view_traps},
    {"watchpoints", view_traps},
    {"stack", show_stack},
    {"locals", source_commands_locals},
    {"args", source_commands_arguments},
    {"sources", source_commands_sources},
    {"video", video_commands_info},
};

static bool show_info(debugger *session, const char *rest, int variant)
{
    (void)variant;
    for (size_t i = 0; *rest && i < sizeof views / sizeof *views; i++) {
        if (strncasecmp(views[i].name, rest, strlen(rest)) == 0) {
            views[i].show(session);
            return true;
        }
    }
    return FAIL(
        "info shows registers, vectors, pixels, pipeline, cache, dma, video, cores, breakpoints, stack, locals, args "
        "or sources");
}

static bool choose_core(debugger *session, const char *rest, int variant)
{
    (void)variant;
    uint32_t mpe = session->mpe;
    if (*rest && !(take_number(session, &rest, 0, ARIES_CORES - 1, &mpe) && take_end(session, rest)))
        return false;
    session->level = mpe == session->mpe ? session->level : 0;
    session->listed_line = 0;
    session->mpe = mpe;
    view_cores(session);
    return true;
}

/* Files */

static bool take_buffer(debugger *session, const char *rest, still_picture *raw)
{
    code_place place;
    if (!take_place(session, &rest, &place))
        return false;
    uint32_t numbers[4] = {place.address, [3] = 4}; /* then the width, the height and the pixel type */
    for (size_t i = 1; i < 4 && (i < 3 || *rest); i++) {
        rest += *rest == ',';
        if (!take_number(session, &rest, i < 3, i < 3 ? MOST_PIXELS_EACH_WAY : 15, &numbers[i]))
            return false;
    }
    return take_end(session, rest) && picture_read(session->runner.machine, (int)session->mpe, numbers[0],
                                                   (int)numbers[1], (int)numbers[2], numbers[3], raw, &session->error);
}

static bool dump(debugger *session, const char *rest, int variant)
{
    (void)variant;
    char path[PATH_MAX];
    still_picture raw = {0};
    if (!take_path(session, &rest, path))
        return false;
    bool is_display = !*rest || strcasecmp(rest, "display") == 0;
    if (strcasecmp(rest, "main") == 0 || strcasecmp(rest, "overlay") == 0)
        raw = picture_take(session->runner.machine,
                           tolower((unsigned char)*rest) == 'm' ? PICTURE_MAIN : PICTURE_OVERLAY);
    else if (!is_display && !take_buffer(session, rest, &raw))
        return false;
    still_picture picture = is_display ? picture_take(session->runner.machine, PICTURE_DISPLAY) : picture_in_rgb(&raw);
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool written = picture_encode(&picture, &bytes, &size) ? output_file_write(path, bytes, size, &session->error)
                                                           : FAIL("that channel shows nothing");
    free(bytes);
    picture_free(&raw);
    picture_free(&picture);
    return written;
}

static bool save(debugger *session, const char *rest, int variant)
{
    (void)variant;
    char path[PATH_MAX];
    return take_path(session, &rest, path) && take_end(session, rest) &&
           session_save_state(&session->runner, path, &session->error);
}

static bool help_or_quit(debugger *session, const char *rest, int quits)
{
    (void)rest;
    session->has_quit = quits;
    if (!quits)
        commands_print_help(session->runner.text);
    return true;
}

static const struct {
    const char *names; /* with spaces between */
    command_action *act;
    int variant;
    const char *usage, *help;
} commands[] = {
    {"break b", trap_commands_set, TRAP_BREAK, "break PLACE [mpe N] [if EXPR]",
     "stop at FILE:LINE, a function or an address, on any core or on one"},
    {"tbreak", trap_commands_set, TRAP_BREAK_ONCE, "tbreak ...", "the same, once"},
    {"watch w", video_commands_watch, TRAP_WRITE, "watch EXPR|ADDR [BYTES] [if EXPR]",
     "stop when a core, DMA or the BIOS writes there"},
    {"", NULL, 0, "watch pixel X,Y [overlay]", "or writes that pixel, in any of the channel's buffers"},
    {"rwatch", video_commands_watch, TRAP_READ, "rwatch ..., awatch ...", "the same for reads, or for both"},
    {"awatch", video_commands_watch, TRAP_ACCESS, NULL, NULL},
    {"delete d", trap_commands_change, TRAPS_DELETE, "delete [NUMBER...]", "remove those, or all"},
    {"disable", trap_commands_change, TRAPS_DISABLE, "disable ..., enable ...", "turn them off, or on again"},
    {"enable", trap_commands_change, TRAPS_ENABLE, NULL, NULL},
    {"condition", trap_commands_condition, 0, "condition NUMBER [EXPR]", "change or remove its condition"},
    {"ignore", trap_commands_ignore, 0, "ignore NUMBER COUNT", "pass over its next hits"},
    {"continue c run r", move_commands_move, MOVE_CONTINUE, "continue", "run to the next stop; Ctrl-C breaks in"},
    {"step s", move_commands_move, MOVE_STEP, "step [N] [UNIT]", "go on by so many lines, packets, cycles or frames"},
    {"next n", move_commands_move, MOVE_NEXT, "next [N] [lines|packets]", "the same, over calls and interrupts"},
    {"stepi si", move_commands_move, MOVE_STEP | MOVE_BY_PACKETS, "stepi [N], nexti [N]", "the same two, by packets"},
    {"nexti ni", move_commands_move, MOVE_NEXT | MOVE_BY_PACKETS, NULL, NULL},
    {"finish fin f", move_commands_move, MOVE_FINISH, "finish", "run until the chosen frame's function returns"},
    {"until u advance", move_commands_until, 0, "until PLACE", "run until a core comes there"},
    {"reverse-step rs back", move_commands_move, MOVE_BACK | MOVE_STEP, "reverse-step [N] [UNIT]",
     "go back by so much"},
    {"reverse-next rn", move_commands_move, MOVE_BACK | MOVE_NEXT, "reverse-next [N] [lines|packets]",
     "the same, over calls and interrupts"},
    {"reverse-stepi rsi", move_commands_move, MOVE_BACK | MOVE_STEP | MOVE_BY_PACKETS, "reverse-stepi, reverse-nexti",
     "the same two, by packets"},
    {"reverse-nexti rni", move_commands_move, MOVE_BACK | MOVE_NEXT | MOVE_BY_PACKETS, NULL, NULL},
    {"reverse-finish", move_commands_move, MOVE_BACK | MOVE_FINISH, "reverse-finish",
     "go back to this function's call"},
    {"reverse-continue rc", move_commands_move, MOVE_BACK | MOVE_CONTINUE, "reverse-continue",
     "go back to the last breakpoint or watchpoint"},
    {"mode", move_commands_mode, 0, "mode [lines|packets]", "what a step without a unit goes by"},
    {"mpe m thread", choose_core, 0, "mpe N", "choose the core"},
    {"frame", source_commands_frame, FRAME_CHOOSE, "frame [N], up [N], down [N]", "choose a frame of its stack"},
    {"up", source_commands_frame, FRAME_UP, NULL, NULL},
    {"down", source_commands_frame, FRAME_DOWN, NULL, NULL},
    {"list l", source_commands_list, 0, "list [PLACE][,LAST]", "ten lines of source, or the next ten"},
    {"info i", show_info, 0, "info WHAT",
     "registers, vectors, pixels, pipeline, cache, dma, video, cores, breakpoints"},
    {"", NULL, 0, "info locals|args|sources", "the frame's variables, or where the source files were found"},
    {"backtrace bt where", source_commands_backtrace, 0, "backtrace [full] [N]", "the calls that led here"},
    {"print p", value_commands_print, 0, "print[/x] EXPR", "C's expressions, symbols, registers, and *ADDR for a word"},
    {"ptype", value_commands_type, true, "ptype EXPR|TYPE, whatis ...", "its type, with the members or without"},
    {"whatis", value_commands_type, false, NULL, NULL},
    {"x", value_commands_examine, false, "x/16w ADDR", "memory, in b, h or w; d for decimal, i for packets"},
    {"disassemble disas", value_commands_examine, true, "disassemble [ADDR]", "ten packets"},
    {"set", value_commands_set, 0, "set VARIABLE|REGISTER|*ADDR = EXPR",
     "change it; the history starts again from here"},
    {"dump", dump, 0, "dump FILE [main|overlay]", "save the display, or a channel's buffer, as a PNG"},
    {"", NULL, 0, "dump FILE ADDR WIDTH HEIGHT [TYPE]", "any buffer; TYPE is a DMA pixel type, 4 unless given"},
    {"save-state", save, 0, "save-state FILE", "for --load-state"},
    {"help h", help_or_quit, false, "help", "this list"},
    {"quit q exit", help_or_quit, true, "quit", "write the files that the options name, and leave"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

void commands_print_help(FILE *out)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (commands[i].usage)
            fprintf(out, "  %-35s %s\n", commands[i].usage, commands[i].help);
}

/* By a whole name, or else by the start of only one command's. COMMAND_COUNT, with the error, if there is none. */
static size_t find_command(debugger *session, const char *word)
{
    char first_names[COMMAND_COUNT][COMMAND_NAME_BYTES];
    nearest_name nearest = {.word = word};
    size_t length = strlen(word);
    size_t begun[2] = {0};
    size_t begun_count = 0;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const char *names = commands[i].names;
        snprintf(first_names[i], COMMAND_NAME_BYTES, "%.*s", (int)strcspn(names, " "), names);
        for (const char *name = names; *name; name = skip_spaces(name + strcspn(name, " ")))
            if (strcspn(name, " ") == length && strncasecmp(name, word, length) == 0)
                return i;
        bool is_variant =
            begun_count && strncmp(first_names[i], first_names[begun[0]], strlen(first_names[begun[0]])) == 0;
        if (length && begun_count < 2 && !is_variant && strncasecmp(first_names[i], word, length) == 0)
            begun[begun_count++] = i;
        if (commands[i].act)
            nearest_name_offer(&nearest, first_names[i]);
    }
    if (begun_count == 1)
        return begun[0];
    if (begun_count)
        FAIL("'%s' could be '%s' or '%s'", word, first_names[begun[0]], first_names[begun[1]]);
    else
        FAIL("unknown command '%s'; did you mean '%s'? 'help' lists them", word, nearest.name);
    return COMMAND_COUNT;
}

bool commands_run(debugger *session, const char *line, bool *may_repeat)
{
    char text[TRAP_CONDITION_BYTES + PATH_MAX];
    size_t length = strlen(line = skip_spaces(line));
    while (length && strchr(TEXT_SPACES, line[length - 1]))
        length--;
    session->error.message[0] = '\0';
    if (length >= sizeof text)
        return FAIL("a command has at most %zu characters", sizeof text - 1);
    if (!length || *line == '#')
        return true;
    snprintf(text, sizeof text, "%.*s", (int)length, line);
    char word[COMMAND_NAME_BYTES];
    length = strcspn(text, TEXT_SPACES "/");
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    size_t index = find_command(session, word);
    if (index == COMMAND_COUNT)
        return false;
    *may_repeat = commands[index].act == move_commands_move;
    return commands[index].act(session, skip_spaces(text + length), commands[index].variant);
}
