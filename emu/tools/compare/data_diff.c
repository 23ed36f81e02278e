#include "emu/tools/compare/data_diff.h"

#include "emu/tools/common/code_map.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, BLOCK_BYTES = 1024, LEAST_ROOM_LEFT = 1 << 16 };

typedef struct {
    const left_data *data;
    label_index labels;
} data_side;

/* Where the other build has what one has at an address. What lies outside the sections may be in either place. */
typedef struct {
    uint32_t likely, or_else;
    bool is_new; /* the other has no such label */
    code_place place;
} twin_place;

static const image_section *section_named(const program_image *image, const char *name)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (strcmp(section->name, name) == 0)
            return section;
    return NULL;
}

static uint32_t end_of(const image_section *section)
{
    return section->run_address + section->size;
}

/* A heap begins where the program ends, and so moves with its size. */
static uint32_t heap_shift(const program_image *from, const program_image *to, uint32_t address)
{
    const image_section *last = NULL;
    for (const image_section *section = from->sections; section < from->sections + from->section_count; section++)
        if (end_of(section) <= address && address - end_of(section) < SYSTEM_RAM_BYTES &&
            (!last || end_of(section) >= end_of(last)))
            last = section;
    const image_section *twin = last ? section_named(to, last->name) : NULL;
    return twin ? end_of(twin) - end_of(last) : 0;
}

static const image_symbol *only_label_named(const label_index *labels, const char *name)
{
    const image_symbol *found = labels_named(labels, name);
    return found && labels_is_unique(labels, found) ? found : NULL;
}

static twin_place twin_of(data_side *from, const data_side *to, uint32_t system_address)
{
    const program_image *image = from->data->image;
    bool is_local = memory_owner_index(system_address) < ARIES_CORES;
    uint32_t address = is_local ? dma_system_address(0, system_address) : system_address;
    const image_section *section = image_section_at(image, address);
    if (!section)
        return (twin_place){system_address, system_address + heap_shift(image, to->data->image, address), false, {0}};
    from->labels.section = (size_t)(section - image->sections);
    const image_symbol *label = labels_before(&from->labels, address);
    bool is_named = label && labels_is_unique(&from->labels, label);
    const image_symbol *twin_label = is_named ? only_label_named(&to->labels, label->name) : NULL;
    const image_section *twin_section = section_named(to->data->image, section->name);
    uint32_t shift = twin_label     ? twin_label->value - label->value
                     : twin_section ? twin_section->run_address - section->run_address
                                    : 0;
    return (twin_place){system_address + shift, system_address + shift, is_named && !twin_label,
                        (code_place){section, label, address, false}};
}

static uint32_t word_at(const data_side *side, uint32_t address)
{
    uint32_t offset = data_memory_offset(address, WORD_BYTES);
    return offset < DATA_MEMORY_BYTES ? bytes_get32(side->data->at_end + offset) : 0;
}

/* The C library's malloc records how much RAM is free above the program, which is less if the program is larger. */
static bool is_room_left(const data_side *from, const data_side *to, uint32_t word, uint32_t twin_word)
{
    return section_named(from->data->image, "heap") && word > LEAST_ROOM_LEFT && word < SYSTEM_RAM_BYTES &&
           word - twin_word == heap_shift(from->data->image, to->data->image, PROGRAM_RAM_END);
}

static bool is_same_byte(data_side *from, const data_side *to, uint32_t offset, uint32_t twin_address)
{
    uint32_t twin_offset = data_memory_offset(twin_address, 1);
    if (twin_offset == DATA_MEMORY_BYTES)
        return false;
    if (from->data->at_end[offset] == to->data->at_end[twin_offset])
        return true;
    uint32_t within = offset % WORD_BYTES;
    uint32_t word = bytes_get32(from->data->at_end + offset - within);
    uint32_t twin_word = word_at(to, twin_address - within);
    twin_place target = twin_of(from, to, word);
    return (!target.is_new && (twin_word == target.likely || twin_word == target.or_else)) ||
           is_room_left(from, to, word, twin_word);
}

static void describe(const data_side *from, const data_side *to, bool from_before, uint32_t offset, twin_place twin,
                     aries_error *text)
{
    uint32_t within = offset % WORD_BYTES;
    uint32_t address = data_memory_address(offset) - within;
    uint32_t words[] = {word_at(from, address), word_at(to, twin.likely - within)};
    uint32_t mpe = memory_owner_index(address);
    code_place place = twin.place;
    place.address -= place.label && place.address - place.label->value < within ? 0 : within;
    aries_error owner = {""};
    if (mpe < ARIES_CORES)
        fail_with(&owner, " of MPE %u", mpe);
    fail_with(text, "the word at %s%s is $%08x, not $%08x",
              code_place_name(place, mpe < ARIES_CORES ? dma_system_address(0, address) : address).text, owner.message,
              words[from_before], words[!from_before]);
}

static bool find_difference(data_side *from, const data_side *to, bool from_before, aries_error *text)
{
    const left_data *data = from->data;
    for (uint32_t block = 0; block < DATA_MEMORY_BYTES; block += BLOCK_BYTES) {
        if (memcmp(data->at_start + block, data->at_end + block, BLOCK_BYTES) == 0)
            continue;
        for (uint32_t offset = block; offset < block + BLOCK_BYTES; offset++) {
            if (data->at_start[offset] == data->at_end[offset] || data->scratch[offset])
                continue;
            twin_place twin = twin_of(from, to, data_memory_address(offset));
            if ((twin.is_new && !from_before) || is_same_byte(from, to, offset, twin.likely) ||
                is_same_byte(from, to, offset, twin.or_else))
                continue;
            describe(from, to, from_before, offset, twin, text);
            return true;
        }
    }
    return false;
}

data_verdict data_diff(const left_data *before, const left_data *after, aries_error *text)
{
    data_side old = {.data = before};
    data_side new = {.data = after};
    data_verdict verdict = DATA_LACKED_MEMORY;
    if (labels_open(&old.labels, before->image) && labels_open(&new.labels, after->image))
        verdict = find_difference(&old, &new, true, text) || find_difference(&new, &old, false, text) ? DATA_DIFFERS
                                                                                                      : DATA_SAME;
    labels_close(&old.labels);
    labels_close(&new.labels);
    return verdict;
}
