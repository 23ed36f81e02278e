/* --dump-frames and --y4m. */
#include "tests/golden/fixture.h"

#include <string.h>

enum { PIXELS = CLI_PICTURE_WIDTH * CLI_PICTURE_HEIGHT, PAL_PIXELS = CLI_PICTURE_WIDTH * 576 };

#define NTSC_HEADER "YUV4MPEG2 W720 H480 F60000:1001 A8:9 Ip C444 XCOLORRANGE=LIMITED\n"
#define FRAME_HEADER "FRAME\n"

START_TEST(each_dumped_frame_is_the_screenshot_of_that_frame)
{
    write_ramp("ramp.s", "");
    ck_assert_int_eq(ARIES("run", "ramp.s", "--frames", "3", "--dump-frames", "new/frames").status, STATUS_OK);
    ck_assert_int_eq(cli_count_files("new/frames"), 3);
    ARIES("run", "ramp.s", "--frames", "2", "--screenshot", "shot.png");
    const uint8_t *shot = cli_read_picture("shot.png");
    ck_assert(memcmp(cli_read_picture("new/frames/000001.png"), shot, 3 * PIXELS) != 0);
    ck_assert(memcmp(cli_read_picture("new/frames/000002.png"), shot, 3 * PIXELS) == 0);
    ck_assert(memcmp(cli_read_picture("new/frames/000003.png"), shot, 3 * PIXELS) != 0);
}
END_TEST

START_TEST(a_resumed_run_goes_on_with_the_numbers)
{
    write_ramp("ramp.s", "");
    ARIES("run", "ramp.s", "--frames", "2", "--save-state", "two.state");
    ARIES("run", "ramp.s", "--frames", "1", "--load-state", "two.state", "--dump-frames", "frames");
    ck_assert(cli_count_files("frames") == 1 && exists("frames/000003.png"));
}
END_TEST

/* The ramp lies in the middle of the screen, with Cr $70 and Cb $80. The guest's text has to keep out of the stream. */
START_TEST(the_stream_has_a_frame_of_y_cb_and_cr_for_each_field)
{
    enum {
        FRAMES = 5,
        MIDDLE = PIXELS / 2 + CLI_PICTURE_WIDTH / 2,
        FRAME_BYTES = sizeof FRAME_HEADER - 1 + 3 * PIXELS
    };
    write_ramp("ramp.s", "HANGS = 1");
    cli_result result = ARIES("run", "ramp.s", "--frames", "5", "--y4m", "-");
    ASSERT_MENTIONS(result.err, "three ramps");
    ck_assert_uint_eq(result.out.size, strlen(NTSC_HEADER) + FRAMES * FRAME_BYTES);
    ck_assert_mem_eq(result.out.text, NTSC_HEADER FRAME_HEADER, strlen(NTSC_HEADER FRAME_HEADER));
    const uint8_t *last = (uint8_t *)result.out.text + result.out.size - 3 * PIXELS;
    ck_assert_mem_eq(last - strlen(FRAME_HEADER), FRAME_HEADER, strlen(FRAME_HEADER));
    ck_assert(last[0] == 16 && last[PIXELS] == 0x80 && last[2 * PIXELS] == 0x80);
    ck_assert_int_eq(last[MIDDLE], 0x50 + 2 * 16 + 8);
    ck_assert(last[PIXELS + MIDDLE] == 0x80 && last[2 * PIXELS + MIDDLE] == 0x70);
}
END_TEST

START_TEST(a_pal_stream_has_pals_size_and_rate)
{
    write_ramp("ramp.s", "");
    ARIES("run", "ramp.s", "--pal", "--frames", "1", "--y4m", "film.y4m");
    cli_file film = cli_read("film.y4m");
    ASSERT_MENTIONS(film, "W720 H576 F50:1 A16:15");
    ck_assert_uint_eq(film.size, strcspn(film.text, "\n") + 1 + strlen(FRAME_HEADER) + 3 * PAL_PIXELS);
}
END_TEST

static const char *const films[][2] = {{"--y4m", "000001.png"}, {"--dump-frames", "."}};

START_TEST(a_full_disk_stops_an_endless_run_and_leaves_the_old_file)
{
    write_ramp("ramp.s", "HANGS = 1");
    cli_write_text("000001.png", "old");
    int files = cli_count_files(".");
    cli_result result = cli_finish(cli_start((cli_streams){.most_file_bytes = 1000},
                                             CLI_WORDS("run", "--headless", "ramp.s", films[_i][0], films[_i][1])));
    ASSERT_STATUS(result, STATUS_BAD_INPUT);
    ck_assert_str_eq(cli_read("000001.png").text, "old");
    ck_assert_int_eq(cli_count_files("."), files);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("films");
    TCase *tests = cli_case(suite, "films");
    tcase_add_test(tests, each_dumped_frame_is_the_screenshot_of_that_frame);
    tcase_add_test(tests, a_resumed_run_goes_on_with_the_numbers);
    tcase_add_test(tests, the_stream_has_a_frame_of_y_cb_and_cr_for_each_field);
    tcase_add_test(tests, a_pal_stream_has_pals_size_and_rate);
    tcase_add_loop_test(tests, a_full_disk_stops_an_endless_run_and_leaves_the_old_file, 0, COUNT(films));
    return suite;
}
