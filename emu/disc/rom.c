/* The small file system that a NUON.CD is. */
#include "emu/disc/volume.h"
#include "isa/object/image.h"

static byte_source *open_entry(disc_volume *volume, const volume_entry *entry, aries_error *error)
{
    return source_of_part(volume->source, entry->offset, entry->size, error);
}

bool volume_list_rom(disc_volume *volume, aries_error *error)
{
    uint8_t directory[IMAGE_ROM_DIRECTORY_BYTES];
    size_t size = source_bytes_at(volume->source, 0, sizeof directory);
    volume->open = open_entry;
    if (!source_read(volume->source, 0, directory, size, error))
        return false;
    image_rom_file files[IMAGE_ROM_MOST_FILES];
    size_t count = image_list_rom(directory, size, files);
    for (const image_rom_file *file = files; file < files + count; file++) {
        if (!source_require(volume->source, "a file in NUON.CD", file->offset, file->size, error) ||
            !volume_add(volume, file->name, false, (volume_entry){.offset = file->offset, .size = file->size}, error))
            return false;
    }
    return true;
}
