/* What holds at each packet of the routine as it was written: what is live, what is in flight, and where pointers go.
 */
#ifndef EMU_TOOLS_OPTIMISE_FACTS_H
#define EMU_TOOLS_OPTIMISE_FACTS_H

#include "emu/tools/analyse/routine.h"

/* What the user has promised. */
typedef struct {
    place_set scratch;
    bool is_disjoint, is_local;
} caller_promises;

/* A bit for each pointer that an address may have come from. */
typedef uint64_t pointer_set;

typedef struct {
    pointer_set pointers;
    bool may_miss;     /* it is a load that may go through the data cache */
    bool may_be_local; /* it is a load or store that may not */
} access_facts;

/* What a packet has to leave alone, because of the packet before it. */
typedef struct {
    part_effects effects;
    bool may_miss;
} in_flight;

typedef struct {
    place_set live;  /* before it */
    bool is_entry;   /* code elsewhere may jump here */
    bool is_barrier; /* it calls, halts, or uses a device, so nothing moves past it */
    in_flight arriving;
    in_flight entering; /* the same, less what comes round the loop that it heads */
    access_facts access;
} packet_facts;

typedef struct {
    const source_routine *routine;
    caller_promises promises;
    place_set kept;        /* at the routine's end */
    bool has_wide_pixels;  /* it chooses pixels of 8 bytes itself */
    packet_facts *packets; /* and one more, for the end */
} routine_facts;

enum { MOST_SUCCESSORS = 3, C_STACK_POINTER = 31 };

/* Fails, with the line, if the routine cannot be rewritten safely. It has to be freed either way. */
bool facts_find(routine_facts *facts, const source_routine *routine, caller_promises promises, aries_error *error);
void facts_free(routine_facts *facts);

/* An interrupt handler may overwrite what is below sp, and one that is written in C what is below r31. */
static inline place_set facts_stack_pointers(const routine_facts *facts)
{
    return PLACE(ISA_SP) | (PLACE(C_STACK_POINTER) & ~facts->promises.scratch);
}

/* The packets that may run next. Returns how many. */
int facts_successors(const source_routine *routine, int at, int successors[MOST_SUCCESSORS]);

/* What is live where the jump of that packet goes. */
place_set facts_live_at_target(const routine_facts *facts, int at);

/* Whether one of the routine's labels is known outside it. */
bool facts_label_is_public(const source_routine *routine, const asm_statement *label);

/* The last statement that made a packet of the routine. */
const asm_statement *facts_last_statement(const source_routine *routine);

/* pointers.c */

void pointers_follow(routine_facts *facts);

/* Whether `second` in the packet after `first` could freeze the MPE: the silicon's fault E1. */
bool pointers_may_freeze(access_facts first, access_facts second);

#endif
