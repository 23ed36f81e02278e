#include "emu/tools/profile/stretches.h"

#include "emu/tools/profile/events.h"

#include <stdlib.h>

/* Of one path, that are tried before it is learnt anew. */
enum { MOST_ORIGINS = 16 };

known_paths *stretches_create(run_profile *profile)
{
    known_paths *paths = calloc(1, sizeof *paths);
    if (!paths)
        return NULL;
    paths->profile = profile;
    paths->stretches = (path_stretch *)(paths->room + -(uintptr_t)paths->room % HOST_LINE);
    stretches_forget(paths);
    return paths;
}

void stretches_doubt(known_paths *paths, unsigned cores)
{
    for (; cores; cores &= cores - 1)
        paths->editions[__builtin_ctz(cores)] = ++paths->last_edition;
}

/* What packets are owed */

/* A dead cycle is charged to the packet before it. */
static void pay_tally(const known_paths *paths, const path_stretch *stretch, stretch_tally *tally)
{
    cycle_counts *counts = NULL;
    for (const path_step *step = stretch->steps; tally->runs && step < stretch->steps + stretch->cycles; step++) {
        if (step->site)
            counts = profile_counts_of(paths->profile, step->site, tally->function);
        if (counts)
            counts->by_cause[step->site ? PIPELINE_NO_STALL : ARIES_STALL_BRANCH] += tally->runs;
    }
    *tally = (stretch_tally){0};
}

/* A function that has none takes the first tally, and the last is paid to make room. */
stretch_tally *stretches_other_tally(known_paths *paths, path_stretch *stretch, profiled_function *function)
{
    stretch_tally *last = &stretch->tallies[STRETCH_TALLIES - 1];
    for (stretch_tally *tally = stretch->tallies; tally <= last; tally++)
        if (tally->function == function)
            return tally;
    pay_tally(paths, stretch, last);
    memmove(stretch->tallies + 1, stretch->tallies, (STRETCH_TALLIES - 1) * sizeof *last);
    *stretch->tallies = (stretch_tally){function, 0, profile_counts_of(paths->profile, stretch->last, function)};
    return stretch->tallies;
}

static void settle_step(const path_step *step)
{
    const path_stretch *stretch = step->stretch;
    profiled_packet *packet = step->site->note;
    if (stretch->arrival.order <= packet->arrival.order)
        return;
    packet->arrival = stretch->arrival;
    packet->arrival.time.cycles += (uint64_t)(step - stretch->steps);
    if (!step->site->is_landmark)
        step->site->frame = stretch->frame;
}

void stretches_settle(const code_site *site)
{
    const profiled_packet *packet = site->note;
    for (const path_step *step = packet ? packet->steps : NULL; step; step = step->next_at_site)
        settle_step(step);
}

static void pay_all(const known_paths *paths, path_stretch *stretch)
{
    for (size_t i = 0; i < STRETCH_TALLIES; i++)
        pay_tally(paths, stretch, &stretch->tallies[i]);
    for (const path_step *step = stretch->steps; step < stretch->steps + stretch->cycles && step->site; step++)
        settle_step(step);
}

void stretches_forget(known_paths *paths)
{
    for (path_stretch *stretch = paths->stretches; stretch < paths->stretches + paths->stretch_count; stretch++) {
        pay_all(paths, stretch);
        *stretch = (path_stretch){0};
    }
    for (const path_step *step = paths->steps; step < paths->steps + paths->step_count; step++)
        if (step->site)
            ((profiled_packet *)step->site->note)->steps = NULL;
    paths->stretch_count = 1;
    paths->step_count = 0;
    stretches_doubt(paths, (1U << ARIES_CORES) - 1);
}

/* Cutting */

/* Gives a stretch these steps. It keeps its jump only if one of them takes that. */
static void lay_out(path_stretch *stretch, path_step *steps, size_t cycles)
{
    bool jumps = false;
    stretch->steps = steps;
    stretch->cycles = (uint8_t)cycles;
    stretch->loads = 0;
    stretch->first = steps->site;
    for (path_step *step = steps; step < steps + cycles; step++) {
        step->stretch = stretch;
        stretch->loads += step->has_load;
        if (!step->site || !steps->site)
            continue;
        stretch->last = step->site;
        stretch->bytes = (uint16_t)(step->site->key.pc - steps->site->key.pc);
        jumps |= step->site == stretch->jump_from;
    }
    stretch->jump = jumps ? stretch->jump : ISA_OP_NONE;
}

/* No jump lands within a stretch, so its second part never begins with a landing. */
static void cut_before(known_paths *paths, path_step *step)
{
    path_stretch *stretch = step->stretch;
    path_stretch *rest = &paths->stretches[paths->stretch_count++];
    size_t before = (size_t)(step - stretch->steps);
    pay_all(paths, stretch);
    *rest = (path_stretch){.next = stretch->next,
                           .jump_from = stretch->jump_from,
                           .return_address = stretch->return_address,
                           .jump = stretch->jump,
                           .ends_iteration = stretch->ends_iteration};
    lay_out(rest, step, stretch->cycles - before);
    lay_out(stretch, stretch->steps, before);
    stretch->next = rest;
    stretch->ends_iteration = false;
}

