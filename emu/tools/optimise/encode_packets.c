/* What one packet can hold, and what it rules out for the next (Architecture manual, p. 19). */
#include "emu/tools/optimise/encoding.h"

#include "isa/hazards.h"

enum { SIZES = 5, FIRST_PREFIXED = 3 }; /* in 16-bit words */

/* Literals that have to hold if a packet has such an instruction. */
typedef struct {
    int has_words[ISA_UNIT_COUNT][SIZES]; /* that many or more */
    int is_late[ISA_UNIT_COUNT], takes_port_now[ISA_UNIT_COUNT];
} packet_literals;

typedef bool form_test(const form_choice *form, int unit);

static bool is_on_unit(const form_choice *form, int unit)
{
    return form_row(form)->unit == unit;
}

static bool needs_shared_port(const form_choice *form, int unit)
{
    (void)unit;
    return form_row(form)->shared_port;
}

/* A slot has room for one operation whose form passes the test. `also` has taken the one at `also_slot`. */
static void share_out(schedule_encoding *problem, form_test *test, int unit, int also, int also_slot)
{
    const op_graph *graph = problem->graph;
    sat_solver *solver = &problem->solver;
    int passes[MOST_OPS];
    for (int i = 0; i < graph->op_count; i++) {
        const graph_op *op = &graph->ops[i];
        int forms[MOST_FORMS];
        int count = 0;
        for (int form = 0; form < op->form_count && op_is_scheduled(op); form++)
            if (test(&op->forms[form], unit))
                forms[count++] = problem->ops[i].forms[form];
        passes[i] = count && count == op->form_count ? ALWAYS : solver_any(solver, forms, count);
    }
    for (int slot = 0; slot < problem->length; slot++) {
        int users[MOST_OPS + 1] = {slot == also_slot ? also : NEVER};
        int count = 1;
        for (int i = 0; i < graph->op_count; i++)
            if (passes[i] != NEVER && problem->ops[i].in_slot[slot] != NEVER)
                users[count++] = solver_both(solver, passes[i], problem->ops[i].in_slot[slot]);
        solver_at_most_one(solver, users, count);
    }
}

static void open_packet(sat_solver *solver, packet_literals *packet)
{
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        packet->has_words[unit][0] = ALWAYS;
        for (int words = 1; words < SIZES; words++) {
            packet->has_words[unit][words] = solver_variable(solver);
            CLAUSE(solver, -packet->has_words[unit][words], packet->has_words[unit][words - 1]);
        }
        for (int other = 0; other < unit; other++)
            CLAUSE(solver, -packet->has_words[unit][FIRST_PREFIXED], -packet->has_words[other][FIRST_PREFIXED]);
        packet->is_late[unit] = unit == ISA_MEM || unit == ISA_MUL ? solver_variable(solver) : NEVER;
        packet->takes_port_now[unit] = unit == ISA_MEM || unit == ISA_MUL ? solver_variable(solver) : NEVER;
    }
}

/* Rules out each way in which the units from `unit` on could have `words` between them. */
static void limit_size(sat_solver *solver, const packet_literals *packet, int unit, int words, bool has_prefix,
                       int clause[ISA_UNIT_COUNT])
{
    if (unit == ISA_UNIT_COUNT && words == 0)
        solver_add(solver, clause, ISA_UNIT_COUNT);
    for (int own = 0; unit < ISA_UNIT_COUNT && own <= words && own < (has_prefix ? FIRST_PREFIXED : SIZES); own++) {
        clause[unit] = -packet->has_words[unit][own];
        limit_size(solver, packet, unit + 1, words - own, has_prefix || own >= FIRST_PREFIXED, clause);
    }
}

static void add_op(schedule_encoding *problem, int index, packet_literals *packets)
{
    sat_solver *solver = &problem->solver;
    const graph_op *op = &problem->graph->ops[index];
    const op_literals *literals = &problem->ops[index];
    for (int slot = 0; slot < problem->length && op->part >= ASM_PART_DEC; slot++)
        CLAUSE(solver, -literals->in_slot[slot], packets[slot].has_words[ISA_RCU][1]);
    for (int i = 0; i < op->form_count; i++) {
        int unit = form_row(&op->forms[i])->unit;
        part_effects effects = effects_of(&op->forms[i].instruction, unit);
        for (int slot = 0; slot < problem->length; slot++) {
            int here = literals->in_slot[slot];
            CLAUSE(solver, -here, -literals->forms[i], packets[slot].has_words[unit][op->forms[i].size / 2]);
            if (effects.ports_late)
                CLAUSE(solver, -here, -literals->forms[i], packets[slot].is_late[unit]);
            if (effects.ports_now)
                CLAUSE(solver, -here, -literals->forms[i], packets[slot].takes_port_now[unit]);
        }
    }
}

