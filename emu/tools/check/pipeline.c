/* The checks of one packet against the one before: latencies, write ports, and the silicon's cache faults. */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"
#include "isa/names.h"
#include "isa/table.h"

/* The fetch stage is two packets ahead of the execute stage. */
enum { FETCH_LEAD = 2 };

/* A register less itself is the usual way to write 0. */
isa_set checker_effects(const isa_instruction *instruction, isa_set *writes)
{
    isa_set reads;
    isa_instruction_effects(instruction, &reads, writes);
    isa_operation operation = instruction->operation;
    bool cancels =
        operation == ISA_OP_SUB || operation == ISA_OP_SUB_SV || operation == ISA_OP_SUBM || operation == ISA_OP_EOR;
    if (cancels && instruction->a.kind == ISA_REGISTER && instruction->b.kind == ISA_REGISTER &&
        instruction->a.reg == instruction->b.reg && instruction->shift.kind == ISA_ABSENT)
        reads.registers = 0;
    return reads;
}

/* A load of a register by its address reads in its second cycle, and so is never early. */
static isa_set first_cycle_reads(const isa_packet *packet, bool loads)
{
    isa_set reads = {0};
    for (size_t unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        const isa_instruction *instruction = &packet->unit[unit];
        isa_set writes;
        if (instruction->operation != ISA_OP_NONE && !(unit == ISA_MEM && loads && instruction->b.kind == ISA_CONSTANT))
            reads = isa_set_union(reads, checker_effects(instruction, &writes));
    }
    return reads;
}

static void report_register(run_checker *checker, unsigned mpe, finding_kind kind, const code_site *other,
                            uint64_t registers, const char *otherwise)
{
    finding *found =
        findings_add(&checker->findings, kind, checker_party(checker, mpe), &(flow_party){.site = other}, 0);
    unsigned first = registers ? (unsigned)__builtin_ctzll(registers) : 0;
    if (registers && first < ISA_RX)
        findings_detail(found, "r%u", first);
    else
        findings_detail(found, "%s", registers ? isa_register_name((isa_register)first) : otherwise);
}

static void check_results(run_checker *checker, const observed_cycle *cycle, code_site *site)
{
    unsigned mpe = cycle->mpe;
    const checked_core *core = &checker->cores[mpe];
    if (!site->note) { /* a packet's own conflicts are the same every time, so only those with none are marked */
        isa_landings landings = isa_landings_of(&site->packet);
        uint64_t twice = landings.now.written_twice | landings.late.written_twice;
        site->note = twice ? NULL : site;
        if (twice)
            report_register(checker, mpe, FINDING_WRITE_CONFLICT, site, twice, "");
    }
    if (!core->last || !core->last_ports)
        return;
    if (core->last_ports & cycle->packet->ports_now) {
        report_register(checker, mpe, FINDING_WRITE_CONFLICT, core->last, 0,
                        core->last_ports & cycle->packet->ports_now & PORT_MEM ? "MEM's port" : "MUL's port");
        return;
    }
    if (!(core->last->packet.writes.registers & (site->packet.reads.registers | site->packet.writes.registers)) &&
        !(core->last->packet.writes.flags & site->packet.reads.flags))
        return;
    isa_set late = isa_landings_of(&core->last->packet).late.writes;
    isa_set reads = first_cycle_reads(&site->packet, cycle->packet->ports_late & PORT_MEM);
    uint64_t clashes = late.registers & isa_landings_of(&site->packet).now.writes.registers;
    if (late.registers & reads.registers || late.flags & reads.flags)
        report_register(checker, mpe, FINDING_EARLY_READ, core->last, late.registers & reads.registers, "cc");
    else if (clashes)
        report_register(checker, mpe, FINDING_WRITE_CONFLICT, core->last, clashes, "");
}

/* Those that start a transfer, send a packet, or free the receive buffer. */
static bool changes_when_touched(const observed_cycle *cycle, bool is_load)
{
    uint32_t last = cycle->address + cycle->size - 4;
    if (is_load)
        return last == CONTROL_COMMRECV + 12;
    return cycle->address == CONTROL_MDMACPTR || cycle->address == CONTROL_ODMACPTR || last == CONTROL_COMMXMIT + 12;
}

/* Whether the next packets are fetched from another line, or from a jump's target. */
static bool could_miss_fetch(const observed_cycle *cycle)
{
    const mpe_core *core = cycle->core;
    return !memory_is_local(cycle->pc) &&
           (cycle->is_in_slot || (cycle->pc ^ core->route.pc) > core->caches[DMA_ICACHE].line_mask);
}

static void check_cache_faults(run_checker *checker, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    checked_core *core = &checker->cores[mpe];
    bool is_load = cycle->packet->ports_late & PORT_MEM;
    bool is_local = memory_is_local(cycle->address);
    if (is_local && core->last && core->last_missed)
        findings_add(&checker->findings, FINDING_E1, checker_party(checker, mpe), &(flow_party){.site = core->last}, 0);
    if (changes_when_touched(cycle, is_load) &&
        (core->packets_since_fetch_miss < FETCH_LEAD || (checker->assumes_misses && could_miss_fetch(cycle))))
        findings_add(&checker->findings, FINDING_E4, checker_party(checker, mpe), NULL, 0);
    core->has_missed |= checker->assumes_misses && is_load && !is_local;
}

static void note_miss(run_checker *checker, const observed_cycle *cycle)
{
    const mpe_core *mpe = cycle->core;
    const mpe_cache *cache = &mpe->caches[DMA_DCACHE];
    checked_core *core = &checker->cores[mpe->index];
    if (cycle->stall == ARIES_STALL_ICACHE)
        core->packets_since_fetch_miss = 0;
    if (cycle->stall != ARIES_STALL_DCACHE || core->has_missed || !cycle->size ||
        !(cycle->packet->ports_late & PORT_MEM) || mpe->missed.count ||
        (cycle->address & ~cache->line_mask) != cache->missing_line)
        return;
    core->has_missed = true;
    const transfer_queue *queue = &checker->tracker.cores[mpe->index].queues[DMA_MAIN];
    if (queue->count)
        findings_add(&checker->findings, FINDING_E2, checker_party(checker, mpe->index), &queue->all[0].party,
                     cycle->address);
}

void checker_watch_pipeline(run_checker *checker, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    checked_core *core = &checker->cores[mpe];
    if (cycle->stall != PIPELINE_NO_STALL) {
        if (cycle->core->held_until == DMA_NEVER) {
            note_miss(checker, cycle);
        } else if (cycle->stall == ARIES_STALL_BRANCH || cycle->stall == ARIES_STALL_INTERRUPT) {
            core->last = NULL;
            core->packets_since_fetch_miss += core->packets_since_fetch_miss < FETCH_LEAD + 2;
        }
        return;
    }
    code_site *site = checker->tracker.cores[mpe].flow.site;
    check_results(checker, cycle, site);
    if (cycle->size)
        check_cache_faults(checker, cycle);
    core->last = site;
    core->last_ports = cycle->packet->ports_late;
    core->last_missed = core->has_missed;
    core->has_missed = false;
    core->packets_since_fetch_miss += core->packets_since_fetch_miss < FETCH_LEAD + 2;
}
