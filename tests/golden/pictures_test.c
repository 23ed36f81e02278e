/* Holding a case to its pictures. */
#include "emu/tools/common/snapshot.h"
#include "tests/golden/fixture.h"

#include <string.h>

enum { RAMP_WIDTH = 16, RAMP_HEIGHT = 4, PLANTED_AT = 3 * RAMP_WIDTH + 5 };

static still_picture read_picture(const char *path)
{
    cli_file file = cli_read(path);
    still_picture picture;
    aries_error error;
    ck_assert_msg(picture_decode((uint8_t *)file.text, file.size, &picture, &error), "%s", error.message);
    return picture;
}

static void write_mask(int width, int black_pixel)
{
    uint8_t pixels[4 * RAMP_WIDTH * RAMP_HEIGHT];
    memset(pixels, UINT8_MAX, sizeof pixels);
    memset(pixels + 4 * black_pixel, 0, 3);
    uint8_t *bytes = NULL;
    size_t size = 0;
    ck_assert(picture_encode(&(still_picture){width, RAMP_HEIGHT, pixels}, &bytes, &size));
    cli_write("mask.png", bytes, size);
    free(bytes);
}

START_TEST(one_wrong_pixel_is_caught_with_its_place_and_shown)
{
    make_goldens(RAMP_CASE "flips = 2\n", "");
    write_ramp("ramp.s", "WRONG_PIXEL = 1");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED),
                    "flip 2: 1 pixel differs, by up to 1 of 255, in the box from (5, 3) to (5, 3)");
    still_picture expected = read_picture("failures/ramp-flip2-expected.png");
    still_picture actual = read_picture("failures/ramp-flip2-actual.png");
    still_picture difference = read_picture("failures/ramp-flip2-difference.png");
    for (int i = 0; i < RAMP_WIDTH * RAMP_HEIGHT; i++) {
        ck_assert_int_eq(memcmp(expected.pixels + 4 * i, actual.pixels + 4 * i, 4) != 0, i == PLANTED_AT);
        ck_assert_int_eq(memcmp(difference.pixels + 4 * i, "\xff\0\0", 3) == 0, i == PLANTED_AT);
    }
    picture_free(&expected);
    picture_free(&actual);
    picture_free(&difference);

    write_ramp("ramp.s", "");
    run_suite_for(STATUS_OK);
    ck_assert_int_eq(cli_count_files("failures"), 0);
}
END_TEST

START_TEST(a_frames_golden_is_the_screenshot_of_that_frame)
{
    make_goldens(RAMP_CASE "frames = 3, 2\n", "");
    ARIES("run", "ramp.s", "--frames", "2", "--screenshot", "shot.png");
    const uint8_t *shot = cli_read_picture("shot.png");
    size_t size = 3 * CLI_PICTURE_WIDTH * CLI_PICTURE_HEIGHT;
    ck_assert(memcmp(cli_read_picture("golden/ramp-2.png"), shot, size) == 0);
    ck_assert(memcmp(cli_read_picture("golden/ramp-3.png"), shot, size) != 0);
    write_ramp("ramp.s", "WRONG_PIXEL = 40");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "frame 3: ");
}
END_TEST

START_TEST(a_raw_golden_holds_the_buffers_own_bytes)
{
    make_goldens(RAMP_CASE "frames = 2\npicture = raw\n", "");
    still_picture golden = read_picture("golden/ramp-2.png");
    ck_assert(golden.width == RAMP_WIDTH && golden.height == RAMP_HEIGHT);
    for (int i = 0; i < RAMP_WIDTH * RAMP_HEIGHT; i++)
        ck_assert_mem_eq(golden.pixels + 4 * i, ((uint8_t[]){(uint8_t)(0x30 + i), 0x70, 0x80, 0xff}), 4);
    picture_free(&golden);
}
END_TEST

START_TEST(flips_survive_a_change_of_speed_and_frames_do_not)
{
    make_goldens("program = ramp.s\npicture = raw\n[by-flip]\nflips = 1, 2\n[by-frame]\nframes = 3\n", "");
    write_ramp("ramp.s", "LAG = 2");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "ok    by-flip\nFAIL  by-frame\n");
}
END_TEST

static const struct {
    const char *keys;
    int status;
} allowances[] = {
    {"tolerance = 2", STATUS_FAILED},    {"tolerance = 3", STATUS_OK},     {"tolerance_pixels = 0", STATUS_FAILED},
    {"tolerance_pixels = 1", STATUS_OK}, {"golden = hash", STATUS_FAILED},
};

START_TEST(a_tolerance_allows_so_much_and_no_more)
{
    char suite[200];
    snprintf(suite, sizeof suite, RAMP_CASE "flips = 1\n%s\n", allowances[_i].keys);
    make_goldens(suite, "");
    write_ramp("ramp.s", "WRONG_PIXEL = 3");
    run_suite_for(allowances[_i].status);
}
END_TEST

