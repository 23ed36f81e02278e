#include "emu/mpe/polling.h"

#include <string.h>

static void append(polling_loop *loop, const polling_effects *effects, uint64_t cycles)
{
    polling_note(&loop->effects, effects->inputs, effects->outputs);
    loop->effects.stored |= effects->stored;
    loop->cycles += cycles;
}

static void clear_effects(polling_effects *effects)
{
    effects->inputs = effects->outputs = 0;
    effects->stored = false;
}

static void forget_recent(polling_tracker *tracker, uint64_t cycles)
{
    clear_effects(&tracker->recent);
    tracker->mark = cycles;
}

/* Adds the recent packets to the innermost loop. */
static inline polling_nest *catch_up(polling_tracker *tracker, uint64_t cycles)
{
    polling_nest *nest = &tracker->nests[tracker->level];
    if (nest->declared)
        tracker->waiting += cycles - tracker->mark;
    if (nest->declared || tracker->recent.stored)
        nest->count = 0;
    if (nest->count)
        append(&nest->loops[nest->count - 1], &tracker->recent, cycles - tracker->mark);
    forget_recent(tracker, cycles);
    return nest;
}

static void begin_level(polling_tracker *tracker, uint32_t level)
{
    tracker->level = level;
    tracker->nests[level].count = 0;
    tracker->nests[level].declared = false;
}

void polling_restart(polling_tracker *tracker)
{
    begin_level(tracker, 0);
}

void polling_declare(polling_tracker *tracker, bool waiting, uint64_t cycles)
{
    catch_up(tracker, cycles)->declared = waiting;
}

static uint64_t digest(uint64_t set, const uint32_t *registers, uint32_t cc)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15U;
    uint64_t sum = cc & set >> ISA_REGISTER_COUNT;
    for (set &= ((uint64_t)1 << ISA_REGISTER_COUNT) - 1; set; set &= set - 1)
        sum = sum * multiplier + registers[__builtin_ctzll(set)];
    return sum;
}

/* A pipelined poll carries its load into the next turn, so values decide, not just names. */
static bool carried_nothing(polling_loop *loop, const uint32_t *registers, uint32_t cc)
{
    uint64_t carried = loop->effects.inputs & loop->effects.outputs;
    uint64_t values = carried ? digest(carried, registers, cc) : 0;
    bool same = !carried || (carried == loop->carried && values == loop->carried_digest);
    loop->carried = carried;
    loop->carried_digest = values;
    return same;
}

static void begin_turn(polling_loop *loop)
{
    clear_effects(&loop->effects);
    loop->cycles = 0;
}

static void open_loop(polling_nest *nest, uint32_t head)
{
    if (nest->count == POLLING_LOOPS)
        memmove(nest->loops, nest->loops + 1, --nest->count * sizeof *nest->loops);
    polling_loop *loop = &nest->loops[nest->count++];
    loop->head = head;
    loop->carried = loop->carried_digest = 0;
    begin_turn(loop);
}

void polling_jump_back(polling_tracker *tracker, uint32_t head, uint64_t cycles, const uint32_t *registers, uint32_t cc)
{
    polling_nest *nest = catch_up(tracker, cycles);
    uint32_t depth = nest->count;
    while (depth && nest->loops[depth - 1].head != head)
        depth--;
    if (!depth) {
        open_loop(nest, head);
        return;
    }
    polling_loop *loop = &nest->loops[depth - 1];
    for (uint32_t inner = depth; inner < nest->count; inner++)
        append(loop, &nest->loops[inner].effects, nest->loops[inner].cycles);
    nest->count = depth;
    if (carried_nothing(loop, registers, cc)) {
        tracker->waiting += loop->cycles;
        loop->cycles = 0;
    }
    if (depth > 1)
        append(loop - 1, &loop->effects, loop->cycles);
    begin_turn(loop);
}

void polling_enter_interrupt(polling_tracker *tracker, uint64_t cycles)
{
    catch_up(tracker, cycles);
    begin_level(tracker, tracker->level + (tracker->level < POLLING_LEVELS - 1));
}

void polling_leave_interrupt(polling_tracker *tracker, uint64_t cycles)
{
    if (tracker->level)
        tracker->level--;
    else
        begin_level(tracker, 0);
    forget_recent(tracker, cycles);
}
