#include "emu/mpe/pipeline.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/units.h"

/* What the fetch stage found. `kind` is a mpe_stage_kind, or FETCH_STALLED. */
typedef struct {
    const stored_packet *packet;
    uint32_t kind, length;
} fetched;

enum { FETCH_STALLED = 255 };

static const stored_packet *decoding_of(mpe_stepper *stepper, mpe_stage stage, const uint8_t *bytes)
{
    return stage.kind == STAGE_PACKET ? packet_store_find(&stepper->store, bytes) : NULL;
}

void pipeline_attach(mpe_stepper *stepper, const aries_chip *chip)
{
    packet_store_clear(&stepper->store);
    memset(stepper->cores, 0, sizeof stepper->cores);
    for (const mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++) {
        stepper->cores[core->index].execute = decoding_of(stepper, core->execute, core->execute_bytes);
        stepper->cores[core->index].route = decoding_of(stepper, core->route, core->route_bytes);
    }
}

static void copy_bytes(uint8_t *bytes, mpe_stage stage, const stored_packet *packet)
{
    if (stage.kind == STAGE_PACKET)
        memcpy(bytes, packet->bits, ISA_MAX_PACKET_BYTES);
    else
        memset(bytes, 0, ISA_MAX_PACKET_BYTES);
}

void pipeline_detach(const mpe_stepper *stepper, aries_chip *chip)
{
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++) {
        copy_bytes(core->execute_bytes, core->execute, stepper->cores[core->index].execute);
        copy_bytes(core->route_bytes, core->route, stepper->cores[core->index].route);
    }
}

/* Fetch */

static fetched nothing(uint32_t kind)
{
    return (fetched){NULL, kind, 2};
}

SOMETIMES const stored_packet *look_up(aries_chip *chip, mpe_stepper *stepper, const uint8_t *bytes)
{
    if (packet_store_is_full(&stepper->store)) {
        pipeline_detach(stepper, chip);
        pipeline_attach(stepper, chip);
    }
    return packet_store_find(&stepper->store, bytes);
}

/* Returns NULL unless a packet lies within the `room` bytes at `at`. */
EVERY_CYCLE const stored_packet *read_packet(aries_chip *chip, mpe_stepper *stepper, core_decodings *decodings,
                                             const uint8_t *ram, uint32_t at, uint32_t room)
{
    const stored_packet *packet = decodings->last_seen[at / 2];
    if (__builtin_expect(!packet || !packet_matches(packet, ram + at), 0))
        packet = decodings->last_seen[at / 2] = look_up(chip, stepper, ram + at);
    return packet && packet->decoded.length <= room ? packet : NULL;
}

EVERY_CYCLE fetched found_packet(const stored_packet *packet)
{
    return packet ? (fetched){packet, STAGE_PACKET, packet->decoded.length} : nothing(STAGE_NO_PACKET);
}

static fetched wait_for_icache(mpe_core *core, uint64_t until)
{
    core->held_until = until;
    core->hold_cause = ARIES_STALL_ICACHE;
    return nothing(FETCH_STALLED);
}

static fetched miss_icache(aries_chip *chip, mpe_core *core, uint32_t address)
{
    if (!memory_external(chip, address, 2))
        return nothing(STAGE_NO_MEMORY);
    if (core->caches[DMA_ICACHE].phase == CACHE_IDLE)
        cache_miss(chip, core, DMA_ICACHE, address);
    return wait_for_icache(core, DMA_NEVER);
}

/* Packets should keep within a line, but those of the SDK's floating-point library do not, so both lines are read. */
static fetched fetch_across_lines(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, uint32_t at)
{
    uint32_t room = cache_room_in_line(&core->caches[DMA_ICACHE], core->pcfetch);
    isa_packet start;
    if (room >= ISA_MAX_PACKET_BYTES || isa_decode(core->iram + at, room, &start) != ISA_TRUNCATED)
        return nothing(STAGE_NO_PACKET);
    cache_lookup rest = cache_find(core, DMA_ICACHE, core->pcfetch + room);
    if (!rest.hit) {
        chip_notify(chip, NOTICE_SPLIT_PACKET, core->index, core->pcfetch);
        return miss_icache(chip, core, core->pcfetch + room);
    }
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    memcpy(bytes, core->iram + at, room);
    memcpy(bytes + room, core->iram + rest.at, sizeof bytes - room);
    return found_packet(look_up(chip, stepper, bytes));
}

