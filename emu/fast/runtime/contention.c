#include "emu/fast/runtime/contention.h"

#include "emu/chip/chip.h"
#include "isa/base/vectorised.h"

#include <stdlib.h>

enum { TRACE_VECTOR = 1, TRACE_WORD = 3 }; /* as trace_size_code has them */
enum { VECTOR_BYTES = 16, LANES = FRAME_SCAN_ENTRIES / 2 };

void contention_repeat(run_contention *contention, uint32_t period, uint64_t end)
{
    const uint16_t *last = contention->trace + contention->length;
    uint32_t accesses = 0;
    bool uses_ram = false;
    for (const uint16_t *entry = last - period; entry < last; entry++) {
        if (*entry) {
            accesses++;
            uses_ram |= contention_uses_ram(*entry);
        }
    }
    contention->period = period;
    contention->end = end;
    contention->period_has_one_access = accesses == 1;
    contention->period_uses_ram = uses_ram;
    if (uses_ram)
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
    int16_t least[LANES];
    for (unsigned i = 0; i < LANES; i++)
        least[i] = INT16_MAX;
    for (; entries < end; entries += FRAME_SCAN_ENTRIES) {
        for (unsigned i = 0; i < LANES; i++) {
            int16_t low = (int16_t)(uint16_t)((entries[i] & bits) - base + 0x8000);
            int16_t high = (int16_t)(uint16_t)((entries[i + LANES] & bits) - base + 0x8000);
            low = (int16_t)(high < low ? high : low);
            least[i] = (int16_t)(low < least[i] ? low : least[i]);
        }
    }
    int16_t result = INT16_MAX;
    for (unsigned i = 0; i < LANES; i++)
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
                                         needed | TRACE_OFFSET, (uint16_t)(needed | gap->from));
    return at + length <= gap->to;
}

typedef int16_t trace_lanes __attribute__((vector_size(2 * LANES), aligned(2), may_alias));
typedef uint64_t wide_lanes __attribute__((vector_size(2 * LANES)));

/*
 * The end of the last scan that begins before `end`, reaches past `first`, and uses any of the bytes in an entry that
 * has the `needed` bits. 0 if there is none. Scans start at multiples of their size.
 */
WIDELY_VECTORISED static uint32_t find_last_overlap(const uint16_t *trace, uint32_t first, uint32_t end, int16_t needed,
                                                    int16_t at, int16_t length)
{
    for (end = (end + LANES - 1) & -(uint32_t)LANES; end > first; end -= LANES) {
        trace_lanes entries = *(const trace_lanes *)(trace + end - LANES);
        trace_lanes code = entries & TRACE_SIZE;
        trace_lanes last_word = ((code == TRACE_VECTOR) & 8) | ((code != TRACE_WORD) & 4);
        trace_lanes distance = (entries & TRACE_OFFSET) - at;
        wide_lanes hits = (wide_lanes)((code != 0) & ((entries & needed) == needed) & (distance < length) &
                                       (distance + last_word >= 0));
        if (hits[0] | hits[1] | hits[2] | hits[3])
            return end;
    }
    return 0;
}

bool contention_search_for_use(run_contention *contention, uint32_t at, uint32_t length)
{
    return !find_gap(contention, 0, at, length, true) &&
           find_last_overlap(contention->trace, 0, contention->length, 0, (int16_t)at, (int16_t)length);
}

bool contention_search_for_store(run_contention *contention, uint64_t tick, uint32_t at, uint32_t length)
{
    uint64_t position = contention_position(contention, tick);
    if (position < contention->length)
        return !find_gap(contention, (uint32_t)position, at, length, false);
    contention->gaps[false] = (contention_gap){0, MPE_MOST_RAM};
    return false;
}

/* What the stores among some entries replaced. There are a whole number of scans of them. */
WIDELY_VECTORISED static uint32_t bytes_kept(const uint16_t *entries, const uint16_t *end)
{
    uint16_t sums[LANES] = {0};
    for (; entries < end; entries += LANES) {
        for (unsigned i = 0; i < LANES; i++) {
            uint16_t kind = entries[i] & (TRACE_STORE | TRACE_SIZE);
            sums[i] += (uint16_t)((kind == (TRACE_STORE | trace_size_code(16)) ? 16 : 0) |
                                  (kind == (TRACE_STORE | trace_size_code(8)) ? 8 : 0) |
                                  (kind == (TRACE_STORE | trace_size_code(4)) ? 4 : 0));
        }
    }
    uint16_t sum = 0;
    for (unsigned i = 0; i < LANES; i++)
        sum += sums[i];
    return sum;
}

/* Undoes in the copy what the stores of one scan did after the beats, which fell at those positions. */
static void undo_in_copy(const fast_frame *frame, uint32_t first, const uint8_t *old, const contention_reading *reading,
                         const uint64_t *positions, uint8_t *copy)
{
    for (uint32_t position = first + LANES; position-- > first;) {
        uint32_t entry = frame->trace[position];
        if (!(entry & TRACE_STORE))
            continue;
        old -= trace_bytes(entry);
        for (uint32_t word = 0; word < trace_bytes(entry); word += 4) {
            uint32_t at = (entry & TRACE_OFFSET) + word - reading->at;
            if (at < reading->length && position >= positions[at / DMA_BEAT_BYTES])
                memcpy(copy + at, old + word, 4);
        }
    }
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
    if (reading->beats == DMA_ONE_BEAT) /* that of a command is longer than a vector */
        positions[1] = positions[0];
    memcpy(copy, frame->core->dtram + reading->at, reading->length);
    const uint8_t *old = frame->old + frame->kept;
    uint32_t counted = (contention->length + LANES - 1) & -(uint32_t)LANES;
    for (uint32_t end = counted;
         (end = find_last_overlap(frame->trace, (uint32_t)positions[0], end, (int16_t)TRACE_STORE, (int16_t)reading->at,
                                  (int16_t)reading->length));
         end -= LANES) {
        old -= bytes_kept(frame->trace + end, frame->trace + counted);
        counted = end;
        undo_in_copy(frame, end - LANES, old, reading, positions, copy);
    }
}
