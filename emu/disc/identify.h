/* Telling what a file is by its contents. */
#ifndef EMU_DISC_IDENTIFY_H
#define EMU_DISC_IDENTIFY_H

#include "emu/disc/source.h"

enum {
    DISC_SECTOR_BYTES = 2048,
    DISC_FIRST_DESCRIPTOR = 16,
    DISC_MOST_DESCRIPTORS = 32,
    DISC_DESCRIPTOR_HEAD_BYTES = 6
};

#define IDENTIFY_NO_FILE_SYSTEM \
    "has no ISO 9660 or UDF file system: it is truncated, damaged, or of another kind of disc"

typedef enum {
    KIND_OTHER,
    KIND_PROGRAM,
    KIND_CUE_SHEET,
    KIND_FOLDER, /* this and those after it are containers */
    KIND_ROM,    /* the files in a NUON.CD, which as a whole is a program */
    KIND_ZIP,
    KIND_7Z,
    KIND_RAW_CD, /* this and those after it are disc images */
    KIND_ISO,
    KIND_UDF,
    KIND_BRIDGE, /* both ISO 9660 and UDF */
} file_kind;

static inline bool identify_is_container(file_kind kind)
{
    return kind >= KIND_FOLDER;
}

static inline bool identify_is_archive(file_kind kind)
{
    return kind == KIND_ZIP || kind == KIND_7Z;
}

static inline bool identify_is_image(file_kind kind)
{
    return kind >= KIND_RAW_CD;
}

/* Fails if the start of the file cannot be read. */
bool identify_source(byte_source *source, file_kind *kind, aries_error *error);

/* The same for a disc image's file system alone. It does not read the first 16 sectors, which need not be data. */
bool identify_image(byte_source *source, file_kind *kind, aries_error *error);

/* Of a container, such as "ZIP archive". */
const char *identify_name(file_kind kind);

/* For a file that is no container. Fails, naming its format, if it is one that people meet and Aries does not read. */
bool identify_refuse_foreign(byte_source *source, aries_error *error);

/* Whether the head of a volume descriptor has that name, such as "CD001". */
bool identify_is_descriptor(const uint8_t head[DISC_DESCRIPTOR_HEAD_BYTES], const char *name);

/* For a disc image. Each fails, saying that it is truncated, if it is too short. */
bool identify_require_sectors(const byte_source *source, uint64_t count, aries_error *error);
bool identify_read_sector(byte_source *source, uint64_t sector, uint8_t bytes[DISC_SECTOR_BYTES], aries_error *error);

/* Each fails if the file is shorter than it says itself. */
bool identify_check_udf_length(byte_source *source, aries_error *error);
bool identify_check_7z_length(byte_source *source, aries_error *error);

#endif
