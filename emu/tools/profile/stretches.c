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
            counts = &profile_cost_of(paths->profile, step->site, tally->function)->counts;
        if (counts)
            counts->by_cause[step->site ? PIPELINE_NO_STALL : ARIES_STALL_BRANCH] += tally->runs;
    }
    *tally = (stretch_tally){0};
}

void stretches_change_function(known_paths *paths, path_stretch *stretch, profiled_function *function)
{
    size_t at = 0;
    while (at < STRETCH_TALLIES - 1 && stretch->tallies[at].function != function)
        at++;
    stretch_tally tally = stretch->tallies[at];
    if (tally.function != function) {
        pay_tally(paths, stretch, &tally);
        tally = (stretch_tally){function, 0, &profile_cost_of(paths->profile, stretch->last, function)->counts};
    }
    for (; at; at--)
        stretch->tallies[at] = stretch->tallies[at - 1];
    stretch->tallies[0] = tally;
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

/* Gives a stretch these steps, of which one may take `jump`. */
static void lay_out(path_stretch *stretch, path_step *steps, size_t cycles, flow_jump jump)
{
    stretch->steps = steps;
    stretch->cycles = (uint8_t)cycles;
    stretch->loads = 0;
    stretch->jump = (flow_jump){0};
    stretch->first = steps->site;
    stretch->loop = steps->site ? &((profiled_packet *)steps->site->note)->loop : NULL;
    for (path_step *step = steps; step < steps + cycles; step++) {
        step->stretch = stretch;
        stretch->loads += step->has_load;
        if (!step->site)
            continue;
        stretch->last = step->site;
        stretch->last_pc = step->site->key.pc;
        if (step->site == jump.from)
            stretch->jump = jump;
    }
}

/* No jump lands within a stretch, so its second part never begins with a landing. */
static void cut_before(known_paths *paths, path_step *step)
{
    path_stretch *stretch = step->stretch;
    path_stretch *rest = &paths->stretches[paths->stretch_count++];
    size_t before = (size_t)(step - stretch->steps);
    pay_all(paths, stretch);
    *rest = (path_stretch){.next = stretch->next, .ends_iteration = stretch->ends_iteration};
    lay_out(rest, step, stretch->cycles - before, stretch->jump);
    lay_out(stretch, stretch->steps, before, stretch->jump);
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

static path_stretch *noted_stretch(known_paths *paths, const logged_cycle *path, unsigned mpe)
{
    path_stretch *first = (path_stretch *)((char *)paths->stretches + path->notes[mpe]);
    return first->path == path && first->mpe == mpe ? first : NULL;
}

static path_stretch *note_stretch(known_paths *paths, logged_cycle *path, path_stretch *first)
{
    path->notes[first->mpe] = (uint32_t)((char *)first - (char *)paths->stretches);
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
path_stretch *stretches_search(known_paths *paths, logged_cycle *path, unsigned mpe)
{
    path_stretch *noted = noted_stretch(paths, path, mpe);
    path_stretch *first = noted;
    for (unsigned tried = 0; first && tried < MOST_ORIGINS; tried++) {
        if (has_its_origins(first))
            return note_stretch(paths, path, first);
        first = first->other == noted ? NULL : first->other;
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
    return step->site && (step->site->is_landmark || (!step->cycle->is_in_slot && step[-1].cycle->is_in_slot));
}

/* The stretch that begins with `step`, in a path whose steps go on until `end`. */
static path_stretch *add_stretch(known_paths *paths, path_step *step, const path_step *end)
{
    path_stretch *stretch = &paths->stretches[paths->stretch_count++];
    path_step *start = step;
    flow_jump jump = {0};
    do {
        if (!step->site)
            continue;
        profiled_packet *packet = step->site->note;
        step->next_at_site = packet->steps;
        packet->steps = step;
        if (step->cycle->jumps)
            jump = stretches_jump_of(step->cycle, step->site);
    } while (++step < end && !begins_stretch(step));
    *stretch = (path_stretch){.may_land = !start->cycle->is_in_slot, .ends_iteration = step[-1].cycle->ends_iteration};
    lay_out(stretch, start, (size_t)(step - start), jump);
    return stretch;
}

void stretches_learn(known_paths *paths, logged_cycle *path, unsigned mpe)
{
    const logged_cycle *cycles[LOG_MOST_PATH_CYCLES];
    size_t count = stretches_list_cycles(path, cycles);
    if (paths->step_count + count > STRETCHES_MOST_STEPS)
        stretches_forget(paths);
    if (!find_sites(paths, mpe, cycles, count) || paths->profile->packets.has_failed ||
        paths->profile->tracker.map.sites.has_failed)
        return;
    path_step *start = paths->steps + paths->step_count;
    paths->step_count += (uint32_t)count;
    path_stretch *noted = noted_stretch(paths, path, mpe);
    path_stretch *first = add_stretch(paths, start, start + count);
    for (path_stretch *last = first; last->steps + last->cycles < start + count; last = last->next)
        last->next = add_stretch(paths, last->steps + last->cycles, start + count);
    first->path = path;
    first->mpe = (uint8_t)mpe;
    first->other = noted ? noted->other : first;
    if (noted)
        noted->other = first;
    note_stretch(paths, path, first);
}
