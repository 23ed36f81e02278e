#include "emu/app/prompt/breakpoint_commands.h"

#include "emu/app/prompt/views.h"
#include "emu/io/text_lines.h"
#include "emu/tools/common/c_words.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/debug/locations.h"

#include <ctype.h>
#include <stdlib.h>

static bool starts_with_size(const char *rest)
{
    return *rest == ',' || isdigit((unsigned char)*rest) || *rest == '$';
}

/* A C expression that is somewhere is watched there. Anything else is an address, with or without GDB's star. */
static bool aim_watchpoint(debugger *session, const char **rest, debug_trap *trap)
{
    const stack_frame *frame = debugger_frame(session);
    const char *after = *rest;
    c_value value;
    bool is_typed = expression_read(frame, EXPRESSION_VALUE, &after, &value, &session->error) && value.type &&
                    value.home != VALUE_NUMBER;
    if (is_typed && !starts_with_size(after)) {
        char text[TRAP_CONDITION_BYTES];
        snprintf(text, sizeof text, "%.*s", (int)(after - *rest), *rest);
        *rest = after;
        return location_aim_at_value(debugger_stack(session, session->mpe), frame, &value,
                                     text_lines_trim(text, TEXT_SPACES), trap, &session->error);
    }
    code_place place;
    uint32_t size = 4;
    if (is_typed && value.home == VALUE_IN_MEMORY) {
        place = code_map_place(frame->map, frame->mpe, value.address);
        place.address = value.address;
        *rest = after;
    } else {
        *rest += **rest == '*';
        if (!take_place(session, rest, &place))
            return false;
    }
    bool has_size = starts_with_size(*rest);
    *rest += **rest == ',';
    return (!has_size || take_number(session, rest, 1, TRAP_MOST_BYTES, &size)) &&
           location_aim_at_memory(frame, place, size, trap, &session->error);
}

static bool ends_place(const char *rest)
{
    rest = skip_spaces(rest);
    return !*rest || take_word(&rest, "if") || take_word(&rest, "mpe") || take_word(&rest, "thread");
}

/* Only a session that is about source lines names one, so from then on it steps by them. */
static bool aim_at_code(debugger *session, const char **rest, debug_trap *trap)
{
    code_map *map = debugger_map(session);
    source_line where;
    code_place place = debugger_frame(session)->place;
    const char *after = *rest;
    c_word name = c_words_take_identifier(&after);
    if (starts_with_line(*rest) &&
        (!isdigit((unsigned char)**rest) || session->sources.image->c.function_count || strchr(*rest, ':'))) {
        bool is_aimed = take_source_line(session, rest, &where) &&
                        location_aim_at_line(map, where.file, where.line, trap, &session->error);
        session->steps_by_lines |= is_aimed && !session->has_chosen_mode;
        return is_aimed;
    }
    if (session->steps_by_lines && ends_place(after) && location_aim_at_function(map, name.text, C_ANY_FILE, trap)) {
        *rest = skip_spaces(after);
        return true;
    }
    const char *here = "$pc";
    const char **text = **rest && !(ends_place(*rest) && !code_map_symbol(map, name.text, &place)) ? rest : &here;
    *text += **text == '*';
    return take_place(session, text, &place) && location_aim_at_place(map, place, trap, &session->error);
}

static bool aim_breakpoint(debugger *session, const char **rest, debug_trap *trap)
{
    uint32_t mpe = 0;
    if (!aim_at_code(session, rest, trap))
        return false;
    if (!take_word(rest, "mpe") && !take_word(rest, "thread"))
        return true;
    if (!take_number(session, rest, 0, ARIES_CORES - 1, &mpe))
        return false;
    trap->mpe = (int)mpe;
    return true;
}

static bool take_condition(debugger *session, const char *rest, debug_trap *trap)
{
    return location_set_condition(debugger_frame(session), trap, rest, &session->error);
}

bool trap_commands_set(debugger *session, const char *rest, int variant)
{
    bool is_temporary = variant == TRAP_BREAK_ONCE;
    debug_trap wanted = {
        .kind = is_temporary ? TRAP_BREAK : (trap_kind)variant, .is_temporary = is_temporary, .mpe = TRAP_ANY_MPE};
    if (!(wanted.kind == TRAP_BREAK ? aim_breakpoint : aim_watchpoint)(session, &rest, &wanted) ||
        !(take_word(&rest, "if") ? (*rest || FAIL("a condition is missing")) && take_condition(session, rest, &wanted)
                                 : take_end(session, rest)))
        return false;
    const debug_trap *trap = traps_add(&session->traps, &wanted, &session->error);
    if (!trap)
        return false;
    fprintf(session->runner.text, "%s %u at $%08x", trap->kind == TRAP_BREAK ? "Breakpoint" : "Watchpoint",
            trap->number, trap->places[0].address);
    view_trap_source(session, trap);
    fputc('\n', session->runner.text);
    return true;
}

/* Its number is plain, since an expression may follow. */
static debug_trap *take_trap(debugger *session, const char **rest)
{
    size_t length = strspn(*rest, "0123456789");
    unsigned long number = strtoul(*rest, NULL, 10);
    debug_trap *trap = length ? traps_find(&session->traps, number) : NULL;
    if (!length)
        FAIL("the number of a breakpoint or watchpoint is missing");
    else if (!trap)
        FAIL("there is no breakpoint or watchpoint %lu", number);
    *rest = skip_spaces(*rest + length);
    return trap;
}

static void change(trap_set *traps, debug_trap *trap, int variant)
{
    if (variant == TRAPS_DELETE)
        traps_remove(traps, trap);
    else
        trap->is_disabled = variant == TRAPS_DISABLE;
}

bool trap_commands_change(debugger *session, const char *rest, int variant)
{
    for (size_t i = *rest ? 0 : session->traps.count; i-- > 0;)
        change(&session->traps, &session->traps.all[i], variant);
    while (*rest) {
        debug_trap *trap = take_trap(session, &rest);
        if (!trap)
            return false;
        change(&session->traps, trap, variant);
    }
    return true;
}

bool trap_commands_condition(debugger *session, const char *rest, int variant)
{
    (void)variant;
    debug_trap *trap = take_trap(session, &rest);
    return trap && take_condition(session, rest, trap);
}

bool trap_commands_ignore(debugger *session, const char *rest, int variant)
{
    (void)variant;
    debug_trap *trap = take_trap(session, &rest);
    uint32_t count = 0;
    if (!trap || !take_number(session, &rest, 0, INT32_MAX, &count) || !take_end(session, rest))
        return false;
    trap->hits_to_ignore = count;
    return true;
}
