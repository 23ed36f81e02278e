/*
 * Small changes to a list of packets, each checked against the packets beside it. A packet that a jump leads to never
 * has a result in flight from that jump's last slot, unless it is marked as rigid.
 */
#include "emu/tools/optimise/code.h"

#include "isa/hazards.h"

/* The nearest packet in that direction, or -1. */
static int packet_beside(const code_list *code, int index, int step)
{
    for (index += step; index >= 0 && index < (int)code->len; index += step)
        if (item_is_packet(code_at(code, index)))
            return index;
    return -1;
}

static bool has_label_between(const code_list *code, int first, int last)
{
    while (++first < last)
        if (code_at(code, first)->label.role)
            return true;
    return false;
}

static int count_ops(const code_item *packet)
{
    int count = 0;
    for (int part = 0; part < PARTS; part++)
        count += packet->ops[part].is_present;
    return count;
}

static bool has_slots(const code_item *packet)
{
    const code_op *jump = &packet->ops[ISA_ECU];
    return jump->is_present && !jump->instruction.dead_cycles && jump->instruction.operation != ISA_OP_HALT;
}

static bool is_in_slot(const code_list *code, int index)
{
    for (int slot = 0; slot < ISA_DELAY_SLOTS && (index = packet_beside(code, index, -1)) >= 0; slot++)
        if (has_slots(code_at(code, index)))
            return true;
    return false;
}

/* NULL stands for a packet outside the list, which has nothing in flight, but may use anything. */
static bool may_follow(const code_item *before, const code_item *after)
{
    if (!before || !after)
        return !before || !code_effects(before).late;
    return !effects_clash(code_effects(before), code_effects(after)) &&
           !pointers_may_freeze(before->ops[ISA_MEM].access, after->ops[ISA_MEM].access);
}

static const code_item *beside(const code_list *code, int index, int step)
{
    int found = packet_beside(code, index, step);
    return found < 0 ? NULL : code_at(code, found);
}

static bool fits(const code_item *packet)
{
    const code_op *ops = packet->ops;
    bool needs_carrier = !ops[ISA_RCU].is_present && (ops[ASM_PART_DEC].is_present || ops[ASM_PART_DEC + 1].is_present);
    int bytes = needs_carrier ? isa_forms[ISA_DEC_CARRIER].size : 0;
    int prefixes = 0;
    int port_users = 0;
    for (const code_op *op = ops; op < ops + ISA_UNIT_COUNT; op++) {
        bytes += op->is_present ? op->size : 0;
        prefixes += op->is_present && op->size > 4;
        port_users += op->is_present && isa_forms[op->instruction.form].shared_port;
    }
    return bytes <= ISA_MAX_PACKET_BYTES && prefixes <= 1 && port_users <= 1;
}

/* Whether the operation has to stay in a later cycle than the packet's. */
static bool depends_on(const code_op *op, int part, const code_item *packet)
{
    part_effects own = effects_of(&op->instruction, part);
    const code_op *mem = &packet->ops[ISA_MEM];
    bool loads_control = mem->is_present && instruction_reaches_control(&mem->instruction);
    place_set writes = code_effects(packet).writes;
    return writes & (own.reads | own.writes) ||
           (own.writes | (op->access.pointers ? writes : 0)) & PLACE(C_STACK_POINTER) ||
           (loads_control && own.writes & effects_of(&mem->instruction, ISA_MEM).reads & ~GENERAL_PLACES) ||
           (op->access.pointers && mem->access.pointers);
}

static bool try_move(code_list *code, int from, int part, int to)
{
    code_item *source = code_at(code, from);
    code_item joined = *code_at(code, to);
    if (joined.ops[part].is_present)
        return false;
    joined.ops[part] = source->ops[part];
    code_item rest = *source;
    rest.ops[part] = (code_op){0};
    const code_item *next = packet_beside(code, to, 1) == from ? &rest : beside(code, to, 1);
    if (!fits(&joined) || !may_follow(beside(code, to, -1), &joined) ||
        !may_follow(&joined, part == ISA_ECU ? beside(code, from, 1) : next))
        return false;
    *code_at(code, to) = joined;
    *source = rest;
    if (part == ISA_ECU) /* its slots have to follow it */
        g_array_remove_index(code, (unsigned)from);
    return true;
}

/* Moves an operation to an earlier packet of its block. A jump moves only if it is alone, and takes its cycle with it.
 */
