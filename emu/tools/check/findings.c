#include "emu/tools/check/findings.h"

#include "emu/machine/inspect.h"
#include "emu/tools/common/backtrace.h"

#include <stdarg.h>
#include <stdio.h>

const finding_wording finding_wordings[FINDING_KINDS] = {
    [FINDING_DIRTY_READ] = {"dirty-read", "memory was read while a newer value was still in a data cache", "stored by"},
    [FINDING_STALE_READ] = {"stale-read", "a cache gave an old value of memory that has since been written",
                            "written by"},
    [FINDING_BUFFER_IN_FLIGHT] = {"buffer-in-flight", "a buffer was used with no wait for its DMA", "started by"},
    [FINDING_OVERLAY_IN_FLIGHT] = {"overlay-in-flight", "code was run with no wait for the DMA that loads it",
                                   "started by"},
    [FINDING_COMMAND_IN_FLIGHT] = {"command-in-flight", "a DMA command was changed with no wait for the bus to read it",
                                   "started by"},
    [FINDING_DMA_RACE] = {"dma-race", "two transfers use the same memory, and nothing orders them",
                          "the other started by"},
    [FINDING_PIXEL_RACE] = {"pixel-race", "two cores use the same pixels, and nothing orders them",
                            "the other started by"},
    [FINDING_EARLY_READ] = {"early-read",
                            "a result was read a cycle early, and so depends on whether a stall comes between",
                            "made by"},
    [FINDING_WRITE_CONFLICT] = {"write-conflict", "two results need one register or write port in the same cycle",
                                "the other by"},
    [FINDING_POINTER_PENDING] = {"pointer-pending",
                                 "a DMA command pointer was written with no wait for the command before", "started by"},
    [FINDING_LONG_TRANSFER] = {"long-transfer", "a linear transfer of over 64 words keeps video and audio off the bus",
                               ""},
    [FINDING_UNINITIALISED] = {"uninitialised", "local RAM was read before anything had been written there",
                               "the value used by"},
    [FINDING_CLUSTER_BIT] = {"cluster-bit", "pixels were written and read with different cluster bits", "written by"},
    [FINDING_LINEAR_PIXELS] = {"linear-pixels", "the same memory was used as pixels and as linear data", "written by"},
    [FINDING_PIXEL_FORMAT] = {"pixel-format", "pixels were written and read with different widths or types",
                              "written by"},
    [FINDING_PIXEL_BASE] = {"pixel-base", "a bitmap's base address is not aligned", ""},
    [FINDING_PAST_WIDTH] = {"past-width", "a pixel transfer goes past its bitmap's width", ""},
    [FINDING_ODD_POSITION] = {"odd-position", "a transfer of 4-bit or 8-bit pixels splits a 16-bit word", ""},
    [FINDING_DISPLAY_WIDTH] = {"display-width", "the buffer on screen is wider than the display can fetch", ""},
    [FINDING_OTHER_BUS_COPY] = {"other-bus-copy", "an Other Bus transfer has both its ends in one MPE", ""},
    [FINDING_NULL_LOAD] = {"null-load", "a load was from address 0, or from the reserved addresses above it", ""},
    [FINDING_E1] = {"E1", "a local access straight after a load that misses the cache can freeze the MPE",
                    "the load by"},
    [FINDING_E2] = {"E2", "a load that misses the cache during Main Bus DMA can get wrong data", "started by"},
    [FINDING_E3] = {"E3", "instruction RAM was used while its MPE ran from the instruction cache", "running"},
    [FINDING_E4] = {"E4", "an instruction miss beside an access to a DMA or Comm Bus register can repeat that access",
                    ""},
    [FINDING_E6] = {"E6", "a remote Other Bus transfer to an MPE that is using that bus wrecks the bus", "in use by"},
    [FINDING_E7] = {"E7", "Main Bus DMA to the instruction tags raises an exception", ""},
};

bool findings_open(finding_list *list, run_tracker *tracker)
{
    list->tracker = tracker;
    return records_open(&list->all, sizeof(finding_key), sizeof(finding));
}

/* A race has no first side, so the same two places the other way round are the same finding. */
static finding *find_reverse(const finding_list *list, finding_kind kind, flow_party party, const flow_party *other)
{
    bool is_race = kind == FINDING_PIXEL_RACE || kind == FINDING_DMA_RACE;
    return is_race && other ? records_find(&list->all, &(finding_key){*other, party.site, kind}) : NULL;
}

finding *findings_suspect(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                          uint32_t address)
{
    bool goes_by_pair = other && kind != FINDING_E3 && kind != FINDING_E6 && kind != FINDING_UNINITIALISED;
    const code_site *other_site = goes_by_pair ? other->site : NULL;
    finding *found = find_reverse(list, kind, party, other);
    if (found && found->count)
        return found;
    found = records_find_or_add(&list->all, &(finding_key){party, other_site, kind});
    if (found->count)
        return found;
    found->detail[0] = '\0';
    code_map *map = &list->tracker->map;
    unsigned owner = memory_owner_index(address);
    unsigned mpe = party.site ? party.site->key.mpe : BIOS_MPE;
    bool is_own = owner == mpe;
    found->has_other = other;
    found->other = other ? *other : (flow_party){0};
    found->cycle = chip_cycle(inspect_chip(map->machine));
    found->address = is_own ? dma_system_address(0, address) : address;
    if (owner < ARIES_CORES)
        found->data = code_map_place(map, owner, dma_system_address(0, address));
    else if (address)
        found->data = code_map_place(map, mpe, address);
    return found;
}

finding *findings_add(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                      uint32_t address)
{
    finding *found = findings_suspect(list, kind, party, other, address);
    if (!found->count)
        found->name = backtrace_name_party(&list->tracker->map, found->key.party);
    return found->count++ ? NULL : found;
}

void findings_settle(finding_list *list)
{
    for (size_t i = 0; i < list->all.count; i++) {
        finding *found = list->all.all[i];
        found->count += !found->count && found->is_cleared && !*found->is_cleared;
    }
}

void findings_detail(finding *found, const char *format, ...)
{
    if (!found || *found->detail)
        return;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(found->detail, sizeof found->detail, format, values);
    va_end(values);
}
