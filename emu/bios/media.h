/*
 * The media calls (BIOS manual, pp. 53-58): blocks of a disc's file or of flash, moved in the background. The BIOS's
 * timer interrupt collects what has arrived, and makes the callbacks.
 */
#ifndef EMU_BIOS_MEDIA_H
#define EMU_BIOS_MEDIA_H

#include "emu/bios/file_service.h"
#include "emu/bios/flash.h"

enum { MEDIA_HANDLES = 16, MEDIA_REQUESTS = 32, MEDIA_BLOCK_BYTES = 2048 };

typedef enum { MEDIA_CLOSED, MEDIA_BOOT_DEVICE, MEDIA_DVD, MEDIA_REMOTE, MEDIA_FLASH } media_device;

typedef struct {
    uint32_t device; /* media_device */
    char path[FILE_PATH_BYTES];
    uint32_t start, end; /* the part that _MediaIoctl has chosen, in blocks; an end of 0 is the file's own */
} media_handle;

typedef struct {
    uint32_t slot; /* of its handle */
    uint32_t mode, first, count, buffer, callback;
    uint32_t done; /* blocks */
    bool is_write;
} media_request;

/* Plain data. */
typedef struct {
    media_handle handles[MEDIA_HANDLES];
    uint32_t request_count;
    media_request requests[MEDIA_REQUESTS]; /* oldest first */
    uint64_t due;                           /* the bus cycle by which the oldest's next block has moved */
    uint32_t head_handle, head_block;       /* what the drive can read without a seek */
    bool tray_is_open;
} bios_media;

enum { MEDIA_FLASH_BLOCKS = FLASH_STORE_BYTES / MEDIA_BLOCK_BYTES };

/* NULL unless the call's first argument is an open handle. */
media_handle *media_handle_of(const bios_call *call);

/* The bus cycles that the drive takes to find a file and read so much of it. */
uint64_t media_load_cycles(uint64_t bytes);

bios_service media_open, media_close, media_devices, media_info, media_status, media_read, media_write, media_ioctl;
bios_service media_slots, media_change_disc, media_eject, media_retract;

/* Moves the blocks that are due, up to the next callback. Returns its status, with the block in r1 and it in r2. */
bios_service media_collect;

#endif
