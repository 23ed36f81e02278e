#include "emu/app/prompt/commands.h"

#include "emu/app/prompt/breakpoint_commands.h"
#include "emu/app/prompt/video_commands.h"
#include "emu/app/prompt/views.h"
#include "emu/io/nearest_name.h"
#include "emu/io/text_lines.h"
#include "emu/session/session.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/common/snapshot.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_SHOWN = 4096, PACKETS_SHOWN = 10, MOST_PIXELS_EACH_WAY = 2048, COMMAND_NAME_BYTES = 32 };

/* Moving */

enum { MOVE_STEP, MOVE_NEXT, MOVE_FINISH, MOVE_CONTINUE, MOVE_BACK, MOVE_CONTINUE_BACK };

static bool take_step(debugger *session, const char *rest, step_unit *unit, uint32_t *count)
{
    static const char *const units[] = {[UNIT_PACKETS] = "packet", [UNIT_CYCLES] = "cycle", [UNIT_FRAMES] = "frame"};
    if (*rest && !isalpha((unsigned char)*rest) && !take_number(session, &rest, 1, INT32_MAX, count))
        return false;
    for (step_unit each = 0; each < UNIT_TRAPS; each++)
        *unit = take_word(&rest, units[each]) ? each : *unit;
    return !*rest || FAIL("a step is in packets, cycles or frames, not '%.40s'", rest);
}

static bool move(debugger *session, const char *rest, int variant)
{
    bool takes_count = variant == MOVE_STEP || variant == MOVE_NEXT || variant == MOVE_BACK;
    step_unit unit = variant == MOVE_CONTINUE || variant == MOVE_CONTINUE_BACK ? UNIT_TRAPS : UNIT_PACKETS;
    uint32_t count = 1;
    size_t depth = session->traps.tracker.cores[session->mpe].flow.depth;
    if (!(takes_count ? take_step(session, rest, &unit, &count) : take_end(session, rest)))
        return false;
    if (variant >= MOVE_BACK) {
        if (!debugger_go_back(session, unit, count))
            return false;
        if (debugger_cycle(session) == session->moments[0]->cycle)
            fputs("The history starts here.\n", session->runner.text);
    } else if (session->runner.stop == RUN_GOING) {
        if (unit == UNIT_PACKETS && !mpe_is_running(debugger_core(session)))
            return FAIL("MPE %u is halted; choose another with 'mpe', or step by cycles", session->mpe);
        if (variant == MOVE_FINISH && depth < 2)
            return FAIL("no call of this function was seen");
        debugger_go_on(session, unit, count,
                       variant == MOVE_STEP || !depth ? FLOW_MOST_FRAMES : depth - (variant == MOVE_FINISH));
    }
    view_stop(session);
    for (size_t i = session->traps.count; i-- > 0;)
        if (session->traps.all[i].is_hit && session->traps.all[i].is_temporary)
            traps_remove(&session->traps, &session->traps.all[i]);
    traps_prepare(&session->traps);
    return true;
}

static bool run_until(debugger *session, const char *rest, int variant)
{
    (void)variant;
    trap_set *traps = &session->traps;
    if (!*rest)
        return FAIL("until needs an address");
    if (!trap_commands_set(session, rest, TRAP_BREAK_ONCE))
        return false;
    size_t number = traps->last_number;
    bool moved = move(session, "", MOVE_CONTINUE);
    if (traps->count && traps->all[traps->count - 1].number == number)
        traps_remove(traps, &traps->all[traps->count - 1]);
    return moved;
}

/* Looking */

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
    {"stack", view_stack},
    {"video", video_commands_info},
};

static bool show_info(debugger *session, const char *rest, int variant)
{
    rest = variant ? "stack" : rest;
    for (size_t i = 0; *rest && i < sizeof views / sizeof *views; i++) {
        if (strncasecmp(views[i].name, rest, strlen(rest)) == 0) {
            views[i].show(session);
            return true;
        }
    }
    return FAIL("info shows registers, vectors, pixels, pipeline, cache, dma, video, cores, breakpoints or stack");
}

static bool choose_core(debugger *session, const char *rest, int variant)
{
    (void)variant;
    uint32_t mpe = session->mpe;
    if (*rest && !(take_number(session, &rest, 0, ARIES_CORES - 1, &mpe) && take_end(session, rest)))
        return false;
    session->mpe = mpe;
    view_cores(session);
    return true;
}

static bool print(debugger *session, const char *rest, int variant)
{
    (void)variant;
    uint32_t value = 0;
    rest += *rest == '/' ? strcspn(rest, TEXT_SPACES) : 0; /* it gives every format anyway */
    if (!expression_value(debugger_map(session), session->mpe, rest, &value, &session->error))
        return false;
    fprintf(session->runner.text, "$%08x = %d = %.5f as 16.16 = %.5f as 2.30\n", value, (int32_t)value,
            (int32_t)value / 65536.0, (int32_t)value / 1073741824.0);
    return true;
}

