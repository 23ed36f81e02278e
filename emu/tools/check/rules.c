/*
 * The hardware's rules that Aries does not need, chiefly because it keeps pixels row after row and the chip does not.
 * Pages are those of the Architecture manual.
 */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"

enum { PLAIN_ALIGNMENT = 128, CLUSTER_ALIGNMENT = 512 }; /* p. 148 */
enum { WIDEST_ROW_BITS = 512 * 32 };                     /* twice that if clustered (BIOS manual, p. 37) */

static void check_base(run_checker *checker, flow_party party, uint32_t base, bool is_clustered)
{
    unsigned alignment = is_clustered ? CLUSTER_ALIGNMENT : PLAIN_ALIGNMENT;
    if (base % alignment)
        findings_detail(findings_add(&checker->findings, FINDING_PIXEL_BASE, party, NULL, base),
                        "it has to be a multiple of %u", alignment);
}

finding *checker_suspect_width(run_checker *checker, const watched_transfer *transfer, pixel_area area)
{
    uint32_t width = footprint_format(transfer->flags).width;
    if (area.x + area.columns <= width)
        return NULL;
    finding *found = findings_suspect(&checker->findings, FINDING_PAST_WIDTH, transfer->party, NULL, transfer->base);
    findings_detail(found, "it %s x from %u to %u, of %u, in row %u", transfer->flags & DMA_READ ? "reads" : "writes",
                    area.x, area.x + area.columns - 1, width, area.y);
    return found;
}

typedef struct {
    run_checker *checker;
    const watched_transfer *transfer;
    bool is_past_width, is_odd; /* so that a chain counts once */
} area_check;

static void check_area(void *context, pixel_area area)
{
    area_check *check = context;
    const watched_transfer *transfer = check->transfer;
    finding_list *findings = &check->checker->findings;
    uint32_t step = 1U << pixel_format_of(transfer->flags).pixel_order; /* p. 154 */
    if (!(transfer->flags & DMA_READ) && !check->is_past_width)
        check->is_past_width = findings_confirm(checker_suspect_width(check->checker, transfer, area));
    if ((area.x | area.columns) % step && !check->is_odd) {
        check->is_odd = true;
        findings_detail(findings_add(findings, FINDING_ODD_POSITION, transfer->party, NULL, transfer->base),
                        "x is %u and the length %u, and both have to be multiples of %u", area.x, area.columns, step);
    }
}

void checker_check_rules(run_checker *checker, const watched_transfer *transfer)
{
    if (transfer_is_pixel(transfer->flags)) {
        check_base(checker, transfer->party, transfer->base, footprint_format(transfer->flags).is_clustered);
        footprint_visit_areas(checker_chip(checker), transfer, check_area,
                              &(area_check){.checker = checker, .transfer = transfer});
    }
    unsigned owner = memory_owner_index(transfer->source.start);
    if (transfer->bus == DMA_OTHER && transfer->source.size && owner < ARIES_CORES &&
        owner == memory_owner_index(transfer->target.start)) /* p. 166 */
        findings_add(&checker->findings, FINDING_OTHER_BUS_COPY, transfer->party, NULL, transfer->target.start);
}

void checker_check_display(run_checker *checker)
{
    const aries_machine *machine = checker->tracker.map.machine;
    checker->display.frames = checker_chip(checker)->frames;
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        shown_buffer shown;
        if (!shown_buffer_of(machine, channel, &shown) || shown_buffer_is_mpeg(&shown))
            continue;
        flow_party party = checker->display.set_by[channel];
        uint32_t widest = ((uint32_t)WIDEST_ROW_BITS << shown.format.is_clustered) / shown.bitmap.colour_bits;
        if (shown.format.width > widest)
            findings_detail(findings_add(&checker->findings, FINDING_DISPLAY_WIDTH, party, NULL, shown.base),
                            "it is %s, and the limit for that is %u", shown_buffer_format_name(shown.format).text,
                            widest);
        uint32_t asked = checker->display.asked[channel].base; /* the display has no room for its low bits */
        check_base(checker, party, asked - shown.base < PLAIN_ALIGNMENT ? asked : shown.base,
                   shown.format.is_clustered);
        checker_check_shown_pixels(checker, party, &shown);
    }
}

void checker_note_video_call(run_checker *checker, flow_party party)
{
    const bios_video_channel *channels = inspect_bios(checker->tracker.map.machine)->video.channels;
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        bios_video_channel *asked = &checker->display.asked[channel];
        if (asked->base != channels[channel].base || asked->dmaflags != channels[channel].dmaflags)
            checker->display.set_by[channel] = party;
        *asked = channels[channel];
    }
}

void checker_note_video_packet(run_checker *checker, flow_party party)
{
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++)
        if (!party.site->place.is_bios || party.caller)
            checker->display.set_by[channel] = party;
}
