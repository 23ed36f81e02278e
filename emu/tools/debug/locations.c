#include "emu/tools/debug/locations.h"

#include "emu/tools/common/expression.h"
#include "emu/tools/common/source_text.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *backslash = strrchr(slash ? slash : path, '\\');
    return backslash ? backslash + 1 : slash ? slash + 1 : path;
}

static bool ends_with(const char *path, const char *name)
{
    const char *end = path && strlen(path) >= strlen(name) ? path + strlen(path) - strlen(name) : NULL;
    return end && strcasecmp(end, name) == 0 && (end == path || end[-1] == '/' || end[-1] == '\\');
}

/* The very file is best. Only the last part of its name is worst, since COFF keeps no more than that. */
static int likeness(const program_image *image, uint32_t file, const char *name, const char *real_path)
{
    const char *path = source_path(image, file);
    if (path && real_path && strcmp(path, real_path) == 0)
        return 5;
    if (ends_with(path, name) || ends_with(image->files[file], name))
        return path ? 4 : 3;
    return strcasecmp(last_part(image->files[file]), last_part(name)) != 0 ? 0 : path ? 1 : 2;
}

bool location_find_file(const code_map *map, const char *name, uint32_t *file, aries_error *error)
{
    const program_image *image = code_map_program(map);
    char real[PATH_MAX];
    const char *real_path = realpath(name, real);
    const char *rival = NULL;
    int best = 0;
    for (size_t i = 0; i < image->line_count; i++) {
        uint32_t each = image->lines[i].file;
        int score = image->lines[i].line && (!i || each != image->lines[i - 1].file || !image->lines[i - 1].line)
                        ? likeness(image, each, name, real_path)
                        : 0;
        const char *path = source_path(image, each);
        if (score > best) {
            rival = NULL;
            best = score;
            *file = each;
        } else if (score && score == best && path && strcmp(path, source_path(image, *file)) != 0) {
            rival = path;
        }
    }
    if (rival)
        return fail_with(error, "'%.100s' could be %.400s or %.400s", name, source_path(image, *file), rival);
    if (!image->line_count)
        return fail_with(error, "the program has no source lines; build it with -g, and do not strip or pack it");
    return best || fail_with(error, "the program has no code from a file '%.200s'; was it compiled with -g?", name);
}

/* Several objects may each list the same file. */
static bool is_same_file(const program_image *image, uint32_t one, uint32_t other)
{
    const char *path = source_path(image, one);
    const char *other_path = source_path(image, other);
    return one == other ||
           (path && other_path ? strcmp(path, other_path) == 0
                               : !path && !other_path && strcmp(image->files[one], image->files[other]) == 0);
}

static bool add_place(debug_trap *trap, code_place place)
{
    if (trap->place_count == TRAP_MOST_PLACES)
        return false;
    trap->places[trap->place_count++] = place;
    return true;
}

/* A line of C has one place in a function, its first. A line of assembly has one for each time that it was assembled.
 */
bool location_aim_at_line(code_map *map, uint32_t file, uint32_t line, debug_trap *trap, aries_error *error)
{
    const program_image *image = code_map_program(map);
    const image_line *end = image->lines + image->line_count;
    uint32_t nearest = UINT32_MAX;
    for (const image_line *row = image->lines; row < end; row++)
        if (row->line && row->line >= line && row->line < nearest && is_same_file(image, row->file, file))
            nearest = row->line;
    if (nearest == UINT32_MAX)
        return fail_with(error, "%.200s has no code at line %u or after it", last_part(image->files[file]), line);
    const c_function *done = NULL;
    for (const image_line *row = image->lines; row < end; row++) {
        if (row->line != nearest || !is_same_file(image, row->file, file))
            continue;
        const c_function *function = c_info_function_at(&image->c, row->section, row->address);
        bool goes_on = row > image->lines && row[-1].line == nearest && row[-1].file == row->file &&
                       row[-1].section == row->section;
        if (function ? function == done : goes_on)
            continue;
        done = function;
        uint32_t address = function && row->address < function->body ? function->body : row->address;
        if (!add_place(trap, code_map_place_in(map, row->section, address)))
            return fail_with(error, "that line has code in over %d places", TRAP_MOST_PLACES);
    }
    return true;
}

