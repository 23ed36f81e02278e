/* The checker: watches a run for what real hardware punishes only sometimes. */
#ifndef EMU_TOOLS_CHECK_CHECKER_H
#define EMU_TOOLS_CHECK_CHECKER_H

#include "emu/tools/check/findings.h"

enum { CHECKER_WRITES_KEPT = 1024 };

/* What a load got from local RAM that nothing had written, or whatever has been worked out from that. */
typedef struct {
    flow_party loader;
    uint32_t address; /* in the system */
    bool is_masked;
} unset_value;

typedef struct {
    isa_set held;
    unset_value in_register[ISA_REGISTER_COUNT], in_flags;
} unset_values;

typedef struct {
    /* The pipeline */
    const code_site *last; /* the packet that ran in the cycle before, stalls apart; or NULL */
    uint8_t last_ports;
    bool last_missed, has_missed; /* the data cache, with a load: that packet, and this one */
    unsigned packets_since_fetch_miss;

    /* Memory, a word at a time */
    bool is_written[CODE_LOCAL_WORDS];
    const code_site *stored_by[CODE_LOCAL_WORDS]; /* in the data cache, since its line was filled */
    uint32_t lines[CODE_LOCAL_WORDS / 4];         /* the address of the line that starts at each vector */
    const code_site *missed_store;
    uint32_t missed_at, missed_size;

    unset_values unset;
} checked_core;

typedef struct {
    flow_party party;
    memory_range range;
} external_write;

typedef struct {
    run_tracker tracker;
    finding_list findings;
    bool assumes_misses; /* reports E1 and E4 wherever a miss could have come */
    checked_core cores[ARIES_CORES];
    uint64_t write_count;
    external_write writes[CHECKER_WRITES_KEPT]; /* the latest, as a ring */
} run_checker;

/* Checks the machine from now on. NULL if there is no memory. */
run_checker *checker_start(aries_machine *machine);
void checker_free(run_checker *checker);

/* For a core that has come to its end: what its registers still have of unwritten RAM is taken for its result. */
void checker_report_values_left(run_checker *checker, unsigned mpe);

/* For this module's own files. */

static inline flow_party checker_party(const run_checker *checker, unsigned mpe)
{
    return flow_party_of(&checker->tracker.cores[mpe].flow);
}

static inline const aries_chip *checker_chip(const run_checker *checker)
{
    return inspect_chip(checker->tracker.map.machine);
}

/* Returns what the instruction's result depends on. */
isa_set checker_effects(const isa_instruction *instruction, isa_set *writes);

void checker_follow_values(run_checker *checker, const observed_cycle *cycle, bool loads_unset);
void checker_watch_pipeline(run_checker *checker, const observed_cycle *cycle);
void checker_note_written(run_checker *checker, uint32_t address, uint32_t size);
void checker_note_external_write(run_checker *checker, flow_party party, memory_range range);
void checker_watch_cached_access(run_checker *checker, const observed_cycle *cycle, bool is_store);
void checker_watch_cached_code(run_checker *checker, const observed_cycle *cycle);
void checker_watch_line(run_checker *checker, unsigned mpe);
void checker_look_for_dirty(run_checker *checker, flow_party reader, memory_range range, unsigned except_mpe);

#endif
