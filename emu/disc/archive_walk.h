/* One pass of libarchive through a ZIP or 7z archive. It goes only forwards, and a file at a time. */
#ifndef EMU_DISC_ARCHIVE_WALK_H
#define EMU_DISC_ARCHIVE_WALK_H

#include "emu/disc/volume.h"

#include <archive.h>
#include <archive_entry.h>

enum { ARCHIVE_WALK_BUFFER_BYTES = 4096 };

/* The caller sets the first two, and zeroes the rest. It must not move once it has started. */
typedef struct {
    const disc_volume *volume;
    bool is_listing; /* the first pass, in which the directory's size is limited */

    struct archive *archive; /* NULL unless it has started */
    size_t header_count;
    bool is_disputed; /* the last file's header and the directory disagree */
    bool is_stuck;    /* a failure has left libarchive unable to go on */

    uint64_t position;
    size_t held_bytes; /* read since the last header */
    aries_error cause; /* of a failure to read the source, or empty */
    uint8_t buffer[ARCHIVE_WALK_BUFFER_BYTES];
} archive_walk;

bool archive_walk_start(archive_walk *walk, aries_error *error);

/* Call it after a failure too. The walk may then start again. */
void archive_walk_end(archive_walk *walk);

/* Sets `header` to NULL after the last. */
bool archive_walk_next(archive_walk *walk, struct archive_entry **header, aries_error *error);

/* Reads on in the last header's file. Returns 0 at its end, or -1, as it does for a wrong checksum. */
ssize_t archive_walk_read(archive_walk *walk, uint8_t *bytes, size_t size, aries_error *error);

#endif