static bool examine(debugger *session, const char *rest, int is_code)
{
    uint32_t count = is_code ? PACKETS_SHOWN : 4;
    uint32_t size = 4;
    bool in_decimal = false;
    if (*rest == '/') {
        size_t digits = strspn(++rest, "0123456789");
        unsigned long given = digits ? strtoul(rest, NULL, 10) : 1;
        if (!given || given > MOST_SHOWN)
            return FAIL("a count is from 1 to %d", MOST_SHOWN);
        count = (uint32_t)given;
        for (rest += digits; *rest && !strchr(TEXT_SPACES, *rest); rest++) {
            if (!strchr("bhwxdi", *rest))
                return FAIL("a format is a count, then b, h or w, and x, d or i");
            size = *rest == 'b' ? 1 : *rest == 'h' ? 2 : size;
            in_decimal |= *rest == 'd';
            is_code |= *rest == 'i';
        }
        rest = skip_spaces(rest);
    }
    uint32_t address = debugger_core(session)->execute.pc;
    if ((*rest || !is_code) && !expression_value(debugger_map(session), session->mpe, rest, &address, &session->error))
        return false;
    return is_code ? view_code(session, address & ~1U, count) : view_memory(session, address, count, size, in_decimal);
}

/* Changing */

static bool set(debugger *session, const char *rest, int variant)
{
    (void)variant;
    aries_machine *machine = session->runner.machine;
    if (!take_word(&rest, "var"))
        take_word(&rest, "variable");
    const char *equals = strchr(rest, '=');
    uint32_t value = 0;
    uint32_t address = 0;
    if (!equals)
        return FAIL("write: set REGISTER = VALUE, or set *ADDRESS = VALUE");
    if (!expression_value(debugger_map(session), session->mpe, equals + 1, &value, &session->error))
        return false;
    if (*rest++ == '*') {
        uint8_t bytes[4] = {(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
        if (!take_number(session, &rest, 0, UINT32_MAX, &address) || (rest != equals && !take_end(session, rest)))
            return false;
        if (!aries_poke(machine, (int)session->mpe, address, bytes, sizeof bytes))
            return FAIL("MPE %u has no RAM at $%08x", session->mpe, address);
    } else {
        char name[32];
        rest -= rest[-1] != '$';
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, TEXT_SPACES "="), rest);
        if (!aries_set_register(machine, (int)session->mpe, name, value))
            return FAIL("there is no register '%s'", name);
    }
    debugger_forget_past(session);
    return true;
}

/* Files */

static bool take_buffer(debugger *session, const char *rest, still_picture *raw)
{
    uint32_t numbers[4] = {[3] = 4}; /* the address, the width, the height and the pixel type */
    for (size_t i = 0; i < 4 && (i < 3 || *rest); i++) {
        rest += *rest == ',';
        if (!take_number(session, &rest, i % 3 ? 1 : 0,
                         i == 0   ? UINT32_MAX
                         : i == 3 ? 15
                                  : MOST_PIXELS_EACH_WAY,
                         &numbers[i]))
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
    {"break b", trap_commands_set, TRAP_BREAK, "break ADDR [mpe N] [if EXPR]",
     "stop before that packet, on any core or on one"},
    {"tbreak", trap_commands_set, TRAP_BREAK_ONCE, "tbreak ...", "the same, once"},
    {"watch", video_commands_watch, TRAP_WRITE, "watch ADDR [BYTES] [if EXPR]",
     "stop when a core, DMA or the BIOS writes there"},
    {"", NULL, 0, "watch pixel X,Y [overlay]", "or writes that pixel, in any of the channel's buffers"},
    {"rwatch", video_commands_watch, TRAP_READ, "rwatch ..., awatch ...", "the same for reads, or for both"},
    {"awatch", video_commands_watch, TRAP_ACCESS, NULL, NULL},
    {"delete d", trap_commands_change, TRAPS_DELETE, "delete [NUMBER...]", "remove those, or all"},
    {"disable", trap_commands_change, TRAPS_DISABLE, "disable ..., enable ...", "turn them off, or on again"},
    {"enable", trap_commands_change, TRAPS_ENABLE, NULL, NULL},
    {"condition", trap_commands_condition, 0, "condition NUMBER [EXPR]", "change or remove its condition"},
    {"ignore", trap_commands_ignore, 0, "ignore NUMBER COUNT", "pass over its next hits"},
    {"continue c run r", move, MOVE_CONTINUE, "continue", "run to the next stop; Ctrl-C breaks in"},
    {"step s stepi si", move, MOVE_STEP, "step [N] [packets|cycles|frames]", "go on by so much"},
    {"next n nexti ni", move, MOVE_NEXT, "next [N]", "go on by packets, over calls and interrupts"},
    {"finish fin", move, MOVE_FINISH, "finish", "run until this function returns"},
    {"until u advance", run_until, 0, "until ADDR", "run until a core comes to that packet"},
    {"reverse-step rs reverse-stepi rsi back", move, MOVE_BACK, "reverse-step [N] [packets|...]", "go back by so much"},
    {"reverse-continue rc", move, MOVE_CONTINUE_BACK, "reverse-continue",
     "go back to the last breakpoint or watchpoint"},
    {"mpe thread", choose_core, 0, "mpe N", "choose the core"},
    {"info i", show_info, 0, "info WHAT",
     "registers, vectors, pixels, pipeline, cache, dma, video, cores, breakpoints"},
    {"backtrace bt where", show_info, 1, "backtrace", "the calls that led here"},
    {"print p", print, 0, "print EXPR", "C's operators, symbols, registers, and *ADDR for a word"},
    {"x", examine, false, "x/16w ADDR", "memory, in b, h or w; d for decimal, i for packets"},
    {"disassemble disas", examine, true, "disassemble [ADDR]", "ten packets"},
    {"set", set, 0, "set REGISTER|*ADDR = EXPR", "change it; the history starts again from here"},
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
        if (length && begun_count < 2 && strncasecmp(first_names[i], word, length) == 0)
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
    *may_repeat = commands[index].act == move;
    return commands[index].act(session, skip_spaces(text + length), commands[index].variant);
}
