/* An example of libaries: a Check test of a renderer's routine. docs/library.md says how to build it. */
#if __has_include("emu/aries.h") /* within the project */
#include "emu/aries.h"
#else
#include <aries.h>
#endif

#include <check.h>
#include <stdlib.h>

enum { MPE = 1, PIXELS = 32, KEY = 0x10808000, MOST_CYCLES = 1000 };

/* A real test would use aries_program_open("renderer.cof", &error). */
static const char source[] = "        .segment local_ram\n"
                             "span:   .ds.s   32\n"
                             "        .text\n"
                             "start:  halt\n"
                             "; fill_keyed(pixels, count, key, colour) paints each pixel that is the key.\n"
                             "fill_keyed:\n"
                             "        st_s    r1,rc0\n"
                             "`next:  ld_s    (r0),r4\n"
                             "        dec     rc0\n"
                             "        cmp     r2,r4\n"
                             "        bra     ne,`keep,nop\n"
                             "        st_s    r3,(r0)\n"
                             "`keep:  bra     c0ne,`next\n"
                             "        add     #4,r0\n"
                             "        nop\n"
                             "        rts     nop\n";

static aries_error error;
static aries_program *program;
static aries_machine *machine;
static uint32_t span, fill_keyed;

static void load(void)
{
    program = aries_program_parse("renderer.s", (const uint8_t *)source, sizeof source - 1, &error);
    machine = aries_create();
    ck_assert_msg(program && machine && aries_set_bare(machine, MPE, &error) && aries_load(machine, program, &error),
                  "%s", error.message);
    ck_assert(aries_program_symbol(program, "span", &span) && aries_program_symbol(program, "fill_keyed", &fill_keyed));
}

static void unload(void)
{
    aries_destroy(machine);
    aries_program_free(program);
}

/* Returns the cycles that it took. */
static uint64_t fill(uint32_t count, uint32_t colour)
{
    uint64_t before = aries_get_report(machine)->cores[MPE].cycles;
    const uint32_t arguments[] = {span, count, KEY, colour};
    ck_assert_msg(aries_call(machine, MPE, fill_keyed, arguments, 4, MOST_CYCLES, NULL, &error), "%s", error.message);
    return aries_get_report(machine)->cores[MPE].cycles - before;
}

/* The NUON is big-endian: a pixel's bytes are Y, Cr, Cb and alpha. */
START_TEST(only_the_key_is_painted)
{
    uint8_t pixels[] = {0x10, 0x80, 0x80, 0, 0xeb, 0x80, 0x80, 0};
    const uint8_t wanted[] = {0x51, 0xf0, 0x5a, 0, 0xeb, 0x80, 0x80, 0};
    ck_assert(aries_poke(machine, MPE, span, pixels, sizeof pixels));
    fill(2, 0x51f05a00);
    ck_assert(aries_peek(machine, MPE, span, pixels, sizeof pixels));
    ck_assert_mem_eq(pixels, wanted, sizeof wanted);
}
END_TEST

START_TEST(a_pixel_that_is_kept_takes_nine_cycles)
{
    uint64_t for_one = fill(1, 0);
    ck_assert_uint_eq(fill(PIXELS, 0) - for_one, 9 * (PIXELS - 1));
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("renderer");
    TCase *tests = tcase_create("fill_keyed");
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_test(tests, only_the_key_is_painted);
    tcase_add_test(tests, a_pixel_that_is_kept_takes_nine_cycles);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
