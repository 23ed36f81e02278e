#include "emu/mpe/pipeline.h"

#include "emu/chip/evaluate.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/examination.h"
#include "emu/mpe/memory_unit.h"
#include "emu/mpe/units.h"
#include "emu/mpe/waiting.h"

/* What the fetch stage found. `kind` is a mpe_stage_kind, or FETCH_STALLED. */
typedef struct {
    const stored_packet *packet;
    uint32_t kind, length;
} fetched;

enum { FETCH_STALLED = 255 };

static const uint8_t halt_packet[ISA_MAX_PACKET_BYTES] = {0xf0, 0x01};

static const stored_packet *decoding_of(mpe_stepper *stepper, mpe_stage stage, const uint8_t *bytes)
{
    return stage.kind == STAGE_PACKET ? packet_store_find(&stepper->store, bytes) : NULL;
}

void pipeline_attach(mpe_stepper *stepper, const aries_chip *chip)
{
    if (stepper->store.count)
        memset(stepper->cores, 0, sizeof stepper->cores);
    packet_store_clear(&stepper->store);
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

uint64_t pipeline_make_room(mpe_stepper *stepper, aries_chip *chip)
{
    enum { MOST_DECODES_A_CYCLE = 4 * ARIES_CORES, FEWEST_CYCLES = 64 };
    if (stepper->store.count + FEWEST_CYCLES * (size_t)MOST_DECODES_A_CYCLE >= PACKET_STORE_SIZE) {
        pipeline_detach(stepper, chip);
        pipeline_attach(stepper, chip);
    }
    return (PACKET_STORE_SIZE - 1 - stepper->store.count) / MOST_DECODES_A_CYCLE;
}

/* Fetch */

static fetched nothing(uint32_t kind)
{
    return (fetched){NULL, kind, 2};
}

/* The decoding of some bytes, or NULL. It may empty the store, and so every pointer into it but the pipelines'. */
SOMETIMES const stored_packet *decode(aries_chip *chip, mpe_stepper *stepper, const uint8_t *bytes)
{
    if (packet_store_is_full(&stepper->store))
        pipeline_make_room(stepper, chip);
    return packet_store_find(&stepper->store, bytes);
}

/* Returns NULL unless a packet lies within the `room` bytes at `at`. */
EVERY_CYCLE const stored_packet *read_packet(aries_chip *chip, mpe_stepper *stepper, core_decodings *decodings,
                                             uint32_t pc, const uint8_t *ram, uint32_t at, uint32_t room)
{
    const stored_packet **last_seen = &decodings->last_seen[pc / 2 % PIPELINE_REMEMBERED];
    const stored_packet *packet = *last_seen;
    if (__builtin_expect(!packet || !packet_matches(packet, ram + at), 0))
        packet = *last_seen = decode(chip, stepper, ram + at);
    return packet && packet->decoded.length <= room ? packet : NULL;
}

EVERY_CYCLE fetched found_packet(const stored_packet *packet)
{
    return packet ? (fetched){packet, STAGE_PACKET, packet->decoded.length} : nothing(STAGE_NO_PACKET);
}

static fetched wait_for_icache(mpe_core *core, uint64_t cycles)
{
    mpe_hold(core, cycles, ARIES_STALL_ICACHE);
    return nothing(FETCH_STALLED);
}

static fetched miss_icache(aries_chip *chip, mpe_core *core, uint32_t address)
{
    if (!memory_external(chip, address, 2) || memory_is_empty_bios(chip, address))
        return nothing(STAGE_NO_MEMORY);
    if (core->caches[DMA_ICACHE].phase == CACHE_IDLE)
        cache_miss(chip, core, DMA_ICACHE, address);
    return wait_for_icache(core, DMA_NEVER);
}

/* Packets should keep within a line, but those of the SDK's floating-point library do not, so both lines are read. */
static fetched fetch_across_lines(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, uint32_t at)
{
    uint32_t room = cache_room_in_line(&core->caches[DMA_ICACHE], core->pcfetch);
    if (room >= ISA_MAX_PACKET_BYTES)
        return nothing(STAGE_NO_PACKET);
    cache_lookup rest = cache_find(core, DMA_ICACHE, core->pcfetch + room);
    if (!rest.hit) {
        isa_packet start;
        if (isa_decode(core->iram + at, room, &start) != ISA_TRUNCATED)
            return nothing(STAGE_NO_PACKET);
        chip_notify(chip, NOTICE_SPLIT_PACKET, core->index, core->pcfetch);
        return miss_icache(chip, core, core->pcfetch + room);
    }
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    memcpy(bytes, core->iram + at, room);
    memcpy(bytes + room, core->iram + rest.at, sizeof bytes - room);
    return found_packet(decode(chip, stepper, bytes));
}

/* Neither instruction RAM nor the cache's current way has a whole packet. */
SOMETIMES fetched fetch_elsewhere(aries_chip *chip, mpe_stepper *stepper, mpe_core *core)
{
    uint32_t pc = core->pcfetch;
    uint32_t at = pc - MPE_DTRAM;
    if (at < core->ram_bytes)
        return found_packet(
            read_packet(chip, stepper, &stepper->cores[core->index], pc, core->dtram, at, core->ram_bytes - at));
    if (pc - MPE_IRAM < core->iram_bytes)
        return nothing(STAGE_NO_PACKET);
    if (core == stepper->called && pc == PIPELINE_RETURN_ADDRESS)
        return found_packet(decode(chip, stepper, halt_packet));
    if (!core->tag_bytes || memory_is_local(pc))
        return nothing(STAGE_NO_MEMORY);

    cache_lookup line = cache_find(core, DMA_ICACHE, pc);
    if (!line.hit)
        return miss_icache(chip, core, pc);
    if (line.probes == 1)
        return fetch_across_lines(chip, stepper, core, line.at);
    core->caches[DMA_ICACHE].way = (uint8_t)line.way;
    return wait_for_icache(core, line.probes - 1);
}

EVERY_CYCLE fetched fetch(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, core_decodings *decodings)
{
    const mpe_cache *cache = &core->caches[DMA_ICACHE];
    const stored_packet *packet = NULL;
    uint32_t pc = core->pcfetch;
    uint32_t at = pc - MPE_IRAM;
    if (at < core->iram_bytes)
        packet = read_packet(chip, stepper, decodings, pc, core->iram, at, core->iram_bytes - at);
    else if (core->tag_bytes && !memory_is_local(pc) && cache_way_holds(core, cache, cache->way, pc, &at))
        packet = read_packet(chip, stepper, decodings, pc, core->iram, at, cache_room_in_line(cache, pc));
    return packet ? found_packet(packet) : fetch_elsewhere(chip, stepper, core);
}

/* Execute */

/* The two packets behind this one are the jump's delay slots, unless `cancelled` gives them another kind. */
EVERY_CYCLE void jump(mpe_core *core, fetched *next, uint32_t target, mpe_stage_kind cancelled)
{
    core->last_jump = core->execute.pc;
    core->delay_slots = ISA_DELAY_SLOTS;
    next->length = target - core->pcfetch;
    if (cancelled != STAGE_PACKET)
        core->route.kind = next->kind = cancelled;
}

/* Where a jump in the execute stage would return to. */
EVERY_CYCLE uint32_t after_slots(const mpe_core *core, const isa_instruction *instruction, const fetched *next)
{
    return isa_return_address(instruction, core->route.pc, core->pcfetch + next->length);
}

EVERY_CYCLE void run_ecu(aries_chip *chip, mpe_core *core, const isa_instruction *instruction, fetched *next)
{
    uint32_t pc = core->execute.pc;
    if (!isa_condition_holds(mpe_reading(core), instruction->condition))
        return;
    uint32_t target = isa_jump_target(mpe_reading(core), instruction, pc);
    core->jump_kind = isa_jumps_back(instruction, pc, target) ? POLLING_BACKWARD : POLLING_ONWARD;
    switch (instruction->operation) {
    case ISA_OP_HALT: chip_raise(chip, core, EXCEPTION_HALT, FAULT_NONE, pc, 0); return;
    case ISA_OP_JSR: mpe_write(&core->now, ISA_RZ, after_slots(core, instruction, next)); break;
    case ISA_OP_RTI:
        /* No interrupt can come before the second slot is over, so the mask may fall at once. */
        core->intctl &= ~(uint32_t)(instruction->a.reg == ISA_RZI1 ? IMASK_HW1 : IMASK_HW2);
        core->jump_kind = POLLING_FROM_INTERRUPT;
        break;
    default: break;
    }
    jump(core, next, target, instruction->dead_cycles ? STAGE_AFTER_JUMP : STAGE_PACKET);
}

/* A one-cycle result finds its unit's write port taken if the last packet had a two-cycle one (p. 19). */
static void check_ports(aries_chip *chip, mpe_core *core, const stored_packet *packet)
{
    uint32_t pc = core->execute.pc;
    uint32_t clashes = core->now.ports & packet->ports_now;
    if (clashes & PORT_MEM)
        chip_raise(chip, core, EXCEPTION_MEM_PORT, FAULT_MEM_PORT, pc, pc);
    if (clashes & PORTS_OF_MUL)
        chip_raise(chip, core, EXCEPTION_MUL_PORT, FAULT_MUL_PORT, pc, pc);
}

SOMETIMES void run_other_parts(aries_chip *chip, mpe_core *core, const stored_packet *packet)
{
    if (core->now.ports & packet->ports_now)
        check_ports(chip, core, packet);
    units_run_middle(mpe_writing_to(core, &core->now), mpe_writing_to(core, &core->late), packet);
    if (packet->parts & PART_BREAKPOINT)
        chip_raise(chip, core, EXCEPTION_BREAKPOINT, FAULT_BREAKPOINT, core->execute.pc, core->execute.pc);
}

EVERY_CYCLE void land_results(mpe_core *core)
{
    if (core->now.count)
        mpe_land(core, &core->now);
}

/* What was to land late now lands in the next cycle. */
EVERY_CYCLE void age_results(mpe_core *core, const stored_packet *packet)
{
    memcpy(&core->now, &core->late, offsetof(mpe_writes, entries[1]));
    for (uint32_t i = 1; i < core->late.count; i++)
        core->now.entries[i] = core->late.entries[i];
    core->now.ports = packet->ports_late;
    core->late.count = 0;
}

/* The list of results still begins with the `count` that the last packet left. */
SOMETIMES void land_late_results_again(mpe_core *core, uint32_t count)
{
    core->now.count = count;
    mpe_land(core, &core->now);
}

SOMETIMES void raise_deferred_exceptions(aries_chip *chip, mpe_core *core)
{
    if (core->mpectl & MPECTL_SINGLE_STEP)
        chip_raise(chip, core, EXCEPTION_SINGLE_STEP, FAULT_NONE, core->execute.pc, 0);
    if (core->bad_access_delay == 1)
        chip_report_bad_access(chip, core);
    else if (core->bad_access_delay)
        core->bad_access_delay--;
}

/* Runs all five units on the registers as the cycle found them, or none if MEM has to wait. */
EVERY_CYCLE access_outcome execute(aries_chip *chip, mpe_core *core, const stored_packet *packet, bool in_slot,
                                   fetched *next)
{
    const isa_instruction *unit = packet->decoded.unit;
    uint32_t parts = packet->parts;
    uint32_t arriving = core->now.count;
    access_outcome outcome = ACCESS_DONE;
    if (__builtin_expect(core->polling.agenda.is_running, 0))
        outcome = examination_run_packet(chip, core, packet, after_slots(core, &unit[ISA_ECU], next));
    else if (parts & PART_ACCESS)
        outcome = memory_unit_access(chip, core, &unit[ISA_MEM]);
    if (outcome != ACCESS_DONE)
        return outcome;
    if (parts & ~(uint32_t)(PART_ACCESS | PART_ALU_SCALAR | PART_ECU))
        run_other_parts(chip, core, packet);
    if (parts & PART_ECU && !in_slot)
        run_ecu(chip, core, &unit[ISA_ECU], next);
    if (parts & PART_ALU_SCALAR) {
        isa_alu_inputs inputs = isa_get_alu_inputs(mpe_reading(core), &unit[ISA_ALU]);
        land_results(core);
        isa_run_scalar_alu(mpe_landing_at_once(core), &unit[ISA_ALU], inputs);
    } else {
        land_results(core);
    }
    if (chip->timing.late_write_wins)
        land_late_results_again(core, arriving);
    if (core->late.count)
        age_results(core, packet);
    if ((core->mpectl & MPECTL_SINGLE_STEP) | core->bad_access_delay)
        raise_deferred_exceptions(chip, core);

    polling_note(&core->recent.effects, &packet->effects);
    core->counters.instructions += packet->decoded.instruction_count;
    return ACCESS_DONE;
}

/* Results in flight land during a stall, so a packet that reads one too early then finds it (p. 19). */
EVERY_CYCLE aries_stall stall(mpe_core *core, aries_stall cause)
{
    core->counters.stalls[cause]++;
    core->clock += cause != ARIES_STALL_DMA;
    land_results(core);
    return cause;
}

SOMETIMES void execute_bad_fetch(aries_chip *chip, mpe_core *core)
{
    uint32_t pc = core->execute.pc;
    chip_raise(chip, core, EXCEPTION_FETCH_ADDRESS,
               core->execute.kind == STAGE_NO_MEMORY ? FAULT_FETCH : FAULT_ILLEGAL_PACKET, pc, pc);
}

/* A bad target is reported as it is fetched, a packet after its jump (troubleshooting guide, p. 5). */
EVERY_CYCLE void pass_delay_slot(aries_chip *chip, mpe_core *core, const fetched *next)
{
    if (--core->delay_slots) {
        if (next->kind == STAGE_NO_MEMORY)
            chip_raise(chip, core, EXCEPTION_FETCH_ADDRESS, FAULT_FETCH, core->last_jump, core->pcfetch);
    } else if (core->jump_kind == POLLING_BACKWARD) {
        waiting_jump_back(core, core->route.pc, 0, 0);
    } else if (core->jump_kind == POLLING_FROM_INTERRUPT) {
        waiting_leave_interrupt(core);
    }
}

/* An interrupt is a jump that cancels the packets behind the one that has just executed (p. 27). */
EVERY_CYCLE void take_interrupt(mpe_core *core, fetched *next)
{
    unsigned level = mpe_interrupt_level(core);
    if (!level || core->delay_slots || !mpe_is_running(core))
        return;
    core->r[level == 2 ? ISA_RZI2 : ISA_RZI1] = core->route.pc;
    core->intctl |= level == 2 ? IMASK_HW2 : IMASK_HW1;
    core->jump_kind = POLLING_ONWARD;
    waiting_enter_interrupt(core);
    jump(core, next, level == 2 ? core->intvec2 : core->intvec1, STAGE_AFTER_INTERRUPT);
}

EVERY_CYCLE void move_stages(mpe_core *core, core_decodings *decodings, const fetched *next)
{
    core->execute.pc = core->route.pc;
    core->execute.kind = core->route.kind;
    decodings->execute = decodings->route;
    core->route.pc = core->pcfetch;
    core->route.kind = next->kind;
    decodings->route = next->packet;
    core->pcfetch += next->length;
}

EVERY_CYCLE aries_stall step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core, core_decodings *decodings)
{
    if (core->clock < core->held_until)
        return stall(core, core->hold_cause);
    if (chip->now < core->iram_busy_until)
        return stall(core, ARIES_STALL_DMA);
    fetched next = fetch(chip, stepper, core, decodings);
    if (next.kind == FETCH_STALLED)
        return stall(core, core->hold_cause);

    bool in_slot = core->delay_slots;
    aries_stall lost = PIPELINE_NO_STALL;
    if (core->execute.kind == STAGE_PACKET) {
        access_outcome outcome = execute(chip, core, decodings->execute, in_slot, &next);
        if (outcome != ACCESS_DONE)
            return stall(core, outcome == ACCESS_HELD ? core->hold_cause : ARIES_STALL_DMA);
        core->clock++;
    } else {
        lost = stall(core, core->execute.kind == STAGE_AFTER_INTERRUPT ? ARIES_STALL_INTERRUPT : ARIES_STALL_BRANCH);
        if (core->execute.kind > STAGE_AFTER_INTERRUPT)
            execute_bad_fetch(chip, core);
    }
    if (in_slot && core->delay_slots)
        pass_delay_slot(chip, core, &next);
    if (mpe_enabled_interrupts(core))
        take_interrupt(core, &next);
    move_stages(core, decodings, &next);
    return lost;
}

