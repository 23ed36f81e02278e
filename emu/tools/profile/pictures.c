#include "emu/tools/profile/pictures.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_PICTURES = 2,
    PAUSE_FRAMES = 30,      /* a picture that lasts this long is a pause... */
    PAUSE_PERCENT = 10,     /* ...if the cores together work for less of that time... */
    PAUSE_BUS_PERCENT = 60, /* ...and the buses, which serve the display too, for less than this */
    NEIGHBOURS = 5,
};

void frames_open(frame_list *frames, const aries_report *report)
{
    *frames = (frame_list){.first_frame = report->frames, .first_cycle = report->cycles, .first_flips = report->flips};
    frame_meter_start(&frames->meter, report);
}

void frames_note(frame_list *frames, const aries_report *report)
{
    if (report->frames == frames->first_frame + frames->count || frames->has_failed)
        return;
    if (frames->count == frames->room) {
        size_t room = 2 * frames->room + 128;
        frame_cost *all = realloc(frames->all, room * sizeof *all);
        frames->has_failed = !all;
        if (!all)
            return;
        frames->all = all;
        frames->room = room;
    }
    frames->all[frames->count++] = frame_meter_take(&frames->meter, report);
}

static void add_picture(const frame_list *frames, size_t first, size_t end, picture_list *pictures)
{
    timed_picture picture = {frames->first_frame + first, end - first, 0};
    uint64_t cycles = 0;
    uint64_t bus_busy = 0;
    for (const frame_cost *cost = frames->all + first; cost < frames->all + end; cost++) {
        cycles += cost->cycles;
        bus_busy += cost->main_busy + cost->other_busy;
        for (int mpe = 0; mpe < ARIES_CORES; mpe++)
            picture.working += frame_cost_working_time(cost, mpe);
    }
    if (picture.frames >= PAUSE_FRAMES && 100 * picture.working < PAUSE_PERCENT * cycles &&
        100 * bus_busy < PAUSE_BUS_PERCENT * cycles)
        pictures->pauses++;
    else
        pictures->in_order[pictures->count++] = picture;
}

/* The first flip since reset is the display coming on, and what follows it is the rest of the program's start. */
static void cut_at_flips(const frame_list *frames, picture_list *pictures)
{
    uint64_t flips = frames->first_flips;
    size_t began = SIZE_MAX;
    for (size_t i = 0; i < frames->count; i++) {
        flips += frames->all[i].flips;
        if (!frames->all[i].flips || flips == 1)
            continue;
        if (began != SIZE_MAX)
            add_picture(frames, began, i, pictures);
        began = i;
    }
    pictures->last_frames = began == SIZE_MAX ? 0 : frames->count - began;
}

static int slowest_first(const void *left, const void *right)
{
    const timed_picture *one = left;
    const timed_picture *other = right;
    if (one->frames != other->frames)
        return one->frames > other->frames ? -1 : 1;
    if (one->working != other->working)
        return one->working > other->working ? -1 : 1;
    return (one->frame > other->frame) - (one->frame < other->frame);
}

bool pictures_find(const frame_list *frames, picture_list *pictures)
{
    *pictures = (picture_list){.in_order = calloc(frames->count + 1, sizeof(timed_picture)),
                               .slowest_first = calloc(frames->count + 1, sizeof(timed_picture))};
    if (!pictures->in_order || !pictures->slowest_first || frames->has_failed)
        return false;
    cut_at_flips(frames, pictures);
    if (pictures->count < LEAST_PICTURES) {
        *pictures = (picture_list){0, pictures->in_order, pictures->slowest_first, .are_frames = true};
        for (size_t i = 0; i < frames->count; i++)
            add_picture(frames, i, i + 1, pictures);
    }
    pictures->first_frame = frames->first_frame;
    memcpy(pictures->slowest_first, pictures->in_order, pictures->count * sizeof(timed_picture));
    qsort(pictures->slowest_first, pictures->count, sizeof(timed_picture), slowest_first);
    return true;
}

void pictures_free(picture_list *pictures)
{
    free(pictures->in_order);
    free(pictures->slowest_first);
}

uint64_t pictures_usual_frames(const picture_list *pictures)
{
    return pictures->slowest_first[pictures->count / 2].frames;
}

/* The middle one of the nearest few of the usual length. If `slow` has that too, its busy neighbours would show
 * nothing. */
timed_picture pictures_usual_near(const picture_list *pictures, timed_picture slow)
{
    const timed_picture *quartile = &pictures->slowest_first[pictures->count / 4];
    size_t at = 0;
    while (pictures->in_order[at].frame != slow.frame)
        at++;
    timed_picture near[NEIGHBOURS];
    size_t found = 0;
    for (size_t step = 2; found < NEIGHBOURS && step / 2 < pictures->count; step++) {
        size_t index = step % 2 ? at + step / 2 : at - step / 2;
        const timed_picture *other = index < pictures->count ? &pictures->in_order[index] : NULL;
        if (other && other->frames == pictures_usual_frames(pictures) &&
            (other->frames < slow.frames || other->working <= quartile->working))
            near[found++] = *other;
    }
    qsort(near, found, sizeof *near, slowest_first);
    return found ? near[found / 2] : pictures->slowest_first[pictures->count - 1];
}
