/*
 * Gives every segment and item an address, for the sizes that packets have now.
 *
 * Segments without an origin go one after another from the link base, as in llama. But llama's own base is on top of
 * the BIOS, so unless that is asked for, they follow the code instead, in the kind of memory that it is in.
 */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <string.h>
#include <xxhash.h>

enum { SEGMENT_ALIGNMENT = 16, SDRAM_BASE = 0x40000000 };

static const uint32_t ABOVE_THE_BIOS = 0x80010000;

/* Where the next segment without an origin goes, in each kind of memory. */
typedef struct {
    uint32_t first, iram, dtram, external;
    bool code_is_local;
    uint64_t total_size;
    uint64_t checksum;
} placer;

bool asm_has_given_origin(const assembler *as)
{
    return as->source->origin || as->source->has_origin;
}

bool asm_uses_link_base(const assembler *as)
{
    return as->has_link_base || as->source->options.links_as_llama;
}

static uint64_t align_up(uint64_t address, uint32_t alignment)
{
    return (address + alignment - 1) & ~(uint64_t)(alignment - 1);
}

static uint32_t evaluate_now(assembler *as, const asm_expression *expression)
{
    as->stamp++;
    as->moving_place = expression->node ? as->place : as->moving_place;
    return asm_integer(as, asm_evaluate(as, expression));
}

static uint32_t size_of_space(assembler *as, const asm_item *item)
{
    uint32_t count = evaluate_now(as, item->count);
    if ((uint64_t)count * item->unit <= ASM_MAX_PROGRAM_BYTES)
        return count * item->unit;
    return asm_fail_if_settled(as, "cannot reserve %d units: the limit is %d MB", (int32_t)count,
                               ASM_MAX_PROGRAM_BYTES >> 20);
}

static size_t packets_in_a_row(const asm_segment *segment, size_t first)
{
    size_t end = first;
    while (end < segment->item_count && segment->items[end].kind == ITEM_PACKET)
        end++;
    return end - first;
}

static void place_items(assembler *as, asm_segment *segment, placer *state)
{
    uint64_t end = segment->address;
    for (size_t i = 0; i < segment->item_count; i++) {
        asm_item *item = &segment->items[i];
        as->place = item->place;
        uint64_t start = align_up(end, item->alignment);
        item->address = (uint32_t)start;
        if (item->kind == ITEM_PACKET) {
            size_t count = packets_in_a_row(segment, i);
            asm_pad_packets(as, item, count, item->address);
            i += count - 1;
        } else {
            item->gap = (uint32_t)(start - end);
            item->size = item->kind == ITEM_SPACE ? size_of_space(as, item) : item->size;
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

/* Returns false if the segment goes wherever there is room in external memory. */
static bool find_own_origin(assembler *as, const asm_segment *segment, const placer *state, uint32_t *origin)
{
    bool follows_code = !asm_uses_link_base(as);
    if (segment->has_origin)
        *origin = evaluate_now(as, &segment->origin);
    else if (segment->base)
        *origin = 0;
    else if (segment == as->first_segment && (follows_code || !segment->is_named || asm_has_given_origin(as)))
        *origin = state->first;
    else if (strcmp(segment->name, "irom") == 0)
        *origin = ISA_IROM_BASE;
    else if (strcmp(segment->name, "dtrom") == 0)
        *origin = ISA_DTROM_BASE;
    else if (strcmp(segment->name, "sdram") == 0)
        *origin = SDRAM_BASE;
    else if (strcmp(segment->name, "iram") == 0)
        *origin = follows_code ? next_free(state->iram) : ISA_IRAM_BASE;
    else if (strcmp(segment->name, "dtram") == 0)
        *origin = follows_code ? next_free(state->dtram) : ISA_DTRAM_BASE;
    else if (follows_code && state->code_is_local)
        *origin = next_free(segment->has_code ? state->iram : state->dtram);
    else
        return false;
    return true;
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

static void store_externally(assembler *as, asm_segment *segment, placer *state)
{
    if (segment->load_address + (uint64_t)segment->size > UINT64_C(1) << 32)
        asm_fail_if_settled(as, "the segment '%s' runs past the end of the address space", segment->name);
    state->external = segment->size ? segment->load_address + segment->size : state->external;
}

static void place_segment(assembler *as, asm_segment *segment, placer *state)
{
    bool is_linked = asm_uses_link_base(as);
    uint32_t room = next_free((uint32_t)align_up(state->external, is_linked ? segment->alignment : 1));
    as->place = segment->place;
    bool has_own_origin = find_own_origin(as, segment, state, &segment->address);
    segment->address = has_own_origin ? segment->address : room;
    segment->is_at_link_base =
        is_linked && !asm_makes_object(as) && !segment->has_given_store && (segment->is_overlay || !has_own_origin);
    if ((is_linked || !segment->is_overlay) && !segment->has_given_store)
        segment->load_address = segment->is_at_link_base ? room : segment->address;
    place_items(as, segment, state);
    if (segment->is_at_link_base)
        store_externally(as, segment, state);
    else if (!is_linked && !segment->is_overlay)
        note_memory_used(state, segment);
}

static void add_number(placer *state, uint32_t number)
{
    state->checksum = XXH3_64bits_withSeed(&number, sizeof number, state->checksum);
}

static void add_to_checksum(placer *state, const asm_segment *segment)
{
    add_number(state, segment->load_address);
    add_number(state, segment->size);
    for (size_t i = 0; i < segment->item_count; i++)
        add_number(state, segment->items[i].address);
}

/* Code in a text segment that is padded for the cache is meant for external memory. */
static uint32_t first_origin(const assembler *as)
{
    if (asm_has_given_origin(as))
        return as->source->origin;
    const asm_segment *first = as->first_segment;
    return first->is_cached && first->is_named && !first->has_origin && strcmp(first->name, "text") == 0
               ? ABOVE_THE_BIOS
               : ISA_IRAM_BASE;
}

uint64_t asm_place_segments(assembler *as)
{
    uint32_t first = first_origin(as);
    bool starts_local = isa_in_space(first, ISA_IRAM_BASE);
    placer state = {
        .first = first,
        .iram = starts_local ? first : ISA_IRAM_BASE,
        .dtram = ISA_DTRAM_BASE,
        .external = asm_uses_link_base(as) ? as->link_base
                    : starts_local         ? SDRAM_BASE
                                           : first,
        .code_is_local = starts_local,
    };
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        place_segment(as, segment, &state);
    for (asm_segment *segment = as->segments; segment; segment = segment->next) {
        if (segment->is_overlay && !segment->has_given_store && !asm_uses_link_base(as)) {
            segment->load_address = next_free(state.external);
            store_externally(as, segment, &state);
        }
        add_to_checksum(&state, segment);
    }
    as->place = as->link_base_place;
    if (as->most_linked_bytes && state.external - as->link_base > as->most_linked_bytes)
        asm_fail_if_settled(as, "the segments at the link base take %u bytes, and the limit is %u",
                            state.external - as->link_base, as->most_linked_bytes);
    as->stamp++;
    return state.checksum;
}
