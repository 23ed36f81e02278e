/* A core stops a few packets after a bad store. Wherever that is, the backtrace has the calls as they were at the
 * store. */
#include "tests/support/cli.h"
#include "tests/support/suite.h"

/* Each @ is a nop, or in one run the store. The digit after it picks the backtrace. */
static const char PROGRAM[] =
    ".include \"bios.i\"\n .cache\n .text\n"
    "start: mv_s #$80200000,r31\n mv_s #$10000000,r20\n jsr game,nop\n done: bra done,nop\n"
    "game: push v3,rz\n @0\n mv_s #1,r0\n @0\n jsr _VidSync,nop\n @0\n @0\n jsr draw,nop\n @0\n"
    "mv_s #1,r0\n jsr _VidSync\n @0\n @0\n @0\n jsr leaf\n @0\n @0\n jsr tail,nop\n"
    "mv_s #other,r1\n @0\n jsr (r1),nop\n @0\n bra onward\n @0\n @0\n halt\n onward: pop v3,rz\n nop\n rts\n @0\n @0\n"
    "draw: @1\n push v3,rz\n mv_s #1,r0\n jsr _VidSync,nop\n @1\n jsr leaf2,nop\n @1\n pop v3,rz\n @1\n rts nop\n"
    "tail: @2\n mv_s #1,r0\n @2\n jmp _VidSync,nop\n"
    "leaf: @3\n @3\n rts\n @3\n @3\n"
    "leaf2: @4\n inner: @4\n rts nop\n"
    "other: @5\n rts nop\n";

static const char *const BACKTRACES[] = {"game start ",      "draw game start ",       "tail game start ",
                                         "leaf game start ", "leaf2 draw game start ", "other game start "};

static int count_places(void)
{
    int count = 0;
    for (const char *at = PROGRAM; *at; at++)
        count += *at == '@';
    return count;
}

/* Returns the backtrace that it should give. */
static const char *write_program(int place)
{
    char text[2 * sizeof PROGRAM];
    char *end = text;
    const char *backtrace = NULL;
    for (const char *at = PROGRAM; *at; at++) {
        if (*at != '@') {
            *end++ = *at;
            continue;
        }
        at++;
        backtrace = place ? backtrace : BACKTRACES[*at - '0'];
        end = stpcpy(end, place-- ? "nop" : "st_s r9,(r20)");
    }
    *end = '\0';
    cli_write_text("program.s", text);
    return backtrace;
}

START_TEST(a_bad_store_has_the_calls_that_were_under_way)
{
    const char *expected = write_program(_i);
    cli_result run = ARIES("run", "program.s", "--headless", "--frames", "9");
    ck_assert_int_eq(run.status, 3);
    char names[256] = "";
    for (const char *line = run.err.text; (line = strstr(line + 1, "\n#"));) {
        const char *name = strstr(line, " in ") + strlen(" in ");
        snprintf(names + strlen(names), sizeof names - strlen(names), "%.*s ", (int)strcspn(name, " \n"), name);
    }
    ck_assert_msg(strcmp(names, expected) == 0, "not '%s': %.1000s", expected, run.err.text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fault backtrace");
    tcase_add_loop_test(cli_case(suite, "overrun"), a_bad_store_has_the_calls_that_were_under_way, 0, count_places());
    return suite;
}
