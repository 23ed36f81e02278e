#include "emu/app/prompt/breakpoint_commands.h"

#include "emu/machine/inspect.h"
#include "emu/tools/common/expression.h"

#include <ctype.h>
#include <stdlib.h>

static bool aim_watchpoint(debugger *session, const char **rest, debug_trap *trap)
{
    uint32_t address = trap->place.address;
    trap->size = 4;
    if (**rest == ',' || isdigit((unsigned char)**rest) || **rest == '$') {
        *rest += **rest == ',';
        if (!take_number(session, rest, 1, TRAP_MOST_BYTES, &trap->size))
            return false;
    }
    const aries_chip *chip = inspect_chip(session->runner.machine);
    trap->mpe = (int)session->mpe;
    trap->address = memory_is_local(address) ? dma_system_address(session->mpe, address) : address;
    return memory_local_ram(debugger_core(session), address, trap->size) ||
           memory_external(chip, address, trap->size) || FAIL("MPE %u has no RAM at $%08x", session->mpe, address);
}

/* Cores differ in their RAM, so any one that could have a packet there will do. */
static bool aim_breakpoint(debugger *session, const char **rest, debug_trap *trap)
{
    const aries_chip *chip = inspect_chip(session->runner.machine);
    uint32_t address = trap->place.address;
    bool is_ram = trap->place.section || memory_external(chip, address, 2);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        is_ram |= memory_local_ram(&chip->cores[mpe], address, 2) != NULL;
    if (address % 2 || !is_ram)
        return FAIL("no packet can be at $%08x, which is %s", address, is_ram ? "odd" : "not in RAM");
    uint32_t mpe = 0;
    if (!take_word(rest, "mpe") && !take_word(rest, "thread"))
        return true;
    if (!take_number(session, rest, 0, ARIES_CORES - 1, &mpe))
        return false;
    trap->mpe = (int)mpe;
    return true;
}

static bool take_condition(debugger *session, const char *rest, debug_trap *trap)
{
    if (strlen(rest) >= sizeof trap->condition)
        return FAIL("a condition has at most %d characters", TRAP_CONDITION_BYTES - 1);
    if (!expression_check(debugger_map(session), session->mpe, rest, &session->error))
        return false;
    snprintf(trap->condition, sizeof trap->condition, "%s", rest);
    return true;
}

bool trap_commands_set(debugger *session, const char *rest, int variant)
{
    bool is_temporary = variant == TRAP_BREAK_ONCE;
    debug_trap wanted = {
        .kind = is_temporary ? TRAP_BREAK : (trap_kind)variant, .is_temporary = is_temporary, .mpe = TRAP_ANY_MPE};
    rest = *rest || wanted.kind != TRAP_BREAK ? rest + (*rest == '*') : "$pc";
    if (!take_place(session, &rest, &wanted.place) ||
        !(wanted.kind == TRAP_BREAK ? aim_breakpoint : aim_watchpoint)(session, &rest, &wanted) ||
        !(take_word(&rest, "if") ? take_condition(session, rest, &wanted) : take_end(session, rest)))
        return false;
    debug_trap *trap = traps_add(&session->traps, wanted.kind);
    if (!trap)
        return FAIL("there can be only %d breakpoints and watchpoints", TRAPS_MOST);
    wanted.number = trap->number;
    *trap = wanted;
    fprintf(session->runner.text, "%s %u at $%08x\n", trap->kind == TRAP_BREAK ? "Breakpoint" : "Watchpoint",
            trap->number, trap->place.address);
    return true;
}

/* Its number is plain, since an expression may follow. */
static debug_trap *take_trap(debugger *session, const char **rest)
{
    size_t length = strspn(*rest, "0123456789");
    if (!length) {
        FAIL("the number of a breakpoint or watchpoint is missing");
        return NULL;
    }
    unsigned long number = strtoul(*rest, NULL, 10);
    for (debug_trap *trap = session->traps.all; trap < session->traps.all + session->traps.count; trap++) {
        if (trap->number == number) {
            *rest = skip_spaces(*rest + length);
            return trap;
        }
    }
    FAIL("there is no breakpoint or watchpoint %lu", number);
    return NULL;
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
    if (trap && !*rest)
        trap->condition[0] = '\0';
    return trap && (!*rest || take_condition(session, rest, trap));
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
