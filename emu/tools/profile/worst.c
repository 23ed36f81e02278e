#include "emu/tools/profile/worst.h"

#include "emu/tools/profile/page_data.h"

#include <stdlib.h>

static int order_by_frame(const void *left, const void *right)
{
    ORDER_BY(((const examined_picture *)left)->picture.frame, ((const examined_picture *)right)->picture.frame);
    return 0;
}

static examined_picture *find_examined(worst_search *search, timed_picture picture)
{
    for (size_t i = 0; i < search->examined_count; i++)
        if (search->examined[i].picture.frame == picture.frame)
            return &search->examined[i];
    return NULL;
}

static void plan(worst_search *search, const picture_list *pictures, size_t wanted)
{
    for (size_t i = 0; i < 2 * wanted; i++) {
        timed_picture slow = pictures->slowest_first[i / 2];
        timed_picture picture = i % 2 ? pictures_usual_near(pictures, slow) : slow;
        if (!find_examined(search, picture))
            search->examined[search->examined_count++].picture = picture;
    }
    qsort(search->examined, search->examined_count, sizeof *search->examined, order_by_frame);
}

/* Up to the end of frame `last`, or to the run's stop. */
static bool profile_on(program_runner *again, uint64_t last, size_t timeline_spans, profile_findings *findings)
{
    findings->profile = profile_start_with_path(again->machine, timeline_spans);
    while (findings->profile && aries_get_report(again->machine)->frames < last && runner_is_going(again)) {
        again->pause_cycle = profile_keep_up(findings->profile);
        runner_run_frame(again, (pad_state){0});
    }
    again->pause_cycle = 0;
    return findings->profile && profile_find_all(findings, timeline_spans > 0);
}

/* Profiles cannot be kept side by side, as there may be many. */
static bool keep_summary(const profile_findings *findings, examined_picture *examined)
{
    const run_profile *profile = findings->profile;
    examined->is_done = profile->last_frame == examined->picture.frame + examined->picture.frames;
    examined->limit = findings->bottleneck.limit;
    examined->verdict = bottleneck_verdict(profile, &findings->bottleneck);
    examined->functions = calloc(profile->functions.count + 1, sizeof *examined->functions);
    for (size_t i = 0; examined->functions && i < profile->functions.count; i++) {
        const profiled_function *function = profile->functions.all[i];
        examined->functions[examined->function_count++] =
            (function_work){function->key.mpe, profile_function_name(function), profile_working(&function->self), 0};
    }
    examined->page_data = profile->path->overview ? page_data_of_profile(findings) : NULL;
    return examined->functions && (examined->page_data || !profile->path->overview);
}

static int order_by_place(const void *left, const void *right)
{
    const function_work *one = left;
    const function_work *other = right;
    ORDER_BY(one->mpe, other->mpe);
    return strcmp(one->place.text, other->place.text);
}

static int order_by_excess(const void *one, const void *other)
{
    ORDER_BY(function_excess(other), function_excess(one));
    return order_by_place(one, other);
}

static bool set_side_by_side(worst_picture *worst)
{
    size_t slow_count = worst->slow->function_count;
    size_t count = slow_count + worst->usual->function_count;
    function_work *all = worst->functions = calloc(count + 1, sizeof *all);
    if (!all)
        return false;
    memcpy(all, worst->slow->functions, slow_count * sizeof *all);
    for (size_t i = slow_count; i < count; i++) {
        const function_work *usual = &worst->usual->functions[i - slow_count];
        all[i] = (function_work){usual->mpe, usual->place, 0, usual->working};
    }
    qsort(all, count, sizeof *all, order_by_place);
    for (size_t i = 0; i < count; i++) {
        function_work *last = worst->function_count ? &all[worst->function_count - 1] : NULL;
        if (last && !order_by_place(last, &all[i])) {
            last->working += all[i].working;
            last->usual += all[i].usual;
        } else if (all[i].working || all[i].usual) {
            all[worst->function_count++] = all[i];
        }
    }
    qsort(all, worst->function_count, sizeof *all, order_by_excess);
    return true;
}

static bool examine_planned(worst_search *search, uint64_t slowest_frame, bool is_for_page, profile_findings *slowest,
                            aries_error *error)
{
    for (size_t i = 0; i < search->examined_count && !runner_was_signalled(); i++) {
        examined_picture *examined = &search->examined[i];
        timed_picture picture = examined->picture;
        if (!checkpoints_reach(&search->checkpoints, &search->again, picture.frame, error))
            return false;
        profile_findings usual = {0};
        profile_findings *findings = picture.frame == slowest_frame ? slowest : &usual;
        size_t spans = is_for_page ? page_data_spans(search->examined_count) : 0;
        bool is_kept = profile_on(&search->again, picture.frame + picture.frames, spans, findings) &&
                       keep_summary(findings, examined);
        profile_free_findings(&usual);
        if (!is_kept)
            return fail_with(error, "out of memory");
    }
    return true;
}

bool worst_examine(worst_search *search, const picture_list *pictures, size_t wanted, bool is_for_page,
                   profile_findings *slowest, aries_error *error)
{
    wanted = wanted < pictures->count ? wanted : pictures->count;
    plan(search, pictures, wanted);
    if (!rerun_open(&search->start, TIMING_DEFAULT, &search->again, error) ||
        !examine_planned(search, pictures->slowest_first->frame, is_for_page, slowest, error))
        return false;
    for (size_t i = 0; i < wanted; i++) {
        timed_picture slow = pictures->slowest_first[i];
        worst_picture worst = {.slow = find_examined(search, slow),
                               .usual = find_examined(search, pictures_usual_near(pictures, slow))};
        if (!worst.slow || !worst.usual || !worst.slow->is_done || !worst.usual->is_done)
            break;
        if (!set_side_by_side(&worst))
            return fail_with(error, "out of memory");
        search->all[search->count++] = worst;
    }
    if (slowest->profile)
        return true;
    return (wanted || checkpoints_reach(&search->checkpoints, &search->again, pictures->first_frame, error)) &&
           (profile_on(&search->again, ARIES_NO_LIMIT, is_for_page ? page_data_spans(1) : 0, slowest) ||
            fail_with(error, "out of memory"));
}

void worst_free(worst_search *search)
{
    for (size_t i = 0; i < search->examined_count; i++) {
        free(search->examined[i].functions);
        free(search->examined[i].page_data);
    }
    for (size_t i = 0; i < search->count; i++)
        free(search->all[i].functions);
    checkpoints_free(&search->checkpoints);
    rerun_close(&search->again);
    rerun_forget(&search->start);
}
