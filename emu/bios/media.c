#include "emu/bios/media.h"

#include "emu/bios/services.h"

#define CALLBACK_AT_END (1U << 30)
#define CALLBACK_EVERY (2U << 30)
#define CALLBACK_ERROR (3U << 30)

/* A single-speed DVD. No document gives the seek, or the speed of flash, which takes the disc's. */
enum { BYTES_A_SECOND = 1385000, SEEK_CYCLES = ARIES_BUS_HZ / 10 };
#define BLOCK_CYCLES ((uint64_t)ARIES_BUS_HZ * MEDIA_BLOCK_BYTES / BYTES_A_SECOND)

enum { SLOT_IS_DELTA, SLOT_IS_ABSOLUTE };
enum { SAME_SLOT = 4, BAD_FLAGS = -1, BAD_SLOT = -2 };

static const char default_file[] = "nuon.dat";

uint64_t media_load_cycles(uint64_t bytes)
{
    return SEEK_CYCLES + (bytes + MEDIA_BLOCK_BYTES - 1) / MEDIA_BLOCK_BYTES * BLOCK_CYCLES;
}

static bios_media *media_of(const bios_call *call)
{
    return &call->context->bios->media;
}

/* A handle is its slot plus one. */
media_handle *media_handle_of(const bios_call *call)
{
    uint32_t slot = call->arg[0] - 1;
    return slot < MEDIA_HANDLES && media_of(call)->handles[slot].device ? &media_of(call)->handles[slot] : NULL;
}

/* A development system's server gives its one file, whatever the name. */
static bool find_file(bios_call *call, uint32_t device, char path[FILE_PATH_BYTES])
{
    const file_host *files = &call->context->files;
    if (call->arg[1] && !call_string(call, call->arg[1], path, FILE_PATH_BYTES))
        return false;
    if (!path[0] ||
        (device == MEDIA_REMOTE && file_host_size(files, path) < 0 && file_host_size(files, default_file) >= 0)) {
        memset(path, 0, FILE_PATH_BYTES);
        memcpy(path, default_file, sizeof default_file);
    }
    int64_t size = file_host_size(files, path);
    if (size < 0)
        call_notice(call, "%s: %s", path, strerror((int)-size));
    return size >= 0;
}

uint32_t media_open(bios_call *call)
{
    media_handle opened = {.device = call->arg[0]};
    if (opened.device < MEDIA_BOOT_DEVICE || opened.device > MEDIA_FLASH) {
        call_notice(call, "there is no device %d", (int32_t)opened.device);
        return 0;
    }
    if (opened.device != MEDIA_FLASH && !find_file(call, opened.device, opened.path))
        return 0;
    for (uint32_t slot = 0; slot < MEDIA_HANDLES; slot++) {
        if (media_of(call)->handles[slot].device)
            continue;
        media_of(call)->handles[slot] = opened;
        if (call->arg[3])
            call_store(call, call->arg[3], MEDIA_BLOCK_BYTES);
        return slot + 1;
    }
    call_notice(call, "all %d handles are in use", MEDIA_HANDLES);
    return 0;
}

/* Sets off the oldest request at `start`, and tells the timer interrupt whether to look. */
static void begin_next(bios_call *call, uint64_t start)
{
    bios_media *media = media_of(call);
    const media_request *next = &media->requests[0];
    call_store(call, call->context->layout.media_busy, media->request_count != 0);
    if (!media->request_count)
        return;
    bool is_there = media->handles[next->slot].device == MEDIA_FLASH ||
                    (media->head_handle == next->slot + 1 && media->head_block == next->first);
    media->due = start + (next->count ? BLOCK_CYCLES + (is_there ? 0 : SEEK_CYCLES) : 0);
}

static void remove_request(bios_call *call, uint32_t index, uint64_t at)
{
    bios_media *media = media_of(call);
    media_request *request = &media->requests[index];
    memmove(request, request + 1, (--media->request_count - index) * sizeof *request);
    if (index == 0)
        begin_next(call, at);
}

/* Its reads are dropped, without callbacks. */
uint32_t media_close(bios_call *call)
{
    bios_media *media = media_of(call);
    media_handle *handle = media_handle_of(call);
    if (!handle)
        return BIOS_FAILURE;
    for (uint32_t index = media->request_count; index-- > 0;)
        if (&media->handles[media->requests[index].slot] == handle)
            remove_request(call, index, chip_cycle(call->context->chip));
    *handle = (media_handle){0};
    media->head_handle = media->head_handle == call->arg[0] ? 0 : media->head_handle;
    return 0;
}

uint32_t media_devices(bios_call *call)
{
    (void)call;
    return (1U << MEDIA_FLASH) - 1;
}

/* How many of the handle's requests are unfinished. */
uint32_t media_status(bios_call *call)
{
    const bios_media *media = media_of(call);
    uint32_t unfinished = 0;
    for (uint32_t index = 0; index < media->request_count; index++)
        unfinished += media->requests[index].slot + 1 == call->arg[0];
    return media_handle_of(call) ? unfinished : BIOS_FAILURE;
}

