/* A profile that begins in the middle of a run knows the calls that are under way, as one from the start does. */
#include "tests/tools/profiled.h"

#define BEGIN ".include \"bios.i\"\n .cache\n .text\n start: mv_s #$80200000,r31\n"
#define SPIN "st_s #60000,rc0\n inner_label: dec rc0\n bra c0ne,inner_label,nop\n"

/* In each, start calls game, which never returns and calls draw over and over. */
static const char *const programs[] = {
    /* rz is pushed. */
    BEGIN "jsr game,nop\n game: push v3,rz\n again: jsr draw,nop\n bra again,nop\n draw: " SPIN "rts nop",
    /* It is kept in a register. */
    BEGIN "jsr game,nop\n game: ld_s rz,r20\n again: jsr draw,nop\n bra again,nop\n draw: " SPIN "rts nop",
    /* As the compiler does it, with calls through a register, and a stale return address in draw's frame. */
    BEGIN "mv_s #game,r2\n jsr (r2),nop\n decoy: jsr draw,nop\n stale: bra decoy,nop\n"
          "game: ld_s rz,r29\n sub #16,r31\n st_v v7,(r31)\n mv_s r31,r30\n mv_s #draw,r13\n"
          "again: jsr (r13)\n nop\n nop\n bra again,nop\n"
          "draw: ld_s rz,r29\n sub #16,r31\n st_v v7,(r31)\n mv_s r31,r30\n sub #16,r31\n mv_s #stale,r29\n"
          "st_s r29,(r31)\n st_s #0,rz\n" SPIN "ld_v (r30),v7\n add #32,r31\n st_s r29,rz\n rts nop",
    /* It waits in the BIOS, which draw has jumped to. */
    BEGIN "jsr game,nop\n game: push v3,rz\n again: jsr draw,nop\n bra again,nop\n"
          "draw: mv_s #1,r0\n jmp _VidSync,nop",
};

START_TEST(the_outer_calls_have_their_names_and_all_the_time)
{
    cli_write_text("program.s", programs[_i]);
    json_t *report = PROFILE("program.s", "--from-frame", "3", "--frames", "4", "--callgrind", "calls");
    ASSERT_MENTIONS(cli_read("calls"), "\ncfn=mpe3:game\n");
    json_int_t cycles = cli_integer(json_object_get(report, "profile"), "cycles");
    static const char *const names[] = {"start", "game", "draw"};
    for (int i = 0; i < COUNT(names); i++)
        ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, names[i]), "total"), cycles * 98 / 100);
    ck_assert_int_eq(cli_integer(profiled_entry(report, "functions", 3, "start"), "self"), 0);
    ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, "game"), "self"), 0);
    json_t *whole = PROFILE("program.s", "--frames", "2");
    json_t *functions = json_object_get(report, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        if (cli_integer(json_array_get(functions, i), "mpe") == 3)
            profiled_entry(whole, "functions", 3, cli_string(json_array_get(functions, i), "place"));
    ck_assert_int_eq(profiled_sum(report, "functions", 3, "self"), cycles);
}
END_TEST

/* The return address is in a variable, where nobody looks. Once the function returns, the rest can be found. */
START_TEST(a_call_that_cannot_be_found_misleads_only_until_it_returns)
{
    cli_write_text("program.s",
                   BEGIN "jsr game,nop\n game: push v3,rz\n again: jsr draw,nop\n bra again,nop\n"
                         "draw: ld_s rz,r0\n nop\n mv_s #$80100000,r1\n st_s r0,(r1)\n mv_s #0,r0\n st_s #0,rz\n" SPIN
                         "ld_s (r1),r0\n nop\n st_s r0,rz\n rts nop");
    json_t *report = PROFILE("program.s", "--from-frame", "3", "--frames", "4");
    ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, "draw"), "self"), 890000);
    ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, "start"), "total"), 600000);
}
END_TEST

START_TEST(a_function_that_ends_by_jumping_into_the_bios_returns_with_it)
{
    cli_write_text("program.s", BEGIN "jsr ask,nop\n" SPIN "halt\n nop\n nop\n ask: mv_s #-1,r0\n jmp _VidSync,nop");
    json_t *report = PROFILE("program.s", "--frames", "1");
    ck_assert_int_lt(cli_integer(profiled_entry(report, "functions", 3, "ask"), "total"), 2000);
    ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, "start"), "self"), 240000);
}
END_TEST

START_TEST(code_that_was_copied_earlier_has_its_names_to_the_end)
{
    json_t *report = PROFILE(cli_in_project("docs/stutter.s"), "--from-frame", "4", "--frames", "5");
    ck_assert_int_eq(cli_integer(profiled_entry(report, "loops", 1, "draw_sprites+$8"), "turns"), 20000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("under way");
    TCase *tests = cli_case(suite, "under way");
    tcase_add_loop_test(tests, the_outer_calls_have_their_names_and_all_the_time, 0, COUNT(programs));
    tcase_add_test(tests, a_call_that_cannot_be_found_misleads_only_until_it_returns);
    tcase_add_test(tests, a_function_that_ends_by_jumping_into_the_bios_returns_with_it);
    tcase_add_test(tests, code_that_was_copied_earlier_has_its_names_to_the_end);
    return suite;
}
