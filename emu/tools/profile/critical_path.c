#include "emu/tools/profile/critical_path.h"

#include <stdlib.h>

enum {
    NO_CORE = ARIES_CORES,
    SHORT_WAIT = 64,       /* such as a packet's own time on the Comm Bus, which is no wait for another core */
    MOST_LATENCY = 4096,   /* from what ends a wait to the end of its last iteration */
    MOST_LEAD = 512,       /* the other way round, since the iteration that sees the news counts as work */
    SHORT_PAUSE = 2048,    /* which does not end a core's job */
    LONG_JOB = 100000,     /* that a picture can be assumed to need, if the core which waits for video gave it out */
    RECENT = 16384,        /* over which busy cores are compared */
    MOST_HANDLER = 250000, /* of interrupts in a row that may pass for part of the wait that they interrupt */
    NEARLY_ALL_PERCENT = 90,
};

typedef struct {
    const recent_past *history;
    unsigned leader;
    uint64_t start, end;
} path_search;

/* Where the path goes on: on a core that was busy just before that time. */
typedef struct {
    unsigned mpe;
    uint64_t time;
} hand_over;

static const hand_over nowhere = {NO_CORE, 0};

static uint64_t earlier(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t distance(uint64_t one, uint64_t other)
{
    return one < other ? other - one : one - other;
}

/* The span that has the cycle before `time`. */
static const core_span *span_before(const path_search *search, unsigned mpe, uint64_t time)
{
    const span_list *spans = &search->history->cores[mpe].spans;
    return &spans->all[earlier(spans_first_ending_after(spans, time - (time > 0)), spans->count - 1)];
}

static const core_span *previous(const path_search *search, const core_span *span)
{
    return span->start > search->start ? span - 1 : NULL;
}

/* When the core was last busy, from just after `after` up to `time`; or 0. */
static uint64_t last_busy(const path_search *search, unsigned mpe, uint64_t after, uint64_t time, bool or_in_handler)
{
    for (const core_span *span = span_before(search, mpe, time); time > after && span && span_end(span) > after;
         span = previous(search, span))
        if (span_state_is_busy(span->state) && (or_in_handler || !span->level))
            return earlier(span_end(span), time);
    return 0;
}

static uint64_t busy_time(const path_search *search, unsigned mpe, uint64_t after, uint64_t time)
{
    uint64_t sum = 0;
    for (const core_span *span = span_before(search, mpe, time); span && span_end(span) > after;
         span = previous(search, span))
        if (span_state_is_busy(span->state))
            sum += earlier(span_end(span), time) - (span->start > after ? span->start : after);
    return sum;
}

/*
 * The signal nearest to `time` that reached the core, or NULL. One that the core itself sent counts too, if that was
 * the very end of the wait, since the receiver's full buffer was then holding it up.
 */
static const core_signal *signal_near(const path_search *search, unsigned mpe, uint64_t time)
{
    const core_signal *signals = search->history->signals;
    size_t count = search->history->signal_count;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (signals[middle].time + MOST_LATENCY < time)
            low = middle + 1;
        else
            high = middle;
    }
    const core_signal *best = NULL;
    uint64_t least = UINT64_MAX;
    for (; low < count && signals[low].time <= time + MOST_LEAD; low++) {
        uint64_t apart = distance(signals[low].time, time);
        if (signals[low].to != mpe)
            apart = signals[low].from == mpe && apart < SHORT_WAIT / 4 ? apart + SHORT_WAIT : UINT64_MAX;
        if (apart < least) {
            least = apart;
            best = &signals[low];
        }
    }
    return best;
}

/*
 * A flag in memory gives no signal. It was most likely set by a core that stopped just then, or else by the one that
 * was busiest, or else by the last that was busy.
 */
static hand_over likeliest_waker(const path_search *search, unsigned waiter, uint64_t began, uint64_t time)
{
    hand_over best = nowhere;
    uint64_t best_score = 0;
    uint64_t ahead = earlier(time + MOST_LEAD, search->end);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        uint64_t last = mpe == waiter ? 0 : last_busy(search, mpe, began, time, false);
        if (!last)
            continue;
        uint64_t stop = last_busy(search, mpe, began, ahead, false);
        uint64_t score = last;
        if (stop < ahead && distance(stop, time) < MOST_LATENCY)
            score = time + 2 * RECENT + MOST_LATENCY - distance(stop, time);
        else if (last == time)
            score = time + busy_time(search, mpe, time - earlier(time, RECENT), time) + (mpe == search->leader);
        if (score > best_score) {
            best_score = score;
            best = (hand_over){mpe, last};
        }
    }
    return best;
}

