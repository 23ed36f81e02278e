/*
 * Tells what a core's polling loops wait for. A status register says so itself. For a word of memory, it is whatever
 * interrupt's handler changes that word; if none does, or if it is read by DMA, it is another core.
 */
#ifndef EMU_TOOLS_PROFILE_WAITS_H
#define EMU_TOOLS_PROFILE_WAITS_H

#include "emu/tools/common/tracker.h"

typedef enum { WAIT_DMA, WAIT_COMM, WAIT_VIDEO, WAIT_CORE, WAIT_TIMER, WAIT_NOTHING, WAIT_CAUSES } wait_cause;

typedef struct {
    wait_cause cause;
    bool is_for_other_bus; /* if it is for DMA */
} wait_kind;

extern const char *const wait_cause_names[WAIT_CAUSES];

enum { WAITS_MOST_POLLED = KNOWN_POLLED_WORDS, WAITS_REMEMBERED = 64 };

typedef struct {
    size_t count;
    uint32_t addresses[WAITS_MOST_POLLED];
} polled_words;

/* The program's waiting, or a handler's. */
typedef struct {
    uint64_t unexplained; /* spent polling `polled` */
    polled_words polled, this_iteration;
    uint32_t values[WAITS_MOST_POLLED]; /* of those, when it was interrupted */
    uint32_t interrupts;                /* that were then due */
} wait_level;

typedef struct {
    uint64_t cycles[WAIT_CAUSES];
    unsigned interrupt_depth;
    size_t level;        /* that depth, or the last of the levels */
    wait_level *present; /* at that index */
    wait_level levels[POLLING_LEVELS];
    struct {
        uint32_t address;
        wait_cause cause;
    } remembered[WAITS_REMEMBERED];
} wait_watch;

/* `watch` is all zeros. The BIOS's counters are known from the start, as a short profile may never see them change. */
void waits_open(wait_watch *watch, const aries_machine *machine);

/* For loads, by their aligned addresses. */
void waits_note_loads(wait_watch *watch, const uint32_t *addresses, size_t count);

/* An iteration of a loop has ended, and was work. */
static inline void waits_end_work(wait_watch *watch)
{
    watch->present->this_iteration.count = 0;
}

/* One has waited for so many cycles. `known` is NULL for a plain poll. Returns what it seems to wait for. */
wait_kind waits_end_iteration(wait_watch *watch, const polling_latest *known, uint64_t cycles);

void waits_enter_interrupt(wait_watch *watch, const aries_machine *machine, unsigned mpe);

/* Returns the interrupt's cause if its handler changed a word that was being polled, and otherwise WAIT_CAUSES. */
wait_cause waits_leave_interrupt(wait_watch *watch, const aries_machine *machine, unsigned mpe);

/* Gives the unexplained cycles their likeliest cause. */
void waits_settle(wait_watch *watch);

#endif
