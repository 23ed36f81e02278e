#include "emu/tools/debug/moments.h"

#include <math.h>
#include <stdlib.h>

static void drop_moment(moment_list *history, size_t index)
{
    free(history->moments[index]->state);
    free(history->moments[index]);
    for (history->moment_count--; index < history->moment_count; index++)
        history->moments[index] = history->moments[index + 1];
}

/* The one whose loss leaves the smallest gap for its distance from the present. */
static size_t least_needed(const moment_list *history, uint64_t now)
{
    size_t best = 1;
    double best_gap = INFINITY;
    for (size_t i = 1; i + 1 < history->moment_count; i++) {
        double gap = (double)(history->moments[i + 1]->cycle - history->moments[i - 1]->cycle) /
                     (1 + fabs((double)now - (double)history->moments[i]->cycle));
        if (gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    return best;
}

void moments_keep(moment_list *history, const aries_machine *machine, const run_tracker *tracker)
{
    uint64_t now = chip_cycle(inspect_chip(machine));
    if (history->moment_count && moments_before(history, now, ARIES_NO_LIMIT)->cycle == now)
        return;
    if (history->moment_count == MOMENTS_MOST)
        drop_moment(history, least_needed(history, now));
    past_moment *moment = calloc(1, sizeof *moment);
    aries_error error;
    if (!moment || !aries_save_state(machine, &moment->state, &moment->state_size, &error)) {
        free(moment);
        return;
    }
    moment->cycle = now;
    moment->frame = inspect_chip(machine)->frames;
    moment->was_watched = tracker;
    if (tracker) {
        memcpy(moment->cores, tracker->cores, sizeof moment->cores);
        moment->origins = tracker->map.local;
    }
    size_t index = history->moment_count++;
    for (; index && history->moments[index - 1]->cycle > now; index--)
        history->moments[index] = history->moments[index - 1];
    history->moments[index] = moment;
}

const past_moment *moments_before(const moment_list *history, uint64_t cycle, uint64_t frame)
{
    size_t index = history->moment_count - 1;
    while (index && (history->moments[index]->cycle > cycle || history->moments[index]->frame > frame))
        index--;
    return history->moments[index];
}

void moments_forget(moment_list *history, uint64_t frame)
{
    while (history->moment_count)
        drop_moment(history, history->moment_count - 1);
    while (history->change_count && history->changes[history->change_count - 1].frame > frame)
        history->change_count--;
    history->played_frames = dma_earlier(history->played_frames, frame + 1);
}

void moments_free(moment_list *history)
{
    moments_forget(history, 0);
    free(history->changes);
}

static bool are_same(const pad_state *one, const pad_state *other)
{
    for (size_t pad = 0; pad < PAD_SLOTS; pad++)
        if (!pad_feed_is_same(one[pad], other[pad]))
            return false;
    return true;
}

bool moments_add_pads(moment_list *history, uint64_t frame, const pad_state pads[PAD_SLOTS])
{
    history->played_frames = frame + 1;
    if (history->change_count && are_same(history->changes[history->change_count - 1].pads, pads))
        return true;
    played_pads *changes = realloc(history->changes, (history->change_count + 1) * sizeof *changes);
    if (!changes)
        return false;
    history->changes = changes;
    changes[history->change_count].frame = frame;
    memcpy(changes[history->change_count++].pads, pads, sizeof changes->pads);
    return true;
}

const pad_state *moments_pads(const moment_list *history, uint64_t frame)
{
    size_t count = history->change_count;
    while (count && history->changes[count - 1].frame > frame)
        count--;
    return count ? history->changes[count - 1].pads : NULL;
}
