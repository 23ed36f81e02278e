#include "emu/mpe/verdict.h"

#include "emu/chip/evaluate.h"
#include "emu/mpe/waiting.h"

enum {
    LEAST_ITERATIONS = 2,
    MOST_ITERATIONS = 5,
    MOST_INNER_JUMPS = 48,
    MOST_INNER_REPEATS = 8, /* enough to look at each core or pad in turn */
    MOST_PACKETS_A_LOOK = 32,
    MOST_RESULTS = 8,
    MOST_UNTESTED_RESULTS = 2,
    PACKETS_FOR_OTHER_PATHS = 512, /* for which a wait is followed, as its count may choose between them */
    MOST_RETRIES = 8,
    INNER_WAIT_SLACK = 12,
    FLUSH_SLACK = 32,
};

/*
 * The cycles from one examination by chance to the next. They grow with the run, of which a wait that is found late is
 * then still a small part, and with the last one's length, so that the stepper's share of the time stays small.
 */
enum { LEAST_REST = 1 << 15, REST_SHARE = 32, MOST_FURTHER_REST = 1 << 18, REST_FOR_A_PACKET = 128 };

static uint32_t value_of(const mpe_core *core, uint32_t place)
{
    if (place >= EVIDENCE_REGISTERS)
        return core->polling.evidence.places[place].value;
    return place < ISA_FLAG_Z ? core->r[place] : isa_flag(mpe_reading(core), place);
}

void verdict_begin(mpe_core *core)
{
    polling_tracker *tracker = &core->polling;
    loop_evidence *evidence = &tracker->evidence;
    memset(evidence, 0, offsetof(loop_evidence, places));
    evidence->place_count = EVIDENCE_REGISTERS;
    for (uint32_t reg = 0; reg < EVIDENCE_REGISTERS; reg++)
        evidence->places[reg] = (evidence_place){.at_head = value_of(core, reg)};
    evidence->is_by_chance = waiting_cycles_to_alarm(core) < 0;
    if (evidence->is_by_chance)
        tracker->agenda.alarm =
            waiting_working_clock(core) + LEAST_REST + dma_earlier(core->clock / REST_SHARE, MOST_FURTHER_REST);
    known_count_look(&tracker->known, tracker->agenda.head);
    tracker->agenda.has_begun = true;
}

void verdict_close(mpe_core *core, bool was_left)
{
    polling_agenda *agenda = &core->polling.agenda;
    const loop_evidence *evidence = &core->polling.evidence;
    watched_loop *loop = watch_find(waiting_watch(core), agenda->head);
    if (loop)
        loop->most = known_longest(&core->polling.known, agenda->head);
    polling_drop_examination(agenda);
    if (!evidence->is_by_chance)
        return;
    bool tries_again = was_left && agenda->retries < MOST_RETRIES;
    agenda->retries = tries_again ? agenda->retries + 1 : 0;
    agenda->alarm = tries_again ? waiting_working_clock(core) - LEAST_REST
                                : agenda->alarm + (uint64_t)REST_FOR_A_PACKET * evidence->packets;
}

/* A known loop is followed to the end of its iteration, to see whether that is one which passes for a wait. */
void verdict_find_work(mpe_core *core)
{
    polling_tracker *tracker = &core->polling;
    bool is_flush = tracker->evidence.calls[0].has_used_tags;
    tracker->evidence.has_worked = true;
    if (!tracker->agenda.is_running || known_longest(&tracker->known, tracker->agenda.head))
        return;
    if (is_flush)
        tracker->agenda.flush_head = tracker->agenda.head;
    known_count_look(&tracker->known, tracker->agenda.head);
    verdict_close(core, is_flush);
}

void verdict_note_inner_jump(mpe_core *core, uint32_t head, bool has_waited, bool has_flushed)
{
    loop_evidence *evidence = &core->polling.evidence;
    evidence_call *call = &evidence->calls[evidence->depth];
    bool converts_time = evidence->depth && evidence->now.has_just_used_time && call->has_tested_time;
    evidence->now.has_just_used_time = false;
    evidence->now.has_converted_time |= converts_time;
    evidence->now.has_inner_wait |= has_waited;
    if (has_waited || has_flushed || (evidence->depth && call->has_used_tags) || converts_time)
        return;
    evidence->now.inner_repeats += call->last_head == head;
    call->last_head = head;
    if (++evidence->now.inner_jumps > MOST_INNER_JUMPS || evidence->now.inner_repeats > MOST_INNER_REPEATS)
        verdict_close(core, false);
}

typedef struct {
    bool is_unsettled; /* another iteration would show more */
    bool counts, computes;
    uint32_t results; /* words that were stored */
    uint64_t digest;  /* of what is carried */
} changes;

