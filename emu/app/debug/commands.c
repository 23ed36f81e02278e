#include "emu/app/debug/commands.h"

#include "emu/app/debug/views.h"
#include "emu/app/nearest_name.h"
#include "emu/app/session.h"
#include "emu/app/text_lines.h"
#include "emu/chip/memory_map.h"
#include "emu/tools/expression.h"
#include "emu/tools/picture.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_SHOWN = 4096, PACKETS_SHOWN = 10, MOST_PIXELS_EACH_WAY = 2048 };

#define FAIL(...) machine_fail(&session->error, __VA_ARGS__)

/* `variant` tells apart the commands that share a function. */
typedef bool command_action(debugger *session, const char *rest, int variant);

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, TEXT_SPACES);
}

/* Moves past the word if the text starts with it, in the singular or the plural. */
static bool take_word(const char **rest, const char *word)
{
    if (strncasecmp(*rest, word, strlen(word)) != 0)
        return false;
    const char *end = *rest + strlen(word);
    end += tolower((unsigned char)*end) == 's';
    if (isalnum((unsigned char)*end) || *end == '_')
        return false;
    *rest = skip_spaces(end);
    return true;
}

static bool take_place(debugger *session, const char **rest, code_place *place)
{
    return expression_evaluate(debugger_map(session), session->mpe, rest, place, &session->error);
}

static bool take_number(debugger *session, const char **rest, uint32_t least, uint32_t most, uint32_t *value)
{
    code_place place = {0};
    if (!take_place(session, rest, &place))
        return false;
    *value = place.address;
    return (*value >= least && *value <= most) || FAIL("%d is not from %u to %u", (int32_t)*value, least, most);
}

static bool take_path(debugger *session, const char **rest, char path[PATH_MAX])
{
    bool is_quoted = **rest == '"';
    size_t length = strcspn(*rest + is_quoted, is_quoted ? "\"" : TEXT_SPACES);
    if (!length || length >= PATH_MAX)
        return FAIL("a file's name is %s", length ? "too long" : "missing");
    snprintf(path, PATH_MAX, "%.*s", (int)length, *rest + is_quoted);
    *rest += is_quoted + length;
    *rest = skip_spaces(*rest + (is_quoted && **rest));
    return true;
}

static bool is_end(debugger *session, const char *rest)
{
    return !*rest || FAIL("'%.40s' is left over", rest);
}

/* Traps */

static bool aim_watchpoint(debugger *session, const char **rest, debug_trap *trap)
{
    uint32_t address = trap->place.address;
    trap->size = 4;
    if (**rest == ',' || isdigit((unsigned char)**rest) || **rest == '$') {
        *rest += **rest == ',';
        if (!take_number(session, rest, 1, TRAP_MOST_BYTES, &trap->size))
            return false;
    }
    aries_chip *chip = &session->runner.machine->chip;
    trap->mpe = (int)session->mpe;
    trap->address = memory_is_local(address) ? dma_system_address(session->mpe, address) : address;
    return memory_local_ram(debugger_core(session), address, trap->size) ||
           memory_external(chip, address, trap->size) || FAIL("MPE %u has no RAM at $%08x", session->mpe, address);
}

static bool set_trap(debugger *session, const char *rest, int variant)
{
    debug_trap wanted = {
        .kind = variant < 0 ? TRAP_BREAK : (trap_kind)variant, .is_temporary = variant < 0, .mpe = TRAP_ANY_MPE};
    uint32_t number = 0;
    rest = *rest || wanted.kind != TRAP_BREAK ? rest + (*rest == '*') : "$pc";
    if (!take_place(session, &rest, &wanted.place) ||
        (wanted.kind != TRAP_BREAK && !aim_watchpoint(session, &rest, &wanted)))
        return false;
    if (wanted.kind == TRAP_BREAK && (take_word(&rest, "mpe") || take_word(&rest, "thread"))) {
        if (!take_number(session, &rest, 0, ARIES_CORES - 1, &number))
            return false;
        wanted.mpe = (int)number;
    }
    if (take_word(&rest, "if")) {
        if (snprintf(wanted.condition, sizeof wanted.condition, "%s", rest) >= (int)sizeof wanted.condition)
            return FAIL("a condition has at most %d characters", TRAP_CONDITION_BYTES - 1);
        /* What it points to may not be there yet, so only a condition without that can be tried now. */
        if (!strchr(rest, '*') &&
            !expression_value(debugger_map(session), session->mpe, rest, &number, &session->error))
            return false;
    } else if (!is_end(session, rest)) {
        return false;
    }
    debug_trap *trap = traps_add(&session->traps, wanted.kind);
    if (!trap)
        return FAIL("there can be only %d breakpoints and watchpoints", TRAPS_MOST);
    wanted.number = trap->number;
    *trap = wanted;
    fprintf(session->out, "%s %u at $%08x\n", trap->kind == TRAP_BREAK ? "Breakpoint" : "Watchpoint", trap->number,
            trap->place.address);
    return true;
}

static bool delete_traps(debugger *session, const char *rest, int variant)
{
    (void)variant;
    trap_set *traps = &session->traps;
    if (!*rest)
        traps->count = 0;
    for (uint32_t number = 0; *rest;) {
        if (!take_number(session, &rest, 1, UINT32_MAX, &number))
            return false;
        debug_trap *trap = traps->all;
        while (trap < traps->all + traps->count && trap->number != number)
            trap++;
        if (trap == traps->all + traps->count)
            return FAIL("there is no breakpoint or watchpoint %u", number);
        traps_remove(traps, trap);
    }
    return true;
}

/* Moving */

enum { MOVE_STEP, MOVE_NEXT, MOVE_FINISH, MOVE_CONTINUE, MOVE_BACK, MOVE_CONTINUE_BACK };