/* Neither instruction RAM nor the cache's current way has a whole packet. */
SOMETIMES fetched fetch_elsewhere(aries_chip *chip, mpe_stepper *stepper, mpe_core *core)
{
    uint32_t pc = core->pcfetch;
    uint32_t at = pc - MPE_DTRAM;
    if (at < core->ram_bytes)
        return found_packet(
            read_packet(chip, stepper, &stepper->cores[core->index], core->dtram, at, core->ram_bytes - at));
    if (pc - MPE_IRAM < core->ram_bytes)
        return nothing(STAGE_NO_PACKET);
    if (!core->tag_bytes || memory_is_local(pc))
        return nothing(STAGE_NO_MEMORY);

    cache_lookup line = cache_find(core, DMA_ICACHE, pc);
    if (!line.hit)
        return miss_icache(chip, core, pc);
    if (line.probes == 1)
        return fetch_across_lines(chip, stepper, core, line.at);
    core->caches[DMA_ICACHE].way = (uint8_t)line.way;
    return wait_for_icache(core, chip_cycle(chip) + line.probes - 1);
}

EVERY_CYCLE fetched fetch(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, core_decodings *decodings)
{
    const mpe_cache *cache = &core->caches[DMA_ICACHE];
    const stored_packet *packet = NULL;
    uint32_t pc = core->pcfetch;
    uint32_t at = pc - MPE_IRAM;
    if (at < core->ram_bytes)
        packet = read_packet(chip, stepper, decodings, core->iram, at, core->ram_bytes - at);
    else if (core->tag_bytes && !memory_is_local(pc) && cache_way_holds(core, cache, cache->way, pc, &at))
        packet = read_packet(chip, stepper, decodings, core->iram, at, cache_room_in_line(cache, pc));
    return packet ? found_packet(packet) : fetch_elsewhere(chip, stepper, core);
}

/* Execute */

/* The two packets behind this one are the jump's delay slots, unless `cancelled` gives them another kind. */
EVERY_CYCLE void jump(mpe_core *core, fetched *next, uint32_t target, mpe_stage_kind cancelled)
{
    core->last_jump = core->execute.pc;
    core->delay_slots = 2;
    next->length = target - core->pcfetch;
    if (cancelled != STAGE_PACKET)
        core->route.kind = next->kind = cancelled;
}

EVERY_CYCLE void run_ecu(aries_chip *chip, mpe_core *core, const isa_instruction *instruction, fetched *next)
{
    uint32_t pc = core->execute.pc;
    if (!isa_condition_holds(instruction->condition, core->cc))
        return;
    uint32_t target = mpe_operand(core, &instruction->a) & ~1U;
    core->jump_kind = POLLING_ONWARD;
    switch (instruction->operation) {
    case ISA_OP_HALT: chip_raise(chip, core, EXCEPTION_HALT, FAULT_NONE, pc, 0); return;
    case ISA_OP_BRA: target += pc; /* fall through */
    case ISA_OP_JMP: core->jump_kind = target <= pc ? POLLING_BACKWARD : POLLING_ONWARD; break;
    case ISA_OP_JSR:
        mpe_write(&core->now, ISA_RZ, instruction->dead_cycles ? core->route.pc : core->pcfetch + next->length);
        break;
    case ISA_OP_RTI:
        /* No interrupt can come before the second slot is over, so the mask may fall at once. */
        core->intctl &= ~(uint32_t)(instruction->a.reg == ISA_RZI1 ? IMASK_HW1 : IMASK_HW2);
        core->jump_kind = POLLING_FROM_INTERRUPT;
        break;
    default: break;
    }
    jump(core, next, target, instruction->dead_cycles ? STAGE_AFTER_JUMP : STAGE_PACKET);
}

