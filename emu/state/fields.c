/* The fields of the chip as a whole, its devices and the BIOS. */
#include "emu/state/fields.h"

#include "video/beam.h"

enum { VIDEO_REGISTER_MOST = (1 << 24) - 1, LEAST_RATE = 8000, MOST_RATE = 96000, MOST_PRESCALE = 255 };

state_walk state_walk_over(const aries_machine *machine, void (*visit)(state_walk *, const state_field *),
                           void *context)
{
    aries_machine *unchanged = (aries_machine *)machine;
    return (state_walk){.visit = visit,
                        .context = context,
                        .version = STATE_VERSION,
                        .chip = &unchanged->chip,
                        .bios = &unchanged->bios,
                        .layout = &unchanged->host.layout,
                        .options = &unchanged->host.started_as};
}

void state_visit_each(state_walk *walk, const state_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        walk->visit(walk, &fields[i]);
}

void state_require(state_walk *walk, bool holds, const char *otherwise)
{
    if (!holds && !walk->flaw)
        walk->flaw = otherwise;
}

static void visit_options(state_walk *walk)
{
    chip_options *options = walk->options;
    uint32_t model = options->model;
    FIELDS(BETWEEN(model, ARIES_CHIP_2, ARIES_CHIP_3), ANY(options->double_speed), ANY(options->pal));
    if (walk->is_loading)
        options->model = (aries_chip_model)model;
}

void state_visit_timing(state_walk *walk)
{
    const aries_timing_parameter *parameter;
    for (size_t i = 0; (parameter = aries_timing_parameter_at(i)); i++)
        FIELDS(TIMING_PARAMETER(parameter, i));
}

static void visit_devices(state_walk *walk)
{
    chip_timers *timers = &walk->chip->timers;
    FIELDS(UP_TO(timers->prescale, MOST_PRESCALE), ALL_UP_TO(timers->hold, TIMER_MOST));
    for (size_t timer = 0; timer < TIMERS; timer++)
        FIELDS(DUE(timers->pulse[timer]));

    audio_output *audio = &walk->chip->audio;
    FIELDS(DUE(audio->due), ANY(audio->hash), BETWEEN(audio->rate, LEAST_RATE, MOST_RATE),
           UP_TO(audio->remainder, MOST_RATE), ANY(audio->ssctrl), ANY(audio->dmactrl), ANY(audio->base),
           ANY(audio->pointer));
    if (walk->version >= 2)
        FIELDS(ANY(audio->base_is_new));
    DERIVED(audio->played_frames), DERIVED(audio->played); /* on their way to the host */

    chip_pads *pads = &walk->chip->pads;
    for (chip_pad *pad = pads->pad; pad < pads->pad + ARIES_PADS; pad++)
        FIELDS(ANY(pad->buttons), ANY(pad->x), ANY(pad->y), UP_TO(pad->plugged, 1));
    FIELDS(TIME(pads->buffer_free), TIME(pads->line_free), TIME(pads->answer_due), ANY(pads->answer),
           ANY(pads->control));
    if (walk->version >= 2)
        FIELDS(ANY(pads->remote.keys), ANY(pads->remote.buttons), UP_TO(pads->remote.is_present, 1));

    chip_watchdog *watchdog = &walk->chip->watchdog;
    FIELDS(DUE(watchdog->due), UP_TO(watchdog->interval, watchdog->most_interval),
           UP_TO(watchdog->keeper, ARIES_CORES - 1), ANY(watchdog->locked));
    DERIVED(watchdog->most_interval);
}

