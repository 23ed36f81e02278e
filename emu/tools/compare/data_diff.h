/*
 * Whether two builds of a program left the same data. Their variables may lie at other addresses, so each byte that
 * either changed is looked for in the other by its label, and a pointer is the same if it leads to the same place.
 */
#ifndef EMU_TOOLS_COMPARE_DATA_DIFF_H
#define EMU_TOOLS_COMPARE_DATA_DIFF_H

#include "emu/tools/compare/data_memory.h"

/* The arrays are those of data_memory.h. */
typedef struct {
    const program_image *image;
    const uint8_t *at_start, *at_end;
    const uint8_t *scratch; /* marks what is not compared */
} left_data;

typedef enum { DATA_SAME, DATA_DIFFERS, DATA_LACKED_MEMORY } data_verdict;

/* Variables that only `after` has are its own affair. `text` gets the first difference. */
data_verdict data_diff(const left_data *before, const left_data *after, aries_error *text);

#endif
