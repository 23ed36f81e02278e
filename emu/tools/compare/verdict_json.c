/* Scripts rely on every name here, so none may change or go. */
#include "emu/session/report.h"
#include "emu/tools/compare/verdict.h"
#include "isa/base/text.h"

static const char *const measure_keys[MEASURES] = {"picture", "ready", "run", "busy", "working"};
static const char *const agreement_names[] = {"same", "different", "unproven", "fault", "interrupted", "unfinished"};

static json_t *pair_json(uint64_t before, uint64_t after)
{
    return json_pack("{s:o, s:o}", "before", report_count(before), "after", report_count(after));
}

static json_t *measure_json(const speed_verdict *speed, speed_measure measure)
{
    return speed->has[measure] ? pair_json(speed->figures[measure][BEFORE], speed->figures[measure][AFTER])
                               : json_null();
}

/* A reason may quote a guest's output, which need not be UTF-8. */
static json_t *reason_json(const run_comparison *run)
{
    aries_error text = run->reason;
    text_make_ascii(text.message, "");
    return run->agreement == AGREEMENT_SAME ? json_null() : json_string(text.message);
}

static json_t *run_json(const run_comparison *run)
{
    json_t *time = json_object();
    for (speed_measure measure = 0; measure < MEASURE_WORKING; measure++)
        report_put(&time, measure_keys[measure], measure_json(&run->speed, measure));
    json_t *compared = json_array();
    for (compared_subject kind = 0; kind < SUBJECTS; kind++)
        if (run->compared[kind])
            report_append(&compared, json_string(subject_names[kind]));
    return json_pack("{s:b, s:s, s:o, s:o, s:o, s:o, s:o, s:s?, s:o, s:o}", "identical",
                     run->agreement == AGREEMENT_SAME, "result", agreement_names[run->agreement], "compared", compared,
                     "first_difference", reason_json(run), "pictures", report_count(run->pictures), "differing",
                     report_count(run->differing), "frames", pair_json(run->frames[BEFORE], run->frames[AFTER]),
                     "judged_by", run->speed.gain ? measure_keys[run->speed.decided_by] : NULL, "time", time, "working",
                     measure_json(&run->speed, MEASURE_WORKING));
}

/* `place` is AFTER's name for it, if AFTER has it. */
static json_t *loop_json(const loop_pair *pair)
{
    const paired_loop *before = &pair->sides[BEFORE];
    const paired_loop *after = &pair->sides[AFTER];
    const paired_loop *named = after->head ? after : before;
    return json_pack("{s:i, s:s, s:s?, s:o, s:o}", "mpe", (int)named->head->key.mpe, "place", named->name.text,
                     "place_before", before->head ? before->name.text : NULL, "working",
                     pair_json(before->working, after->working), "turns",
                     pair_json(before->iterations, after->iterations));
}

json_t *verdict_json(const compare_verdict *verdict)
{
    const run_comparison *usual = &verdict->runs[TIMING_DEFAULT];
    const run_comparison *deciding = &verdict->runs[verdict->failed_at];
    json_t *range = json_object();
    for (timing_end end = 0; end < TIMING_ENDS; end++)
        if (verdict->has_run[end])
            report_put(&range, timing_end_names[end], run_json(&verdict->runs[end]));
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        report_append(&cores, json_pack("{s:i, s:o}", "mpe", mpe, "working",
                                        pair_json(usual->speed.counts[BEFORE].working[mpe],
                                                  usual->speed.counts[AFTER].working[mpe])));
    json_t *loops = json_array();
    for (size_t i = 0; i < verdict->loop_count; i++)
        report_append(&loops, loop_json(&verdict->loops[i]));

    json_t *object = run_json(usual);
    report_put(&object, "schema", json_integer(1));
    report_put(&object, "identical", json_boolean(verdict->agrees));
    report_put(&object, "result", json_string(agreement_names[deciding->agreement]));
    report_put(&object, "first_difference", reason_json(deciding));
    if (!verdict->agrees)
        report_put(&object, "judged_by", json_null());
    report_put(&object, "slower", json_boolean(verdict_gain(verdict) < 0));
    report_put(&object, "gain_holds", json_boolean(verdict_gain_holds(verdict)));
    report_put(&object, "range", range);
    report_put(&object, "cores", cores);
    report_put(&object, "loops", loops);
    return object;
}
