/*
 * Follows one core from packet to packet, and keeps its stack of calls. Stripped binaries and hand-written code keep no
 * frames, so all of it is inferred from the jumps that were taken.
 */
#ifndef EMU_TOOLS_COMMON_FLOW_H
#define EMU_TOOLS_COMMON_FLOW_H

#include "emu/tools/common/code_map.h"

enum { FLOW_MOST_FRAMES = 256 };

/* A clock that is put back after each interrupt, so that a difference leaves the handlers out. */
typedef struct {
    uint64_t cycles;
    uint64_t stalled; /* by DMA, the caches or the BIOS */
    uint64_t waiting;
    uint64_t in_loops; /* the working cycles that loops have taken as their own */
} flow_time;

/* A word at a time, since one wide load of what has just been stored in narrow ones would hold up the host. */
EVERY_CYCLE flow_time flow_time_read(const volatile flow_time *time)
{
    return (flow_time){time->cycles, time->stalled, time->waiting, time->in_loops};
}

typedef enum {
    FRAME_ROOT,
    FRAME_CALLED,
    FRAME_ENTERED, /* by a jump into another section or overlay */
    FRAME_INTERRUPT,
} frame_kind;

/* A jump whose target has yet to reach the execute stage. */
typedef struct {
    isa_operation operation; /* ISA_OP_NONE if there is none */
    code_site *from;
    code_site *last; /* its last delay slot, or itself */
    uint32_t return_address;
} flow_jump;

typedef struct {
    frame_kind kind;
    code_site *entry;
    flow_jump way_in; /* for an interrupt, the jump that it came in the middle of, and `last`, the packet before it */
    uint64_t serial;
    flow_time began;
    uint64_t began_tick;
    void *note;             /* the listener's own */
    const image_line *line; /* on which it last was, if a tool steps by lines */
} flow_frame;

struct core_flow;

/* The first two are told while the frame is on top. */
typedef struct {
    void *context;
    void (*entered)(void *context, struct core_flow *flow);
    void (*leaving)(void *context, struct core_flow *flow);
    void (*jumped_back)(void *context, struct core_flow *flow, code_site *head,
                        const flow_jump *jump);   /* from past `loop_bytes` */
    void (*mark)(void *context, code_site *site); /* or NULL; it is about to be a landmark */
} flow_listener;

typedef struct core_flow {
    code_map *map;
    const aries_chip *chip;
    const flow_listener *listener; /* or NULL */
    void *note;                    /* the listener's own, which it may set before flow_open */
    unsigned mpe;
    code_site *site; /* the packet in the execute stage, or the last; NULL just after a start or an interrupt */
    bool is_held;    /* it has not yet run */
    flow_jump jump;
    flow_time now;
    uint64_t waiting_seen, serials;
    uint64_t serial;    /* of the frame on top */
    flow_frame awaited; /* that the next packet opens, while `site` is NULL */
    size_t depth;
    size_t inferred_depth; /* frames that were under way when the watch began, whose calls nobody saw */
    unsigned inferences_left;
    flow_frame frames[FLOW_MOST_FRAMES];
} core_flow;

/* Infers the calls that are under way, if the core is running. */
void flow_open(core_flow *flow, code_map *map, unsigned mpe, const flow_listener *listener);

/* The same again, after a stretch that nothing watched. */
void flow_reopen(core_flow *flow);

/* Takes in the packet that is about to run, ahead of its first cycle. Returns whether that is a new one. */
bool flow_look_ahead(core_flow *flow);

/* Gives a core that has had no packet since its start a site, for those cycles to be charged to. */
void flow_settle(core_flow *flow);

void flow_leave_all(core_flow *flow);

/* Adds a frame whose call nobody saw. */
void flow_enter_by_jump(core_flow *flow, frame_kind kind, const flow_jump *jump, code_site *entry);

static inline flow_frame *flow_top(core_flow *flow)
{
    return &flow->frames[flow->depth - 1];
}

/* For the two that follow them. */
void flow_restart(core_flow *flow);
code_site *flow_find_next(core_flow *flow, bool lands, uint32_t pc, const stored_packet *packet);
void flow_arrive(core_flow *flow, code_site *site);
void flow_land(core_flow *flow, code_site *site);
void flow_take_interrupt(core_flow *flow);

/* Whether the jump under way, which lands on `site`, is a branch within the call that shows nothing new. */
EVERY_CYCLE bool flow_merely_branches(const core_flow *flow, const code_site *site)
{
    return flow->jump.operation <= ISA_OP_JMP && site->frame == flow->serial && site->is_landmark &&
           (flow->site->key.pc - site->key.pc < site->loop_bytes || site->key.pc > flow->jump.from->key.pc);
}

/* `site` has reached the execute stage. It `lands` if it is the first after a jump's slots. */
EVERY_CYCLE void flow_reach(core_flow *flow, code_site *site, bool lands)
{
    if (RARELY(!flow->site))
        flow_arrive(flow, site);
    else if (lands && flow_merely_branches(flow, site))
        flow->jump.operation = ISA_OP_NONE;
    else if (lands)
        flow_land(flow, site);
    flow->site = site;
    site->frame = flow->serial;
    flow->is_held = true;
}

/* Call this and flow_end_cycle for each cycle. Returns whether a packet has just reached the execute stage. */
EVERY_CYCLE bool flow_begin_cycle(core_flow *flow, const observed_cycle *cycle)
{
    if (RARELY(cycle->starts && flow->depth))
        flow_restart(flow);
    if (!cycle->packet || RARELY(flow->is_held))
        return false;
    bool lands = !cycle->is_in_slot && flow->jump.operation != ISA_OP_NONE;
    code_site *site = RARELY(!flow->site) ? NULL : flow->site->next[lands];
    if (RARELY(!site || !code_site_is_still(site, cycle->pc, cycle->packet)))
        site = flow_find_next(flow, lands, cycle->pc, cycle->packet);
    flow_reach(flow, site, lands);
    return true;
}

EVERY_CYCLE void flow_end_cycle(core_flow *flow, const observed_cycle *cycle)
{
    const mpe_core *core = cycle->core;
    flow->now.cycles++;
    if (cycle->is_in_slot && core->polling.waiting != flow->waiting_seen) {
        flow->now.waiting += core->polling.waiting - flow->waiting_seen;
        flow->waiting_seen = core->polling.waiting;
    }
    if (cycle->stall == PIPELINE_NO_STALL)
        flow->is_held = false;
    else if (cycle->stall != ARIES_STALL_BRANCH && cycle->stall != ARIES_STALL_INTERRUPT)
        flow->now.stalled++;
    if (cycle->jumps)
        flow->jump = (flow_jump){cycle->packet->decoded.unit[ISA_ECU].operation, flow->site, NULL, core->r[ISA_RZ]};
    else if (RARELY(cycle->is_interrupted && flow->site))
        flow_take_interrupt(flow);
}

/* Who did something. For the BIOS, also which call it was in, and who made that; else those are NULL. */
typedef struct {
    const code_site *site, *call, *caller;
} flow_party;

flow_party flow_party_of(const core_flow *flow);

typedef struct {
    char text[9 * CODE_NAME_BYTES];
} party_name;

/* Such as "MPE 3 at $80760120 (run_command+$1c), in _DMALinear, called from _main+$40, in main at a.c:9". */
party_name flow_party_name(flow_party party);

/* The same with other text, unless that is NULL, for the C function. */
party_name flow_party_name_in(flow_party party, const char *function);

#endif
