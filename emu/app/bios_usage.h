/* Which BIOS entries a program's code refers to. */
#ifndef EMU_APP_BIOS_USAGE_H
#define EMU_APP_BIOS_USAGE_H

#include "emu/observe.h"

typedef struct {
    bool is_used[OBSERVE_BIOS_ENTRIES];
} bios_usage;

bios_usage bios_usage_of(const program_image *image);

#endif
