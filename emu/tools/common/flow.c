#include "emu/tools/common/flow.h"

#include "emu/tools/common/unwind.h"

#include <stdio.h>

/* A return may skip frames, as longjmp does, but is not looked for further down than this. */
enum { MOST_FRAMES_SEARCHED = 16 };

/* Inferring a stack is slow, and code that returns to where nobody called it would ask for that without end. */
enum { MOST_INFERENCES = 16 };

static void await_frame(core_flow *flow, frame_kind kind)
{
    flow->jump.last = flow->site;
    flow->awaited = (flow_frame){.kind = kind, .way_in = flow->jump, .began = flow->now};
    flow->jump = (flow_jump){0};
    flow->site = NULL;
    flow->is_held = false;
}

EVERY_CYCLE void leave(core_flow *flow)
{
    if (flow->listener)
        flow->listener->leaving(flow->listener->context, flow);
    if (flow_top(flow)->kind == FRAME_INTERRUPT)
        flow->now = flow_top(flow)->began;
    flow->depth--;
    flow->inferred_depth = dma_earlier(flow->inferred_depth, flow->depth);
    flow->serial = flow->depth ? flow_top(flow)->serial : 0;
}

EVERY_CYCLE void leave_to(core_flow *flow, size_t depth)
{
    while (flow->depth > depth)
        leave(flow);
}

void flow_leave_all(core_flow *flow)
{
    leave_to(flow, 0);
}

/* At the greatest depth, a frame takes the place of the one on top. */
EVERY_CYCLE void enter(core_flow *flow, frame_kind kind, flow_jump way_in, flow_time began, code_site *entry)
{
    if (RARELY(flow->depth == FLOW_MOST_FRAMES))
        leave(flow);
    flow->serial = ++flow->serials;
    flow->frames[flow->depth++] = (flow_frame){kind, entry, way_in, flow->serial, began, flow->chip->now, NULL, NULL};
    if (flow->listener)
        flow->listener->entered(flow->listener->context, flow);
}

void flow_enter_by_jump(core_flow *flow, frame_kind kind, const flow_jump *jump, code_site *entry)
{
    enter(flow, kind, *jump, flow->now, entry);
}

static void enter_inferred_calls(core_flow *flow, uint32_t pc)
{
    inferred_call calls[UNWIND_MOST_CALLS];
    for (size_t i = unwind_calls(flow->map, flow->mpe, pc, calls); i-- > 0;) {
        const inferred_call *call = &calls[i];
        frame_kind kind = !call->from ? FRAME_ROOT : call->return_address ? FRAME_CALLED : FRAME_ENTERED;
        flow_jump jump = {kind == FRAME_CALLED ? ISA_OP_JSR : ISA_OP_JMP, call->from, call->from, call->return_address};
        flow_enter_by_jump(flow, kind, &jump, call->entry);
    }
    flow->inferred_depth = flow->depth;
    flow->inferences_left--;
}

void flow_open(core_flow *flow, code_map *map, unsigned mpe, const flow_listener *listener)
{
    *flow = (core_flow){.map = map, .listener = listener, .note = flow->note, .mpe = mpe};
    flow_reopen(flow);
}

/* A core that is in the middle of a jump is taken to have arrived. */
void flow_reopen(core_flow *flow)
{
    code_map *map = flow->map;
    unsigned mpe = flow->mpe;
    const mpe_core *core = &inspect_chip(map->machine)->cores[mpe];
    *flow = (core_flow){.map = map,
                        .chip = inspect_chip(map->machine),
                        .listener = flow->listener,
                        .note = flow->note,
                        .mpe = mpe,
                        .waiting_seen = core->polling.waiting,
                        .serials = flow->serials};
    if (!mpe_is_running(core) || !mpe_cycles(core) || core->route.pc == core->execute.pc)
        return;
    const uint32_t destinations[ISA_DELAY_SLOTS + 1] = {core->execute.pc, core->route.pc, core->pcfetch};
    flow->inferences_left = MOST_INFERENCES;
    enter_inferred_calls(flow, destinations[core->delay_slots]);
    flow->site = code_map_site(map, mpe, destinations[core->delay_slots], NULL);
}

/* Afterwards `jump` is whatever the interrupt had come in the middle of. */
SOMETIMES void leave_interrupt(core_flow *flow)
{
    size_t depth = flow->depth;
    while (depth && flow->frames[depth - 1].kind != FRAME_INTERRUPT)
        depth--;
    flow->jump = depth ? flow->frames[depth - 1].way_in : (flow_jump){0};
    if (depth)
        flow->site = flow->jump.last;
    leave_to(flow, depth ? depth - 1 : 0);
}

/*
 * A jump returns if it lands on a call's return address, or on code that a caller has run in its own right. Gives the
 * depth that it returns to, or 0.
 */
EVERY_CYCLE size_t depth_after_return(const core_flow *flow, const code_site *target)
{
    const flow_frame *frame = &flow->frames[flow->depth - 1];
    const flow_frame *last = frame - dma_earlier(flow->depth - 1, MOST_FRAMES_SEARCHED);
    const code_site *function = frame->entry;
    for (; frame > last && frame->kind != FRAME_INTERRUPT; frame--) {
        const flow_frame *caller = frame - 1;
        if (frame->kind == FRAME_ENTERED && caller->kind == FRAME_CALLED &&
            caller->way_in.return_address == target->key.pc)
            continue; /* a tail call returns for its caller too */
        if ((frame->kind == FRAME_CALLED && frame->way_in.return_address == target->key.pc) ||
            (caller->serial == target->frame && caller->entry != function) ||
            (frame->kind == FRAME_ENTERED && caller->entry->body == target->body && function->body != target->body))
            return (size_t)(frame - flow->frames);
    }
    return 0;
}

