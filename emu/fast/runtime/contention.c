#include "emu/fast/runtime/contention.h"

#include "emu/chip/chip.h"
#include "isa/base/vectorised.h"

#include <stdlib.h>

enum { VECTOR_BYTES = 16 };

void contention_survey_period(run_contention *contention)
{
    uint32_t accesses = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t at = contention->length - contention->period; at < contention->length; at++) {
        uint32_t below = contention->trace[at] - 1U; /* a period stores nothing */
        least = below < least ? below : least;
        accesses += below != UINT32_MAX;
    }
    contention->period_accesses = accesses;
    contention->period_uses_ram = contention_uses_ram(least + 1);
    if (contention->period_uses_ram)
        contention->simple_ticks = UINT32_MAX;
}

static bool uses_ram_at(const run_contention *contention, uint64_t position)
{
    if (position < contention->length)
        return contention_uses_ram(contention->trace[position]);
    return contention->period_uses_ram && position < contention->end &&
           contention_uses_ram(contention->trace[contention->length - contention->period +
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

void contention_occupy_slowly(run_contention *contention, uint64_t first, uint64_t ticks, dma_beats beats)
{
    uint64_t cycle_ticks = (uint64_t)1 << contention->order;
    for (; beats; beats &= beats - 1) {
        uint64_t from = first + (unsigned)__builtin_ctzll(beats) * TICKS_A_CYCLE;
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

/* Widens a gap from the vector of `at` up to the next that the run uses. Returns whether that holds all the bytes. */
static bool find_gap(run_contention *contention, uint32_t position, uint32_t at, uint32_t length, bool writing)
{
    contention_gap *gap = &contention->gaps[writing];
    uint16_t needed = writing ? 0 : TRACE_STORE;
    gap->from = at - at % VECTOR_BYTES;
    gap->to = gap->from + least_distance(contention->trace + position, contention->trace + contention->length,
                                         needed | (TRACE_OFFSET & -VECTOR_BYTES), (uint16_t)(needed | gap->from));
    return at + length <= gap->to;
}

static bool overlaps(uint32_t entry, uint32_t at, uint32_t length)
{
    uint32_t offset = entry & TRACE_OFFSET;
    return offset < at + length && at < offset + trace_bytes(entry);
}

bool contention_search_for_use(run_contention *contention, uint32_t at, uint32_t length)
{
    if (find_gap(contention, 0, at, length, true))
        return false;
    for (const uint16_t *entry = contention->trace; entry < contention->trace + contention->length; entry++)
        if (*entry && overlaps(*entry, at, length))
            return true;
    return false;
}

bool contention_search_for_store(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length)
{
    uint64_t position = contention_position(contention, tick);
    if (position < contention->length)
        return !find_gap(contention, (uint32_t)position, at, length, false);
    contention->gaps[false] = (contention_gap){0, MPE_MOST_RAM};
    return false;
}

void contention_read_past(run_contention *contention, const fast_frame *frame, const contention_reading *reading,
                          uint8_t *copy)
{
    uint64_t positions[DMA_MOST_BEATS] = {0};
    uint64_t *next = positions;
    for (dma_beats beats = reading->beats; beats; beats &= beats - 1) {
        uint64_t tick = reading->first + (unsigned)__builtin_ctzll(beats) * TICKS_A_CYCLE;
        *next++ = contention_position(contention, tick);
        contention_occupy(contention, tick, reading->ticks, DMA_ONE_BEAT);
    }
    memcpy(copy, frame->core->dtram + reading->at, reading->length);
    const uint8_t *old = frame->old + frame->kept;
    for (uint32_t position = contention->length; position-- > positions[0];) {
        uint32_t entry = contention->trace[position];
        if (!(entry & TRACE_STORE))
            continue;
        old -= trace_bytes(entry);
        if (!overlaps(entry, reading->at, reading->length))
            continue;
        for (uint32_t word = 0; word < trace_bytes(entry); word += 4) {
            uint32_t at = (entry & TRACE_OFFSET) + word - reading->at;
            if (at < reading->length && position >= positions[at / DMA_BEAT_BYTES])
                memcpy(copy + at, old + word, 4);
        }
    }
}
