#include "emu/app/profile/comparison.h"

#include <inttypes.h>

/* How many frames BEFORE may overrun its limit to finish a picture, and how much slower AFTER may be. */
enum { GRACE_FRAMES = 30, MOST_SLOWDOWN = 8 };

/* The counting ends within so many cycles of the last flip. */
enum { LOOK_CYCLES = 512 };

static uint64_t flips_of(const program_runner *runner)
{
    return aries_get_report(runner->machine)->flips;
}

static uint64_t frames_of(const program_runner *runner)
{
    return aries_get_report(runner->machine)->frames - runner->first_frame;
}

static void end_counting(run_comparison *comparison, int side)
{
    if (comparison->has_counted[side])
        return;
    comparison->has_counted[side] = true;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        comparison->working[side][mpe] += aries_get_report(comparison->runners[side].machine)->cores[mpe].working;
    if (comparison->profiles[side] && !profile_finish(comparison->profiles[side]))
        comparison->lacked_memory = true;
}

/*
 * Runs to the end of the frame that has the next flip. If that is frame `last` or a later one, the counting ends at the
 * flip itself, since the two sides would do unequal parts of their next pictures in the rest of the frame.
 */
static bool run_to_flip(run_comparison *comparison, int side, uint64_t last)
{
    program_runner *runner = &comparison->runners[side];
    uint64_t flips = flips_of(runner);
    while (flips_of(runner) == flips && runner_is_going(runner)) {
        uint64_t frames = frames_of(runner);
        bool is_last = frames + 1 >= last;
        runner->pause_cycle = is_last ? aries_get_report(runner->machine)->cycles + LOOK_CYCLES : 0;
        runner_run_frame(runner, (pad_state){0});
        runner->pause_cycle = 0;
        if (is_last && flips_of(runner) != flips) {
            end_counting(comparison, side);
            if (frames_of(runner) == frames && runner_is_going(runner))
                runner_run_frame(runner, (pad_state){0});
        }
    }
    return flips_of(runner) != flips;
}

static void note_difference(run_comparison *comparison, const char *when, const char *how)
{
    if (!comparison->differing++)
        machine_fail(&comparison->first_difference, "%s: %s", when, how);
}

/* The display mixes two fields, which may be of different pictures, so the buffers are compared instead. */
static void compare_pictures(run_comparison *comparison, const char *when)
{
    comparison->pictures++;
    for (picture_source source = PICTURE_MAIN; source < PICTURE_SOURCES; source++) {
        still_picture before = picture_take(comparison->runners[BEFORE].machine, source);
        still_picture after = picture_take(comparison->runners[AFTER].machine, source);
        picture_difference difference = picture_compare(&before, &after, &(picture_rule){0}, NULL);
        aries_error how;
        aries_error where;
        picture_describe(difference, &before, &after, &how);
        picture_free(&before);
        picture_free(&after);
        machine_fail(&where, "%s, %s channel", when, source == PICTURE_MAIN ? "main" : "overlay");
        if (difference.differs) {
            note_difference(comparison, where.message, how.message);
            return;
        }
    }
}

static void set_limit(program_runner *runner, uint64_t frames)
{
    runner->frame_limit = runner->first_frame + frames;
    runner->stop = runner->stop == RUN_FRAMES || runner->stop == RUN_CYCLES ? RUN_GOING : runner->stop;
}

/* A limit in cycles counts as the frame in which it falls. */
static uint64_t last_frame_of(const program_runner *runner)
{
    uint64_t frames = runner->frame_limit - runner->first_frame;
    if (runner->cycle_limit == ARIES_NO_LIMIT)
        return frames;
    double frames_a_second = aries_get_report(runner->machine)->pal ? 50 : 59.94;
    return dma_earlier(
        frames, (uint64_t)((double)(runner->cycle_limit - runner->first_cycle) * frames_a_second / ARIES_BUS_HZ));
}

/* Returns whether it ended on a pair, as against a stretch without flips or the end of a program. */
static bool run_pairs(run_comparison *comparison)
{
    program_runner *before = &comparison->runners[BEFORE];
    program_runner *after = &comparison->runners[AFTER];
    uint64_t limit = last_frame_of(before);
    after->cycle_limit = ARIES_NO_LIMIT;
    for (uint64_t last_flip = 0;; last_flip = frames_of(before)) {
        bool is_flipping = comparison->pictures > 1 && (last_flip >= limit || limit - last_flip <= GRACE_FRAMES);
        if (is_flipping) {
            before->cycle_limit = ARIES_NO_LIMIT;
            set_limit(before, limit + GRACE_FRAMES);
        }
        if (!run_to_flip(comparison, BEFORE, is_flipping ? limit : ARIES_NO_LIMIT))
            return false;
        char when[32];
        snprintf(when, sizeof when, "flip %" PRIu64, flips_of(before));
        set_limit(after, MOST_SLOWDOWN * frames_of(before) + GRACE_FRAMES);
        if (!run_to_flip(comparison, AFTER, comparison->has_counted[BEFORE] ? 0 : ARIES_NO_LIMIT)) {
            comparison->pictures++;
            note_difference(comparison, when, "AFTER never showed it");
            return true;
        }
        compare_pictures(comparison, when);
        if (comparison->has_counted[BEFORE])
            return true;
    }
}

static void run_to_end(run_comparison *comparison)
{
    program_runner *before = &comparison->runners[BEFORE];
    program_runner *after = &comparison->runners[AFTER];
    bool has_ended = before->stop != RUN_FRAMES && before->stop != RUN_CYCLES;
    set_limit(after, has_ended ? MOST_SLOWDOWN * frames_of(before) + GRACE_FRAMES : frames_of(before));
    if (before->stop == RUN_CYCLES) {
        after->frame_limit = ARIES_NO_LIMIT;
        after->cycle_limit = before->cycle_limit;
    }
    while (run_to_flip(comparison, AFTER, ARIES_NO_LIMIT))
        if (has_ended)
            note_difference(comparison, "at the end", "AFTER showed more pictures");
    if (flips_of(before) || flips_of(after))
        compare_pictures(comparison, "at the end");
}

void comparison_run(run_comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        const aries_report *report = aries_get_report(comparison->runners[side].machine);
        for (int mpe = 0; mpe < ARIES_CORES; mpe++)
            comparison->working[side][mpe] = -report->cores[mpe].working;
    }
    if (!run_pairs(comparison))
        run_to_end(comparison);
    for (int side = 0; side < SIDES; side++) {
        program_runner *runner = &comparison->runners[side];
        runner->stop = runner->stop == RUN_GOING ? RUN_FRAMES : runner->stop;
        comparison->frames[side] = frames_of(runner);
        end_counting(comparison, side);
    }
}

uint64_t comparison_working(const run_comparison *comparison, int side)
{
    uint64_t sum = 0;
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        sum += comparison->working[side][mpe];
    return sum;
}
