/* The files that a program changed under --writable. */
#ifndef EMU_TOOLS_COMPARE_WRITTEN_FILES_H
#define EMU_TOOLS_COMPARE_WRITTEN_FILES_H

#include "emu/session/rerun.h"

#include <jansson.h>

/*
 * Repeats so many cycles of a run, in a copy of its root. Returns an object with a member for each file that this
 * changed, by its path in the root: a hash of its contents, or null if it is gone. NULL if that cannot be found out.
 */
json_t *written_files_find(const rerun_start *start, timing_end end, uint64_t cycles);

/* The path of a file that the two leave in different ways, or NULL. */
const char *written_files_difference(json_t *one, json_t *other);

#endif
