#include "emu/mpe/memory_unit.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "isa/pixel.h"

/*
 * The SDK's sprite and synthesiser libraries use an index of -1, which is 65535 to the address generator, and run on
 * players. So a local bilinear address is taken to wrap.
 */
enum { LOCAL_OFFSET_BITS = 0xffff };

static bool is_store(isa_operation operation)
{
    return operation >= ISA_OP_ST_S && operation <= ISA_OP_PUSH_RZI;
}

static bool is_stack(isa_operation operation)
{
    return operation >= ISA_OP_PUSH;
}

/* The bytes that an access covers, to which its address is aligned. 0 for a pixel type that it cannot move. */
EVERY_CYCLE uint32_t size_of(const mpe_access *access)
{
    static const uint8_t loaded[16] = {16, 1, 2, 1, 4, 4, 8};
    static const uint8_t stored[16] = {[ISA_PIXEL_32] = 4, [ISA_PIXEL_16_Z] = 4, [ISA_PIXEL_32_Z] = 8};
    switch (access->operation) {
    case ISA_OP_LD_B: return 1;
    case ISA_OP_LD_W: return 2;
    case ISA_OP_LD_S:
    case ISA_OP_ST_S: return 4;
    case ISA_OP_LD_SV:
    case ISA_OP_ST_SV: return 8;
    case ISA_OP_LD_P:
    case ISA_OP_LD_PZ: return loaded[isa_map_control_of(access->control).type];
    case ISA_OP_ST_P:
    case ISA_OP_ST_PZ: return stored[isa_map_control_of(access->control).type];
    default: return 16;
    }
}

EVERY_CYCLE void resolve_address(const mpe_core *core, const isa_instruction *instruction, mpe_access *access)
{
    const uint32_t *r = core->r;
    access->low_nibble = false;
    if (instruction->b.kind == ISA_BILINEAR) {
        bool uv = instruction->b.reg == ISA_RU;
        access->control = r[uv ? ISA_UVCTL : ISA_XYCTL];
        uint64_t nibbles = isa_bilinear_nibbles(access->control, r[instruction->b.reg], r[instruction->b.reg + 1]);
        uint32_t base = r[uv ? ISA_UVBASE : ISA_XYBASE];
        uint32_t carries = memory_is_local(base) ? LOCAL_OFFSET_BITS : UINT32_MAX;
        access->address = (base & ~carries) | ((base + (uint32_t)(nibbles / 2)) & carries);
        access->low_nibble = nibbles % 2;
        return;
    }
    access->control = r[ISA_LINPIXCTL];
    if (is_stack(access->operation))
        access->address = r[ISA_SP] - (is_store(access->operation) ? 16 : 0);
    else
        access->address = mpe_operand(core, &instruction->b);
}

EVERY_CYCLE void gather_data(const mpe_core *core, const isa_instruction *instruction, mpe_access *access)
{
    access->data[0] = mpe_operand(core, &instruction->a);
    if (access->operation == ISA_OP_ST_S)
        return;
    for (unsigned lane = 1; lane < 4; lane++)
        access->data[lane] = core->r[instruction->a.reg + lane];
    if (access->operation == ISA_OP_PUSH_RZI) {
        access->data[1] = core->cc;
        access->data[2] = core->r[instruction->b.reg];
    }
    if (access->operation == ISA_OP_PUSH_RZ || access->operation == ISA_OP_PUSH_RZI)
        access->data[3] = core->r[ISA_RZ];
}

static void load_pixel(const mpe_core *core, const mpe_access *access, const uint8_t *memory, mpe_writes *writes)
{
    isa_map_control map = isa_map_control_of(access->control);
    uint32_t lanes[4] = {0};
    uint32_t colour = 0;
    uint32_t in_vector = access->address / 2 % 8;
    switch (map.type) {
    case ISA_PIXEL_MPEG:
        colour = (uint32_t)memory[in_vector] << 24 | (uint32_t)memory[8 + in_vector / 2] << 16 |
                 (uint32_t)memory[12 + in_vector / 2] << 8;
        break;
    case ISA_PIXEL_4:
        lanes[0] = isa_clut_entry(core->r[ISA_CLUTBASE], access->low_nibble ? *memory & 15U : *memory >> 4U, 4);
        break;
    case ISA_PIXEL_8: lanes[0] = isa_clut_entry(core->r[ISA_CLUTBASE], *memory, 8); break;
    case ISA_PIXEL_16: colour = isa_colour_32_from_16(bytes_word(memory)); break;
    case ISA_PIXEL_16_Z:
        colour = isa_colour_32_from_16(bytes_word(memory));
        lanes[3] = bytes_word(memory + 2) << 16;
        break;
    default: colour = bytes_long(memory); lanes[3] = map.type == ISA_PIXEL_32 ? colour << 24 : bytes_long(memory + 4);
    }
    if (map.type != ISA_PIXEL_4 && map.type != ISA_PIXEL_8)
        isa_unpack_colour(colour, map.chnorm, lanes);
    for (unsigned lane = 0; lane < (access->operation == ISA_OP_LD_PZ ? 4U : 3U); lane++)
        mpe_write(writes, access->dest + lane, lanes[lane]);
}

