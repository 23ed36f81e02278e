#include "emu/tools/common/overrun.h"

/* That run from the one which faults on, itself included. */
enum { MOST_PACKETS = 3 };

/* In place of an address. */
enum { ANY_RETURN = 1 };

static const mpe_core *core_of(const stack_frame *frame)
{
    return &inspect_chip(frame->map->machine)->cores[frame->mpe];
}

static bool leads_to(const stack_frame *in, uint32_t pc, uint32_t goal, unsigned packets);

/* Where a computed jump went is known only if it was the core's last, and then it is where the core is. */
static bool jump_leads_to(const stack_frame *in, const isa_instruction *jump, uint32_t pc, uint32_t goal,
                          unsigned packets)
{
    if (jump->operation == ISA_OP_RTS || jump->operation == ISA_OP_RTI)
        return goal == ANY_RETURN;
    if (jump->operation != ISA_OP_BRA && jump->operation != ISA_OP_JMP)
        return false;
    uint32_t target = code_jump_target(jump, pc);
    return target ? leads_to(in, target, goal, packets) : goal != ANY_RETURN && pc == core_of(in)->last_jump;
}

/* Whether running so many packets from `pc`, or fewer, can bring the core to `goal` within one call. */
static bool leads_to(const stack_frame *in, uint32_t pc, uint32_t goal, unsigned packets)
{
    isa_packet packet;
    if (pc == goal || !packets || !code_decode(in->map, in->mpe, pc, &packet))
        return pc == goal;
    uint32_t next = pc + packet.length;
    bool may_go_on = true;
    /* The packet may be a jump, or in the slots of one. */
    for (uint32_t at = pc - ISA_DELAY_SLOTS * ISA_MAX_PACKET_BYTES; at <= pc; at += 2) {
        const isa_instruction *jump = &packet.unit[ISA_ECU];
        if (!code_decode(in->map, in->mpe, at, &packet) || code_after_slots(in->map, in->mpe, at, &packet) != next)
            continue;
        if (jump_leads_to(in, jump, at, goal, packets - 1))
            return true;
        may_go_on &=
            jump->operation == ISA_OP_NONE || jump->condition != ISA_IF_T || (at != pc && at != core_of(in)->last_jump);
    }
    return may_go_on && leads_to(in, next, goal, packets - 1);
}

static bool is_on_the_way_to(const stack_frame *frame, uint32_t packet)
{
    const unwound_call *call = &frame->call;
    return (call->is_caller && packet - call->pc < call->resumes_at - call->pc) ||
           leads_to(frame, packet, call->pc, MOST_PACKETS);
}

static bool has_just_been_entered(const stack_frame *frame)
{
    const mpe_core *core = core_of(frame);
    const unwound_call *caller = &frame[1].call;
    if (caller->is_interrupted)
        return leads_to(frame, core->intvec1, frame->call.pc, MOST_PACKETS) ||
               leads_to(frame, core->intvec2, frame->call.pc, MOST_PACKETS);
    return core->last_jump == caller->pc || leads_to(frame, caller->called, core->last_jump, 1);
}

core_overrun overrun_find(const call_stack *stack, uint32_t packet)
{
    const stack_frame *frame = stack->frames;
    const stack_frame *last = frame + dma_earlier(stack->count - 1, MOST_PACKETS);
    while (frame < last && !is_on_the_way_to(frame, packet) && has_just_been_entered(frame))
        frame++;
    return (core_overrun){(size_t)(frame - stack->frames),
                          !is_on_the_way_to(frame, packet) && leads_to(frame, packet, ANY_RETURN, MOST_PACKETS)};
}

bool overrun_find_call(const stack_frame *frame, unwound_call *caller)
{
    for (uint32_t back = 0; back < MOST_PACKETS * ISA_MAX_PACKET_BYTES; back += 2) {
        *caller = frame->call;
        caller->resumes_at = frame->call.pc - back;
        if (leads_to(frame, caller->resumes_at, frame->call.pc, MOST_PACKETS - 1) &&
            callers_find_call(frame->map, frame->mpe, caller->resumes_at, caller))
            return true;
    }
    return false;
}