static void visit_video(state_walk *walk)
{
    video_display *video = &walk->chip->video;
    uint64_t now = chip_cycle(walk->chip);
    FIELDS(BETWEEN(video->due, now, now + STATE_MOST_LAG), UP_TO(video->settled, now + 1), ANY(video->line_start),
           UP_TO(video->field_start, now), ANY(video->line), ALL(video->vdg), ALL(video->shown),
           ITEMS(*video->clut, sizeof video->clut), UP_TO(video->scanning, VIDEO_FIELDS - 1),
           UP_TO(video->newest_parity, 1), ANY(video->flipped), ANY(video->interrupt_repeats));
    state_require(walk, !walk->is_loading || video_beam_is_possible(video, now), "the beam is out of place");
    for (int channel = 0; channel < VIDEO_CHANNELS; channel++) {
        video_bitmap *bitmap = &video->bitmaps[channel];
        FIELDS(ALL_UP_TO(video->fetch[channel], VIDEO_REGISTER_MOST), ANY(bitmap->base), ANY(bitmap->width),
               ANY(bitmap->left), ANY(bitmap->top), UP_TO(bitmap->columns, VIDEO_MOST_BITMAP),
               UP_TO(bitmap->rows, VIDEO_MOST_BITMAP), ANY(bitmap->cell_bits), ANY(bitmap->colour_bits));
        if (walk->version >= 2)
            FIELDS(ANY(bitmap->is_interlaced));
    }
    for (video_field *field = video->fields; field < video->fields + VIDEO_FIELDS; field++)
        FIELDS(ALL_UP_TO(field->colours, VIDEO_DRAWN), ITEMS(*field->rows, sizeof field->rows));
}

static void visit_bios_video(state_walk *walk)
{
    bios_video *video = &walk->bios->video;
    for (bios_video_channel *channel = video->channels; channel < video->channels + VIDEO_CHANNELS; channel++)
        FIELDS(UP_TO(channel->active, 1), ANY(channel->dmaflags), ANY(channel->base), ANY(channel->dest_xoff),
               ANY(channel->dest_yoff), ANY(channel->dest_width), ANY(channel->dest_height), ANY(channel->src_xoff),
               ANY(channel->src_yoff), ANY(channel->src_width), ANY(channel->src_height),
               UP_TO(channel->clut_select, UINT8_MAX), UP_TO(channel->alpha, UINT8_MAX), ANY(channel->vfilter));
    FIELDS(ANY(video->height), ANY(video->border), ANY(video->output_type), UP_TO(video->is_inherited, 1),
           ANY(video->unsent), ALL(video->clut), ALL(video->clut_unsent));
    state_require(walk, !walk->is_loading || video_service_is_possible(video),
                  "the BIOS's video settings are impossible");
}

static void visit_media(state_walk *walk)
{
    bios_media *media = &walk->bios->media;
    for (media_handle *handle = media->handles; handle < media->handles + MEDIA_HANDLES; handle++) {
        FIELDS(UP_TO(handle->device, MEDIA_FLASH));
        DERIVED_FROM(handle->path, FILE_PATH_BYTES - 1);
        if (handle->device)
            FIELDS(ITEMS(handle->path, FILE_PATH_BYTES - 1));
        if (handle->device && walk->version >= 2)
            FIELDS(ANY(handle->start), ANY(handle->end));
    }
    FIELDS(UP_TO(media->due, STATE_FAR), ANY(media->head_handle), ANY(media->head_block), ANY(media->tray_is_open),
           UP_TO(media->request_count, MEDIA_REQUESTS));
    for (media_request *request = media->requests; request < media->requests + media->request_count; request++)
        FIELDS(UP_TO(request->slot, MEDIA_HANDLES - 1), ANY(request->mode), ANY(request->first), ANY(request->count),
               ANY(request->buffer), ANY(request->callback), ANY(request->done), ANY(request->is_write));
}

