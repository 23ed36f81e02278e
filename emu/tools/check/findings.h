/* What the checker has found: each kind of hazard once for each pair of places, with a count. */
#ifndef EMU_TOOLS_CHECK_FINDINGS_H
#define EMU_TOOLS_CHECK_FINDINGS_H

#include "emu/tools/common/tracker.h"

typedef enum {
    FINDING_DIRTY_READ,
    FINDING_STALE_READ,
    FINDING_BUFFER_IN_FLIGHT,
    FINDING_OVERLAY_IN_FLIGHT,
    FINDING_COMMAND_IN_FLIGHT,
    FINDING_DMA_RACE,
    FINDING_PIXEL_RACE,
    FINDING_EARLY_READ,
    FINDING_WRITE_CONFLICT,
    FINDING_POINTER_PENDING,
    FINDING_LONG_TRANSFER,
    FINDING_UNINITIALISED,
    FINDING_CLUSTER_BIT,
    FINDING_LINEAR_PIXELS,
    FINDING_PIXEL_FORMAT,
    FINDING_PIXEL_BASE,
    FINDING_PAST_WIDTH,
    FINDING_ODD_POSITION,
    FINDING_DISPLAY_WIDTH,
    FINDING_OTHER_BUS_COPY,
    FINDING_NULL_LOAD,
    FINDING_E1,
    FINDING_E2,
    FINDING_E3,
    FINDING_E4,
    FINDING_E6,
    FINDING_E7,
    FINDING_KINDS,
} finding_kind;

typedef struct {
    const char *name, *summary;
    const char *other_did; /* introduces the other party */
} finding_wording;

extern const finding_wording finding_wordings[FINDING_KINDS];

typedef struct {
    flow_party party;
    const code_site *other_site;
    uint64_t kind; /* finding_kind */
} finding_key;

/* All but the count is of the first time. */
typedef struct {
    finding_key key;
    flow_party other;
    bool has_other;
    uint64_t count, cycle;
    uint32_t address; /* of the memory concerned, or 0 */
    code_place data;  /* at that address */
    char detail[128]; /* or empty */
    party_name name;  /* of the key's party, with its arguments; or empty */

    /* Of a suspicion, whose count is 0 until something bears it out */
    const bool *is_cleared; /* if that is still false at the end, it counts anyway */
    uint64_t last_serial;   /* of the transfer that it was last counted for */
} finding;

typedef struct {
    run_tracker *tracker;
    record_set all;
} finding_list;

bool findings_open(finding_list *list, run_tracker *tracker);

/* `address` is a system address, or 0. `other` may be NULL. Returns the finding if it is new, for its detail. */
finding *findings_add(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                      uint32_t address);

/* The same without counting it. Returns it in any case. */
finding *findings_suspect(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                          uint32_t address);

/* Counts a suspicion, which may be NULL, and returns whether it was one. */
static inline bool findings_confirm(finding *suspected)
{
    return suspected && ++suspected->count;
}

/* At the end: counts the suspicions that nothing has cleared. */
void findings_settle(finding_list *list);

/* `found` may be NULL. A detail that it already has stays. */
__attribute__((format(printf, 2, 3))) void findings_detail(finding *found, const char *format, ...);

#endif
