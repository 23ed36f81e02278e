/*
 * What a viewer saw of a run, in a form that does not depend on its speed. A shot is taken in each field in which the
 * screen has changed. A shot is a whole *picture* if it was flipped to, or if the machine was resting; others caught
 * the program while it drew in the buffer on screen. Of those only the pixels that were later drawn over are
 * remembered, as a sum, since a faster program passes through other half-drawn states but puts the same colours in each
 * pixel.
 */
#ifndef EMU_TOOLS_COMPARE_REEL_H
#define EMU_TOOLS_COMPARE_REEL_H

#include "emu/tools/common/snapshot.h"
#include "emu/tools/common/view.h"
#include "emu/tools/compare/pace.h"

typedef struct {
    view_settings settings;
    still_picture channels[VIDEO_CHANNELS]; /* Y, Cr, Cb and alpha, with the palette applied */
} screen_view;

typedef struct {
    uint64_t look;     /* a hash of the view and of the number of flips */
    uint64_t replaced; /* the sum, so far, over all that was drawn over on the screen */
    uint64_t frame, flips;
    pace_counts counts; /* at its flip, or else when it was taken */
    bool is_flip, is_picture;
    bool has_stood; /* it was not being drawn on */
} reel_shot;

typedef struct {
    uint64_t bitmap_hash; /* of the place that `picture` is being read from */
    uint32_t rows_read;
    still_picture picture;
    uint64_t memory_hash; /* of the SDRAM from which the last view was read whole, or 0 */
    uint32_t *backdrop;   /* for each pixel, what was first drawn over before the first picture, or 0 */
    size_t backdrop_count;
} reel_channel;

typedef struct {
    aries_machine *machine;
    uint64_t first_frame, first_flip;
    size_t count, room;
    reel_shot *shots;
    screen_view view; /* of the last shot */
    bool has_picture; /* in this mode */
    bool has_failed;  /* for want of memory */

    /* The field that is being scanned. */
    uint64_t taken_frame, flips, replaced, raster_changes;
    bool has_flipped, was_scanning;
    bool is_new_mode; /* the flip turned a channel on, or changed its size */
    pace_counts at_flip;
    uint64_t registers_hash, settings_hash;
    reel_channel channels[VIDEO_CHANNELS];
} picture_reel;

void reel_open(picture_reel *reel, aries_machine *machine);
void reel_close(picture_reel *reel);

/* After each pace_step. */
void reel_step(picture_reel *reel, const pace_meter *pace);

/* After the program has ended: what it left on the screen is a picture. */
void reel_end(picture_reel *reel, const pace_meter *pace);

/* Such as "overlay channel: 1 pixel differs, ...". False if the two are the same. */
bool reel_describe_views(const screen_view *before, const screen_view *after, aries_error *text);

/* The same for what was on the screen while the first picture was being drawn. */
bool reel_describe_backdrops(const picture_reel *before, const picture_reel *after, aries_error *text);

#endif
