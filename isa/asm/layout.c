/*
 * Forms depend on addresses and addresses on forms, so both are redone until they rest. As in llama, whatever depends
 * on a label starts in its longest form and shrinks, so a branch that would only just reach if it were short stays
 * long.
 */
#include "isa/asm/state.h"

/* After the free passes, forms only grow, which has to end. */
enum { FREE_PASSES = 12, MAX_PASSES = 1000, MOST_ITEM_VISITS = 100000000 };

typedef struct {
    asm_item *item;
    uint32_t address;
} packet_at;

static void encode(assembler *as, void *subject)
{
    const packet_at *packet = subject;
    asm_encode_packet(as, packet->item, packet->address);
}

/*
 * A packet that uses labels is encoded where the last pass put it, which agrees with where it put them. A branch to a
 * plain number is first encoded where it would be without padding, which is exact for a disassembly.
 */
static void encode_segment(assembler *as, asm_segment *segment)
{
    uint32_t unpadded = segment->address;
    for (size_t i = 0; i < segment->item_count; i++) {
        asm_item *item = &segment->items[i];
        asm_packet *packet = item->kind == ITEM_PACKET ? item->packet : NULL;
        unpadded += -unpadded & (item->alignment - 1U);
        if (packet && packet->instructions) {
            packet_at subject = {item, as->stage == STAGE_LONGEST && !packet->uses_symbols ? unpadded : item->address};
            if (!asm_try(as, encode, &subject)) {
                packet->instructions = NULL;
                packet->is_broken = as->has_gaps = true;
            }
        }
        unpadded += packet ? packet->length : item->size;
    }
}

static void encode_packets(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        encode_segment(as, segment);
}

static void settle(assembler *as, size_t item_count)
{
    as->stage = STAGE_LONGEST;
    asm_place_segments(as);
    encode_packets(as);
    uint64_t layout = asm_place_segments(as);
    for (size_t pass = 1;; pass++) {
        as->stage = STAGE_MOVING;
        as->keeps_sizes = pass > FREE_PASSES;
        encode_packets(as);
        uint64_t next = asm_place_segments(as);
        if (next == layout)
            return;
        if (pass == MAX_PASSES || pass * item_count > MOST_ITEM_VISITS) {
            as->place = as->moving_place;
            asm_fail(as, "addresses do not settle: a size or an origin depends on a label that it moves");
        }
        layout = next;
    }
}

void asm_lay_out(assembler *as)
{
    size_t longest = 0;
    size_t item_count = 0;
    for (const asm_segment *segment = as->segments; segment; segment = segment->next) {
        longest = segment->item_count > longest ? segment->item_count : longest;
        item_count += segment->item_count;
    }
    as->padding_costs = asm_allocate(as, (longest + 1) * sizeof *as->padding_costs);
    settle(as, item_count);

    /* Once more, to report what is still wrong. */
    as->stage = STAGE_SETTLED;
    asm_place_segments(as);
    encode_packets(as);
}
