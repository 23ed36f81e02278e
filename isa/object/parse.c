/* Recognising a program file, and the checks that both formats need. No number in a file is trusted. */
#include "isa/bytes.h"
#include "isa/object/formats.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool image_require(const image_reader *reader, const char *what, uint64_t offset, uint64_t size)
{
    if (offset <= reader->size && size <= reader->size - offset)
        return true;
    return isa_fail(reader->error,
                    "truncated: %s needs %" PRIu64 " bytes at offset %" PRIu64 ", but the file ends at offset %zu",
                    what, size, offset, reader->size);
}

bool image_read_section(image_reader *reader, const char *name, image_section section, bool has_contents,
                        uint32_t offset)
{
    if (section.size == 0)
        return true;
    uint32_t highest = section.load_address > section.run_address ? section.load_address : section.run_address;
    if (section.size - 1 > UINT32_MAX - highest)
        return isa_fail(reader->error, "section %s, of %u bytes at 0x%08x, runs past the end of the address space",
                        name, section.size, highest);
    if (has_contents) {
        if (!image_require(reader, "a section", offset, section.size))
            return false;
        reader->content_size += section.size;
        if (reader->content_size > reader->size)
            return isa_fail(reader->error, "corrupt: section %s at offset %u overlaps others in the file", name,
                            offset);
    }
    return image_add_section(reader->image, name, section, has_contents ? reader->bytes + offset : NULL) ||
           isa_fail(reader->error, "out of memory");
}

void image_number_section(image_reader *reader, size_t number, size_t known)
{
    if (number <= UINT16_MAX && reader->image->section_count > known)
        reader->section_numbers[number] = (uint16_t)reader->image->section_count;
}

bool image_read_symbol(image_reader *reader, const char *name, image_symbol symbol)
{
    return image_add_symbol(reader->image, name, symbol) || isa_fail(reader->error, "out of memory");
}

/* A file cut short inside its magic number still counts. */
static bool is_coff(const uint8_t *bytes, size_t size)
{
    if (size == 1)
        return bytes[0] == COFF_EXECUTABLE >> 8;
    return isa_get16(bytes) == COFF_EXECUTABLE || isa_get16(bytes) == COFF_OBJECT;
}

static bool is_elf(const uint8_t *bytes, size_t size)
{
    return memcmp(bytes, ELFMAG, size < SELFMAG ? size : SELFMAG) == 0;
}

bool image_has_magic(const uint8_t *bytes, size_t size)
{
    return size > 0 && (is_coff(bytes, size) || is_elf(bytes, size));
}

bool image_parse(const uint8_t *bytes, size_t size, program_image *image, isa_error *error)
{
    *image = (program_image){.target_mpe = IMAGE_NO_TARGET};
    if (size == 0)
        return isa_fail(error, "the file is empty");
    if (!image_has_magic(bytes, size))
        return isa_fail(error, "not a NUON program: there is no COFF or ELF magic number at offset 0");

    image_reader reader = {bytes, size, 0, calloc(UINT16_MAX + 1, sizeof(uint16_t)), image, error};
    if (!reader.section_numbers)
        return isa_fail(error, "out of memory");
    bool ok = is_coff(bytes, size) ? coff_read(&reader) : elf_read(&reader);
    free(reader.section_numbers);
    if (ok && image->section_count == 0)
        ok = isa_fail(error, "the file has no section to load");
    if (!ok)
        image_free(image);
    return ok;
}
