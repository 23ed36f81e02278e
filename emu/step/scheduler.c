#include "emu/step/scheduler.h"

#include "emu/mpe/wiring.h"
#include "emu/step/observer.h"
#include "video/beam.h"
#include "video/fetch.h"

void scheduler_close_frame(aries_chip *chip)
{
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        mpe_counters *counters = &chip->cores[index].counters;
        uint64_t working = mpe_cycles(&chip->cores[index]) - chip->cores[index].polling.waiting;
        if (working > counters->working_before_frame + counters->peak_frame_working)
            counters->peak_frame_working = working - counters->working_before_frame;
        counters->working_before_frame = working;
    }
}

static void advance_video(aries_chip *chip, uint64_t now)
{
    video_events events = video_advance(&chip->video, chip->sdram);
    chip->flips += events.flipped;
    if (events.fetch_words)
        main_bus_request_video(&chip->main, &chip->timing.dma, events.fetch_words, video_line_cycles(&chip->video),
                               video_channel_enabled(&chip->video, VIDEO_OVERLAY), now);
    if (events.interrupt) {
        chip_interrupt(chip, INTERRUPT_VIDTIMER);
        chip_attend(chip, ATTENTION_VIDEO_INTERRUPT);
    }
    chip->frames += events.field_ended;
    if (events.field_ended)
        chip_attend(chip, ATTENTION_FIELD);
}

static void advance_timers(aries_chip *chip, uint64_t now)
{
    static const mpe_interrupt sources[TIMERS] = {INTERRUPT_SYSTIMER0, INTERRUPT_SYSTIMER1, INTERRUPT_SYSTIMER2};
    unsigned pulses = timers_advance(&chip->timers, now);
    for (unsigned timer = 0; timer < TIMERS; timer++)
        if (pulses >> timer & 1)
            chip_interrupt(chip, sources[timer]);
}

static void advance_audio(aries_chip *chip, uint64_t now)
{
    audio_fetch fetch = audio_advance(&chip->audio, chip->sdram);
    main_bus_request_audio(&chip->main, AUDIO_FETCH_WORDS, fetch.priority, now);
    if (fetch.interrupt)
        chip_interrupt(chip, INTERRUPT_AUDIO);
}

static void run_timed_events(aries_chip *chip, uint64_t now)
{
    if (video_due(&chip->video) <= now)
        advance_video(chip, now);
    if (timers_due(&chip->timers) <= now)
        advance_timers(chip, now);
    if (chip->audio.due <= now)
        advance_audio(chip, now);
    if (chip->watchdog.due <= now) {
        chip->watchdog.due = DMA_NEVER;
        chip_attend(chip, ATTENTION_WATCHDOG);
    }
}

EVERY_CYCLE void run_events(aries_chip *chip, const dma_port *port, uint64_t now, const chip_observer *observer)
{
    run_timed_events(chip, now);
    while (chip->main.due <= now)
        observer ? observer_step_main_bus(&chip->main, port, observer) : main_bus_step(&chip->main, port);
    while (chip->other.due <= now)
        observer ? observer_step_other_bus(&chip->other, port, now, observer) : other_bus_step(&chip->other, port, now);
    while (chip->comm.due <= now)
        observer ? observer_step_comm_bus(&chip->comm, port, observer) : comm_bus_step(&chip->comm, port);
}

void scheduler_run_events(aries_chip *chip, const dma_port *port, uint64_t now, const chip_observer *observer)
{
    run_events(chip, port, now, observer);
}

void scheduler_run(aries_chip *chip, mpe_stepper *stepper, uint64_t limit, const chip_observer *observer)
{
    dma_port port = wiring_port(chip);
    for (;;) {
        uint64_t now = chip_cycle(chip);
        uint64_t next = scheduler_next_event(chip);
        if (next <= now) {
            run_events(chip, &port, now, observer);
        } else if (chip->attention || now >= limit) {
            pipeline_detach(stepper, chip);
            return;
        } else if (observer) { /* it is told of a packet after the step, so the step must not empty the store */
            uint64_t room = pipeline_make_room(stepper, chip);
            chip->horizon = dma_earlier(dma_earlier(next, limit), now + room) * TICKS_A_CYCLE;
            observer->run_cores(chip, stepper, observer);
        } else {
            chip->horizon = dma_earlier(next, limit) * TICKS_A_CYCLE;
            pipeline_run(chip, stepper);
        }
    }
}

bool scheduler_has_traffic(const aries_chip *chip)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        const dma_channel *main = &chip->main.channels[mpe];
        const dma_channel *other = &chip->other.channels[mpe];
        if (main->pending || main->active || (other->pending && other->priority) || other->active ||
            (chip->cores[mpe].caches[DMA_DCACHE].phase != CACHE_IDLE && other->priority))
            return true;
    }
    return chip->comm.phase != COMM_BUS_REFUSING && chip->comm.due != DMA_NEVER;
}
