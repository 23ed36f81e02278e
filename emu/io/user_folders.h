/* Where Aries keeps a user's files, by the XDG Base Directory Specification. */
#ifndef EMU_IO_USER_FOLDERS_H
#define EMU_IO_USER_FOLDERS_H

#include "emu/io/output_file.h"

typedef enum { USER_CONFIG, USER_DATA } user_folder;

/* The path of a file in Aries's own folder there, neither of which need exist. False if the user has no home. */
bool user_folders_find(user_folder folder, const char *name, path_buffer *path);

#endif