SOMETIMES void run_other_parts(aries_chip *chip, mpe_core *core, const stored_packet *packet)
{
    const isa_instruction *unit = packet->decoded.unit;
    uint32_t pc = core->execute.pc;
    if (packet->parts & PART_MOVE && !run_move(core, &unit[ISA_MEM]))
        chip_raise(chip, core, EXCEPTION_MEM_PORT, FAULT_MEM_PORT, pc, pc);
    if (packet->parts & PART_ALU_LANES)
        run_alu_lanes(core, &unit[ISA_ALU]);
    if (packet->parts & PART_MUL && !run_mul(core, &unit[ISA_MUL]))
        chip_raise(chip, core, EXCEPTION_MUL_PORT, FAULT_MUL_PORT, pc, pc);
    if (packet->parts & PART_RCU)
        run_rcu(core, &unit[ISA_RCU]);
    if (packet->parts & PART_DEC)
        run_dec(core, &packet->decoded);
    if (packet->parts & PART_BREAKPOINT)
        chip_raise(chip, core, EXCEPTION_BREAKPOINT, FAULT_BREAKPOINT, pc, pc);
}

EVERY_CYCLE void land_results(mpe_core *core)
{
    if (core->now.count)
        mpe_land(core, &core->now);
}

/* What was to land late now lands in the next cycle. */
EVERY_CYCLE void age_results(mpe_core *core)
{
    memcpy(&core->now, &core->late, offsetof(mpe_writes, entries[1]));
    if (core->late.count > 1)
        memcpy(core->now.entries, core->late.entries, MPE_MOST_LATE_WRITES * sizeof *core->now.entries);
    core->late.count = core->late.units = core->late.flags = core->late.changed_flags = 0;
}

/* Runs all five units on the registers as the cycle found them. Returns false, with nothing done, if MEM has to wait.
 */
EVERY_CYCLE bool execute(aries_chip *chip, mpe_core *core, const stored_packet *packet, bool in_slot, fetched *next)
{
    const isa_instruction *unit = packet->decoded.unit;
    uint32_t parts = packet->parts;
    if (parts & PART_ACCESS && !memory_unit_access(chip, core, &unit[ISA_MEM]))
        return false;
    if (parts & ~(uint32_t)(PART_ACCESS | PART_ALU_SCALAR | PART_ECU))
        run_other_parts(chip, core, packet);
    if (parts & PART_ECU && !in_slot)
        run_ecu(chip, core, &unit[ISA_ECU], next);
    if (parts & PART_ALU_SCALAR) {
        isa_result result = scalar_result(core, &unit[ISA_ALU]);
        land_results(core);
        core->r[unit[ISA_ALU].dest.reg] = result.value;
        core->cc = (core->cc & ~result.changed) | result.flags;
    } else {
        land_results(core);
    }
    if (core->late.count)
        age_results(core);
    if (core->mpectl & MPECTL_SINGLE_STEP)
        chip_raise(chip, core, EXCEPTION_SINGLE_STEP, FAULT_NONE, core->execute.pc, 0);

    polling_note(&core->polling.recent, packet->reads, packet->writes);
    core->counters.packets++;
    core->counters.instructions += packet->decoded.instruction_count;
    return true;
}

/* Results in flight land during a stall, so a packet that reads one too early then finds it (p. 19). */
EVERY_CYCLE void stall(mpe_core *core, aries_stall cause)
{
    core->counters.stalls[cause]++;
    land_results(core);
}

SOMETIMES void execute_bad_fetch(aries_chip *chip, mpe_core *core)
{
    uint32_t pc = core->execute.pc;
    if (core->execute.kind == STAGE_NO_MEMORY)
        chip_raise(chip, core, EXCEPTION_FETCH_ADDRESS, FAULT_FETCH, core->last_jump, pc);
    else
        chip_raise(chip, core, EXCEPTION_FETCH_ADDRESS, FAULT_ILLEGAL_PACKET, pc, pc);
}

