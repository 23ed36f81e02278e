#include "emu/tools/debug/marks.h"

static bool has_bytes(const image_section *section, uint32_t address, const uint8_t *bytes, size_t length)
{
    uint32_t offset = address - section->run_address;
    return section->bytes && offset < section->size && length <= section->size - offset &&
           memcmp(section->bytes + offset, bytes, length) == 0;
}

static bool is_where_it_was_assembled(const code_map *map, uint32_t pc, const uint8_t *bytes, size_t length)
{
    for (const label_index *labels = map->labels; labels < map->labels + sizeof map->labels / sizeof *labels; labels++)
        for (size_t i = 0; i < labels->image->section_count; i++)
            if (has_bytes(&labels->image->sections[i], pc, bytes, length))
                return true;
    return false;
}

/* Assembly may be copied to any address. Compiled C may not, and its packets are too alike to be looked for. */
static bool may_be_at(const code_map *map, code_place place, uint32_t pc, const uint8_t *bytes, size_t length)
{
    if (pc == place.address || !place.section)
        return pc == place.address;
    return has_bytes(place.section, place.address, bytes, length) && !code_map_source(map, place).function &&
           !is_where_it_was_assembled(map, pc, bytes, length);
}

static bool is_breakpoint(const trap_set *traps, const debug_trap *trap)
{
    return traps->is_armed && trap->kind == TRAP_BREAK && !trap->is_disabled;
}

static bool is_marked(void *context, uint32_t pc, const uint8_t *bytes, size_t length)
{
    const trap_set *traps = context;
    for (const debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        for (size_t i = 0; is_breakpoint(traps, trap) && i < trap->place_count; i++)
            if (may_be_at(&traps->tracker.map, trap->places[i], pc, bytes, length))
                return true;
    return traps->waypoint.is_set && traps->waypoint.pc == pc;
}

/* 0 unless the core has a packet to run. */
static uint64_t arrival_of(aries_machine *machine, unsigned mpe)
{
    const mpe_core *core = &inspect_chip(machine)->cores[mpe];
    return mpe_is_running(core) && core->execute.kind == STAGE_PACKET
               ? aries_get_report(machine)->cores[mpe].packets + 1
               : 0;
}

void marks_begin(packet_marks *marks, trap_set *traps)
{
    bool has_any = traps->waypoint.is_set;
    for (const debug_trap *trap = traps->all; trap < traps->all + traps->count; trap++)
        has_any |= is_breakpoint(traps, trap);
    marks->traps = has_any ? traps : NULL;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        marks->seen[mpe] = arrival_of(traps->tracker.map.machine, mpe);
    if (has_any)
        inspect_mark_packets(traps->tracker.map.machine, (packet_filter){is_marked, traps});
}

static void look_at_waypoint(trap_set *traps, unsigned mpe, uint32_t pc)
{
    call_waypoint *waypoint = &traps->waypoint;
    if (!waypoint->is_set || waypoint->mpe != mpe || waypoint->pc != pc)
        return;
    unwound_call call = callers_innermost(&traps->tracker.map, mpe);
    waypoint->is_reached = call.r[CALLERS_C_STACK].value >= waypoint->c_stack && call.r[ISA_SP].value >= waypoint->sp;
    traps->wants_stop |= waypoint->is_reached;
}

void marks_look(packet_marks *marks)
{
    for (unsigned mpe = 0; marks->traps && mpe < ARIES_CORES; mpe++) {
        code_map *map = &marks->traps->tracker.map;
        uint64_t arrival = arrival_of(map->machine, mpe);
        uint32_t pc = inspect_chip(map->machine)->cores[mpe].execute.pc;
        const stored_packet *packet = inspect_stepper(map->machine)->cores[mpe].execute;
        bool is_new = arrival && arrival != marks->seen[mpe];
        marks->seen[mpe] = arrival;
        if (!is_new || !is_marked(marks->traps, pc, (const uint8_t *)packet->bits, packet->decoded.length))
            continue;
        look_at_waypoint(marks->traps, mpe, pc);
        if (memory_is_local(pc))
            code_map_recognise(map);
        if (marks->traps->is_armed)
            traps_reach(marks->traps, mpe,
                        &(code_site){.key = {.mpe = mpe, .pc = pc}, .place = code_map_code_place(map, mpe, pc)});
    }
}

void marks_end(packet_marks *marks)
{
    if (marks->traps)
        inspect_mark_packets(marks->traps->tracker.map.machine, (packet_filter){0});
}
