/* Time since reset, the calendar, and the hardware timers (BIOS manual, pp. 51-52). */
#include "emu/bios/services.h"
#include "emu/mpe/examination.h"

#include <time.h>

enum { MILLION = 1000000, CYCLES_A_MICROSECOND = ARIES_BUS_HZ / MILLION };

/* A timer divides by one more than its register holds. */
static void set_period(aries_chip *chip, unsigned timer, uint32_t microseconds)
{
    uint32_t hold = microseconds > 1 ? microseconds - 1 : microseconds;
    timers_write(&chip->timers, TIMER_FIRST_REGISTER + timer, hold < TIMER_MOST ? hold : TIMER_MOST, chip_cycle(chip));
}

void clock_boot(aries_chip *chip)
{
    timers_write(&chip->timers, TIMER_PRESCALE_REGISTER, CYCLES_A_MICROSECOND - 1, chip_cycle(chip));
    set_period(chip, 0, BIOS_TICK_MICROSECONDS);
}

/* Timer 0 is the BIOS's. */
uint32_t clock_timer_init(bios_call *call)
{
    if (call->arg[0] == 0 || call->arg[0] >= TIMERS)
        return 0;
    if (call->arg[1] > TIMER_MOST + 1)
        call_notice(call, "a timer's period is at most %d microseconds, and is set to that", TIMER_MOST + 1);
    set_period(call->context->chip, call->arg[0], call->arg[1]);
    return 1;
}

static void store_time(bios_call *call, uint32_t address, uint32_t value)
{
    call_store(call, address, value);
    examination_note_time(call_core(call), address);
}

uint32_t clock_time_elapsed(bios_call *call)
{
    uint64_t microseconds = chip_cycle(call->context->chip) / CYCLES_A_MICROSECOND;
    if (call->arg[0])
        store_time(call, call->arg[0], (uint32_t)(microseconds / MILLION));
    if (call->arg[1])
        store_time(call, call->arg[1], (uint32_t)(microseconds % MILLION));
    return (uint32_t)(microseconds / 1000);
}

/* The words of a struct _currenttime. */
enum { SECOND, MINUTE, HOUR, WEEKDAY, DAY, MONTH, YEAR, IS_DST, TIMEZONE, TIME_WORDS };

static uint32_t set_calendar(bios_call *call)
{
    static const uint32_t least[YEAR + 1] = {[DAY] = 1, [MONTH] = 1, [YEAR] = 2000};
    static const uint32_t most[YEAR + 1] = {59, 59, 23, UINT32_MAX, 31, 12, 9999};
    uint32_t given[TIME_WORDS];
    for (uint32_t i = 0; i < TIME_WORDS; i++) {
        given[i] = call_load(call, call->arg[0] + 4 * i);
        if (i <= YEAR && (given[i] < least[i] || given[i] > most[i]))
            return BIOS_FAILURE;
    }
    struct tm date = {.tm_sec = (int)given[SECOND],
                      .tm_min = (int)given[MINUTE],
                      .tm_hour = (int)given[HOUR],
                      .tm_mday = (int)given[DAY],
                      .tm_mon = (int)given[MONTH] - 1,
                      .tm_year = (int)given[YEAR] - 1900};
    call->context->bios->calendar =
        (bios_calendar){true, chip_cycle(call->context->chip), (uint64_t)timegm(&date), given[IS_DST], given[TIMEZONE]};
    return 0;
}

uint32_t clock_time_of_day(bios_call *call)
{
    const bios_calendar *calendar = &call->context->bios->calendar;
    if (call->arg[1] == 1)
        return set_calendar(call);
    time_t now = (time_t)(calendar->seconds + (chip_cycle(call->context->chip) - calendar->set_at) / ARIES_BUS_HZ);
    struct tm date;
    if (call->arg[1] || !calendar->is_set || !gmtime_r(&now, &date))
        return BIOS_FAILURE;
    const int fields[YEAR + 1] = {date.tm_sec,  date.tm_min,     date.tm_hour,       date.tm_wday,
                                  date.tm_mday, date.tm_mon + 1, date.tm_year + 1900};
    uint32_t words[TIME_WORDS] = {[IS_DST] = calendar->is_dst, [TIMEZONE] = calendar->timezone};
    for (size_t i = 0; i <= YEAR; i++)
        words[i] = (uint32_t)fields[i];
    for (uint32_t i = 0; i < TIME_WORDS; i++)
        store_time(call, call->arg[0] + 4 * i, words[i]);
    return 0;
}

/* The fewest ticks of timer 0 that take at least arg[0] milliseconds from now. */
uint32_t clock_ticks_to_sleep(bios_call *call)
{
    const aries_chip *chip = call->context->chip;
    const uint64_t tick = (uint64_t)BIOS_TICK_MICROSECONDS * CYCLES_A_MICROSECOND;
    if ((int32_t)call->arg[0] <= 0)
        return 0;
    uint64_t wake = chip_cycle(chip) + (uint64_t)call->arg[0] * 1000 * CYCLES_A_MICROSECOND;
    uint64_t first = chip->timers.pulse[0];
    return 1 + (uint32_t)(wake > first ? (wake - first + tick - 1) / tick : 0);
}
