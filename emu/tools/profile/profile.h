/* The profiler: every cycle of every core is charged to a packet, within a function, and to the loops around it. */
#ifndef EMU_TOOLS_PROFILE_PROFILE_H
#define EMU_TOOLS_PROFILE_PROFILE_H

#include "emu/tools/profile/evictions.h"
#include "emu/tools/profile/loops.h"
#include "emu/tools/profile/path_watch.h"
#include "emu/tools/profile/visits.h"
#include "emu/tools/profile/waits.h"

/* Cycles by aries_stall, and then those in which the packet ran. */
typedef struct {
    uint64_t by_cause[ARIES_STALL_CAUSES + 1];
    uint64_t waiting; /* right only when summed over a function, since it is charged an iteration at a time */
} cycle_counts;

typedef struct {
    const void *body;
    uint32_t mpe, address;
} function_key;

typedef struct profiled_function {
    function_key key;
    code_place place;
    uint32_t pc;
    uint64_t calls;
    uint64_t total, total_waiting; /* with what it calls, and without interrupts */
    unsigned active;
    cycle_counts self; /* by profile_finish */
} profiled_function;

/* A packet's cycles within one function. */
typedef struct packet_cost {
    code_site *site;
    profiled_function *function;
    cycle_counts counts;
    struct packet_cost *next; /* of the same packet */
} packet_cost;

typedef struct {
    const code_site *site;
    const profiled_function *caller, *callee;
    uint64_t calls, cycles;
} call_arc;

/* When a packet reached the execute stage. */
typedef struct {
    flow_time time;
    uint64_t order; /* which grows with each of the core's arrivals, whereas the time may be put back */
} packet_arrival;

/* A code_site's note. */
typedef struct {
    code_site *site;
    packet_cost *costs;      /* in each function, the latest first */
    packet_arrival arrival;  /* its last, once stretches_settle has been called, since any may turn out to head one */
    struct path_step *steps; /* where the fast engine's paths have it */
    profiled_function *entered; /* by a call or jump to it, or NULL */
    call_context *context;      /* in which that last happened, or NULL */
    call_arc *arc;              /* of its last call, or NULL */
    cycle_counts counts;        /* by profile_finish */
} profiled_packet;

typedef enum { VERDICT_IDLE, VERDICT_COMPUTE, VERDICT_DMA, VERDICT_CACHE, VERDICTS } core_verdict;

typedef struct {
    profiled_function *function; /* on top; NULL while cycles are owed */
    uint64_t arrivals;
    cycle_counts *counting;                  /* those of the packet in the execute stage, or else the next */
    cycle_counts owed;                       /* to the first packet after a start or an interrupt */
    call_context *context;                   /* of the frame on top, or NULL */
    bool is_running, is_missing[DMA_CACHES]; /* as it was last told */
    core_past *past;                         /* or NULL */
    loop_stack loops;
    wait_watch waits;
    visit_log visits[POLLING_LEVELS];             /* the program's, and each handler's */
    call_context *contexts[1 + FLOW_MOST_FRAMES]; /* by depth; the first is NULL */
    cycle_counts *interrupted[POLLING_LEVELS];    /* `counting`, when each of those was last interrupted */

    /* By profile_finish. */
    cycle_counts counts;
    uint64_t units[ISA_UNIT_COUNT];
    uint64_t bound_by[VERDICTS]; /* its cycles, shared out; the idle ones waited for anything but DMA */
    double waiting, busy;        /* those and the others, as shares of the time */
    core_verdict verdict;
} profiled_core;

/* For what is written out as the run goes. Any function may be NULL. */
typedef struct {
    void *context;
    void (*cycle)(void *context, const core_flow *flow, aries_stall stall, bool is_new);
    void (*call_ended)(void *context, const profiled_function *function, uint64_t began_tick);
    void (*bus)(void *context, const observed_bus *step);
} profile_listener;

/* How far a log has been read. The stalls are the core's totals. */
typedef struct {
    uint64_t position;
    uint64_t start; /* the tick of position 0, put off by the cycles that DMA has cost since */
    uint64_t cache_stalls, dma_stalls;
    unsigned order; /* a cycle is 2 to this power ticks */
} log_clock;

typedef struct {
    const aries_chip *chip;
    run_tracker tracker;
    flow_listener flow_listener;
    profile_listener listener;
    uint64_t first_cycle, first_frame, first_flips;
    uint64_t cycles, last_frame, pictures; /* by profile_finish */
    record_set functions, costs, arcs, packets, loops;
    profiled_core cores[ARIES_CORES];
    uint64_t bus_cycles[ARIES_BUSES][MASTERS];
    eviction_log evictions;
    path_watch *path; /* or NULL */
    struct known_paths *paths;
    const log_clock *clock;       /* while a log is read, since its events are not at the present time; or NULL */
    struct period_sample *sample; /* that is gathering the records which change, or NULL */
    bool has_lost_cycles;         /* for want of memory */
    call_tree tree;
} run_profile;

/* Profiles the machine from now on. NULL if there is no memory. */
run_profile *profile_start(aries_machine *machine);

/* The same, but it also follows the critical path, and keeps a timeline of that many spans, if any. */
run_profile *profile_start_with_path(aries_machine *machine, size_t timeline_spans);

/* From now on the machine is stepped, so that the listener hears of everything as it happens. */
void profile_listen(run_profile *profile, profile_listener listener);

/* Returns the cycle at which the run has to pause for the next call. It may also be called sooner. */
uint64_t profile_keep_up(run_profile *profile);

/*
 * Stops, and works out the sums. Each set is then in order of core: functions and loops by their working cycles, costs
 * by function, and packets by place. False if memory ran out on the way.
 */
bool profile_finish(run_profile *profile);

void profile_free(run_profile *profile);

uint64_t profile_cycles(const cycle_counts *counts);
uint64_t profile_working(const cycle_counts *counts);

static inline code_name profile_function_name(const profiled_function *function)
{
    return code_place_name(function->place, function->pc);
}

extern const char *const profile_verdict_names[VERDICTS];

/* NULL for a master that the bus does not have. */
const char *profile_master_name(aries_bus bus, unsigned master);

static inline bool profile_uses_unit(const isa_packet *packet, isa_unit unit)
{
    return packet->unit[unit].operation != ISA_OP_NONE;
}

static inline double profile_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* For this module's own files. */

void profile_add_counts(cycle_counts *sum, const cycle_counts *part);

#define ORDER_BY(one, other) \
    if ((one) != (other))    \
    return (one) < (other) ? -1 : 1

#endif
