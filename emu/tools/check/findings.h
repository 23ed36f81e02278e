/* What the checker has found: each kind of hazard once for each pair of places, with a count. */
#ifndef EMU_TOOLS_CHECK_FINDINGS_H
#define EMU_TOOLS_CHECK_FINDINGS_H

#include "emu/tools/common/tracker.h"

typedef enum {
    FINDING_DIRTY_READ,
    FINDING_STALE_READ,
    FINDING_BUFFER_IN_FLIGHT,
    FINDING_COMMAND_IN_FLIGHT,
    FINDING_EARLY_READ,
    FINDING_WRITE_CONFLICT,
    FINDING_POINTER_PENDING,
    FINDING_LONG_TRANSFER,
    FINDING_UNINITIALISED,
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
    char detail[64];  /* or empty */
} finding;

typedef struct {
    run_tracker *tracker;
    record_set all;
} finding_list;

bool findings_open(finding_list *list, run_tracker *tracker);

/* `address` is a system address, or 0. `other` may be NULL. Returns the finding if it is new, for its detail. */
finding *findings_add(finding_list *list, finding_kind kind, flow_party party, const flow_party *other,
                      uint32_t address);

#endif
