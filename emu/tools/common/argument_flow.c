#include "emu/tools/common/argument_flow.h"

#include <stdlib.h>

enum { MOST_FUNCTION_BYTES = 64 << 10, REGISTERS = 32 };

typedef struct {
    bool is_reached, is_due;
    uint32_t holders;
} packet_state;

typedef struct {
    const stack_frame *frame;
    uint32_t start, size;
    packet_state *states; /* for every two bytes */
    bool has_changed;
} flow_search;

static void reach(flow_search *search, uint32_t pc, uint32_t holders, bool is_due)
{
    packet_state *state = pc - search->start < search->size ? &search->states[(pc - search->start) / 2] : NULL;
    if (!state || (state->is_reached && !(state->holders & ~holders) && (!is_due || state->is_due)))
        return;
    *state = (packet_state){true, state->is_due || is_due, state->is_reached ? state->holders & holders : holders};
    search->has_changed = true;
}

static uint32_t copy_of(const isa_instruction *copy, uint32_t holders)
{
    bool is_copy = copy->operation == ISA_OP_MV_S || (copy->operation == ISA_OP_OR && copy->b.kind == ISA_CONSTANT &&
                                                      !copy->b.value && copy->shift.kind == ISA_ABSENT);
    return is_copy && copy->a.kind == ISA_REGISTER && holders >> copy->a.reg % REGISTERS & 1
               ? 1U << copy->dest.reg % REGISTERS
               : 0;
}

/* Returns the next address, or 0. */
static uint32_t pass(const flow_search *search, uint32_t pc, uint32_t *holders, isa_packet *packet)
{
    if (!code_decode(search->frame->map, search->frame->mpe, pc, packet))
        return 0;
    *holders = (*holders & ~(uint32_t)packet->writes.registers) | copy_of(&packet->unit[ISA_MEM], *holders) |
               copy_of(&packet->unit[ISA_ALU], *holders);
    return pc + packet->length;
}

static void follow(flow_search *search, uint32_t pc, uint32_t holders)
{
    isa_packet packet;
    uint32_t next = pass(search, pc, &holders, &packet);
    isa_instruction jump = packet.unit[ISA_ECU];
    if (next && (jump.operation == ISA_OP_NONE || (jump.condition != ISA_IF_T && jump.operation != ISA_OP_JSR)))
        reach(search, next, holders, true);
    for (unsigned slot = 0; next && jump.operation != ISA_OP_NONE && !jump.dead_cycles && slot < ISA_DELAY_SLOTS;
         slot++) {
        reach(search, next, holders, false);
        next = pass(search, next, &holders, &packet);
    }
    for (unsigned reg = 0; jump.operation == ISA_OP_JSR && reg < REGISTERS; reg++)
        holders &= ~((uint32_t)!callers_preserve(reg) << reg);
    if (next && jump.operation == ISA_OP_JSR)
        reach(search, next, holders, true);
    else if (next && jump.operation == ISA_OP_BRA)
        reach(search, pc + jump.a.value, holders, true);
    else if (next && jump.operation == ISA_OP_JMP && jump.a.kind == ISA_CONSTANT)
        reach(search, jump.a.value, holders, true);
}

bool argument_flow_find(const stack_frame *frame, uint32_t arrival, uint32_t *holders)
{
    const c_function *function = frame->source.function;
    flow_search search = {frame, frame->call.pc - frame->place.address + function->start,
                          function->end - function->start, NULL, false};
    uint32_t offset = (frame->call.is_caller ? frame->call.resumes_at : frame->call.pc) - search.start;
    if (search.size > MOST_FUNCTION_BYTES || offset >= search.size ||
        !(search.states = calloc(search.size / 2 + 1, sizeof *search.states)))
        return false;
    reach(&search, search.start, 1U << arrival, true);
    while (search.has_changed) {
        search.has_changed = false;
        for (uint32_t at = 0; at < search.size; at += 2)
            if (search.states[at / 2].is_due)
                follow(&search, search.start + at, search.states[at / 2].holders);
    }
    packet_state found = search.states[offset / 2];
    free(search.states);
    *holders = found.holders;
    return found.is_reached;
}
