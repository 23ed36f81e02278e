/* The library, built for AArch64, against the `aries` program of the computer that emulates it. */
#include "emu/aries.h"
#include "tests/support/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PROGRAM "builtin:orbit"
#define FRAMES 8
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

static void assert_hash(const json_t *report, const char *name, uint64_t hash)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    ck_assert_str_eq(cli_string(report, name), text);
}

static void run_and_compare(aries_machine *machine, const json_t *report)
{
    ck_assert_int_eq(aries_run_frames(machine, FRAMES), ARIES_STOP_FRAME);
    assert_hash(report, "state_hash", aries_state_hash(machine));
    assert_hash(report, "frame_hash", aries_frame_hash(machine));
    assert_hash(report, "audio_hash", aries_audio_hash(machine));
}

START_TEST(hosts_agree_and_resume_each_others_states)
{
    aries_error error;
    aries_program *program = aries_program_open(PROGRAM, &error);
    aries_machine *machine = aries_create();
    ck_assert_msg(program && aries_load(machine, program, &error), "%s", error.message);
    run_and_compare(machine, ARIES_REPORT(NULL, PROGRAM, "--frames", TEXT(FRAMES), "--save-state", "theirs.state"));

    uint8_t *ours;
    size_t size;
    ck_assert_msg(aries_save_state(machine, &ours, &size, &error), "%s", error.message);
    cli_write("ours.state", ours, size);
    free(ours);
    aries_destroy(machine);

    cli_file theirs = cli_read("theirs.state");
    machine = aries_create();
    ck_assert_msg(aries_load(machine, program, &error) &&
                      aries_load_state(machine, (const uint8_t *)theirs.text, theirs.size, &error),
                  "%s", error.message);
    run_and_compare(machine, ARIES_REPORT(NULL, PROGRAM, "--load-state", "ours.state", "--frames", TEXT(FRAMES)));
    aries_destroy(machine);
    aries_program_free(program);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hosts");
    tcase_add_test(cli_case(suite, "hosts"), hosts_agree_and_resume_each_others_states);
    return suite;
}