uint32_t media_info(bios_call *call)
{
    const media_handle *handle = media_handle_of(call);
    if (!handle || !call->arg[1])
        return BIOS_FAILURE;
    /* type, state, sectorsize, bus, id and datarate */
    const uint32_t info[] = {handle->device, 0, MEDIA_BLOCK_BYTES, 0, 0, BYTES_A_SECOND};
    call_store_words(call, call->arg[1], info, sizeof info / sizeof *info);
    return 0;
}

static uint32_t add_request(bios_call *call, bool is_write)
{
    bios_media *media = media_of(call);
    const media_handle *handle = media_handle_of(call);
    if (!handle || (is_write && handle->device != MEDIA_FLASH) || media->request_count == MEDIA_REQUESTS ||
        (int32_t)call->arg[2] < 0 || (int32_t)call->arg[3] < 0)
        return BIOS_FAILURE;
    if (handle->device != MEDIA_FLASH && !call->context->bios->has_mini_bios)
        call_notice(call, "the mini-BIOS has been shut down, so a console would not finish this read");
    media->requests[media->request_count++] = (media_request){
        .slot = call->arg[0] - 1,
        .mode = call->arg[1],
        .first = handle->start + call->arg[2],
        .count = call->arg[3],
        .buffer = call->arg[4],
        .callback = call->arg[5],
        .is_write = is_write,
    };
    if (media->request_count == 1)
        begin_next(call, chip_cycle(call->context->chip));
    return 0;
}

uint32_t media_read(bios_call *call)
{
    return add_request(call, false);
}

uint32_t media_write(bios_call *call)
{
    return add_request(call, true);
}

static bool move_flash_block(bios_call *call, const media_request *request, uint32_t block, uint32_t address)
{
    uint8_t bytes[MEDIA_BLOCK_BYTES];
    if (block >= MEDIA_FLASH_BLOCKS)
        return false;
    uint8_t *stored = call->context->bios->flash.store + block * MEDIA_BLOCK_BYTES;
    if (!request->is_write)
        return call_write(call, address, stored, MEDIA_BLOCK_BYTES);
    if (!call_read(call, address, bytes, sizeof bytes))
        return false;
    memcpy(stored, bytes, sizeof bytes);
    return true;
}

/* A drive reads sectors and knows nothing of a file's end, so what lies past that is no error. */
static bool read_disc_block(bios_call *call, const media_request *request, uint32_t block, uint32_t address)
{
    bios_media *media = media_of(call);
    const char *path = media->handles[request->slot].path;
    uint8_t bytes[MEDIA_BLOCK_BYTES] = {0};
    if (media->tray_is_open)
        return false;
    int64_t size =
        file_host_read(&call->context->files, path, (uint64_t)block * MEDIA_BLOCK_BYTES, bytes, sizeof bytes);
    if (size <= 0)
        call_notice(call, "%s: %s", path, size ? strerror((int)-size) : "a read goes past its end, and gets zeros");
    media->head_handle = request->slot + 1;
    media->head_block = block + 1;
    return size >= 0 && call_write(call, address, bytes, sizeof bytes);
}

static bool move_block(bios_call *call, media_request *request)
{
    const media_handle *handle = &media_of(call)->handles[request->slot];
    uint32_t block = request->first + request->done;
    bool has_moved = (!handle->end || block < handle->end) &&
                     (handle->device == MEDIA_FLASH ? move_flash_block : read_disc_block)(
                         call, request, block, request->buffer + request->done * MEDIA_BLOCK_BYTES);
    request->done += has_moved;
    return has_moved;
}

uint32_t media_collect(bios_call *call)
{
    bios_media *media = media_of(call);
    uint32_t *registers = call_core(call)->r;
    while (media->request_count && media->due <= chip_cycle(call->context->chip) && !call->context->faulted) {
        bool has_failed = media->requests[0].done < media->requests[0].count && !move_block(call, &media->requests[0]);
        media_request request = media->requests[0];
        bool has_ended = has_failed || request.done >= request.count;
        if (has_ended)
            remove_request(call, 0, media->due);
        else
            media->due += BLOCK_CYCLES;
        bool tells_of_each = request.count && request.mode & CALLBACK_EVERY;
        if (request.callback && (has_ended || tells_of_each)) {
            registers[1] = request.done - 1;
            registers[2] = request.callback;
            return has_failed ? CALLBACK_ERROR : tells_of_each ? CALLBACK_EVERY : CALLBACK_AT_END;
        }
    }
    registers[2] = 0;
    return 0;
}

uint32_t media_eject(bios_call *call)
{
    media_of(call)->tray_is_open = true;
    return 0;
}

uint32_t media_retract(bios_call *call)
{
    media_of(call)->tray_is_open = false;
    return 0;
}

uint32_t media_slots(bios_call *call)
{
    (void)call;
    return 1;
}

uint32_t media_change_disc(bios_call *call)
{
    uint32_t flags = call->arg[0];
    uint32_t wanted = call->arg[1];
    if (flags != SLOT_IS_DELTA && flags != SLOT_IS_ABSOLUTE)
        return (uint32_t)BAD_FLAGS;
    if (flags == SLOT_IS_ABSOLUTE && wanted > 1)
        return (uint32_t)BAD_SLOT;
    if (call->arg[2])
        call_store(call, call->arg[2], 1);
    return wanted ? SAME_SLOT : 0;
}