/* Any jump but a call. */
EVERY_CYCLE void follow_jump(core_flow *flow, const flow_jump *jump, code_site *target)
{
    if (RARELY(!target->is_landmark) && flow->listener && flow->listener->mark)
        flow->listener->mark(flow->listener->context, target);
    target->is_landmark = true;
    bool stays = jump->operation != ISA_OP_RTS &&
                 (target->frame == flow->serial ||
                  (target->source.function && target->source.function == jump->from->source.function));
    size_t depth = stays ? 0 : depth_after_return(flow, target);
    if (depth) {
        leave_to(flow, depth);
    } else if (jump->operation == ISA_OP_RTS && (flow->depth == 1 || flow->depth == flow->inferred_depth)) {
        flow_leave_all(flow);
    } else if (!stays && target->body != jump->from->body) {
        leave_to(flow, flow->depth - (flow_top(flow)->kind == FRAME_ENTERED));
        flow_enter_by_jump(flow, FRAME_ENTERED, jump, target);
    } else if (jump->operation != ISA_OP_RTS && target->key.pc <= jump->from->key.pc && flow->listener) {
        flow->listener->jumped_back(flow->listener->context, flow, target, jump);
    }
}

SOMETIMES void enter_root(core_flow *flow, code_site *site)
{
    if (flow->inferences_left)
        enter_inferred_calls(flow, site->key.pc);
    else
        flow_enter_by_jump(flow, FRAME_ROOT, &(flow_jump){0}, site);
}

void flow_land(core_flow *flow, code_site *site)
{
    if (RARELY(flow->jump.operation == ISA_OP_RTI))
        leave_interrupt(flow);
    flow_jump jump = {flow->jump.operation, flow->jump.from, flow->site, flow->jump.return_address};
    flow->jump.operation = ISA_OP_NONE;
    if (flow->depth && jump.operation == ISA_OP_JSR)
        enter(flow, FRAME_CALLED, jump, flow_time_read(&flow->now), site);
    else if (flow->depth && jump.operation != ISA_OP_NONE)
        follow_jump(flow, &jump, site);
    if (!flow->depth)
        enter_root(flow, site);
}

code_site *flow_find_next(core_flow *flow, bool lands, uint32_t pc, const stored_packet *packet)
{
    code_site *site = code_map_site(flow->map, flow->mpe, pc, packet);
    if (flow->site)
        flow->site->next[lands] = site;
    return site;
}

void flow_arrive(core_flow *flow, code_site *site)
{
    enter(flow, flow->awaited.kind, flow->awaited.way_in, flow->awaited.began, site);
    flow->site = site;
    flow->is_held = true;
}

void flow_restart(core_flow *flow)
{
    flow_leave_all(flow);
    flow->inferences_left = 0;
    await_frame(flow, FRAME_ROOT);
}

void flow_take_interrupt(core_flow *flow)
{
    if (flow->jump.operation == ISA_OP_RTI)
        leave_interrupt(flow);
    await_frame(flow, flow->depth ? FRAME_INTERRUPT : FRAME_ROOT);
}

bool flow_look_ahead(core_flow *flow)
{
    const aries_machine *machine = flow->map->machine;
    const mpe_core *core = &inspect_chip(machine)->cores[flow->mpe];
    if (core->execute.kind != STAGE_PACKET || !mpe_is_running(core))
        return false;
    return flow_begin_cycle(flow, &(observed_cycle){.packet = inspect_stepper(machine)->cores[flow->mpe].execute,
                                                    .mpe = flow->mpe,
                                                    .pc = core->execute.pc,
                                                    .is_in_slot = core->delay_slots});
}

void flow_settle(core_flow *flow)
{
    uint32_t pc = inspect_chip(flow->map->machine)->cores[flow->mpe].execute.pc;
    if (!flow->site)
        flow_arrive(flow, code_map_site(flow->map, flow->mpe, pc, NULL));
}

flow_party flow_party_of(const core_flow *flow)
{
    flow_party party = {.site = flow->site};
    for (size_t depth = flow->depth; party.site && party.site->place.is_bios && depth > 1; depth--) {
        const flow_frame *frame = &flow->frames[depth - 1];
        if (frame->kind == FRAME_INTERRUPT)
            break;
        if (!frame->way_in.from->place.is_bios)
            return (flow_party){party.site, frame->entry, frame->way_in.from};
    }
    return party;
}

party_name flow_party_name(flow_party party)
{
    return flow_party_name_in(party, NULL);
}

party_name flow_party_name_in(flow_party party, const char *function)
{
    party_name name = {"something from before the watch began"};
    if (!party.site)
        return name;
    size_t length =
        (size_t)snprintf(name.text, sizeof name.text, "MPE %u at $%08x", party.site->key.mpe, party.site->key.pc);
    if (party.site->place.section)
        length +=
            (size_t)snprintf(name.text + length, sizeof name.text - length, " (%s)", code_site_name(party.site).text);
    if (party.call)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, ", in %s, called from %s",
                                   code_site_name(party.call).text, code_site_name(party.caller).text);
    code_source source = (party.call ? party.caller : party.site)->source;
    if (source.function && source.line)
        (void)snprintf(name.text + length, sizeof name.text - length, ", in %.440s at %s",
                       function ? function : source.function->name, code_source_name(source).text);
    return name;
}