void stretches_mark(known_paths *paths, code_site *site)
{
    const profiled_packet *packet = site->note;
    stretches_settle(site);
    site->is_landmark = true;
    for (path_step *step = packet ? packet->steps : NULL; step; step = step->next_at_site)
        if (step != step->stretch->steps)
            cut_before(paths, step);
}

/* Paths */

static path_stretch *noted_stretch(const known_paths *paths, const run_log *log, uint32_t path, unsigned mpe)
{
    path_stretch *first = stretches_noted(paths, log, path, mpe);
    return first->edition && first->path == path && first->mpe == mpe ? first : NULL;
}

static path_stretch *note_stretch(const known_paths *paths, const run_log *log, path_stretch *first)
{
    log_cycle_of(log, first->path)->notes[first->mpe] = (uint32_t)((char *)first - (char *)paths->stretches);
    first->edition = paths->editions[first->mpe];
    return first;
}

static bool has_its_origins(const path_stretch *stretch)
{
    for (; stretch; stretch = stretch->next)
        for (const path_step *step = stretch->steps; step < stretch->steps + stretch->cycles; step++)
            if (step->site && *step->origin_slot != step->origin_entry)
                return false;
    return true;
}

/* An overlay has come or gone since the path was last read, but its own code seldom has another origin for that. */
path_stretch *stretches_search(known_paths *paths, const run_log *log, uint32_t path, unsigned mpe)
{
    path_stretch *noted = noted_stretch(paths, log, path, mpe);
    path_stretch *first = noted;
    for (unsigned tried = 0; first && tried < MOST_ORIGINS; tried++) {
        if (has_its_origins(first))
            return note_stretch(paths, log, first);
        first = paths->stretches + first->other == noted ? NULL : paths->stretches + first->other;
    }
    return NULL;
}

size_t stretches_list_cycles(const logged_cycle *path, const logged_cycle *cycles[LOG_MOST_PATH_CYCLES])
{
    size_t count = 0;
    for (const logged_cycle *cycle = path; cycle; cycle = cycle->before)
        count++;
    for (size_t at = count; at--; path = path->before)
        cycles[at] = path;
    return count;
}

/* False if a packet has no record, as when it was held while its code got another origin. */
static bool find_sites(known_paths *paths, unsigned mpe, const logged_cycle *const *cycles, size_t count)
{
    path_step *step = paths->steps + paths->step_count;
    for (size_t i = 0; i < count; i++, step++) {
        *step = (path_step){.cycle = cycles[i], .has_load = cycles[i]->has_load};
        if (!cycles[i]->packet)
            continue;
        step->site = code_map_site(&paths->profile->tracker.map, mpe, cycles[i]->pc, cycles[i]->packet);
        step->origin_slot = step->site->origin_slot;
        step->origin_entry = step->site->origin_entry;
        if (!step->site->note)
            return false;
    }
    return true;
}

static bool begins_stretch(const path_step *step)
{
    return step->site &&
           (step->site->is_landmark || !step[-1].site || (!step->cycle->is_in_slot && step[-1].cycle->is_in_slot));
}

/* The stretch that begins with `step`, in a path whose steps go on until `end`. */
static path_stretch *add_stretch(known_paths *paths, path_step *step, const path_step *end)
{
    path_stretch *stretch = &paths->stretches[paths->stretch_count++];
    path_step *start = step;
    *stretch = (path_stretch){.may_land = !start->cycle->is_in_slot};
    do {
        if (!step->site)
            continue;
        profiled_packet *packet = step->site->note;
        step->next_at_site = packet->steps;
        packet->steps = step;
        if (!step->cycle->jumps)
            continue;
        stretch->jump = (uint8_t)step->cycle->packet->decoded.unit[ISA_ECU].operation;
        stretch->jump_from = step->site;
        stretch->return_address = step->cycle->return_address;
    } while (++step < end && !begins_stretch(step));
    stretch->ends_iteration = step[-1].cycle->ends_iteration;
    lay_out(stretch, start, (size_t)(step - start));
    return stretch;
}

void stretches_learn(known_paths *paths, const run_log *log, uint32_t path, unsigned mpe)
{
    const logged_cycle *cycles[LOG_MOST_PATH_CYCLES];
    size_t count = stretches_list_cycles(log_cycle_of(log, path), cycles);
    if (paths->step_count + count > STRETCHES_MOST_STEPS)
        stretches_forget(paths);
    if (!find_sites(paths, mpe, cycles, count) || paths->profile->packets.has_failed ||
        paths->profile->tracker.map.sites.has_failed)
        return;
    path_step *start = paths->steps + paths->step_count;
    paths->step_count += (uint32_t)count;
    path_stretch *noted = noted_stretch(paths, log, path, mpe);
    path_stretch *first = add_stretch(paths, start, start + count);
    for (path_stretch *last = first; last->steps + last->cycles < start + count; last = last->next)
        last->next = add_stretch(paths, last->steps + last->cycles, start + count);
    first->path = path;
    first->mpe = (uint8_t)mpe;
    uint32_t index = (uint32_t)(first - paths->stretches);
    first->other = noted ? noted->other : index;
    if (noted)
        noted->other = index;
    note_stretch(paths, log, first);
}