START_TEST(a_mask_hides_its_black_pixels_alone)
{
    write_mask(RAMP_WIDTH, PLANTED_AT);
    make_goldens(RAMP_CASE "flips = 1\nmask = mask.png\n", "");
    write_ramp("ramp.s", "WRONG_PIXEL = 50");
    run_suite_for(STATUS_OK);
    write_mask(RAMP_WIDTH, PLANTED_AT + 1);
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "1 pixel differs");
    write_mask(RAMP_WIDTH / 2, 0);
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "the mask is 8x4, and the picture 16x4");
}
END_TEST

START_TEST(a_hash_is_a_line_of_text_that_a_checkout_may_have_changed)
{
    make_goldens(RAMP_CASE "flips = 1\ngolden = hash\n", "");
    char hash[32];
    snprintf(hash, sizeof hash, "%.16s\r\n", cli_read("golden/ramp-flip1.hash").text);
    cli_write_text("golden/ramp-flip1.hash", hash);
    run_suite_for(STATUS_OK);
    write_ramp("ramp.s", "WRONG_PIXEL = 1");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "flip 1: its hash is ");
    ck_assert(exists("failures/ramp-flip1-actual.png"));
}
END_TEST

static const char *const goldens[] = {
    RAMP_CASE "frames = 2\n",   RAMP_CASE "flips = 1\ngolden = hash\n", RAMP_CASE "sound = yes\n",
    RAMP_CASE "output = yes\n", RAMP_CASE "flips = 1\nexpect = fail\n",
};

START_TEST(a_missing_golden_is_a_failure_and_is_not_made)
{
    cli_write_text("suite.ini", goldens[_i]);
    write_ramp("ramp.s", "");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "is missing; --update");
    ck_assert(!exists("golden"));
}
END_TEST

START_TEST(a_golden_that_is_no_picture_is_a_failure_until_updated)
{
    make_goldens(RAMP_CASE "flips = 1\n", "");
    ck_assert_int_eq(truncate("golden/ramp-flip1.png", 50), 0);
    ASSERT_MENTIONS(run_suite_for(STATUS_BAD_INPUT), "golden/ramp-flip1.png is not a PNG");
    ASSERT_MENTIONS(ARIES("test", "suite.ini", "--update").out, "updated golden/ramp-flip1.png");
    run_suite_for(STATUS_OK);
}
END_TEST

static const struct {
    const char *suite, *message;
} absences[] = {
    {RAMP_CASE "flips = 1, 9\n", "flip 9 had not come by frame 3 (stop: exit)"},
    {RAMP_CASE "flips = 3\nlimit = 2\n", "flip 3 had not come by frame 2 (stop: frames); the key 'limit'"},
    {RAMP_CASE "frames = 3\ncycles = 1000000\n", "frame 3 had not come by frame 1 (stop: cycles)"},
    {RAMP_CASE "flips = 1\npicture = overlay\n", "flip 1: the overlay channel shows no buffer"},
};

START_TEST(a_picture_that_never_comes_is_a_failure_even_when_updating)
{
    cli_write_text("suite.ini", absences[_i].suite);
    write_ramp("ramp.s", "");
    cli_result result = ARIES("test", "suite.ini", "--update");
    ASSERT_MENTIONS(result.out, absences[_i].message);
    ASSERT_STATUS(result, STATUS_FAILED);
    ck_assert(!exists("golden"));
}
END_TEST

START_TEST(a_case_counts_from_its_saved_state)
{
    write_ramp("ramp.s", "LAG = 1");
    ARIES("run", "ramp.s", "--frames", "2", "--save-state", "two.state");
    make_goldens(
        "program = ramp.s\n[whole]\nframes = 4\nflips = 2\n[resumed]\nstate = two.state\nframes = 2\nflips = 1\n",
        "LAG = 1");
    ck_assert(memcmp(cli_read_picture("golden/whole-4.png"), cli_read_picture("golden/resumed-2.png"),
                     3 * CLI_PICTURE_WIDTH * CLI_PICTURE_HEIGHT) == 0);
    cli_file whole = cli_read("golden/whole-flip2.png");
    cli_file resumed = cli_read("golden/resumed-flip1.png");
    ck_assert(whole.size == resumed.size && memcmp(whole.text, resumed.text, whole.size) == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("golden pictures");
    TCase *tests = cli_case(suite, "pictures");
    tcase_add_test(tests, one_wrong_pixel_is_caught_with_its_place_and_shown);
    tcase_add_test(tests, a_frames_golden_is_the_screenshot_of_that_frame);
    tcase_add_test(tests, a_raw_golden_holds_the_buffers_own_bytes);
    tcase_add_test(tests, flips_survive_a_change_of_speed_and_frames_do_not);
    tcase_add_loop_test(tests, a_tolerance_allows_so_much_and_no_more, 0, COUNT(allowances));
    tcase_add_test(tests, a_mask_hides_its_black_pixels_alone);
    tcase_add_test(tests, a_hash_is_a_line_of_text_that_a_checkout_may_have_changed);
    tcase_add_loop_test(tests, a_missing_golden_is_a_failure_and_is_not_made, 0, COUNT(goldens));
    tcase_add_test(tests, a_golden_that_is_no_picture_is_a_failure_until_updated);
    tcase_add_loop_test(tests, a_picture_that_never_comes_is_a_failure_even_when_updating, 0, COUNT(absences));
    tcase_add_test(tests, a_case_counts_from_its_saved_state);
    return suite;
}