/* Compares a place with what it was an iteration ago, and makes it ready for the next. */
static void review_place(loop_evidence *evidence, uint32_t at, uint32_t value, changes *found)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15U;
    evidence_place *place = &evidence->places[at];
    uint32_t step = place->is_new || place->origins & FROM_CLOCK || evidence->goes_round ? 0 : value - place->at_head;
    bool is_carried = place->is_input && place->is_output;
    bool is_result = at >= EVIDENCE_REGISTERS && !place->is_scratch;
    found->digest = is_carried ? found->digest * multiplier + value : found->digest;
    found->results += is_result && place->is_output;
    if (step && (is_carried || is_result) && place->origins & FROM_LOOP) {
        found->counts = true;
        found->is_unsettled |= !place->step;
        found->computes |= place->step && place->step != step;
    } else if (step && is_result) { /* a function of data that keeps arriving */
        found->computes |= place->step && !(place->origins & FROM_DMA) && !evidence->now.has_sent;
    }
    place->origins |= step ? FROM_LOOP : 0;
    found->is_unsettled |= place->is_new || (is_carried && place->origins & ~place->origins_at_head & FROM_LOOP);
    place->origins_at_head = place->origins;
    place->at_head = value;
    place->step = step;
    place->is_new = place->is_input = place->is_output = false;
}

static bool is_waiting(const loop_evidence *evidence, const changes *found)
{
    const evidence_iteration *seen = &evidence->now;
    bool repeats = seen->inner_repeats || evidence->goes_round;
    /* A copy or a clear is work, though it may change nothing. */
    if (found->results > (seen->tested && !repeats ? MOST_RESULTS : MOST_UNTESTED_RESULTS))
        return false;
    if (seen->subject.reads_by_dma && !(seen->tested & FROM_DMA))
        return false;
    /* An inner wait has ended, so what it waited for has come, unless that was only the loop's own question. */
    if (seen->has_inner_wait && !seen->subject.reads_by_dma && !seen->has_used_tags && !seen->has_sent)
        return false;
    if (seen->has_multiplied && (found->counts || !seen->tested))
        return false;
    if (seen->is_bounded || repeats)
        return seen->can_be_let_go;
    return !found->counts || seen->tested;
}

static void add_wait(known_waits *known, const watched_loop *loop, uint32_t length, const evidence_iteration *seen)
{
    uint32_t slack = (loop->has_inner_jump ? INNER_WAIT_SLACK : 0U) + (loop->has_used_tags ? FLUSH_SLACK : 0U);
    slack = seen->has_converted_time ? length / 2 : (uint32_t)dma_earlier(slack, length / 2);
    known_wait wait = {loop->head, length, slack, seen->subject};
    wait.subject.reads_clock = seen->tested & FROM_CLOCK;
    wait.subject.asks_bios &= seen->tested != 0;
    if (seen->has_used_tags)
        wait.subject.status = 0;
    known_add(known, &wait);
}

/* A loop that moves on is searching, unless it soon comes back to where it was. Returns whether it still may. */
static bool follow_move(loop_evidence *evidence, uint64_t digest)
{
    if (evidence->now.packets > MOST_PACKETS_A_LOOK)
        return false;
    if (!evidence->moves++) {
        evidence->first_digest = digest;
    } else if (digest == evidence->first_digest) {
        evidence->goes_round = true;
        for (evidence_place *place = evidence->places; place < evidence->places + evidence->place_count; place++)
            place->origins &= (uint8_t)~FROM_LOOP;
    }
    return evidence->goes_round || evidence->moves <= MOST_INNER_REPEATS;
}

typedef enum { FOUND_WORK, FOUND_WAIT, FOUND_TOO_LITTLE } finding;

static finding weigh_iteration(mpe_core *core)
{
    loop_evidence *evidence = &core->polling.evidence;
    changes found = {0};
    for (uint32_t at = 0; at < evidence->place_count; at++)
        review_place(evidence, at, value_of(core, at), &found);
    evidence->iterations++;
    if (evidence->has_worked)
        return FOUND_WORK;
    if (evidence->now.has_moved_on)
        return follow_move(evidence, found.digest) ? FOUND_TOO_LITTLE : FOUND_WORK;
    if (found.computes)
        return FOUND_WORK;
    if (evidence->iterations < LEAST_ITERATIONS || found.is_unsettled)
        return evidence->iterations < MOST_ITERATIONS || evidence->has_waited ? FOUND_TOO_LITTLE : FOUND_WORK;
    return is_waiting(evidence, &found) ? FOUND_WAIT : FOUND_WORK;
}

void verdict_end_iteration(mpe_core *core, const watched_loop *loop, uint32_t length)
{
    loop_evidence *evidence = &core->polling.evidence;
    known_waits *known = &core->polling.known;
    finding found = length > KNOWN_MOST_LENGTH ? FOUND_WORK : weigh_iteration(core);
    if (found == FOUND_WAIT) {
        add_wait(known, loop, length, &evidence->now);
        evidence->has_waited = true;
    } else if (found == FOUND_WORK && !evidence->has_waited) {
        known_forget(known, loop->head, length);
        known_count_look(known, loop->head);
    }
    if (found == FOUND_WORK || (evidence->has_waited && evidence->packets >= PACKETS_FOR_OTHER_PATHS)) {
        verdict_close(core, false);
        return;
    }
    evidence->now = (evidence_iteration){0};
    evidence->calls[0].last_head = 0;
}
