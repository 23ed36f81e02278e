/* Finds how far a routine reaches, and where its jumps go. */
#include "emu/tools/analyse/routine.h"

#include "isa/hazards.h"

#include <string.h>

/* Decodes the packets that source wrote from the label on, up to `size` bytes. Data ends them. */
static void decode_packets(source_routine *routine, uint32_t size)
{
    const image_section *section = routine->section;
    const asm_statement *statement = routine->label;
    const asm_statement *end = outlined_end(routine->source);
    for (uint32_t address = routine->label->address;
         routine->count <= ROUTINE_MOST_PACKETS && address - routine->label->address < size;) {
        routine_packet *next = &routine->packets[routine->count];
        uint32_t offset = address - section->run_address;
        if (isa_decode(section->bytes + offset, section->size - offset, &next->packet) != ISA_DECODED)
            return;
        next->address = address;
        for (; statement < end && (statement->section != routine->label->section || statement->address <= address);
             statement++) {
            if (statement->section != routine->label->section)
                continue;
            if (statement->kind == STATEMENT_LABEL)
                next->label = statement;
            if (statement->kind != STATEMENT_INSTRUCTION && statement->kind != STATEMENT_BRACE)
                continue;
            next->first = next->first ? next->first : statement;
            next->last = statement;
            if (statement->part < PARTS)
                next->parts[statement->part] = statement;
        }
        if (!next->first && !packet_is_empty(&next->packet))
            return;
        address += next->packet.length;
        routine->count++;
    }
}

static packet_jump jump_of(const source_routine *routine, int at)
{
    const routine_packet *packet = &routine->packets[at];
    const isa_instruction *ecu = &packet->packet.unit[ISA_ECU];
    packet_jump jump = {JUMP_AWAY, ecu->condition != ISA_IF_T, !ecu->dead_cycles, 0};
    switch (ecu->operation) {
    case ISA_OP_NONE: return (packet_jump){0};
    case ISA_OP_HALT: return (packet_jump){.kind = JUMP_HALT};
    case ISA_OP_JSR: jump.kind = JUMP_CALL; return jump;
    case ISA_OP_RTS: jump.kind = JUMP_RETURN; return jump;
    default: break;
    }
    uint32_t target = ecu->a.value + isa_jump_origin(ecu, packet->address);
    for (int i = 0; i < routine->count && ecu->a.kind == ISA_CONSTANT; i++)
        if (routine->packets[i].address == target)
            jump = (packet_jump){JUMP_WITHIN, jump.is_conditional, jump.has_slots, i};
    return jump;
}

static void find_jumps(source_routine *routine)
{
    for (int at = 0; at < routine->count; at++)
        routine->jumps[at] = jump_of(routine, at);
}

/* Returns the packet after the last that can run, which is past the count if the code runs off their end. */
static int mark_reached(const source_routine *routine, int at, bool *entered, bool *reached)
{
    int end = 0;
    for (; at < routine->count && !entered[at]; at++) {
        const packet_jump *jump = &routine->jumps[at];
        int last = jump_last_packet(routine->jumps, at);
        entered[at] = true;
        for (int i = at; i <= last; i++)
            reached[i] = true;
        int further = jump->kind == JUMP_WITHIN ? mark_reached(routine, jump->target, entered, reached) : 0;
        end = MAX(end, MAX(further, last + 1));
        if (jump->kind && jump->kind != JUMP_CALL && !jump->is_conditional)
            return end;
    }
    return at < routine->count ? end : MAX(end, at + 1);
}

/* Code that the routine cannot reach, under a label of its own, is another routine, and so is all that follows it. */
static int reach_of(const source_routine *routine)
{
    bool entered[ROUTINE_MOST_PACKETS + 1 + ISA_DELAY_SLOTS] = {0};
    bool reached[ROUTINE_MOST_PACKETS + 1 + ISA_DELAY_SLOTS] = {0};
    int end = mark_reached(routine, 0, entered, reached);
    for (int at = 0; at < MIN(end, routine->count); at++)
        if (!reached[at] && routine->packets[at].label)
            return at;
    return end;
}

bool routine_read(source_routine *routine, const outlined_source *source, const asm_statement *label, uint32_t size,
                  aries_error *error)
{
    *routine = (source_routine){
        .source = source,
        .label = label,
        .section = label->section ? &source->image.sections[label->section - 1] : NULL,
        .packets = g_new0(routine_packet, ROUTINE_MOST_PACKETS + 1),
        .jumps = g_new0(packet_jump, ROUTINE_MOST_PACKETS + 1),
    };
    if (routine->section && routine->section->bytes)
        decode_packets(routine, size);
    if (!routine->count)
        return statement_fail(label, error, "no instruction follows '%s'", label->name);
    find_jumps(routine);
    const routine_packet *last = &routine->packets[routine->count - 1];
    routine->size = last->address + last->packet.length - label->address;
    return true;
}

