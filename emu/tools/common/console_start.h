/* Whether a console would start a disc, as far as the disc's layout can tell. Signatures are not verified. */
#ifndef EMU_TOOLS_COMMON_CONSOLE_START_H
#define EMU_TOOLS_COMMON_CONSOLE_START_H

#include "emu/machine/inspect.h"

enum { CONSOLE_MOST_REASONS = 8 };

typedef struct {
    bool applies;                              /* the program is, or should be, the file that starts a disc */
    const char *medium;                        /* "DVD" or "CD", or NULL if its name is that of neither */
    const char *reasons[CONSOLE_MOST_REASONS]; /* why it would not start */
    size_t reason_count;
    const char *left_to_do; /* for what is not an image yet, or NULL */
} console_verdict;

console_verdict console_start_judge(const aries_program *program);

#endif
