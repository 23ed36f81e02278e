#include "emu/tools/pixel/search.h"

#include "emu/tools/common/view.h"

#include <stdlib.h>

enum {
    RECENT_FRAMES = 8,   /* where to look first, in a buffer that stays on screen */
    SEARCH_FRAMES = 120, /* and next */
    CHECKPOINT_FRAMES = 60,
    LEAD_FRAMES = 2, /* in which a recorder learns the calls that are under way */
};

static const aries_chip *chip_of(const program_runner *runner)
{
    return inspect_chip(runner->machine);
}

static void note_showing(pixel_history *history)
{
    const aries_chip *chip = chip_of(history->runner);
    buffer_showing now = {.frame =
                              chip->frames - (chip->frames && chip_cycle(chip) == history->runner->whole_frame_cycles)};
    now.is_shown = shown_buffer_of(history->runner->machine, history->channel, &now.buffer);
    const buffer_showing *last = history->showing_count ? &history->showings[history->showing_count - 1] : NULL;
    if (last ? last->is_shown == now.is_shown && shown_buffer_is_same(&last->buffer, &now.buffer) : !now.is_shown)
        return;
    buffer_showing *larger = realloc(history->showings, (history->showing_count + 1) * sizeof *larger);
    history->has_failed |= !larger;
    if (larger) {
        history->showings = larger;
        larger[history->showing_count++] = now;
    }
}

/* A state has none of the files that the program may have written. Without memory for one, a repeat takes longer. */
static void keep_checkpoint(pixel_history *history)
{
    const program_runner *runner = history->runner;
    run_checkpoint now = {.frame = chip_of(runner)->frames};
    aries_error error;
    if ((now.frame - runner->first_frame) % CHECKPOINT_FRAMES || runner->setup.is_writable ||
        runner->stop != RUN_GOING || now.frame == runner->first_frame ||
        !aries_save_state(runner->machine, &now.state, &now.state_size, &error))
        return;
    free(history->checkpoints[0].state);
    memmove(history->checkpoints, history->checkpoints + 1, (PIXEL_CHECKPOINTS - 1) * sizeof now);
    history->checkpoints[PIXEL_CHECKPOINTS - 1] = now;
}

static void watch_first_run(void *context)
{
    note_showing(context);
    keep_checkpoint(context);
}

bool pixel_history_open(pixel_history *history, program_runner *runner, aries_error *error)
{
    history->runner = runner;
    runner->watch = watch_first_run;
    runner->watcher = history;
    note_showing(history);
    return rerun_remember(runner, &history->start, error);
}

void pixel_history_close(pixel_history *history)
{
    rerun_forget(&history->start);
    for (size_t i = 0; i < PIXEL_CHECKPOINTS; i++)
        free(history->checkpoints[i].state);
    free(history->showings);
    pixel_writes_free(&history->writes);
    overdraw_close(&history->overdraw);
}

/* Pictures */

static bool shows_buffer(const pixel_history *history, size_t index)
{
    return history->showings[index].is_shown &&
           shown_buffer_is_same(&history->showings[index].buffer, &history->buffer);
}

/* A program may start on a buffer's next picture in the last frame that shows the one before. */
static uint64_t picture_start(const pixel_history *history, uint64_t frame)
{
    for (size_t i = history->showing_count; i-- > 1;) {
        uint64_t left = history->showings[i].frame;
        if (shows_buffer(history, i - 1) && left <= frame + 1 && left > history->runner->first_frame)
            return left - 1;
    }
    return history->runner->first_frame;
}

static bool was_on_screen(const pixel_history *history, uint64_t frame)
{
    size_t count = history->showing_count;
    while (count && history->showings[count - 1].frame > frame)
        count--;
    return count && shows_buffer(history, count - 1) && picture_start(history, frame) != frame;
}

static uint64_t frames_before(const pixel_history *history, uint64_t frame, uint64_t count)
{
    return frame - dma_earlier(count, frame - history->runner->first_frame);
}

/* Watching */

