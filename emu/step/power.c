#include "emu/step/power.h"

#include "emu/mpe/reset.h"
#include "video/beam.h"

#include <string.h>

chip_options chip_default_options(void)
{
    return (chip_options){.model = ARIES_CHIP_2, .timing = timing_defaults()};
}

static void clear_memory(aries_chip *chip)
{
    memset(chip->sdram, 0, sizeof chip->sdram);
    memset(chip->system_ram, 0, sizeof chip->system_ram);
}

static void reset_units(aries_chip *chip, const chip_options *options)
{
    uint64_t now = chip_cycle(chip);
    main_bus_reset(&chip->main, &chip->timing.dma, now);
    other_bus_reset(&chip->other, &chip->timing.dma, now);
    comm_bus_reset(&chip->comm);
    timers_reset(&chip->timers);
    audio_reset(&chip->audio);
    watchdog_reset(&chip->watchdog, options->model == ARIES_CHIP_3);
    if (options->pal)
        video_reset_as_pal(&chip->video);
    else
        video_reset(&chip->video);
    video_beam_restart(&chip->video, now);
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        mpe_power_on(&chip->cores[index], index, options->model);
        chip->cores[index].mpectl |= options->double_speed ? MPECTL_DOUBLE_SPEED : 0;
    }
}

void chip_power_on(aries_chip *chip, const chip_options *options)
{
    clear_memory(chip);
    chip_power_on_blank(chip, options);
}

void chip_power_on_blank(aries_chip *chip, const chip_options *options)
{
    memset(chip, 0, offsetof(aries_chip, video));
    chip->model = (uint8_t)options->model;
    chip->pal = options->pal;
    chip->timing = options->timing;
    pads_reset(&chip->pads);
    rom_compute(chip->rom);
    reset_units(chip, options);
}

void chip_restart(aries_chip *chip, const chip_options *options)
{
    struct {
        uint64_t clock, waiting;
        mpe_counters counters;
    } cores[ARIES_CORES];
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        cores[index].clock = chip->cores[index].clock;
        cores[index].waiting = chip->cores[index].polling.waiting;
        cores[index].counters = chip->cores[index].counters;
    }
    const dma_counters buses[] = {chip->main.counters, chip->other.counters, chip->comm.counters};
    uint64_t audio_hash = chip->audio.hash;
    chip_pads pads = chip->pads;

    clear_memory(chip);
    reset_units(chip, options);
    pads_reset(&chip->pads);

    memcpy(chip->pads.pad, pads.pad, sizeof pads.pad);
    chip->pads.remote = pads.remote;
    chip->audio.hash = audio_hash;
    chip->main.counters = buses[0];
    chip->other.counters = buses[1];
    chip->comm.counters = buses[2];
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++) {
        core->clock = cores[core->index].clock;
        core->polling.waiting = cores[core->index].waiting;
        core->counters = cores[core->index].counters;
        polling_begin_stretch(&core->recent, core->clock, 0);
    }
    chip_note_written(chip, MPE_IRAM, MPE_MOST_RAM);
}
