/* Recognises a program file, and hands it to the reader of its format. */
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "isa/object/formats.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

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
    return size > 0 && (is_coff(bytes, size) || is_elf(bytes, size) || image_wrapper_of(bytes, size));
}

bool image_is_program(const uint8_t *bytes, size_t size)
{
    if (size < IMAGE_HEAD_BYTES)
        return false;
    if (is_elf(bytes, size))
        return isa_get16(bytes + offsetof(Elf32_Ehdr, e_machine)) == ELF_MACHINE_NUON;
    uint16_t optional_size = isa_get16(bytes + FILE_OPTIONAL_SIZE);
    return image_wrapper_of(bytes, size) || (isa_get16(bytes) == COFF_EXECUTABLE &&
                                             (optional_size == OPTIONAL_TARGET || optional_size == OPTIONAL_BYTES));
}

bool image_parse(const uint8_t *bytes, size_t size, program_image *image, aries_error *error)
{
    *image = (program_image){.target_mpe = IMAGE_NO_TARGET};
    if (size == 0)
        return fail_with(error, "the file is empty");
    if (!image_has_magic(bytes, size))
        return fail_with(
            error, "not a NUON program: it is damaged, or in an unknown format (no known magic number at offset 0)");

    image_reader reader = {.bytes = bytes, .size = size, .image = image, .error = error};
    reader.section_numbers = calloc(UINT16_MAX + 1, sizeof *reader.section_numbers);
    if (!reader.section_numbers)
        return fail_with(error, "out of memory");
    bool ok = image_unwrap(&reader) && (is_coff(reader.bytes, reader.size) ? coff_read : elf_read)(&reader);
    free(reader.section_numbers);
    if (ok && image->section_count == 0)
        ok = fail_with(error, "the file has no section to load");
    if (!ok)
        image_free(image);
    return ok;
}
