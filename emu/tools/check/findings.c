#include "emu/tools/check/findings.h"

#include "emu/machine/inspect.h"

const finding_wording finding_wordings[FINDING_KINDS] = {
    [FINDING_DIRTY_READ] = {"dirty-read", "memory was read while a newer value was still in a data cache", "stored by"},
    [FINDING_STALE_READ] = {"stale-read", "a cache gave an old value of memory that has since been written",
                            "written by"},
    [FINDING_BUFFER_IN_FLIGHT] = {"buffer-in-flight", "a buffer was used while DMA still had it", "started by"},
    [FINDING_COMMAND_IN_FLIGHT] = {"command-in-flight", "a DMA command was changed before the bus had read it",
                                   "started by"},
    [FINDING_EARLY_READ] = {"early-read",
                            "a result was read a cycle early, and so depends on whether a stall comes between",
                            "made by"},
    [FINDING_WRITE_CONFLICT] = {"write-conflict", "two results need one register or write port in the same cycle",
                                "the other by"},
    [FINDING_POINTER_PENDING] = {"pointer-pending", "a DMA command pointer was written while a command was pending",
                                 "started by"},
    [FINDING_LONG_TRANSFER] = {"long-transfer", "a linear transfer of over 64 words keeps video and audio off the bus",
                               ""},
    [FINDING_UNINITIALISED] = {"uninitialised", "local RAM was read before anything had been written there",
                               "the value used by"},
    [FINDING_E1] = {"E1", "a local access straight after a load that misses the cache can freeze the MPE",
                    "the load by"},
    [FINDING_E2] = {"E2", "a load that misses the cache during Main Bus DMA can get wrong data", "started by"},
    [FINDING_E3] = {"E3", "instruction RAM was used while its MPE ran from the instruction cache", "running"},
    [FINDING_E4] = {"E4", "an instruction miss beside an access to a DMA or Comm Bus register can repeat that access",
                    ""},
    [FINDING_E6] = {"E6", "a remote Other Bus transfer to an MPE that is using that bus wrecks the bus", "in use by"},
    [FINDING_E7] = {"E7", "Main Bus DMA to the instruction tags raises an exception", ""},
};

RECORDS_BYTE_ORDER(compare_findings, finding_key)

bool findings_open(finding_list *list, run_tracker *tracker)
{
    list->tracker = tracker;
    return records_open(&list->all, compare_findings, sizeof(finding_key), sizeof(finding));
}

finding *findings_add(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                      uint32_t address)
{
    bool goes_by_pair = other && kind != FINDING_E3 && kind != FINDING_E6 && kind != FINDING_UNINITIALISED;
    const code_site *other_site = goes_by_pair ? other->site : NULL;
    finding *found = records_find_or_add(&list->all, &(finding_key){party, other_site, kind});
    if (found->count++)
        return NULL;
    code_map *map = &list->tracker->map;
    unsigned owner = memory_owner_index(address);
    bool is_own = owner == party.site->key.mpe;
    found->has_other = other;
    found->other = other ? *other : (flow_party){0};
    found->cycle = chip_cycle(inspect_chip(map->machine));
    found->address = is_own ? dma_system_address(0, address) : address;
    if (owner < ARIES_CORES)
        found->data = code_map_place(map, owner, dma_system_address(0, address));
    else if (address)
        found->data = code_map_place(map, party.site->key.mpe, address);
    return found;
}
