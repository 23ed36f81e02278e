#include "emu/tools/compare/reel.h"

#include <stdlib.h>
#include <xxhash.h>

static size_t count_of(const still_picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

void reel_open(picture_reel *reel, aries_machine *machine)
{
    *reel = (picture_reel){
        .machine = machine, .first_frame = inspect_chip(machine)->frames, .first_flip = inspect_chip(machine)->flips};
    reel->view.settings.is_blank = true;
}

void reel_close(picture_reel *reel)
{
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        picture_free(&reel->view.channels[channel]);
        picture_free(&reel->channels[channel].picture);
        free(reel->channels[channel].backdrop);
    }
    free(reel->shots);
}

/* Reading the buffers */

static uint64_t hash_bitmap(const video_bitmap *bitmap, uint64_t seed)
{
    const uint32_t fields[] = {bitmap->base,      bitmap->width,       bitmap->left,
                               bitmap->top,       bitmap->columns,     bitmap->rows,
                               bitmap->cell_bits, bitmap->colour_bits, bitmap->is_interlaced};
    return XXH3_64bits_withSeed(fields, sizeof fields, seed);
}

static void read_rows(picture_reel *reel, video_channel channel, uint32_t rows)
{
    const aries_chip *chip = inspect_chip(reel->machine);
    reel_channel *own = &reel->channels[channel];
    video_bitmap part = chip->video.bitmaps[channel];
    if (!own->picture.pixels || own->bitmap_hash != hash_bitmap(&part, 0)) {
        picture_free(&own->picture);
        own->picture = (still_picture){(int)part.columns, (int)part.rows,
                                       calloc((size_t)part.columns * part.rows + 1, VIDEO_PIXEL_BYTES)};
        own->bitmap_hash = hash_bitmap(&part, 0);
        own->rows_read = 0;
        reel->has_failed |= !own->picture.pixels;
    }
    if (rows > part.rows || part.colour_bits == MPEG_PIXEL_BITS) /* whose chroma follows its last row */
        rows = part.rows;
    if (!own->picture.pixels || rows <= own->rows_read)
        return;
    part.top += own->rows_read;
    part.rows = rows - own->rows_read;
    video_read_bitmap(&part, chip->sdram,
                      own->picture.pixels + (size_t)own->rows_read * part.columns * VIDEO_PIXEL_BYTES);
    own->rows_read = rows;
}

/* Much quicker than reading the pixels. 0 for a bitmap that is not in one piece. */
static uint64_t hash_memory(const aries_chip *chip, video_channel channel, const view_settings *settings)
{
    const video_bitmap *bitmap = &chip->video.bitmaps[channel];
    uint64_t cells = (uint64_t)(bitmap->top + bitmap->rows) * bitmap->width + bitmap->left + bitmap->columns;
    uint64_t size = cells * bitmap->cell_bits / 8 + 1;
    uint64_t seed = hash_bitmap(bitmap, XXH3_64bits(settings, sizeof *settings));
    if (bitmap->base + size > SDRAM_BYTES || bitmap->colour_bits == MPEG_PIXEL_BITS)
        return 0;
    return XXH3_64bits_withSeed(chip->sdram + bitmap->base, size, seed);
}

/* Taking a shot */

static uint32_t pixel_at(const still_picture *picture, size_t index)
{
    return bytes_get32(picture->pixels + VIDEO_PIXEL_BYTES * index);
}

/*
 * How much of the first picture is there when the display is turned on depends on speed, so what each pixel had first
 * is kept apart. Memory that was never written is no colour.
 */
static void note_replaced(picture_reel *reel, video_channel channel, const still_picture *old, const still_picture *new)
{
    reel_channel *own = &reel->channels[channel];
    if (old->width != new->width || old->height != new->height)
        return;
    if (!reel->has_picture && !own->backdrop) {
        own->backdrop = calloc(count_of(old) + 1, sizeof *own->backdrop);
        own->backdrop_count = own->backdrop ? count_of(old) : 0;
        reel->has_failed |= !own->backdrop;
    }
    for (size_t i = 0; i < count_of(old); i++) {
        uint32_t was = pixel_at(old, i);
        if (!was || was == pixel_at(new, i))
            continue;
        if (!reel->has_picture && i < own->backdrop_count && !own->backdrop[i])
            own->backdrop[i] = was;
        else
            reel->replaced += XXH3_64bits((uint64_t[]){channel, i, was}, 3 * sizeof(uint64_t));
    }
}

