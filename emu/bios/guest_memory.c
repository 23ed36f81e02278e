#include "emu/bios/guest_memory.h"

#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"

#include <string.h>

enum { SMALLEST_LINE = 16 };

/* Part of one line: where it lies, and its copy in the data cache. Either may be NULL. */
typedef struct {
    uint8_t *memory, *cached;
    uint32_t size;
} piece;

static piece find_piece(aries_chip *chip, unsigned mpe, uint32_t address, size_t wanted)
{
    mpe_core *core = &chip->cores[mpe];
    uint32_t to_line_end = SMALLEST_LINE - address % SMALLEST_LINE;
    piece found = {.size = wanted < to_line_end ? (uint32_t)wanted : to_line_end};
    if (memory_is_local(address)) {
        found.memory = memory_local_ram(core, address, found.size);
        return found;
    }
    found.memory = memory_external(chip, address, found.size);
    cache_lookup line = core->tag_bytes ? cache_find(core, DMA_DCACHE, address) : (cache_lookup){0};
    found.cached = line.hit ? core->dtram + line.at : NULL;
    return found;
}

size_t guest_read(const aries_chip *chip, unsigned mpe, uint32_t address, uint8_t *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        piece found = find_piece((aries_chip *)chip, mpe, address + (uint32_t)done, size - done);
        if (!found.memory)
            break;
        memcpy(bytes + done, found.cached ? found.cached : found.memory, found.size);
        done += found.size;
    }
    return done;
}

size_t guest_write(aries_chip *chip, unsigned mpe, uint32_t address, const uint8_t *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        piece found = find_piece(chip, mpe, address + (uint32_t)done, size - done);
        if (!found.memory)
            break;
        memcpy(found.memory, bytes + done, found.size);
        if (memory_is_local(address) && address + done >= MPE_IRAM)
            chip_note_written(chip, address + (uint32_t)done, found.size);
        if (found.cached)
            memcpy(found.cached, bytes + done, found.size);
        done += found.size;
    }
    return done;
}
