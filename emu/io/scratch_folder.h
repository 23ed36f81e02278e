/* A temporary copy of a folder, for a run whose writes are not to be kept. Failures are printed. */
#ifndef EMU_IO_SCRATCH_FOLDER_H
#define EMU_IO_SCRATCH_FOLDER_H

/* Returns the path of the copy, or NULL. */
char *scratch_folder_copy(const char *folder);

/* Deletes the copy and frees `path`, which may be NULL. */
void scratch_folder_remove(char *path);

#endif