static bool take_step(debugger *session, const char *rest, step_unit *unit, uint32_t *count)
{
    static const char *const units[] = {[UNIT_PACKETS] = "packet", [UNIT_CYCLES] = "cycle", [UNIT_FRAMES] = "frame"};
    if (*rest && !isalpha((unsigned char)*rest) && !take_number(session, &rest, 1, UINT32_MAX, count))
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
    if (!(takes_count ? take_step(session, rest, &unit, &count) : is_end(session, rest)))
        return false;
    if (variant >= MOVE_BACK) {
        if (!debugger_go_back(session, unit, count))
            return false;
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

/* Looking */

static const struct {
    const char *name;
    void (*show)(debugger *session);
} views[] = {
    {"registers", view_registers}, {"vectors", view_vectors},   {"pixels", view_pixels}, {"pipeline", view_pipeline},
    {"cache", view_cache},         {"dma", view_dma},           {"cores", view_cores},   {"threads", view_cores},
    {"breakpoints", view_traps},   {"watchpoints", view_traps}, {"stack", view_stack},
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
    return FAIL("info shows registers, vectors, pixels, pipeline, cache, dma, cores, breakpoints or stack");
}

static bool choose_core(debugger *session, const char *rest, int variant)
{
    (void)variant;
    uint32_t mpe = session->mpe;
    if (*rest && !(take_number(session, &rest, 0, ARIES_CORES - 1, &mpe) && is_end(session, rest)))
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
    fprintf(session->out, "$%08x = %d = %.5f as 16.16 = %.5f as 2.30\n", value, (int32_t)value,
            (int32_t)value / 65536.0, (int32_t)value / 1073741824.0);
    return true;
}

static bool examine(debugger *session, const char *rest, int is_code)
{
    uint32_t count = is_code ? PACKETS_SHOWN : 4;
    uint32_t size = 4;
    bool in_decimal = false;
    if (*rest == '/') {
        char *letter = NULL;
        unsigned long given = strtoul(rest + 1, &letter, 10);
        count = given ? (uint32_t)dma_earlier(given, MOST_SHOWN) : 1;
        for (rest = letter; *rest && !strchr(TEXT_SPACES, *rest); rest++) {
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
        if (!take_number(session, &rest, 0, UINT32_MAX, &address) || (rest != equals && !is_end(session, rest)))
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
    return is_end(session, rest) && picture_read(session->runner.machine, (int)session->mpe, numbers[0],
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
    bool written = picture_encode(&picture, &bytes, &size) ? output_file_write(path, bytes, size)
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
    return take_path(session, &rest, path) && is_end(session, rest) && session_save_state(&session->runner, path);
}

static bool help_or_quit(debugger *session, const char *rest, int quits)
{
    (void)rest;
    session->has_quit = quits;
    if (!quits)
        commands_print_help(session->out);
    return true;
}

static const struct {
    const char *names; /* with spaces between */
    command_action *act;
    int variant;
    const char *usage, *help;
} commands[] = {
    {"break b", set_trap, TRAP_BREAK, "break ADDR [mpe N] [if EXPR]", "stop before that packet, on any core or on one"},
    {"tbreak", set_trap, -1, "tbreak ...", "the same, once"},
    {"watch", set_trap, TRAP_WRITE, "watch ADDR [BYTES] [if EXPR]", "stop when a core, DMA or the BIOS writes there"},
    {"rwatch", set_trap, TRAP_READ, "rwatch ..., awatch ...", "the same for reads, or for both"},
    {"awatch", set_trap, TRAP_ACCESS, NULL, NULL},
    {"delete d", delete_traps, 0, "delete [NUMBER...]", "remove those, or all"},
    {"continue c run r", move, MOVE_CONTINUE, "continue", "run to the next stop; Ctrl-C breaks in"},
    {"step s stepi si", move, MOVE_STEP, "step [N] [packets|cycles|frames]", "go on by so much"},
    {"next n nexti ni", move, MOVE_NEXT, "next [N]", "go on by packets, over calls and interrupts"},
    {"finish fin", move, MOVE_FINISH, "finish", "run until this function returns"},
    {"reverse-step rs reverse-stepi rsi back", move, MOVE_BACK, "reverse-step [N] [packets|...]", "go back by so much"},
    {"reverse-continue rc", move, MOVE_CONTINUE_BACK, "reverse-continue",
     "go back to the last breakpoint or watchpoint"},
    {"mpe thread", choose_core, 0, "mpe N", "choose the core"},
    {"info i", show_info, 0, "info WHAT", "registers, vectors, pixels, pipeline, cache, dma, cores, breakpoints"},
    {"backtrace bt where", show_info, 1, "backtrace", "the calls that led here"},
    {"print p", print, 0, "print EXPR", "C's operators, symbols, registers, and *ADDR for a long"},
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
    char word[32];
    length = strcspn(text, TEXT_SPACES "/");
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    char nearest_names[COMMAND_COUNT][sizeof word];
    nearest_name nearest = {.word = word};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        for (const char *name = commands[i].names; *name; name = skip_spaces(name + strcspn(name, " "))) {
            if (strcspn(name, " ") != length || strncasecmp(name, word, length) != 0)
                continue;
            *may_repeat = commands[i].act == move;
            return commands[i].act(session, skip_spaces(text + length), commands[i].variant);
        }
        snprintf(nearest_names[i], sizeof word, "%.*s", (int)strcspn(commands[i].names, " "), commands[i].names);
        if (commands[i].act)
            nearest_name_offer(&nearest, nearest_names[i]);
    }
    return FAIL("unknown command '%s'; did you mean '%s'? 'help' lists them", word, nearest.name);
}
