/* The checks and limits that the readers of both formats go through. No number in a file is trusted. */
#include "isa/object/deflate.h"
#include "isa/object/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool image_require(const image_reader *reader, const char *what, uint64_t offset, uint64_t size)
{
    if (offset <= reader->size && size <= reader->size - offset)
        return true;
    return fail_with(reader->error,
                     "truncated: %s needs %" PRIu64 " bytes at offset %" PRIu64 ", but the file ends at offset %zu",
                     what, size, offset, reader->size);
}

bool image_allow_sections(const image_reader *reader, size_t count)
{
    return count <= IMAGE_MOST_SECTIONS ||
           fail_with(reader->error, "too many sections: the limit is %d", IMAGE_MOST_SECTIONS);
}

static bool add_section(image_reader *reader, const char *name, image_section section, const uint8_t *contents)
{
    uint32_t highest = section.load_address > section.run_address ? section.load_address : section.run_address;
    if (section.size == 0)
        return true;
    if (section.size - 1 > UINT32_MAX - highest)
        return fail_with(reader->error, "section %s, of %u bytes at 0x%08x, runs past the end of the address space",
                         name, section.size, highest);
    reader->unpacked_size += contents ? section.size : 0;
    if (reader->unpacked_size > IMAGE_MOST_BYTES)
        return fail_with(reader->error, "too large at section %s: the limit on the contents of sections is %d MB", name,
                         IMAGE_MOST_BYTES >> 20);
    return image_add_section(reader->image, name, section, contents) || fail_with(reader->error, "out of memory");
}

/* The file does not give the unpacked size. One byte more than the limit is enough to be refused. */
static bool add_deflated_section(image_reader *reader, const char *name, image_section section, uint32_t offset)
{
    uint32_t room = (uint32_t)(IMAGE_MOST_BYTES + 1 - reader->unpacked_size);
    uint8_t *unpacked = malloc(room);
    z_stream stream = {
        .next_in = reader->bytes + offset, .avail_in = section.size, .next_out = unpacked, .avail_out = room};
    if (!unpacked || inflateInit2(&stream, DEFLATE_RAW) != Z_OK) {
        free(unpacked);
        return fail_with(reader->error, "out of memory");
    }
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    section.size = room - stream.avail_out;
    bool ok = is_whole || section.size == room
                  ? add_section(reader, name, section, unpacked)
                  : fail_with(reader->error, "corrupt: section %s at offset %u cannot be unpacked", name, offset);
    free(unpacked);
    return ok;
}

bool image_read_section(image_reader *reader, const char *name, image_section section, image_contents contents,
                        uint32_t offset)
{
    if (section.size == 0 || contents == CONTENTS_NONE)
        return add_section(reader, name, section, NULL);
    if (!image_require(reader, "a section", offset, section.size))
        return false;
    reader->content_size += section.size;
    if (reader->content_size > reader->size)
        return fail_with(reader->error, "corrupt: section %s at offset %u overlaps others in the file", name, offset);
    return contents == CONTENTS_DEFLATED ? add_deflated_section(reader, name, section, offset)
                                         : add_section(reader, name, section, reader->bytes + offset);
}

void image_number_section(image_reader *reader, size_t number, size_t known)
{
    if (number <= UINT16_MAX && reader->image->section_count > known)
        reader->section_numbers[number] = (uint16_t)reader->image->section_count;
}

bool image_read_symbol(image_reader *reader, const char *name, image_symbol symbol)
{
    reader->names_size += strnlen(name, IMAGE_LONGEST_NAME);
    if (reader->image->symbol_count == IMAGE_MOST_SYMBOLS || reader->names_size > IMAGE_MOST_BYTES)
        return fail_with(reader->error, "too many symbols: the limit is %d, with %d MB of names", IMAGE_MOST_SYMBOLS,
                         IMAGE_MOST_BYTES >> 20);
    return image_add_symbol(reader->image, name, symbol) || fail_with(reader->error, "out of memory");
}
