/* What a caller can read from a machine: counters, the picture and memory. */
#include "emu/bios/guest_memory.h"
#include "emu/machine/machine.h"
#include "video/fetch.h"
#include "video/png.h"

#include <stdlib.h>
#include <xxhash.h>

static void report_core(const mpe_core *core, aries_core_report *report)
{
    const mpe_counters *counters = &core->counters;
    report->cycles = report->packets = mpe_cycles(core);
    report->waiting = core->polling.waiting;
    report->working = report->cycles - report->waiting;
    for (unsigned cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        report->packets -= counters->stalls[cause];
    report->instructions = counters->instructions;
    report->peak_frame_working = counters->peak_frame_working;
    memcpy(report->stalls, counters->stalls, sizeof report->stalls);
    memcpy(report->r, core->r, sizeof report->r);
}

/* A bus counts its busy cycles as it commits to them, so those that lie ahead come off. */
static aries_bus_report report_bus(dma_counters counters, bool is_busy, uint64_t until, uint64_t now)
{
    return (aries_bus_report){counters.busy - (is_busy && until > now ? until - now : 0), counters.bytes};
}

const aries_report *aries_get_report(aries_machine *machine)
{
    const aries_chip *chip = &machine->chip;
    aries_report *report = &machine->report;
    uint64_t now = chip_cycle(chip);
    report->cycles = now;
    report->frames = chip->frames;
    report->flips = chip->flips;
    for (unsigned index = 0; index < ARIES_CORES; index++)
        report_core(&chip->cores[index], &report->cores[index]);
    report->buses[ARIES_BUS_MAIN] =
        report_bus(chip->main.counters, chip->main.phase != MAIN_BUS_IDLE, chip->main.data_due, now);
    report->buses[ARIES_BUS_OTHER] =
        report_bus(chip->other.counters, chip->other.phase != OTHER_BUS_IDLE, chip->other.due, now);
    report->buses[ARIES_BUS_COMM] = report_bus(
        chip->comm.counters, chip->comm.due != DMA_NEVER && chip->comm.phase != COMM_BUS_IDLE, chip->comm.due, now);
    if (chip->comm.phase == COMM_BUS_JAMMED)
        report->buses[ARIES_BUS_COMM].busy += now - chip->comm.jammed_since;
    report->chip = chip->model;
    report->mhz = machine->host.started_as.double_speed ? 108 : 54;
    report->pal = chip->pal;
    return report;
}

uint64_t aries_frame_hash(aries_machine *machine)
{
    int height = video_weave(&machine->chip.video, machine->pixels);
    return XXH3_64bits(machine->pixels, (size_t)height * VIDEO_WIDTH * 3);
}

uint64_t aries_audio_hash(const aries_machine *machine)
{
    return machine->chip.audio.hash;
}

const aries_picture *aries_get_picture(aries_machine *machine)
{
    int height = video_weave(&machine->chip.video, machine->pixels);
    video_to_rgb(machine->pixels, machine->pixels, (size_t)height * VIDEO_WIDTH);
    machine->picture = (aries_picture){VIDEO_WIDTH, height, machine->pixels};
    return &machine->picture;
}

const aries_buffer *aries_get_buffer(aries_machine *machine, aries_channel channel)
{
    const video_display *video = &machine->chip.video;
    video_channel which = channel == ARIES_CHANNEL_OVERLAY ? VIDEO_OVERLAY : VIDEO_MAIN;
    const video_bitmap *bitmap = &video->bitmaps[which];
    size_t size = (size_t)bitmap->columns * bitmap->rows * VIDEO_PIXEL_BYTES;
    uint8_t *pixels = size && video_channel_enabled(video, which) ? realloc(machine->buffer_pixels, size) : NULL;
    if (!pixels)
        return NULL;
    machine->buffer_pixels = pixels;
    video_read_bitmap(bitmap, machine->chip.sdram, pixels);
    machine->buffer = (aries_buffer){(int)bitmap->columns, (int)bitmap->rows, pixels};
    return &machine->buffer;
}

bool aries_encode_png(aries_machine *machine, uint8_t **bytes, size_t *size, aries_error *error)
{
    const aries_picture *picture = aries_get_picture(machine);
    return video_encode_png(picture->rgb, picture->width, picture->height, 3, bytes, size) ||
           fail_with(error, "out of memory for the PNG");
}

bool aries_peek(const aries_machine *machine, int mpe, uint32_t address, void *bytes, size_t size)
{
    return mpe >= 0 && mpe < ARIES_CORES && guest_read(&machine->chip, (unsigned)mpe, address, bytes, size) == size;
}
