/* The translator's working state, for its own files. It walks the pipeline as the stepper does, with expressions. */
#ifndef EMU_FAST_TRANSLATE_TRANSLATION_H
#define EMU_FAST_TRANSLATE_TRANSLATION_H

#include "emu/fast/translate/translate.h"

enum { PATH_MOST_LINES = 12, TRANSLATION_MOST_SPANS = 64, PATH_VECTORS = 8 };

/* Results that land together. One with a count of more than 1 is lanes. */
typedef struct {
    uint32_t count;
    struct {
        uint8_t reg, count;
        ir_ref value;
    } entries[MPE_MOST_WRITES];
} path_writes;

/* The core at one point of one way through the block. Counts are from the block's start. */
typedef struct {
    ir_ref r[ISA_ENGINE_REGISTERS], vectors[PATH_VECTORS]; /* 0 until read or written */
    uint64_t written;
    path_writes late;
    uint8_t late_ports;

    block_pipeline at;
    ir_ref computed_target; /* in place of pcfetch; what is fetched from there is not known */
    bool has_turned;        /* the slots of a jump back have just ended */
    uint8_t post_size;      /* of a store to a bus's register, which ends the path */
    uint32_t post_pc;

    logged_cycle *last; /* if blocks are logged */
    bool has_load;      /* in the log, from the packet that has just been translated */

    uint32_t cycles, kept, tally;
    uint32_t counted_cycles; /* before those, which the frame has already */
    uint32_t enough_cycles;
    bool is_side;
    polling_effects effects;
    bool has_stored;
    bool has_hidden_state;                       /* it has read or set what `effects` do not show */
    uint32_t line_count, lines[PATH_MOST_LINES]; /* that have been checked */
} block_path;

typedef struct {
    translate_context *context;
    mpe_core *core;
    ir_builder *ir;
    fast_block *block;
    block_path *path;
    bool is_cached, has_failed;
    bool has_started; /* the pipeline is full */
    uint32_t span_count;
    block_span spans[TRANSLATION_MOST_SPANS];
} translation;

/* path.c */

ir_ref path_get(translation *work, unsigned reg);
ir_ref path_field(translation *work, size_t offset); /* a word of the frame */
ir_ref path_get_lanes(translation *work, unsigned reg, unsigned count);
uint32_t path_get_mode(translation *work, unsigned reg, uint32_t bits);

/* The mode registers that the path has given values which are not known here. */
uint64_t path_unknown_modes(const translation *work);

uint64_t path_late_registers(const block_path *path);
bool path_meets_hazard(const translation *work, const stored_packet *packet);
bool path_meets_clash(const translation *work, const stored_packet *packet);
void path_land(translation *work, path_writes *writes);

/* Ends the path, and returns the record of that. */
fast_exit *path_exit(translation *work, exit_reason reason);

/* The same in a side region, if `test` is not 0. */
fast_exit *path_exit_if(translation *work, ir_ref test, exit_reason reason);

/* Ends the path by going on to the next block, or to the start of this one. */
void path_link(translation *work);

/* Counts the path so far as a link would, but goes on for one more cycle with its results still in flight. */
void path_extend(translation *work);

/* fetch.c */

/* Fetches from pcfetch. False if that is for the stepper. */
bool translate_fetch(translation *work, block_stage *fetched);

/* packet.c */

/* What the packet's ECU would do. */
typedef struct {
    ir_ref taken, target, backward;
    bool is_computed;
} path_jump;

/* Runs the execute stage's packet, apart from its jump. False, with the path unchanged, if that is for the stepper. */
bool translate_packet(translation *work, path_jump *jump);

#endif
