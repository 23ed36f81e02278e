#include "emu/tools/compare/leftovers.h"

#include "emu/io/number.h"
#include "emu/io/text_lines.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/profile/activity.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { GENERAL_REGISTERS = 32 };

/* Reading the options */

static bool find_memory(program_runner *runner, const char *place, int side, chosen_memory *chosen, aries_error *error)
{
    code_map *map = calloc(1, sizeof *map);
    unsigned mpe = activity_first_core(runner->machine);
    aries_error cause = {"out of memory"};
    uint32_t address = 0;
    bool is_found = map && code_map_open(map, runner->machine) && expression_value(map, mpe, place, &address, &cause);
    if (map)
        code_map_close(map);
    free(map);
    if (!is_found)
        return fail_with(error, "--memory %s: in %s, %s", chosen->name, runner->name, cause.message);
    chosen->offsets[side] =
        data_memory_offset(memory_is_local(address) ? dma_system_address(mpe, address) : address, chosen->size);
    uint8_t last;
    bool is_there = chosen->offsets[side] < DATA_MEMORY_BYTES;
    if (is_there && memory_owner_index(address) < ARIES_CORES)
        is_there = aries_peek(runner->machine, (int)(memory_is_local(address) ? mpe : memory_owner_index(address)),
                              dma_system_address(0, address + chosen->size - 1), &last, 1);
    return is_there || fail_with(error, "--memory %s: %s does not have that much data RAM at $%08x", chosen->name,
                                 runner->name, address);
}

bool leftovers_choose_memory(const char *text, program_runner runners[SIDES], leftover_rules *rules, aries_error *error)
{
    rules->has_memory = true;
    if (strcasecmp(text, "none") == 0)
        return true;
    const char *colon = strrchr(text, ':');
    uint64_t size = 0;
    if (!colon || !number_parse(colon + 1, UINT32_MAX, &size) || !size)
        return fail_with(error, "--memory: '%s' is not PLACE:BYTES, such as result:16", text);
    chosen_memory *chosen = &rules->memory[rules->memory_count++];
    *chosen = (chosen_memory){.name = text, .size = (uint32_t)size};
    char *place = strndup(text, (size_t)(colon - text));
    bool is_found = place ? find_memory(&runners[BEFORE], place, BEFORE, chosen, error) &&
                                find_memory(&runners[AFTER], place, AFTER, chosen, error)
                          : fail_with(error, "out of memory");
    free(place);
    return is_found;
}

static bool add_register(aries_machine *machine, const char *name, leftover_rules *rules, aries_error *error)
{
    uint32_t value;
    if (strlen(name) >= LEFTOVERS_NAME_BYTES || !aries_get_register(machine, 0, name, &value))
        return fail_with(error, "--registers: there is no register " TEXT_WORD "; a list is like r0-r11,r29", name);
    if (rules->register_count == LEFTOVERS_MOST_REGISTERS)
        return fail_with(error, "--registers: the limit is %d", LEFTOVERS_MOST_REGISTERS);
    snprintf(rules->registers[rules->register_count++], LEFTOVERS_NAME_BYTES, "%s", name);
    return true;
}

static bool read_general(char *name, uint64_t *number)
{
    name = text_lines_trim(name, TEXT_SPACES);
    return *name == 'r' && number_parse(name + 1, GENERAL_REGISTERS - 1, number);
}

