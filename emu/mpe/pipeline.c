#include "emu/mpe/pipeline.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/units.h"

/* What the fetch stage found in this cycle: a packet, or why there is none. */
typedef struct {
    const stored_packet *packet;
    mpe_fault_cause fault;
} fetched;

/* What becomes of the two packets behind the one that executes. */
typedef struct {
    bool taken;
    mpe_stage_kind slots; /* STAGE_PACKET if they run */
    uint32_t target;
} transfer;

static const stored_packet *decoding_of(mpe_stepper *stepper, const mpe_stage *stage)
{
    return stage->kind == STAGE_PACKET ? packet_store_find(&stepper->store, stage->bytes) : NULL;
}

void pipeline_attach(mpe_stepper *stepper, const aries_chip *chip)
{
    packet_store_clear(&stepper->store);
    memset(stepper->cores, 0, sizeof stepper->cores);
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        stepper->cores[index].execute = decoding_of(stepper, &chip->cores[index].execute);
        stepper->cores[index].route = decoding_of(stepper, &chip->cores[index].route);
    }
}

/* `room` is what is left of the RAM or the cache line, and `beyond` the fault of a packet that needs more. */
static inline fetched read_packet(aries_chip *chip, mpe_stepper *stepper, const mpe_core *core, const uint8_t *ram,
                                  uint32_t at, uint32_t room, mpe_fault_cause beyond)
{
    const stored_packet **last_seen = &stepper->cores[core->index].last_seen[at / 2];
    if (!*last_seen || !packet_matches(*last_seen, ram + at)) {
        if (packet_store_is_full(&stepper->store))
            pipeline_attach(stepper, chip);
        *last_seen = packet_store_find(&stepper->store, ram + at);
        if (!*last_seen)
            return (fetched){NULL, FAULT_ILLEGAL_PACKET};
    }
    return (*last_seen)->decoded.length <= room ? (fetched){*last_seen, FAULT_NONE} : (fetched){NULL, beyond};
}

/* Returns false if the instruction cache stalls the core. */
static inline bool fetch(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, fetched *result)
{
    uint32_t pc = core->pcfetch;
    const uint8_t *ram = core->iram;
    uint32_t at = pc - MPE_IRAM;
    uint32_t room = core->ram_bytes - at;
    mpe_fault_cause beyond = FAULT_FETCH;
    if (at >= core->ram_bytes && pc - MPE_DTRAM < core->ram_bytes) {
        ram = core->dtram;
        at = pc - MPE_DTRAM;
        room = core->ram_bytes - at;
    } else if (at >= core->ram_bytes) {
        mpe_cache *cache = &core->caches[DMA_ICACHE];
        cache_lookup found = core->tag_bytes ? cache_find(core, DMA_ICACHE, pc) : (cache_lookup){0};
        if (!found.hit && (!core->tag_bytes || !memory_external(chip, pc, 2))) {
            *result = (fetched){NULL, FAULT_FETCH};
            return true;
        }
        if (!found.hit || found.probes > 1) {
            if (found.hit)
                cache->way = (uint8_t)found.way;
            else if (cache->phase == CACHE_IDLE)
                cache_miss(chip, core, DMA_ICACHE, pc);
            core->held_until = found.hit ? chip_cycle(chip) + found.probes - 1 : DMA_NEVER;
            core->hold_cause = ARIES_STALL_ICACHE;
            return false;
        }
        uint32_t line_bytes = 1U << cache_geometry_of(cache->control).line_bits;
        at = found.at;
        room = line_bytes - (pc & (line_bytes - 1));
        beyond = FAULT_PACKET_CROSSES_LINE;
    }
    *result = read_packet(chip, stepper, core, ram, at, room, beyond);
    return true;
}