EVERY_CYCLE void end_delay_slots(mpe_core *core, uint64_t cycle)
{
    if (core->jump_kind == POLLING_BACKWARD)
        polling_jump_back(&core->polling, core->route.pc, cycle + 1, core->r, core->cc);
    else if (core->jump_kind == POLLING_FROM_INTERRUPT)
        polling_leave_interrupt(&core->polling, cycle + 1);
}

/* An interrupt is a jump that cancels the packets behind the one that has just executed (p. 27). */
EVERY_CYCLE void take_interrupt(mpe_core *core, fetched *next, uint64_t cycle)
{
    bool level_2 = core->intsrc >> core->inten2sel & 1 && !(core->intctl & (IMASK_HW2 | IMASK_SW2));
    bool level_1 = core->intsrc & core->inten1 && !(core->intctl & (IMASK_HW2 | IMASK_HW1 | IMASK_SW1));
    if ((!level_1 && !level_2) || core->delay_slots || !mpe_is_running(core))
        return;
    core->r[level_2 ? ISA_RZI2 : ISA_RZI1] = core->route.pc;
    core->intctl |= level_2 ? IMASK_HW2 : IMASK_HW1;
    core->jump_kind = POLLING_ONWARD;
    polling_enter_interrupt(&core->polling, cycle + 1);
    jump(core, next, level_2 ? core->intvec2 : core->intvec1, STAGE_AFTER_INTERRUPT);
}

EVERY_CYCLE void step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, core_decodings *decodings, uint64_t cycle)
{
    fetched next = cycle < core->held_until ? nothing(FETCH_STALLED) : fetch(chip, stepper, core, decodings);
    if (next.kind == FETCH_STALLED) {
        stall(core, core->hold_cause);
        return;
    }

    bool in_slot = core->delay_slots;
    if (core->execute.kind != STAGE_PACKET) {
        stall(core, core->execute.kind == STAGE_AFTER_INTERRUPT ? ARIES_STALL_INTERRUPT : ARIES_STALL_BRANCH);
        if (core->execute.kind > STAGE_AFTER_INTERRUPT)
            execute_bad_fetch(chip, core);
    } else if (!execute(chip, core, decodings->execute, in_slot, &next)) {
        stall(core, core->hold_cause);
        return;
    }
    if (in_slot && --core->delay_slots == 0)
        end_delay_slots(core, cycle);
    if (core->intsrc & decodings->enabled_sources)
        take_interrupt(core, &next, cycle);

    core->execute.pc = core->route.pc;
    core->execute.kind = core->route.kind;
    decodings->execute = decodings->route;
    core->route.pc = core->pcfetch;
    core->route.kind = next.kind;
    decodings->route = next.packet;
    core->pcfetch += next.length;
}

/* Whatever starts or halts a core, or enables an interrupt, ends this run, so none of that changes within it. */
void pipeline_run(aries_chip *chip, mpe_stepper *stepper)
{
    bool running[ARIES_CORES];
    bool any = false;
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        const mpe_core *core = &chip->cores[index];
        any |= running[index] = mpe_is_running(core);
        stepper->cores[index].enabled_sources = core->inten1 | 1U << core->inten2sel;
    }
    uint64_t start = chip_cycle(chip);
    if (!any)
        chip->now = chip->horizon;

    for (uint64_t cycle = start; chip->now < chip->horizon; chip->now += TICKS_A_CYCLE, cycle++) {
#pragma GCC unroll 4 /* the host then predicts each core's branches apart */
        for (unsigned index = 0; index < ARIES_CORES; index++)
            if (running[index])
                step(chip, stepper, &chip->cores[index], &stepper->cores[index], cycle);
    }

    for (unsigned index = 0; index < ARIES_CORES; index++) {
        mpe_core *core = &chip->cores[index];
        if (running[index])
            core->counters.cycles += chip_cycle(chip) - start;
        if (running[index] && !mpe_is_running(core)) /* it still finishes its results in flight */
            land_results(core);
    }
}
