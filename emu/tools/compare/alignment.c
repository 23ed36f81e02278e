#include "emu/tools/compare/alignment.h"

/* How many frames BEFORE may overrun its limit to finish a picture, and how much slower one side may be. */
enum { GRACE_FRAMES = 30, MOST_SLOWDOWN = 8 };

enum { SETTLED_AFTER_PICTURES = 2 };

const char *const side_names[SIDES] = {"BEFORE", "AFTER"};

static picture_reel *reel_of(const run_alignment *alignment, int side)
{
    return &alignment->sides[side].reel;
}

/* Frames since the screen last changed. */
static uint64_t still_frames(const run_recording *recording)
{
    const picture_reel *reel = &recording->reel;
    uint64_t changed = reel->count ? reel->shots[reel->count - 1].frame : 0;
    return recording_frames(recording) > changed ? recording_frames(recording) - changed : 0;
}

static bool is_at_new_picture(const run_recording *recording)
{
    const picture_reel *reel = &recording->reel;
    return reel->count > 1 && reel->shots[reel->count - 1].is_picture && !still_frames(recording);
}

/* Whether it waits, and its screen has been still for much longer than it took over any picture. */
static bool has_settled(const run_recording *recording)
{
    const picture_reel *reel = &recording->reel;
    uint64_t longest = 0;
    for (size_t i = 1; i < reel->count; i++)
        if (reel->shots[i].frame - reel->shots[i - 1].frame > longest)
            longest = reel->shots[i].frame - reel->shots[i - 1].frame;
    return recording_is_resting(recording) && still_frames(recording) > SETTLED_AFTER_PICTURES * (longest + 1);
}

static void run_before(run_recording *before, uint64_t frames)
{
    while (recording_frames(before) < frames && recording_is_going(before))
        recording_run_frame(before);
    while (before->reel.count && !is_at_new_picture(before) && !has_settled(before) &&
           recording_frames(before) < frames + GRACE_FRAMES && recording_is_going(before))
        recording_run_frame(before);
}

bool alignment_advance(run_alignment *alignment, int side)
{
    run_recording *recording = &alignment->sides[side];
    if (!recording_is_going(recording) || recording_frames(recording) >= alignment->most_frames)
        return false;
    recording_run_frame(recording);
    return true;
}

/* The index of the side's first picture that has no partner yet, or its count of shots. */
static size_t next_picture(const run_alignment *alignment, int side)
{
    const picture_reel *reel = reel_of(alignment, side);
    size_t index = alignment->next_shots[side];
    while (index < reel->count && !reel->shots[index].is_picture)
        index++;
    return index;
}

static void note_mismatch(run_alignment *alignment, mismatch_kind kind, const size_t shots[SIDES], int lacking)
{
    if (!alignment->differing++)
        alignment->first_mismatch = (picture_mismatch){kind, alignment->pictures, {shots[0], shots[1]}, lacking};
}

static void pair(run_alignment *alignment, const size_t shots[SIDES])
{
    uint64_t replaced[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const reel_shot *shot = &reel_of(alignment, side)->shots[shots[side]];
        replaced[side] = shot->replaced - alignment->last[side].replaced;
        alignment->last[side] = *shot;
        if (!alignment->pictures)
            alignment->first[side] = *shot;
        alignment->next_shots[side] = shots[side] + 1;
    }
    alignment->pictures++;
    if (alignment->last[BEFORE].look != alignment->last[AFTER].look)
        note_mismatch(alignment, MISMATCH_PICTURE, shots, 0);
    else if (replaced[BEFORE] != replaced[AFTER])
        note_mismatch(alignment, MISMATCH_ON_WAY, shots, 0);
}

/* A picture of one side may be a mere shot of the other, which went straight on to draw the next. */
static bool find_partner(const run_alignment *alignment, int side, size_t shots[SIDES])
{
    const picture_reel *own = reel_of(alignment, side);
    const picture_reel *other = reel_of(alignment, !side);
    for (size_t i = alignment->next_shots[!side]; shots[side] < own->count && i < other->count && i <= shots[!side];
         i++) {
        if (other->shots[i].look == own->shots[shots[side]].look) {
            shots[!side] = i;
            return true;
        }
    }
    return false;
}

