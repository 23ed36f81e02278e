/* Suites, whose first case is run for a moment; and the PNG files that are their goldens and masks. */
#include "emu/tools/golden/suite.h"
#include "emu/tools/golden/trial.h"
#include "tests/fuzz/targets.h"

enum { MOST_CYCLES = 2000, MOST_FRAMES = 2 };

static bool try_picture(const uint8_t *bytes, size_t size)
{
    aries_error error;
    picture_rule rule = {0};
    if (!picture_decode(bytes, size, &rule.mask, &error))
        return message_error(&error);
    ck_assert(!picture_compare(&rule.mask, &rule.mask, &rule, NULL).differs);
    picture_free(&rule.mask);
    return true;
}

/* In this process, where `aries test` would make another. */
static void run_briefly(golden_case *test_case)
{
    if (test_case->frames.count > MOST_FRAMES)
        return;
    fuzz_write_text("game.s", "start: add #1,r0\nhalt\nnop\nnop\n");
    fuzz_write_text("play.input", "1 start\n");
    test_case->cycles = (given_number){true, MOST_CYCLES};
    static const suite_folders folders = {{{"golden"}, {"golden/suite"}}, {{"failures"}, {"failures/suite"}}, NULL};
    trial_setting setting = {.folders = &folders};
    json_decref(trial_run(&setting, test_case));
}

bool fuzz_suite(const uint8_t *bytes, size_t size)
{
    aries_error error;
    if (size > 0 && bytes[0] == 0x89)
        return try_picture(bytes, size);
    fuzz_write("suite.ini", bytes, size);
    test_suite_file suite = {0};
    bool is_read = suite_read("suite.ini", &suite, &error) || message_error(&error);
    if (is_read)
        FUZZ_COMMAND(test_command, "suite.ini", "--list");
    if (is_read && suite.count > 0 && size % 4 == 0) /* running is slow */
        run_briefly(suite.cases);
    suite_free(&suite);
    return is_read;
}
