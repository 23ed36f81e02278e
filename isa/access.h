/* What loads, stores, pushes and pops address and move (Architecture manual, pp. 28-39), defined once like semantics.h.
 */
#ifndef ISA_ACCESS_H
#define ISA_ACCESS_H

#include "isa/semantics.h"

typedef enum {
    ISA_PIXEL_MPEG,
    ISA_PIXEL_4,
    ISA_PIXEL_16,
    ISA_PIXEL_8,
    ISA_PIXEL_32,
    ISA_PIXEL_16_Z,
    ISA_PIXEL_32_Z,
} isa_pixel_type;

/* Fields of xyctl, uvctl and linpixctl. */
enum {
    ISA_MAP_X_REVERSED = 1 << 30,
    ISA_MAP_Y_REVERSED = 1 << 29,
    ISA_MAP_CHNORM = 1 << 28,
    ISA_MAP_MIPMAP_AT = 24,
    ISA_MAP_TYPE_AT = 20,
    ISA_MAP_X_TILE_AT = 16,
    ISA_MAP_Y_TILE_AT = 12,
    ISA_MAP_WIDTH = 0x7ff,
};

typedef struct {
    isa_value address;
    isa_value low_nibble; /* of a 4-bit pixel */
    unsigned type;        /* of a pixel */
    bool chnorm;
    uint32_t size;    /* to which the address is aligned; 0 for a type of pixel that the operation cannot move */
    uint32_t written; /* of those bytes, by a store */
} isa_access;

ISA_INLINE bool isa_is_store(isa_operation operation)
{
    return operation >= ISA_OP_ST_S && operation <= ISA_OP_PUSH_RZI;
}

ISA_INLINE bool isa_uses_stack(isa_operation operation)
{
    return operation >= ISA_OP_PUSH;
}

ISA_INLINE bool isa_moves_pixel(isa_operation operation)
{
    return operation == ISA_OP_LD_P || operation == ISA_OP_LD_PZ || operation == ISA_OP_ST_P ||
           operation == ISA_OP_ST_PZ;
}

ISA_INLINE uint32_t isa_access_size(isa_operation operation, unsigned type)
{
    static const uint8_t loaded[16] = {16, 1, 2, 1, 4, 4, 8};
    static const uint8_t stored[16] = {[ISA_PIXEL_32] = 4, [ISA_PIXEL_16_Z] = 4, [ISA_PIXEL_32_Z] = 8};
    switch (operation) {
    case ISA_OP_LD_B: return 1;
    case ISA_OP_LD_W: return 2;
    case ISA_OP_LD_S:
    case ISA_OP_ST_S: return 4;
    case ISA_OP_LD_SV:
    case ISA_OP_ST_SV: return 8;
    case ISA_OP_LD_P:
    case ISA_OP_LD_PZ: return loaded[type];
    case ISA_OP_ST_P:
    case ISA_OP_ST_PZ: return stored[type];
    default: return 16;
    }
}

ISA_INLINE isa_value isa_map_coordinate(isa_value index, bool reversed, unsigned tile, unsigned mipmap)
{
    isa_value whole = reversed ? OF(AND, isa_mirror(index), K(0xffff)) : OF(RIGHT, index, K(16));
    return OF(RIGHT, OF(AND, whole, K(0xffffU >> tile)), K(mipmap));
}

/*
 * The SDK's sprite and synthesiser libraries use an index of -1, which is 65535 to the address generator, and run on
 * consoles. So an address in local memory is taken to wrap at 16 bits.
 */
ISA_INLINE isa_value isa_offset_from_base(isa_machine machine, unsigned base, isa_value offset)
{
    isa_value sum = OF(ADD, isa_get(machine, base), offset);
    if (isa_get_mode(machine, base, 0xff800000) != 0x20000000)
        return sum;
    return OF(ADD, OF(AND, sum, K(0xffff)), K(isa_get_mode(machine, base, 0xffff0000)));
}

ISA_INLINE void isa_find_bilinear(isa_machine machine, unsigned x, unsigned control, isa_access *access)
{
    static const uint8_t byte_order_by_type[16] = {1, 0, 1, 0, 2, 2, 3, 0, 0, 1, 2, 0, 3, 4, 0, 0};
    uint32_t mode = isa_get_mode(machine, control, ~(uint32_t)(ISA_MAP_WIDTH | ISA_MAP_CHNORM));
    unsigned mipmap = mode >> ISA_MAP_MIPMAP_AT & 7;
    unsigned type = mode >> ISA_MAP_TYPE_AT & 15;
    isa_value width = OF(RIGHT, OF(AND, isa_get(machine, control), K(ISA_MAP_WIDTH)), K(mipmap));
    isa_value column =
        isa_map_coordinate(isa_get(machine, x), mode & ISA_MAP_X_REVERSED, mode >> ISA_MAP_X_TILE_AT & 15, mipmap);
    isa_value row =
        isa_map_coordinate(isa_get(machine, x + 1), mode & ISA_MAP_Y_REVERSED, mode >> ISA_MAP_Y_TILE_AT & 15, mipmap);
    isa_value element = OF(ADD, OF(MULTIPLY, row, width), column);
    isa_value offset = type == ISA_PIXEL_4 ? OF(RIGHT, element, K(1)) : OF(LEFT, element, K(byte_order_by_type[type]));
    access->address = isa_offset_from_base(machine, x == ISA_RU ? ISA_UVBASE : ISA_XYBASE, offset);
    access->low_nibble = OF(AND, element, K(1));
}