static void forbid_late_results(sat_solver *solver, const packet_literals *packet, int condition)
{
    CLAUSE(solver, -condition, -packet->is_late[ISA_MEM]);
    CLAUSE(solver, -condition, -packet->is_late[ISA_MUL]);
}

/* The packet after a skip's last slot, or after straight code, is not always the same. */
static void add_jumps(schedule_encoding *problem, const packet_literals *packets)
{
    const op_graph *graph = problem->graph;
    sat_solver *solver = &problem->solver;
    int closing_slot = problem->length - 1 - ISA_DELAY_SLOTS;
    bool is_closed = graph->repeats;
    for (int i = 0; i < graph->op_count; i++) {
        const op_literals *literals = &problem->ops[i];
        is_closed |= graph->ops[i].kind == OP_END;
        for (int slot = 0; slot <= closing_slot && graph->ops[i].kind == OP_SKIP; slot++)
            forbid_late_results(solver, &packets[slot + ISA_DELAY_SLOTS],
                                solver_both(solver, literals->in_slot[slot], literals->is_slow));
    }
    for (int slot = closing_slot + 1; slot < problem->length && is_closed; slot++)
        CLAUSE(solver, -packets[slot].has_words[ISA_ECU][1]);
    if (graph->repeats) {
        const op_literals *exit = &problem->ops[problem->last_exit];
        CLAUSE(solver, -exit->is_slow, exit->in_slot[closing_slot]);
        CLAUSE(solver, packets[closing_slot].has_words[ISA_ECU][2]);
    } else {
        forbid_late_results(solver, &packets[problem->length - 1], ALWAYS);
    }
}

static void keep_from_freezing(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    for (int second = 0; second < graph->op_count; second++) {
        if (!op_is_scheduled(&graph->ops[second]))
            continue;
        const int *in_slot = problem->ops[second].in_slot;
        if (graph->arriving.may_miss && graph->ops[second].access.may_be_local)
            CLAUSE(&problem->solver, -in_slot[0]);
        for (int first = 0; first < graph->op_count; first++) {
            if (!op_is_scheduled(&graph->ops[first]) ||
                !pointers_may_freeze(graph->ops[first].access, graph->ops[second].access))
                continue;
            for (int slot = 0; slot < problem->length - !graph->repeats; slot++)
                CLAUSE(&problem->solver, -problem->ops[first].in_slot[slot],
                       -in_slot[encoding_slot(problem, slot + 1)]);
        }
    }
}

void encoding_add_packets(schedule_encoding *problem)
{
    const op_graph *graph = problem->graph;
    sat_solver *solver = &problem->solver;
    int own_jump = graph->repeats ? -problem->ops[problem->last_exit].is_slow : NEVER;
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++)
        share_out(problem, is_on_unit, unit, unit == ISA_ECU ? own_jump : NEVER, problem->length - 1 - ISA_DELAY_SLOTS);
    share_out(problem, needs_shared_port, 0, NEVER, 0);

    g_autofree packet_literals *packets = g_new0(packet_literals, (size_t)problem->length);
    for (int slot = 0; slot < problem->length; slot++) {
        open_packet(solver, &packets[slot]);
        limit_size(solver, &packets[slot], 0, ISA_MAX_PACKET_BYTES / 2 + 1, false, (int[ISA_UNIT_COUNT]){0});
    }
    for (int i = 0; i < graph->op_count; i++)
        if (op_is_scheduled(&graph->ops[i]))
            add_op(problem, i, packets);
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        for (int slot = 0; slot < problem->length - !graph->repeats; slot++)
            CLAUSE(solver, -packets[slot].is_late[unit],
                   -packets[encoding_slot(problem, slot + 1)].takes_port_now[unit]);
        if (graph->arriving.effects.ports_late & (unit == ISA_MEM ? PORT_MEM : PORTS_OF_MUL))
            CLAUSE(solver, -packets[0].takes_port_now[unit]);
    }
    add_jumps(problem, packets);
    keep_from_freezing(problem);
}
