#include "emu/tools/optimise/facts.h"

#include "isa/hazards.h"
#include "isa/names.h"

#include <string.h>

/* Whether the jump of packet `at` is sure to be taken by all that run packet `last`. */
static bool surely_leaves(const source_routine *routine, int at, int last)
{
    const packet_jump *jump = &routine->jumps[at];
    if (jump->is_conditional || jump->kind == JUMP_CALL || (!jump->has_slots && jump_is_pending(routine->jumps, at)))
        return false;
    for (int slot = at + 1; slot <= last; slot++)
        if (routine->packets[slot].label)
            return false;
    for (int other = 0; other < routine->count; other++)
        if (routine->jumps[other].kind == JUMP_WITHIN && routine->jumps[other].target > at &&
            routine->jumps[other].target <= last)
            return false;
    return true;
}

/* The packets whose jumps take effect straight after packet `last`. Returns how many. */
static int jumps_ending_at(const source_routine *routine, int last, int found[2])
{
    int count = 0;
    for (int at = last; at >= MAX(last - ISA_DELAY_SLOTS, 0); at -= ISA_DELAY_SLOTS)
        if (routine->jumps[at].kind && jump_last_packet(routine->jumps, at) == last)
            found[count++] = at;
    return count;
}

int facts_successors(const source_routine *routine, int at, int successors[MOST_SUCCESSORS])
{
    int jumps[2];
    int count = 0;
    bool goes_on = at + 1 < routine->count;
    for (int i = jumps_ending_at(routine, at, jumps); i-- > 0;) {
        if (routine->jumps[jumps[i]].kind == JUMP_WITHIN)
            successors[count++] = routine->jumps[jumps[i]].target;
        goes_on = goes_on && !surely_leaves(routine, jumps[i], at);
    }
    if (goes_on)
        successors[count++] = at + 1;
    return count;
}

place_set facts_live_at_target(const routine_facts *facts, int at)
{
    const packet_jump *jump = &facts->routine->jumps[at];
    if (jump->kind == JUMP_WITHIN)
        return facts->packets[jump->target].live;
    return jump->kind == JUMP_RETURN || jump->kind == JUMP_HALT ? facts->kept : EVERY_PLACE;
}

static void find_kept(routine_facts *facts)
{
    place_set settable = PLACE(ISA_RC1 + 1) - PLACE(ISA_RX);
    facts->kept = EVERY_PLACE & ~FLAG_PLACES & ~facts->promises.scratch;
    for (int at = 0; at < facts->routine->count; at++) {
        for (int part = 0; part < PARTS; part++) {
            part_effects effects = effects_of_part(&facts->routine->packets[at].packet, part);
            facts->kept &= ~(effects.writes & ~effects.reads & settable);
        }
    }
}

static void find_live(routine_facts *facts)
{
    const source_routine *routine = facts->routine;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int at = routine->count - 1; at >= 0; at--) {
            int others[MOST_SUCCESSORS];
            place_set live = 0;
            for (int i = facts_successors(routine, at, others); i-- > 0;)
                live |= facts->packets[others[i]].live;
            for (int i = jumps_ending_at(routine, at, others); i-- > 0;)
                live |= facts_live_at_target(facts, others[i]);
            part_effects effects = effects_of_packet(&routine->packets[at].packet);
            if (routine->jumps[at].kind == JUMP_CALL) /* it may not be taken */
                effects.writes &= ~PLACE(ISA_RZ);
            live = (live & ~effects.writes) | effects.reads;
            has_changed |= live != facts->packets[at].live;
            facts->packets[at].live = live;
        }
    }
}

static void add_arrival(packet_facts *packet, in_flight more, bool is_entering)
{
    packet->arriving =
        (in_flight){effects_joined(packet->arriving.effects, more.effects), packet->arriving.may_miss || more.may_miss};
    if (is_entering)
        packet->entering = (in_flight){effects_joined(packet->entering.effects, more.effects),
                                       packet->entering.may_miss || more.may_miss};
}

/* A callee's last delay slot may hold whatever the packet that it returns to leaves room for. */
static void add_return(routine_facts *facts, int at)
{
    part_effects next = effects_of_packet(&facts->routine->packets[at].packet);
    part_effects unknown = {.late = EVERY_PLACE & ~next.reads & ~(next.writes & ~next.late),
                            .ports_late = (PORT_MEM | PORTS_OF_MUL) & ~next.ports_now};
    add_arrival(&facts->packets[at], (in_flight){unknown, !facts->packets[at].access.may_be_local}, true);
}