bool location_aim_at_function(code_map *map, const char *name, uint32_t file, debug_trap *trap)
{
    const program_image *image = code_map_program(map);
    for (const c_function *function = image->c.functions; function < image->c.functions + image->c.function_count;
         function++)
        if (strcmp(function->name, name) == 0 && (file == C_ANY_FILE || is_same_file(image, function->file, file)))
            add_place(trap, code_map_place_in(map, function->section, function->body));
    return trap->place_count;
}

/* Cores differ in their RAM, so any one that could have a packet there will do. */
bool location_aim_at_place(const code_map *map, code_place place, debug_trap *trap, aries_error *error)
{
    const aries_chip *chip = inspect_chip(map->machine);
    bool is_ram = place.section || memory_external(chip, place.address, 2);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        is_ram |= memory_local_ram(&chip->cores[mpe], place.address, 2) != NULL;
    if (place.address % 2 || !is_ram)
        return fail_with(error, "no packet can be at $%08x, which is %s", place.address, is_ram ? "odd" : "not in RAM");
    return add_place(trap, place);
}

bool location_aim_at_memory(const stack_frame *frame, code_place place, uint32_t size, debug_trap *trap,
                            aries_error *error)
{
    const aries_chip *chip = inspect_chip(frame->map->machine);
    uint32_t address = place.address;
    if (size < 1 || size > TRAP_MOST_BYTES)
        return fail_with(error, "a watchpoint covers 1 to %d bytes, not %u; watch a part of it", TRAP_MOST_BYTES, size);
    trap->places[0] = place;
    trap->place_count = 1;
    trap->size = size;
    trap->mpe = (int)frame->mpe;
    trap->address = memory_is_local(address) ? dma_system_address(frame->mpe, address) : address;
    return memory_local_ram(&chip->cores[frame->mpe], address, size) || memory_external(chip, address, size) ||
           fail_with(error, "MPE %u has no RAM at $%08x", frame->mpe, address);
}

/* A call's own memory lies between its callee's stack pointer and the one that it was entered with. */
static const stack_frame *owner_of(const call_stack *stack, uint32_t address)
{
    for (const stack_frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        unwound_register bottom = frame->call.r[CALLERS_C_STACK];
        if (frame->source.function && frame->has_entry_stack && bottom.held && address >= bottom.value &&
            address < frame->entry_stack)
            return frame;
    }
    return NULL;
}

bool location_aim_at_value(const call_stack *stack, const stack_frame *frame, const c_value *value, const char *text,
                           debug_trap *trap, aries_error *error)
{
    if (value->home != VALUE_IN_MEMORY)
        return fail_with(error, "'%.60s' is %s, and only memory can be watched; use a breakpoint with a condition",
                         text, value->home == VALUE_IN_REGISTERS ? "in a register" : "not in memory");
    const stack_frame *owner = owner_of(stack, value->address);
    trap->watched = (watched_value){.value = *value,
                                    .function = owner ? owner->source.function : NULL,
                                    .entry_stack = owner ? owner->entry_stack : 0};
    snprintf(trap->watched.text, sizeof trap->watched.text, "%s", text);
    code_place place = code_map_place(frame->map, frame->mpe, value->address);
    uint32_t size = value->bits ? (value->first_bit + value->bits + 7) / 8 : value->type->size;
    return location_aim_at_memory(
        frame, place.address == value->address ? place : (code_place){.address = value->address}, size, trap, error);
}

bool location_set_condition(const stack_frame *frame, debug_trap *trap, const char *condition, aries_error *error)
{
    stack_frame scope = *frame;
    c_value value;
    if (strlen(condition) >= sizeof trap->condition)
        return fail_with(error, "a condition has at most %d characters", TRAP_CONDITION_BYTES - 1);
    for (size_t i = 0; *condition && i < trap->place_count; i++) {
        if (trap->kind == TRAP_BREAK)
            scope = (stack_frame){.map = frame->map,
                                  .mpe = frame->mpe,
                                  .call = {.pc = trap->places[i].address, .is_caller = true},
                                  .place = trap->places[i],
                                  .source = code_map_source(frame->map, trap->places[i])};
        if (!expression_read_all(&scope, EXPRESSION_TRIAL, condition, &value, error))
            return false;
    }
    snprintf(trap->condition, sizeof trap->condition, "%s", condition);
    return true;
}
