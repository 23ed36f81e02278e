#include "emu/mpe/memory_unit.h"

#include "emu/chip/evaluate.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "emu/mpe/waiting.h"

/* A bad address is reported two packets after its own (troubleshooting guide, p. 5). */
enum { BAD_ACCESS_PACKETS = 3 };

typedef struct {
    const isa_instruction *instruction;
    isa_operation operation;
    isa_access access;
    uint32_t aligned;
} request;

EVERY_CYCLE access_outcome perform(mpe_core *core, const request *wanted, uint8_t *memory)
{
    isa_run_access(mpe_writing_to(core, &core->late), wanted->instruction, wanted->operation, &wanted->access, memory);
    return ACCESS_DONE;
}

static access_outcome wait_for_cache(mpe_core *core, uint64_t cycles)
{
    mpe_hold(core, cycles, ARIES_STALL_DCACHE);
    return ACCESS_HELD;
}

static access_outcome wait_for_last_store(mpe_core *core)
{
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return wait_for_cache(core, cache->phase == CACHE_IDLE ? cache->probed_by - core->clock : DMA_NEVER);
}

static access_outcome reach_nothing(aries_chip *chip, mpe_core *core, bool storing, uint32_t address)
{
    if (core->bad_access_delay)
        return ACCESS_DONE;
    core->bad_access = (mpe_fault){storing ? FAULT_STORE : FAULT_LOAD, core->execute.pc, address, chip_cycle(chip)};
    core->bad_access_delay = BAD_ACCESS_PACKETS;
    return ACCESS_DONE;
}

EVERY_CYCLE access_outcome access_registers(aries_chip *chip, mpe_core *core, const request *wanted)
{
    uint32_t first = wanted->aligned & ~3U;
    uint32_t count = control_access_bytes(first, wanted->access.size);
    uint8_t bytes[16] = {0};
    if (!isa_is_store(wanted->operation)) {
        for (uint32_t at = 0; at < count && at < sizeof bytes; at += 4)
            bytes_set32(bytes + at, control_load(chip, core, first + at));
        return perform(core, wanted, bytes + wanted->aligned % 4);
    }
    /* The host has to find the last cached store in its line. */
    if (first == CONTROL_TRAP && cache_is_busy(&core->caches[DMA_DCACHE], core->clock))
        return wait_for_last_store(core);
    perform(core, wanted, bytes);
    if (control_is_of_bus(first)) {
        control_store_to_bus(chip, core, core->execute.pc, first, bytes, count);
        return ACCESS_DONE;
    }
    core->recent.effects.work |= first != CONTROL_INTCTL;
    for (uint32_t at = 0; at < count; at += 4)
        control_write(chip, core, &core->now, first + at, bytes_get32(bytes + at));
    return ACCESS_DONE;
}

EVERY_CYCLE access_outcome miss_cache(aries_chip *chip, mpe_core *core, const request *wanted)
{
    bool storing = isa_is_store(wanted->operation);
    if (!storing && memory_reads_as_zero(core, wanted->aligned)) {
        uint8_t zeros[DMA_BEAT_BYTES] = {0};
        chip_notify(chip, NOTICE_ZERO, core->index, wanted->access.address);
        return perform(core, wanted, zeros);
    }
    if (!memory_external(chip, wanted->aligned, wanted->access.size) &&
        (storing || !memory_is_boot_rom(wanted->aligned)))
        return reach_nothing(chip, core, storing, wanted->access.address);
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    cache_miss(chip, core, DMA_DCACHE, wanted->aligned);
    if (!storing)
        return wait_for_cache(core, DMA_NEVER);
    core->missed.at = cache->missing_at + (wanted->aligned - cache->missing_line);
    core->missed.count = wanted->access.written;
    return perform(core, wanted, core->missed.bytes);
}