/* The state holds the BIOS's code, so it says where that has its variables. */
static void visit_bios(state_walk *walk)
{
    if (!walk->chip->has_traps)
        return;
    bios_layout *layout = walk->layout;
    FIELDS(ANY(layout->field_count), ANY(layout->field_wanted), ANY(layout->mini_bios_mpe), ANY(layout->comm_handlers),
           ANY(layout->vectors), ANY(layout->controllers), ANY(layout->media_busy));

    bios_state *bios = walk->bios;
    FIELDS(ANY(bios->exited), ANY(bios->is_chained), ANY(bios->exit_code), ANY(bios->alarm), ANY(bios->has_mini_bios),
           ALL(bios->allocated), ALL(bios->pad_detected), UP_TO(bios->block_count, BIOS_HEAP_BLOCKS));
    for (bios_block *block = bios->blocks; block < bios->blocks + bios->block_count; block++)
        FIELDS(ANY(block->address), ANY(block->size));
    FIELDS(UP_TO(bios->area_count, BIOS_ADDED_AREAS));
    for (bios_block *area = bios->areas; area < bios->areas + bios->area_count; area++)
        FIELDS(ANY(area->address), ANY(area->size));
    if (walk->version >= 2)
        FIELDS(UP_TO(bios->mini_bios_mpe, BIOS_MPE - 1), ANY(bios->film_is_coming), ANY(bios->film_asked_in));
    visit_bios_video(walk);
    visit_media(walk);
    bios_calendar *calendar = &bios->calendar;
    FIELDS(ANY(calendar->is_set), UP_TO(calendar->set_at, chip_cycle(walk->chip)), UP_TO(calendar->seconds, STATE_FAR),
           ANY(calendar->is_dst), ANY(calendar->timezone));
    FIELDS(ALL(bios->settings.is_set), ALL(bios->settings.values), ALL(bios->flash.settings.is_set),
           ALL(bios->flash.settings.values), ALL(bios->flash.store));
    for (bios_file *file = bios->files.slots; file < bios->files.slots + FILE_SLOTS; file++) {
        FIELDS(ANY(file->mode));
        DERIVED_FROM(file->path, FILE_PATH_BYTES - 1);
        if (file->mode)
            FIELDS(UP_TO(file->offset, INT32_MAX), ITEMS(file->path, FILE_PATH_BYTES - 1));
    }
}

static void visit_chip(state_walk *walk)
{
    aries_chip *chip = walk->chip;
    if (walk->is_loading)
        chip_power_on_blank(chip, walk->options);
    DERIVED(chip->model), DERIVED(chip->pal), DERIVED(chip->timing), DERIVED(chip->rom);
    DERIVED(chip->horizon), DERIVED(chip->written);                                /* the engines' notes */
    DERIVED(chip->attention), DERIVED(chip->notice_count), DERIVED(chip->notices); /* dealt with before a run ends */
    FIELDS(UP_TO(chip->now, STATE_FAR), UP_TO(chip->frames, STATE_FAR), UP_TO(chip->flips, STATE_FAR),
           ANY(chip->has_traps));
    state_require(walk, chip->now % TICKS_A_CYCLE == 0, "its time is between two cycles");
    visit_devices(walk);
}

static void visit_memory(state_walk *walk)
{
    aries_chip *chip = walk->chip;
    FIELDS(ALL(chip->sdram), ALL(chip->system_ram));
}

const state_section state_sections[STATE_SECTIONS] = {
    {"OPTS", STATE_NO_MPE, visit_options}, {"TIME", STATE_NO_MPE, state_visit_timing},
    {"CHIP", STATE_NO_MPE, visit_chip},    {"BUS ", STATE_NO_MPE, state_visit_buses},
    {"MPE0", 0, state_visit_core},         {"MPE1", 1, state_visit_core},
    {"MPE2", 2, state_visit_core},         {"MPE3", 3, state_visit_core},
    {"VID ", STATE_NO_MPE, visit_video},   {"BIOS", STATE_NO_MPE, visit_bios},
    {"RAM ", STATE_NO_MPE, visit_memory},
};

void state_visit(state_walk *walk)
{
    for (const state_section *section = state_sections; section < state_sections + STATE_SECTIONS; section++) {
        walk->mpe = section->mpe;
        section->visit(walk);
    }
}
