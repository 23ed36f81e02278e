/* Raw CD images, whose sectors have a header and a checksum around their 2,048 bytes of data (ECMA-130, 14). */
#ifndef EMU_DISC_SECTORS_H
#define EMU_DISC_SECTORS_H

#include "emu/disc/source.h"

#define SECTORS_SYNC "\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0"

/* Tells whether the source is such an image with a file system in it. Fails if it cannot be read. */
bool sectors_are_raw(byte_source *source, bool *are_raw, aries_error *error);

/* The data alone. Reading a damaged sector fails. Takes over `raw`, on failure too. */
byte_source *sectors_data_of(byte_source *raw, aries_error *error);

#endif