/* st_p leaves the control byte or Z beside the colour as it was. */
static void store_pixel(const mpe_access *access, uint8_t *memory)
{
    isa_map_control map = isa_map_control_of(access->control);
    uint32_t colour = isa_pack_colour(access->data, map.chnorm);
    bool with_z = access->operation == ISA_OP_ST_PZ;
    if (map.type == ISA_PIXEL_16_Z) {
        bytes_set_word(memory, isa_colour_16_from_32(colour));
        if (with_z)
            bytes_set_word(memory + 2, access->data[3] >> 16);
    } else if (with_z && map.type == ISA_PIXEL_32_Z) {
        bytes_set_long(memory, colour);
        bytes_set_long(memory + 4, access->data[3]);
    } else {
        bytes_set_long(memory, colour | (with_z ? access->data[3] >> 24 : memory[3]));
    }
}

EVERY_CYCLE void load_lanes(mpe_writes *writes, unsigned dest, const uint8_t *memory, unsigned lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        mpe_write(writes, dest + (unsigned)lane, bytes_long(memory + 4 * lane));
}

/* Moves the data between registers and `memory`, which is aligned to the access. */
EVERY_CYCLE void perform(const mpe_core *core, const mpe_access *access, uint8_t *memory, mpe_writes *writes)
{
    switch (access->operation) {
    case ISA_OP_LD_B: mpe_write(writes, access->dest, (uint32_t)*memory << 24); break;
    case ISA_OP_LD_W: mpe_write(writes, access->dest, bytes_word(memory) << 16); break;
    case ISA_OP_LD_S: load_lanes(writes, access->dest, memory, 1); break;
    case ISA_OP_LD_SV:
        for (size_t lane = 0; lane < 4; lane++)
            mpe_write(writes, access->dest + (unsigned)lane, bytes_word(memory + 2 * lane) << 16);
        break;
    case ISA_OP_LD_V:
    case ISA_OP_POP: load_lanes(writes, access->dest, memory, 4); break;
    case ISA_OP_POP_RZ:
        load_lanes(writes, access->dest, memory, 3);
        mpe_write(writes, ISA_RZ, bytes_long(memory + 12) & ~1U);
        break;
    case ISA_OP_POP_RZI:
        load_lanes(writes, access->dest, memory, 1);
        mpe_write_with_flags(writes, access->rzi, bytes_long(memory + 8) & ~1U, bytes_long(memory + 4), ISA_ALL_FLAGS);
        mpe_write(writes, ISA_RZ, bytes_long(memory + 12) & ~1U);
        break;
    case ISA_OP_LD_P:
    case ISA_OP_LD_PZ: load_pixel(core, access, memory, writes); break;
    case ISA_OP_ST_S: bytes_set_long(memory, access->data[0]); break;
    case ISA_OP_ST_SV:
        for (size_t lane = 0; lane < 4; lane++)
            bytes_set_word(memory + 2 * lane, access->data[lane] >> 16);
        break;
    case ISA_OP_ST_P:
    case ISA_OP_ST_PZ: store_pixel(access, memory); break;
    default:
        for (size_t lane = 0; lane < 4; lane++)
            bytes_set_long(memory + 4 * lane, access->data[lane]);
    }
}

static bool wait_for(mpe_core *core, aries_stall cause)
{
    core->hold_cause = (uint8_t)cause;
    return false;
}

EVERY_CYCLE bool reach_nothing(aries_chip *chip, mpe_core *core, const mpe_access *access)
{
    chip_raise(chip, core, EXCEPTION_DATA_ADDRESS, is_store(access->operation) ? FAULT_STORE : FAULT_LOAD,
               core->execute.pc, access->address);
    return true;
}

/* Masking interrupts and offering a packet leave nothing behind, so a loop that does so can still be waiting. */
static bool leaves_no_trace(uint32_t address)
{
    return address == CONTROL_INTCTL || (address >= CONTROL_COMMINFO && address < CONTROL_COMMRECV);
}

/* Registers other than the Comm Bus's buffers are one long, at the start of their vector. */
static uint32_t register_bytes(uint32_t address, uint32_t size)
{
    bool is_buffer = address - CONTROL_COMMXMIT < 32;
    return is_buffer && size > 4 ? size : 4;
}

EVERY_CYCLE bool access_registers(aries_chip *chip, mpe_core *core, const mpe_access *access, uint32_t size)
{
    uint32_t aligned = access->address & -size;
    uint32_t first = aligned & ~3U;
    uint8_t bytes[16] = {0};
    if (!is_store(access->operation)) {
        for (uint32_t at = 0; at < register_bytes(first, size); at += 4)
            bytes_set_long(bytes + at, control_load(chip, core, first + at));
        perform(core, access, bytes + aligned % 4, &core->late);
        return true;
    }
    /* The host has to find the last cached store in its line. */
    if (first == CONTROL_TRAP && cache_is_busy(&core->caches[DMA_DCACHE], chip_cycle(chip)))
        return wait_for(core, ARIES_STALL_DCACHE);
    perform(core, access, bytes, &core->late);
    for (uint32_t at = 0; at < register_bytes(first, size); at += 4)
        control_write(chip, core, &core->now, first + at, bytes_long(bytes + at));
    return true;
}