static bool move_up(code_list *code, int from, int part)
{
    code_item rest = *code_at(code, from);
    code_op op = rest.ops[part];
    if (!op.is_present || rest.is_rigid || is_in_slot(code, from) || (part == ISA_ECU && count_ops(&rest) > 1))
        return false;
    rest.ops[part] = (code_op){0};
    place_set writes = effects_of(&op.instruction, part).writes;
    if (code_effects(&rest).reads & writes)
        return false;
    for (int to = packet_beside(code, from, -1); to >= 0; to = packet_beside(code, to, -1)) {
        const code_item *packet = code_at(code, to);
        if (packet->is_rigid || packet->ops[ISA_ECU].is_present || is_in_slot(code, to) ||
            has_label_between(code, to, from) || depends_on(&op, part, packet))
            return false;
        if (try_move(code, from, part, to))
            return true;
        if (part == ISA_ECU || code_effects(packet).reads & writes)
            return false;
    }
    return false;
}

static bool drop_if_empty(code_list *code, int index)
{
    const code_item *packet = code_at(code, index);
    if (count_ops(packet) || packet->must_stay || is_in_slot(code, index) ||
        !may_follow(beside(code, index, -1), beside(code, index, 1)))
        return false;
    g_array_remove_index(code, (unsigned)index);
    return true;
}

/* The nop form is shorter, and quicker when it is not taken. */
static bool drop_empty_slots(code_list *code, int index)
{
    code_item *packet = code_at(code, index);
    int first = packet_beside(code, index, 1);
    int second = first < 0 ? -1 : packet_beside(code, first, 1);
    if (!has_slots(packet) || second < 0 || code_at(code, first)->must_stay || count_ops(code_at(code, first)) ||
        count_ops(code_at(code, second)) || has_label_between(code, index, second) || is_in_slot(code, index))
        return false;
    if (packet->ops[ISA_ECU].instruction.condition != ISA_IF_T && !may_follow(packet, beside(code, second, 1)))
        return false;
    packet->ops[ISA_ECU].instruction.dead_cycles = true;
    g_array_remove_index(code, (unsigned)second);
    g_array_remove_index(code, (unsigned)first);
    return true;
}

static bool tidy_packet(code_list *code, int index)
{
    for (int part = 0; part < PARTS; part++)
        if (move_up(code, index, part))
            return true;
    return drop_if_empty(code, index) || drop_empty_slots(code, index);
}

void code_tidy(code_list *code)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < (int)code->len; i++)
            while (i < (int)code->len && item_is_packet(code_at(code, i)) && tidy_packet(code, i))
                has_changed = true;
    }
}

static bool is_target(const code_list *code, code_label label)
{
    for (int i = 0; i < (int)code->len; i++)
        if (labels_match(code_at(code, i)->ops[ISA_ECU].target, label))
            return true;
    return false;
}

static bool always_leaves(const code_item *packet)
{
    const code_op *jump = &packet->ops[ISA_ECU];
    return jump->is_present && jump->instruction.condition == ISA_IF_T && jump->instruction.operation != ISA_OP_JSR &&
           jump->instruction.operation != ISA_OP_HALT && jump->instruction.dead_cycles;
}

/* Whether control can pass from the items before this one into it. */
static bool is_fallen_into(const code_list *code, int index)
{
    int last = packet_beside(code, index, -1);
    if (last < 0 || has_label_between(code, last, index))
        return true;
    if (always_leaves(code_at(code, last)))
        return is_in_slot(code, last);
    int first = packet_beside(code, last, -1);
    int jump = first < 0 ? -1 : packet_beside(code, first, -1);
    if (jump < 0 || !has_slots(code_at(code, jump)) || has_label_between(code, jump, last) || is_in_slot(code, jump))
        return true;
    code_item without_slots = *code_at(code, jump);
    without_slots.ops[ISA_ECU].instruction.dead_cycles = true;
    return !always_leaves(&without_slots);
}

void code_drop_unused(code_list *code, const routine_facts *facts)
{
    for (int i = 0; i < (int)code->len; i++) {
        code_label label = code_at(code, i)->label;
        bool is_entry = label.role == LABEL_PACKET && facts->packets[label.packet].is_entry;
        if (label.role ? !is_entry && !is_target(code, label) : !is_fallen_into(code, i))
            g_array_remove_index(code, (unsigned)i--);
    }
}
