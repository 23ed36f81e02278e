#include "emu/chip/polling.h"

#include "emu/chip/evaluate.h"

static uint64_t stepped_by(const isa_instruction *instruction)
{
    bool in_place = instruction->operation == ISA_OP_ADDR ||
                    ((instruction->operation == ISA_OP_ADD || instruction->operation == ISA_OP_SUB) &&
                     instruction->dest.kind == ISA_REGISTER && instruction->b.kind == ISA_REGISTER &&
                     instruction->b.reg == instruction->dest.reg);
    bool by_constant = instruction->a.kind == ISA_CONSTANT && instruction->a.value;
    return (uint64_t)(in_place && by_constant) << instruction->dest.reg;
}

polling_effects polling_effects_of(const isa_packet *packet)
{
    uint64_t counters = (uint64_t)packet->dec[0] << ISA_RC0 | (uint64_t)packet->dec[1] << ISA_RC1;
    return (polling_effects){polling_set_of(packet->reads), polling_set_of(packet->writes),
                             counters | stepped_by(&packet->unit[ISA_ALU]) | stepped_by(&packet->unit[ISA_RCU])};
}

static void append(polling_loop *loop, const polling_effects *effects, uint64_t cycles)
{
    polling_note(&loop->effects, effects);
    loop->cycles += cycles;
}

static void open_loop(polling_nest *nest, uint32_t head)
{
    if (nest->count == POLLING_LOOPS) {
        nest->count--;
#pragma GCC unroll 4
        for (unsigned i = 0; i < POLLING_LOOPS - 1; i++)
            nest->loops[i] = nest->loops[i + 1];
    }
    nest->loops[nest->count++] = (polling_loop){.head = head};
}

/* Adds the recent packets, which have done no work, to the innermost loop. */
ISA_INLINE polling_nest *add_idle_stretch(polling_tracker *tracker, polling_stretch *recent, uint64_t clock)
{
    polling_nest *nest = &tracker->nests[tracker->level];
    polling_effects effects = {recent->effects.inputs, recent->effects.outputs, 0};
    uint32_t cycles = (uint32_t)clock - recent->start;
    if (recent->only_loop) {
        nest->count = 1;
        nest->loops[0] = (polling_loop){.head = recent->only_loop - 1, .effects = effects, .cycles = cycles};
    } else if (nest->count) {
        append(&nest->loops[nest->count - 1], &effects, cycles);
    }
    polling_begin_stretch(recent, clock, 0);
    return nest;
}

void polling_catch_up(polling_tracker *tracker, polling_stretch *recent, uint64_t clock)
{
    if (recent->effects.work) {
        tracker->nests[tracker->level].count = 0;
        polling_begin_stretch(recent, clock, 0);
    } else {
        add_idle_stretch(tracker, recent, clock);
    }
}

static void begin_level(polling_tracker *tracker, uint32_t level)
{
    tracker->level = level;
    tracker->nests[level].count = tracker->watches[level].count = 0;
    tracker->agenda.is_running = false;
    if (tracker->agenda.level >= level)
        polling_drop_examination(&tracker->agenda);
}

void polling_restart(polling_tracker *tracker, polling_stretch *recent, uint64_t clock)
{
    polling_catch_up(tracker, recent, clock);
    begin_level(tracker, 0);
}

void polling_enter_interrupt(polling_tracker *tracker, polling_stretch *recent, uint64_t clock)
{
    polling_catch_up(tracker, recent, clock);
    begin_level(tracker, tracker->level + (tracker->level < POLLING_LEVELS - 1));
}

void polling_leave_interrupt(polling_tracker *tracker, polling_stretch *recent, uint64_t clock)
{
    polling_catch_up(tracker, recent, clock);
    begin_level(tracker, tracker->level);
    tracker->level -= tracker->level > 0;
    tracker->agenda.is_running = tracker->agenda.is_open && tracker->agenda.level == tracker->level;
}

static uint64_t digest(uint64_t set, const uint32_t *registers)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15U;
    uint64_t sum = 0;
    for (; set; set &= set - 1) {
        unsigned reg = (unsigned)__builtin_ctzll(set);
        sum = sum * multiplier + (reg < ISA_FLAG_Z ? registers[reg] : isa_flag((isa_machine){.r = registers}, reg));
    }
    return sum;
}

/* A pipelined poll carries its load into the next iteration, so values decide, not just names. */
static bool carried_nothing(polling_loop *loop, const uint32_t *registers)
{
    uint64_t carried = loop->effects.inputs & loop->effects.outputs;
    uint64_t values = digest(carried, registers);
    bool same = !carried || (carried == loop->carried && values == loop->carried_digest);
    loop->carried = carried;
    loop->carried_digest = values;
    return same;
}

/* The loop at `head` takes in those inside it. NULL if it is not open. */
static inline polling_loop *close_inner_loops(polling_nest *nest, uint32_t head)
{
    polling_loop *end = nest->loops + nest->count;
    polling_loop *loop = end;
    do {
        if (loop == nest->loops)
            return NULL;
    } while ((--loop)->head != head);
    for (const polling_loop *inner = loop + 1; inner < end; inner++, nest->count--)
        append(loop, &inner->effects, inner->cycles);
    return loop;
}

bool polling_end_idle_stretch(polling_tracker *tracker, polling_stretch *recent, uint32_t head, uint64_t clock,
                              const uint32_t *registers)
{
    polling_nest *nest = add_idle_stretch(tracker, recent, clock);
    polling_loop *loop = close_inner_loops(nest, head);
    if (!loop) {
        open_loop(nest, head);
        return false;
    }
    bool has_been_seen = loop->carried;
    bool waited = carried_nothing(loop, registers);
    if (waited)
        tracker->waiting += loop->cycles;
    if (loop > nest->loops && !waited && has_been_seen) { /* it works, so no loop around it can be waiting */
        nest->loops[0] = *loop;
        nest->count = 1;
        loop = nest->loops;
    } else if (loop > nest->loops) {
        append(loop - 1, &loop->effects, waited ? 0 : loop->cycles);
    }
    loop->effects = (polling_effects){0};
    loop->cycles = 0;
    return waited;
}

bool polling_nests_are_equal(const polling_nest *one, const polling_nest *other)
{
    bool equal = one->count == other->count;
    for (const polling_loop *a = one->loops, *b = other->loops; equal && a < one->loops + one->count; a++, b++)
        equal = a->head == b->head && a->cycles == b->cycles && a->carried == b->carried &&
                a->carried_digest == b->carried_digest && a->effects.inputs == b->effects.inputs &&
                a->effects.outputs == b->effects.outputs;
    return equal;
}