static inline transfer run_ecu(aries_chip *chip, mpe_core *core, const isa_instruction *instruction,
                               uint32_t after_slots, mpe_writes *now)
{
    uint32_t pc = core->execute.pc;
    if (instruction->operation == ISA_OP_HALT) {
        chip_raise(chip, core, EXCEPTION_HALT, FAULT_NONE, pc, 0);
        return (transfer){0};
    }
    if (!isa_condition_holds(instruction->condition, core->cc))
        return (transfer){0};

    uint32_t target = mpe_operand(core, &instruction->a) & ~1U;
    core->jump_kind = POLLING_ONWARD;
    switch (instruction->operation) {
    case ISA_OP_BRA: target += pc; /* fall through */
    case ISA_OP_JMP: core->jump_kind = target <= pc ? POLLING_BACKWARD : POLLING_ONWARD; break;
    case ISA_OP_JSR: mpe_write(now, ISA_RZ, instruction->dead_cycles ? core->route.pc : after_slots); break;
    case ISA_OP_RTI:
        /* No interrupt can come before the second slot is over, so the mask may fall at once. */
        core->intctl &= ~(uint32_t)(instruction->a.reg == ISA_RZI1 ? IMASK_HW1 : IMASK_HW2);
        core->jump_kind = POLLING_FROM_INTERRUPT;
        break;
    default: break;
    }
    core->last_jump = pc;
    return (transfer){true, instruction->dead_cycles ? STAGE_AFTER_JUMP : STAGE_PACKET, target};
}

/* Runs all five units. Returns false, with nothing done, if the MEM unit has to wait. */
static inline bool execute(aries_chip *chip, mpe_core *core, const stored_packet *packet, uint32_t after_slots,
                           transfer *jump)
{
    const isa_instruction *unit = packet->decoded.unit;
    mpe_writes *now = &core->writes[core->landing];
    mpe_writes *late = &core->writes[!core->landing];
    uint32_t pc = core->execute.pc;

    if (unit[ISA_MEM].operation >= ISA_OP_LD_B) {
        if (!memory_unit_access(chip, core, &unit[ISA_MEM], now, late))
            return false;
    } else if (unit[ISA_MEM].operation && !run_move(core, &unit[ISA_MEM], now)) {
        chip_raise(chip, core, EXCEPTION_MEM_PORT, FAULT_MEM_PORT, pc, pc);
    }
    if (unit[ISA_ALU].operation)
        run_alu(core, &unit[ISA_ALU], now);
    if (unit[ISA_MUL].operation && !run_mul(core, &unit[ISA_MUL], now, late))
        chip_raise(chip, core, EXCEPTION_MUL_PORT, FAULT_MUL_PORT, pc, pc);
    if (unit[ISA_RCU].operation)
        run_rcu(core, &unit[ISA_RCU], now);
    if (packet->decoded.dec[0])
        run_dec(core, 0, now);
    if (packet->decoded.dec[1])
        run_dec(core, 1, now);
    if (unit[ISA_ECU].operation && !core->delay_slots)
        *jump = run_ecu(chip, core, &unit[ISA_ECU], after_slots, now);
    if (packet->decoded.breakpoint)
        chip_raise(chip, core, EXCEPTION_BREAKPOINT, FAULT_BREAKPOINT, pc, pc);
    if (core->mpectl & MPECTL_SINGLE_STEP)
        chip_raise(chip, core, EXCEPTION_SINGLE_STEP, FAULT_NONE, pc, pc);

    polling_note(&core->polling.recent, packet->reads, packet->writes);
    core->counters.packets++;
    core->counters.instructions += packet->decoded.instruction_count;
    return true;
}

static void execute_nothing(aries_chip *chip, mpe_core *core)
{
    const mpe_stage *stage = &core->execute;
    core->counters.stalls[stage->kind == STAGE_AFTER_INTERRUPT ? ARIES_STALL_INTERRUPT : ARIES_STALL_BRANCH]++;
    if (stage->kind == STAGE_FAULT)
        chip_raise(chip, core, EXCEPTION_FETCH_ADDRESS, stage->fault,
                   stage->fault == FAULT_FETCH ? core->last_jump : stage->pc, stage->pc);
}

static inline void end_delay_slots(mpe_core *core)
{
    if (core->jump_kind == POLLING_BACKWARD)
        polling_jump_back(&core->polling, core->route.pc, core->counters.cycles, core->r, core->cc);
    else if (core->jump_kind == POLLING_FROM_INTERRUPT)
        polling_leave_interrupt(&core->polling, core->counters.cycles);
}

