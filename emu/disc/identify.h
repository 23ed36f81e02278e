/* Telling what a file is by its contents. */
#ifndef EMU_DISC_IDENTIFY_H
#define EMU_DISC_IDENTIFY_H

#include "emu/disc/source.h"

enum { DISC_SECTOR_BYTES = 2048 };

typedef enum {
    KIND_OTHER,
    KIND_PROGRAM,
    KIND_FOLDER, /* this and those after it are containers */
    KIND_ZIP,
    KIND_ISO,
    KIND_UDF,
    KIND_BRIDGE, /* both ISO 9660 and UDF */
} file_kind;

static inline bool identify_is_container(file_kind kind)
{
    return kind >= KIND_FOLDER;
}

/* Fails if the start of the file cannot be read. */
bool identify_source(byte_source *source, file_kind *kind, isa_error *error);

/* Of a container, such as "ZIP archive". */
const char *identify_name(file_kind kind);

/* For a file that is no container. Fails, naming its format, if it is one that people meet and Aries does not read. */
bool identify_refuse_foreign(byte_source *source, isa_error *error);

/* Fails if a disc image is shorter than its own descriptors say. */
bool identify_check_length(byte_source *source, file_kind kind, isa_error *error);

#endif
