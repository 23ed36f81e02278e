/* Output without a container: the bare bytes, and llama's "m68k" dump, which other sources can include. */
#include "isa/base/bytes.h"
#include "isa/object/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As much as an .align can leave. A wider gap means segments in different memories. */
enum { WIDEST_GAP = 32768, SCALAR_BYTES = 4, DUMP_HEADER_BYTES = 8 };

/* The section with contents that loads next after `before`, or first of all. */
static const image_section *next_stored(const program_image *image, const image_section *before)
{
    const image_section *next = NULL;
    for (const image_section *each = image->sections; each < image->sections + image->section_count; each++)
        if (each->bytes && (!before || each->load_address > before->load_address) &&
            (!next || each->load_address < next->load_address))
            next = each;
    return next;
}

bool image_write_raw(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error)
{
    const image_section *first = image->section_count ? next_stored(image, NULL) : NULL;
    *size = 0;
    for (const image_section *section = first; section; section = next_stored(image, section)) {
        size_t offset = section->load_address - first->load_address;
        if (offset - *size > WIDEST_GAP)
            return fail_with(error, "raw output cannot span the gap before the segment '%s' at %08x; use --format elf",
                             section->name, section->load_address);
        *size = offset + section->size;
    }
    *bytes = calloc(*size + 1, 1);
    if (!*bytes)
        return fail_with(error, "out of memory");
    for (const image_section *section = first; section; section = next_stored(image, section))
        memcpy(*bytes + (section->load_address - first->load_address), section->bytes, section->size);
    return true;
}

static void dump_section(const image_section *section, FILE *stream)
{
    uint32_t scalars = (section->size + SCALAR_BYTES - 1) / SCALAR_BYTES;
    fprintf(stream, " .dc.l 0x%08x\n .dc.l 0x%08x\n", section->load_address,
            DUMP_HEADER_BYTES + scalars * SCALAR_BYTES);
    for (uint32_t at = 0; at < section->size; at += SCALAR_BYTES) {
        uint8_t scalar[SCALAR_BYTES] = {0};
        if (section->bytes)
            memcpy(scalar, section->bytes + at, section->size - at < SCALAR_BYTES ? section->size - at : SCALAR_BYTES);
        fprintf(stream, " .dc.l 0x%08x\n", isa_get32(scalar));
    }
}

bool image_write_dump(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error)
{
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    if (!stream)
        return fail_with(error, "out of memory");
    fprintf(stream, "// entry point: %08x\n", image->entry);
    for (size_t i = 0; i < image->section_count; i++)
        dump_section(&image->sections[i], stream);
    bool has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed) {
        free(text);
        return fail_with(error, "out of memory");
    }
    *bytes = (uint8_t *)text;
    return true;
}
