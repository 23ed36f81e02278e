/* The system settings and the calendar. */
#include "tests/bios/caller.h"

enum { INVALID = 22, WRONG_LENGTH = 91 };

static const char names[] = "LANGUAGE = 6\n COUNTRY = 12\n TV = 28\n SYSTEM = 1\n CURRENT = 2\n"
                            ".macro get setting,which,to\n poke RAM,0\n call4 _GetSystemSetting,setting,RAM,4,which\n"
                            "peek RAM,to\n lsr #24,to\n.mend\n"
                            ".macro set setting,value\n poke RAM,value << 24\n"
                            "call4 _SetSystemSetting,setting,RAM,1,CURRENT\n.mend\n";

static void load(aries_machine *machine, const char *program)
{
    caller_load_on(machine, guest_text("%s%s", names, program), "");
}

START_TEST(defaults_follow_the_players_region)
{
    aries_machine *machine = aries_create();
    aries_set_pal(machine, _i);
    load(machine, "get TV,CURRENT,r12\n get LANGUAGE,SYSTEM,r13\n call0 _GetParentalControl\n keep r14\n");
    const uint32_t values[] = {(uint32_t)_i, 1, 0xf};
    ck_assert_mem_eq(caller_finish() + 12, values, sizeof values);
}

START_TEST(wrong_settings_and_lengths_are_refused)
{
    load(aries_create(), "call2 _GetSystemSettingLength,COUNTRY,RAM\n peek RAM,r12\n"
                         "call4 _GetSystemSetting,COUNTRY,RAM,1,CURRENT\n keep r13\n"
                         "call4 _SetSystemSetting,COUNTRY,RAM,3,CURRENT\n keep r14\n"
                         "call4 _GetSystemSetting,34,RAM,4,CURRENT\n keep r15\n"
                         "call4 _SetSystemSetting,LANGUAGE,RAM,1,SYSTEM\n keep r16\n");
    const uint32_t values[] = {2, WRONG_LENGTH, WRONG_LENGTH, INVALID, INVALID};
    ck_assert_mem_eq(caller_finish() + 12, values, sizeof values);
}

START_TEST(only_stored_settings_reach_the_next_machine)
{
    static uint8_t image[ARIES_FLASH_BYTES];
    load(aries_create(), "set LANGUAGE,2\n get LANGUAGE,SYSTEM,r12\n call0 _StoreSystemSettings\n set LANGUAGE,3\n"
                         "get LANGUAGE,CURRENT,r13\n call0 _LoadDefaultSystemSettings\n get LANGUAGE,CURRENT,r14\n"
                         "call0 _LoadSystemSettings\n get LANGUAGE,CURRENT,r15\n set LANGUAGE,3\n");
    const uint32_t values[] = {1, 3, 1, 2};
    ck_assert_mem_eq(caller_finish() + 12, values, sizeof values);
    size_t size;
    const uint8_t *bytes = aries_get_flash(subject->machine, &size);
    memcpy(image, bytes, size);
    guest_free(subject);

    aries_error error;
    load(aries_create(), "get LANGUAGE,CURRENT,r12\n");
    ck_assert(aries_set_flash(subject->machine, image, size, &error));
    ck_assert_uint_eq(caller_finish()[12], 2);
}

START_TEST(calendar_runs_once_it_has_been_set)
{
    caller_load("call2 _TimeOfDay,now,0\n keep r12\n call2 _TimeOfDay,never,1\n keep r13\n call2 _TimeOfDay,eve,1\n"
                "call1 _TimeToSleep,1000\n call2 _TimeOfDay,now,0\n keep r14\n",
                "now: .ds.s 12\n eve: .dc.s 59,59,23,0,28,2,2004,1,300\n never: .dc.s 0,0,24,0,1,1,2001,0,0\n");
    ck_assert_int_eq(guest_run(subject, 65), ARIES_STOP_EXIT);
    const uint32_t results[] = {UINT32_MAX, UINT32_MAX, 0};
    ck_assert_mem_eq(guest_core(subject, 3)->r + 12, results, sizeof results);
    const uint32_t sunday_the_29th[] = {0, 0, 0, 0, 29, 2, 2004, 1, 300};
    for (uint32_t i = 0; i < COUNT(sunday_the_29th); i++)
        ck_assert_uint_eq(caller_word("now", i), sunday_the_29th[i]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS settings");
    TCase *tests = caller_case(suite, "settings");
    tcase_add_loop_test(tests, defaults_follow_the_players_region, 0, 2);
    tcase_add_test(tests, wrong_settings_and_lengths_are_refused);
    tcase_add_test(tests, only_stored_settings_reach_the_next_machine);
    tcase_add_test(tests, calendar_runs_once_it_has_been_set);
    return suite;
}
