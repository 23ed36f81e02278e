/*
 * _MediaIoctl. Only the names of its requests are published, in the SDK's mediaio.h. The SDK's film library shows how
 * the physical place is returned, the drive's type is Nuance's, and the rest is assumed from the names.
 */
#include "emu/bios/services.h"

enum {
    SET_MODE,
    GET_MODE,
    EJECT,
    RETRACT,
    FLUSH,
    GET_DRIVE_TYPE,
    READ_BCA,
    GET_START,
    SET_START,
    SET_END,
    GET_PHYSICAL,
    OVERWRITE,
    ERASE,
    SIZE,
    CD_DATA_OFFSET,
};

enum { MODE_DATA = 0, DRIVE_UNKNOWN = 0, DRIVE_SINGLE_LAYER_DVD = 2, FIRST_LAYER = 0 };

/* No mode or sector number is as high as the lowest address of memory. */
enum { LOWEST_ADDRESS = 0x20000000 };

/* The argument is declared as a pointer, but programs may pass the number itself. */
static uint32_t number_given(bios_call *call)
{
    return call->arg[2] < LOWEST_ADDRESS ? call->arg[2] : call_load(call, call->arg[2]);
}

static uint32_t set_mode(bios_call *call)
{
    uint32_t mode = number_given(call);
    if (mode == MODE_DATA)
        return 0;
    call_notice(call, "mode %u is not provided, and returns -1: the drive reads data, and no CD audio", mode);
    return BIOS_FAILURE;
}

static uint32_t set_sector(bios_call *call, uint32_t *sector)
{
    uint32_t number = number_given(call);
    if (number >= LOWEST_ADDRESS)
        return BIOS_FAILURE;
    *sector = number;
    return 0;
}

/* A file counts as starting at sector 0, so that a run is the same from a folder and from any image. */
static uint32_t give_physical_place(bios_call *call, const media_handle *handle)
{
    if (call->arg[2])
        call_store(call, call->arg[2], handle->start);
    return FIRST_LAYER;
}

static uint32_t count_blocks(const bios_call *call, const media_handle *handle)
{
    int64_t size =
        handle->device == MEDIA_FLASH ? FLASH_STORE_BYTES : file_host_size(&call->context->files, handle->path);
    if (size < 0)
        return BIOS_FAILURE;
    uint32_t end = handle->end ? handle->end : (uint32_t)((size + MEDIA_BLOCK_BYTES - 1) / MEDIA_BLOCK_BYTES);
    return end > handle->start ? end - handle->start : 0;
}

uint32_t media_ioctl(bios_call *call)
{
    media_handle *handle = media_handle_of(call);
    if (!handle)
        return BIOS_FAILURE;
    bool is_flash = handle->device == MEDIA_FLASH;
    switch (call->arg[1]) {
    case SET_MODE: return set_mode(call);
    case GET_MODE: return MODE_DATA;
    case EJECT: return media_eject(call);
    case RETRACT: return media_retract(call);
    case FLUSH:                    /* nothing is buffered */
    case CD_DATA_OFFSET: return 0; /* a block is its data alone */
    case GET_DRIVE_TYPE: return is_flash ? DRIVE_UNKNOWN : DRIVE_SINGLE_LAYER_DVD;
    case READ_BCA: call_notice(call, "no copy of a disc has its burst cutting area, so nothing is read"); return 0;
    case GET_START: return handle->start;
    case SET_START: return set_sector(call, &handle->start);
    case SET_END: return set_sector(call, &handle->end);
    case GET_PHYSICAL: return give_physical_place(call, handle);
    case OVERWRITE: return is_flash ? 0 : BIOS_FAILURE;
    case ERASE:
        if (is_flash)
            call_notice(call, "flash is not erased, since it holds other games' saves and can be written as it is");
        return is_flash ? 0 : BIOS_FAILURE;
    case SIZE: return count_blocks(call, handle);
    default: call_notice(call, "there is no request %d, so it returns -1", (int32_t)call->arg[1]); return BIOS_FAILURE;
    }
}
