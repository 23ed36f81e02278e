/*
 * What the SDK wraps a COFF file in for a console. nuon.run is a header and a signature, then the program. NUON.CD is a
 * small file system that holds a signed loader, nuon.run, and the program that this starts, cd_app.cof.
 */
#include "isa/base/bytes.h"
#include "isa/object/formats.h"

#include <string.h>
#include <strings.h>

enum { SIGNED_PAYLOAD = 0x50, SIGNED_HEADER_BYTES = 0x70 };

enum { ROM_OFFSET = 16, ROM_SIZE = 20, ROM_RECORD_BYTES = 32 };

enum { MOST_WRAPPERS = 4 };

static const char signed_magic[] = "Bles", rom_magic[] = "NUONROM-DISK";

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* Source can begin with the same letters, but not with the zero that follows them here. */
image_wrapper image_wrapper_of(const uint8_t *bytes, size_t size)
{
    if (starts_with(bytes, size, signed_magic) && (size == strlen(signed_magic) || !bytes[strlen(signed_magic)]))
        return IMAGE_NUON_RUN;
    bool is_cut_short = size >= strlen("NUON") && size < strlen(rom_magic) && memcmp(bytes, rom_magic, size) == 0;
    return is_cut_short || starts_with(bytes, size, rom_magic) ? IMAGE_NUON_CD : IMAGE_UNWRAPPED;
}

bool image_is_signed(const uint8_t *bytes, size_t size)
{
    return image_wrapper_of(bytes, size) == IMAGE_NUON_RUN;
}

static bool narrow(image_reader *reader, const char *what, uint32_t offset, uint64_t size)
{
    if (!image_require(reader, what, offset, size))
        return false;
    reader->bytes += offset;
    reader->size = size;
    return true;
}

static bool skip_signature(image_reader *reader)
{
    if (!image_require(reader, "the header of nuon.run", 0, SIGNED_HEADER_BYTES))
        return false;
    uint32_t payload = isa_get32(reader->bytes + SIGNED_PAYLOAD);
    if (payload < SIGNED_HEADER_BYTES)
        return fail_with(reader->error, "corrupt: offset %d of nuon.run puts the program inside the header",
                         SIGNED_PAYLOAD);
    return narrow(reader, "the signed program", payload, payload < reader->size ? reader->size - payload : 1);
}

/* A header, then records until one that has no name, or until the files begin. */
size_t image_list_rom(const uint8_t *bytes, size_t size, image_rom_file files[IMAGE_ROM_MOST_FILES])
{
    size_t count = 0;
    for (size_t at = ROM_RECORD_BYTES; count < IMAGE_ROM_MOST_FILES && at + ROM_RECORD_BYTES <= size && bytes[at];
         at += ROM_RECORD_BYTES) {
        image_rom_file *file = &files[count++];
        *file = (image_rom_file){"", isa_get32(bytes + at + ROM_OFFSET), isa_get32(bytes + at + ROM_SIZE)};
        memcpy(file->name, bytes + at, IMAGE_ROM_NAME_BYTES);
        size = file->size > 0 && file->offset < size ? file->offset : size;
    }
    return count;
}

static const image_rom_file *file_named(const image_rom_file *files, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(files[i].name, name) == 0)
            return &files[i];
    return NULL;
}

static bool find_application(image_reader *reader)
{
    image_rom_file files[IMAGE_ROM_MOST_FILES];
    size_t count = image_list_rom(reader->bytes, reader->size, files);
    const image_rom_file *chosen = file_named(files, count, "cd_app.cof");
    if (!chosen && !image_require(reader, "the directory of NUON.CD", 0, (count + 2) * ROM_RECORD_BYTES))
        return false;
    chosen = chosen ? chosen : file_named(files, count, "nuon.run");
    if (!chosen)
        return fail_with(reader->error, "the directory of NUON.CD, at offset %d, has neither cd_app.cof nor nuon.run",
                         ROM_RECORD_BYTES);
    return narrow(reader, "the program in NUON.CD", chosen->offset, chosen->size);
}

bool image_unwrap(image_reader *reader)
{
    const uint8_t *start = reader->bytes;
    image_wrapper wrapper = reader->image->wrapper = image_wrapper_of(reader->bytes, reader->size);
    for (int depth = 0; wrapper != IMAGE_UNWRAPPED; depth++) {
        if (depth == MOST_WRAPPERS)
            return fail_with(reader->error, "nested too deeply: the limit is %d wrappers", MOST_WRAPPERS);
        if (wrapper == IMAGE_NUON_CD && !reader->image->rom_size) {
            reader->image->rom_offset = (size_t)(reader->bytes - start);
            reader->image->rom_size = reader->size;
        }
        if (!(wrapper == IMAGE_NUON_CD ? find_application : skip_signature)(reader))
            return false;
        wrapper = image_wrapper_of(reader->bytes, reader->size);
    }
    return image_has_magic(reader->bytes, reader->size) ||
           fail_with(reader->error, "the program at offset %td is damaged, or in an unknown format",
                     reader->bytes - start);
}
