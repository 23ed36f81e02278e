/* The HTML pages in Chromium, which is given no network. pages.js uses each page as a person would, and checks it. */
#include "tests/golden/fixture.h"
#include "tests/packaging/shell.h"
#include "tests/tools/profiled.h"

enum { BROWSER_SECONDS = 180 };

/* `pages` are the names of files here. Each is loaded in a frame, and given to the function of that name in pages.js.
 */
static void assert_pages_work(const char *pages)
{
    ck_assert_int_eq(setenv("PAGES", pages, 1), 0);
    cli_file dom = shell_run(
        "{ echo '<!DOCTYPE html><meta charset=utf-8><body><script>'; cat \"$PROJECT/tests/tools/pages.js\"\n"
        "  echo \"</script><script>testPages('$PAGES')</script>\"; } >driver.html\n"
        "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
        "--disable-component-update --no-first-run --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=browser "
        "--allow-file-access-from-files --enable-logging=stderr --virtual-time-budget=60000 --window-size=1200,900 "
        "--dump-dom \"file://$PWD/driver.html\"");
    const char *verdict = strstr(dom.text, "<body>");
    ck_assert_msg(verdict && strncmp(verdict, "<body>passed", 12) == 0, "%.1500s", verdict ? verdict : dom.text);
    const char *complaint = strstr(cli_read("err").text, "CONSOLE");
    ck_assert_msg(!complaint, "%.500s", complaint);
}

START_TEST(the_profile_leads_from_a_slow_picture_to_its_calls)
{
    profiled_write_relay("LATE_PICTURE = 12\nFIRST = 100");
    ck_assert_int_eq(ARIES("profile", "relay.s", "--from-frame=8", "--frames=16", "--html=profile.html").status, 0);
    ck_assert_int_eq(ARIES("profile", "relay.s", "--worst=1", "--frames=30", "--html=worst.html").status, 0);
    cli_write_text("brief.s", "start: st_s #5,rc0\n again: dec rc0\n bra c0ne,again,nop\n halt\n nop\n nop");
    ck_assert_int_eq(ARIES("profile", "--bare", "brief.s", "--html=brief.html").status, 0);
    assert_pages_work("profile.html worst.html brief.html");
}
END_TEST

START_TEST(a_failed_golden_zooms_and_gives_the_values_of_a_pixel)
{
    make_goldens(RAMP_CASE "flips = 1\n", "");
    write_ramp("ramp.s", "WRONG_PIXEL = 4");
    ck_assert_int_eq(ARIES("test", "suite.ini", "--html", ".").status, STATUS_FAILED);
    assert_pages_work("index.html");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pages");
    TCase *tests = cli_case(suite, "pages");
    tcase_set_timeout(tests, BROWSER_SECONDS);
    tcase_add_test(tests, the_profile_leads_from_a_slow_picture_to_its_calls);
    tcase_add_test(tests, a_failed_golden_zooms_and_gives_the_values_of_a_pixel);
    return suite;
}
