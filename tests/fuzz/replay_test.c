/* Runs each fuzz target on its seeds, and on the inputs that once broke it. */
#include "tests/fuzz/fence.h"
#include "tests/fuzz/targets.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANDOM_SEEDS = 8 };

typedef struct {
    const fuzz_target *target;
    int accepted;
} replay;

static void replay_seed(void *context, const char *name, const uint8_t *bytes, size_t size)
{
    replay *run = context;
    if (getenv("ARIES_FUZZ_SHOW"))
        fprintf(stderr, "== %s\n", name);
    bool is_sound = fuzz_run(run->target, bytes, size);
    ck_assert_msg(is_sound || !strstr(name, "/seed-"), "%s is refused, so it is a poor seed", name);
    run->accepted += is_sound;
}

START_TEST(seeds_and_findings_break_no_rule)
{
    replay run = {&fuzz_targets[_i], 0};
    fuzz_each_seed(run.target, RANDOM_SEEDS, replay_seed, &run);
    ck_assert_int_gt(run.accepted, 0);
}
END_TEST

static bool run_text(fuzz_function *function, const char *before, const char *path, const char *after)
{
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s%s%s", before, path, after);
    return fuzz_run(&(fuzz_target){.run = function, .names_files = true}, (const uint8_t *)text, strlen(text));
}

START_TEST(an_input_reaches_no_file_outside_its_scratch_folder)
{
    char path[PATH_MAX];
    ck_assert(realpath("tests/timing/rig.i", path));
    ck_assert(run_text(fuzz_source, ".include \"", "Part.i", "\"\nnop\n"));
    ck_assert(!run_text(fuzz_source, ".include \"", path, "\"\nnop\n"));
    ck_assert_str_ne(fence_refused(), "");

    ck_assert(run_text(fuzz_debugger, "save-state ", "here", "\n"));
    ck_assert(!run_text(fuzz_debugger, "save-state ", "../aries-fuzz-stray", "\n"));
    ck_assert_str_ne(fence_refused(), "");
}
END_TEST

Suite *test_suite(void)
{
    int count = 0;
    while (fuzz_targets[count].name)
        count++;
    Suite *suite = suite_create("fuzz targets");
    TCase *tests = suite_case(suite, "replay");
    tcase_add_loop_test(tests, seeds_and_findings_break_no_rule, 0, count);
    tcase_add_test(tests, an_input_reaches_no_file_outside_its_scratch_folder);
    return suite;
}