/* An interrupt is a jump that cancels the packets behind the one that has just executed (p. 27). */
static transfer take_interrupt(mpe_core *core)
{
    bool level_2 = core->intsrc >> core->inten2sel & 1 && !(core->intctl & (IMASK_HW2 | IMASK_SW2));
    bool level_1 = core->intsrc & core->inten1 && !(core->intctl & (IMASK_HW2 | IMASK_HW1 | IMASK_SW1));
    if ((!level_1 && !level_2) || !mpe_is_running(core))
        return (transfer){0};
    core->r[level_2 ? ISA_RZI2 : ISA_RZI1] = core->route.pc;
    core->intctl |= level_2 ? IMASK_HW2 : IMASK_HW1;
    core->jump_kind = POLLING_ONWARD;
    core->last_jump = core->execute.pc;
    polling_enter_interrupt(&core->polling, core->counters.cycles);
    return (transfer){true, STAGE_AFTER_INTERRUPT, level_2 ? core->intvec2 : core->intvec1};
}

static inline void advance(mpe_core *core, core_decodings *decodings, fetched next, uint32_t after_slots, transfer jump)
{
    core->execute = core->route;
    decodings->execute = decodings->route;
    decodings->route = next.packet;
    core->route.pc = core->pcfetch;
    core->route.kind = next.packet ? STAGE_PACKET : STAGE_FAULT;
    core->route.fault = (uint8_t)next.fault;
    if (next.packet)
        memcpy(core->route.bytes, next.packet->bits, sizeof core->route.bytes);
    core->pcfetch = jump.taken ? jump.target : after_slots;
    if (jump.taken)
        core->delay_slots = 2;
    if (jump.slots != STAGE_PACKET)
        core->execute.kind = core->route.kind = (uint8_t)jump.slots;
}

/* Results in flight land during a stall, so a packet that reads one too early then finds it (p. 19). */
static inline void stall(mpe_core *core)
{
    core->counters.stalls[core->hold_cause]++;
    mpe_land(core, &core->writes[core->landing]);
}

static inline void step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, core_decodings *decodings)
{
    fetched next;
    transfer jump = {0};
    core->counters.cycles++;
    if (chip_cycle(chip) < core->held_until || !fetch(chip, stepper, core, &next)) {
        stall(core);
        return;
    }
    uint32_t after_slots = core->pcfetch + (next.packet ? next.packet->decoded.length : 2U);
    if (core->execute.kind != STAGE_PACKET) {
        execute_nothing(chip, core);
    } else if (!execute(chip, core, decodings->execute, after_slots, &jump)) {
        stall(core);
        return;
    }
    mpe_land(core, &core->writes[core->landing]);
    core->landing = !core->landing;

    if (core->delay_slots && --core->delay_slots == 0)
        end_delay_slots(core);
    if (core->intsrc & (core->inten1 | 1U << core->inten2sel) && !jump.taken && !core->delay_slots)
        jump = take_interrupt(core);
    advance(core, decodings, next, after_slots, jump);
}

static unsigned running_cores(aries_chip *chip, mpe_core *running[ARIES_CORES])
{
    unsigned count = 0;
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++)
        if (mpe_is_running(core))
            running[count++] = core;
    return count;
}

void pipeline_run(aries_chip *chip, mpe_stepper *stepper)
{
    mpe_core *running[ARIES_CORES];
    unsigned count = running_cores(chip, running);
    if (!count)
        chip->now = chip->horizon;
    for (; chip->now < chip->horizon; chip->now += TICKS_A_CYCLE)
        for (unsigned i = 0; i < count; i++)
            step(chip, stepper, running[i], &stepper->cores[running[i]->index]);
    /* A core that has just halted still finishes its results in flight. */
    for (unsigned i = 0; chip->attention & ATTENTION_HALT && i < count; i++)
        if (!mpe_is_running(running[i]))
            mpe_land(running[i], &running[i]->writes[running[i]->landing]);
}
