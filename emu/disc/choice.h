/* Picking the program, or the container that holds it, out of a volume's files. */
#ifndef EMU_DISC_CHOICE_H
#define EMU_DISC_CHOICE_H

#include "emu/disc/volume.h"

/*
 * Looks under `prefix`, which is empty or ends in a slash. Returns NULL unless there is just one. The error then lists
 * them as paths that go on from `name`, which is what the user calls the volume.
 */
const volume_entry *choice_make(disc_volume *volume, const char *prefix, const char *name, aries_error *error);

/* Writes the folder that stands for NUON when that file runs. It is empty or ends in a slash. */
void choice_files_folder(const disc_volume *volume, const volume_entry *program, char folder[VOLUME_PATH_BYTES]);

/* How much of that folder's path is the disc's root. */
size_t choice_top_length(const disc_volume *volume, const char *folder);

/* Appends text from a container, with `?` for the characters that would break the line. It is cut at `room`. */
void choice_append(char *text, size_t room, const char *more);

#endif
