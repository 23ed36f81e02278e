/*
 * The loops that an examination has found to be waiting, and the watch that recognises their iterations afterwards.
 * An iteration is known by its head and its length in instructions, which leaves out the waits and cache flushes inside
 * it. A loop that has found something to do runs other instructions, so that iteration is work.
 */
#ifndef EMU_CHIP_KNOWN_WAITS_H
#define EMU_CHIP_KNOWN_WAITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    KNOWN_WAITS = 16,
    KNOWN_POLLED_WORDS = 4,
    KNOWN_MOST_LENGTH = 4096,
    KNOWN_HEAD_SLOTS = 2048,
    KNOWN_ENOUGH_LOOKS = 4, /* after which a head is examined only when its turn comes by chance */
    WATCH_LOOPS = 12,
    WATCH_UNFINISHED_LENGTH = 128, /* that an inner iteration which is still under way may yet take off a length */
};

/* What a loop waits for, which only the profiler asks. */
typedef struct {
    bool reads_clock, reads_by_dma, asks_bios;
    uint32_t status; /* the address of a status register, or 0 */
    uint32_t count, words[KNOWN_POLLED_WORDS];
} known_subject;

typedef struct {
    uint32_t head;
    uint32_t length, slack; /* an inner wait that is over at once is a few instructions shorter */
    known_subject subject;
} known_wait;

typedef struct {
    uint32_t count;
    known_wait waits[KNOWN_WAITS];   /* the oldest first */
    uint8_t looks[KNOWN_HEAD_SLOTS]; /* examinations of the heads in each slot; 0 where one of them is known */
} known_waits;

/* A point in a core's life, or the distance between two. Each count wraps. */
typedef struct {
    uint32_t instructions, working, clock;
    uint32_t stalls; /* by DMA, which the other two leave out, and not counted as waiting */
} watch_time;

typedef struct {
    uint32_t head;
    uint32_t most;    /* the greatest length that could still be a wait; 0 if it is only inside such a loop */
    watch_time began; /* from the watch's origin */
    bool has_inner_jump, has_used_tags;
} watched_loop;

/* The targets of jumps back since the start of an iteration that may be a wait. It is usually empty. */
typedef struct {
    uint32_t count;
    watch_time origin; /* moves on with all that is left out */
    watched_loop loops[WATCH_LOOPS];
} loop_watch;

static inline uint32_t known_slot(uint32_t head)
{
    return head / 2 % KNOWN_HEAD_SLOTS;
}

/* No known wait has such a head, and only chance has it examined. */
static inline bool known_is_settled(const known_waits *known, uint32_t head)
{
    return known->looks[known_slot(head)] >= KNOWN_ENOUGH_LOOKS;
}

static inline watch_time watch_since(watch_time now, watch_time then)
{
    return (watch_time){now.instructions - then.instructions, now.working - then.working, now.clock - then.clock,
                        now.stalls - then.stalls};
}

/* Stops the watch's time for an interrupt, and starts it again afterwards. */
static inline void watch_switch(loop_watch *watch, watch_time now)
{
    watch->origin = watch_since(now, watch->origin);
}

/* The innermost loop has gone round as a plain poll, with so many instructions, up to `now`. */
static inline void watch_skip(loop_watch *watch, uint32_t instructions, watch_time now)
{
    watch->origin.instructions += instructions;
    if (watch->count)
        watch->loops[watch->count - 1].began = watch_since(now, watch->origin);
}

/* For a load from the data cache's tags, or a store to them. */
static inline void watch_note_tags(loop_watch *watch)
{
    for (uint32_t i = 0; i < watch->count; i++)
        watch->loops[i].has_used_tags = true;
}

static inline void watch_copy(loop_watch *copy, const loop_watch *watch)
{
    copy->count = watch->count;
    copy->origin = watch->origin;
    for (uint32_t i = 0; i < watch->count; i++)
        copy->loops[i] = watch->loops[i];
}

/* NULL if the watch did not see an iteration begin at `head`. */
static inline watched_loop *watch_find(loop_watch *watch, uint32_t head)
{
    for (watched_loop *loop = watch->loops + watch->count; loop > watch->loops;)
        if ((--loop)->head == head)
            return loop;
    return NULL;
}

static inline watch_time watch_age(const loop_watch *watch, const watched_loop *loop, watch_time now)
{
    return watch_since(watch_since(now, watch->origin), loop->began);
}

/* Ends an iteration, and leaves it out of the length of those around it. */
static inline void watch_leave_out(loop_watch *watch, const watched_loop *loop, uint32_t length)
{
    watch->count = (uint32_t)(loop - watch->loops);
    watch->origin.instructions += length;
}

/* Ends one that was work. It may have begun in an earlier pass through a loop around it, which stays open. */
static inline void watch_close(loop_watch *watch, const watched_loop *loop)
{
    const watched_loop *end = watch->loops + watch->count;
    watch->count = (uint32_t)(loop - watch->loops);
    while (++loop < end)
        if (loop->most)
            watch->loops[watch->count++] = *loop;
}

/* Forgets those outside the first that can still be a wait, and makes room for one more. */
void watch_drop_outer_loops(loop_watch *watch);

/* Also forgets the loops that have gone on for too long to be waits. */
static inline void watch_begin_iteration(loop_watch *watch, uint32_t head, uint32_t most, watch_time now)
{
    watch_time began = watch_since(now, watch->origin);
    for (watched_loop *loop = watch->loops, *end = loop + watch->count; loop < end; loop++) {
        loop->has_inner_jump = true;
        if (loop->most && began.instructions - loop->began.instructions > loop->most + WATCH_UNFINISHED_LENGTH)
            loop->most = 0;
    }
    if (watch->count && (!watch->loops[0].most || watch->count == WATCH_LOOPS))
        watch_drop_outer_loops(watch);
    if (watch->count || most)
        watch->loops[watch->count++] = (watched_loop){head, most, .began = began};
}

/* Whether two watches will behave alike from these times on. */
bool watches_are_equal(const loop_watch *one, watch_time one_now, const loop_watch *other, watch_time other_now);

const known_wait *known_find(const known_waits *known, uint32_t head, uint32_t length);

const known_wait *known_newest(const known_waits *known, uint32_t head);

/* The greatest length of a wait at `head`, or 0. */
uint32_t known_longest(const known_waits *known, uint32_t head);

/* Whether a head has yet to be examined as often as every loop is. */
bool known_is_new(const known_waits *known, uint32_t head);

void known_count_look(known_waits *known, uint32_t head);
void known_add(known_waits *known, const known_wait *wait);
void known_forget(known_waits *known, uint32_t head, uint32_t length);

#endif
