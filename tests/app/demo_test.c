/* builtin:demo. */
#include "tests/support/cli.h"

#include <stdlib.h>

#define EARLY "4"
#define LATER "6"

enum { WORKERS = 3, PICTURES_BETWEEN = 1 };

static const uint8_t *pixel_at(const uint8_t *picture, int x, int y)
{
    return &picture[3 * (y * CLI_PICTURE_WIDTH + x)];
}

static json_int_t gain(const json_t *early, const json_t *later, const char *key)
{
    return cli_integer(later, key) - cli_integer(early, key);
}

START_TEST(each_picture_is_new_and_the_three_workers_share_it)
{
    cli_result result;
    const json_t *early = ARIES_REPORT(NULL, "--frames", EARLY);
    const json_t *later = ARIES_REPORT(&result, "--frames", LATER);
    ck_assert_msg(!cli_mentions(result.err, "aries: "), "%s", result.err.text);
    ck_assert_str_ne(cli_string(early, "frame_hash"), cli_string(later, "frame_hash"));
    ck_assert_int_eq(gain(early, later, "flips"), PICTURES_BETWEEN);

    json_int_t first = gain(cli_core(early, 0), cli_core(later, 0), "working");
    ck_assert_int_gt(first, gain(cli_core(early, WORKERS), cli_core(later, WORKERS), "working"));
    for (int mpe = 1; mpe < WORKERS; mpe++)
        ck_assert_int_lt(llabs(gain(cli_core(early, mpe), cli_core(later, mpe), "working") - first), first / 4);
}
END_TEST

START_TEST(the_picture_is_a_sun_over_a_grid_with_no_slice_missing)
{
    ARIES_REPORT(NULL, "--frames", EARLY, "--screenshot", "demo.png");
    const uint8_t *picture = cli_read_picture("demo.png");
    const uint8_t *sun = pixel_at(picture, CLI_PICTURE_WIDTH / 2, 140);
    ck_assert(sun[0] > 220 && sun[1] > 140 && sun[2] < 120);

    int darkest = UINT8_MAX;
    int brightest = 0;
    for (int x = 0; x < CLI_PICTURE_WIDTH; x++) {
        int green = pixel_at(picture, x, CLI_PICTURE_HEIGHT - 20)[1];
        darkest = green < darkest ? green : darkest;
        brightest = green > brightest ? green : brightest;
    }
    ck_assert_int_gt(brightest - darkest, 100);

    /* Memory that nobody drew in shows as pure green, and all of the scene has some blue. */
    for (int y = 0; y < CLI_PICTURE_HEIGHT; y++)
        for (int x = 0; x < CLI_PICTURE_WIDTH; x += CLI_PICTURE_WIDTH / 10)
            ck_assert_int_gt(pixel_at(picture, x, y)[2], 0);
}
END_TEST

/* The left end of the sun, on a row above its bands. */
static int sun_edge(const char *script)
{
    cli_write_text("play.input", script);
    ARIES_REPORT(NULL, "--frames", LATER, "--input", "play.input", "--screenshot", "demo.png");
    const uint8_t *picture = cli_read_picture("demo.png");
    int x = CLI_PICTURE_WIDTH / 2;
    while (x > 0 && pixel_at(picture, x, 160)[0] > 200)
        x--;
    return x;
}

START_TEST(turning_moves_the_sun_the_other_way)
{
    int straight = sun_edge("");
    ck_assert_int_gt(sun_edge("0 left\n"), straight);
    ck_assert_int_lt(sun_edge("0 x=127\n"), straight);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("demo");
    TCase *tests = cli_case(suite, "demo");
    tcase_add_test(tests, each_picture_is_new_and_the_three_workers_share_it);
    tcase_add_test(tests, the_picture_is_a_sun_over_a_grid_with_no_slice_missing);
    tcase_add_test(tests, turning_moves_the_sun_the_other_way);
    return suite;
}