EVERY_CYCLE access_outcome access_cache(aries_chip *chip, mpe_core *core, const request *wanted)
{
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    bool storing = isa_is_store(wanted->operation);
    if (cache_is_busy(cache, core->clock))
        return wait_for_last_store(core);
    cache_lookup found = cache_find(core, DMA_DCACHE, wanted->aligned);
    if (!found.hit)
        return miss_cache(chip, core, wanted);
    unsigned stall = cache_hit_stall(found, storing);
    if (!stall && chip->now < core->dtram_busy_until)
        return ACCESS_LOST_TO_DMA;
    cache_take_hit(cache, found, storing, core->clock);
    if (stall)
        return wait_for_cache(core, stall);
    if (storing)
        cache_mark_dirty(core, found.at);
    return perform(core, wanted, core->dtram + found.at);
}

EVERY_CYCLE access_outcome access_memory(aries_chip *chip, mpe_core *core, const request *wanted)
{
    uint32_t aligned = wanted->aligned;
    bool storing = isa_is_store(wanted->operation);
    if (aligned - MPE_DTRAM < core->ram_bytes)
        return chip->now < core->dtram_busy_until ? ACCESS_LOST_TO_DMA
                                                  : perform(core, wanted, core->dtram + (aligned - MPE_DTRAM));
    if (!memory_is_local(aligned) && core->tag_bytes)
        return access_cache(chip, core, wanted);
    uint8_t *memory = storing ? memory_local_ram(core, aligned, wanted->access.size)
                              : memory_local_readable(chip, core, aligned, wanted->access.size);
    if (aligned - MPE_DTAGS < MPE_MOST_TAG_BYTES)
        watch_note_tags(waiting_watch(core));
    if (storing && memory)
        chip_note_written(chip, aligned, wanted->access.size);
    return memory ? perform(core, wanted, memory) : reach_nothing(chip, core, storing, wanted->access.address);
}

/* The silicon's write breakpoint misses a store of a constant (p. 377). */
static void check_breakpoint(aries_chip *chip, mpe_core *core, const isa_instruction *instruction, uint32_t address,
                             uint32_t size)
{
    bool storing = isa_is_store(instruction->operation);
    if (core->mpectl & (storing ? MPECTL_WRITE_BREAK : MPECTL_READ_BREAK) && (core->dabreak ^ address) < size &&
        instruction->a.kind != ISA_CONSTANT)
        chip_raise(chip, core, EXCEPTION_DATA_BREAKPOINT, FAULT_DATA_BREAKPOINT, core->execute.pc, core->dabreak);
}

EVERY_CYCLE access_outcome run_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction,
                                      isa_operation operation)
{
    isa_access access = isa_find_access(mpe_reading(core), instruction, operation);
    if (!access.size) {
        chip_notify(chip, NOTICE_PIXEL_TYPE, core->index, access.type);
        return ACCESS_DONE;
    }
    request wanted = {instruction, operation, access, access.address & -access.size};
    bool is_register = memory_is_register(wanted.aligned);
    access_outcome outcome = is_register ? access_registers(chip, core, &wanted) : access_memory(chip, core, &wanted);
    if (outcome != ACCESS_DONE)
        return outcome;

    isa_move_stack(mpe_writing_to(core, &core->now), operation, &access);
    if (isa_is_store(operation))
        core->recent.effects.work |= !is_register;
    if (core->mpectl & (MPECTL_WRITE_BREAK | MPECTL_READ_BREAK))
        check_breakpoint(chip, core, instruction, access.address, access.size);
    return ACCESS_DONE;
}

SOMETIMES access_outcome run_any_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction)
{
    return run_access(chip, core, instruction, instruction->operation);
}

/* The two commonest operations each get a copy that the compiler has cut down to their case. */
access_outcome memory_unit_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction)
{
    switch (instruction->operation) {
    case ISA_OP_LD_S: return run_access(chip, core, instruction, ISA_OP_LD_S);
    case ISA_OP_ST_S: return run_access(chip, core, instruction, ISA_OP_ST_S);
    default: return run_any_access(chip, core, instruction);
    }
}