/* `operation` is the instruction's, given apart so that a caller can make it a constant. */
ISA_INLINE isa_access isa_find_access(isa_machine machine, const isa_instruction *instruction, isa_operation operation)
{
    isa_access access = {.low_nibble = K(0)};
    unsigned control = ISA_LINPIXCTL;
    if (isa_uses_stack(operation)) {
        access.address = OF(SUBTRACT, isa_get(machine, ISA_SP), K(isa_is_store(operation) ? 16 : 0));
    } else if (instruction->b.kind == ISA_BILINEAR) {
        control = instruction->b.reg == ISA_RU ? ISA_UVCTL : ISA_XYCTL;
        isa_find_bilinear(machine, instruction->b.reg, control, &access);
    } else {
        access.address = isa_source(machine, &instruction->b);
    }
    if (isa_moves_pixel(operation)) {
        uint32_t mode = isa_get_mode(machine, control, ISA_MAP_CHNORM | 15 << ISA_MAP_TYPE_AT);
        access.type = mode >> ISA_MAP_TYPE_AT & 15;
        access.chnorm = mode & ISA_MAP_CHNORM;
    }
    access.size = access.written = isa_access_size(operation, access.type);
    if (operation == ISA_OP_ST_P) /* it leaves the control byte or Z beside the colour as it was */
        access.written = access.type == ISA_PIXEL_16_Z ? 2 : 3;
    return access;
}

/* Unlike a load's results, sp is ready for the next packet. */
ISA_INLINE void isa_move_stack(isa_machine machine, isa_operation operation, const isa_access *access)
{
    if (isa_uses_stack(operation))
        isa_put(machine, ISA_SP, OF(ADD, access->address, K(isa_is_store(operation) ? 0 : 16)));
}

ISA_INLINE isa_lanes isa_widen_bytes(isa_value colour)
{
    return EACH_SHIFTED(LEFT, SPREAD(OF_BYTES, colour), 22);
}

/* A product shifts each lane by its own distance, so that the fields of 6, 5 and 5 bits all end below bit 30. */
ISA_INLINE isa_lanes isa_widen_fields(isa_value pixel)
{
    isa_lanes copies = SPREAD(SPLAT, OF(LEFT, pixel, K(16)));
    isa_lanes shifted = EACH_SHIFTED(LEFT, EACH(PRODUCT, copies, LANES(1 << 19, 1 << 25, 1 << 30, 0)), 11);
    return EACH(AND, shifted, LANES(63 << 24, 31 << 25, 31 << 25, 0));
}

/* To the top half. */
ISA_INLINE isa_value isa_narrow_pixel(isa_value colour)
{
    isa_value chroma =
        OF(OR, OF(LEFT, OF(AND, colour, K(31 << 19)), K(2)), OF(LEFT, OF(AND, colour, K(31 << 11)), K(5)));
    return OF(OR, OF(AND, colour, K(63U << 26)), chroma);
}

/* A vector holds eight values of Y, then four of Cr and four of Cb. */
static inline isa_value isa_read_mpeg_pixel(isa_place place, isa_value address)
{
    isa_value pair = FIELD(address, 2, 3);
    isa_value y = OF(LEFT, isa_read(place, FIELD(address, 1, 7), 1), K(24));
    isa_value cr = OF(LEFT, isa_read(place, OF(ADD, pair, K(8)), 1), K(16));
    return OF(OR, OF(OR, y, cr), OF(LEFT, isa_read(place, OF(ADD, pair, K(12)), 1), K(8)));
}

/* A 4-bit or 8-bit pixel loads as the address of its entry in a table of words. */
static inline void isa_load_index(isa_machine machine, unsigned dest, unsigned count, const isa_access *access,
                                  isa_place place)
{
    unsigned bits = access->type == ISA_PIXEL_4 ? 4 : 8;
    isa_value pixel = isa_read(place, K(0), 1);
    if (bits == 4)
        pixel = SELECT(access->low_nibble, OF(AND, pixel, K(15)), OF(RIGHT, pixel, K(4)));
    isa_put(machine, dest, OF(OR, OF(AND, isa_get(machine, ISA_CLUTBASE), K(-(4U << bits))), OF(LEFT, pixel, K(2))));
    for (unsigned lane = 1; lane < count; lane++)
        isa_put(machine, dest + lane, K(0));
}

