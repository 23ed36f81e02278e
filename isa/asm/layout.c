/* Gives every item an address. Forms depend on addresses and addresses on forms, so both are redone until they rest. */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <string.h>

enum { FREE_PASSES = 4, MAX_PASSES = 1000, SEGMENT_ALIGNMENT = 16, SDRAM_BASE = 0x40000000 };

/* Where the next segment without an origin goes, in each kind of memory. */
typedef struct {
    uint32_t iram, dtram, external;
    bool code_is_local;
    uint64_t total_size;
    uint64_t checksum; /* of every address given, to tell when they rest */
    asm_padding_costs *costs;
} placer;

static uint64_t align_up(uint64_t address, uint32_t alignment)
{
    return (address + alignment - 1) & ~(uint64_t)(alignment - 1);
}

static uint32_t evaluate_now(assembler *as, asm_expression *expression)
{
    as->layout_stamp++;
    return asm_integer(as, asm_evaluate(as, expression));
}

static uint32_t size_of_space(assembler *as, const asm_item *item)
{
    uint32_t count = evaluate_now(as, item->expression);
    if ((uint64_t)count * item->unit <= ASM_MAX_PROGRAM_BYTES)
        return count * item->unit;
    asm_fail_if_settled(as, "cannot reserve %d units: the limit is %d MB", (int32_t)count, ASM_MAX_PROGRAM_BYTES >> 20);
    return 0;
}

static size_t packets_in_a_row(const asm_segment *segment, size_t first)
{
    size_t end = first;
    while (end < segment->item_count && segment->items[end].kind == ITEM_PACKET)
        end++;
    return end - first;
}

/* An .align starts where its gap does, so that a label before it stays there. Any other item starts after its gap. */
static void place_items(assembler *as, asm_segment *segment, placer *state)
{
    uint64_t end = segment->address;
    for (size_t i = 0; i < segment->item_count; i++) {
        asm_item *item = &segment->items[i];
        as->place = item->place;
        uint64_t start = item->kind == ITEM_ALIGN ? end : align_up(end, item->alignment);
        item->address = (uint32_t)start;
        if (item->kind == ITEM_PACKET) {
            size_t count = packets_in_a_row(segment, i);
            asm_pad_packets(item, count, item->address, state->costs);
            i += count - 1;
        } else if (item->kind == ITEM_ALIGN) {
            item->size = (uint32_t)(align_up(start, item->alignment) - start);
        } else {
            item->size = item->kind == ITEM_SPACE ? size_of_space(as, item) : item->unit;
        }
        end = start + (segment->items[i].address - (uint32_t)start) + segment->items[i].size;
        if (end > UINT64_C(1) << 32)
            asm_fail_if_settled(as, "the segment '%s' runs past the end of the address space", segment->name);
        if (state->total_size + (end - segment->address) > ASM_MAX_PROGRAM_BYTES)
            asm_fail_if_settled(as, "the program is larger than %d MB", ASM_MAX_PROGRAM_BYTES >> 20);
    }
    segment->size = (uint32_t)(end - segment->address);
    state->total_size += segment->size;
}

static uint32_t next_free(uint32_t end)
{
    return (uint32_t)align_up(end, SEGMENT_ALIGNMENT);
}

static uint32_t origin_of(assembler *as, const asm_segment *segment, const placer *state)
{
    as->place = segment->place;
    if (segment->origin)
        return evaluate_now(as, segment->origin);
    if (segment == as->segments)
        return as->default_origin;
    if (!strcmp(segment->name, "irom"))
        return ISA_IROM_BASE;
    if (!strcmp(segment->name, "dtrom"))
        return ISA_DTROM_BASE;
    if (!strcmp(segment->name, "sdram"))
        return SDRAM_BASE;
    if (!strcmp(segment->name, "iram"))
        return next_free(state->iram);
    if (!strcmp(segment->name, "dtram"))
        return next_free(state->dtram);
    if (state->code_is_local)
        return next_free(segment->has_code ? state->iram : state->dtram);
    return next_free(state->external);
}

static void note_memory_used(placer *state, const asm_segment *segment)
{
    uint32_t address = segment->load_address;
    if (isa_in_space(address, ISA_DTRAM_BASE)) {
        state->dtram = address + segment->size;
    } else if (isa_in_space(address, ISA_IRAM_BASE)) {
        state->iram = address + segment->size;
        state->code_is_local = true;
    } else {
        state->external = address + segment->size;
        state->code_is_local = state->code_is_local && !segment->has_code;
    }
}

static void add_to_checksum(placer *state, const asm_segment *segment)
{
    const uint64_t fnv_prime = 0x100000001b3;
    state->checksum = (state->checksum ^ ((uint64_t)segment->load_address << 32 | segment->size)) * fnv_prime;
    for (size_t i = 0; i < segment->item_count; i++)
        state->checksum = (state->checksum ^ segment->items[i].address) * fnv_prime;
}

/* Overlays are stored after everything else. */
static uint64_t place_segments(assembler *as, asm_padding_costs *costs)
{
    bool starts_local = isa_in_space(as->default_origin, ISA_IRAM_BASE);
    placer state = {.iram = starts_local ? as->default_origin : ISA_IRAM_BASE,
                    .dtram = ISA_DTRAM_BASE,
                    .external = starts_local ? SDRAM_BASE : as->default_origin,
                    .code_is_local = starts_local,
                    .costs = costs};
    for (asm_segment *segment = as->segments; segment; segment = segment->next) {
        segment->address = origin_of(as, segment, &state);
        place_items(as, segment, &state);
        if (!segment->is_overlay) {
            segment->load_address = segment->address;
            note_memory_used(&state, segment);
        }
    }
    for (asm_segment *segment = as->segments; segment; segment = segment->next) {
        if (segment->is_overlay) {
            segment->load_address = next_free(state.external);
            state.external = segment->load_address + segment->size;
        }
        add_to_checksum(&state, segment);
    }
    as->layout_stamp++;
    return state.checksum;
}

static void encode_packets(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        for (size_t i = 0; i < segment->item_count; i++)
            if (segment->items[i].kind == ITEM_PACKET && !segment->items[i].packet->is_final)
                asm_encode_packet(as, &segment->items[i]);
}

void asm_lay_out(assembler *as)
{
    size_t most_items = 0;
    for (const asm_segment *segment = as->segments; segment; segment = segment->next)
        most_items = segment->item_count > most_items ? segment->item_count : most_items;
    asm_padding_costs *costs = asm_allocate(as, (most_items + 1) * sizeof *costs);

    as->is_settled = false;
    uint64_t layout = place_segments(as, costs);
    for (int pass = 1;; pass++) {
        as->only_grows = pass > FREE_PASSES;
        encode_packets(as);
        uint64_t next = place_segments(as, costs);
        if (next == layout)
            break;
        if (pass == MAX_PASSES)
            asm_fail(as, "addresses do not settle: a size or an origin depends on a label that it moves");
        layout = next;
    }

    /* Once more, to report what is still wrong. */
    as->is_settled = true;
    place_segments(as, costs);
    encode_packets(as);
}