/* Returns whether the buffer has changed since the beam set out, in the first field of a mode. */
static bool take_channel(picture_reel *reel, video_channel channel, const view_settings *settings)
{
    reel_channel *own = &reel->channels[channel];
    still_picture *shown = &reel->view.channels[channel];
    uint64_t old_hash = own->memory_hash;
    own->memory_hash = settings->is_shown[channel] ? hash_memory(inspect_chip(reel->machine), channel, settings) : 0;
    if (!settings->is_shown[channel]) {
        picture_free(shown);
        own->rows_read = 0;
        return false;
    }
    if (own->memory_hash && own->memory_hash == old_hash && !own->rows_read)
        return false;
    bool was_read_early = reel->is_new_mode && own->rows_read;
    uint64_t early_hash = was_read_early ? picture_hash(&own->picture) : 0;
    if (was_read_early)
        own->rows_read = 0;
    else if (own->rows_read)
        own->memory_hash = 0;
    read_rows(reel, channel, VIDEO_MOST_BITMAP);
    bool has_changed = was_read_early && early_hash != picture_hash(&own->picture);
    if (channel == VIDEO_OVERLAY)
        view_apply_palette(settings, own->picture.pixels, count_of(&own->picture));
    if (!reel->has_flipped && reel->count)
        note_replaced(reel, channel, shown, &own->picture);
    picture_free(shown);
    *shown = own->picture;
    own->picture = (still_picture){0};
    own->rows_read = 0;
    return has_changed;
}

static uint64_t hash_settings(const view_settings *settings)
{
    return XXH3_64bits(settings->parts, sizeof settings->parts);
}

static reel_shot *add_shot(picture_reel *reel)
{
    if (reel->count == reel->room) {
        reel_shot *shots = realloc(reel->shots, (2 * reel->room + 1) * sizeof *shots);
        reel->has_failed |= !shots;
        if (!shots)
            return NULL;
        reel->shots = shots;
        reel->room = 2 * reel->room + 1;
    }
    return &reel->shots[reel->count++];
}

static void make_picture(picture_reel *reel, reel_shot *shot)
{
    shot->is_picture = reel->has_picture = true;
}

static void take_shot(picture_reel *reel, const pace_meter *pace, const view_settings *settings, bool is_resting)
{
    uint64_t frame = inspect_chip(reel->machine)->frames - reel->first_frame + 1;
    if (!reel->count && settings->is_blank && !reel->raster_changes)
        return;
    bool was_drawn_on = take_channel(reel, VIDEO_MAIN, settings);
    was_drawn_on |= take_channel(reel, VIDEO_OVERLAY, settings);
    if (reel->count && !reel->has_flipped && hash_settings(settings) != hash_settings(&reel->view.settings))
        reel->replaced += hash_settings(&reel->view.settings);
    reel->view.settings = *settings;
    const uint64_t parts[] = {hash_settings(settings), picture_hash(&reel->view.channels[VIDEO_MAIN]),
                              picture_hash(&reel->view.channels[VIDEO_OVERLAY]), reel->raster_changes, reel->flips};
    uint64_t look = XXH3_64bits(parts, sizeof parts);

    reel_shot *shot = reel->count ? &reel->shots[reel->count - 1] : NULL;
    if (shot && shot->look == look) {
        shot->has_stood = true;
    } else {
        if (shot && shot->has_stood && reel->has_flipped)
            make_picture(reel, shot);
        if (!(shot = add_shot(reel)))
            return;
        *shot = (reel_shot){look,
                            reel->replaced,
                            frame,
                            reel->flips,
                            reel->has_flipped ? reel->at_flip : pace->counts,
                            reel->has_flipped,
                            .has_stood = reel->is_new_mode && !was_drawn_on};
        /* Programs often turn the display on first, and then draw their first picture in view. */
        is_resting |= reel->has_flipped && !reel->is_new_mode;
        reel->has_picture &= !reel->is_new_mode;
    }
    if (is_resting)
        make_picture(reel, shot);
    reel->has_flipped = reel->is_new_mode = false;
}

/* A program may change the colours or a window between two lines. On which line it does so depends on its speed. */
static void watch_raster(picture_reel *reel)
{
    const video_display *video = &inspect_chip(reel->machine)->video;
    uint64_t hash = XXH3_64bits_withSeed(video->clut, sizeof video->clut, XXH3_64bits(video->vdg, sizeof video->vdg));
    if (reel->was_scanning && hash == reel->registers_hash)
        return;
    reel->registers_hash = hash;
    view_settings settings;
    view_read_settings(reel->machine, &settings);
    uint64_t now = XXH3_64bits(&settings, sizeof settings);
    if (reel->was_scanning && now != reel->settings_hash && reel->count)
        reel->raster_changes = XXH3_64bits_withSeed(&reel->settings_hash, sizeof now, reel->raster_changes);
    reel->settings_hash = now;
}

