/*
 * A packet must lie within two aligned 64-bit blocks (Architecture manual, p. 19), and in cached code within one line.
 *
 * One that does not is moved up by pad words at the front of earlier packets, which cost no time. Where they cannot
 * take enough, a nop packet goes before it, but never in a delay slot. Working back from the end of a run finds the
 * least cost of what remains from each place in a line; working forward then pads as late as that cost allows.
 */
#include "isa/asm/state.h"
#include "isa/hazards.h"

enum { BLOCK_BYTES = 8, LINE_BYTES = 2 * ASM_LINE_WORDS };

/* A byte costs 1. */
enum { NOP_COST = 64 };
static const uint32_t IMPOSSIBLE = UINT32_MAX;

typedef struct {
    uint32_t cost;
    uint32_t filler, padding;
} choice;

static bool fits(uint32_t address, uint32_t length, bool is_cached)
{
    return address % BLOCK_BYTES + length <= ISA_MAX_PACKET_BYTES &&
           (!is_cached || address % LINE_BYTES + length <= LINE_BYTES);
}

static bool is_in_delay_slot(const asm_item *run, size_t index)
{
    for (size_t back = 1; back <= ISA_DELAY_SLOTS && back <= index; back++)
        if (run[index - back].packet->has_delay_slots)
            return true;
    return false;
}

/* No cost in `rest` is under `least_rest`, which mostly saves trying a nop. */
static choice choose(const asm_item *run, size_t index, uint32_t address, const uint32_t rest[ASM_LINE_WORDS],
                     uint32_t least_rest)
{
    const asm_packet *packet = run[index].packet;
    uint32_t most_filler = is_in_delay_slot(run, index) ? 0 : ISA_MAX_PACKET_BYTES;
    uint32_t room = ISA_MAX_PACKET_BYTES - packet->length;
    uint32_t least_padding = packet->least_padding < room ? packet->least_padding : room;
    choice best = {IMPOSSIBLE, 0, 0};
    for (uint32_t filler = 0; filler <= most_filler && fits(address, filler, packet->is_cached); filler += 2) {
        if (filler && best.cost <= least_rest + NOP_COST)
            break;
        uint32_t start = address + filler;
        for (uint32_t padding = least_padding; fits(start, padding + packet->length, packet->is_cached); padding += 2) {
            uint32_t remaining = rest[(start + padding + packet->length) % LINE_BYTES / 2];
            uint32_t cost = remaining + padding + (filler ? NOP_COST + filler : 0);
            if (remaining != IMPOSSIBLE && cost < best.cost)
                best = (choice){cost, filler, padding};
        }
    }
    return best;
}

void asm_pad_packets(assembler *as, asm_item *run, size_t count, uint32_t address)
{
    uint32_t(*costs)[ASM_LINE_WORDS] = as->padding_costs;
    for (uint32_t word = 0; word < ASM_LINE_WORDS; word++)
        costs[count][word] = 0;
    uint32_t least_rest = 0;
    for (size_t i = count - 1; i > 0; i--) {
        uint32_t least = IMPOSSIBLE;
        for (uint32_t word = 0; word < ASM_LINE_WORDS; word++) {
            costs[i][word] = choose(run, i, 2 * word, costs[i + 1], least_rest).cost;
            least = costs[i][word] < least ? costs[i][word] : least;
        }
        least_rest = least;
    }

    /* There is always a way: a nop up to the next 16-byte boundary, and every packet padded to 16 bytes. */
    for (size_t i = 0; i < count; i++) {
        choice chosen = choose(run, i, address, costs[i + 1], 0);
        run[i].packet->filler = (uint8_t)chosen.filler;
        run[i].packet->padding = (uint8_t)chosen.padding;
        run[i].address = address + chosen.filler;
        run[i].size = chosen.padding + run[i].packet->length;
        address = run[i].address + run[i].size;
    }
}