static bool check_succession(routine_facts *facts, int before, int after, aries_error *error)
{
    const source_routine *routine = facts->routine;
    part_effects made = effects_of_packet(&routine->packets[before].packet);
    part_effects next = effects_of_packet(&routine->packets[after].packet);
    place_set early = made.late & (next.reads | (next.writes & ~next.late));
    uint32_t line = routine_statement(routine, before)->line;
    if (early)
        return statement_fail(routine_statement(routine, after), error,
                              "%s is used before the load or multiply on line %u has finished, so the result depends "
                              "on stalls and interrupts; put a nop between them",
                              place_name(first_bit(early)).text, line);
    if (effects_clash(made, next))
        return statement_fail(routine_statement(routine, after), error,
                              "this needs the write port that line %u still has; put a nop between them", line);
    add_arrival(&facts->packets[after], (in_flight){made, facts->packets[before].access.may_miss}, before < after);
    return true;
}

static bool check_successions(routine_facts *facts, aries_error *error)
{
    const source_routine *routine = facts->routine;
    for (int at = 0; at < routine->count; at++) {
        const packet_jump *jump = &routine->jumps[at];
        int next[MOST_SUCCESSORS];
        int count = facts_successors(routine, at, next);
        bool is_call = jump->kind == JUMP_CALL && !jump->has_slots && !jump->is_conditional;
        for (int i = jump->kind == JUMP_WITHIN && !jump->has_slots; i < count && !is_call; i++)
            if (!check_succession(facts, at, next[i], error))
                return false;
        int returned_to = jump_last_packet(routine->jumps, at) + 1;
        if (jump->kind == JUMP_CALL && returned_to < routine->count)
            add_return(facts, returned_to);
    }
    return true;
}

const asm_statement *facts_last_statement(const source_routine *routine)
{
    int at = routine->count - 1;
    while (at > 0 && !routine->packets[at].last)
        at--;
    return routine->packets[at].last ? routine->packets[at].last : routine->label;
}

static bool is_inside(const source_routine *routine, const asm_statement *statement)
{
    return statement >= routine->label && statement <= facts_last_statement(routine);
}

static bool is_branch(const asm_statement *statement)
{
    return statement->part == ISA_ECU && strcmp(statement->name, "jsr") != 0;
}

bool facts_label_is_public(const source_routine *routine, const asm_statement *label)
{
    if (label->name[0] == '`')
        return false;
    for (const asm_statement *each = outlined_first(routine->source); each < outlined_end(routine->source); each++)
        if (statement_mentions(each, label->name) && each->kind != STATEMENT_MACRO_USE &&
            !(is_inside(routine, each) && is_branch(each)))
            return true;
    return label->is_global || label == routine->label;
}

static int packet_at(const source_routine *routine, uint32_t address)
{
    for (int at = 0; at < routine->count; at++)
        if (routine->packets[at].address == address)
            return at;
    return -1;
}

/* An address inside the routine means nothing once it has been rewritten, unless a label that stays gives it. */
static bool check_uses_of(const source_routine *routine, const asm_statement *label, aries_error *error)
{
    uint32_t start = routine->label->address;
    for (const asm_statement *each = outlined_first(routine->source); each < outlined_end(routine->source); each++) {
        bool is_own = is_inside(routine, each);
        if (!statement_mentions(each, label->name) || (is_own ? is_branch(each) : label->name[0] == '`'))
            continue;
        for (const asm_outline_operand *operand = each->operands; operand < each->operands + each->operand_count;
             operand++)
            if (operand->kind == OPERAND_NUMBER && operand->number - start - 1 < routine->size - 1 &&
                (is_own || operand->number != label->address))
                return statement_fail(each, error, "this uses an address inside the routine, whose code would move");
    }
    return true;
}

