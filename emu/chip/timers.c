#include "emu/chip/timers.h"

void timers_reset(chip_timers *timers)
{
    *timers = (chip_timers){.pulse = {DMA_NEVER, DMA_NEVER, DMA_NEVER}};
}

static uint64_t step_cycles(const chip_timers *timers)
{
    return timers->prescale + 1U;
}

/* The cycle of the `steps`th count from now. The prescaler runs freely, so all timers count in the same cycles. */
static uint64_t after_steps(const chip_timers *timers, uint64_t steps, uint64_t now)
{
    return (now / step_cycles(timers) + steps) * step_cycles(timers);
}

unsigned timers_advance(chip_timers *timers, uint64_t now)
{
    unsigned pulses = 0;
    for (unsigned timer = 0; timer < TIMERS; timer++) {
        if (timers->pulse[timer] > now)
            continue;
        pulses |= 1U << timer;
        uint32_t hold = timers->hold[timer];
        timers->pulse[timer] = hold ? now + (hold + 1) * step_cycles(timers) : DMA_NEVER;
    }
    return pulses;
}

static uint64_t steps_to_pulse(const chip_timers *timers, unsigned timer, uint64_t now)
{
    return (timers->pulse[timer] - now + timers->prescale) / step_cycles(timers);
}

/* The pulse comes as the count reaches 1; it then shows 0 for a step, and reloads. */
static uint32_t count_of(const chip_timers *timers, unsigned timer, uint64_t now)
{
    if (timers->pulse[timer] == DMA_NEVER)
        return 0;
    uint32_t count = (uint32_t)steps_to_pulse(timers, timer, now) + 1;
    uint32_t period = timers->hold[timer] + 1;
    return count == period || count == period + 1 ? count - period : count;
}

bool timers_read(const chip_timers *timers, uint32_t address, uint32_t *value, uint64_t now)
{
    if (address == TIMER_PRESCALE_REGISTER)
        *value = timers->prescale - (uint32_t)(now % step_cycles(timers));
    else if (address - TIMER_FIRST_REGISTER < TIMERS)
        *value = count_of(timers, address - TIMER_FIRST_REGISTER, now);
    return address < TIMER_FIRST_REGISTER + TIMERS;
}

static void set_prescale(chip_timers *timers, uint32_t prescale, uint64_t now)
{
    chip_timers before = *timers;
    timers->prescale = prescale;
    for (unsigned timer = 0; timer < TIMERS; timer++)
        if (timers->pulse[timer] != DMA_NEVER)
            timers->pulse[timer] = after_steps(timers, steps_to_pulse(&before, timer, now), now);
}

bool timers_write(chip_timers *timers, uint32_t address, uint32_t value, uint64_t now)
{
    unsigned timer = address - TIMER_FIRST_REGISTER;
    if (address == TIMER_PRESCALE_REGISTER) {
        set_prescale(timers, value & 255, now);
    } else if (timer < TIMERS) {
        timers->hold[timer] = value & TIMER_MOST;
        if (timers->pulse[timer] == DMA_NEVER && timers->hold[timer])
            timers->pulse[timer] = after_steps(timers, timers->hold[timer], now);
    }
    return address < TIMER_FIRST_REGISTER + TIMERS;
}