/* A load stalls the core until it is served. A store only keeps the cache busy (p. 57). */
EVERY_CYCLE bool access_cache(aries_chip *chip, mpe_core *core, const mpe_access *access, uint32_t size)
{
    mpe_cache *cache = &core->caches[DMA_DCACHE];
    uint64_t now = chip_cycle(chip);
    uint32_t aligned = access->address & -size;
    if (cache_is_busy(cache, now))
        return wait_for(core, ARIES_STALL_DCACHE);
    if (now < core->dtram_busy_until)
        return wait_for(core, ARIES_STALL_DMA);

    cache_lookup found = cache_find(core, DMA_DCACHE, aligned);
    if (found.hit) {
        cache->way = (uint8_t)found.way;
        cache->probed_by = now + found.probes;
        perform(core, access, core->dtram + found.at, &core->late);
    } else if (memory_external(chip, aligned, size)) {
        core->missed = *access;
        cache_miss(chip, core, DMA_DCACHE, aligned);
    } else {
        return reach_nothing(chip, core, access);
    }
    if (!is_store(access->operation)) {
        core->held_until = found.hit ? cache->probed_by : DMA_NEVER;
        core->hold_cause = ARIES_STALL_DCACHE;
    } else if (found.hit) {
        cache_mark_dirty(core, found.at);
    }
    return true;
}

void memory_unit_finish_miss(mpe_core *core, uint8_t *line)
{
    const mpe_access *access = &core->missed;
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    mpe_writes writes = {0};
    perform(core, access, line + ((access->address & -size_of(access)) - cache->missing_line), &writes);
    mpe_land(core, &writes);
    if (is_store(access->operation))
        cache_mark_dirty(core, cache->missing_at);
}

EVERY_CYCLE bool route(aries_chip *chip, mpe_core *core, const mpe_access *access, uint32_t size)
{
    uint32_t aligned = access->address & -size;
    uint8_t *memory;
    if (aligned - MPE_DTRAM < core->ram_bytes) {
        if (chip_cycle(chip) < core->dtram_busy_until)
            return wait_for(core, ARIES_STALL_DMA);
        memory = core->dtram + (aligned - MPE_DTRAM);
    } else if (memory_is_register(aligned)) {
        return access_registers(chip, core, access, size);
    } else if (!memory_is_local(aligned) && core->tag_bytes) {
        return access_cache(chip, core, access, size);
    } else {
        memory = is_store(access->operation) ? memory_local_ram(core, aligned, size)
                                             : memory_local_readable(chip, core, aligned, size);
    }
    if (!memory)
        return reach_nothing(chip, core, access);
    perform(core, access, memory, &core->late);
    return true;
}

EVERY_CYCLE bool run_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction,
                            isa_operation operation)
{
    bool storing = is_store(operation);
    mpe_access access = {.operation = (uint8_t)operation, .dest = instruction->dest.reg, .rzi = instruction->b.reg};
    resolve_address(core, instruction, &access);
    if (storing)
        gather_data(core, instruction, &access);

    uint32_t size = size_of(&access);
    if (!size) {
        chip_notify(chip, NOTICE_PIXEL_TYPE, core->index, isa_map_control_of(access.control).type);
        return true;
    }
    if (!route(chip, core, &access, size))
        return false;

    if (is_stack(operation))
        mpe_write(&core->now, ISA_SP, access.address + (storing ? 0 : 16));
    if (storing)
        core->polling.recent.stored |= !leaves_no_trace(access.address);
    else if (core->late.count)
        core->late.units |= 1U << ISA_MEM;
    if (core->mpectl & (storing ? MPECTL_WRITE_BREAK : MPECTL_READ_BREAK) && (core->dabreak ^ access.address) < size)
        chip_raise(chip, core, EXCEPTION_DATA_BREAKPOINT, FAULT_DATA_BREAKPOINT, core->execute.pc, core->dabreak);
    return true;
}

SOMETIMES bool run_any_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction)
{
    return run_access(chip, core, instruction, instruction->operation);
}

/* The two commonest operations each get a copy that the compiler has cut down to their case. */
bool memory_unit_access(aries_chip *chip, mpe_core *core, const isa_instruction *instruction)
{
    switch (instruction->operation) {
    case ISA_OP_LD_S: return run_access(chip, core, instruction, ISA_OP_LD_S);
    case ISA_OP_ST_S: return run_access(chip, core, instruction, ISA_OP_ST_S);
    default: return run_any_access(chip, core, instruction);
    }
}
