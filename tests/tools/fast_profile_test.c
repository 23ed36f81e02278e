/* The fast engine's profile against the stepper's. ARIES_LAST_SEED=500 tries more random programs than usual. */
#include "tests/fast/random_program.h"
#include "tests/support/suite.h"
#include "tests/tools/profiled.h"

#include <stdlib.h>

enum { SEEDS = 10 };

/* In this one, a core is often restarted from outside. */
enum { RESTARTING_SEED = 39 };

static const char *const WORKLOADS[] = {"compiled", "idle",   "interrupts", "messages",
                                        "overlays", "render", "sprites",    "tiles"};

/* A random program may end with a fault, and is profiled all the same. */
static json_t *profile_on(const char *engine, const char *const *options)
{
    const char *words[24] = {"profile", "--json", "-", "--engine", engine};
    for (size_t i = 0; options[i]; i++)
        words[5 + i] = options[i];
    json_t *report = cli_parse_json(cli_finish(cli_start((cli_streams){0}, words)).out);
    bool was_stepped = cli_integer(json_object_get(report, "host"), "events") == 0;
    ck_assert_int_eq(was_stepped, strcmp(engine, "step") == 0);
    ck_assert_uint_gt(json_array_size(json_object_get(report, "packets")), 0);
    json_object_del(report, "host");
    return report;
}

static void assert_as_stepped(const char *engine, const char *const *options)
{
    json_t *stepped = profile_on("step", options);
    json_t *other = profile_on(engine, options);
    ck_assert_uint_eq(json_object_size(stepped), json_object_size(other));
    for (void *at = json_object_iter(stepped); at; at = json_object_iter_next(stepped, at))
        ck_assert_msg(json_equal(json_object_iter_value(at), json_object_get(other, json_object_iter_key(at))),
                      "'%s' differs from the stepper's", json_object_iter_key(at));
}

START_TEST(a_workload_has_the_same_profile)
{
    char path[64];
    snprintf(path, sizeof path, "tests/bench/workloads/%s.s", WORKLOADS[_i]);
    assert_as_stepped("fast", CLI_WORDS(cli_in_project(path), "--cycles", "1200000"));
}
END_TEST

START_TEST(the_built_in_game_has_the_same_profile)
{
    assert_as_stepped("fast", CLI_WORDS("builtin:orbit", "--frames", "7"));
}
END_TEST

START_TEST(a_late_start_has_the_same_profile_on_the_interpreter)
{
    assert_as_stepped("interpret", CLI_WORDS("builtin:orbit", "--from-frame", "4", "--frames", "6"));
}
END_TEST

START_TEST(a_random_program_has_the_same_profile)
{
    random_program made = random_program_make((uint64_t)_i, FEATURE_ALL);
    random_program_dump(&made, "random");
    char chip[16];
    char mhz[16];
    char cycles[32];
    snprintf(chip, sizeof chip, "aries%d", made.chip);
    snprintf(mhz, sizeof mhz, "%d", made.mhz);
    snprintf(cycles, sizeof cycles, "%llu", (unsigned long long)made.cycles);
    random_program_free(&made);
    assert_as_stepped("fast", CLI_WORDS("random.s", "--bare", "--chip", chip, "--mhz", mhz, "--timing", "random.timing",
                                        "--cycles", cycles));
}
END_TEST

Suite *test_suite(void)
{
    const char *last_seed = getenv("ARIES_LAST_SEED");
    Suite *suite = suite_create("fast profile");
    TCase *programs = cli_case(suite, "programs");
    tcase_add_loop_test(programs, a_workload_has_the_same_profile, 0, COUNT(WORKLOADS));
    tcase_add_test(programs, the_built_in_game_has_the_same_profile);
    tcase_add_test(programs, a_late_start_has_the_same_profile_on_the_interpreter);
    TCase *seeded = cli_case(suite, "random");
    tcase_add_loop_test(seeded, a_random_program_has_the_same_profile, RESTARTING_SEED, RESTARTING_SEED + 1);
    tcase_add_loop_test(seeded, a_random_program_has_the_same_profile, 1,
                        1 + (last_seed ? (int)strtol(last_seed, NULL, 10) : SEEDS));
    return suite;
}
