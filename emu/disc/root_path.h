/* From a guest's path to a file of the host that lies under the root. Failures are the host's errno values. */
#ifndef EMU_DISC_ROOT_PATH_H
#define EMU_DISC_ROOT_PATH_H

#include "emu/disc/disc.h"

#include <limits.h>
#include <sys/stat.h>

enum { FILE_PATH_BYTES = 256 };

/* How normalised paths start that lead to the disc's root, and into the program's NUON.CD. */
#define FILE_PATH_TOP "/udf"
#define FILE_PATH_ROM "/rom"

typedef struct {
    char entry[PATH_MAX];  /* the name in its folder, which may be a symbolic link */
    char target[PATH_MAX]; /* what that leads to */
    bool exists;           /* if not, `entry` and `target` say where it would be created */
    struct stat status;    /* of a regular file or a folder */
    bool is_writable;

    /* For what is in a container, which has no paths of the host. */
    nuon_disc *disc;
    disc_area area;
    char inside[FILE_PATH_BYTES]; /* its path in the area */
    const volume_entry *member;   /* NULL for a folder */
} file_place;

/*
 * Removes every `.` and `..`. A path in the NUON folder becomes relative, so that folder is the empty string. Any other
 * starts with one of the two above. Returns 0 on success.
 */
int file_path_normalise(const char *path, char normal[FILE_PATH_BYTES]);

/* Looks for a relative path without `..` in any letter case. Returns 0 if at least its folder exists. */
int file_path_find(const char *root, const char *relative, file_place *place);

#endif
