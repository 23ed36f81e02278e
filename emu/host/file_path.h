/* From a guest's path to a file of the host that lies under the root. Failures are the host's errno values. */
#ifndef EMU_HOST_FILE_PATH_H
#define EMU_HOST_FILE_PATH_H

#include "emu/disc/volume.h"

#include <limits.h>
#include <sys/stat.h>

enum { FILE_PATH_BYTES = 256 };

typedef struct {
    char entry[PATH_MAX];       /* the name in its folder, which may be a symbolic link */
    char target[PATH_MAX];      /* what that leads to */
    bool exists;                /* if not, `entry` and `target` say where it would be created */
    struct stat status;         /* of a regular file or a folder */
    const volume_entry *member; /* for a file in a container, which has no paths of the host */
} file_place;

/* Removes the disc's prefix, and every `.` and `..`. The root itself is the empty string. Returns 0 on success. */
int file_path_normalise(const char *path, char relative[FILE_PATH_BYTES]);

/* Looks for a normalised path in any letter case. Returns 0 if at least its folder exists. */
int file_path_find(const char *root, const char *relative, file_place *place);

#endif
