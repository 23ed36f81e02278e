/* aries profile --worst: it finds a planted stutter, and names the function. */
#include "emu/tools/profile/pictures.h"
#include "tests/tools/profiled.h"

static json_t *worst_of(const json_t *report, size_t index)
{
    return json_array_get(json_object_get(report, "worst"), index);
}

static void assert_is_the_chore(const json_t *worst, json_int_t frame)
{
    ck_assert_int_eq(cli_integer(worst, "frame"), frame);
    const json_t *function = json_array_get(json_object_get(worst, "functions"), 0);
    ck_assert_str_eq(cli_string(function, "place"), "chore");
    ck_assert_int_eq(cli_integer(function, "mpe"), 3);
    ck_assert_int_eq(cli_integer(function, "usual"), 0);
    ck_assert_double_eq_tol((double)cli_integer(function, "working"), 2e6, 500);
    ck_assert_int_eq(cli_integer(worst, "frames"), 3);
    ck_assert_int_eq(cli_integer(worst, "usual_frames"), 1);
}

/* The second run starts from a checkpoint, from the start if files may have changed, or from the user's state. */
static const char *const ways_back[][2] = {{"--top", "1"}, {"--writable", "--root=."}, {"--load-state", "ten.state"}};

START_TEST(the_stutter_is_found_and_named)
{
    profiled_write_relay("LATE_PICTURE = 90\nIDLE_PICTURE = 20");
    ARIES_REPORT(NULL, "relay.s", "--frames", "10", "--save-state", "ten.state");
    cli_result run = ARIES("profile", "relay.s", "--worst", "2", "--frames", "140", "--json", "-", ways_back[_i][0],
                           ways_back[_i][1]);
    json_t *report = profiled_json(run);
    assert_is_the_chore(worst_of(report, 0), 129);
    ck_assert_int_eq(cli_integer(worst_of(report, 1), "frames"), 1);
    ck_assert_ptr_null(worst_of(report, 2));
    ck_assert_int_eq(cli_integer(report, "frames"), _i == 2 ? 150 : 140);
    ck_assert_int_eq(cli_integer(json_object_get(report, "profile"), "from_frame"), 129);
    ASSERT_MENTIONS(run.err, "That leaves out 1 pause");
    ASSERT_MENTIONS(run.err, _i == 2 ? "--from-frame 119 --frames 122" : "--from-frame 129 --frames 132");
}
END_TEST

START_TEST(the_slowest_has_the_profile_that_from_frame_gives)
{
    profiled_write_relay("LATE_PICTURE = 6\nFIRST = 100");
    json_t *found = PROFILE("relay.s", "--worst", "1", "--frames", "12");
    json_t *direct = PROFILE("relay.s", "--from-frame", "5", "--frames", "8");
    assert_is_the_chore(worst_of(found, 0), 5);
    static const char *const members[] = {"profile", "functions", "loops", "packets", "critical_path", "evictions"};
    for (int i = 0; i < COUNT(members); i++)
        ck_assert_msg(json_equal(json_object_get(found, members[i]), json_object_get(direct, members[i])), "%s",
                      members[i]);
}
END_TEST

START_TEST(a_program_that_never_flips_has_its_frames_ranked)
{
    profiled_write_relay("LATE_PICTURE = 6\nNO_FLIPS = 1");
    json_t *worst = worst_of(PROFILE("relay.s", "--worst", "1", "--frames", "20"), 0);
    ck_assert_int_eq(cli_integer(worst, "frames"), 1);
    ck_assert_str_eq(cli_string(json_array_get(json_object_get(worst, "functions"), 0), "place"), "chore");
}
END_TEST

START_TEST(a_run_without_a_whole_frame_has_no_slow_picture)
{
    cli_result run = ARIES("profile", "--bare", "cases/loops/dma_write-100.cof", "--worst", "3", "--json", "-");
    json_t *report = profiled_json(run);
    ck_assert(json_is_array(json_object_get(report, "worst")) && !worst_of(report, 0));
    ck_assert_int_eq(profiled_sum(report, "functions", 0, "self"), cli_integer(cli_core(report, 0), "cycles"));
    ASSERT_MENTIONS(run.err, "No frame ended");
}
END_TEST

START_TEST(a_long_wait_for_the_bus_is_a_slow_picture_and_no_pause)
{
    frame_cost costs[36];
    for (int i = 0; i < COUNT(costs); i++)
        costs[i] =
            (frame_cost){.flips = i < 3 || i > 33, .cycles = 1000, .working[3] = 50, .main_busy = _i ? 950 : 200};
    picture_list pictures;
    ck_assert(pictures_find(&(frame_list){.count = COUNT(costs), .all = costs}, &pictures));
    ck_assert_uint_eq(pictures.pauses, !_i);
    ck_assert_uint_eq(pictures.slowest_first->frames, _i ? 32 : 1);
    pictures_free(&pictures);
}
END_TEST

static const char *const bad_words[][3] = {
    {"--worst=0", "--top=1", "from 1 to 100"},
    {"--worst=101", "--top=1", "from 1 to 100"},
    {"--worst=1", "--trace=trace.json", "--trace does not go with --worst"},
};

START_TEST(a_bad_option_is_refused_before_the_run)
{
    cli_result run = ARIES("profile", bad_words[_i][0], bad_words[_i][1]);
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, bad_words[_i][2]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("worst");
    TCase *tests = cli_case(suite, "worst");
    tcase_add_loop_test(tests, the_stutter_is_found_and_named, 0, COUNT(ways_back));
    tcase_add_test(tests, the_slowest_has_the_profile_that_from_frame_gives);
    tcase_add_test(tests, a_program_that_never_flips_has_its_frames_ranked);
    tcase_add_test(tests, a_run_without_a_whole_frame_has_no_slow_picture);
    tcase_add_loop_test(tests, a_bad_option_is_refused_before_the_run, 0, COUNT(bad_words));
    tcase_add_loop_test(tests, a_long_wait_for_the_bus_is_a_slow_picture_and_no_pause, 0, 2);
    return suite;
}
