/* The checker: watches a run for what real hardware punishes only sometimes. */
#ifndef EMU_TOOLS_CHECK_CHECKER_H
#define EMU_TOOLS_CHECK_CHECKER_H

#include "emu/tools/check/dma_status.h"
#include "emu/tools/check/findings.h"
#include "emu/tools/check/shadow.h"
#include "emu/tools/common/shown_buffer.h"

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

/* What DMA has read into two bytes of data RAM, until that is used. */
typedef struct {
    shadow_use use;     /* with no origin if it is not a pixel */
    finding *suspected; /* or NULL */
    uint32_t address;   /* in SDRAM, or 0 if it is past the width */
} fetched_pixel;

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

    /* Races */
    status_loads status;
    watched_transfer last_started[ORDER_BUSES];
    bool has_changed_command[ORDER_BUSES]; /* of those */
    fetched_pixel fetched[SHADOW_LOCAL_UNITS];
    shadow_use early_overlay; /* the last that was reported */
    flow_party service;       /* that the host is providing, or has no site */
} checked_core;

typedef struct {
    flow_party party;
    memory_range range;
} external_write;

typedef struct {
    uint64_t frames; /* at the last look */
    flow_party set_by[VIDEO_CHANNELS];
    bios_video_channel asked[VIDEO_CHANNELS]; /* of the BIOS */
} checked_display;

typedef struct {
    run_tracker tracker;
    finding_list findings;
    bool assumes_misses; /* reports E1 and E4 wherever a miss could have come */
    checked_core cores[ARIES_CORES];
    uint64_t write_count;
    external_write writes[CHECKER_WRITES_KEPT]; /* the latest, as a ring */
    bool has_seen_all;                          /* of the run */
    uint64_t last_fill_cycle;                   /* of a linear fill of SDRAM */
    checked_display display;
    run_order order;
    memory_shadow shadow;
} run_checker;

/* Checks the machine from now on. NULL if there is no memory. */
run_checker *checker_start(aries_machine *machine);
void checker_free(run_checker *checker);

/* For a core that has come to its end: what its registers still have of unwritten RAM is taken for its result. */
void checker_report_values_left(run_checker *checker, unsigned mpe);

/* At the stop, ahead of reading the findings. Those with a count of 0 are then to be passed over. */
void checker_finish(run_checker *checker);

/* For this module's own files. */

typedef struct {
    flow_party party;
    uint32_t flags, base; /* as a command has them; 0 for a load */
    uint32_t address;
    bool is_display;
} sdram_read;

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

/* At system addresses. */
void checker_race_access(run_checker *checker, unsigned mpe, uint32_t address, uint32_t size, bool is_store);
void checker_race_code(run_checker *checker, const observed_cycle *cycle);
void checker_race_transfer(run_checker *checker, unsigned mpe, const watched_transfer *transfer);
void checker_note_linear_write(run_checker *checker, unsigned mpe, uint32_t address, uint32_t size);

/* For a read of pixels that `write` left. NULL if nothing is wrong with that. */
finding *checker_suspect_read(run_checker *checker, shadow_use read, uint32_t base, shadow_use write, uint32_t address);

void checker_fetch_pixels(run_checker *checker, const watched_transfer *transfer, shadow_use use);
void checker_use_fetched(run_checker *checker, uint32_t address, uint32_t size);
void checker_forget_fetched(run_checker *checker, uint32_t address, uint32_t size);

void checker_check_display(run_checker *checker);
void checker_check_rules(run_checker *checker, const watched_transfer *transfer);
/* These two return NULL if all is well. */
finding *checker_suspect_width(run_checker *checker, const watched_transfer *transfer, pixel_area area);
finding *checker_suspect_layout(run_checker *checker, const sdram_read *read, shadow_use write);
void checker_check_shown_pixels(run_checker *checker, flow_party party, const shown_buffer *shown);
void checker_note_video_call(run_checker *checker, flow_party party);
void checker_note_video_packet(run_checker *checker, flow_party party);

#endif
