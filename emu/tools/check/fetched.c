/*
 * Follows the pixels that DMA reads into local RAM. Renderers read ahead, and in whole blocks, so what is wrong with a
 * read is only a suspicion until a core loads the pixel concerned, or DMA sends it on. If nothing that a piece of code
 * reads is ever used, there is no telling which pixels matter, and all of them count.
 */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"

enum { BACKWARD_ALONG = 1 << 0, VERTICAL = 1 << 8, BACKWARD_ACROSS = 1 << 9 }; /* Architecture manual, p. 152 */

typedef struct {
    run_checker *checker;
    const watched_transfer *transfer;
    shadow_use use;
    pixel_format format;
    uint32_t local;         /* the system address of the next item */
    shadow_use last_write;  /* of the pixel before */
    finding *of_last_write; /* or NULL */
} pixel_fetch;

/* Sets their count, which is 0 outside data RAM. */
static fetched_pixel *fetched_at(run_checker *checker, uint32_t address, uint32_t size, uint32_t *count)
{
    unsigned owner = memory_owner_index(address);
    uint32_t at = dma_system_address(0, address) - MPE_DTRAM;
    *count = 0;
    if (owner >= ARIES_CORES || at >= MPE_MOST_RAM)
        return NULL;
    *count = ((uint32_t)dma_earlier(size, MPE_MOST_RAM - at) + SHADOW_UNIT - 1) / SHADOW_UNIT;
    return &checker->cores[owner].fetched[at / SHADOW_UNIT];
}

static finding *hold_until_used(pixel_fetch *fetch, finding *suspected)
{
    if (suspected)
        suspected->is_cleared = shadow_was_used(&fetch->checker->shadow, fetch->use);
    return suspected;
}

static finding *look_at_pixel(pixel_fetch *fetch, uint32_t address)
{
    run_checker *checker = fetch->checker;
    uint32_t count = 0;
    shadow_cell *cell = shadow_cells(&checker->shadow, address, SHADOW_UNIT, &count);
    if (!shadow_is_same(cell->write, fetch->last_write)) {
        fetch->last_write = cell->write;
        fetch->of_last_write = hold_until_used(
            fetch, checker_suspect_read(checker, fetch->use, fetch->transfer->base, cell->write, address));
    }
    if (!*shadow_was_used(&checker->shadow, fetch->use))
        cell->read = fetch->use;
    return fetch->of_last_write;
}

static void fetch_area(void *context, pixel_area area)
{
    pixel_fetch *fetch = context;
    const pixel_format *format = &fetch->format;
    uint32_t flags = fetch->transfer->flags;
    uint32_t width = footprint_format(flags).width >> format->pixel_order;
    uint32_t columns = area.columns >> format->pixel_order;
    uint32_t length = flags & VERTICAL ? area.rows : columns;
    uint32_t strips = flags & VERTICAL ? columns : area.rows;
    uint32_t colour = fetch->transfer->base + (format->colour ? format->colour_at : format->z_at);
    finding *past_width = hold_until_used(fetch, checker_suspect_width(fetch->checker, fetch->transfer, area));
    for (uint32_t item = 0; item < length * strips; item++, fetch->local += 1U << format->size_order) {
        uint32_t along = flags & BACKWARD_ALONG ? length - 1 - item % length : item % length;
        uint32_t across = flags & BACKWARD_ACROSS ? strips - 1 - item / length : item / length;
        uint32_t x = (area.x >> format->pixel_order) + (flags & VERTICAL ? across : along);
        uint32_t y = area.y + (flags & VERTICAL ? along : across);
        uint32_t address = SDRAM_BASE + (colour + (y * width + x) * format->cell) % SDRAM_BYTES;
        fetched_pixel pixel = {fetch->use, x < width ? look_at_pixel(fetch, address) : past_width,
                               x < width ? address : 0};
        uint32_t count = 0;
        fetched_pixel *slots = fetched_at(fetch->checker, fetch->local, 1U << format->size_order, &count);
        for (uint32_t i = 0; i < count; i++)
            slots[i] = pixel;
    }
}

void checker_fetch_pixels(run_checker *checker, const watched_transfer *transfer, shadow_use use)
{
    pixel_fetch fetch = {checker, transfer, use, pixel_format_of(transfer->flags), .local = transfer->target.start};
    if (use.origin)
        footprint_visit_areas(checker_chip(checker), transfer, fetch_area, &fetch);
}

void checker_use_fetched(run_checker *checker, uint32_t address, uint32_t size)
{
    uint32_t count = 0;
    fetched_pixel *pixels = fetched_at(checker, address, size, &count);
    for (uint32_t i = 0; i < count; i++) {
        fetched_pixel *pixel = &pixels[i];
        if (!pixel->use.origin)
            continue;
        *shadow_was_used(&checker->shadow, pixel->use) = true;
        uint32_t cells = 0;
        if (pixel->address)
            shadow_cells(&checker->shadow, pixel->address, SHADOW_UNIT, &cells)->read = pixel->use;
        if (pixel->suspected && pixel->suspected->last_serial != pixel->use.serial) {
            pixel->suspected->last_serial = pixel->use.serial;
            pixel->suspected->count++;
        }
        pixel->use.origin = 0;
    }
}

void checker_forget_fetched(run_checker *checker, uint32_t address, uint32_t size)
{
    uint32_t count = 0;
    fetched_pixel *pixels = fetched_at(checker, address, size, &count);
    for (uint32_t i = 0; i < count; i++)
        pixels[i].use.origin = 0;
}
