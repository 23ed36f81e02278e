#include "emu/fast/runtime/contention.h"

#include "emu/chip/chip.h"
#include "isa/base/vectorised.h"

#include <stdlib.h>

enum { VECTOR_BYTES = 16 };

/* Loads of other things are served from beyond the RAM's end. */
static bool uses_ram(uint32_t entry)
{
    return (entry & ~(uint32_t)TRACE_STORE) - 1 < MPE_MOST_RAM - 1;
}

void contention_survey_period(run_contention *contention)
{
    for (uint32_t at = contention->length - contention->period; at < contention->length; at++) {
        contention->period_uses_ram |= uses_ram(contention->trace[at]);
        contention->period_accesses += contention->trace[at] != 0;
    }
}

static bool uses_ram_at(const run_contention *contention, uint64_t position)
{
    if (position < contention->length)
        return uses_ram(contention->trace[position]);
    return contention->period_uses_ram && position < contention->end &&
           uses_ram(contention->trace[contention->length - contention->period +
                                      (position - contention->length) % contention->period]);
}

SOMETIMES void list_stall(stall_list *stalls, uint64_t position, uint64_t cycles)
{
    if (stalls->count == stalls->room) {
        size_t room = 2 * stalls->room + FRAME_MOST_CYCLES;
        logged_stall *all = realloc(stalls->all, room * sizeof *all);
        stalls->has_failed |= !all;
        if (!all)
            return;
        stalls->all = all;
        stalls->room = room;
    }
    stalls->all[stalls->count++] = (logged_stall){(uint32_t)position, (uint32_t)cycles};
}

/* The usual case: a beat can cost one cycle, which is over before the next. */
static void occupy_single_cycles(run_contention *contention, uint64_t tick, dma_pace pace)
{
    uint32_t spacing = pace.spacing * TICKS_A_CYCLE;
    uint32_t cycles = spacing >> contention->order;
    for (uint64_t position = contention_position(contention, tick); pace.beats-- && position < contention->length;
         tick += spacing) {
        if (uses_ram(contention->trace[position])) {
            contention->stalled_from = tick > contention->stalled_until ? tick : contention->stalled_from;
            contention->stalled_until = tick + ((uint64_t)1 << contention->order);
            if (contention->stalls)
                list_stall(contention->stalls, position, 1);
            contention->position = position--;
        }
        position += cycles;
    }
}

void contention_occupy(run_contention *contention, uint64_t first, uint64_t ticks, dma_pace pace)
{
    if (ticks == (uint64_t)1 << contention->order && !contention->period_uses_ram &&
        first >= contention->stalled_until) {
        occupy_single_cycles(contention, first, pace);
        return;
    }
    uint64_t cycle_ticks = (uint64_t)1 << contention->order;
    for (uint64_t from = first; pace.beats--; from += pace.spacing * TICKS_A_CYCLE) {
        uint64_t tick = from > contention->stalled_until ? from : contention->stalled_until;
        uint64_t position = contention_position(contention, tick);
        if (position >= contention->length && !contention->period_uses_ram)
            return;
        for (; tick < from + ticks && !uses_ram_at(contention, position); tick += cycle_ticks)
            position++;
        if (tick >= from + ticks)
            continue;
        if (tick > contention->stalled_until)
            contention->stalled_from = tick;
        contention->stalled_until = from + ticks;
        contention->position = position;
        if (contention->stalls)
            list_stall(contention->stalls, position, (from + ticks - tick) >> contention->order);
    }
}

/* The least of each entry's `bits` less `base`, modulo 2^16. It is signed for the sake of the host's vector minimum. */
WIDELY_VECTORISED static uint32_t least_distance(const uint16_t *entries, const uint16_t *end, uint16_t bits,
                                                 uint16_t base)
{
    int16_t least[FRAME_SCAN_ENTRIES];
    for (unsigned i = 0; i < FRAME_SCAN_ENTRIES; i++)
        least[i] = INT16_MAX;
    for (; entries < end; entries += FRAME_SCAN_ENTRIES) {
        for (unsigned i = 0; i < FRAME_SCAN_ENTRIES; i++) {
            int16_t distance = (int16_t)(uint16_t)((entries[i] & bits) - base + 0x8000);
            least[i] = (int16_t)(distance < least[i] ? distance : least[i]);
        }
    }
    int16_t result = INT16_MAX;
    for (unsigned i = 0; i < FRAME_SCAN_ENTRIES; i++)
        result = (int16_t)(least[i] < result ? least[i] : result);
    return (uint32_t)(result + 0x8000);
}

bool contention_races(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length, bool writing)
{
    contention_gap *gap = &contention->gaps[writing];
    if (gap->from <= at && at + length <= gap->to)
        return false;
    const uint16_t *entry =
        contention->trace + (writing ? 0 : dma_earlier(contention_position(contention, tick), contention->length));
    const uint16_t *end = contention->trace + contention->length;
    uint16_t needed = writing ? 0 : TRACE_STORE;
    gap->from = at - at % VECTOR_BYTES;
    gap->to =
        gap->from + least_distance(entry, end, needed | (TRACE_OFFSET & -VECTOR_BYTES), (uint16_t)(needed | gap->from));
    if (at + length <= gap->to)
        return false;
    for (; entry < end; entry++) {
        uint32_t offset = *entry & TRACE_OFFSET;
        if (*entry && (*entry & needed) == needed && offset < at + length && at < offset + trace_bytes(*entry))
            return true;
    }
    return false;
}
