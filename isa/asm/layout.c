/*
 * Forms depend on addresses and addresses on forms, so both are redone until they rest. The order is llama's, since it
 * shows in the bytes: a branch that would only just reach if it were short stays long, because it starts so.
 */
#include "isa/asm/state.h"
#include "isa/hazards.h"

/* After the free passes, forms only grow, which has to end. */
enum { FREE_PASSES = 12, MAX_PASSES = 1000, MOST_ITEM_VISITS = 100000000 };

static void encode(assembler *as, void *subject)
{
    asm_encode_packet(as, subject);
}

/* A packet is encoded where the last pass put it, which agrees with where it put the labels. */
static void encode_segment(assembler *as, asm_segment *segment)
{
    as->segment = segment;
    for (size_t i = 0; i < segment->item_count; i++) {
        asm_item *item = &segment->items[i];
        asm_packet *packet = item->kind == ITEM_PACKET ? item->packet : NULL;
        if (packet && packet->instructions && !asm_try(as, encode, item)) {
            packet->instructions = NULL;
            packet->is_broken = as->has_gaps = true;
        }
    }
}

static void encode_packets(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        encode_segment(as, segment);
}

static bool may_leave_after(const asm_segment *segment, size_t index)
{
    const asm_packet *packet = segment->items[index].packet;
    if (packet->has_ecu && !packet->has_delay_slots)
        return true;
    for (int slots = 0; index-- > 0;)
        if (segment->items[index].kind == ITEM_PACKET && ++slots == ISA_DELAY_SLOTS)
            return segment->items[index].packet->has_delay_slots;
    return false;
}

/* A carry is unread if the code that follows sets it again before it reads it, and before it can branch. */
static void find_unread_carries(asm_segment *segment)
{
    bool is_needed = true;
    for (size_t i = segment->item_count; i-- > 0;) {
        if (segment->items[i].kind != ITEM_PACKET)
            continue;
        asm_packet *packet = segment->items[i].packet;
        is_needed = is_needed || may_leave_after(segment, i);
        for (int j = 0; packet->instructions && j < packet->instruction_count; j++)
            packet->instructions[j].may_change_carry = !is_needed;
        is_needed = packet->reads_carry || (is_needed && !packet->writes_carry);
    }
}

static void start_long(assembler *as)
{
    as->stage = STAGE_LONGEST;
    asm_place_segments(as);
    encode_packets(as);
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        find_unread_carries(segment);
}

static void settle(assembler *as, size_t item_count)
{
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

/* llama pads code before it links it. Jumps that linking makes long do not take those pads away. */
static void keep_padding(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        for (asm_item *item = segment->items; item < segment->items + segment->item_count; item++)
            if (item->kind == ITEM_PACKET && !item->packet->is_cached)
                item->packet->least_padding = item->packet->padding;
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
    as->awaits_linking = true;
    start_long(as);
    settle(as, item_count);
    as->awaits_linking = false;
    if (as->has_assumed_near) {
        keep_padding(as);
        settle(as, item_count);
    }

    /* Once more, to report what is still wrong. */
    as->stage = STAGE_SETTLED;
    asm_place_segments(as);
    encode_packets(as);
}
