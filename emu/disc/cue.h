/* Cue sheets, which name the files of a CD image and say where its tracks lie in them. */
#ifndef EMU_DISC_CUE_H
#define EMU_DISC_CUE_H

#include "emu/disc/source.h"

enum { CUE_MOST_BYTES = 64 << 10 };

/*
 * Opens a file by its path from the sheet's folder, in any letter case. The path has no `..` and no first slash.
 * Returns NULL on failure, and leaves the error alone if there is no such file.
 */
typedef byte_source *cue_opener(void *context, const char *path, aries_error *error);

/* Fails if the source cannot be read. */
bool cue_is_sheet(byte_source *source, bool *is_sheet, aries_error *error);

/*
 * The last data track that has a file system, from the last file that was opened. `name` is the sheet's path. Takes
 * over the sheet. Returns NULL on failure.
 */
byte_source *cue_open_track(byte_source *sheet, const char *name, cue_opener *open, void *context, aries_error *error);

#endif
