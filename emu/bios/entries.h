/* What the host does for each trap of the firmware. */
#ifndef EMU_BIOS_ENTRIES_H
#define EMU_BIOS_ENTRIES_H

#include "emu/bios/file_service.h"
#include "emu/bios/video_service.h"
#include "emu/mpe/examination.h"

/* At most one of the three services is set. */
typedef struct {
    const char *name;
    bios_service *service;
    uint32_t (*video)(bios_call *call, bios_video *video);
    uint32_t (*file)(bios_call *call, bios_files *files, file_host *root);
    bool changes_display; /* so that _VidSync(0) has to wait */
    service_kind kind;    /* a loop that only asks questions can be waiting */
} bios_entry;

/* Returns NULL for a number that the firmware never uses. */
const bios_entry *bios_entry_of(uint32_t trap);

#endif
