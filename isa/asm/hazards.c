/*
 * Code that can be encoded but does not work (Architecture manual, p. 19): conflicts within a packet, and with the
 * second cycle of the packet before it. That is the line above, or the last delay slot of a branch to a known address.
 */
#include "isa/hazards.h"
#include "isa/asm/state.h"
#include "isa/names.h"
#include "isa/table.h"

#include <stdio.h>

enum { DECREMENTS = ISA_UNIT_COUNT, PART_COUNT };

/* A packet by parts: one for each unit, and one for dec. */
typedef struct {
    isa_packet packet;
    isa_set reads[PART_COUNT], writes[PART_COUNT];
    isa_landings landings;
} packet_effects;

static const isa_form *form_in(const packet_effects *effects, int unit)
{
    const isa_instruction *instruction = &effects->packet.unit[unit];
    return instruction->operation == ISA_OP_NONE ? NULL : &isa_forms[instruction->form];
}

static packet_effects effects_of(const asm_packet *source)
{
    packet_effects effects = {0};
    isa_decode(source->bytes, source->length, &effects.packet);
    for (int counter = 0; counter < 2; counter++)
        if (effects.packet.dec[counter])
            effects.writes[DECREMENTS] = isa_set_union(effects.writes[DECREMENTS], isa_dec_writes(counter));
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++)
        if (form_in(&effects, unit))
            isa_instruction_effects(&effects.packet.unit[unit], &effects.reads[unit], &effects.writes[unit]);
    effects.landings = isa_landings_of(&effects.packet);
    return effects;
}

/* As in llama, a conflict that can never work is an error, and one that code may rely on is a warning. */
typedef enum { WARNING, ERROR } severity;

static void report(assembler *as, severity level, const char *subject, const char *complaint)
{
    if (level == ERROR && !as->place.is_quiet)
        asm_fail(as, "%s %s", subject, complaint);
    asm_warn(as, "%s %s", subject, complaint);
}

static bool report_overlap(assembler *as, severity level, isa_set a, isa_set b, const char *complaint)
{
    uint64_t registers = a.registers & b.registers;
    if (registers) {
        int reg = __builtin_ctzll(registers);
        char name[sizeof "r-2147483648"];
        (void)snprintf(name, sizeof name, "r%d", reg);
        report(as, level, reg < ISA_RX ? name : isa_register_name((isa_register)reg), complaint);
    } else if (a.flags & b.flags) {
        report(as, level, "a flag of cc", complaint);
    }
    return registers || (a.flags & b.flags);
}

static isa_set control_register_loaded(const packet_effects *effects)
{
    const isa_instruction *mem = &effects->packet.unit[ISA_MEM];
    return mem->operation == ISA_OP_LD_S && mem->b.kind == ISA_CONSTANT ? effects->reads[ISA_MEM] : (isa_set){0, 0};
}

static void check_packet(assembler *as, void *subject)
{
    const packet_effects *effects = subject;
    int port_users = 0;
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++)
        port_users += form_in(effects, unit) && form_in(effects, unit)->shared_port;
    if (port_users > 1)
        report(as, ERROR, "the shared register read port", "is needed by two instructions in one packet");

    for (int part = 0; part < PART_COUNT; part++) {
        for (int other = 0; other < part; other++)
            report_overlap(as, ERROR, effects->writes[part], effects->writes[other], "is written twice in one packet");
        if (part != ISA_MEM)
            report_overlap(as, WARNING, control_register_loaded(effects), effects->writes[part],
                           "is loaded in the packet that also changes it");
    }
}

/* The words for each hazard between two packets, as they are said of one or the other. */
typedef struct {
    const char *read, *written, *port;
} succession_complaints;

static const succession_complaints AT_SECOND_PACKET = {
    "is read before the load or multiply in the previous packet has finished",
    "is written in the same cycle by the load or multiply in the previous packet",
    "needs the same write port in the same cycle",
};

static const succession_complaints AT_DELAY_SLOT = {
    "is read at the branch's target before the load or multiply in this delay slot has finished",
    "is written at the branch's target in the same cycle as by the load or multiply in this delay slot",
    "at the branch's target needs the same write port as this delay slot, in the same cycle",
};