static bool skip_to(pixel_history *history, program_runner *again, uint64_t frame)
{
    uint32_t value = shown_buffer_value(&history->buffer, chip_of(again)->sdram, history->x, history->y);
    history->last_change = again->first_frame;
    while (chip_of(again)->frames < frame && runner_is_going(again)) {
        uint64_t this_frame = chip_of(again)->frames;
        uint32_t before = value;
        runner_run_frame(again, (pad_state){0});
        value = shown_buffer_value(&history->buffer, chip_of(again)->sdram, history->x, history->y);
        history->last_change = value != before ? this_frame : history->last_change;
    }
    return again->stop != RUN_QUIT;
}

/* The second stretch has to start from the beginning, to find the last change before it. */
static rerun_start start_for(const pixel_history *history, uint64_t frame)
{
    rerun_start start = history->start;
    for (const run_checkpoint *each = history->checkpoints; each < history->checkpoints + PIXEL_CHECKPOINTS; each++)
        if (each->state && each->frame <= frame && history->stretch_count == 1)
            start = (rerun_start){.model = start.model, .state = each->state, .state_size = each->state_size};
    return start;
}

static bool ends_alike(const pixel_history *history, const program_runner *again)
{
    return chip_cycle(chip_of(again)) == chip_cycle(chip_of(history->runner)) &&
           shown_buffer_value(&history->buffer, chip_of(again)->sdram, history->x, history->y) == history->value;
}

static bool watch_stretch(pixel_history *history, frame_stretch stretch, pixel_writes *writes, aries_error *error)
{
    program_runner again;
    recorder_task task = {history->buffer, history->x, history->y,
                          stretch.first,   writes,     history->wants_overdraw ? &history->overdraw : NULL};
    uint64_t lead = stretch.first - history->runner->first_frame <= RECENT_FRAMES ? RECENT_FRAMES : LEAD_FRAMES;
    uint64_t first_watched = frames_before(history, stretch.first, lead);
    rerun_start start = start_for(history, first_watched);
    bool is_open = rerun_open(&start, TIMING_DEFAULT, &again, error);
    if (is_open && skip_to(history, &again, first_watched)) {
        pixel_recorder *recorder = recorder_start(again.machine, &task);
        writes->has_failed |= !recorder;
        while (recorder && chip_of(&again)->frames < stretch.end && runner_is_going(&again))
            runner_run_frame(&again, (pad_state){0});
        if (recorder)
            recorder_finish(recorder);
    }
    bool was_interrupted = again.stop == RUN_QUIT;
    bool has_strayed = is_open && again.stop != RUN_GOING && !ends_alike(history, &again);
    rerun_close(&again);
    pixel_writes_sort(writes);
    return is_open && (!was_interrupted || fail_with(error, "it was interrupted")) &&
           (!writes->has_failed || fail_with(error, "out of memory")) &&
           (!has_strayed ||
            fail_with(error, "a repeat of the run ended differently; did a file that it reads change?"));
}

/* Choosing */

/* The later write that repeats this one, if a buffer that stays on screen is drawn again and again. Or NULL. */
static const pixel_write *repeat_of(const pixel_history *history, const pixel_write *write)
{
    const pixel_write *end = history->writes.all + history->writes.count;
    for (const pixel_write *later = write + 1; later < end && was_on_screen(history, write->frame); later++)
        if (later->frame > write->frame && pixel_write_has_same_calls(write, later))
            return later;
    return NULL;
}

/* Drops the writes of earlier pictures. Returns whether the picture's own are all there, and sets the overdraw's. */
static bool cut_to_picture(pixel_history *history, overdraw_map *bounds)
{
    pixel_writes *writes = &history->writes;
    if (!writes->count)
        return false;
    uint64_t start = picture_start(history, writes->all[writes->count - 1].frame);
    size_t kept_from = writes->count;
    const pixel_write *repeat = NULL;
    while (kept_from && writes->all[kept_from - 1].frame >= start &&
           !(repeat = repeat_of(history, &writes->all[kept_from - 1])))
        kept_from--;
    bool is_whole = repeat || start >= history->first_frame;
    if (repeat) {
        bounds->first_cycle = writes->all[kept_from - 1].asked + 1;
        bounds->last_cycle = repeat->asked;
        history->overdraw_frames = (frame_stretch){writes->all[kept_from - 1].frame, repeat->frame + 1};
    }
    if (is_whole)
        history->first_frame = repeat ? writes->all[kept_from].frame : start;
    pixel_writes_drop(writes, 0, kept_from);
    return is_whole;
}