/* A caller's last delay slot, or the line above, runs straight before an entry. */
static void find_arrivals_from_outside(routine_facts *facts)
{
    const source_routine *routine = facts->routine;
    const program_image *image = &routine->source->image;
    isa_packet recent[ISA_DELAY_SLOTS + 1] = {0};
    uint32_t addresses[ISA_DELAY_SLOTS + 1] = {0};
    for (const image_line *line = image->lines; line < image->lines + image->line_count; line++) {
        const image_section *section = &image->sections[line->section - 1];
        uint32_t offset = line->address - section->run_address;
        memmove(recent + 1, recent, ISA_DELAY_SLOTS * sizeof *recent);
        memmove(addresses + 1, addresses, ISA_DELAY_SLOTS * sizeof *addresses);
        addresses[0] = line->address;
        if (!section->bytes || isa_decode(section->bytes + offset, section->size - offset, recent) != ISA_DECODED ||
            (section == routine->section && line->address - routine->label->address < routine->size))
            continue;
        const isa_instruction *jump = &recent[ISA_DELAY_SLOTS].unit[ISA_ECU];
        bool has_slots = jump->operation >= ISA_OP_BRA && jump->operation <= ISA_OP_JSR && !jump->dead_cycles;
        uint32_t target = jump->a.value + isa_jump_origin(jump, addresses[ISA_DELAY_SLOTS]);
        part_effects effects = effects_of_packet(recent);
        for (int at = 0; at < routine->count && effects.late; at++) {
            uint32_t address = routine->packets[at].address;
            if (facts->packets[at].is_entry && (address == line->address + recent->length ||
                                                (has_slots && (jump->a.kind == ISA_REGISTER || target == address))))
                add_arrival(&facts->packets[at], (in_flight){effects, !isa_in_space(address, ISA_IRAM_BASE)}, true);
        }
    }
}

static bool find_entries(routine_facts *facts, aries_error *error)
{
    const source_routine *routine = facts->routine;
    for (const asm_statement *label = routine->label; is_inside(routine, label); label++) {
        int at = label->kind == STATEMENT_LABEL ? packet_at(routine, label->address) : -1;
        if (at < 0)
            continue;
        if (!check_uses_of(routine, label, error))
            return false;
        facts->packets[at].is_entry |= facts_label_is_public(routine, label);
    }
    return true;
}

static bool find_barrier(routine_facts *facts, int at, aries_error *error)
{
    const isa_packet *packet = &facts->routine->packets[at].packet;
    const isa_instruction *mem = &packet->unit[ISA_MEM];
    const asm_statement *statement = routine_statement(facts->routine, at);
    jump_kind jump = facts->routine->jumps[at].kind;
    bool *is_barrier = &facts->packets[at].is_barrier;
    if (packet->unit[ISA_ECU].operation == ISA_OP_RTI)
        return statement_fail(statement, error, "an interrupt handler has to keep the flags, which are scratch here");
    if (packet->breakpoint)
        return statement_fail(statement, error, "a routine with a breakpoint cannot be run to check it");
    *is_barrier =
        jump == JUMP_CALL || jump == JUMP_HALT || mem->operation == ISA_OP_PUSH_RZI || mem->operation == ISA_OP_POP_RZI;
    if (!instruction_reaches_control(mem))
        return true;
    uint32_t address = mem->b.value;
    if (address - CONTROL_PCFETCH < CONTROL_RZ - CONTROL_PCFETCH)
        return statement_fail(statement, error, "this depends on the address of its own packet, which would move");
    if (address - CONTROL_R0 < 16 * GENERAL_REGISTERS)
        return statement_fail(statement, error, "this reaches a register by its address; use mv_s");
    const isa_control_register *control = isa_control_register_at(address);
    *is_barrier |= !control || !control->reg || (mem->operation != ISA_OP_LD_S && mem->operation != ISA_OP_ST_S);
    return true;
}

bool facts_find(routine_facts *facts, const source_routine *routine, caller_promises promises, aries_error *error)
{
    *facts = (routine_facts){routine, promises, .packets = g_new0(packet_facts, (size_t)routine->count + 1)};
    for (int at = 0; at < routine->count; at++)
        if (!find_barrier(facts, at, error))
            return false;
    if (!find_entries(facts, error))
        return false;
    find_kept(facts);
    find_live(facts);
    pointers_follow(facts);
    if (!check_successions(facts, error))
        return false;
    find_arrivals_from_outside(facts);
    return true;
}

void facts_free(routine_facts *facts)
{
    g_free(facts->packets);
    facts->packets = NULL;
}