static void check_succession(assembler *as, const packet_effects *before, const packet_effects *after,
                             const succession_complaints *complaints)
{
    const isa_results *late = &before->landings.late;
    if (!report_overlap(as, WARNING, late->writes, after->packet.reads, complaints->read))
        report_overlap(as, WARNING, late->writes, after->landings.now.writes, complaints->written);
    unsigned clashes = late->ports & after->landings.now.ports;
    if (clashes & PORT_MEM)
        report(as, WARNING, "a move after a load", complaints->port);
    if (clashes & PORTS_OF_MUL)
        report(as, WARNING, "addm or subm after a multiply", complaints->port);
}

static bool leaves(const asm_item *item, bool after_delay_slots, bool by_return)
{
    const asm_packet *packet = item->kind == ITEM_PACKET ? item->packet : NULL;
    return packet && packet->always_leaves && packet->has_delay_slots == after_delay_slots &&
           !(by_return && packet->is_call);
}

bool asm_falls_through(const asm_segment *segment, size_t item, bool by_return)
{
    const asm_item *items = segment->items;
    return items[item].kind == ITEM_PACKET && !leaves(&items[item], false, by_return) &&
           !(item >= ISA_DELAY_SLOTS && leaves(&items[item - ISA_DELAY_SLOTS], true, by_return));
}

static bool is_sound_packet(const asm_item *item)
{
    return item->kind == ITEM_PACKET && !item->packet->is_broken;
}

static const asm_packet *packet_in(const asm_segment *segment, uint32_t address)
{
    size_t low = 0;
    for (size_t high = segment->item_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (segment->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const asm_item *item = low > 0 ? &segment->items[low - 1] : NULL;
    return item && item->address == address && is_sound_packet(item) ? item->packet : NULL;
}

/* Which other overlay is loaded at an address is not known. */
static const asm_packet *packet_at(const assembler *as, const asm_segment *from, uint32_t address)
{
    if (address - from->address < from->size)
        return packet_in(from, address);
    for (const asm_segment *segment = as->segments; segment; segment = segment->next)
        if (!segment->is_overlay && address - segment->address < segment->size)
            return packet_in(segment, address);
    return NULL;
}

/* Where control can go after the item, if that is the last delay slot of a branch; or NULL. */
static const asm_packet *target_after(const assembler *as, const asm_segment *segment, size_t slot)
{
    const asm_item *branch = slot >= ISA_DELAY_SLOTS ? &segment->items[slot - ISA_DELAY_SLOTS] : NULL;
    if (!branch || !is_sound_packet(branch) || !is_sound_packet(branch + 1) || !branch->packet->has_delay_slots)
        return NULL;
    /* A branch in a delay slot of one that is taken is ignored. */
    for (size_t back = ISA_DELAY_SLOTS + 1; back <= 2 * ISA_DELAY_SLOTS && back <= slot; back++)
        if (leaves(&segment->items[slot - back], true, false))
            return NULL;
    isa_instruction jump = effects_of(branch->packet).packet.unit[ISA_ECU];
    if (jump.a.kind != ISA_CONSTANT || branch->packet->has_unknown_target)
        return NULL;
    return packet_at(as, segment, jump.a.value + isa_jump_origin(&jump, branch->address));
}

void asm_check_hazards(assembler *as, const asm_segment *segment)
{
    packet_effects before = {0};
    bool follows = false;
    for (size_t i = 0; i < segment->item_count; i++) {
        const asm_item *item = &segment->items[i];
        if (!is_sound_packet(item)) {
            follows = follows && (item->kind == ITEM_ALIGN || item->kind == ITEM_NOPS);
            continue;
        }
        as->place = item->place;
        packet_effects effects = effects_of(item->packet);
        asm_try(as, check_packet, &effects);
        if (follows && !item->packet->follows_error)
            check_succession(as, &before, &effects, &AT_SECOND_PACKET);
        const asm_packet *target = as->has_gaps ? NULL : target_after(as, segment, i);
        if (target) {
            packet_effects at_target = effects_of(target);
            check_succession(as, &effects, &at_target, &AT_DELAY_SLOT);
        }
        before = effects;
        follows = asm_falls_through(segment, i, false);
    }
}