static bool has_name(const asm_statement *statement, const char *name)
{
    return statement->kind == STATEMENT_LABEL && strcmp(statement->name, name) == 0;
}

static const asm_statement *label_named(const outlined_source *source, const char *name, aries_error *error)
{
    const asm_statement *found = NULL;
    for (const asm_statement *each = outlined_first(source); each < outlined_end(source); each++) {
        if (has_name(each, name) && found) {
            statement_fail(each, error, "there is another label '%s', on line %u", name, found->line);
            return NULL;
        }
        found = has_name(each, name) ? each : found;
    }
    if (!found)
        fail_with(error, "%s: there is no label '%s'", source->name, name);
    return found;
}

/* What one line of the file made stays together, such as a macro that ends with a nop that never runs. */
static int with_rest_of_line(const source_routine *routine, int end)
{
    const asm_statement *last = routine->packets[end - 1].last;
    while (last && end < routine->count && routine->packets[end].first && !routine->packets[end].label &&
           routine->packets[end].first->outer_line == last->outer_line)
        end++;
    return end;
}

bool routine_find(source_routine *routine, const outlined_source *source, const char *label, aries_error *error)
{
    *routine = (source_routine){0};
    const asm_statement *statement = label_named(source, label, error);
    if (!statement || !routine_read(routine, source, statement, UINT32_MAX, error))
        return false;
    int end = reach_of(routine);
    for (; end < routine->count; end = reach_of(routine)) {
        int whole = with_rest_of_line(routine, end);
        if (whole == routine->count)
            break;
        routine->count = whole;
        find_jumps(routine);
    }
    if (routine->count > ROUTINE_MOST_PACKETS)
        return statement_fail(statement, error, "the routine has more than %d packets", ROUTINE_MOST_PACKETS);
    if (end > routine->count)
        return statement_fail(routine_statement(routine, routine->count - 1), error,
                              "the routine runs past its last instruction; end it with 'rts nop'");
    const routine_packet *last = &routine->packets[routine->count - 1];
    routine->size = last->address + last->packet.length - statement->address;
    return true;
}

void routine_free(source_routine *routine)
{
    g_free(routine->packets);
    g_free(routine->jumps);
    *routine = (source_routine){0};
}

const asm_statement *routine_statement(const source_routine *routine, int packet)
{
    for (; packet >= 0; packet--) {
        const routine_packet *each = &routine->packets[packet];
        for (const asm_statement *statement = each->first; statement && statement <= each->last; statement++)
            if (statement->kind == STATEMENT_INSTRUCTION)
                return statement;
    }
    return routine->label;
}

int routine_inner_loop_end(const source_routine *routine, int head)
{
    const packet_jump *jumps = routine->jumps;
    int end = 0;
    for (int at = head; at < routine->count; at++)
        if (jumps[at].kind == JUMP_WITHIN && jumps[at].target == head)
            end = MAX(end, jump_last_packet(jumps, at) + 1);
    for (int at = head; at < end; at++)
        if (jumps[at].kind == JUMP_WITHIN && jumps[at].target > head && jumps[at].target <= at &&
            paths_measure(jumps, jumps[at].target, end, true).most)
            return 0;
    return end && paths_measure(jumps, head, end, true).most ? end : 0;
}

static trace_cycle cycle_of(const source_routine *routine, int at)
{
    const routine_packet *packet = &routine->packets[at];
    trace_cycle cycle = {.packet = &packet->packet, .address = packet->address};
    for (int part = 0; part < PARTS; part++) {
        const asm_statement *statement = packet->parts[part] ? packet->parts[part] : routine_statement(routine, at);
        const char *slash = strrchr(statement->file, '/');
        cycle.lines[part] = statement->line;
        if (strcmp(statement->file, routine->source->name) != 0)
            cycle.files[part] = slash ? slash + 1 : statement->file;
        const asm_outline_operand *last = &statement->operands[MAX(statement->operand_count, 1) - 1];
        if (last->kind == OPERAND_SCALAR || last->kind == OPERAND_VECTOR)
            cycle.result_names[part] = last->text;
    }
    return cycle;
}

cycle_trace routine_trace(const source_routine *routine, int first, int end, bool repeats)
{
    int count = 0;
    g_autofree int *packets = paths_longest(routine->jumps, first, end, repeats, &count);
    trace_cycle *cycles = g_new0(trace_cycle, (size_t)count + 1);
    for (int i = 0; i < count; i++)
        cycles[i] = packets[i] < 0 ? (trace_cycle){0} : cycle_of(routine, packets[i]);
    return (cycle_trace){cycles, count, repeats};
}