static bool read_register_range(char *item, aries_machine *machine, leftover_rules *rules, aries_error *error)
{
    for (char *letter = item; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    char *dash = strchr(item, '-');
    if (!dash)
        return add_register(machine, text_lines_trim(item, TEXT_SPACES), rules, error);
    *dash = '\0';
    uint64_t first = 0;
    uint64_t last = 0;
    if (!read_general(item, &first) || !read_general(dash + 1, &last) || first > last)
        return fail_with(error, "--registers: '%.16s-%.16s' is not a rising range within r0-r31", item, dash + 1);
    for (uint64_t number = first; number <= last; number++) {
        char name[LEFTOVERS_NAME_BYTES];
        snprintf(name, sizeof name, "r%d", (int)number);
        if (!add_register(machine, name, rules, error))
            return false;
    }
    return true;
}

bool leftovers_choose_registers(const char *text, aries_machine *machine, leftover_rules *rules, aries_error *error)
{
    rules->has_registers = true;
    if (strcasecmp(text, "none") == 0)
        return true;
    char *copy = strdup(text);
    bool is_read = copy || fail_with(error, "out of memory");
    for (char *rest = copy; is_read && rest;)
        is_read = read_register_range(strsep(&rest, ","), machine, rules, error);
    free(copy);
    return is_read;
}

bool leftovers_open(program_runner runners[SIDES], size_t most_places, leftover_rules *rules, aries_error *error)
{
    *rules = (leftover_rules){.memory = calloc(most_places + 1, sizeof *rules->memory)};
    for (int side = 0; side < SIDES; side++) {
        rules->at_start[side] = data_memory_copy(runners[side].machine);
        rules->scratch[side] = calloc(DATA_MEMORY_BYTES, 1);
        if (!rules->memory || !rules->at_start[side] || !rules->scratch[side])
            return fail_with(error, "out of memory");
    }
    return true;
}

void leftovers_free(leftover_rules *rules)
{
    free(rules->memory);
    for (int side = 0; side < SIDES; side++) {
        free(rules->at_start[side]);
        free(rules->scratch[side]);
    }
}

/* Comparing */

static data_verdict compare_chosen(const leftover_rules *rules, uint8_t *const at_end[SIDES], aries_error *text)
{
    for (const chosen_memory *chosen = rules->memory; chosen < rules->memory + rules->memory_count; chosen++) {
        const uint8_t *before = at_end[BEFORE] + chosen->offsets[BEFORE];
        const uint8_t *after = at_end[AFTER] + chosen->offsets[AFTER];
        for (uint32_t i = 0; i < chosen->size; i++) {
            if (before[i] != after[i]) {
                fail_with(text, "byte %u of %s is $%02x, not $%02x", i, chosen->name, after[i], before[i]);
                return DATA_DIFFERS;
            }
        }
    }
    return DATA_SAME;
}

static bool find_scratch(const rerun_start *start, timing_end end, uint64_t cycles, uint8_t *marks)
{
    aries_error error;
    program_runner again;
    bool is_open = rerun_open(start, end, &again, &error) || message_error(&error);
    if (is_open) {
        scratch_watch watch;
        scratch_watch_begin(&watch, again.machine, marks);
        rerun_to_cycle(&again, cycles);
        scratch_watch_end(&watch);
    }
    rerun_close(&again);
    return is_open;
}

/* Finding the stacks takes a run on the stepper, so it waits until there is a difference that they might explain. */
static data_verdict compare_all(const leftover_rules *rules, const run_recording sides[SIDES],
                                const rerun_start starts[SIDES], timing_end end, uint8_t *const at_end[SIDES],
                                aries_error *text)
{
    left_data data[SIDES];
    for (int side = 0; side < SIDES; side++)
        data[side] =
            (left_data){&starts[side].model->program->image, rules->at_start[side], at_end[side], rules->scratch[side]};
    data_verdict verdict = data_diff(&data[BEFORE], &data[AFTER], text);
    if (verdict != DATA_DIFFERS)
        return verdict;
    for (int side = 0; side < SIDES; side++)
        if (!find_scratch(&starts[side], end, sides[side].pace.counts.cycles, rules->scratch[side]))
            return DATA_LACKED_MEMORY;
    return data_diff(&data[BEFORE], &data[AFTER], text);
}

data_verdict leftovers_compare_memory(const leftover_rules *rules, const run_recording sides[SIDES],
                                      const rerun_start starts[SIDES], timing_end end, aries_error *text)
{
    uint8_t *at_end[SIDES] = {data_memory_copy(sides[BEFORE].runner->machine),
                              data_memory_copy(sides[AFTER].runner->machine)};
    data_verdict verdict = DATA_LACKED_MEMORY;
    if (at_end[BEFORE] && at_end[AFTER])
        verdict = rules->has_memory ? compare_chosen(rules, at_end, text)
                                    : compare_all(rules, sides, starts, end, at_end, text);
    free(at_end[BEFORE]);
    free(at_end[AFTER]);
    return verdict;
}

bool leftovers_registers_differ(const leftover_rules *rules, const run_recording sides[SIDES], aries_error *text)
{
    for (size_t i = 0; i < (rules->has_registers ? rules->register_count : 1); i++) {
        const char *name = rules->has_registers ? rules->registers[i] : "r0";
        uint32_t values[SIDES] = {sides[BEFORE].resting_r0, sides[AFTER].resting_r0};
        for (int side = 0; side < SIDES; side++)
            if (rules->has_registers || recording_has_ended(&sides[side]))
                aries_get_register(sides[side].runner->machine, (int)sides[side].first_core, name, &values[side]);
        if (values[BEFORE] != values[AFTER])
            return !fail_with(text, "%s of MPE %u is $%08x, not $%08x", name, sides[AFTER].first_core, values[AFTER],
                              values[BEFORE]);
    }
    return false;
}