/* Pairs all that it can. Returns the side that has yet to show a picture of the other's, or SIDES. */
static int pair_pictures(run_alignment *alignment)
{
    for (;;) {
        size_t shots[SIDES] = {next_picture(alignment, BEFORE), next_picture(alignment, AFTER)};
        bool has[SIDES] = {shots[BEFORE] < reel_of(alignment, BEFORE)->count,
                           shots[AFTER] < reel_of(alignment, AFTER)->count};
        if (!find_partner(alignment, BEFORE, shots) && !find_partner(alignment, AFTER, shots) &&
            !(has[BEFORE] && has[AFTER]))
            return has[BEFORE] ? AFTER : has[AFTER] ? BEFORE : SIDES;
        pair(alignment, shots);
    }
}

/* Of two that have shown the same pictures: the one that has yet to end, or to settle, as the other has. Or SIDES. */
static int side_behind(const run_alignment *alignment, uint64_t still)
{
    const run_recording *before = &alignment->sides[BEFORE];
    const run_recording *after = &alignment->sides[AFTER];
    if (recording_has_ended(before) || recording_has_ended(after))
        return !recording_has_ended(after) ? AFTER : !recording_has_ended(before) ? BEFORE : SIDES;
    if (alignment->ends_on_picture)
        return SIDES;
    bool is_drawing = alignment->next_shots[BEFORE] < before->reel.count;
    if (is_drawing ? recording_frames(after) < recording_frames(before) : still_frames(after) < still)
        return AFTER;
    if (recording_is_resting(before) == recording_is_resting(after))
        return SIDES;
    return recording_is_resting(before) ? AFTER : BEFORE;
}

static void keep_up(run_alignment *alignment)
{
    uint64_t still = still_frames(&alignment->sides[BEFORE]);
    for (bool has_shown_more = false;;) {
        int lacking = pair_pictures(alignment);
        if (has_shown_more && lacking == SIDES) {
            alignment->ends_on_picture = alignment->pictures > 1;
            still = 0;
        }
        has_shown_more = lacking == BEFORE;
        int behind = lacking < SIDES ? lacking : side_behind(alignment, still);
        if (behind < SIDES && alignment_advance(alignment, behind))
            continue;
        if (lacking < SIDES) {
            alignment->pictures++;
            note_mismatch(alignment, MISMATCH_MISSING,
                          (size_t[]){next_picture(alignment, BEFORE), next_picture(alignment, AFTER)}, lacking);
        }
        return;
    }
}

/* What is on the screens when both stop has to agree too, though it is no whole picture. */
static void pair_last_shots(run_alignment *alignment)
{
    const picture_reel *reels[SIDES] = {reel_of(alignment, BEFORE), reel_of(alignment, AFTER)};
    if (alignment->next_shots[BEFORE] == reels[BEFORE]->count && alignment->next_shots[AFTER] == reels[AFTER]->count)
        return;
    alignment->was_drawing =
        !recording_is_resting(&alignment->sides[BEFORE]) && !recording_is_resting(&alignment->sides[AFTER]);
    if (reels[BEFORE]->count && reels[AFTER]->count) {
        pair(alignment, (size_t[]){reels[BEFORE]->count - 1, reels[AFTER]->count - 1});
    } else {
        alignment->pictures++;
        note_mismatch(alignment, MISMATCH_MISSING, (size_t[]){0, 0}, reels[BEFORE]->count ? AFTER : BEFORE);
    }
}

void alignment_run(run_alignment *alignment, run_recording sides[SIDES], uint64_t frames)
{
    run_before(&sides[BEFORE], frames);
    *alignment = (run_alignment){
        .sides = sides,
        .most_frames = MOST_SLOWDOWN * recording_frames(&sides[BEFORE]) + GRACE_FRAMES,
        .ends_on_picture = is_at_new_picture(&sides[BEFORE]) && !recording_has_ended(&sides[BEFORE]),
    };
    if (sides[BEFORE].has_faulted)
        alignment_advance(alignment, AFTER);
    else
        keep_up(alignment);
    alignment->ends_on_picture &= !recording_has_ended(&sides[BEFORE]) && !recording_has_ended(&sides[AFTER]);
    if (!alignment->ends_on_picture && !alignment->differing)
        pair_last_shots(alignment);
}