static frame_stretch next_stretch(const pixel_history *history, uint64_t end)
{
    if (history->from_frame.is_given)
        return (frame_stretch){history->runner->first_frame + history->from_frame.value, end};
    if (!history->stretch_count) {
        uint64_t start = picture_start(history, history->showings[history->showing_count - 1].frame - 1);
        bool flips = history->showing_count > 1 && end - start <= SEARCH_FRAMES;
        return (frame_stretch){flips ? start : frames_before(history, end, RECENT_FRAMES + 1), end};
    }
    if (history->stretch_count == PIXEL_MOST_STRETCHES - 1)
        end = dma_earlier(end, history->last_change + SEARCH_FRAMES / 2);
    return (frame_stretch){frames_before(history, end, SEARCH_FRAMES), end};
}

/* For a picture whose bounds were found only by watching it. */
static bool count_again(pixel_history *history, overdraw_map bounds, aries_error *error)
{
    overdraw_map *map = &history->overdraw;
    overdraw_close(map);
    if (!overdraw_open(map, history->buffer.bitmap))
        return fail_with(error, "out of memory");
    map->first_cycle = bounds.first_cycle;
    map->last_cycle = bounds.last_cycle;
    frame_stretch frames = history->overdraw_frames;
    frames.first = frames_before(history, frames.first, 1);
    pixel_writes again = {0};
    bool is_counted = watch_stretch(history, frames, &again, error);
    pixel_writes_free(&again);
    return is_counted;
}

static bool search(pixel_history *history, aries_error *error)
{
    const aries_chip *chip = chip_of(history->runner);
    uint64_t end = chip->frames + 1;
    overdraw_map bounds = {0};
    history->first_frame = end;
    history->overdraw_frames.end = end;
    if (!history->from_frame.is_given)
        history->overdraw.first_frame = picture_start(history, history->showings[history->showing_count - 1].frame - 1);
    bool is_whole = false;
    while (!is_whole && history->stretch_count < PIXEL_MOST_STRETCHES &&
           history->first_frame > history->runner->first_frame) {
        frame_stretch stretch = next_stretch(history, history->first_frame);
        history->stretches[history->stretch_count++] = stretch;
        history->first_frame = stretch.first;
        history->overdraw_frames.first =
            stretch.first > history->overdraw.first_frame ? stretch.first : history->overdraw.first_frame;
        if (!watch_stretch(history, stretch, &history->writes, error))
            return false;
        is_whole = history->from_frame.is_given || cut_to_picture(history, &bounds) ||
                   (!history->has_point && stretch.first <= history->overdraw.first_frame);
    }
    return !history->wants_overdraw || !bounds.last_cycle || count_again(history, bounds, error);
}

bool pixel_history_find(pixel_history *history, aries_error *error)
{
    const program_runner *runner = history->runner;
    if (!shown_buffer_of(runner->machine, history->channel, &history->buffer))
        return fail_with(error, "the %s shows nothing at the stop, after %s frames", view_part_names[history->channel],
                         number_grouped(chip_of(runner)->frames).text);
    if (history->from_frame.is_given && history->from_frame.value > chip_of(runner)->frames - runner->first_frame)
        return fail_with(error, "it stopped (%s) before --from-frame", runner_stop_names[runner->stop]);
    if (!history->has_point) {
        history->x = history->buffer.bitmap.columns / 2;
        history->y = history->buffer.bitmap.rows / 2;
    }
    if (!shown_buffer_check_point(&history->buffer, history->x, history->y, error))
        return false;
    if (history->has_failed || (history->wants_overdraw && !overdraw_open(&history->overdraw, history->buffer.bitmap)))
        return fail_with(error, "out of memory");
    history->value = shown_buffer_value(&history->buffer, chip_of(runner)->sdram, history->x, history->y);
    return search(history, error);
}
