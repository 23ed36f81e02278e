#include "emu/mpe/packet_store.h"

#include "emu/chip/evaluate.h"

#include <xxhash.h>

void packet_store_clear(packet_store *store)
{
    if (store->count) /* a new store takes no memory until it is used */
        memset((void *)store->buckets, 0, sizeof store->buckets);
    store->count = 0;
    store->generation++;
}

static const stored_packet **bucket_of(packet_store *store, const uint8_t *bytes)
{
    return &store->buckets[XXH3_64bits(bytes, isa_packet_length(bytes)) % PACKET_STORE_BUCKETS];
}

static void default_register(isa_operand *operand, uint8_t reg)
{
    if (operand->kind == ISA_ABSENT || operand->kind == ISA_CONSTANT)
        operand->reg = reg;
}

static uint32_t parts_of(const isa_packet *packet)
{
    const isa_instruction *unit = packet->unit;
    uint32_t parts = 0;
    if (unit[ISA_MEM].operation)
        parts |= unit[ISA_MEM].operation >= ISA_OP_LD_B ? PART_ACCESS : PART_MOVE;
    if (unit[ISA_ALU].operation)
        parts |= unit[ISA_ALU].dest.lanes > 1 ? PART_ALU_LANES : PART_ALU_SCALAR;
    return parts | (unit[ISA_MUL].operation ? PART_MUL : 0U) | (unit[ISA_RCU].operation ? PART_RCU : 0U) |
           (packet->dec[0] || packet->dec[1] ? PART_DEC : 0U) | (unit[ISA_ECU].operation ? PART_ECU : 0U) |
           (packet->breakpoint ? PART_BREAKPOINT : 0U);
}

static const stored_packet *add(packet_store *store, const uint8_t *bytes)
{
    stored_packet *packet = &store->packets[store->count];
    memset(packet, 0, sizeof *packet);
    store->decodes++;
    if (isa_decode(bytes, ISA_MAX_PACKET_BYTES, &packet->decoded) != ISA_DECODED)
        return NULL;
    store->count++;
    memcpy(packet->bits, bytes, packet->decoded.length);
    memset(packet->mask, 0xff, packet->decoded.length);
    packet->parts = parts_of(&packet->decoded);
    isa_landings landings = isa_landings_of(&packet->decoded);
    packet->ports_now = landings.now.ports;
    packet->ports_late = landings.late.ports;
    packet->effects = polling_effects_of(&packet->decoded);
    for (unsigned unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        isa_instruction *instruction = &packet->decoded.unit[unit];
        default_register(&instruction->a, ISA_ZERO);
        default_register(&instruction->b, ISA_ZERO);
        default_register(&instruction->shift, ISA_ZERO);
        default_register(&instruction->dest, ISA_SINK);
    }
    const stored_packet **bucket = bucket_of(store, bytes);
    packet->next = *bucket;
    *bucket = packet;
    return packet;
}

const stored_packet *packet_store_find(packet_store *store, const uint8_t *bytes)
{
    for (const stored_packet *packet = *bucket_of(store, bytes); packet; packet = packet->next)
        if (packet_matches(packet, bytes))
            return packet;
    return add(store, bytes);
}
