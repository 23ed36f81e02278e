/* What earlier releases stored, in tests/data/kept, still opens whole. */
#include "emu/aries.h"
#include "emu/state/fields.h"
#include "tests/support/cli.h"

#include <stdio.h>

#define KEPT(name) cli_in_project("tests/data/kept/" name)

/* It lasts until the next call. */
static const char *state_of(const char *program, int version)
{
    static char name[32];
    char path[64];
    snprintf(name, sizeof name, "%s-%d.state", program, version);
    snprintf(path, sizeof path, "tests/data/kept/%s", name);
    cli_copy(cli_in_project(path), name);
    return name;
}

START_TEST(game_has_its_picture_and_sound_and_plays_on)
{
    static const struct {
        const char *frame, *audio;
    } hashes[STATE_VERSION + 1] = {
        [1] = {"91e74be21e777e0e", "7c6baf20c725d584"}, [2] = {"91e74be21e777e0e", "048d78edeb39d72d"}};
    json_t *report = ARIES_REPORT(NULL, "--load-state", state_of("orbit", _i), "--cycles", "1");
    ck_assert_int_eq(cli_integer(report, "cycles"), 20000124);
    ck_assert_str_eq(cli_string(report, "frame_hash"), hashes[_i].frame);
    ck_assert_str_eq(cli_string(report, "audio_hash"), hashes[_i].audio);
    report = ARIES_REPORT(NULL, "--load-state", state_of("orbit", _i), "--frames", "6");
    ck_assert_int_eq(cli_integer(report, "flips"), 13);
}
END_TEST

START_TEST(cores_finish_their_jobs)
{
    cli_result result = ARIES("run", "--headless", "cases/bios/workers.cof", "--load-state", state_of("workers", _i));
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.out.text, "sum 0007a314\nproduct 1c8cfc00\n");
}
END_TEST

START_TEST(bios_finishes_its_read)
{
    const char *state = state_of("counter", _i);
    ck_assert_int_eq(ARIES("run", "--headless", "--load-state", state, KEPT("counter.cof")).status, 0xf1);
}
END_TEST

START_TEST(flash_has_its_blocks_and_settings)
{
    aries_error error;
    cli_file flash = cli_read(KEPT("counter-1.flash"));
    aries_program *program = aries_program_open(KEPT("counter.cof"), &error);
    aries_machine *machine = aries_create();
    ck_assert(program && aries_load(machine, program, &error));
    ck_assert_msg(aries_set_flash(machine, (const uint8_t *)flash.text, flash.size, &error), "%s", error.message);
    ck_assert_int_eq(aries_run_frames(machine, 60), ARIES_STOP_EXIT);
    ck_assert_int_eq(aries_exit_code(machine), 0x34);
    aries_destroy(machine);
    aries_program_free(program);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kept files");
    TCase *tests = cli_case(suite, "kept files");
    tcase_add_loop_test(tests, game_has_its_picture_and_sound_and_plays_on, 1, STATE_VERSION + 1);
    tcase_add_loop_test(tests, cores_finish_their_jobs, 1, STATE_VERSION + 1);
    tcase_add_loop_test(tests, bios_finishes_its_read, 1, STATE_VERSION + 1);
    tcase_add_test(tests, flash_has_its_blocks_and_settings);
    return suite;
}
