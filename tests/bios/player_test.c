/* The BIOS on other players than the default: PAL, and Aries 3 with _CompatibilityMode. */
#include "tests/bios/caller.h"

enum { PAL_LINE_CYCLES = 3456, PAL_FIELD_CYCLES = 1080000, LATENCY = 3000, DOUBLE_SPEED = 1 << 9 };

static const uint32_t *run_on_pal(const char *program, const char *rest)
{
    aries_machine *machine = aries_create();
    aries_set_pal(machine, true);
    caller_load_on(machine, program, rest);
    return caller_finish();
}

static const uint32_t *run_on_aries_3(int mhz, const char *program, const char *rest)
{
    aries_machine *machine = aries_create();
    aries_error error;
    aries_set_chip(machine, ARIES_CHIP_3);
    ck_assert(aries_set_mhz(machine, mhz, &error));
    caller_load_on(machine, program, rest);
    return caller_finish();
}

START_TEST(pal_blanks_50_times_a_second_from_line_311)
{
    run_on_pal(guest_text("call1 _VidSync,%d", _i), "");
    uint64_t blanking = 310 * PAL_LINE_CYCLES + (uint64_t)(_i - 1) / 2 * 2 * PAL_FIELD_CYCLES;
    blanking += _i % 2 ? 0 : 313 * PAL_LINE_CYCLES;
    ck_assert_uint_ge(aries_get_report(subject->machine)->cycles, blanking);
    ck_assert_uint_lt(aries_get_report(subject->machine)->cycles, blanking + LATENCY);
}

START_TEST(pal_is_what_the_query_reports)
{
    const uint32_t *r = run_on_pal("call1 _VidQueryConfig,display\n keep r12", ".align.v\n display: .ds.s 10");
    ck_assert_uint_eq(r[12], 2);
    ck_assert_uint_eq(caller_word("display", 0), 720);
    ck_assert_uint_eq(caller_word("display", 1), 576);
    ck_assert_uint_eq(caller_word("display", 4), 50 << 16);
}

/* The buffer is white, and the border black. */
START_TEST(pal_setup_fills_all_576_rows)
{
    run_on_pal("mv_s #$eb808000,r4\n call4 _DMABiLinear,$0801c040,SDRAM,8 << 16,8 << 16\n"
               "call5 _VidSetup,SDRAM,$0001c040,8,8,0\n call1 _VidSync,4",
               "");
    const aries_picture *picture = aries_get_picture(subject->machine);
    ck_assert_int_eq(picture->height, 576);
    for (int i = 0; i < picture->width * picture->height * 3; i++)
        if (picture->rgb[i] != 255)
            ck_abort_msg("row %d is not white", i / 3 / picture->width);
}

START_TEST(aries_2_cannot_change_mode)
{
    const uint32_t *r = caller_run("call1 _CompatibilityMode,1\n keep r12\n ld_s mpectl,r13\n nop", "");
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_uint_eq(r[13] & DOUBLE_SPEED, 0);
}

START_TEST(mode_starts_as_the_clock_does_and_the_old_one_is_returned)
{
    const uint32_t *r = run_on_aries_3(_i ? 108 : 54,
                                       "call1 _CompatibilityMode,1\n keep r12\n call1 _CompatibilityMode,2\n keep r13\n"
                                       "call1 _CompatibilityMode,0\n keep r14\n call1 _CompatibilityMode,0\n keep r15",
                                       "");
    ck_assert_uint_eq(r[12], (uint32_t)_i);
    ck_assert_uint_eq(r[13], UINT32_MAX);
    ck_assert(caller_noticed("_CompatibilityMode: there is no mode 2"));
    ck_assert_uint_eq(r[14], 1);
    ck_assert_uint_eq(r[15], 0);
}

/* Each core takes 400,000 of its own cycles, one after the other. */
START_TEST(mode_sets_the_speed_of_every_mpe)
{
    run_on_aries_3(_i ? 54 : 108,
                   guest_text("call1 _CompatibilityMode,%d\n call0 _MediaShutdownMPE\n spin 100000\n"
                              ".macro use mpe\n start_helper mpe\n call1 _MPEWait,mpe\n.mend\n use 0\n use 1\n use 2",
                              _i),
                   "helper\n spin 100000\n halt\n nop\n nop");
    uint64_t least = _i ? 800000 : 1600000;
    ck_assert_uint_ge(aries_get_report(subject->machine)->cycles, least);
    ck_assert_uint_lt(aries_get_report(subject->machine)->cycles, least + 50000);
}

static uint32_t cache_bytes(uint32_t control)
{
    return ((control >> 8 & 7) + 1) * (1024U << (control >> 4 & 3));
}

START_TEST(mode_sizes_the_instruction_cache_and_loses_no_data)
{
    const uint32_t *r =
        run_on_aries_3(54,
                       "poke RAM,77\n call1 _CompatibilityMode,1\n ld_s icachectl,r12\n"
                       "ld_s dcachectl,r13\n nop\n call1 _CompatibilityMode,0\n ld_s icachectl,r14\n nop\n"
                       "peek RAM,r15",
                       "");
    ck_assert_uint_eq(cache_bytes(r[12]), 8192);
    ck_assert_uint_eq(cache_bytes(r[13]), 3072);
    ck_assert_uint_eq(cache_bytes(r[14]), 4096);
    ck_assert_uint_eq(r[15], 77);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS players");
    TCase *tests = caller_case(suite, "PAL");
    tcase_add_loop_test(tests, pal_blanks_50_times_a_second_from_line_311, 1, 5);
    tcase_add_test(tests, pal_is_what_the_query_reports);
    tcase_add_test(tests, pal_setup_fills_all_576_rows);

    tests = caller_case(suite, "Aries 3");
    tcase_add_test(tests, aries_2_cannot_change_mode);
    tcase_add_loop_test(tests, mode_starts_as_the_clock_does_and_the_old_one_is_returned, 0, 2);
    tcase_add_loop_test(tests, mode_sets_the_speed_of_every_mpe, 0, 2);
    tcase_add_test(tests, mode_sizes_the_instruction_cache_and_loses_no_data);
    return suite;
}
