#include "emu/chip/chip.h"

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

void chip_notify(aries_chip *chip, chip_notice_kind kind, unsigned mpe, uint32_t value)
{
    if (chip->notice_count < CHIP_NOTICES)
        chip->notices[chip->notice_count++] = (chip_notice){kind, mpe, value};
    chip_attend(chip, ATTENTION_NOTICE);
}

static void note_fresh(const aries_chip *chip, mpe_fresh_sources *fresh, uint32_t bits)
{
    *fresh = (mpe_fresh_sources){chip_cycle(chip), bits | (fresh->cycle == chip_cycle(chip) ? fresh->bits : 0)};
}

void chip_interrupt_core(aries_chip *chip, mpe_core *core, mpe_interrupt source)
{
    core->intsrc |= 1U << source;
    note_fresh(chip, &core->fresh_interrupts, 1U << source);
}

void chip_interrupt(aries_chip *chip, mpe_interrupt source)
{
    for (unsigned index = 0; index < ARIES_CORES; index++)
        chip_interrupt_core(chip, &chip->cores[index], source);
}

bool chip_write_audio(aries_chip *chip, uint32_t address, uint32_t value)
{
    bool is_known = audio_write(&chip->audio, address, value, chip_cycle(chip));
    if (audio_take_new_base(&chip->audio))
        chip_interrupt(chip, INTERRUPT_AUDIO);
    return is_known;
}

void chip_reset_core(aries_chip *chip, mpe_core *core)
{
    mpe_reset(core);
    main_bus_clear_errors(&chip->main, core->index);
}

void chip_halt_core(aries_chip *chip, mpe_core *core)
{
    if (core->bad_access_delay)
        chip_report_bad_access(chip, core);
    core->mpectl &= ~(uint32_t)MPECTL_GO;
    polling_restart(&core->polling, &core->recent, core->clock);
    chip_attend(chip, ATTENTION_HALT);
}

void chip_raise(aries_chip *chip, mpe_core *core, uint32_t exceptions, mpe_fault_cause cause, uint32_t packet,
                uint32_t address)
{
    core->excepsrc |= exceptions;
    note_fresh(chip, &core->fresh_exceptions, exceptions);
    if (!(core->excephalten & exceptions)) {
        chip_interrupt_core(chip, core, INTERRUPT_EXCEPTION);
        return;
    }
    chip_halt_core(chip, core);
    if (cause != FAULT_NONE && core->fault.cause == FAULT_NONE)
        core->fault = (mpe_fault){cause, packet, address, chip_cycle(chip)};
}

void chip_report_bad_access(aries_chip *chip, mpe_core *core)
{
    const mpe_fault *bad = &core->bad_access;
    core->bad_access_delay = 0;
    chip_raise(chip, core, EXCEPTION_DATA_ADDRESS, bad->cause, bad->packet, bad->address);
}
