/* A temporary copy of a folder, for a run whose writes are not to be kept. */
#ifndef EMU_IO_SCRATCH_FOLDER_H
#define EMU_IO_SCRATCH_FOLDER_H

#include "isa/base/error.h"

/* Returns the path of the copy, or NULL. */
char *scratch_folder_copy(const char *folder, aries_error *error);

/* Deletes the copy and frees `path`, which may be NULL. */
void scratch_folder_remove(char *path);

#endif
