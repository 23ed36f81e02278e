#include "emu/app/prompt/move_commands.h"

#include "emu/app/prompt/breakpoint_commands.h"
#include "emu/app/prompt/views.h"

#include <ctype.h>

static bool take_step(debugger *session, const char *rest, debug_motion *motion)
{
    static const char *const units[] = {
        [UNIT_PACKETS] = "packet", [UNIT_CYCLES] = "cycle", [UNIT_FRAMES] = "frame", [UNIT_LINES] = "line"};
    if (*rest && !isalpha((unsigned char)*rest) && !take_number(session, &rest, 1, INT32_MAX, &motion->count))
        return false;
    for (step_unit each = 0; each < UNIT_TRAPS; each++)
        motion->unit = take_word(&rest, units[each]) ? each : motion->unit;
    return !*rest || FAIL("a step is in lines, packets, cycles or frames, not '%.40s'", rest);
}

bool move_commands_move(debugger *session, const char *rest, int variant)
{
    int kind = variant & ~(MOVE_BACK | MOVE_BY_PACKETS);
    bool goes_by_lines = kind <= MOVE_NEXT && session->steps_by_lines && !(variant & MOVE_BY_PACKETS) &&
                         debugger_frame(session)->source.line;
    debug_motion motion = {.unit = kind == MOVE_CONTINUE ? UNIT_TRAPS
                                   : goes_by_lines       ? UNIT_LINES
                                                         : UNIT_PACKETS,
                           .reach = kind == MOVE_NEXT     ? STEP_OVER
                                    : kind == MOVE_FINISH ? STEP_OUT
                                                          : STEP_INTO,
                           .count = 1,
                           .is_backward = variant & MOVE_BACK};
    if (!(kind <= MOVE_NEXT ? take_step(session, rest, &motion) : take_end(session, rest)) ||
        !debugger_move(session, motion))
        return false;
    view_stop(session);
    debugger_clear_hits(session);
    return true;
}

bool move_commands_until(debugger *session, const char *rest, int variant)
{
    (void)variant;
    if (!*rest)
        return FAIL("until needs a line or an address");
    if (!trap_commands_set(session, rest, TRAP_BREAK_ONCE))
        return false;
    unsigned number = session->traps.last_number;
    bool moved = move_commands_move(session, "", MOVE_CONTINUE);
    if (traps_find(&session->traps, number))
        traps_remove(&session->traps, traps_find(&session->traps, number));
    return moved;
}

bool move_commands_mode(debugger *session, const char *rest, int variant)
{
    (void)variant;
    bool is_given = *rest;
    bool by_lines = is_given ? take_word(&rest, "line") : session->steps_by_lines;
    if (!by_lines)
        take_word(&rest, "packet");
    if (*rest)
        return FAIL("the mode is lines or packets, not '%.40s'", rest);
    session->steps_by_lines = by_lines;
    session->has_chosen_mode |= is_given;
    fprintf(session->runner.text, "Steps go by %s.\n", by_lines ? "source lines, where the code has them" : "packets");
    return true;
}
