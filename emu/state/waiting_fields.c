/* The fields with which an MPE tells waiting from working. */
#include "emu/mpe/waiting.h"
#include "emu/state/fields.h"

static void visit_plain_polls(state_walk *walk, mpe_core *core)
{
    const uint64_t every_register = (UINT64_C(2) << (ISA_FLAG_Z + 10)) - 1;
    polling_tracker copy = core->polling; /* for catching up without changing the machine */
    polling_tracker *tracker = walk->is_loading ? &core->polling : &copy;
    polling_stretch recent = core->recent;
    bool has_worked = recent.effects.work;
    uint64_t outputs = has_worked ? 0 : recent.effects.outputs;
    polling_catch_up(tracker, &recent, core->clock);
    FIELDS(ANY(has_worked), UP_TO(outputs, every_register), UP_TO(tracker->waiting, mpe_cycles(core)),
           UP_TO(tracker->level, POLLING_LEVELS - 1));
    for (polling_nest *nest = tracker->nests; nest <= tracker->nests + tracker->level; nest++) {
        FIELDS(UP_TO(nest->count, POLLING_LOOPS));
        for (polling_loop *loop = nest->loops; loop < nest->loops + nest->count; loop++) {
            FIELDS(ANY(loop->head), UP_TO(loop->cycles, core->clock), ANY(loop->carried), ANY(loop->carried_digest),
                   UP_TO(loop->effects.inputs, every_register), UP_TO(loop->effects.outputs, every_register));
            DERIVED(loop->effects.work); /* work closes a loop */
        }
    }
    DERIVED(core->recent.effects), DERIVED(core->recent.start), DERIVED(core->recent.only_loop);
    if (walk->is_loading) {
        core->recent = recent;
        core->recent.effects = (polling_effects){.outputs = outputs, .work = has_worked};
    }
}

/* Only the age of each iteration matters, and not where the watch has its origin. */
static void visit_watch(state_walk *walk, loop_watch *watch, watch_time elapsed)
{
    FIELDS(UP_TO(watch->count, WATCH_LOOPS));
    DERIVED(watch->origin);
    for (watched_loop *loop = watch->loops; loop < watch->loops + watch->count; loop++) {
        watch_time age = watch_since(elapsed, loop->began);
        FIELDS(ANY(loop->head), UP_TO(loop->most, 2 * KNOWN_MOST_LENGTH), ANY(age.instructions), ANY(age.working),
               ANY(age.clock), ANY(age.stalls), ANY(loop->has_inner_jump), ANY(loop->has_used_tags));
        DERIVED(loop->began);
        if (walk->is_loading)
            loop->began = watch_since(elapsed, age);
    }
}

static void visit_subject(state_walk *walk, known_subject *subject)
{
    FIELDS(ANY(subject->reads_clock), ANY(subject->reads_by_dma), ANY(subject->asks_bios), ANY(subject->status),
           UP_TO(subject->count, KNOWN_POLLED_WORDS));
    FIELDS(ITEMS(subject->words, subject->count));
}

static void visit_known_waits(state_walk *walk, known_waits *known)
{
    FIELDS(UP_TO(known->count, KNOWN_WAITS), ALL(known->looks));
    for (known_wait *wait = known->waits; wait < known->waits + known->count; wait++) {
        FIELDS(ANY(wait->head), UP_TO(wait->length, KNOWN_MOST_LENGTH), UP_TO(wait->slack, KNOWN_MOST_LENGTH));
        visit_subject(walk, &wait->subject);
    }
}

static void visit_evidence(state_walk *walk, loop_evidence *evidence)
{
    evidence_iteration *now = &evidence->now;
    FIELDS(ANY(evidence->is_by_chance), ANY(evidence->has_worked), ANY(evidence->has_waited), ANY(evidence->goes_round),
           ANY(evidence->moves), ANY(evidence->first_digest), ANY(now->has_moved_on), ANY(evidence->iterations),
           ANY(evidence->packets), ANY(now->packets), ANY(now->inner_jumps), ANY(now->inner_repeats),
           UP_TO(now->tested, FROM_ANYTHING), ANY(now->is_bounded), ANY(now->can_be_let_go), ANY(now->has_inner_wait),
           ANY(now->has_used_tags), ANY(now->has_sent), ANY(now->has_multiplied), ANY(now->has_just_used_time),
           ANY(now->has_converted_time), UP_TO(evidence->depth, EVIDENCE_CALLS - 1),
           UP_TO(evidence->branch_count, EVIDENCE_BRANCHES),
           BETWEEN(evidence->place_count, EVIDENCE_REGISTERS, EVIDENCE_PLACES));
    visit_subject(walk, &now->subject);
    FIELDS(ITEMS(evidence->branches, evidence->branch_count));
    for (evidence_call *call = evidence->calls; call <= evidence->calls + evidence->depth; call++)
        FIELDS(ANY(call->return_address), ANY(call->last_head), ANY(call->has_used_tags), ANY(call->has_tested_time));
    for (evidence_place *place = evidence->places; place < evidence->places + evidence->place_count; place++)
        FIELDS(ANY(place->address), ANY(place->value), ANY(place->at_head), ANY(place->step),
               UP_TO(place->origins, FROM_ANYTHING), UP_TO(place->origins_at_head, FROM_ANYTHING), ANY(place->is_new),
               ANY(place->is_scratch), ANY(place->is_input), ANY(place->is_output));
}

static void visit_examination(state_walk *walk, polling_tracker *tracker)
{
    polling_agenda *agenda = &tracker->agenda;
    FIELDS(ANY(agenda->is_open), ANY(agenda->retries), ANY(agenda->flush_head), ANY(agenda->alarm));
    DERIVED(agenda->is_running), DERIVED(tracker->latest);
    if (!agenda->is_open)
        return;
    FIELDS(ANY(agenda->has_begun), ANY(agenda->head), ANY(agenda->end), UP_TO(agenda->level, tracker->level));
    if (agenda->has_begun)
        visit_evidence(walk, &tracker->evidence);
    if (walk->is_loading)
        agenda->is_running = agenda->level == tracker->level;
}

/* A state of version 1 knows no waits but plain polls, and finds the others as a new machine does. */
void state_visit_waiting(state_walk *walk, mpe_core *core)
{
    polling_tracker *tracker = &core->polling;
    visit_plain_polls(walk, core);
    if (walk->version < 2)
        return;
    FIELDS(UP_TO(tracker->stalls_waited, core->counters.stalls[ARIES_STALL_DMA]),
           UP_TO(tracker->stalls_noted, core->counters.stalls[ARIES_STALL_DMA]));
    for (uint32_t level = 0; level <= tracker->level; level++) {
        loop_watch *watch = &tracker->watches[level];
        visit_watch(walk, watch,
                    level < tracker->level ? watch->origin : watch_since(waiting_time(core, 0, 0), watch->origin));
    }
    visit_known_waits(walk, &tracker->known);
    visit_examination(walk, tracker);
}
