/*
 * Tells waiting from working, an iteration of a loop at a time. A plain poll is recognised at once (polling.h). Any
 * other loop is examined (examination.h) when it is new, and later by chance, in proportion to the time that it takes.
 * The iterations of one that proved to be waiting are then recognised cheaply (known_waits.h).
 */
#ifndef EMU_MPE_WAITING_H
#define EMU_MPE_WAITING_H

#include "emu/chip/core.h"

/* The cycles of the core's `clock` that have not been counted as waiting. It may wrap. */
static inline uint64_t waiting_working_clock(const mpe_core *core)
{
    return core->clock - (core->polling.waiting - core->polling.stalls_waited);
}

/* The core's time, once some cycles and instructions that it has not yet counted are added. */
static inline watch_time waiting_time(const mpe_core *core, uint32_t cycles, uint32_t instructions)
{
    return (watch_time){(uint32_t)core->counters.instructions + instructions,
                        (uint32_t)waiting_working_clock(core) + cycles, (uint32_t)core->clock + cycles,
                        (uint32_t)(core->polling.stalls_noted - core->polling.stalls_waited)};
}

static inline loop_watch *waiting_watch(mpe_core *core)
{
    return &core->polling.watches[core->polling.level];
}

/* An examination by chance is due once this is negative. */
static inline int64_t waiting_cycles_to_alarm(const mpe_core *core)
{
    return (int64_t)(core->polling.agenda.alarm - waiting_working_clock(core));
}

/*
 * The fast engine learns only after a run what DMA cost it. So for a loop that polls by DMA, those stalls are read at
 * points that are always stepped: where it starts a transfer, and around interrupts.
 */
static inline void waiting_note_stalls(mpe_core *core)
{
    core->polling.stalls_noted = core->counters.stalls[ARIES_STALL_DMA];
}

/* Whether a jump back to `head`, so many cycles from now, concerns neither a known wait nor an examination. */
static inline bool waiting_is_routine(const mpe_core *core, uint32_t head, uint32_t cycles)
{
    return !core->polling.agenda.is_running && known_is_settled(&core->polling.known, head) &&
           waiting_cycles_to_alarm(core) >= cycles;
}

/*
 * The slots of a jump back to `head` are over. Returns whether an iteration of a plain poll has ended.
 *
 * After work, this is only polling_begin_stretch, provided that the jump is routine and the watch is empty. The fast
 * engine relies on that.
 */
bool waiting_jump_back(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions);

/* Just after a jump back: the known wait that the iteration is likely to be, if no other is open around it. Or NULL. */
static inline const known_wait *waiting_expected(mpe_core *core)
{
    const loop_watch *watch = waiting_watch(core);
    return watch->count == 1 ? known_newest(&core->polling.known, watch->loops[0].head) : NULL;
}

/* Counts any number of iterations of that wait at once. None of them may be a plain poll, or jump back elsewhere. */
void waiting_repeat(mpe_core *core, uint32_t cycles, uint32_t instructions);

/*
 * Tells the watch of any number of routine jumps back to the head of the last one, by the time of the latest. Each has
 * to follow work that used no tags.
 */
void waiting_repeat_work(mpe_core *core, uint32_t head, uint32_t cycles, uint32_t instructions);

void waiting_enter_interrupt(mpe_core *core);
void waiting_leave_interrupt(mpe_core *core);

#endif
