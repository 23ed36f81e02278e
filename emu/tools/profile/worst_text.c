/* --worst as text: each slow picture beside a usual one. */
#include "emu/io/number.h"
#include "emu/tools/common/view.h"
#include "emu/tools/profile/outputs.h"

#include <inttypes.h>

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

profile_sentence profile_picture_time(const profile_results *results, timed_picture picture)
{
    profile_sentence time;
    snprintf(time.text, sizeof time.text, "%" PRIu64 " frame%s (%.1f ms)", picture.frames, plural(picture.frames),
             1000.0 * (double)(picture.frames * view_field_cycles(results->runner->machine)) / ARIES_BUS_HZ);
    return time;
}

static void print_census(const profile_results *results, FILE *file)
{
    const picture_list *pictures = &results->pictures;
    if (!pictures->count) {
        fputs("No frame ended, so there is no picture to look at.\n", file);
        return;
    }
    if (pictures->are_frames) {
        fputs("It flips too seldom for pictures to be timed, so its frames are ranked by their working cycles.\n",
              file);
        return;
    }
    uint64_t usual = pictures_usual_frames(pictures);
    size_t longer = 0;
    while (pictures->slowest_first[longer].frames > usual)
        longer++;
    fprintf(file, "Of %s pictures, %s took longer than the usual %" PRIu64 " frame%s.\n",
            number_grouped(pictures->count).text, longer ? number_grouped(longer).text : "none", usual, plural(usual));
    if (pictures->pauses)
        fprintf(file, "That leaves out %zu pause%s, in which the screen stood still and the cores had little to do.\n",
                pictures->pauses, plural(pictures->pauses));
    if (pictures->last_frames > pictures->slowest_first->frames)
        fprintf(file, "The last picture, from frame %" PRIu64 ", had taken %" PRIu64 " frames and was not finished.\n",
                results->frames.first_frame + results->frames.count - pictures->last_frames, pictures->last_frames);
}

static void print_picture(const profile_results *results, const worst_picture *worst, FILE *file)
{
    fprintf(file, "\nThe picture at frame %" PRIu64 " took %s. The usual one at frame %" PRIu64 " took %s.\n",
            worst->slow->picture.frame, profile_picture_time(results, worst->slow->picture).text,
            worst->usual->picture.frame, profile_picture_time(results, worst->usual->picture).text);
    for (size_t i = 0; i < worst->function_count && i < results->top && function_excess(&worst->functions[i]) > 0;
         i++) {
        const function_work *function = &worst->functions[i];
        if (!i)
            fprintf(file, "  %14s %14s %14s  %s\n", "excess", "working", "usual", "Function");
        fprintf(file, "  %14s %14s %14s  MPE %u in %s\n", number_grouped(function->working - function->usual).text,
                number_grouped(function->working).text, number_grouped(function->usual).text, function->mpe,
                function->place.text);
    }
    fprintf(file, "%s\n", worst->slow->verdict.text);
}

void profile_print_worst(const profile_results *results, FILE *file)
{
    const program_runner *runner = results->runner;
    message_put_escaped(runner->name, file);
    fprintf(file, ": from frame %" PRIu64 " to frame %" PRIu64 "; stop: %s\n", results->frames.first_frame,
            aries_get_report(runner->machine)->frames, runner_stop_names[runner->stop]);
    print_census(results, file);
    for (size_t i = 0; i < results->worst->count; i++)
        print_picture(results, &results->worst->all[i], file);
    if (results->worst->count) {
        timed_picture slowest = results->worst->all->slow->picture;
        uint64_t from = slowest.frame - runner->first_frame;
        fprintf(file,
                "\nFor the whole profile of the slowest, use --from-frame %" PRIu64 " --frames %" PRIu64
                " in place of --worst.\n",
                from, from + slowest.frames);
    }
}