void pipeline_fetch_next(aries_chip *chip, mpe_stepper *stepper, mpe_core *core)
{
    fetched next = fetch(chip, stepper, core, &stepper->cores[core->index]);
    move_stages(core, &stepper->cores[core->index], &next);
}

/* A core that halts still finishes its results in flight. */
static void finish_if_halted(mpe_core *core)
{
    if (!mpe_is_running(core))
        land_results(core);
}

aries_stall pipeline_step(aries_chip *chip, mpe_stepper *stepper, mpe_core *core)
{
    aries_stall lost = step(chip, stepper, core, &stepper->cores[core->index]);
    finish_if_halted(core);
    return lost;
}

EVERY_CYCLE void step_in_line(aries_chip *chip, mpe_stepper *stepper, unsigned mpe, const void *context)
{
    (void)context;
    step(chip, stepper, &chip->cores[mpe], &stepper->cores[mpe]);
}

SOMETIMES void step_by_call(aries_chip *chip, mpe_stepper *stepper, unsigned mpe, const void *context)
{
    (void)context;
    pipeline_step(chip, stepper, &chip->cores[mpe]);
}

void pipeline_run(aries_chip *chip, mpe_stepper *stepper)
{
    pipeline_run_by(chip, stepper, step_in_line, step_by_call, NULL);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        finish_if_halted(&chip->cores[index]);
}