static void note_flip(picture_reel *reel, const pace_meter *pace)
{
    const aries_chip *chip = inspect_chip(reel->machine);
    reel->flips = chip->flips - reel->first_flip;
    reel->has_flipped = true;
    reel->at_flip = pace->counts;
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        video_bitmap bitmap = video_channel_bitmap(&chip->video, channel);
        const still_picture *shown = &reel->view.channels[channel];
        if (!video_channel_enabled(&chip->video, channel) ||
            ((int)bitmap.columns == shown->width && (int)bitmap.rows == shown->height))
            continue;
        reel->is_new_mode = true;
        free(reel->channels[channel].backdrop);
        reel->channels[channel].backdrop = NULL;
        reel->channels[channel].backdrop_count = 0;
    }
}

/* A buffer that was flipped to is read as the beam reads it, since it may be unfinished, or be drawn on again. */
void reel_step(picture_reel *reel, const pace_meter *pace)
{
    const aries_chip *chip = inspect_chip(reel->machine);
    if (chip->flips - reel->first_flip != reel->flips)
        note_flip(reel, pace);
    if (reel->taken_frame == chip->frames + 1 || !view_is_scanning(reel->machine)) {
        reel->was_scanning = false;
        return;
    }
    if (!reel->was_scanning)
        reel->raster_changes = 0;
    watch_raster(reel);
    reel->was_scanning = true;
    for (video_channel channel = VIDEO_MAIN; reel->has_flipped && channel < VIDEO_CHANNELS; channel++) {
        uint32_t rows = video_channel_enabled(&chip->video, channel) ? view_rows_scanned(reel->machine, channel) : 0;
        if (rows)
            read_rows(reel, channel, reel->is_new_mode ? VIDEO_MOST_BITMAP : rows);
    }
    if (view_is_on_last_line(reel->machine)) {
        view_settings settings;
        view_read_settings(reel->machine, &settings);
        take_shot(reel, pace, &settings, pace_is_resting(pace));
        reel->taken_frame = chip->frames + 1;
    }
}

void reel_end(picture_reel *reel, const pace_meter *pace)
{
    view_settings settings = reel->view.settings;
    if (reel->was_scanning && reel->taken_frame != inspect_chip(reel->machine)->frames + 1)
        view_read_settings(reel->machine, &settings);
    reel->channels[VIDEO_MAIN].rows_read = reel->channels[VIDEO_OVERLAY].rows_read = 0;
    take_shot(reel, pace, &settings, true);
}

/* Saying what differs */

bool reel_describe_views(const screen_view *before, const screen_view *after, aries_error *text)
{
    for (view_part part = VIEW_MAIN; part < VIEW_PARTS; part++)
        if (strcmp(before->settings.parts[part], after->settings.parts[part]) != 0)
            return !fail_with(text, "%s: it is '%s', not '%s'", view_part_names[part], after->settings.parts[part],
                              before->settings.parts[part]);
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        const still_picture *pictures[] = {&before->channels[channel], &after->channels[channel]};
        picture_difference difference = picture_compare(pictures[0], pictures[1], &(picture_rule){0}, NULL);
        bool has_other_palette = channel == VIDEO_OVERLAY && memcmp(before->settings.palette, after->settings.palette,
                                                                    sizeof after->settings.palette) != 0;
        aries_error how;
        picture_describe(difference, pictures[0], pictures[1], &how);
        if (difference.differs)
            return !fail_with(text, "%s: %s%s", view_part_names[channel], how.message,
                              has_other_palette ? "; the palette differs" : "");
    }
    return false;
}

bool reel_describe_backdrops(const picture_reel *before, const picture_reel *after, aries_error *text)
{
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        const reel_channel *one = &before->channels[channel];
        const reel_channel *other = &after->channels[channel];
        for (size_t i = 0; one->backdrop_count == other->backdrop_count && i < one->backdrop_count; i++)
            if (one->backdrop[i] && other->backdrop[i] && one->backdrop[i] != other->backdrop[i])
                return !fail_with(text, "%s: until pixel %zu is drawn it shows $%08x, not $%08x",
                                  view_part_names[channel], i, other->backdrop[i], one->backdrop[i]);
    }
    return false;
}