/* Y, Cr and Cb become 2.30 numbers. Without chnorm, chrominance runs from 0 to 1. */
static inline void isa_load_pixel(isa_machine machine, unsigned dest, bool with_z, const isa_access *access,
                                  isa_place place)
{
    isa_lanes colour;
    isa_value z = K(0);
    switch (access->type) {
    case ISA_PIXEL_4:
    case ISA_PIXEL_8: isa_load_index(machine, dest, with_z ? 4 : 3, access, place); return;
    case ISA_PIXEL_MPEG: colour = isa_widen_bytes(isa_read_mpeg_pixel(place, access->address)); break;
    case ISA_PIXEL_16: colour = isa_widen_fields(isa_read(place, K(0), 2)); break;
    case ISA_PIXEL_16_Z:
        colour = isa_widen_fields(isa_read(place, K(0), 2));
        z = OF(LEFT, isa_read(place, K(2), 2), K(16));
        break;
    default: {
        isa_value word = isa_read(place, K(0), 4);
        colour = isa_widen_bytes(word);
        z = access->type == ISA_PIXEL_32 ? OF(LEFT, word, K(24)) : isa_read(place, K(4), 4);
    }
    }
    uint32_t half = access->chnorm ? 1U << 29 : 0;
    isa_put_lanes(machine, dest, 3, EACH(SUBTRACT, colour, LANES(0, half, half, 0)));
    if (with_z)
        isa_put(machine, dest + 3, z);
}

static inline void isa_store_pixel(isa_machine machine, unsigned source, bool with_z, const isa_access *access,
                                   isa_place place)
{
    uint32_t half = access->chnorm ? 128 : 0;
    isa_lanes lanes = EACH_SHIFTED(SIGNED_RIGHT, isa_get_lanes(machine, source, 3), 22);
    isa_value colour = OF(AND, GATHER(TO_BYTES, EACH(ADD, lanes, LANES(0, half, half, 0))), K(0xffffff00));
    isa_value z = with_z ? isa_get(machine, source + 3) : K(0);
    if (access->type == ISA_PIXEL_16_Z)
        colour = OF(OR, isa_narrow_pixel(colour), OF(RIGHT, z, K(16)));
    else if (access->type == ISA_PIXEL_32)
        colour = OF(OR, colour, OF(RIGHT, z, K(24)));
    isa_write(place, 0, colour, with_z ? 4 : access->written);
    if (with_z && access->type == ISA_PIXEL_32_Z)
        isa_write(place, 4, z, 4);
}

ISA_INLINE isa_value isa_read_pc(isa_place place, uint32_t offset)
{
    return OF(AND, isa_read(place, K(offset), 4), K(~1U));
}

/* Moves the data between registers and `place`, which is aligned to the access. */
ISA_INLINE void isa_run_access(isa_machine machine, const isa_instruction *instruction, isa_operation operation,
                               const isa_access *access, isa_place place)
{
    unsigned dest = instruction->dest.reg;
    unsigned source = instruction->a.reg;
    switch (operation) {
    case ISA_OP_LD_B: isa_put(machine, dest, OF(LEFT, isa_read(place, K(0), 1), K(24))); break;
    case ISA_OP_LD_W: isa_put(machine, dest, OF(LEFT, isa_read(place, K(0), 2), K(16))); break;
    case ISA_OP_LD_S: isa_put(machine, dest, isa_read(place, K(0), 4)); break;
    case ISA_OP_LD_SV: isa_put_lanes(machine, dest, 4, isa_read_lanes(place, 2)); break;
    case ISA_OP_LD_V:
    case ISA_OP_POP: isa_put_lanes(machine, dest, 4, isa_read_lanes(place, 4)); break;
    case ISA_OP_POP_RZ:
        isa_put_lanes(machine, dest, 3, isa_read_lanes(place, 4));
        isa_put(machine, ISA_RZ, isa_read_pc(place, 12));
        break;
    case ISA_OP_POP_RZI:
        isa_put(machine, dest, isa_read(place, K(0), 4));
        isa_put_cc(machine, isa_read(place, K(4), 4));
        isa_put(machine, instruction->b.reg, isa_read_pc(place, 8));
        isa_put(machine, ISA_RZ, isa_read_pc(place, 12));
        break;
    case ISA_OP_LD_P:
    case ISA_OP_LD_PZ: isa_load_pixel(machine, dest, operation == ISA_OP_LD_PZ, access, place); break;
    case ISA_OP_ST_S: isa_write(place, 0, isa_source(machine, &instruction->a), 4); break;
    case ISA_OP_ST_SV: isa_write_lanes(place, 2, isa_get_lanes(machine, source, 4)); break;
    case ISA_OP_ST_P:
    case ISA_OP_ST_PZ: isa_store_pixel(machine, source, operation == ISA_OP_ST_PZ, access, place); break;
    case ISA_OP_PUSH_RZ:
        isa_write_lanes(
            place, 4,
            isa_apply_mixed(ISA_LANES_INSERT, isa_get_lanes(machine, source, 3), isa_get(machine, ISA_RZ), 3));
        break;
    case ISA_OP_PUSH_RZI:
        isa_write(place, 0, isa_get(machine, source), 4);
        isa_write(place, 4, isa_get_cc(machine), 4);
        isa_write(place, 8, isa_get(machine, instruction->b.reg), 4);
        isa_write(place, 12, isa_get(machine, ISA_RZ), 4);
        break;
    default: isa_write_lanes(place, 4, isa_get_lanes(machine, source, 4));
    }
}

#endif
