/* What two programs leave in memory and in registers, and which of that has to be the same. */
#ifndef EMU_TOOLS_COMPARE_LEFTOVERS_H
#define EMU_TOOLS_COMPARE_LEFTOVERS_H

#include "emu/session/rerun.h"
#include "emu/tools/compare/alignment.h"
#include "emu/tools/compare/data_diff.h"

enum { LEFTOVERS_MOST_REGISTERS = 128, LEFTOVERS_NAME_BYTES = 16 };

typedef struct {
    const char *name;              /* as it was given, with its size */
    uint32_t offsets[SIDES], size; /* in data_memory.h's array */
} chosen_memory;

typedef struct {
    bool has_memory, has_registers; /* the option was given, perhaps as "none" */
    size_t memory_count, register_count;
    chosen_memory *memory;
    char registers[LEFTOVERS_MOST_REGISTERS][LEFTOVERS_NAME_BYTES];
    uint8_t *at_start[SIDES];
    uint8_t *scratch[SIDES]; /* as far as it has been found */
} leftover_rules;

/* For runners that have yet to run. Free it in any case. */
bool leftovers_open(program_runner runners[SIDES], size_t most_places, leftover_rules *rules, aries_error *error);
void leftovers_free(leftover_rules *rules);

/* These take a value of --memory, and of --registers. */
bool leftovers_choose_memory(const char *text, program_runner runners[SIDES], leftover_rules *rules,
                             aries_error *error);
bool leftovers_choose_registers(const char *text, aries_machine *machine, leftover_rules *rules, aries_error *error);

/* Each compares what was chosen, or else its default: all the data, and r0. */
data_verdict leftovers_compare_memory(const leftover_rules *rules, const run_recording sides[SIDES],
                                      const rerun_start starts[SIDES], timing_end end, aries_error *text);
bool leftovers_registers_differ(const leftover_rules *rules, const run_recording sides[SIDES], aries_error *text);

#endif
