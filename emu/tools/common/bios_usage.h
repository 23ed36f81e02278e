/* Which BIOS entries a program's code refers to. */
#ifndef EMU_TOOLS_COMMON_BIOS_USAGE_H
#define EMU_TOOLS_COMMON_BIOS_USAGE_H

#include "emu/machine/inspect.h"

typedef struct {
    bool is_used[BIOS_ENTRIES];
} bios_usage;

bios_usage bios_usage_of(const program_image *image);

#endif