static hand_over find_waker(const path_search *search, unsigned mpe, const core_span *wait, uint64_t time)
{
    uint64_t began = wait->start;
    if (time - began < SHORT_WAIT && wait->state != SPAN_HALTED)
        return nowhere;
    const core_signal *signal = signal_near(search, mpe, time);
    unsigned other = !signal ? NO_CORE : signal->to == mpe ? signal->from : signal->to;
    if (signal && other == NO_CORE && wait->state == SPAN_COMM)
        return nowhere; /* a device's answer */
    uint64_t last = other == NO_CORE ? 0 : last_busy(search, other, began, earlier(signal->time, time), true);
    return last ? (hand_over){other, last} : likeliest_waker(search, mpe, began, time);
}

static bool ends_long_job(const path_search *search, unsigned giver, unsigned mpe, uint64_t end)
{
    uint64_t start = end;
    for (const core_span *span = span_before(search, mpe, end);
         span && start - earlier(span_end(span), start) < SHORT_PAUSE; span = previous(search, span))
        start = span_state_is_busy(span->state) && !span->level ? span->start : start;
    const core_signal *signal = signal_near(search, mpe, start);
    return end - start >= LONG_JOB && (start == search->start || (signal && signal->from == giver));
}

/* A core may look only once a field at whether a job that it gave out is done. It is then waiting for that job. */
static hand_over find_cause_of_rest(const path_search *search, unsigned waiter, const core_span *wait, uint64_t time)
{
    hand_over best = nowhere;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        uint64_t last = mpe == waiter ? 0 : last_busy(search, mpe, wait->start, time, false);
        if (last && mpe == search->leader)
            return (hand_over){mpe, last};
        if (last > best.time &&
            last_busy(search, mpe, wait->start, earlier(last + SHORT_PAUSE, search->end), false) == last &&
            last < search->end && ends_long_job(search, waiter, mpe, last))
            best = (hand_over){mpe, last};
    }
    return best;
}

static bool add_leg(leg_list *path, path_leg leg)
{
    if (path->count == path->room) {
        size_t room = 2 * path->room + 1024;
        path_leg *all = realloc(path->all, room * sizeof *all);
        if (!all)
            return false;
        *path = (leg_list){path->count, room, all};
    }
    path->all[path->count++] = leg;
    return true;
}

bool critical_path_find(const recent_past *history, unsigned leader, uint64_t start, uint64_t end, leg_list *path)
{
    const path_search search = {history, leader, start, end};
    unsigned mpe = leader;
    const core_span *rest = NULL; /* the wait for video or a timer that the path has just been in */
    for (const core_span *span = NULL; end > start;) {
        span = !span ? span_before(&search, mpe, end) : span - 1;
        hand_over next = nowhere;
        path_leg leg = {span->start, end, NULL, span->context, span->state};
        if (rest && span->level > rest->level && rest->start - span->start < MOST_HANDLER) {
            leg = (path_leg){span->start, end, NULL, rest->context, rest->state};
        } else if (span->state == SPAN_VIDEO || span->state == SPAN_TIMER) {
            rest = span;
            next = find_cause_of_rest(&search, mpe, span, end);
        } else if (span_state_is_busy(span->state)) {
            rest = NULL;
            while (span->start > start && span_state_is_busy(span[-1].state))
                span--;
            leg = (path_leg){.start = span->start, .end = end, .first = span};
        } else {
            rest = NULL;
            next = find_waker(&search, mpe, span, end);
        }
        if (next.mpe != NO_CORE) {
            leg.start = next.time;
            mpe = next.mpe;
            span = rest = NULL;
        }
        if (leg.start < end && !add_leg(path, leg))
            return false;
        end = leg.start;
    }
    return true;
}

unsigned critical_path_busy_core(const recent_past *history, uint64_t start, uint64_t end, unsigned otherwise)
{
    const path_search search = {history, otherwise, start, end};
    for (unsigned i = 0; i < ARIES_CORES; i++) {
        unsigned mpe = (otherwise + i) % ARIES_CORES;
        if (100 * busy_time(&search, mpe, start, end) >= NEARLY_ALL_PERCENT * (end - start))
            return mpe;
    }
    return otherwise;
}
