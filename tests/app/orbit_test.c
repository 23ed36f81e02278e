/* builtin:orbit, and builtin:smileys. */
#include "tests/support/cli.h"

#include "emu/aries.h"

#include <stdlib.h>
#include <string.h>

/* The game keeps its state in MPE 3's registers. */
enum { HEADING = 20, FUEL = 21, SCORE = 23, MODE = 24 };
enum { TITLE, ATTRACT, PLAYING };

static aries_program *program;
static aries_machine *machine;

static void start_game(void)
{
    aries_error error;
    program = aries_program_open("builtin:orbit", &error);
    machine = aries_create();
    ck_assert(program && machine && aries_load(machine, program, &error));
}

static void end_game(void)
{
    aries_destroy(machine);
    aries_program_free(program);
}

static void hold(unsigned buttons, int frames)
{
    aries_set_pad(machine, 1, buttons, 0, 0);
    for (int i = 0; i < frames; i++)
        ck_assert_int_eq(aries_run_frame(machine, ARIES_NO_LIMIT), ARIES_STOP_FRAME);
}

static int32_t state(int index)
{
    return (int32_t)aries_get_report(machine)->cores[3].r[index];
}

START_TEST(left_alone_it_plays_itself_at_30_pictures_a_second)
{
    hold(0, 10);
    ck_assert_int_eq(state(MODE), TITLE);
    uint64_t flips = aries_get_report(machine)->flips;
    hold(0, 430);
    ck_assert_uint_eq(aries_get_report(machine)->flips - flips, 430 / 2);
    ck_assert_int_eq(state(MODE), ATTRACT);
    ck_assert_int_gt(state(SCORE), 0);
}
END_TEST

START_TEST(the_pad_starts_a_game_turns_the_probe_and_burns_its_fuel)
{
    hold(ARIES_BUTTON_START, 8);
    ck_assert_int_eq(state(MODE), PLAYING);
    int32_t heading = state(HEADING);
    int32_t fuel = state(FUEL);
    hold(ARIES_BUTTON_RIGHT, 6);
    ck_assert_int_gt(state(HEADING), heading);
    hold(ARIES_BUTTON_LEFT, 12);
    ck_assert_int_lt(state(HEADING), heading);
    ck_assert_int_eq(state(FUEL), fuel);
    hold(ARIES_BUTTON_A, 6);
    ck_assert_int_lt(state(FUEL), fuel);
}
END_TEST

static void add_loudness(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    (void)rate;
    for (size_t i = 0; i < 2 * frames; i++)
        *(uint64_t *)context += (uint64_t)abs(samples[i]);
}

START_TEST(the_engine_is_heard_while_it_burns)
{
    uint64_t loudness = 0;
    hold(ARIES_BUTTON_START, 8);
    hold(0, 40);
    aries_set_listener(machine, add_loudness, &loudness);
    hold(0, 8);
    uint64_t coasting = loudness;
    hold(ARIES_BUTTON_A, 8);
    ck_assert_uint_gt(loudness - coasting, 2 * coasting + 1000000);
}
END_TEST

START_TEST(the_default_program_shows_a_sun_under_its_title_and_score)
{
    cli_result result;
    ARIES_REPORT(&result, "--frames", "6", "--screenshot", "orbit.png");
    ASSERT_MENTIONS(result.err, "builtin:orbit");
    ck_assert_msg(!cli_mentions(result.err, "aries: "), "%s", result.err.text);
    const uint8_t *picture = cli_read_picture("orbit.png");
    const uint8_t *sun = &picture[3 * (252 * CLI_PICTURE_WIDTH + CLI_PICTURE_WIDTH / 2)];
    ck_assert(sun[0] > 240 && sun[1] > 220 && sun[2] < 230);
    static const int rows[] = {28, 124};
    for (int i = 0; i < COUNT(rows); i++) {
        int white = 0;
        for (int x = 0; x < CLI_PICTURE_WIDTH; x++)
            white += picture[3 * (rows[i] * CLI_PICTURE_WIDTH + x) + 1] > 230;
        ck_assert_int_gt(white, 20);
    }
}
END_TEST

START_TEST(smileys_prints_how_many_keyed_sprites_fit)
{
    cli_result result;
    ARIES_REPORT(&result, "builtin:smileys", "--frames", "40");
    ck_assert_msg(strncmp(result.out.text, "keyed: ", 7) == 0, "%s", result.out.text);
    char *rest;
    long count = strtol(result.out.text + 7, &rest, 10);
    ck_assert_str_eq(rest, " sprites in two fields\n");

    /* The Main Bus moves at most a word a cycle, and each sprite's 1,024 texels are read, and three quarters written.
     */
    ck_assert_int_lt(count, 2 * 900900 / 1792);
    ck_assert_int_gt(count, 500);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("built-in programs");
    TCase *game = suite_case(suite, "game");
    tcase_add_checked_fixture(game, start_game, end_game);
    tcase_add_test(game, left_alone_it_plays_itself_at_30_pictures_a_second);
    tcase_add_test(game, the_pad_starts_a_game_turns_the_probe_and_burns_its_fuel);
    tcase_add_test(game, the_engine_is_heard_while_it_burns);
    TCase *command = cli_case(suite, "command");
    tcase_add_test(command, the_default_program_shows_a_sun_under_its_title_and_score);
    tcase_add_test(command, smileys_prints_how_many_keyed_sprites_fit);
    return suite;
}
